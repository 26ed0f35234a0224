//! Marks the splits of several successive heaps at once, each heap in a lane of its own.
//!
//! Splitting the same part off successive heaps leaves successive heaps, whose values one load
//! fetches. Small values are then marked by shifts in registers, which beat scattered stores.

/// The heaps that go abreast. Only a part of at least this size leaves heaps that are all known.
pub const ABREAST: usize = 8;
const WORDS: usize = 8;
/// Larger values are not marked.
pub const MARKED: usize = 32 * WORDS;

type Lanes = [u32; ABREAST];

/// For each word of a set of values, that word of each heap's set.
#[derive(Debug, Default, PartialEq)]
pub struct Sets([Lanes; WORDS]);

/// The splits of `rest`, `rest + 1`, ... stones that have one of the `parts`.
#[derive(Clone, Copy)]
pub struct Splits<'a> {
    pub values: &'a [u16],
    pub rest: usize,
    /// With their values.
    pub parts: &'a [(u32, u16)],
}

impl Splits<'_> {
    /// The values of the heaps that stay beside this part.
    #[inline(always)]
    fn others(&self, part: u32) -> [u16; ABREAST] {
        *self.values[self.rest - part as usize..].first_chunk().expect("known heaps")
    }
}

impl Sets {
    /// Adds the values of the splits, without the bit `dropped`, that are then below `limit`.
    /// It is a power of two. Some larger values may be added too.
    #[inline(always)]
    pub fn add(&mut self, splits: Splits<'_>, dropped: u16, limit: usize) {
        match limit {
            ..=32 => self.add_words::<1>(splits, dropped),
            33..=64 => self.add_words::<2>(splits, dropped),
            65..=128 => self.add_words::<4>(splits, dropped),
            _ => self.add_words::<WORDS>(splits, dropped),
        }
    }

    #[inline(always)]
    fn add_words<const N: usize>(&mut self, splits: Splits<'_>, dropped: u16) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            // Compilers guard each shift, though this instruction gives 0 for a long one.
            let mut sets: [pulp::u32x8; N] = std::array::from_fn(|word| pulp::cast(self.0[word]));
            let kept = simd.splat_u32x8((!dropped).into());
            for &(part, value) in splits.parts {
                let others = simd.convert_u16x8_to_u32x8(pulp::cast(splits.others(part)));
                let xors = simd.xor_u32x8(others, simd.splat_u32x8(value.into()));
                let xors = simd.and_u32x8(xors, kept);
                for (word, set) in sets.iter_mut().enumerate() {
                    let places = simd.wrapping_sub_u32x8(xors, simd.splat_u32x8(32 * word as u32));
                    *set = simd.or_u32x8(*set, simd.shl_dyn_u32x8(simd.splat_u32x8(1), places));
                }
            }
            self.0[..N].copy_from_slice(&sets.map(pulp::cast));
            return;
        }
        self.add_plainly(splits, dropped);
    }

    fn add_plainly(&mut self, splits: Splits<'_>, dropped: u16) {
        for &(part, value) in splits.parts {
            for (lane, other) in splits.others(part).into_iter().enumerate() {
                let xor = usize::from((other ^ value) & !dropped);
                if let Some(word) = self.0.get_mut(xor / 32) {
                    word[lane] |= 1 << (xor % 32);
                }
            }
        }
    }

    /// Whether the set in this lane holds each of the 32 values from `32 * word`.
    #[inline(always)]
    pub fn word(&self, lane: usize, word: usize) -> u32 {
        self.0[word][lane]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_agree_with_the_portable_loop() {
        let mut rng = fastrand::Rng::with_seed(6);
        for (ceiling, dropped) in [(2, 0), (64, 0), (128, 64), (256, 0), (512, 128)] {
            let values: Vec<u16> = (0..100).map(|_| rng.u16(..ceiling)).collect();
            let parts: Vec<_> = (8..40).map(|part| (part, values[part as usize])).collect();
            let (mut fast, mut plain) = (Sets::default(), Sets::default());
            let splits = Splits { values: &values, rest: 100, parts: &parts };
            fast.add(splits, dropped, ceiling.into());
            plain.add_plainly(splits, dropped);
            assert_eq!(fast, plain);
        }
    }
}
