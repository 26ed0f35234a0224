//! The rules as formulas: evaluation with unknowns in place of numbers.
//!
//! Everything here is exact or refused. An expression becomes a formula that holds for precisely
//! the settings in which the interpreter would find it true, together with a formula for those
//! in which the interpreter would fail.

mod algebra;
mod bounds;
mod builtins;
mod digits;
mod division;
mod evaluator;
mod limits;
mod lists;
mod model;
mod piecewise;
mod queries;
mod relifting;
mod symbol;
#[cfg(test)]
mod tests;
mod turn;
mod unknown;

pub use bounds::StatedBounds;
pub use limits::or_without_limits;
pub use model::{Model, Target, leaves, numeration_for};
pub use piecewise::{Guarded, Piecewise};
pub use symbol::Symbol;
pub use turn::{Branch, Step, Turn};
pub use unknown::Unknown;
