//! Retrograde analysis on the part of a game that a breadth-first search has reached.
//!
//! A position is won if some move leads to a win for its mover, and lost if all lead to losses;
//! the least such sets leave the draws. With the frontier counted as neither won nor lost, they hold
//! only true wins and losses. With the frontier counted as both, they hold all of those, so what
//! lies outside them is a true draw. The analysis is redone whenever the region has grown
//! fourfold, which keeps the whole linear.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::edge::{Edge, Graph, Node, NodeMap};
use super::timed::{OutcomeTable, TimedOutcome};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::rules::Outcome;

const NEVER: u32 = u32::MAX;

#[derive(Default)]
pub struct Retrograde {
    /// The nodes reached, nearest first. Below, a node is named by its place here.
    order: Vec<Node>,
    /// One more than each node's place.
    places: NodeMap<u32>,
    /// Each node's distance from the root.
    depths: Vec<u32>,
    /// How many edges each expanded node has. A node whose result was known has none.
    degrees: Vec<u32>,
    edges: Vec<Edge>,
}

/// For each node, the length of its loss and of its win, or `NEVER`.
type Lengths = Vec<[u32; 2]>;

impl Retrograde {
    pub fn start(&mut self, root: Node) {
        for node in self.order.drain(..) {
            self.places.set(node, 0);
        }
        self.depths.clear();
        self.degrees.clear();
        self.edges.clear();
        self.place(root, 0);
    }

    fn place(&mut self, node: Node, depth: u32) -> u32 {
        if self.places.get(node) == 0 {
            self.order.push(node);
            self.depths.push(depth);
            self.places.set(node, self.order.len() as u32);
        }
        self.places.get(node) - 1
    }

    fn size(&self) -> usize {
        self.degrees.len() + self.edges.len()
    }

    /// Widens the region until the root's result is known, or it has `work` nodes and edges.
    pub fn widen(
        &mut self,
        graph: &mut impl Graph,
        results: &mut OutcomeTable,
        work: usize,
        budget: &Budget,
    ) -> Result<()> {
        while self.size() < work && results.get(self.order[0]).is_none() {
            let goal = (4 * self.size()).max(64);
            while self.size() < goal && self.degrees.len() < self.order.len() {
                self.expand_next(graph, results)?;
                budget.fits(8 * self.edges.len() as u64 + 96 * self.order.len() as u64)?;
            }
            self.analyse(results, budget)?;
        }
        Ok(())
    }

    fn expand_next(&mut self, graph: &mut impl Graph, results: &mut OutcomeTable) -> Result<()> {
        let (place, first) = (self.degrees.len(), self.edges.len());
        let node = self.order[place];
        if results.get(node).is_none()
            && let Some(outcome) = graph.successors(node, &mut self.edges)?
        {
            results.set(node, TimedOutcome::at_once(outcome));
        }
        if self.edges.len() >= NEVER as usize {
            return Err(Error::out_of_reach("a search with cycles passes the limit of 4e9 moves"));
        }
        for at in first..self.edges.len() {
            let edge = self.edges[at];
            self.edges[at] =
                Edge::new(self.place(edge.node(), self.depths[place] + 1), edge.keeps_turn());
        }
        self.degrees.push((self.edges.len() - first) as u32);
        Ok(())
    }

    fn analyse(&self, results: &mut OutcomeTable, budget: &Budget) -> Result<()> {
        let sources = Sources::new(self);
        let certain = self.propagate(&sources, results, false, budget)?;
        // Every node nearer than this has been expanded.
        let horizon = self.depths.get(self.degrees.len());
        let possible =
            horizon.map(|_| self.propagate(&sources, results, true, budget)).transpose()?;
        for (place, &node) in self.order.iter().enumerate() {
            let result = match certain[place] {
                _ if results.get(node).is_some() => continue,
                [NEVER, NEVER] if possible.as_ref().is_some_and(|all| all[place] != [NEVER; 2]) => {
                    continue;
                }
                [NEVER, NEVER] => TimedOutcome::at_once(Outcome::Draw),
                [NEVER, length] => TimedOutcome { outcome: Outcome::Win, length },
                [length, _] => TimedOutcome { outcome: Outcome::Lose, length },
            };
            // A shorter game would stay within `length - 1` moves of the node, and have been seen.
            let is_shortest =
                horizon.is_none_or(|&horizon| self.depths[place] + result.length <= horizon);
            if is_shortest || result.outcome == Outcome::Draw || !results.exact_lengths {
                results.set(node, result);
            }
        }
        Ok(())
    }

    /// Works back from the known nodes in order of length, so that a win is found by its quickest
    /// move and a loss by its slowest.
    fn propagate(
        &self,
        sources: &Sources,
        results: &OutcomeTable,
        frontier_counts: bool,
        budget: &Budget,
    ) -> Result<Lengths> {
        let mut lengths = vec![[NEVER; 2]; self.order.len()];
        let mut seeds = BinaryHeap::new();
        let mut queue = VecDeque::new();
        // How many moves of each node are not yet known to lose. A seed takes no part.
        let mut open = self.degrees.clone();
        open.resize(self.order.len(), 0);
        for (place, &node) in self.order.iter().enumerate() {
            match results.get(node) {
                Some(TimedOutcome { outcome, length }) => {
                    open[place] = NEVER;
                    if outcome != Outcome::Draw {
                        lengths[place][usize::from(outcome == Outcome::Win)] = length;
                        seeds.push(Reverse((length, place as u32, outcome == Outcome::Win)));
                    }
                }
                None if frontier_counts && place >= self.degrees.len() => {
                    lengths[place] = [0; 2];
                    queue.extend([(0, place as u32, false), (0, place as u32, true)]);
                }
                None => {}
            }
        }
        let mut ticker = budget.ticker();
        loop {
            let seed_is_next = seeds
                .peek()
                .is_some_and(|Reverse(seed)| queue.front().is_none_or(|next| seed < next));
            let next = if seed_is_next {
                seeds.pop().map(|Reverse(seed)| seed)
            } else {
                queue.pop_front()
            };
            let Some((length, place, won)) = next else { return Ok(lengths) };
            for edge in sources.of(place) {
                ticker.tick()?;
                let (source, wins) = (edge.node() as usize, won == edge.keeps_turn());
                if open[source] == NEVER {
                    continue;
                }
                open[source] -= u32::from(!wins);
                if (wins || open[source] == 0) && lengths[source][usize::from(wins)] == NEVER {
                    lengths[source][usize::from(wins)] = length + 1;
                    queue.push_back((length + 1, source as u32, wins));
                }
            }
        }
    }
}

/// The edges reversed.
struct Sources {
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Sources {
    fn new(region: &Retrograde) -> Self {
        let mut starts = vec![0u32; region.order.len() + 1];
        for edge in &region.edges {
            starts[edge.node() as usize] += 1;
        }
        for place in 1..starts.len() {
            starts[place] += starts[place - 1];
        }
        let mut edges = region.edges.clone();
        let mut forward = region.edges.iter();
        for (source, &degree) in region.degrees.iter().enumerate() {
            for edge in forward.by_ref().take(degree as usize) {
                let start = &mut starts[edge.node() as usize];
                *start -= 1;
                edges[*start as usize] = Edge::new(source as Node, edge.keeps_turn());
            }
        }
        Self { starts, edges }
    }

    fn of(&self, place: u32) -> &[Edge] {
        &self.edges[self.starts[place as usize] as usize..self.starts[place as usize + 1] as usize]
    }
}
