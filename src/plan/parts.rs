//! Answers for a game that is a sum in disguise, from the Grundy values of its parts.

use rustc_hash::FxHashMap;

use super::answer::{Answer, Basis, LISTED_MOVES, Status, UNKNOWN_MOVE, Want};
use super::estimate::volume;
use super::query::{Method, Placed, Query, Start};
use crate::error::{ErrorKind, Result};
use crate::exact::{Format, Int};
use crate::prove::{Aim, Guide, Request};
use crate::rules::{Interpreter, Move, Parameters, Part, Position, Quantity, Sum, Summand, Value};
use crate::search::{MovePicker, PartMove};
use crate::value::GameValue;

/// Answers the questions of another query, by whatever method suits them.
pub type Ask = Box<dyn FnMut(&Start, Want) -> Result<Answer> + Send>;

pub struct Parts {
    query: Query,
    sum: Sum,
    /// Summands that play by the same rules share a game.
    games: Vec<PartGame>,
    game_of: Vec<usize>,
}

struct PartGame {
    query: Query,
    ask: Ask,
    interpreter: Interpreter,
    /// The law that answered last, which is quicker to read than to ask again.
    guide: Option<Guide>,
    /// The answers for one setting of the parameters.
    known: FxHashMap<Position, Int>,
    parameters: Option<Parameters>,
    /// Of the least certain answer so far.
    basis: Option<Basis>,
}

/// The sum that the rules are, if Grundy values of its parts would answer the query.
pub fn sum_for(query: &Query) -> Option<Sum> {
    let is_served = matches!(query.quantity, Quantity::Outcome | Quantity::Grundy);
    let applies = is_served && query.method == Method::Auto && query.rules().has_grundy();
    applies.then(|| Sum::of(query.rules())).flatten()
}

/// The query for one summand. It gets half of the time that is left, if there is a limit.
pub fn part_query(query: &Query, summand: &Summand) -> Query {
    let whole = &query.budget;
    Query {
        scope: summand.scope(&query.scope),
        quantity: Quantity::Grundy,
        format: Format::Exact,
        budget: whole.time_left().map_or_else(|| whole.clone(), |left| whole.slice(left / 2)),
        ..query.clone()
    }
}

/// A part may have cycles, or its rules may fail where play never goes. The game is then left to
/// the methods that take it as a whole.
pub fn unless_undefined<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::BadInput => Ok(None),
        other => other.map(Some),
    }
}

/// The less certain of two bases, for a value that rests on both.
pub fn less_certain(known: Option<Basis>, new: Basis) -> Basis {
    let doubt = |basis: &Basis| match basis.status() {
        Status::Computed => 0,
        Status::Proved => 1,
        Status::Bounded | Status::Conjectured => 2,
    };
    known.filter(|known| doubt(known) >= doubt(&new)).unwrap_or(new)
}

impl Parts {
    pub fn new(query: &Query, sum: Sum, asker: fn(&Query) -> Ask) -> Self {
        let mut games = Vec::new();
        let mut game_of = Vec::new();
        for (at, summand) in sum.summands.iter().enumerate() {
            let twin = sum.summands[..at].iter().position(|earlier| earlier.is_like(summand));
            game_of.push(twin.map_or(games.len(), |twin| game_of[twin]));
            if twin.is_none() {
                games.push(PartGame::new(part_query(query, summand), asker));
            }
        }
        Self { query: query.clone(), sum, games, game_of }
    }

    pub fn sum(&self) -> &Sum {
        &self.sum
    }

    /// What all answers so far rest on.
    pub fn basis(&self) -> Basis {
        let bases = self.games.iter().filter_map(|game| game.basis.clone());
        let none = Basis::Computed { method: "search", account: "finding no part".to_owned() };
        bases.fold(None, |known, new| Some(less_certain(known, new))).unwrap_or(none)
    }

    fn game(&mut self, part: Part<'_>) -> &mut PartGame {
        &mut self.games[self.game_of[part.summand]]
    }

    fn setting(&self, placed: &Placed, part: Part<'_>) -> Vec<Value> {
        self.sum.summands[part.summand].setting(&placed.setting, &self.sum.position_of(part))
    }

    /// Each part, with the place of its position among those placed, and its Grundy value.
    fn values<'a>(&mut self, placed: &'a Placed) -> Result<Vec<(usize, Part<'a>, Int)>> {
        let mut parts = Vec::new();
        for (at, position) in placed.parts.iter().enumerate() {
            parts.extend(self.sum.parts(position).map(|part| (at, part, Int::ZERO)));
        }
        // The largest part goes first, so that one table or one law serves for all.
        let sizes = parts.iter().map(|&(_, part, _)| (volume(&self.sum.position_of(part)), part));
        if let Some((_, largest)) = sizes.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let setting = self.setting(placed, largest);
            self.game(largest).grundy(&setting)?;
        }
        let mut ticker = self.query.budget.ticker();
        for (_, part, value) in &mut parts {
            ticker.spend(8)?;
            let setting = self.setting(placed, *part);
            *value = self.game(*part).grundy(&setting)?;
        }
        Ok(parts)
    }

    /// `None` if the winning moves are wanted, and cannot be counted part by part.
    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        if want == Want::WinningMoves && !self.sum.keeps_moves_apart() {
            return Ok(None);
        }
        let parts = self.values(placed)?;
        let total = parts.iter().fold(Int::ZERO, |total, (.., value)| total ^ value);
        let nimber = GameValue::Nimber(total.clone());
        let outcome = nimber.outcome();
        let asked = outcome.filter(|_| self.query.quantity == Quantity::Outcome);
        let mut answer = Answer::new(asked.map_or(nimber, GameValue::Outcome), self.basis());
        answer.outcome = outcome;
        if want == Want::Value {
            return Ok(Some(answer));
        }
        answer.parts = placed.parts.clone();
        answer.details.push(("Why", self.explanation()));
        answer.best = self.best_move(placed, &parts, &total)?;
        if answer.best.is_none() && !total.is_zero() {
            answer.details.push(("Best move", UNKNOWN_MOVE.to_owned()));
        }
        if want == Want::WinningMoves {
            let Some(winning) = self.winning_moves(placed, &parts, &total)? else {
                return Ok(None);
            };
            answer.winning = Some(winning);
        }
        Ok(Some(answer))
    }

    fn explanation(&self) -> String {
        let names = |summand: &Summand| {
            let own = summand.rules.state_variables().map(|each| format!("`{}`", each.name));
            own.collect::<Vec<_>>().join(" with ")
        };
        let parts: Vec<String> = self.sum.summands.iter().map(names).collect();
        let subject = match self.query.rules().state_variables().next() {
            Some(list) if parts.len() == 1 => format!("The items {} of `{}`", parts[0], list.name),
            _ => parts.join(", "),
        };
        format!("{subject} are independent games, so their Grundy values add by xor.")
    }

    fn best_move(
        &mut self,
        placed: &Placed,
        parts: &[(usize, Part<'_>, Int)],
        total: &Int,
    ) -> Result<Option<PartMove>> {
        for &(at, part, ref value) in parts {
            // A part reaches every smaller value, and in a won sum one of them must come down.
            let wanted = Some(value ^ total).filter(|_| !total.is_zero());
            if wanted.as_ref().is_some_and(|wanted| wanted > value) {
                continue;
            }
            let setting = self.setting(placed, part);
            let (_, mut moves) = self.game(part).moves(&setting, wanted, 1, false)?;
            if let Some(made) = moves.pop() {
                return Ok(Some(PartMove { part: at, action: self.sum.whole_move(part, &made) }));
            }
        }
        Ok(None)
    }

    fn winning_moves(
        &mut self,
        placed: &Placed,
        parts: &[(usize, Part<'_>, Int)],
        total: &Int,
    ) -> Result<Option<(Int, Vec<PartMove>)>> {
        let mut count = Int::ZERO;
        let mut listed = Vec::new();
        for &(at, part, ref value) in parts.iter().filter(|_| !total.is_zero()) {
            let setting = self.setting(placed, part);
            let most = LISTED_MOVES - listed.len();
            let (own, moves) = self.game(part).moves(&setting, Some(value ^ total), most, true)?;
            let Some(own) = own else { return Ok(None) };
            count += own;
            let whole =
                |made: &Move| PartMove { part: at, action: self.sum.whole_move(part, made) };
            listed.extend(moves.iter().map(whole));
        }
        Ok(Some((count, listed)))
    }
}

impl PartGame {
    fn new(query: Query, asker: fn(&Query) -> Ask) -> Self {
        Self {
            ask: asker(&query),
            interpreter: Interpreter::new(&query.budget),
            guide: None,
            known: FxHashMap::default(),
            parameters: None,
            basis: None,
            query,
        }
    }

    fn grundy(&mut self, setting: &[Value]) -> Result<Int> {
        let rules = self.query.rules();
        let mover = self.query.scope.mover;
        if let Some(Guide { law, interpreter, .. }) = &mut self.guide
            && let Some(GameValue::Nimber(value)) =
                law.value_at(Quantity::Grundy, setting, mover, interpreter)?
        {
            return Ok(value);
        }
        let parameters = Some(rules.parameters(setting));
        if self.parameters != parameters {
            self.parameters = parameters;
            self.known.clear();
        }
        let position = rules.position_of(setting);
        if let Some(value) = self.known.get(&position) {
            return Ok(value.clone());
        }
        let answer =
            (self.ask)(&Start::at(rules, setting, std::slice::from_ref(&position)), Want::Value)?;
        let GameValue::Nimber(value) = answer.value else { unreachable!("Grundy was asked for") };
        // A conjecture is tested at each position, so it is not read directly.
        if let Basis::Law(law) = &answer.basis
            && law.proof().is_some()
        {
            self.guide = Some(Guide::new(law, &self.query.budget));
        }
        self.basis = Some(less_certain(self.basis.take(), answer.basis));
        self.known.insert(position, value.clone());
        Ok(value)
    }

    /// The first `most` moves to this Grundy value, or to any, and how many there are if known.
    fn moves(
        &mut self,
        setting: &[Value],
        wanted: Option<Int>,
        most: usize,
        is_counted: bool,
    ) -> Result<(Option<Int>, Vec<Move>)> {
        let rules = self.query.rules().clone();
        let mover = self.query.scope.mover;
        if let (Some(wanted), Some(Basis::Law(law))) = (&wanted, &self.basis) {
            let aim = &Aim::Grundy(wanted.clone());
            let mut unproved = Guide::new(law, &self.query.budget);
            let guide = self.guide.as_mut().unwrap_or(&mut unproved);
            let options = guide.options(Request { setting, mover, aim, most, is_counted })?;
            return Ok((options.count, options.listed));
        }
        let mut found = MovePicker::new(most);
        let mut interpreter = Interpreter::new(&self.query.budget);
        std::mem::swap(&mut interpreter, &mut self.interpreter);
        let walked = interpreter.for_each_move(&rules, setting, mover, &mut |action| {
            let mut after = Int::ZERO;
            for piece in action.effect.pieces().iter().filter(|_| wanted.is_some()) {
                after ^= self.grundy(&rules.setting_at(setting, piece))?;
            }
            if wanted.as_ref().is_none_or(|wanted| *wanted == after) {
                found.list(PartMove { part: 0, action });
            }
            Ok(is_counted || !found.is_full())
        });
        self.interpreter = interpreter;
        walked?;
        let (count, listed) = found.finish();
        Ok((Some(count.into()), listed.into_iter().map(|found| found.action).collect()))
    }
}
