//! The operators of terms: their values on machine words, and their ranges.
//!
//! Every operator is total. Where the language has an error (a zero divisor, a negative exponent)
//! the operator has some value within its range, and the specialiser records the error apart.

use crate::budget::Budget;
use crate::exact::integer::{bit_length, floor_div_rem_i64};
use crate::exact::{Int, Interval};
use crate::rules::operations::{self, Growth};
use crate::rules::{Builtin, CompareOp, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Mul,
    Div,
    Rem,
    Pow,
    Shr,
    BitAnd,
    BitOr,
    Xor,
    Min,
    Max,
}

impl Binary {
    /// The value, where that and the operands have ranges of [`Interval::words`].
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Mul => a.wrapping_mul(b),
            Self::Div => floor_div_rem_i64(a, b).map_or(0, |(quotient, _)| quotient),
            Self::Rem => floor_div_rem_i64(a, b).map_or(0, |(_, remainder)| remainder),
            // Only 0, 1 and -1 have higher powers that fit, and theirs repeat.
            Self::Pow => a.wrapping_pow(b.clamp(0, 64 + (b & 1)) as u32),
            Self::Shr => a >> b.clamp(0, 63),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::Xor => a ^ b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    pub fn range(self, a: &Interval, b: &Interval) -> Interval {
        match self {
            Self::Mul => a.times(b),
            Self::Div => a.quotient(b),
            Self::Rem => a.remainder(b),
            Self::Pow => a.power(b),
            Self::Shr => a.shifted_right(b),
            Self::BitAnd => a.bit_and(b),
            Self::BitOr => a.bitwise(b, |a, b| a | b),
            Self::Xor => a.bitwise(b, |a, b| a ^ b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

/// A built-in function of one or two integers on machine words, which gives `None` at an
/// overflow. A first argument below its domain counts as the least.
pub fn on_words(function: Builtin) -> impl Fn(i64, i64) -> Option<i64> {
    let on_words = function.on_words().expect("a function of integers");
    let least = function.least(0).unwrap_or(i64::MIN);
    move |a, b| on_words(a.max(least), b)
}

/// The range of [`on_words`], and of the same function on integers of any size.
pub(super) fn call_range(function: Builtin, arguments: &[Interval]) -> Interval {
    let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
    let exactly = |a: &Int, b: &Int| on_words(function)(a.try_into().ok()?, b.try_into().ok()?);
    if let Some(value) = first.single().zip(last.single()).and_then(|(a, b)| exactly(a, b)) {
        return Interval::point(value);
    }
    let large = |n: &Int| {
        let value =
            operations::builtin(function, &[Value::Int(n.clone())], &mut Budget::new().ticker());
        value.expect("a rising function has a value for every natural number").int().clone()
    };
    let zero = Interval::point(0);
    match function.growth().expect("a function of integers") {
        // It is often a divisor, and so must be seen to be positive.
        _ if function == Builtin::Gcd => first.gcd(last),
        Growth::Rising => first.rising(|n| exactly(n, n).map_or_else(|| large(n), Int::from)),
        Growth::AtMostArgument => first.hull(last).abs().hull(&zero),
        Growth::AtMostBitLength => first.rising(|n| bit_length(n).into()).hull(&zero),
        Growth::Truth => Interval::BOOLEAN,
        Growth::Natural => Interval::NATURAL,
    }
}

/// The relation with its sides exchanged.
pub(super) fn mirrored(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    [Eq, Ne, Gt, Ge, Lt, Le][op as usize]
}

/// The relation that holds exactly where this one does not.
pub(super) fn opposite(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    [Ne, Eq, Ge, Gt, Le, Lt][op as usize]
}

/// The part of `a` that stands in this relation to some value of `b`.
pub(super) fn such_that(a: &Interval, op: CompareOp, b: &Interval) -> Option<Interval> {
    let shifted = |by: i8| b.plus(&Interval::point(by));
    a.meet(&match op {
        CompareOp::Eq => b.clone(),
        CompareOp::Lt => shifted(-1).downwards(),
        CompareOp::Le => b.downwards(),
        CompareOp::Gt => shifted(1).upwards(),
        CompareOp::Ge => b.upwards(),
        CompareOp::Ne => match b.single() {
            Some(value) if a.low() == Some(value) => shifted(1).upwards(),
            Some(value) if a.high() == Some(value) => shifted(-1).downwards(),
            _ => Interval::ALL,
        },
    })
}

pub(super) fn comparison_range(op: CompareOp, a: &Interval, b: &Interval) -> Interval {
    let (is_less, is_greater) = (a.is_below(b), b.is_below(a));
    let is_at_most =
        |a: &Interval, b: &Interval| a.high().zip(b.low()).is_some_and(|(a, b)| a <= b);
    let orders = [
        (std::cmp::Ordering::Less, !is_at_most(b, a)),
        (std::cmp::Ordering::Equal, !is_less && !is_greater),
        (std::cmp::Ordering::Greater, !is_at_most(a, b)),
    ];
    let can_be =
        |truth| orders.iter().any(|&(order, is_possible)| is_possible && op.holds(order) == truth);
    Interval::between(Int::from(!can_be(false)), Int::from(can_be(true)))
}
