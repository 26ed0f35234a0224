//! Games with too many positions, perhaps infinitely many: bounds from those nearest to the start.
//!
//! The hero's chance can only fall if every position beyond the horizon counts as lost, and only
//! rise if every one counts as won.

use std::sync::Arc;

use super::builder::Builder;
use super::condensation::Condensation;
use super::evaluator::{Estimate, Evaluator, FALLBACK_DIGITS, LinearForm, certain_digits};
use super::graph::Graph;
use super::model::Model;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::format::decimals_around;
use crate::exact::{Format, Fraction};
use crate::parallel;
use crate::rules::{Outcome, Quantity};
use crate::search::edge::{FIRST_NODE, Node};
use crate::search::explorer::Explorer;

/// After this many positions, bounds are tried for digits, and in place of a fraction.
const MANY: [usize; 2] = [1 << 21, 1 << 23];
/// The least and the most positions within the horizon, besides the starts.
const NEAREST: usize = 1 << 6;
const FARTHEST: usize = 1 << 18;

pub enum Explored {
    Whole(Graph),
    /// Bounds for each start, by its node, that settle the digits.
    Part(Vec<[Fraction; 2]>),
}

/// Explores from the nodes that the explorer has so far.
pub fn explore(explorer: &mut Explorer, quantity: Quantity, format: &Format) -> Result<Explored> {
    let (budget, starts) = (explorer.budget().clone(), explorer.node_count());
    let mut builder = Builder::new(quantity);
    let (mut digits, many) = match format {
        _ if quantity != Quantity::Probability => (None, 0),
        Format::Digits(digits) => (Some(*digits), MANY[0]),
        Format::Exact => (Some(FALLBACK_DIGITS), MANY[1]),
        Format::Modulo(_) => (None, 0),
    };
    let mut best_known = None;
    let half_time = budget.time_left().map(|left| left / 2);
    loop {
        let most = builder.graph.len() + (1 << 16);
        let progress = parallel::awake(|| builder.explore(explorer, most));
        match progress {
            Ok(true) => return Ok(Explored::Whole(builder.graph)),
            Err(error) if error.kind() != ErrorKind::OutOfReach => return Err(error),
            _ => {}
        }
        let is_due = builder.graph.len() >= many || budget.time_left() < half_time;
        if let Some(digits) = digits.take_if(|_| is_due || progress.is_err())
            && let Ok(intervals) = enclose(&builder.graph, starts, digits, &budget)
        {
            if settles(&intervals, digits) {
                return Ok(Explored::Part(intervals));
            }
            best_known = intervals.into_iter().last().filter(|_| starts == FIRST_NODE as usize + 1);
        }
        progress.map_err(|error| too_many(error, explorer.node_count(), best_known.as_ref()))?;
    }
}

fn settles(intervals: &[[Fraction; 2]], digits: usize) -> bool {
    intervals.iter().all(|each| certain_digits(each, digits) == Some(digits))
}

fn too_many(error: Error, nodes: usize, interval: Option<&[Fraction; 2]>) -> Error {
    let positions = nodes - FIRST_NODE as usize;
    let error = error
        .note(format!("play reaches at least {positions} positions, and perhaps infinitely many"))
        .help("end the game beyond some bound, or drop from the state what does not affect play");
    match interval.map(|interval| decimals_around(interval, FALLBACK_DIGITS)) {
        Some([low, high]) => error.note(format!("the probability is between {low} and {high}")),
        None => error,
    }
}

/// Bounds for the first `starts` nodes. The horizon moves outwards until they settle the digits,
/// or stop closing in.
fn enclose(
    graph: &Graph,
    starts: usize,
    digits: usize,
    budget: &Budget,
) -> Result<Vec<[Fraction; 2]>> {
    let mut intervals = vec![[Fraction::ZERO, Fraction::ONE]; starts];
    let (mut size, mut last_gap) = (NEAREST, 1.0);
    while size <= FARTHEST.min(graph.len().saturating_sub(starts) / 8) {
        let condensation =
            Condensation::new(within(graph, (starts + size) as Node), &mut budget.ticker())?;
        let lows = extremes(&condensation, false, starts, digits, budget)?;
        let highs = extremes(&condensation, true, starts, digits, budget)?;
        intervals = lows.into_iter().zip(highs).map(Into::into).collect();
        let gap =
            intervals.iter().map(|[low, high]| (high - low).to_f64().value()).fold(0.0, f64::max);
        if settles(&intervals, digits) || gap < 0.99 && gap > 0.9 * last_gap && last_gap < 0.99 {
            break;
        }
        (size, last_gap) = (size * 4, gap);
    }
    Ok(intervals)
}

/// The graph in which the nodes from `horizon` on have neither moves nor an ending.
fn within(graph: &Graph, horizon: Node) -> Graph {
    let (mut part, mut last) = (Graph::new(Arc::clone(&graph.lotteries)), 0);
    for node in 0..horizon {
        for (edges, lottery) in graph.slots(node).map(|slot| graph.slot(slot)) {
            last = edges.iter().map(|edge| edge.node()).fold(last, Node::max);
            part.push_move(edges.iter().copied(), lottery);
        }
        part.push_node(graph.ending(node));
    }
    (horizon..=last).for_each(|_| part.push_node(None));
    part
}

/// For each start an upper bound if the unknown positions are won, and else a lower bound.
fn extremes(
    condensation: &Condensation,
    unknown_wins: bool,
    starts: usize,
    digits: usize,
    budget: &Budget,
) -> Result<Vec<Fraction>> {
    let is_goal = |node, hero_moves| match condensation.graph.ending(node) {
        Some(outcome) => outcome == if hero_moves { Outcome::Win } else { Outcome::Lose },
        None => unknown_wins && condensation.graph.slots(node).is_empty(),
    };
    let model = Model::of_goal(condensation, is_goal, &mut budget.ticker())?;
    let mut evaluator = Evaluator::new(model, &Format::Digits(digits));
    let extreme = |node| {
        Ok(match evaluator.estimate(&LinearForm::of(evaluator.model.state(node)), budget)? {
            Estimate::Between([low, high]) => {
                if unknown_wins {
                    high
                } else {
                    low
                }
            }
            Estimate::Exact(value) => value,
            Estimate::Residue(_) | Estimate::Infinite | Estimate::None => {
                u8::from(unknown_wins).into()
            }
        })
    };
    (0..starts as Node).map(extreme).collect()
}
