//! Proves a law of rules that no automaton reads, from a game with fewer moves and one with more.
//!
//! Let a law hold in both. A position that it calls won has a winning move in the narrower game,
//! and so in ours. One that it calls lost has none in the wider game, and so none in ours. Grundy
//! values follow in the same way. Our play ends because that of the wider game does.

mod narrower;
#[cfg(test)]
mod tests;
mod wider;

use std::sync::Arc;

use super::goal::{Goal, Hypothesis};
use super::proof::{Judgement, Proof};
use super::prover::Prover;
use crate::budget::Budget;
use crate::rules::{MoveLine, Quantity, Rules, Scope, Slot};

/// How many values of each loop the narrower game keeps, in turn.
const KEPT: [u8; 3] = [1, 4, 12];

/// Whether the rules have a line that can be widened, and a move more can never harm its maker.
pub fn applies(scope: &Scope, quantity: Quantity) -> bool {
    let rules = &scope.rules;
    let traits = rules.traits;
    matches!(quantity, Quantity::Outcome | Quantity::Grundy)
        && !(rules.misere || traits.partisan || traits.chance || traits.scored || rules.can_draw())
        && rules.state.iter().all(|&at| scope.slots[at] == Slot::Free)
        && !scope.has_free_list()
        && rules.moves.iter().any(|line| wider::line(rules, line).is_some())
}

/// What is false of the other two games may be true of ours, so this never refutes.
pub fn prove(goal: &Goal, budget: &Budget) -> Option<Proof> {
    let rules = &goal.scope.rules;
    let Hypothesis::Claim(claim) = &goal.hypothesis else { return None };
    // The argument needs the law at every position that play may reach.
    let is_narrowed = claim.when.iter().any(|when| rules.state.iter().any(|&at| when.mentions(at)));
    if is_narrowed || !applies(&goal.scope, goal.quantity()) {
        return None;
    }
    let goal = Goal { assumes_given: false, ..goal.clone() };
    let in_game = |change: &dyn Fn(&MoveLine) -> Option<MoveLine>| {
        let moves = rules.moves.iter().map(|line| change(line).unwrap_or_else(|| line.clone()));
        let mut rules = Rules::clone(rules);
        rules.moves = moves.collect();
        let rules = Arc::new(rules);
        let goal = Goal { scope: Scope { rules, ..goal.scope.clone() }, ..goal.clone() };
        let judgement: Judgement = Prover::new(&goal.scope).directly(&goal, &budget.share(2));
        judgement.proved().filter(|proof| proof.shows_end() && proof.gives_values())
    };
    let widened = in_game(&|line| wider::line(rules, line))?;
    KEPT.into_iter().find_map(|kept| {
        in_game(&|line| wider::line(rules, line).map(|_| narrower::line(line, kept)))
    })?;
    let mut lines = vec![
        "The claim holds in two other games, and these rules lie between them.".to_owned(),
        "One has only the simplest moves. The other allows any value for a digit, a divisor, a prime or a remainder that keeps its bounds and its relation to 2 and 3.".to_owned(),
    ];
    lines.extend(widened.lines().iter().cloned());
    Some(Proof::new("induction", lines).showing_end(true).about(&goal, true))
}
