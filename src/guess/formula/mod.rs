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
mod effort;
mod expr;
mod grammar;
mod numbers;
mod relations;
mod rows;
mod search;
mod term;
#[cfg(test)]
mod tests;

pub use data::{Data, Feature, LARGEST};
pub use effort::Effort;
pub use grammar::Vocabulary;
pub use rows::SAMPLE_ROWS;
pub use term::{Binary, Priced, TableExpr, Unary};

use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Rng;
use bank::Bank;
use grammar::Grammar;
use search::FormulaSearch;

/// The cost of a formula that any table may have, and the rows that allow one unit more.
const FREE_COST: u32 = 6;
const ROWS_PER_COST: u32 = 2;
/// A formula that the prover cannot decide must be this much shorter to be preferred.
const UNPROVABLE_COST: u32 = 4;

/// A table, and the sample of it that the search works on.
#[derive(Clone)]
pub struct Guesser<'a> {
    data: &'a Data,
    periods: Vec<i64>,
    sample: Vec<usize>,
    random: Rng,
}

impl<'a> Guesser<'a> {
    pub fn new(data: &'a Data) -> Self {
        let mut random = Rng::with_seed(1);
        Self { data, periods: data.periods(), sample: data.first_sample(&mut random), random }
    }

    /// For a table that is a sample already, in random order and of at most [`SAMPLE_ROWS`] rows.
    pub fn of_sample(data: &'a Data) -> Self {
        let sample = Vec::from_iter(0..data.points.len());
        Self { data, periods: Vec::new(), sample, random: Rng::with_seed(1) }
    }

    /// The formula less its first cases, where one branch fits the whole table alone.
    fn without_idle_case<'t>(&self, term: &'t TableExpr) -> &'t TableExpr {
        let TableExpr::If(_, then, otherwise) = term else { return term };
        match [otherwise, then].into_iter().find(|branch| self.data.misses(branch).is_empty()) {
            Some(branch) => self.without_idle_case(branch),
            None => term,
        }
    }

    /// The condition less those parts of its outermost `and` or `or` that the others make idle.
    fn without_idle_parts(&self, term: &TableExpr) -> TableExpr {
        let (parts, join): (_, fn(_) -> _) = match term {
            TableExpr::All(parts) if parts.len() > 1 => (parts, TableExpr::All),
            TableExpr::Any(parts) if parts.len() > 1 => (parts, TableExpr::Any),
            _ => return term.clone(),
        };
        let mut shorter =
            (0..parts.len()).map(|at| join([&parts[..at], &parts[at + 1..]].concat()));
        match shorter.find(|shorter| self.data.misses(shorter).is_empty()) {
            Some(shorter) => self.without_idle_parts(&shorter),
            None => term.clone(),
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
        let rows = u32::try_from(self.data.points.len()).unwrap_or(u32::MAX);
        let limit = effort.limit.min(FREE_COST + rows / ROWS_PER_COST);
        // Laws in prime factors tend to set apart both 1 and the even numbers.
        let cases = effort.cases + usize::from(vocabulary == Vocabulary::Primes);
        let effort = Effort { cases, ..effort };
        for _ in 0..=effort.retries {
            let bank = Bank::new(self.data, &self.sample, &grammar, effort.terms, budget)?;
            let Some(found) = FormulaSearch::new(&bank, effort, budget)?.formula(limit)? else {
                break;
            };
            let misses = self.data.misses(&found.term);
            if misses.is_empty() {
                let cost = found.cost + if vocabulary.is_provable() { 0 } else { UNPROVABLE_COST };
                return Ok(Some(Priced {
                    term: self.without_idle_parts(self.without_idle_case(&found.term)).tidied(),
                    cost,
                }));
            }
            self.data.widen(&mut self.sample, misses, &mut self.random);
        }
        Ok(None)
    }
}
