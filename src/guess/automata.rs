//! Guesses an automaton that reads the digits of the free variables, and has it proved or tested.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::learner::{Learner, MOST_INPUTS, schedule};
use super::miss::{Found, Miss};
use super::verifier::{Critical, Verifier};
use crate::automata::{Machine, Numeration};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::law::Form;
use crate::prove::conjecture::Constants;
use crate::prove::{By, Law, Prover, Tabulator};
use crate::rules::{Domain, Interpreter, Quantity, Scope, Value};
use crate::table::{LOSE, Plan};

const LARGEST_BASE: u8 = 16;
/// Of Ostrowski digits. With a larger one, the places of exported code would overflow.
const LARGEST_FACTOR: u8 = 6;
/// The steps for the table of an automaton that could only be a conjecture.
const UNPROVABLE_STEPS: u64 = 60_000_000;

/// The side of the square in which few losses are sought. Five Ostrowski digits up to 5 fit in it.
const SIDE: i64 = 4800;
const MOST_LOSSES: usize = 8 * SIDE as usize;
const PLANNING_STEPS: u64 = 4_000_000;
const KERNEL_NANOSECONDS: f64 = 3e8;

/// Whether an automaton can give the values of the scope.
pub fn applies(scope: &Scope) -> bool {
    let free = scope.free();
    free.iter().all(|&at| scope.rules.variables[at].domain == Domain::Int)
        && (1..=MOST_INPUTS).contains(&free.len())
        && !scope.rules.can_draw()
}

/// Binary, Zeckendorf and ternary digits, and those that the numbers in the rules suggest.
fn numerations(scope: &Scope, budget: &Budget) -> Vec<Numeration> {
    let mut all = vec![Numeration::BINARY, Numeration::ZECKENDORF, Numeration::Base(3)];
    let constants = Constants::of(scope, budget).thresholds;
    let small = || constants.iter().filter_map(|n| u8::try_from(n).ok());
    // What is automatic in a power of a base is automatic in that base.
    let bases =
        small().filter(|n| (5..=LARGEST_BASE).contains(n) && !n.is_power_of_two() && *n != 9);
    all.extend(bases.map(Numeration::Base));
    if scope.rules.state.len() == 2 && scope.free() == scope.rules.state {
        let factors = small().flat_map(|n| [n, n.saturating_add(1)]).chain([2]);
        let factors = BTreeSet::from_iter(factors.filter(|&n| n <= LARGEST_FACTOR));
        all.extend(factors.into_iter().map(Numeration::Ostrowski));
    }
    all
}

/// An automaton, if a table of at most `cells` settings shows one. It is proved, unless there is an
/// obstacle to that: then it is a conjecture.
pub fn guess(mut verifier: Verifier, cells: u64, budget: &Budget) -> Found {
    let (scope, quantity) = (&verifier.scope.clone(), verifier.quantity);
    let is_provable = verifier.obstacle.is_none();
    if !applies(scope) {
        return Err(Miss::NotApplicable);
    }
    let (prover, inputs) = (Prover::new(scope), scope.free());
    let mut judge = |machine: &Arc<Machine>| -> Result<Option<Law>> {
        let form = Form::Automaton(machine.clone(), inputs.clone());
        if is_provable {
            return Ok(prover.establish(quantity, form, By::Induction, &budget.share(2)).proved());
        }
        verifier.verify(form, usize::MAX, Critical::default(), budget)?;
        Ok(verifier.conjecture.take())
    };
    let numerations = numerations(scope, budget);
    if let Some(losses) = sparse_losses(scope, quantity, budget) {
        for &numeration in &numerations {
            if let Some(machine) = from_losses(&losses, numeration, budget)?
                && let Some(law) = judge(&Arc::new(machine))?
            {
                return Ok(law);
            }
        }
    }
    let learning = &if is_provable { budget.clone() } else { budget.counted(UNPROVABLE_STEPS) };
    let mut tabulator = Tabulator::new(&scope.rules, quantity, None, learning);
    let mut table = |numbers: &[u64]| {
        let free = Vec::from_iter(numbers.iter().map(|&n| Value::Int(n.into())));
        let setting = scope.setting(&free, &mut tabulator.interpreter)?;
        tabulator.cell(&setting, scope.mover)
    };
    let mut learner = Learner::new(&mut table, inputs.len(), budget);
    let mut tried = Vec::new();
    for (numeration, length) in schedule(&numerations, inputs.len(), cells) {
        let Some(machine) = learner.learn(numeration, length)?.map(Arc::new) else { continue };
        // Proving a wrong guess is dear, so it must first predict one more digit.
        if tried.contains(&machine) || !learner.predicts(&machine, length + 1)? {
            continue;
        }
        if let Some(law) = judge(&machine)? {
            return Ok(law);
        }
        tried.push(machine);
    }
    Err(Miss::NoAutomaton)
}

/// The losses of two heaps in a large square, if a quick kernel finds them and they are few.
fn sparse_losses(
    scope: &Scope,
    quantity: Quantity,
    budget: &Budget,
) -> Option<Vec<[u64; MOST_INPUTS]>> {
    let rules = &scope.rules;
    (quantity == Quantity::Outcome && rules.state.len() == 2 && scope.free() == rules.state)
        .then_some(())?;
    (!rules.traits.partisan).then_some(())?;
    let setting = scope.setting(&[0.into(), 0.into()], &mut Interpreter::new(budget)).ok()?;
    let square = [0..=SIDE - 1, 0..=SIDE - 1];
    let plan = Plan::new(rules, &setting, quantity, &square, &budget.counted(PLANNING_STEPS))?;
    let mut losses = Vec::new();
    let mut keep = |loss: &[i64]| {
        losses.push(std::array::from_fn(|at| loss.get(at).map_or(0, |n| n.cast_unsigned())));
        if losses.len() > MOST_LOSSES {
            Err(Error::out_of_reach("the losses are not sparse"))
        } else {
            Ok(())
        }
    };
    (plan.cost() < KERNEL_NANOSECONDS).then_some(())?;
    plan.losses(budget, &mut keep).ok()??;
    Some(losses)
}

/// The machine of the longest numerals in the square, if it also gives the losses beyond those.
fn from_losses(
    losses: &[[u64; MOST_INPUTS]],
    numeration: Numeration,
    budget: &Budget,
) -> Result<Option<Machine>> {
    let length = numeration.places().skip(1).take_while(|worth| *worth < SIDE.into()).count();
    // The learner asks only about what the losses lead to.
    let mut table = |_: &[u64]| Ok(LOSE);
    let machine =
        Learner::new(&mut table, 2, budget).with_losses(losses).learn(numeration, length)?;
    Ok(machine.filter(|machine| {
        losses.iter().all(|loss| machine.value(&loss.map(Int::from)[..2]) == LOSE)
    }))
}
