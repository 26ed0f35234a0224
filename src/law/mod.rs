//! Laws: `guess` proposes, `prove` checks, and a [`Law`] gives values and moves at any size.

mod claims;
pub mod count;
pub mod digits;
mod find;
mod form;
mod grid;
mod guess;
mod hunt;
mod lesson;
mod moves;
mod period;
pub mod prove;
mod scales;
mod sequence;
mod settle;
mod symbolic;
mod tabulate;
#[cfg(test)]
mod tests;
mod trial;
mod turn;

pub use claims::claimed;
pub use find::{Wish, find};
pub use form::{Evidence, Form, Law, Standing};
pub use moves::{Aim, Guide, Request};
pub use period::Period;
pub use sequence::Sequence;
pub use settle::{Settlement, settle};
pub use turn::count_moves;
