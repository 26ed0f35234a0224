//! Solves mathematical games exactly, from their rules.

#![allow(dead_code, unused_imports)]

mod api;
mod automata;
mod budget;
#[cfg(feature = "cli")]
mod cli;
mod error;
mod exact;
mod export;
mod families;
mod law;
mod parallel;
mod rules;
mod search;
mod shape;
mod solver;
mod table;

pub use api::{Race, Recurrence};
pub use budget::Budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use error::{Error, ErrorKind};
pub use rules::Quantity;
