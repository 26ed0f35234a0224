//! Strongly connected components, by Tarjan's algorithm without recursion.

use super::edge::{Edge, Node};
use crate::budget::Ticker;
use crate::error::Result;

/// Numbered so that no edge leads to a higher component.
pub struct Components {
    /// The nodes by component, and within one as the search finished them: most edges point back.
    pub order: Vec<Node>,
    /// Where in `order` each component starts, and the last one ends.
    starts: Vec<u32>,
    /// Each node's component, and its index among the members.
    places: Vec<(u32, u32)>,
}

/// A node on the path of the search.
struct Visit<'a> {
    node: Node,
    edges: std::slice::Iter<'a, Edge>,
    /// The earliest open node that it is known to reach.
    earliest: u32,
}

const UNSEEN: u32 = 0;
const CLOSED: u32 = u32::MAX;

impl Components {
    /// Calls `closed` each time there is one more, while its nodes are still in the cache.
    pub fn new<'a>(
        count: usize,
        edges: impl Fn(Node) -> &'a [Edge],
        mut closed: impl FnMut(&Self),
        ticker: &mut Ticker,
    ) -> Result<Self> {
        let mut this =
            Self { order: Vec::with_capacity(count), starts: vec![0], places: vec![(0, 0); count] };
        let (mut times, mut clock) = (vec![UNSEEN; count], UNSEEN);
        let (mut path, mut finished) = (Vec::<Visit>::new(), Vec::new());
        for root in 0..count as Node {
            let mut next = (times[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = next {
                    ticker.tick()?;
                    clock += 1;
                    times[node as usize] = clock;
                    path.push(Visit { node, edges: edges(node).iter(), earliest: clock });
                }
                let Some(visit) = path.last_mut() else { break };
                next = visit.advance(&times);
                if next.is_some() {
                    continue;
                }
                let (node, earliest) = (visit.node, visit.earliest);
                path.pop();
                finished.push(node);
                if earliest == times[node as usize] {
                    this.close(earliest, &mut finished, &mut times);
                    closed(&this);
                } else if let Some(parent) = path.last_mut() {
                    parent.earliest = parent.earliest.min(earliest);
                }
            }
        }
        Ok(this)
    }

    /// Makes a component of the finished nodes that were first seen at `time` or later.
    fn close(&mut self, time: u32, finished: &mut Vec<Node>, times: &mut [u32]) {
        let size = finished.iter().rev().take_while(|&&node| times[node as usize] >= time).count();
        for (index, node) in finished.drain(finished.len() - size..).enumerate() {
            times[node as usize] = CLOSED;
            self.places[node as usize] = (self.len() as u32, index as u32);
            self.order.push(node);
        }
        self.starts.push(self.order.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn members(&self, component: usize) -> &[Node] {
        &self.order[self.starts[component] as usize..self.starts[component + 1] as usize]
    }

    #[inline]
    pub fn of(&self, node: Node) -> usize {
        self.places[node as usize].0 as usize
    }

    /// The node's index among the members of its component.
    #[inline]
    pub fn index(&self, node: Node) -> usize {
        self.places[node as usize].1 as usize
    }

    /// The node's index among the component's members, if it is one.
    #[inline]
    pub fn index_in(&self, component: usize, node: Node) -> Option<usize> {
        let (own, index) = self.places[node as usize];
        (own as usize == component).then_some(index as usize)
    }
}

impl Visit<'_> {
    /// The next successor that has not been seen.
    fn advance(&mut self, times: &[u32]) -> Option<Node> {
        for edge in &mut self.edges {
            match times[edge.node() as usize] {
                UNSEEN => return Some(edge.node()),
                time => self.earliest = self.earliest.min(time),
            }
        }
        None
    }
}
