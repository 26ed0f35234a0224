//! Interval arithmetic on integers of any size: bounds on every value that an operation can give.
//!
//! The operations are total. A zero divisor gives 0, and a negative exponent or shift counts as 0.

use super::Int;
use super::integer::{self, bit_length, floor_div_rem, is_negative};

/// An end with more binary digits than this is loosened, so that no bound is dear to compute.
const MOST_BITS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Below,
    At(Int),
    Above,
}

const ZERO: End = End::At(Int::ZERO);
const ONE: End = End::At(Int::ONE);

impl End {
    fn finite(&self) -> Option<&Int> {
        if let Self::At(n) = self { Some(n) } else { None }
    }

    /// Applies a function that never falls.
    fn map(&self, function: impl FnOnce(&Int) -> Int) -> Self {
        self.finite().map_or_else(|| self.clone(), |n| Self::At(function(n)))
    }

    fn negated(&self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::At(n) => Self::At(-n),
            Self::Above => Self::Below,
        }
    }

    /// The sum of two lower ends, or of two upper ends.
    fn plus(&self, other: &Self) -> Self {
        other.finite().map_or_else(|| other.clone(), |b| self.map(|a| a + b))
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::At(a), Self::At(b)) => Self::At(a * b),
            _ if *self == ZERO || *other == ZERO => ZERO,
            _ if (*self > ZERO) == (*other > ZERO) => Self::Above,
            _ => Self::Below,
        }
    }

    /// A power of natural numbers, or `Above` if it is at least 2^`MOST_BITS`.
    fn power(&self, exponent: &Self) -> Self {
        match (self, exponent.finite().and_then(|n| usize::try_from(n).ok())) {
            (_, Some(0)) => ONE,
            _ if *self <= ONE => self.clone(),
            (Self::At(n), Some(k)) if (bit_length(n) - 1).saturating_mul(k) < MOST_BITS => {
                Self::At(n.pow(k))
            }
            _ => Self::Above,
        }
    }

    /// A lower end of moderate size that is no greater. `Above` is what [`Self::power`] gives.
    fn loosened(self) -> Self {
        match &self {
            Self::At(n) if bit_length(n) <= MOST_BITS => self,
            _ if self < ZERO => Self::Below,
            _ => Self::At(Int::ONE << MOST_BITS),
        }
    }
}

/// The integers between two ends, which are included and may be infinite. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    low: End,
    high: End,
}

impl Interval {
    pub const ALL: Self = Self { low: End::Below, high: End::Above };
    pub const NATURAL: Self = Self { low: ZERO, high: End::Above };
    pub const BOOLEAN: Self = Self { low: ZERO, high: ONE };

    /// The integers between two numbers, which may come in either order.
    pub fn between(a: impl Into<Int>, b: impl Into<Int>) -> Self {
        let (a, b) = (End::At(a.into()), End::At(b.into()));
        if a <= b { Self { low: a, high: b } } else { Self { low: b, high: a } }
    }

    pub fn point(n: impl Into<Int>) -> Self {
        let end = End::At(n.into());
        Self { low: end.clone(), high: end }
    }

    fn loosened(low: End, high: End) -> Self {
        Self { low: low.loosened(), high: high.negated().loosened().negated() }
    }

    pub fn low(&self) -> Option<&Int> {
        self.low.finite()
    }

    pub fn high(&self) -> Option<&Int> {
        self.high.finite()
    }

    /// The only value, if there is just one.
    pub fn single(&self) -> Option<&Int> {
        self.low().filter(|_| self.low == self.high)
    }

    /// Both ends, if they are so small that the sum of two such numbers fits a machine word.
    pub fn words(&self) -> Option<(i64, i64)> {
        let word =
            |end: &End| i64::try_from(end.finite()?).ok().filter(|n| n.unsigned_abs() < 1 << 62);
        Some((word(&self.low)?, word(&self.high)?))
    }

    /// How many integers it holds, if that fits a `usize`.
    pub fn count(&self) -> Option<usize> {
        (self.high()? - self.low()? + Int::ONE).try_into().ok()
    }

    pub fn contains(&self, n: &Int) -> bool {
        self.low().is_none_or(|low| low <= n) && self.high().is_none_or(|high| n <= high)
    }

    pub fn is_natural(&self) -> bool {
        self.low >= ZERO
    }

    /// Whether each of its values is less than each of the other's.
    pub fn is_below(&self, other: &Self) -> bool {
        self.high < other.low
    }

    /// The binary digits of the largest absolute value, or `usize::MAX` if there is none.
    pub fn bits(&self) -> usize {
        self.magnitude().finite().map_or(usize::MAX, bit_length)
    }

    fn magnitude(&self) -> End {
        self.low.negated().max(self.high.clone())
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).min(&other.low).clone(),
            high: (&self.high).max(&other.high).clone(),
        }
    }

    pub fn meet(&self, other: &Self) -> Option<Self> {
        let (low, high) = ((&self.low).max(&other.low), (&self.high).min(&other.high));
        (low <= high).then(|| Self { low: low.clone(), high: high.clone() })
    }

    /// All integers from its lower end upwards.
    pub fn upwards(&self) -> Self {
        Self { low: self.low.clone(), high: End::Above }
    }

    /// All integers from its upper end downwards.
    pub fn downwards(&self) -> Self {
        Self { low: End::Below, high: self.high.clone() }
    }

    pub fn negated(&self) -> Self {
        Self { low: self.high.negated(), high: self.low.negated() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self { low: self.low.plus(&other.low), high: self.high.plus(&other.high) }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn scaled(&self, factor: &Int) -> Self {
        let by = |end: &End| end.map(|n| n * factor);
        if factor.is_zero() {
            Self::point(0)
        } else if is_negative(factor) {
            self.negated().scaled(&-factor)
        } else {
            Self { low: by(&self.low), high: by(&self.high) }
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        let (Self { low: a, high: b }, Self { low: c, high: d }) = (self, other);
        let mut corners = [a.times(c), a.times(d), b.times(c), b.times(d)];
        corners.sort();
        let [low, .., high] = corners;
        Self::loosened(low, high)
    }

    /// Of a quotient that is rounded down.
    pub fn quotient(&self, divisor: &Self) -> Self {
        if !divisor.is_natural() {
            return match (self.single(), divisor.single()) {
                (Some(a), Some(b)) => Self::point(floor_div_rem(a, b).0),
                _ => Self { low: self.magnitude().negated(), high: self.magnitude() },
            };
        }
        let least = &divisor.low().map_or(Int::ONE, |low| low.clone().max(Int::ONE));
        let by = |end: &End, divisor: &Int| end.map(|n| floor_div_rem(n, divisor).0);
        let shrunk = |end: &End| divisor.high().map_or(ZERO, |most| by(end, most.max(least)));
        let quotients = Self {
            low: by(&self.low, least).min(shrunk(&self.low)),
            high: by(&self.high, least).max(shrunk(&self.high)),
        };
        if divisor.low == ZERO { quotients.hull(&Self::point(0)) } else { quotients }
    }

    /// Of a remainder that has the divisor's sign.
    pub fn remainder(&self, divisor: &Self) -> Self {
        if let (Some(a), Some(b)) = (self.single(), divisor.single().filter(|b| !b.is_zero())) {
            return Self::point(floor_div_rem(a, b).1);
        }
        let low = divisor.low.map(|n| n + Int::ONE).min(ZERO);
        let high = divisor.high.map(|n| n - Int::ONE).max(ZERO);
        Self { low, high: if self.is_natural() { high.min(self.high.clone()) } else { high } }
    }

    pub fn power(&self, exponent: &Self) -> Self {
        let exponent = exponent.max(&Self::point(0));
        let sizes = self.abs();
        // The power of a natural number is monotone in each operand while the other stays.
        let corners = |base: &End| [base.power(&exponent.low), base.power(&exponent.high)];
        let ([a, b], [c, d]) = (corners(&sizes.low), corners(&sizes.high));
        let powers = Self::loosened(a.min(b), c.max(d));
        match exponent.single().map(|n| n & 1_u8 == 0) {
            _ if self.is_natural() => powers,
            Some(true) => powers,
            Some(false) if self.high <= ZERO => powers.negated(),
            _ => powers.hull(&powers.negated()),
        }
    }

    pub fn shifted_right(&self, shift: &Self) -> Self {
        self.quotient(&Self::point(2).power(shift))
    }

    pub fn bit_and(&self, other: &Self) -> Self {
        let naturals = [self, other].into_iter().filter(|range| range.is_natural());
        match naturals.map(|range| &range.high).min() {
            Some(high) if self.single().and(other.single()).is_none() => {
                Self { low: ZERO, high: high.clone() }
            }
            _ => self.bitwise(other, |a, b| a & b),
        }
    }

    /// Of an operation that treats each binary digit alike, and gives 0 for two zeros.
    pub fn bitwise(&self, other: &Self, operation: fn(&Int, &Int) -> Int) -> Self {
        if let (Some(a), Some(b)) = (self.single(), other.single()) {
            return Self::point(operation(a, b));
        }
        let both = self.hull(other);
        let beyond = both.magnitude().map(|n| Int::ONE << bit_length(n));
        let low = if both.is_natural() { ZERO } else { beyond.negated() };
        Self { low, high: beyond.map(|n| n - Int::ONE) }
    }

    pub fn min(&self, other: &Self) -> Self {
        Self { high: (&self.high).min(&other.high).clone(), ..self.hull(other) }
    }

    pub fn max(&self, other: &Self) -> Self {
        Self { low: (&self.low).max(&other.low).clone(), ..self.hull(other) }
    }

    pub fn abs(&self) -> Self {
        self.max(&self.negated()).max(&Self::point(0))
    }

    pub fn gcd(&self, other: &Self) -> Self {
        if let (Some(a), Some(b)) = (self.single(), other.single()) {
            return Self::point(integer::gcd(a, b));
        }
        let nonzero = [self, other].into_iter().filter(|range| !range.contains(&Int::ZERO));
        match nonzero.map(Self::magnitude).min() {
            Some(high) => Self { low: ONE, high },
            None => Self { low: ZERO, high: self.hull(other).magnitude() },
        }
    }

    /// Of a function of natural numbers that never falls. A negative argument counts as 0.
    pub fn rising(&self, function: impl Fn(&Int) -> Int) -> Self {
        let natural = self.max(&Self::point(0));
        Self { low: natural.low.map(&function), high: natural.high.map(&function) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_hold_every_value_and_are_exact_on_points() {
        fn count(n: &Int) -> usize {
            usize::try_from(n).unwrap_or(0)
        }
        fn divide(a: &Int, b: &Int) -> (Int, Int) {
            if b.is_zero() { Default::default() } else { floor_div_rem(a, b) }
        }
        type Operation = (fn(&Interval, &Interval) -> Interval, fn(&Int, &Int) -> Int);
        let operations: [Operation; 12] = [
            (Interval::minus, |a, b| a - b),
            (Interval::times, |a, b| a * b),
            (Interval::quotient, |a, b| divide(a, b).0),
            (Interval::remainder, |a, b| divide(a, b).1),
            (Interval::power, |a, b| a.pow(count(b))),
            (Interval::shifted_right, |a, b| a >> count(b)),
            (Interval::bit_and, |a, b| a & b),
            (|a, b| a.bitwise(b, |a, b| a ^ b), |a, b| a ^ b),
            (Interval::min, |a, b| a.min(b).clone()),
            (Interval::max, |a, b| a.max(b).clone()),
            (Interval::gcd, integer::gcd),
            (|a, _| a.scaled(&(-3).into()), |a, _| a * -3),
        ];
        let mut rng = fastrand::Rng::with_seed(4);
        let mut operand = |sizes: &[i64]| {
            let size = sizes[rng.usize(..sizes.len())];
            let mut three = [(); 3].map(|()| rng.i64(-size / 2..=size));
            three.sort_unstable();
            let range = Interval::between(three[0], three[2]);
            let range = [range.upwards(), range.downwards(), range.clone(), range];
            (Int::from(three[1]), range[rng.usize(..4)].clone())
        };
        for _ in 0..3000 {
            let (a, first) = operand(&[3, 70, 1 << 40]);
            let (b, second) = operand(&[3, 70, 300]);
            for (at, (range, value)) in operations.iter().enumerate() {
                let value = value(&a, &b);
                assert!(range(&first, &second).contains(&value), "{at} {first:?} {second:?}");
                let exact = range(&Interval::point(a.clone()), &Interval::point(b.clone()));
                let is_loose = b.is_zero() || bit_length(&value) > MOST_BITS;
                assert!(exact.contains(&value) && (is_loose || exact.single().is_some()), "{at}");
            }
        }
    }
}
