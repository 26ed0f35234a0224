//! Many positions at once. Rows with different parameters share no search, so they go side by side.

use rustc_hash::FxHashMap;

use super::answer::{Answer, Want};
use super::planner::Planner;
use super::query::Start;
use super::thresholds::ROWS_IN_TURN;
use crate::error::{Error, Result};
use crate::parallel;
use crate::rules::{Parameters, Slot};

/// What is kept with the numbers of its rows, or the first row that fails, with its error.
type Numbered<T> = Result<Vec<(usize, T)>, (usize, Error)>;
/// Takes what is wanted from the answer for a start. Answers are too large to keep for a million rows.
pub type Keep<'a, T> = &'a (dyn Fn(&Start, Answer) -> Result<T> + Sync);

impl Planner {
    /// What is kept for each start, or the number of the first that fails, with its error.
    pub fn batch<T: Send>(
        &mut self,
        starts: &[Start],
        want: Want,
        keep: Keep<T>,
    ) -> Result<Vec<T>, (usize, Error)> {
        let wants_law = self.query.conjecture && starts.iter().any(Start::is_far);
        if let Some(chance) = self.methods.chance.as_ref().filter(|_| !wants_law) {
            for (row, start) in starts.iter().enumerate() {
                let checked = start.check_given(self.query.rules(), &mut self.interpreter);
                checked.map_err(|error| (row, error))?;
            }
            let answers = starts.iter().zip(chance.batch(starts, want)?).enumerate();
            return answers
                .map(|(row, (start, answer))| keep(start, answer).map_err(|error| (row, error)))
                .collect();
        }
        let opening = self.query.budget.slice(ROWS_IN_TURN);
        // One more row is answered after the time is up, as it may be the one that seeks the law.
        let mut is_over = false;
        let early = (0..starts.len())
            .take_while(|_| !std::mem::replace(&mut is_over, opening.check().is_err()));
        let mut answers = self.rows(starts, early, want, keep)?;
        let shares = self.shares(starts, answers.len());
        if shares.len() > 1 {
            let forks = shares.into_iter().map(|rows| (self.fork(), rows)).collect();
            let mut results =
                parallel::map(forks, |(mut fork, rows)| fork.rows(starts, rows, want, keep));
            results.sort_by_key(|result| result.as_ref().err().map(|&(row, _)| row));
            for result in results {
                answers.extend(result?);
            }
            answers.sort_unstable_by_key(|&(row, _)| row);
        } else {
            answers.extend(self.rows(starts, answers.len()..starts.len(), want, keep)?);
        }
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }

    fn rows<T>(
        &mut self,
        starts: &[Start],
        rows: impl IntoIterator<Item = usize>,
        want: Want,
        keep: Keep<T>,
    ) -> Numbered<T> {
        let answer = |row: usize| match self
            .answer(&starts[row], want)
            .and_then(|answer| keep(&starts[row], answer))
        {
            Ok(answer) => Ok((row, answer)),
            Err(error) => Err((row, error)),
        };
        rows.into_iter().map(answer).collect()
    }

    /// The rows from `first` on, dealt out to the threads by their parameters.
    fn shares(&self, starts: &[Start], first: usize) -> Vec<Vec<usize>> {
        let variables = &self.query.rules().variables;
        let mut numbers = FxHashMap::default();
        let mut shares = Vec::<Vec<usize>>::new();
        for (row, start) in starts.iter().enumerate().skip(first) {
            let slots = variables.iter().zip(&start.parts[0]).filter(|(each, _)| !each.is_state);
            let given = slots.filter_map(|(_, slot)| match slot {
                Slot::Fixed(value) => Some(value.clone()),
                Slot::Default | Slot::Free => None,
            });
            let parameters: Parameters = given.collect();
            let next = numbers.len();
            let share = *numbers.entry(parameters).or_insert(next) % parallel::threads();
            shares.resize(shares.len().max(share + 1), Vec::new());
            shares[share].push(row);
        }
        shares
    }
}
