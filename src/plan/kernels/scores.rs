//! Scores from a table, for positions of a few integers that a short search does not settle.

use super::{KERNEL, TRIAL, attempt, basis, coordinates, trial};
use crate::error::Result;
use crate::exact::Int;
use crate::plan::answer::{Answer, Want};
use crate::plan::query::{Method, Placed, Query};
use crate::plan::searcher::Searcher;
use crate::plan::tryout::Tryout;
use crate::rules::{Effect, Interpreter, Parameters, Player, Quantity, Value};
use crate::search::{PartMove, sign};
use crate::table::{Entry, ScorePlan, ScoreTable};
use crate::value::GameValue;

pub struct Scores {
    query: Query,
    tryout: Tryout,
    table: Option<(Parameters, ScoreTable)>,
}

impl Scores {
    pub fn new(query: &Query) -> Self {
        Self { query: query.clone(), tryout: Tryout::new(query), table: None }
    }

    /// `None` if the question is one for the general search.
    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        let query = &self.query;
        let is_served = query.method != Method::Plain
            && query.quantity == Quantity::Score
            && want != Want::WinningMoves
            && !self.tryout.is_over();
        let ([position], true) = (&placed.parts[..], is_served) else { return Ok(None) };
        let Some(start) = self.cell(position, query.scope.mover) else { return Ok(None) };
        if let Some(answer) = self.tryout.by_short_search(placed, want)? {
            return Ok(Some(answer));
        }
        let parameters = query.rules().parameters(&placed.setting);
        if self.table.as_ref().is_some_and(|(known, _)| *known == parameters) {
            if let Some(answer) = self.read(placed, &start, want)? {
                return Ok(Some(answer));
            }
            self.tryout.set_back();
        }
        self.table = None;
        if let Some(plan) = ScorePlan::new(query.rules(), &placed.setting, &start, &query.budget) {
            if let Some(trial) = trial(query, plan.cost()) {
                let search = || Searcher::new(&trial).answer(placed, want).map(Some);
                if let Some(answer) = attempt(query, TRIAL, search)? {
                    return Ok(Some(answer));
                }
            }
            let table = attempt(query, KERNEL, || plan.fill(&query.budget).map(Some))?;
            self.table = table.map(|table| (parameters, table));
        }
        let answer = self.read(placed, &start, want)?;
        if answer.is_none() {
            self.table = None;
            self.tryout.set_back();
        }
        Ok(answer)
    }

    fn cell(&self, position: &[Value], mover: Player) -> Option<Vec<i64>> {
        let mut cell = coordinates(position)?;
        cell.extend(self.query.rules().traits.partisan.then_some(i64::from(mover == Player::Bob)));
        Some(cell)
    }

    fn read(&self, placed: &Placed, start: &[i64], want: Want) -> Result<Option<Answer>> {
        let Some((_, table)) = &self.table else { return Ok(None) };
        let Entry::Lead(lead) = table.get(start) else { return Ok(None) };
        let lead = Int::from(lead);
        let value = GameValue::integer(Quantity::Score, lead.clone());
        let mut answer = Answer::new(value, basis("a table of scores", table.positions()));
        if want == Want::Value {
            return Ok(Some(answer));
        }
        answer.outcome = Some(sign(&lead));
        answer.parts = placed.parts.clone();
        let (rules, mover) = (self.query.rules(), self.query.scope.mover);
        let mut interpreter = Interpreter::new(&self.query.budget);
        if interpreter.ending(rules, &placed.setting, mover)?.is_some() {
            return Ok(Some(answer));
        }
        let worth = |effect: &Effect| match effect {
            Effect::Go { to, again, score } => {
                let next = rules.next_mover(mover, *again);
                let Entry::Lead(after) = table.get(&self.cell(to, next)?) else { return None };
                Some(score + if next == mover { after } else { -after })
            }
            Effect::End(_, score) => Some(score.clone()),
            Effect::Split(_) | Effect::Random(_) => None,
        };
        let mut moves = interpreter.moves(rules, &placed.setting, mover)?.into_iter();
        let best = moves.find(|action| worth(&action.effect).as_ref() == Some(&lead));
        answer.best = best.map(|action| PartMove { part: 0, action });
        Ok(Some(answer))
    }
}
