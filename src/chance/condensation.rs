//! What can happen from each position: cycles, choices, draws and endless play.

use std::sync::Arc;

use super::attractor::attract;
use super::graph::Graph;
use crate::budget::Ticker;
use crate::error::Result;
use crate::rules::Outcome;
use crate::search::components::Components;
use crate::search::edge::{FIRST_NODE, Node};

#[derive(Clone, Copy)]
pub enum Feature {
    Cycle,
    Choice,
    Draw,
    /// A component that has moves and no way out. Without choices, play may then never end.
    NoExit,
    /// A move with no edge to an earlier node in the components' order. Without one, every move may
    /// descend, so play ends with probability 1.
    Ascent,
}

impl Feature {
    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A graph with its strongly connected components, and what each of them can reach.
pub struct Condensation {
    pub graph: Graph,
    pub components: Components,
    facts: Facts,
}

/// What is known of each component.
struct Facts {
    /// Its own features, and all that it can reach.
    features: Vec<(u8, u8)>,
    /// The most components that play can go on to pass through.
    heights: Vec<u32>,
    /// The nodes outside it that it has edges to, and where each one's list starts.
    exits: Vec<Node>,
    first_exits: Vec<u32>,
}

impl Facts {
    /// Records the last of the components.
    fn inspect(&mut self, graph: &Graph, components: &Components) {
        let (component, first_exit) = (components.len() - 1, self.exits.len());
        let (mut loops, mut own) = (false, 0);
        let mut note = |feature: Feature, holds: bool| own |= feature.bit() * u8::from(holds);
        for (member, &node) in components.members(component).iter().enumerate() {
            note(Feature::Choice, graph.has_choice(node));
            note(Feature::Draw, graph.ending(node) == Some(Outcome::Draw));
            for each in graph.moves(node) {
                note(Feature::Cycle, each.lottery.repeats);
                let mut descends = false;
                for edge in each.edges {
                    let target = components.index_in(component, edge.node());
                    self.exits.extend(target.is_none().then_some(edge.node()));
                    loops |= target.is_some();
                    descends |= target.is_none_or(|target| target < member);
                }
                note(Feature::Ascent, !descends);
            }
        }
        note(Feature::Cycle, loops);
        note(Feature::NoExit, loops && self.exits.len() == first_exit);
        let (mut reached, mut height) = (own, 0);
        for below in self.exits[first_exit..].iter().map(|&exit| components.of(exit)) {
            reached |= self.features[below].1;
            height = height.max(self.heights[below] + 1);
        }
        self.features.push((own, reached));
        self.heights.push(height);
        self.first_exits.push(self.exits.len() as u32);
    }
}

impl Condensation {
    pub fn new(graph: Graph, ticker: &mut Ticker) -> Result<Arc<Self>> {
        let mut facts =
            Facts { features: vec![], heights: vec![], exits: vec![], first_exits: vec![0] };
        let inspect = |so_far: &Components| facts.inspect(&graph, so_far);
        let components = Components::new(graph.len(), |node| graph.edges(node), inspect, ticker)?;
        Ok(Arc::new(Self { graph, components, facts }))
    }

    /// The nodes outside a component that it has edges to, with repeats.
    pub fn exits(&self, component: usize) -> &[Node] {
        let Facts { exits, first_exits, .. } = &self.facts;
        &exits[first_exits[component] as usize..first_exits[component + 1] as usize]
    }

    /// Components of one height do not depend on one another.
    pub fn height(&self, component: usize) -> u32 {
        self.facts.heights[component]
    }

    /// Whether some position has the feature. The sinks, which come first, are no positions.
    pub fn anywhere(&self, feature: Feature) -> bool {
        self.facts.features[FIRST_NODE as usize..]
            .iter()
            .any(|(_, reached)| reached & feature.bit() != 0)
    }

    pub fn reaches(&self, node: Node, feature: Feature) -> bool {
        self.facts.features[self.components.of(node)].1 & feature.bit() != 0
    }

    pub fn has(&self, component: usize, feature: Feature) -> bool {
        self.facts.features[component].0 & feature.bit() != 0
    }

    /// The component's only node, if that has no edge to itself.
    pub fn lone_node(&self, component: usize) -> Option<Node> {
        let &[node] = self.components.members(component) else { return None };
        self.graph.edges(node).iter().all(|edge| edge.node() != node).then_some(node)
    }

    /// A node with a choice, which `start` must reach.
    pub fn choice_from(&self, start: Node) -> Node {
        let component = |node| self.components.of(node);
        let next = |&node: &Node| {
            let mut exits = self.exits(component(node)).iter().copied();
            exits.find(|&exit| self.reaches(exit, Feature::Choice))
        };
        let path = std::iter::successors(Some(start), next);
        let mut members =
            path.flat_map(|node| self.components.members(component(node)).iter().rev());
        members.find(|&&node| self.graph.has_choice(node)).map_or(start, |&node| node)
    }

    /// Whether play ends with probability 1, whatever the players choose.
    pub fn always_ends(&self, ticker: &mut Ticker) -> Result<bool> {
        if !self.anywhere(Feature::Ascent) || !self.anywhere(Feature::Choice) {
            return Ok(!self.anywhere(Feature::NoExit));
        }
        Ok(self.ending_moves(false, ticker)?.iter().all(Option::is_some))
    }

    /// For each node, a move with a chance of coming nearer to the end: if the players `help`, or
    /// whatever they do. `None` where they can keep play from ever ending, or must.
    pub fn ending_moves(&self, help: bool, ticker: &mut Ticker) -> Result<Vec<Option<u32>>> {
        let order = self.components.order.iter().copied();
        attract(&self.graph, order, |node| self.graph.slots(node).is_empty(), |_| help, ticker)
    }

    /// For each component, a node that it can reach and from which play need never end.
    pub fn stalls(&self, ticker: &mut Ticker) -> Result<Vec<Option<Node>>> {
        let ending_moves = self.ending_moves(false, ticker)?;
        let mut stalls: Vec<Option<Node>> = Vec::with_capacity(self.components.len());
        for component in 0..self.components.len() {
            let members = self.components.members(component).iter().copied();
            let own = members.filter(|&node| ending_moves[node as usize].is_none()).min();
            let mut exits = self.exits(component).iter();
            stalls.push(own.or_else(|| exits.find_map(|&exit| stalls[self.components.of(exit)])));
        }
        Ok(stalls)
    }
}
