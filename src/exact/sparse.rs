//! Sparse Gaussian elimination with pivots on the diagonal, in any field.
//!
//! The next pivot is always the cheapest: Markowitz's count of the entries it touches, times the
//! cost of its numbers. So fill stays low, and on a path with growing fractions the work goes by
//! halves, with few operations on the longest numbers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::field::{Field, Pattern, Rationals};
use super::linear::{self, Row, Solution};
use super::modular::{WordRing, denominator};
use super::{Fraction, Int};
use crate::budget::Ticker;
use crate::error::{Error, Result};

/// Where no pivot touches more entries than this, fractions are quicker than p-adic lifting.
const NARROW: usize = 150;

type Entries<F> = Vec<(u32, <F as Field>::Element)>;

/// The LU factors of a matrix.
pub struct Factors<F: Field> {
    field: F,
    steps: Vec<Step<F>>,
    step_of: Vec<u32>,
}

/// The elimination of one unknown. Its entries concern only unknowns of later steps.
struct Step<F: Field> {
    unknown: usize,
    inverse: F::Element,
    /// The pivot's row, divided by the pivot.
    row: Entries<F>,
    column: Entries<F>,
}

/// When to abandon an elimination.
#[derive(Clone, Copy)]
pub struct Limit {
    /// Entries that one pivot touches.
    pub width: usize,
    /// Entries that all pivots touch.
    pub work: usize,
}

impl Limit {
    pub const NONE: Self = Self { width: usize::MAX, work: usize::MAX };
}

/// The equations that are not yet eliminated.
struct Remainder<F: Field> {
    diagonal: Vec<F::Element>,
    rows: Vec<FxHashMap<u32, F::Element>>,
    /// The rows that have, or had, an entry in each column.
    users: Vec<Vec<u32>>,
    user_counts: Vec<usize>,
    entries: usize,
}

impl<F: Field> Remainder<F> {
    fn new(field: &F, matrix: &[Row], entry: impl Fn(usize, &Int) -> F::Element) -> Self {
        let size = matrix.len();
        let mut this = Self {
            diagonal: vec![field.of(&Int::ZERO); size],
            rows: vec![FxHashMap::default(); size],
            users: vec![Vec::new(); size],
            user_counts: vec![0; size],
            entries: 0,
        };
        let minus_one = field.of(&Int::NEG_ONE);
        for (at, row) in matrix.iter().enumerate() {
            for (column, value) in row {
                let sum = this.entry(field, at as u32, *column as u32);
                field.subtract_product(sum, &minus_one, &entry(at, value));
            }
        }
        this
    }

    #[inline]
    fn entry(&mut self, field: &F, row: u32, column: u32) -> &mut F::Element {
        if row == column {
            return &mut self.diagonal[row as usize];
        }
        self.rows[row as usize].entry(column).or_insert_with(|| {
            self.users[column as usize].push(row);
            self.user_counts[column as usize] += 1;
            self.entries += 1;
            field.of(&Int::ZERO)
        })
    }

    fn width(&self, unknown: usize) -> usize {
        self.rows[unknown].len() * self.user_counts[unknown]
    }

    fn cost(&self, field: &F, unknown: usize) -> usize {
        self.width(unknown).saturating_mul(field.cost(&self.diagonal[unknown]))
    }

    fn eliminate(
        &mut self,
        field: &F,
        unknown: usize,
        inverse: F::Element,
        ticker: &mut Ticker,
    ) -> Result<Step<F>> {
        let scaled = |(column, entry)| (column, field.multiply(&entry, &inverse));
        let row: Entries<F> =
            std::mem::take(&mut self.rows[unknown]).into_iter().map(scaled).collect();
        row.iter().for_each(|(column, _)| self.user_counts[*column as usize] -= 1);
        let mut column = Vec::with_capacity(self.user_counts[unknown]);
        for user in std::mem::take(&mut self.users[unknown]) {
            let Some(factor) = self.rows[user as usize].remove(&(unknown as u32)) else { continue };
            ticker.spend((1 + row.len()).saturating_mul(field.cost(&factor)))?;
            for (target, entry) in &row {
                field.subtract_product(self.entry(field, user, *target), &factor, entry);
            }
            column.push((user, factor));
        }
        ticker.budget().fits_items::<[(u64, F::Element); 2]>(self.entries)?;
        Ok(Step { unknown, inverse, row, column })
    }
}

impl<F: Field> Factors<F> {
    /// `None` at the limit, or if no pivot that is left has an inverse.
    pub fn new(field: F, rows: &[Row], limit: Limit, ticker: &mut Ticker) -> Result<Option<Self>> {
        let rest = Remainder::new(&field, rows, |_, entry| field.of(entry));
        Self::of_remainder(field, rest, limit, ticker)
    }

    /// The same, for the matrix with `entry(row, integer)` in place of each integer.
    pub fn of_scaled(
        field: F,
        rows: &[Row],
        entry: impl Fn(usize, &Int) -> F::Element,
        limit: Limit,
        ticker: &mut Ticker,
    ) -> Result<Option<Self>> {
        let rest = Remainder::new(&field, rows, entry);
        Self::of_remainder(field, rest, limit, ticker)
    }

    fn of_remainder(
        field: F,
        mut rest: Remainder<F>,
        limit: Limit,
        ticker: &mut Ticker,
    ) -> Result<Option<Self>> {
        let size = rest.rows.len();
        let (mut steps, mut step_of, mut work) = (Vec::new(), vec![u32::MAX; size], 0);
        let mut queue: BinaryHeap<_> =
            (0..size).map(|unknown| Reverse((rest.cost(&field, unknown), unknown))).collect();
        while let Some(Reverse((cost, unknown))) = queue.pop() {
            ticker.tick()?;
            if step_of[unknown] != u32::MAX || cost != rest.cost(&field, unknown) {
                continue;
            }
            // A pivot that vanishes is queued again once a neighbour's step has changed it.
            let Some(inverse) = field.inverse(&rest.diagonal[unknown]) else { continue };
            work += rest.width(unknown);
            if rest.width(unknown) > limit.width || work > limit.work {
                return Ok(None);
            }
            let step = rest.eliminate(&field, unknown, inverse, ticker)?;
            for (neighbour, _) in step.row.iter().chain(&step.column) {
                let neighbour = *neighbour as usize;
                queue.push(Reverse((rest.cost(&field, neighbour), neighbour)));
            }
            step_of[unknown] = steps.len() as u32;
            steps.push(step);
        }
        Ok((steps.len() == size).then_some(Self { field, steps, step_of }))
    }

    /// The unknowns for this right side.
    pub fn solve(&self, mut right: Vec<F::Element>) -> Vec<F::Element> {
        self.steps.iter().for_each(|step| self.forward(step, &mut right));
        self.steps.iter().rev().for_each(|step| self.backward(step, &mut right));
        right
    }

    fn forward(&self, step: &Step<F>, values: &mut [F::Element]) {
        let value = self.field.multiply(&values[step.unknown], &step.inverse);
        for (user, factor) in &step.column {
            self.field.subtract_product(&mut values[*user as usize], factor, &value);
        }
        values[step.unknown] = value;
    }

    fn backward(&self, step: &Step<F>, values: &mut [F::Element]) {
        let mut value = values[step.unknown].clone();
        for (column, entry) in &step.row {
            self.field.subtract_product(&mut value, entry, &values[*column as usize]);
        }
        values[step.unknown] = value;
    }
}

/// The exact solution of a system. An unknown that nobody asks for may never be worked out.
pub enum Unknowns {
    Lifted(Solution),
    Eliminated { factors: Factors<Rationals>, values: Vec<Fraction>, is_final: Vec<bool> },
}

impl Unknowns {
    /// Solves `rows · x = right`. No principal minor may vanish, as none does when each diagonal
    /// entry is at least the rest of its row in size, and each row leads to one where it is more.
    pub fn new(rows: &[Row], right: &[Int], ticker: &mut Ticker) -> Result<Self> {
        let narrow = Limit { width: NARROW, ..Limit::NONE };
        if rows.len().pow(2) <= NARROW || Factors::new(Pattern, rows, narrow, ticker)?.is_some() {
            return Self::eliminate(rows, right, ticker);
        }
        for prime in WordRing::primes().take(linear::PRIMES_TRIED) {
            if let Some(factors) = Factors::new(prime, rows, Limit::NONE, ticker)? {
                let digits = |rest| factors.solve(rest);
                return linear::lift(rows, right, prime, digits, ticker).map(Self::Lifted);
            }
        }
        Self::eliminate(rows, right, ticker)
    }

    fn eliminate(rows: &[Row], right: &[Int], ticker: &mut Ticker) -> Result<Self> {
        let factors = Factors::new(Rationals, rows, Limit::NONE, ticker)?
            .ok_or_else(|| Error::out_of_reach("the equations have no single solution"))?;
        let mut values: Vec<_> = right.iter().map(|n| Rationals.of(n)).collect();
        for step in &factors.steps {
            factors.forward(step, &mut values);
            ticker.spend(Rationals.cost(&values[step.unknown]))?;
        }
        Ok(Self::Eliminated { factors, values, is_final: vec![false; rows.len()] })
    }

    /// A numerator and a positive denominator, not always in lowest terms.
    pub fn get(&mut self, wanted: usize, ticker: &mut Ticker) -> Result<(Int, Int)> {
        let (factors, values, is_final) = match self {
            Self::Lifted(all) => {
                return Ok((all.numerators[wanted].clone(), all.denominator.clone()));
            }
            Self::Eliminated { factors, values, is_final } => (factors, values, is_final),
        };
        let mut stack = vec![wanted];
        while let Some(&unknown) = stack.last() {
            let (step, height) = (&factors.steps[factors.step_of[unknown] as usize], stack.len());
            if !is_final[unknown] {
                let needed = step.row.iter().map(|(column, _)| *column as usize);
                stack.extend(needed.filter(|&column| !is_final[column]));
                if stack.len() > height {
                    continue;
                }
                factors.backward(step, values);
                is_final[unknown] = true;
                ticker.spend(Rationals.cost(&values[unknown]))?;
            }
            stack.pop();
        }
        Ok((values[wanted].numerator().clone(), denominator(&values[wanted])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Budget;
    use crate::exact::format::residue;
    use crate::exact::modular::Ring;
    use crate::exact::modular::ratio;

    /// A strictly dominant diagonal, and `others` entries of either sign in each row.
    fn random_system(rng: &mut fastrand::Rng, size: usize, others: usize) -> (Vec<Row>, Vec<Int>) {
        let mut row = |at: usize| {
            let mut row: Row =
                (0..others).map(|_| (rng.usize(..size), rng.i64(-9..=9).into())).collect();
            row.push((at, (9 * others + rng.usize(1..9)).into()));
            (row, Int::from(rng.i64(-99..=99)))
        };
        (0..size).map(&mut row).unzip()
    }

    #[test]
    fn fractions_lifting_and_residues_agree_with_dense_elimination() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(6), Budget::new());
        let (mut ticker, mut lifted, mut residues) = (budget.ticker(), 0, 0);
        for _ in 0..60 {
            let (size, others) = (rng.usize(1..40), rng.usize(0..12));
            let (rows, right) = random_system(&mut rng, size, others);
            let expected = linear::solve(&rows, &right, &budget).unwrap().unwrap().fractions();
            let mut unknowns = Unknowns::new(&rows, &right, &mut ticker).unwrap();
            lifted += usize::from(matches!(unknowns, Unknowns::Lifted(_)));
            for (at, expected) in expected.iter().enumerate() {
                let (numerator, denominator) = unknowns.get(at, &mut ticker).unwrap();
                assert_eq!(ratio(numerator, denominator), *expected);
            }
            let ring = WordRing([7, 11, 77, 101][rng.usize(..4)]);
            if let Some(factors) = Factors::new(ring, &rows, Limit::NONE, &mut ticker).unwrap() {
                residues += 1;
                let found = factors.solve(right.iter().map(|n| ring.reduce(n)).collect());
                for (found, expected) in found.into_iter().zip(&expected) {
                    assert_eq!(Int::from(found), residue(expected, &ring.0.into()).unwrap());
                }
            }
        }
        assert!((5..55).contains(&lifted) && residues > 20, "{lifted} {residues}");
    }
}
