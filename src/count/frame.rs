//! Formulas of a model as sets of numbers with a fixed count of digits.

use crate::automata::{Formula, Var, Weights, Window};
use crate::error::{Error, Result};
use crate::prove::symbolic::Model;
use crate::rules::Value;

/// A model, with a window long enough for the digits of all its free variables.
pub struct Frame<'a> {
    pub model: &'a mut Model,
    pub window: Window,
}

impl Frame<'_> {
    /// The tuples, made longer by `more` tracks, in which the formula holds.
    pub fn narrow(
        &mut self,
        weights: &Weights,
        more: &[Var],
        formula: &Formula,
    ) -> Result<Weights> {
        self.window.narrow(weights, more, formula, &mut self.model.decider)
    }

    /// The setting of one tuple in which the formula holds.
    pub fn example(&mut self, weights: &Weights, formula: &Formula) -> Result<Option<Vec<Value>>> {
        let (chosen, mut first) = (self.narrow(weights, &[], formula)?, None);
        self.window.list(&chosen, &mut |tuple, _| Ok(first.replace(tuple.clone()).is_some()))?;
        first.map(|tuple| self.model.setting(&tuple)).transpose()
    }
}

/// Runs the job in ever longer windows, until it no longer finds one too short.
pub fn widening<T>(
    model: &mut Model,
    length: usize,
    mut job: impl FnMut(Frame<'_>) -> Result<Option<T>>,
) -> Result<T> {
    for length in [length + 2, 2 * length + 32, 8 * length + 512] {
        let window = Window::new(model.decider.numeration(), length, model.budget());
        if let Some(result) = job(Frame { model, window })? {
            return Ok(result);
        }
    }
    Err(Error::out_of_reach("a number in the sum is far longer than the ranges"))
}
