//! A random sample of solved starts, for a scope with a list, which has too many to take in order.
//!
//! Lists get longer for as long as they are cheap to search, separately for each size of item.
//! Half of the starts are an edit of an earlier one whose value is chosen uniformly, so that a rare
//! value is well represented.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::examples::Example;
use super::prediction::LimitedSearch;
use super::sampler::{Sampler, Size};
use super::starts::{Reach, free_values};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::{Fraction, Int, Rng};
use crate::prove::Law;
use crate::rules::{Quantity, Scope, Value};

/// The largest items of each series of starts.
const NUMBERS: [u64; 5] = [1, 2, 4, 9, 40];
/// Starts that are drawn for each length in each series.
const BATCH: usize = 72;
/// A series ends at the batch that takes this many steps. The second figure is for a game of which
/// the first gives fewer than so many rows.
const BATCH_STEPS: [u64; 2] = [1_200_000, 6_000_000];
const FEW_ROWS: usize = 1200;
/// How many lengths a series goes beyond its shortest starts, and how long those may be.
const LENGTHS: usize = 11;
const LONGEST_FIRST: usize = 32;
/// Values up to this are told apart when one is chosen uniformly.
const KINDS: u8 = 3;

pub struct Survey {
    pub rows: Vec<Example>,
    /// For each series, the largest size that was solved in full.
    pub sizes: Vec<Size>,
}

struct Surveyor<'a> {
    scope: &'a Scope,
    sampler: Sampler<'a>,
    random: Rng,
    seen: FxHashSet<Vec<Value>>,
    rows: Vec<Example>,
    /// The first length at which there were starts.
    shortest: Option<usize>,
    /// The rows of the present series, by their kind of value.
    kinds: BTreeMap<Option<Fraction>, Vec<usize>>,
}

impl Survey {
    /// The rows of an `earlier` survey are kept, and no series goes further than it did there.
    pub fn new(
        scope: &Scope,
        quantity: Quantity,
        known: Option<&Law>,
        earlier: Option<&Self>,
        budget: &Budget,
    ) -> Result<Self> {
        let rows = earlier.map(|earlier| earlier.rows.clone()).unwrap_or_default();
        let mut surveyor = Surveyor {
            scope,
            sampler: Sampler::new(scope, !(rows.len() as u64), budget),
            random: Rng::with_seed(rows.len() as u64),
            seen: rows.iter().map(|row| row.setting.clone()).collect(),
            rows,
            shortest: None,
            kinds: BTreeMap::new(),
        };
        let mut sizes = Vec::new();
        // An earlier survey has shown which sizes are within reach.
        for steps in BATCH_STEPS.into_iter().skip(earlier.is_some().into()) {
            let search = &mut LimitedSearch::new(scope, quantity, known, steps, budget);
            sizes.clear();
            for number in NUMBERS {
                let reached = |earlier: &Self| {
                    earlier.sizes.iter().find(|size| size.number == number).map(|size| size.length)
                };
                if let Some(longest) = earlier.map_or(Some(usize::MAX), reached) {
                    sizes.extend(surveyor.series(number, longest, search)?);
                }
            }
            if surveyor.rows.len() >= FEW_ROWS {
                break;
            }
        }
        Ok(Self {
            rows: surveyor.rows,
            sizes: earlier.map_or(sizes, |earlier| earlier.sizes.clone()),
        })
    }
}

impl Surveyor<'_> {
    fn series(
        &mut self,
        number: u64,
        longest: usize,
        search: &mut LimitedSearch,
    ) -> Result<Option<Size>> {
        self.kinds.clear();
        let mut reached = None;
        let mut last = LONGEST_FIRST;
        for length in (0..=longest).take_while(|&length| length <= LONGEST_FIRST + LENGTHS) {
            let size = Size { number, length, is_skewed: false };
            search.renew();
            let Some(batch) = self.batch(size, search)?.filter(|_| length <= last) else { break };
            let has_starts =
                !batch.is_empty() || self.shortest.is_some_and(|shortest| shortest <= length);
            if has_starts && reached.replace(size).is_none() {
                self.shortest = Some(self.shortest.map_or(length, |shortest| shortest.min(length)));
                last = length + LENGTHS;
            }
            for row in batch {
                let kind =
                    row.value.clone().map(|n| n.clamp(Fraction::ZERO, Int::from(KINDS).into()));
                self.kinds.entry(kind).or_default().push(self.rows.len());
                self.rows.push(row);
            }
            if length == last {
                break;
            }
        }
        Ok(reached)
    }

    /// `None` if the starts of this size are too hard. Keeping only the easy ones would bias the
    /// sample, and leave no longer lists that a test could solve.
    fn batch(&mut self, size: Size, search: &mut LimitedSearch) -> Result<Option<Vec<Example>>> {
        let mut batch = Vec::new();
        for draw in 0..BATCH {
            let edited = if draw % 2 == 0 { None } else { self.edited(size) };
            let Some(setting) = edited.or_else(|| self.sampler.draw(size)) else { continue };
            let length = Reach::of(&free_values(self.scope, &setting)).length;
            if length > Some(size.length) || !self.seen.insert(setting.clone()) {
                continue;
            }
            match search.solve(&setting)? {
                Some(row) => batch.push(row),
                None => {
                    self.seen.remove(&setting);
                    for Example { setting, .. } in &batch {
                        self.seen.remove(setting);
                    }
                    return search.take_fault().map_or(Ok(None), Err);
                }
            }
        }
        Ok(Some(batch))
    }

    /// An edit of one of the latest rows with a random kind of value.
    fn edited(&mut self, size: Size) -> Option<Vec<Value>> {
        let kind = self.random.choice(self.kinds.values())?;
        let old =
            &self.rows[kind[self.random.usize(kind.len().saturating_sub(BATCH / 2)..kind.len())]];
        let is_short = |setting: &Vec<Value>| {
            Reach::of(&free_values(self.scope, setting)).length <= Some(size.length)
        };
        (0..4).filter_map(|_| self.sampler.edit(&old.setting)).find(is_short)
    }
}
