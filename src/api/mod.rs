//! The public API: thin, lasting wrappers over the private modules.

mod answers;
mod game;
mod guess;
mod question;
mod race;

pub use answers::{Answer, Law, Table, Verdict};
pub use game::Game;
pub use guess::Recurrence;
pub use question::Question;
pub use race::Race;
