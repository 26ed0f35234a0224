//! The verifiers for one question, in the order in which each guesser visits them.

use super::scopes;
use super::stand_in::{self, StandIn};
use super::verifier::Verifier;
use crate::budget::Budget;
use crate::rules::{Quantity, Scope, Slot};

pub fn of(
    asked: &Scope,
    quantity: Quantity,
    allows_conjecture: bool,
    budget: &Budget,
) -> Vec<Verifier<'static>> {
    let scopes = scopes::worth_trying(asked, allows_conjecture, budget).into_iter();
    let mut all = Vec::from_iter(
        scopes.map(|scope| Verifier::new(scope, quantity, allows_conjecture, budget)),
    );
    let real = all.iter().position(|each| has_real_parameters(&each.scope, asked));
    let Some(at) = real.filter(|_| !asked.has_free_list()) else { return all };
    // A scope with more free parameters comes first only if the real ones are large.
    let (wider, [real, ..]) = all.split_at_mut(at) else { return all };
    wider.iter_mut().for_each(|wide| wide.fall_back_on(real));
    if real.obstacle.is_some() {
        if at > 0 && scopes::has_huge_parameter(&real.scope, budget) {
            all.remove(at);
        }
        return all;
    }
    let wide = wider.first().unwrap_or(real);
    if let Some(StandIn { scope, is_fenced }) =
        stand_in::of(&real.scope, &wide.scope, real.may_be_endless(budget), budget)
    {
        let stand_in = Verifier::standing_in(scope, real);
        // Where play runs away, search gives no examples of the game itself.
        all.splice(0..if is_fenced { all.len() } else { 0 }, [stand_in]);
    }
    all
}

/// Whether all state is free, and the parameters are as they were asked about.
fn has_real_parameters(scope: &Scope, asked: &Scope) -> bool {
    let mut slots = scope.slots.iter().zip(&asked.slots).zip(&asked.rules.variables);
    slots.all(|((own, asked), variable)| own == if variable.is_state { &Slot::Free } else { asked })
}

/// After the quick guesses: only a simple law holds in games with fewer and with more moves alike,
/// and a long law for all parameters is harder to find than the one for the small ones at hand.
pub fn narrow(verifiers: &mut Vec<Verifier<'_>>) {
    verifiers.iter_mut().for_each(|verifier| verifier.tries_sandwich = false);
    if let [first, second, ..] = &verifiers[..]
        && first.may_prove()
        && second.scope.free().len() > first.scope.free().len()
    {
        verifiers.remove(1);
    }
}
