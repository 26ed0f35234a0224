//! Tests a claim by search, from the smallest start up.
//!
//! Settings are taken by size and then in dictionary order, so the first that fails is the smallest
//! counterexample. If none is left, the claim is proved.

mod check;
mod probe;
mod shell;
#[cfg(test)]
mod tests;

use super::Tabulator;
use super::goal::{Goal, Hypothesis, scope_of};
use super::proof::{Counterexample, Judgement, Proof};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::rules::{Claim, Scope};
use check::Check;
pub use probe::probe;
use shell::{Shell, stated_bounds};

pub struct Exhaustion<'a> {
    scope: Scope,
    claim: &'a Claim,
    /// The claim holds in all settings that are smaller than this.
    pub size: i64,
    /// How many of those it is about.
    pub checked: usize,
    /// Whether one of them is drawn.
    has_draws: bool,
}

impl<'a> Exhaustion<'a> {
    pub fn new(scope: &Scope, claim: &'a Claim) -> Self {
        Self { scope: scope_of(scope, claim), claim, size: 0, checked: 0, has_draws: false }
    }

    /// Goes on until the claim is settled, about `most` more settings are done, or the budget ends.
    /// An error is one of the rules or the claim.
    pub fn advance(&mut self, most: usize, budget: &Budget) -> Result<Option<Judgement>> {
        match self.search(most, budget) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => Ok(None),
            result => result,
        }
    }

    fn search(&mut self, most: usize, budget: &Budget) -> Result<Option<Judgement>> {
        let scope = &self.scope;
        let mut tabulator = Tabulator::new(&scope.rules, self.claim.quantity(), None, budget);
        let stated = stated_bounds(scope, budget);
        let mut visited = 0;
        while visited < most {
            let mut shell = Shell::new(scope, self.size, &stated, budget);
            let mut checked = 0;
            let holds = shell.all(&mut |setting| {
                let Some(check) = Check::at(self.claim, scope, setting, &mut tabulator)? else {
                    return Ok(true);
                };
                checked += 1;
                self.has_draws |= check.is_drawn;
                Ok(check.holds)
            })?;
            if !holds {
                let found = Counterexample { setting: shell.setting, is_smallest: true };
                return Ok(Some(Judgement::Refuted(found)));
            }
            self.size += 1;
            self.checked += checked;
            visited += shell.visited;
            if !shell.is_clipped {
                return self.complete().map(Some);
            }
        }
        Ok(None)
    }

    fn complete(&self) -> Result<Judgement> {
        let line = match self.checked {
            0 => {
                return Err(
                    Error::input("the claim is about no legal position").at(&self.claim.span)
                );
            }
            1 => "The claim is about one position, and a search confirms it there.".to_owned(),
            count => {
                format!("The claim is about {count} positions, and a search confirms it in each.")
            }
        };
        let goal = Goal::new(&self.scope, Hypothesis::Claim(self.claim.clone()));
        let proof = Proof::new("exhaustion", vec![line]);
        Ok(Judgement::Proved(proof.about(&goal, !self.has_draws)))
    }
}
