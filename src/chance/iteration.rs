//! Interval iteration from [0, 1] in one component (Haddad and Monmege, 2014). Every step keeps
//! the bounds true.
//!
//! It works on a compact copy of the component, so that independent ones can run side by side.

use super::end_components::{Trap, traps};
use super::extrapolation::Extrapolation;
use super::graph::Move;
use super::model::Model;
use super::scale::{Pair, Scale};
use crate::budget::Ticker;
use crate::error::Result;
use crate::search::edge::{Edge, Node};

/// The bounds and the strategy of a component's members, in their order.
pub struct Narrowed<S: Scale> {
    pub pairs: Vec<Pair<S>>,
    pub strategy: Vec<u32>,
    pub was_cut_short: bool,
}

struct Iteration<'a, S: Scale> {
    scale: &'a S,
    model: &'a Model,
    component: usize,
    /// The members' bounds, and then those at the end of each edge that leaves.
    pairs: Vec<Pair<S>>,
    strategy: Vec<u32>,
    /// The members' edges, which lead to places in `pairs`, and where each member's start.
    edges: &'a [Edge],
    first_edges: Vec<u32>,
}

/// A move that may still be the best in its state.
struct Candidate<'a> {
    member: u32,
    index: u32,
    action: Move<'a>,
    minimises: bool,
    is_live: bool,
}

/// Bounds on the better of two moves, and the index of the one behind the lower bound.
#[inline]
fn choose<S: Scale>(
    minimises: bool,
    mut best: (Pair<S>, u32),
    next: (Pair<S>, u32),
) -> (Pair<S>, u32) {
    let ([low, high], index) = next;
    if (low > best.0[0]) != minimises {
        (best.0[0], best.1) = (low, index);
    }
    if (high < best.0[1]) != minimises {
        best.0[1] = high;
    }
    best
}

/// Bounds on the state's value from those of its successors, and the move behind the lower one.
pub fn best_move<'a, S: Scale>(
    scale: &S,
    model: &Model,
    state: Node,
    moves: impl Iterator<Item = Move<'a>>,
    pairs: &[Pair<S>],
) -> (Pair<S>, u32) {
    let payoff = || f64::from(model.payoff(state));
    (moves.map(|each| scale.mean(model, each, pairs)).zip(0..))
        .reduce(|best, next| choose::<S>(model.minimises(state), best, next))
        .unwrap_or_else(|| ([payoff(), -payoff()].map(|end| scale.number(end)), 0))
}

/// Makes at most `most_sweeps` sweeps, starting from the bounds and the strategy of all states.
pub fn iterate<S: Scale>(
    scale: &S,
    model: &Model,
    component: usize,
    (all_pairs, all_moves): (&[Pair<S>], &[u32]),
    most_sweeps: usize,
    ticker: &mut Ticker,
) -> Result<Narrowed<S>> {
    let (members, components) = (model.members(component), &model.condensation.components);
    // The members lie far apart. Each step is taken for them all, so that the waits for memory overlap.
    let lists: Vec<_> = members.iter().map(|&state| model.graph().edges(state)).collect();
    let mut edges = lists.concat();
    let inside = |edge: &Edge| components.index_in(component, edge.node()).map(|at| at as Node);
    let targets: Vec<_> = edges.iter().map(inside).collect();
    let (mut states, mut first_edges) = (members.to_vec(), Vec::with_capacity(members.len()));
    let (mut is_read_early, mut first) = (vec![false; members.len()], 0);
    for (member, list) in lists.into_iter().enumerate() {
        first_edges.push(first as u32);
        for (edge, &target) in edges[first..][..list.len()].iter_mut().zip(&targets[first..]) {
            match target {
                Some(other) => is_read_early[other as usize] |= other as usize >= member,
                None => states.push(edge.node()),
            }
            edge.redirect(target.unwrap_or(states.len() as Node - 1));
        }
        first += list.len();
    }
    drop(targets);
    let pairs: Vec<_> = states.into_iter().map(|state| all_pairs[state as usize].clone()).collect();
    let strategy = members.iter().map(|&state| all_moves[state as usize]).collect();
    // Sided equations may have several solutions, so a guess could not be checked.
    let followed = (0..members.len()).filter(|&member| is_read_early[member] && !model.is_sided());
    let extrapolation = Extrapolation::new(followed, &pairs);
    let mut this =
        Iteration { scale, model, component, pairs, strategy, edges: &edges, first_edges };
    let was_cut_short = !this.run(extrapolation, most_sweeps, ticker)?;
    this.pairs.truncate(members.len());
    this.pairs.shrink_to_fit();
    Ok(Narrowed { pairs: this.pairs, strategy: this.strategy, was_cut_short })
}

impl<'a, S: Scale> Iteration<'a, S> {
    /// Says whether more sweeps would gain nothing.
    fn run(
        &mut self,
        mut extrapolation: Extrapolation<S>,
        most_sweeps: usize,
        ticker: &mut Ticker,
    ) -> Result<bool> {
        let (model, members) = (self.model, self.model.members(self.component));
        let inherited = (members.len()..self.pairs.len()).map(|exit| self.width(exit));
        let enough = inherited.fold(0.0, f64::max) + self.scale.rounding(1.0, 8);
        let (mut candidates, mut known_traps) = (Vec::with_capacity(2 * members.len()), Vec::new());
        for (member, &state) in (0..).zip(members) {
            let minimises = model.minimises(state);
            let candidate =
                |(index, action)| Candidate { member, index, action, minimises, is_live: true };
            candidates.extend((0..).zip(self.moves(state)).map(candidate));
        }
        for sweep in 1..=most_sweeps {
            ticker.spend(candidates.len())?;
            let mut moved = extrapolation.is_clear()
                && self.leap(&mut extrapolation, &mut candidates, enough)
                || self.sweep(&mut candidates, enough);
            candidates.retain(|each| each.is_live);
            extrapolation.follow(self.scale, &self.pairs, |member| self.width(member) <= enough);
            if candidates.is_empty() {
                return Ok(true);
            }
            if model.is_sided() && (sweep.is_power_of_two() || !moved) {
                let reply =
                    |state| best_move(self.scale, model, state, self.moves(state), &self.pairs).1;
                known_traps = traps(model, self.component, reply, ticker)?;
            }
            for trap in &known_traps {
                moved |= self.deflate(trap);
            }
            if !moved {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn member(&self, state: Node) -> usize {
        self.model.condensation.components.index(state)
    }

    #[inline]
    fn nth_move(&self, state: Node, index: u32) -> Move<'a> {
        let (graph, first) = (self.model.graph(), self.first_edges[self.member(state)] as usize);
        let Move { edges, lottery } = graph.nth_move(state, index);
        Move {
            edges: &self.edges[first + graph.edges_before(state, index)..][..edges.len()],
            lottery,
        }
    }

    fn moves(&self, state: Node) -> impl Iterator<Item = Move<'a>> {
        (0..self.model.graph().slots(state).len() as u32)
            .map(move |index| self.nth_move(state, index))
    }

    #[inline]
    fn width(&self, place: usize) -> f64 {
        let [low, high] = self.pairs[place].clone();
        -self.scale.float(&(low + high))
    }

    /// Sweeps from the extrapolated bounds, and says if that proved them. If not, nothing has changed.
    ///
    /// Play ends whatever the players do, so raising true bounds by the equations F, again and again,
    /// converges to the values from any start. If the sweep raises every guess, then each bound is
    /// an old one or at most F of the new ones. F is monotone, so they lie below that limit.
    fn leap(
        &mut self,
        extrapolation: &mut Extrapolation<S>,
        candidates: &mut [Candidate],
        enough: f64,
    ) -> bool {
        let before = (self.pairs.clone(), self.strategy.clone());
        extrapolation.guess(self.scale, &mut self.pairs);
        self.sweep(candidates, enough);
        if extrapolation.is_confirmed(&self.pairs) {
            extrapolation.keep();
            return true;
        }
        (self.pairs, self.strategy) = before;
        candidates.iter_mut().for_each(|each| each.is_live = true);
        extrapolation.withdraw(&self.pairs);
        false
    }

    /// Narrows each interval once, and says if any moved. Marks the moves that are certainly
    /// worse than another, and those of states whose intervals are narrow `enough`.
    ///
    /// The strategy changes only where a lower bound strictly rises. Were there a set of states that
    /// play never leaves under it, their bounds would be equal, and the first to reach that level
    /// would have got it from nowhere. So the strategy makes progress.
    fn sweep(&mut self, candidates: &mut [Candidate], enough: f64) -> bool {
        let mut moved = false;
        for moves in candidates.chunk_by_mut(|a, b| a.member == b.member) {
            let member = moves[0].member as usize;
            let ([low, high], best) = match moves {
                [only] => (self.scale.mean(self.model, only.action, &self.pairs), only.index),
                _ => self.compare(moves),
            };
            let pair = &mut self.pairs[member];
            if low > pair[0] {
                (pair[0], self.strategy[member], moved) = (low, best, true);
            }
            if high > pair[1] {
                (pair[1], moved) = (high, true);
            }
            if self.width(member) <= enough {
                moves.iter_mut().for_each(|each| each.is_live = false);
            }
        }
        moved
    }

    /// As [`best_move`] among some moves of one state. Marks those that cannot be best.
    #[inline]
    fn compare(&self, moves: &mut [Candidate]) -> (Pair<S>, u32) {
        let (own, minimises) = (&self.pairs[moves[0].member as usize], moves[0].minimises);
        let (side, zero) = (usize::from(minimises), self.scale.number(0.0));
        let mut best = None;
        for each in moves {
            let mean = self.scale.mean(self.model, each.action, &self.pairs);
            if own[side].clone() + mean[1 - side].clone() > zero {
                each.is_live = false;
            }
            best = Some(match best {
                Some(best) => choose::<S>(minimises, best, (mean, each.index)),
                None => (mean, each.index),
            });
        }
        best.unwrap_or_else(|| (own.clone(), 0))
    }

    /// Lowers a trap's upper bounds to that of its best exit, which iteration alone would never do
    /// (Kelmendi, Krämer, Křetínský and Weininger, 2018). Says if any moved.
    fn deflate(&mut self, trap: &Trap) -> bool {
        let mut ceiling = self.scale.number(0.0);
        for &(state, index) in &trap.exits {
            let exit = self.nth_move(state, index);
            let [_, high] = self.scale.mean(self.model, exit, &self.pairs);
            if high < ceiling {
                ceiling = high;
            }
        }
        let mut moved = false;
        for &state in &trap.states {
            let member = self.member(state);
            if ceiling > self.pairs[member][1] {
                (self.pairs[member][1], moved) = (ceiling.clone(), true);
            }
        }
        moved
    }
}
