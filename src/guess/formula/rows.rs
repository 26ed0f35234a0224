//! Sets of rows of the small sample that terms are compared on.

use std::ops::{BitAnd, BitOr, Sub};

const WORDS: usize = 8;
/// The most rows that a sample has.
pub const SAMPLE_ROWS: usize = 64 * WORDS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rows([u64; WORDS]);

impl Rows {
    /// The rows in which two columns pass the test.
    #[inline]
    pub fn of_pairs(left: &[i32], right: &[i32], test: impl Fn(i32, i32) -> bool) -> Self {
        let mut words = [0; WORDS];
        for (word, (left, right)) in words.iter_mut().zip(left.chunks(64).zip(right.chunks(64))) {
            // A byte for each row lets the tests run as vector code; a product then packs eight.
            let mut flags = [0_u8; 64];
            for (flag, (&a, &b)) in flags.iter_mut().zip(left.iter().zip(right)) {
                *flag = test(a, b).into();
            }
            for (at, eight) in flags.as_chunks().0.iter().enumerate() {
                let packed = u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
                *word |= packed << (8 * at);
            }
        }
        Self(words)
    }

    #[inline]
    pub fn of(column: &[i32], test: impl Fn(i32) -> bool) -> Self {
        Self::of_pairs(column, column, |value, _| test(value))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(mine, theirs)| mine & !theirs == 0)
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(mine, theirs)| mine & theirs != 0)
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(at, word)| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| 64 * at + rest.trailing_zeros() as usize)
        })
    }

    /// One name for the way in which these rows divide `region`, whichever side they are.
    pub fn cut_of(self, region: Self) -> Self {
        let (inside, outside) = (region & self, region - self);
        if inside.0 < outside.0 { inside } else { outside }
    }

    #[inline]
    fn combine(self, other: Self, op: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|at| op(self.0[at], other.0[at])))
    }
}

impl BitAnd for Rows {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for Rows {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl Sub for Rows {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}
