//! Answers from the board engine, for positions that a short general search does not settle.

use super::answer::{Answer, Basis, LISTED_MOVES, Want};
use super::query::{Method, Placed, Query};
use super::thresholds::POSITIONS_WORTH_GROUNDING;
use super::tryout::Tryout;
use crate::attempt::Attempt;
use crate::board::{self, Solver};
use crate::error::Result;
use crate::rules::{Effect, Interpreter, Outcome, Parameters, Quantity};
use crate::search::{MovePicker, PartMove};
use crate::value::GameValue;

pub struct Boards {
    query: Query,
    tryout: Tryout,
    solver: Option<(Parameters, Box<dyn Solver>)>,
}

impl Boards {
    pub fn new(query: &Query) -> Self {
        Self { query: query.clone(), tryout: Tryout::new(query), solver: None }
    }

    /// `None` if the question is one for the general search.
    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        let (rules, budget) = (self.query.rules().clone(), self.query.budget.clone());
        let is_served = self.query.method != Method::Plain
            && matches!(self.query.quantity, Quantity::Outcome | Quantity::Grundy);
        let [position] = &placed.parts[..] else { return Ok(None) };
        if !is_served || self.tryout.is_over() || !board::may_suit(&rules, position) {
            return Ok(None);
        }
        if let Some(answer) = self.tryout.by_short_search(placed, want)? {
            return Ok(Some(answer));
        }
        let answer = budget.attempt("the board engine", || {
            let answer = self.by_engine(placed, want)?;
            if answer.is_none() { budget.check().map(|()| None) } else { Ok(answer) }
        })?;
        if let Attempt::Exhausted(error) = answer {
            return Err(error);
        } else if let Attempt::NotApplicable = answer {
            self.tryout.set_back();
            self.solver = None;
        }
        Ok(answer.done())
    }

    fn by_engine(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        let Query { scope, quantity, budget, .. } = &self.query;
        let (rules, position) = (&scope.rules, &placed.parts[0]);
        let parameters = rules.parameters(&placed.setting);
        if !self
            .solver
            .as_ref()
            .is_some_and(|(known, solver)| *known == parameters && solver.fits(position))
        {
            if self.solver.take().is_some_and(|(_, old)| old.work().0 < POSITIONS_WORTH_GROUNDING) {
                self.tryout.set_back();
            }
            self.solver =
                board::solver(rules, &placed.setting, budget).map(|solver| (parameters, solver));
        }
        let Some((_, solver)) = &mut self.solver else { return Ok(None) };
        let value = match quantity {
            Quantity::Grundy => {
                solver.grundy(position).map(|value| GameValue::Nimber(value.into()))
            }
            _ => solver.outcome(position, scope.mover).map(GameValue::Outcome),
        };
        let Some(value) = value else { return Ok(None) };
        let mut answer =
            Answer { outcome: value.outcome(), ..Answer::new(value, basis(solver.work())) };
        if want == Want::Value {
            return Ok(Some(answer));
        }
        answer.parts = placed.parts.clone();
        let interpreter = &mut Interpreter::new(budget);
        let mut moves = Vec::new();
        if interpreter.ending(rules, &placed.setting, scope.mover)?.is_none() {
            moves.extend(
                interpreter
                    .moves(rules, &placed.setting, scope.mover)?
                    .into_iter()
                    .map(|action| PartMove { part: 0, action }),
            );
        }
        if !moves.is_empty() {
            let effects = Vec::from_iter(moves.iter().map(|found| &found.action.effect));
            let Some(best) = solver.best(position, scope.mover, &effects) else { return Ok(None) };
            answer.best = Some(moves[best].clone());
        }
        if want == Want::WinningMoves {
            let mut picker = MovePicker::new(LISTED_MOVES);
            for found in moves.into_iter().filter(|_| answer.outcome == Some(Outcome::Win)) {
                let result =
                    match &found.action.effect {
                        Effect::Go { to, again, .. } => {
                            let next = rules.next_mover(scope.mover, *again);
                            let theirs = solver.outcome(to, next);
                            theirs.map(|outcome| {
                                if next == scope.mover { outcome } else { outcome.opposite() }
                            })
                        }
                        Effect::End(outcome, _) => Some(*outcome),
                        Effect::Split(_) | Effect::Random(_) => None,
                    };
                match result {
                    Some(Outcome::Win) => picker.list(found),
                    Some(_) => {}
                    None => return Ok(None),
                }
            }
            let (count, listed) = picker.finish();
            answer.winning = Some((count.into(), listed));
        }
        Ok(Some(answer))
    }
}

fn basis((positions, symmetries): (u64, usize)) -> Basis {
    let classes = if symmetries == 0 {
        String::new()
    } else {
        format!(", up to {} symmetries", symmetries + 1)
    };
    Basis::Computed {
        method: "search",
        account: format!("search of {positions} positions{classes}"),
    }
}
