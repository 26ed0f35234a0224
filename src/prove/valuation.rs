//! The values that a law gives, as formulas over a model.

use std::sync::Arc;

use super::Law;
use super::goal::{Assertion, Goal, Hypothesis, Translation};
use super::symbolic::{Model, Piecewise, numeration_for};
use crate::automata::{Formula, Numeration};
use crate::error::{Error, Result};
use crate::law::{Form, Period};
use crate::rules::{Claim, CompareOp, Outcome, Quantity};
use crate::table;

pub struct Valuation {
    pub values: Values,
    /// The legal settings in which the law gives a value.
    pub known: Formula,
}

pub enum Values {
    /// All other positions are drawn.
    Outcomes {
        win: Formula,
        lose: Formula,
    },
    Grundy(Piecewise),
    Length(Piecewise),
    Score(Piecewise),
}

impl Valuation {
    /// The digits in which to read the law, where all else would be read in `otherwise`.
    pub fn numeration(law: &Law, otherwise: Numeration) -> Numeration {
        let own = match &law.form {
            Form::Automaton(machine, _) => return machine.numeration(),
            form => {
                let claims = form.claims().into_iter();
                let formulas = claims.flat_map(|claim| claim.when.iter().chain([claim.formula()]));
                numeration_for(&law.scope.rules, formulas)
            }
        };
        if own == Numeration::BINARY { otherwise } else { own }
    }

    pub fn read(model: &mut Model, law: &Law) -> Result<Self> {
        let scope = &law.scope;
        match &law.form {
            Form::Automaton(machine, inputs) if scope.free() == *inputs => Self::of_hypothesis(
                model,
                law,
                Hypothesis::Machine(Arc::clone(machine), law.quantity),
            ),
            Form::Formula(claim) | Form::Period(_, Some(claim)) => {
                Self::of_claims(model, law, &[claim])
            }
            Form::WithDraws { lose, win } => Self::of_claims(model, law, &[lose, win]),
            Form::Period(period, None) => {
                let claims = period.claims(&scope.rules, law.quantity);
                Self::of_claims(model, law, &Vec::from_iter(&claims))
            }
            Form::Automaton(..) | Form::Recurrence(_) => Err(no_formula()),
        }
    }

    /// Reads a period as a machine on binary digits, which may be far longer than any claim.
    /// It does not rise, and its variable is the law's only free one and never negative.
    pub fn of_period(model: &mut Model, law: &Law, period: &Period) -> Result<Self> {
        let machine = Arc::new(period.machine(model.budget())?);
        let mut cells =
            Self::of_hypothesis(model, law, Hypothesis::Machine(machine, Quantity::Grundy))?;
        if let Values::Grundy(cell) = &cells.values {
            let mut is = |outcome| {
                let wanted = table::cell(outcome) as i32;
                model.algebra().compare(CompareOp::Eq, cell, &wanted.into())
            };
            cells.values = match law.quantity {
                Quantity::Outcome => {
                    Values::Outcomes { win: is(Outcome::Win)?, lose: is(Outcome::Lose)? }
                }
                Quantity::Grundy => Values::Grundy(cell.clone()),
                _ => Values::Length(cell.clone()),
            };
        }
        Ok(cells)
    }

    /// From one claim, or from a `lose iff` and a `win iff`.
    fn of_claims(model: &mut Model, law: &Law, claims: &[&Claim]) -> Result<Self> {
        let mut read =
            |claim: &Claim| Self::of_hypothesis(model, law, Hypothesis::Claim(claim.clone()));
        match claims {
            [only] => read(only),
            [lose, win] => {
                let (losses, wins) = (read(lose)?, read(win)?);
                let values = Values::Outcomes {
                    win: wins.values.outcome(Outcome::Win, model)?,
                    lose: losses.values.outcome(Outcome::Lose, model)?,
                };
                Ok(Self { values, known: losses.known & wins.known })
            }
            _ => Err(no_formula()),
        }
    }

    fn of_hypothesis(model: &mut Model, law: &Law, hypothesis: Hypothesis) -> Result<Self> {
        let Translation { assertion, undefined, region, region_fails } =
            Goal { scope: law.scope.clone(), hypothesis, assumes_given: law.assumes_given }
                .read(model)?;
        let values = match assertion {
            Assertion::Iff(Outcome::Lose, lose) => Values::Outcomes { win: !&lose, lose },
            Assertion::Iff(_, win) => Values::Outcomes { lose: !&win, win },
            Assertion::Grundy(value) => Values::Grundy(value),
            Assertion::Length(length) => Values::Length(length),
            Assertion::Score(score) => Values::Score(score),
        };
        Ok(Self { values, known: region & !undefined & !region_fails })
    }
}

impl Values {
    /// Where the mover has this outcome.
    pub fn outcome(&self, outcome: Outcome, model: &mut Model) -> Result<Formula> {
        Ok(match (self, outcome) {
            (Self::Outcomes { win, .. }, Outcome::Win) => win.clone(),
            (Self::Outcomes { lose, .. }, Outcome::Lose) => lose.clone(),
            (Self::Outcomes { win, lose }, Outcome::Draw) => !win & !lose,
            (Self::Grundy(value), Outcome::Lose) => {
                model.algebra().compare(CompareOp::Eq, value, &0.into())?
            }
            (Self::Grundy(_), Outcome::Win) => !self.outcome(Outcome::Lose, model)?,
            (Self::Grundy(_), Outcome::Draw) => false.into(),
            (Self::Length(_) | Self::Score(_), _) => {
                return Err(Error::out_of_reach("a law of this value does not tell who wins"));
            }
        })
    }
}

fn no_formula() -> Error {
    Error::out_of_reach("the law has no formula")
}
