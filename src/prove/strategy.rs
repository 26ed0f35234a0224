//! A best move as one formula. Only this file can make one, by proving it.

use super::law::Law;
use super::numbers::ValueRelation;
use super::outcomes::Outcomes;
use super::symbolic::{Model, Step, numeration_for, or_without_limits};
use super::valuation::{Valuation, Values};
use crate::automata::Formula;
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::{CompareOp, Expr, Outcome, Quantity, Slot};

/// Where to move from a won position that has no move that wins at once. Under a law of lengths,
/// where to move from any position that is not over.
#[derive(Clone, Debug)]
pub struct Strategy {
    position: Expr,
    text: String,
    pub is_for_lengths: bool,
}

impl Strategy {
    /// The law of this family that a strategy can be checked against: one that is proved for all
    /// positions, of a game that ends, so that no good move can lead in a circle.
    pub fn basis(law: &Law) -> Option<&Law> {
        let rules = &law.scope.rules;
        let suits = |wider: &&Law| {
            wider.proof().is_some_and(|proof| proof.shows_end())
                && rules.state.iter().all(|&at| wider.scope.slots[at] == Slot::Free)
                && !wider.scope.has_free_list()
                && match wider.quantity {
                    Quantity::Length => wider.tells_moves(),
                    quantity => matches!(quantity, Quantity::Outcome | Quantity::Grundy),
                }
        };
        // With `again`, two moves may lead to one position and only one of them win.
        let is_plain = !(rules.traits.splits || rules.traits.scored || rules.traits.again);
        law.family().into_iter().find(suits).filter(|_| is_plain)
    }

    /// The strategy of moving to this position, if that is always a legal move and a best one.
    pub fn prove(law: &Law, position: &Expr, budget: &Budget) -> Option<Self> {
        let (law, rules) = (Self::basis(law)?, &law.scope.rules);
        let numeration = Valuation::numeration(law, numeration_for(rules, [position]));
        let holds = or_without_limits(&law.scope, budget, |scope| {
            Model::with(scope, numeration, budget, |model| is_always_best(model, law, position))
        });
        holds.ok()?.then(|| Self {
            position: position.clone(),
            text: rules.print(position),
            is_for_lengths: law.quantity == Quantity::Length,
        })
    }

    pub fn position(&self) -> &Expr {
        &self.position
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

fn is_always_best(model: &mut Model, law: &Law, position: &Expr) -> Result<bool> {
    let (Valuation { values, known }, rules) = (Valuation::read(model, law)?, model.rules());
    let turns = model.turns()?;
    let left_out = &model.legal & known.clone().exists(&model.tracks(true)) & !&known;
    let (chosen, fails) = model.value(position)?;
    let (chosen, mut outcomes) = (chosen.leaves()?, Outcomes::new(model, &rules, &turns));
    let mut must_move = &known & !turns[0].is_over();
    let mut shorter = None;
    if let Values::Length(length) = &values {
        shorter = Some((ValueRelation::new(model, length)?, length.map(|length| length.plus(-1))));
    } else {
        let wins = values.outcome(Outcome::Win, model)?;
        let at_once =
            turns[0].some_move(|step| Ok(matches!(step, Step::End(Outcome::Win, _)).into()))?;
        outcomes.suppose(Outcome::Lose, &values.outcome(Outcome::Lose, model)?);
        outcomes.suppose(Outcome::Win, &wins);
        must_move = must_move & wins & !at_once;
    }
    let is_best = turns[0].some_move(|step| {
        let Step::Go { to, again, .. } = step else { return Ok(false.into()) };
        let mut demands = vec![match &shorter {
            Some((relation, rest)) => {
                relation.some(model, CompareOp::Eq, rest, &to.satisfies(&relation.holds))?
            }
            None => to.satisfies(&outcomes.after_move((0, Outcome::Win), *again)?),
        }];
        for (wanted, reached) in chosen.iter().zip(&to.coordinates) {
            demands.push(model.algebra().compare(CompareOp::Eq, wanted, reached)?);
        }
        Ok(Formula::all(demands))
    })?;
    Ok(model.witness(&(left_out | (must_move & (fails | !is_best))))?.is_none())
}
