//! All that a front end needs to ask a question. The promised items are thin, lasting wrappers.

mod answers;
mod batch;
mod contest;
mod game;
mod judge;
mod numbers;
mod options;
mod play;
mod question;
mod race;
mod recurrence;
mod request;
mod typed;

pub use answers::{Answer, Law, Move, Table, Verdict};
pub use batch::Batch;
pub use game::Game;
pub use play::Match;
pub use question::Question;
pub use race::Race;
pub use recurrence::Recurrence;

/// What only whowins's own front ends use. It is no part of the promised API.
pub mod unstable {
    pub use super::contest::Contest;
    pub use super::game::is_binding;
    pub use super::judge::JudgeProblem;
    pub use super::numbers::{Numbers, integer};
    pub use super::options::{Binding, Options, target};
    pub use super::race::RaceRequest;
    pub use super::recurrence::Terms;
    pub use super::request::{Additions, Request};
    pub use crate::contest::{Execution, Fault, Program, StressOptions};
    pub use crate::data::{NamedText, decode};
    pub use crate::plan::Want;
    pub use crate::rules::Player;
    pub use crate::rules::limits::SOURCE_BYTES;
}
