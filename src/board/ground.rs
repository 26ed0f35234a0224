//! Grounds the rules: with the loops written out, most moves and end lines become "these cells hold
//! these values". What has too many cases for that is left *open*, and worked out in play.

mod cases;

use std::sync::Arc;

use super::effect::{Change, Mover};
use super::evaluator::Evaluator;
use super::layout::{Layout, Planes, Shape};
use super::symbol::{Knowledge, Step, Stop, Symbol, Test};
use crate::budget::Budget;
use crate::rules::{Outcome, Player, Rules, Value, Variable};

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
