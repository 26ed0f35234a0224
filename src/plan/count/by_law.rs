//! Counts from a law: by its period, by its digits, or slice by slice where those do not reach.

use std::sync::Arc;

use super::by_table::code;
use super::hull::{degree, fixed_setting};
use super::ledger::Ledger;
use super::region::{Axis, Region};
use crate::budget::Budget;
use crate::count::{Counter, Total};
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;
use crate::guess::{self, Goal};
use crate::law::{Form, Period};
use crate::plan::law_cache;
use crate::plan::thresholds::{CELL_TIME, FIND_TIME, SLICE_TIME};
use crate::plan::{Basis, Query};
use crate::prove::Law;
use crate::rules::{Interpreter, Quantity, Value};
use crate::table::WIN;

/// Adds every legal position of the region to the ledger, unless that would take much more than
/// `seconds`.
pub fn count(
    query: &Query,
    region: &Region,
    ledger: &mut Ledger<'_>,
    seconds: f64,
) -> Result<Basis> {
    if ledger.question.quantity.is_none() {
        LawCounter { law: None, budget: &query.budget }.count(region, ledger, seconds)?;
        return Ok(Basis::Computed {
            method: "digits",
            account: "the digits of the ranges".to_owned(),
        });
    }
    let claimed = guess::claimed(&region.scope, &query.budget.for_laws().share(2))?;
    let mut laws = Laws { query, claimed, weakest: None };
    laws.count(region, ledger, seconds)?;
    Ok(laws.weakest.map_or_else(super::nothing, Basis::Law))
}

/// Finds a law for a region, or for each setting of its parameters.
struct Laws<'a> {
    query: &'a Query,
    claimed: Vec<Law>,
    /// The last law used, unless an earlier one was a conjecture.
    weakest: Option<Arc<Law>>,
}

impl Laws<'_> {
    fn count(&mut self, region: &Region, ledger: &mut Ledger<'_>, seconds: f64) -> Result<()> {
        let budget = &self.query.budget;
        let axis = region.parameter_axis().filter(|axis| length(axis) * FIND_TIME < seconds);
        // A proof for each value of a parameter is better than a conjecture for all of them.
        let goal = Goal { formula: false, conjecture: self.query.conjecture && axis.is_none() };
        let time = budget.for_laws().share(if axis.is_some() { 5 } else { 1 });
        let law = match (self.find(region, goal, &time), axis) {
            (Ok(law), _) => Arc::new(law),
            (Err(error), None) => return Err(error),
            (Err(_), Some(axis)) => {
                let seconds = seconds / length(&axis);
                return region.for_each_slice(&axis, budget, &mut |slice| {
                    self.count(slice, ledger, seconds)
                });
            }
        };
        LawCounter { law: Some(&law), budget }.count(region, ledger, seconds)?;
        self.weakest = self.weakest.take().filter(|old| old.proof().is_none()).or(Some(law));
        Ok(())
    }

    fn find(&self, region: &Region, goal: Goal, budget: &Budget) -> Result<Law> {
        let (scope, quantity) = (&region.scope, self.query.quantity);
        let own = self.claimed.iter().filter(|law| law.covers_scope(scope, quantity));
        let law = match own.min_by_key(|law| law.proof().is_none()) {
            Some(law) if goal.conjecture || law.proof().is_some() => law.clone(),
            unproved => {
                let found = law_cache::find(scope, quantity, goal, budget).map_err(|error| {
                    if unproved.is_some() { error.advise(Advice::AllowConjecture) } else { error }
                })?;
                let serving = found.covering(scope, quantity);
                serving.cloned().ok_or(Error::out_of_reach("the law does not cover the ranges"))?
            }
        };
        if law.proof().is_none() {
            test_conjecture(&law, region, &self.query.budget)?;
        }
        Ok(law)
    }
}

fn length(axis: &Axis) -> f64 {
    axis.length.to_f64().value()
}

/// Refuses a conjecture that contradicts the moves near some positions of the region.
fn test_conjecture(law: &Law, region: &Region, budget: &Budget) -> Result<()> {
    let interpreter = &mut Interpreter::new(budget);
    for eighths in [8u8, 5, 3] {
        let offset = &mut |last: &Int| (last * Int::from(eighths)) >> 3;
        if let Ok(Some(probe)) = region.grid.probe(offset, interpreter)
            && let Ok(Some(placed)) = probe.start.place_cell(region.rules(), interpreter)
        {
            law.holds_near(&placed.setting, eighths == 8, budget)?;
        }
    }
    Ok(())
}

/// Counting with one law, or with none if the question needs no values.
pub struct LawCounter<'a> {
    pub law: Option<&'a Law>,
    pub budget: &'a Budget,
}

impl LawCounter<'_> {
    /// Refuses a count that would take much more than `seconds`.
    pub fn count(&self, region: &Region, ledger: &mut Ledger<'_>, seconds: f64) -> Result<()> {
        let cells = region.cells(self.budget);
        if region.scope.free().is_empty() {
            return self.one_by_one(region, ledger);
        } else if self.by_period(region, ledger)?.is_some() {
            return Ok(());
        }
        let digits_budget = self.budget.for_laws();
        let Err(refusal) = self.by_digits(region, ledger, &digits_budget) else { return Ok(()) };
        if refusal.kind() != ErrorKind::OutOfReach {
            return Err(refusal);
        }
        self.budget.check()?;
        let axis = region.axes().into_iter().next().filter(|_| region.grid.axes().len() > 1);
        let sliced = axis.as_ref().map_or(f64::INFINITY, |axis| length(axis) * SLICE_TIME);
        if digits_budget.check().is_ok()
            && let Ok(sifted) = self.by_sifting(region, ledger, sliced.min(seconds))
        {
            return sifted;
        }
        match axis {
            Some(axis) if sliced < seconds.min(cells * CELL_TIME) => {
                let seconds = seconds / length(&axis);
                region.for_each_slice(&axis, self.budget, &mut |slice| self.count(slice, ledger, seconds))
            }
            _ if cells * CELL_TIME < seconds => self.one_by_one(region, ledger),
            _ => Err(Error::out_of_reach("these ranges cannot be counted by their digits")
                .note(refusal.message())
                .help("a condition must be linear, and a sum a polynomial; remainders and bit operations may appear in both")),
        }
    }

    fn value(
        &self,
        setting: &[Value],
        quantity: Option<Quantity>,
        interpreter: &mut Interpreter,
    ) -> Result<Int> {
        let Some((law, quantity)) = self.law.zip(quantity) else { return Ok(Int::ZERO) };
        let value = law.value_at(quantity, setting, law.scope.mover, interpreter)?;
        value
            .as_ref()
            .map(code)
            .ok_or_else(|| Error::out_of_reach("the law does not cover the ranges"))
    }

    fn add(
        &self,
        setting: &[Value],
        ledger: &mut Ledger<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<()> {
        ledger.add(setting, &self.value(setting, ledger.question.quantity, interpreter)?)
    }

    fn one_by_one(&self, region: &Region, ledger: &mut Ledger<'_>) -> Result<()> {
        let interpreter = &mut Interpreter::new(self.budget);
        region.for_each_position(self.budget, &mut |placed| {
            self.add(&placed.setting, ledger, interpreter)
        })
    }

    pub fn by_digits(
        &self,
        region: &Region,
        ledger: &mut Ledger<'_>,
        budget: &Budget,
    ) -> Result<()> {
        let counter = Counter {
            space: &region.space(budget)?,
            law: self.law,
            question: ledger.question,
            budget,
        };
        if let Some((runs, points)) = &mut ledger.by_value {
            return counter.tally(runs, points);
        }
        match counter.total()? {
            Total::Sum(sum) => ledger.total += sum,
            Total::FailsAt(setting) => {
                self.add(&setting, ledger, &mut Interpreter::new(budget))?;
                return Err(Error::input(format!(
                    "the count fails at {}",
                    region.rules().show_setting(&setting)
                )));
            }
        }
        Ok(())
    }

    /// Tries each position that the automatic parts of the condition leave. If the outer result
    /// is an error, none has been tried.
    fn by_sifting(
        &self,
        region: &Region,
        ledger: &mut Ledger<'_>,
        seconds: f64,
    ) -> Result<Result<()>> {
        let (budget, most) = (self.budget, Int::from((seconds / CELL_TIME) as u64));
        let counter = Counter {
            space: &region.space(budget)?,
            law: self.law,
            question: ledger.question,
            budget,
        };
        let interpreter = &mut Interpreter::new(budget);
        counter.sift(&most, &mut |setting| self.add(&setting, ledger, interpreter))
    }

    /// The law's period, the one range, and the weight's degree in it, if the positions in one
    /// residue class differ in nothing but their weight.
    fn periodic(&self, region: &Region, ledger: &Ledger<'_>) -> Option<(&Period, Axis, usize)> {
        let Form::Period(period, _) = &self.law?.form else { return None };
        let (rules, variable) = (region.rules(), period.variable);
        let bounds = rules.variables.iter().flat_map(|each| each.low.iter().chain(&each.high));
        let mut tests =
            bounds.chain(&rules.conditions).chain(&rules.given).chain([&ledger.question.condition]);
        let is_uniform = period.saltus == 0
            && region.varying() == [variable]
            && rules.variables[variable].high.is_none()
            && rules.variables[variable].low.is_some()
            && !tests.any(|test| test.mentions(variable));
        Some((
            period,
            region.axes().pop().filter(|_| is_uniform)?,
            degree(&ledger.question.weight, variable)?,
        ))
    }

    fn by_period(&self, region: &Region, ledger: &mut Ledger<'_>) -> Result<Option<()>> {
        let Some((period, axis, degree)) = self.periodic(region, ledger) else { return Ok(None) };
        let (mut setting, mut ticker) = (fixed_setting(&region.extents), self.budget.ticker());
        let (mut n, end) = (axis.first.clone().max(period.first.into()), axis.first + axis.length);
        for (place, should_be) in [(period.first - 1, false), (period.first, true)] {
            setting[axis.variable] = Value::Int(place.into());
            if Interpreter::new(self.budget).is_legal(region.rules(), &setting)? != should_be {
                return Ok(None);
            }
        }
        let is_coarse = self.law.map(|law| law.quantity) != ledger.question.quantity;
        let value =
            |n: &Int| if is_coarse { period.value(n).min(WIN.into()) } else { period.value(n) };
        let (start, step) =
            (n.clone().max(period.preperiod().into()), Int::from(period.cycle.len()));
        let stop = (&start + &step).min(end.clone());
        while n < stop {
            ticker.spend(8 * (degree + 1))?;
            let terms = if n < start { Int::ONE } else { -floor_div_rem(&(&n - &end), &step).0 };
            ledger.add_progression(
                (&mut setting, axis.variable),
                (&n, &step),
                &value(&n),
                &terms,
                degree,
            )?;
            n += Int::ONE;
        }
        Ok(Some(()))
    }
}
