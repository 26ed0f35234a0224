//! Guesses an automaton that reads the digits of the free variables, and has it proved.

use std::sync::Arc;

use super::learner::{Learner, MOST_INPUTS, schedule};
use super::miss::{Found, Miss};
use crate::budget::Budget;
use crate::law::Form;
use crate::prove::{By, Prover, Tabulator};
use crate::rules::{Domain, Quantity, Scope, Value};

/// Whether an automaton can give the values of the scope.
pub fn applies(scope: &Scope) -> bool {
    let free = scope.free();
    free.iter().all(|&at| scope.rules.variables[at].domain == Domain::Int)
        && (1..=MOST_INPUTS).contains(&free.len())
        && !scope.rules.can_draw()
}

/// A proved automaton, if a table of at most `cells` settings shows one.
pub fn guess(scope: &Scope, quantity: Quantity, cells: u64, budget: &Budget) -> Found {
    if !applies(scope) {
        return Err(Miss::NotApplicable);
    }
    let prover = Prover::new(scope);
    let inputs = scope.free();
    let mut tabulator = Tabulator::new(&scope.rules, quantity, None, budget);
    let mut table = |numbers: &[u64]| {
        let free = Vec::from_iter(numbers.iter().map(|&n| Value::Int(n.into())));
        let setting = scope.setting(&free, &mut tabulator.interpreter)?;
        tabulator.cell(&setting, scope.mover)
    };
    let mut learner = Learner::new(&mut table, inputs.len(), budget);
    let mut tried = Vec::new();
    for (numeration, length) in schedule(inputs.len(), cells) {
        let Some(machine) = learner.learn(numeration, length)?.map(Arc::new) else { continue };
        // Proving a wrong guess is dear, so it must first predict one more digit.
        if tried.contains(&machine) || !learner.predicts(&machine, length + 1)? {
            continue;
        }
        let form = Form::Automaton(machine.clone(), inputs.clone());
        if let Some(law) =
            prover.establish(quantity, form, By::Induction, &budget.share(2)).proved()
        {
            return Ok(law);
        }
        tried.push(machine);
    }
    Err(Miss::NoAutomaton)
}
