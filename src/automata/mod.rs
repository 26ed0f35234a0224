//! Decides statements about natural numbers by their digits. Knows nothing of games.
//!
//! A [`Formula`] of linear arithmetic with digit relations describes a set of tuples. Written one
//! above the other, most significant digit first, those tuples form a regular language (Büchi and
//! Bruyère). The [`Decider`] builds its least [`Automaton`], which is empty or yields a witness.

mod atoms;
mod automaton;
mod decider;
mod diagram;
mod distribution;
mod fibres;
mod formula;
mod linear;
mod machine;
mod minimise;
mod numeration;
#[cfg(test)]
mod tests;
mod window;

pub use automaton::Automaton;
pub use decider::Decider;
pub use distribution::{Distribution, Points};
pub use fibres::Fibres;
pub use formula::{Formula, Node, Relation, Test, with_stack};
pub use linear::{Assignment, Linear, Var};
pub use machine::Machine;
pub use numeration::Numeration;
pub use window::{DigitSum, Weights, Window};
