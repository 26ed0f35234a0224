//! Terms as expressions, each operation in the narrowest type that its range allows.

use super::Language::{self, *};
use super::function::Function;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, is_negative};
use crate::export::scalar::{Op, Term};
use crate::rules::{ArithOp, Builtin, CompareOp, with_stack};

/// The longest expression that is written.
const MOST_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bool,
    /// Fits 32 bits, and is an `int` in C++ and of no settled type in Rust. Nothing is computed in it.
    Small,
    Word,
    Wide,
}

impl Width {
    /// For numbers of this many binary digits. The least number of each type is never used, so
    /// negation and division cannot overflow.
    pub fn of(bits: usize, language: Language) -> Result<Self> {
        match bits {
            ..32 => Ok(Self::Small),
            _ if bits < 64 || language == Python => Ok(Self::Word),
            64..128 => Ok(Self::Wide),
            _ => Err(Error::out_of_reach("this law needs numbers that do not fit in 128 bits")),
        }
    }
}

/// How tightly an expression binds. Where the languages differ, or their compilers suggest
/// brackets, an operand gets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Choice,
    Junction,
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub level: Level,
    pub width: Width,
    literal: Option<Int>,
}

impl Text {
    pub fn new(text: String, level: Level, width: Width) -> Self {
        Self { text, level, width, literal: None }
    }

    /// As an operand that must bind at least this tightly.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Language {
    pub fn literal(self, n: &Int, width: Width) -> Text {
        let level = if is_negative(n) { Level::Prefix } else { Level::Atom };
        let (text, level) = match (self, width) {
            (Cpp, Width::Wide) if bit_length(n) < 64 => (format!("(__int128){n}"), Level::Prefix),
            (Cpp, Width::Wide) => {
                let scale = Int::from(10).pow(18);
                let (high, low) = floor_div_rem(n, &scale);
                (
                    format!("{} * {scale} + {low}", self.literal(&high, width).at(Level::Product)),
                    Level::Sum,
                )
            }
            (Cpp, Width::Word) => (format!("{n}LL"), level),
            (Rust, Width::Word | Width::Wide) => (format!("{n}_{}", self.type_name(width)), level),
            _ => (self.digits(n), level),
        };
        Text { text, level, width, literal: Some(n.clone()) }
    }

    /// The expression in exactly this type, which must hold its value.
    pub fn cast(self, text: Text, width: Width) -> Text {
        let name = self.type_name(width);
        match (self, &text.literal) {
            _ if self == Python || text.width == width => text,
            (_, Some(n)) => self.literal(n, width),
            (Cpp, _) => {
                Text::new(format!("({name}){}", text.at(Level::Atom)), Level::Prefix, width)
            }
            _ => Text::new(format!("{} as {name}", text.at(Level::Atom)), Level::Choice, width),
        }
    }

    /// The expression for a place that settles its type.
    pub fn fit(self, text: Text, width: Width) -> Text {
        if text.width == Width::Small { text } else { self.cast(text, width) }
    }
}

impl Function<'_> {
    pub fn expression(&mut self, term: &Term) -> Result<Text> {
        if let Some(name) = self.locals.get(&term.id).filter(|_| term.is_movable) {
            return Ok(name.clone());
        }
        let text = with_stack(|| self.operation(term))?;
        if text.text.len() > MOST_BYTES {
            return Err(Error::out_of_reach("this law is too long as one expression"));
        }
        Ok(text)
    }

    /// The operands, fit for the type that the operation is computed in.
    fn operands(&mut self, term: &Term, args: &[Term]) -> Result<(Vec<Text>, Width)> {
        let texts = args.iter().map(|arg| self.expression(arg)).collect::<Result<Vec<_>>>()?;
        if args.iter().all(|arg| arg.is_bool) {
            return Ok((texts, Width::Bool));
        }
        let least = Width::of(term.bits, self.language)?.max(Width::Word);
        let width = texts.iter().map(|text| text.width).fold(least, Width::max);
        Ok((texts.into_iter().map(|text| self.language.fit(text, width)).collect(), width))
    }

    fn operation(&mut self, term: &Term) -> Result<Text> {
        let language = self.language;
        let boolean = |text, level| Text::new(text, level, Width::Bool);
        Ok(match &term.op {
            Op::Number(n) => language.literal(n, Width::of(term.bits, language)?),
            Op::Truth(true) => {
                boolean(language.pick("true", "True", "true").to_owned(), Level::Atom)
            }
            Op::Truth(false) => {
                boolean(language.pick("false", "False", "false").to_owned(), Level::Atom)
            }
            Op::Input(at) => self.argument(*at),
            Op::Negate => {
                let (mut texts, width) = self.operands(term, &term.args)?;
                Text::new(
                    format!("-{}", language.cast(texts.remove(0), width).at(Level::Atom)),
                    Level::Prefix,
                    width,
                )
            }
            Op::Not => {
                let operand = self.expression(&term.args[0])?.at(Level::Atom);
                boolean(format!("{}{operand}", language.pick("!", "not ", "!")), Level::Not)
            }
            Op::And | Op::Or => {
                let words = if term.op == Op::And { [" && ", " and "] } else { [" || ", " or "] };
                let (texts, _) = self.operands(term, &term.args)?;
                let texts: Vec<String> = texts.iter().map(|text| text.at(Level::Not)).collect();
                boolean(texts.join(words[usize::from(language == Python)]), Level::Junction)
            }
            Op::Compare(op) => self.comparison(*op, term)?,
            Op::Arith(op) => self.arith(*op, term, false)?,
            Op::If => self.choice(term)?,
            Op::Call(function) => self.call(*function, term)?,
            Op::Lookup(name, entries) => {
                let (table, width) = self.table(name, entries)?;
                let index = self.expression(&term.args[0])?;
                let index = if language == Rust {
                    format!("{} as usize", index.at(Level::Atom))
                } else {
                    index.text
                };
                Text::new(format!("{table}[{index}]"), Level::Atom, width)
            }
            Op::Routine => {
                let name = self.routine()?;
                self.on_words(&name, term, 62, Width::Word)?
            }
        })
    }

    fn comparison(&mut self, op: CompareOp, term: &Term) -> Result<Text> {
        let symbol = ["==", "!=", "<", "<=", ">", ">="][op as usize];
        let (left, right) = (&term.args[0], &term.args[1]);
        // Whether a remainder is zero does not depend on how the quotient is rounded.
        let tests_divisibility = left.op == Op::Arith(ArithOp::Rem)
            && matches!(op, CompareOp::Eq | CompareOp::Ne)
            && right.number().is_some_and(Int::is_zero)
            && !self.locals.contains_key(&left.id);
        let texts = if tests_divisibility {
            vec![self.arith(ArithOp::Rem, left, true)?, self.expression(right)?]
        } else {
            self.operands(term, &term.args)?.0
        };
        let text = format!("{} {symbol} {}", texts[0].at(Level::Sum), texts[1].at(Level::Sum));
        Ok(Text::new(text, Level::Comparison, Width::Bool))
    }

    fn arith(&mut self, op: ArithOp, term: &Term, may_truncate: bool) -> Result<Text> {
        use ArithOp::*;
        let language = self.language;
        let (texts, width) = self.operands(term, &term.args)?;
        let is_natural = |at: usize| term.args[at].range.is_natural();
        let helper = match op {
            _ if language == Python => None,
            Pow => Some("power"),
            Div | Rem if may_truncate || is_natural(0) && is_natural(1) => None,
            Div if language == Rust && is_natural(1) => Some("div_euclid"),
            Rem if language == Rust && is_natural(1) => Some("rem_euclid"),
            Div => Some("floor_div"),
            Rem => Some("floor_mod"),
            _ => None,
        };
        if let Some(helper) = helper {
            return Ok(self.apply(helper, &texts, width));
        }
        let (symbol, level, left_level, right_level) = match op {
            Add => ("+", Level::Sum, Level::Sum, Level::Product),
            Sub => ("-", Level::Sum, Level::Sum, Level::Product),
            Mul => ("*", Level::Product, Level::Product, Level::Prefix),
            Div => (language.pick("/", "//", "/"), Level::Product, Level::Product, Level::Prefix),
            Rem => ("%", Level::Product, Level::Product, Level::Prefix),
            Pow => ("**", Level::Prefix, Level::Atom, Level::Atom),
            Shl | Shr | BitAnd | BitOr | Xor => {
                let is_chain = term.args[0].op == term.op && texts[0].level == Level::Bitwise;
                let symbol = ["<<", ">>", "&", "|", "^"][op as usize - Shl as usize];
                (
                    symbol,
                    Level::Bitwise,
                    if is_chain { Level::Bitwise } else { Level::Prefix },
                    Level::Prefix,
                )
            }
        };
        // The type of a shift is that of its left operand alone.
        let is_unsettled = texts[1].width == Width::Small || matches!(op, Shl | Shr);
        let left =
            if is_unsettled { language.cast(texts[0].clone(), width) } else { texts[0].clone() };
        Ok(Text::new(
            format!("{} {symbol} {}", left.at(left_level), texts[1].at(right_level)),
            level,
            width,
        ))
    }

    fn choice(&mut self, term: &Term) -> Result<Text> {
        let condition = self.expression(&term.args[0])?;
        let (texts, width) = self.operands(term, &term.args[1..])?;
        let (test, then, otherwise) =
            (condition.at(Level::Junction), texts[0].at(Level::Junction), &texts[1].text);
        let text = match self.language {
            Cpp => format!("{test} ? {then} : {otherwise}"),
            Python => format!("{then} if {test} else {otherwise}"),
            Rust if texts[1].level == Level::Choice && otherwise.starts_with("if ") => {
                format!("if {} {{ {} }} else {otherwise}", condition.text, texts[0].text)
            }
            Rust => format!("if {} {{ {} }} else {{ {otherwise} }}", condition.text, texts[0].text),
        };
        let is_small = texts.iter().all(|text| text.width == Width::Small);
        Ok(Text::new(text, Level::Choice, if is_small { Width::Small } else { width }))
    }

    fn call(&mut self, function: Builtin, term: &Term) -> Result<Text> {
        // `floor_phi` squares its argument and `low_fib` passes it, within their types.
        let (most_bits, width) = match function {
            Builtin::FloorPhi | Builtin::LowFib => (62, Width::Word),
            Builtin::IsPrime => (63, Width::Bool),
            _ => {
                let (texts, width) = self.operands(term, &term.args)?;
                return Ok(self.apply(function.name(), &texts, width));
            }
        };
        let name = self.helper(function.name(), Width::Word, &[]);
        self.on_words(&name, term, most_bits, width)
    }

    /// A call of a helper whose arguments are machine words.
    fn on_words(
        &mut self,
        name: &str,
        term: &Term,
        most_bits: usize,
        width: Width,
    ) -> Result<Text> {
        let mut texts = Vec::new();
        for arg in &term.args {
            if arg.range.bits() > most_bits
                && (self.language != Python || term.op == Op::Call(Builtin::IsPrime))
            {
                return Err(Error::out_of_reach(format!(
                    "the argument of `{name}` can pass {most_bits} bits"
                )));
            }
            let text = self.expression(arg)?;
            texts.push(self.language.fit(text, Width::Word).text);
        }
        Ok(Text::new(format!("{name}({})", texts.join(", ")), Level::Atom, width))
    }

    /// A call of a helper, or of the language's own function of that name if it needs none.
    fn apply(&mut self, function: &str, operands: &[Text], width: Width) -> Text {
        let (language, type_name) = (self.language, self.language.type_name(width));
        let is_settled = operands.iter().all(|text| text.width == width);
        let name = match language {
            _ if language.has_template(&format!("fn {function}")) => {
                self.helper(function, width, &[])
            }
            Cpp if is_settled => format!("std::{function}"),
            Cpp => format!("std::{function}<{type_name}>"),
            Python if matches!(function, "gcd" | "isqrt") => format!("math.{function}"),
            Python => function.to_owned(),
            Rust => format!("{type_name}::{function}"),
        };
        let operands: Vec<&str> = operands.iter().map(|text| text.text.as_str()).collect();
        Text::new(format!("{name}({})", operands.join(", ")), Level::Atom, width)
    }
}
