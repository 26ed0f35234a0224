//! Values from the positions themselves: by canonical forms, a kernel or the board engine where one
//! serves, and else by the general search.

use super::answer::{Answer, Want};
use super::boards::Boards;
use super::chart::Tabulation;
use super::grid::Grid;
use super::kernels::{FromKernels, Positions, Scores};
use super::partisan::PartisanValues;
use super::query::{Placed, Query};
use super::searcher::Searcher;
use crate::error::Result;
use crate::rules::Interpreter;

pub struct Computation {
    pub query: Query,
    searcher: Searcher,
    kernels: Positions,
    scores: Scores,
    boards: Boards,
    partisan: Option<PartisanValues>,
}

impl Computation {
    pub fn new(query: &Query) -> Self {
        Self {
            query: query.clone(),
            searcher: Searcher::new(query),
            kernels: Positions::new(query),
            scores: Scores::new(query),
            boards: Boards::new(query),
            partisan: PartisanValues::new(query),
        }
    }

    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Answer> {
        if let Some(partisan) = &mut self.partisan
            && let Some(answer) = partisan.answer(placed, want)?
        {
            return Ok(answer);
        }
        if let Some(answer) = self.boards.answer(placed, want)? {
            return Ok(answer);
        }
        if let Some(answer) = self.scores.answer(placed, want)? {
            return Ok(answer);
        }
        self.kernels.answer(placed, want)?.map_or_else(|| self.searcher.answer(placed, want), Ok)
    }

    pub fn table<T: FromKernels>(&mut self, grid: &Grid) -> Result<T> {
        let by_search = |query: &Query| Self::new(query).cell_by_cell(grid);
        T::from_kernels(&self.query, grid, by_search)?.map_or_else(|| self.cell_by_cell(grid), Ok)
    }

    fn cell_by_cell<T: Tabulation>(&mut self, grid: &Grid) -> Result<T> {
        let Self { query, searcher, partisan, .. } = self;
        let mut interpreter = Interpreter::new(&query.budget);
        let values = T::tabulate(grid, &query.budget, &mut |start| {
            let placed = start.place_cell(query.rules(), &mut interpreter)?;
            let Some(placed) = placed else { return Ok(None) };
            let by_forms = partisan.as_mut().map(|partisan| partisan.answer(&placed, Want::Value));
            match by_forms.transpose()?.flatten() {
                Some(answer) => Ok(Some(answer.value)),
                None => searcher.value(&placed).map(Some),
            }
        })?;
        let basis = partisan.as_ref().and_then(PartisanValues::basis);
        Ok(T::new(grid, values, basis.unwrap_or_else(|| searcher.basis())))
    }
}
