//! Linear recurrences with constant coefficients: finding the shortest, and terms at any index.

use std::collections::BTreeMap;

use dashu_base::BitTest;

use super::format::residue;
use super::integer::bit_length;
use super::modular::{BigRing, Ring, WordRing, clear_denominators, ratio, reconstruct};
use super::{Fraction, Int};
use crate::budget::{Budget, Ticker};
use crate::error::{Advice, Error, Result};

/// Any 2d terms fit a recurrence of order d, so evidence starts with the terms after those.
pub const SPARE_TERMS: usize = 2;
/// The machine words of an exact term: about five million decimal digits.
const MOST_WORDS: usize = 1 << 18;
/// The bits of an exact term's denominator. Reducing the fraction takes quadratic time.
const MOST_DENOMINATOR_BITS: usize = 1 << 20;

/// `a(n) = c1·a(n-1) + ... + cd·a(n-d)` for `n >= d`, with the terms `a(0)` to `a(d-1)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Recurrence {
    pub coefficients: Vec<Fraction>,
    pub initial: Vec<Fraction>,
}

/// What a list of terms says about its shortest recurrence.
#[derive(Clone, Debug, PartialEq)]
pub enum Fit {
    /// It fits all terms, and this many beyond the 2d that determine it.
    Found { recurrence: Recurrence, spare_terms: usize },
    /// Its order is at least this, which takes `2·order + SPARE_TERMS` terms to confirm.
    TooFewTerms { order: usize },
}

impl Fit {
    fn new(coefficients: Vec<Fraction>, terms: &[Fraction]) -> Self {
        let order = coefficients.len();
        if terms.len() < 2 * order + SPARE_TERMS {
            return Self::TooFewTerms { order };
        }
        let recurrence = Recurrence { coefficients, initial: terms[..order].to_vec() };
        Self::Found { recurrence, spare_terms: terms.len() - 2 * order }
    }
}

/// The shortest recurrence over the rationals.
///
/// It is found modulo primes, put together by the Chinese remainder theorem, and checked exactly.
/// None is shorter: order d modulo a prime, with 2d terms or more, means that the d by d Hankel
/// determinant is not zero there, and so not zero.
pub fn shortest(terms: &[Fraction], budget: &Budget) -> Result<Fit> {
    let mut ticker = budget.ticker();
    let (integers, _) = clear_denominators(terms);
    // A prime that divides a Hankel determinant gives another order than the rest do.
    let mut by_order: BTreeMap<usize, Remainders> = BTreeMap::new();
    for prime in WordRing::primes() {
        let reduced: Vec<u64> = integers.iter().map(|term| prime.reduce(term)).collect();
        let coefficients = berlekamp_massey(&prime, &reduced, &mut ticker)?;
        let order = coefficients.len();
        let known = by_order.entry(order).or_insert_with(|| Remainders::new(order));
        known.add(prime, &coefficients);
        if terms.len() < 2 * order + SPARE_TERMS {
            if known.primes == 3 {
                return Ok(Fit::TooFewTerms { order });
            }
        } else if known.primes.is_power_of_two()
            && let Some(coefficients) = known.fractions(&mut ticker)?
            && fits(&coefficients, &integers, &mut ticker)?
        {
            return Ok(Fit::new(coefficients, terms));
        }
    }
    Err(Error::out_of_reach("the recurrence's coefficients are too large"))
}

/// The shortest recurrence modulo a prime. Its coefficients and terms are residues.
pub fn shortest_modulo(terms: &[Fraction], prime: &Int, budget: &Budget) -> Result<Fit> {
    fn over<R: Ring>(field: &R, terms: &[Int], ticker: &mut Ticker) -> Result<Vec<Fraction>> {
        let terms: Vec<_> = terms.iter().map(|term| field.reduce(term)).collect();
        let coefficients = berlekamp_massey(field, &terms, ticker)?;
        Ok(coefficients.iter().map(|coefficient| field.lift(coefficient).into()).collect())
    }
    let terms = residues(terms, prime)?;
    let coefficients = match u64::try_from(prime) {
        Ok(word) => over(&WordRing(word), &terms, &mut budget.ticker())?,
        Err(_) => over(&BigRing(Some(prime.clone())), &terms, &mut budget.ticker())?,
    };
    Ok(Fit::new(coefficients, &terms.into_iter().map(Fraction::from).collect::<Vec<_>>()))
}

fn residues(values: &[Fraction], modulus: &Int) -> Result<Vec<Int>> {
    values.iter().map(|value| residue(value, modulus)).collect()
}

/// The coefficients of a shortest recurrence over a field, in O(terms · order).
fn berlekamp_massey<R: Ring>(
    field: &R,
    terms: &[R::Element],
    ticker: &mut Ticker,
) -> Result<Vec<R::Element>> {
    let (zero, one) = (field.reduce(&Int::ZERO), field.reduce(&Int::ONE));
    // Polynomials 1 - c1·x - ... - cd·x^d: the present one, and the one before d last grew.
    let (mut current, mut earlier) = (vec![one.clone()], vec![one.clone()]);
    let (mut earlier_inverse_error, mut shift) = (one, 0);
    for at in 0..terms.len() {
        ticker.spend(current.len())?;
        shift += 1;
        let error = field.dot(current.iter().zip(terms[..=at].iter().rev()));
        if error == zero {
            continue;
        }
        let scale = field.multiply(&error, &earlier_inverse_error);
        let mut corrected = current.clone();
        corrected.resize(current.len().max(earlier.len() + shift), zero.clone());
        for (entry, old) in corrected[shift..].iter_mut().zip(&earlier) {
            *entry = field.subtract(entry, &field.multiply(&scale, old));
        }
        if corrected.len() > current.len() {
            let inverse = field.inverse(&error);
            earlier_inverse_error = inverse.ok_or(Error::input("the modulus is not a prime"))?;
            (earlier, shift) = (current, 0);
        }
        current = corrected;
    }
    Ok(current[1..].iter().map(|entry| field.subtract(&zero, entry)).collect())
}

/// Numbers known modulo a growing product of primes.
struct Remainders {
    values: Vec<Int>,
    modulus: Int,
    primes: usize,
}

impl Remainders {
    fn new(count: usize) -> Self {
        Self { values: vec![Int::ZERO; count], modulus: Int::ONE, primes: 0 }
    }

    fn add(&mut self, prime: WordRing, residues: &[u64]) {
        let inverse = prime.inverse(&prime.reduce(&self.modulus)).expect("the primes differ");
        for (value, residue) in self.values.iter_mut().zip(residues) {
            let gap = prime.subtract(residue, &prime.reduce(value));
            *value += &self.modulus * prime.multiply(&gap, &inverse);
        }
        self.modulus *= prime.0;
        self.primes += 1;
    }

    fn fractions(&self, ticker: &mut Ticker) -> Result<Option<Vec<Fraction>>> {
        let fraction = |value| reconstruct(value, &self.modulus, ticker).transpose();
        self.values.iter().map(fraction).collect::<Option<Result<_>>>().transpose()
    }
}

fn fits(coefficients: &[Fraction], terms: &[Int], ticker: &mut Ticker) -> Result<bool> {
    let (coefficients, scale) = clear_denominators(coefficients);
    for (at, term) in terms.iter().enumerate().skip(coefficients.len()) {
        ticker.spend(coefficients.len())?;
        if BigRing(None).dot(coefficients.iter().zip(terms[..at].iter().rev())) != term * &scale {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Recurrence {
    pub fn order(&self) -> usize {
        self.coefficients.len()
    }

    /// The coefficients of the integer recurrence of `scale^n · a(n)`, and that scale.
    pub(super) fn over_integers(&self) -> (Vec<Int>, Int) {
        let (mut coefficients, scale) = clear_denominators(&self.coefficients);
        for (at, coefficient) in coefficients.iter_mut().enumerate() {
            *coefficient *= scale.pow(at);
        }
        (coefficients, scale)
    }

    /// `a(index)` for `index >= 0`, with O(d² log index) multiplications.
    pub fn term(&self, index: &Int, budget: &Budget) -> Result<Fraction> {
        let (coefficients, scale) = self.over_integers();
        let (mut initial, mut divisor) = clear_denominators(&self.initial);
        if !scale.is_one() {
            let most = MOST_DENOMINATOR_BITS / bit_length(&scale);
            let steps = usize::try_from(index).ok().filter(|&steps| steps <= most);
            divisor *= scale.pow(steps.ok_or_else(too_long)?);
            initial.iter_mut().enumerate().for_each(|(at, term)| *term *= scale.pow(at));
        }
        Ok(ratio(bostan_mori(&BigRing(None), &coefficients, &initial, index, budget)?, divisor))
    }

    /// `a(index)` modulo any positive number, for `index >= 0`.
    pub fn term_modulo(&self, index: &Int, modulus: &Int, budget: &Budget) -> Result<Int> {
        let reduced = residues(&self.coefficients, modulus)
            .and_then(|coefficients| Ok((coefficients, residues(&self.initial, modulus)?)));
        let (coefficients, initial) = match reduced {
            Ok(reduced) => reduced,
            // The denominators may yet cancel in the term itself.
            Err(cause) => return residue(&self.term(index, budget).or(Err(cause))?, modulus),
        };
        let big = BigRing(Some(modulus.clone()));
        match u64::try_from(modulus) {
            Ok(word) => bostan_mori(&WordRing(word), &coefficients, &initial, index, budget),
            Err(_) => bostan_mori(&big, &coefficients, &initial, index, budget),
        }
    }
}

fn too_long() -> Error {
    Error::out_of_reach("the exact value has too many digits to write down")
        .advise(Advice::Modulo("1e9+7"))
}

/// The sequence's generating function is P(x) / Q(x), with Q = 1 - c1·x - ... - cd·x^d.
/// Times Q(-x) / Q(-x) its denominator is even, so only half of the numerator matters for one
/// coefficient, and the index halves (Bostan and Mori, 2021).
fn bostan_mori<R: Ring>(
    ring: &R,
    coefficients: &[Int],
    initial: &[Int],
    index: &Int,
    budget: &Budget,
) -> Result<Int> {
    let (zero, mut ticker) = (ring.reduce(&Int::ZERO), budget.ticker());
    let mut below = vec![ring.reduce(&Int::ONE)];
    below.extend(coefficients.iter().map(|coefficient| ring.reduce(&-coefficient)));
    let initial: Vec<_> = initial.iter().map(|term| ring.reduce(term)).collect();
    let mut above = product(ring, &initial, &below, 0..initial.len(), &mut ticker)?;
    for bit in 0..index.bit_len() {
        let mut mirrored = below.clone();
        for odd in mirrored.iter_mut().skip(1).step_by(2) {
            *odd = ring.subtract(&zero, odd);
        }
        // Powers beyond the index that is left cannot matter.
        let left = index.bit_len() - bit - 1;
        let needed = if left < 32 { usize::try_from(index >> (bit + 1)).ok() } else { None };
        let needed = needed.map_or(usize::MAX, |rest| rest.saturating_add(1));
        let half = |first: usize, count: usize| (first..).step_by(2).take(count.min(needed));
        let odd = usize::from(index.bit(bit));
        above = product(ring, &above, &mirrored, half(odd, above.len()), &mut ticker)?;
        below = product(ring, &below, &mirrored, half(0, below.len()), &mut ticker)?;
        let largest = below.iter().map(|entry| ring.words(entry)).max().unwrap_or(0);
        budget.fits_items::<[u64; 8]>(largest * below.len())?;
        // Over the integers, sizes double with each bit that is left.
        let doubling = largest > 4 * ring.words(&ring.reduce(&Int::NEG_ONE)) + 1024;
        if doubling && left > 0 && (left > 32 || largest << (left - 1) > MOST_WORDS) {
            return Err(too_long());
        }
    }
    Ok(above.first().map_or(Int::ZERO, |term| ring.lift(term)))
}

/// The coefficients of some powers in a product of two polynomials.
fn product<R: Ring>(
    ring: &R,
    first: &[R::Element],
    second: &[R::Element],
    powers: impl Iterator<Item = usize>,
    ticker: &mut Ticker,
) -> Result<Vec<R::Element>> {
    let coefficient = |power: usize| {
        let second = &second[..second.len().min(power + 1)];
        let entry = ring.dot(first.iter().skip(power + 1 - second.len()).zip(second.iter().rev()));
        ticker.spend(second.len() * ring.words(&entry)).map(|()| entry)
    };
    powers.map(coefficient).collect()
}
