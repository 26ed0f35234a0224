//! Every method against dense elimination under every pair of strategies, on small random games.

use fastrand::Rng;

use super::bounds::{AnyBounds, Bounds};
use super::fractions::Fractions;
use super::samples::{Sample, Shape, Throw, position};
use super::scale::{Fixed, Floats};
use super::*;
use crate::error::ErrorKind;
use crate::exact::format::residue;
use crate::exact::modular::{denominator, ratio};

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

fn shown(value: Fraction, quantity: Quantity) -> Fraction {
    if quantity == Quantity::Length { -value } else { value }
}

/// Checks values, and best moves where there are choices, on `count` random games.
/// Returns how many positions had a finite value, and how many had one without a bound.
fn check_games(seed: u64, count: usize, shape: Shape, quantity: Quantity) -> [usize; 2] {
    let mut rng = Rng::with_seed(seed);
    let [mut tight, mut bounds, mut finite, mut infinite] = [0; 4];
    for round in 0..count {
        let sample = Sample::random(&mut rng, shape);
        let engine = [Engine::Compiled, Engine::Plain][round % 2];
        let mut chance = sample.chance(quantity, Format::Exact, engine);
        let mut expected = sample.best_values(quantity);
        let exceptions = match quantity {
            Quantity::Score if sample.solo => {
                sample.unbounded(&expected.iter().map(Option::is_some).collect::<Vec<_>>())
            }
            Quantity::Score => sample.may_not_end(),
            _ => vec![false; expected.len()],
        };
        for (at, expected) in expected.iter_mut().enumerate() {
            let found = chance.value(&position(at), Player::Alice).map_err(|error| error.kind());
            expected.take_if(|_| exceptions[at]);
            let wanted = match expected {
                Some(value) => Ok(Estimate::Exact(shown(value.clone(), quantity))),
                None if quantity == Quantity::Length => Ok(Estimate::Infinite),
                None if !sample.solo => Err(ErrorKind::BadInput),
                None if exceptions[at] => Ok(Estimate::Infinite),
                None => Ok(Estimate::None),
            };
            assert_eq!(found, wanted, "x={at}\n{}", sample.text());
            finite += usize::from(expected.is_some());
            infinite += usize::from(sample.solo && exceptions[at]);
        }
        if shape.choices > 1 {
            let mut secured = sample.secured(&sample.advised(&mut chance), quantity);
            secured
                .iter_mut()
                .zip(exceptions)
                .for_each(|(value, is_out)| drop(value.take_if(|_| is_out)));
            assert_eq!(secured, expected, "{}", sample.text());
        }
        let counts = check_methods(&sample, &chance, &expected);
        tight += counts[0];
        bounds += counts[1];
    }
    assert!(tight * 10 > bounds * 8, "only {tight} of {bounds} bounds are tight");
    [finite, infinite]
}

const CHAINS: Shape = Shape { size: 7, choices: 1, acyclic: false, points: 0, solo: None };

#[test]
fn chains_agree_with_dense_elimination() {
    check_games(1, 60, CHAINS, Quantity::Probability);
    check_games(2, 60, CHAINS, Quantity::Length);
    check_games(3, 60, Shape { points: 9, ..CHAINS }, Quantity::Score);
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
    check_games(
        5,
        40,
        Shape { size: 3, choices: 3, acyclic: true, points: 9, solo: None },
        Quantity::Score,
    );
}

#[test]
fn best_play_with_cycles_agrees_with_trying_all_strategies() {
    let solo = Shape { size: 4, choices: 2, solo: Some(true), ..CHAINS };
    check_games(10, 100, solo, Quantity::Length);
    let [finite, infinite] = check_games(11, 400, Shape { points: 1, ..solo }, Quantity::Score);
    assert!(finite > 200 && infinite > 30, "{finite} {infinite}");
    let contested = Shape { size: 3, points: 9, solo: Some(false), ..solo };
    let [finite, _] = check_games(12, 80, contested, Quantity::Score);
    assert!(finite > 50, "{finite}");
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
            let expected = expected.map(|value| shown(value, quantity));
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
