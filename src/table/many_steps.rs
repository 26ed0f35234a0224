//! Grundy values under more fixed steps than a word has bits.
//!
//! Cells go in blocks, and a step marks the values that it reaches for a whole block. A *remote*
//! step leaves the stretch at hand, so all cores can apply those to its blocks in any order. Only
//! the few values that they leave unmarked are then candidates for a cell's own.

use super::run::Sink;
use super::steps::{Layout, blocks};
use super::sweep::Sweep;
use super::vector::{Stamp, vectorised};
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel;

const BLOCK: usize = 16;
/// A value is at most the number of steps, and must fit a cell beside [`NOTHING`].
pub const MOST_STEPS: usize = NOTHING as usize - 1;
const NOTHING: u16 = u16::MAX;
/// Fewer marks than this do not repay waking another core.
const MARKS_FOR_A_CORE: usize = if cfg!(test) { 64 } else { 100_000 };

/// The values that some cells of a block do not reach, ascending, each with a bit for those cells.
type Gaps = Vec<(u16, u16)>;

/// For each value, the cells of a block that have a move to it.
struct Marks {
    stamps: Box<[[Stamp; BLOCK]; NOTHING as usize + 1]>,
    stamp: Stamp,
}

pub fn run(sweep: &Sweep, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
    let layout = Layout::new(sweep, BLOCK);
    let (mut team, mut gaps) = (vec![Marks::new()], Vec::new());
    // All values so far are below this.
    let mut ceiling = 0;
    layout.sweep(sweep, NOTHING, (budget, sink), |stretch, cells, at, values| {
        // Steps that are moves from all of the stretch need no test for each block.
        let (mut remote, mut whole, mut partial) = (Vec::new(), Vec::new(), Vec::new());
        layout.for_each_far(stretch, &(0..stretch.length), |distance, from| match from.start {
            0 if distance >= stretch.length => remote.push(distance),
            0 => whole.push(distance),
            first => partial.push((distance, first)),
        });
        gaps.resize(stretch.length.div_ceil(BLOCK), Gaps::new());
        let settled = ceiling;
        find_gaps(&mut team, (cells, at), &remote, settled, &mut gaps);
        let marks = &mut team[0];
        for (block, gaps) in blocks(stretch.length, BLOCK).zip(&gaps) {
            marks.begin(&cells[..at + block.end], at + block.start, &whole);
            for &(distance, first) in &partial {
                for place in first.max(block.start)..block.end {
                    marks.set(cells[at + place - distance], place - block.start);
                }
            }
            for (lane, place) in block.enumerate() {
                for step in &layout.near {
                    marks.set(cells[at + place - step], lane);
                }
                let mex = || marks.mex(lane, gaps, settled).into();
                values[place] = stretch.closed_value(place).unwrap_or_else(mex);
                cells[at + place] = values[place] as u16;
                ceiling = ceiling.max(cells[at + place].wrapping_add(1));
            }
        }
    })
}

/// The gaps below `ceiling` that the remote steps leave in each block of the cells from `at` on.
fn find_gaps(
    team: &mut Vec<Marks>,
    (cells, at): (&[u16], usize),
    remote: &[usize],
    ceiling: u16,
    gaps: &mut [Gaps],
) {
    let worth = remote.len() * (cells.len() - at) / MARKS_FOR_A_CORE;
    let cores = if worth < 2 { 1 } else { worth.min(parallel::threads()) };
    team.resize_with(team.len().max(cores), Marks::new);
    let share = gaps.len().div_ceil(cores);
    let jobs = team.iter_mut().zip(gaps.chunks_mut(share)).zip((at..).step_by(share * BLOCK));
    parallel::map(jobs.collect(), |((marks, gaps), first)| {
        for (gaps, start) in gaps.iter_mut().zip((first..).step_by(BLOCK)) {
            marks.begin(&cells[..cells.len().min(start + BLOCK)], start, remote);
            marks.list_gaps(ceiling, gaps);
        }
    });
}

impl Marks {
    fn new() -> Self {
        let stamps = vec![[0; BLOCK]; NOTHING as usize + 1];
        Self { stamps: stamps.try_into().expect("made with this length"), stamp: 0 }
    }

    /// Starts on the block of the cells from `start` on, with the marks of these steps.
    fn begin(&mut self, cells: &[u16], start: usize, distances: &[usize]) {
        if self.stamp == Stamp::MAX {
            self.stamps.fill([0; BLOCK]);
            self.stamp = 0;
        }
        self.stamp += 1;
        let (stamps, stamp) = (&mut *self.stamps, self.stamp);
        for distance in distances {
            let sources = &cells[start - distance..cells.len() - distance];
            let Some(sources) = sources.as_array::<BLOCK>() else {
                sources
                    .iter()
                    .zip(0..)
                    .for_each(|(&at, lane)| stamps[usize::from(at)][lane] = stamp);
                continue;
            };
            // Eight loads before eight stores, for the reason given at `vector::scatter`.
            for (group, &values) in sources.as_chunks::<8>().0.iter().enumerate() {
                for (lane, value) in values.into_iter().enumerate() {
                    stamps[usize::from(value)][8 * group + lane] = stamp;
                }
            }
        }
    }

    #[inline]
    fn set(&mut self, value: u16, lane: usize) {
        self.stamps[usize::from(value)][lane] = self.stamp;
    }

    fn list_gaps(&self, ceiling: u16, gaps: &mut Gaps) {
        gaps.clear();
        vectorised(
            #[inline(always)]
            || {
                for (value, lanes) in (0..ceiling).zip(&*self.stamps) {
                    let mut open = 0;
                    for (lane, &stamp) in lanes.iter().enumerate() {
                        open |= u16::from(stamp != self.stamp) << lane;
                    }
                    gaps.extend((open != 0).then_some((value, open)));
                }
            },
        );
    }

    /// The least value without a mark that is a gap of the lane, or at least `ceiling`.
    #[inline]
    fn mex(&self, lane: usize, gaps: &Gaps, ceiling: u16) -> u16 {
        let is_unmarked = |&value: &u16| self.stamps[usize::from(value)][lane] != self.stamp;
        let own = gaps.iter().filter(|(_, open)| open >> lane & 1 == 1).map(|&(value, _)| value);
        own.chain(ceiling..NOTHING).find(is_unmarked).expect("there are fewer steps than values")
    }
}
