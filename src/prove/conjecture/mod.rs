//! The tests that a law without a proof must pass. Nothing else can make a conjecture.
//!
//! All their work is counted and their random starts are seeded, so a law passes on every machine
//! or on none. If the time ends first there is no conjecture.

mod allowed;
mod chooser;
mod constants;
mod coverage;
mod examples;
mod lookahead;
mod near;
mod prediction;
mod repair;
mod sampler;
mod starts;
mod survey;
#[cfg(test)]
mod tests;
mod trial;
mod weighing;

pub use chooser::rearrange;
pub use constants::Constants;
pub use examples::{Example, Examples};
pub use sampler::{Sampler, Size};
pub use starts::Reach;
pub use trial::Rejection;
use trial::{Trial, Verdict};

use super::Law;
use crate::budget::Budget;
use crate::law::Form;
use crate::rules::{Claim, Quantity, Scope, Value};

/// The moves that are tried at large starts: by the quick test, and by the full one.
const QUICK_MOVES: usize = 40_000;
const MOVES: usize = 300_000;

/// A law that is proposed for the scope and the quantity of some examples.
pub struct Candidate<'a> {
    pub form: Form,
    pub examples: &'a Examples,
    /// The starts that it was fitted to, which are no evidence for it. A user's claim has none.
    pub fitted: Vec<&'a [Value]>,
    /// Starts at which it would fail if it were false, the smallest first, and how many of them
    /// must be confirmed. They can only make the test harder.
    pub critical: Vec<Vec<Value>>,
    pub required: usize,
}

impl Candidate<'_> {
    /// A quick part of the test, to be run before the prover, which is slowest on false laws.
    pub fn screen(&self, budget: &Budget) -> Verdict {
        let mut trial = Trial::new(self.examples, &self.form, &[], budget);
        trial.beside_constants(&Constants::of(&self.examples.scope, budget))?;
        trial.large_starts(QUICK_MOVES)
    }

    /// Another quick part: the law must fit the next larger table, which this returns.
    pub fn fit_larger_table(&self, budget: &Budget) -> Verdict<&Examples> {
        let table = self.larger_table(budget)?;
        Trial::new(self.examples, &self.form, &[], budget).table(table).map(|()| table)
    }

    fn larger_table(&self, budget: &Budget) -> Verdict<&Examples> {
        Ok(self.examples.larger(budget)?.map_or(self.examples, |larger| larger))
    }

    /// The law as a conjecture, if it passes every test. `obstacle` says why it has no proof.
    pub fn test(&self, obstacle: String, budget: &Budget) -> Verdict<Law> {
        let Examples { scope, quantity, known, .. } = self.examples;
        let constants = Constants::of(scope, budget);
        let table = self.larger_table(budget)?;
        let mut trial = Trial::new(self.examples, &self.form, &self.fitted, budget);
        trial.table(table)?;
        trial.beside_constants(&constants)?;
        trial.large_starts(MOVES)?;
        trial.beyond_thresholds(&constants)?;
        trial.random_starts(table)?;
        if trial.named_starts(&self.critical)? < self.required {
            return Err(Rejection::Unsupported(
                "search does not reach where it is critical".into(),
            ));
        }
        if scope.has_free_list() {
            trial.on_every_line()?;
        }
        budget.check()?;
        let is_fitted = !self.fitted.is_empty();
        let record = trial.record;
        weighing::weigh(&self.form, is_fitted, table, &constants, &record)?;
        let evidence = weighing::evidence(table, record, obstacle);
        Ok(Law::conjectured(
            scope,
            *quantity,
            self.form.clone(),
            evidence,
            Vec::from_iter(known.clone()),
        ))
    }
}

/// A user's claim as a conjecture, if it passes every test. One about an outcome is taken to give
/// the opposite outcome everywhere else, so there is none if a line of the rules can draw.
pub fn test_claim(scope: &Scope, claim: &Claim, obstacle: String, budget: &Budget) -> Option<Law> {
    if claim.quantity() == Quantity::Outcome
        && (scope.rules.traits.scored || scope.rules.can_draw())
    {
        return None;
    }
    let candidate = Candidate {
        form: Form::Formula(claim.clone()),
        examples: &Examples::new(scope, claim.quantity(), None, budget).ok()?,
        fitted: Vec::new(),
        critical: Vec::new(),
        required: 0,
    };
    candidate.test(obstacle, budget).ok()
}
