//! Scores by backward induction, in a game without chance or cycles.

use std::cmp::{Ordering, Reverse};

use rustc_hash::FxHashMap;

use super::descent::Induction;
use super::edge::{Edge, FIRST_NODE, Node, NodeMap};
use super::explorer::Explorer;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::Outcome;

/// The first mover's points minus her opponent's. Only a game with cycles has the other two.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Score {
    /// She cannot end the game.
    None,
    Points(Int),
    /// She can end it with as many points as she likes.
    Infinite,
}

impl Score {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::None => Outcome::Draw,
            Self::Points(points) => sign(points),
            Self::Infinite => Outcome::Win,
        }
    }

    pub fn points(self) -> Option<Int> {
        if let Self::Points(points) = self { Some(points) } else { None }
    }
}

/// The outcome that a lead in points stands for.
pub fn sign(points: &Int) -> Outcome {
    match points.cmp(&Int::ZERO) {
        Ordering::Less => Outcome::Lose,
        Ordering::Equal => Outcome::Draw,
        Ordering::Greater => Outcome::Win,
    }
}

/// With one number for each node, the mover's lead. With two, her points and her opponent's: each
/// player makes their own greatest, and then the other's least.
pub struct Scores<const N: usize> {
    known: NodeMap<bool>,
    /// Nearly all scores fit a word, so the rest are kept aside.
    small: [NodeMap<i64>; N],
    large: FxHashMap<Node, [Int; N]>,
}

impl<const N: usize> Scores<N> {
    pub fn new() -> Self {
        let small = std::array::from_fn(|_| NodeMap::default());
        Self { known: NodeMap::default(), small, large: FxHashMap::default() }
    }

    /// For a node that is known.
    pub fn get(&self, node: Node) -> [Int; N] {
        let small = || self.small.each_ref().map(|words| words.get(node).into());
        self.large.get(&node).cloned().unwrap_or_else(small)
    }

    /// What a move to a known node is worth to the player who makes it.
    #[inline]
    pub fn after(&self, edge: Edge, points: &Int) -> [Int; N] {
        let mut value = self.get(edge.node());
        match &mut value[..] {
            _ if edge.keeps_turn() => {}
            [lead] => *lead = -&*lead,
            both => both.reverse(),
        }
        value[0] += points;
        value
    }

    /// The index and the value of the first best move in a node whose successors are known.
    pub fn best(&self, explorer: &mut Explorer, node: Node) -> Result<Option<(usize, [Int; N])>> {
        let options = explorer.expand(node)?;
        let moves = options.edges.iter().zip(&options.scores);
        let values = moves.map(|(&edge, points)| self.after(edge, points)).enumerate();
        Ok(values
            .min_by(|(_, a), (_, b)| (Reverse(&a[0]), &a[1..]).cmp(&(Reverse(&b[0]), &b[1..]))))
    }
}

impl<const N: usize> Induction for (&mut Explorer, &mut Scores<N>) {
    fn is_known(&self, node: Node) -> bool {
        node < FIRST_NODE || self.1.known.get(node)
    }

    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()> {
        edges.extend_from_slice(&self.0.expand(node)?.edges);
        Ok(())
    }

    /// The path keeps no points, so the node is expanded again for them.
    fn settle(&mut self, node: Node, _: &[Edge]) -> Result<()> {
        let scores = &mut *self.1;
        if let Some((_, value)) = scores.best(self.0, node)? {
            for (words, number) in scores.small.iter_mut().zip(&value) {
                match i64::try_from(number) {
                    Ok(word) => words.set(node, word),
                    Err(_) => drop(scores.large.insert(node, value.clone())),
                }
            }
        }
        scores.known.set(node, true);
        Ok(())
    }
}
