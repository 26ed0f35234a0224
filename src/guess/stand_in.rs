//! A game like the one asked about, whose small positions show the same law and can be solved.
//!
//! Its values are not those of the real game, so a guess from it counts only once it is proved there.

use std::sync::Arc;

use crate::budget::Budget;
use crate::error::ErrorKind;
use crate::prove::Tabulator;
use crate::prove::conjecture::{Sampler, Size};
use crate::rules::{
    Builtin, CompareOp, Domain, Ending, Expr, Interpreter, Outcome, Quantity, Rules, Scope, Slot,
    Variable, Verdict,
};

/// The positions within the fence, for all values of the parameters together.
const POSITIONS: f64 = 40_000.0;
/// Roughly how many values each free parameter takes in a table.
const PARAMETER_VALUES: f64 = 7.0;
/// So many small starts are searched, each for so many steps, to see whether play stays in bounds.
const PROBES: usize = 12;
const PROBE_STEPS: u64 = 400_000;

/// A parameter whose least value is above the first number starts at the second instead.
const HIGH_START: i64 = 24;
const SMALL_START: i64 = 3;

pub struct StandIn {
    pub scope: Scope,
    pub is_fenced: bool,
}

/// `wide` is `real`, or the same with some parameters free. Those keep the sign that they have in
/// `real` but start small, and play that runs off to infinity is drawn at a fence. `None` if none of that changes anything.
pub fn of(real: &Scope, wide: &Scope, may_be_endless: bool, budget: &Budget) -> Option<StandIn> {
    let mut rules = Rules::clone(&wide.rules);
    let mut has_changed = false;
    for (at, variable) in rules.variables.iter_mut().enumerate() {
        if let (Slot::Fixed(value), Slot::Free, None) =
            (&real.slots[at], &wide.slots[at], &variable.low)
            && *value >= 1.into()
        {
            (variable.low, has_changed) = (Some(1.into()), true);
        } else if !variable.is_state
            && wide.slots[at] == Slot::Free
            && starts_high(variable, budget)
        {
            (variable.low, has_changed) = (Some(SMALL_START.into()), true);
        }
    }
    let mut scope = Scope { rules: Arc::new(rules), ..wide.clone() };
    let is_fenced = may_be_endless && runs_away(&scope, budget);
    if is_fenced {
        scope.rules = Arc::new(fenced(&scope));
    }
    (has_changed || is_fenced).then_some(StandIn { scope, is_fenced })
}

fn starts_high(variable: &Variable, budget: &Budget) -> bool {
    let low = variable.low.as_ref().filter(|low| low.inputs(0).is_some_and(|all| all.is_empty()));
    low.and_then(|low| Interpreter::new(budget).eval(low, &[]).ok())
        .is_some_and(|low| low > HIGH_START.into())
}

fn runs_away(scope: &Scope, budget: &Budget) -> bool {
    if scope.rules.state_variables().all(|each| each.low.is_some() && each.high.is_some()) {
        return false;
    }
    let (mut sampler, counted) = (Sampler::new(scope, 1, budget), budget.counted(PROBE_STEPS));
    let mut tabulator = Tabulator::new(&scope.rules, Quantity::Outcome, None, &counted);
    (0..PROBES).filter_map(|_| sampler.draw(Size { number: 4, length: 0, is_skewed: false })).any(
        |start| {
            counted.allow_steps(PROBE_STEPS);
            tabulator
                .value(&start, scope.mover)
                .is_err_and(|error| error.kind() == ErrorKind::OutOfReach)
        },
    )
}

/// Examples are taken only from well inside the fence, where it is unlikely to matter.
fn fenced(scope: &Scope) -> Rules {
    let mut rules = Rules::clone(&scope.rules);
    let is_integer = |at: &usize| rules.variables[*at].domain == Domain::Int;
    let (state, parameters): (Vec<_>, Vec<_>) =
        scope.free().into_iter().filter(is_integer).partition(|&at| rules.variables[at].is_state);
    let room = POSITIONS / PARAMETER_VALUES.powi(parameters.len() as i32);
    let side = room.powf(1.0 / state.len().max(1) as f64).min(POSITIONS / 10.0) as i64;
    for at in state {
        let fence = if rules.variables[at].low.is_none() { side / 2 } else { side };
        let size = Expr::builtin(Builtin::Abs, [rules.variable(at)]);
        let condition = size.clone().compare(CompareOp::Gt, fence);
        rules.endings.push(Ending {
            condition,
            verdict: Verdict::Mover(Outcome::Draw),
            payoff: None,
        });
        rules.given.push(size.compare(CompareOp::Le, fence / 2));
    }
    rules.traits.other_end_lines = true;
    rules
}
