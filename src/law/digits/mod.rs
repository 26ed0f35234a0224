//! Laws with no short formula, as automata.

mod learn;
#[cfg(test)]
mod tests;

pub use learn::learn;
