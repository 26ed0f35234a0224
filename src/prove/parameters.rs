//! Proves a claim about large parameters by proving it for smaller ones too.
//!
//! An automaton that compares numbers with several long constants must remember its place in each.
//! With names in their place it need not.

use std::sync::Arc;

use super::goal::{Goal, Hypothesis};
use super::induction::check_region;
use super::proof::Proof;
use super::prover::Prover;
use super::symbolic::{Model, or_without_limits};
use crate::budget::Budget;
use crate::rules::{Interpreter, Rules, Scope, Slot, Value};

/// A larger parameter costs more as a constant than as a name.
const SMALL: i64 = 64;
/// What a larger lower bound is replaced by.
const LOW_BOUND: i64 = 3;

/// `None` unless at least `fewest` parameters are large, and the wider claim is proved.
pub fn prove(goal: &Goal, fewest: usize, budget: &Budget) -> Option<Proof> {
    let (mut rules, mut slots) = (Rules::clone(&goal.scope.rules), goal.scope.slots.clone());
    let mut large = 0;
    for (variable, slot) in rules.variables.iter_mut().zip(&mut slots) {
        let low =
            variable.low.as_ref().filter(|low| low.inputs(0).is_some_and(|all| all.is_empty()));
        let low = low.and_then(|low| Interpreter::new(budget).eval(low, &[]).ok());
        if !variable.is_state && *slot == Slot::Free && low > Some(SMALL.into()) {
            // A bound is a constant too, and the one that a divisor is counted from.
            (variable.low, large) = (Some(LOW_BOUND.into()), large + 2);
        } else if let (false, Slot::Fixed(Value::Int(value))) = (variable.is_state, &*slot) {
            large += usize::from(*value > SMALL.into());
            if variable.low.is_none() && *value >= 1.into() {
                variable.low = Some(1.into());
            }
            *slot = Slot::Free;
        }
    }
    if large < fewest || !matches!(goal.hypothesis, Hypothesis::Claim(_)) {
        return None;
    }
    let scope = Scope { rules: Arc::new(rules), slots, mover: goal.scope.mover };
    let proof = Prover::new(&scope).directly(&Goal { scope, ..goal.clone() }, budget).proved()?;
    let (goal, gives_values) =
        (Goal { assumes_given: proof.assumes_given(), ..goal.clone() }, proof.gives_values());
    // The wider claim may be about something although this one is about nothing.
    let check = |model: &mut Model| goal.read(model).and_then(|read| check_region(model, &read));
    or_without_limits(&goal.scope, budget, |scope| {
        Model::with(scope, goal.numeration(), budget, check)
    })
    .ok()?;
    let line = "That holds for smaller parameters of the same sign too, and these are among them.";
    Some(proof.then(line).about(&goal, gives_values))
}
