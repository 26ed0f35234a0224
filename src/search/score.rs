//! The mover's points minus the opponent's, in a game without chance or cycles.

use super::descent::Induction;
use super::edge::{Edge, FIRST_NODE, Node, NodeMap};
use super::explorer::Explorer;
use crate::error::Result;
use crate::exact::Int;

/// Nearly all scores fit a word, so the rest are kept aside.
#[derive(Default)]
pub struct Scores {
    known: NodeMap<bool>,
    small: NodeMap<i64>,
    large: rustc_hash::FxHashMap<Node, Int>,
}

impl Scores {
    /// For a node that is known.
    pub fn get(&self, node: Node) -> Int {
        self.large.get(&node).cloned().unwrap_or_else(|| self.small.get(node).into())
    }
}

impl Induction for (&mut Explorer, &mut Scores) {
    fn is_known(&self, node: Node) -> bool {
        node < FIRST_NODE || self.1.known.get(node)
    }

    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()> {
        edges.extend_from_slice(&self.0.expand(node)?.edges);
        Ok(())
    }

    /// The path keeps no points, so the node is expanded again for them.
    fn settle(&mut self, node: Node, _: &[Edge]) -> Result<()> {
        let (options, scores) = (self.0.expand(node)?, &mut *self.1);
        let values = options.edges.iter().zip(&options.scores).map(|(edge, points)| {
            let rest = scores.get(edge.node());
            if edge.keeps_turn() { points + rest } else { points - rest }
        });
        let best = values.max().unwrap_or_default();
        match i64::try_from(&best) {
            Ok(word) => scores.small.set(node, word),
            Err(_) => drop(scores.large.insert(node, best)),
        }
        scores.known.set(node, true);
        Ok(())
    }
}
