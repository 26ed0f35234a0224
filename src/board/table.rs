//! What the searches of all threads have found, in a table that forgets the cheapest when it is full.
//!
//! An entry holds its whole key, so a full table costs time and never an answer. It is a sequence
//! lock: a head word, which a writer takes and then gives a new version, and the position's words.
//! A reader that sees the head change, or a writer that finds it taken, goes without the entry.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use super::bits::Bits;

const WAYS: usize = 4;
const LINE_WORDS: usize = 8;
const FIRST_ENTRIES: usize = 1 << 12;

/// A position, with the rest of the sum and who is to move.
#[derive(Clone, Copy)]
pub struct Key<B> {
    pub position: B,
    pub tag: u32,
}

/// The mover's result is from `low` to `high`, with -1 for a loss and 1 for a win.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: i8,
    pub high: i8,
}

/// From the lowest bit: 32 of the tag, 2 of each bound, 6 for the binary digits of the work that
/// the entry saves, and 22 of its version. An entry that is free or taken saves no work.
#[derive(Clone, Copy, PartialEq)]
struct Head(u64);

pub struct Table {
    words: Vec<AtomicU64>,
    /// The first word at the start of a cache line, where the entries begin.
    start: usize,
    entries: usize,
    /// As far as the searches have told it.
    used: AtomicUsize,
    most: usize,
}

impl Bounds {
    /// Whether the mover gets at least `need`, if the bounds tell.
    #[inline]
    pub fn decide(self, need: i8) -> Option<bool> {
        (self.low >= need || self.high < need).then_some(self.low >= need)
    }
}

impl Head {
    const TAKEN: Self = Self(1);

    fn work(self) -> u64 {
        self.0 >> 36 & 63
    }

    fn bounds(self) -> Bounds {
        let bound = |shift: u32| (self.0 >> shift & 3) as i8 - 1;
        Bounds { low: bound(32), high: bound(34) }
    }

    fn next(self, tag: u32, Bounds { low, high }: Bounds, work: u64) -> Self {
        let bounds = (low + 1) as u64 | ((high + 1) as u64) << 2;
        Self(((self.0 >> 42) + 1) << 42 | work << 36 | bounds << 32 | u64::from(tag))
    }
}

impl Table {
    /// While it grows it holds the old entries too, within the same bytes.
    pub fn new<B: Bits>(bytes: u64) -> Self {
        let most =
            (bytes / (8 * (B::WORDS as u64 + 1)) * 2 / 3).min(isize::MAX as u64 / 64) as usize;
        Self::blank::<B>(FIRST_ENTRIES.min(most.max(WAYS).next_power_of_two()), most)
    }

    fn blank<B: Bits>(entries: usize, most: usize) -> Self {
        let words =
            Vec::from_iter((0..entries * (B::WORDS + 1) + LINE_WORDS).map(|_| AtomicU64::new(0)));
        let start = (words.as_ptr().addr() / 8).wrapping_neg() % LINE_WORDS;
        Self { words, start, entries, used: AtomicUsize::new(0), most }
    }

    /// The entries that may hold a key.
    #[inline]
    fn places<B: Bits>(&self, key: Key<B>) -> impl Iterator<Item = &[AtomicU64]> {
        let hash = key.position.mix() ^ u64::from(key.tag).mix();
        let first = hash as usize & (self.entries - WAYS);
        self.words[self.start + first * (B::WORDS + 1)..][..WAYS * (B::WORDS + 1)]
            .chunks_exact(B::WORDS + 1)
    }

    #[inline]
    fn holds<B: Bits>(entry: &[AtomicU64], head: Head, key: Key<B>) -> bool {
        let position = B::from_words(|at| entry[1 + at].load(Relaxed));
        position == key.position && head.0 as u32 == key.tag && head.work() > 0
    }

    #[inline]
    pub fn get<B: Bits>(&self, key: Key<B>) -> Bounds {
        for entry in self.places(key) {
            let head = Head(entry[0].load(Acquire));
            if Self::holds(entry, head, key) {
                fence(Acquire);
                if head == Head(entry[0].load(Relaxed)) {
                    return head.bounds();
                }
            }
        }
        Bounds { low: -1, high: 1 }
    }

    /// Returns whether it used up a free entry.
    #[inline]
    pub fn set<B: Bits>(&self, key: Key<B>, bounds: Bounds, positions: u64) -> bool {
        let (entry, head) = self.cheapest(key);
        let (old, taken) = (head.0, Head::TAKEN.0);
        if old == taken || entry[0].compare_exchange(old, taken, Acquire, Relaxed).is_err() {
            return false;
        }
        fence(Release);
        let work = u64::from((positions + 1).ilog2()).min(62) + 1;
        Self::write(entry, key.position, head.next(key.tag, bounds, work));
        head.work() == 0
    }

    /// The key's own entry, or else the one that saves the least work.
    #[inline]
    fn cheapest<B: Bits>(&self, key: Key<B>) -> (&[AtomicU64], Head) {
        let entries = self.places(key).map(|entry| (entry, Head(entry[0].load(Relaxed))));
        let cost = |&(entry, head): &(_, Head)| (!Self::holds(entry, head, key), head.work());
        entries.min_by_key(cost).expect("there are several ways")
    }

    #[inline]
    fn write<B: Bits>(entry: &[AtomicU64], position: B, head: Head) {
        (0..B::WORDS).for_each(|at| entry[1 + at].store(position.word(at), Relaxed));
        entry[0].store(head.0, Release);
    }

    pub fn add_used(&self, entries: usize) {
        self.used.fetch_add(entries, Relaxed);
    }

    /// Whether it is half full, and there is room for a larger one.
    pub fn should_grow(&self) -> bool {
        2 * self.used.load(Relaxed) > self.entries && 2 * self.entries <= self.most
    }

    /// A copy of twice the size. It may miss what is written meanwhile.
    pub fn grown<B: Bits>(&self) -> Self {
        let larger = Self::blank::<B>(2 * self.entries, self.most);
        larger.add_used(self.used.load(Relaxed));
        for entry in self.words[self.start..].chunks_exact(B::WORDS + 1).take(self.entries) {
            let head = Head(entry[0].load(Acquire));
            let position = B::from_words(|at| entry[1 + at].load(Relaxed));
            fence(Acquire);
            if head.work() > 0 && head == Head(entry[0].load(Relaxed)) {
                let (place, _) = larger.cheapest(Key { position, tag: head.0 as u32 });
                Self::write(place, position, head);
            }
        }
        larger
    }
}
