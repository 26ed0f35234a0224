//! Grundy values under fixed steps, keeping only the cells that steps still reach.
//!
//! A *far* step leaves the block of cells at hand, so it is applied to the whole block at once.
//! Only the *near* steps, short ones within the row, make a cell wait for its neighbours.

use std::ops::{BitOr, Range};

use super::run::{Run, Sink, ones};
use super::sweep::{Stretch, Sweep, Tape, along};
use super::vector::vectorised;
use super::{ILLEGAL, LOSE, many_steps};
use crate::budget::Budget;
use crate::error::Result;

const STRETCH: usize = 2048;
/// Fewer cells are quicker to settle in turn than by a scan.
const LEAST_SCAN: usize = if cfg!(test) { 3 } else { 256 };
/// A scan does ten times the work, which pays only with wide vectors.
const SCANS: bool = cfg!(target_arch = "x86_64");

pub fn run(sweep: &Sweep, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
    match sweep.steps.single.len() {
        0..8 => few_steps::<u8>(sweep, budget, sink),
        8..32 => few_steps::<u32>(sweep, budget, sink),
        _ => many_steps::run(sweep, budget, sink),
    }
}

/// The steps as distances on a tape whose rows each begin with `margin` cells of no value.
pub struct Layout<'a> {
    pub near: Vec<usize>,
    far: Vec<(&'a [usize], usize)>,
    margin: usize,
    /// The length of a block, which no far step stays inside.
    block: usize,
}

impl<'a> Layout<'a> {
    pub fn new(sweep: &'a Sweep, shortest_far: usize) -> Self {
        let (grid, steps) = (&sweep.grid, sweep.steps.single.iter().map(Vec::as_slice));
        let in_row = |step: &[usize]| grid.rows_spanned(step) == 0;
        let (near, far): (Vec<_>, Vec<_>) =
            steps.partition(|step| in_row(step) && along(step) < shortest_far);
        let near: Vec<usize> = near.into_iter().map(along).collect();
        let margin = near.iter().copied().max().unwrap_or(0);
        let block = far.iter().filter(|step| in_row(step)).map(|step| along(step)).min();
        let distance = |step| grid.rows_spanned(step) * (grid.width() + margin) + along(step);
        let far = far.into_iter().map(|step| (step, distance(step))).collect();
        Self { near, far, margin, block: block.unwrap_or(STRETCH) }
    }

    /// Runs `fill` on each stretch with the tape, the stretch's place there, and room for values.
    pub fn sweep<T: Copy + Default>(
        &self,
        sweep: &Sweep,
        blank: T,
        (budget, sink): (&Budget, &mut Sink<'_>),
        mut fill: impl FnMut(&Stretch, &mut [T], usize, &mut [u32]),
    ) -> Result<()> {
        let history = self.far.iter().map(|&(_, distance)| distance).fold(self.margin, usize::max);
        let total = sweep.grid.cells() + self.margin * sweep.grid.rows();
        let mut tape = Tape::new(history, STRETCH, total, budget)?;
        let mut values = vec![0; STRETCH];
        sweep.for_each_stretch(STRETCH, sweep.steps.single.len(), budget, &mut |stretch| {
            if stretch.start == 0 {
                let (cells, at) = tape.extend(self.margin);
                cells[at..].fill(blank);
            }
            let ((cells, at), values) =
                (tape.extend(stretch.length), &mut values[..stretch.length]);
            fill(stretch, cells, at, values);
            sink(&stretch.position, Run::Cells(values))
        })
    }

    /// Shows `visit` each far step's distance, and the cells of `block` from which it is a move.
    #[inline(always)]
    pub fn for_each_far(
        &self,
        stretch: &Stretch,
        block: &Range<usize>,
        mut visit: impl FnMut(usize, Range<usize>),
    ) {
        for &(step, distance) in &self.far {
            let first = along(step).saturating_sub(stretch.start).max(block.start);
            if first < block.end && stretch.reaches(step) {
                visit(distance, first..block.end);
            }
        }
    }
}

pub fn blocks(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(size).map(move |start| start..length.min(start + size))
}

/// A set of small values as bits. A cell is the set of its value alone, or empty if illegal.
trait Set: Copy + Default + Eq + BitOr<Output = Self> {
    const ZERO: Self;

    /// The set of the least value that is missing.
    fn mex(self) -> Self;
    fn value(self) -> u32;
}

macro_rules! sets {
    ($($word:ty),*) => {$(
        impl Set for $word {
            const ZERO: Self = 1;

            #[inline(always)]
            fn mex(self) -> Self {
                !self & self.wrapping_add(1)
            }

            #[inline(always)]
            fn value(self) -> u32 {
                self.wrapping_sub(1).count_ones()
            }
        }
    )*};
}
sets!(u8, u32);

fn few_steps<S: Set>(sweep: &Sweep, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
    let layout = Layout::new(sweep, 48);
    layout.sweep(sweep, S::default(), (budget, sink), |stretch, cells, at, values| {
        vectorised(
            #[inline(always)]
            || fill_sets(&layout, stretch, cells, at, values),
        );
    })
}

#[inline(always)]
fn fill_sets<S: Set>(
    layout: &Layout<'_>,
    stretch: &Stretch,
    cells: &mut [S],
    at: usize,
    values: &mut [u32],
) {
    cells[at..].fill(S::default());
    for block in blocks(stretch.length, layout.block) {
        let (earlier, own) = cells.split_at_mut(at + block.start);
        layout.for_each_far(
            stretch,
            &block,
            #[inline(always)]
            |distance, from| {
                let sources = &earlier[at + from.start - distance..];
                let reached = &mut own[from.start - block.start..block.len()];
                for (set, &source) in reached.iter_mut().zip(sources) {
                    *set = *set | source;
                }
            },
        );
        let mut open = block.start;
        if stretch.any_closed {
            for place in ones(&stretch.closed, block.clone()) {
                settle(cells, at + open..at + place, &layout.near);
                let lost = stretch.closed_value(place) == Some(LOSE);
                cells[at + place] = if lost { S::ZERO } else { S::default() };
                open = place + 1;
            }
        }
        settle(cells, at + open..at + block.end, &layout.near);
    }
    for (value, set) in values.iter_mut().zip(&cells[at..]) {
        *value = set.value();
    }
    if stretch.any_closed {
        ones(&stretch.illegal, 0..stretch.length).for_each(|place| values[place] = ILLEGAL);
    }
}

/// Turns the sets that far steps reach into cells. Few near steps get a loop of their own.
#[inline(always)]
fn settle<S: Set>(cells: &mut [S], places: Range<usize>, near: &[usize]) {
    match *near {
        [] => cells[places].iter_mut().for_each(|set| *set = set.mex()),
        [1] if SCANS && places.len() >= LEAST_SCAN => settle_by_scan(cells, places),
        [1] => {
            let mut previous = cells[places.start - 1];
            for set in &mut cells[places] {
                previous = (*set | previous).mex();
                *set = previous;
            }
        }
        [a] => settle_with(cells, places, [a]),
        [a, b] => settle_with(cells, places, [a, b]),
        [a, b, c] => settle_with(cells, places, [a, b, c]),
        [a, b, c, d] => settle_with(cells, places, [a, b, c, d]),
        _ => {
            for place in places {
                let sources = near.iter().map(|step| cells[place - step]);
                cells[place] = sources.fold(cells[place], S::bitor).mex();
            }
        }
    }
}

/// For the one near step 1, without making any cell wait for its neighbour.
///
/// A cell is the least value missing from its set, or is *bumped* to the second least if the
/// previous cell has the least. So being bumped is a function of whether the previous cell is:
/// `bumped = previous & depends ^ flips`. Such functions compose, and doubling composes all
/// prefixes (Hillis and Steele's scan).
#[inline(always)]
fn settle_by_scan<S: Set>(cells: &mut [S], places: Range<usize>) {
    const DEPENDS: u8 = 2;
    const FLIPS: u8 = 1;
    let second = |set: S| (set | set.mex()).mex();
    let previous = cells[places.start - 1];
    let sets = &mut cells[places];
    let mut room = [[0; STRETCH]; 2];
    let [mut functions, mut composed] = room.each_mut().map(|all| &mut all[..sets.len()]);
    functions[0] = u8::from(previous == sets[0].mex());
    for ((function, &set), &previous) in functions[1..].iter_mut().zip(&sets[1..]).zip(&*sets) {
        let flips = previous.mex() == set.mex();
        let depends = flips | (second(previous) == set.mex());
        *function = (u8::from(depends) * DEPENDS) | u8::from(flips);
    }
    let mut reach = 1;
    while reach < sets.len() {
        composed[..reach].copy_from_slice(&functions[..reach]);
        for ((both, &own), &earlier) in
            composed[reach..].iter_mut().zip(&functions[reach..]).zip(&*functions)
        {
            *both = (own & FLIPS) ^ if own & DEPENDS == 0 { 0 } else { earlier };
        }
        std::mem::swap(&mut functions, &mut composed);
        reach *= 2;
    }
    for (set, &is_bumped) in sets.iter_mut().zip(&*functions) {
        *set = if is_bumped == 0 { set.mex() } else { second(*set) };
    }
}

#[inline(always)]
fn settle_with<S: Set, const N: usize>(cells: &mut [S], places: Range<usize>, near: [usize; N]) {
    // Overlapping slices of one length, so that the loop needs no bounds checks.
    let shared = std::cell::Cell::from_mut(cells).as_slice_of_cells();
    let sources = near.map(|step| &shared[places.start - step..]);
    let own = &shared[places];
    let sources: [_; N] = std::array::from_fn(|step| &sources[step][..own.len()]);
    for (place, set) in own.iter().enumerate() {
        let mut reached = set.get();
        // The shortest step last, since its cell is the last to be ready.
        for source in sources.iter().rev() {
            reached = reached | source[place].get();
        }
        set.set(reached.mex());
    }
}
