//! What a law says, and the values that it gives at any size.

mod form;
pub mod period;
mod period_claims;
mod proposition;
pub mod sequence;
pub mod turn;

pub use form::{Form, fraction};
pub use period::Period;
pub use proposition::Proposition;
pub use sequence::Sequence;
pub use turn::count_moves;
