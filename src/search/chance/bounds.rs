//! Guaranteed lower and upper bounds, one component at a time.

use super::chain;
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
    #[inline(always)]
    fn best_move(&self, model: &Model, state: Node) -> (Pair<S>, u32) {
        let (mut best, minimises) = (None::<(Pair<S>, u32)>, model.minimises(state));
        for (index, each) in (0..).zip(model.graph().moves(state)) {
            let [low, high] = self.scale.mean(model, each, &self.pairs);
            let Some((pair, chosen)) = &mut best else {
                best = Some(([low, high], index));
                continue;
            };
            if (low > pair[0]) != minimises {
                (pair[0], *chosen) = (low, index);
            }
            if (high < pair[1]) != minimises {
                pair[1] = high;
            }
        }
        let payoff = || f64::from(model.payoff(state));
        best.unwrap_or_else(|| ([payoff(), -payoff()].map(|end| self.scale.number(end)), 0))
    }

    /// Interval iteration from [0, 1] (Haddad and Monmege, 2014). Every step keeps the bounds true.
    fn iterate(&mut self, model: &Model, component: usize, ticker: &mut Ticker) -> Result<()> {
        let members = model.members(component);
        let inherited = model.exits(component).map(|exit| self.width(exit)).fold(0.0, f64::max);
        let enough = inherited + self.scale.rounding(1.0, 8);
        let mut traps = Vec::new();
        for sweep in 1..=self.patience {
            let mut moved = self.sweep(model, members, ticker)?;
            if model.is_sided() && (sweep.is_power_of_two() || !moved) {
                let reply = |state| self.best_move(model, state).1;
                traps = find_traps(model, component, reply, ticker)?;
            }
            for trap in &traps {
                moved |= self.deflate(model, trap);
            }
            if !moved || members.iter().all(|&state| self.width(state) <= enough) {
                return Ok(());
            }
        }
        self.cut_short = true;
        Ok(())
    }

    fn width(&self, state: Node) -> f64 {
        let [low, high] = self.pairs[state as usize].clone();
        -self.scale.float(&(low + high))
    }

    /// Narrows each interval once, and says if any moved.
    ///
    /// The strategy changes only where a lower bound strictly rises. Were there a set of states that
    /// play never leaves under it, their bounds would be equal, and the first to reach that level
    /// would have got it from nowhere. So the strategy makes progress.
    fn sweep(&mut self, model: &Model, members: &[Node], ticker: &mut Ticker) -> Result<bool> {
        let mut moved = false;
        for chunk in members.chunks(256) {
            ticker.spend(chunk.len())?;
            for &state in chunk {
                let ([low, high], best) = self.best_move(model, state);
                let pair = &mut self.pairs[state as usize];
                if low > pair[0] {
                    (pair[0], self.strategy[state as usize], moved) = (low, best, true);
                }
                if high > pair[1] {
                    (pair[1], moved) = (high, true);
                }
            }
        }
        Ok(moved)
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
