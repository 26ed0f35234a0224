//! A sum of parts as one game, for when Grundy values do not settle it.

use super::edge::{self, Edge, FIRST_NODE, Graph, Node, NodeMap};
use super::explorer::Explorer;
use super::interner::Interner;
use super::key::{read_word, write_word};
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::{Outcome, Player};

/// The sums seen so far. A key is the mover and the sorted parts, each as its node for Alice.
pub struct Sums {
    nodes: Interner,
    /// Whether either player has a move in a part. One without is left out of the key.
    is_alive: NodeMap<Option<bool>>,
    key: Vec<u8>,
}

impl Sums {
    pub fn new(budget: &Budget) -> Self {
        Self { nodes: Interner::new(budget), is_alive: NodeMap::default(), key: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.nodes.len() - FIRST_NODE as usize
    }

    pub fn node(&mut self, explorer: &mut Explorer, parts: &[Node], mover: Player) -> Result<Node> {
        let mut alive = Vec::with_capacity(parts.len());
        for &part in parts.iter().filter(|&&part| part >= FIRST_NODE) {
            let part = explorer.with_mover(part, Player::Alice)?;
            if self.is_alive.get(part).is_none() {
                let for_bob = explorer.with_mover(part, Player::Bob)?;
                let is_over = explorer.expand(part)?.ending.is_some()
                    && explorer.expand(for_bob)?.ending.is_some();
                self.is_alive.set(part, Some(!is_over));
            }
            alive.extend((self.is_alive.get(part) == Some(true)).then_some(part));
        }
        alive.sort_unstable();
        self.key.clear();
        self.key.push(u8::from(explorer.rules().traits.partisan && mover == Player::Bob));
        alive.into_iter().for_each(|part| write_word(&mut self.key, part.into()));
        self.nodes.intern(&self.key)
    }

    fn parts(&self, node: Node) -> (Vec<Node>, Player) {
        let key = self.nodes.key(node);
        let mut rest = &key[1..];
        let parts = std::iter::from_fn(|| read_word(&mut rest)).map(|part| part as Node);
        (parts.collect(), if key[0] == 1 { Player::Bob } else { Player::Alice })
    }
}

pub struct SumGraph<'a> {
    pub explorer: &'a mut Explorer,
    pub sums: &'a mut Sums,
}

impl Graph for SumGraph<'_> {
    fn successors(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<Option<Outcome>> {
        let (parts, mover) = self.sums.parts(node);
        let (first, mut after) = (edges.len(), Vec::new());
        for at in (0..parts.len()).filter(|&at| at == 0 || parts[at] != parts[at - 1]) {
            let part = self.explorer.with_mover(parts[at], mover)?;
            let own = self.explorer.expand(part)?.edges.clone();
            for pieces in edge::moves(&own) {
                after.clear();
                after.extend(parts[..at].iter().chain(&parts[at + 1..]));
                after.extend(pieces.iter().map(|piece| piece.node()));
                let keeps_turn = pieces[0].keeps_turn();
                let next = if keeps_turn { mover } else { mover.other() };
                edges.push(Edge::new(self.sums.node(self.explorer, &after, next)?, keeps_turn));
            }
            if own.len() * parts.len() > 1 << 10 {
                self.explorer.budget().check()?;
            }
        }
        Ok((edges.len() == first).then(|| self.explorer.rules().stuck()))
    }

    fn outgrows(&self, node: Node) -> bool {
        self.sums.nodes.longest() > self.sums.nodes.key(node).len()
    }
}
