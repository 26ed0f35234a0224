//! A value as a linear recurrence in one variable, such as the length of Hanoi in the discs.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::recurrence::Recurrence;
use crate::rules::Claim;

#[derive(Clone, Debug)]
pub struct Sequence {
    /// The variable's place in the setting.
    pub variable: usize,
    /// The variable's value for term 0.
    pub first: Int,
    pub recurrence: Recurrence,
    /// The terms as an expression in the variable, if the recurrence has a closed form.
    pub closed_form: Option<String>,
    pub claim: Option<Claim>,
}

impl Sequence {
    /// Which term belongs to the variable's value `n`.
    pub fn index(&self, n: &Int) -> Result<Int> {
        if *n < self.first {
            return Err(Error::out_of_reach(format!("the recurrence starts at {}", self.first)));
        }
        Ok(n - &self.first)
    }

    pub fn integer(&self, n: &Int, budget: &Budget) -> Result<Int> {
        let term = self.recurrence.term(&self.index(n)?, budget)?;
        if term.is_int() {
            Ok(term.numerator().clone())
        } else {
            Err(Error::out_of_reach("the recurrence gives a fraction"))
        }
    }
}
