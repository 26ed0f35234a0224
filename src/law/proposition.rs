//! What a law says: that a form gives a quantity throughout a scope.

use super::form::Form;
use crate::error::Result;
use crate::rules::{Claim, Interpreter, Player, Quantity, Scope, Slot, Value};

/// A period with draws is shown as two claims if it has no more values than this.
const SHOWN_CELLS: usize = 60;

#[derive(Clone, Debug)]
pub struct Proposition {
    /// What it covers, which may be more than was asked: a name that was bound may be free here.
    pub scope: Scope,
    pub quantity: Quantity,
    pub form: Form,
    /// Whether it is only about settings that satisfy the `given` lines, as starts do.
    pub assumes_given: bool,
}

impl Proposition {
    /// Whether it speaks of this legal setting.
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
        // A `given` line need not have a value in a position that is no start.
        if self.assumes_given && !interpreter.is_given(rules, setting).unwrap_or(false) {
            return interpreter.budget().check().map(|()| false);
        }
        if let Form::Formula(Claim { when: Some(when), .. }) = &self.form
            && !interpreter.eval(when, setting)?.is_true()
        {
            return Ok(false);
        }
        Ok(self.is_for(mover))
    }

    /// Whether it gives the quantity at every start of the scope.
    pub fn covers_scope(&self, scope: &Scope, quantity: Quantity) -> bool {
        let mut slots = self.scope.slots.iter().zip(&scope.slots);
        self.gives(quantity)
            && self.is_for(scope.mover)
            && !matches!(&self.form, Form::Formula(claim) if claim.when.is_some())
            && slots.all(|(own, asked)| *own == Slot::Free || own == asked)
    }

    pub fn is_for(&self, mover: Player) -> bool {
        !self.scope.rules.traits.partisan || mover == self.scope.mover
    }

    /// Whether the quantity is its own or follows from that.
    pub fn gives(&self, quantity: Quantity) -> bool {
        self.quantity == quantity
            || (self.quantity, quantity) == (Quantity::Grundy, Quantity::Outcome)
    }

    /// The texts of [`Form::claims`], or for a short period with draws those of two claims.
    pub fn claim_texts(&self) -> Vec<String> {
        let texts = |claims: Vec<&Claim>| claims.iter().map(|claim| claim.text().into()).collect();
        match &self.form {
            Form::Period(period, None)
                if period.has_draws(self.quantity) && period.cells().count() <= SHOWN_CELLS =>
            {
                texts(period.claims(&self.scope.rules, self.quantity).iter().collect())
            }
            form => texts(form.claims()),
        }
    }
}
