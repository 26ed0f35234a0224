//! Boxes of integer positions, numbered in row-major order. A row runs along the last axis.

use crate::exact::Interval;

/// No kernel could visit more cells, and sums and products of this size are safe.
const MOST_CELLS: usize = usize::MAX >> (usize::BITS / 4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The first cell's position.
    pub corner: Vec<i64>,
    pub sides: Vec<usize>,
}

impl Grid {
    /// `None` if the box is far too large.
    pub fn new(ranges: &[Interval]) -> Option<Self> {
        let mut grid = Self { corner: Vec::new(), sides: Vec::new() };
        let mut cells = 1_usize;
        for range in ranges {
            let side = range.count()?;
            cells = cells.checked_mul(side).filter(|cells| *cells <= MOST_CELLS)?;
            grid.corner.push(range.words()?.0);
            grid.sides.push(side);
        }
        Some(grid)
    }

    pub fn ranges(&self) -> Vec<Interval> {
        let range = |(&low, &side)| Interval::between(low, low + (side as i64 - 1));
        self.corner.iter().zip(&self.sides).map(range).collect()
    }

    pub fn cells(&self) -> usize {
        self.sides.iter().product()
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.sides[self.sides.len() - 1]
    }

    pub fn rows(&self) -> usize {
        self.cells() / self.width()
    }

    /// How many rows a vector spans, given its entries but the last.
    pub fn rows_spanned(&self, vector: &[usize]) -> usize {
        let entries = vector.iter().zip(&self.sides).take(self.sides.len() - 1);
        entries.fold(0, |rows, (entry, side)| rows * side + entry)
    }

    pub fn index(&self, position: &[i64]) -> Option<usize> {
        let mut axes = position.iter().zip(&self.corner).zip(&self.sides);
        axes.try_fold(0, |index, ((&at, &low), &side)| {
            let offset = usize::try_from(at.checked_sub(low)?).ok()?;
            (offset < side).then(|| index * side + offset)
        })
    }

    /// Writes the position that has this index.
    pub fn locate(&self, mut index: usize, position: &mut [i64]) {
        for ((at, low), side) in position.iter_mut().zip(&self.corner).zip(&self.sides).rev() {
            *at = low + (index % side) as i64;
            index /= side;
        }
    }
}

/// Moves the offsets on to the next setting within `sides`. False after the last.
pub fn advance(offsets: &mut [usize], sides: &[usize]) -> bool {
    for (offset, &side) in offsets.iter_mut().zip(sides).rev() {
        *offset = if *offset + 1 < side { *offset + 1 } else { 0 };
        if *offset > 0 {
            return true;
        }
    }
    false
}
