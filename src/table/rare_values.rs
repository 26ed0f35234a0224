//! The Grundy value of a heap in a take-and-break game, by the rare-value method.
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

use super::abreast::{ABREAST, MARKED, Sets, Splits};
use super::classes::Classes;
use super::vector::{Stamp, first_unstamped, scatter};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::ir::TakeAndBreak;

const VALUES: usize = 1 << 16;
/// Stands for the value of a heap that is not known yet. Its xor with a smaller value is at
/// least as large, so while the ceiling is below it, a move to such a heap has no effect on a mex.
pub const UNKNOWN: u16 = 1 << 15;
/// The mask is chosen anew whenever the table has doubled, from this size on.
const FIRST_REVIEW: usize = 64;
/// Searches for one heap at which marking one more split costs what it saves.
const SEARCHES: usize = 6;
/// Splits compared between two tests for a hit.
const STRIDE: usize = 128;

/// The values of the first heaps, arranged for finding those of the next.
pub struct HeapTable {
    game: TakeAndBreak,
    /// The first `known` are values, and the rest are [`UNKNOWN`].
    values: Vec<u16>,
    known: usize,
    /// The values from the back, so that both parts of successive splits lie in ascending order.
    mirror: Vec<u16>,
    /// A power of two above every value, and so above every xor of two.
    ceiling: usize,
    /// Which values are common, unless no mask is good.
    classes: Option<Classes>,
    /// The non-empty rare heaps in ascending order, with their values.
    rare: Vec<(u32, u16)>,
    /// How many splits are marked before the searches begin. It is less than `known`.
    head: usize,
    /// The heaps from [`ABREAST`] to `head` at least that are not rare, with their values.
    small: Vec<(u32, u16)>,
}

/// What is marked for some heaps abreast.
pub struct Marked {
    /// The heap in the first lane.
    first: usize,
    /// The values that splits with a small common part reach, and those with a rare part.
    sets: [Sets; 2],
    /// The bit of the values that the sets leave out, or 0.
    dropped: usize,
    /// The largest part that they cover.
    shared: usize,
}

/// One core's room for finding the value of a heap.
pub struct Marker {
    /// The values to which the heap at hand has a move.
    reached: Box<[Stamp; VALUES]>,
    /// There are at most 2**31 heaps, and a marker does few of them twice, so it does not overflow.
    stamp: Stamp,
    /// The values of the first splits.
    xors: Vec<u16>,
    searches: usize,
}

impl HeapTable {
    pub fn new(game: &TakeAndBreak) -> Self {
        Self {
            game: game.clone(),
            values: Vec::new(),
            known: 0,
            mirror: Vec::new(),
            ceiling: 1,
            classes: None,
            rare: Vec::new(),
            head: 0,
            small: Vec::new(),
        }
    }

    pub fn values(&self) -> &[u16] {
        &self.values[..self.known]
    }

    pub fn ceiling(&self) -> usize {
        self.ceiling
    }

    /// How many splits of each kind are marked for a heap.
    pub fn marks(&self) -> usize {
        self.head + self.rare.len()
    }

    /// Makes room for one more heap at least. Returns for how many there is room in all.
    pub fn make_room(&mut self, budget: &Budget) -> Result<usize> {
        if self.known < self.values.len() {
            return Ok(self.values.len());
        }
        let size = (2 * self.known).max(FIRST_REVIEW);
        if u32::try_from(size).is_err() {
            return Err(Error::out_of_reach("a table of heaps ends at 2**31"));
        }
        budget.fits_items::<[u16; 2]>(size)?;
        self.classes = Classes::best(&self.game, &self.values, self.ceiling);
        self.values.resize(size, UNKNOWN);
        self.mirror = self.values.iter().rev().copied().collect();
        self.rare.clear();
        for heap in 1..self.known {
            self.note_if_rare(heap);
        }
        self.small.clear();
        self.list_small_parts();
        Ok(size)
    }

    /// Fits `head` to the searches that the last so many heaps took.
    pub fn fit_head(&mut self, searches: usize, heaps: usize) {
        let (nudge, usual) = (1 + self.head / 2048, SEARCHES * heaps);
        let head = (self.head + nudge * searches.min(8 * usual)).saturating_sub(nudge * usual);
        self.head = head.min(self.known / 2);
        self.list_small_parts();
    }

    fn list_small_parts(&mut self) {
        for part in self.small.last().map_or(ABREAST, |&(part, _)| part as usize + 1)..=self.head {
            self.small.extend((!self.is_rare(part)).then_some((part as u32, self.values[part])));
        }
    }

    #[inline(always)]
    fn is_rare(&self, heap: usize) -> bool {
        let value = self.values[heap].into();
        self.classes.as_ref().is_some_and(|classes| !classes.is_common(value, heap))
    }

    #[inline(always)]
    fn note_if_rare(&mut self, heap: usize) {
        if self.is_rare(heap) {
            self.rare.push((heap as u32, self.values[heap]));
        }
    }

    /// Gives the next heap its value. There must be room for it.
    #[inline(always)]
    pub fn push(&mut self, value: usize) -> Result<()> {
        let (heap, last) = (self.known, self.mirror.len() - 1);
        let Ok(narrow) = u16::try_from(value) else {
            return Err(Error::out_of_reach(format!("heap {heap} has a value above 65535")));
        };
        self.ceiling = self.ceiling.max((value + 1).next_power_of_two());
        self.values[heap] = narrow;
        self.mirror[last - heap] = narrow;
        self.known += 1;
        if heap > 0 {
            self.note_if_rare(heap);
        }
        Ok(())
    }

    /// For the heaps from `first` on, what [`Marker::mark`] does for the parts from [`ABREAST`] to
    /// about half of them. `None` where that would not pay.
    #[inline(always)]
    pub fn mark_abreast(&self, first: usize) -> Option<Marked> {
        // A part up to this size is the smaller one in every split of these heaps.
        let shared = first.saturating_sub(self.game.most_taken() + 1) / 2;
        // While all larger parts are common, the small part tells the class of a split's value,
        // and the class tells any one of its bits under the mask. So the top one can be dropped.
        let top = self.ceiling.min(MARKED) / 2;
        let can_drop = top >= 32
            && self.classes.as_ref().is_some_and(|classes| classes.mask & top != 0)
            && between(&self.rare, shared + 1, first).is_empty();
        let most = if can_drop { 2 * MARKED } else { MARKED };
        (self.ceiling <= most && self.head.max(ABREAST) < shared).then_some(())?;
        let (dropped, limit) = if can_drop { (top, top) } else { (0, self.ceiling) };
        let small = between(&self.small, ABREAST, self.head + 1);
        let rare = between(&self.rare, ABREAST, shared + 1);
        let mut sets = [Sets::default(), Sets::default()];
        for (rest, _) in splits(&self.game, first) {
            for (sets, parts) in sets.iter_mut().zip([small, rare]) {
                sets.add(Splits { values: &self.values, rest, parts }, dropped as u16, limit);
            }
        }
        Some(Marked { first, sets, dropped, shared })
    }

    /// At each size of one part of a split of `rest` stones, the value of the other part.
    #[inline(always)]
    fn other_parts(&self, rest: usize) -> &[u16] {
        &self.mirror[self.mirror.len() - 1 - rest..]
    }

    /// Whether one of the splits that were not marked has this value.
    #[inline(always)]
    fn later_split_reaches(&self, heap: usize, value: u16) -> bool {
        for (rest, most) in splits(&self.game, heap).filter(|&(_, most)| most > self.head) {
            let sizes = self.head + 1..=most;
            let (small, small_tail) = self.values[sizes.clone()].as_chunks::<STRIDE>();
            let (large, large_tail) = self.other_parts(rest)[sizes].as_chunks::<STRIDE>();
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

    /// Whether a move that leaves a heap of at least `recent` stones has this value.
    #[inline(always)]
    pub fn recent_move_reaches(&self, heap: usize, recent: usize, value: u16) -> bool {
        let mut is_reached = false;
        for taken in self.game.shrink.iter().take_while(|&&taken| taken + recent <= heap) {
            is_reached |= self.values[heap - taken] == value;
        }
        for (rest, most) in splits(&self.game, heap) {
            let sizes = 1..1 + most.min(rest.saturating_sub(recent));
            is_reached |=
                any_xor_is(&self.values[sizes.clone()], &self.other_parts(rest)[sizes], value);
        }
        is_reached
    }
}

impl Marker {
    pub fn new() -> Self {
        let reached = vec![0; VALUES].try_into().expect("made with this length");
        Self { reached, stamp: 0, xors: Vec::new(), searches: 0 }
    }

    /// How many values have been sought among the splits since the last call.
    pub fn take_searches(&mut self) -> usize {
        std::mem::take(&mut self.searches)
    }

    /// The least value that no move from `heap` to known heaps reaches.
    #[inline(always)]
    pub fn mex(&mut self, table: &HeapTable, heap: usize, marked: Option<&Marked>) -> usize {
        self.stamp += 1;
        // The marks are complete for the values below this.
        let mut trusted = if let Some(marked) = marked {
            self.stamp_lane(table, marked, heap);
            self.mark(table, heap, ABREAST - 1, marked.shared);
            MARKED
        } else {
            self.mark(table, heap, table.head, 0);
            VALUES
        };
        let mut value = 0;
        loop {
            value = first_unstamped(&self.reached[..], value, self.stamp);
            if value >= table.ceiling {
                return value;
            } else if value >= trusted {
                self.mark(table, heap, table.head, 0);
                trusted = VALUES;
                continue;
            } else if table.classes.as_ref().is_some_and(|classes| classes.is_common(value, heap)) {
                return value;
            }
            self.searches += 1;
            if !table.later_split_reaches(heap, value as u16) {
                return value;
            }
            value += 1;
        }
    }

    #[inline(always)]
    fn stamp_lane(&mut self, table: &HeapTable, marked: &Marked, heap: usize) {
        let (lane, stamp) = (heap - marked.first, self.stamp);
        let groups = self.reached[..table.ceiling.clamp(32, MARKED)].as_chunks_mut::<32>().0;
        for (word, marks) in groups.iter_mut().enumerate() {
            let source = word & !(marked.dropped / 32);
            let [rare, common] = [0, 1].map(|class| marked.sets[class].word(lane, source));
            let bits = match &table.classes {
                Some(classes) if marked.dropped != 0 => {
                    let is_common = classes.common[heap % 2][word];
                    rare & !is_common | common & is_common
                }
                _ => rare | common,
            };
            for (bit, mark) in marks.iter_mut().enumerate() {
                *mark = if bits >> bit & 1 == 1 { stamp } else { 0 };
            }
        }
    }

    /// Marks all moves but splits, the first `head` splits, and those with a rare part that is
    /// larger than `done`.
    #[inline(always)]
    fn mark(&mut self, table: &HeapTable, heap: usize, head: usize, done: usize) {
        let HeapTable { game, values, rare, .. } = table;
        let (reached, stamp) = (&mut *self.reached, self.stamp);
        if game.whole.contains(&heap) {
            reached[0] = stamp;
        }
        for taken in game.shrink.iter().take_while(|&&taken| taken < heap) {
            reached[usize::from(values[heap - taken])] = stamp;
        }
        for (rest, most) in splits(game, heap) {
            let (other_parts, head) = (table.other_parts(rest), head.min(most));
            // The equal split is left out where the rules forbid it.
            let gap = if 2 * most + 2 == rest { [most + 1, most + 2] } else { [rest; 2] };
            for [from, to] in [[head.max(done) + 1, gap[0]], [gap[1], rest]] {
                let xor = |&(part, value): &(u32, u16)| (value ^ other_parts[part as usize]).into();
                scatter(between(rare, from, to), xor, |value| reached[value] = stamp);
            }
            self.xors.resize(head, 0);
            let pairs = values[1..=head].iter().zip(&other_parts[1..=head]);
            for (xor, (small, large)) in self.xors.iter_mut().zip(pairs) {
                *xor = small ^ large;
            }
            scatter(&self.xors, |&xor| xor.into(), |value| reached[value] = stamp);
        }
    }
}

/// Those of the ascending heaps whose sizes are from `from` to below `to`.
#[inline(always)]
fn between(heaps: &[(u32, u16)], from: usize, to: usize) -> &[(u32, u16)] {
    if from >= to || heaps.last().is_none_or(|&(largest, _)| (largest as usize) < from) {
        return &[];
    }
    let below = |size| heaps.partition_point(|&(heap, _)| (heap as usize) < size);
    &heaps[below(from)..below(to)]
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
