//! Grounds the rules: with the loops written out, most moves and end lines become "these cells hold
//! these values". What has too many cases for that is left *open*, and worked out in play.

use std::sync::Arc;

use super::effect::{Change, Mover};
use super::evaluator::{Evaluator, Frame};
use super::layout::{Layout, Planes, Shape};
use super::symbol::{Knowledge, Step, Stop, Symbol, Test};
use crate::budget::Budget;
use crate::rules::{
    Builtin, Comprehension, Expr, ExprKind, Loop, Outcome, Player, Rules, Value, Variable,
};

/// The most cases of one evaluation, beyond one for each cell and value.
const MOST_CASES: usize = 8;
/// The most clauses of an end line, and the most moves of one player.
const MOST_CLAUSES: usize = 4096;
/// The steps for all of the grounding.
const STEPS: u64 = 3_000_000;

/// A conjunction of tests.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Clause {
    /// The planes that each cell may be in.
    pub planes: Vec<Planes>,
    pub counts: Vec<(Test, bool)>,
}

/// Part of the rules with its loop names bound, and what was assumed of the cells to bind them.
#[derive(Clone)]
pub struct Instance {
    pub clause: Clause,
    pub locals: Vec<Symbol>,
}

pub struct EndLine {
    pub outcome: Outcome,
    /// It holds if one of these does. `None` if it is open.
    pub clauses: Option<Vec<Clause>>,
}

/// The rules for one player.
#[derive(Default)]
pub struct Side {
    pub endings: Vec<EndLine>,
    pub moves: Vec<(Clause, Change)>,
    /// With their lines. Some cases of each are among the samples.
    pub open: Vec<(usize, Instance)>,
    pub samples: Vec<(Clause, Change)>,
}

pub struct Ground {
    pub mover: Mover,
    /// Alice's, and Bob's if his differ.
    pub sides: Vec<Side>,
    /// The planes that each cell can ever be in.
    pub possible: Vec<Planes>,
}

impl Ground {
    /// `None` unless positions keep their shape, and their cells have few values.
    pub fn new(rules: &Arc<Rules>, setting: &[Value], budget: &Budget) -> Option<Self> {
        let reads_state = |(&at, variable): (&usize, &Variable)| {
            variable.item_condition.iter().any(|condition| {
                rules.state.iter().any(|&other| other != at && condition.mentions(other))
            })
        };
        (!rules.state.iter().zip(rules.state_variables()).any(reads_state)).then_some(())?;
        let position = rules.position_of(setting);
        let mut layout = Layout::new(rules, &position, 0)?;
        let grounding = &budget.counted(STEPS);
        loop {
            let mut ground = Self::blank(rules, setting, &layout, grounding);
            let movers = [Player::Alice, Player::Bob]
                .into_iter()
                .take(1 + usize::from(rules.traits.partisan));
            let mut needs = Vec::new();
            ground.sides =
                movers.map(|mover| ground.side(mover, &mut needs)).collect::<Option<_>>()?;
            if needs.is_empty() {
                ground.mover = Self::blank(rules, setting, &layout, budget).mover;
                return Some(ground);
            }
            let digits = needs.iter().filter_map(|need| {
                if let Stop::NeedsDigits(count) = need { Some(*count) } else { None }
            });
            let values = needs.iter().filter_map(|need| {
                if let Stop::NeedsValue(value) = need { Some(*value) } else { None }
            });
            let values = Vec::from_iter(values.chain(layout.values.iter().copied()));
            let known = layout.shapes.iter().filter_map(|shape| {
                if let Shape::Digits(cells) = shape { Some(cells.len()) } else { None }
            });
            layout = Layout::new(rules, &position, digits.chain(known).max().unwrap_or(0))?;
            values.into_iter().try_for_each(|value| layout.admit(value))?;
        }
    }

    fn blank(rules: &Arc<Rules>, setting: &[Value], layout: &Layout, budget: &Budget) -> Self {
        let mut possible = vec![layout.all_planes(); layout.cells];
        let bits = [0, 1]
            .into_iter()
            .filter_map(|bit| layout.plane(bit))
            .fold(0, |all, plane| all | 1 << plane);
        let mut pending = Vec::from_iter(&layout.shapes);
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Truth(_) | Shape::Digits(_) => possible[shape.cells()].fill(bits),
                Shape::List(inner) | Shape::Tuple(inner) => pending.extend(inner),
                Shape::Number(_) => {}
            }
        }
        let mover = Mover::new(Evaluator::new(rules, setting, layout, budget), layout.clone());
        Self { mover, sides: Vec::new(), possible }
    }

    pub fn everywhere(&self) -> Instance {
        Instance {
            clause: Clause { planes: self.possible.clone(), counts: Vec::new() },
            locals: Vec::new(),
        }
    }

    /// What a job gives for an instance, with a script or a real position to answer its tests.
    pub fn run<T>(
        &mut self,
        instance: &Instance,
        answers: Knowledge,
        job: impl FnOnce(&mut Mover) -> Step<T>,
    ) -> (Step<T>, Knowledge) {
        let evaluator = &mut self.mover.evaluator;
        evaluator.known = Knowledge { planes: instance.clause.planes.clone(), ..answers };
        evaluator.locals.clone_from(&instance.locals);
        let result = job(&mut self.mover);
        (result, std::mem::take(&mut self.mover.evaluator.known))
    }

    /// What a job gives in each case, and whether those are all cases.
    fn cases<T>(
        &mut self,
        instance: &Instance,
        mut job: impl FnMut(&mut Mover) -> Step<T>,
    ) -> (Vec<(Clause, Step<T>)>, bool) {
        let layout = &self.mover.layout;
        let most = MOST_CASES + layout.cells + layout.values.len();
        let (mut cases, mut script) = (Vec::new(), Vec::new());
        while cases.len() < most {
            let (result, known) =
                self.run(instance, Knowledge { script, ..Knowledge::default() }, &mut job);
            script = Vec::from_iter(known.trail.iter().map(|&(_, holds)| holds));
            let counts =
                known.trail.into_iter().filter(|(test, _)| matches!(test, Test::Count(..)));
            cases.push((
                Clause {
                    planes: known.planes,
                    counts: instance.clause.counts.iter().cloned().chain(counts).collect(),
                },
                result,
            ));
            // The next case fails the last test that this one passed.
            let Some(last) = script.iter().rposition(|&holds| holds) else { return (cases, true) };
            script.truncate(last);
            script.push(false);
        }
        (cases, false)
    }

    /// The value of an expression in all cases, if they are few and it fails in none.
    fn values(&mut self, expr: &Expr, instance: &Instance) -> Option<Vec<(Clause, Symbol)>> {
        let (cases, are_all) =
            self.cases(instance, |mover| mover.evaluator.eval(expr, Frame::default()));
        are_all.then(|| {
            cases.into_iter().map(|(clause, value)| Some((clause, value.ok()?))).collect()
        })?
    }

    /// Each item that a list may have, with when it does.
    fn items(&mut self, list: &Expr, instance: &Instance) -> Option<Vec<(Clause, Symbol)>> {
        let mut items = Vec::new();
        if let ExprKind::Comprehension(inner) = &list.kind {
            for inside in self.passing(inner, instance)? {
                items.extend(self.values(&inner.item, &inside)?);
            }
        } else {
            for (clause, list) in self.values(list, instance)? {
                items.extend(list.items().map(|item| (clause.clone(), item)));
            }
        }
        Some(items)
    }

    fn bindings(&mut self, loops: &[Loop], instance: &Instance) -> Option<Vec<Instance>> {
        let mut instances = vec![instance.clone()];
        for each in loops {
            for outer in std::mem::take(&mut instances) {
                for (clause, item) in self.items(&each.list, &outer)? {
                    let mut locals = outer.locals.clone();
                    Evaluator::bind(&each.pattern, item, &mut locals);
                    instances.push(Instance { clause, locals });
                }
                (instances.len() <= 4 * MOST_CLAUSES).then_some(())?;
            }
        }
        Some(instances)
    }

    /// The bindings of a comprehension's loops that pass its guard.
    fn passing(&mut self, inner: &Comprehension, instance: &Instance) -> Option<Vec<Instance>> {
        let bindings = self.bindings(&inner.loops, instance)?;
        let Some(guard) = &inner.guard else { return Some(bindings) };
        let mut passing = Vec::new();
        for binding in bindings {
            passing.extend(
                self.clauses(guard, &binding)?
                    .into_iter()
                    .map(|clause| Instance { clause, locals: binding.locals.clone() }),
            );
        }
        Some(passing)
    }

    /// A condition as clauses of which one must hold, unless that takes too many.
    fn clauses(&mut self, condition: &Expr, instance: &Instance) -> Option<Vec<Clause>> {
        let mut clauses = Vec::new();
        match &condition.kind {
            ExprKind::Or(a, b)
                if let Some(both) = self.clauses(a, instance).zip(self.clauses(b, instance)) =>
            {
                clauses = [both.0, both.1].concat()
            }
            ExprKind::And(a, b) => {
                for clause in self.clauses(a, instance)? {
                    clauses.extend(
                        self.clauses(b, &Instance { clause, locals: instance.locals.clone() })?,
                    );
                }
            }
            ExprKind::If(test, then, otherwise) => {
                let (cases, are_all) =
                    self.cases(instance, |mover| mover.evaluator.holds(test, Frame::default()));
                for (clause, holds) in are_all.then_some(cases)? {
                    let branch = if holds.ok()? { then } else { otherwise };
                    clauses.extend(
                        self.clauses(
                            branch,
                            &Instance { clause, locals: instance.locals.clone() },
                        )?,
                    );
                }
            }
            ExprKind::Builtin(Builtin::Any, list)
                if let ExprKind::Comprehension(inner) = &list[0].kind =>
            {
                for inside in self.passing(inner, instance)? {
                    clauses.extend(self.clauses(&inner.item, &inside)?);
                }
            }
            ExprKind::Call(function, arguments) if !function.recursive => {
                let (cases, are_all) =
                    self.cases(instance, |mover| mover.evaluator.all(arguments, Frame::default()));
                for (clause, locals) in are_all.then_some(cases)? {
                    clauses.extend(
                        self.clauses(&function.body, &Instance { clause, locals: locals.ok()? })?,
                    );
                }
            }
            _ => {
                let (cases, are_all) = self
                    .cases(instance, |mover| mover.evaluator.holds(condition, Frame::default()));
                for (clause, holds) in are_all.then_some(cases)? {
                    clauses.extend(holds.ok()?.then_some(clause));
                }
            }
        }
        Some(clauses).filter(|clauses| clauses.len() <= MOST_CLAUSES)
    }

    /// `needs` gets what the layout lacks.
    fn side(&mut self, mover: Player, needs: &mut Vec<Stop>) -> Option<Side> {
        self.mover.evaluator.mover = mover;
        let (rules, everywhere) = (self.mover.evaluator.rules.clone(), self.everywhere());
        let mut side = Side::default();
        for (at, line) in rules.moves.iter().enumerate() {
            for instance in self.bindings(&line.loops, &everywhere)? {
                let (cases, mut is_ground) = self.cases(&instance, |mover| mover.change(line));
                let mut moves = Vec::new();
                for (clause, change) in cases {
                    match change {
                        Ok(change) => moves.extend(change.map(|change| (clause, change))),
                        Err(Stop::Fails) => is_ground = false,
                        Err(Stop::Reshapes) => return None,
                        Err(need) => needs.push(need),
                    }
                }
                if is_ground {
                    side.moves.extend(moves);
                } else {
                    // Decline the game if a move's result, and not just its legality, depends on many cells.
                    moves
                        .iter()
                        .all(|(_, change)| *change == moves[0].1 || moves.len() < MOST_CASES)
                        .then_some(())?;
                    side.samples.extend(moves);
                    side.open.push((at, instance));
                }
                (side.moves.len() + side.open.len() <= MOST_CLAUSES).then_some(())?;
            }
        }
        for ending in rules.endings.iter().filter(|_| needs.is_empty()) {
            let clauses = self.clauses(&ending.condition, &everywhere);
            side.endings.push(EndLine { outcome: ending.verdict.for_mover(mover), clauses });
        }
        self.mover.evaluator.interpreter.budget().check().ok().map(|()| side)
    }
}
