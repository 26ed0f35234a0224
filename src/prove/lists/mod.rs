//! Proves laws for lists of every length.
//!
//! If a law reads only folds such as sums, counts and xors, and a move touches a few neighbouring
//! items, then a position is those items and the folds of the rest. That is a handful of integers,
//! about which the automata decide statements.

mod check;
mod fold;
mod heaps;
mod induction;
mod invariants;
mod moves;
mod reader;
mod rewriting;
mod strings;
mod termination;
#[cfg(test)]
mod tests;
mod turn;
mod unknowns;
mod view;
mod witnesses;

use std::sync::Arc;

use check::Check;
use induction::Claims;
pub use moves::good_move;
use reader::{Frame, Reader};
pub use rewriting::{Rewriting, Word};
pub use strings::{MOST_STATES, StringAutomaton, StringLaw};
use turn::Reach;

use super::goal::{Goal, Hypothesis};
use super::law::Law;
use super::proof::{Judgement, Proof};
use crate::budget::Budget;
use crate::error::{Error, Result, abridged};
use crate::law::Form;
use crate::rules::{Claim, CompareOp, Outcome, Scope, Statement};

/// Where each line's moves look, and why play ends. Without those no law of the scope is proved.
pub fn read_moves(scope: &Scope, budget: &Budget) -> Result<(Vec<Reach>, String)> {
    turn::check_scope(scope)?;
    if scope.rules.can_draw() {
        return Err(Error::out_of_reach("a game on a list that can be drawn is not proved"));
    }
    let reaches = Reader::reaches(scope)?;
    let reason = termination::reason(scope, &reaches, budget)?;
    Ok((reaches, reason))
}

/// Proves the goal by induction, and with it the claim `other` for the other player's turns.
pub fn by_induction(goal: &Goal, other: Option<&Claim>, budget: &Budget) -> Result<Judgement> {
    let claim = claim_of(goal)?;
    goal.scope.rules.check_quantity(goal.quantity())?;
    let (reaches, ends) = read_moves(&goal.scope, budget)?;
    let mut lines = vec![ends];
    lines.extend(other.map(|other| format!("On the other player's turns, `{}`.", other.text())));
    lines.extend(
        Claims::new(&goal.scope, claim, other, goal.assumes_given).prove(&reaches, budget)?,
    );
    Ok(Judgement::Proved(Proof::new("induction", lines).showing_end(true).about(goal, true)))
}

/// Proves that the goal says the same as a proved law.
pub fn by_deduction(known: &Law, goal: &Goal, budget: &Budget) -> Result<Judgement> {
    let claim = claim_of(goal)?;
    let applies = Arc::ptr_eq(&known.scope.rules, &goal.scope.rules)
        && known.covers_scope(&goal.scope, goal.quantity())
        && (goal.assumes_given || !known.assumes_given);
    let (Some(proof), Form::Formula(truth), true) = (known.proof(), &known.form, applies) else {
        return Err(Error::out_of_reach("the known law does not cover the claim"));
    };
    if claim.statement != truth.statement || claim.when.is_some() {
        compare(goal, claim, truth, budget)?;
    }
    let mut lines = vec![format!("First, a wider law: `{}`.", abridged(truth.text(), 160))];
    lines.extend(proof.lines().iter().cloned());
    lines.push("The claim agrees with that law wherever it applies.".to_owned());
    Ok(Judgement::Proved(
        Proof::new(proof.method(), lines).showing_end(proof.shows_end()).about(goal, true),
    ))
}

fn compare(goal: &Goal, claim: &Claim, truth: &Claim, budget: &Budget) -> Result<()> {
    turn::check_scope(&goal.scope)?;
    let mover = goal.scope.mover;
    let mut claims = Claims::new(&goal.scope, claim, None, goal.assumes_given);
    let whole = claims.reader.whole();
    let true_value = claims.reader.plain(truth.formula(), &Frame::new(&whole, mover))?;
    let true_value = match (&truth.statement, &claims.target) {
        (Statement::Iff(Outcome::Lose, _), _) => !true_value,
        (Statement::Grundy(_), None) => true_value.compare(CompareOp::Ne, 0),
        _ => true_value,
    };
    let is_inside = claims.is_inside(&whole, mover)?;
    let differs =
        is_inside.clone().and(claims.value(&whole, mover)?.compare(CompareOp::Ne, true_value));
    Check::run(&mut claims.reader, &[], budget, |check| {
        check.refuse_if_empty(&is_inside)?;
        check.rule_out(&check.of_whole(&differs), "wherever the known law does")
    })
}

fn claim_of(goal: &Goal) -> Result<&Claim> {
    match &goal.hypothesis {
        Hypothesis::Claim(claim) => Ok(claim),
        Hypothesis::Machine(..) => Err(Error::out_of_reach("an automaton reads only integers")),
    }
}
