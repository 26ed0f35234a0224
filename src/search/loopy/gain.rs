//! What a play is worth to the hero, with ties broken by its length.

use std::ops::{Add, Neg};

use crate::exact::Int;

/// A score, and minus the number of moves that it takes. A sum is its first term that is not finite.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    None,
    Finite(Int, i64),
    Infinite,
}

impl Gain {
    pub const ZERO: Self = Self::Finite(Int::ZERO, 0);

    pub fn is_finite(&self) -> bool {
        matches!(self, Self::Finite(..))
    }
}

impl Add<&Gain> for Gain {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Finite(a, b), Self::Finite(c, d)) => Self::Finite(a + c, b + d),
            (Self::Finite(..), other) => other.clone(),
            (first, _) => first,
        }
    }
}

impl Neg for Gain {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::None => Self::Infinite,
            Self::Finite(points, moves) => Self::Finite(-points, -moves),
            Self::Infinite => Self::None,
        }
    }
}
