//! Answers, and how they are known.

use std::fmt;
use std::sync::Arc;

use super::chance::Odds;
use super::laws;
use crate::error::Result;
use crate::exact::Int;
use crate::families::Theorem;
use crate::partisan::{Class, Form, Forms, Thermograph};
use crate::prove::Law;
use crate::rules::{Outcome, Position};
use crate::search::PartMove;
use crate::value::GameValue;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Want {
    Value,
    BestMove,
    /// A best move, and the number of winning moves with the first [`LISTED_MOVES`] of them.
    WinningMoves,
}

pub const LISTED_MOVES: usize = 100;

/// Stands for the best move where there is one, but it is not known.
pub const UNKNOWN_MOVE: &str = "the law gives the value, but not the move";

#[derive(Clone, Debug)]
pub struct Answer {
    pub value: GameValue,
    pub basis: Basis,
    /// Who wins, where the value does not say and it is known all the same.
    pub outcome: Option<Outcome>,
    /// The position that the moves start from. It may be empty if there are none.
    pub parts: Vec<Position>,
    pub best: Option<PartMove>,
    pub winning: Option<(Int, Vec<PartMove>)>,
    /// Only in a game of chance.
    pub odds: Option<Box<Odds>>,
    /// Only beside a partisan value, if moves are wanted.
    pub partisan: Option<Box<Partisan>>,
    /// More for people to read, as a heading and its text.
    pub details: Vec<(&'static str, String)>,
}

impl Answer {
    pub fn new(value: GameValue, basis: Basis) -> Self {
        Self {
            value,
            basis,
            outcome: None,
            parts: Vec::new(),
            best: None,
            winning: None,
            odds: None,
            partisan: None,
            details: Vec::new(),
        }
    }
}

/// What is known of a position whoever is to move.
#[derive(Clone, Debug)]
pub struct Partisan {
    pub class: Class,
    /// A best move for the player who is not to move.
    pub other_best: Option<PartMove>,
    /// `None` if the answer needed no canonical form.
    pub appraisal: Option<Appraisal>,
}

#[derive(Clone, Debug)]
pub struct Appraisal {
    /// The canonical form, or its beginning.
    pub form: String,
    pub thermograph: Arc<Thermograph>,
}

impl Appraisal {
    pub fn of(forms: &mut Forms, form: Form, characters: usize) -> Result<Self> {
        Ok(Self { form: forms.beginning(form, characters)?, thermograph: forms.thermograph(form)? })
    }
}
