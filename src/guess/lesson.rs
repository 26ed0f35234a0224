//! Feeds the learner of automata with a game's table.

use crate::budget::Budget;
use crate::error::Result;
use crate::law::tabulate::Tabulator;
use crate::law::{Form, Law, Standing, digits};
use crate::prove::Prover;
use crate::rules::{Quantity, Scope, Value};

pub struct Lesson {
    pub scope: Scope,
    pub quantity: Quantity,
    /// The size of a table that is quick to compute.
    pub rows: usize,
}

impl Lesson {
    /// A proved automaton, from a table of up to `scale` times the rows.
    pub fn learn(&self, scale: u64, budget: &Budget) -> Result<Option<Law>> {
        let Self { scope, quantity, rows } = self;
        let mut tabulator = Tabulator::new(&scope.rules, *quantity, None, budget);
        let mut table = |numbers: &[u64]| {
            let free: Vec<Value> = numbers.iter().map(|&n| Value::Int(n.into())).collect();
            let setting = scope.setting(&free, &mut tabulator.interpreter)?;
            tabulator.cell(&setting, scope.mover)
        };
        let learnt = digits::learn(
            &Prover::new(scope),
            *quantity,
            &mut table,
            scale * *rows as u64,
            budget,
        )?;
        Ok(learnt.map(|(machine, proof)| {
            Law::new(
                scope,
                *quantity,
                Form::Automaton(machine, scope.free()),
                Standing::Proved(proof),
            )
        }))
    }
}
