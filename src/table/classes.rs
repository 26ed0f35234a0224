//! Common and rare values of a take-and-break game, and the mask that tells them apart.

use super::abreast::MARKED;
use crate::ir::TakeAndBreak;

/// With more than one rare heap in this many, marking their splits is dearer than scanning.
const SPARSE: usize = 24;

#[derive(Clone, Copy)]
pub struct Classes {
    pub mask: usize,
    /// The parity of the amounts taken, if the heap's parity counts.
    parity: Option<usize>,
    /// The small common values as bits, for even and for odd heaps.
    pub common: [[u32; MARKED / 32]; 2],
}

impl Classes {
    /// The classes that leave the fewest of these heaps rare, if that is few. The values are
    /// below `ceiling`, a power of two.
    ///
    /// The Walsh-Hadamard transform of their histogram holds, for every mask at once, the number
    /// of rare heaps minus the number of common ones.
    pub fn best(game: &TakeAndBreak, values: &[u16], ceiling: usize) -> Option<Self> {
        let mut amounts = game.split.iter().chain(&game.unequal);
        let taken = amounts.next()? % 2;
        let one_parity = amounts.all(|other| other % 2 == taken);
        let mut excess = vec![0_i64; 2 * ceiling];
        for (heap, &value) in values.iter().enumerate() {
            excess[usize::from(value) + (heap + taken) % 2 * ceiling] += 1;
        }
        for half in (0..=ceiling.ilog2()).map(|bit| 1 << bit) {
            for low in (0..excess.len()).filter(|low| low & half == 0) {
                let (a, b) = (excess[low], excess[low + half]);
                (excess[low], excess[low + half]) = (a + b, a - b);
            }
        }
        let masks = if one_parity { excess.len() } else { ceiling };
        let mask = (0..masks).min_by_key(|&mask| excess[mask])?;
        let rare = (excess[mask] + excess[0]) as usize / 2;
        let parity = (mask >= ceiling).then_some(taken);
        let mut classes = Self { mask: mask % ceiling, parity, common: Default::default() };
        for (heap, value) in (0..2).flat_map(|heap| (0..MARKED).map(move |value| (heap, value))) {
            classes.common[heap][value / 32] |=
                u32::from(classes.is_common(value, heap)) << (value % 32);
        }
        (rare * SPARSE < values.len()).then_some(classes)
    }

    #[inline(always)]
    pub fn is_common(&self, value: usize, heap: usize) -> bool {
        let shift = self.parity.map_or(0, |taken| heap + taken);
        ((value & self.mask).count_ones() as usize + shift) % 2 == 1
    }
}
