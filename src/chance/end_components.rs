//! End components: sets of states in which play can go on for ever.

use super::model::Model;
use crate::budget::Ticker;
use crate::error::Result;
use crate::search::components::Components;
use crate::search::edge::{Edge, Node};

/// States that the minimiser need never leave. Endless play is no win, so none of them is worth
/// more than the best of the hero's moves that may lead out.
#[derive(Clone, Default)]
pub struct EndComponent {
    pub states: Vec<Node>,
    /// Each as a state and the index of its move.
    pub exits: Vec<(Node, u32)>,
}

/// The maximal end components within a component, when the minimiser keeps to `reply`.
///
/// Moves that may leave their strongly connected part are struck out, until there is none.
pub fn end_components(
    model: &Model,
    component: usize,
    reply: impl Fn(Node) -> u32,
    ticker: &mut Ticker,
) -> Result<Vec<EndComponent>> {
    let mut staying = Staying::new(model, component, reply);
    let parts = loop {
        let edges = staying.edges();
        let parts = Components::new(edges.len(), |member| &edges[member as usize], |_| (), ticker)?;
        let crosses = |each: &Inner| {
            each.edges.iter().any(|edge| parts.of(edge.node()) != parts.of(each.member))
        };
        let crossing: Vec<usize> =
            (0..staying.moves.len()).filter(|&at| crosses(&staying.moves[at])).collect();
        if crossing.is_empty() {
            break parts;
        }
        staying.strike_out(crossing);
    };
    let (members, mut end_parts) =
        (model.members(component), vec![EndComponent::default(); parts.len()]);
    for (member, &state) in (0..).zip(members).filter(|&(at, _)| staying.counts[at as usize] > 0) {
        let inside = |edge: &Edge| {
            let target = model.condensation.components.index_in(component, edge.node());
            target.is_some_and(|target| parts.of(target as Node) == parts.of(member))
        };
        let end_part = &mut end_parts[parts.of(member)];
        end_part.states.push(state);
        for (index, each) in (0..).zip(model.graph().moves(state)) {
            if !model.minimises(state) && !each.edges.iter().all(inside) {
                end_part.exits.push((state, index));
            }
        }
    }
    end_parts.retain(|end_part| !end_part.states.is_empty());
    Ok(end_parts)
}

/// A move within the component, between the indices of members. It has no edges once struck out.
struct Inner {
    member: Node,
    edges: Vec<Edge>,
}

/// The moves that may still belong to an end component.
struct Staying {
    moves: Vec<Inner>,
    /// For each member, how many such moves it has, and which may lead to it.
    counts: Vec<u32>,
    arrivals: Vec<Vec<usize>>,
}

impl Staying {
    fn new(model: &Model, component: usize, reply: impl Fn(Node) -> u32) -> Self {
        let members = model.members(component);
        let (counts, arrivals) = (vec![0; members.len()], vec![Vec::new(); members.len()]);
        let mut this = Self { moves: Vec::new(), counts, arrivals };
        let local = |edge: &Edge| {
            Some(Edge::new(
                model.condensation.components.index_in(component, edge.node())? as Node,
                true,
            ))
        };
        for (member, &state) in (0..).zip(members) {
            let only = model.minimises(state).then(|| reply(state));
            let allowed = (0..).zip(model.graph().moves(state));
            for (_, each) in allowed.filter(|&(index, _)| only.is_none_or(|only| only == index)) {
                let Some(edges) = each.edges.iter().map(local).collect::<Option<Vec<_>>>() else {
                    continue;
                };
                for edge in &edges {
                    this.arrivals[edge.node() as usize].push(this.moves.len());
                }
                this.counts[member as usize] += 1;
                this.moves.push(Inner { member, edges });
            }
        }
        this
    }

    /// Strikes out these moves, and all that may lead to a member who is left with none.
    fn strike_out(&mut self, mut doomed: Vec<usize>) {
        while let Some(at) = doomed.pop() {
            let member = self.moves[at].member as usize;
            if !std::mem::take(&mut self.moves[at].edges).is_empty() {
                self.counts[member] -= 1;
                if self.counts[member] == 0 {
                    doomed.append(&mut self.arrivals[member]);
                }
            }
        }
    }

    fn edges(&self) -> Vec<Vec<Edge>> {
        let mut edges = vec![Vec::new(); self.counts.len()];
        self.moves.iter().for_each(|each| edges[each.member as usize].extend(&each.edges));
        edges
    }
}
