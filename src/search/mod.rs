//! Any game, solved by visiting the positions that a start can reach.

mod batch;
pub mod components;
mod descent;
pub mod edge;
pub mod explorer;
mod forms;
mod generator;
mod grundy;
mod interner;
mod key;
mod loopy;
mod machine;
mod moves;
mod outcomes;
mod picker;
mod retrograde;
mod score;
mod solver;
mod sums;
#[cfg(test)]
mod tests;
mod timed;

pub use forms::FormSearch;
pub use generator::Engine;
pub use picker::{MovePicker, PartMove, Rank, identity};
pub use score::{Score, sign};
pub use solver::Search;
