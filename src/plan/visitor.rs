//! The methods that compute values from the positions themselves.

use super::kernels::Positions;
use super::kernels::Tables;
use super::searcher::Searcher;
use super::{Answer, Basis, Chart, Grid, Placed, Query, Start, Tally, Want, Worth, chart};
use crate::error::Result;
use crate::rules::Interpreter;

pub struct Visitor {
    query: Query,
    interpreter: Interpreter,
    searcher: Searcher,
    positions: Positions,
}

impl Visitor {
    pub fn new(query: &Query) -> Self {
        Self {
            query: query.clone(),
            interpreter: Interpreter::new(&query.budget),
            searcher: Searcher::new(query),
            positions: Positions::new(query),
        }
    }

    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Answer> {
        if let Some(answer) = self.positions.answer(placed, want)? {
            return Ok(answer);
        }
        self.searcher.answer(placed, want)
    }

    pub fn chart(&mut self, grid: &Grid) -> Result<Chart> {
        let search = |query: &Query| Self::new(query).chart_by_cell(grid);
        let chart = Tables::chart(&self.query, grid, search)?;
        chart.map_or_else(|| self.chart_by_cell(grid), Ok)
    }

    pub fn tally(&mut self, grid: &Grid) -> Result<Tally> {
        let search = |query: &Query| Self::new(query).tally_by_cell(grid);
        let tally = Tables::tally(&self.query, grid, search)?;
        tally.map_or_else(|| self.tally_by_cell(grid), Ok)
    }

    fn chart_by_cell(&mut self, grid: &Grid) -> Result<Chart> {
        let budget = self.query.budget.clone();
        let (rows, palette) = chart::fill(grid, &budget, &mut |start| self.cell(start))?;
        Ok(Chart { names: grid.axis_names(), rows, palette, basis: self.basis() })
    }

    fn tally_by_cell(&mut self, grid: &Grid) -> Result<Tally> {
        let budget = self.query.budget.clone();
        let counts = chart::count(grid, &budget, &mut |start| self.cell(start))?;
        Ok(Tally { counts, basis: self.basis() })
    }

    fn cell(&mut self, start: &Start) -> Result<Option<Worth>> {
        let placed = start.place_cell(self.query.rules(), &mut self.interpreter)?;
        placed.map(|placed| self.searcher.worth(&placed)).transpose()
    }

    fn basis(&self) -> Basis {
        self.searcher.basis()
    }
}
