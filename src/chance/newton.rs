//! Bounds on scores and lengths in a component with choices.
//!
//! As in `chain`, pairs with `F(pairs) >= pairs` are true bounds, however they were found: either
//! all play leaves the component, or staying loses without bound. The guesses come from strategy
//! iteration in floats, which is Newton's method here. Each end of a pair has a strategy of its own.

use super::chain::{System, floats, largest};
use super::drift::never_leaving;
use super::graph::Move;
use super::model::Model;
use super::scale::{Pair, Scale};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::linear::Row;
use crate::search::edge::Node;

/// Sweeps of value iteration that choose the first strategies.
const WARM_UP: usize = 32;
/// A round of strategy iteration counts as this many sweeps.
const SWEEPS_PER_ROUND: usize = 8;

/// Bounds the component's states. If that works, gives a move for each that secures its lower
/// bound. If not, their pairs are arbitrary. Play must leave the component under `opening`.
pub fn enclose<S: Scale>(
    model: &Model,
    component: usize,
    scale: &S,
    pairs: &mut [Pair<S>],
    opening: &[u32],
    most_sweeps: usize,
    ticker: &mut Ticker,
) -> Result<Option<Vec<u32>>> {
    let graph = model.graph();
    let members = model.members(component);
    let moves = members.iter().flat_map(|&state| graph.moves(state));
    let terms = moves.map(|each| each.edges.len()).max().unwrap_or(0);
    let inherited =
        largest(model.exits(component).flat_map(|exit| floats(scale, &pairs[exit as usize])));
    for &state in members.iter().cycle().take(WARM_UP * members.len()) {
        ticker.spend(graph.edges(state).len())?;
        pairs[state as usize] = best_ends(model, scale, state, pairs).map(|(end, _)| end);
    }
    let opening: Vec<u32> = members.iter().map(|&state| opening[state as usize]).collect();
    let mut strategies = [opening.clone(), opening];
    let mut system = None;
    let mut last_miss = f64::INFINITY;
    for _ in 0..most_sweeps / SWEEPS_PER_ROUND {
        let mut greedy = [Vec::new(), Vec::new()];
        let mut size = inherited;
        let mut verified = true;
        for &state in members {
            ticker.spend(graph.edges(state).len())?;
            for (end, (new, index)) in best_ends(model, scale, state, pairs).into_iter().enumerate()
            {
                let old = &pairs[state as usize][end];
                verified &= scale.holds(old) && new >= *old;
                size = largest([size, scale.float(&new)].into_iter());
                greedy[end].push(index);
            }
        }
        let next = [0, 1].map(|end| leaving(model, component, &greedy[end], &strategies[end]));
        let margin = 2.0 * scale.rounding(size, terms);
        let residual = |place: usize| {
            let (state, end) = (members[place / 2], place % 2);
            let new = scale.mean(model, graph.nth_move(state, next[end][place / 2]), pairs);
            scale.float(&(new[end].clone() - pairs[state as usize][end].clone())) - margin
        };
        let residuals: Vec<f64> = (0..2 * members.len()).map(residual).collect();
        let miss = largest(residuals.iter().copied());
        if verified && miss <= 2.0 * margin && next[0] == greedy[0] {
            return Ok(greedy.into_iter().next());
        }
        if !miss.is_finite() || next == strategies && miss >= last_miss / 2.0 {
            break;
        }
        system.take_if(|_| next != strategies);
        (strategies, last_miss) = (next, miss);
        let rows = || System::new(rows(model, component, &strategies), most_sweeps);
        let corrections = system.get_or_insert_with(rows).solve(residuals, ticker)?;
        let Some(corrections) = corrections.filter(|all| all.iter().all(|by| by.is_finite()))
        else {
            break;
        };
        for (place, by) in corrections.into_iter().enumerate() {
            let end = &mut pairs[members[place / 2] as usize][place % 2];
            *end = end.clone() + scale.number(by);
        }
    }
    Ok(None)
}

/// Both ends of the state's pair by one step of the equations, each with the move behind it.
fn best_ends<S: Scale>(
    model: &Model,
    scale: &S,
    state: Node,
    pairs: &[Pair<S>],
) -> [(S::Number, u32); 2] {
    let offer = |(each, index)| scale.mean(model, each, pairs).map(|end| (end, index));
    let offers = model.graph().moves(state).zip(0..).map(offer);
    let best = offers.reduce(|[low, high], [other_low, other_high]| {
        [
            if other_low.0 > low.0 { other_low } else { low },
            if other_high.0 < high.0 { other_high } else { high },
        ]
    });
    best.expect("a state on a cycle has a move")
}

/// The `wanted` moves, but the `safe` ones where play would never leave the component.
fn leaving(model: &Model, component: usize, wanted: &[u32], safe: &[u32]) -> Vec<u32> {
    let members = model.members(component).iter().zip(wanted);
    let chosen: Vec<Move> =
        members.map(|(&state, &at)| model.graph().nth_move(state, at)).collect();
    let mut strategy = wanted.to_vec();
    for at in never_leaving(&chosen, |node| model.condensation.components.index_in(component, node))
    {
        strategy[at] = safe[at];
    }
    strategy
}

/// The equations for both ends of each member's pair, side by side. A flip swaps the ends.
fn rows(model: &Model, component: usize, strategies: &[Vec<u32>; 2]) -> Vec<Row> {
    let members = model.members(component);
    let row = |place: usize| {
        let (member, end) = (place / 2, place % 2);
        let chosen = model.graph().nth_move(members[member], strategies[end][member]);
        let inner = chosen.weighted().filter_map(|(edge, weight)| {
            let other = model.condensation.components.index_in(component, edge.node())?;
            Some((2 * other + (end ^ usize::from(model.flips(edge))), -weight))
        });
        [(place, chosen.lottery.total.clone())].into_iter().chain(inner).collect()
    };
    (0..2 * members.len()).map(row).collect()
}
