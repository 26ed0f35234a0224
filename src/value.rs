//! The value of a position, whichever quantity was asked for.

use std::fmt;
use std::sync::Arc;

use crate::error::Result;
use crate::exact::{Format, Fraction, Int};
use crate::partisan::Class;
use crate::rules::{Outcome, Quantity};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GameValue {
    Outcome(Outcome),
    /// A Grundy value.
    Nimber(Int),
    /// A length, a score, a probability, a temperature or a mean.
    Number(Fraction),
    /// A number known only in the format that was asked for: its digits, or its residue.
    Formatted(String),
    /// The mover's points and the other's.
    Pair([Int; 2]),
    /// A canonical form, as text. Equal values have the same.
    Form(Arc<str>),
    Class(Class),
    /// The length of a draw, or the score of a player who cannot end the game.
    None,
    /// An expected length, or a score without a bound.
    Infinite,
}

impl GameValue {
    /// The value of a quantity that is a number.
    pub fn integer(quantity: Quantity, n: impl Into<Int>) -> Self {
        match quantity {
            Quantity::Grundy => Self::Nimber(n.into()),
            _ => Self::Number(n.into().into()),
        }
    }

    /// The result for the player to move, if the value tells it.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Outcome(outcome) => Some(*outcome),
            Self::Nimber(n) => Some(if n.is_zero() { Outcome::Lose } else { Outcome::Win }),
            Self::Number(_)
            | Self::Formatted(_)
            | Self::Pair(_)
            | Self::Form(_)
            | Self::Class(_)
            | Self::None
            | Self::Infinite => None,
        }
    }

    /// The value of two positions played side by side, if their values determine it.
    pub fn sum(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Nimber(a), Self::Nimber(b)) => Some(Self::Nimber(a ^ b)),
            _ => None,
        }
    }

    /// [`Self::sum`] of any number of parts. With no part, there is no move.
    pub fn total<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut parts = parts.into_iter();
        let first = parts.next().map_or(Self::Nimber(Int::ZERO), Self::clone);
        parts.try_fold(first, |total, part| total.sum(part))
    }

    /// The value as an exact number, if it is one.
    pub fn number(&self) -> Option<Fraction> {
        match self {
            Self::Nimber(n) => Some(n.clone().into()),
            Self::Number(number) => Some(number.clone()),
            Self::Outcome(_)
            | Self::Formatted(_)
            | Self::Pair(_)
            | Self::Form(_)
            | Self::Class(_)
            | Self::None
            | Self::Infinite => None,
        }
    }

    /// The value as text, with a number in this format.
    pub fn show(&self, format: &Format) -> Result<String> {
        if let Self::Pair(both) = self {
            return Ok(format.show_all(&both.clone().map(Fraction::from))?.join(" "));
        }
        self.number().map_or_else(|| Ok(self.to_string()), |number| format.show(&number))
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(outcome) => write!(out, "{outcome}"),
            Self::Nimber(n) => write!(out, "{n}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Formatted(text) => out.write_str(text),
            Self::Pair([own, other]) => write!(out, "{own} {other}"),
            Self::Form(form) => out.write_str(form),
            Self::Class(class) => write!(out, "{class}"),
            Self::None => out.write_str("none"),
            Self::Infinite => out.write_str("infinite"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_grundy_values_add_up() {
        let nimbers = [3, 5, 6].map(|n| GameValue::Nimber(n.into()));
        assert_eq!(GameValue::total(&nimbers[..2]).as_ref(), Some(&nimbers[2]));
        assert_eq!(GameValue::total(&nimbers).unwrap().outcome(), Some(Outcome::Lose));
        let win = GameValue::Outcome(Outcome::Win);
        assert_eq!(GameValue::total([&win]).as_ref(), Some(&win));
        assert_eq!(GameValue::total([&win, &win]), None);
    }
}
