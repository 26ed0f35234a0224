//! Takes a question, picks the cheapest sound method, and returns an answer with its status.

mod answer;
mod batch;
mod bindings;
mod chance;
mod chart;
mod count;
mod estimate;
mod grid;
mod kernels;
mod laws;
mod oracle;
mod query;
mod referee;
mod searcher;
mod theorems;
mod visitor;

pub use answer::{Answer, Basis, LISTED_MOVES, Status, Want, Worth};
pub use bindings::{Binding, Bindings, Bound, grouped_digits_warning};
use chance::ChanceSolver;
pub use chance::Odds;
pub use chart::{Chart, ILLEGAL, Row, Tally, shown_order};
pub use count::{Census, Count};
pub use grid::Grid;
#[cfg(test)]
pub use laws::Reading;
pub use laws::{law, status};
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
    /// Takes all questions about a game of chance.
    chance: Option<ChanceSolver>,
}

impl Solver {
    pub fn new(query: &Query) -> Result<Self> {
        query.check()?;
        Ok(Self {
            query: query.clone(),
            theorems: Theorems::new(query),
            oracle: Oracle::new(query),
            chance: query.rules().traits.chance.then(|| ChanceSolver::new(query)),
        })
    }

    pub fn answer(&mut self, start: &Start, want: Want) -> Result<Answer> {
        if let Some(chance) = &self.chance {
            let answers = chance.batch(std::slice::from_ref(start), want);
            return Ok(answers.map_err(|(_, error)| error)?.remove(0));
        }
        self.theorems.answer(start, want)?.map_or_else(|| self.oracle.answer(start, want), Ok)
    }

    pub fn chart(&mut self, grid: &Grid) -> Result<Chart> {
        chart::check_size(grid, &self.query.budget)?;
        if let Some(chance) = &self.chance {
            return chance.chart(grid);
        }
        self.theorems.chart(grid)?.map_or_else(|| self.oracle.chart(grid), Ok)
    }

    pub fn tally(&mut self, grid: &Grid) -> Result<Tally> {
        if let Some(chance) = &self.chance {
            return Ok(chance.chart(grid)?.tally());
        }
        self.theorems.tally(grid)?.map_or_else(|| self.oracle.tally(grid), Ok)
    }
}
