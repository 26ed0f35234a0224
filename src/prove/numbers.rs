//! The equations that Grundy values and lengths satisfy.
//!
//! As for outcomes, a claimed value that reproduces itself is the true one if the game ends.

use crate::automata::{Formula, Linear, Relation};
use crate::error::{Error, Result};
use crate::prove::symbolic::{Model, Piecewise, Step, Target, Turn, Unknown};
use crate::rules::{CompareOp, Outcome};

/// A claimed value as a relation between the position and one more unknown.
pub struct ValueRelation {
    /// It can be any natural number up to the claimed value of any position.
    pub value: Unknown,
    /// That the position is legal and has that value.
    pub holds: Formula,
}

impl ValueRelation {
    pub fn new(model: &mut Model, claimed: &Piecewise) -> Result<Self> {
        let value = model.algebra().unknown_between(&0.into(), claimed)?;
        let equal = model.algebra().compare(CompareOp::Eq, claimed, &value.term())?;
        Ok(Self { holds: &model.legal & &value.domain & equal, value })
    }

    /// That the parts are legal, and the value is the xor of theirs (Sprague and Grundy).
    pub fn of_sum(&self, model: &mut Model, parts: &[Target]) -> Result<Formula> {
        let algebra = model.algebra();
        let (first, others) = match parts {
            [] => return algebra.compare(CompareOp::Eq, &self.value.term(), &0.into()),
            [only] => return Ok(only.satisfies(&self.holds)),
            [first, others @ ..] => (first, others),
        };
        let digits = algebra.digits_of(&self.value.value);
        let track = digits.ok().and_then(|form| form.as_var()).ok_or(Error::out_of_reach(
            "the parts of a split are combined by xor, which needs the binary digits of the claimed values",
        ))?;
        let has = |part: &Target, value| {
            part.satisfies(&self.holds).substitute(vec![(track, Linear::from(value))])
        };
        let mut sum = algebra.track();
        let mut formula = has(first, sum);
        for part in others {
            let (value, total) = (algebra.track(), algebra.track());
            let xor =
                Formula::relation(Relation::Xor, vec![sum.into(), value.into(), total.into()]);
            formula = (formula & has(part, value) & xor).exists(&[sum, value]);
            sum = total;
        }
        Ok(formula.substitute(vec![(sum, track.into())]))
    }

    /// That the formula holds for some value that compares so with the term.
    pub fn some(
        &self,
        model: &mut Model,
        op: CompareOp,
        term: &Piecewise,
        formula: &Formula,
    ) -> Result<Formula> {
        let compares = model.algebra().compare(op, &self.value.term(), term)?;
        Ok((&self.value.domain & compares & formula).exists(&self.value.tracks()))
    }
}

/// The positions whose claimed value is not the least natural number that no move reaches.
pub fn grundy_breaches(model: &mut Model, turn: &Turn, claimed: &Piecewise) -> Result<Formula> {
    let relation = ValueRelation::new(model, claimed)?;
    let reached = turn.some_move(|step| relation.of_sum(model, step.targets()))?;
    Ok(Formula::any([
        model.algebra().is_negative(claimed)?,
        relation.some(model, CompareOp::Eq, claimed, &reached)?,
        relation.some(model, CompareOp::Lt, claimed, &!reached)?,
    ]))
}

/// The positions whose claimed length is not 0 at the end, one more than the quickest winning
/// move's for the winner, or one more than the slowest move's for the loser.
///
/// `loses` must be the true losing positions of a game that has no draws and is not partisan.
pub fn length_breaches(
    model: &mut Model,
    turn: &Turn,
    claimed: &Piecewise,
    loses: &Formula,
) -> Result<Formula> {
    let (relation, rules) = (ValueRelation::new(model, claimed)?, model.rules());
    let at_once = relation.of_sum(model, &[])?;
    let (losing, winning) = (&relation.holds & loses, &relation.holds & !loses);
    let any = turn.some_move(|step| match step {
        Step::End(..) => Ok(at_once.clone()),
        _ => Ok(step.lands_in(&relation.holds)),
    })?;
    let good = turn.some_move(|step| {
        Ok(match step {
            Step::End(result, _) => &at_once & (*result == Outcome::Win),
            Step::Go { again, .. } if rules.next_mover(turn.mover, *again) == turn.mover => {
                step.lands_in(&winning)
            }
            _ => step.lands_in(&losing),
        })
    })?;
    let rest = claimed.map(|length| length.plus(-1));
    let mut missed = |moves: &Formula, better: CompareOp| {
        Ok::<_, Error>(
            !relation.some(model, CompareOp::Eq, &rest, moves)?
                | relation.some(model, better, &rest, moves)?,
        )
    };
    let in_play = loses.choose(&missed(&any, CompareOp::Gt)?, &missed(&good, CompareOp::Lt)?);
    let at_end = model.algebra().compare(CompareOp::Ne, claimed, &0.into())?;
    Ok(turn.is_over().choose(&at_end, &in_play))
}
