use std::sync::Arc;
use std::time::Duration;

use super::lookahead::Lookahead;
use super::prediction::Check;
use super::*;
use crate::prove::Tabulator;
use crate::rules::{Player, Rules, Slot};

fn scope(text: &str) -> Scope {
    Scope::new(&Arc::new(Rules::parse("test", text).unwrap()))
}

/// Tests a claim as if it had been fitted to the first table.
fn verdict(scope: &Scope, claim: &str, budget: &Budget) -> Verdict<Law> {
    let claim = scope.rules.claim(claim).unwrap();
    let examples = &Examples::new(scope, claim.quantity(), None, budget)?;
    let fitted = examples.shown().iter().map(|row| &row.setting[..]).collect();
    Candidate { form: Form::Formula(claim), examples, fitted, critical: Vec::new(), required: 0 }
        .test(String::new(), budget)
}

#[test]
fn a_law_that_only_fits_the_table_is_rejected() {
    for (game, claim) in [
        ("state n; lose if n == 10**12; move n - t for t in 1..2", "lose iff n % 3 == 0"),
        ("state n; win if n > 77777777; move n - t for t in 1..2", "lose iff n % 3 == 0"),
        ("state n; move n - 1; move n - 2 if n * n > 10**13", "length == n"),
        ("state n; move n - 2; draw if n == 1", "length == n / 2"),
        ("state n; move n - 1; move n if n / 1000 == 555", "lose iff n % 2 == 0"),
        ("param k; state n = k; move n - 1; move n - 2 if n > 50000", "lose iff k % 2 == 0"),
        ("state n; move n - 1; move n - 2 if bob and n > 10**6", "lose iff n % 2 == 0"),
        (
            "state a: [nat]; win if len(a) == 7; move a[1..] if len(a) > 0",
            "lose iff len(a) % 2 == 0 or len(a) == 7",
        ),
        ("state a: [nat]; where len(a) >= 11; move a[1..]", "lose iff true"),
        ("state n; move n - 1", "lose iff n % 2 == 0 * (1 / (n - 100000))"),
    ] {
        let verdict = verdict(&scope(game), claim, &Budget::new());
        assert!(!matches!(verdict, Ok(_) | Err(Rejection::Interrupted(_))), "{game}: {claim}");
    }
}

#[test]
fn a_parameter_that_no_test_reaches_leaves_no_conjecture() {
    let mut scope = scope("param k; state n; move n - t for t in 1..k");
    scope.slots[0] = Slot::Fixed(1_000_000_000.into());
    assert!(verdict(&scope, "lose iff n == 0", &Budget::new()).is_err());
}

#[test]
fn running_out_of_time_is_no_verdict() {
    let scope = scope("state n; move n - 1");
    let budget = Budget::new().time(Duration::ZERO);
    let verdict = verdict(&scope, "lose iff n % 2 == 0", &budget);
    assert!(matches!(verdict, Err(Rejection::Interrupted(_))));
}

#[test]
fn a_true_law_passes_and_reports_what_was_solved() {
    let scope = scope("state a: [nat]; move a[1..] if len(a) > 0");
    let law = verdict(&scope, "lose iff len(a) % 2 == 0", &Budget::new()).unwrap();
    let checks = &law.evidence().unwrap().checks;
    assert!(
        checks[0].contains("len(a) in 0..11") && checks[1].contains("lists of up to"),
        "{checks:?}"
    );
    let long = Value::list((0..1001).map(Value::from).collect());
    law.holds_near(&[long], true, &Budget::new()).unwrap();
}

#[test]
fn a_conjecture_is_refused_where_it_fails_or_cannot_be_tested() {
    let large = |n: i64| Value::from(n * 1_000_000_000_000);
    for (game, claim, setting, fault) in [
        // Only the last value of the second line's loop refutes it.
        (
            "state a, b; move (a - s, b - t) for s in 1..a / 2, t in 1..b / 2; move (t, 0) for t in 0..a - 1",
            "lose iff b != 1",
            vec![large(1), large(1)],
            "contradicts",
        ),
        // The law is about the opening alone, so only a copy with the same ratio refutes it.
        (
            "param l >= 1, r >= l; state n = r; move n - t for t in l..r - 1",
            "lose iff l == r or r > 50 * l",
            vec![large(1), large(100), large(100)],
            "contradicts",
        ),
        (
            "param k >= 10**6; state n = k; move n - 1",
            "lose iff k % 2 == 0",
            vec![large(1), large(1)],
            "cannot be tested",
        ),
    ] {
        let scope = scope(game);
        let claim = scope.rules.claim(claim).unwrap();
        let law = Law::assumed(&scope, claim.quantity(), Form::Formula(claim));
        let error = law.holds_near(&setting, true, &Budget::new()).unwrap_err();
        assert!(error.message().contains(fault), "{game}: {}", error.message());
    }
}

/// A table of true values is never contradicted, and one with a wrong value always is.
#[test]
fn looking_ahead_agrees_with_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let budget = Budget::new();
    for _ in 0..60 {
        let extras =
            ["", "", "misere", "solo; win if n == 2", "move n - 2 if bob", "move again n - 5"];
        let mut text = format!("state n in 0..20; {}", random.choice(extras).unwrap());
        (0..2).for_each(|_| text += &format!("; move n - {}", random.u8(1..5)));
        let scope = scope(&text.replace("; ;", ";"));
        let quantity =
            random.choice([Quantity::Outcome, Quantity::Grundy, Quantity::Length]).unwrap();
        if scope.rules.check_quantity(quantity).is_err() {
            continue;
        }
        let mut tabulator = Tabulator::new(&scope.rules, quantity, None, &budget);
        let truth =
            Vec::from_iter((0..=20).map(|n| tabulator.cell(&[n.into()], Player::Alice).unwrap()));
        let check = |values: &[u32]| {
            let claim = match quantity {
                Quantity::Outcome => format!("lose iff {values:?}[n] == 0"),
                _ => format!("{} == {values:?}[n]", quantity.name()),
            };
            let form = Form::Formula(scope.rules.claim(&claim).unwrap());
            let mut lookahead = Lookahead::new(&scope, quantity, &form, &budget).unwrap();
            Vec::from_iter((0..=20).map(|n| lookahead.check(&[n.into()], Player::Alice, 1000)))
        };
        assert!(!check(&truth).contains(&Check::Contradicted), "{text}");
        let mut wrong = truth.clone();
        wrong[0] = u32::from(wrong[0] == 0);
        assert_eq!(check(&wrong)[0], Check::Contradicted, "{text}");
    }
}
