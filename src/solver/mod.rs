//! Takes a question, picks the cheapest sound method, and returns an answer with its status.

mod answer;
mod bindings;
mod chart;
mod consulting;
mod grid;
mod kernels;
mod lawful;
mod oracle;
mod query;
mod referee;
mod searching;
mod tabling;
mod theorems;
mod visiting;

pub use answer::{Answer, Basis, LISTED_MOVES, Status, Want, Worth};
pub use bindings::{Binding, Bindings, Bound, grouped_digits_warning};
pub use chart::{Chart, ILLEGAL, Row, Tally, shown_order};
pub use grid::Grid;
pub use lawful::{law, status};
use oracle::Oracle;
pub use query::{Method, Placed, Query, Start};
pub use referee::Referee;
use theorems::Theorems;

use crate::error::Result;

/// Answers any number of questions within one [`Query`], sharing the work among them.
pub struct Solver {
    query: Query,
    theorems: Theorems,
    oracle: Oracle,
}

impl Solver {
    pub fn new(query: &Query) -> Result<Self> {
        query.check()?;
        Ok(Self {
            query: query.clone(),
            theorems: Theorems::new(query),
            oracle: Oracle::new(query),
        })
    }

    pub fn answer(&mut self, start: &Start, want: Want) -> Result<Answer> {
        self.theorems.answer(start, want)?.map_or_else(|| self.oracle.answer(start, want), Ok)
    }

    /// The answer for each start, or the number of the first that fails, with its error.
    pub fn batch(
        &mut self,
        starts: &[Start],
        want: Want,
    ) -> Result<Vec<Answer>, (usize, crate::Error)> {
        let answers = starts
            .iter()
            .enumerate()
            .map(|(at, start)| self.answer(start, want).map_err(|error| (at, error)));
        answers.collect()
    }

    pub fn chart(&mut self, grid: &Grid) -> Result<Chart> {
        self.theorems.chart(grid)?.map_or_else(|| self.oracle.chart(grid), Ok)
    }

    pub fn tally(&mut self, grid: &Grid) -> Result<Tally> {
        self.theorems.tally(grid)?.map_or_else(|| self.oracle.tally(grid), Ok)
    }
}
