//! One player's turn in every position at once: the end lines and the moves as formulas.

use super::algebra::{CASES, refuse};
use super::evaluator::{Evaluator, blame};
use super::lists::optional_items;
use super::model::{Model, Target};
use super::piecewise::{Guarded, Piecewise};
use super::unknown::Unknown;
use crate::automata::Formula;
use crate::error::Result;
use crate::rules::{ArithOp, Expr, ExprKind, MoveLine, MoveResult, Outcome, Player};

/// A loop over so few constants is cheaper written out than as a track.
const SHORT_LOOP: usize = 3;
/// The parts that a split may have.
const PARTS: usize = 4;

/// Moves of one kind. The guard says that the game goes on, but not that the targets are legal.
pub type Branch = Guarded<Step>;

#[derive(Clone, Debug)]
pub enum Step {
    Go {
        to: Target,
        again: bool,
        score: Piecewise,
    },
    Split(Vec<Target>),
    /// This result and this score for the player who moves.
    End(Outcome, Piecewise),
}

impl Step {
    pub fn targets(&self) -> &[Target] {
        match self {
            Self::Go { to, .. } => std::slice::from_ref(to),
            Self::Split(parts) => parts,
            Self::End(..) => &[],
        }
    }

    /// That every target satisfies the formula, which must imply legality.
    pub fn lands_in(&self, formula: &Formula) -> Formula {
        Formula::all(self.targets().iter().map(|target| target.satisfies(formula)))
    }
}

pub struct Turn {
    pub mover: Player,
    /// For each end line, that it is the first to hold, and the mover's result.
    endings: Vec<(Formula, Outcome)>,
    /// The payoff where an end line with one holds. It has no case elsewhere.
    pub payoff: Piecewise,
    /// The branches of each move line.
    pub lines: Vec<Vec<Branch>>,
    /// That no end line holds, and the mover has no legal move.
    pub stuck: Formula,
    /// That the interpreter fails while it tries the end lines or lists the moves.
    pub fails: Formula,
}

impl Turn {
    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.lines.iter().flatten()
    }

    /// That some move passes the test, which sees to the legality of the targets.
    pub fn some_move(&self, mut test: impl FnMut(&Step) -> Result<Formula>) -> Result<Formula> {
        let ways = self.branches().map(|branch| Ok(branch.some(test(&branch.item)?)));
        Ok(Formula::any(ways.collect::<Result<Vec<_>>>()?))
    }

    /// That an end line ends the game with a result that passes the test.
    pub fn ended(&self, test: impl Fn(Outcome) -> bool) -> Formula {
        Formula::any(
            self.endings
                .iter()
                .filter(|(_, outcome)| test(*outcome))
                .map(|(first, _)| first.clone()),
        )
    }

    /// That no move is made.
    pub fn is_over(&self) -> Formula {
        self.ended(|_| true) | &self.stuck
    }
}

impl Model {
    pub fn turn(&mut self, mover: Player) -> Result<Turn> {
        let (rules, coordinates) = (self.rules(), self.coordinates());
        (self.evaluator.mover, self.evaluator.legal) = (mover, self.legal.clone());
        let (mut endings, mut lines, mut goes_on) = (Vec::new(), Vec::new(), Formula::from(true));
        let mut payoffs = Vec::new();
        let ((), fails) = self.evaluator.watch(|evaluator| {
            for ending in &rules.endings {
                let first = evaluator.and_then(goes_on.clone(), &ending.condition)?;
                goes_on = &goes_on & !&first;
                if let Some(payoff) = &ending.payoff {
                    let value = evaluator.provided(&first, |this| this.term(payoff))?;
                    payoffs.extend(value.map(|value| (first.clone(), value)));
                }
                endings.push((first, ending.verdict.for_mover(mover)));
            }
            for line in &rules.moves {
                let found =
                    evaluator.provided(&goes_on, |this| this.move_line(line, &coordinates))?;
                lines.push(
                    found.into_iter().flatten().map(|branch| branch.when(&goes_on)).collect(),
                );
            }
            Ok(())
        })?;
        let payoff = Piecewise::by_cases(payoffs);
        let mut turn = Turn { mover, endings, payoff, lines, stuck: false.into(), fails };
        turn.stuck = goes_on & !turn.some_move(|step| Ok(step.lands_in(&self.legal)))?;
        Ok(turn)
    }

    /// The positions of a set of legal ones from which a move of these turns leaves it.
    pub fn leaves(&self, turns: &[Turn], set: &Formula) -> Result<Formula> {
        let outside = &self.legal & !set;
        let leaves = |step: &Step| {
            let left = step.targets().iter().map(|target| target.satisfies(&outside));
            Ok(step.lands_in(&self.legal) & Formula::any(left))
        };
        let ways = turns.iter().map(|turn| turn.some_move(leaves));
        Ok(set & Formula::any(ways.collect::<Result<Vec<_>>>()?))
    }

    /// The turn of the scope's mover, and then the other player's if it differs.
    pub fn turns(&mut self) -> Result<Vec<Turn>> {
        let (mover, rules) = (self.scope.mover, self.rules());
        let count = if rules.has_two_turns() { 2 } else { 1 };
        [mover, mover.other()].into_iter().take(count).map(|mover| self.turn(mover)).collect()
    }
}

/// The slots of the names by which a line's position raises or shifts something.
fn exponents(line: &MoveLine) -> Vec<usize> {
    let mut slots = Vec::new();
    for result in line.result.parts() {
        let (MoveResult::Go { position, .. } | MoveResult::Split(position)) = result else {
            continue;
        };
        position.walk(&mut |expr| {
            if let ExprKind::Arith(ArithOp::Pow | ArithOp::Shl, _, exponent) = &expr.kind
                && let ExprKind::Local(slot) = exponent.kind
            {
                slots.push(slot);
            }
        });
    }
    slots
}

impl Evaluator {
    /// A line such as `move n - r * r for r in 1..20` is linear only with its loop written out.
    fn move_line(&mut self, line: &MoveLine, coordinates: &[Unknown]) -> Result<Vec<Branch>> {
        let attempt = |this: &mut Self, unroll| {
            this.locals.clear();
            this.watch(|this| {
                this.for_each(&line.loops, unroll, &mut |this| {
                    let guard =
                        line.guard.as_ref().map_or(Ok(true.into()), |guard| this.formula(guard))?;
                    this.result_if(&guard, &line.result, coordinates)
                })
            })
        };
        self.exponents = exponents(line);
        let symbolic = attempt(self, SHORT_LOOP);
        self.exponents.clear();
        let (branches, fails) = match symbolic {
            Err(_) if self.algebra.wanted.is_none() => attempt(self, CASES)?,
            result => result?,
        };
        self.fails_if(fails);
        Ok(branches)
    }

    fn result_if(
        &mut self,
        guard: &Formula,
        result: &MoveResult,
        coordinates: &[Unknown],
    ) -> Result<Vec<Branch>> {
        let branches = self.provided(guard, |this| this.result(result, coordinates))?;
        Ok(branches.into_iter().flatten().map(|branch| branch.when(guard)).collect())
    }

    fn result(&mut self, result: &MoveResult, coordinates: &[Unknown]) -> Result<Vec<Branch>> {
        Ok(match result {
            MoveResult::End(outcome, score) => {
                vec![Guarded::always(Step::End(*outcome, self.score(score.as_ref())?))]
            }
            MoveResult::If { condition, then, otherwise } => {
                let condition = self.formula(condition)?;
                let then = self.result_if(&condition, then, coordinates)?;
                [then, self.result_if(&!condition, otherwise, coordinates)?].concat()
            }
            MoveResult::Go { position, again, score } => {
                let value = self.value(position)?;
                let to = Model::target(coordinates, &value, &mut self.algebra)
                    .map_err(blame(position))?;
                // The interpreter reads the score only if the move is legal.
                let is_legal = to.satisfies(&self.legal);
                let score = self.provided(&is_legal, |this| this.score(score.as_ref()))?;
                vec![Guarded::always(Step::Go {
                    to,
                    again: *again,
                    score: score.unwrap_or_default(),
                })]
            }
            MoveResult::Split(list) => self.split(list, coordinates)?,
            MoveResult::Random { .. } => {
                return refuse("the prover does not follow games of chance");
            }
        })
    }

    fn score(&mut self, score: Option<&Expr>) -> Result<Piecewise> {
        score.map_or(Ok(0.into()), |score| self.term(score))
    }

    /// A branch for each choice of the parts that are there.
    fn split(&mut self, list: &Expr, coordinates: &[Unknown]) -> Result<Vec<Branch>> {
        let here = blame(list);
        let mut choices = vec![Guarded::always(Vec::new())];
        for (present, part) in optional_items(self.value(list)?).map_err(&here)? {
            let part = Model::target(coordinates, &part, &mut self.algebra).map_err(&here)?;
            let both = |choice: Guarded<Vec<Target>>| {
                let longer = choice.with([&choice.item[..], std::slice::from_ref(&part)].concat());
                [longer.when(&present), choice.when(&!&present)]
            };
            choices = choices.into_iter().flat_map(both).filter(|c| !c.guard.is_false()).collect();
            if choices.len() > CASES || choices.iter().any(|choice| choice.item.len() > PARTS) {
                return refuse("it may have too many parts").map_err(here);
            }
        }
        Ok(choices.iter().map(|choice| choice.with(Step::Split(choice.item.clone()))).collect())
    }
}
