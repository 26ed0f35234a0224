//! The laws that the theorem of a family states.

use super::law::Law;
use super::proof::Proof;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::families::Family;
use crate::law::{Form, Sequence};
use crate::rules::{Quantity, Scope};

impl Law {
    /// The law of a scope, if the rules belong to a family whose theorem states it.
    pub fn of_family(scope: &Scope, quantity: Quantity, budget: &Budget) -> Result<Option<Self>> {
        let family = (quantity == Quantity::Length).then(|| Family::of(&scope.rules)).flatten();
        let Some(family) = family else { return Ok(None) };
        let Some((hanoi, theorem)) = family.hanoi_law(&scope.slots, budget)? else {
            return Ok(None);
        };
        let variable = scope.free()[0];
        let formula = hanoi.formula(&scope.rules.variables[variable].name);
        let sequence = Sequence {
            variable,
            first: Int::ONE,
            recurrence: hanoi.lengths(),
            claim: Some(scope.rules.claim(&format!("length == {formula}"))?),
            closed_form: Some(formula),
        };
        let proof = Proof::new(theorem.name(), theorem.lines().to_vec());
        Ok(Some(Self::proved(scope, quantity, Form::Recurrence(sequence), proof, Vec::new())))
    }
}
