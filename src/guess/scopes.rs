//! The scopes in which a law is sought, given the one that was asked about.

use dashu_base::UnsignedAbs;

use crate::budget::Budget;
use crate::rules::{Domain, Interpreter, Scope, Slot, Value};

/// With a parameter larger than this, a pattern does not show in a small table.
const SMALL_PARAMETER: u64 = 24;
const HUGE: u64 = 1 << 16;
const SMALL_PARAMETER_OF_LISTS: u64 = 3;

/// The scope with all state free, as a proof needs, and with the parameters free too, which serves
/// for large ones. A conjecture may also be about the opening position alone.
pub fn worth_trying(asked: &Scope, allows_conjecture: bool, budget: &Budget) -> Vec<Scope> {
    if asked.has_free_list() {
        return with_lists(asked, budget);
    }
    let general = freed(asked, true);
    let mut scopes = Vec::new();
    if asked.rules.state.iter().all(|&at| general.slots[at] == Slot::Free) {
        scopes = vec![general.clone(), freed(&general, false)];
        if has_parameter_above(asked, SMALL_PARAMETER, budget) {
            scopes.reverse();
        }
        scopes.dedup_by(|a, b| a.slots == b.slots);
    }
    // An opening position has a law of its own, which shows only where its numbers are small.
    let mut asked =
        if has_huge_parameter(asked, budget) { freed(asked, false) } else { asked.clone() };
    asked.slots.iter_mut().filter(|slot| is_huge(slot)).for_each(|slot| *slot = Slot::Free);
    let is_new = scopes.iter().all(|scope| scope.slots != asked.slots);
    if allows_conjecture && is_new && !asked.free().is_empty() {
        scopes.push(asked);
    }
    scopes
}

pub fn is_huge(slot: &Slot) -> bool {
    matches!(slot, Slot::Fixed(Value::Int(n)) if n.unsigned_abs() > HUGE.into())
}

/// Whether a table would be of no use but to suggest laws that the prover then corrects.
pub fn has_huge_parameter(scope: &Scope, budget: &Budget) -> bool {
    has_parameter_above(scope, HUGE, budget)
}

/// Short lists show a pattern only if the parameters are small, so they are free unless they are.
/// State that starts at its default stays there, since a law for all of play is far longer.
fn with_lists(asked: &Scope, budget: &Budget) -> Vec<Scope> {
    let mut scopes = vec![asked.clone(), freed(asked, false)];
    if has_parameter_above(asked, SMALL_PARAMETER_OF_LISTS, budget) {
        scopes.reverse();
    }
    scopes.dedup_by(|a, b| a.slots == b.slots);
    scopes
}

/// The scope with its integer parameters free, or with its integer and boolean state free.
fn freed(scope: &Scope, is_state: bool) -> Scope {
    let mut scope = scope.clone();
    for (slot, variable) in scope.slots.iter_mut().zip(&scope.rules.variables) {
        if variable.is_state == is_state
            && (variable.domain == Domain::Int || is_state && variable.domain == Domain::Bool)
        {
            *slot = Slot::Free;
        }
    }
    scope
}

fn has_parameter_above(scope: &Scope, small: u64, budget: &Budget) -> bool {
    let mut interpreter = Interpreter::new(budget);
    let is_large = |value: &Value| value.to_i64().is_none_or(|n| n.unsigned_abs() > small);
    let variables = scope.rules.variables.iter().zip(&scope.slots);
    variables.filter(|(variable, _)| !variable.is_state && variable.domain == Domain::Int).any(
        |(variable, slot)| match (slot, &variable.default) {
            (Slot::Fixed(value), _) => is_large(value),
            (Slot::Default, Some(default))
                if !(0..scope.slots.len()).any(|at| default.mentions(at)) =>
            {
                interpreter.eval(default, &[]).is_ok_and(|value| is_large(&value))
            }
            _ => false,
        },
    )
}
