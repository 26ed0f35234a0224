//! What kernels hand out: the values of neighbouring cells in one row.

use std::ops::Range;

use super::vector::vectorised;
use super::{ILLEGAL, LOSE, WIN};
use crate::error::Result;

/// Is shown the position of a run's first cell, and the run.
pub type Sink<'a> = dyn FnMut(&[i64], Run<'_>) -> Result<()> + 'a;

#[derive(Clone)]
pub enum Run<'a> {
    Cells(&'a [u32]),
    /// Outcomes, at the places `span` of two sets of bits. All other cells there are wins.
    Bits {
        lost: &'a [u64],
        illegal: &'a [u64],
        span: Range<usize>,
    },
}

impl Run<'_> {
    pub fn length(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.len(),
            Self::Bits { span, .. } => span.len(),
        }
    }

    pub fn part(&self, places: Range<usize>) -> Self {
        match self {
            Self::Cells(cells) => Self::Cells(&cells[places]),
            Self::Bits { lost, illegal, span } => Self::Bits {
                lost,
                illegal,
                span: span.start + places.start..span.start + places.end,
            },
        }
    }

    /// Fills a slice as long as the run.
    pub fn copy_to(&self, cells: &mut [u32]) {
        match self {
            Self::Cells(own) => cells.copy_from_slice(own),
            Self::Bits { lost, illegal, span } => {
                cells.fill(WIN);
                ones(lost, span.clone()).for_each(|at| cells[at - span.start] = LOSE);
                ones(illegal, span.clone()).for_each(|at| cells[at - span.start] = ILLEGAL);
            }
        }
    }

    /// Shows `visit` the place in the run of each cell that is [`LOSE`].
    pub fn for_each_loss(&self, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        match self {
            Self::Cells(cells) => {
                (0..cells.len()).filter(|&at| cells[at] == LOSE).try_for_each(visit)
            }
            Self::Bits { lost, span, .. } => {
                ones(lost, span.clone()).try_for_each(|at| visit(at - span.start))
            }
        }
    }

    /// Adds each legal cell to the count of its value.
    pub fn tally(&self, counts: &mut Vec<u64>) {
        vectorised(
            #[inline(always)]
            || match self {
                Self::Cells(cells) => tally_cells(cells, counts),
                Self::Bits { lost, illegal, span } => {
                    let (lost, illegal) = (count_ones(lost, span), count_ones(illegal, span));
                    counts.resize(counts.len().max(2), 0);
                    counts[LOSE as usize] += lost;
                    counts[WIN as usize] += span.len() as u64 - lost - illegal;
                }
            },
        );
    }
}

/// Adds each legal cell to the count of its value.
pub fn add_counts(cells: &[u32], counts: &mut Vec<u64>) {
    Run::Cells(cells).tally(counts);
}

#[inline(always)]
fn tally_cells(cells: &[u32], counts: &mut Vec<u64>) {
    const BLOCK: usize = 2048;
    // Few enough that their count fits a byte.
    const GROUP: usize = 128;
    for block in cells.chunks(BLOCK) {
        // One more than each value: `ILLEGAL` wraps to 0.
        let (mut bytes, mut bits) = ([0; BLOCK], 0);
        for (byte, cell) in bytes.iter_mut().zip(block) {
            bits |= cell.wrapping_add(1);
            *byte = cell.wrapping_add(1) as u8;
        }
        if bits >= 32 {
            let values = block.iter().fold(0, |most, cell| cell.wrapping_add(1).max(most));
            counts.resize(counts.len().max(values as usize), 0);
            for &cell in block.iter().filter(|&&cell| cell != ILLEGAL) {
                counts[cell as usize] += 1;
            }
            continue;
        }
        // Increments of a few counters would wait for each other, where these passes are vectorised.
        let bytes = &bytes[..block.len().next_multiple_of(GROUP)];
        let values = bytes.iter().copied().fold(0, u8::max);
        counts.resize(counts.len().max(values.into()), 0);
        for (count, sought) in counts.iter_mut().zip(1..values + 1) {
            for group in bytes.as_chunks::<GROUP>().0 {
                *count +=
                    u64::from(group.iter().fold(0, |sum, &byte| sum + u8::from(byte == sought)));
            }
        }
    }
}

/// Word `at` of a set of bits, without the bits outside `span`.
#[inline(always)]
fn clipped(bits: &[u64], at: usize, span: &Range<usize>) -> u64 {
    let below = |end: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * at).min(64) as u32);
    bits[at] & below(span.end) & !below(span.start)
}

#[inline(always)]
fn count_ones(bits: &[u64], span: &Range<usize>) -> u64 {
    let mut count = 0;
    for at in span.start / 64..span.end.div_ceil(64) {
        count += u64::from(clipped(bits, at, span).count_ones());
    }
    count
}

/// The places within `span` of the bits that are set.
pub fn ones(bits: &[u64], span: Range<usize>) -> impl Iterator<Item = usize> {
    let words = bits[..span.end.div_ceil(64)].iter().enumerate().skip(span.start / 64);
    words.filter(|&(_, &word)| word != 0).flat_map(move |(at, _)| {
        let mut word = clipped(bits, at, &span);
        std::iter::from_fn(move || {
            let place = (word != 0).then(|| 64 * at + word.trailing_zeros() as usize);
            word &= word.wrapping_sub(1);
            place
        })
    })
}

#[inline(always)]
pub fn has_bit(bits: &[u64], place: usize) -> bool {
    bits[place / 64] >> (place % 64) & 1 == 1
}

#[inline(always)]
pub fn set_bit(bits: &mut [u64], place: usize) {
    bits[place / 64] |= 1 << (place % 64);
}
