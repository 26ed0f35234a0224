//! Numbers byte strings in the order they are first seen, with no allocation for each.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::edge::{FIRST_NODE, MOST_NODES, Node};
use super::key::{Keys, read_word, write_word};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// What a position costs in a search besides a long key: its entries here, its value, and its
/// frame when all positions lie on one path.
const BYTES_PER_NODE: u64 = 48;
/// The last byte of an entry whose other seven say where the key is in `long_keys`.
const LONG: u8 = 0xff;

/// How many keys are looked up together.
const GROUP: usize = 32;
/// A table of fewer nodes stays in the cache, where a group gains nothing.
const CACHED_NODES: usize = if cfg!(test) { 8 } else { 1 << 14 };

/// Aligned like a [`super::batch::Batch`], since one core numbers while another generates.
#[repr(align(128))]
pub struct Interner {
    table: HashTable<Node>,
    /// A key of up to seven bytes, padded, and its length; or a place and `LONG`.
    entries: Vec<[u8; 8]>,
    /// Each key after its length.
    long_keys: Vec<u8>,
    longest: usize,
    budget: Budget,
}

/// A key that is being looked up.
#[derive(Clone, Copy, Default)]
struct Probe<'a> {
    key: &'a [u8],
    /// Its entry, if it is short.
    entry: [u8; 8],
    hash: u64,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    fn new(key: &'a [u8]) -> Self {
        if key.len() >= 8 {
            return Self { key, entry: [LONG; 8], hash: long_hash(key) };
        }
        let entry = short_entry(key);
        Self { key, entry, hash: short_hash(entry) }
    }
}

impl Interner {
    pub fn new(budget: &Budget) -> Self {
        let entries = vec![[0; 8]; FIRST_NODE as usize];
        Self {
            table: HashTable::new(),
            entries,
            long_keys: Vec::new(),
            longest: 0,
            budget: budget.clone(),
        }
    }

    /// One more than the highest node.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The length of the longest key so far.
    pub fn longest(&self) -> usize {
        self.longest
    }

    #[inline]
    pub fn key(&self, node: Node) -> &[u8] {
        key_of(&self.entries[node as usize], &self.long_keys)
    }

    #[inline]
    pub fn intern(&mut self, key: &[u8]) -> Result<Node> {
        self.find_or_insert(&Probe::new(key))
    }

    #[inline(always)]
    fn find_or_insert(&mut self, probe: &Probe) -> Result<Node> {
        match self.table.find(probe.hash, |&node| self.matches(node, probe)) {
            Some(&node) => Ok(node),
            None => self.insert(probe),
        }
    }

    #[inline(always)]
    fn matches(&self, node: Node, probe: &Probe) -> bool {
        match probe.key.len() {
            ..8 => self.entries[node as usize] == probe.entry,
            _ => self.key(node) == probe.key,
        }
    }

    /// Gives `each` the keys' nodes in turn.
    ///
    /// A lookup waits for memory several times. Each step is taken for a whole group of keys before
    /// the next, so that the waits overlap: first the node whose hash looks alike, then its key.
    #[inline]
    pub fn intern_all(&mut self, keys: &Keys, mut each: impl FnMut(Node)) -> Result<()> {
        let mut rest = keys.iter();
        if keys.len() < 4 || self.len() < CACHED_NODES {
            return rest.try_for_each(|key| self.intern(key).map(&mut each));
        }
        let mut group = [(Probe::default(), None); GROUP];
        for first in (0..keys.len()).step_by(GROUP) {
            let group = &mut group[..GROUP.min(keys.len() - first)];
            for ((probe, _), key) in group.iter_mut().zip(&mut rest) {
                *probe = Probe::new(key);
            }
            for (probe, guess) in &mut *group {
                *guess = self.table.find(probe.hash, |_| true).copied();
            }
            for (probe, guess) in &mut *group {
                *guess = guess.filter(|&node| self.matches(node, probe));
            }
            for (probe, guess) in &*group {
                each(guess.map_or_else(|| self.find_or_insert(probe), Ok)?);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn insert(&mut self, &Probe { key, entry, hash }: &Probe) -> Result<Node> {
        let node = self.entries.len() as Node;
        if node >= MOST_NODES {
            return Err(Error::out_of_reach(format!(
                "the search passes the limit of {MOST_NODES} positions"
            )));
        }
        self.budget.fits(u64::from(node) * BYTES_PER_NODE + self.long_keys.len() as u64)?;
        if node.is_multiple_of(1 << 12) {
            self.budget.report(node.into(), 0);
        }
        if self.table.len() == self.table.capacity() {
            self.grow()?;
        }
        if key.len() < 8 {
            self.entries.push(entry);
        } else {
            self.entries.push((self.long_keys.len() as u64 | u64::from(LONG) << 56).to_le_bytes());
            write_word(&mut self.long_keys, key.len() as i64);
            self.long_keys.extend_from_slice(key);
        }
        self.longest = self.longest.max(key.len());
        self.enter(node, hash);
        Ok(node)
    }

    /// Rebuilding from the entries reads them in order, and never holds two tables at once.
    fn grow(&mut self) -> Result<()> {
        let capacity = (2 * self.table.len()).max(64);
        self.budget.check()?;
        self.table = HashTable::new();
        self.table = HashTable::with_capacity(capacity);
        for node in FIRST_NODE..self.entries.len() as Node {
            self.enter(node, hash_of(&self.entries[node as usize], &self.long_keys));
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, node: Node, hash: u64) {
        let rehash = |&node: &Node| hash_of(&self.entries[node as usize], &self.long_keys);
        self.table.insert_unique(hash, node, rehash);
    }
}

#[inline]
fn hash_of(entry: &[u8; 8], long_keys: &[u8]) -> u64 {
    if entry[7] == LONG { long_hash(key_of(entry, long_keys)) } else { short_hash(*entry) }
}

#[inline]
fn long_hash(key: &[u8]) -> u64 {
    FxBuildHasher.hash_one(key)
}

/// Eight neighbouring values of a key's last integer share a cache line, since the table takes the
/// bucket from the low bits. It tells keys apart by the top ones.
#[inline]
fn short_hash(entry: [u8; 8]) -> u64 {
    let word = u64::from_le_bytes(entry);
    let before_last_byte = ((1u64 << (8 * entry[7])) - 1) >> 8;
    let last_integer = 64 - (!word & 0x8080_8080_8080_8080 & before_last_byte).leading_zeros();
    let (block, offset) = (word & !(0b1110 << last_integer), word >> last_integer >> 1 & 0b111);
    let product = u128::from(block) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_add(offset << 57 | offset)
}

/// Reads that may overlap take the place of a loop, whose end would be hard to predict.
#[inline]
fn short_entry(key: &[u8]) -> [u8; 8] {
    let byte = |at: usize| u64::from(key[at]) << (8 * at);
    let word = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    let bytes = match key.first_chunk().zip(key.last_chunk()) {
        Some((first, last)) => word(first) | word(last) << (8 * (key.len() - 4)),
        None if key.is_empty() => 0,
        None => byte(0) | byte(key.len() / 2) | byte(key.len() - 1),
    };
    (bytes | (key.len() as u64) << 56).to_le_bytes()
}

#[inline(always)]
fn key_of<'a>(entry: &'a [u8; 8], long_keys: &'a [u8]) -> &'a [u8] {
    if entry[7] != LONG {
        return &entry[..usize::from(entry[7])];
    }
    let mut key = &long_keys[(u64::from_le_bytes(*entry) << 8 >> 8) as usize..];
    let length = read_word(&mut key).unwrap_or(0);
    &key[..length as usize]
}
