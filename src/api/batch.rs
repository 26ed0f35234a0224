//! Many positions at once.

use std::sync::Arc;

use super::answers::Answer;
use crate::data::at_line;
use crate::error::Error;
use crate::exact::Format;
use crate::plan::{Planner, Query, Start, Want};
use crate::report::Solution;
use crate::rules::Quantity;

/// Positions to be solved together, from [`Question::batch`](crate::Question::batch).
#[derive(Clone, Debug)]
pub struct Batch {
    /// What messages call the rows.
    pub(super) name: String,
    pub(super) query: Query,
    pub(super) starts: Vec<Start>,
    /// The line of each start.
    pub(super) lines: Vec<usize>,
    pub(super) warnings: Vec<Error>,
}

impl Batch {
    /// What was read in a way that may not be meant, such as a column that is ignored.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The value and a best move for each row.
    ///
    /// # Errors
    ///
    /// At the first row that has no answer, with its line.
    pub fn solve(self) -> Result<Vec<Answer>, Error> {
        self.each(Want::BestMove, Answer::new)
    }

    /// What `show` makes of each row's solution.
    #[doc(hidden)]
    pub fn each<T: Send>(
        self,
        want: Want,
        show: impl Fn(&Solution) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let Self { name, query, starts, lines, .. } = self;
        let (query, format) = adapted(query, want)?;
        let keep = |start: &Start, answer| {
            show(&Solution {
                query: Arc::clone(&query),
                format: format.clone(),
                start: start.clone(),
                answer,
            })
        };
        let shown = Planner::new(&query)?.batch(&starts, want, &keep);
        shown.map_err(|(row, error)| at_line(&name, lines[row], error))
    }
}

/// The query to solve, and the format of the bare value. With winning moves, the format that was
/// asked for is that of their number.
pub(super) fn adapted(mut query: Query, want: Want) -> Result<(Arc<Query>, Format), Error> {
    let format = query.format.clone();
    if want == Want::WinningMoves {
        let has_outcomes = query.rules().check_quantity(Quantity::Outcome);
        has_outcomes.map_err(|error| error.note("a winning move is one that is sure to win"))?;
        query.format = Format::Exact;
    }
    Ok((Arc::new(query), format))
}
