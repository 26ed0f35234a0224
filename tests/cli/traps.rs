//! Tries to get a false claim called proved, and a wrong value out of a law or a kernel.

mod reductions;

use crate::{answer, run, run_with};

/// Each claim fits every small table, or its game's equation, and is false or meaningless.
const FALSE_CLAIMS: [(&str, &str); 36] = [
    // Overflow and huge constants.
    ("state n; move n - 1", "lose iff n % 2 == 0 and n != 2 ** 64"),
    ("state n; move n - 1; move 0 if n == 2 ** 63", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move n - 2 if n * 2 ** 62 > 2 ** 125", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move n - 2 ** 70", "lose iff n % 2 == 0"),
    ("state n; move n - t for t in 1..n", "grundy == n & (2 ** 64 - 1)"),
    ("state n; move n - 1; move n - 2 if popcount(n) == 70", "lose iff n % 2 == 0"),
    // Negative values, and rounding.
    ("state n >= -1e15 - 1; move n - 1", "lose iff n % 2 == 0"),
    ("state n: int; lose if n == 0; move n / 2 if n > -1e9; move 0 if n == -1", "lose iff n == 0"),
    ("state n: int; move n - 1 if n > 0; move n + 1 if n < -1e12", "lose iff n <= 0 or n % 2 == 0"),
    ("state n; move n - 1; move n + n % -7 if n > 1e12 and n % 7 == 5", "lose iff n % 2 == 0"),
    // Empty ranges.
    ("state n; move n - t for t in 1..min(2, 1e12 - n)", "lose iff n % 3 == 0"),
    ("state n; move n - 1 for t in n..1e12", "lose iff n % 2 == 0"),
    ("state n; move n - 1 if all([t < 0 for t in 1e12..n])", "lose iff n % 2 == 0"),
    // `where`, bounds and end lines.
    ("state n; where n != 1e12; move n - t for t in 1..2", "grundy == n % 3"),
    ("state n; where n != 1e12; move n - 1", "lose iff n % 2 == 0"),
    ("state a, b in 0..a + 1e12; move (a - 1, b)", "lose iff a % 2 == 0"),
    ("state n; win if n == 1e12; lose if n == 1e12; move n - 1", "lose iff n % 2 == 0"),
    ("state n; draw if n == 1e12 + 1; move n - 1", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move draw if n == 1e12", "lose iff n % 2 == 0"),
    ("state n; bob wins if n == 1e12 + 1; move n - 1", "lose iff n % 2 == 0"),
    // Misère, `again` and splits.
    ("state n; misere; move n - 1 if n != 1e12 + 1", "lose iff n % 2 == 1"),
    ("state n; move n - 1 if n != 1e12; move again n - 1 if n == 1e12", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move split [n - 1, n - 1] if n == 1e12", "grundy == n % 2"),
    ("state n; move n - 1 if bob or n != 1e12 + 1", "lose iff n % 2 == 0"),
    // Defaults.
    ("param k = 2; state n; move n - t for t in 1..k", "lose iff n % 3 == 0 and k == k"),
    ("state n, m = n / 1e12; move (n - 1, m); move (n, m - 1)", "lose iff n % 2 == 0"),
    ("param k, j = k / 1e12 + 1; state n; move n - t for t in 1..j", "lose iff n % 2 == 0"),
    // Lifting.
    ("param k >= 1; state n; move n - t for t in 1..min(k, 1e12)", "lose iff n % (k + 1) == 0"),
    (
        "param k >= 1; state n; move n - t for t in 1..k; move 0 if n == 200 * k + 200",
        "lose iff n % (k + 1) == 0",
    ),
    (
        "param k >= 1, j >= k; state n; move n - t for t in 1..k; move 0 if n > 1e9 + j",
        "lose iff n % (k + 1) == 0",
    ),
    ("param k; state n; move n - t for t in 1..k - 1", "lose iff n % k == 0"),
    // Cycles, and rules that fail.
    ("state n; move n - 1; move n if n == 1e12", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move n + 1 if n >= 1e12", "lose iff n % 2 == 0"),
    ("state n: int; move n - 1", "lose iff n % 2 == 0"),
    ("state a, b; move (a - 1, b + 1); move (a + 1, b - 1) if a + b > 1e12", "lose iff a % 2 == 0"),
    ("state n; move n - 1 if 1 / (n - 1e12) < 5", "lose iff n % 2 == 0"),
];

#[test]
fn no_false_claim_is_called_proved() {
    for (rules, claim) in FALSE_CLAIMS {
        let done = run(&format!("prove -e '{rules}' '{claim}' --time 1 -q"));
        assert!(done.code != 0 && !done.out.starts_with("proved"), "{rules}: {claim}");
        assert!(done.code != 2 || done.err.contains("zero"), "{rules}: {}", done.err);
    }
}

/// Each is an octal or subtraction game but for one large heap, at which the kernels are checked.
#[test]
fn a_near_miss_of_a_shape_keeps_its_own_values() {
    for rules in [
        "move split [a, n - 1 - a] for a in 0..n - 1 if a != 150 and a != n - 151",
        "move split [a, n - 2 - a] for a in 0..min(n - 2, 70)",
        "move split [a, n - 2 - a] for a in 0..n - 2; where n != 170",
        "move split [a, n - 2 - a] for a in 0..n - 2; lose if n == 170",
        "move split [a, n - 2 - a] for a in 0..n - 2 if n < 170 or a % 2 == 0",
        "move n - t for t in [1, 3, 4]; move 3 if n == 170",
        "move n - t for t in 1..n if t != 170",
    ] {
        let table = |method| {
            answer(&format!(
                "table -e 'state n; {rules}' n=160..340 --value grundy --method {method} -q"
            ))
        };
        assert_eq!(table("search"), table("plain"), "{rules}");
    }
}

#[test]
fn a_law_of_lengths_recommends_no_move_that_loses() {
    let rules = "state n; win if n == 0; move t for t in 0..n - 1; move win";
    let found = answer(&format!("solve -e '{rules}' n=1e18 --value length --time 600 --json"));
    assert!(found.contains(r#""value":"1""#) && !found.contains(r#""n":"0""#), "{found}");
}

/// From 3001 the quickest move leads to 5000, and from 5001 the lowest loss is 3000.
#[test]
fn best_moves_by_a_rank_and_by_search_are_not_mixed() {
    let rules = "state n; move n - 1 if 1 <= n <= 3 or n > 6000; move 3 if 10 <= n <= 2000; \
        move n + 1 if n in [3000, 5000]; move t for t in 10..2000 if n == 3001; move 5000 if n == 3001; \
        move t for t in [3000, 4000] if n == 5001; \
        claim win iff n in [1, 3, 3001, 5001] or n > 6000 and n % 2 == 1";
    let done =
        run_with(&format!("solve -e '{rules}' --batch - --time 600 --json"), b"1e18\n3001\n5001\n");
    let moves_to = |n: &str| done.out.contains(&format!(r#""move":{{"n":"{n}"}}"#));
    assert!(done.code == 0 && !(moves_to("5000") && moves_to("3000")), "{}", done.out);
}
