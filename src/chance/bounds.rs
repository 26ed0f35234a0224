//! Guaranteed lower and upper bounds, one component at a time.

use super::condensation::Feature;
use super::iteration::{Narrowed, best_move, iterate};
use super::model::{Model, SolvedSet};
use super::scale::{Pair, Scale};
use super::{chain, newton};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::Fraction;
use crate::parallel;
use crate::search::edge::Node;

/// Independent components with this many states in all are worth a second core.
const PARALLEL_STATES: usize = if cfg!(test) { 4 } else { 256 };

/// [`Bounds`] on any scale.
pub trait AnyBounds: Send {
    /// The state's lower and upper bound, or `None` if this scale and these sweeps give none.
    fn interval(
        &mut self,
        model: &Model,
        state: Node,
        ticker: &mut Ticker,
    ) -> Result<Option<[Fraction; 2]>>;

    /// Moves that secure the lower bounds. Like the model's own, they leave every component.
    fn strategy(&self) -> &[u32];

    /// Whether more sweeps might narrow the bounds.
    fn was_cut_short(&self) -> bool;
}

pub struct Bounds<S: Scale> {
    scale: S,
    /// How many sweeps a component may take.
    most_sweeps: usize,
    pairs: Vec<Pair<S>>,
    strategy: Vec<u32>,
    solved_set: SolvedSet,
    cut_short: bool,
}

impl<S: Scale> AnyBounds for Bounds<S> {
    fn interval(
        &mut self,
        model: &Model,
        state: Node,
        ticker: &mut Ticker,
    ) -> Result<Option<[Fraction; 2]>> {
        let (mut needed, condensation) =
            (self.solved_set.needed_for(model, state), &model.condensation);
        let is_large = needed.len() >= PARALLEL_STATES
            && [Feature::Cycle, Feature::Choice]
                .iter()
                .all(|&each| condensation.reaches(state, each));
        if is_large {
            needed.sort_by_key(|&component| condensation.height(component));
        }
        let mut enclose_all = || {
            for layer in needed.chunk_by(|&a, &b| condensation.height(a) == condensation.height(b))
            {
                if !self.enclose(model, layer, ticker)? {
                    return Ok(false);
                }
                layer.iter().for_each(|&component| self.solved_set.insert(component));
            }
            Ok(true)
        };
        let worked: Result<bool> =
            if is_large { parallel::awake(enclose_all) } else { enclose_all() };
        if !worked? {
            return Ok(None);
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
    pub fn new(model: &Model, scale: S, most_sweeps: usize) -> Self {
        let pairs = vec![Self::unit_interval(&scale); model.graph().len()];
        let (strategy, solved_set) = (model.opening_strategy(), SolvedSet::new(model));
        Self { scale, most_sweeps, pairs, strategy, solved_set, cut_short: false }
    }

    fn unit_interval(scale: &S) -> Pair<S> {
        [0.0, -1.0].map(|end| scale.number(end))
    }

    /// Bounds components that do not depend on one another, and says whether that worked.
    fn enclose(&mut self, model: &Model, layer: &[usize], ticker: &mut Ticker) -> Result<bool> {
        let mut left = Vec::new();
        for &component in layer {
            if let Some(state) = model.condensation.lone_node(component) {
                ticker.spend(1 + model.graph().edges(state).len())?;
                let moves = model.graph().moves(state);
                let (pair, best) = best_move(&self.scale, model, state, moves, &self.pairs);
                if !pair.iter().all(|end| self.scale.holds(end)) {
                    return Ok(false);
                }
                (self.pairs[state as usize], self.strategy[state as usize]) = (pair, best);
            } else if !self.guess_and_check(model, component, ticker)? {
                left.push(component);
            }
        }
        if !left.is_empty() && model.is_probability {
            self.iterate(model, &left, ticker)?;
        }
        Ok(left.is_empty() || model.is_probability)
    }

    /// Probabilities with choices are left to interval iteration, since their equations may have
    /// several solutions.
    fn guess_and_check(
        &mut self,
        model: &Model,
        component: usize,
        ticker: &mut Ticker,
    ) -> Result<bool> {
        let Self { scale, pairs, strategy, most_sweeps, .. } = self;
        if !model.condensation.has(component, Feature::Choice) {
            if chain::enclose(model, component, scale, pairs, *most_sweeps, ticker)? {
                return Ok(true);
            }
        } else if model.is_probability {
            return Ok(false);
        } else if let Some(moves) =
            newton::enclose(model, component, scale, pairs, strategy, *most_sweeps, ticker)?
        {
            for (&state, best) in model.members(component).iter().zip(moves) {
                strategy[state as usize] = best;
            }
            return Ok(true);
        }
        self.cut_short |= !model.is_probability;
        for &state in model.members(component) {
            self.pairs[state as usize] = Self::unit_interval(&self.scale);
        }
        Ok(false)
    }

    fn iterate(&mut self, model: &Model, components: &[usize], ticker: &mut Ticker) -> Result<()> {
        let size = components.iter().map(|&component| model.members(component).len()).sum();
        ticker.spend(size)?;
        let narrow = |&component: &usize| {
            let known = (&self.pairs[..], &self.strategy[..]);
            iterate(&self.scale, model, component, known, self.most_sweeps, &mut ticker.clone())
        };
        let results = if size < PARALLEL_STATES {
            components.iter().map(narrow).collect()
        } else {
            parallel::map(components.iter().collect(), narrow)
        };
        for (&component, result) in components.iter().zip(results) {
            let Narrowed { pairs, strategy, was_cut_short } = result?;
            for ((&state, pair), best) in model.members(component).iter().zip(pairs).zip(strategy) {
                (self.pairs[state as usize], self.strategy[state as usize]) = (pair, best);
            }
            self.cut_short |= was_cut_short;
        }
        Ok(())
    }
}
