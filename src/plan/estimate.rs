//! How long a search would take, which decides how long a law is sought.

use std::time::Duration;

use super::grid::Size;
use super::laws::law_quantity;
use super::query::{Method, Placed, Query};
use super::schedule::Forecast;
use super::thresholds::{CELL_TIME, HOPELESS, KERNEL_CELL_TIME, MOVE_TIME, WORTH_WAITING};
use crate::law;
use crate::rules::{Effect, Interpreter, Parameters, Quantity, Value};
use crate::table::Plan;

/// How long a position's moves are looked at.
const COUNTING_TIME: Duration = Duration::from_millis(150);
/// More moves than this from one position suggest that play reaches most smaller ones.
const MANY_MOVES: usize = 1000;
/// A move is a small step if it changes a number by at most this, or by a hundredth.
const SMALL_STEP: f64 = 100.0;
/// Parameters with this many numbers are bulk data, such as a graph.
const BULK: f64 = 1000.0;
/// A position with more items has too many moves, each of which copies it, to be searched.
const LONG_LIST: usize = 2000;

pub struct Estimator {
    query: Query,
    /// With this bulk data, up to so many positions are searched without an estimate, which would
    /// cost as much as the search.
    unestimated: Option<(Parameters, f64)>,
}

impl Estimator {
    pub fn new(query: &Query) -> Self {
        Self { query: query.clone(), unestimated: None }
    }

    pub fn position(&mut self, placed: &Placed) -> Forecast {
        let query = &self.query;
        if query.method != Method::Auto {
            return Forecast::default();
        }
        let parameters = query.rules().parameters(&placed.setting);
        let size = parameters.size();
        let known = self.unestimated.as_ref().filter(|(known, _)| *known == parameters);
        if is_mostly_data(size, placed) || known.is_some_and(|&(_, most)| positions(placed) <= most)
        {
            return Forecast::default();
        }
        let quantity = law_quantity(query, placed.parts.len());
        let seconds = match quantity {
            Some(quantity) => search_seconds(query, placed, quantity),
            None if query.rules().has_forms() && query.quantity != Quantity::Length => {
                search_seconds(query, placed, Quantity::Canonical)
            }
            // Without values of their own the parts are searched together.
            None => search_seconds(query, placed, query.quantity)
                .map(|seconds| seconds * others(placed)),
        };
        let is_long = seconds.is_some_and(|seconds| seconds > WORTH_WAITING);
        let has_list = placed.parts.iter().flatten().any(|value| matches!(value, Value::List(_)));
        let is_reliable = is_long && (has_list || takes_small_steps(query, placed));
        let is_list_of_heaps = quantity.is_none() && is_long && !query.quantity.is_partisan();
        let forecast =
            Forecast { seconds, is_reliable, law_may_help: quantity.is_some(), is_list_of_heaps };
        if size >= BULK && !forecast.is_hopeless(query) {
            self.unestimated = Some((parameters, (2.0 * positions(placed)).min(f64::MAX)));
        }
        forecast
    }

    /// `corner` is a large legal cell. A law must still be read at each cell.
    pub fn table(&mut self, size: Size, corner: Option<&Placed>) -> Forecast {
        let of_corner = corner.map(|placed| self.position(placed)).unwrap_or_default();
        let least = (size.cells * KERNEL_CELL_TIME).max(size.settings * CELL_TIME);
        let all_settings = |seconds: f64| least.max(seconds * (size.settings / 2.0).max(1.0));
        let is_too_large = least > HOPELESS;
        let seconds = of_corner.seconds.or(is_too_large.then_some(0.0)).map(all_settings);
        let reading = size.cells * CELL_TIME;
        Forecast {
            seconds,
            is_reliable: of_corner.is_reliable || is_too_large,
            law_may_help: of_corner.law_may_help
                && reading < seconds.unwrap_or(HOPELESS).min(HOPELESS),
            is_list_of_heaps: false,
        }
    }
}

/// Whether parameters of this size are bulk data, and the positions not many more than their numbers.
/// Such a question is searched at once.
pub fn is_mostly_data(size: f64, placed: &Placed) -> bool {
    size >= BULK && positions(placed) <= 8.0 * size
}

/// How many positions lie below the largest part, or below a parameter that play may climb towards.
/// A position with a list has no such bound.
fn positions(placed: &Placed) -> f64 {
    if placed.parts.iter().flatten().any(|value| matches!(value, Value::List(_))) {
        return f64::INFINITY;
    }
    let parts = placed.parts.iter().map(|part| volume(part));
    parts.chain(placed.setting.chunks(1).map(volume)).fold(1.0, f64::max)
}

/// How many multisets of positions the parts but the largest have, at least.
fn others(placed: &Placed) -> f64 {
    let mut volumes = Vec::from_iter(placed.parts.iter().map(|part| volume(part)));
    volumes.sort_by(f64::total_cmp);
    volumes.pop();
    volumes.iter().zip(1..).map(|(volume, count)| (volume / f64::from(count)).max(1.0)).product()
}

/// Rough seconds for a search that visits all smaller positions, if that can be told.
fn search_seconds(query: &Query, placed: &Placed, quantity: Quantity) -> Option<f64> {
    let (rules, budget) = (query.rules(), &query.budget);
    let largest = placed.parts.iter().max_by(|a, b| volume(a).total_cmp(&volume(b)))?;
    if largest.iter().any(|value| matches!(value, Value::List(_))) {
        // Only of a long list is it safe to say that a search has no hope.
        let size = largest.iter().map(Value::size).sum::<usize>();
        return (size > LONG_LIST).then(|| (size as f64).powi(3) * MOVE_TIME);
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
/// is a large step, as halving is: search may then be quick at any size.
fn takes_small_steps(query: &Query, placed: &Placed) -> bool {
    let mut interpreter = Interpreter::new(&query.budget.slice(COUNTING_TIME));
    placed.parts.iter().any(|part| {
        let (setting, mut moves) = (query.rules().setting_at(&placed.setting, part), 0);
        let is_near = |target: &[Value]| {
            target.chunks(1).zip(part.chunks(1)).any(|(after, before)| {
                let (after_size, size) = (volume(after), volume(before));
                after != before && (after_size - size).abs() <= (size / 100.0).max(SMALL_STEP)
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
                        Effect::End(..) | Effect::Random(_) => false,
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
