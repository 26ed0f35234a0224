//! Small random games for the tests, solved by dense elimination under every pair of strategies.

use fastrand::Rng;

use super::{Chance, Question};
use crate::budget::Budget;
use crate::exact::linear::{self, Row};
use crate::exact::{Format, Fraction, Int};
use crate::rules::{Outcome, Player, Quantity, Rules, Value};
use crate::search::Engine;

/// One result of a move. The positions past the last are a win, a loss and a draw for the mover.
#[derive(Clone, Copy)]
pub struct Throw {
    pub weight: u64,
    pub to: usize,
    pub again: bool,
    pub score: i64,
}

/// The moves of each position. A state is twice a position, plus 1 if the opponent moves.
pub struct Sample {
    pub moves: Vec<Vec<Vec<Throw>>>,
    pub solo: bool,
    pub scored: bool,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub size: usize,
    pub choices: usize,
    pub acyclic: bool,
    /// The most points that a throw wins or loses.
    pub points: i64,
    pub solo: Option<bool>,
}

impl Sample {
    pub fn random(rng: &mut Rng, shape: Shape) -> Self {
        let (size, ends, skewed) = (rng.usize(1..=shape.size), rng.usize(2..=3), rng.u8(..4) == 0);
        let (fewest, stays_in) = (rng.usize(1..=2), rng.bool());
        // Few throws and small points make cycles that break even.
        let most = if shape.points == 1 { 2 } else { 3 };
        let throw = |rng: &mut Rng, from: usize| Throw {
            weight: rng.u64(1..4) << if skewed { rng.u32(..3) * 25 } else { 0 },
            to: match shape.acyclic {
                true => rng.usize(from + 1..size + ends),
                false if stays_in && rng.bool() => rng.usize(..size),
                false => rng.usize(..size + ends),
            },
            again: rng.u8(..3) == 0,
            score: rng.i64(-shape.points..=shape.points),
        };
        let moves = (0..size).map(|from| {
            let count = rng.usize(1..=shape.choices);
            let one = |_| (0..rng.usize(fewest..=most)).map(|_| throw(rng, from)).collect();
            (0..count).map(one).collect()
        });
        Self {
            moves: moves.collect(),
            solo: shape.solo.unwrap_or(rng.u8(..3) == 0),
            scored: shape.points > 0,
        }
    }

    pub fn text(&self) -> String {
        let size = self.moves.len();
        let mut text = format!(
            "state x\n{}win if x == {size}\nlose if x == {size} + 1\ndraw if x == {size} + 2\n",
            if self.solo { "solo\n" } else { "" }
        );
        let score = if self.scored { " score s" } else { "" };
        for (from, moves) in self.moves.iter().enumerate() {
            for throws in moves {
                let tuple =
                    |t: &Throw| format!("({}, {}, {}, {})", t.weight, t.to, t.again, t.score);
                let list = throws.iter().map(tuple).collect::<Vec<_>>().join(", ");
                text += &format!(
                    "move random (w, to, a, s) in [{list}] weight w: \
                     (if a then (again to{score}) else (to{score})) if x == {from}\n"
                );
            }
        }
        text
    }

    pub fn chance(&self, quantity: Quantity, format: Format, engine: Engine) -> Chance {
        let starts: Vec<_> = (0..self.moves.len()).map(position).collect();
        let question = Question { engine, ..question(&self.text(), quantity, format) };
        Chance::new(&question, &starts[0], starts.iter().map(|each| &each[..]), Player::Alice)
            .unwrap()
    }

    pub fn states(&self) -> usize {
        2 * (self.moves.len() + 3)
    }

    /// The throws in a state under a strategy, each with the state that it leads to.
    pub fn throws(&self, state: usize, strategy: &[usize]) -> Vec<(Throw, usize)> {
        let throws = self.moves.get(state / 2).map_or(&[][..], |moves| &moves[strategy[state]]);
        let target = |t: &Throw| 2 * t.to + (state + usize::from(!t.again && !self.solo)) % 2;
        throws.iter().map(|throw| (*throw, target(throw))).collect()
    }

    /// For each state, whether play under the strategy may lead to one that `is_goal`.
    pub fn may_reach(&self, strategy: &[usize], is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = (0..self.states()).map(is_goal).collect();
        for state in (0..self.states()).cycle().take(self.states().pow(2)) {
            found[state] |= self.throws(state, strategy).iter().any(|&(_, to)| found[to]);
        }
        found
    }

    /// Each state's expected `gain`, and 1 for ending in a `goal`, by dense elimination.
    /// A state that is not `live` is worth 0.
    pub fn expect(
        &self,
        strategy: &[usize],
        live: &[bool],
        goals: &[usize],
        gain: impl Fn(usize, &Throw) -> i64,
    ) -> Vec<Fraction> {
        let equation = |state: usize| {
            let (mut row, mut right): (Row, Int) = (Vec::new(), Int::ZERO);
            for (throw, to) in self.throws(state, strategy).into_iter().filter(|_| live[state]) {
                row.extend([(state, throw.weight.into()), (to, -Int::from(throw.weight))]);
                right += Int::from(throw.weight) * gain(state, &throw);
            }
            if row.is_empty() {
                return (vec![(state, Int::ONE)], Int::from(goals.contains(&state)));
            }
            (row, right)
        };
        let (rows, right): (Vec<_>, Vec<_>) = (0..self.states()).map(equation).unzip();
        linear::solve(&rows, &right, &Budget::new()).unwrap().unwrap().fractions()
    }

    pub fn chance_of(&self, strategy: &[usize], outcome: Outcome) -> Vec<Fraction> {
        let first = 2 * self.moves.len();
        let goals = [[2, 1], [4, 5], [0, 3]][outcome as usize].map(|offset| first + offset);
        let live = self.may_reach(strategy, |state| goals.contains(&state));
        self.expect(strategy, &live, &goals, |_, _| 0)
    }

    /// The values under a strategy for both players, with `None` where play may never end.
    /// A length is negative, so that more is always better.
    pub fn values(&self, strategy: &[usize], quantity: Quantity) -> Vec<Option<Fraction>> {
        if quantity == Quantity::Probability {
            return self.chance_of(strategy, Outcome::Win).into_iter().map(Some).collect();
        }
        let may_end = self.may_reach(strategy, |state| state / 2 >= self.moves.len());
        let live: Vec<_> = self.may_reach(strategy, |at| !may_end[at]).iter().map(|x| !x).collect();
        let gain = |state: usize, throw: &Throw| match quantity {
            Quantity::Length => -1,
            _ => [throw.score, -throw.score][state % 2],
        };
        let values = self.expect(strategy, &live, &[], gain);
        values.into_iter().zip(live).map(|(value, live)| live.then_some(value)).collect()
    }

    /// All ways to change a strategy in one side's states.
    pub fn strategies(&self, side: usize, base: &[usize]) -> Vec<Vec<usize>> {
        let mut all = vec![base.to_vec()];
        for (at, moves) in self.moves.iter().enumerate().filter(|_| side == 0 || !self.solo) {
            let vary = |old: &Vec<usize>, index| {
                [&old[..2 * at + side], &[index], &old[2 * at + side + 1..]].concat()
            };
            all =
                all.iter().flat_map(|old| (0..moves.len()).map(|index| vary(old, index))).collect();
        }
        all
    }

    /// What the hero's strategy secures in each position.
    pub fn secured(&self, strategy: &[usize], quantity: Quantity) -> Vec<Option<Fraction>> {
        let replies: Vec<_> =
            self.strategies(1, strategy).iter().map(|both| self.values(both, quantity)).collect();
        let worst = |at: usize| replies.iter().map(|values| values[2 * at].clone()).min().unwrap();
        (0..self.moves.len()).map(worst).collect()
    }

    pub fn best_values(&self, quantity: Quantity) -> Vec<Option<Fraction>> {
        let plans = self.strategies(0, &vec![0; self.states()]);
        let secured: Vec<_> = plans.iter().map(|plan| self.secured(plan, quantity)).collect();
        let best = |at: usize| secured.iter().map(|values| values[at].clone()).max().unwrap();
        (0..self.moves.len()).map(best).collect()
    }

    /// For a lone player: whether each position may lead, by moves that keep her able to end the
    /// game, to states that some strategy never leaves, and where it gains or takes fair bets.
    pub fn unbounded(&self, can_end: &[bool]) -> Vec<bool> {
        let size = self.moves.len();
        let mut found = vec![false; size];
        for strategy in self.strategies(0, &vec![0; self.states()]) {
            let leads_to: Vec<_> =
                (0..self.states()).map(|goal| self.may_reach(&strategy, |at| at == goal)).collect();
            for home in (0..size).filter(|&at| can_end[at]).map(|at| 2 * at) {
                let class: Vec<_> = (0..self.states()).filter(|&at| leads_to[at][home]).collect();
                if !class.iter().all(|&at| leads_to[home][at]) {
                    continue;
                }
                let away = (0..self.states()).map(|at| at != home && class.contains(&at));
                let until_home =
                    self.expect(&strategy, &away.collect::<Vec<_>>(), &[], |_, t| t.score);
                let surplus = |at: usize, (throw, to): (Throw, usize)| {
                    (&until_home[to] - &until_home[at] + Int::from(throw.score))
                        * Int::from(throw.weight)
                };
                let from = |at: usize| {
                    self.throws(at, &strategy).into_iter().map(move |each| surplus(at, each))
                };
                let mean = from(home).fold(Fraction::ZERO, |sum, each| sum + each);
                let varies = class.iter().flat_map(|&at| from(at)).any(|each| !each.is_zero());
                found[home / 2] |= varies && mean >= Fraction::ZERO;
            }
        }
        for at in (0..size).cycle().take(size * size) {
            let is_safe =
                |throws: &&Vec<Throw>| throws.iter().all(|t| t.to >= size || can_end[t.to]);
            let mut safe = self.moves[at].iter().filter(is_safe).flatten();
            found[at] |= safe.any(|throw| throw.to < size && found[throw.to]);
        }
        found
    }

    /// Whether some strategies of the two players make play from each position endless.
    pub fn may_not_end(&self) -> Vec<bool> {
        let plans = self.strategies(0, &vec![0; self.states()]);
        let secured: Vec<_> =
            plans.iter().map(|plan| self.secured(plan, Quantity::Score)).collect();
        (0..self.moves.len()).map(|at| secured.iter().any(|values| values[at].is_none())).collect()
    }

    /// The hero's strategy that makes the advised move everywhere.
    pub fn advised(&self, chance: &mut Chance) -> Vec<usize> {
        let (mut strategy, mut first_line) = (vec![0; self.states()], 0);
        for (at, moves) in self.moves.iter().enumerate() {
            if let Ok(choices) = chance.choices(&position(at), Player::Alice) {
                let value = chance.value(&position(at), Player::Alice).unwrap();
                assert_eq!(chance.move_value(&choices, choices.best).unwrap(), value);
                strategy[2 * at] = choices.moves[choices.best].line - first_line;
            }
            first_line += moves.len();
        }
        strategy
    }
}

pub fn position(at: usize) -> Vec<Value> {
    vec![Value::from(at as i64)]
}

pub fn question(text: &str, quantity: Quantity, format: Format) -> Question {
    let rules = Rules::parse("test", text).unwrap().into();
    Question { rules, quantity, format, engine: Engine::Compiled, budget: Budget::new() }
}
