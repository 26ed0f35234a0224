//! Proposes laws. Nothing here is trusted: a guess is proved by `prove`, or stays a conjecture.

mod claims;
mod find;
pub mod formula;
mod grid;
pub mod hunt;
mod lesson;
mod scales;
mod settle;
#[cfg(test)]
mod tests;
mod trial;

pub use claims::claimed;
pub use find::{Wish, find};
pub use settle::{Settlement, settle};
