//! What a search has found, in a table that grows up to a limit and then forgets the cheapest.
//!
//! An entry holds its whole key, so a full table costs time and never an answer.

use super::bits::Bits;

const WAYS: usize = 4;
const FIRST_ENTRIES: usize = 1 << 10;

/// A position, with the rest of the sum and who is to move.
#[derive(Clone, Copy)]
pub struct Key<B> {
    pub position: B,
    pub tag: u32,
}

/// The mover's result is from `low` to `high`, with -1 for a loss and 1 for a win.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub low: i8,
    pub high: i8,
}

#[derive(Clone, Copy, Default)]
struct Entry<B: Bits> {
    position: B::Stored,
    tag: u32,
    bounds: Bounds,
    /// The binary digits of the work that it saves, or 0 if the entry is free.
    work: u8,
}

pub struct Table<B: Bits> {
    entries: Vec<Entry<B>>,
    used: usize,
    most: usize,
}

impl<B: Bits> Table<B> {
    /// While it grows it holds the old entries too, within the same bytes.
    pub fn new(bytes: u64) -> Self {
        let most = usize::try_from(bytes).unwrap_or(usize::MAX) / size_of::<Entry<B>>() * 2 / 3;
        Self {
            entries: vec![Entry::default(); FIRST_ENTRIES.min(most.max(WAYS).next_power_of_two())],
            used: 0,
            most,
        }
    }

    #[inline]
    fn first(&self, key: Key<B>) -> usize {
        let hash = key.position.mix() ^ u64::from(key.tag).mix();
        hash as usize & (self.entries.len() - WAYS)
    }

    #[inline]
    pub fn get(&self, key: Key<B>) -> Bounds {
        let position = key.position.store();
        let is_it = |entry: &&Entry<B>| {
            entry.position == position && entry.tag == key.tag && entry.work > 0
        };
        self.entries[self.first(key)..][..WAYS]
            .iter()
            .find(is_it)
            .map_or(Bounds { low: -1, high: 1 }, |entry| entry.bounds)
    }

    #[inline]
    pub fn set(&mut self, key: Key<B>, bounds: Bounds, work: u64) {
        if 2 * self.used > self.entries.len() && 2 * self.entries.len() <= self.most {
            self.grow();
        }
        self.put(
            key,
            Entry {
                position: key.position.store(),
                tag: key.tag,
                bounds,
                work: (work + 1).ilog2() as u8 + 1,
            },
        );
    }

    #[inline]
    fn put(&mut self, key: Key<B>, new: Entry<B>) {
        let first = self.first(key);
        let rank = |entry: &&mut Entry<B>| {
            (entry.position != new.position || entry.tag != new.tag, entry.work)
        };
        if let Some(entry) = self.entries[first..][..WAYS].iter_mut().min_by_key(rank) {
            self.used += usize::from(entry.work == 0);
            *entry = new;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Entry::default(); 2 * self.entries.len()];
        self.used = 0;
        for entry in
            std::mem::replace(&mut self.entries, larger).into_iter().filter(|entry| entry.work > 0)
        {
            self.put(Key { position: B::load(entry.position), tag: entry.tag }, entry);
        }
    }
}
