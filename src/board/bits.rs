//! A packed position, in as few machine words as it needs.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

pub trait Bits:
    Copy
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const WIDTH: usize;
    const ONE: Self;
    const WORDS: usize = Self::WIDTH / 64;

    fn count(self) -> u32;
    /// The place of the lowest 1, which is then cleared.
    fn pop(&mut self) -> usize;
    fn low_byte(self) -> usize;
    fn mix(self) -> u64;
    /// One of its machine words, from the lowest.
    fn word(self, at: usize) -> u64;
    fn from_words(word: impl Fn(usize) -> u64) -> Self;

    #[inline]
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn of(places: impl IntoIterator<Item = usize>) -> Self {
        places.into_iter().fold(Self::default(), |all, at| all | Self::ONE << at)
    }
}

#[inline]
fn fold(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

macro_rules! words {
    ($($word:ty, $mix:expr;)*) => {$(
        impl Bits for $word {
            const WIDTH: usize = <$word>::BITS as usize;
            const ONE: Self = 1;

            #[inline]
            fn count(self) -> u32 { self.count_ones() }

            #[inline]
            fn pop(&mut self) -> usize {
                let at = self.trailing_zeros();
                *self &= *self - 1;
                at as usize
            }

            #[inline]
            fn low_byte(self) -> usize { usize::from(self as u8) }

            #[inline]
            fn mix(self) -> u64 { $mix(self) }

            #[inline]
            fn word(self, at: usize) -> u64 { (self >> (64 * at)) as u64 }

            #[inline]
            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                (0..Self::WORDS).fold(0, |all, at| all | Self::from(word(at)) << (64 * at))
            }
        }
    )*};
}

words! {
    u64, fold;
    u128, |all: u128| fold(all as u64 ^ fold((all >> 64) as u64));
}

/// 256 bits, the high half first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide(u128, u128);

impl Bits for Wide {
    const WIDTH: usize = 256;
    const ONE: Self = Self(0, 1);

    fn count(self) -> u32 {
        self.0.count() + self.1.count()
    }

    fn pop(&mut self) -> usize {
        if self.1 == 0 { 128 + self.0.pop() } else { self.1.pop() }
    }

    fn low_byte(self) -> usize {
        self.1.low_byte()
    }

    fn mix(self) -> u64 {
        fold(self.0.mix()) ^ self.1.mix()
    }

    fn word(self, at: usize) -> u64 {
        if at < 2 { self.1.word(at) } else { self.0.word(at - 2) }
    }

    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Self(u128::from_words(|at| word(at + 2)), u128::from_words(&word))
    }
}

impl BitAnd for Wide {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
}

impl BitOr for Wide {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
}

impl Not for Wide {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

impl Shl<usize> for Wide {
    type Output = Self;

    fn shl(self, by: usize) -> Self {
        match by {
            0 => self,
            1..128 => Self(self.0 << by | self.1 >> (128 - by), self.1 << by),
            _ => Self(self.1 << (by - 128), 0),
        }
    }
}

impl Shr<usize> for Wide {
    type Output = Self;

    fn shr(self, by: usize) -> Self {
        match by {
            0 => self,
            1..128 => Self(self.0 >> by, self.1 >> by | self.0 << (128 - by)),
            _ => Self(0, self.0 >> (by - 128)),
        }
    }
}
