//! Guesses a period from the examples, for rules that no theorem on periods covers.

use super::miss::{Found, Miss};
use super::verifier::{Critical, Verifier};
use crate::budget::Budget;
use crate::error::Result;
use crate::law::{Form, Period};
use crate::rules::Domain;

/// A shorter table shows no period.
const FEWEST_VALUES: usize = 40;

pub fn guess(verifier: &mut Verifier, budget: &Budget) -> Found {
    if variable(verifier).is_none() {
        return Err(Miss::NotApplicable);
    }
    if verifier.examples(budget)?.level() == 0 {
        verifier.enlarge(budget)?;
    }
    let no_period = Miss::NoPeriod { heaps: verifier.example_count() };
    let Some(period) = apparent(verifier, budget)? else { return Err(no_period) };
    let claim = period.claim(&verifier.scope.rules, verifier.quantity);
    verifier.verify_only(Form::Period(period, claim), Critical::default(), no_period, budget)
}

/// The period that the examples show.
pub fn apparent(verifier: &mut Verifier, budget: &Budget) -> Result<Option<Period>> {
    let Some(variable) = variable(verifier) else { return Ok(None) };
    let examples = verifier.examples(budget)?;
    let rows = examples.shown();
    let Some(first) = rows.first().and_then(|row| row.setting[variable].to_i64()) else {
        return Ok(None);
    };
    let values = Vec::from_iter(rows.iter().zip(first..).map_while(|(row, n)| {
        let value = row.value.as_ref().filter(|_| row.setting[variable] == n.into())?;
        u32::try_from(value.numerator()).ok()
    }));
    let is_enough = values.len() == rows.len() && values.len() >= FEWEST_VALUES;
    Ok(is_enough.then(|| Period::apparent(variable, first, &values)).flatten())
}

/// The one free integer, if all its values from the least on are legal. A period says that its
/// positions are legal, which its claim does not.
fn variable(verifier: &Verifier) -> Option<usize> {
    let &[at] = &verifier.scope.free()[..] else { return None };
    let rules = &verifier.scope.rules;
    let is_all_legal = rules.conditions.is_empty()
        && rules.variables.iter().all(|each| each.high.is_none())
        && rules.variables[at + 1..].iter().flat_map(|each| &each.low).all(|low| !low.mentions(at));
    let declared = &rules.variables[at];
    (is_all_legal && declared.domain == Domain::Int && declared.low.is_some()).then_some(at)
}
