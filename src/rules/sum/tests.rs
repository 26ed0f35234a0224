use std::collections::HashSet;

use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::rules::{Domain, Interpreter, Player, Variable};

const SUMS: [&str; 12] = [
    "state h: [nat]; move set(h, i, h[i] - t) for i in indices(h), t in 1..h[i]",
    "state h: [1..4]; move set(h, i, h[i] + t) for t in [1, -2], i in 0..len(h) - 1",
    "state h: [nat]; move sorted(set(h, i, y)) for i in indices(h), x = h[i], y in 0..x - 1 if y != 1",
    "state h: [nat]; move h[..i - 1] ++ [y, h[i] - y] ++ h[i + 1..] for i in indices(h), y in 1..h[i] - 1",
    "state h: [nat]; move set(h, i, t) ++ [h[i] - t - 1] for i in indices(h), t in 0..h[i] - 1",
    "state h: [nat]; move (if h[i] == t then remove(h, i) else set(h, i, h[i] - t))
        for i in indices(h), t in 1..2",
    "state h: [nat]; move remove(h, i) ++ [sum([d for d in 1..t])] for i in indices(h), t in 0..h[i] / 2",
    "state h: [nat]; where len(h) >= 2; where all([x != 2 for x in h]); \
     move set(h, i, h[i] - 1) for i in indices(h) if alice or h[i] > 3",
    "state a, b, c; move (a - 1, b, c); move (a, b - t, c) for t in 1..c; move (a, b, c / 2) if c > 0",
    "state a; param k; state b in 0..k + 2; where a != 2 and b != 1; move (a - k, b); move (a, b + 1)",
    "state a, b; let half = b / 2; move (a, half) if b > 0; move (if a > 2 then (0, b) else (a - 1, b))",
    "state a, b; misere; move again (a - 2, b); move (a, b - 1)",
];

const NEAR_MISSES: [&str; 14] = [
    "state h: [nat]; move set(h, i, h[i] - i - 1) for i in indices(h)",
    "state h: [nat]; move set(h, i, h[i] - 1) for i in indices(h) if h[i] == max(h)",
    "state h: [nat]; move set(h, i, h[i] - 1) for i in 1..len(h) - 1",
    "state h: [nat]; move set(h, i, h[i] - t) for t in 1..len(h), i in indices(h)",
    "state h: [nat]; let most = max(h); move set(h, i, h[i] - most) for i in indices(h)",
    "state h: [nat]; where h == sorted(h); move set(h, i, h[i] - 1) for i in indices(h)",
    "state h: [nat]; where len(h) >= 2; move remove(h, i) for i in indices(h)",
    "state h: [nat]; move h[..i - 1] ++ h[i + 2..] for i in indices(h)",
    "state h: [nat]; move h[..i - 1] for i in indices(h)",
    "state h: [nat]; let remove(a, i) = a[i + 1..]; move remove(h, i) for i in indices(h)",
    "state h: [nat]; lose if sum(h) == 3; move set(h, i, h[i] - 1) for i in indices(h)",
    "state a, b; where a + b != 3; move (a - 1, b); move (a, b - 1)",
    "state a, b in 0..a; move (a - 1, b); move (a, b - 1)",
    "state a, b; move (a - 1, b) if b > 0; move (a, b - 1)",
];

fn random_setting(rules: &Rules, rng: &mut Rng) -> Vec<Value> {
    let mut number = || Value::from(rng.i64(0..6));
    let value = |variable: &Variable| match variable.domain {
        Domain::List(_) => {
            let length = number().to_i64().unwrap();
            Value::list((0..length).map(|_| number()).collect())
        }
        _ => number(),
    };
    rules.variables.iter().map(value).collect()
}

#[test]
fn the_moves_of_the_parts_are_the_moves_of_the_whole() {
    let mut rng = Rng::with_seed(1);
    let interpreter = &mut Interpreter::new(&Budget::new());
    for text in SUMS {
        let rules = Rules::parse("sum", text).unwrap();
        let sum = Sum::of(&rules).unwrap_or_else(|| panic!("no sum is seen in {text}"));
        let mut moves_seen = 0;
        for _ in 0..200 {
            let setting = random_setting(&rules, &mut rng);
            if !interpreter.is_legal(&rules, &setting).unwrap() {
                continue;
            }
            let mover = rng.choice([Player::Alice, Player::Bob]).unwrap();
            let position = rules.position_of(&setting);
            let mut by_parts = HashSet::new();
            for part in sum.parts(&position) {
                let summand = &sum.summands[part.summand];
                let own = summand.setting(&setting, &sum.position_of(part));
                assert!(interpreter.is_legal(&summand.rules, &own).unwrap(), "{text}");
                for made in interpreter.moves(&summand.rules, &own, mover).unwrap() {
                    let Move { line, effect } = sum.whole_move(part, &made);
                    by_parts.insert((line, effect));
                }
            }
            let whole = interpreter.moves(&rules, &setting, mover).unwrap();
            let whole: HashSet<_> =
                whole.into_iter().map(|made| (made.line, made.effect)).collect();
            assert_eq!(by_parts, whole, "{text} at {}", rules.show_setting(&setting));
            moves_seen += whole.len();
        }
        assert!(moves_seen > 50, "{text}");
    }
}

#[test]
fn rules_that_link_the_parts_are_no_sum() {
    for text in NEAR_MISSES {
        assert!(Sum::of(&Rules::parse("near miss", text).unwrap()).is_none(), "{text}");
    }
}
