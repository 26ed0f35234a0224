//! What kind of moves a game has, once its parameters are fixed.
//!
//! [`Game`] restates the rules in integer [`Terms`], with constants folded, calls inlined and
//! small loops unrolled. [`Steps`] and [`TakeAndBreak`] are recognised in that form, so the
//! wording of the rules does not matter. Whatever cannot be shown is declined with `None`.

mod game;
mod interval;
mod lists;
mod operator;
mod segments;
mod specialise;
mod steps;
mod take_and_break;
mod term;
#[cfg(test)]
mod tests;

pub use game::{Effect, Game, Line, Status, parameters_are_legal};
pub use interval::Interval;
pub use operator::{Binary, Unary};
pub use steps::{Ray, Steps};
pub use take_and_break::TakeAndBreak;
pub use term::{Node, Term, Terms};
