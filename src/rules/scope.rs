//! Which settings a question is about: each variable is fixed, at its default, or free.

use std::sync::Arc;

use super::{Interpreter, Player, Rules, Value};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Fixed(Value),
    /// The variable's default, which may depend on free variables.
    Default,
    Free,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub rules: Arc<Rules>,
    /// One for each variable.
    pub slots: Vec<Slot>,
    pub mover: Player,
}

impl Scope {
    /// The scope in which nothing is bound.
    pub fn new(rules: &Arc<Rules>) -> Self {
        let slot = |has_default: bool| if has_default { Slot::Default } else { Slot::Free };
        let slots = rules.variables.iter().map(|each| slot(each.default.is_some())).collect();
        Self { rules: Arc::clone(rules), slots, mover: Player::Alice }
    }

    /// The free variables, in declared order.
    pub fn free(&self) -> Vec<usize> {
        (0..self.slots.len()).filter(|&at| self.slots[at] == Slot::Free).collect()
    }

    /// Whether a free variable is a list or holds one.
    pub fn has_free_list(&self) -> bool {
        self.free().into_iter().any(|at| self.rules.variables[at].domain.has_list())
    }

    /// The setting in which the free variables have these values. It need not be legal.
    pub fn setting(&self, free: &[Value], interpreter: &mut Interpreter) -> Result<Vec<Value>> {
        self.rules.fill(&self.slots, free, interpreter)
    }
}

impl Rules {
    /// The setting that `slots` stand for when the free ones have these values.
    pub fn fill(
        &self,
        slots: &[Slot],
        free: &[Value],
        interpreter: &mut Interpreter,
    ) -> Result<Vec<Value>> {
        let mut free = free.iter();
        let mut setting = Vec::with_capacity(slots.len());
        for (slot, variable) in slots.iter().zip(&self.variables) {
            let value = match (slot, &variable.default) {
                (Slot::Fixed(value), _) => value.clone(),
                (Slot::Default, Some(default)) => interpreter.eval(default, &setting)?,
                _ => free.next().expect("a value for each free variable").clone(),
            };
            setting.push(value);
        }
        Ok(setting)
    }
}
