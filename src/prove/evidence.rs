//! What speaks for a conjecture. Only a law that has passed the tests of `conjecture` gets it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::rules::Value;

#[derive(Clone, Debug)]
pub struct Evidence {
    /// How far the law was checked, a line for each check.
    pub checks: Vec<String>,
    /// Why there is no proof.
    pub obstacle: String,
    /// The free values of the starts that were solved.
    solved: Arc<FxHashSet<Vec<Value>>>,
}

impl Evidence {
    pub(super) fn new(
        checks: Vec<String>,
        obstacle: String,
        solved: FxHashSet<Vec<Value>>,
    ) -> Self {
        Self { checks, obstacle, solved: Arc::new(solved) }
    }

    pub(super) fn has_solved(&self, free: &[Value]) -> bool {
        self.solved.contains(free)
    }
}
