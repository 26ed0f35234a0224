//! Declarations and their types.

use super::Parser;
use crate::error::{Error, Result};
use crate::rules::syntax::{BinaryOp, Declaration, Expr, Kind};
use crate::rules::{Alphabet, Declared, Value, lexer};

const A_TYPE: &str = "a type: `nat`, `int`, `bool`, `str`, `[nat]`, `[1..9]` or `(nat, nat)`";

impl Parser {
    pub(super) fn declarations(&mut self) -> Result<Vec<Declaration>> {
        let declarations = self.separated(Self::declaration)?;
        self.warn_of_shared_bounds(&declarations);
        Ok(declarations)
    }

    fn declaration(&mut self) -> Result<Declaration> {
        let name = self.name()?;
        let mut declared = None;
        if self.eat(":") {
            let start = self.peek().span.clone();
            declared = Some(self.declared()?);
            if let Some(Declared::Char(alphabet)) = &declared {
                return Err(Error::input("an alphabet is the type of a string's items")
                    .at(&self.since(&start))
                    .help(format!("write `[{alphabet}]` for a string over it")));
            }
        } else if self.eat(">=") {
            declared = Some(Declared::Between(self.bound()?, None));
        } else if self.eat("in") {
            let range = self.bound()?;
            let Kind::Binary(BinaryOp::Range, first, last) = range.kind else {
                return Err(Error::input("expected a range such as `1..9`").at(&range.span).help(
                    format!("for other sets of values, add a line `where {} in ...`", name.text),
                ));
            };
            declared = Some(Declared::Between(*first, Some(*last)));
        }
        if matches!(self.word(), ">" | "<" | "<=" | ">=" | "in") {
            let name = &name.text;
            return Err(self.unexpected("`,` or the end of the statement").help(format!(
                "write `{name} >= 1`, `{name} in 1..9` or `{name}: int`; put more in a `where` line"
            )));
        }
        let span = self.since(&name.span);
        let default = self.after("=", Self::expression)?;
        Ok(Declaration { name, declared, default, span })
    }

    /// `n, m >= 1` reads as a bound on both, and bounds only `m`.
    fn warn_of_shared_bounds(&mut self, declarations: &[Declaration]) {
        for pair in declarations.windows(2) {
            let (bare, bounded) = (&pair[0], &pair[1]);
            let is_zero = |low: &Expr| matches!(&low.kind, Kind::Const(n) if *n == Value::from(0));
            let narrows = matches!(&bounded.declared, Some(Declared::Between(low, high))
                if high.is_some() || !is_zero(low));
            if narrows && bare.declared.is_none() && bare.default.is_none() {
                let (bare, bounded, span) = (&bare.name.text, &bounded.name.text, &bounded.span);
                let warning = Error::input(format!("this bounds only `{bounded}`, not `{bare}`"))
                    .at(span)
                    .help(format!(
                        "give `{bare}` a bound of its own; `{bare} >= 0` keeps it as it is"
                    ));
                self.warnings.push(warning);
            }
        }
    }

    fn declared(&mut self) -> Result<Declared<Expr>> {
        if self.eat("[") {
            let item = self.nested(Self::declared)?;
            self.expect("]")?;
            return Ok(Declared::List(item.into()));
        }
        if self.word() == "(" && !self.starts_range() {
            self.advance();
            let mut fields = self.separated(|this| this.nested(Self::declared))?;
            self.expect(")")?;
            return Ok(if fields.len() == 1 { fields.remove(0) } else { Declared::Tuple(fields) });
        }
        let declared = match (&self.peek().kind, self.word()) {
            _ if self.starts_range() => return self.item_range(),
            (lexer::Kind::Text(letters), _) if letters.is_empty() => {
                return Err(Error::input("this alphabet has no character").at(&self.peek().span));
            }
            (lexer::Kind::Text(letters), _) => {
                Declared::Char(Alphabet::new(letters.chars().map(|letter| letter..=letter)))
            }
            (_, "nat") => Declared::Nat,
            (_, "int") => Declared::Int,
            (_, "bool") => Declared::Bool,
            (_, "str") => Declared::List(Declared::Char(Alphabet::any()).into()),
            _ => return Err(self.unexpected(A_TYPE)),
        };
        self.advance();
        Ok(declared)
    }

    /// Whether a `..` outside all brackets comes before the end of the type that starts here.
    fn starts_range(&self) -> bool {
        let mut at = self.at;
        while let Some(token) = self.tokens.get(at).filter(|token| !token.ends_type()) {
            if token.word() == ".." {
                return true;
            }
            at = at.max(token.closer) + 1;
        }
        false
    }

    fn item_range(&mut self) -> Result<Declared<Expr>> {
        let low = self.range_end()?;
        self.expect("..")?;
        let high = if self.peek().ends_type() { None } else { Some(self.range_end()?) };
        match (&low.kind, high.as_ref().map(|high| &high.kind)) {
            (Kind::Char(first), Some(Kind::Char(last))) if first > last => {
                Err(Error::input("this alphabet has no character").at(&self.since(&low.span)))
            }
            (&Kind::Char(first), Some(&Kind::Char(last))) => {
                Ok(Declared::Char(Alphabet::new([first..=last])))
            }
            _ => Ok(Declared::Between(low, high)),
        }
    }
}

impl lexer::Token {
    fn ends_type(&self) -> bool {
        self.kind == lexer::Kind::End || matches!(self.word(), "," | ")" | "]" | "=")
    }
}
