//! Grundy values of take-and-break games, in a table that can grow.
//!
//! Where a heap takes long, several cores *look ahead*: each finds, for some of the next heaps, the
//! least value that no move to known heaps reaches. That is the heap's value, unless one of the few
//! other moves reaches it. Those are tried in order afterwards, and such a heap is done again.

use super::abreast::ABREAST;
use super::rare_values::{HeapTable, Marker, UNKNOWN};
use super::vector::vectorised;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::TakeAndBreak;
use crate::parallel;

/// The heaps that one core does at a time.
const SHARE: usize = 4 * ABREAST;
/// With more cores, too many moves would lead to heaps that are not known yet.
const MOST_CORES: usize = 4;
/// A heap with fewer marks does not repay another core, and nor do fewer heaps.
const LEAST_MARKS: usize = if cfg!(test) { 1 } else { 512 };
const LEAST_HEAPS: usize = if cfg!(test) { 0 } else { 1 << 12 };
/// If over a quarter of the heaps had to be done again, so many are then done one by one.
const PAUSE: usize = if cfg!(test) { SHARE } else { 1 << 12 };

/// The values of heaps 0, 1, 2, ...
pub struct Heaps {
    table: HeapTable,
    /// One for each core that has taken part.
    markers: Vec<Marker>,
    /// The first heap that may be done by looking ahead. The smaller part of a split is then known.
    ahead_from: usize,
}

impl Heaps {
    pub fn new(game: &TakeAndBreak) -> Self {
        let ahead_from = 2 * MOST_CORES * SHARE;
        Self { table: HeapTable::new(game), markers: vec![Marker::new()], ahead_from }
    }

    pub fn values(&self) -> &[u16] {
        self.table.values()
    }

    /// Computes the heaps below `count`. After an error the table is shorter, and still right.
    pub fn extend_to(&mut self, count: usize, budget: &Budget) -> Result<()> {
        if count < self.values().len() + LEAST_HEAPS {
            return self.extend_on(1, count, budget);
        }
        parallel::awake(|| self.extend_on(parallel::threads().min(MOST_CORES), count, budget))
    }

    fn extend_on(&mut self, cores: usize, count: usize, budget: &Budget) -> Result<()> {
        let mut ticker = budget.ticker();
        while self.values().len() < count {
            let first = self.values().len();
            let end = count.min(self.table.make_room(budget)?).min(first + cores * SHARE);
            let is_shared = cores > 1
                && first >= self.ahead_from
                && self.table.marks() >= LEAST_MARKS
                && self.table.ceiling() < UNKNOWN.into();
            if is_shared { self.look_ahead(end) } else { self.one_by_one(end) }?;
            let searches = self.markers.iter_mut().map(Marker::take_searches).sum();
            self.table.fit_head(searches, end - first);
            budget.report(end as u64, count as u64);
            ticker.spend((end - first) * (64 + self.table.marks()) / 64)?;
        }
        Ok(())
    }

    fn one_by_one(&mut self, end: usize) -> Result<()> {
        let (table, marker) = (&mut self.table, &mut self.markers[0]);
        vectorised(
            #[inline(always)]
            || {
                for first in (table.values().len()..end).step_by(ABREAST) {
                    let marked = table.mark_abreast(first);
                    for heap in first..end.min(first + ABREAST) {
                        table.push(marker.mex(table, heap, marked.as_ref()))?;
                    }
                }
                Ok(())
            },
        )
    }

    fn look_ahead(&mut self, end: usize) -> Result<()> {
        let first = self.values().len();
        let table = &mut self.table;
        let shares = (end - first).div_ceil(SHARE);
        self.markers.resize_with(self.markers.len().max(shares), Marker::new);
        let jobs = self.markers.iter_mut().zip((first..end).step_by(SHARE)).collect();
        let candidates = parallel::map(jobs, |(marker, start)| {
            let (end, mut candidates) = (end.min(start + SHARE), Vec::with_capacity(SHARE));
            vectorised(
                #[inline(always)]
                || {
                    for first in (start..end).step_by(ABREAST) {
                        let marked = table.mark_abreast(first);
                        for heap in first..end.min(first + ABREAST) {
                            candidates.push(marker.mex(table, heap, marked.as_ref()));
                        }
                    }
                },
            );
            candidates
        });
        let mut repeated = 0;
        vectorised(
            #[inline(always)]
            || {
                for (heap, mut value) in (first..).zip(candidates.concat()) {
                    if table.recent_move_reaches(heap, first, value as u16) {
                        value = self.markers[0].mex(table, heap, None);
                        repeated += 1;
                    }
                    table.push(value)?;
                }
                Ok(())
            },
        )?;
        if 4 * repeated > end - first {
            self.ahead_from = end + PAUSE;
        }
        Ok(())
    }
}
