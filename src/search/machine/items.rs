//! Tests the bounds and alphabets of a variable's items in place, where they are constants.

use std::ops::RangeInclusive;

use super::expressions::Compiler;
use super::{Code, Machine};
use crate::rules::{Declared, Expr, Rules};

enum Allowed {
    Range(RangeInclusive<i64>),
    /// The ASCII characters whose bits are set.
    Ascii(u128),
    List(Box<Allowed>),
    Tuple(Vec<Allowed>),
}

impl Allowed {
    #[inline(always)]
    fn holds(&self, word: i64, m: &Machine) -> bool {
        match self {
            Self::Range(range) => range.contains(&word),
            Self::Ascii(bits) => (0..128).contains(&word) && bits >> word & 1 == 1,
            Self::List(_) | Self::Tuple(_) => self.holds_inside(m.items(word), m),
        }
    }

    fn holds_inside(&self, words: &[i64], m: &Machine) -> bool {
        match self {
            Self::List(item) => words.iter().all(|&word| item.holds(word, m)),
            Self::Tuple(fields) => fields.iter().zip(words).all(|(f, &word)| f.holds(word, m)),
            Self::Range(_) | Self::Ascii(_) => false,
        }
    }
}

impl Compiler {
    /// One of the rules' conditions of legality.
    pub fn condition(&mut self, condition: &Expr, rules: &Rules) -> Code {
        let is_its = |&&at: &&usize| rules.variables[at].item_condition.as_ref() == Some(condition);
        let in_place = rules.state.iter().find(is_its).and_then(|&at| {
            Some((self.variables[at], self.allowed(&rules.variables[at].declared)?))
        });
        match in_place {
            Some((register, allowed)) => {
                Code::new(move |m| Some(allowed.holds(m.registers[register], m).into()))
            }
            None => self.compile(condition),
        }
    }

    fn allowed(&mut self, declared: &Declared) -> Option<Allowed> {
        let mut known = |bound: &Expr| {
            let code = self.compile(bound);
            self.known(&code)
        };
        Some(match declared {
            Declared::Nat | Declared::Int | Declared::Bool => Allowed::Range(i64::MIN..=i64::MAX),
            Declared::Between(low, high) => {
                Allowed::Range(known(low)?..=high.as_ref().map_or(Some(i64::MAX), known)?)
            }
            Declared::Char(alphabet) => {
                let mut codes = alphabet.ranges().iter().cloned().flatten();
                Allowed::Ascii(
                    codes.try_fold(0, |bits, code| Some(bits | 1u128.checked_shl(code)?))?,
                )
            }
            Declared::List(item) => Allowed::List(self.allowed(item)?.into()),
            Declared::Tuple(fields) => {
                Allowed::Tuple(fields.iter().map(|each| self.allowed(each)).collect::<Option<_>>()?)
            }
        })
    }
}
