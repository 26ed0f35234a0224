//! The moves of laws, against search.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::*;
use crate::budget::Budget;
use crate::exact::Int;
use crate::prove::Periodicity;
use crate::prove::fixtures::{LAWS, PIECE, law, proof, scope, small_settings};
use crate::rules::{Effect, Interpreter, Move, Quantity, Value};
use crate::search::{Engine, Search, identity};

fn results(moves: impl IntoIterator<Item = Move>) -> FxHashSet<Effect> {
    moves.into_iter().map(|found| identity(&found.effect)).collect()
}

#[test]
fn good_moves_are_those_that_search_finds() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::new());
    let has_moves = |claim: &str| {
        !claim.contains("when") && !claim.starts_with("length") && !claim.starts_with("score")
    };
    for (game, text) in LAWS.iter().filter(|(_, claim)| has_moves(claim)) {
        let scope = scope(game);
        let (rules, claim) = (&scope.rules, scope.rules.claim(text).unwrap());
        let Some(law) = Law::of_claim(&proof(&scope, text)) else { continue };
        // A second divisor leaves no automaton. The next test has such a law.
        let Ok(moves) = Moves::new(&law, &budget) else {
            assert!(text.contains("(l + r) / l"), "{game}");
            continue;
        };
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
fn a_move_is_found_inside_a_long_range_without_an_automaton() {
    let game = "param l >= 1, r >= l; state n; move n - t for t in l..r";
    let law = Arc::new(law(&scope(game), "grundy == n % (l + r) / l"));
    let (mut guide, l) = (Guide::new(&law, &Budget::new()), Int::from(10).pow(15));
    let setting = [l.clone(), &l * 9, &l * 27 + 5].map(Value::Int);
    for wanted in 0..7 {
        let found = guide.best_move(&setting, Player::Alice, &Aim::Grundy(wanted.into())).unwrap();
        assert_eq!(found.unwrap().effect.pieces()[0][0].int() / &l, Int::from(20 + wanted));
    }
}

#[test]
fn moves_are_found_at_any_size() {
    let (budget, googol) = (Budget::new(), Int::from(10).pow(100));
    let moves = |game, claim, setting: &[Int], wanted: u8| {
        let setting: Vec<Value> = setting.iter().cloned().map(Value::Int).collect();
        let moves = Moves::new(&law(&scope(game), claim), &budget).unwrap();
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
    let law = law(&scope("bash"), "lose iff true when n % (k + 1) == 0");
    assert!(Moves::new(&law, &Budget::new()).is_err());
}

/// Follows the law's best moves from a win against replies that stall, and counts the moves.
fn moves_to_win(law: Law, mut setting: Vec<Value>) -> usize {
    let budget = Budget::new();
    let rules = law.scope.rules.clone();
    let mut guide = Guide::new(&Arc::new(law), &budget);
    let mut search = Search::new(&rules, &setting, Engine::Compiled, &budget);
    let mut mover = Player::Alice;
    for count in 0..200 {
        let parts = [rules.position_of(&setting)];
        let Some(stalling) = search.best_move(&parts, mover, Quantity::Length).unwrap() else {
            return count;
        };
        let made = match mover {
            Player::Alice => {
                guide.best_move(&setting, mover, &Aim::Outcome(Outcome::Win)).unwrap().unwrap()
            }
            Player::Bob => stalling.action,
        };
        let Effect::Go { to, again, .. } = made.effect else { unreachable!("no move ends it") };
        setting = rules.setting_at(&setting, &to);
        mover = rules.next_mover(mover, again);
    }
    panic!("the best moves go round in a circle at {setting:?}")
}

#[test]
fn best_moves_win_in_the_end_where_play_can_cycle() {
    let budget = Budget::new();
    for (game, start, moves) in [
        ("state n; solo; win if n == 0; move n; move n - 1", 30, 30),
        ("state n; move again n if n % 3 != 0; move n - 1; move n - 2", 31, 21),
        ("state n; solo; win if n == 0; move 20 if n == 2; move 2 if n > 2; move n - 1", 20, 3),
    ] {
        let mut periodicity = Periodicity::of(&scope(game), Quantity::Outcome, &budget).unwrap();
        let law = periodicity.prove(1 << 10, &budget).unwrap().unwrap();
        assert_eq!(moves_to_win(law, vec![start.into()]), moves, "{game}");
    }
}
