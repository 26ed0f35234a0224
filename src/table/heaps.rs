//! Grundy values of take-and-break games, by the rare-value method.
//!
//! A heap has as many splits as stones, but its value is the least one that *no* split reaches.
//! So only the first splits are marked one by one, and each value that they leave open is sought
//! among the rest with vector comparisons, up to its first occurrence.
//!
//! That leaves one full scan, for the value that does not occur. Call a value *common* if it has
//! an odd number of one bits under a mask, and *rare* if not. A common value is the xor of a
//! common and a rare one, so marking the splits that have a rare part settles all common values.
//! Under a good mask few heaps are rare, and a full scan is needed only for those
//! (Gangolli and Plambeck, "A note on periodicity in some octal games", 1989). Where all amounts
//! taken before a split have one parity, the heap's parity may serve as one more bit.
//! The mask affects the speed alone.

use super::vector::{first_false, scatter, vectorised};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::shape::TakeAndBreak;

const VALUES: usize = 1 << 16;
/// The mask is chosen anew whenever the table has doubled, from this size on.
const FIRST_REVIEW: usize = 64;
/// With more than one rare heap in this many, marking their splits is dearer than scanning.
const SPARSE: usize = 24;
/// Searches for one heap at which marking one more split costs what it saves.
const SEARCHES: usize = 5;
/// Splits compared between two tests for a hit.
const STRIDE: usize = 128;

/// A table of the values of heaps 0, 1, 2, ... that can grow.
pub struct Heaps {
    game: TakeAndBreak,
    values: Vec<u16>,
    /// The values from the back, so that both parts of successive splits lie in ascending order.
    mirror: Vec<u16>,
    /// A power of two above every value, and so above every xor of two.
    ceiling: usize,
    /// Whether the heap at hand has a move to each value.
    reached: Box<[bool; VALUES]>,
    /// Which values are common, unless no mask is good.
    classes: Option<Classes>,
    /// The non-empty rare heaps in ascending order, with their values.
    rare: Vec<(u32, u16)>,
    /// How many splits are marked before the searches begin.
    head: usize,
    /// Room for the values of those splits.
    xors: Vec<u16>,
}

#[derive(Clone, Copy)]
struct Classes {
    mask: usize,
    /// The parity of the amounts taken, if the heap's parity counts.
    parity: Option<usize>,
}

impl Classes {
    #[inline(always)]
    fn is_common(self, value: usize, heap: usize) -> bool {
        let shift = self.parity.map_or(0, |taken| heap + taken);
        ((value & self.mask).count_ones() as usize + shift) % 2 == 1
    }
}

impl Heaps {
    pub fn new(game: &TakeAndBreak) -> Self {
        Self {
            game: game.clone(),
            values: Vec::new(),
            mirror: Vec::new(),
            ceiling: 1,
            reached: Box::new([false; VALUES]),
            classes: None,
            rare: Vec::new(),
            head: 0,
            xors: Vec::new(),
        }
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// Computes the heaps below `count`. After an error the table is shorter, and still right.
    pub fn extend_to(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let mut ticker = budget.ticker();
        while self.values.len() < count {
            let heap = self.values.len();
            if heap == self.mirror.len() {
                self.grow(budget)?;
            }
            let end = count.min(self.mirror.len()).min(heap + 64);
            vectorised(
                #[inline(always)]
                || {
                    while self.values.len() < end {
                        self.push(self.values.len())?;
                    }
                    Ok(())
                },
            )?;
            budget.report(end as u64, count as u64);
            ticker.spend(64 + self.head + self.rare.len())?;
        }
        Ok(())
    }

    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let size = (2 * self.values.len()).max(FIRST_REVIEW);
        if u32::try_from(size).is_err() {
            return Err(Error::out_of_reach("a table of heaps ends at 2**31"));
        }
        budget.fits_items::<[u16; 2]>(size)?;
        self.mirror = vec![0; size];
        for (slot, &value) in self.mirror.iter_mut().rev().zip(&self.values) {
            *slot = value;
        }
        self.classes = self.best_classes();
        self.rare.clear();
        for heap in 1..self.values.len() {
            self.note_if_rare(heap);
        }
        Ok(())
    }

    #[inline(always)]
    fn note_if_rare(&mut self, heap: usize) {
        let value = self.values[heap];
        if self.classes.is_some_and(|classes| !classes.is_common(value.into(), heap)) {
            self.rare.push((heap as u32, value));
        }
    }

    /// The Walsh-Hadamard transform of the histogram holds, for every mask at once,
    /// the number of rare heaps minus the number of common ones.
    fn best_classes(&self) -> Option<Classes> {
        let mut amounts = self.game.split.iter().chain(&self.game.unequal);
        let taken = amounts.next()? % 2;
        let one_parity = amounts.all(|other| other % 2 == taken);
        let mut excess = vec![0_i64; 2 * self.ceiling];
        for (heap, &value) in self.values.iter().enumerate() {
            excess[usize::from(value) + (heap + taken) % 2 * self.ceiling] += 1;
        }
        for half in (0..=self.ceiling.ilog2()).map(|bit| 1 << bit) {
            for low in (0..excess.len()).filter(|low| low & half == 0) {
                let (a, b) = (excess[low], excess[low + half]);
                (excess[low], excess[low + half]) = (a + b, a - b);
            }
        }
        let masks = if one_parity { excess.len() } else { self.ceiling };
        let mask = (0..masks).min_by_key(|&mask| excess[mask])?;
        let rare = (excess[mask] + excess[0]) as usize / 2;
        let parity = (mask >= self.ceiling).then_some(taken);
        (rare * SPARSE < self.values.len()).then_some(Classes { mask: mask % self.ceiling, parity })
    }

    #[inline(always)]
    fn push(&mut self, heap: usize) -> Result<()> {
        self.mark(heap);
        let (mut value, mut searches) = (0, 0);
        loop {
            value = first_false(&self.reached[..], value);
            if value == self.ceiling
                || self.classes.is_some_and(|classes| classes.is_common(value, heap))
            {
                break;
            }
            searches += 1;
            if !self.some_split_reaches(heap, value as u16) {
                break;
            }
            value += 1;
        }
        let nudge = 1 + self.head / 256;
        self.head =
            if searches > SEARCHES { self.head + nudge } else { self.head.saturating_sub(nudge) };
        let Ok(narrow) = u16::try_from(value) else {
            return Err(Error::out_of_reach(format!("heap {heap} has a value above 65535")));
        };
        self.ceiling = self.ceiling.max((value + 1).next_power_of_two());
        self.values.push(narrow);
        let last = self.mirror.len() - 1;
        self.mirror[last - heap] = narrow;
        if heap > 0 {
            self.note_if_rare(heap);
        }
        Ok(())
    }

    /// Marks all moves but splits, the splits with a rare part, and the first of the others.
    #[inline(always)]
    fn mark(&mut self, heap: usize) {
        let (values, reached) = (&self.values[..], &mut *self.reached);
        reached[..self.ceiling].fill(false);
        reached[0] = self.game.whole.contains(&heap);
        for taken in self.game.shrink.iter().take_while(|&&taken| taken < heap) {
            reached[usize::from(values[heap - taken])] = true;
        }
        for (rest, most) in splits(&self.game, heap) {
            let marked = 1..=most.min(self.head);
            let below = |size| self.rare.partition_point(|&(part, _)| (part as usize) < size);
            let other_parts = &self.mirror[self.mirror.len() - 1 - rest..];
            // The equal split is left out where the rules forbid it.
            let gap = if 2 * most + 2 == rest { [most + 1, most + 2] } else { [rest; 2] };
            for [from, to] in [[marked.end() + 1, gap[0]], [gap[1], rest]] {
                if from >= to {
                    continue;
                }
                let rare = &self.rare[below(from)..below(to)];
                let xor = |&(part, value): &(u32, u16)| (value ^ other_parts[part as usize]).into();
                scatter(rare, xor, |value| reached[value] = true);
            }
            let pairs = values[marked.clone()].iter().zip(&other_parts[marked]);
            self.xors.clear();
            self.xors.resize(pairs.len(), 0);
            for (xor, (small, large)) in self.xors.iter_mut().zip(pairs) {
                *xor = small ^ large;
            }
            scatter(&self.xors, |&xor| xor.into(), |value| reached[value] = true);
        }
    }

    /// Whether one of the splits that were not marked has this value.
    #[inline(always)]
    fn some_split_reaches(&self, heap: usize, value: u16) -> bool {
        for (rest, most) in splits(&self.game, heap).filter(|&(_, most)| most > self.head) {
            let other_parts = &self.mirror[self.mirror.len() - 1 - rest..];
            let (small, small_tail) = self.values[self.head + 1..=most].as_chunks::<STRIDE>();
            let (large, large_tail) = other_parts[self.head + 1..=most].as_chunks::<STRIDE>();
            for (small, large) in small.iter().zip(large) {
                if any_xor_is(small, large, value) {
                    return true;
                }
            }
            if any_xor_is(small_tail, large_tail, value) {
                return true;
            }
        }
        false
    }
}

/// For each way to split `heap`: the stones left, and the largest size of the smaller part.
#[inline(always)]
fn splits(game: &TakeAndBreak, heap: usize) -> impl Iterator<Item = (usize, usize)> {
    let amounts = game.split.iter().map(|&taken| (taken, 0));
    let amounts = amounts.chain(game.unequal.iter().map(|&taken| (taken, 1)));
    let possible = amounts.filter(move |&(taken, gap)| taken + gap + 2 <= heap);
    possible.map(move |(taken, gap)| (heap - taken, (heap - taken - gap) / 2))
}

/// Without an early exit, so that it compiles to vector instructions.
#[inline(always)]
fn any_xor_is(first: &[u16], second: &[u16], value: u16) -> bool {
    let mut hit = false;
    for (a, b) in first.iter().zip(second) {
        hit |= a ^ b == value;
    }
    hit
}
