//! Answers for games of chance. Positions with the same parameters are solved together.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Answer, Basis, Chart, Grid, Method, Placed, Query, Start, Want, chart};
use crate::chance::{Chance, Estimate, FALLBACK_DIGITS, Miss, Question, certain_digits};
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::exact::format::{decimal, decimals_around};
use crate::exact::{Format, Fraction};
use crate::rules::{Interpreter, Parameters, Value};
use crate::search::{Engine, PartMove};
use crate::value::GameValue;

/// How many moves of a position get their values, besides the best.
const VALUED_MOVES: usize = 12;
/// How long the chances of not winning may take. Nobody asked for them.
const MISSES_TIME: Duration = Duration::from_secs(5);
/// Bounds are shown with this many more decimals than the value.
const GUARD_DIGITS: usize = 3;

/// What an answer holds besides its value in a game of chance.
#[derive(Clone, Debug, Default)]
pub struct Odds {
    /// The guaranteed low and high of a bounded answer.
    pub range: Option<[String; 2]>,
    pub misses: Vec<(Miss, GameValue)>,
    /// Where there is a choice: some moves with their values, and how many more there are.
    pub moves: Vec<(PartMove, GameValue)>,
    pub more_moves: usize,
    /// The move given as best only secures the low, and another may be better within the range.
    pub is_best_in_doubt: bool,
}

pub struct ChanceSolver {
    query: Query,
    question: Question,
}

impl Query {
    /// The same question for [`Chance`].
    pub fn of_chance(&self) -> Question {
        Question {
            rules: self.rules().clone(),
            quantity: self.quantity,
            format: self.format.clone(),
            engine: if self.method == Method::Plain { Engine::Plain } else { Engine::Compiled },
            budget: self.budget.clone(),
        }
    }
}

impl ChanceSolver {
    pub fn new(query: &Query) -> Self {
        Self { query: query.clone(), question: query.of_chance() }
    }

    /// The answer for each start, or the number of one that fails, with its error.
    pub fn batch(&self, starts: &[Start], want: Want) -> Result<Vec<Answer>, (usize, Error)> {
        let mut interpreter = Interpreter::new(&self.query.budget);
        let place = |(at, start): (usize, &Start)| {
            start.place(self.query.rules(), &mut interpreter).map_err(|error| (at, error))
        };
        let places: Vec<_> = starts.iter().enumerate().map(place).collect::<Result<_, _>>()?;
        self.answers(&places, want)
    }

    pub fn chart(&self, grid: &Grid) -> Result<Chart> {
        let (rules, budget) = (self.query.rules(), &self.query.budget);
        let (mut interpreter, mut places) = (Interpreter::new(budget), Vec::new());
        let (mut rows, _) = chart::fill(grid, budget, &mut |start| {
            let Some(placed) = start.place_cell(rules, &mut interpreter)? else { return Ok(None) };
            places.push(placed);
            budget.fits_items::<[Answer; 2]>(places.len()).map(|()| Some(GameValue::None))
        })?;
        let answers = self.answers(&places, Want::Value).map_err(|(_, error)| error)?;
        let basis = joint_basis(&answers);
        let mut palette = chart::Palette::default();
        let legal =
            rows.iter_mut().flat_map(|row| &mut row.cells).filter(|at| **at != chart::ILLEGAL);
        legal.zip(answers).for_each(|(cell, answer)| *cell = palette.place(answer.value));
        Ok(Chart { names: grid.axis_names(), rows, palette: palette.values, basis })
    }

    fn answers(&self, places: &[Placed], want: Want) -> Result<Vec<Answer>, (usize, Error)> {
        let mut answers = Vec::with_capacity(places.len());
        for group in self.groups(places) {
            let mut chance = self.explore(places, &group)?;
            for at in group {
                let answer = self.answer(&mut chance, &places[at].parts[0], want);
                answers.push((at, answer.map_err(|error| (at, error))?));
            }
        }
        answers.sort_by_key(|&(at, _)| at);
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }

    /// The numbers of the places, by their parameters.
    fn groups(&self, places: &[Placed]) -> Vec<Vec<usize>> {
        let mut groups: FxHashMap<Parameters, Vec<usize>> = FxHashMap::default();
        for (at, placed) in places.iter().enumerate() {
            groups.entry(self.query.rules().parameters(&placed.setting)).or_default().push(at);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort();
        groups
    }

    /// A fault in the rules is traced, by halving, to the first place from which it is met.
    fn explore(&self, places: &[Placed], group: &[usize]) -> Result<Chance, (usize, Error)> {
        let starts = group.iter().map(|&at| &places[at].parts[0][..]);
        let setting = &places[group[0]].setting;
        Chance::new(&self.question, setting, starts, self.query.scope.mover).map_err(|error| {
            let (early, late) = group.split_at(group.len() / 2);
            let can_trace = error.kind() == ErrorKind::BadInput && !early.is_empty();
            let mut halves = [early, late].into_iter().filter(|_| can_trace);
            halves.find_map(|half| self.explore(places, half).err()).unwrap_or((group[0], error))
        })
    }

    fn answer(&self, chance: &mut Chance, position: &[Value], want: Want) -> Result<Answer> {
        let (mover, format) = (self.query.scope.mover, &self.query.format);
        let estimate = chance.value(position, mover)?;
        let positions = match chance.positions() {
            Some(1) => "1 position".to_owned(),
            Some(count) => format!("{count} positions"),
            None => "the nearest of too many positions".to_owned(),
        };
        let mut odds = Odds::default();
        let basis = if let Estimate::Between(interval) = &estimate {
            odds.range = Some(range(interval, format)?);
            let (account, as_asked) =
                (format!("interval arithmetic on {positions}"), *format != Format::Exact);
            Basis::Bounded { account, as_asked }
        } else {
            let method = chance.method(position, mover)?;
            Basis::Computed { method, account: format!("{method} on {positions}") }
        };
        let mut answer = Answer::new(value(estimate, format), basis);
        if want != Want::Value {
            answer.best = self.add_moves(chance, position, &mut odds)?;
            answer.parts = vec![position.to_vec()];
            let misses = chance.misses(position, mover, &self.query.budget.slice(MISSES_TIME));
            let shown = |(miss, estimate)| (miss, value(estimate, format));
            odds.misses = misses.unwrap_or_default().into_iter().map(shown).collect();
        }
        answer.odds = Some(Box::new(odds));
        Ok(answer)
    }

    /// Returns a best move, if there is a choice.
    fn add_moves(
        &self,
        chance: &mut Chance,
        position: &[Value],
        odds: &mut Odds,
    ) -> Result<Option<PartMove>> {
        let choices = chance.choices(position, self.query.scope.mover)?;
        let (count, whole) = (choices.moves.len(), |at: usize| PartMove {
            part: 0,
            action: choices.moves[at].clone(),
        });
        if count > 1 {
            for at in (0..count).filter(|&at| at < VALUED_MOVES || at == choices.best) {
                odds.moves
                    .push((whole(at), value(chance.move_value(&choices, at)?, &self.query.format)));
            }
            (odds.more_moves, odds.is_best_in_doubt) =
                (count - odds.moves.len(), !choices.is_certain);
        }
        Ok((count > 0).then(|| whole(choices.best)))
    }
}

fn most_digits(format: &Format) -> usize {
    if let Format::Digits(digits) = format { *digits } else { FALLBACK_DIGITS }
}

/// Bounds show as the digits that they settle, and as themselves if there is none.
pub fn value(estimate: Estimate, format: &Format) -> GameValue {
    match estimate {
        Estimate::Exact(value) => GameValue::Number(value),
        Estimate::Residue(residue) => GameValue::Formatted(residue.to_string()),
        Estimate::Infinite => GameValue::Infinite,
        Estimate::None => GameValue::None,
        Estimate::Between(interval) => {
            GameValue::Formatted(match certain_digits(&interval, most_digits(format)) {
                Some(digits) => decimal(&interval[0], digits),
                None => decimals_around(&interval, FALLBACK_DIGITS).join(".."),
            })
        }
    }
}

/// The bounds as text, if they settle the digits that were asked for, or else any at all.
fn range(interval: &[Fraction; 2], format: &Format) -> Result<[String; 2]> {
    let most = most_digits(format);
    let [low, high] = decimals_around(interval, most + GUARD_DIGITS);
    let least = if *format == Format::Exact { 1 } else { most };
    if certain_digits(interval, most).is_some_and(|digits| digits >= least) {
        return Ok([low, high]);
    }
    Err(Error::out_of_reach(
        "the exact fraction is out of reach, and bounds do not settle the digits",
    )
    .note(format!("the value is between {low} and {high}"))
    .advise(Advice::MoreTime)
    .advise(Advice::MoreMemory)
    .advise(Advice::Digits))
}

/// What a table rests on: as much as its least certain cell.
fn joint_basis(answers: &[Answer]) -> Basis {
    let bounded = answers.iter().find(|answer| matches!(answer.basis, Basis::Bounded { .. }));
    match bounded.map(|answer| &answer.basis) {
        Some(&Basis::Bounded { as_asked, .. }) => {
            Basis::Bounded { account: "interval arithmetic".to_owned(), as_asked }
        }
        _ => Basis::Computed { method: "search", account: "search with exact chances".to_owned() },
    }
}
