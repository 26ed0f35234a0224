//! Partisan games in canonical form, as in Conway's theory. Knows nothing of rules.
//!
//! Two games have the same value exactly when their canonical forms are the same, so forms are
//! numbered and compared by number. A form may be as deep as memory allows: nothing here recurses.
//! Side 0 is Left and side 1 is Right.
//!
//! The theorems that are used by name are in A. N. Siegel, *Combinatorial Game Theory* (2013),
//! chapter II.

mod arithmetic;
mod atomic;
mod canonical;
mod class;
mod forms;
mod notation;
mod order;
mod sum;
#[cfg(test)]
mod tests;
mod thermograph;
mod up_star;

pub use arithmetic::Imported;
pub use class::Class;
pub use forms::{Form, Forms, ZERO};
pub use notation::nimber;
pub use sum::Sum;
pub use thermograph::Thermograph;
