//! A table's values, whole or tallied.

use rustc_hash::FxHashMap;

use super::answer::Basis;
use super::grid::{Grid, Size};
use super::query::Start;
use super::thresholds::{CELL_TIME, HOPELESS, KERNEL_CELL_TIME};
use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::{Format, Fraction, Int};
use crate::rules::Interpreter;
pub use crate::table::ILLEGAL;
use crate::value::GameValue;

/// Neither more memory nor a tally helps a table with more cells.
const MOST_CELLS: f64 = HOPELESS / KERNEL_CELL_TIME;

#[derive(Clone, Debug)]
pub struct Chart {
    /// The names that have ranges, outermost first.
    pub names: Vec<String>,
    /// One for each setting of all ranges but the last.
    pub rows: Vec<Row>,
    /// What the cells stand for. Some of these may not occur.
    pub palette: Vec<GameValue>,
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
    pub counts: Vec<(GameValue, Int)>,
    pub basis: Basis,
}

/// Gives a cell's value, or `None` for an illegal position.
pub type Cell<'a> = dyn FnMut(&Start) -> Result<Option<GameValue>> + 'a;

/// What is kept of a table: all of it in a [`Chart`], or only a [`Tally`].
pub trait Tabulation: Sized {
    /// All but the basis, which is known only after the last cell.
    type Values;

    /// Asks for each cell of the grid in turn.
    fn tabulate(grid: &Grid, budget: &Budget, cell: &mut Cell<'_>) -> Result<Self::Values>;
    fn new(grid: &Grid, values: Self::Values, basis: Basis) -> Self;
    fn of_chart(chart: Chart) -> Self;
}

#[derive(Default)]
pub(super) struct Palette {
    pub values: Vec<GameValue>,
    places: FxHashMap<GameValue, u32>,
}

impl Palette {
    pub fn place(&mut self, value: GameValue) -> u32 {
        *self.places.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

/// Refuses at once a grid whose cells would not fit in memory.
pub fn check_size(grid: &Grid, budget: &Budget) -> Result<()> {
    let Size { cells, .. } = grid.size(&mut Interpreter::new(budget));
    if cells > MOST_CELLS {
        return Err(Error::out_of_reach(format!(
            "no memory holds a table of about {cells:.0e} cells"
        ))
        .help("use smaller ranges, or ask for a count, which needs no table"));
    }
    let mut size = 0usize;
    grid.for_each_line(budget, &mut |line| {
        let length = usize::try_from(&line.length).unwrap_or(usize::MAX);
        size = size.saturating_add(length).saturating_add(size_of::<Row>());
        budget.fits_items::<u32>(size).map_err(|error| error.advise(Advice::Summary))
    })
}

/// Asks for each cell of the grid in turn. Returns the rows and their palette.
pub fn fill(
    grid: &Grid,
    budget: &Budget,
    cell: &mut Cell<'_>,
) -> Result<(Vec<Row>, Vec<GameValue>)> {
    check_size(grid, budget)?;
    let (mut rows, mut palette) = (Vec::new(), Palette::default());
    let (mut interpreter, mut ticker) = (Interpreter::new(budget), budget.ticker());
    grid.for_each_line(budget, &mut |line| {
        let length = usize::try_from(&line.length).expect("the size was checked");
        let mut cells = Vec::with_capacity(length);
        for offset in 0..length {
            ticker.spend(8)?;
            let start = grid.start(&line, &line.first + Int::from(offset), &mut interpreter)?;
            cells.push(cell(&start)?.map_or(ILLEGAL, |value| palette.place(value)));
        }
        rows.push(Row { prefix: line.prefix, first: line.first, cells });
        Ok(())
    })?;
    Ok((rows, palette.values))
}

impl Tabulation for Chart {
    type Values = (Vec<Row>, Vec<GameValue>);

    fn tabulate(grid: &Grid, budget: &Budget, cell: &mut Cell<'_>) -> Result<Self::Values> {
        fill(grid, budget, cell)
    }

    fn new(grid: &Grid, (rows, palette): Self::Values, basis: Basis) -> Self {
        Self { names: grid.axis_names(), rows, palette, basis }
    }

    fn of_chart(chart: Chart) -> Self {
        chart
    }
}

impl Tabulation for Tally {
    type Values = Vec<(GameValue, Int)>;

    fn tabulate(grid: &Grid, budget: &Budget, cell: &mut Cell<'_>) -> Result<Self::Values> {
        let mut interpreter = Interpreter::new(budget);
        if grid.size(&mut interpreter).cells * CELL_TIME > HOPELESS {
            return Err(Error::out_of_reach("this table has too many cells to visit"));
        }
        let mut counts = Vec::<u64>::new();
        let mut palette = Palette::default();
        grid.for_each_cell(budget, &mut |start| {
            if let Some(value) = cell(&start)? {
                let place = palette.place(value) as usize;
                counts.resize(palette.values.len(), 0);
                counts[place] += 1;
            }
            Ok(())
        })?;
        Ok(palette.values.into_iter().zip(counts.into_iter().map(Int::from)).collect())
    }

    fn new(_: &Grid, counts: Self::Values, basis: Basis) -> Self {
        Self { counts, basis }
    }

    fn of_chart(chart: Chart) -> Self {
        chart.tally()
    }
}

/// The table from a method that may not know every cell. `None` if it lacks a legal one.
pub fn tabulate_all<T: Tabulation>(
    grid: &Grid,
    budget: &Budget,
    known: &mut Cell<'_>,
) -> Result<Option<T::Values>> {
    let mut interpreter = Interpreter::new(budget);
    let mut lacks_a_cell = false;
    let values = T::tabulate(grid, budget, &mut |start| {
        let value = known(start)?;
        lacks_a_cell =
            value.is_none() && start.place_cell(&grid.rules, &mut interpreter)?.is_some();
        if lacks_a_cell { Err(Error::out_of_reach("a cell is not covered")) } else { Ok(value) }
    });
    if lacks_a_cell { Ok(None) } else { values.map(Some) }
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
        self.palette.iter().map(|value| value.show(format)).collect()
    }
}

impl Tally {
    /// The values that occur, in order. Those that the format shows alike are counted together.
    pub fn shown(&self, format: &Format) -> Result<Vec<(String, Int)>> {
        let mut merged: FxHashMap<String, Int> = FxHashMap::default();
        for (value, count) in self.counts.iter().filter(|(_, count)| !count.is_zero()) {
            *merged.entry(value.show(format)?).or_default() += count;
        }
        let mut counts: Vec<(String, Int)> = merged.into_iter().collect();
        counts.sort_by_cached_key(|(shown, _)| shown_order(shown));
        Ok(counts)
    }
}
