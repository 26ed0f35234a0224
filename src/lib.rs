//! Solves mathematical games exactly, from their rules: who wins, how, with what chance and in
//! how many moves, at any size, with a proof.
//!
//! Load a [`Game`], make a [`Question`] of it, and ask. A [`Race`] or a [`Recurrence`] needs no game.
//!
//! ```
//! use whowins::{Game, Status};
//!
//! let game = Game::parse("param k >= 1; state n; move n - t for t in 1..k")?;
//! let answer = game.question("k=9 n=1e18+7").solve()?;
//! assert_eq!((answer.value(), answer.status()), ("win", Status::Proved));
//! assert_eq!(answer.best_move(), Some("n=1000000000000000000"));
//! # Ok::<(), whowins::Error>(())
//! ```

#![warn(missing_docs)]

#[cfg(test)]
mod agreement;
mod api;
mod attempt;
mod automata;
mod board;
mod budget;
mod chance;
#[cfg(feature = "cli")]
mod cli;
mod contest;
mod count;
mod data;
mod error;
mod exact;
mod export;
mod families;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod guess;
mod ir;
mod law;
mod parallel;
mod partisan;
mod plan;
mod prove;
#[doc(hidden)]
pub mod report;
mod rules;
mod search;
mod table;
mod value;

#[doc(hidden)]
pub use api::unstable;
pub use api::{Answer, Batch, Game, Law, Match, Move, Question, Race, Recurrence, Table, Verdict};
pub use budget::Budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{
    memory_budget, resident, run as run_command_line, run_with as run_command_line_with,
};
pub use error::{Advice, Error, ErrorKind, Place};
pub use export::Target;
pub use plan::{Method, Status};
pub use rules::Quantity;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualPage;
