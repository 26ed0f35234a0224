//! Expressions, by precedence climbing.

use super::Parser;
use crate::error::{Error, Result, Span};
use crate::rules::lexer;
use crate::rules::limits::HEIGHT;
use crate::rules::syntax::{BinaryOp, Expr, Kind, Link, Loop, Pattern, too_deep};
use crate::rules::{ArithOp, CompareOp, Value};

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const RANGE: u8 = 6;
const UNARY: u8 = 13;

/// The operator, and how tightly it binds.
fn binary(word: &str) -> Option<(BinaryOp, u8)> {
    let arith = |op: ArithOp, level: u8| (BinaryOp::Arith(op), level);
    Some(match word {
        "or" => (BinaryOp::Or, 1),
        "and" => (BinaryOp::And, 2),
        "++" => (BinaryOp::Concat, 5),
        ".." => (BinaryOp::Range, RANGE),
        "|" => arith(ArithOp::BitOr, 7),
        "xor" => arith(ArithOp::Xor, 8),
        "&" => arith(ArithOp::BitAnd, 9),
        "<<" => arith(ArithOp::Shl, 10),
        ">>" => arith(ArithOp::Shr, 10),
        "+" => arith(ArithOp::Add, 11),
        "-" => arith(ArithOp::Sub, 11),
        "*" => arith(ArithOp::Mul, 12),
        "/" | "//" => arith(ArithOp::Div, 12),
        "%" => arith(ArithOp::Rem, 12),
        "**" => arith(ArithOp::Pow, 14),
        _ => return None,
    })
}

impl Parser {
    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(|this| this.tighter_than(0))
    }

    /// An expression, or several with commas between them, which make a list.
    pub fn bare_list(&mut self) -> Result<Expr> {
        let start = self.peek().span.clone();
        let mut items = self.separated(Self::expression)?;
        if items.len() == 1 { Ok(items.remove(0)) } else { self.node(Kind::List(items), &start) }
    }

    /// An expression that ends before a comparison.
    pub(super) fn bound(&mut self) -> Result<Expr> {
        self.tighter_than(COMPARISON)
    }

    /// An expression that ends before a `..`.
    pub(super) fn range_end(&mut self) -> Result<Expr> {
        self.tighter_than(RANGE)
    }

    fn node(&self, kind: Kind, start: &Span) -> Result<Expr> {
        let (span, height) = (self.since(start), kind.height());
        if height > HEIGHT { Err(too_deep().at(start)) } else { Ok(Expr { kind, span, height }) }
    }

    fn tighter_than(&mut self, level: u8) -> Result<Expr> {
        let start = self.peek().span.clone();
        let mut left = self.prefixed(level)?;
        loop {
            let opens_slice = self.word() == ".." && self.peek_past(1).word() == "]";
            let kind = match binary(self.word()) {
                Some((op, binding)) if binding > level && !opens_slice => {
                    self.advance();
                    let right = match op {
                        BinaryOp::Arith(ArithOp::Pow) => {
                            self.nested(|this| this.tighter_than(UNARY))?
                        }
                        _ => self.tighter_than(binding)?,
                    };
                    Kind::Binary(op, left.into(), right.into())
                }
                _ if level < COMPARISON && self.link().is_some() => {
                    Kind::Chain(left.into(), self.links()?)
                }
                _ => return Ok(left),
            };
            left = self.node(kind, &start)?;
        }
    }

    fn link(&self) -> Option<Link> {
        Some(match self.word() {
            "==" => Link::Compare(CompareOp::Eq),
            "!=" => Link::Compare(CompareOp::Ne),
            "<" => Link::Compare(CompareOp::Lt),
            "<=" => Link::Compare(CompareOp::Le),
            ">" => Link::Compare(CompareOp::Gt),
            ">=" => Link::Compare(CompareOp::Ge),
            "in" => Link::In,
            "not" if self.peek_past(1).word() == "in" => Link::NotIn,
            _ => return None,
        })
    }

    fn links(&mut self) -> Result<Vec<(Link, Expr)>> {
        let mut links = Vec::new();
        while let Some(link) = self.link() {
            self.at += if link == Link::NotIn { 2 } else { 1 };
            links.push((link, self.tighter_than(COMPARISON)?));
        }
        Ok(links)
    }

    fn prefixed(&mut self, level: u8) -> Result<Expr> {
        let start = self.peek().span.clone();
        let kind = if level <= NOT && self.eat("not") {
            Kind::Not(self.nested(|this| this.tighter_than(NOT))?.into())
        } else if self.eat("-") {
            Kind::Negate(self.nested(|this| this.tighter_than(UNARY))?.into())
        } else if self.eat("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            let then = self.expression()?;
            self.expect("else")?;
            Kind::If(condition.into(), then.into(), self.expression()?.into())
        } else {
            let mut operand = self.operand()?;
            while self.eat("[") {
                let kind = self.subscript(operand.into())?;
                self.expect("]")?;
                operand = self.node(kind, &start)?;
            }
            return Ok(operand);
        };
        self.node(kind, &start)
    }

    fn subscript(&mut self, list: Box<Expr>) -> Result<Kind> {
        let first = if self.word() == ".." { None } else { Some(self.expression()?) };
        Ok(match first {
            Some(Expr { kind: Kind::Binary(BinaryOp::Range, first, last), .. }) => {
                Kind::Slice(list, Some(first), Some(last))
            }
            Some(index) if self.word() != ".." => Kind::Index(list, index.into()),
            first => {
                self.expect("..")?;
                let last = if self.word() == "]" { None } else { Some(self.expression()?.into()) };
                Kind::Slice(list, first.map(Box::new), last)
            }
        })
    }

    fn operand(&mut self) -> Result<Expr> {
        let start = self.peek().span.clone();
        let kind = match self.peek().kind.clone() {
            lexer::Kind::Name(text) if text == "builtin" && self.peek_past(1).word() == "." => {
                self.at += 2;
                let name = self.name()?;
                self.expect("(")?;
                Kind::BuiltinCall(name, self.until(")", Self::expression)?)
            }
            lexer::Kind::Name(text) => {
                let name = self.name()?;
                if self.eat("(") {
                    Kind::Call(name, self.until(")", Self::expression)?)
                } else {
                    Kind::Name(text)
                }
            }
            lexer::Kind::Number(number) => self.taken(Kind::Const(Value::Int(number))),
            lexer::Kind::Char(character) => self.taken(Kind::Char(character)),
            lexer::Kind::Text(text) => self.taken(Kind::Text(text)),
            lexer::Kind::Fixed(word @ ("true" | "false")) => {
                self.taken(Kind::Const(Value::Bool(word == "true")))
            }
            lexer::Kind::Fixed("alice") => self.taken(Kind::Alice),
            lexer::Kind::Fixed("bob") => {
                self.advance();
                Kind::Not(self.node(Kind::Alice, &start)?.into())
            }
            lexer::Kind::Fixed("(") => {
                self.advance();
                let mut fields = self.separated(Self::expression)?;
                self.expect(")")?;
                if fields.len() == 1 { fields.remove(0).kind } else { Kind::Tuple(fields) }
            }
            lexer::Kind::Fixed("[") => self.list()?,
            _ => return Err(self.unexpected("a value")),
        };
        self.node(kind, &start)
    }

    fn taken(&mut self, kind: Kind) -> Kind {
        self.advance();
        kind
    }

    fn list(&mut self) -> Result<Kind> {
        let start = self.advance();
        let first_closer = self.peek().closer;
        let mut items =
            if self.word() == "]" { Vec::new() } else { self.separated(Self::expression)? };
        if items.len() == 1 && self.eat("for") {
            let (loops, guard) = (self.loops()?, self.after("if", Self::expression)?);
            self.expect("]")?;
            return Ok(Kind::Comprehension(items.remove(0).into(), loops, guard.map(Box::new)));
        }
        let bracketed = first_closer + 1 == self.at;
        self.expect("]")?;
        match &items[..] {
            [Expr { kind: Kind::Binary(BinaryOp::Range, ..), span, .. }] if !bracketed => {
                let range = span.text();
                Err(Error::input("a range is a list already, and needs no square brackets")
                    .at(&self.since(&start))
                    .help(format!("write `{range}`, or `[({range})]` for a list that holds it")))
            }
            _ => Ok(Kind::List(items)),
        }
    }

    pub(super) fn loops(&mut self) -> Result<Vec<Loop>> {
        self.separated(|this| {
            let pattern = this.pattern()?;
            if this.word() == "," {
                return Err(this
                    .unexpected("`in`")
                    .help("write `(a, b) in pairs`, or `a in 1..n, b in 1..n`"));
            }
            if this.eat("=") {
                let value = this.expression()?;
                let start = value.span.clone();
                return Ok(Loop { pattern, list: this.node(Kind::List(vec![value]), &start)? });
            }
            this.expect("in")?;
            Ok(Loop { pattern, list: this.expression()? })
        })
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let start = self.peek().span.clone();
        if !self.eat("(") {
            return self.name().map(Pattern::Name);
        }
        let mut fields = self.separated(|this| this.nested(Self::pattern))?;
        self.expect(")")?;
        Ok(if fields.len() == 1 {
            fields.remove(0)
        } else {
            Pattern::Tuple(fields, self.since(&start))
        })
    }
}
