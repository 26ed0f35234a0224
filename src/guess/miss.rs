//! Why a guesser ended without a law.

use std::fmt;

use crate::attempt::Attempt;
use crate::budget::Budget;
use crate::error::Error;
use crate::prove::Law;

/// How a guesser ends. One that can also prove leaves a conjecture with its verifier.
pub type Found = Result<Law, Miss>;

#[derive(Debug)]
pub enum Miss {
    /// The guesser is not made for these rules or this scope.
    NotApplicable,
    /// No law of the scope can be proved, for this reason, and only a proved one will do.
    BeyondProver(String),
    /// Some positions are drawn or endless, so the quantity has no value there.
    NoValue,
    NoPeriod {
        heaps: usize,
    },
    /// With the extent of the table.
    NoFormula(String),
    /// The items of a list are independent, but the Grundy value of one has no proved formula.
    NoHeapLaw,
    NoStretches,
    NoRecurrence,
    NoRecursion,
    NoRatio,
    NoAutomaton,
    NoStringAutomaton,
    /// A law fits a table of this extent, but has no proof.
    Unproved(String),
    /// A law fits, but too little speaks for it, for this reason.
    Unsupported(String),
    /// The budget ended, or the rules have an error.
    Interrupted(Error),
}

/// Runs a guesser, and notes in the budget's log how it ended.
pub fn logged(method: &'static str, budget: &Budget, guess: impl FnOnce() -> Found) -> Found {
    let mut miss = Miss::NotApplicable;
    let attempt = budget.attempt(method, || {
        match guess() {
            Ok(law) => return Ok(Some(law)),
            Err(reason) => miss = reason,
        }
        match &miss {
            Miss::NotApplicable => Ok(None),
            Miss::Interrupted(error) => Err(error.clone()),
            miss => Err(Error::out_of_reach(miss.to_string())),
        }
    });
    attempt.ok().and_then(Attempt::done).ok_or(miss)
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotApplicable => write!(out, "no method applies to these free names"),
            Self::BeyondProver(reason) => write!(out, "{reason}"),
            Self::NoValue => {
                write!(
                    out,
                    "some positions have no such value, as when they are drawn, or it is no integer"
                )
            }
            Self::NoPeriod { heaps } => write!(out, "no period shows in the first {heaps} heaps"),
            Self::NoFormula(extent) => {
                write!(out, "no formula that holds further out fits the {extent}")
            }
            Self::NoHeapLaw => {
                write!(out, "the items are independent, but no formula for one was proved")
            }
            Self::NoStretches => write!(out, "the losing positions do not recur at growing scales"),
            Self::NoRecurrence => {
                write!(out, "no linear recurrence that holds further out fits the first terms")
            }
            Self::NoRecursion => write!(out, "no short recursion on smaller positions was found"),
            Self::NoRatio => write!(out, "no ratio of small polynomials fits"),
            Self::NoStringAutomaton => write!(out, "no small automaton on the letters was found"),
            Self::NoAutomaton => {
                write!(out, "no automaton on the digits was found")
            }
            Self::Unproved(extent) => write!(out, "a law fits, but has no proof, for the {extent}"),
            Self::Unsupported(reason) => {
                write!(out, "a law fits, but it is too little tested for a conjecture: {reason}")
            }
            Self::Interrupted(error) => write!(out, "{}", error.message()),
        }
    }
}
