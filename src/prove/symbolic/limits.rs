//! Proofs without the large limits that problem statements put on variables.

use std::sync::Arc;

use super::bounds::constant;
use super::model::{Model, numeration_for};
use crate::automata::Formula;
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::{CompareOp, Expr, ExprKind, Rules, Scope, conjuncts};

/// A larger bound is too far from a symbolic divisor to be compared with it case by case.
const SMALL_BOUND: u8 = 64;

/// The job's result for the scope, or if that is refused, for the same game without its limits
/// such as `n <= 10**18`. No move may pass them, so the two games agree within the limits.
pub fn or_without_limits<T>(
    scope: &Scope,
    budget: &Budget,
    job: impl Fn(&Scope) -> Result<T>,
) -> Result<T> {
    job(scope).or_else(|refusal| match without_limits(scope, budget) {
        Ok(Some(wider)) => job(&wider),
        _ => Err(refusal),
    })
}

fn without_limits(scope: &Scope, budget: &Budget) -> Result<Option<Scope>> {
    let is_large = |expr: &Expr| constant(expr, budget).is_some_and(|n| n > SMALL_BOUND.into());
    let is_limit = |condition: &Expr| matches!(&condition.kind, ExprKind::Compare(_, left, right) if is_large(left) || is_large(right));
    let mut rules = Rules::clone(&scope.rules);
    let conditions = scope.rules.conditions.iter().flat_map(conjuncts).cloned();
    let limits: Vec<Expr>;
    (limits, rules.conditions) = conditions.partition(is_limit);
    let highs =
        rules.variables.iter_mut().map(|variable| variable.high.take_if(|high| is_large(high)));
    let highs: Vec<(usize, Expr)> =
        highs.enumerate().filter_map(|(at, high)| Some((at, high?))).collect();
    if limits.is_empty() && highs.is_empty() {
        return Ok(None);
    }
    let wider = Scope { rules: Arc::new(rules), ..scope.clone() };
    let is_closed = Model::with(&wider, numeration_for(&scope.rules, []), budget, |model| {
        let (mut inside, mut fails) = (model.legal.clone(), model.legality_fails.clone());
        for (at, high) in &highs {
            let (value, high) = (model.variable(*at).term()?, model.value(high)?.0.term()?);
            inside = inside & model.algebra().compare(CompareOp::Le, &value, &high)?;
        }
        let (within, failure) = model.all_hold(&limits)?;
        fails = fails | (&inside & failure);
        inside = inside & within;
        let turns = model.turns()?;
        let leaves = model.leaves(&turns, &inside)?;
        Ok(model.witness(&Formula::any([fails, leaves]))?.is_none())
    })?;
    Ok(is_closed.then_some(wider))
}
