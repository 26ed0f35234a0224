//! Puts a law in the form that a reader wants: short, and about the very scope and quantity asked.

use super::formulas::{self, QUICK_ROUNDS};
use super::miss::Miss;
use super::periods;
use super::verifier::Verifier;
use crate::budget::Budget;
use crate::law::{Form, Period};
use crate::prove::Law;
use crate::rules::{Claim, ExprKind, Quantity, Scope};

/// A period's own claim is kept without looking for a shorter one if it has no more characters.
const SHORT_CLAIM: usize = 40;
/// A claim with more characters is of no use to a reader.
const READABLE_CLAIM: usize = 400;
/// A period with a longer cycle or more exceptions is unlikely to have a short formula.
const SIMPLE_CYCLE: usize = 40;
const SIMPLE_EXCEPTIONS: usize = 2;

/// The best statement of the law that time allows. It has the same standing.
pub fn for_reader(mut law: Law, asked: &Scope, quantity: Quantity, budget: &Budget) -> Law {
    if law.scope.has_free_list() {
        return if law.quantity == quantity { law } else { law.outcomes().unwrap_or(law) };
    }
    let scope = narrowed(&law.scope, asked);
    if law.quantity != quantity || scope.slots != law.scope.slots {
        law = short_formula(&law, scope, quantity, budget).unwrap_or(law);
    } else if let Form::Period(period, Some(claim)) = &law.form
        && may_be_shorter(period, claim)
    {
        law = with_shorter_claim(&law, period, claim, budget).unwrap_or(law);
    }
    if law.quantity != quantity {
        law = law.outcomes().unwrap_or(law);
    }
    if let Form::Period(period, Some(claim)) = &law.form
        && claim.text().len() > READABLE_CLAIM
    {
        law = law.restated(Form::Period(period.clone(), None), budget).unwrap_or(law);
    }
    with_period(&law, budget).unwrap_or(law)
}

/// The law's scope with the state that was asked about, unless that leaves nothing free.
fn narrowed(wide: &Scope, asked: &Scope) -> Scope {
    let mut scope = wide.clone();
    asked.rules.state.iter().for_each(|&at| scope.slots[at] = asked.slots[at].clone());
    if scope.free().is_empty() || asked.free().is_empty() { wide.clone() } else { scope }
}

fn may_be_shorter(period: &Period, claim: &Claim) -> bool {
    let has_lookup = claim.formula().contains(|kind| matches!(kind, ExprKind::Index(..)));
    period.cycle.len() <= SIMPLE_CYCLE
        && period.exceptions().nth(SIMPLE_EXCEPTIONS).is_none()
        && (claim.text().len() > SHORT_CLAIM || has_lookup)
}

/// The period with another claim, if one is found that is a third shorter than its own.
fn with_shorter_claim(law: &Law, period: &Period, own: &Claim, budget: &Budget) -> Option<Law> {
    let shorter = short_formula(law, law.scope.clone(), law.quantity, budget)?;
    let Form::Formula(claim) = &shorter.form else { return None };
    if 3 * claim.text().len() >= 2 * own.text().len() {
        return None;
    }
    law.restated(Form::Period(period.clone(), Some(claim.clone())), budget).or(Some(shorter))
}

/// A short formula that follows from the law.
fn short_formula(law: &Law, scope: Scope, quantity: Quantity, budget: &Budget) -> Option<Law> {
    let budget = budget.share(2);
    let mut verifier = Verifier::below(law, scope, quantity);
    for round in 0..QUICK_ROUNDS {
        match formulas::guess(&mut verifier, round, &budget) {
            Ok(proved) => return Some(proved),
            Err(Miss::Interrupted(_)) => break,
            Err(_) if verifier.is_settled() => break,
            Err(_) => {}
        }
    }
    verifier.conjecture
}

/// A proved formula in one variable with its least period, if one follows from it.
fn with_period(law: &Law, budget: &Budget) -> Option<Law> {
    let (Form::Formula(formula), Some(_)) = (&law.form, law.proof()) else { return None };
    let budget = budget.share(4);
    let mut verifier = Verifier::below(law, law.scope.clone(), law.quantity);
    let period =
        periods::apparent(&mut verifier, &budget).ok()?.filter(|period| period.saltus == 0)?;
    law.restated(Form::Period(period, Some(formula.clone())), &budget)
}
