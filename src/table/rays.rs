//! Grundy values under rays, with a running summary for each line in place of a scan.
//!
//! From a position x, the ray `first + t * direction` reaches x - `first` and all that it reaches
//! from x - `direction`. So each line along the direction keeps one set of values, which gains
//! a value with each cell. A single step is a ray whose set is emptied for every cell.

use super::ILLEGAL;
use super::run::{Run, Sink};
use super::sweep::{Stretch, Sweep, Tape, along};
use super::vector::vectorised;
use crate::budget::Budget;
use crate::error::Result;

const STRETCH: usize = 2048;
/// Values in a [`Block`].
const SPAN: usize = 256;

/// A piece of a set of values, as wide as a vector.
type Block = [u64; SPAN / 64];
const FULL: Block = [u64::MAX; SPAN / 64];
const EMPTY: Block = [0; SPAN / 64];

/// The sets of the lines of one ray. A line is known by its cells' indices modulo `lines`.
struct Summaries<'a> {
    first: &'a [usize],
    direction: &'a [usize],
    /// How many cells back `first` leads.
    distance: usize,
    lines: usize,
    /// Block b of line l is at `b * lines + l`, beside that of the next cell's line.
    blocks: Vec<Block>,
    /// For each line, how many of its first blocks are full, and how many it has used.
    extents: Vec<(u32, u32)>,
    /// The line of the cell at hand.
    line: usize,
    /// The places in this row from which `first` and `direction` stay in the box.
    reaches_from: usize,
    continues_from: usize,
}

/// How many values the sets must hold: a value is at most the number of moves.
pub fn most_values(sweep: &Sweep) -> usize {
    let lengths = sweep.steps.rays.iter().map(|ray| ray.length(&sweep.grid.sides));
    lengths.sum::<usize>() + sweep.steps.single.len() + 1
}

pub fn run(sweep: &Sweep, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
    let (grid, depth) = (&sweep.grid, most_values(sweep).div_ceil(SPAN));
    let distance = |vector| grid.rows_spanned(vector) * grid.width() + along(vector);
    let lines: usize = sweep.steps.rays.iter().map(|ray| distance(&ray.direction)).sum();
    budget.fits_items::<Block>(lines.saturating_mul(depth + 1))?;
    let rays = sweep.steps.rays.iter().map(|ray| Summaries {
        first: &ray.first,
        direction: &ray.direction,
        distance: distance(&ray.first),
        lines: distance(&ray.direction),
        blocks: vec![EMPTY; distance(&ray.direction) * depth],
        extents: vec![(0, 0); distance(&ray.direction)],
        line: 0,
        reaches_from: 0,
        continues_from: 0,
    });
    let mut kernel = Kernel { rays: rays.collect(), single: Vec::new(), spare: vec![EMPTY; depth] };
    let firsts = sweep.steps.single.iter().chain(sweep.steps.rays.iter().map(|ray| &ray.first));
    let history = firsts.map(|step| distance(step)).max().unwrap_or(0);
    let mut tape = Tape::new(history, STRETCH, grid.cells(), budget)?;
    let work = 64 + sweep.steps.single.len();
    sweep.for_each_stretch(STRETCH, work, budget, &mut |stretch| {
        let from = |vector| if stretch.reaches(vector) { along(vector) } else { usize::MAX };
        for ray in &mut kernel.rays {
            (ray.reaches_from, ray.continues_from) = (from(ray.first), from(ray.direction));
        }
        kernel.single.clear();
        kernel.single.extend(sweep.steps.single.iter().map(|step| (from(step), distance(step))));
        let (cells, at) = tape.extend(stretch.length);
        vectorised(
            #[inline(always)]
            || kernel.fill(stretch, cells, at),
        );
        sink(&stretch.position, Run::Cells(&cells[at..]))
    })
}

struct Kernel<'a> {
    rays: Vec<Summaries<'a>>,
    /// For each single step, the place in this row from which it is a move, and its distance.
    single: Vec<(usize, usize)>,
    /// The values that single steps reach. Empty between cells.
    spare: Vec<Block>,
}

impl Kernel<'_> {
    #[inline(always)]
    fn fill(&mut self, stretch: &Stretch, cells: &mut [u32], at: usize) {
        for place in 0..stretch.length {
            let (here, column) = (at + place, stretch.start + place);
            let mut full = 0;
            for ray in &mut self.rays {
                full = full.max(ray.advance(column, cells[here - ray.distance]));
            }
            let stepped = self.single.iter().filter(|&&(from, _)| column >= from);
            let stepped =
                stepped.map(|(_, back)| cells[here - back]).filter(|&cell| cell != ILLEGAL);
            for value in stepped.clone() {
                insert(&mut self.spare[value as usize / SPAN], value);
            }
            let value = match stretch.closed_value(place) {
                Some(value) => value,
                None => self.mex(full),
            };
            for value in stepped {
                self.spare[value as usize / SPAN] = EMPTY;
            }
            cells[here] = value;
        }
    }

    /// The least value in none of the sets, of which one has `full` full blocks.
    #[inline(always)]
    fn mex(&self, full: usize) -> u32 {
        let mut depth = full;
        loop {
            let mut union = self.spare[depth];
            for ray in &self.rays {
                let block = &ray.blocks[depth * ray.lines + ray.line];
                union = std::array::from_fn(|word| union[word] | block[word]);
            }
            if union != FULL {
                let mut gaps = 0_u32;
                for (word, bits) in union.iter().enumerate() {
                    gaps |= u32::from(*bits != u64::MAX) << word;
                }
                let word = gaps.trailing_zeros();
                return (depth * SPAN) as u32
                    + 64 * word
                    + union[word as usize % 4].trailing_ones();
            }
            depth += 1;
        }
    }
}

#[inline(always)]
fn insert(block: &mut Block, value: u32) {
    block[value as usize % SPAN / 64] |= 1 << (value % 64);
}

impl Summaries<'_> {
    /// Moves on to the next cell, from which `first` leads to the value `reached` if it stays
    /// in the box. Returns how many blocks of that cell's set are full.
    #[inline(always)]
    fn advance(&mut self, column: usize, reached: u32) -> usize {
        self.line = if self.line + 1 == self.lines { 0 } else { self.line + 1 };
        let (lines, line) = (self.lines, self.line);
        let (full, used) = &mut self.extents[line];
        if column < self.continues_from {
            (0..*used as usize).for_each(|depth| self.blocks[depth * lines + line] = EMPTY);
            (*full, *used) = (0, 0);
        }
        if column >= self.reaches_from && reached != ILLEGAL {
            let depth = reached as usize / SPAN;
            // Tested before the insertion, whose narrow store a wide load would have to wait for.
            *full += u32::from(self.blocks[*full as usize * lines + line] == FULL);
            insert(&mut self.blocks[depth * lines + line], reached);
            *used = (depth as u32 + 1).max(*used);
        }
        *full as usize
    }
}
