//! Chooses among bounds, residues and fractions: the cheapest that gives what was asked for.

use std::time::Duration;

use super::bounds::{AnyBounds, Bounds};
use super::condensation::Feature;
use super::fractions::Fractions;
use super::graph::Move;
use super::model::Model;
use super::residues::{self, Modular};
use super::scale::{Fixed, Floats};
use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::format::{decimal, residue};
use crate::exact::integer::is_negative;
use crate::exact::modular::ratio;
use crate::exact::{Format, Fraction, Int};
use crate::search::edge::{Edge, Node};

/// The decimals that stand in for a fraction that is out of reach.
pub const FALLBACK_DIGITS: usize = 12;
/// How many decimals floats may settle, and how many fixed point may.
const FLOAT_DIGITS: usize = 13;
const FIXED_DIGITS: usize = 200;
/// A game with up to this many states tries fractions even for a few digits.
const TINY: usize = 256;
const FIRST_SWEEPS: usize = 1000;
/// How long fractions may take when bounds can stand in and no time is set: for a
/// quick try; where both cycles and choices make them grow fastest; and otherwise.
const BRIEF: Duration = Duration::from_millis(250);
const SHORT: Duration = Duration::from_secs(5);
const LONG: Duration = Duration::from_secs(30);
/// An upper limit on how fast fractions are produced, by which a hopeless attempt is seen early.
const BYTES_PER_SECOND: f64 = 1e8;

/// What is known of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Estimate {
    Exact(Fraction),
    /// A guaranteed lower and upper bound.
    Between([Fraction; 2]),
    Residue(Int),
    Infinite,
    /// The score of a player who cannot end the game.
    None,
}

/// The most decimals, up to `most`, to which all numbers between the bounds round alike.
pub fn certain_digits([low, high]: &[Fraction; 2], most: usize) -> Option<usize> {
    (0..=most).rev().find(|&digits| decimal(low, digits) == decimal(high, digits))
}

/// A constant plus multiples of the values of states: a position's value, or a move's.
#[derive(Clone, Default)]
pub struct LinearForm {
    pub constant: Fraction,
    pub terms: Vec<(Fraction, Node)>,
}

impl LinearForm {
    pub fn of(state: Node) -> Self {
        Self { constant: Fraction::ZERO, terms: vec![(Fraction::ONE, state)] }
    }

    /// The value of a move with these results, each with its weight, and this weighted reward.
    pub fn of_move<'a>(
        model: &Model,
        results: impl Iterator<Item = (Edge, &'a Int)> + Clone,
        mut reward: Int,
    ) -> Self {
        let total: Int = results.clone().map(|(_, weight)| weight).sum();
        let mut terms = Vec::new();
        for (edge, weight) in results {
            let chance = ratio(weight.clone(), total.clone());
            reward += weight * model.mirror() * u8::from(model.flips(edge));
            terms.push((if model.flips(edge) { -chance } else { chance }, edge.node()));
        }
        Self { constant: ratio(reward, total), terms }
    }

    pub fn negated(self) -> Self {
        let terms = self.terms.into_iter().map(|(factor, state)| (-factor, state));
        Self { constant: -self.constant, terms: terms.collect() }
    }
}

/// Solves a model as far as the questions need, and keeps what it has found.
pub struct Evaluator {
    pub model: Model,
    format: Format,
    bounds: Option<Box<dyn AnyBounds>>,
    /// The bounds' bits of fixed point, or none for floats.
    bits: Option<usize>,
    most_sweeps: usize,
    fractions: Option<Fractions>,
    /// Fractions have had all the time they get.
    gave_up: bool,
    residues: Option<Box<dyn Modular>>,
}

impl Evaluator {
    pub fn new(model: Model, format: &Format) -> Self {
        let mut this = Self {
            model,
            format: format.clone(),
            bounds: None,
            bits: None,
            most_sweeps: FIRST_SWEEPS,
            fractions: None,
            gave_up: false,
            residues: None,
        };
        this.bits = (this.digits() > FLOAT_DIGITS).then(|| this.first_bits());
        this
    }

    /// Bounds come back only if the fraction is not needed or out of reach. In the second case
    /// they may be too wide for the format.
    pub fn estimate(&mut self, form: &LinearForm, budget: &Budget) -> Result<Estimate> {
        let has_choices = self.reaches(form, Feature::Choice);
        let is_hard = has_choices && self.reaches(form, Feature::Cycle);
        let is_known = form.terms.iter().all(|&(_, state)| self.is_exact(state));
        if is_known {
            return self.fraction(form, u64::MAX, budget).map(Estimate::Exact);
        }
        if matches!(self.format, Format::Modulo(_)) && !has_choices {
            if let Some(residue) = self.residue(form, budget)? {
                return Ok(Estimate::Residue(residue));
            }
        } else if is_hard && self.digits() <= FLOAT_DIGITS {
            // The strategy behind the bounds saves most rounds of strategy iteration.
            self.interval(form, budget)?;
        }
        if matches!(self.format, Format::Modulo(_)) || self.digits() > FIXED_DIGITS {
            let value = self.fraction(form, budget.memory_limit().saturating_mul(4), budget);
            let note = "this needs the exact fraction";
            return value
                .map(Estimate::Exact)
                .map_err(|error| error.note(note).advise(Advice::Digits));
        }
        let wants_fraction = self.format == Format::Exact;
        if wants_fraction || self.model.graph().len() <= TINY {
            let usual = if is_hard { SHORT } else { LONG };
            let time = if wants_fraction { share(usual, budget) } else { BRIEF };
            if let Some(value) = self.try_fraction(form, time, budget)? {
                return Ok(Estimate::Exact(value));
            }
            if wants_fraction {
                self.give_up();
            }
        }
        self.narrow(form, budget)
    }

    /// The index of a move that secures the state's value, or its lower bound, and makes progress;
    /// and whether it is certainly a best one.
    pub fn best_move(&mut self, state: Node, budget: &Budget) -> Result<(usize, bool)> {
        if !self.model.graph().has_choice(state) {
            return Ok((0, true));
        }
        let mut best = 0;
        if !self.is_exact(state) && self.interval(&LinearForm::of(state), budget)?.is_some() {
            best = self.bounds.as_ref().map_or(0, |all| all.strategy()[state as usize] as usize);
            if self.stands_out(best, &self.moves(state), budget)? {
                return Ok((best, true));
            }
        }
        if !self.is_exact(state) {
            self.try_fraction(&LinearForm::of(state), share(SHORT, budget), budget)?;
        }
        if let Some(fractions) = self.fractions.as_ref().filter(|_| self.is_exact(state)) {
            return Ok((fractions.strategy[state as usize] as usize, true));
        }
        self.give_up();
        Ok((best, false))
    }

    /// The indices of the moves that are known to be as good as the `best`.
    pub fn ties(&mut self, state: Node, best: usize, budget: &Budget) -> Result<Vec<usize>> {
        if !self.is_exact(state) {
            return Ok(vec![best]);
        }
        let moves = self.moves(state);
        let values = moves.iter().map(|form| self.fraction(form, u64::MAX, budget));
        let values: Vec<Fraction> = values.collect::<Result<_>>()?;
        Ok((0..values.len()).filter(|&at| values[at] == values[best]).collect())
    }

    fn moves(&self, state: Node) -> Vec<LinearForm> {
        let form = |each: Move| {
            LinearForm::of_move(&self.model, each.weighted(), each.lottery.reward.clone())
        };
        self.model.graph().moves(state).map(form).collect()
    }

    fn stands_out(&mut self, best: usize, moves: &[LinearForm], budget: &Budget) -> Result<bool> {
        let Some([secured, _]) = self.interval(&moves[best], budget)? else { return Ok(false) };
        for (_, other) in moves.iter().enumerate().filter(|&(at, _)| at != best) {
            if self.interval(other, budget)?.is_none_or(|[_, high]| high >= secured) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn reaches(&self, form: &LinearForm, feature: Feature) -> bool {
        form.terms.iter().any(|&(_, state)| self.model.condensation.reaches(state, feature))
    }

    fn is_exact(&self, state: Node) -> bool {
        self.fractions.as_ref().is_some_and(|all| all.solved_set.is_solved(&self.model, state))
    }

    fn give_up(&mut self) {
        (self.fractions, self.gave_up) = (None, true);
    }

    fn digits(&self) -> usize {
        if let Format::Digits(digits) = self.format { digits } else { FALLBACK_DIGITS }
    }

    /// Enough for the digits, and for the rounding errors of a long game.
    fn first_bits(&self) -> usize {
        self.digits().min(FIXED_DIGITS) * 10 / 3 + 40
    }

    fn is_narrow(&self, [low, high]: &[Fraction; 2]) -> bool {
        match self.format {
            Format::Digits(digits) => decimal(low, digits) == decimal(high, digits),
            _ => {
                (high - low) * Fraction::from(1_000_000_000)
                    <= high.max(&-low).max(&Fraction::ONE).clone()
            }
        }
    }

    /// Better bounds and fractions take turns, each with four times the effort of its last turn.
    /// Only a fraction can settle a value that lies exactly between two roundings.
    fn narrow(&mut self, form: &LinearForm, budget: &Budget) -> Result<Estimate> {
        let sweep_limit = FIRST_SWEEPS << if self.gave_up { 4 } else { 14 };
        loop {
            let interval = self.interval(form, budget)?;
            if let Some(interval) = interval.as_ref().filter(|each| self.is_narrow(each)) {
                return Ok(Estimate::Between(interval.clone()));
            }
            let is_slow = self.bounds.as_ref().is_some_and(|bounds| bounds.was_cut_short());
            let sharper = self.bits.map_or(self.first_bits(), |bits| bits + 120);
            let is_last = if is_slow {
                self.most_sweeps >= sweep_limit
            } else {
                sharper > self.first_bits() + 120
            };
            let sweeps = self.most_sweeps as f64 * (self.model.graph().edge_count() as f64 + 5e4);
            let turn = if is_slow { Duration::from_secs_f64(sweeps * 5e-9) } else { BRIEF };
            let time = if is_last { share(LONG.max(turn), budget) } else { turn };
            if let Some(value) = self.try_fraction(form, time, budget)? {
                return Ok(Estimate::Exact(value));
            }
            if is_last {
                self.give_up();
                return interval.map(Estimate::Between).ok_or_else(|| {
                    Error::out_of_reach(
                        "the exact fraction is out of reach, and so are bounds on it",
                    )
                    .advise(Advice::MoreTime)
                    .advise(Advice::MoreMemory)
                    .advise(Advice::Modulo("998244353"))
                });
            }
            if is_slow {
                self.most_sweeps *= 4;
            }
            if !is_slow || interval.is_none() && self.bits.is_none() {
                self.bits = Some(sharper);
            }
            self.bounds = None;
        }
    }

    fn interval(&mut self, form: &LinearForm, budget: &Budget) -> Result<Option<[Fraction; 2]>> {
        let bounds = self.bounds.get_or_insert_with(|| match self.bits {
            None => Box::new(Bounds::new(&self.model, Floats, self.most_sweeps)),
            Some(bits) => Box::new(Bounds::new(&self.model, Fixed { bits }, self.most_sweeps)),
        });
        let (mut sums, mut ticker) = ([(); 2].map(|()| form.constant.clone()), budget.ticker());
        for (factor, state) in &form.terms {
            let Some(ends) = bounds.interval(&self.model, *state, &mut ticker)? else {
                return Ok(None);
            };
            for (end, value) in ends.iter().enumerate() {
                sums[end ^ usize::from(is_negative(factor.numerator()))] += factor * value;
            }
        }
        Ok(Some(sums))
    }

    fn fraction(
        &mut self,
        form: &LinearForm,
        most_bytes: u64,
        budget: &Budget,
    ) -> Result<Fraction> {
        let fractions = self.fractions.get_or_insert_with(|| Fractions::new(&self.model));
        let hint = self.bounds.as_ref().map(|bounds| bounds.strategy());
        let (mut sum, mut ticker) = (form.constant.clone(), budget.ticker());
        for (factor, state) in &form.terms {
            sum += factor * fractions.value(&self.model, *state, hint, most_bytes, &mut ticker)?;
        }
        Ok(sum)
    }

    /// `None` if the fraction needs more than `time`, or most of the memory.
    fn try_fraction(
        &mut self,
        form: &LinearForm,
        time: Duration,
        budget: &Budget,
    ) -> Result<Option<Fraction>> {
        if self.gave_up {
            return Ok(None);
        }
        let memory = budget.memory_limit() / 4 * 3;
        let most_bytes = memory.min((time.as_secs_f64() * BYTES_PER_SECOND) as u64);
        let value = self.fraction(form, most_bytes, &budget.slice(time).memory(memory));
        value.map(Some).or_else(|_| budget.check().map(|()| None))
    }

    fn residue(&mut self, form: &LinearForm, budget: &Budget) -> Result<Option<Int>> {
        let Format::Modulo(modulus) = &self.format else { return Ok(None) };
        let residues = self.residues.get_or_insert_with(|| residues::modulo(&self.model, modulus));
        let mut sum = form.constant.clone();
        for (factor, state) in &form.terms {
            let Some(value) = residues.value(&self.model, *state, &mut budget.ticker())? else {
                return Ok(None);
            };
            let Ok(factor) = residue(factor, modulus) else { return Ok(None) };
            sum += Fraction::from(factor * value);
        }
        Ok(residue(&sum, modulus).ok())
    }
}

/// Half the time that is left if a time is set, and otherwise the usual.
pub fn share(usual: Duration, budget: &Budget) -> Duration {
    budget.time_left().map_or(usual, |left| left / 2)
}
