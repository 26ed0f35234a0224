//! A race's chances and mean modulo a number, with no large integer on the way.
//!
//! The unknowns are x and E themselves, in C·x = E·1 and Σx = 1. If elimination finds an invertible
//! pivot in each column, the determinant is invertible. By Cramer's rule so are the denominators of
//! the exact solution, and it has the residues found. The modulus need not be prime.

use super::{Finish, Race};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::exact::modular::{BigRing, Ring, inverse};
use crate::exact::{Format, Int};

pub struct Residues {
    /// The chance of each finish.
    pub finishes: Vec<Int>,
    pub mean: Int,
}

impl Race {
    /// `None` without a modulus, where a pivot is missing, and for many short patterns, on which
    /// the exact solver is quicker.
    pub(super) fn residues(&self, format: &Format, budget: &Budget) -> Result<Option<Residues>> {
        let finishes = &self.overlaps.finishes;
        let is_long = finishes.iter().any(|finish| self.pattern(finish).len() >= finishes.len());
        let Some(modulus) = format.modulus().filter(|modulus| is_long && !modulus.is_one()) else {
            return Ok(None);
        };
        let (ring, ticker) = (&BigRing(Some(modulus.clone())), &mut budget.ticker());
        let size = finishes.len() + 1;
        budget.fits_items::<Int>((size * size).saturating_mul(ring.words(modulus)))?;
        let mut sum = vec![Int::ONE; size + 1];
        sum[size - 1] = Int::ZERO;
        let mut matrix = vec![sum];
        for finish in finishes {
            matrix.push(self.equation(finish, ring, ticker)?);
        }
        for at in 0..size {
            let invert = |row: usize| {
                let entry = Some(&matrix[row][at]).filter(|entry| !entry.is_zero())?;
                Some((row, inverse(entry, modulus)?))
            };
            let Some((row, inverse)) = (at..size).find_map(invert) else { return Ok(None) };
            matrix.swap(at, row);
            let pivot = Vec::from_iter(matrix[at].iter().map(|n| ring.multiply(n, &inverse)));
            for row in &mut matrix[at + 1..] {
                ticker.spend(size * ring.words(modulus))?;
                for column in at + 1..=size {
                    row[column] = ring.subtract(&row[column], &(&row[at] * &pivot[column]));
                }
            }
            matrix[at] = pivot;
        }
        let mut unknowns = vec![Int::ZERO; size];
        for (at, row) in matrix.iter().enumerate().rev() {
            let known = ring.dot(row[at + 1..].iter().zip(&unknowns[at + 1..]));
            unknowns[at] = ring.subtract(&row[size], &known);
        }
        Ok(unknowns.pop().map(|mean| Residues { finishes: unknowns, mean }))
    }

    /// The scaled factors of x and of E, and the right side 0. It takes time linear in the pattern.
    fn equation(&self, finish: &Finish, ring: &BigRing, ticker: &mut Ticker) -> Result<Vec<Int>> {
        let (pattern, letters) = (self.pattern(finish), &self.letters);
        // The k-th powers of the total, and the weights of the last k letters.
        let mut powers = vec![Int::ONE];
        let mut weights = vec![Int::ONE];
        for (k, &letter) in pattern.iter().rev().enumerate() {
            ticker.spend(ring.words(&powers[k]))?;
            ticker.budget().fits_items::<[Int; 2]>(k * ring.words(&powers[k]))?;
            powers.push(ring.multiply(&powers[k], &letters.total));
            weights.push(ring.multiply(&weights[k], letters.weight(letter)));
        }
        let mut row = vec![Int::ZERO; self.overlaps.finishes.len()];
        for (length, columns) in &finish.starts {
            ticker.spend(columns.len())?;
            let term = ring.multiply(&powers[*length], &weights[pattern.len() - length]);
            self.overlaps.enders[columns.clone()].iter().for_each(|&column| row[column] += &term);
        }
        row.extend([-&weights[pattern.len()], Int::ZERO]);
        Ok(row.iter().map(|entry| ring.reduce(entry)).collect())
    }
}
