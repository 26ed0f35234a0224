//! Games with a theorem of their own. Each theorem is stated and proved in its file.

pub mod blackout;
pub mod chase;
mod family;
pub mod hanoi;
pub mod piece;
pub mod race;
#[cfg(test)]
mod tests;
pub mod tree;

pub use family::{Family, Figure, Game, Theorem};
