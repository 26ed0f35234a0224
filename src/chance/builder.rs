//! Turns the explorer's options into a [`Graph`], with each move in a normal form.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{Graph, Lottery};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::gcd;
use crate::rules::{Outcome, Quantity};
use crate::search::edge::{self, Edge, MOST_NODES, Node, Options};
use crate::search::explorer::Explorer;

/// What a node, an edge and a lottery's share cost by the time the game is solved.
const BYTES: [usize; 3] = [200, 16, 200];
/// Up to this many moves of a position are compared one by one, and more by hashing.
const FEW_MOVES: usize = 8;

/// One result of a move, apart from where it leads.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Share {
    weight: Int,
    score: Int,
    /// The position and the mover stay as they are, though the move has other results.
    stays: bool,
}

pub struct Builder {
    pub graph: Graph,
    quantity: Quantity,
    numbers: FxHashMap<Vec<Share>, u32>,
    /// The lottery with so many equal chances and no points, by their number.
    even: FxHashMap<usize, u32>,
    shares_kept: usize,
    /// The move that is being normalised.
    edges: Vec<Edge>,
    shares: Vec<Share>,
    order: Vec<usize>,
    /// The moves of the current position, past the first few.
    seen: HashTable<usize>,
}

impl Builder {
    pub fn new(quantity: Quantity) -> Self {
        let mut graph = Graph::new(Arc::default());
        for sink in [Outcome::Lose, Outcome::Draw, Outcome::Win] {
            graph.push_node(Some(sink));
        }
        Self {
            graph,
            quantity,
            numbers: FxHashMap::default(),
            even: FxHashMap::default(),
            shares_kept: 0,
            edges: Vec::new(),
            shares: Vec::new(),
            order: Vec::new(),
            seen: HashTable::new(),
        }
    }

    /// Adds nodes, nearest to the starts first, until there are `most`. Says if that was all.
    pub fn explore(&mut self, explorer: &mut Explorer, most: usize) -> Result<bool> {
        let budget = explorer.budget().clone();
        explorer.expand_all(self.graph.len()..most, |batch, node_count| {
            for (edges, ending) in &batch.positions {
                self.add(self.graph.len() as Node, &batch.options, edges.clone(), |_| ());
                self.graph.push_node(*ending);
            }
            let counts = [node_count, self.graph.edge_count(), self.shares_kept];
            let bytes = counts.iter().zip(BYTES).map(|(&count, each)| count as u64 * each as u64);
            budget.fits(bytes.sum())?;
            if counts[0].max(counts[1]) >= MOST_NODES as usize / 2 {
                return Err(Error::out_of_reach("the game has too many positions and moves"));
            }
            Ok(())
        })?;
        Ok(self.graph.len() == explorer.node_count())
    }

    /// Where each of the node's moves in a graph stands among its options.
    pub fn distinct_moves(node: Node, options: &Options) -> Vec<usize> {
        let mut kept = Vec::new();
        Self::new(Quantity::Probability)
            .add(node, options, 0..options.edges.len(), |at| kept.push(at));
        kept
    }

    /// Adds the distinct moves among the node's `own` edges.
    fn add(
        &mut self,
        node: Node,
        options: &Options,
        own: Range<usize>,
        mut keep: impl FnMut(usize),
    ) {
        let mut start = own.start;
        self.seen.clear();
        for (at, edges) in edge::moves(&options.edges[own]).enumerate() {
            let lottery = self.normalise(node, options, start..start + edges.len());
            start += edges.len();
            self.graph.push_move(self.edges.iter().copied(), lottery);
            if self.last_move_is_new() { keep(at) } else { self.graph.pop_move() }
        }
    }

    fn last_move_is_new(&mut self) -> bool {
        let (graph, slots) = (&self.graph, self.graph.open_slots());
        let last = slots.end - 1;
        let same = |&other: &usize| graph.slot(other) == graph.slot(last);
        let hash = |&slot: &usize| FxBuildHasher.hash_one(graph.slot(slot));
        if (slots.start..last).take(FEW_MOVES).any(|other| same(&other)) {
            return false;
        }
        if slots.len() > FEW_MOVES {
            if self.seen.find(hash(&last), same).is_some() {
                return false;
            }
            self.seen.insert_unique(hash(&last), last, hash);
        }
        true
    }

    /// Sorts and merges the move's edges into `self.edges`, and gives its lottery's number.
    fn normalise(&mut self, node: Node, options: &Options, results: Range<usize>) -> u32 {
        let edge_at =
            |at: usize| Edge::new(options.edges[at].node(), options.edges[at].keeps_turn());
        let (stay, weights) = (Edge::new(node, true), &options.weights[results.clone()]);
        self.edges.clear();
        self.edges.extend(results.clone().map(edge_at));
        // An edge that passes the turn sorts before any that keeps it.
        self.edges.sort_unstable();
        let is_even = options.scores.is_empty()
            && weights[1..].iter().all(|weight| *weight == weights[0])
            && self.edges.windows(2).all(|pair| pair[0] != pair[1])
            && !self.edges.contains(&stay);
        if is_even && let Some(&lottery) = self.even.get(&weights.len()) {
            return lottery;
        }
        self.order.clear();
        self.order.extend(results);
        self.order.sort_unstable_by_key(|&at| (edge_at(at), options.scores.get(at)));
        let can_leave = self.edges.iter().any(|&edge| edge != stay);
        self.edges.clear();
        self.shares.clear();
        let alike = |&a: &usize, &b: &usize| {
            edge_at(a) == edge_at(b) && options.scores.get(a) == options.scores.get(b)
        };
        for group in self.order.chunk_by(alike) {
            let stays = can_leave && edge_at(group[0]) == stay;
            self.edges.extend((!stays).then_some(edge_at(group[0])));
            self.shares.push(Share {
                weight: group.iter().map(|&at| &options.weights[at]).sum(),
                score: options.scores.get(group[0]).cloned().unwrap_or_default(),
                stays,
            });
        }
        let lottery = self.current_lottery();
        if is_even {
            self.even.insert(weights.len(), lottery);
        }
        lottery
    }

    fn current_lottery(&mut self) -> u32 {
        let common = self.shares.iter().fold(Int::ZERO, |all, share| gcd(&all, &share.weight));
        if !common.is_one() {
            self.shares.iter_mut().for_each(|share| share.weight /= &common);
        }
        if let Some(&number) = self.numbers.get(&self.shares) {
            return number;
        }
        let number = self.graph.add_lottery(lottery(&self.shares, self.quantity));
        self.numbers.insert(self.shares.clone(), number);
        self.shares_kept += 1 + self.shares.len();
        number
    }
}

/// `x = (reward + stay · x + rest) / (stay + total)` is `x = (reward + rest) / total`. A player who
/// has a best move loses nothing by repeating it, so this holds with choices too.
fn lottery(shares: &[Share], quantity: Quantity) -> Lottery {
    let leaving = || shares.iter().filter(|share| !share.stays);
    let scores = |share: &Share| !share.score.is_zero();
    let weights: Vec<Int> = leaving().map(|share| share.weight.clone()).collect();
    let rewards = shares.iter().map(|share| &share.weight * reward(quantity, &share.score));
    let has_points = leaving().any(scores);
    Lottery {
        repeats: weights.len() < shares.len(),
        points: leaving().filter(|_| has_points).map(|share| share.score.clone()).collect(),
        repeats_with_points: shares.iter().any(|share| share.stays && scores(share)),
        ..Lottery::new(weights, rewards.sum())
    }
}

/// What a move with these points adds to the value that the mover wants large. For a length, that
/// value is minus the length.
pub fn reward(quantity: Quantity, points: &Int) -> Int {
    match quantity {
        Quantity::Length => Int::NEG_ONE,
        Quantity::Probability => Int::ZERO,
        _ => points.clone(),
    }
}
