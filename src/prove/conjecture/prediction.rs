//! What a law says of one position, and how that compares with a search.

use super::examples::{Example, is_interruption};
use super::starts::is_start;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::{Fraction, Int};
use crate::law::{Form, Sequence};
use crate::prove::{Law, Tabulator};
use crate::rules::{Interpreter, Player, Quantity, Scope, Slot, Value};

/// The steps for evaluating a law once.
const LAW_STEPS: u64 = 2_000_000;
/// A recurrence is run forwards to a term that is at most this far ahead.
const NEAR_TERMS: usize = 64;

/// The result of one test of a law.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Confirmed,
    Contradicted,
    /// The law says nothing here, or the test took too much work.
    Open,
}

pub enum Prediction {
    /// Coded as by [`Tabulator::value`].
    Value(Fraction),
    /// The law says nothing here, or its value takes too much work.
    Silent,
    /// The law's formula fails, as on a division by 0.
    Undefined,
}

/// Evaluates a law that is not yet trusted.
pub struct Predictor<'a> {
    pub scope: &'a Scope,
    pub quantity: Quantity,
    form: &'a Form,
    interpreter: Interpreter,
    /// The first terms of a recurrence.
    terms: Vec<Fraction>,
}

impl<'a> Predictor<'a> {
    pub fn new(scope: &'a Scope, quantity: Quantity, form: &'a Form, budget: &Budget) -> Self {
        let interpreter = Interpreter::new(&budget.counted(LAW_STEPS));
        Self { scope, quantity, form, interpreter, terms: Vec::new() }
    }

    /// The law's value of a start.
    pub fn of_start(&mut self, setting: &[Value]) -> Prediction {
        self.interpreter.budget().allow_steps(LAW_STEPS);
        let value = match self.form {
            Form::Recurrence(sequence) => self.term(sequence, setting[sequence.variable].int()),
            form => form.fraction(setting, &mut self.interpreter),
        };
        match value {
            Ok(value) => Prediction::Value(value),
            Err(error) if error.kind() == ErrorKind::OutOfReach => Prediction::Silent,
            Err(_) => Prediction::Undefined,
        }
    }

    /// Whether a legal position, which play has reached from a start, is a start too.
    pub fn covers(&mut self, setting: &[Value], mover: Player) -> bool {
        let Scope { rules, slots, .. } = self.scope;
        self.interpreter.budget().allow_steps(LAW_STEPS);
        let has_slots =
            rules.state.iter().all(|&at| match (&slots[at], &rules.variables[at].default) {
                (Slot::Fixed(value), _) => *value == setting[at],
                (Slot::Default, Some(default)) => {
                    self.interpreter.eval(default, setting).is_ok_and(|value| value == setting[at])
                }
                _ => true,
            });
        has_slots
            && (mover == self.scope.mover || !rules.traits.partisan)
            && is_start(self.scope, setting, &mut self.interpreter).unwrap_or(false)
    }

    /// Compares the law with the true value of a start, which is `None` for the length of a draw.
    pub fn compare(&mut self, setting: &[Value], truth: Option<&Fraction>) -> Check {
        match self.of_start(setting) {
            Prediction::Value(value) if Some(&value) == truth => Check::Confirmed,
            Prediction::Value(_) | Prediction::Undefined => Check::Contradicted,
            Prediction::Silent => Check::Open,
        }
    }

    fn term(&mut self, sequence: &Sequence, n: &Int) -> Result<Fraction> {
        let recurrence = &sequence.recurrence;
        let index = sequence.index(n)?;
        let Some(at) =
            usize::try_from(&index).ok().filter(|&at| at < self.terms.len() + NEAR_TERMS)
        else {
            return recurrence.term(&index, self.interpreter.budget());
        };
        while self.terms.len() <= at {
            let next = recurrence.initial.get(self.terms.len()).cloned().unwrap_or_else(|| {
                let products = recurrence.coefficients.iter().zip(self.terms.iter().rev());
                products.fold(Fraction::ZERO, |sum, (coefficient, term)| sum + coefficient * term)
            });
            self.terms.push(next);
        }
        Ok(self.terms[at].clone())
    }
}

/// Searches single starts, with a limit on the work for each and for all.
pub struct LimitedSearch<'a> {
    scope: &'a Scope,
    quantity: Quantity,
    known: Option<&'a Law>,
    tabulator: Tabulator<'a>,
    budget: Budget,
    /// The steps for one start, and those that are left for all.
    steps_each: u64,
    steps_left: u64,
    /// The last error in the rules that a search met.
    fault: Option<Error>,
}

impl<'a> LimitedSearch<'a> {
    /// A search may use this part of all steps.
    const SHARES: u64 = 6;
    /// Counting misses the work for each search and each position, so these steps are added.
    const START_STEPS: u64 = 2000;
    const POSITION_STEPS: u64 = 30;

    pub fn new(
        scope: &'a Scope,
        quantity: Quantity,
        known: Option<&'a Law>,
        steps: u64,
        budget: &Budget,
    ) -> Self {
        let budget = budget.counted(0);
        let tabulator = Tabulator::new(&scope.rules, quantity, known, &budget);
        let steps_each = steps / Self::SHARES;
        Self {
            scope,
            quantity,
            known,
            tabulator,
            budget,
            steps_each,
            steps_left: steps,
            fault: None,
        }
    }

    /// Allows all steps again, and keeps what has been found.
    pub fn renew(&mut self) {
        self.steps_left = Self::SHARES * self.steps_each;
    }

    /// Goes on as if it had been allowed only this many steps from the start.
    pub fn limit(&mut self, steps: u64) {
        let all = Self::SHARES * self.steps_each;
        if steps < all {
            self.steps_left = self.steps_left.saturating_sub(all - steps);
            self.steps_each = steps / Self::SHARES;
        }
    }

    pub fn take_fault(&mut self) -> Option<Error> {
        self.fault.take()
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// The start with its true value, or `None` if that takes too many steps. An error in the
    /// rules is `None` too, since it says nothing against a law. Running out of time or memory is
    /// an error, so that it cannot make a test easier.
    pub fn solve(&mut self, setting: &[Value]) -> Result<Option<Example>> {
        if self.is_spent() {
            return Ok(None);
        }
        let allowed = self.steps_each.min(self.steps_left);
        self.budget.allow_steps(allowed);
        self.budget.check()?;
        let earlier = self.tabulator.positions();
        let value = self.tabulator.value(setting, self.scope.mover);
        let positions = self.tabulator.positions().saturating_sub(earlier) as u64;
        let counted = allowed - self.budget.steps_left();
        let spent = counted.max(Self::POSITION_STEPS * positions);
        self.steps_left = self.steps_left.saturating_sub(spent + Self::START_STEPS);
        match value {
            Ok(value) => Ok(Some(Example { setting: setting.to_vec(), value })),
            Err(error) if is_interruption(&error) => Err(error),
            Err(error) => {
                self.fault = Some(error).filter(|error| error.kind() != ErrorKind::OutOfReach);
                // A search that was broken off cannot go on.
                self.tabulator =
                    Tabulator::new(&self.scope.rules, self.quantity, self.known, &self.budget);
                Ok(None)
            }
        }
    }
}
