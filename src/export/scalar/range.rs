//! Interval analysis: the values that a term can take, where its evaluation does not fail.

use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, floor_phi, isqrt};
use crate::rules::{ArithOp, Builtin, CompareOp};

/// A power with more binary digits than this counts as unbounded.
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

    /// Applies a function that never falls, and is unbounded both ways.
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

    /// Of two lower ends, or of two upper ends.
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

    /// An upper end for a power of natural numbers with these upper ends.
    fn power(&self, exponent: &Self) -> Self {
        let exponent = exponent.finite().and_then(|n| usize::try_from(n).ok());
        match (self, exponent) {
            _ if *self <= ONE => ONE,
            (Self::At(n), Some(k)) if bit_length(n).saturating_mul(k) <= MOST_BITS => {
                Self::At(n.pow(k))
            }
            _ => Self::Above,
        }
    }
}

/// Both ends are included, and it is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    low: End,
    high: End,
}

impl Range {
    pub const ALL: Self = Self { low: End::Below, high: End::Above };
    pub const NATURAL: Self = Self { low: ZERO, high: End::Above };
    pub const TRUTH: Self = Self { low: ZERO, high: ONE };

    pub fn new(low: Int, high: Int) -> Self {
        Self { low: End::At(low), high: End::At(high) }
    }

    pub fn point(n: &Int) -> Self {
        Self::new(n.clone(), n.clone())
    }

    /// From `-limit` to `limit`.
    pub fn up_to(limit: Option<&Int>) -> Self {
        limit.map_or(Self::ALL, |limit| Self::new(-limit, limit.clone()))
    }

    pub fn low(&self) -> Option<&Int> {
        self.low.finite()
    }

    pub fn high(&self) -> Option<&Int> {
        self.high.finite()
    }

    pub fn only(&self) -> Option<&Int> {
        self.low().filter(|_| self.low == self.high)
    }

    pub fn is_natural(&self) -> bool {
        self.low >= ZERO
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

    pub fn negated(&self) -> Self {
        Self { low: self.high.negated(), high: self.low.negated() }
    }

    /// The part that stands in this relation to some value of `other`.
    pub fn such_that(&self, op: CompareOp, other: &Self) -> Option<Self> {
        let step = |end: &End, by: i8| end.map(|n| n + Int::from(by));
        let (low, high) = match op {
            CompareOp::Eq => (other.low.clone(), other.high.clone()),
            CompareOp::Lt => (End::Below, step(&other.high, -1)),
            CompareOp::Le => (End::Below, other.high.clone()),
            CompareOp::Gt => (step(&other.low, 1), End::Above),
            CompareOp::Ge => (other.low.clone(), End::Above),
            CompareOp::Ne => {
                let is_out = |end: &End| i8::from(other.only().is_some() && *end == other.low);
                (step(&self.low, is_out(&self.low)), step(&self.high, -is_out(&self.high)))
            }
        };
        self.meet(&Self { low, high })
    }

    fn natural_part(&self) -> Self {
        self.meet(&Self::NATURAL).unwrap_or(Self::TRUTH)
    }

    /// The powers of two with these exponents.
    fn doublings(&self) -> Self {
        Self { low: ONE, high: End::At(2.into()).power(&self.natural_part().high) }
    }

    pub fn arith(&self, op: ArithOp, other: &Self) -> Self {
        match op {
            ArithOp::Add => {
                Self { low: self.low.plus(&other.low), high: self.high.plus(&other.high) }
            }
            ArithOp::Sub => self.arith(ArithOp::Add, &other.negated()),
            ArithOp::Mul => {
                let mut corners = [&self.low, &self.high]
                    .map(|end| [end.times(&other.low), end.times(&other.high)])
                    .concat();
                corners.sort();
                Self { low: corners[0].clone(), high: corners[3].clone() }
            }
            ArithOp::Div => self.quotient(other),
            ArithOp::Rem => self.remainder(other),
            ArithOp::Pow => {
                let high = self.magnitude().power(&other.natural_part().high);
                Self { low: if self.is_natural() { ZERO } else { high.negated() }, high }
            }
            ArithOp::Shl => self.arith(ArithOp::Mul, &other.doublings()),
            ArithOp::Shr => {
                let divisors = other.doublings();
                let exact = divisors.high().filter(|_| other.only().is_some()).map(Self::point);
                self.quotient(&exact.unwrap_or(divisors))
            }
            ArithOp::BitAnd | ArithOp::BitOr | ArithOp::Xor => self.bitwise(op, other),
        }
    }

    fn quotient(&self, divisor: &Self) -> Self {
        if !divisor.is_natural() {
            return Self { low: self.magnitude().negated(), high: self.magnitude() };
        }
        let least = divisor.low().map_or(Int::ONE, |low| low.max(&Int::ONE).clone());
        let by = |end: &End, divisor: &Int| end.map(|n| floor_div_rem(n, divisor).0);
        let shrunk = |end: &End| divisor.high().map_or(ZERO, |most| by(end, most.max(&least)));
        Self {
            low: by(&self.low, &least).min(shrunk(&self.low)),
            high: by(&self.high, &least).max(shrunk(&self.high)),
        }
    }

    fn remainder(&self, divisor: &Self) -> Self {
        let low = divisor.low.map(|n| n + Int::ONE).min(ZERO);
        let high = divisor.high.map(|n| n - Int::ONE).max(ZERO);
        Self { low, high: if self.is_natural() { high.min(self.high.clone()) } else { high } }
    }

    fn bitwise(&self, op: ArithOp, other: &Self) -> Self {
        let naturals = [self, other].into_iter().filter(|range| range.is_natural());
        if let (ArithOp::BitAnd, Some(high)) = (op, naturals.map(|range| &range.high).min()) {
            return Self { low: ZERO, high: high.clone() };
        }
        let both = self.hull(other);
        let beyond = both.magnitude().map(|n| Int::ONE << bit_length(n));
        let low = if both.is_natural() { ZERO } else { beyond.negated() };
        Self { low, high: beyond.map(|n| n - Int::ONE) }
    }

    /// Of a function of integers. `other` is the last argument's.
    pub fn call(&self, function: Builtin, other: &Self) -> Self {
        let natural = self.natural_part();
        let up_to = |high: End| Self { low: ZERO, high };
        let rising =
            |f: fn(&Int) -> Int| Self { low: natural.low.map(f), high: natural.high.map(f) };
        match function {
            Builtin::Min => {
                Self { high: (&self.high).min(&other.high).clone(), ..self.hull(other) }
            }
            Builtin::Max => Self { low: (&self.low).max(&other.low).clone(), ..self.hull(other) },
            Builtin::Abs => up_to(self.magnitude()),
            Builtin::Gcd => {
                let positive = [self, other].into_iter().filter(|range| range.low > ZERO);
                match positive.map(|range| range.high.clone()).min() {
                    Some(high) => Self { low: ONE, high },
                    None => up_to(self.hull(other).magnitude()),
                }
            }
            Builtin::Isqrt => rising(isqrt),
            Builtin::FloorPhi => rising(floor_phi),
            Builtin::Popcount | Builtin::Bitlen | Builtin::Ctz => {
                up_to(natural.high.map(|n| bit_length(n).into()))
            }
            Builtin::LowFib => up_to(natural.high),
            Builtin::IsPrime => Self::TRUTH,
            _ => Self::ALL,
        }
    }
}
