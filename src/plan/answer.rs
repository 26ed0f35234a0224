//! Answers, and how they are known.

use std::fmt;
use std::sync::Arc;

use super::Odds;
use super::laws;
use crate::error::Result;
use crate::exact::{Format, Fraction, Int};
use crate::families::Theorem;
use crate::law::Law;
use crate::rules::{Outcome, Position};
use crate::search::PartMove;

/// The value of a position. Numbers sort first, and then the words in alphabetical order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Worth {
    Number(Fraction),
    /// A number known only in the format that was asked for: its digits, or its residue.
    Formatted(String),
    Outcome(Outcome),
    /// The length of a draw.
    None,
    /// An expected length.
    Infinite,
}

impl Worth {
    pub fn integer(n: impl Into<Int>) -> Self {
        Self::Number(Fraction::from(n.into()))
    }

    /// As `-q` prints it.
    pub fn show(&self, format: &Format) -> Result<String> {
        match self {
            Self::Number(number) => format.show(number),
            other => Ok(other.to_string()),
        }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Formatted(text) => out.write_str(text),
            Self::Outcome(outcome) => write!(out, "{outcome}"),
            Self::None => out.write_str("none"),
            Self::Infinite => out.write_str("infinite"),
        }
    }
}

/// How an answer is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Exactly, from the positions themselves.
    Computed,
    /// From a law proved for all sizes, or from a theorem in the manual.
    Proved,
    /// Between a guaranteed low and high.
    Bounded,
    /// From a law that fits a table and has no proof.
    Conjectured,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["computed", "proved", "bounded", "conjectured"][*self as usize])
    }
}

/// What an answer rests on. A variant that says `proved` must hold a `Proof` or a `Theorem`.
#[derive(Clone, Debug)]
pub enum Basis {
    /// `account` completes "computed by ...".
    Computed {
        method: &'static str,
        account: String,
    },
    /// `account` completes "bounded by ...". The digits are `as_asked`, or stand in for a fraction.
    Bounded {
        account: String,
        as_asked: bool,
    },
    /// Proved or conjectured, as the law is.
    Law(Arc<Law>),
    Theorem(Theorem),
}

impl Basis {
    pub fn status(&self) -> Status {
        match self {
            Self::Computed { .. } => Status::Computed,
            Self::Bounded { .. } => Status::Bounded,
            Self::Law(law) => laws::status(law),
            Self::Theorem(_) => Status::Proved,
        }
    }

    /// A word or two, for `--json`.
    pub fn method(&self) -> &str {
        match self {
            Self::Computed { method, .. } => method,
            Self::Bounded { .. } => "interval arithmetic",
            Self::Law(law) => law.method(),
            Self::Theorem(_) => "theorem",
        }
    }

    /// For people: what follows the status.
    pub fn account(&self) -> String {
        match self {
            Self::Computed { account, .. } | Self::Bounded { account, as_asked: true } => {
                format!("by {account}")
            }
            Self::Bounded { account, .. } => {
                format!("by {account}: the exact fraction is out of reach")
            }
            Self::Law(law) => laws::account(law),
            Self::Theorem(theorem) => format!("by {}", theorem.name()),
        }
    }
}

/// How much to find out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Value,
    BestMove,
    /// A best move, and the number of winning moves with the first [`LISTED_MOVES`] of them.
    WinningMoves,
}

pub const LISTED_MOVES: usize = 100;

#[derive(Clone, Debug)]
pub struct Answer {
    pub worth: Worth,
    pub basis: Basis,
    /// Who wins, where the worth does not say and it is known all the same.
    pub outcome: Option<Outcome>,
    /// The position that the moves start from. It may be empty if there are none.
    pub parts: Vec<Position>,
    pub best: Option<PartMove>,
    pub winning: Option<(Int, Vec<PartMove>)>,
    /// Only in a game of chance.
    pub odds: Option<Box<Odds>>,
    /// More for people to read, as a heading and its text.
    pub details: Vec<(&'static str, String)>,
}

impl Answer {
    pub fn new(worth: Worth, basis: Basis) -> Self {
        Self {
            worth,
            basis,
            outcome: None,
            parts: Vec::new(),
            best: None,
            winning: None,
            odds: None,
            details: Vec::new(),
        }
    }
}
