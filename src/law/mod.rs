//! What a law is, and the values and moves that it gives at any size.

pub mod digits;
mod form;
mod moves;
pub mod period;
pub mod sequence;
pub mod tabulate;
pub mod turn;

pub use form::{Evidence, Form, Law, Standing};
pub use moves::{Aim, Guide, Request};
pub use period::Period;
pub use sequence::Sequence;
pub use turn::count_moves;
