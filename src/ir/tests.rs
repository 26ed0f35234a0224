//! Shapes are recognised in any wording, and their near misses are not.

use super::*;
use crate::budget::Budget;
use crate::exact::Interval;
use crate::rules::{Rules, Value, library};

fn parse(text: &str) -> (Rules, Vec<Value>) {
    let rules = Rules::parse("test", text).unwrap_or_else(|error| panic!("{error}"));
    let setting = vec![Value::from(0); rules.variables.len()];
    (rules, setting)
}

/// As an octal code, with `u` after a digit whose two heaps must differ.
fn code(text: &str) -> Option<String> {
    let (rules, setting) = parse(text);
    let game = TakeAndBreak::of(&rules, &setting, &Budget::new())?;
    let digit = |taken| {
        let lists = [(&game.whole, 1), (&game.shrink, 2), (&game.split, 4), (&game.unequal, 4)];
        let digit: u8 = lists.iter().filter(|(list, _)| list.contains(&taken)).map(|l| l.1).sum();
        let suffix = if game.unequal.contains(&taken) { "u" } else { "" };
        format!("{digit}{suffix}{}", if taken == 0 { "." } else { "" })
    };
    Some((0..=game.most_taken()).map(digit).collect())
}

#[test]
fn take_and_break_games_are_recognised_in_any_wording() {
    for (text, expected) in [
        (library::built_in("kayles").unwrap(), "0.77"),
        (library::built_in("paper-strip").unwrap(), "0.07"),
        (library::built_in("grundys-game").unwrap(), "4u."),
        (&library::octal("0.354").unwrap(), "0.354"),
        ("state men; move split [men - 1 - rest, rest] for rest in 0..men - 2", "0.6"),
        ("state n; move split [max(0, i - 2), max(0, n - i - 1)] for i in 1..n", "0.137"),
        ("state n; move split [a, n - a] for a in 1..n - 1 if a != n - a", "4u."),
        ("state n; move split [a, n - a] for a in 1..n if 2 * a < n", "4u."),
        ("state n >= 1; move split [n - a, a] for a in n / 2..n", "4."),
        ("state n >= 1; move split [p for p in [i - 1, n - i] if p > 0] for i in 1..n", "0.7"),
        ("state n; lose if n == 0; move n - t for t in 1..min(n, 2)", "0.33"),
        ("state n; move m for m in n - 3..n - 2 if m > 0; move 0 if n == 5", "0.02201"),
    ] {
        assert_eq!(code(text).as_deref(), Some(expected), "{text}");
    }
}

#[test]
fn near_misses_of_take_and_break_are_declined() {
    for moves in [
        "move split [a, n - 1 - a] for a in 0..n - 1 if n != 100",
        "move split [a, n - 1 - a] for a in 0..n - 1 if n < 10**15",
        "move split [a, n - 1 - a] for a in 0..n - 1 if n != 3",
        "move split [a, n - 1 - a] for a in 0..n - 1 if n % 2 == 0",
        "move split [a, n - 1 - a] for a in 0..n - 1 if a % 2 == 0",
        "move split [a, n - 1 - a] for a in 0..n - 1 if 7 / (n - 90) != 8",
        "move split [a, n - 1 - a] for a in 0..min(n - 1, 2000)",
        "move split [a, n - 1 - a] for a in 0..n / 3",
        "move split [a, n - a] for a in 2..n - 2",
        "move split [a, n - a] for a in 1..n / 2 - 2",
        "move split [a, n - a] for a in 0..n",
        "move split [a, n - a] for a in 1..n - 1; where n != 77",
        "move split [a, n - a] for a in 1..n - 1; lose if n == 77",
        "move split [a, n - a] for a in 1..n - 1; misere",
        "move split [a, n - a] for a in 1..n - 1; move n - t for t in 1..n",
        "move split [a, a] for a in 1..n - 1",
        "move split [a, 1, n - a - 1] for a in 1..n - 2",
    ] {
        assert_eq!(code(&format!("state n; {moves}")), None, "{moves}");
    }
}

/// The numbers of single steps and of rays, in a box with sides of 40.
fn steps(text: &str) -> Option<(usize, usize)> {
    let (rules, setting) = parse(text);
    let (extent, budget) = (vec![Interval::between(0, 39); rules.state.len()], Budget::new());
    let steps =
        Steps::of(&Game::within(&rules, &setting, &extent, &budget)?, &mut budget.ticker())?;
    Some((steps.single.len(), steps.rays.len()))
}

#[test]
fn steps_and_rays_are_recognised_in_any_wording() {
    for (text, expected) in [
        (library::built_in("squares").unwrap(), Some((6, 0))),
        (library::built_in("factorials").unwrap(), Some((4, 0))),
        (library::built_in("wythoff").unwrap(), Some((0, 3))),
        (library::built_in("wythoff3").unwrap(), Some((0, 7))),
        ("state n; move m for m in 0..n - 1", Some((0, 1))),
        ("state n; move m for m in max(0, n - 20)..n - 1", Some((20, 0))),
        ("state n; move n - p for p in 1..n if is_prime(p)", Some((12, 0))),
        ("state n; move n - 2**k for k in 0..100", Some((6, 0))),
        ("state n; move n - t for t in 1..n if t % 2 == 1; move n - 4 if n >= 4", Some((1, 1))),
        (
            "state a, b; move (a - s, b - t) for s in 0..a, t in 0..b if abs(s - t) == 1",
            Some((0, 2)),
        ),
        ("state n; move n - 4 if n >= 5", None),
        ("state n; move n - t for t in 1..n / 2", None),
        ("state n; move n - t for t in 0..n", None),
        ("state a, b; move (a - 1, b + 1)", None),
        (library::built_in("coprime-nim").unwrap(), None),
    ] {
        assert_eq!(steps(text), expected, "{text}");
    }
}
