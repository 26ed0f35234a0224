//! Whether a lone player can gain points at a steady rate without leaving an end component.

use dashu_base::Sign;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Move};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::linear::Row;
use crate::exact::modular::ratio;
use crate::exact::sparse::Unknowns;
use crate::exact::{Fraction, Int};
use crate::search::edge::Node;

/// A number for each node, which is 0 where it is missing.
#[derive(Default)]
pub struct Potential(pub FxHashMap<Node, Fraction>);

impl Potential {
    pub fn at(&self, node: Node) -> Fraction {
        self.0.get(&node).cloned().unwrap_or_default()
    }

    /// The move's expected points, plus the expected potential after it.
    pub fn after(&self, of: Move) -> Fraction {
        let terms = of.weighted().map(|(edge, weight)| self.at(edge.node()) * weight);
        terms.fold(Fraction::from(of.lottery.reward.clone()), |sum, term| sum + term)
            / &of.lottery.total
    }
}

pub enum Drift {
    /// These moves gain on average if the player keeps coming back to them.
    Gains(Vec<usize>),
    /// No move is worth more than the potential of its node, so no cycle gains on average.
    Bounded(Potential),
}

/// Judges an end component, given as each of its moves with that move's node, sorted by node.
///
/// With rewards of both signs, the player is allowed to stop anywhere for nothing. Strategy
/// iteration from stopping everywhere either ends with the values of that game, or switches to
/// moves that never stop. It switches only for a strict gain, so those gain on average.
pub fn drift(graph: &Graph, moves: &[(Node, usize)], ticker: &mut Ticker) -> Result<Drift> {
    let with_sign = |sign: Sign| {
        let mut rewards =
            moves.iter().map(|&(_, slot)| (slot, &graph.move_in(slot).lottery.reward));
        rewards.find(|(_, reward)| !reward.is_zero() && reward.sign() == sign)
    };
    match [Sign::Positive, Sign::Negative].map(with_sign) {
        [None, _] => return Ok(Drift::Bounded(Potential::default())),
        [Some((slot, _)), None] => return Ok(Drift::Gains(vec![slot])),
        _ => {}
    }
    let mut potential = Potential::default();
    let mut strategy: FxHashMap<Node, usize> = FxHashMap::default();
    loop {
        let mut has_switched = false;
        for own in moves.chunk_by(|a, b| a.0 == b.0) {
            ticker.spend(8 * own.len())?;
            let node = own[0].0;
            let offers = own.iter().map(|&(_, slot)| (potential.after(graph.move_in(slot)), slot));
            if let Some((_, slot)) = offers.max().filter(|(best, _)| *best > potential.at(node)) {
                strategy.insert(node, slot);
                has_switched = true;
            }
        }
        if !has_switched {
            return Ok(Drift::Bounded(potential));
        }
        let (nodes, slots): (Vec<Node>, Vec<usize>) = strategy.iter().unzip();
        let chosen: Vec<Move> = slots.iter().map(|&slot| graph.move_in(slot)).collect();
        let places: FxHashMap<Node, usize> = nodes.iter().copied().zip(0..).collect();
        let stuck = never_leaving(&chosen, |node| places.get(&node).copied());
        if !stuck.is_empty() {
            return Ok(Drift::Gains(stuck.into_iter().map(|at| slots[at]).collect()));
        }
        let row = |(at, each): (usize, &Move)| -> Row {
            let inner = each.weighted();
            let inner =
                inner.filter_map(|(edge, weight)| Some((*places.get(&edge.node())?, -weight)));
            [(at, each.lottery.total.clone())].into_iter().chain(inner).collect()
        };
        let rows: Vec<Row> = chosen.iter().enumerate().map(row).collect();
        let rewards: Vec<Int> = chosen.iter().map(|each| each.lottery.reward.clone()).collect();
        let mut unknowns = Unknowns::new(&rows, &rewards, ticker)?;
        for (at, node) in nodes.into_iter().enumerate() {
            let (numerator, denominator) = unknowns.get(at, ticker)?;
            potential.0.insert(node, ratio(numerator, denominator));
        }
    }
}

/// The places from which play never leaves a set of nodes, if each makes its `chosen` move.
pub fn never_leaving(chosen: &[Move], place: impl Fn(Node) -> Option<usize>) -> Vec<usize> {
    let mut sources = vec![Vec::new(); chosen.len()];
    let mut leaving = Vec::new();
    for (at, each) in chosen.iter().enumerate() {
        for edge in each.edges {
            place(edge.node()).map_or(&mut leaving, |end| &mut sources[end]).push(at);
        }
    }
    let mut leaves = vec![false; chosen.len()];
    while let Some(at) = leaving.pop() {
        leaves[at] = true;
        leaving.append(&mut sources[at]);
    }
    (0..chosen.len()).filter(|&at| !leaves[at]).collect()
}
