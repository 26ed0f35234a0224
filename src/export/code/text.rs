//! Pieces of source code, each with its type and with how tightly it binds.

use super::language::Language::{self, *};
use super::language::Width;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, is_negative};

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
    /// The outermost operator, if it stands between two numbers.
    operator: Option<String>,
}

impl Text {
    pub fn new(text: String, level: Level, width: Width) -> Self {
        Self { text, level, width, literal: None, operator: None }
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
        Text { literal: Some(n.clone()), ..Text::new(text, level, width) }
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

    pub fn number(self, n: &Int) -> Result<Text> {
        Ok(self.literal(n, self.width(bit_length(n))?))
    }

    /// The operands of an operation on numbers of this many bits, in the type that it is done in.
    pub fn unify(self, operands: Vec<Text>, bits: usize) -> Result<(Vec<Text>, Width)> {
        let least = self.width(bits)?.max(Width::Word);
        let width = operands.iter().map(|text| text.width).fold(least, Width::max);
        Ok((operands.into_iter().map(|text| self.fit(text, width)).collect(), width))
    }

    /// An operator between two numbers. None of the three has more than this many bits.
    pub fn infix(self, symbol: &str, left: Text, right: Text, bits: usize) -> Result<Text> {
        let is_chain = left.operator.as_deref() == Some(symbol);
        let (texts, width) = self.unify(vec![left, right], bits)?;
        let (level, left_level, right_level) = match symbol {
            "+" | "-" => (Level::Sum, Level::Sum, Level::Product),
            "*" | "/" | "//" | "%" => (Level::Product, Level::Product, Level::Prefix),
            "**" => (Level::Prefix, Level::Atom, Level::Atom),
            _ if is_chain => (Level::Bitwise, Level::Bitwise, Level::Prefix),
            _ => (Level::Bitwise, Level::Prefix, Level::Prefix),
        };
        // The type of a shift is that of its left operand alone.
        let is_unsettled = texts[1].width == Width::Small || matches!(symbol, "<<" | ">>");
        let left = if is_unsettled { self.cast(texts[0].clone(), width) } else { texts[0].clone() };
        let text = format!("{} {symbol} {}", left.at(left_level), texts[1].at(right_level));
        Ok(Text { operator: Some(symbol.to_owned()), ..Text::new(text, level, width) })
    }

    /// One of two values, which are both booleans or both numbers of at most this many bits.
    pub fn choice(self, condition: &Text, arms: Vec<Text>, bits: usize) -> Result<Text> {
        let narrow = arms[0].width.max(arms[1].width);
        let (arms, width) =
            if narrow <= Width::Small { (arms, narrow) } else { self.unify(arms, bits)? };
        let test = condition.at(Level::Junction);
        let (then, otherwise) = (arms[0].at(Level::Junction), &arms[1].text);
        let text = match self {
            Cpp => format!("{test} ? {then} : {otherwise}"),
            Python => format!("{then} if {test} else {otherwise}"),
            Rust if arms[1].level == Level::Choice && otherwise.starts_with("if ") => {
                format!("if {} {{ {} }} else {otherwise}", condition.text, arms[0].text)
            }
            Rust => format!("if {} {{ {} }} else {{ {otherwise} }}", condition.text, arms[0].text),
        };
        Ok(Text::new(text, Level::Choice, width))
    }
}
