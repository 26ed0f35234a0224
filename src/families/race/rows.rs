//! The left sides of Conway's equations, in integers.
//!
//! An overlap of k letters adds total^k times the weight of the pattern's other letters. A word of
//! n letters may have n overlaps of n digits each, so they are summed by binary splitting.

use std::ops::Range;

use super::{Finish, Letter, Race};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::linear::Row;
use crate::parallel;

/// So many overlaps are added one by one.
const FEW_OVERLAPS: usize = 64;

/// Some consecutive items of [`Finish::starts`].
type Starts<'a> = &'a [(usize, Range<usize>)];

impl Race {
    /// The scaled rows of C, with each overlap of k letters counted `times(k)` times.
    pub(super) fn rows(&self, times: fn(usize) -> usize, budget: &Budget) -> Result<Vec<Row>> {
        let finishes = &self.overlaps.finishes;
        budget.fits_items::<[Int; 4]>(finishes.len().saturating_mul(finishes.len()))?;
        let row = |finish: &Finish| {
            let (row, _) = self.sums(self.pattern(finish), 0, &finish.starts, times, budget)?;
            Ok(row.into_iter().enumerate().filter(|(_, entry)| !entry.is_zero()).collect())
        };
        parallel::map(finishes.iter().collect(), row).into_iter().collect()
    }

    /// The row as if the pattern were only its letters from `first` to the last of these overlaps,
    /// and the weight of those letters. A pattern's last overlap is the whole of it.
    fn sums(
        &self,
        pattern: &[Letter],
        first: usize,
        starts: Starts<'_>,
        times: fn(usize) -> usize,
        budget: &Budget,
    ) -> Result<(Vec<Int>, Int)> {
        let letters = &self.letters;
        if starts.len() > FEW_OVERLAPS {
            let (early, late) = starts.split_at(starts.len() / 2);
            let middle = early[early.len() - 1].0;
            let (early, early_weight) = self.sums(pattern, first, early, times, budget)?;
            let (late, late_weight) = self.sums(pattern, middle, late, times, budget)?;
            let power = letters.total.pow(middle - first);
            let join =
                |(early, late)| budget.check().map(|()| early * &late_weight + late * &power);
            let row = early.into_iter().zip(late).map(join).collect::<Result<_>>()?;
            return Ok((row, early_weight * late_weight));
        }
        let last = starts.last().map_or(first, |(length, _)| *length);
        let weight = letters.weight_of(&pattern[first..last]);
        let mut row = vec![Int::ZERO; self.overlaps.finishes.len()];
        let mut term = weight.clone();
        let mut done = first;
        for (length, columns) in starts {
            budget.check()?;
            let gap = &pattern[done..*length];
            term = term / letters.weight_of(gap) * letters.total.pow(gap.len());
            let counted = &term * times(*length);
            for &column in &self.overlaps.enders[columns.clone()] {
                row[column] += &counted;
            }
            done = *length;
        }
        Ok((row, weight))
    }
}
