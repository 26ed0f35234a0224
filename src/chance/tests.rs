//! Every method against dense elimination under every pair of strategies, on small random games.

use fastrand::Rng;

use super::bounds::{AnyBounds, Bounds};
use super::fractions::Fractions;
use super::scale::{Fixed, Floats};
use super::*;
use crate::error::ErrorKind;
use crate::exact::format::residue;
use crate::exact::linear::{self, Row};
use crate::exact::modular::denominator;

/// One result of a move. The positions past the last are a win, a loss and a draw for the mover.
#[derive(Clone, Copy)]
struct Throw {
    weight: u64,
    to: usize,
    again: bool,
    score: i64,
}

/// The moves of each position. A state is twice a position, plus 1 if the opponent moves.
struct Sample {
    moves: Vec<Vec<Vec<Throw>>>,
    solo: bool,
    scored: bool,
}

#[derive(Clone, Copy)]
struct Shape {
    size: usize,
    choices: usize,
    acyclic: bool,
    scored: bool,
}

impl Sample {
    fn random(rng: &mut Rng, shape: Shape) -> Self {
        let (size, ends, skewed) = (rng.usize(1..=shape.size), rng.usize(2..=3), rng.u8(..4) == 0);
        let (fewest, stays_in) = (rng.usize(1..=2), rng.bool());
        let throw = |rng: &mut Rng, from: usize| Throw {
            weight: rng.u64(1..4) << if skewed { rng.u32(..3) * 25 } else { 0 },
            to: match shape.acyclic {
                true => rng.usize(from + 1..size + ends),
                false if stays_in && rng.bool() => rng.usize(..size),
                false => rng.usize(..size + ends),
            },
            again: rng.u8(..3) == 0,
            score: if shape.scored { rng.i64(-9..=9) } else { 0 },
        };
        let moves = (0..size).map(|from| {
            let count = rng.usize(1..=shape.choices);
            let one = |_| (0..rng.usize(fewest..=3)).map(|_| throw(rng, from)).collect();
            (0..count).map(one).collect()
        });
        Self { moves: moves.collect(), solo: rng.u8(..3) == 0, scored: shape.scored }
    }

    fn text(&self) -> String {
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

    fn chance(&self, quantity: Quantity, format: Format, engine: Engine) -> Chance {
        let starts: Vec<_> = (0..self.moves.len()).map(position).collect();
        let question = Question { engine, ..question(&self.text(), quantity, format) };
        Chance::new(&question, &starts[0], starts.iter().map(|each| &each[..]), Player::Alice)
            .unwrap()
    }

    fn states(&self) -> usize {
        2 * (self.moves.len() + 3)
    }

    /// The throws in a state under a strategy, each with the state that it leads to.
    fn throws(&self, state: usize, strategy: &[usize]) -> Vec<(Throw, usize)> {
        let throws = self.moves.get(state / 2).map_or(&[][..], |moves| &moves[strategy[state]]);
        let target = |t: &Throw| 2 * t.to + (state + usize::from(!t.again && !self.solo)) % 2;
        throws.iter().map(|throw| (*throw, target(throw))).collect()
    }

    /// For each state, whether play under the strategy may lead to one that `is_goal`.
    fn may_reach(&self, strategy: &[usize], is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = (0..self.states()).map(is_goal).collect();
        for state in (0..self.states()).cycle().take(self.states().pow(2)) {
            found[state] |= self.throws(state, strategy).iter().any(|&(_, to)| found[to]);
        }
        found
    }

    /// Each state's expected `gain`, and 1 for ending in a `goal`, by dense elimination.
    /// A state that is not `live` is worth 0.
    fn expect(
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

    fn chance_of(&self, strategy: &[usize], outcome: Outcome) -> Vec<Fraction> {
        let first = 2 * self.moves.len();
        let goals = [[2, 1], [4, 5], [0, 3]][outcome as usize].map(|offset| first + offset);
        let live = self.may_reach(strategy, |state| goals.contains(&state));
        self.expect(strategy, &live, &goals, |_, _| 0)
    }

    /// The values under a strategy for both players, with `None` where play may never end.
    fn values(&self, strategy: &[usize], quantity: Quantity) -> Vec<Option<Fraction>> {
        if quantity == Quantity::Probability {
            return self.chance_of(strategy, Outcome::Win).into_iter().map(Some).collect();
        }
        let may_end = self.may_reach(strategy, |state| state / 2 >= self.moves.len());
        let live: Vec<_> = self.may_reach(strategy, |at| !may_end[at]).iter().map(|x| !x).collect();
        let gain = |state: usize, throw: &Throw| match quantity {
            Quantity::Length => 1,
            _ => [throw.score, -throw.score][state % 2],
        };
        let values = self.expect(strategy, &live, &[], gain);
        values.into_iter().zip(live).map(|(value, live)| live.then_some(value)).collect()
    }

    /// All ways to change a strategy in one side's states.
    fn strategies(&self, side: usize, base: &[usize]) -> Vec<Vec<usize>> {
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
    fn secured(&self, strategy: &[usize], quantity: Quantity) -> Vec<Option<Fraction>> {
        let replies: Vec<_> =
            self.strategies(1, strategy).iter().map(|both| self.values(both, quantity)).collect();
        let worst = |at: usize| replies.iter().map(|values| values[2 * at].clone()).min().unwrap();
        (0..self.moves.len()).map(worst).collect()
    }

    fn best_values(&self, quantity: Quantity) -> Vec<Option<Fraction>> {
        let plans = self.strategies(0, &vec![0; self.states()]);
        let secured: Vec<_> = plans.iter().map(|plan| self.secured(plan, quantity)).collect();
        let best = |at: usize| secured.iter().map(|values| values[at].clone()).max().unwrap();
        (0..self.moves.len()).map(best).collect()
    }

    /// The hero's strategy that makes the advised move everywhere.
    fn advised(&self, chance: &mut Chance) -> Vec<usize> {
        let (mut strategy, mut first_line) = (vec![0; self.states()], 0);
        for (at, moves) in self.moves.iter().enumerate() {
            let choices = chance.advice(&position(at), Player::Alice).unwrap();
            let value = chance.value(&position(at), Player::Alice).unwrap();
            assert_eq!(chance.move_value(&choices, choices.best).unwrap(), value);
            strategy[2 * at] = choices.moves[choices.best].line - first_line;
            first_line += moves.len();
        }
        strategy
    }
}

fn position(at: usize) -> Vec<Value> {
    vec![Value::from(at as i64)]
}

fn question(text: &str, quantity: Quantity, format: Format) -> Question {
    let rules = Rules::parse("test", text).unwrap().into();
    Question { rules, quantity, format, engine: Engine::Compiled, budget: Budget::new() }
}

/// Holds fractions from a cold start, and bounds on both scales, against the expected values.
/// Returns how many bounds were tight, and how many there were.
fn check_methods(sample: &Sample, chance: &Chance, expected: &[Option<Fraction>]) -> [usize; 2] {
    let Reach::Whole(whole) = &chance.reach else { panic!("a small game is visited whole") };
    let (model, ticker) = (&whole.evaluator.model, &mut Budget::new().ticker());
    let mut fractions = Fractions::new(model);
    let mut scales: [(Box<dyn AnyBounds>, usize); 2] = [
        (Box::new(Bounds::new(model, Floats, 400)), 30),
        (Box::new(Bounds::new(model, Fixed { bits: 70 }, 400)), 55),
    ];
    let mut counts = [0; 2];
    for (node, expected) in (FIRST_NODE..).zip(expected) {
        let (Some(expected), state) = (expected, model.state(node)) else { continue };
        let exact = fractions.value(model, state, None, u64::MAX, ticker).unwrap();
        assert_eq!(exact, *expected, "{}", sample.text());
        for (bounds, bits) in &mut scales {
            counts[1] += 1;
            let Some([low, high]) = bounds.interval(model, state, ticker).unwrap() else {
                continue;
            };
            assert!(low <= exact && exact <= high, "{}", sample.text());
            let is_tight = high - low < ratio(Int::ONE, Int::ONE << *bits);
            let is_mild = sample.moves.iter().flatten().flatten().all(|throw| throw.weight < 4);
            assert!(is_tight || !is_mild || bounds.was_cut_short(), "{}", sample.text());
            counts[0] += usize::from(is_tight);
        }
    }
    counts
}

/// Checks values, and best moves where there are choices, on `count` random games.
fn check_games(seed: u64, count: usize, shape: Shape, quantity: Quantity) {
    let (mut rng, mut tight, mut bounds) = (Rng::with_seed(seed), 0, 0);
    for round in 0..count {
        let sample = Sample::random(&mut rng, shape);
        let engine = [Engine::Compiled, Engine::Plain][round % 2];
        let mut chance = sample.chance(quantity, Format::Exact, engine);
        let expected = sample.best_values(quantity);
        for (at, expected) in expected.iter().enumerate() {
            let found = chance.value(&position(at), Player::Alice).map_err(|error| error.kind());
            let endless = match quantity {
                Quantity::Length => Ok(Estimate::Infinite),
                _ => Err(ErrorKind::BadInput),
            };
            let expected = expected.clone().map_or(endless, |value| Ok(Estimate::Exact(value)));
            assert_eq!(found, expected, "x={at}\n{}", sample.text());
        }
        if shape.choices > 1 {
            let secured = sample.secured(&sample.advised(&mut chance), quantity);
            assert_eq!(secured, expected, "{}", sample.text());
        }
        let counts = check_methods(&sample, &chance, &expected);
        (tight, bounds) = (tight + counts[0], bounds + counts[1]);
    }
    assert!(tight * 10 > bounds * 8, "only {tight} of {bounds} bounds are tight");
}

const CHAINS: Shape = Shape { size: 7, choices: 1, acyclic: false, scored: false };

#[test]
fn chains_agree_with_dense_elimination() {
    check_games(1, 60, CHAINS, Quantity::Probability);
    check_games(2, 60, CHAINS, Quantity::Length);
    check_games(3, 60, Shape { scored: true, ..CHAINS }, Quantity::Score);
}

#[test]
fn games_with_choices_agree_with_trying_all_strategies() {
    check_games(4, 150, Shape { size: 4, choices: 2, ..CHAINS }, Quantity::Probability);
}

/// Every move may end the game, but seldom does, so plain sweeps would take thousands of rounds.
/// Without leaps, little more than a quarter of these games get tight bounds.
#[test]
fn leaps_keep_the_bounds_true_and_narrow_them_early() {
    let (mut rng, mut tight, rounds) = (Rng::with_seed(9), 0, 300);
    for _ in 0..rounds {
        let mut sample = Sample::random(&mut rng, Shape { size: 8, choices: 3, ..CHAINS });
        let size = sample.moves.len();
        for throws in sample.moves.iter_mut().flatten() {
            for throw in throws.iter_mut() {
                (throw.weight, throw.to) = (rng.u64(10..100), rng.usize(..size));
            }
            throws.push(Throw { weight: 1, to: size + rng.usize(..2), again: true, score: 0 });
        }
        let chance = sample.chance(Quantity::Probability, Format::Exact, Engine::Compiled);
        let Reach::Whole(whole) = &chance.reach else { panic!("a small game is visited whole") };
        let (model, ticker) = (&whole.evaluator.model, &mut Budget::new().ticker());
        let mut fractions = Fractions::new(model);
        let mut scales: [Box<dyn AnyBounds>; 3] = [
            Box::new(Bounds::new(model, Floats, rng.usize(1..60))),
            Box::new(Bounds::new(model, Fixed { bits: 70 }, rng.usize(1..60))),
            Box::new(Bounds::new(model, Floats, 300)),
        ];
        let mut width = Fraction::ONE;
        for bounds in &mut scales {
            for state in (FIRST_NODE..).take(size) {
                let exact = fractions.value(model, state, None, u64::MAX, ticker).unwrap();
                let [low, high] = bounds.interval(model, state, ticker).unwrap().unwrap();
                assert!(low <= exact && exact <= high, "{}", sample.text());
                width = high - low;
            }
        }
        tight += usize::from(width < ratio(Int::ONE, Int::ONE << 30));
    }
    assert!(tight * 10 > rounds * 4, "only {tight} of {rounds} games have tight bounds");
}

#[test]
fn acyclic_scores_agree_with_trying_all_strategies() {
    check_games(5, 40, Shape { size: 3, choices: 3, acyclic: true, scored: true }, Quantity::Score);
}

#[test]
fn residues_are_those_of_the_fractions_even_when_pivots_vanish() {
    let (mut rng, mut in_the_ring, mut by_fraction) = (Rng::with_seed(6), 0, 0);
    for _ in 0..100 {
        let sample = Sample::random(&mut rng, CHAINS);
        let quantity = [Quantity::Probability, Quantity::Length][rng.usize(..2)];
        let modulus =
            Int::from([1u128, 2, 7, 11, 13, 143, 998_244_353, (1 << 89) - 1][rng.usize(..8)]);
        let mut chance = sample.chance(quantity, Format::Modulo(modulus.clone()), Engine::Compiled);
        for (at, expected) in sample.best_values(quantity).into_iter().enumerate() {
            match chance.value(&position(at), Player::Alice).unwrap() {
                Estimate::Residue(found) => {
                    assert_eq!(found, residue(&expected.unwrap(), &modulus).unwrap());
                    in_the_ring += 1;
                }
                found => {
                    by_fraction += usize::from(expected.is_some());
                    assert_eq!(found, expected.map_or(Estimate::Infinite, Estimate::Exact));
                }
            }
        }
    }
    assert!(in_the_ring > 50 && by_fraction > 20, "{in_the_ring} {by_fraction}");
}

#[test]
fn the_ways_of_not_winning_agree_with_dense_elimination() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..80 {
        let sample = Sample::random(&mut rng, CHAINS);
        let mut chance = sample.chance(Quantity::Probability, Format::Exact, Engine::Compiled);
        let [win, lose, draw] = [Outcome::Win, Outcome::Lose, Outcome::Draw]
            .map(|outcome| sample.chance_of(&vec![0; sample.states()], outcome)[0].clone());
        let never = Fraction::ONE - win - &lose - &draw;
        let expected = [(Miss::Lose, lose), (Miss::Draw, draw), (Miss::Never, never)]
            .into_iter()
            .filter(|(miss, value)| *miss == Miss::Lose || !value.is_zero())
            .map(|(miss, value)| (miss, Estimate::Exact(value)));
        let found = chance.misses(&position(0), Player::Alice, &Budget::new()).unwrap();
        assert_eq!(found, expected.collect::<Vec<_>>(), "{}", sample.text());
    }
}

/// Large enough for sweeps, lifting and values on demand, which the small games never need.
#[test]
fn large_components_agree_with_dense_elimination() {
    let mut rng = Rng::with_seed(8);
    for (quantity, spread) in [(Quantity::Probability, 2), (Quantity::Score, 70)] {
        let size: usize = 70;
        let mut throw = |to: usize| Throw {
            weight: rng.u64(1..4),
            to,
            again: rng.bool(),
            score: rng.i64(-9..=9),
        };
        let moves = (0..size).map(|from| {
            let near = (0..6).map(|step| (from + 1 + step * step * (from + 3) % spread) % size);
            let end = (from % 9 == 0).then_some(size + from % 2);
            vec![near.chain([from.saturating_sub(1)]).chain(end).map(&mut throw).collect()]
        });
        let sample = Sample { moves: moves.collect(), solo: false, scored: true };
        let expected = sample.best_values(quantity);
        assert!(denominator(expected[0].as_ref().unwrap()) > Int::from(u64::MAX));
        let chance = sample.chance(quantity, Format::Exact, Engine::Compiled);
        assert_eq!(check_methods(&sample, &chance, &expected), [2 * size; 2]);
    }
}
