//! Ranges that hold every value of a term, which rule out overflow and settle comparisons.

/// The largest size of a finite end. The sum or difference of two such numbers fits an `i64`.
const LIMIT: i128 = (1 << 62) - 1;
/// Stands for no bound, and stays beyond [`LIMIT`] whatever finite end is added to it.
pub const INFINITE: i128 = 1 << 100;

/// The integers from `low` to `high`. An end beyond the limit is loosened, never trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self { low: -INFINITE, high: INFINITE };
    pub const BOOLEAN: Self = Self { low: 0, high: 1 };

    pub fn new(low: i128, high: i128) -> Self {
        Self {
            low: if low < -LIMIT { -INFINITE } else { low.min(LIMIT) },
            high: if high > LIMIT { INFINITE } else { high.max(-LIMIT) },
        }
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self::new(low.into(), high.into())
    }

    pub fn point(value: i64) -> Self {
        Self::between(value, value)
    }

    /// The least interval that holds all the values.
    pub fn around(values: impl IntoIterator<Item = i128>) -> Self {
        let ends = (INFINITE, -INFINITE);
        let (low, high) = values.into_iter().fold(ends, |(a, b), v| (a.min(v), b.max(v)));
        Self::new(low, high)
    }

    /// Both ends, if both are finite.
    pub fn ends(self) -> Option<(i64, i64)> {
        Some((self.low.try_into().ok()?, self.high.try_into().ok()?))
    }

    /// The only value, if there is just one.
    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low as i64)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn count(self) -> i128 {
        (self.high - self.low + 1).max(0)
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value.into())
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    /// The range of a function that is monotone in each argument while the other stays.
    pub fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Self {
        let (Self { low: a, high: b }, Self { low: c, high: d }) = (self, other);
        Self::around([function(a, c), function(a, d), function(b, c), function(b, d)])
    }
}
