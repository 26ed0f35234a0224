//! Answers from a law: values, sums and moves at any size.

use super::answer::UNKNOWN_MOVE;
use super::{Answer, Basis, LISTED_MOVES, Placed, Query, Status, Want};
use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::{Format, Int};
use crate::guess::{self, Goal};
use crate::law::{Form, Sequence};
use crate::prove::{Aim, Guide, Law, Request, Strategy};
use crate::rules::{Domain, Outcome, Position, Quantity, Scope, Slot, Value};
use crate::search::PartMove;
use crate::value::GameValue;

/// The law of a scope in the form that people want: the rules' own claim if it says as much, or
/// else the best that can be found.
pub fn law(scope: &Scope, quantity: Quantity, budget: &Budget) -> Result<Law> {
    scope.rules.check_quantity(quantity)?;
    if quantity.is_partisan() {
        let error = Error::out_of_reach(format!("no law is sought for `{}`", quantity.name()));
        return Err(error.advise(Advice::Quantity("outcome")));
    } else if let Some(law) = Law::of_family(scope, quantity, budget)? {
        return Ok(law);
    }
    let (budget, scope) = (budget.for_laws(), &with_something_free(scope));
    let time = budget.time_left();
    let covers = |law: &Law| law.quantity == quantity && law.covers_scope(scope, quantity);
    let claimed = guess::claimed(scope, &budget.share(2))?.into_iter().filter(covers);
    let own = claimed.min_by_key(|law| law.proof().is_none());
    match own {
        Some(law) if law.proof().is_some() => Ok(law),
        own => {
            match guess::find(scope, quantity, Goal { formula: true, conjecture: true }, &budget) {
                Ok(found) if found.proof().is_some() => Ok(found),
                found => own.map_or(found, Ok).map_err(|error| {
                    // The guessers for integers divide the time, so one may have run out of it while
                    // much is left. Those for lists count their work.
                    let has_used_time = budget.time_left() < time.map(|time| time * 7 / 8);
                    let may_help =
                        has_used_time && !scope.has_free_list() && error.shortage().is_some();
                    if may_help { error.advise(Advice::MoreTime) } else { error }
                }),
            }
        }
    }
}

/// A best move as a formula, if one follows from the law and is soon found.
pub fn strategy(law: &Law, budget: &Budget) -> Option<Strategy> {
    guess::strategy(law, &budget.for_laws()).ok().flatten()
}

/// A scope that is one opening position stands for the openings of all sizes.
fn with_something_free(scope: &Scope) -> Scope {
    let mut wider = scope.clone();
    for (slot, variable) in wider.slots.iter_mut().zip(&scope.rules.variables) {
        if *slot == Slot::Default && !variable.is_state && variable.domain == Domain::Int {
            *slot = Slot::Free;
        }
    }
    if scope.free().is_empty() { wider } else { scope.clone() }
}

pub fn status(law: &Law) -> Status {
    if law.proof().is_some() { Status::Proved } else { Status::Conjectured }
}

/// The quantity whose law answers for this many parts, if there is one. Without Grundy values, a
/// game that splits has no provable law unless its splits are never made, so none is sought.
pub fn law_quantity(query: &Query, parts: usize) -> Option<Quantity> {
    let rules = query.rules();
    match query.quantity {
        quantity if quantity.is_partisan() => None,
        quantity if parts == 1 && !rules.traits.splits => Some(quantity),
        Quantity::Outcome | Quantity::Grundy => rules.has_grundy().then_some(Quantity::Grundy),
        quantity => (parts == 1).then_some(quantity),
    }
}

/// The term of a recurrence, for which the position need not be written out.
pub fn term(query: &Query, sequence: &Sequence, n: &Int) -> Result<GameValue> {
    let (recurrence, index) = (&sequence.recurrence, sequence.index(n)?);
    Ok(match &query.format {
        Format::Modulo(modulus) => GameValue::Formatted(
            recurrence.term_modulo(&index, modulus, &query.budget)?.to_string(),
        ),
        _ => GameValue::Number(recurrence.term(&index, &query.budget)?),
    })
}

/// One position or sum, as a law sees it.
pub struct Reading<'a> {
    query: &'a Query,
    placed: &'a Placed,
    /// One for each part.
    values: Vec<GameValue>,
    total: GameValue,
}

impl<'a> Reading<'a> {
    /// `None` unless the law covers every part.
    pub fn new(query: &'a Query, placed: &'a Placed, guide: &mut Guide) -> Result<Option<Self>> {
        let Some(quantity) = law_quantity(query, placed.parts.len()) else { return Ok(None) };
        let Guide { law, interpreter, .. } = guide;
        let of_part = |part: &Position| {
            let setting = query.rules().setting_at(&placed.setting, part);
            law.value_at(quantity, &setting, query.scope.mover, interpreter)
        };
        let values: Option<Vec<_>> = placed.parts.iter().map(of_part).collect::<Result<_>>()?;
        Ok(values.and_then(|values| {
            Some(Self { query, placed, total: GameValue::total(&values)?, values })
        }))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.total.outcome()
    }

    /// The quantity that was asked for.
    pub fn value(&self) -> GameValue {
        match self.outcome() {
            Some(outcome) if self.query.quantity == Quantity::Outcome => {
                GameValue::Outcome(outcome)
            }
            _ => self.total.clone(),
        }
    }

    pub fn answer(&self, want: Want, guide: &mut Guide) -> Result<Answer> {
        let mut answer = Answer::new(self.value(), Basis::Law(guide.law.clone()));
        answer.outcome = self.outcome();
        if want == Want::Value || want == Want::BestMove && self.query.rules().traits.chance {
            return Ok(answer);
        }
        answer.parts = self.placed.parts.clone();

        if want == Want::WinningMoves {
            answer.winning = Some(self.winning_moves(guide)?);
        }
        if let Some(outcome) = answer.outcome {
            answer.best = self.best_move(outcome, guide)?;
        } else if let Some(value) = self.total.number().filter(|_| guide.law.tells_moves()) {
            let aim = Aim::Value(value.into_parts().0);
            let found = guide.best_move(&self.setting(0), self.query.scope.mover, &aim)?;
            answer.best = found.map(|action| PartMove { part: 0, action });
        }
        // Any move will do to show that there is one.
        if answer.best.is_none() && self.best_move(Outcome::Lose, guide)?.is_some() {
            answer.details.push(("Best move", UNKNOWN_MOVE.to_owned()));
        }
        Ok(answer)
    }

    /// What a move in this part must achieve for the whole to have the outcome.
    fn aim(&self, part: usize, outcome: Outcome) -> Aim {
        match (outcome, self.values[part].sum(&self.total)) {
            (Outcome::Lose, _) => Aim::Any,
            (_, Some(GameValue::Nimber(others))) => Aim::Grundy(others),
            _ => Aim::Outcome(outcome),
        }
    }

    fn setting(&self, part: usize) -> Vec<Value> {
        self.query.rules().setting_at(&self.placed.setting, &self.placed.parts[part])
    }

    fn best_move(&self, outcome: Outcome, guide: &mut Guide) -> Result<Option<PartMove>> {
        for (part, value) in self.values.iter().enumerate() {
            let aim = self.aim(part, outcome);
            // Every smaller value can be reached, and some part must come down.
            if matches!((&aim, value), (Aim::Grundy(wanted), GameValue::Nimber(own)) if wanted > own)
            {
                continue;
            }
            let mover = self.query.scope.mover;
            if let Some(action) = guide.best_move(&self.setting(part), mover, &aim)? {
                return Ok(Some(PartMove { part, action }));
            }
        }
        Ok(None)
    }

    fn winning_moves(&self, guide: &mut Guide) -> Result<(Int, Vec<PartMove>)> {
        let uncountable = || {
            Error::out_of_reach(
                "the law gives the value, but the winning moves are too many to try one by one",
            )
            .advise(Advice::NoWinningMoves)
        };
        let (mut count, mut listed) = (Int::ZERO, Vec::new());
        if self.outcome().ok_or_else(uncountable)? != Outcome::Win {
            return Ok((count, listed));
        }
        for part in 0..self.values.len() {
            let (setting, aim) = (&self.setting(part), &self.aim(part, Outcome::Win));
            let (mover, most) = (self.query.scope.mover, LISTED_MOVES - listed.len());
            let options = guide.options(Request { setting, mover, aim, most, is_counted: true })?;
            count += options.count.ok_or_else(uncountable)?;
            listed.extend(options.listed.into_iter().map(|action| PartMove { part, action }));
        }
        Ok((count, listed))
    }
}

/// What follows the status of an answer from this law.
pub fn account(law: &Law) -> String {
    let name = |at: usize| &law.scope.rules.variables[at].name;
    let claims: Vec<&str> = law.form.claims().iter().map(|claim| claim.text()).collect();
    match &law.form {
        Form::Period(period, _) if claims.first().is_none_or(|claim| claim.len() > 80) => {
            format!(
                "by the period {} from {}={} on",
                period.cycle.len(),
                name(period.variable),
                period.preperiod()
            )
        }
        Form::Recurrence(sequence) if claims.is_empty() => {
            format!(
                "by a recurrence of order {} in {}",
                sequence.recurrence.order(),
                name(sequence.variable)
            )
        }
        Form::Automaton(machine, _) => {
            format!("by an automaton of {} states", machine.outputs().len())
        }
        _ => format!("by the law `{}`", claims.join("` and `")),
    }
}
