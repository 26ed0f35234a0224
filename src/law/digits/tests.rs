//! Moves and learned automata against search.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::*;
use crate::budget::Budget;
use crate::exact::Int;
use crate::law::tabulate::Tabulator;
use crate::prove::Prover;
use crate::prove::tests::{LAWS, PIECE, proof, scope, small_settings};
use crate::rules::{Effect, Interpreter, Move, Quantity, Slot, Value};
use crate::search::{Engine, Search, identity};

fn results(moves: impl IntoIterator<Item = Move>) -> FxHashSet<Effect> {
    moves.into_iter().map(|found| identity(&found.effect)).collect()
}

#[test]
fn good_moves_are_those_that_search_finds() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::new());
    let has_moves = |claim: &str| !claim.contains("when") && !claim.starts_with("length");
    for (game, text) in LAWS.iter().filter(|(_, claim)| has_moves(claim)) {
        let scope = scope(game);
        let (rules, claim) = (&scope.rules, scope.rules.claim(text).unwrap());
        let moves = Moves::new(&proof(&scope, text), &budget).unwrap();
        for setting in small_settings(&scope, &claim, &mut rng, 16) {
            let mut search = Search::new(rules, &setting, Engine::Compiled, &budget);
            let (wanted, all) = (
                rng.u32(..4),
                Interpreter::new(&budget).moves(rules, &setting, scope.mover).unwrap(),
            );
            let expected = if claim.quantity() == Quantity::Grundy {
                let mut value = |found: &Move| match &found.effect {
                    Effect::Split(parts) => {
                        parts.iter().fold(0, |sum, part| sum ^ search.grundy(part).unwrap())
                    }
                    Effect::Go { to, .. } => search.grundy(to).unwrap(),
                    _ => unreachable!("the game has Grundy values"),
                };
                results(all.iter().filter(|found| value(found) == wanted).cloned())
            } else {
                let winning =
                    search.winning_moves(&[rules.position_of(&setting)], scope.mover, usize::MAX);
                results(winning.unwrap().1.into_iter().map(|found| found.action))
            };
            let (count, listed) =
                moves.from(&setting, &wanted.into(), usize::MAX, &budget).unwrap();
            for found in &listed {
                assert!(all.iter().any(
                    |legal| legal.line == found.line && identity(&legal.effect) == found.effect
                ));
            }
            assert_eq!(
                (count, results(listed)),
                (expected.len().into(), expected),
                "{game} at {setting:?}"
            );
        }
    }
}

#[test]
fn moves_are_found_at_any_size() {
    let (budget, googol) = (Budget::new(), Int::from(10).pow(100));
    let moves = |game, claim, setting: &[Int], wanted: u8| {
        let setting: Vec<Value> = setting.iter().cloned().map(Value::Int).collect();
        let moves = Moves::new(&proof(&scope(game), claim), &budget).unwrap();
        moves.from(&setting, &wanted.into(), 1, &budget).unwrap()
    };
    let (count, listed) =
        moves("bash", "grundy == n % (k + 1)", &[&googol - 1, &googol * 3 + 7], 2);
    let to = vec![Value::Int(&googol * 3 + 2)];
    assert_eq!(
        (count, &listed[0].effect),
        (Int::ONE, &Effect::Go { to, again: false, score: Int::ZERO })
    );
    let odd_amounts = "state n; move n - t for t in 1..n if t % 2 == 1";
    assert_eq!(moves(odd_amounts, "lose iff n % 2 == 0", &[&googol + 1], 0).0, &googol / 2 + 1);
    assert_eq!(moves("piece", PIECE, &[googol.clone(), 1.into(), googol.clone()], 0).0, Int::ONE);
}

#[test]
fn a_law_of_some_positions_gives_no_moves() {
    let proof = proof(&scope("bash"), "lose iff true when n % (k + 1) == 0");
    assert!(Moves::new(&proof, &Budget::new()).is_err());
}

#[test]
fn learned_automata_agree_with_search_beyond_their_table() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::new());
    for (game, quantity, size) in [
        ("subtraction", Quantity::Grundy, 9000),
        ("halve", Quantity::Grundy, 9000),
        ("state n; lose if n == 0; move n - 1; move n / 3", Quantity::Outcome, 9000),
        ("fibonacci-nim", Quantity::Outcome, 150),
        ("wythoff", Quantity::Outcome, 100),
        ("state a, b; where a != b; move (a - 1, b); move (a, b - 2)", Quantity::Outcome, 0),
    ] {
        let mut scope = scope(game);
        scope.rules.state.iter().for_each(|&at| scope.slots[at] = Slot::Free);
        let mut tabulator = Tabulator::new(&scope.rules, quantity, None, &budget);
        let mut table = |free: &[u64]| {
            let free: Vec<Value> = free.iter().map(|&n| Value::Int(n.into())).collect();
            let setting = scope.setting(&free, &mut tabulator.interpreter)?;
            tabulator.cell(&setting, scope.mover)
        };
        let learned = learn(&Prover::new(&scope), quantity, &mut table, 1 << 14, &budget).unwrap();
        let (machine, _) = learned.expect(game);
        for _ in 0..size.min(100) {
            let free: Vec<u64> = scope.free().iter().map(|_| rng.u64(..size)).collect();
            let numbers: Vec<Int> = free.iter().map(|&n| n.into()).collect();
            assert_eq!(machine.value(&numbers), table(&free).unwrap(), "{game} at {free:?}");
        }
    }
}

#[test]
fn an_automaton_that_only_fits_the_table_is_not_a_law() {
    let (scope, budget) = (scope("state n; lose if n == 10**9 + 1; move n - 1"), Budget::new());
    let mut table = |free: &[u64]| Ok((free[0] % 2) as u32);
    assert!(
        learn(&Prover::new(&scope), Quantity::Outcome, &mut table, 1 << 10, &budget)
            .unwrap()
            .is_none()
    );
}
