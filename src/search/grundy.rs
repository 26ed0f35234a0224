//! Sprague-Grundy values: the mex of the moves' values, each the xor of its parts'.

use super::descent::Induction;
use super::edge::{Edge, FIRST_NODE, Node, NodeMap};
use super::explorer::Explorer;
use crate::error::Result;

pub type Nimber = u32;

#[derive(Default)]
pub struct Nimbers {
    /// One more than each value, so that 0 is "not known".
    values: NodeMap<u32>,
    reached: Vec<bool>,
}

impl Nimbers {
    pub fn get(&self, node: Node) -> Option<Nimber> {
        if node < FIRST_NODE { Some(0) } else { self.values.get(node).checked_sub(1) }
    }

    /// The value of a sum, if all its parts' are known.
    pub fn sum(&self, parts: &[Node]) -> Option<Nimber> {
        parts.iter().try_fold(0, |sum, &part| Some(sum ^ self.get(part)?))
    }
}

impl Induction for (&mut Explorer, &mut Nimbers) {
    fn is_known(&self, node: Node) -> bool {
        self.1.get(node).is_some()
    }

    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()> {
        edges.extend_from_slice(&self.0.expand(node)?.edges);
        Ok(())
    }

    fn settle(&mut self, node: Node, edges: &[Edge]) -> Result<()> {
        let nimbers = &mut *self.1;
        // A mex is at most the number of moves.
        nimbers.reached.clear();
        nimbers.reached.resize(edges.len(), false);
        let mut value = 0;
        for edge in edges {
            value ^= nimbers.get(edge.node()).unwrap_or(0);
            if !edge.continues()
                && let Some(reached) = nimbers.reached.get_mut(std::mem::take(&mut value) as usize)
            {
                *reached = true;
            }
        }
        let mex = nimbers.reached.iter().take_while(|&&reached| reached).count();
        nimbers.values.set(node, mex as u32 + 1);
        Ok(())
    }
}
