//! Claims about guarantees, bounded items and the values that only search can check.

use super::*;
use crate::prove::fixtures::scope;
use crate::prove::{Law, Prover};
use crate::rules::{Interpreter, Player};

fn verdict(scope: &Scope, judgement: Option<Judgement>) -> String {
    match judgement {
        Some(Judgement::Proved(_)) => "proved".to_owned(),
        Some(Judgement::Refuted(found)) => scope.rules.show_setting(&found.setting),
        Some(Judgement::Unknown(_)) | None => "unknown".to_owned(),
    }
}

#[test]
fn search_settles_claims_on_every_value() {
    let coin = "state n in 0..6; solo; win if n == 0; move random c in 0..1: (if c == 0 then lose else n - 1)";
    let pairs = "state s: [\"ab\"]; given len(s) <= 4; move s[..i - 1] ++ s[i + 2..] for i in 0..len(s) - 2 if s[i] != s[i + 1]";
    for (game, claim, expected) in [
        ("state n in 0..9; move n - 1 score 1", "score == n % 2", "proved"),
        ("state n; move n - 1 score 1", "score == min(n % 2, abs(n - 7))", "n=7"),
        (coin, "probability == ratio(3, 3 * 2**n)", "proved"),
        (coin, "probability == ratio(1, n + 1)", "n=2"),
        (coin, "length == ratio(2**(n + 1) - 2, 2**n)", "proved"),
        (pairs, "win iff min(count(s, 'a'), count(s, 'b')) % 2 == 1", "proved"),
        (pairs, "win iff 'a' in s and 'b' in s", "s=aabb"),
        ("state n; given n in 3..40 and n % 2 == 1; move n - 1", "win iff true", "proved"),
        ("state n; given n % 2 == 1; move n - 1", "win iff n < 5", "n=5"),
        ("state n; given n % 2 == 1; move n - 1", "win iff true", "unknown"),
    ] {
        let scope = scope(game);
        let claim = scope.rules.claim(claim).unwrap();
        let judgement = Exhaustion::new(&scope, &claim).advance(2000, &Budget::new()).unwrap();
        assert_eq!(verdict(&scope, judgement), expected, "{}", claim.text());
    }
}

#[test]
fn a_law_assumes_what_is_given_only_if_it_must() {
    let budget = Budget::new();
    let scope = scope("state n; given n % 3 == 1; move n - 1; move n - 2");
    let judge = |claim| Prover::new(&scope).prove(&scope.rules.claim(claim).unwrap(), &budget);
    let covers = |claim, n: i64| {
        let law = Law::of_claim(&judge(claim).proved().unwrap()).unwrap();
        law.covers(&[n.into()], Player::Alice, &mut Interpreter::new(&budget)).unwrap()
    };
    assert!(covers("lose iff n % 3 == 0", 3));
    let scope = self::scope("state n; given n % 2 == 0; move n - 2");
    let judge = |claim| Prover::new(&scope).prove(&scope.rules.claim(claim).unwrap(), &budget);
    let law = Law::of_claim(&judge("lose iff n % 4 == 0").proved().unwrap()).unwrap();
    for (n, is_covered) in [(4, true), (5, false)] {
        let covers = law.covers(&[n.into()], Player::Alice, &mut Interpreter::new(&budget));
        assert_eq!(covers.unwrap(), is_covered);
    }
    assert_eq!(verdict(&scope, Some(judge("lose iff n % 4 == 0 and n != 8"))), "n=8");
}

#[test]
fn induction_does_not_assume_that_moves_keep_what_is_given() {
    // Were the moves to odd heaps left out, the claim would reproduce itself.
    let scope = scope("state n; given n % 2 == 0; move n - 1; move n - 2");
    let claim = scope.rules.claim("lose iff n % 4 == 0").unwrap();
    assert!(Prover::new(&scope).prove(&claim, &Budget::new()).proved().is_none());
}
