//! Answers in the forms that front ends show: bare values, JSON, marked-up pages and pictures.
//!
//! Only whowins's own front ends use this module. It is no part of the promised API.

mod batch;
pub(crate) mod board;
mod catalogue;
mod code;
mod contest;
mod count;
mod explanation;
mod groups;
mod html;
mod json;
mod law;
mod markup;
mod numbers;
mod odds;
mod outline;
mod partisan;
mod picture;
pub(crate) mod play;
pub(crate) mod position;
mod problem;
mod race;
mod recurrence;
mod solution;
mod summary;
mod table;
mod verdict;
mod view;
mod words;

pub use batch::BatchRow;
pub use catalogue::{GameList, JudgeOutput, ProblemList, RulesText};
pub use code::Code;
pub use contest::{RunOutput, StressReport};
pub use count::CountReport;
pub use explanation::Explanation;
pub use groups::Groups;
pub use law::{LawReport, NoLaw};
#[cfg(feature = "cli")]
pub(crate) use markup::text;
pub use markup::{Align, Block, Page, Rgb, Style, Text, aligned, code, faint, strong};
pub use outline::{Outline, Vocabulary};
pub use problem::Problem;
pub use race::RaceReport;
pub use recurrence::RecurrenceReport;
pub use solution::Solution;
pub use summary::{Losses, Numerals, Summary};
pub use table::{SavedTable, TableReport};
pub use verdict::Verdicts;
pub use view::{Report, Screen};

pub(crate) use crate::error::{abridged, quotable};
