//! The evidence that a law holds. Only this folder can make it.

use std::sync::Arc;

use super::assertion::{Rule, Subject};
use crate::automata::Formula;
use crate::rules::{Claim, Scope};

#[derive(Clone, Debug)]
pub struct Proof {
    method: String,
    lines: Vec<String>,
    obligations: Vec<Obligation>,
    subject: Option<Arc<Subject>>,
}

/// A step of a proof: a formula that no natural numbers satisfy.
#[derive(Clone, Debug)]
pub struct Obligation {
    /// What follows from that.
    pub title: String,
    pub formula: Formula,
}

/// A theorem from outside this folder, with its preconditions checked. It is implemented only for
/// the `Theorem` of `families`, which this folder cannot name.
pub trait Authority {
    fn citation(&self) -> (&str, &[String]);
}

impl Proof {
    pub fn citing(theorem: &impl Authority) -> Self {
        let (name, lines) = theorem.citation();
        Self::new(name, lines.to_vec())
    }

    pub(super) fn new(method: &str, lines: Vec<String>) -> Self {
        Self { method: method.to_owned(), lines, obligations: Vec::new(), subject: None }
    }

    /// Records what was proved, so that more can be deduced from it. The game must always end.
    pub(super) fn of(self, scope: &Scope, claim: Claim) -> Self {
        self.about(Subject::new(scope, Rule::Claim(claim)))
    }

    pub(super) fn about(self, subject: Subject) -> Self {
        Self { subject: Some(Arc::new(subject)), ..self }
    }

    pub(super) fn resting_on(self, obligations: Vec<Obligation>) -> Self {
        Self { obligations, ..self }
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    /// The argument, one sentence to a line.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// What the automata decided. Empty if the proof, or one that it builds on, needed none.
    pub fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }

    /// What was proved, if it was recorded.
    pub fn subject(&self) -> Option<&Subject> {
        self.subject.as_deref()
    }
}

impl Obligation {
    pub(super) fn new(title: &str, formula: Formula) -> Self {
        Self { title: title.to_owned(), formula }
    }
}
