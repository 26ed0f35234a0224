//! What can happen from each position: cycles, choices, draws and endless play.

use std::sync::Arc;

use super::attractor::attract;
use super::components::Components;
use super::graph::Graph;
use crate::budget::Ticker;
use crate::error::Result;
use crate::rules::Outcome;
use crate::search::edge::Node;

#[derive(Clone, Copy)]
pub enum Feature {
    Cycle,
    Choice,
    Draw,
    /// A component that has moves and no way out. Without choices, play may then never end.
    NoExit,
}

impl Feature {
    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A graph with its components.
pub struct Survey {
    pub graph: Graph,
    pub components: Components,
    /// For each component, its own features and all that it can reach.
    features: Vec<(u8, u8)>,
}

impl Survey {
    pub fn new(graph: Graph, ticker: &mut Ticker) -> Result<Arc<Self>> {
        let components = Components::new(graph.len(), |node| graph.edges(node), ticker)?;
        let mut features: Vec<(u8, u8)> = Vec::with_capacity(components.len());
        for component in 0..components.len() {
            let (mut below, mut loops, mut exits, mut own) = (0, false, false, 0);
            let mut note = |feature: Feature, holds: bool| own |= feature.bit() * u8::from(holds);
            for &node in components.members(component) {
                ticker.tick()?;
                note(Feature::Choice, graph.has_choice(node));
                note(Feature::Draw, graph.ending(node) == Some(Outcome::Draw));
                note(Feature::Cycle, graph.moves(node).any(|each| each.lottery.repeats));
                for edge in graph.edges(node) {
                    match features.get(components.of(edge.node())) {
                        Some((_, reached)) => (below, exits) = (below | reached, true),
                        None => loops = true,
                    }
                }
            }
            note(Feature::Cycle, loops);
            note(Feature::NoExit, loops && !exits);
            features.push((own, own | below));
        }
        Ok(Arc::new(Self { graph, components, features }))
    }

    pub fn reaches(&self, node: Node, feature: Feature) -> bool {
        self.features[self.components.of(node)].1 & feature.bit() != 0
    }

    pub fn has(&self, component: usize, feature: Feature) -> bool {
        self.features[component].0 & feature.bit() != 0
    }

    /// The component's only node, if that has no edge to itself.
    pub fn lone_node(&self, component: usize) -> Option<Node> {
        let &[node] = self.components.members(component) else { return None };
        self.graph.edges(node).iter().all(|edge| edge.node() != node).then_some(node)
    }

    /// A node with the feature, which `start` must reach.
    pub fn witness(&self, start: Node, feature: Feature) -> Node {
        let mut node = start;
        loop {
            let component = self.components.of(node);
            let members = self.components.members(component).iter().copied();
            if self.has(component, feature) {
                let fits = |&member: &Node| {
                    !matches!(feature, Feature::Choice) || self.graph.has_choice(member)
                };
                return members.filter(fits).min().unwrap_or(node);
            }
            let mut next = members.flat_map(|each| self.graph.edges(each)).map(|edge| edge.node());
            match next.find(|&to| self.components.of(to) < component && self.reaches(to, feature)) {
                Some(next) => node = next,
                None => return node,
            }
        }
    }

    /// For each node, whether no choices of the players can rule out an end.
    pub fn may_end(&self, ticker: &mut Ticker) -> Result<Vec<bool>> {
        let (order, graph) = (self.components.order.iter().copied(), &self.graph);
        let found = attract(graph, order, |node| graph.slots(node).is_empty(), |_| false, ticker)?;
        Ok(found.iter().map(Option::is_some).collect())
    }
}
