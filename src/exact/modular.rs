//! Arithmetic modulo a number, and the way back from a residue to a fraction.

use dashu_base::{BitTest, ExtendedGcd, UnsignedAbs};

use super::integer::{bit_length, floor_div_rem, gcd, is_negative};
use super::primes::is_prime_u64;
use super::{Fraction, Int};
use crate::budget::Ticker;
use crate::error::Result;

/// The integers, or the integers modulo something.
pub trait Ring {
    type Element: Clone + PartialEq;

    fn reduce(&self, n: &Int) -> Self::Element;
    fn lift(&self, element: &Self::Element) -> Int;
    fn subtract(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    /// The sum of the products, reduced once.
    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Self::Element, &'a Self::Element)>,
    ) -> Self::Element
    where
        Self::Element: 'a;
    fn inverse(&self, element: &Self::Element) -> Option<Self::Element>;
    /// The element's size in machine words.
    fn words(&self, element: &Self::Element) -> usize;

    fn multiply(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        self.dot([(a, b)].into_iter())
    }
}

/// Residues modulo a positive machine word.
#[derive(Clone, Copy, Debug)]
pub struct WordRing(pub u64);

impl WordRing {
    /// The primes below 2^60, downwards.
    pub fn primes() -> impl Iterator<Item = Self> {
        (0..1 << 60).rev().filter(|&n| is_prime_u64(n)).map(Self)
    }
}

impl Ring for WordRing {
    type Element = u64;

    fn reduce(&self, n: &Int) -> u64 {
        let size = n.unsigned_abs() % self.0;
        if is_negative(n) { self.subtract(&0, &size) } else { size }
    }

    fn lift(&self, element: &u64) -> Int {
        Int::from(*element)
    }

    fn subtract(&self, a: &u64, b: &u64) -> u64 {
        if a >= b { a - b } else { self.0 - (b - a) }
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let (mut low, mut high) = (0u128, 0u64);
        for (&a, &b) in pairs {
            let carry;
            (low, carry) = low.overflowing_add(u128::from(a) * u128::from(b));
            high += u64::from(carry);
        }
        let modulus = u128::from(self.0);
        if high > 0 {
            let top = (u128::from(high) << 64 | low >> 64) % modulus;
            low = top << 64 | u128::from(low as u64);
        }
        (low % modulus) as u64
    }

    fn inverse(&self, element: &u64) -> Option<u64> {
        let inverse = BigRing(Some(self.0.into())).inverse(&self.lift(element))?;
        Some(self.reduce(&inverse))
    }

    fn words(&self, _: &u64) -> usize {
        1
    }
}

/// Residues modulo any positive number, or with none the integers themselves.
#[derive(Clone, Debug)]
pub struct BigRing(pub Option<Int>);

impl Ring for BigRing {
    type Element = Int;

    fn reduce(&self, n: &Int) -> Int {
        self.0.as_ref().map_or_else(|| n.clone(), |modulus| floor_div_rem(n, modulus).1)
    }

    fn lift(&self, element: &Int) -> Int {
        element.clone()
    }

    fn subtract(&self, a: &Int, b: &Int) -> Int {
        self.reduce(&(a - b))
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Int, &'a Int)>) -> Int {
        self.reduce(&pairs.map(|(a, b)| a * b).sum())
    }

    fn inverse(&self, element: &Int) -> Option<Int> {
        inverse(element, self.0.as_ref().filter(|_| !element.is_zero())?)
    }

    fn words(&self, element: &Int) -> usize {
        1 + element.as_sign_words().1.len()
    }
}

/// The inverse of `n` modulo a positive number, if they share no factor.
pub fn inverse(n: &Int, modulus: &Int) -> Option<Int> {
    let (common, factor, _) = n.gcd_ext(modulus);
    common.is_one().then(|| floor_div_rem(&factor, modulus).1)
}

/// The fraction in lowest terms. The divisor is not zero.
pub fn ratio(dividend: Int, divisor: Int) -> Fraction {
    Fraction::from_parts_signed(dividend, divisor)
}

pub fn denominator(value: &Fraction) -> Int {
    value.denominator().clone().into()
}

/// The values times their least common denominator, and that denominator.
pub fn clear_denominators(values: &[Fraction]) -> (Vec<Int>, Int) {
    let mut common = Int::ONE;
    for value in values.iter().filter(|value| !value.is_int()) {
        common *= denominator(value) / gcd(&common, &denominator(value));
    }
    let scale = |value: &Fraction| value.numerator() * (&common / denominator(value));
    (values.iter().map(scale).collect(), common)
}

/// The fraction with this residue whose terms are both well below the modulus's square root, if
/// there is one (Wang's method). Chance yields one about once in 2^30, so callers check it.
///
/// Euclid's algorithm on the modulus and the residue keeps `remainder ≡ factor · residue`,
/// and meets every such pair that is small enough.
pub fn reconstruct(residue: &Int, modulus: &Int, ticker: &mut Ticker) -> Result<Option<Fraction>> {
    let most_bits = (modulus.bit_len() / 2).saturating_sub(16);
    let mut remainders = [modulus.clone(), floor_div_rem(residue, modulus).1];
    let mut factors = [Int::ZERO, Int::ONE];
    while remainders[1].bit_len() > most_bits {
        ticker.spend(remainders[0].bit_len() / 256 + 1)?;
        let far_from_the_end = remainders[1].bit_len() > most_bits + 128;
        let steps = far_from_the_end.then(|| lehmer_steps(&remainders)).flatten();
        let steps = steps.unwrap_or_else(|| {
            [[Int::ZERO, Int::ONE], [Int::ONE, -(&remainders[0] / &remainders[1])]]
        });
        let apply = |pair: &[Int; 2]| steps.each_ref().map(|[a, b]| a * &pair[0] + b * &pair[1]);
        (remainders, factors) = (apply(&remainders), apply(&factors));
    }
    let ([_, remainder], [_, factor]) = (remainders, factors);
    let small = bit_length(&factor) <= most_bits;
    // A factor that the two share also divides the modulus, and spoils the congruence.
    let value = small.then(|| ratio(remainder, factor.clone()));
    Ok(value.filter(|value| *value.denominator() == factor.unsigned_abs()))
}

/// The matrix of those steps of Euclid's algorithm that the leading bits settle, if they settle
/// one (Knuth, The Art of Computer Programming, algorithm 4.5.2 L).
fn lehmer_steps(pair: &[Int; 2]) -> Option<[[Int; 2]; 2]> {
    let shift = pair[0].bit_len().saturating_sub(124);
    let leading = |n: &Int| i128::try_from(n >> shift).ok();
    let (mut x, mut y) = (leading(&pair[0])?, leading(&pair[1])?);
    let (mut a, mut b, mut c, mut d) = (1i128, 0i128, 0i128, 1i128);
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) {
            break;
        }
        (a, b, c, d) = (c, d, a - quotient * c, b - quotient * d);
        (x, y) = (y, x - quotient * y);
    }
    (b != 0).then(|| [[a.into(), b.into()], [c.into(), d.into()]])
}
