//! Answers by search, with one search for each setting of the parameters.

use rustc_hash::FxHashMap;

use super::{Answer, Basis, LISTED_MOVES, Method, Placed, Query, Want};
use crate::error::{Advice, Error, Result};
use crate::rules::{Parameters, Quantity, Value};
use crate::search::{Engine, Score, Search};
use crate::value::GameValue;

/// Searches for other parameters are dropped once there are this many, or they hold this many positions.
const KEPT_SEARCHES: usize = 256;
const KEPT_POSITIONS: usize = 1 << 20;

/// For a game without chance.
pub struct Searcher {
    query: Query,
    current: Option<(Parameters, Box<Search>)>,
    earlier: FxHashMap<Parameters, Box<Search>>,
    /// The positions in searches that were dropped.
    dropped: usize,
}

impl Searcher {
    pub fn new(query: &Query) -> Self {
        Self { query: query.clone(), current: None, earlier: FxHashMap::default(), dropped: 0 }
    }

    fn search(&mut self, setting: &[Value]) -> &mut Search {
        let rules = self.query.rules();
        let parameters = rules.parameters(setting);
        if let Some((others, search)) = self.current.take_if(|(others, _)| *others != parameters) {
            self.earlier.insert(others, search);
            let positions: usize = self.earlier.values().map(|search| search.positions()).sum();
            if self.earlier.len() > KEPT_SEARCHES || positions > KEPT_POSITIONS {
                self.dropped += positions;
                self.earlier.clear();
            }
        }
        let search = self.current.take().map(|(_, search)| search);
        let search = search.or_else(|| self.earlier.remove(&parameters)).unwrap_or_else(|| {
            let engine =
                if self.query.method == Method::Plain { Engine::Plain } else { Engine::Compiled };
            Box::new(Search::new(rules, setting, engine, &self.query.budget))
        });
        // The newest copy of the parameters is kept, so that the next comparison is by address.
        &mut self.current.insert((parameters, search)).1
    }

    pub fn value(&mut self, placed: &Placed) -> Result<GameValue> {
        let (quantity, mover, parts) = (self.query.quantity, self.query.scope.mover, &placed.parts);
        let search = self.search(&placed.setting);
        Ok(match quantity {
            Quantity::Grundy => GameValue::integer(
                quantity,
                parts
                    .iter()
                    .try_fold(0, |sum, part| search.grundy(part).map(|value| sum ^ value))?,
            ),
            Quantity::Length => search
                .length(parts, mover)?
                .map_or(GameValue::None, |length| GameValue::integer(quantity, length)),
            Quantity::Score => match search.score(&parts[0], mover)? {
                Score::None => GameValue::None,
                Score::Points(points) => GameValue::integer(quantity, points),
                Score::Infinite => GameValue::Infinite,
            },
            Quantity::Payoff => search
                .payoff(&parts[0], mover)?
                .map_or(GameValue::None, |payoff| GameValue::integer(quantity, payoff)),
            Quantity::Scores => GameValue::Pair(search.scores(&parts[0], mover)?),
            Quantity::Canonical | Quantity::Temperature | Quantity::Mean | Quantity::Class => {
                unreachable!("the planner takes a partisan value to a method of its own")
            }
            Quantity::Outcome | Quantity::Probability => {
                GameValue::Outcome(search.outcome(parts, mover)?)
            }
        })
    }

    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Answer> {
        let mut answer = Answer::new(self.value(placed)?, self.basis());
        if want == Want::Value {
            return Ok(answer);
        }
        if want == Want::WinningMoves && self.query.quantity == Quantity::Payoff {
            return Err(Error::input("a game that ends with a payoff has no winning moves")
                .advise(Advice::NoWinningMoves));
        }
        let has_copies = self.query.rules().traits.splits_into_copies;
        let (quantity, mover, parts) = (self.query.quantity, self.query.scope.mover, &placed.parts);
        let search = self.search(&placed.setting);
        answer.outcome = match (quantity, answer.value.outcome()) {
            (_, Some(outcome)) => Some(outcome),
            (Quantity::Payoff | Quantity::Scores, _) => None,
            (Quantity::Length, _) => Some(search.outcome_with_length(parts, mover)?),
            _ => Some(search.outcome(parts, mover)?),
        };
        answer.best = search.best_move(parts, mover, quantity)?;
        if let Some(best) = answer.best.take_if(|best| has_copies && best.is_abridged()) {
            let line = self.query.rules().moves[best.action.line].span.text();
            answer.details.push(("Best move", format!("into too many parts to list, by `{line}`")));
        }
        let search = self.search(&placed.setting);
        if want == Want::WinningMoves {
            let (count, listed) = search.winning_moves(parts, mover, LISTED_MOVES)?;
            answer.winning = Some((count.into(), listed));
        }
        answer.parts = parts.clone();
        Ok(answer)
    }

    /// What all answers so far rest on.
    pub fn basis(&self) -> Basis {
        let current = self.current.iter().map(|(_, search)| search);
        let positions = self.dropped
            + current
                .clone()
                .chain(self.earlier.values())
                .map(|search| search.positions())
                .sum::<usize>();
        let method = if current.clone().any(|search| search.met_cycles()) {
            "retrograde analysis"
        } else {
            "search"
        };
        let plural = if positions == 1 { "" } else { "s" };
        Basis::Computed { method, account: format!("{method} of {positions} position{plural}") }
    }
}
