//! Square linear systems over the integers, solved exactly by Dixon's p-adic lifting.
//!
//! The matrix is factored once modulo a prime p, in O(n³). Each further base-p digit of the
//! solution then costs O(n²), and the fractions are read off once there are enough digits, so the
//! time follows the size of the answer.

use super::integer::{bit_length, floor_div_rem};
use super::modular::{Ring, WordRing, denominator, ratio, reconstruct};
use super::remainder::{MOST_COLUMNS, Remainder, word_inverse};
use super::{Fraction, Int};
use crate::budget::{Budget, Ticker};
use crate::error::{Error, Result};
use crate::parallel;

/// Each base-p digit is worth more than this many bits.
const DIGIT_BITS: usize = 59;
/// Elimination pays where entries have this many bits for each entry of the matrix.
const BITS_PER_SQUARED_ROW: usize = 2000;
/// A matrix is taken for singular when this many primes divide its determinant.
pub(super) const PRIMES_TRIED: usize = 6;

/// The entries of one row, each with its column. Entries in one column add up.
pub type Row = Vec<(usize, Int)>;

/// The unknowns over one positive denominator, not always in lowest terms.
#[derive(Clone, Debug)]
pub struct Solution {
    pub numerators: Vec<Int>,
    pub denominator: Int,
}

impl Solution {
    pub fn fractions(self) -> Vec<Fraction> {
        parallel::map(self.numerators, |numerator| ratio(numerator, self.denominator.clone()))
    }
}

/// The one solution of `rows · x = right`, or `None` for a matrix that seems singular.
pub fn solve(rows: &[Row], right: &[Int], budget: &Budget) -> Result<Option<Solution>> {
    budget.fits_items::<u64>(rows.len().saturating_mul(rows.len()))?;
    let mut ticker = budget.ticker();
    for prime in WordRing::primes().take(PRIMES_TRIED) {
        if let Some(factors) = Factors::new(rows, prime, &mut ticker)? {
            return lift(rows, right, prime, |rest| factors.solve(&rest), &mut ticker).map(Some);
        }
    }
    Ok(None)
}

/// Whether [`eliminate`] is quicker than [`solve`], whose time is quadratic in the digits.
pub fn are_few_and_long(rows: &[Row]) -> bool {
    let longest = rows.iter().flatten().map(|(_, entry)| bit_length(entry)).max().unwrap_or(0);
    longest / BITS_PER_SQUARED_ROW >= rows.len().saturating_mul(rows.len()).max(1)
}

/// As [`solve`], by Bareiss's elimination in O(n³) products. The denominator is the absolute value
/// of the determinant.
///
/// After each step every entry is a minor of the matrix with its right side, so the division by
/// the previous pivot is exact.
pub fn eliminate(rows: &[Row], right: &[Int], budget: &Budget) -> Result<Option<Solution>> {
    let size = rows.len();
    let dense = |(row, right): (&Row, &Int)| {
        let mut dense = vec![Int::ZERO; size];
        row.iter().for_each(|(column, entry)| dense[*column] += entry);
        dense.push(right.clone());
        dense
    };
    let mut matrix = Vec::from_iter(rows.iter().zip(right).map(dense));
    let mut previous = Int::ONE;
    for at in 0..size {
        let Some(pivot) = (at..size).find(|&row| !matrix[row][at].is_zero()) else {
            return Ok(None);
        };
        matrix.swap(at, pivot);
        let pivot = matrix.remove(at);
        budget.fits_items::<u8>((size * size).saturating_mul(bit_length(&pivot[at]) / 2))?;
        let reduce = |mut row: Vec<Int>| {
            for column in at + 1..=size {
                budget.check()?;
                row[column] = (&row[column] * &pivot[at] - &row[at] * &pivot[column]) / &previous;
            }
            Ok(row)
        };
        matrix = parallel::map(matrix, reduce).into_iter().collect::<Result<_>>()?;
        previous = pivot[at].clone();
        matrix.insert(at, pivot);
    }
    let sign = previous.signum();
    let numerators = matrix.iter().map(|row| &row[size] * &sign).collect();
    Ok(Some(Solution { numerators, denominator: previous * sign }))
}

/// The LU factors of a matrix modulo a prime.
struct Factors {
    prime: WordRing,
    /// L below the diagonal, U above it, and on it the inverses of U's diagonal.
    rows: Vec<Vec<u64>>,
    /// Which row of the matrix each row comes from.
    order: Vec<usize>,
}

impl Factors {
    /// Crout's order of work: each entry is one dot product, and so one reduction.
    fn new(matrix: &[Row], prime: WordRing, ticker: &mut Ticker) -> Result<Option<Self>> {
        let size = matrix.len();
        let mut rows = vec![vec![0; size]; size];
        for (dense, sparse) in rows.iter_mut().zip(matrix) {
            for (column, entry) in sparse {
                dense[*column] = (dense[*column] + prime.reduce(entry)) % prime.0;
            }
        }
        let mut order: Vec<usize> = (0..size).collect();
        for at in 0..size {
            ticker.spend(size * at / 16)?;
            let mut column = Vec::with_capacity(size);
            for row in &mut rows {
                row[at] = prime.subtract(&row[at], &prime.dot(row[..at].iter().zip(&column)));
                column.push(row[at]);
            }
            let Some(pivot) = (at..size).find(|&row| column[row] != 0) else { return Ok(None) };
            let Some(inverse) = prime.inverse(&column[pivot]) else { return Ok(None) };
            rows.swap(at, pivot);
            order.swap(at, pivot);
            rows[at][at] = inverse;
            for row in &mut rows[at + 1..] {
                row[at] = prime.multiply(&row[at], &inverse);
            }
        }
        Ok(Some(Self { prime, rows, order }))
    }

    fn solve(&self, right: &[u64]) -> Vec<u64> {
        let prime = self.prime;
        let mut unknowns = Vec::with_capacity(right.len());
        for (row, &source) in self.rows.iter().zip(&self.order) {
            let known = prime.dot(row.iter().zip(&unknowns));
            unknowns.push(prime.subtract(&right[source], &known));
        }
        for (at, row) in self.rows.iter().enumerate().rev() {
            let known = prime.dot(row[at + 1..].iter().zip(&unknowns[at + 1..]));
            unknowns[at] = prime.multiply(&prime.subtract(&unknowns[at], &known), &row[at]);
        }
        unknowns
    }
}

/// Keeps `rows · (the digits so far) + p^steps · rest = right`. `solve` works modulo the prime.
pub(super) fn lift(
    rows: &[Row],
    right: &[Int],
    prime: WordRing,
    solve: impl Fn(Vec<u64>) -> Vec<u64>,
    ticker: &mut Ticker,
) -> Result<Solution> {
    if rows.len() > MOST_COLUMNS {
        return Err(Error::out_of_reach("a system of over a million equations is too large"));
    }
    let mut rest: Vec<_> =
        rows.iter().zip(right).map(|(row, right)| Remainder::new(row, right)).collect();
    let norm_bits = rest.iter().map(|equation| equation.bits).max().unwrap_or(0);
    let mut expansion = Expansion::new(prime, rows.len());
    let (prime, inverse) = (prime.0, word_inverse(prime.0));
    loop {
        let steps = 2 + expansion.length / 6;
        // The digits, and then the numerators beside them.
        ticker.budget().fits_items::<[u64; 3]>((expansion.length + steps) * rows.len())?;
        for _ in 0..steps {
            ticker.spend(1 + rows.len() * rows.len() / 16)?;
            let digits = solve(rest.iter().map(|equation| equation.residue(prime)).collect());
            rest.iter_mut().for_each(|equation| equation.advance(&digits, prime, inverse));
            expansion.push(&digits);
        }
        if let Some(solution) = expansion.solution(norm_bits, ticker)? {
            return Ok(solution);
        }
    }
}

/// The first base-p digits of every unknown.
struct Expansion {
    digits: Vec<Vec<u64>>,
    length: usize,
    /// p, p², p⁴ and so on.
    powers: Vec<Int>,
}

impl Expansion {
    fn new(prime: WordRing, unknowns: usize) -> Self {
        Self { digits: vec![Vec::new(); unknowns], length: 0, powers: vec![prime.0.into()] }
    }

    fn push(&mut self, next: &[u64]) {
        self.digits.iter_mut().zip(next).for_each(|(digits, &digit)| digits.push(digit));
        self.length += 1;
        if self.length > 1 << self.powers.len() {
            self.powers.push(self.powers[self.powers.len() - 1].pow(2));
        }
    }

    fn number(&self, digits: &[u64]) -> Int {
        if let [digit] = digits {
            return Int::from(*digit);
        }
        let level = (digits.len() - 1).ilog2() as usize;
        let (low, high) = digits.split_at(1 << level);
        self.number(low) + self.number(high) * &self.powers[level]
    }

    /// The solution, if the digits are enough to prove it. No row sum or right side of the system
    /// has more than `norm_bits` bits.
    ///
    /// Numerators with `x ≡ numerators / d (mod p^k)` have `rows · numerators ≡ d · right`.
    /// When both sides are below `p^k / 2` in size, they are equal.
    fn solution(&self, norm_bits: usize, ticker: &mut Ticker) -> Result<Option<Solution>> {
        let modulus = self.powers[0].pow(self.length);
        let (mut common, mut largest_bits) = (Int::ONE, 0);
        let mut doubtful: Vec<&Vec<u64>> = self.digits.iter().collect();
        let (mut numerators, mut length, mut sample) = (Vec::new(), 0, 1);
        while !doubtful.is_empty() {
            // A few unknowns nearly always have the whole denominator between them.
            let mut growth = Int::ONE;
            for digits in doubtful.iter().take(sample) {
                let scaled = self.number(digits) * &common;
                let Some(value) = reconstruct(&scaled, &modulus, ticker)? else { return Ok(None) };
                let factor = denominator(&value);
                let grown = largest_bits + bit_length(&factor) - 1;
                largest_bits = grown.max(bit_length(value.numerator()));
                (common, growth) = (common * &factor, growth * factor);
            }
            // A numerator needs only half the digits that finding a denominator does.
            let bits = largest_bits.max(bit_length(&common)) + norm_bits + 64;
            let needed = bits.div_ceil(DIGIT_BITS) + 1;
            if needed > self.length {
                return Ok(None);
            } else if needed > length {
                (length, growth) = (self.length.min(needed + 4), common.clone());
                let start = |digits: &Vec<u64>| self.number(&digits[..length]);
                numerators = parallel::map(self.digits.iter().collect(), start);
            }
            numerators = scaled(numerators, &growth, &self.powers[0].pow(length), ticker.budget())?;
            doubtful = (numerators.iter().zip(&self.digits))
                .filter(|(numerator, _)| bit_length(numerator) + norm_bits > bits)
                .map(|(_, digits)| digits)
                .collect();
            sample = self.digits.len().min(2 * sample);
        }
        Ok(Some(Solution { numerators, denominator: common }))
    }
}

/// Each number times the factor, as its residue nearest to zero.
fn scaled(numbers: Vec<Int>, factor: &Int, modulus: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let half = modulus >> 1;
    let scale = |number: Int| {
        budget.check().map(|()| floor_div_rem(&(number * factor + &half), modulus).1 - &half)
    };
    parallel::map(numbers, scale).into_iter().collect()
}
