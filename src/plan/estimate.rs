//! How long a search would take, which decides how long a law is sought.

use std::time::Duration;

use super::{Placed, Query};
use crate::law;
use crate::rules::{Effect, Interpreter, Parameters, Quantity, Value};
use crate::table::Plan;

/// Rough seconds for search to follow a move.
const MOVE_TIME: f64 = 2e-8;
const COUNTING_TIME: Duration = Duration::from_millis(150);
/// More moves than this from one position suggest that play reaches most smaller ones.
const MANY_MOVES: usize = 1000;
/// A change of at most this, or of a hundredth, is no leap. From a small start, doubling is none either.
const STRIDE: f64 = 100.0;

/// Parameters with this many numbers are bulk data.
const BULK: usize = 1000;

/// Up to how many positions a search costs about as much as reading the parameters. 0 unless they
/// are bulk data.
pub fn data_reach(parameters: &Parameters) -> f64 {
    let size = parameters.size();
    if size < BULK { 0.0 } else { 8.0 * size as f64 }
}

/// How many positions lie below the largest part, or below a parameter that play may climb towards.
/// A position with a list has no such bound.
pub fn positions(placed: &Placed) -> f64 {
    if placed.parts.iter().flatten().any(|value| matches!(value, Value::List(_))) {
        return f64::INFINITY;
    }
    let parts = placed.parts.iter().map(|part| volume(part));
    parts.chain(placed.setting.chunks(1).map(volume)).fold(1.0, f64::max)
}

/// Rough seconds for a search that visits all smaller positions, if they are integers.
pub fn search_seconds(query: &Query, placed: &Placed, quantity: Quantity) -> Option<f64> {
    let (rules, budget) = (query.rules(), &query.budget);
    let largest = placed.parts.iter().max_by(|a, b| volume(a).total_cmp(&volume(b)))?;
    if largest.iter().any(|value| matches!(value, Value::List(_))) {
        return None;
    }
    let setting = rules.setting_at(&placed.setting, largest);
    let range = |value: &Value| value.to_i64().map(|n| n.min(0)..=n.max(0));
    let region: Option<Vec<_>> = largest.iter().map(range).collect();
    let plan = region.and_then(|region| Plan::new(rules, &setting, quantity, &region, budget));
    let positions = positions(placed);
    if let Some(plan) = plan.filter(|_| positions <= volume(largest)) {
        return Some(plan.cost() * 1e-9);
    }
    let moves = law::count_moves(rules, &setting, query.scope.mover, &budget.slice(COUNTING_TIME));
    Some(positions * (moves + 10) as f64 * MOVE_TIME)
}

/// Whether play may pass through most positions. It does not if there are few moves and each
/// leaps, as halving does: search may then be quick at any size.
pub fn creeps(query: &Query, placed: &Placed) -> bool {
    let mut interpreter = Interpreter::new(&query.budget.slice(COUNTING_TIME));
    placed.parts.iter().any(|part| {
        let (setting, mut moves) = (query.rules().setting_at(&placed.setting, part), 0);
        let is_near = |target: &[Value]| {
            target.chunks(1).zip(part.chunks(1)).any(|(after, before)| {
                let (after_size, size) = (volume(after), volume(before));
                after != before && (after_size - size).abs() <= (size / 100.0).max(STRIDE)
            })
        };
        let mut is_dense = false;
        let walked =
            interpreter.for_each_move(query.rules(), &setting, query.scope.mover, &mut |found| {
                moves += 1;
                is_dense |= moves > MANY_MOVES
                    || match &found.effect {
                        Effect::Go { to, .. } => is_near(to),
                        Effect::Split(pieces) => pieces.iter().any(|piece| is_near(piece)),
                        Effect::End(_) | Effect::Random(_) => false,
                    };
                Ok(!is_dense)
            });
        is_dense || walked.is_err()
    })
}

/// How many positions lie between the origin and these integers.
pub fn volume(values: &[Value]) -> f64 {
    let side = |value: &Value| {
        if let Value::Int(n) = value { n.to_f64().value().abs() + 1.0 } else { 1.0 }
    };
    values.iter().map(side).product()
}
