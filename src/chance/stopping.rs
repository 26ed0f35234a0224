//! A lone player who could play for ever, but must end the game with probability 1.
//!
//! The game is reduced to a stochastic shortest-path problem in which every endless strategy loses
//! without bound (Baier, Bertrand, Dubslaff, Gburek and Sankur, 2018). Its equations then have one
//! solution, and every move that attains it makes progress. Three things stand in the way:
//!
//! - Nodes from which she cannot end the game for sure. They go, with all moves that may lead there.
//! - End components in which she gains on average, or takes fair bets until she is far ahead. The
//!   score has no bound wherever she may reach one.
//! - End components in which each node always has the same score so far, as where she may wait for
//!   free. Each is collapsed into its *root*, which gets the other moves of all its nodes.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::condensation::Condensation;
use super::drift::{Drift, Potential, drift};
use super::end_components::{Candidate, EndComponents};
use super::graph::{Graph, Lottery};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::Outcome;
use crate::search::components::Components;
use crate::search::edge::{Edge, Node};

/// Whether a node has a value. A move that may lead to several kinds has the greatest of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Finite,
    Unbounded,
    Endless,
}

/// How the reduced graph, which has the same nodes, relates to the game's. A move is named by its
/// slot in the game's graph.
pub struct Stopping {
    game: Arc<Condensation>,
    pub kinds: Vec<Kind>,
    /// Each move's node, and the moves that may lead to each node.
    owners: Vec<Node>,
    arrivals: Vec<Vec<usize>>,
    /// Whether a move stays in a collapsed end component.
    is_free: Vec<bool>,
    roots: Vec<Node>,
    /// For each root, the moves that it has in the reduced graph.
    root_moves: Vec<Vec<usize>>,
    /// The best moves found so far: first those of the nodes without a bound.
    routes: FxHashMap<Node, usize>,
}

impl Stopping {
    /// Also gives the reduced graph.
    pub fn new(game: &Arc<Condensation>, ticker: &mut Ticker) -> Result<(Self, Graph)> {
        let graph = &game.graph;
        ticker.budget().fits(300 * graph.len() as u64 + 48 * graph.edge_count() as u64)?;
        let owners: Vec<Node> =
            graph.nodes().flat_map(|node| graph.slots(node).map(move |_| node)).collect();
        let mut arrivals = vec![Vec::new(); graph.len()];
        for slot in 0..owners.len() {
            graph.slot(slot).0.iter().for_each(|edge| arrivals[edge.node() as usize].push(slot));
        }
        let mut this = Self {
            game: Arc::clone(game),
            kinds: vec![Kind::Finite; graph.len()],
            owners,
            arrivals,
            is_free: Vec::new(),
            roots: graph.nodes().collect(),
            root_moves: vec![Vec::new(); graph.len()],
            routes: FxHashMap::default(),
        };
        let reduced = this.reduce(graph, ticker)?;
        Ok((this, reduced))
    }

    fn reduce(&mut self, graph: &Graph, ticker: &mut Ticker) -> Result<Graph> {
        let (parts, is_inner) = self.end_components(|_| true, ticker)?;
        let is_safe = self.mark_endless(&parts, &is_inner);
        let mut potential = Potential::default();
        for part in 0..parts.len() {
            let moves = self.moves_in(parts.members(part), &is_inner);
            match drift(graph, &moves, ticker)? {
                Drift::Gains(slots) => self.route(slots, &is_inner),
                Drift::Bounded(own) => potential.0.extend(own.0),
            }
        }
        // A cycle that breaks even has only moves that are worth all of their node's potential.
        let is_tight = |slot: usize| {
            is_inner[slot]
                && self.kinds[self.owners[slot] as usize] == Kind::Finite
                && !self.routes.contains_key(&self.owners[slot])
                && potential.after(graph.move_in(slot)) == potential.at(self.owners[slot])
        };
        let (parts, is_free) = self.end_components(is_tight, ticker)?;
        for part in 0..parts.len() {
            let members = parts.members(part);
            let mut moves = self.moves_in(members, &is_free).into_iter();
            let bet = moves.find(|&(node, slot)| self.is_bet(node, slot, &potential));
            self.route(bet.map(|(_, slot)| slot), &is_free);
            members.iter().for_each(|&node| self.roots[node as usize] = members[0]);
        }
        self.is_free = is_free;
        let mut unbounded: Vec<Node> = self.routes.keys().copied().collect();
        unbounded.sort_unstable();
        self.extend_routes(unbounded.into(), &is_safe);
        for &node in self.routes.keys() {
            self.kinds[node as usize] = Kind::Unbounded;
        }
        for (slot, &node) in self.owners.iter().enumerate() {
            if is_safe[slot] && !self.is_free[slot] && self.kinds[node as usize] == Kind::Finite {
                self.root_moves[self.roots[node as usize] as usize].push(slot);
            }
        }
        Ok(self.reduced_graph(&potential))
    }

    /// The maximal end components among the allowed moves, and whether each move belongs to one.
    fn end_components(
        &self,
        is_allowed: impl Fn(usize) -> bool,
        ticker: &mut Ticker,
    ) -> Result<(Components, Vec<bool>)> {
        let Condensation { graph, components, .. } = &*self.game;
        let may_stay = |&slot: &usize| {
            let own = components.of(self.owners[slot]);
            graph.slot(slot).0.iter().all(|edge| components.of(edge.node()) == own)
        };
        let slots = (0..self.owners.len()).filter(may_stay);
        let slots: Vec<usize> = slots.filter(|&slot| is_allowed(slot)).collect();
        let candidate = |&slot: &usize| Candidate {
            state: self.owners[slot],
            edges: graph.slot(slot).0.into(),
        };
        let candidates: Vec<Candidate> = slots.iter().map(candidate).collect();
        let found = EndComponents::new(graph.len(), &candidates, ticker)?;
        let mut belongs = vec![false; self.owners.len()];
        slots.into_iter().zip(found.stays).for_each(|(slot, stays)| belongs[slot] = stays);
        Ok((found.parts, belongs))
    }

    /// The marked moves of those members that can end the game, each with its node.
    fn moves_in(&self, members: &[Node], is_marked: &[bool]) -> Vec<(Node, usize)> {
        let members = members.iter().filter(|&&node| self.kinds[node as usize] != Kind::Endless);
        let slots = members.flat_map(|&node| self.game.graph.slots(node));
        slots.filter(|&slot| is_marked[slot]).map(|slot| (self.owners[slot], slot)).collect()
    }

    /// Marks the nodes from which the game cannot be ended for sure, and says of each move whether
    /// it avoids them. With each maximal end component taken as one node no strategy is endless, so
    /// only a part that has no safe move out is lost.
    fn mark_endless(&mut self, parts: &Components, is_inner: &[bool]) -> Vec<bool> {
        let mut exits = vec![0u32; parts.len()];
        for (&node, &is_inner) in self.owners.iter().zip(is_inner) {
            exits[parts.of(node)] += u32::from(!is_inner);
        }
        let has_moves = |part: usize| !self.game.graph.slots(parts.members(part)[0]).is_empty();
        let mut lost: Vec<usize> =
            (0..parts.len()).filter(|&part| exits[part] == 0 && has_moves(part)).collect();
        let mut is_safe = vec![true; self.owners.len()];
        while let Some(part) = lost.pop() {
            for &node in parts.members(part) {
                self.kinds[node as usize] = Kind::Endless;
                for &slot in &self.arrivals[node as usize] {
                    if std::mem::take(&mut is_safe[slot]) && !is_inner[slot] {
                        let source = parts.of(self.owners[slot]);
                        exits[source] -= 1;
                        lost.extend((exits[source] == 0).then_some(source));
                    }
                }
            }
        }
        is_safe
    }

    /// Whether chance decides how the move changes the score so far plus the potential.
    fn is_bet(&self, node: Node, slot: usize, potential: &Potential) -> bool {
        let each = self.game.graph.move_in(slot);
        let mut results = each.edges.iter().enumerate();
        each.lottery.repeats_with_points
            || results.any(|(at, edge)| {
                let points = each.lottery.points.get(at).cloned().unwrap_or_default();
                potential.at(edge.node()) + points != potential.at(node)
            })
    }

    /// Records these moves as best, and for other nodes an allowed move that may lead nearer to one.
    fn route(&mut self, goals: impl IntoIterator<Item = usize>, is_allowed: &[bool]) {
        let mut queue = VecDeque::new();
        for slot in goals {
            self.routes.entry(self.owners[slot]).or_insert(slot);
            queue.push_back(self.owners[slot]);
        }
        self.extend_routes(queue, is_allowed);
    }

    fn extend_routes(&mut self, mut queue: VecDeque<Node>, is_allowed: &[bool]) {
        while let Some(node) = queue.pop_front() {
            for &slot in self.arrivals[node as usize].iter().filter(|&&slot| is_allowed[slot]) {
                if let Entry::Vacant(entry) = self.routes.entry(self.owners[slot]) {
                    entry.insert(slot);
                    queue.push_back(self.owners[slot]);
                }
            }
        }
    }

    fn reduced_graph(&self, potential: &Potential) -> Graph {
        let graph = &self.game.graph;
        let mut reduced = Graph::new(Arc::clone(&graph.lotteries));
        // Every free way from a node to its root scores this whole number.
        let lead = |node: Node| {
            let lead = potential.at(node) - potential.at(self.roots[node as usize]);
            lead.numerator().clone()
        };
        for node in graph.nodes() {
            let root = self.roots[node as usize];
            if self.kinds[node as usize] != Kind::Finite {
                reduced.push_node(Some(Outcome::Draw));
                continue;
            }
            if root != node {
                let link = reduced.add_lottery(Lottery::new(vec![Int::ONE], lead(node)));
                reduced.push_move([Edge::new(root, true)].into_iter(), link);
            }
            for &slot in &self.root_moves[node as usize] {
                let (edges, mut lottery) = graph.slot(slot);
                let lead = lead(self.owners[slot]);
                if !lead.is_zero() {
                    let Lottery { weights, total, reward, .. } = graph.move_in(slot).lottery;
                    let lifted = Lottery::new(weights.clone(), reward - total * lead);
                    lottery = reduced.add_lottery(lifted);
                }
                reduced.push_move(edges.iter().copied(), lottery);
            }
            reduced.push_node(graph.ending(node));
        }
        reduced
    }

    /// The node whose moves in the reduced graph settle this one's best move, if it has a value.
    pub fn root(&self, node: Node) -> Option<Node> {
        (self.kinds[node as usize] == Kind::Finite).then(|| self.roots[node as usize])
    }

    pub fn is_decided(&self, node: Node) -> bool {
        self.routes.contains_key(&node)
    }

    /// Takes the indices of a root's best moves in the reduced graph. Each node of its end component
    /// heads for the nearest of them, so the moves make progress even if each comes from a new search.
    pub fn decide(&mut self, root: Node, best: &[usize]) {
        let goals: Vec<_> = best.iter().map(|&at| self.root_moves[root as usize][at]).collect();
        let is_free = std::mem::take(&mut self.is_free);
        self.route(goals, &is_free);
        self.is_free = is_free;
    }

    /// The index of a best move in a node that is decided. Where the game cannot be ended, any will do.
    pub fn best_move(&self, node: Node) -> usize {
        self.routes.get(&node).map_or(0, |slot| slot - self.game.graph.slots(node).start)
    }
}
