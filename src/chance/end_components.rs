//! End components: sets of states, with some of their moves, in which play can go on for ever.

use super::model::Model;
use crate::budget::Ticker;
use crate::error::Result;
use crate::search::components::Components;
use crate::search::edge::{Edge, Node};

/// A move, from one of the states that are numbered from 0.
pub struct Candidate {
    pub state: Node,
    pub edges: Vec<Edge>,
}

/// The maximal end components among some moves.
pub struct EndComponents {
    /// A state that is in none makes a part of its own.
    pub parts: Components,
    /// For each candidate, whether it belongs to one.
    pub stays: Vec<bool>,
}

impl EndComponents {
    /// Moves that may leave their strongly connected part are struck out, until there is none.
    pub fn new(states: usize, moves: &[Candidate], ticker: &mut Ticker) -> Result<Self> {
        let mut stays = vec![true; moves.len()];
        let mut counts = vec![0u32; states];
        let mut arrivals = vec![Vec::new(); states];
        for (at, each) in moves.iter().enumerate() {
            counts[each.state as usize] += 1;
            each.edges.iter().for_each(|edge| arrivals[edge.node() as usize].push(at));
        }
        loop {
            let left = || (0..moves.len()).filter(|&at| stays[at]);
            let mut edges = vec![Vec::new(); states];
            left().for_each(|at| edges[moves[at].state as usize].extend(&moves[at].edges));
            let parts = Components::new(states, |state| &edges[state as usize], |_| (), ticker)?;
            let crosses = |&at: &usize| {
                moves[at]
                    .edges
                    .iter()
                    .any(|edge| parts.of(edge.node()) != parts.of(moves[at].state))
            };
            let mut doomed: Vec<usize> = left().filter(crosses).collect();
            if doomed.is_empty() {
                return Ok(Self { parts, stays });
            }
            // A move that may lead to a state with none left goes too.
            while let Some(at) = doomed.pop() {
                let state = moves[at].state as usize;
                if std::mem::take(&mut stays[at]) {
                    counts[state] -= 1;
                    if counts[state] == 0 {
                        doomed.append(&mut arrivals[state]);
                    }
                }
            }
        }
    }
}

/// States that the minimiser need never leave. Endless play is no win, so none of them is worth
/// more than the best of the hero's moves that may lead out.
#[derive(Clone, Default)]
pub struct Trap {
    pub states: Vec<Node>,
    /// Each as a state and the index of its move.
    pub exits: Vec<(Node, u32)>,
}

/// The maximal end components within a component, when the minimiser keeps to `reply`.
pub fn traps(
    model: &Model,
    component: usize,
    reply: impl Fn(Node) -> u32,
    ticker: &mut Ticker,
) -> Result<Vec<Trap>> {
    let members = model.members(component);
    let member_at = |edge: &Edge| {
        model.condensation.components.index_in(component, edge.node()).map(|at| at as Node)
    };
    let mut moves = Vec::new();
    for (member, &state) in (0..).zip(members) {
        let only = model.minimises(state).then(|| reply(state));
        let allowed = (0..).zip(model.graph().moves(state));
        for (_, each) in allowed.filter(|&(index, _)| only.is_none_or(|only| only == index)) {
            let edges = each.edges.iter().map(|edge| Some(Edge::new(member_at(edge)?, true)));
            moves.extend(
                edges.collect::<Option<_>>().map(|edges| Candidate { state: member, edges }),
            );
        }
    }
    let EndComponents { parts, stays } = EndComponents::new(members.len(), &moves, ticker)?;
    let mut staying: Vec<Node> =
        moves.iter().zip(stays).filter(|(_, stays)| *stays).map(|(each, _)| each.state).collect();
    staying.dedup();
    let mut traps = vec![Trap::default(); parts.len()];
    for member in staying {
        let inside =
            |edge: &Edge| member_at(edge).is_some_and(|at| parts.of(at) == parts.of(member));
        let state = members[member as usize];
        let trap = &mut traps[parts.of(member)];
        trap.states.push(state);
        for (index, each) in (0..).zip(model.graph().moves(state)) {
            if !model.minimises(state) && !each.edges.iter().all(inside) {
                trap.exits.push((state, index));
            }
        }
    }
    traps.retain(|trap| !trap.states.is_empty());
    Ok(traps)
}
