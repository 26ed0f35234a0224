//! The public API: thin, lasting wrappers over the private modules.

mod guess;
mod race;

pub use guess::Recurrence;
pub use race::Race;
