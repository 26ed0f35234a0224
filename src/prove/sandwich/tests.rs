use std::collections::HashSet;

use super::*;
use crate::prove::fixtures::scope;
use crate::rules::{Effect, Interpreter, Player};

const DEFINITIONS: &str =
    "let digit(i) = (n >> i) % 4; let bad = 1 / (n - 11); let ignore(x) = true";
const LINES: [&str; 13] = [
    "n - d for d in divisors(n)",
    "n - d for d in divisors(n - 3) if d > 1",
    "n / p for p in prime_factors(n + 1)",
    "n - d for d in digits(n - 1, 3)",
    "n - t for t in 0..n if is_prime(t - 2) != (t == 4)",
    "n - t for t in 0..n if not is_prime(n / (t - 9))",
    "n - gcd(t - 5, n - 7) for t in 1..3",
    "n - t for t in 1..n if (n - 8) % t == 1",
    "n - 1 - n % t for t in 0..4",
    "n - n / 3**i % 3 for i in 0..3",
    "(if (n * t - 2**(t - 1)) % 4 == 1 then win else n - t) for t in n % 2..5",
    "n - digit(i) for i in 0..2 if digit(i) != 1",
    "n - d for d in divisors(n + 1) if d < 5 or ignore(bad)",
];

#[test]
fn the_moves_lie_between_and_the_wider_game_fails_wherever_ours_does() {
    for text in LINES {
        let rules = scope(&format!("state n; {DEFINITIONS}; move {text}")).rules;
        let moves = |line: MoveLine, n: i64| {
            let mut changed = Rules::clone(&rules);
            changed.moves = vec![line];
            let moves =
                Interpreter::new(&Budget::new()).moves(&changed, &[n.into()], Player::Alice);
            moves
                .ok()
                .map(|all| HashSet::<Effect>::from_iter(all.into_iter().map(|each| each.effect)))
        };
        let line = &rules.moves[0];
        for n in 0..70 {
            let (own, wide) =
                (moves(line.clone(), n), moves(wider::line(&rules, line).unwrap(), n));
            let Some(own) = own else {
                assert_eq!(wide, None, "{text} at {n}");
                continue;
            };
            assert!(wide.is_none_or(|wide| wide.is_superset(&own)), "{text} at {n}");
            for kept in KEPT {
                let narrow = moves(narrower::line(line, kept), n);
                assert!(narrow.is_none_or(|narrow| narrow.is_subset(&own)), "{text} at {n}");
            }
        }
    }
}
