//! The integers that stand for a list, and the model in which statements about them are decided.

use std::sync::Arc;

use crate::automata::Numeration;
use crate::budget::Budget;
use crate::error::Result;
use crate::prove::symbolic::Model;
use crate::rules::{Declared, Domain, Expr, ExprKind, Rules, Scope, Slot, Type, Value, Variable};

/// Further variables, which follow those of the rules.
pub struct Unknowns {
    scope: Scope,
    /// For each, whether it may be negative.
    signed: Vec<bool>,
}

/// The place of an unknown among the variables.
pub fn place(unknown: &Expr) -> usize {
    let ExprKind::Var(at) = unknown.kind else { unreachable!("an unknown is a variable") };
    at
}

/// The expression with these unknowns replaced.
pub fn substituted(expr: &Expr, replacements: &[(&Expr, &Expr)]) -> Expr {
    expr.clone().map(&mut |part| {
        replacements.iter().find(|(old, _)| **old == part).map_or(part, |(_, new)| Expr::clone(new))
    })
}

impl Unknowns {
    pub fn new(scope: &Scope) -> Self {
        Self { scope: scope.clone(), signed: Vec::new() }
    }

    pub fn fresh(&mut self, is_signed: bool) -> Expr {
        self.signed.push(is_signed);
        Expr::new(ExprKind::Var(self.scope.slots.len() + self.signed.len() - 1), Type::Int)
    }

    /// Whether the expression reads an unknown other than these.
    pub fn has_other(&self, expr: &Expr, allowed: &[&Expr]) -> bool {
        let allowed = Vec::from_iter(allowed.iter().copied().map(place));
        expr.contains(|kind| matches!(kind, ExprKind::Var(at) if *at >= self.scope.slots.len() && !allowed.contains(at)))
    }

    /// A setting with the parameters of this one, and 0 for the list and each unknown.
    pub fn setting(&self, original: &[Value]) -> Vec<Value> {
        let mut setting = original.to_vec();
        setting[self.scope.rules.state[0]] = 0.into();
        setting.resize(original.len() + self.signed.len(), 0.into());
        setting
    }

    /// Runs the job on a model of the scope's parameters and all unknowns.
    pub fn decide<T>(
        &self,
        budget: &Budget,
        job: impl FnMut(&mut Model) -> Result<T>,
    ) -> Result<T> {
        let mut slots = self.scope.slots.clone();
        slots[self.scope.rules.state[0]] = Slot::Fixed(0.into());
        slots.resize(slots.len() + self.signed.len(), Slot::Free);
        Model::with(&self.scope_with(slots), Numeration::BINARY, budget, job)
    }

    /// The setting with other values for the `open` unknowns, so that the condition holds.
    pub fn solve(
        &self,
        condition: &Expr,
        setting: &[Value],
        open: &[Expr],
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>> {
        let mut slots = Vec::from_iter(setting.iter().cloned().map(Slot::Fixed));
        open.iter().for_each(|unknown| slots[place(unknown)] = Slot::Free);
        Model::with(&self.scope_with(slots), Numeration::BINARY, budget, |model| {
            let (holds, fails) = model.all_hold([condition])?;
            let found = model.witness(&(&model.legal & holds & !fails))?;
            found.map(|found| model.setting(&found)).transpose()
        })
    }

    /// Rules without moves, whose state is the unknowns that are free in `slots`.
    fn scope_with(&self, slots: Vec<Slot>) -> Scope {
        let mut rules = Rules::clone(&self.scope.rules);
        let list = rules.state[0];
        let integer = |is_signed: bool, is_state: bool| Variable {
            is_state,
            domain: Domain::Int,
            declared: if is_signed { Declared::Int } else { Declared::Nat },
            item_condition: None,
            low: (!is_signed).then(|| 0.into()),
            high: None,
            default: None,
            ..self.scope.rules.variables[list].clone()
        };
        rules.variables[list] = integer(false, false);
        let own = &slots[rules.variables.len()..];
        rules.variables.extend(
            self.signed
                .iter()
                .zip(own)
                .map(|(&is_signed, slot)| integer(is_signed, *slot == Slot::Free)),
        );
        rules.state = (0..slots.len()).filter(|&at| rules.variables[at].is_state).collect();
        rules.conditions.retain(|condition| !condition.mentions(list));
        rules.moves.clear();
        rules.endings.clear();
        rules.given.clear();
        Scope { rules: Arc::new(rules), slots, mover: self.scope.mover }
    }
}
