//! Counts and sums over the digits of a law, in time that grows with the ranges' digits alone.

mod frame;
mod polynomial;
mod residues;
mod tally;
mod values;

use crate::automata::{Distribution, Formula, Numeration, Points, Weights};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::{Fraction, Int};
use crate::prove::symbolic::{Model, Piecewise, numeration_for};
use crate::prove::{Law, Valuation, Values};
use crate::rules::{Expr, Quantity, Scope, Value, conjuncts};
use frame::{Frame, widening};
use residues::reduced;
use tally::Tally;

/// What to add up. The expressions are queries: they see the variables and the position's value.
#[derive(Clone, Debug)]
pub struct Question {
    pub condition: Expr,
    pub weight: Expr,
    /// What they need to know of a position: its outcome, its Grundy value, or nothing.
    pub quantity: Option<Quantity>,
}

/// The starts of a scope in which some conditions hold.
pub struct Space {
    /// Its rules have only the free variables for state.
    pub scope: Scope,
    /// These cannot fail where they all hold.
    pub within: Vec<Expr>,
    /// No free variable is further than this from zero, or from its declared lower bound.
    pub largest: Int,
}

pub enum Total {
    Sum(Int),
    /// The condition or the weight fails in this setting.
    FailsAt(Vec<Value>),
}

/// A question about a space. An error from it is out of reach, and says what is not automatic.
pub struct Counter<'a> {
    pub space: &'a Space,
    /// It gives the question's quantity, if there is one.
    pub law: Option<&'a Law>,
    pub question: &'a Question,
    pub budget: &'a Budget,
}

/// The sum over these tuples, or `None` if the window is too short for a number inside the weight.
fn weighted_sum(
    frame: &mut Frame<'_>,
    weights: &Weights,
    question: &Question,
) -> Result<Option<Total>> {
    let (condition, condition_fails) = frame.model.attempt(&reduced(&question.condition))?;
    let (products, weight_fails) = polynomial::expand(frame.model, &reduced(&question.weight))?;
    let condition = condition.formula()?;
    if let Some(setting) =
        frame.example(weights, &(condition_fails | (&condition & weight_fails)))?
    {
        return Ok(Some(Total::FailsAt(setting)));
    }
    let (chosen, mut total) = (frame.narrow(weights, &[], &condition)?, Fraction::ZERO);
    for product in &products {
        let Some(sum) = product.sum(frame, &chosen)? else { return Ok(None) };
        total += sum;
    }
    Ok(Some(Total::Sum(total.floor())))
}

impl Counter<'_> {
    /// Gives the job the positions, and their Grundy value if that is known.
    fn run<T>(
        &self,
        mut job: impl FnMut(Frame<'_>, Weights, &Piecewise) -> Result<Option<T>>,
    ) -> Result<T> {
        let Space { scope, within, largest } = self.space;
        let asked = within.iter().chain([&self.question.condition, &self.question.weight]);
        let numeration = numeration_for(&scope.rules, asked);
        let numeration = self.law.map_or(numeration, |law| Valuation::numeration(law, numeration));
        Model::with(scope, numeration, self.budget, |model| {
            let valuation = values::read(model, self.law, self.question.quantity)?;
            let mut ranges = Vec::new();
            for condition in within {
                ranges.push(model.value(condition)?.0.formula()?);
            }
            let ranges = Formula::all(ranges);
            let grundy = values::name(model, &valuation.values)?;
            let (given, given_fails) = model.all_hold(&scope.rules.given)?;
            let tracks = [model.tracks(false), model.tracks(true)].concat();
            // A lifted number's remainder is below the divisor, even if the number is negative.
            let tops = tracks.iter().map(|&track| (track, largest.clone())).collect();
            let divisor = model.divisor().map(|divisor| divisor.value(&tops)).unwrap_or_default();
            let length = numeration.digits(largest.max(&divisor)).len();
            widening(model, length, |mut frame| {
                let ranges = frame.narrow(&Weights::UNIT, &tracks, &ranges)?;
                let (legal, fails) =
                    (frame.model.legal.clone(), frame.model.legality_fails.clone());
                let fails = fails | (&legal & &given_fails);
                if !frame.narrow(&ranges, &[], &fails)?.is_empty() {
                    return Err(Error::out_of_reach("the rules fail somewhere in the ranges"));
                }
                let positions = frame.narrow(&ranges, &[], &(legal & &given))?;
                if !frame.narrow(&positions, &[], &!&valuation.known)?.is_empty() {
                    return Err(Error::out_of_reach("the law does not cover the ranges"));
                }
                job(frame, positions, &grundy)
            })
        })
    }

    /// The sum of the weight over the positions in which the condition holds.
    pub fn total(&self) -> Result<Total> {
        self.run(|mut frame, positions, _| weighted_sum(&mut frame, &positions, self.question))
    }

    /// Adds each position's Grundy value to `runs` or to `points`.
    pub fn tally(&self, runs: &mut Distribution, points: &mut Points) -> Result<()> {
        let (window, found) = self.run(|mut frame, positions, grundy| {
            Ok(Tally::of(&mut frame, &positions, grundy)?.map(|found| (frame.window, found)))
        })?;
        for (value, count) in found.points {
            *points.entry(value).or_default() += count;
        }
        found.runs.iter().try_for_each(|(weights, track)| runs.add_track(&window, weights, *track))
    }

    /// Shows `visit` the positions that pass each part of the condition that is automatic, unless
    /// they are more than `most`. The inner result is the visit's.
    pub fn sift(
        &self,
        most: &Int,
        visit: &mut dyn FnMut(Vec<Value>) -> Result<()>,
    ) -> Result<Result<()>> {
        self.run(|mut frame, mut positions, _| {
            for part in conjuncts(&self.question.condition) {
                if let Ok((holds, fails)) = frame.model.attempt(&reduced(part)) {
                    positions = frame.narrow(&positions, &[], &(holds.formula()? | fails))?;
                }
            }
            let count = frame.window.count(&positions)?;
            if count > *most {
                return Err(Error::out_of_reach(format!(
                    "{count} positions are too many to try one by one"
                )));
            }
            let Frame { model, mut window } = frame;
            Ok(Some(
                window
                    .list(&positions, &mut |tuple, _| visit(model.setting(tuple)?).map(|()| true)),
            ))
        })
    }
}

/// The sum of the weight over these Grundy values, in a scope with nothing free.
pub fn total_of_values(
    scope: &Scope,
    values: &Distribution,
    question: &Question,
    budget: &Budget,
) -> Result<Total> {
    Model::with(scope, Numeration::BINARY, budget, |model| {
        let track = model.algebra().track();
        values::name(model, &Values::Grundy(track.into()))?;
        widening(model, values.length(), |mut frame| {
            let weights = values.on_track(&mut frame.window, track)?;
            weighted_sum(&mut frame, &weights, question)
        })
    })
}
