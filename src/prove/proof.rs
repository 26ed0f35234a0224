//! The evidence that a law holds. Only this folder can make it.

use std::sync::Arc;

use super::assertion::{Rule, Subject};
use crate::families::Theorem;
use crate::rules::{Claim, Scope};

#[derive(Clone, Debug)]
pub struct Proof {
    method: String,
    lines: Vec<String>,
    subject: Option<Arc<Subject>>,
}

impl Proof {
    pub fn citing(theorem: &Theorem) -> Self {
        Self::new(theorem.name(), theorem.lines().to_vec())
    }

    pub(super) fn new(method: &str, lines: Vec<String>) -> Self {
        Self { method: method.to_owned(), lines, subject: None }
    }

    /// Records what was proved, so that more can be deduced from it. The game must always end.
    pub(super) fn of(self, scope: &Scope, claim: Claim) -> Self {
        self.about(Subject::new(scope, Rule::Claim(claim)))
    }

    pub(super) fn about(self, subject: Subject) -> Self {
        Self { subject: Some(Arc::new(subject)), ..self }
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    /// The argument, one sentence to a line.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// What was proved, if it was recorded.
    pub fn subject(&self) -> Option<&Subject> {
        self.subject.as_deref()
    }
}
