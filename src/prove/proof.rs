//! The argument that a claim or a law holds. Only this folder can make one.

use std::sync::Arc;

use super::goal::Goal;
use super::lists::StringLaw;
use super::termination::Ranking;
use crate::rules::Value;

#[derive(Clone, Debug)]
pub struct Proof {
    method: String,
    lines: Vec<String>,
    /// What was proved, if that was a single claim.
    goal: Option<Arc<Goal>>,
    /// Whether it shows the value of each position that it is about. A proof of `lose iff` does so
    /// only if it also shows that none of them is drawn.
    gives_values: bool,
    /// Whether it shows that all play from those positions ends.
    shows_end: bool,
    /// Where play may not end: a rank that the winner can lower from each lost position to the next.
    rank_of_losses: Option<Arc<Ranking>>,
    /// Whether it is only about settings that satisfy the `given` lines.
    assumes_given: bool,
    /// The automaton that was checked, if the proof is of one for strings.
    strings: Option<Arc<StringLaw>>,
}

#[derive(Clone, Debug)]
pub enum Judgement<T = Proof> {
    Proved(T),
    Refuted(Counterexample),
    /// Why the claim is neither proved nor refuted.
    Unknown(String),
}

/// A setting, of all variables, that a claim is about and in which it is false.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub setting: Vec<Value>,
    /// Whether it is known to come first: by the largest absolute value, then in dictionary order.
    pub is_smallest: bool,
}

impl<T> Judgement<T> {
    /// Goes on from what is proved, and passes any other judgement through.
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Judgement<U>) -> Judgement<U> {
        match self {
            Self::Proved(proved) => next(proved),
            Self::Refuted(found) => Judgement::Refuted(found),
            Self::Unknown(reason) => Judgement::Unknown(reason),
        }
    }

    pub fn proved(self) -> Option<T> {
        if let Self::Proved(proved) = self { Some(proved) } else { None }
    }
}

impl Proof {
    pub(super) fn new(method: &str, lines: Vec<String>) -> Self {
        let method = method.to_owned();
        Self {
            method,
            lines,
            goal: None,
            gives_values: false,
            shows_end: false,
            rank_of_losses: None,
            assumes_given: false,
            strings: None,
        }
    }

    pub(super) fn about(self, goal: &Goal, gives_values: bool) -> Self {
        let assumes_given = goal.assumes_given;
        Self { goal: Some(Arc::new(goal.clone())), gives_values, assumes_given, ..self }
    }

    pub(super) fn of_strings(self, checked: &Arc<StringLaw>) -> Self {
        Self { strings: Some(Arc::clone(checked)), ..self }
    }

    pub(super) fn strings(&self) -> Option<&StringLaw> {
        self.strings.as_deref()
    }

    pub(super) fn showing_end(self, shows_end: bool) -> Self {
        Self { shows_end, ..self }
    }

    pub(super) fn ranking_losses(self, rank_of_losses: Option<Arc<Ranking>>) -> Self {
        Self { rank_of_losses, ..self }
    }

    pub(super) fn ranked_as(self, other: &Self) -> Self {
        self.ranking_losses(other.rank_of_losses.clone())
    }

    pub(super) fn rank_of_losses(&self) -> Option<&Arc<Ranking>> {
        self.rank_of_losses.as_ref()
    }

    /// The same argument, for no more settings than another one that it goes with.
    pub(super) fn within(self, other: &Self) -> Self {
        Self { assumes_given: self.assumes_given || other.assumes_given, ..self }
    }

    pub(super) fn then(mut self, line: &str) -> Self {
        self.lines.push(line.to_owned());
        self
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    /// The argument, one sentence to a line.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        self.goal.as_deref()
    }

    pub(super) fn gives_values(&self) -> bool {
        self.gives_values
    }

    pub(super) fn assumes_given(&self) -> bool {
        self.assumes_given
    }

    pub(super) fn shows_end(&self) -> bool {
        self.shows_end
    }
}
