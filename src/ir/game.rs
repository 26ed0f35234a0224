//! A game on integers for fixed parameters: its legality, end lines and moves as terms.

use super::specialise::{Partial, Specialiser};
use super::{Interval, Node, Term, Terms};
use crate::budget::Budget;
use crate::rules::{
    Domain, Expr, Interpreter, MoveLine, MoveResult, Outcome, Player, Rules, Value,
};

/// Loops unrolled in a game on all positions, where only an unrolled loop can be reasoned about.
const UNROLL_ALL: i128 = 1024;
/// Loops unrolled in a game on a box, where a longer loop fills a column well.
const UNROLL_BOX: i128 = 12;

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

/// One effect for each binding of the loops that passes the guard. Targets may be illegal.
#[derive(Clone, Debug)]
pub struct Line {
    /// Loop variables, outermost first.
    pub loops: Vec<Term>,
    pub guard: Term,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// To a position with a term for each axis. With `again` the same player moves there.
    Go {
        to: Vec<Term>,
        again: bool,
    },
    Split(Vec<Vec<Term>>),
    /// This result for the player who moves.
    End(Outcome),
    /// Listing the moves is an error, which the interpreter can name.
    Fail,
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
        terms.constant(Self::ALL.iter().take_while(|&&other| other != self).count() as i64)
    }
}

impl Effect {
    /// The positions that the move leaves.
    pub fn parts(&self) -> &[Vec<Term>] {
        match self {
            Self::Go { to, .. } => std::slice::from_ref(to),
            Self::Split(parts) => parts,
            Self::End(_) | Self::Fail => &[],
        }
    }
}

impl Line {
    /// The terms that make up the line.
    pub fn roots(&self) -> impl Iterator<Item = Term> {
        let targets = self.effect.parts().iter().flatten();
        self.loops.iter().chain([&self.guard]).chain(targets).copied()
    }
}

impl Game {
    /// The game with the parameters of `setting`, on all positions.
    pub fn of(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Self> {
        let bounds = Self::bounds(rules, setting, budget)?;
        Self::specialise(rules, setting, &bounds, UNROLL_ALL, budget)
    }

    /// The game on a box within [`Self::bounds`]. Its terms are right only in that box.
    pub fn within(
        rules: &Rules,
        setting: &[Value],
        extent: &[Interval],
        budget: &Budget,
    ) -> Option<Self> {
        Self::specialise(rules, setting, extent, UNROLL_BOX, budget)
    }

    /// For each axis, a range outside which a position is illegal, and no error arises.
    pub fn bounds(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Vec<Interval>> {
        // These change what a value means, even if the parameters rule out the moves that have them.
        if rules.traits.chance
            || rules.traits.scored
            || rules.traits.splits && !rules.has_grundy()
            || !parameters_are_legal(rules, setting, budget)?
        {
            return None;
        }
        let mut specialiser = Specialiser::new(rules, setting, 0, budget);
        let mut bounds = Vec::new();
        for variable in rules.state_variables() {
            let mut range = match variable.domain {
                Domain::Int => Interval::ALL,
                Domain::Bool => Interval::BOOLEAN,
                _ => return None,
            };
            let mut range_of = |bound: &Option<Expr>| match bound {
                Some(bound) => specialiser.scalar(bound).map(|end| specialiser.terms.range(end)),
                None => Some(Interval::ALL),
            };
            let (low, high) = (range_of(&variable.low)?.low, range_of(&variable.high)?.high);
            range = range.meet(Interval::new(low, high));
            if range.is_empty() {
                return None;
            }
            let axis = specialiser.terms.axis(bounds.len(), range);
            specialiser.axes.push(axis);
            bounds.push(range);
        }
        bounds.extend(rules.traits.partisan.then_some(Interval::BOOLEAN));
        (specialiser.lines.is_empty() && !specialiser.terms.overflowed()).then_some(bounds)
    }

    fn specialise(
        rules: &Rules,
        setting: &[Value],
        extent: &[Interval],
        unroll: i128,
        budget: &Budget,
    ) -> Option<Self> {
        let bounds = Self::bounds(rules, setting, budget)?;
        let mut specialiser = Specialiser::new(rules, setting, unroll, budget);
        let axes = extent.iter().enumerate();
        specialiser.axes = axes.map(|(axis, &range)| specialiser.terms.axis(axis, range)).collect();
        let status = specialiser.status(rules)?;
        for line in &rules.moves {
            specialiser.move_line(rules, line)?;
        }
        let Specialiser { terms, axes, lines, .. } = specialiser;
        let stuck = rules.stuck();
        (!terms.overflowed()).then_some(Self { terms, axes, bounds, status, lines, stuck })
    }

    /// The statuses that positions may have.
    pub fn statuses(&self) -> Vec<Status> {
        let (mut found, mut waiting) = (Vec::new(), vec![self.status]);
        while let Some(term) = waiting.pop() {
            match (&self.terms[term], self.terms.value(term)) {
                (_, Some(number)) => found.push(Status::numbered(number)),
                (Node::If(_, then, otherwise), _) => waiting.extend([then, otherwise]),
                _ => return Status::ALL.into(),
            }
        }
        found
    }
}

/// Whether the parameters are within their declarations. `None` if a bound is an error.
pub fn parameters_are_legal(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<bool> {
    let mut interpreter = Interpreter::new(budget);
    for (variable, value) in rules.variables.iter().zip(setting).filter(|each| !each.0.is_state) {
        let mut end = |bound: &Option<Expr>| match bound {
            Some(bound) => interpreter.eval(bound, setting).ok(),
            None => Some(value.clone()),
        };
        if !variable.domain.holds(value)
            || *value < end(&variable.low)?
            || *value > end(&variable.high)?
        {
            return Some(false);
        }
    }
    Some(true)
}

impl Specialiser<'_> {
    /// A chain of tests, of which the first that holds decides.
    fn status(&mut self, rules: &Rules) -> Option<Term> {
        let (illegal, fails) = (Status::Illegal.term(&mut self.terms), Status::Fails);
        let mut tests = Vec::new();
        for (axis, variable) in self.axes.clone().into_iter().zip(rules.state_variables()) {
            if let Some(low) = &variable.low {
                let low = self.scalar(low)?;
                tests.push((self.terms.less(axis, low), illegal));
            }
            if let Some(high) = &variable.high {
                let high = self.scalar(high)?;
                tests.push((self.terms.less(high, axis), illegal));
            }
        }
        let conditions = rules.conditions.iter().map(|condition| (condition, None));
        let endings = rules.endings.iter().map(|end| (&end.condition, Some(end.verdict)));
        for (condition, verdict) in conditions.chain(endings) {
            let holds = self.scalar(condition)?;
            for hazard in std::mem::take(&mut self.lines) {
                hazard.loops.is_empty().then_some(())?;
                tests.push((hazard.guard, fails.term(&mut self.terms)));
            }
            tests.push(match verdict {
                None => (self.terms.not(holds), illegal),
                Some(verdict) => {
                    let [alice, bob] = [Player::Alice, Player::Bob]
                        .map(|mover| Status::Over(verdict.for_mover(mover)).term(&mut self.terms));
                    let mover = self.axes.get(rules.state.len()).copied().unwrap_or(Term::FALSE);
                    (holds, self.terms.choose(mover, bob, alice))
                }
            });
        }
        let open = Status::Open.term(&mut self.terms);
        let chain = |rest, (test, status)| self.terms.choose(test, status, rest);
        Some(tests.into_iter().rev().fold(open, chain))
    }

    /// Reads the line's loops in the direction that makes its moves relative to the position.
    fn move_line(&mut self, rules: &Rules, line: &MoveLine) -> Option<()> {
        let mut readings = Vec::new();
        for backward in [false, true] {
            let start = self.lines.len();
            self.backward = backward;
            let guard = line.guard.as_ref();
            self.for_each(&line.loops, guard, &mut |this| this.result(rules, &line.result))?;
            let lines = self.lines.split_off(start);
            if lines.iter().all(|line| self.is_relative(line)) {
                self.lines.extend(lines);
                return Some(());
            }
            readings.push(lines);
        }
        self.lines.append(&mut readings[0]);
        Some(())
    }

    fn is_relative(&self, line: &Line) -> bool {
        let Effect::Go { to, .. } = &line.effect else { return true };
        let keeps = |(&target, &axis)| self.terms.as_sum(target).multiples.contains(&(axis, 1));
        line.loops.is_empty() || to.iter().zip(&self.axes).all(keeps)
    }

    fn result(&mut self, rules: &Rules, result: &MoveResult) -> Option<()> {
        match result {
            MoveResult::End(outcome, _) => self.emit(Effect::End(*outcome)),
            MoveResult::Go { position, again, .. } => {
                let (position, again) = (self.partial(position)?, *again || rules.solo);
                let mut to = coordinates(&position)?;
                if let Some(&mover) = self.axes.get(to.len()) {
                    to.push(if again { mover } else { self.terms.not(mover) });
                }
                self.emit(Effect::Go { to, again });
            }
            MoveResult::Split(list) => {
                let parts = self.closed(list)?;
                self.split(&parts, &mut Vec::new())?;
            }
            MoveResult::If { condition, then, otherwise } => {
                let holds = self.scalar(condition)?;
                let fails = self.terms.not(holds);
                self.where_possible(holds, &mut |this| this.result(rules, then))?;
                self.where_possible(fails, &mut |this| this.result(rules, otherwise))?;
            }
            MoveResult::Random { .. } => return None,
        }
        Some(())
    }

    /// One line for each choice of the parts that their guards allow.
    fn split(&mut self, parts: &[(Term, Partial)], chosen: &mut Vec<Vec<Term>>) -> Option<()> {
        self.spend(1 + parts.len())?;
        let Some(((guard, part), rest)) = parts.split_first() else {
            self.emit(Effect::Split(chosen.clone()));
            return Some(());
        };
        chosen.push(coordinates(part)?);
        self.where_possible(*guard, &mut |this| this.split(rest, chosen))?;
        chosen.pop();
        let absent = self.terms.not(*guard);
        self.where_possible(absent, &mut |this| this.split(rest, chosen))
    }
}

fn coordinates(position: &Partial) -> Option<Vec<Term>> {
    match position {
        Partial::Tuple(fields) => fields.iter().map(Partial::scalar).collect(),
        other => other.scalar().map(|term| vec![term]),
    }
}
