//! Proposes laws. Nothing here is trusted: `prove` proves a guess, or tests it as a conjecture.

mod automata;
mod choices;
mod claims;
mod columns;
mod curves;
mod find;
mod formula;
mod formulas;
mod learner;
mod lineup;
mod lists;
mod miss;
mod periods;
mod polynomial;
mod ratios;
mod recurrences;
mod recursions;
mod restate;
mod scopes;
mod settle;
mod smooth;
mod staircases;
mod stand_in;
mod strategy;
mod stretches;
#[cfg(test)]
mod tests;
mod verifier;

pub use claims::claimed;
pub use find::{Goal, find};
pub use settle::{Settlement, settle};
pub use strategy::strategy;
