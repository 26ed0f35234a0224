//! Grundy values under rays, with a running summary for each line in place of a scan.
//!
//! From a position x, the ray `first + t * direction` reaches x - `first` and all that it reaches
//! from x - `direction`. So each line along the direction keeps one set of values, which gains
//! a value with each cell. A single step is a ray whose set is emptied for every cell.

use pulp::{Simd, WithSimd};

use super::ILLEGAL;
use super::run::{Run, Sink};
use super::sweep::{Stretch, Sweep, Tape, along};
use crate::budget::Budget;
use crate::error::Result;

const STRETCH: usize = 2048;
/// Words and values in a [`Block`].
const WORDS: usize = 8;
const SPAN: usize = 64 * WORDS;

/// A piece of a set of values, as wide as a vector and a cache line.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Block([u64; WORDS]);

const FULL: Block = Block([u64::MAX; WORDS]);
const EMPTY: Block = Block([0; WORDS]);

/// The sets of the lines of one ray. A line is known by its cells' indices modulo their number.
struct Summaries<'a> {
    first: &'a [usize],
    direction: &'a [usize],
    /// How many cells back `first` leads.
    distance: usize,
    /// The first line's set among all the kernel's sets, and the line of the cell at hand.
    base: usize,
    line: usize,
    /// For each line, how many of its first blocks are full, and how many it has used.
    extents: Vec<(u32, u32)>,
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
    let sets = 1 + sweep.steps.rays.iter().map(|ray| distance(&ray.direction)).sum::<usize>();
    budget.fits_items::<Block>(sets.saturating_mul(depth + 1))?;
    let mut next_set = 1;
    let rays = sweep.steps.rays.iter().map(|ray| {
        let (base, lines) = (next_set, distance(&ray.direction));
        next_set += lines;
        Summaries {
            first: &ray.first,
            direction: &ray.direction,
            distance: distance(&ray.first),
            base,
            line: 0,
            extents: vec![(0, 0); lines],
            reaches_from: 0,
            continues_from: 0,
        }
    });
    let mut kernel = Kernel {
        rays: rays.collect(),
        single: Vec::new(),
        sets: Sets { blocks: vec![EMPTY; sets * depth], count: sets },
    };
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
        pulp::Arch::new().dispatch(Fill { kernel: &mut kernel, stretch, cells, at });
        sink(&stretch.position, Run::Cells(&cells[at..]))
    })
}

/// Sets of values, by their numbers.
struct Sets {
    /// Block b of set s is at `b * count + s`, beside that of the next cell's line.
    blocks: Vec<Block>,
    count: usize,
}

/// The set of the values that single steps reach. It is empty between cells.
const STEPPED: usize = 0;

struct Kernel<'a> {
    rays: Vec<Summaries<'a>>,
    /// For each single step, the place in this row from which it is a move, and its distance.
    single: Vec<(usize, usize)>,
    sets: Sets,
}

/// The filling of a stretch, whose cells begin at `at`, with whichever vectors the processor has.
struct Fill<'a, 'k> {
    kernel: &'a mut Kernel<'k>,
    stretch: &'a Stretch,
    cells: &'a mut [u32],
    at: usize,
}

impl WithSimd for Fill<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // The loops over few rays are unrolled where their number is known.
        match self.kernel.rays.len() {
            2 => self.run(simd, &mut [0; 2]),
            3 => self.run(simd, &mut [0; 3]),
            rays => self.run(simd, &mut vec![0; rays]),
        }
    }
}

impl Fill<'_, '_> {
    /// `current` has room for each ray's set at the cell in hand.
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, current: &mut [usize]) {
        let Self { kernel: Kernel { rays, single, sets }, stretch, cells, at } = self;
        let rays = &mut rays[..current.len()];
        for place in 0..stretch.length {
            let (here, column) = (at + place, stretch.start + place);
            let mut full = 0;
            for (ray, set) in rays.iter_mut().zip(&mut *current) {
                full = full.max(ray.advance(simd, sets, column, cells[here - ray.distance]));
                *set = ray.base + ray.line;
            }
            let stepped = single.iter().filter(|&&(from, _)| column >= from);
            let stepped =
                stepped.map(|(_, back)| cells[here - back]).filter(|&cell| cell != ILLEGAL);
            for value in stepped.clone() {
                sets.insert(simd, STEPPED, value);
            }
            let value = match stretch.closed_value(place) {
                Some(value) => value,
                None => sets.mex(simd, current, full),
            };
            for value in stepped {
                *sets.block(STEPPED, value as usize / SPAN) = EMPTY;
            }
            cells[here] = value;
        }
    }
}

impl Sets {
    #[inline(always)]
    fn block(&mut self, set: usize, depth: usize) -> &mut Block {
        &mut self.blocks[depth * self.count + set]
    }

    /// It writes the whole block, since a wide load would have to wait for a narrow store.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, simd: S, set: usize, value: u32) {
        self.block(set, value as usize / SPAN).unite(simd, &SINGLES[value as usize % SPAN]);
    }

    /// The least value in neither [`STEPPED`] nor these sets, of which one has `full` full blocks.
    #[inline(always)]
    fn mex<S: Simd>(&self, simd: S, sets: &[usize], full: usize) -> u32 {
        let mut depth = full;
        loop {
            let layer = &self.blocks[depth * self.count..][..self.count];
            let mut union = layer[STEPPED];
            for &set in sets {
                union.unite(simd, &layer[set]);
            }
            if union != FULL {
                let gaps = (0..WORDS)
                    .fold(0_u32, |gaps, word| gaps | u32::from(union.0[word] != u64::MAX) << word);
                let word = gaps.trailing_zeros() as usize % WORDS;
                return (depth * SPAN + 64 * word) as u32 + union.0[word].trailing_ones();
            }
            depth += 1;
        }
    }
}

/// For each value of a block, the block that has it alone.
static SINGLES: [Block; SPAN] = {
    let mut singles = [EMPTY; SPAN];
    let mut value = 0;
    while value < SPAN {
        singles[value].0[value / 64] = 1 << (value % 64);
        value += 1;
    }
    singles
};

impl Block {
    /// In explicit vectors, since the compiler would split the block into uneven pieces.
    #[inline(always)]
    fn unite<S: Simd>(&mut self, simd: S, other: &Self) {
        let own = S::as_mut_simd_u64s(&mut self.0).0;
        for (own, &other) in own.iter_mut().zip(S::as_simd_u64s(&other.0).0) {
            *own = simd.or_u64s(*own, other);
        }
    }
}

impl Summaries<'_> {
    /// Moves on to the next cell, from which `first` leads to the value `reached` if it stays
    /// in the box. Returns how many blocks of that cell's set are full.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, sets: &mut Sets, column: usize, reached: u32) -> usize {
        self.line = if self.line + 1 == self.extents.len() { 0 } else { self.line + 1 };
        let set = self.base + self.line;
        let (full, used) = &mut self.extents[self.line];
        if column < self.continues_from {
            (0..*used as usize).for_each(|depth| *sets.block(set, depth) = EMPTY);
            (*full, *used) = (0, 0);
        }
        if column >= self.reaches_from && reached != ILLEGAL {
            // Tested before the insertion, so that the test need not wait for it.
            if *sets.block(set, *full as usize) == FULL {
                *full += 1;
            }
            sets.insert(simd, set, reached);
            *used = (reached / SPAN as u32 + 1).max(*used);
        }
        *full as usize
    }
}
