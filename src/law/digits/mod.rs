//! Laws as automata: the moves that they recommend at any size, and laws with no short formula.

mod learn;
mod moves;
#[cfg(test)]
mod tests;

pub use learn::learn;
pub use moves::Moves;
