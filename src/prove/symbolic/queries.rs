//! What a count needs of a model: further names, and numbers as sums over digits.

use super::algebra::{Algebra, Kind, Number, refuse};
use super::{Model, Symbol};
use crate::automata::{DigitSum, Formula, Linear};
use crate::error::Result;
use crate::rules::Expr;

impl Model {
    /// Gives a value to the next name after the variables.
    pub fn name(&mut self, value: Symbol) {
        self.evaluator.known.push(value.as_value());
        self.evaluator.setting.push(value);
    }

    /// [`Self::value`], after whose refusal the model can still be used.
    pub fn attempt(&mut self, expr: &Expr) -> Result<(Symbol, Formula)> {
        let result = self.value(expr);
        self.evaluator.locals.clear();
        result
    }
}

impl Algebra {
    pub fn digit_sum(&self, number: &Number) -> Result<DigitSum> {
        let mut values = number.plain.map(
            |var, factor| if self.is_count(var) { 0.into() } else { factor.clone() },
            number.plain.constant().clone(),
        );
        if number.is_lifted() {
            let divisor = self.divisor.as_ref().and_then(Linear::as_constant);
            let Some(divisor) = divisor else {
                return refuse("it adds multiples of a divisor that varies");
            };
            values = values + &number.scaled * divisor;
        }
        let ones = number.plain.terms().filter_map(|(var, factor)| match self.kind(var) {
            Kind::Count { of, .. } => Some((*of, factor.clone())),
            _ => None,
        });
        Ok(DigitSum { values, ones: Linear::new(ones, 0.into()) })
    }
}
