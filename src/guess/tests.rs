use std::sync::Arc;

use fastrand::Rng;

use super::miss::Miss;
use super::verifier::Verifier;
use super::*;
use crate::budget::Budget;
use crate::law::Form;
use crate::prove::{Aim, Guide, Law, Periodicity, Request};
use crate::rules::{Interpreter, Player, Quantity, Rules, Scope, Value, library};
use crate::search::{Engine, Search, identity};
use crate::table;

const PROOF: Goal = Goal { formula: false, conjecture: false };

/// Time enough for a slow machine and an unoptimised build.
fn patient() -> Budget {
    Budget::new().time(std::time::Duration::from_secs(3600))
}

fn scope(text: &str) -> Scope {
    Scope::new(&Arc::new(Rules::parse("test", text).unwrap()))
}

/// Holds a law against the plain search at these values of the free variables.
fn assert_agrees(law: &Law, asked: &Scope, points: impl Iterator<Item = Vec<i64>>) {
    let (rules, budget) = (&asked.rules, Budget::new());
    let (mut interpreter, mut search) = (Interpreter::new(&budget), None);
    for point in points {
        let free: Vec<Value> = point.iter().map(|&n| n.into()).collect();
        let setting = asked.setting(&free, &mut interpreter).unwrap();
        if !interpreter.is_legal(rules, &setting).unwrap() {
            continue;
        }
        let search =
            search.get_or_insert_with(|| Search::new(rules, &setting, Engine::Compiled, &budget));
        let position = rules.position_of(&setting);
        let truth = match law.quantity {
            Quantity::Grundy => search.grundy(&position).unwrap(),
            _ => table::cell(search.outcome(&[position], Player::Alice).unwrap()),
        };
        let value = law.value(law.quantity, (&setting, Player::Alice), &mut interpreter).unwrap();
        assert_eq!(value, Some(truth.into()), "at {point:?} of\n{}", rules.source.text);
    }
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A game of bounded steps, with guards, end lines and a second variable at random.
fn random_step_game(random: &mut Rng) -> String {
    let guard = |random: &mut Rng| match random.u8(..7) {
        0 => format!("n % {} != {}", random.u8(2..5), random.u8(..2)),
        1 => format!("n > {}", random.u8(..200)),
        2 => format!("2 * n - 7 <= {}", random.u8(..200)),
        3 => format!("(n / 3 + last) % 2 == {}", random.u8(..2)),
        4 => pick(random, &["alice", "last != 1", "gcd(n, 6) == 1", "n & 2 == 0"]).to_owned(),
        _ => "true".to_owned(),
    };
    let mut text = "state n, last = 0\n".to_owned();
    text += pick(
        random,
        &["", "", "misere\n", "where n % 7 != 5\n", "draw if n == 9\n", "win if n in 40..43\n"],
    );
    for _ in 0..random.u8(1..5) {
        let (again, step, last) =
            (pick(random, &["", "", "", "again "]), random.u8(1..9), random.u8(..3));
        let target = match random.u8(..8) {
            0 => format!("min(n - 1, {step})"),
            1 => "n - 1 - n % 3".to_owned(),
            _ => format!("n - {step}"),
        };
        text += &format!("move {again}({target}, {last}) if {}\n", guard(random));
    }
    text
}

#[test]
fn periods_of_random_step_games_hold_far_beyond_their_tables() {
    let (mut random, budget) = (Rng::with_seed(11), Budget::new());
    for _ in 0..60 {
        let scope = scope(&random_step_game(&mut random));
        let quantity = if scope.rules.has_grundy() { Quantity::Grundy } else { Quantity::Outcome };
        let mut periodicity =
            Periodicity::of(&scope, quantity, &budget).expect(&scope.rules.source.text);
        let law = periodicity.prove(1 << 16, &budget).unwrap().unwrap();
        assert_agrees(&law, &scope, (0..4 * periodicity.reached as i64).map(|n| vec![n]));
    }
}

#[test]
fn the_theorem_on_steps_declines_what_it_does_not_cover() {
    for moves in [
        "move n - t for t in 1..n",
        "move n / 2 if n > 0",
        "move n - 1; move n + 1 if n % 5 == 0",
        "move n - 1 if is_prime(n)",
        "move n - 1 if n * n % 3 == 1",
        "move n - 6 / (n % 3)",
        "move split [a, n - a] for a in 1..(n - 1) / 2",
    ] {
        let scope = scope(&format!("state n; {moves}"));
        assert!(Periodicity::of(&scope, Quantity::Outcome, &Budget::new()).is_none(), "{moves}");
    }
}

/// From the tables of octal games in Winning Ways. With a preperiod of 0 allowed in the theorem,
/// 0.4 would get period 1.
#[test]
fn octal_games_have_their_published_periods() {
    for (code, preperiod, length) in
        [("0.77", 71, 12), ("0.07", 53, 34), ("0.4", 54, 34), ("0.45", 498, 20), ("4.72", 1, 3)]
    {
        let scope = scope(&library::octal(code).unwrap());
        let law = find(&scope, Quantity::Grundy, PROOF, &Budget::new()).unwrap();
        let Form::Period(period, _) = &law.form else { panic!("{code} has a period") };
        assert_eq!((period.preperiod(), period.cycle.len()), (preperiod, length), "{code}");
    }
}

#[test]
fn counts_of_moves_by_residues_are_those_of_search() {
    let budget = Budget::new();
    for code in ["0.77", "0.137", "4.72"] {
        let scope = scope(&library::octal(code).unwrap());
        let law = Arc::new(find(&scope, Quantity::Grundy, PROOF, &budget).unwrap());
        let mut guide = Guide::new(&law, &budget);
        let mut search = Search::new(&scope.rules, &[0.into()], Engine::Compiled, &budget);
        for n in 1000..1004 {
            let (setting, aim) = (&[Value::from(n)], &Aim::Grundy(0.into()));
            let options = guide
                .options(Request { setting, mover: Player::Alice, aim, most: 20, is_counted: true })
                .unwrap();
            let (count, all) =
                search.winning_moves(&[setting.to_vec()], Player::Alice, usize::MAX).unwrap();
            assert_eq!((options.count, options.listed.len()), (Some(count.into()), count.min(20)));
            let is_winning =
                |effect| all.iter().any(|each| identity(&each.action.effect) == identity(effect));
            assert!(options.listed.iter().all(|each| is_winning(&each.effect)));
        }
    }
}

#[test]
fn proved_formulas_of_random_games_hold_far_beyond_their_tables() {
    let (mut random, mut proved) = (Rng::with_seed(5), 0);
    for _ in 0..6 {
        let mut text = format!("state a, b\n{}", pick(&mut random, &["", "", "misere\n"]));
        for _ in 0..2 {
            text += &format!("move (a - {}, b - {})\n", random.u8(1..3), random.u8(..2));
        }
        text += pick(&mut random, &["move (a, b - 1)", "move (a, t) for t in 0..b - 1"]);
        let scope = scope(&text);
        let mut verifier = Verifier::new(scope.clone(), Quantity::Outcome, false, &patient());
        if let Ok(law) = formulas::guess(&mut verifier, 0, &patient()) {
            proved += 1;
            assert_agrees(
                &law,
                &scope,
                (0..200).map(|_| vec![random.i64(0..400), random.i64(0..200)]),
            );
        }
    }
    assert!(proved >= 3, "only {proved} laws were proved");
}

#[test]
fn losing_stretches_at_growing_scales_become_a_conjecture() {
    let scope = scope("param n >= 2; state p >= 1 = 1; lose if p >= n; move p * t for t in 2..3");
    let mut verifier = Verifier::new(scope, Quantity::Outcome, true, &patient());
    assert!(matches!(stretches::guess(&mut verifier, &patient()), Err(Miss::Unproved(_))));
    let expected = "lose iff any([3 * 6 ** x + 1 <= n <= 6 ** (x + 1) for x in 0..bitlen(n) + 1])";
    assert_eq!(verifier.conjecture.unwrap().claim_texts(), [expected]);
}

#[test]
fn learned_automata_agree_with_search_beyond_their_table() {
    let mut random = Rng::with_seed(2);
    for (game, quantity, size) in [
        ("state n; move n - t for t in [1, 3, 4]", Quantity::Grundy, 9000),
        ("state n; lose if n == 0; move n - 1; move n / 3", Quantity::Outcome, 9000),
        ("state n, most; move (n - t, 2 * t) for t in 1..min(n, most)", Quantity::Outcome, 150),
        ("state a, b; where a != b; move (a - 1, b); move (a, b - 2)", Quantity::Outcome, 100),
    ] {
        let scope = scope(game);
        let law = automata::guess(
            Verifier::new(scope.clone(), quantity, false, &patient()),
            1 << 14,
            &patient(),
        )
        .expect(game);
        let point = |_| scope.free().iter().map(|_| random.i64(0..size)).collect();
        assert_agrees(&law, &scope, (0..100).map(point));
    }
}

#[test]
fn an_automaton_that_only_fits_the_table_is_not_a_law() {
    let scope = scope("state n; lose if n == 10**9 + 1; move n - 1");
    let found = automata::guess(
        Verifier::new(scope, Quantity::Outcome, false, &patient()),
        1 << 10,
        &patient(),
    );
    assert!(matches!(found, Err(Miss::NoAutomaton)));
}

#[test]
fn a_finite_game_is_proved_by_exhaustion() {
    let scope = scope("state n in 1..300; move n - d for d in divisors(n)");
    let goal = Goal { formula: true, conjecture: true };
    let law = find(&scope, Quantity::Grundy, goal, &patient()).unwrap();
    assert_eq!(law.proof().map(|proof| proof.method()), Some("exhaustion"));
    assert_eq!(law.claim_texts(), ["grundy == ctz(n)"]);
}

#[test]
fn draws_by_endless_play_get_a_second_claim() {
    let scope = scope("state n; move n - 2 * gcd(n, 1); move n if n % 4 == 1");
    let goal = Goal { formula: false, conjecture: true };
    let law = find(&scope, Quantity::Outcome, goal, &patient()).unwrap();
    assert_agrees(&law, &scope, (0..50).map(|n| vec![n]));
}

#[test]
fn a_length_that_draws_lack_gets_no_law() {
    let scope = scope("state n; move n - 2; draw if n == 1");
    let goal = Goal { formula: false, conjecture: true };
    assert!(find(&scope, Quantity::Length, goal, &patient()).is_err());
}

#[test]
fn a_law_does_not_depend_on_the_names_in_the_rules() {
    let goal = Goal { formula: true, conjecture: false };
    for game in [
        "state a, f: bool; move (x, f) for x in 0..a - 1; move (a, false) if f",
        "state a, b; let min(x, y) = x; move (a - t, b - t) for t in 1..a",
    ] {
        let scope = scope(game);
        let law = find(&scope, Quantity::Grundy, goal, &patient()).expect(game);
        let claim = law.form.claims()[0];
        assert_eq!(scope.rules.claim(claim.text()).unwrap().statement, claim.statement);
    }
}

/// The law that is conjectured, as text. It must hold at these points too.
fn conjectured(text: &str, quantity: Quantity, points: impl Iterator<Item = i64>) -> String {
    let (asked, goal) = (scope(text), Goal { formula: true, conjecture: true });
    let law = find(&asked, quantity, goal, &patient()).unwrap();
    assert!(law.proof().is_none());
    assert_agrees(&law, &asked, points.map(|n| vec![n]));
    law.claim_texts().concat()
}

#[test]
fn games_of_divisors_get_laws_in_prime_factors() {
    let far = || 1_000_000_000..1_000_000_040;
    let text = "state n >= 1; move d for d in divisors(n) if d < n";
    assert_eq!(conjectured(text, Quantity::Grundy, far()), "grundy == big_omega(n)");
    let text = "state n >= 1; misere; move d for d in divisors(n) if 1 < d < n";
    assert_eq!(conjectured(text, Quantity::Outcome, far()), "lose iff big_omega(n) == 2");
    let text = library::built_in("coprime-nim").unwrap();
    let law = conjectured(text, Quantity::Grundy, 2600..2620);
    assert!(law.contains("prime_pi(least_prime_factor(n))"), "{law}");
}

#[test]
fn losses_at_the_pentagonal_numbers_get_a_law_with_a_root() {
    let text =
        "state n; move win if not any([2 * n == 3 * i * i - i for i in -isqrt(n)..isqrt(n)])";
    let law = conjectured(text, Quantity::Outcome, 1_499_490..1_499_510);
    assert_eq!(law, "lose iff isqrt(24 * n + 1) ** 2 == 24 * n + 1");
}

#[test]
fn a_law_in_prime_factors_is_tested_at_high_powers() {
    let text = "state n >= 1; move d for d in divisors(n) if d < n and big_omega(n / d) <= 30";
    let (asked, budget) = (scope(text), patient());
    let mut verifier = Verifier::new(asked, Quantity::Grundy, true, &budget);
    assert!(formulas::guess(&mut verifier, 0, &budget).is_err());
    // It fits every table, and first fails at 2 ** 31.
    let law = verifier.conjecture.map(|law| law.claim_texts().concat());
    assert_ne!(law.as_deref(), Some("grundy == big_omega(n)"));
}
