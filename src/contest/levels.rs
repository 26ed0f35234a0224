//! Which sizes of cases to try: ever larger ones, and then any near those that could be solved.

use super::maker::Size;
use crate::exact::Rng;

/// At each level, how far lengths and other numbers may be from their simplest.
const LENGTHS: [u64; 16] = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 40, 100, 300, 1000];
const NUMBERS: [u64; 16] =
    [3, 4, 5, 6, 8, 10, 15, 25, 40, 70, 100, 300, 1000, 10_000, 100_000, 1_000_000];

/// Places in [`LENGTHS`] and in [`NUMBERS`].
pub type Level = [usize; 2];

pub fn size([length, number]: Level) -> Size {
    Size::Within { length: LENGTHS[length], number: NUMBERS[number] }
}

pub struct Levels {
    has_lengths: bool,
    next: usize,
    pub solved: Vec<Level>,
    pub too_hard: Vec<Level>,
}

impl Levels {
    pub fn new(has_lengths: bool) -> Self {
        Self { has_lengths, next: 0, solved: Vec::new(), too_hard: Vec::new() }
    }

    pub fn pick(&mut self, random: &mut Rng) -> Level {
        let next = [if self.has_lengths { self.next } else { 0 }, self.next];
        if self.is_open(next) {
            self.next += 1;
            return next;
        }
        // Where even the first legal cases were too hard, long lists of small numbers may not be.
        let fallback = [random.usize(..LENGTHS.len()), random.usize(..2)];
        let known = random.choice(&self.solved).copied().unwrap_or(fallback);
        let mut further = known;
        further[usize::from(!self.has_lengths || random.bool())] += 1;
        if self.is_open(further) && random.bool() { further } else { known }
    }

    /// Whether the smallest legal cases have been met, or no level has any.
    pub fn is_under_way(&self) -> bool {
        !self.solved.is_empty() || !self.too_hard.is_empty() || self.next == LENGTHS.len()
    }

    fn is_open(&self, level: Level) -> bool {
        let is_beyond = |hard: &Level| level[0] >= hard[0] && level[1] >= hard[1];
        level.iter().all(|&each| each < LENGTHS.len()) && !self.too_hard.iter().any(is_beyond)
    }
}
