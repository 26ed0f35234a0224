//! A law with its standing. Only this folder can make one that is proved.

use std::ops::Deref;
use std::sync::Arc;

use super::Proof;
use super::evidence::Evidence;
use super::goal::Hypothesis;
use crate::error::Result;
use crate::exact::Fraction;
use crate::law::{Form, Proposition};
use crate::rules::{Interpreter, Player, Quantity, Scope, Value};
use crate::table::WIN;
use crate::value::GameValue;

/// It can be read as its [`Proposition`], which cannot be changed once it has a standing.
#[derive(Clone, Debug)]
pub struct Law {
    proposition: Proposition,
    pub standing: Standing,
    support: Vec<Law>,
}

impl Deref for Law {
    type Target = Proposition;

    fn deref(&self) -> &Proposition {
        &self.proposition
    }
}

#[derive(Clone, Debug)]
pub enum Standing {
    Proved(Proof),
    Conjectured(Evidence),
}

impl Law {
    fn new(
        scope: &Scope,
        quantity: Quantity,
        form: Form,
        standing: Standing,
        support: Vec<Self>,
    ) -> Self {
        let assumes_given = match &standing {
            Standing::Proved(proof) => proof.assumes_given(),
            Standing::Conjectured(_) => !scope.rules.given.is_empty(),
        };
        let proposition = Proposition { scope: scope.clone(), quantity, form, assumes_given };
        Self { proposition, standing, support }
    }

    /// A conjecture without any evidence, for tests of what is done with laws.
    #[cfg(test)]
    pub fn assumed(scope: &Scope, quantity: Quantity, form: Form) -> Self {
        let evidence = Evidence::new(Vec::new(), String::new(), Default::default());
        Self::conjectured(scope, quantity, form, evidence, Vec::new())
    }

    pub(super) fn conjectured(
        scope: &Scope,
        quantity: Quantity,
        form: Form,
        evidence: Evidence,
        support: Vec<Self>,
    ) -> Self {
        Self::new(scope, quantity, form, Standing::Conjectured(evidence), support)
    }

    /// The caller has checked all that the form says in the scope, and the support is proved.
    pub(super) fn proved(
        scope: &Scope,
        quantity: Quantity,
        form: Form,
        proof: Proof,
        support: Vec<Self>,
    ) -> Self {
        Self::new(scope, quantity, form, Standing::Proved(proof), support)
    }

    /// The claim that was proved, as a law. There is none if the claim is about one outcome and
    /// some of its other positions may be drawn.
    pub fn of_claim(proof: &Proof) -> Option<Self> {
        let goal = proof.goal().filter(|_| proof.gives_values())?;
        let form = match &goal.hypothesis {
            Hypothesis::Claim(claim) => Form::Formula(claim.clone()),
            Hypothesis::Machine(machine, _) => {
                Form::Automaton(Arc::clone(machine), goal.scope.free())
            }
        };
        Some(Self::proved(&goal.scope, goal.quantity(), form, proof.clone(), Vec::new()))
    }

    /// From a law of Grundy values, the law that loses where they are 0. It has the same standing.
    pub fn outcomes(&self) -> Option<Self> {
        if self.quantity != Quantity::Grundy {
            return None;
        }
        let form = self.form.losses(&self.scope.rules)?;
        let standing = match &self.standing {
            Standing::Proved(proof) => Standing::Proved(
                proof.clone().then("A position is lost exactly where its Grundy value is 0."),
            ),
            conjectured => conjectured.clone(),
        };
        Some(Self::new(&self.scope, Quantity::Outcome, form, standing, vec![self.clone()]))
    }

    pub fn standing(&self) -> &Standing {
        &self.standing
    }

    /// Laws for the positions that play reaches outside the scope, or for the Grundy values
    /// behind a law of outcomes.
    pub fn support(&self) -> &[Self] {
        &self.support
    }

    pub fn proof(&self) -> Option<&Proof> {
        match &self.standing {
            Standing::Proved(proof) => Some(proof),
            Standing::Conjectured(_) => None,
        }
    }

    pub fn evidence(&self) -> Option<&Evidence> {
        match &self.standing {
            Standing::Proved(_) => None,
            Standing::Conjectured(evidence) => Some(evidence),
        }
    }

    /// How the law is known, in a few words.
    pub fn method(&self) -> &str {
        match (self.proof(), &self.form) {
            (Some(proof), _) => proof.method(),
            (None, Form::Period(..)) => "a period seen in a table",
            (None, Form::Recurrence(_)) => "a recurrence fitted to a table",
            (None, Form::Automaton(..)) => "an automaton fitted to a table",
            (None, _) => "a formula fitted to a table",
        }
    }

    /// This law and all that support it.
    pub fn family(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.support.iter().flat_map(Self::family)).collect()
    }

    /// The first of [`Self::family`] that covers the scope.
    pub fn covering(&self, scope: &Scope, quantity: Quantity) -> Option<&Self> {
        self.family().into_iter().find(|law| law.covers_scope(scope, quantity))
    }

    /// A quantity by this law or its support, if one of them covers the legal setting.
    pub fn value_at(
        &self,
        quantity: Quantity,
        setting: &[Value],
        mover: Player,
        interpreter: &mut Interpreter,
    ) -> Result<Option<GameValue>> {
        if self.gives(quantity) && self.covers(setting, mover, interpreter)? {
            let strings = self.proof().and_then(Proof::strings);
            if let Some(outcome) = strings.and_then(|strings| strings.outcome(setting, mover)) {
                return Ok(Some(GameValue::Outcome(outcome)));
            }
            let value = self.form.game_value(self.quantity, setting, interpreter)?;
            return Ok(match quantity {
                Quantity::Outcome => value.outcome().map(GameValue::Outcome),
                _ => Some(value),
            });
        }
        let mut values =
            self.support.iter().map(|law| law.value_at(quantity, setting, mover, interpreter));
        values.find_map(Result::transpose).transpose()
    }

    /// [`Form::fraction`] of a quantity by this law or its support, if one covers the legal setting.
    pub fn value(
        &self,
        quantity: Quantity,
        (setting, mover): (&[Value], Player),
        interpreter: &mut Interpreter,
    ) -> Result<Option<Fraction>> {
        let is_implied = (self.quantity, quantity) == (Quantity::Grundy, Quantity::Outcome);
        if (is_implied || self.quantity == quantity) && self.covers(setting, mover, interpreter)? {
            let value = self.form.fraction(setting, interpreter)?;
            return Ok(Some(if is_implied && !value.is_zero() { WIN.into() } else { value }));
        }
        let mut values =
            self.support.iter().map(|law| law.value(quantity, (setting, mover), interpreter));
        values.find_map(Result::transpose).transpose()
    }
}
