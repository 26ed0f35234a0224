//! Looks for a counterexample among starts that are too large to take in order.

use std::time::Duration;

use super::check::Check;
use crate::budget::Budget;
use crate::exact::Int;
use crate::prove::conjecture::{Constants, Sampler, Size};
use crate::prove::{Counterexample, Law, Tabulator};
use crate::rules::{Claim, ExprKind, Scope, Value};

/// How long the search for one true value may take.
const SEARCH_TIME: Duration = Duration::from_millis(20);
const ROUNDS: usize = 400;
/// The largest numbers and the longest lists of random starts, taken in turn.
const SIZES: [(u64, usize); 6] = [(1, 40), (3, 12), (12, 6), (300, 3), (1 << 30, 8), (2, 200)];

/// Tries random starts, and starts beside the constants of the claim and the rules. Their true
/// values come from `known` if that is proved, or else from a brief search.
pub fn probe(
    scope: &Scope,
    claim: &Claim,
    known: Option<&Law>,
    budget: &Budget,
) -> Option<Counterexample> {
    let known = known.filter(|law| law.proof().is_some());
    let mut constants = Constants::of(scope, budget).written;
    for expr in claim.when.iter().chain([claim.formula()]) {
        expr.walk(&mut |part| {
            if let ExprKind::Const(Value::Int(n)) = &part.kind {
                constants.insert(n.clone());
            }
        });
    }
    let near =
        Vec::from_iter(constants.iter().rev().flat_map(|n| [0, 1, -1].map(|by| n + Int::from(by))));
    let mut sampler = Sampler::new(scope, 1, budget);
    for round in 0..ROUNDS {
        budget.check().ok()?;
        let (number, length) = SIZES[round % SIZES.len()];
        let random = sampler.draw(Size { number, length, is_skewed: false });
        let pointed =
            near.get(round % near.len().max(1)).and_then(|n| sampler.beside(n, &scope.free()));
        for setting in random.into_iter().chain(pointed) {
            let time = budget.slice(SEARCH_TIME);
            let mut tabulator = Tabulator::new(&scope.rules, claim.quantity(), known, &time);
            if let Ok(Some(Check { holds: false, .. })) =
                Check::at(claim, scope, &setting, &mut tabulator)
            {
                return Some(Counterexample { setting, is_smallest: false });
            }
        }
    }
    None
}
