//! Proposes a short formula for a table of numbers. Knows nothing of games, and proves nothing.
//!
//! A round works on a sample of a few hundred rows. It lists the cheapest terms ([`bank`]), solves
//! for the layer around them ([`relations`], [`conditions`], [`numbers`]) and splits into
//! [`cases`] where that fails. Rows of the table that refute the result join the sample.

mod atoms;
mod bank;
mod cases;
mod conditions;
mod data;
mod grammar;
mod numbers;
mod relations;
mod rows;
mod term;
#[cfg(test)]
mod tests;
mod text;

pub use data::Data;
pub use grammar::Vocabulary;
pub use term::{Binary, Priced, Term};

use crate::budget::Budget;
use crate::error::Result;
use bank::Bank;
use cases::Search;
use grammar::Grammar;

/// How far one round searches. Work is counted, never timed, so that results repeat.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Terms to list.
    terms: usize,
    /// Terms to use for one case of several.
    case_terms: usize,
    /// Tests to split on.
    splits: usize,
    cases: usize,
    /// Every formula found costs less.
    pub limit: u32,
    /// How often the sample is widened after a guess that the table refutes.
    retries: usize,
}

impl Effort {
    pub const ROUNDS: [Self; 4] = [
        Self { terms: 400, case_terms: 200, splits: 12, cases: 2, limit: 12, retries: 4 },
        Self { terms: 2000, case_terms: 1000, splits: 40, cases: 2, limit: 48, retries: 5 },
        Self { terms: 6000, case_terms: 1200, splits: 50, cases: 4, limit: 72, retries: 5 },
        Self { terms: 40_000, case_terms: 4000, splits: 90, cases: 5, limit: 100, retries: 3 },
    ];
}

/// A table, and the sample of it that has proved telling so far.
#[derive(Clone)]
pub struct Guesser<'a> {
    data: &'a Data,
    periods: Vec<i64>,
    sample: Vec<usize>,
    random: fastrand::Rng,
}

impl<'a> Guesser<'a> {
    pub fn new(data: &'a Data) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        Self { data, periods: data.periods(), sample: data.first_sample(&mut random), random }
    }

    /// The formula less its first cases, where one branch fits the whole table alone.
    fn without_idle_case<'t>(&self, term: &'t Term) -> &'t Term {
        let Term::If(_, then, otherwise) = term else { return term };
        match [otherwise, then].into_iter().find(|branch| self.data.misses(branch).is_empty()) {
            Some(branch) => self.without_idle_case(branch),
            None => term,
        }
    }

    /// The cheapest formula found that fits every row of the table.
    pub fn guess(
        &mut self,
        vocabulary: Vocabulary,
        effort: Effort,
        budget: &Budget,
    ) -> Result<Option<Priced>> {
        let grammar = Grammar::new(vocabulary, self.data, &self.periods);
        // A formula is evidence only if it is much shorter than the table.
        let limit = effort.limit.min(6 + self.data.points.len().min(1000) as u32 / 2);
        for _ in 0..=effort.retries {
            let bank = Bank::new(self.data, &self.sample, &grammar, effort.terms, budget)?;
            let Some(found) = Search::new(&bank, effort, budget)?.formula(limit)? else { break };
            let misses = self.data.misses(&found.term);
            if misses.is_empty() {
                // A formula that the prover cannot decide must be clearly shorter to be preferred.
                let cost = found.cost + if vocabulary == Vocabulary::Nonlinear { 4 } else { 0 };
                return Ok(Some(Priced {
                    term: self.without_idle_case(&found.term).tidied(),
                    cost,
                }));
            }
            self.data.widen(&mut self.sample, misses, &mut self.random);
        }
        Ok(None)
    }
}
