//! The operators of terms: their values on machine words, and their ranges.
//!
//! Every operator is total. Where the language has an error (a zero divisor, a negative exponent)
//! the operator has some value within its range, and the specialiser records the error apart.

use super::interval::{INFINITE, Interval};
use crate::exact::integer::{self, floor_div_rem_i64, gcd_u64};
use crate::exact::primes::is_prime_u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    NonNegative,
    IsZero,
    IsPrime,
    Isqrt,
    Popcount,
    Bitlen,
    Ctz,
    FloorPhi,
    LowFib,
}

/// On booleans, which are 0 and 1, `Min` is "and" and `Max` is "or".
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
    Gcd,
}

impl Unary {
    /// The value, for an operand with a finite [`Interval`].
    #[inline(always)]
    pub fn apply(self, operand: i64) -> i64 {
        let natural = operand.max(0);
        let word = |n| i64::try_from(n).unwrap_or(i64::MAX);
        match self {
            Self::NonNegative => (operand >= 0).into(),
            Self::IsZero => (operand == 0).into(),
            Self::IsPrime => is_prime_u64(natural as u64).into(),
            Self::Isqrt => natural.isqrt(),
            Self::Popcount => natural.count_ones().into(),
            Self::Bitlen => (64 - natural.leading_zeros()).into(),
            Self::Ctz => (natural.trailing_zeros() % 64).into(),
            Self::FloorPhi => word(integer::floor_phi(&natural.into())),
            Self::LowFib => word(integer::low_fib(&natural.into())),
        }
    }

    pub fn range(self, operand: Interval) -> Interval {
        if let Some(value) = operand.single() {
            return Interval::point(self.apply(value));
        }
        let low = operand.low.max(0) as i64;
        let at_top = |rising: Self| {
            i64::try_from(operand.high).map_or(INFINITE, |high| rising.apply(high).into())
        };
        match self {
            Self::NonNegative => {
                Interval::new((operand.low >= 0).into(), (operand.high >= 0).into())
            }
            Self::IsZero => Interval::new(0, operand.contains(0).into()),
            Self::IsPrime => Interval::BOOLEAN,
            Self::Isqrt | Self::Bitlen | Self::FloorPhi => {
                Interval::new(self.apply(low).into(), at_top(self))
            }
            Self::Popcount => Interval::new((low > 0).into(), at_top(Self::Bitlen)),
            Self::Ctz => Interval::new(0, at_top(Self::Bitlen)),
            Self::LowFib => Interval::new((low > 0).into(), operand.high.max(0)),
        }
    }
}

impl Binary {
    /// The value, for operands with finite [`Interval`]s. It saturates where it is not finite.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Mul => a.saturating_mul(b),
            Self::Div => floor_div_rem_i64(a, b).map_or(0, |(quotient, _)| quotient),
            Self::Rem => floor_div_rem_i64(a, b).map_or(0, |(_, remainder)| remainder),
            Self::Pow => a.saturating_pow(short_exponent(b.into())),
            Self::Shr => a >> b.clamp(0, 63),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::Xor => a ^ b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => gcd_u64(a.unsigned_abs(), b.unsigned_abs()) as i64,
        }
    }

    pub fn range(self, a: Interval, b: Interval) -> Interval {
        if let (Some(a), Some(b)) = (a.single(), b.single()) {
            return Interval::point(self.apply(a, b));
        }
        let naturals = a.low >= 0 && b.low >= 0;
        let magnitude = a.magnitude().max(b.magnitude());
        let power_of_two = (magnitude as u128 + 1).next_power_of_two() as i128;
        match self {
            Self::Mul => a.times(b),
            Self::Div if b.low > 0 => a.corners(b, quotient),
            Self::Div if naturals => Interval::new(0, a.high),
            Self::Div => Interval::new(-a.magnitude(), a.magnitude()),
            Self::Rem if naturals => Interval::new(0, a.high.min(b.high - 1).max(0)),
            Self::Rem => Interval::new((b.low + 1).min(0), (b.high - 1).max(0)),
            Self::Pow if a.low >= 0 => a.corners(b, power),
            Self::Pow => {
                let largest = power(a.magnitude(), b.high);
                Interval::new(-largest, largest)
            }
            Self::Shr => a.corners(b, |a, b| quotient(a, 1 << b.clamp(0, 63))),
            Self::BitAnd if naturals => Interval::new(0, a.high.min(b.high)),
            Self::BitAnd if a.low >= 0 => Interval::new(0, a.high),
            Self::BitAnd if b.low >= 0 => Interval::new(0, b.high),
            Self::BitAnd | Self::BitOr | Self::Xor => {
                Interval::new(if naturals { 0 } else { -power_of_two }, power_of_two - 1)
            }
            Self::Min => a.corners(b, i128::min),
            Self::Max => a.corners(b, i128::max),
            Self::Gcd => Interval::new((!a.contains(0) || !b.contains(0)).into(), magnitude),
        }
    }
}

/// An exponent of the same parity that saturates every power that `exponent` does.
fn short_exponent(exponent: i128) -> u32 {
    exponent.clamp(0, 128 + (exponent & 1)) as u32
}

fn power(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(short_exponent(exponent))
}

/// For a positive divisor.
fn quotient(dividend: i128, divisor: i128) -> i128 {
    if dividend.abs() == INFINITE { dividend } else { dividend.div_euclid(divisor) }
}
