//! A table's values, whole or tallied.

use rustc_hash::FxHashMap;

use super::{Basis, Grid, Start, Worth};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::{Format, Fraction, Int};
use crate::rules::Interpreter;
pub use crate::table::ILLEGAL;

#[derive(Clone, Debug)]
pub struct Chart {
    /// The names that have ranges, outermost first.
    pub names: Vec<String>,
    /// One for each setting of all ranges but the last.
    pub rows: Vec<Row>,
    /// What the cells stand for. Some of these may not occur.
    pub palette: Vec<Worth>,
    pub basis: Basis,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The values of all ranges but the last.
    pub prefix: Vec<Int>,
    /// The last range's first value.
    pub first: Int,
    /// Places in the palette, or [`ILLEGAL`].
    pub cells: Vec<u32>,
}

/// How often each value occurs among the legal cells.
#[derive(Clone, Debug)]
pub struct Tally {
    pub counts: Vec<(Worth, Int)>,
    pub basis: Basis,
}

/// Gives a cell's value, or `None` for an illegal position.
pub type Cell<'a> = dyn FnMut(&Start) -> Result<Option<Worth>> + 'a;

#[derive(Default)]
pub(super) struct Palette {
    pub worths: Vec<Worth>,
    places: FxHashMap<Worth, u32>,
}

impl Palette {
    pub fn place(&mut self, worth: Worth) -> u32 {
        *self.places.entry(worth).or_insert_with_key(|worth| {
            self.worths.push(worth.clone());
            self.worths.len() as u32 - 1
        })
    }
}

/// Refuses at once a grid whose cells would not fit in memory.
pub fn check_size(grid: &Grid, budget: &Budget) -> Result<()> {
    let mut size = 0usize;
    grid.for_each_line(budget, &mut |line| {
        let length = usize::try_from(&line.length).unwrap_or(usize::MAX);
        size = size.saturating_add(length).saturating_add(size_of::<Row>());
        budget
            .fits_items::<u32>(size)
            .map_err(|error| error.help("`--summary` needs no memory for the cells"))
    })
}

/// Asks for each cell of the grid in turn. Returns the rows and their palette.
pub fn fill(grid: &Grid, budget: &Budget, cell: &mut Cell<'_>) -> Result<(Vec<Row>, Vec<Worth>)> {
    check_size(grid, budget)?;
    let (mut rows, mut palette) = (Vec::new(), Palette::default());
    let (mut interpreter, mut ticker) = (Interpreter::new(budget), budget.ticker());
    grid.for_each_line(budget, &mut |line| {
        let length = usize::try_from(&line.length).expect("the size was checked");
        let mut cells = Vec::with_capacity(length);
        for offset in 0..length {
            ticker.spend(8)?;
            let start = grid.start(&line, &line.first + Int::from(offset), &mut interpreter)?;
            cells.push(cell(&start)?.map_or(ILLEGAL, |worth| palette.place(worth)));
        }
        rows.push(Row { prefix: line.prefix, first: line.first, cells });
        Ok(())
    })?;
    Ok((rows, palette.worths))
}

/// As [`fill`], but only counts the values.
pub fn count(grid: &Grid, budget: &Budget, cell: &mut Cell<'_>) -> Result<Vec<(Worth, Int)>> {
    let (mut counts, mut palette) = (Vec::<u64>::new(), Palette::default());
    let (mut interpreter, mut ticker) = (Interpreter::new(budget), budget.ticker());
    grid.for_each_line(budget, &mut |line| {
        let length = u64::try_from(&line.length).ok().filter(|&length| length < 1 << 40);
        for offset in 0..length
            .ok_or_else(|| Error::out_of_reach("this table has too many cells to visit"))?
        {
            ticker.spend(8)?;
            if let Some(worth) =
                cell(&grid.start(&line, &line.first + Int::from(offset), &mut interpreter)?)?
            {
                let place = palette.place(worth) as usize;
                counts.resize(palette.worths.len(), 0);
                counts[place] += 1;
            }
        }
        Ok(())
    })?;
    Ok(palette.worths.into_iter().zip(counts.into_iter().map(Int::from)).collect())
}

/// Sorts values as they are shown: numbers ascending, then words in alphabetical order.
pub fn shown_order(shown: &str) -> impl Ord + use<> {
    let number = match shown.split_once('.') {
        Some((whole, decimals)) => {
            format!("{whole}{decimals}/1{}", "0".repeat(decimals.len())).parse::<Fraction>().ok()
        }
        None => shown.parse().ok(),
    };
    (number.is_none(), number, shown.to_owned())
}

impl Chart {
    pub fn tally(&self) -> Tally {
        let mut counts = vec![0u64; self.palette.len()];
        for &cell in self.rows.iter().flat_map(|row| &row.cells).filter(|&&cell| cell != ILLEGAL) {
            counts[cell as usize] += 1;
        }
        let counts = self.palette.iter().cloned().zip(counts.into_iter().map(Int::from)).collect();
        Tally { counts, basis: self.basis.clone() }
    }

    /// Each legal cell: the values of the ranged names, and its place in the palette.
    pub fn cells(&self) -> impl Iterator<Item = (Vec<Int>, usize)> {
        self.rows.iter().flat_map(move |row| {
            let legal = row.cells.iter().enumerate().filter(|&(_, &cell)| cell != ILLEGAL);
            legal.map(move |(offset, &cell)| {
                let values = row.prefix.iter().cloned().chain([&row.first + Int::from(offset)]);
                (values.take(self.names.len()).collect(), cell as usize)
            })
        })
    }

    /// The palette as text.
    pub fn labels(&self, format: &Format) -> Result<Vec<String>> {
        self.palette.iter().map(|worth| worth.show(format)).collect()
    }
}

impl Tally {
    /// The values that occur, in order. Those that the format shows alike are counted together.
    pub fn shown(&self, format: &Format) -> Result<Vec<(String, Int)>> {
        let mut merged: FxHashMap<String, Int> = FxHashMap::default();
        for (worth, count) in self.counts.iter().filter(|(_, count)| !count.is_zero()) {
            *merged.entry(worth.show(format)?).or_default() += count;
        }
        let mut counts: Vec<(String, Int)> = merged.into_iter().collect();
        counts.sort_by_cached_key(|(shown, _)| shown_order(shown));
        Ok(counts)
    }
}
