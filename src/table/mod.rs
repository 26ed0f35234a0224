//! Outcomes, Grundy values and scores over boxes of integer positions, fast.
//!
//! A [`Plan`] picks a kernel from the shape of the moves. Every kernel gives exactly what a plain
//! search gives, or declines before it has shown anything.

mod abreast;
mod choice;
mod classes;
mod columns;
mod dense;
mod grid;
mod heaps;
mod many_steps;
mod moves;
mod plan;
mod rare_values;
mod rays;
mod reach;
mod run;
mod runs;
mod scores;
mod sieve;

mod steps;
mod sweep;
#[cfg(test)]
mod tests;
mod vector;

pub use heaps::Heaps;
pub use plan::{Plan, Span, Table};
pub use run::add_counts;
pub use runs::Runs;
pub use scores::{Entry, ScorePlan, ScoreTable};

use crate::rules::Outcome;

/// A cell holds a Grundy value, or one of these outcomes, or [`ILLEGAL`].
pub const LOSE: u32 = 0;
pub const WIN: u32 = 1;
pub const DRAW: u32 = 2;
/// The cell of an illegal position.
pub const ILLEGAL: u32 = u32::MAX;

/// The outcome that a legal cell of a table of outcomes stands for.
pub fn outcome(cell: u32) -> Outcome {
    match cell {
        LOSE => Outcome::Lose,
        DRAW => Outcome::Draw,
        _ => Outcome::Win,
    }
}

pub fn cell(outcome: Outcome) -> u32 {
    match outcome {
        Outcome::Lose => LOSE,
        Outcome::Draw => DRAW,
        Outcome::Win => WIN,
    }
}
