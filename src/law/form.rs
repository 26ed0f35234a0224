//! What a law is, how it is known, and the values it gives.

use std::sync::Arc;

use super::{Period, Sequence};
use crate::automata::Machine;
use crate::error::Result;
use crate::exact::Int;
use crate::prove::Proof;
use crate::rules::{Claim, Interpreter, Outcome, Player, Quantity, Scope, Slot, Statement, Value};
use crate::table::{self, DRAW, LOSE, WIN};

#[derive(Clone, Debug)]
pub struct Law {
    /// What it covers, which may be more than was asked: a name that was bound may be free here.
    pub scope: Scope,
    pub quantity: Quantity,
    pub form: Form,
    pub standing: Standing,
    /// Laws for the positions that play reaches outside the scope, or for the Grundy values
    /// behind a law of outcomes.
    pub support: Vec<Law>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// A claim. One about outcomes is about a game without draws.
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

/// A law is proved only by holding a proof.
#[derive(Clone, Debug)]
pub enum Standing {
    Proved(Proof),
    Conjectured(Evidence),
}

#[derive(Clone, Debug)]
pub struct Evidence {
    /// How far the law was checked, a line for each check.
    pub checks: Vec<String>,
    /// Why there is no proof.
    pub obstacle: String,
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
                (_, number) => number.int().clone(),
            },
        })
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

impl Law {
    pub fn new(scope: &Scope, quantity: Quantity, form: Form, standing: Standing) -> Self {
        Self { scope: scope.clone(), quantity, form, standing, support: Vec::new() }
    }

    pub fn proof(&self) -> Option<&Proof> {
        match &self.standing {
            Standing::Proved(proof) => Some(proof),
            Standing::Conjectured(_) => None,
        }
    }

    /// The texts of [`Form::claims`], or for a short period with draws those of two claims.
    pub fn claim_texts(&self) -> Vec<String> {
        match &self.form {
            Form::Period(period, None)
                if self.quantity == Quantity::Outcome
                    && period.head.len() + period.cycle.len() <= 60 =>
            {
                let names = [self.scope.rules.variables[period.variable].name.clone()];
                let claim = |outcome| {
                    format!("{outcome} iff {}", period.condition(table::cell(outcome)).text(&names))
                };
                [Outcome::Lose, Outcome::Win].map(claim).into()
            }
            form => form.claims().iter().map(|claim| claim.span.text().to_owned()).collect(),
        }
    }

    /// How the law is known, in a few words.
    pub fn method(&self) -> &str {
        match (self.proof(), &self.form) {
            (Some(proof), _) => proof.method(),
            (None, Form::Period(..)) => "a period seen in a table",
            (None, Form::Recurrence(_)) => "a recurrence fitted to a table",
            (None, _) => "a formula fitted to a table",
        }
    }

    /// Whether the law speaks of this legal setting.
    pub fn covers(
        &self,
        setting: &[Value],
        mover: Player,
        interpreter: &mut Interpreter,
    ) -> Result<bool> {
        let Scope { rules, slots, .. } = &self.scope;
        for ((slot, variable), value) in slots.iter().zip(&rules.variables).zip(setting) {
            let is_covered = match (slot, &variable.default) {
                (Slot::Fixed(fixed), _) => fixed == value,
                (Slot::Default, Some(default)) => interpreter.eval(default, setting)? == *value,
                _ => true,
            };
            if !is_covered {
                return Ok(false);
            }
        }
        if let Form::Formula(Claim { when: Some(when), .. }) = &self.form
            && !interpreter.eval(when, setting)?.is_true()
        {
            return Ok(false);
        }
        Ok(!rules.traits.partisan || mover == self.scope.mover)
    }

    /// This law and all that support it.
    pub fn family(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.support.iter().flat_map(Self::family)).collect()
    }

    /// [`Form::value`] of a quantity by this law or its support, if one covers the legal setting.
    pub fn value(
        &self,
        quantity: Quantity,
        (setting, mover): (&[Value], Player),
        interpreter: &mut Interpreter,
    ) -> Result<Option<Int>> {
        let is_implied = (self.quantity, quantity) == (Quantity::Grundy, Quantity::Outcome);
        if (is_implied || self.quantity == quantity) && self.covers(setting, mover, interpreter)? {
            let value = self.form.value(setting, interpreter)?;
            return Ok(Some(if is_implied && !value.is_zero() { WIN.into() } else { value }));
        }
        let mut values =
            self.support.iter().map(|law| law.value(quantity, (setting, mover), interpreter));
        values.find_map(Result::transpose).transpose()
    }
}
