//! Expressions of the rules as terms over integers and booleans alone, each with its range.
//!
//! Calls are inlined, lists are unrolled and constants are folded. Nothing here is shared with
//! the prover, so a solver's verdict on these terms is a second opinion.

mod algebra;
mod lists;
mod range;
mod term;
mod translator;

pub use lists::Item;
pub use range::Range;
pub use term::{Op, Term, Terms, repeated};
pub use translator::{Frame, Translator};
