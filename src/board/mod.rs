//! Search on boards: positions that keep their shape, and whose cells have few values.
//!
//! The rules are grounded, whether the board is a grid, a flat list or the bits of an integer. A
//! position is then a few machine words and a move two masks. Symmetries and independent regions are
//! found in the ground rules. At anything unusual the engine declines, and the general search answers.

mod bits;
mod digits;
mod effect;
mod evaluator;
mod game;
mod ground;
mod layout;
mod pattern;
mod potential;
mod puzzle;
mod regions;
mod search;
mod shared;
mod solver;
mod symbol;
mod symmetry;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use bits::Wide;
use ground::Ground;
use solver::Packed;
pub use solver::Solver;

use crate::budget::Budget;
use crate::rules::{Rules, Value};

/// A quick test that rules out most games which [`solver`] would refuse.
pub fn may_suit(rules: &Rules, position: &[Value]) -> bool {
    let traits = rules.traits;
    !(traits.chance || traits.scored || traits.splits)
        && layout::Layout::new(rules, position, 0).is_some()
}

/// A solver for the positions that have the parameters and the shape of this legal setting.
pub fn solver(rules: &Arc<Rules>, setting: &[Value], budget: &Budget) -> Option<Box<dyn Solver>> {
    may_suit(rules, &rules.position_of(setting)).then_some(())?;
    let ground = Ground::new(rules, setting, budget)?;
    match ground.mover.layout.width() {
        ..=64 => Packed::<u64>::boxed(ground, setting, budget),
        65..=128 => Packed::<u128>::boxed(ground, setting, budget),
        _ => Packed::<Wide>::boxed(ground, setting, budget),
    }
}
