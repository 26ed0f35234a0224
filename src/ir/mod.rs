//! Rules specialised for their parameters: integer terms with ranges, and the moves made of them.
//!
//! The [`Specialiser`] folds constants, inlines calls and unrolls lists. The kernels, the counts
//! and exported code all read its [`Terms`]. The prover's translation of the rules is a separate
//! one, so a solver's verdict on these terms is a second opinion.
//!
//! [`Steps`] and [`TakeAndBreak`] are recognised in terms, so the wording of the rules does not
//! matter. Whatever cannot be shown is declined.

mod algebra;
mod builtins;
mod facts;
mod game;
mod line;
mod lists;
mod loops;
mod node;
mod operator;
mod partial;
mod segments;
mod slopes;
mod specialise;
mod steps;
mod take_and_break;
mod terms;
#[cfg(test)]
mod tests;
mod windows;

pub use game::{Game, Status, parameters_are_legal};
pub use line::{Effect, Line};
pub use node::{Node, Sum, Table, Term};
pub use operator::{Binary, on_words};
pub use partial::Partial;
pub use specialise::{Reader, Specialiser};
pub use steps::{Ray, Steps};
pub use take_and_break::TakeAndBreak;
pub use terms::Terms;
pub use windows::{End, Evaluator, WindowGame};
