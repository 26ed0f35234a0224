use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::exact::Int;
use crate::prove::conjecture::{Sampler, Size};
use crate::prove::{By, Prover, Tabulator};
use crate::rules::{Effect, Interpreter, Quantity, Rules, Value};
use crate::table::LOSE;

const NIM: &str = "state a: [nat]; move set(a, i, a[i] - t) for i in indices(a), t in 1..a[i]";
const MISERE: &str =
    "state a: [nat]; misere; move set(a, i, t) for i in indices(a), t in 0..a[i] - 1";
const STAIRS: &str = "state a: [nat]; move set(a, i, a[i] - t, i - 1, a[i - 1] + t) for i in 1..len(a) - 1, t in 1..a[i]";
const PAIRS: &str = "state a: [0..1]; move a[..i - 1] ++ a[i + 2..] for i in indices(a) if i + 1 < len(a) and a[i] != a[i + 1]";
const CUTS: &str = "state a: [1..]; move a[..i - 1] ++ [y, a[i] - y] ++ a[i + 1..] for i in indices(a), y in 1..a[i] - 1";
const MERGES: &str =
    "state a: [nat]; move a[..i - 1] ++ [a[i] + a[i + 1]] ++ a[i + 2..] for i in 0..len(a) - 2";
const LARGEST: &str =
    "state a: [1..]; move set(a, i, a[i] - 1) for i in indices(a) if a[i] == max(a)";
const GREEDY: &str =
    "state a: [nat]; lose if sum(a) == 0; move remove(a, i) for i in indices(a) if a[i] > 0";

const TRUE: [(&str, &str); 10] = [
    (NIM, "lose iff nimsum(a) == 0"),
    (NIM, "grundy == nimsum(sorted(a))"),
    (MISERE, "lose iff if max(a ++ [0]) <= 1 then sum(a) % 2 == 1 else nimsum(a) == 0"),
    (STAIRS, "lose iff nimsum([a[i] for i in indices(a) if i % 2 == 1]) == 0"),
    (PAIRS, "win iff min(count(a, 0), count(a, 1)) % 2 == 1"),
    (CUTS, "win iff (sum(a) - len(a)) % 2 == 1"),
    (MERGES, "win iff len(a) > 0 and len(a) % 2 == 0"),
    (MERGES, "win iff len(a) % 2 == 0 when len(a) > 0"),
    (LARGEST, "win iff sum([x - 1 for x in a]) % 2 == 1"),
    (GREEDY, "win iff len([x for x in a if x > 0]) % 2 == 1"),
];

const FALSE: [(&str, &str); 18] = [
    (NIM, "lose iff nimsum(a) == 0 and len(a) != 40"),
    (NIM, "lose iff nimsum(a) == 0 or sum(a) == 1e9 + 1"),
    (NIM, "lose iff nimsum(a) == 0 and max(a) >= 0"),
    (NIM, "lose iff nimsum(a) == 0 and min(a ++ [5000]) != 4000"),
    (NIM, "lose iff nimsum(even_places(a)) == 0"),
    (NIM, "grundy == sum(a)"),
    (NIM, "lose iff false when nimsum(a) != 1"),
    (NIM, "lose iff nimsum([x - 1 for x in a]) == 0"),
    (MISERE, "lose iff nimsum(a) == 0"),
    (
        MISERE,
        "lose iff if max(a ++ [0]) <= 1 then sum(a) % 2 == 1 or len(a) == 0 else nimsum(a) == 0",
    ),
    (STAIRS, "lose iff nimsum(even_places(a)) == 0"),
    (STAIRS, "lose iff nimsum(odd_places(reversed(a))) == 0"),
    (STAIRS, "lose iff nimsum(odd_places(a)) == 0 and len(a) != 1"),
    (PAIRS, "win iff count(a, 0) % 2 == 1"),
    (MERGES, "win iff len(a) % 2 == 0"),
    (CUTS, "win iff alternating_sum([x - 1 for x in a]) == 1"),
    // The claims reproduce themselves, but play need not end.
    (
        "state a: [nat]; move set(a, i, a[i] + 1) for i in indices(a)",
        "win iff len(a) > 0 and sum(a) % 2 == 1",
    ),
    (
        "state a: [0..1]; move set(a, i, 1 - a[i]) for i in indices(a)",
        "win iff len(a) > 0 and sum(a) % 2 == 1",
    ),
];

fn scope(text: &str) -> Scope {
    Scope::new(&Arc::new(Rules::parse("game", text).unwrap()))
}

fn patient() -> Budget {
    Budget::new().time(Duration::from_secs(600))
}

fn judgement(game: &str, claim: &str) -> Judgement {
    let scope = scope(game);
    Prover::new(&scope).prove(&scope.rules.claim(claim).unwrap(), &patient())
}

#[test]
fn true_claims_are_proved() {
    for (game, claim) in TRUE {
        let judgement = judgement(game, claim);
        assert!(matches!(judgement, Judgement::Proved(_)), "{game}: {claim}: {judgement:?}");
    }
}

#[test]
fn false_claims_are_not() {
    for (game, claim) in FALSE {
        assert!(matches!(judgement(game, claim), Judgement::Unknown(_)), "{game}: {claim}");
    }
}

#[test]
fn a_partisan_game_needs_the_right_claim_for_each_turn() {
    let scope = scope(
        "state a: [0..1]; move remove(a, i) for i in indices(a) if a[i] == (if alice then 1 else 0)",
    );
    let claim = |text: &str| scope.rules.claim(text).unwrap();
    let form = Form::Formula(claim("win iff count(a, 1) > count(a, 0)"));
    let establish = |by| {
        Prover::new(&scope).establish(Quantity::Outcome, form.clone(), by, &patient()).proved()
    };
    let [right, wrong] =
        ["win iff count(a, 0) > count(a, 1)", "win iff count(a, 0) >= count(a, 1)"].map(claim);
    assert_eq!(
        establish(By::BothTurns(&right)).unwrap().support()[0].claim_texts(),
        [right.text()]
    );
    assert!(establish(By::BothTurns(&wrong)).is_none() && establish(By::Induction).is_none());
}

#[test]
fn a_good_move_is_found_from_just_the_positions_that_search_wins() {
    let budget = &patient();
    for (game, claim) in TRUE {
        let scope = &scope(game);
        let claim = scope.rules.claim(claim).unwrap();
        let mut truth = Tabulator::new(&scope.rules, Quantity::Outcome, None, budget);
        let mut sampler = Sampler::new(scope, 1, budget);
        for _ in 0..25 {
            let setting = sampler.draw(Size { number: 4, length: 5, is_skewed: false }).unwrap();
            let moves =
                Interpreter::new(budget).moves(&scope.rules, &setting, scope.mover).unwrap();
            let mut loses = |setting: &[Value]| truth.cell(setting, scope.mover).unwrap() == LOSE;
            match good_move(scope, (&claim, None), &setting, &Int::ZERO, budget).unwrap() {
                Some(found) => {
                    assert!(
                        matches!(&found.effect, Effect::Go { to, .. } if loses(to)),
                        "{game} at {setting:?}"
                    );
                    assert!(moves.contains(&found));
                }
                None => assert!(moves.is_empty() || loses(&setting), "{game} at {setting:?}"),
            }
        }
    }
}
