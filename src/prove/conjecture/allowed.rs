//! The values that a variable may have, with the bounds of its declaration worked out.

use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Alphabet, Declared, Expr, Interpreter, Value, Variable};

/// Of a larger alphabet, only the lower-case letters and so many others are drawn.
const LETTERS: usize = 128;

#[derive(Clone)]
pub enum Allowed {
    Bool,
    Integer(Limits),
    /// The letters to draw from, and the whole alphabet.
    Letter(Vec<Int>, Alphabet),
    Tuple(Vec<Self>),
    List(Box<Self>),
}

/// The least and greatest value of an integer, where it has them.
#[derive(Clone, Default)]
pub struct Limits {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

impl Limits {
    pub fn count(&self) -> Option<Int> {
        Some((self.high.as_ref()? - self.low.as_ref()? + Int::ONE).max(Int::ZERO))
    }
}

impl Allowed {
    /// For a variable, given the values of the variables before it.
    pub fn of(
        variable: &Variable,
        earlier: &[Value],
        interpreter: &mut Interpreter,
    ) -> Result<Self> {
        let mut bound = |bound: &Expr| interpreter.eval(bound, earlier).map(|n| n.int().clone());
        match &variable.declared {
            Declared::Nat | Declared::Int | Declared::Between(..) => Ok(Self::Integer(Limits {
                low: variable.low.as_ref().map(&mut bound).transpose()?,
                high: variable.high.as_ref().map(&mut bound).transpose()?,
            })),
            declared => Self::declared(declared, &mut bound),
        }
    }

    fn declared(declared: &Declared, bound: &mut dyn FnMut(&Expr) -> Result<Int>) -> Result<Self> {
        Ok(match declared {
            Declared::Bool => Self::Bool,
            Declared::Int => Self::Integer(Limits::default()),
            Declared::Nat => Self::Integer(Limits { low: Some(Int::ZERO), high: None }),
            Declared::Between(low, high) => Self::Integer(Limits {
                low: Some(bound(low)?),
                high: high.as_ref().map(bound).transpose()?,
            }),
            Declared::Char(alphabet) => {
                let codes = alphabet.ranges().iter().cloned().flatten();
                let is_large = codes.clone().nth(LETTERS).is_some();
                let plain = ('a'..='z').filter(|&letter| is_large && alphabet.contains(letter));
                let letters = plain.map(u32::from).chain(codes.skip_while(|&c| is_large && c < 33));
                Self::Letter(letters.take(LETTERS).map(Int::from).collect(), alphabet.clone())
            }
            Declared::Tuple(fields) => Self::Tuple(
                fields.iter().map(|field| Self::declared(field, bound)).collect::<Result<_>>()?,
            ),
            Declared::List(item) => Self::List(Self::declared(item, bound)?.into()),
        })
    }

    /// Whether this is an integer or a letter that may be `n`.
    pub fn admits(&self, n: &Int) -> bool {
        match self {
            Self::Integer(Limits { low, high }) => {
                low.iter().all(|low| low <= n) && high.iter().all(|high| n <= high)
            }
            Self::Letter(_, alphabet) => {
                Value::Int(n.clone()).to_char().is_some_and(|letter| alphabet.contains(letter))
            }
            Self::Bool | Self::Tuple(_) | Self::List(_) => false,
        }
    }

    /// How many values there are, unless they include lists or have no bounds.
    pub fn count(&self) -> Option<Int> {
        match self {
            Self::Bool => Some(2.into()),
            Self::Integer(limits) => limits.count(),
            Self::Letter(_, alphabet) => Some(
                alphabet.ranges().iter().map(|range| range.clone().count()).sum::<usize>().into(),
            ),
            Self::Tuple(fields) => fields.iter().map(Self::count).product(),
            Self::List(_) => None,
        }
    }
}
