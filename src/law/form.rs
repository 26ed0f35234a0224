//! The forms that a law can take, and the values they give.

use std::sync::Arc;

use super::{Period, Sequence};
use crate::automata::Machine;
use crate::error::{Error, Result};
use crate::exact::{Fraction, Int};
use crate::rules::{Claim, Expr, Interpreter, Outcome, Quantity, Rules, Statement, Value};
use crate::table::{self, DRAW, LOSE, WIN};
use crate::value::GameValue;

/// A form gives a value to every position that its law covers.
#[derive(Clone, Debug)]
pub enum Form {
    /// A claim. As a law, `lose iff` also says that all other positions are won, and the reverse.
    Formula(Claim),
    /// A `lose iff` and a `win iff`. All other positions are draws.
    WithDraws {
        lose: Claim,
        win: Claim,
    },
    /// With a claim that says the same, if there is a short one.
    Period(Period, Option<Claim>),
    Recurrence(Sequence),
    /// A machine that reads the digits of these variables side by side.
    Automaton(Arc<Machine>, Vec<usize>),
}

impl Form {
    /// The value in a legal setting: a number, or for an outcome [`LOSE`], [`WIN`] or [`DRAW`].
    /// So for outcomes and Grundy values alike, 0 loses.
    pub fn value(&self, setting: &[Value], interpreter: &mut Interpreter) -> Result<Int> {
        let mut formula = |claim: &Claim| interpreter.eval(claim.formula(), setting);
        Ok(match self {
            Self::Automaton(machine, inputs) => machine
                .value(&inputs.iter().map(|&at| setting[at].int().clone()).collect::<Vec<_>>())
                .into(),
            Self::Period(period, _) => period.value(setting[period.variable].int()),
            Self::Recurrence(sequence) => {
                sequence.integer(setting[sequence.variable].int(), interpreter.budget())?
            }
            Self::WithDraws { lose, .. } if formula(lose)?.is_true() => LOSE.into(),
            Self::WithDraws { win, .. } => if formula(win)?.is_true() { WIN } else { DRAW }.into(),
            Self::Formula(claim) => match (&claim.statement, formula(claim)?) {
                (Statement::Iff(outcome, _), holds) => {
                    if holds.is_true() == (*outcome == Outcome::Lose) { LOSE } else { WIN }.into()
                }
                (_, Value::Int(number)) => number,
                _ => return Err(Error::out_of_reach("the claim gives a fraction")),
            },
        })
    }

    /// As [`Self::value`], for a form that may give a `ratio`.
    pub fn fraction(&self, setting: &[Value], interpreter: &mut Interpreter) -> Result<Fraction> {
        match self {
            Self::Formula(claim) if matches!(claim.statement, Statement::Value(..)) => {
                fraction(&interpreter.eval(claim.formula(), setting)?, claim.formula())
            }
            _ => self.value(setting, interpreter).map(Fraction::from),
        }
    }

    /// The value in a legal setting, for a law of this quantity.
    pub fn game_value(
        &self,
        quantity: Quantity,
        setting: &[Value],
        interpreter: &mut Interpreter,
    ) -> Result<GameValue> {
        if !matches!(quantity, Quantity::Outcome | Quantity::Grundy) {
            return self.fraction(setting, interpreter).map(GameValue::Number);
        }
        let value = self.value(setting, interpreter)?;
        Ok(match (quantity, u32::try_from(&value)) {
            (Quantity::Outcome, Ok(cell)) => GameValue::Outcome(table::outcome(cell)),
            _ => GameValue::integer(quantity, value),
        })
    }

    /// Whether, as a law of this quantity, it may call a position drawn.
    pub fn has_draws(&self, quantity: Quantity) -> bool {
        match self {
            Self::WithDraws { .. } => true,
            Self::Period(period, _) => period.has_draws(quantity),
            Self::Formula(_) | Self::Recurrence(_) | Self::Automaton(..) => false,
        }
    }

    /// For a form of Grundy values, the form of outcomes that loses where they are 0.
    pub fn losses(&self, rules: &Rules) -> Option<Self> {
        match self {
            Self::Period(period, _) if period.saltus == 0 => {
                let period = period.map(|value| value.min(WIN));
                let claim = period.claim(rules, Quantity::Outcome);
                Some(Self::Period(period, claim))
            }
            Self::Formula(claim) | Self::Period(_, Some(claim)) => {
                let losses = Statement::Iff(Outcome::Lose, claim.formula().clone().equals(0));
                Some(Self::Formula(Claim::new(rules, losses, claim.when.clone())))
            }
            _ => None,
        }
    }

    /// The law as claims: none if it has no formula, and two if the game has draws.
    pub fn claims(&self) -> Vec<&Claim> {
        match self {
            Self::Formula(claim) => vec![claim],
            Self::Automaton(..) => Vec::new(),
            Self::WithDraws { lose, win } => vec![lose, win],
            Self::Period(_, claim) | Self::Recurrence(Sequence { claim, .. }) => {
                claim.iter().collect()
            }
        }
    }
}

/// The value of a formula that is an integer or a `ratio`.
pub fn fraction(value: &Value, formula: &Expr) -> Result<Fraction> {
    let Value::Tuple(terms) = value else { return Ok(value.int().clone().into()) };
    if terms[1].int().is_zero() {
        return Err(Error::input("division by zero").at(&formula.span));
    }
    Ok(Fraction::from(terms[0].int().clone()) / Fraction::from(terms[1].int().clone()))
}
