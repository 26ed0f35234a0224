//! The game graph in four bytes for each position and move.

use crate::error::Result;
use crate::exact::Int;
use crate::rules::Outcome;

/// A position's number. The first three stand for a game that is over, by [`sink`].
pub type Node = u32;

pub const FIRST_NODE: Node = 3;
pub const MOST_NODES: Node = 1 << 30;

/// The node in which the game is over, with this result for the player to move.
pub fn sink(outcome: Outcome) -> Node {
    outcome as Node
}

/// Where a move leads. A split has an edge for each part, and a chance move one for each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(u32);

impl Edge {
    const KEEPS_TURN: u32 = 1 << 31;
    const CONTINUES: u32 = 1 << 30;

    pub fn new(node: Node, keeps_turn: bool) -> Self {
        Self(node | if keeps_turn { Self::KEEPS_TURN } else { 0 })
    }

    /// A move that ends the game with this result for the player who makes it.
    pub fn ending(outcome: Outcome) -> Self {
        Self::new(sink(outcome), true)
    }

    /// A split into no parts.
    pub fn to_nothing() -> Self {
        Self::new(sink(Outcome::Lose), false)
    }

    pub fn node(self) -> Node {
        self.0 & (MOST_NODES - 1)
    }

    pub fn redirect(&mut self, node: Node) {
        self.0 = self.0 & !(MOST_NODES - 1) | node;
    }

    /// Whether the player who takes this edge is also the one to move at its end.
    pub fn keeps_turn(self) -> bool {
        self.0 & Self::KEEPS_TURN != 0
    }

    /// Whether the next edge belongs to the same move.
    pub fn continues(self) -> bool {
        self.0 & Self::CONTINUES != 0
    }
}

/// What the player to move can do in one position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The mover's result if an end line holds or no move is legal. There are then no edges.
    pub ending: Option<Outcome>,
    /// The moves in file order, repeats included.
    pub edges: Vec<Edge>,
    /// The mover's points for each edge. Empty unless the game has scores.
    pub scores: Vec<Int>,
    /// Each edge's positive weight within its move. Empty unless the game has chance.
    pub weights: Vec<Int>,
}

impl Options {
    #[inline]
    pub(super) fn truncate(&mut self, edges: usize) {
        self.edges.truncate(edges);
        self.scores.truncate(edges);
        self.weights.truncate(edges);
    }

    /// Makes one move of the edges from `first` on.
    pub(super) fn join_from(&mut self, first: usize) {
        let last = self.edges.len() - 1;
        self.edges[first..last].iter_mut().for_each(|edge| edge.0 |= Edge::CONTINUES);
    }
}

/// The edges of each move.
pub fn moves(edges: &[Edge]) -> impl Iterator<Item = &[Edge]> {
    edges.split_inclusive(|edge| !edge.continues())
}

/// A game in which each move is one edge: a single position, or a sum taken as a whole.
pub trait Graph {
    /// Appends the node's edges. If there are none, gives the mover's result.
    fn successors(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<Option<Outcome>>;

    /// Whether positions much larger than this one have turned up: a sign of an infinite game.
    fn outgrows(&self, node: Node) -> bool;
}

/// A value for each node, which is `T::default()` until it is set.
#[derive(Default)]
pub struct NodeMap<T>(Vec<T>);

impl<T: Clone + Default> NodeMap<T> {
    #[inline]
    pub fn get(&self, node: Node) -> T {
        self.0.get(node as usize).cloned().unwrap_or_default()
    }

    #[inline]
    pub fn set(&mut self, node: Node, value: T) {
        if self.0.len() <= node as usize {
            self.0.resize(node as usize + 1, T::default());
        }
        self.0[node as usize] = value;
    }
}
