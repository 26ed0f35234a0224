//! The walk over a box that the kernels for steps and rays share: row by row, in stretches.

use super::columns::{Columns, LANES};
use super::grid::{Grid, advance};
use super::run::{has_bit, set_bit};
use super::{ILLEGAL, LOSE};
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Game, Node, Status, Steps};
use crate::rules::Outcome;

/// A game whose every position is open, illegal, lost or won, on a box from its lower bounds.
pub struct Sweep {
    pub game: Game,
    pub grid: Grid,
    pub steps: Steps,
}

/// Neighbouring cells of one row.
#[derive(Default)]
pub struct Stretch {
    /// The first cell's position.
    pub position: Vec<i64>,
    /// The row's offsets from the corner, and its number.
    offsets: Vec<usize>,
    pub row: usize,
    /// The first cell's place in the row.
    pub start: usize,
    pub length: usize,
    /// A bit for each cell that is not open; of those, for the illegal and for the lost ones.
    pub closed: Vec<u64>,
    pub illegal: Vec<u64>,
    pub lost: Vec<u64>,
    /// Whether any cell is closed.
    pub any_closed: bool,
}

impl Stretch {
    /// Whether subtracting `vector` leads to a row of the box.
    #[inline]
    pub fn reaches(&self, vector: &[usize]) -> bool {
        self.offsets.iter().zip(vector).all(|(offset, entry)| entry <= offset)
    }

    /// The Grundy value of a closed cell, or `None` for an open one.
    #[inline(always)]
    pub fn closed_value(&self, place: usize) -> Option<u32> {
        (self.any_closed && has_bit(&self.closed, place))
            .then(|| if has_bit(&self.illegal, place) { ILLEGAL } else { LOSE })
    }

    fn close(&mut self, place: usize, status: Status) {
        match status {
            Status::Open => return,
            Status::Illegal => set_bit(&mut self.illegal, place),
            Status::Over(Outcome::Lose) => set_bit(&mut self.lost, place),
            _ => {}
        }
        set_bit(&mut self.closed, place);
        self.any_closed = true;
    }
}

/// A vector's last entry, which runs along the row.
pub fn along(vector: &[usize]) -> usize {
    vector[vector.len() - 1]
}

impl Sweep {
    /// Visits the box in stretches of at most `longest` cells, each about `work` steps a cell.
    pub fn for_each_stretch(
        &self,
        longest: usize,
        work: usize,
        budget: &Budget,
        visit: &mut dyn FnMut(&Stretch) -> Result<()>,
    ) -> Result<()> {
        let Grid { corner, sides } = &self.grid;
        let (last, width, mut ticker) = (sides.len() - 1, self.grid.width(), budget.ticker());
        let words = vec![0; longest.min(width).div_ceil(64)];
        let mut stretch = Stretch {
            position: corner.clone(),
            offsets: vec![0; last],
            closed: words.clone(),
            illegal: words.clone(),
            lost: words,
            ..Stretch::default()
        };
        let terms = &self.game.terms;
        let mut statuses = (self.game.statuses() != [Status::Open]).then(|| {
            Columns::new(terms, &[self.game.status], |term| matches!(terms[term], Node::Input(_)))
        });
        loop {
            for ((at, low), &offset) in
                stretch.position.iter_mut().zip(corner).zip(&stretch.offsets)
            {
                *at = low + offset as i64;
            }
            for start in (0..width).step_by(longest) {
                (stretch.start, stretch.length) = (start, longest.min(width - start));
                stretch.position[last] = corner[last] + start as i64;
                if let Some(statuses) = &mut statuses {
                    self.find_closed(statuses, &mut stretch);
                }
                visit(&stretch)?;
                ticker.spend(16 + stretch.length * work / 64)?;
                let done = stretch.row * width + start + stretch.length;
                budget.report(done as u64, self.grid.cells() as u64);
            }
            stretch.row += 1;
            if !advance(&mut stretch.offsets, &sides[..last]) {
                return Ok(());
            }
        }
    }

    fn find_closed(&self, statuses: &mut Columns, stretch: &mut Stretch) {
        if std::mem::take(&mut stretch.any_closed) {
            for bits in [&mut stretch.closed, &mut stretch.illegal, &mut stretch.lost] {
                bits.fill(0);
            }
        }
        let last = stretch.offsets.len();
        let start = stretch.position[last];
        for first in (0..stretch.length).step_by(LANES) {
            stretch.position[last] = start + first as i64;
            let lanes = LANES.min(stretch.length - first);
            statuses.load_row(0..lanes, &self.game.axes, &stretch.position, 1);
            statuses.run(lanes);
            let numbers = &statuses.output(0)[..lanes];
            if numbers.iter().fold(0, |any, number| any | number) != 0 {
                for (lane, &number) in numbers.iter().enumerate() {
                    stretch.close(first + lane, Status::numbered(number));
                }
            }
        }
        stretch.position[last] = start;
    }
}

/// The latest cells of a sweep, as far back as moves reach.
pub struct Tape<T> {
    cells: Vec<T>,
    end: usize,
    history: usize,
}

impl<T: Copy + Default> Tape<T> {
    /// It starts with `history` default cells, and takes `total` more, `longest` at a time.
    pub fn new(history: usize, longest: usize, total: usize, budget: &Budget) -> Result<Self> {
        let size = history + total.min(history + 8 * longest);
        budget.fits_items::<T>(size)?;
        Ok(Self { cells: vec![T::default(); size], end: history, history })
    }

    /// The history followed by `count` cells to fill, and where those begin.
    pub fn extend(&mut self, count: usize) -> (&mut [T], usize) {
        if self.end + count > self.cells.len() {
            self.cells.copy_within(self.end - self.history..self.end, 0);
            self.end = self.history;
        }
        self.end += count;
        (&mut self.cells[self.end - count - self.history..self.end], self.history)
    }
}
