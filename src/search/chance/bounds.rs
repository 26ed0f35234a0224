//! Guaranteed lower and upper bounds, one component at a time.

use super::chain;
use super::graph::Move;
use super::model::{Agenda, Model};
use super::scale::{Pair, Scale};
use super::survey::Feature;
use super::traps::{Trap, find_traps};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::Fraction;
use crate::search::edge::Node;

/// [`Bounds`] on any scale.
pub trait Enclosure: Send {
    /// The state's lower and upper bound, or `None` if this scale and patience give none.
    fn interval(
        &mut self,
        model: &Model,
        state: Node,
        ticker: &mut Ticker,
    ) -> Result<Option<[Fraction; 2]>>;

    /// Moves that secure the lower bounds. Like the model's own, they leave every component.
    fn strategy(&self) -> &[u32];

    /// Whether more patience might narrow the bounds.
    fn was_cut_short(&self) -> bool;
}

pub struct Bounds<S: Scale> {
    scale: S,
    /// How many sweeps a component may take.
    patience: usize,
    pairs: Vec<Pair<S>>,
    strategy: Vec<u32>,
    agenda: Agenda,
    cut_short: bool,
}

/// A move that may still be the best in its state.
struct Candidate<'a> {
    state: Node,
    index: u32,
    action: Move<'a>,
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

impl<S: Scale> Enclosure for Bounds<S> {
    fn interval(
        &mut self,
        model: &Model,
        state: Node,
        ticker: &mut Ticker,
    ) -> Result<Option<[Fraction; 2]>> {
        for component in self.agenda.for_state(model, state) {
            if !self.enclose(model, component, ticker)? {
                return Ok(None);
            }
            self.agenda.tick_off(component);
        }
        let [low, high] = self.pairs[state as usize].each_ref().map(|end| self.scale.fraction(end));
        Ok(Some(if model.is_probability {
            [low.max(Fraction::ZERO), (-high).min(Fraction::ONE)]
        } else {
            [low, -high]
        }))
    }

    fn strategy(&self) -> &[u32] {
        &self.strategy
    }

    fn was_cut_short(&self) -> bool {
        self.cut_short
    }
}

impl<S: Scale> Bounds<S> {
    pub fn new(model: &Model, scale: S, patience: usize) -> Self {
        let pairs = vec![Self::unit_interval(&scale); model.graph().len()];
        let (strategy, agenda) = (model.opening_strategy(), Agenda::new(model));
        Self { scale, patience, pairs, strategy, agenda, cut_short: false }
    }

    fn unit_interval(scale: &S) -> Pair<S> {
        [0.0, -1.0].map(|end| scale.number(end))
    }

    fn enclose(&mut self, model: &Model, component: usize, ticker: &mut Ticker) -> Result<bool> {
        if let Some(state) = model.survey.lone_node(component) {
            ticker.spend(1 + model.graph().edges(state).len())?;
            let (pair, best) = self.best_move(model, state);
            let holds = pair.iter().all(|end| self.scale.holds(end));
            (self.pairs[state as usize], self.strategy[state as usize]) = (pair, best);
            return Ok(holds);
        }
        if !model.survey.has(component, Feature::Choice) {
            let (scale, pairs) = (&self.scale, &mut self.pairs);
            if chain::enclose(model, component, scale, pairs, self.patience, ticker)? {
                return Ok(true);
            }
            self.cut_short |= !model.is_probability;
            for &state in model.members(component) {
                self.pairs[state as usize] = Self::unit_interval(&self.scale);
            }
        }
        if model.is_probability {
            self.iterate(model, component, ticker)?;
        }
        Ok(model.is_probability)
    }

    /// Bounds on the state's value from those of its successors, and the move behind the lower one.
    fn best_move(&self, model: &Model, state: Node) -> (Pair<S>, u32) {
        let means =
            model.graph().moves(state).map(|each| self.scale.mean(model, each, &self.pairs));
        let payoff = || f64::from(model.payoff(state));
        (means.zip(0..))
            .reduce(|best, next| choose::<S>(model.minimises(state), best, next))
            .unwrap_or_else(|| ([payoff(), -payoff()].map(|end| self.scale.number(end)), 0))
    }

    /// Interval iteration from [0, 1] (Haddad and Monmege, 2014). Every step keeps the bounds true.
    fn iterate(&mut self, model: &Model, component: usize, ticker: &mut Ticker) -> Result<()> {
        let inherited = model.exits(component).map(|exit| self.width(exit)).fold(0.0, f64::max);
        let enough = inherited + self.scale.rounding(1.0, 8);
        let (mut candidates, mut traps) = (Vec::new(), Vec::new());
        for &state in model.members(component) {
            let candidate = |(index, action)| Candidate { state, index, action, is_live: true };
            candidates.extend((0..).zip(model.graph().moves(state)).map(candidate));
        }
        for sweep in 1..=self.patience {
            ticker.spend(candidates.len())?;
            let mut moved = self.sweep(model, &mut candidates, enough);
            if candidates.is_empty() {
                return Ok(());
            }
            if model.is_sided() && (sweep.is_power_of_two() || !moved) {
                let reply = |state| self.best_move(model, state).1;
                traps = find_traps(model, component, reply, ticker)?;
            }
            for trap in &traps {
                moved |= self.deflate(model, trap);
            }
            if !moved {
                return Ok(());
            }
        }
        self.cut_short = true;
        Ok(())
    }

    #[inline]
    fn width(&self, state: Node) -> f64 {
        let [low, high] = self.pairs[state as usize].clone();
        -self.scale.float(&(low + high))
    }

    /// Narrows each interval once, and says if any moved. Drops the moves that are certainly
    /// worse than another, and those of states whose intervals are narrow `enough`.
    ///
    /// The strategy changes only where a lower bound strictly rises. Were there a set of states that
    /// play never leaves under it, their bounds would be equal, and the first to reach that level
    /// would have got it from nowhere. So the strategy makes progress.
    fn sweep(&mut self, model: &Model, candidates: &mut Vec<Candidate>, enough: f64) -> bool {
        let (mut moved, mut dropped) = (false, false);
        for moves in candidates.chunk_by_mut(|a, b| a.state == b.state) {
            let state = moves[0].state;
            let ([low, high], best) = match moves {
                [only] => (self.scale.mean(model, only.action, &self.pairs), only.index),
                _ => self.compare(model, moves, &mut dropped),
            };
            let pair = &mut self.pairs[state as usize];
            if low > pair[0] {
                (pair[0], self.strategy[state as usize], moved) = (low, best, true);
            }
            if high > pair[1] {
                (pair[1], moved) = (high, true);
            }
            if self.width(state) <= enough {
                moves.iter_mut().for_each(|each| each.is_live = false);
                dropped = true;
            }
        }
        if dropped {
            candidates.retain(|each| each.is_live);
        }
        moved
    }

    /// As [`Self::best_move`] among some moves of one state. Marks those that cannot be best.
    #[inline]
    fn compare(
        &self,
        model: &Model,
        moves: &mut [Candidate],
        dropped: &mut bool,
    ) -> (Pair<S>, u32) {
        let (own, minimises) =
            (&self.pairs[moves[0].state as usize], model.minimises(moves[0].state));
        let (side, zero) = (usize::from(minimises), self.scale.number(0.0));
        let means = moves.iter_mut().map(|each| {
            let mean = self.scale.mean(model, each.action, &self.pairs);
            if own[side].clone() + mean[1 - side].clone() > zero {
                (each.is_live, *dropped) = (false, true);
            }
            (mean, each.index)
        });
        let best = means.reduce(|best, next| choose::<S>(minimises, best, next));
        best.unwrap_or_else(|| (own.clone(), 0))
    }

    /// Lowers a trap's upper bounds to that of its best exit, which iteration alone would never do
    /// (Kelmendi, Krämer, Křetínský and Weininger, 2018). Says if any moved.
    fn deflate(&mut self, model: &Model, trap: &Trap) -> bool {
        let mut ceiling = self.scale.number(0.0);
        for &(state, index) in &trap.exits {
            let [_, high] =
                self.scale.mean(model, model.graph().nth_move(state, index), &self.pairs);
            if high < ceiling {
                ceiling = high;
            }
        }
        let mut moved = false;
        for &state in &trap.states {
            if ceiling > self.pairs[state as usize][1] {
                (self.pairs[state as usize][1], moved) = (ceiling.clone(), true);
            }
        }
        moved
    }
}
