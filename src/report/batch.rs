//! The solutions of many positions, a line for each.

use serde::Serialize;

use super::markup::{Align, Block, Page, Text, strong};
use super::solution::Solution;
use super::view::{Report, Screen};
use super::{numbers, position};
use crate::data::at_line;
use crate::error::{Error, Result};
use crate::rules::Outcome;

pub struct BatchReport {
    /// What messages call the file.
    pub(crate) name: String,
    /// Each solution, after its line in the file.
    pub(crate) rows: Vec<(usize, Solution)>,
}

impl BatchReport {
    /// Shows each row in turn. An error names its line.
    pub fn each<'a, T>(
        &'a self,
        show: impl Fn(&'a Solution) -> Result<T>,
    ) -> impl Iterator<Item = Result<T>> {
        self.rows.iter().map(move |(line, solution)| {
            show(solution).map_err(|error| at_line(&self.name, *line, error))
        })
    }
}

impl Report for BatchReport {
    fn page(&self, _: &Screen) -> Result<Page> {
        let rows = self.each(row).collect::<Result<_>>()?;
        Ok(Block::Table(vec![Align::Left; 3], rows).into())
    }

    fn bare(&self) -> Result<String> {
        self.each(Solution::bare).collect()
    }

    fn json(&self) -> Result<impl Serialize> {
        self.each(Solution::json).collect::<Result<Vec<_>>>()
    }

    fn caveat(&self) -> Option<Error> {
        self.rows.iter().find_map(|(_, solution)| solution.caveat())
    }
}

/// The position, its value, and a best move if there is a choice that matters.
fn row(solution: &Solution) -> Result<Vec<Text>> {
    let Solution { query, start, answer, .. } = solution;
    let has_choice = solution.outcome() != Some(Outcome::Lose)
        && answer.odds.as_ref().is_none_or(|odds| !odds.moves.is_empty());
    let best = answer.best.as_ref().filter(|_| has_choice);
    Ok(vec![
        position::setting(query.rules(), &start.parts[0]).into(),
        strong(numbers::short(&solution.value()?)),
        best.map(|best| solution.describe(best)).unwrap_or_default(),
    ])
}
