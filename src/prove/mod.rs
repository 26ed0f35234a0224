//! Checks laws. Nothing outside this folder can make a [`Proof`], or a [`Law`] that is proved.
//!
//! A law is proved when the game is shown to end (`termination`) and the law reproduces itself
//! across one move (`outcomes`, `numbers`, `scores`), both for all settings at once by automata.
//! `cycles` does without the end, and `cases` and `sandwich` reduce a claim to others.

mod cases;
pub mod conjecture;
mod cycles;
mod deduction;
mod establish;
mod evidence;
mod exhaustion;
mod family;
#[cfg(test)]
mod fixtures;
mod goal;
mod induction;
mod law;
mod lists;
mod measure;
mod moves;
mod numbers;
mod outcomes;
mod parameters;
mod period;
mod proof;
mod prover;
mod sandwich;
mod scores;
mod strategy;
pub mod symbolic;
mod tabulator;
mod termination;
#[cfg(test)]
mod tests;
mod valuation;

pub use establish::By;
pub use evidence::Evidence;
pub use exhaustion::{Exhaustion, probe};
pub use goal::scope_of;
pub use law::{Law, Standing};
pub use lists::{MOST_STATES, Rewriting, StringAutomaton, Word};
pub use moves::{Aim, Guide, Request};
pub use period::Periodicity;
pub use proof::{Counterexample, Judgement, Proof};
pub use prover::Prover;
pub use strategy::Strategy;
pub use valuation::{Valuation, Values};

pub use tabulator::Tabulator;
