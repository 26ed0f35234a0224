//! Clauses of one shape at many places, which are tested together by shifts.

use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::effect::{Change, Next};
use super::ground::Clause;
use super::layout::{Layout, Planes, each};
use super::symbol::Test;
use crate::rules::CompareOp;

/// A test on a packed position: how many of its bits are in a mask.
#[derive(Clone, Copy)]
pub struct Check<B> {
    mask: B,
    /// `None` for "at least one".
    count: Option<(CompareOp, i64)>,
}

impl<B: Bits> Check<B> {
    pub fn new(test: &Test, layout: &Layout) -> Self {
        match test {
            Test::Cell(cell, planes) => Self { mask: layout.mask(*cell, *planes), count: None },
            Test::Count(cells, op, n) => {
                let mask = cells
                    .iter()
                    .fold(B::default(), |all, &(cell, planes)| all | layout.mask(cell, planes));
                Self { mask, count: Some((*op, *n)) }
            }
        }
    }

    #[inline]
    pub fn holds(&self, position: B) -> bool {
        let inside = position & self.mask;
        self.count.map_or(!inside.is_empty(), |(op, n)| op.holds(i64::from(inside.count()).cmp(&n)))
    }
}

/// A pattern's *anchor* is the first cell that it reads or writes. Offsets are from there.
pub struct Pattern<B> {
    /// A bit in the first plane for each place where it is a rule.
    anchors: B,
    /// The bits that must be set, and for each cell with a choice the bits of which one must be.
    required: Vec<usize>,
    choices: Vec<Vec<usize>>,
    few: Option<Few>,
    /// The bits that are required at every anchor.
    certain: B,
    counts: Vec<(Check<B>, bool)>,
    /// The offsets of the cells that it reads or writes, and of the bits that it sets.
    pub cells: Vec<usize>,
    pub sets: Vec<usize>,
    /// At anchor 0, the bits that a move clears and sets.
    clear: B,
    set: B,
    pub next: Next,
}

/// The required bits again, where they are few and there is no other test. They need no loop.
#[derive(Clone, Copy)]
enum Few {
    Two([u8; 2]),
    Four([u8; 4]),
}

impl Few {
    /// A position has at most 256 bits.
    fn of(required: &[usize]) -> Option<Self> {
        let bit = |at: usize| required[at % required.len()] as u8;
        match required.len() {
            1..=2 => Some(Self::Two(std::array::from_fn(bit))),
            3..=4 => Some(Self::Four(std::array::from_fn(bit))),
            _ => None,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    tests: Vec<(usize, Planes)>,
    counts: Vec<(Test, bool)>,
    change: Change,
}

impl<B: Bits> Pattern<B> {
    /// `possible` are the planes that each cell can be in, which need no test.
    pub fn all<'a>(
        rules: impl Iterator<Item = (&'a Clause, &'a Change)>,
        possible: &[Planes],
        layout: &Layout,
    ) -> Vec<Self> {
        let mut places = FxHashMap::default();
        let mut patterns = Vec::new();
        for (clause, change) in rules {
            let tested = (0..layout.cells).filter(|&cell| clause.planes[cell] != possible[cell]);
            let anchor = tested
                .clone()
                .chain(change.writes.iter().map(|&(cell, _)| cell))
                .min()
                .unwrap_or(0);
            let key = Key {
                tests: tested.map(|cell| (cell - anchor, clause.planes[cell])).collect(),
                counts: clause.counts.clone(),
                change: Change {
                    writes: change
                        .writes
                        .iter()
                        .map(|&(cell, plane)| (cell - anchor, plane))
                        .collect(),
                    next: change.next,
                },
            };
            let at = *places.entry(key).or_insert_with_key(|key| {
                patterns.push(Self::new(key, layout));
                patterns.len() - 1
            });
            let pattern = &mut patterns[at];
            pattern.anchors = pattern.anchors | B::ONE << anchor;
            pattern.certain =
                pattern.certain & B::of(pattern.required.iter().map(|bit| bit + anchor));
        }
        patterns
    }

    fn new(Key { tests, counts, change }: &Key, layout: &Layout) -> Self {
        let bits = |&(cell, planes): &(usize, Planes)| {
            Vec::from_iter(each(planes).map(|plane| plane * layout.cells + cell))
        };
        let (required, choices): (Vec<_>, Vec<_>) =
            tests.iter().map(bits).partition(|bits| bits.len() == 1);
        let mut cells = Vec::from_iter(
            tests.iter().map(|test| test.0).chain(change.writes.iter().map(|write| write.0)),
        );
        cells.sort_unstable();
        cells.dedup();
        let (clear, set) = masks(change, layout);
        let required = required.concat();
        Self {
            anchors: B::default(),
            few: Few::of(&required).filter(|_| choices.is_empty() && counts.is_empty()),
            required,
            choices,
            certain: !B::default(),
            counts: counts.iter().map(|(test, holds)| (Check::new(test, layout), *holds)).collect(),
            cells,
            sets: change.writes.iter().map(|&(cell, plane)| plane * layout.cells + cell).collect(),
            clear,
            set,
            next: change.next,
        }
    }

    /// The anchors at which its clause holds.
    #[inline(always)]
    pub fn matches(&self, position: B) -> B {
        let at = |bit: u8| position >> usize::from(bit);
        match self.few {
            Some(Few::Two([a, b])) => self.anchors & at(a) & at(b),
            Some(Few::Four([a, b, c, d])) => self.anchors & at(a) & at(b) & at(c) & at(d),
            None => self.matches_in_general(position),
        }
    }

    #[inline]
    fn matches_in_general(&self, position: B) -> B {
        // A rule that stands at only one place is mostly ruled out by one mask.
        if position & self.certain != self.certain {
            return B::default();
        }
        let mut anchors =
            self.required.iter().fold(self.anchors, |anchors, &bit| anchors & position >> bit);
        for bits in &self.choices {
            anchors = anchors & bits.iter().fold(B::default(), |any, &bit| any | position >> bit);
        }
        if self.counts.iter().all(|(check, holds)| check.holds(position) == *holds) {
            anchors
        } else {
            B::default()
        }
    }

    #[inline]
    pub fn apply(&self, position: B, anchor: usize) -> B {
        position & !(self.clear << anchor) | self.set << anchor
    }

    pub fn has_counts(&self) -> bool {
        !self.counts.is_empty()
    }
}

/// The bits that a move clears, and those that it then sets.
pub fn masks<B: Bits>(change: &Change, layout: &Layout) -> (B, B) {
    change.writes.iter().fold(Default::default(), |(clear, set): (B, B), &(cell, plane)| {
        (clear | layout.mask(cell, layout.all_planes()), set | layout.mask(cell, 1 << plane))
    })
}
