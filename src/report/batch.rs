//! The solutions of many positions, a line for each.

use super::markup::{Align, Block, Page, Text, strong};
use super::solution::Solution;
use super::{numbers, position};
use crate::error::Result;
use crate::rules::Outcome;

/// The cells of one row, as text without style, so that a million rows stay small.
pub struct BatchRow([Box<str>; 3]);

/// Rows are aligned in blocks of this many.
const BLOCK: usize = 1000;

impl BatchRow {
    /// The position, its value, and a best move if there is a choice that matters.
    pub fn new(solution: &Solution) -> Result<Self> {
        let Solution { query, start, answer, .. } = solution;
        let has_choice = solution.outcome() != Some(Outcome::Lose)
            && answer.odds.as_ref().is_none_or(|odds| !odds.moves.is_empty());
        let best = answer.best.as_ref().filter(|_| has_choice).map(|best| solution.describe(best));
        let position = position::setting(query.rules(), &start.parts[0]);
        let cells =
            [position, numbers::short(&solution.value()?), best.unwrap_or_default().to_string()];
        Ok(Self(cells.map(String::into_boxed_str)))
    }

    pub fn pages(rows: &[Self]) -> impl Iterator<Item = Page> {
        let cells = |Self([position, value, best]): &Self| {
            vec![Text::from(&**position), strong(value), Text::from(&**best)]
        };
        rows.chunks(BLOCK).map(move |rows| {
            Block::Table(vec![Align::Left; 3], rows.iter().map(cells).collect()).into()
        })
    }
}
