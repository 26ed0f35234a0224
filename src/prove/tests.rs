//! True laws are proved, false ones are refuted where search agrees, and traps are avoided.

use fastrand::Rng;

use super::fixtures::{LAWS, is_about, is_true_at, judge, law, proof, scope, small_settings};
use super::*;
use crate::budget::Budget;
use crate::law::{Form, Period};
use crate::rules::{Domain, Quantity, Scope, Slot, Value};

fn counterexample(scope: &Scope, claim: &str) -> String {
    match judge(scope, claim) {
        Judgement::Refuted(found) => scope.rules.show_setting(&found.setting),
        other => panic!("{claim}: {other:?}"),
    }
}

/// Proofs that cannot refute: with cycles, by cases, and from a narrower and a wider game.
const ONLY_PROVED: &[(&str, &str)] = &[
    (
        "state n, mine, yours; move (n - t, yours, mine) for t in 1..2; move (n + 1, yours, mine - 1)",
        "lose iff n % 3 == 0",
    ),
    ("state n; move n - t for t in 2..3; move n if n == 1", "win iff n % 5 in [2, 3]"),
    ("state n; solo; win if n == 0; move n - 2; move n", "win iff n % 2 == 0"),
    (
        "param b >= 2; state n; move n - t for t in [1, b, b + 1]",
        "lose iff if b % 2 == 0 then n % 2 == 0 and n % (2 * b) < b else n % (2 * b + 1) < b and n % (2 * b + 1) % 2 == 0",
    ),
    (
        "param a >= 1, b >= a + 1; state n; move n - a; move n - b",
        "lose iff n % (a + b) < b and n % (a + b) % (2 * a) < a",
    ),
    (
        "state n; move n - n / 10**i % 10 for i in 0..18 if n / 10**i % 10 > 0",
        "lose iff n % 10 == 0",
    ),
    ("state n; move n - d for d in digits(n, 7) if d > 0", "lose iff n % 7 == 0"),
    ("state n >= 1; move n - d for d in divisors(n) if d < n", "lose iff n % 2 == 1"),
    ("state n; move n - p for p in 1..n if p == 1 or is_prime(p)", "grundy == n % 4"),
    ("state n; move n - t for t in 1..n if gcd(t, n) == 1", "lose iff n % 2 == 0"),
];

#[test]
fn wider_proofs_accept_true_laws_and_no_changed_ones() {
    let mut rng = Rng::with_seed(3);
    for (game, claim) in ONLY_PROVED {
        let scope = scope(game);
        proof(&scope, claim);
        let parsed = scope.rules.claim(claim).unwrap();
        for setting in small_settings(&scope, &parsed, &mut rng, 30) {
            assert!(is_true_at(&scope, &parsed, &setting), "{game} at {setting:?}");
        }
        for (at, digit) in claim.match_indices(['0', '1', '2', '3', '4']) {
            let larger = digit.parse::<u8>().unwrap() + 1;
            check(&scope, &format!("{}{larger}{}", &claim[..at], &claim[at + 1..]), &mut rng, 30);
        }
    }
}

/// Holds the judgement against search, and says whether it was `Proved`, `Refuted` or neither.
/// Memory is short, since the automata of a false claim can be huge.
fn check(scope: &Scope, text: &str, rng: &mut Rng, size: i64) -> Option<bool> {
    let claim = scope.rules.claim(text).unwrap();
    let context = format!("{}: {text}", scope.rules.source.text);
    match Prover::new(scope).prove(&claim, &Budget::new().memory(1 << 20)) {
        Judgement::Proved(_) => {
            for setting in small_settings(scope, &claim, rng, size) {
                assert!(is_true_at(scope, &claim, &setting), "{context} at {setting:?}");
            }
            Some(true)
        }
        Judgement::Refuted(Counterexample { setting, .. }) => {
            assert!(is_about(scope, &claim, &setting), "{context} at {setting:?}");
            assert!(!is_true_at(scope, &claim, &setting), "{context} at {setting:?}");
            Some(false)
        }
        Judgement::Unknown(_) => None,
    }
}

#[test]
fn true_laws_are_proved() {
    let mut rng = Rng::with_seed(1);
    for (game, claim) in LAWS {
        let scope = scope(game);
        proof(&scope, claim);
        let claim = scope.rules.claim(claim).unwrap();
        for setting in small_settings(&scope, &claim, &mut rng, 9) {
            assert!(is_true_at(&scope, &claim, &setting), "{game} at {setting:?}");
        }
    }
}

#[test]
fn a_law_that_is_wrong_in_one_position_is_refuted_there() {
    for (game, claim) in LAWS.iter().filter(|(_, claim)| !claim.contains("when")) {
        let scope = scope_of(&scope(game), &scope(game).rules.claim(claim).unwrap());
        let (mut pins, mut shown) = (Vec::new(), Vec::new());
        for (at, value) in scope.free().into_iter().zip(5..) {
            let variable = &scope.rules.variables[at];
            let value =
                if variable.domain == Domain::Bool { "true".to_owned() } else { value.to_string() };
            pins.push(format!("{} == {value}", variable.name));
            shown.push(format!("{}={value}", variable.name));
        }
        let altered = match (claim.split_once(" iff "), claim.split_once(" == ")) {
            (Some((head, formula)), _) => {
                format!("{head} iff ({formula}) != ({})", pins.join(" and "))
            }
            (_, Some((head, formula))) => {
                format!("{head} == ({formula}) + (if {} then 2 else 0)", pins.join(" and "))
            }
            _ => unreachable!(),
        };
        assert!(counterexample(&scope, &altered).ends_with(&shown.join(" ")), "{altered}");
    }
}

#[test]
fn laws_with_a_changed_constant_are_judged_as_search_would() {
    let (mut rng, mut refuted) = (Rng::with_seed(2), 0);
    for (game, claim) in &LAWS[1..] {
        for (at, digit) in claim.match_indices(['0', '1', '2', '3']) {
            let larger = digit.parse::<u8>().unwrap() + 1;
            let altered = format!("{}{larger}{}", &claim[..at], &claim[at + 1..]);
            refuted += usize::from(check(&scope(game), &altered, &mut rng, 9) == Some(false));
        }
    }
    assert!(refuted >= 50, "{refuted}");
}

/// A game on one heap whose rules repeat with a small period, from a small heap on.
fn random_game(rng: &mut Rng) -> String {
    let mut lines = vec![format!("state n >= {}", rng.u8(..2))];
    let condition = |rng: &mut Rng| match rng.u8(..3) {
        0 => format!("n % {} == {}", rng.u8(2..4), rng.u8(..2)),
        1 => format!("n == {}", rng.u8(..9)),
        _ => format!("n < {}", rng.u8(..6)),
    };
    for line in
        ["misere", "solo", "where not (@)", "lose if @", "win if @", "draw if @", "bob wins if @"]
    {
        if rng.u8(..7) == 0 {
            lines.push(line.replace('@', &condition(rng)));
        }
    }
    for _ in 0..rng.u8(1..4) {
        let step = rng.u8(1..5);
        lines.push(match rng.u8(..9) {
            0 => format!("move again n - {step} if {}", condition(rng)),
            1 => format!("move {} if {}", ["win", "lose", "draw"][rng.usize(..3)], condition(rng)),
            2 => format!("move n - {step} if alice"),
            3 => format!("move n - t for t in {step}..(if {} then 2 else 4)", condition(rng)),
            4 => format!("move if {} then n - 1 else n - {step}", condition(rng)),
            _ => format!("move n - {step}"),
        });
    }
    lines.join("\n")
}

/// The claims are periods fitted to too few heaps, so that some are true and some are not.
#[test]
fn random_games_are_judged_as_search_would() {
    let (mut rng, mut tally) = (Rng::with_seed(3), [0; 2]);
    for _ in 0..150 {
        let scope = scope(&random_game(&mut rng));
        let (head, period) = (rng.usize(8..14), [2, 4, 6, 12][rng.usize(..4)]);
        let outcome = ["win", "lose"][rng.usize(..2)];
        let always = scope.rules.claim(&format!("{outcome} iff true")).unwrap();
        let holds = |n: usize| {
            let setting = [Value::from(n as i64)];
            is_about(&scope, &always, &setting) && is_true_at(&scope, &always, &setting)
        };
        let table: Vec<bool> = (0..head + period).map(holds).collect();
        let claim = format!(
            "{outcome} iff {table:?}[if n < {head} then n else {head} + (n - {head}) % {period}]"
        );
        if let Some(proved) = check(&scope, &claim, &mut rng, 400) {
            tally[usize::from(proved)] += 1;
        }
    }
    assert!(tally.iter().all(|&count| count >= 20), "{tally:?}");
}

/// A game on two heaps with a parameter.
fn random_pair_game(rng: &mut Rng) -> String {
    let head = ["", "", "misere", "where a <= b + k", "lose if a == k", "win if b == 0"];
    let moves = [
        "(a - t, b) for t in 1..k",
        "(a, b - t) for t in 1..k",
        "(a - t, b) for t in 1..a",
        "(a - k, b - 1)",
        "(a - 1, b)",
        "(a, b - 1)",
        "(b, a - 1)",
        "(a - 1, b + 1)",
        "(a, b - k) if a % 2 == 0",
        "(a - a % (k + 1) - 1, b)",
        "(a / 2, b) if a > 0",
    ];
    let moves = (0..rng.u8(1..3)).map(|_| format!("move {}\n", moves[rng.usize(..moves.len())]));
    let moves: String = moves.collect();
    format!("param k >= 1\nstate a, b\n{}\n{moves}", head[rng.usize(..head.len())])
}

/// A claim with `when` is often true, and is false in ways that small positions do not show.
#[test]
fn random_claims_with_a_parameter_are_judged_as_search_would() {
    let formulas = [
        "a % (k + 1) == 0",
        "b % (k + 1) == 0",
        "a % (k + 1) == b % (k + 1)",
        "a % 2 == 0",
        "a == 0",
        "(a + b) % 2 == 0",
        "a / (k + 1) % 2 == 0",
        "min(a / k, b) % 2 == 0",
        "b % (k + 1) == 1",
    ];
    let regions = ["true", "a == 0", "b == 0", "k == 1", "a + b < 2", "a < k", "a > 20"];
    let (mut rng, mut tally) = (Rng::with_seed(4), [0; 2]);
    for _ in 0..80 {
        let scope = scope(&random_pair_game(&mut rng));
        let (formula, region) = (rng.choice(formulas).unwrap(), rng.choice(regions).unwrap());
        if let Some(proved) =
            check(&scope, &format!("lose iff {formula} when {region}"), &mut rng, 5)
        {
            tally[usize::from(proved)] += 1;
        }
    }
    assert!(tally.iter().all(|&count| count >= 5), "{tally:?}");
}

#[test]
fn counterexamples_are_true_at_any_size() {
    for (game, claim, expected) in [
        ("nim", "lose iff n == 0 or n == 10**15", "n=1000000000000000"),
        ("nim", "grundy == n % 2**64", "n=18446744073709551616"),
        (
            "param k >= 1; state n; move n - t for t in 1..n",
            "lose iff n % (k + 1) == 0 and n / (k + 1) % 3 == 0",
            "k=1 n=6",
        ),
        (
            "state n; lose if n == 10**12; move n - t for t in 1..2",
            "lose iff n % 3 == 0",
            "n=1000000000000",
        ),
        ("state n; where n != 10**9; move n - 1", "lose iff n % 2 == 0", "n=1000000001"),
        ("state n >= -3; move n - 1", "lose iff n % 2 == 1 and n > -3", "n=-3"),
        ("state n; move n - t for t in 2..1", "lose iff n < 7", "n=7"),
        (
            "param k = 2; state n; move n - t for t in 1..k",
            "lose iff n % 3 == 0 when k == 1",
            "k=1 n=2",
        ),
        ("state n in 0..10**12; move n + 1", "lose iff n % 2 == 1", "n=1000000000000"),
    ] {
        assert_eq!(counterexample(&scope(game), claim), expected, "{claim}");
    }
}

#[test]
fn what_is_out_of_reach_is_not_judged() {
    for (game, claim, reason) in [
        ("state n; move n - 1; move n + 1", "lose iff n % 2 == 0", "for ever"),
        ("state n; move n + 1", "lose iff n % 2 == 0", "for ever"),
        ("state n: int; move n - 1", "lose iff n % 2 == 0", "for ever"),
        ("state n; move n if n == 10**9; move n - 1", "lose iff n % 2 == 0", "for ever"),
        ("param k; state n; move n - k", "lose iff k > 0 and n < k", "for ever"),
        ("state n; move split [n, 0] if n > 0", "grundy == min(n, 1)", "for ever"),
        (
            "state n; move n - 1 if n != 10**9 or 1 / 0 == 0",
            "lose iff n % 2 == 0",
            "error at n=1000000000",
        ),
        ("state n; where [true][n / 10**9]; move n - 1", "lose iff n % 2 == 0", "error"),
        ("state n; move n - 1", "lose iff n % 2 == 0 or ctz(10**9 - n) < 0", "error"),
        ("state n; move n - 1", "lose iff true when n < 0", "no legal position"),
        (
            "param k >= 1; state n in 0..10**9; move n - t for t in 1..k; move n + 1 if n == 10**9",
            "lose iff n % (k + 1) == 0",
            "too large",
        ),
        ("squares", "lose iff n % 5 == 0", "isqrt(n)"),
        ("euclid", "lose iff a == 0", "beyond the prover"),
        ("kayles", "lose iff n == 0", "Grundy"),
        ("removal", "lose iff true", "scores"),
        (
            "state n; move n - t for t in [1, 3, 4]",
            "lose iff true when n % 7 == 0",
            "does not extend",
        ),
    ] {
        let judgement = judge(&scope(game), claim);
        assert!(
            matches!(&judgement, Judgement::Unknown(why) if why.contains(reason)),
            "{game}: {judgement:?}"
        );
    }
}

#[test]
fn a_huge_fixed_parameter_is_lifted() {
    for (game, claim) in &LAWS[..5] {
        let mut scope = scope(game);
        scope.slots[0] = Slot::Fixed(999_999_999.into());
        assert!(proof(&scope, claim).lines().concat().contains("by 1000000000"));
    }
}

#[test]
fn claims_are_deduced_from_a_wider_law() {
    for (game, law, claim, expected) in [
        (
            "fibonacci-nim",
            "lose iff n == 0 or limit < low_fib(n)",
            "lose iff n == low_fib(n)",
            Some(true),
        ),
        ("fibonacci-nim", "lose iff n == 0 or limit < low_fib(n)", "win iff n > 3", Some(false)),
        ("mock-turtles", "grundy == 2 * n + 1 - popcount(n) % 2", "win iff true", Some(true)),
        ("bash", "grundy == n % (k + 1)", "grundy == 0 when n == 2 * k + 2", Some(true)),
        ("bash", "lose iff n % 3 == 0 when k == 2", "lose iff n % 3 == 0", None),
        ("bash", "lose iff n % (k + 1) == 0", "grundy == n % (k + 1)", None),
        (
            "state n; draw if n == 1; move n - t for t in 2..3",
            "lose iff n % 5 == 0",
            "win iff n % 5 != 0",
            None,
        ),
    ] {
        let scope = scope(game);
        let claim = scope.rules.claim(claim).unwrap();
        let found = match Prover::new(&scope).deduce(&proof(&scope, law), &claim, &Budget::new()) {
            Judgement::Proved(_) => Some(true),
            Judgement::Refuted(wrong) => Some(is_true_at(&scope, &claim, &wrong.setting)),
            Judgement::Unknown(_) => None,
        };
        assert_eq!(found, expected, "{claim:?}");
    }
}

/// Every odd position is drawn by endless play.
const ENDLESS: &str = "state n in 0..20; move n - 2; move n if n % 4 == 1";

fn establish(game: &str, claims: &[&str], by: By<'_>) -> Judgement<Law> {
    let scope = scope(game);
    let claim = |at: usize| scope.rules.claim(claims[at]).unwrap();
    let form = match claims.len() {
        1 => Form::Formula(claim(0)),
        _ => Form::WithDraws { lose: claim(0), win: claim(1) },
    };
    Prover::new(&scope).establish(Quantity::Outcome, form, by, &Budget::new())
}

#[test]
fn a_true_claim_about_losses_is_no_law_where_there_are_draws() {
    let lose = "lose iff n % 4 == 0";
    let scope = scope(ENDLESS);
    let claim = scope.rules.claim(lose).unwrap();
    let judgement = Exhaustion::new(&scope, &claim).advance(usize::MAX, &Budget::new());
    assert!(Law::of_claim(&judgement.unwrap().unwrap().proved().unwrap()).is_none());

    assert!(matches!(establish(ENDLESS, &[lose], By::Exhaustion), Judgement::Refuted(_)));
    assert!(establish(ENDLESS, &[lose, "win iff n % 4 == 2"], By::Exhaustion).proved().is_some());
    let by_a_line = "state n; draw if n == 1; move n - 2";
    assert!(matches!(establish(by_a_line, &[lose], By::Induction), Judgement::Refuted(_)));
    assert!(establish(by_a_line, &[lose, "win iff n % 4 == 2"], By::Induction).proved().is_some());
}

#[test]
fn a_claim_deduced_from_a_law_with_draws_is_a_law_only_where_there_are_none() {
    let budget = Budget::new();
    let scope = scope("state n; move n - 2; move n if n % 4 == 1");
    let mut periodicity = Periodicity::of(&scope, Quantity::Outcome, &budget).unwrap();
    let known = periodicity.prove(1 << 10, &budget).unwrap().unwrap();
    let law = |claim: &str| {
        let judgement =
            Prover::new(&scope).infer(&known, &scope.rules.claim(claim).unwrap(), &budget);
        Law::of_claim(&judgement.proved().unwrap())
    };
    assert!(law("lose iff n % 4 == 0").is_none());
    assert!(law("lose iff n % 4 == 0 when n % 2 == 0").is_some());
}

#[test]
fn a_period_is_checked_as_well_as_the_claim_that_comes_with_it() {
    let budget = Budget::new();
    let scope = scope("state n; move n - 1; move n - 2");
    let law = law(&scope, "grundy == n % 3");
    let restated = |first, cycle: &[u32], claim: &str| {
        let period =
            Period { variable: 0, first, head: Vec::new(), cycle: cycle.into(), saltus: 0 };
        law.restated(Form::Period(period, scope.rules.claim(claim).ok()), &budget).is_some()
    };
    assert!(restated(0, &[0, 1, 2], "grundy == (n + 3) % 3"));
    assert!(!restated(0, &[0, 1, 2], "grundy == n % 2"));
    assert!(!restated(0, &[0, 1], "grundy == n % 3"));
    assert!(!restated(3, &[0, 1, 2], "grundy == n % 3"));
}
