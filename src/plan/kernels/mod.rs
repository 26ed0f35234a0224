//! Answers from the kernels, and what their uses share: cells, and when a search is tried first.

mod positions;
mod scores;
mod tables;

use std::ops::RangeInclusive;
use std::time::Duration;

pub use positions::Positions;
pub use scores::Scores;
pub use tables::FromKernels;

use super::answer::Basis;
use super::query::{Method, Query};
use super::thresholds::CHEAP_KERNEL;
use crate::attempt::Attempt;
use crate::error::Result;
use crate::rules::{Player, Quantity, Value};
use crate::table;
use crate::value::GameValue;

/// Names in the log of attempts.
const KERNEL: &str = "a kernel";
const TRIAL: &str = "search before a kernel";

pub type Region = Vec<RangeInclusive<i64>>;

/// Whether kernels may answer the query, if the rules turn out to suit one.
pub fn may_serve(query: &Query) -> bool {
    let traits = query.rules().traits;
    query.method != Method::Plain
        && matches!(query.quantity, Quantity::Outcome | Quantity::Grundy)
        && !(traits.chance || traits.scored)
        && (query.scope.mover == Player::Alice || !traits.partisan)
}

/// The position as machine words, if it consists of integers and booleans that fit them.
pub fn coordinates(position: &[Value]) -> Option<Vec<i64>> {
    let word = |value: &Value| match value {
        Value::Bool(truth) => Some((*truth).into()),
        other => other.to_i64().filter(|word| word.unsigned_abs() < 1 << 60),
    };
    position.iter().map(word).collect()
}

/// Widens the region, which may have no axes yet, so that it holds the position.
pub fn include(region: &mut Region, position: &[i64]) {
    region.extend(position[region.len()..].iter().map(|&at| at..=at));
    for (range, &at) in region.iter_mut().zip(position) {
        *range = at.min(*range.start())..=at.max(*range.end());
    }
}

pub fn volume(region: &Region) -> usize {
    let sides = region.iter().map(|range| range.size_hint().0);
    sides.fold(1, usize::saturating_mul)
}

pub fn value(quantity: Quantity, cell: u32) -> GameValue {
    match quantity {
        Quantity::Grundy => GameValue::Nimber(cell.into()),
        _ => GameValue::Outcome(table::outcome(cell)),
    }
}

pub fn basis(method: &str, positions: usize) -> Basis {
    let plural = if positions == 1 { "" } else { "s" };
    Basis::Computed {
        method: "table",
        account: format!("{method}, over {positions} position{plural}"),
    }
}

/// The query with a small share of the `cost` of a kernel, for a search that may visit few
/// positions, as when moves halve a heap. `None` if the kernel is cheap anyway.
pub fn trial(query: &Query, cost: f64) -> Option<Query> {
    let nanoseconds = (cost / 10.0).min(5e8 + cost / 100.0);
    let budget = query.budget.slice(Duration::from_nanos(nanoseconds as u64));
    let budget = budget.memory(query.budget.memory_limit() / 2);
    (cost * 1e-9 > CHEAP_KERNEL).then(|| Query { budget, ..query.clone() })
}

/// `None` for an attempt that ran out of means while the query has some left for another.
pub fn attempt<T>(
    query: &Query,
    method: &'static str,
    run: impl FnOnce() -> Result<Option<T>>,
) -> Result<Option<T>> {
    let attempt = query.budget.attempt(method, run)?;
    if let Attempt::Exhausted(_) = attempt {
        query.budget.check()?;
    }
    Ok(attempt.done())
}
