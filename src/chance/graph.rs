//! The positions of a game of chance, with their distinct moves, in flat arrays.

use std::ops::Range;
use std::sync::Arc;

use crate::exact::Int;
use crate::exact::field::nearest_float;
use crate::rules::Outcome;
use crate::search::edge::{Edge, Node};

/// The numbers of a move, which many moves share. With `x` the values at the ends of its edges, as
/// the mover sees them, the move is worth `(reward + Σ weight · x) / total`.
#[derive(Clone, Debug)]
pub struct Lottery {
    pub weights: Vec<Int>,
    /// The sum of the weights.
    pub total: Int,
    pub reward: Int,
    /// The floats nearest to each weight, and to the reward, over the total.
    pub chances: Vec<f64>,
    pub mean_reward: f64,
    /// The move may change nothing. The numbers are those of repeating it until it does.
    pub repeats: bool,
    /// The points of each result, if any has some, and whether one that changes nothing has.
    pub points: Vec<Int>,
    pub repeats_with_points: bool,
}

impl Lottery {
    pub fn new(weights: Vec<Int>, reward: Int) -> Self {
        let total: Int = weights.iter().sum();
        Self {
            chances: weights.iter().map(|weight| nearest_float(weight, &total)).collect(),
            mean_reward: nearest_float(&reward, &total),
            weights,
            total,
            reward,
            repeats: false,
            points: Vec::new(),
            repeats_with_points: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Move<'a> {
    /// Those that pass the turn come first.
    pub edges: &'a [Edge],
    pub lottery: &'a Lottery,
}

impl<'a> Move<'a> {
    pub fn weighted(self) -> impl Iterator<Item = (Edge, &'a Int)> + Clone {
        self.edges.iter().copied().zip(&self.lottery.weights)
    }
}

#[derive(Clone, Copy)]
struct Slot {
    first_edge: u32,
    lottery: u32,
}

/// A node has moves, or an ending, or neither if it lies beyond what was explored.
pub struct Graph {
    /// Both of these end in an entry that only marks the end of the one before.
    first_slots: Vec<u32>,
    slots: Vec<Slot>,
    edges: Vec<Edge>,
    endings: Vec<Option<Outcome>>,
    pub lotteries: Arc<Vec<Lottery>>,
}

impl Graph {
    pub fn new(lotteries: Arc<Vec<Lottery>>) -> Self {
        let slots = vec![Slot { first_edge: 0, lottery: 0 }];
        Self { first_slots: vec![0], slots, edges: Vec::new(), endings: Vec::new(), lotteries }
    }

    pub fn len(&self) -> usize {
        self.endings.len()
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The numbers of the node's moves among all moves.
    #[inline]
    pub fn slots(&self, node: Node) -> Range<usize> {
        self.first_slots[node as usize] as usize..self.first_slots[node as usize + 1] as usize
    }

    /// The moves so far of the node that is being added.
    pub fn open_slots(&self) -> Range<usize> {
        self.first_slots[self.len()] as usize..self.slots.len() - 1
    }

    #[inline]
    fn edges_in(&self, slots: Range<usize>) -> &[Edge] {
        let [start, end] = [slots.start, slots.end].map(|at| self.slots[at].first_edge as usize);
        &self.edges[start..end]
    }

    /// A move's edges and its lottery's number, which are equal only for identical moves.
    #[inline]
    pub fn slot(&self, slot: usize) -> (&[Edge], u32) {
        (self.edges_in(slot..slot + 1), self.slots[slot].lottery)
    }

    #[inline]
    pub fn move_in(&self, slot: usize) -> Move<'_> {
        let (edges, lottery) = self.slot(slot);
        Move { edges, lottery: &self.lotteries[lottery as usize] }
    }

    #[inline]
    pub fn moves(&self, node: Node) -> impl Iterator<Item = Move<'_>> {
        self.slots(node).map(|slot| self.move_in(slot))
    }

    #[inline]
    pub fn nth_move(&self, node: Node, index: u32) -> Move<'_> {
        self.move_in(self.slots(node).start + index as usize)
    }

    /// How many edges the node's moves before this one have.
    #[inline]
    pub fn edges_before(&self, node: Node, index: u32) -> usize {
        let first = self.slots(node).start;
        self.edges_in(first..first + index as usize).len()
    }

    #[inline]
    pub fn has_choice(&self, node: Node) -> bool {
        self.slots(node).len() > 1
    }

    /// The edges of all the node's moves.
    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        self.edges_in(self.slots(node))
    }

    #[inline]
    pub fn ending(&self, node: Node) -> Option<Outcome> {
        self.endings[node as usize]
    }

    pub fn add_lottery(&mut self, lottery: Lottery) -> u32 {
        Arc::make_mut(&mut self.lotteries).push(lottery);
        self.lotteries.len() as u32 - 1
    }

    /// Adds a move to the next node.
    #[inline]
    pub fn push_move(&mut self, edges: impl Iterator<Item = Edge>, lottery: u32) {
        self.edges.extend(edges);
        let last = self.slots.len() - 1;
        self.slots[last].lottery = lottery;
        self.slots.push(Slot { first_edge: self.edges.len() as u32, lottery: 0 });
    }

    pub fn pop_move(&mut self) {
        self.slots.pop();
        self.edges.truncate(self.slots[self.slots.len() - 1].first_edge as usize);
    }

    /// Adds the node that has the moves pushed since the last one.
    pub fn push_node(&mut self, ending: Option<Outcome>) {
        self.endings.push(ending);
        self.first_slots.push(self.slots.len() as u32 - 1);
    }
}
