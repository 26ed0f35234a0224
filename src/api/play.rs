//! A game in progress, with perfect play on call.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use dashu_int::UBig;
use fastrand::Rng;
use serde::Serialize;

use super::answers::{Answer, Move};
use super::typed;
use crate::budget::Budget;
use crate::error::Error;
use crate::exact::integer::bit_length;
use crate::exact::{Format, Int};
use crate::plan::{Bindings, Planner, Query, Referee, Want};
use crate::report::{self, Page, Solution, Text, position};
use crate::rules::{Effect, Interpreter, Outcome, Player, Position, Quantity, Rules, Slot};
use crate::search::{PartMove, identity, sign};
use crate::value::GameValue;

/// How long the list of moves, or the check of a typed one, may take.
const MOMENT: Duration = Duration::from_secs(2);

/// A game in progress, from [`Question::play`](crate::Question::play). Either side's moves may be
/// given or left to whowins. The question's time limit applies to each call on its own.
///
/// ```
/// let mut game = whowins::Game::built_in("bash")?.question("k=3 n=6").play()?;
/// game.play("n=5")?;
/// assert_eq!(game.play_best()?.position(), Some("n=4"));
/// game.play("n=1")?;
/// game.play_best()?;
/// assert_eq!(game.result()?, Some("lose"));
/// # Ok::<(), whowins::Error>(())
/// ```
pub struct Match {
    game: Referee,
    first: Player,
    /// The game before each move that was given.
    history: Vec<Referee>,
    /// The moves that numbers refer to.
    listed: Vec<PartMove>,
    /// Where whowins has moved since the last move that was given.
    visited: Vec<(Player, Vec<Position>)>,
    query: Query,
    time: Option<Duration>,
    /// One for each mover, so that a law is found once.
    planners: [Option<Planner>; 2],
    rng: Rng,
}

impl fmt::Debug for Match {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Match").field("position", &self.position()).finish_non_exhaustive()
    }
}

impl Match {
    pub(super) fn new(bindings: &Bindings, mut query: Query) -> Result<Self, Error> {
        let rules = &bindings.rules;
        let time = query.budget.time_left();
        let start = bindings.start()?;
        let interpreter = &mut Interpreter::new(&query.budget);
        start.check_given(rules, interpreter)?;
        let placed = start.place(rules, interpreter)?;
        let rules = &without_guarantees(rules);
        query.scope.rules = Arc::clone(rules);
        rules.state.iter().for_each(|&at| query.scope.slots[at] = Slot::Free);
        query.format = if rules.traits.chance { Format::Digits(4) } else { Format::Exact };
        query.quantity = match rules.traits {
            _ if rules.goal.is_some() => Quantity::Payoff,
            traits if traits.scored => Quantity::Score,
            traits if traits.chance => Quantity::Probability,
            _ => Quantity::Outcome,
        };
        Ok(Self {
            game: Referee::new(rules, placed, query.scope.mover),
            first: query.scope.mover,
            history: Vec::new(),
            listed: Vec::new(),
            visited: Vec::new(),
            query,
            time,
            planners: [None, None],
            rng: Rng::new(),
        })
    }

    /// Makes chance repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// The position or sum, as bindings of the state.
    pub fn position(&self) -> String {
        position::as_bindings(&self.game.rules, &self.game.parts)
    }

    /// Whether the player who began is to move.
    pub fn is_first_players_turn(&self) -> bool {
        self.game.mover == self.first
    }

    /// The points of the player who began, and of the other.
    pub fn points(&self) -> [String; 2] {
        [self.first, self.first.other()].map(|player| self.game.points[player as usize].to_string())
    }

    /// The payoff, once a game with `maximize` or `minimize` is over.
    ///
    /// # Errors
    ///
    /// Here and below: if the rules fail in the position, or the budget runs out.
    pub fn payoff(&self) -> Result<Option<String>, Error> {
        Ok(self.game.payoff(&self.budget())?.map(|payoff| payoff.to_string()))
    }

    /// Once the game is over: `win`, `lose` or `draw` for the player who began. It is also a draw
    /// once [`Self::play_best`] alone has led round a cycle, and in any game with a payoff.
    pub fn result(&self) -> Result<Option<&'static str>, Error> {
        Ok(self.outcome(self.first)?.map(|outcome| ["lose", "draw", "win"][outcome as usize]))
    }

    /// The first legal moves, at most this many. [`Self::play`] then takes their numbers, from 1.
    pub fn moves(&mut self, most: usize) -> Result<Vec<Move>, Error> {
        let budget = self.budget();
        let in_a_moment = self.game.moves(most, &budget.slice(MOMENT));
        self.listed = in_a_moment.or_else(|_| self.game.moves(most.min(1), &budget))?;
        Ok(self
            .listed
            .iter()
            .map(|each| Move::new(&self.game.rules, &self.game.parts, each))
            .collect())
    }

    /// The value for the player to move, and a best move.
    pub fn hint(&mut self) -> Result<Answer, Error> {
        Answer::new(&self.solve()?)
    }

    /// Makes the move with this number, label or resulting position. A position is written as
    /// bindings, where a name that is left out keeps its value, or as the bare values of the state.
    /// On a board, the row and column of enough changed cells name a move too: `0,1 1,1`.
    ///
    /// # Errors
    ///
    /// Also if the text names no legal move. The game is then unchanged.
    pub fn play(&mut self, text: &str) -> Result<Move, Error> {
        self.check_not_over()?;
        let chosen = self.named(text.trim())?;
        self.history.push(self.game.clone());
        self.visited.clear();
        Ok(self.make(chosen))
    }

    /// Makes a best move for the player to move.
    pub fn play_best(&mut self) -> Result<Move, Error> {
        self.check_not_over()?;
        let chosen = match self.solve()?.answer.best {
            Some(best) => best,
            None => self.game.moves(1, &self.budget())?.pop().ok_or_else(is_over)?,
        };
        self.visited.push((self.game.mover, self.game.parts.clone()));
        Ok(self.make(chosen))
    }

    /// Takes back the last move of [`Self::play`] and all after it. False if there was none.
    pub fn undo(&mut self) -> bool {
        let Some(earlier) = self.history.pop() else { return false };
        self.game = earlier;
        self.listed.clear();
        self.visited.clear();
        true
    }

    fn outcome(&self, player: Player) -> Result<Option<Outcome>, Error> {
        let Referee { rules, points, mover, parts, .. } = &self.game;
        if !rules.traits.chance
            && self.visited.iter().any(|seen| (&seen.0, &seen.1) == (mover, parts))
        {
            return Ok(Some(Outcome::Draw));
        }
        Ok(self.game.result(&self.budget())?.map(|for_mover| match player {
            _ if rules.traits.scored => {
                sign(&(&points[player as usize] - &points[player.other() as usize]))
            }
            _ if player == *mover => for_mover,
            _ => for_mover.opposite(),
        }))
    }

    fn check_not_over(&self) -> Result<(), Error> {
        self.game.result(&self.budget())?.map_or(Ok(()), |_| Err(is_over()))
    }

    fn solve(&mut self) -> Result<Solution, Error> {
        let mover = if self.game.rules.traits.partisan { self.game.mover } else { Player::Alice };
        let mut query = Query { budget: self.budget(), ..self.query.clone() };
        query.scope.mover = mover;
        // A planner keeps the deadline that it was made with, so a time limit needs a new one.
        let planner = match &mut self.planners[mover as usize] {
            Some(planner) if self.time.is_none() => planner,
            slot => slot.insert(Planner::new(&query)?),
        };
        let start = self.game.start();
        let answer = planner.answer_in_play(&start, Want::BestMove)?;
        Ok(Solution { format: query.format.clone(), query: query.into(), start, answer })
    }

    fn make(&mut self, mut made: PartMove) -> Move {
        let rules = &self.game.rules;
        let mut shown = Move::new(rules, &self.game.parts, &made);
        while let Effect::Random(results) = &made.action.effect {
            made.action.effect = draw(results, &mut self.rng).clone();
            shown.set_chance(rules, &self.game.parts, &made);
        }
        self.game.play(&made);
        self.listed.clear();
        shown
    }

    fn named(&self, text: &str) -> Result<PartMove, Error> {
        if let Some((listed, _)) =
            self.listed.iter().zip(1..).find(|(_, at)| at.to_string() == text)
        {
            return Ok(listed.clone());
        }
        typed::find_move(&self.game, text, &self.budget().slice(MOMENT))
    }
}

/// The match in words, for a person who plays one side against whowins.
#[doc(hidden)]
impl Match {
    /// The budget of a call that begins now.
    pub fn budget(&self) -> Budget {
        self.time.into_iter().fold(self.query.budget.clone(), Budget::time)
    }

    pub fn is_solo(&self) -> bool {
        self.game.rules.solo
    }

    pub fn opening(&self) -> Page {
        report::play::opening(&self.game)
    }

    pub fn turn(&self) -> Text {
        report::play::turn(&self.game)
    }

    /// The position, and the moves that [`Self::moves`] listed last.
    pub fn standing(&self) -> impl Serialize + use<> {
        report::play::standing(&self.game, &self.listed)
    }

    /// A hint in words, and the place in that list of the move that it recommends.
    pub fn advice(&mut self) -> Result<(Text, Option<usize>), Error> {
        let solution = self.solve()?;
        let same = |found: &PartMove| (found.part, identity(&found.action.effect));
        let is_hopeless = solution.answer.value == GameValue::Outcome(Outcome::Lose);
        let best = solution.answer.best.as_ref().filter(|_| !is_hopeless).map(same);
        let place = self.listed.iter().position(|listed| Some(same(listed)) == best);
        Ok((report::play::hint(&solution)?, place))
    }

    pub fn hint_text(&mut self) -> Result<Text, Error> {
        Ok(self.advice()?.0)
    }

    /// Once the game is over: the verdict, under the last board if there is one.
    pub fn ending(&self, person_began: bool) -> Result<Option<Text>, Error> {
        Ok(self.verdict(person_began)?.map(|text| report::play::last_word(&self.game, text)))
    }

    pub fn verdict(&self, person_began: bool) -> Result<Option<Text>, Error> {
        let person = if person_began { self.first } else { self.first.other() };
        let Some(outcome) = self.outcome(person)? else { return Ok(None) };
        let budget = self.budget();
        let text = match (self.game.result(&budget)?, self.game.payoff(&budget)?) {
            (_, Some(payoff)) => report::play::payoff(&payoff),
            (Some(_), None) => report::play::ending(&self.game, person, outcome),
            (None, None) => "I can keep the turn for ever, so the game is a draw.".into(),
        };
        Ok(Some(text))
    }
}

/// Every position in play is solved as a start, though moves need not keep the `given` lines.
/// The rules' claims rest on those lines, so they go too.
fn without_guarantees(rules: &Arc<Rules>) -> Arc<Rules> {
    let mut rules = Arc::clone(rules);
    if !rules.given.is_empty() {
        let own = Arc::make_mut(&mut rules);
        own.given.clear();
        own.claims.clear();
    }
    rules
}

fn is_over() -> Error {
    Error::input("the game is over")
}

/// One of the results, in proportion to their weights.
fn draw<'a>(results: &'a [(Int, Effect)], rng: &mut Rng) -> &'a Effect {
    let total: Int = results.iter().map(|(weight, _)| weight).sum();
    // With 128 spare bits, the remainder is uniform for every purpose.
    let bytes: Vec<u8> = (0..bit_length(&total) / 8 + 17).map(|_| rng.u8(..)).collect();
    let mut ticket = Int::from(UBig::from_le_bytes(&bytes)) % total;
    let picked = results.iter().find(|(weight, _)| {
        ticket -= weight;
        ticket < Int::ZERO
    });
    &picked.unwrap_or(&results[0]).1
}
