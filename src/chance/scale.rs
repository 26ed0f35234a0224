//! Interval arithmetic for the value of a move, in floats or in fixed point of any length.

use std::ops::{Add, Sub};

use super::graph::Move;
use super::model::Model;
use crate::exact::integer::floor_div_rem;
use crate::exact::modular::{denominator, ratio};
use crate::exact::{Fraction, Int};

/// An interval as its lower end and *minus* its upper end. Both are then rounded down, both rise
/// as the interval narrows, and negation swaps them.
pub type Pair<S> = [<S as Scale>::Number; 2];

pub trait Scale: Send + Sync {
    type Number: Clone
        + Send
        + Sync
        + PartialOrd
        + Add<Output = Self::Number>
        + Sub<Output = Self::Number>;

    /// A number near this finite float, and equal to it if it is an integer.
    fn number(&self, float: f64) -> Self::Number;
    /// A float near the number.
    fn float(&self, number: &Self::Number) -> f64;
    fn fraction(&self, number: &Self::Number) -> Fraction;
    /// Whether [`Self::mean`] can work with this number.
    fn holds(&self, number: &Self::Number) -> bool;
    /// An interval that holds the move's value, if `pairs` hold those of the states.
    fn mean(&self, model: &Model, of: Move, pairs: &[Pair<Self>]) -> Pair<Self>;
    /// About the most that [`Self::mean`] loses on so many terms of this size.
    fn rounding(&self, size: f64, terms: usize) -> f64;
}

pub struct Floats;

impl Floats {
    /// With all numbers below this, underflow loses less than `TINY` in one mean.
    const HUGE: f64 = 1e100;
    const TINY: f64 = 1e-200;
}

impl Scale for Floats {
    type Number = f64;

    fn number(&self, float: f64) -> f64 {
        float
    }

    fn float(&self, number: &f64) -> f64 {
        *number
    }

    fn fraction(&self, number: &f64) -> Fraction {
        Fraction::try_from(*number).unwrap_or_default()
    }

    fn holds(&self, number: &f64) -> bool {
        number.abs() < Self::HUGE
    }

    #[inline(always)]
    fn mean(&self, model: &Model, of: Move, pairs: &[[f64; 2]]) -> [f64; 2] {
        let (reward, mirror) = (of.lottery.mean_reward, f64::from(model.mirror()));
        let (mut sums, mut sizes) = ([reward, -reward], [reward.abs(); 2]);
        let mut add = |chance: f64, seen: [f64; 2]| {
            for end in 0..2 {
                let term = chance * seen[end];
                sums[end] += term;
                sizes[end] += term.abs();
            }
        };
        let (mut flipped, chances) = (0, &of.lottery.chances[..of.edges.len()]);
        while let Some(&edge) = of.edges.get(flipped).filter(|&&edge| model.flips(edge)) {
            let [low, high] = pairs[edge.node() as usize];
            add(chances[flipped], [high + mirror, low - mirror]);
            flipped += 1;
        }
        for (edge, &chance) in of.edges[flipped..].iter().zip(&chances[flipped..]) {
            add(chance, pairs[edge.node() as usize]);
        }
        [0, 1].map(|end| sums[end] - self.rounding(sizes[end], of.edges.len()))
    }

    /// A term is rounded in its chance, its flip, its product, at most `terms` additions and the
    /// last subtraction, each time by at most half of `EPSILON`. The rest covers errors of errors
    /// (Higham, Accuracy and Stability of Numerical Algorithms, section 3.1).
    #[inline(always)]
    fn rounding(&self, size: f64, terms: usize) -> f64 {
        size * (f64::from(terms as u32 + 4) * (0.51 * f64::EPSILON)) + Self::TINY
    }
}

/// Multiples of `2^-bits`, with fewer than 1000 bits so that a float can hold the unit.
pub struct Fixed {
    pub bits: usize,
}

impl Fixed {
    fn unit(&self) -> f64 {
        0.5f64.powi(self.bits as i32)
    }
}

impl Scale for Fixed {
    type Number = Int;

    fn number(&self, float: f64) -> Int {
        let exact = Floats.fraction(&float);
        (exact.numerator() << self.bits) / denominator(&exact)
    }

    fn float(&self, number: &Int) -> f64 {
        number.to_f64().value() * self.unit()
    }

    fn fraction(&self, number: &Int) -> Fraction {
        ratio(number.clone(), Int::ONE << self.bits)
    }

    fn holds(&self, _: &Int) -> bool {
        true
    }

    fn mean(&self, model: &Model, of: Move, pairs: &[[Int; 2]]) -> [Int; 2] {
        let flipped = of.weighted().filter(|&(edge, _)| model.flips(edge));
        let flipped: Int = flipped.map(|(_, weight)| weight).sum();
        let constant = (flipped * model.mirror() + &of.lottery.reward) << self.bits;
        let mut sums = [constant.clone(), -constant];
        for (edge, weight) in of.weighted() {
            for (end, number) in pairs[edge.node() as usize].iter().enumerate() {
                sums[end ^ usize::from(model.flips(edge))] += weight * number;
            }
        }
        sums.map(|sum| floor_div_rem(&sum, &of.lottery.total).0)
    }

    fn rounding(&self, _: f64, _: usize) -> f64 {
        2.0 * self.unit()
    }
}
