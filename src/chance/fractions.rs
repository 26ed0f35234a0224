//! Exact values: backward induction, linear systems and strategy iteration, by component.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::condensation::Feature;
use super::graph::Move;
use super::model::{Model, SolvedSet};
use crate::budget::Ticker;
use crate::error::{Error, Result};
use crate::exact::integer::{bit_length, gcd};
use crate::exact::modular::ratio;
use crate::exact::sparse::Unknowns;
use crate::exact::{Fraction, Int};
use crate::search::edge::Node;

/// A component without choices and larger than this works out only the values that are needed.
const LARGE: usize = 32;
/// Fewer states than this say little of how the fractions grow.
const SAMPLE: usize = 4096;

/// A fraction with a positive denominator, reduced only now and then: on long numbers the greatest
/// common divisor of the two terms costs far more than all else.
#[derive(Clone)]
struct Quotient {
    numerator: Int,
    denominator: Int,
}

impl Quotient {
    fn whole(numerator: Int) -> Self {
        Self { numerator, denominator: Int::ONE }
    }

    /// Divides by `divisor`, and reduces if the denominator is short or has passed another power of
    /// two in length. So it stays within twice the length of one that was in lowest terms.
    fn over(mut self, divisor: &Int) -> Self {
        let before = bit_length(&self.denominator).ilog2();
        self.denominator *= divisor;
        let after = bit_length(&self.denominator).ilog2();
        if after < 7 || after > before || self.numerator.is_zero() {
            let common = gcd(&self.numerator, &self.denominator);
            self = Self {
                numerator: self.numerator / &common,
                denominator: self.denominator / common,
            };
        }
        self
    }

    fn add_multiple(&mut self, weight: &Int, other: &Self) {
        if self.denominator == other.denominator {
            self.numerator += weight * &other.numerator;
            return;
        }
        let common = gcd(&self.denominator, &other.denominator);
        let (widen, fit) = (&other.denominator / &common, &self.denominator / &common);
        self.numerator = &self.numerator * &widen + weight * fit * &other.numerator;
        self.denominator *= widen;
    }

    fn compare(&self, other: &Self) -> Ordering {
        let mut difference = self.clone();
        difference.add_multiple(&Int::NEG_ONE, other);
        difference.numerator.cmp(&Int::ZERO)
    }

    fn bytes(&self) -> usize {
        (bit_length(&self.numerator) + bit_length(&self.denominator)) / 8
    }
}

/// The solved equations of a component, whose values are `unknowns` over `denominator`.
struct Solved {
    unknowns: Unknowns,
    denominator: Int,
}

impl Solved {
    fn value(&mut self, member: usize, ticker: &mut Ticker) -> Result<Quotient> {
        let (numerator, divisor) = self.unknowns.get(member, ticker)?;
        if self.denominator.is_one() {
            return Ok(Quotient { numerator, denominator: divisor });
        }
        Ok(Quotient { numerator, denominator: self.denominator.clone() }.over(&divisor))
    }
}

pub struct Fractions {
    values: Vec<Option<Quotient>>,
    /// The components in which some values are still missing.
    unread: FxHashMap<usize, Solved>,
    /// In a solved state, a best move that makes progress.
    pub strategy: Vec<u32>,
    pub solved_set: SolvedSet,
    bytes: u64,
}

impl Fractions {
    pub fn new(model: &Model) -> Self {
        Self {
            values: vec![None; model.graph().len()],
            unread: FxHashMap::default(),
            strategy: model.opening_strategy(),
            solved_set: SolvedSet::new(model),
            bytes: 0,
        }
    }

    /// `hint` is a strategy to start from, with which play leaves every component. The work is
    /// abandoned as soon as the values still to come look like filling more than `most_bytes`.
    pub fn value(
        &mut self,
        model: &Model,
        state: Node,
        hint: Option<&[u32]>,
        most_bytes: u64,
        ticker: &mut Ticker,
    ) -> Result<Fraction> {
        let needed = self.solved_set.needed_for(model, state);
        let total: usize = needed.iter().map(|&each| model.members(each).len()).sum();
        let mut done = 0;
        for component in needed {
            let (members, before) = (model.members(component), self.bytes);
            if let Some(hint) = hint {
                members.iter().for_each(|&at| self.strategy[at as usize] = hint[at as usize]);
            }
            self.solve(model, component, ticker)?;
            self.solved_set.insert(component);
            done += members.len();
            let each = self.bytes.saturating_sub(before) as f64 / members.len() as f64;
            // Each component with cycles and choices brings a determinant of its own into all later
            // denominators. The square root is a cautious guess at how those pile up.
            let compounds = members.len() > 1 && model.condensation.has(component, Feature::Choice);
            let growth =
                if compounds { (total as f64 / done.max(SAMPLE) as f64).sqrt() } else { 1.0 };
            if each * growth.max(1.0) * (total - done) as f64 > most_bytes as f64 {
                return Err(Error::out_of_reach("the exact fractions grow too long"));
            }
        }
        self.fetch(model, state, ticker)?;
        let Quotient { numerator, denominator } = self.known(state).clone();
        Ok(ratio(numerator, denominator))
    }

    fn known(&self, state: Node) -> &Quotient {
        self.values[state as usize].as_ref().expect("successors are solved and fetched first")
    }

    fn store(&mut self, state: Node, value: Quotient, ticker: &mut Ticker) -> Result<()> {
        let bytes = value.bytes();
        self.bytes += bytes as u64;
        self.bytes -=
            self.values[state as usize].replace(value).map_or(0, |old| old.bytes() as u64);
        ticker.budget().fits(self.bytes)?;
        ticker.spend(8 + bytes)
    }

    /// Works out the value of a state in a solved component, if it is missing.
    fn fetch(&mut self, model: &Model, state: Node, ticker: &mut Ticker) -> Result<()> {
        let component = model.condensation.components.of(state);
        if self.values[state as usize].is_none()
            && let Some(solved) = self.unread.get_mut(&component)
            && let Some(member) = model.condensation.components.index_in(component, state)
        {
            let value = solved.value(member, ticker)?;
            self.store(state, value, ticker)?;
        }
        Ok(())
    }

    fn solve(&mut self, model: &Model, component: usize, ticker: &mut Ticker) -> Result<()> {
        model.exits(component).try_for_each(|exit| self.fetch(model, exit, ticker))?;
        if let Some(state) = model.condensation.lone_node(component) {
            let over = || (0, Quotient::whole(model.payoff(state).into()));
            let (best, value) = self.best_move(model, state, ticker)?.unwrap_or_else(over);
            self.strategy[state as usize] = best;
            return self.store(state, value, ticker);
        }
        if model.members(component).len() > LARGE
            && !model.condensation.has(component, Feature::Choice)
        {
            let solved = self.evaluate(model, component, ticker)?;
            self.unread.insert(component, solved);
            return Ok(());
        }
        self.iterate(model, component, ticker)
    }

    /// The move's value times its total, with 0 for the value of each state that is `unknown`.
    fn weighted_sum(&self, model: &Model, of: Move, unknown: impl Fn(Node) -> bool) -> Quotient {
        let mut sum = Quotient::whole(of.lottery.reward.clone());
        for (edge, weight) in of.weighted() {
            if model.flips(edge) {
                sum.numerator += weight * model.mirror() * &sum.denominator;
            }
            if !unknown(edge.node()) {
                let signed = if model.flips(edge) { -weight } else { weight.clone() };
                sum.add_multiple(&signed, self.known(edge.node()));
            }
        }
        sum
    }

    /// The first of the state's best moves, and its value.
    fn best_move(
        &self,
        model: &Model,
        state: Node,
        ticker: &mut Ticker,
    ) -> Result<Option<(u32, Quotient)>> {
        let mut best: Option<(u32, Quotient)> = None;
        for (index, each) in (0..).zip(model.graph().moves(state)) {
            let value = self.weighted_sum(model, each, |_| false).over(&each.lottery.total);
            ticker.spend(each.edges.len() + value.bytes())?;
            if best.as_ref().is_none_or(|(_, best)| is_better(model, state, &value, best)) {
                best = Some((index, value));
            }
        }
        Ok(best)
    }

    /// Solves the component's equations under the strategy.
    fn evaluate(&self, model: &Model, component: usize, ticker: &mut Ticker) -> Result<Solved> {
        let chosen = |state: Node| model.graph().nth_move(state, self.strategy[state as usize]);
        let is_member = |state| model.condensation.components.of(state) == component;
        let (mut sums, mut denominator) = (Vec::new(), Int::ONE);
        for &state in model.members(component) {
            let sum = self.weighted_sum(model, chosen(state), is_member);
            ticker.spend(8 + sum.bytes())?;
            denominator *= &sum.denominator / gcd(&denominator, &sum.denominator);
            sums.push(sum);
        }
        let scaled = |sum: Quotient| sum.numerator * (&denominator / sum.denominator);
        let right: Vec<Int> = sums.into_iter().map(scaled).collect();
        let unknowns = Unknowns::new(&model.rows(component, chosen), &right, ticker)?;
        Ok(Solved { unknowns, denominator })
    }

    /// Strategy iteration (Hoffman and Karp): the maximiser switches only when the minimiser is
    /// content, and only to strictly better moves. Play then still leaves the component, so the
    /// last values are both attained and a solution of the equations: the least one.
    ///
    /// In a folded model one strategy serves both players, and switching everywhere at once can go
    /// round in a circle. Switching only in the first state that can (Murty's rule) cannot.
    fn iterate(&mut self, model: &Model, component: usize, ticker: &mut Ticker) -> Result<()> {
        let members = model.members(component);
        let (mut tried, mut at_once) = (FxHashSet::default(), usize::MAX);
        loop {
            let mut solved = self.evaluate(model, component, ticker)?;
            for (member, &state) in members.iter().enumerate() {
                let value = solved.value(member, ticker)?;
                self.store(state, value, ticker)?;
            }
            let mut switches = self.switches(model, members, true, ticker)?;
            if switches.is_empty() {
                switches = self.switches(model, members, false, ticker)?;
            }
            if switches.is_empty() {
                return Ok(());
            }
            if !model.is_sided() && at_once > 1 && !tried.insert(switches.clone()) {
                at_once = 1;
            }
            for (state, index) in switches.into_iter().take(at_once) {
                self.strategy[state as usize] = index;
            }
        }
    }

    /// The states of the minimiser, or of the maximiser, that have a better move, with that move.
    fn switches(
        &self,
        model: &Model,
        members: &[Node],
        minimiser: bool,
        ticker: &mut Ticker,
    ) -> Result<Vec<(Node, u32)>> {
        let mut switches = Vec::new();
        for &state in members.iter().filter(|&&state| model.minimises(state) == minimiser) {
            if model.graph().has_choice(state)
                && let Some((index, value)) = self.best_move(model, state, ticker)?
                && is_better(model, state, &value, self.known(state))
            {
                switches.push((state, index));
            }
        }
        Ok(switches)
    }
}

fn is_better(model: &Model, state: Node, value: &Quotient, than: &Quotient) -> bool {
    value.compare(than) == if model.minimises(state) { Ordering::Less } else { Ordering::Greater }
}
