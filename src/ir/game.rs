//! A game on integers for fixed parameters: its legality, end lines and moves as terms.

use std::cmp::Ordering;

use super::line::{Effect, Line};
use super::node::{Node, Term};
use super::partial::Partial;
use super::specialise::{Reader, Specialiser};
use super::terms::Terms;
use crate::budget::Budget;
use crate::exact::{Int, Interval};
use crate::rules::{CompareOp, Domain, Expr, Interpreter, MoveLine, Outcome, Player, Rules, Value};

/// Loops unrolled in a game on all positions, where only an unrolled loop can be reasoned about.
const UNROLL_ALL: usize = 1024;
/// Loops unrolled in a game on a box, where a longer loop fills a column well.
const UNROLL_BOX: usize = 12;

#[derive(Clone, Debug)]
pub struct Game {
    pub terms: Terms,
    /// The state variables; then, in a partisan game, 0 if Alice is to move and 1 if Bob is.
    pub axes: Vec<Term>,
    /// For each axis, a range outside which no position is legal.
    pub bounds: Vec<Interval>,
    /// The [`Status`] of a position, as its number.
    pub status: Term,
    /// The moves of an open position, in no particular order.
    pub lines: Vec<Line>,
    /// For each of those, which of the rules' move lines it comes from.
    pub origins: Vec<usize>,
    /// The result for a player who has no legal move.
    pub stuck: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    Illegal,
    /// An end line holds, with this result for the player about to move.
    Over(Outcome),
    /// Evaluating the `where` and end lines is an error.
    Fails,
}

/// In which direction loops are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loops {
    AsWritten,
    /// In that which makes the moves relative to the position.
    Relative,
}

impl Status {
    const ALL: [Self; 6] = [
        Self::Open,
        Self::Illegal,
        Self::Over(Outcome::Lose),
        Self::Over(Outcome::Draw),
        Self::Over(Outcome::Win),
        Self::Fails,
    ];

    pub fn numbered(number: i64) -> Self {
        Self::ALL[number as usize]
    }

    fn term(self, terms: &mut Terms) -> Term {
        terms.constant(Self::ALL.iter().take_while(|&&other| other != self).count())
    }
}

impl Game {
    /// The game with the parameters of `setting`, on all positions.
    pub fn of(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Self> {
        let bounds = Self::bounds(rules, setting, budget)?;
        Self::specialise(rules, setting, &bounds, UNROLL_ALL, Loops::Relative, budget)
    }

    /// As [`Self::of`], but each loop variable is the one that the rules name.
    pub fn as_written(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Self> {
        let bounds = Self::bounds(rules, setting, budget)?;
        Self::specialise(rules, setting, &bounds, UNROLL_ALL, Loops::AsWritten, budget)
    }

    /// The game on a box within the [`Self::bounds`] of these rules, which must have some. Its terms
    /// are right only in that box.
    pub fn within(
        rules: &Rules,
        setting: &[Value],
        extent: &[Interval],
        budget: &Budget,
    ) -> Option<Self> {
        Self::specialise(rules, setting, extent, UNROLL_BOX, Loops::Relative, budget)
    }

    /// For each axis, a range outside which a position is illegal, and no error arises.
    pub fn bounds(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Vec<Interval>> {
        // Scores change what a value means, even if the parameters rule out the moves that have them.
        Self::scored_bounds(rules, setting, budget).filter(|_| !rules.traits.scored)
    }

    /// [`Self::bounds`], for a caller that reads the scores of the lines.
    pub fn scored_bounds(
        rules: &Rules,
        setting: &[Value],
        budget: &Budget,
    ) -> Option<Vec<Interval>> {
        if rules.traits.chance
            || rules.goal.is_some()
            || rules.traits.splits && !rules.has_grundy()
            || !parameters_are_legal(rules, setting, budget)?
        {
            return None;
        }
        Self::declared_bounds(rules, setting, budget)
    }

    fn declared_bounds(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Vec<Interval>> {
        let mut specialiser = Specialiser::with_parameters(rules, setting, 0, budget);
        let mut bounds = Vec::new();
        for (&at, variable) in rules.state.iter().zip(rules.state_variables()) {
            let domain = match variable.domain {
                Domain::Int => Interval::ALL,
                Domain::Bool => Interval::BOOLEAN,
                Domain::Nat | Domain::List(_) | Domain::Tuple(_) => return None,
            };
            let mut range_of = |bound: &Option<Expr>| match bound {
                Some(bound) => {
                    let end = specialiser.scalar(bound).ok()?;
                    Some(specialiser.terms.range(end).clone())
                }
                None => Some(Interval::ALL),
            };
            let range = domain.meet(&range_of(&variable.low)?.upwards())?;
            let range = range.meet(&range_of(&variable.high)?.downwards())?;
            let axis = specialiser.terms.input(bounds.len(), range.clone());
            specialiser.setting[at] = Some(Partial::Scalar(axis));
            bounds.push(range);
        }
        bounds.extend(rules.traits.partisan.then_some(Interval::BOOLEAN));
        specialiser.lines.is_empty().then_some(bounds)
    }

    fn specialise(
        rules: &Rules,
        setting: &[Value],
        extent: &[Interval],
        unroll: usize,
        loops: Loops,
        budget: &Budget,
    ) -> Option<Self> {
        let bounds = Self::declared_bounds(rules, setting, budget)?;
        let mut specialiser = Specialiser::with_parameters(rules, setting, unroll, budget);
        let input =
            |(axis, range): (usize, &Interval)| specialiser.terms.input(axis, range.clone());
        let axes: Vec<Term> = extent.iter().enumerate().map(input).collect();
        for (&at, &axis) in rules.state.iter().zip(&axes) {
            specialiser.setting[at] = Some(Partial::Scalar(axis));
        }
        let mover = axes.get(rules.state.len()).copied();
        specialiser.bob_moves = mover.unwrap_or(Term::FALSE);
        let status = specialiser.status(rules, &axes)?;
        let mut lines = Vec::new();
        let mut origins = Vec::new();
        for (origin, line) in rules.moves.iter().enumerate() {
            lines.extend(specialiser.moves(rules, line, &axes, loops)?);
            origins.resize(lines.len(), origin);
        }
        let mut terms = specialiser.terms;
        for line in &mut lines {
            if let (Effect::Go { to, again }, Some(mover)) = (&mut line.effect, mover) {
                to.push(if *again { mover } else { terms.not(mover) });
            }
        }
        Some(Self { terms, axes, bounds, status, lines, origins, stuck: rules.stuck() })
    }

    /// The statuses that positions may have.
    pub fn statuses(&self) -> Vec<Status> {
        let mut found = Vec::new();
        let mut waiting = vec![self.status];
        while let Some(term) = waiting.pop() {
            if let Node::If(_, then, otherwise) = self.terms[term] {
                waiting.extend([then, otherwise]);
            } else {
                let numbers = (0..Status::ALL.len()).map(Int::from);
                let is_possible = numbers.map(|number| self.terms.range(term).contains(&number));
                found.extend(
                    is_possible.zip(Status::ALL).filter_map(|(is, status)| is.then_some(status)),
                );
            }
        }
        found
    }
}

/// Whether the parameters are within their declarations. `None` if a bound is an error.
pub fn parameters_are_legal(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<bool> {
    let mut interpreter = Interpreter::new(budget);
    for (variable, value) in rules.variables.iter().zip(setting).filter(|each| !each.0.is_state) {
        let mut passes = |bound: &Option<Expr>, side| match bound {
            Some(bound) => Some(value.cmp(&interpreter.eval(bound, setting).ok()?) == side),
            None => Some(false),
        };
        if !variable.domain.holds(value)
            || passes(&variable.low, Ordering::Less)?
            || passes(&variable.high, Ordering::Greater)?
        {
            return Some(false);
        }
    }
    Some(true)
}

impl Specialiser {
    fn with_parameters(rules: &Rules, setting: &[Value], unroll: usize, budget: &Budget) -> Self {
        let mut this = Self::new(Reader::Kernel, unroll, budget);
        for (variable, value) in rules.variables.iter().zip(setting) {
            this.setting.push((!variable.is_state).then(|| Partial::of(value, &mut this.terms)));
        }
        this.setting.resize(rules.variables.len(), None);
        this
    }

    /// A chain of tests, of which the first that holds decides.
    fn status(&mut self, rules: &Rules, axes: &[Term]) -> Option<Term> {
        let illegal = Status::Illegal.term(&mut self.terms);
        let fails = Status::Fails.term(&mut self.terms);
        let mut tests = Vec::new();
        for (&axis, variable) in axes.iter().zip(rules.state_variables()) {
            for (op, bound) in [(CompareOp::Lt, &variable.low), (CompareOp::Gt, &variable.high)] {
                if let Some(bound) = bound {
                    let bound = self.scalar(bound).ok()?;
                    tests.push((self.terms.compare(op, axis, bound), illegal));
                }
            }
        }
        let conditions = rules.conditions.iter().map(|condition| (condition, None));
        let endings = rules.endings.iter().map(|end| (&end.condition, Some(end.verdict)));
        for (condition, verdict) in conditions.chain(endings) {
            let holds = self.scalar(condition).ok()?;
            for hazard in std::mem::take(&mut self.lines) {
                hazard.loops.is_empty().then_some(())?;
                tests.push((hazard.guard, fails));
            }
            tests.push(match verdict {
                None => (self.terms.not(holds), illegal),
                Some(verdict) => {
                    let [alice, bob] = [Player::Alice, Player::Bob]
                        .map(|mover| Status::Over(verdict.for_mover(mover)).term(&mut self.terms));
                    (holds, self.terms.choose(self.bob_moves, bob, alice))
                }
            });
        }
        let open = Status::Open.term(&mut self.terms);
        let chain = |rest, (test, status)| self.terms.choose(test, status, rest);
        Some(tests.into_iter().rev().fold(open, chain))
    }

    fn moves(
        &mut self,
        rules: &Rules,
        line: &MoveLine,
        axes: &[Term],
        loops: Loops,
    ) -> Option<Vec<Line>> {
        let mut readings = Vec::new();
        for backward in [false, true] {
            self.backward = backward;
            self.add_moves(rules, line).ok()?;
            let lines = std::mem::take(&mut self.lines);
            if loops == Loops::AsWritten || lines.iter().all(|line| self.is_relative(line, axes)) {
                return Some(lines);
            }
            readings.push(lines);
        }
        Some(readings.swap_remove(0))
    }

    fn is_relative(&self, line: &Line, axes: &[Term]) -> bool {
        let Effect::Go { to, .. } = &line.effect else { return true };
        let keeps =
            |(&target, &axis)| self.terms.as_sum(target).multiples.contains(&(axis, Int::ONE));
        line.loops.is_empty() || to.iter().zip(axes).all(keeps)
    }
}
