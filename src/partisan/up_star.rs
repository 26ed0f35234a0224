//! A number plus ups plus a nimber. Most values are of this kind, and they add and compare at once.

use std::cmp::Ordering;

use crate::exact::integer::bit_length;
use crate::exact::modular::{denominator, ratio};
use crate::exact::{Fraction, Int};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NumberUpStar {
    /// Its denominator is a power of two.
    pub number: Fraction,
    /// Downs count as negative.
    pub ups: i64,
    pub nimber: u32,
}

impl From<Fraction> for NumberUpStar {
    fn from(number: Fraction) -> Self {
        Self { number, ups: 0, nimber: 0 }
    }
}

impl NumberUpStar {
    pub fn is_number(&self) -> bool {
        self.ups == 0 && self.nimber == 0
    }

    /// The same number, with other infinitesimals.
    pub fn with(&self, ups: i64, nimber: u32) -> Self {
        Self { number: self.number.clone(), ups, nimber }
    }

    pub fn negative(&self) -> Self {
        Self { number: -&self.number, ups: -self.ups, nimber: self.nimber }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self {
            number: &self.number + &other.number,
            ups: self.ups + other.ups,
            nimber: self.nimber ^ other.nimber,
        }
    }

    /// Two ups exceed every nimber, and one up exceeds all but `*`.
    pub fn is_at_most(&self, other: &Self) -> bool {
        match (self.number.cmp(&other.number), other.ups - self.ups) {
            (Ordering::Equal, 0) => self.nimber == other.nimber,
            (Ordering::Equal, 1) => self.nimber ^ other.nimber != 1,
            (Ordering::Equal, more) => more > 0,
            (order, _) => order.is_lt(),
        }
    }

    /// One side's options in the canonical form.
    pub fn options(&self, side: usize) -> Vec<Self> {
        let sign = [1, -1][side];
        match (self.ups * sign, self.nimber) {
            (0, 0) => {
                let has_move = !self.number.is_int() || self.number.numerator() * sign > Int::ZERO;
                let step = ratio(sign.into(), denominator(&self.number));
                Vec::from_iter(has_move.then(|| (&self.number - step).into()))
            }
            (0, heap) => (0..heap).map(|smaller| self.with(0, smaller)).collect(),
            (1, 1) => vec![self.with(0, 0), self.with(0, 1)],
            (1.., _) => vec![self.with(0, 0)],
            (_, nimber) => vec![self.with(self.ups + sign, nimber ^ 1)],
        }
    }
}

/// The number with the least denominator, and then the least size, strictly between two others.
/// `low` is below `high`, and `None` is no bound.
pub fn simplest_between(low: Option<&Fraction>, high: Option<&Fraction>) -> Fraction {
    if let Some(high) = high.filter(|&high| *high <= Fraction::ZERO) {
        return -simplest_above(&-high, low.map(|low| -low).as_ref());
    }
    low.filter(|&low| *low >= Fraction::ZERO)
        .map_or(Fraction::ZERO, |low| simplest_above(low, high))
}

/// As [`simplest_between`] for a `low` that is not negative.
fn simplest_above(low: &Fraction, high: Option<&Fraction>) -> Fraction {
    let next = Fraction::from(low.floor() + Int::ONE);
    let Some(high) = high.filter(|&high| *high <= next) else { return next };
    // In units that fit at least twice between the two, it is the last point before `high`, cut off
    // after the first binary digit in which that differs from `low`.
    let scale = denominator(low).max(denominator(high)) << 1;
    let first = (low * &scale).floor();
    let last = (high * &scale).floor() - Int::ONE;
    let dropped = bit_length(&(first ^ &last)) - 1;
    ratio(last >> dropped << dropped, scale)
}
