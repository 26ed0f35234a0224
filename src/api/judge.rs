//! The classic problems, in their judges' own formats.

use crate::budget::Budget;
use crate::data::judge::{PROBLEMS, Problem};
use crate::error::{Error, abridged};
use crate::report::JudgeOutput;

#[doc(hidden)]
pub struct JudgeProblem(&'static Problem);

impl JudgeProblem {
    pub fn find(id: &str) -> Result<Self, Error> {
        let found = PROBLEMS.iter().find(|problem| problem.id.eq_ignore_ascii_case(id));
        found.map(Self).ok_or_else(|| {
            let ids = PROBLEMS.map(|problem| problem.id);
            Error::input(format!("there is no problem called `{}`", abridged(id, 40)))
                .note(format!("the problems are {}", ids.join(", ")))
                .suggest(id, ids)
        })
    }

    pub fn solve(
        &self,
        input: &[u8],
        explain: bool,
        budget: &Budget,
    ) -> Result<JudgeOutput, Error> {
        let solution = self.0.solve(input, explain, budget)?;
        Ok(JudgeOutput {
            problem: self.0.id,
            status: self.0.status.to_string(),
            output: solution.output,
            reasons: solution.reasons,
        })
    }
}
