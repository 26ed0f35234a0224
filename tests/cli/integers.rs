//! Laws of integer games beyond linear formulas, and strategies.

use crate::{answer, run};

const FENCING: &str =
    "param a: int, b >= a; state gap: int; lose if gap == 0; move gap - t for t in a..b";
const VARIANT: &str = "param k >= 1; state x, y; move (x - s, y) for s in 1..x; move (x, y - t) for t in 1..y; \
    move (x - s, y - t) for s in 1..x, t in max(1, s - k + 1)..min(y, s + k - 1)";

fn solve(rules: &str, rest: &str) -> String {
    answer(&format!("solve -e '{rules}' {rest} --time 600 -q"))
}

fn law(rules: &str, rest: &str) -> String {
    answer(&format!("law -e '{rules}' {rest} --time 600 -q"))
}

fn json(arguments: &str) -> serde_json::Value {
    serde_json::from_str(&answer(&format!("{arguments} --json"))).unwrap()
}

#[test]
fn a_law_from_small_parameters_is_proved_at_large_ones_with_endless_play() {
    let rows = b"1999999000\n1999999001\n1999999400\n";
    let arguments = format!("solve -e '{FENCING}' a=300 b=700 --batch - --time 600 -q");
    assert_eq!(crate::run_with(&arguments, rows).out, "lose\ndraw\nwin\n");
}

#[test]
fn other_digits_prove_what_binary_does_not() {
    // 2e17 + ⌊1e17·√2⌋ lies 2e17 above its partner.
    assert_eq!(solve(VARIANT, "k=2 x=141421356237309504 y=341421356237309504"), "lose");
    assert_eq!(solve(VARIANT, "k=2 x=141421356237309505 y=341421356237309505"), "win");
    let rules = "state n; move n - s for s in 1..4; move n / 5 if n > 0";
    assert_eq!([solve(rules, "n=5**25"), solve(rules, "n=5**24")], ["lose", "win"]);
}

#[test]
fn scores_get_proved_formulas_and_recursions() {
    assert!(law("state n; move n - t score t for t in 1..2", "").starts_with("proved\nscore == "));
    let rules = "state n; move n - 1 score (if alice then 1 else 0); \
        move n / 2 score (if alice then n / 2 else 0) if n > 0 and n % 2 == 0";
    assert_eq!(solve(rules, "n=1e18 --conjecture"), "999999999999999919");
    let payoff = "state n, s: int; maximize s if n == 0; move (n - 1, s + t) for t in 1..2";
    assert_eq!(solve(payoff, "n=1e18+1 s=5"), "1500000000000000007");
}

#[test]
fn a_recursion_follows_a_move_whose_function_reads_the_state() {
    let rules = "state n; let part(u) = n / u; move part(5) score n if n > 0";
    assert_eq!(
        law(rules, ""),
        "conjectured\nlet f(x) = if x == 0 then 0 else x - f(x / 5); score == f(n)"
    );
    let rules = "state n; let part(u) = if u == 0 then n / 5 else part(u - 1); move part(2) score n if n > 0";
    let done = run(&format!("law -e '{rules}' --time 3 -q"));
    assert_eq!(done.code, 3, "{}", done.err);
}

#[test]
fn a_conjectured_recursion_is_exported_without_unrolling() {
    let rules = "state a >= 1, b >= 1; move (a - b, b) if a > b; move (a, b - a) if b > a";
    let options = "--value length --to python --conjecture --up-to 5 --time 600";
    let code = answer(&format!("export -e '{rules}' {options}"));
    assert!(code.contains("while f_calls:"), "{code}");
}

#[test]
fn a_chance_is_a_ratio_at_any_size() {
    let rules =
        "state r, b; solo; move random d in 1..r + b: (if d <= r then win else lose) if r + b > 0";
    assert_eq!(solve(rules, "r=1e17 b=2e17 --conjecture"), "1/3");
    let code = answer(&format!("export -e '{rules}' --to python --conjecture --time 600"));
    assert!(code.contains("return Fraction("), "{code}");
}

#[test]
fn a_staircase_is_a_root() {
    let rules = "state n, used: [nat] = []; move (n - t, sorted(used ++ [t])) for t in 1..n if t not in used";
    assert_eq!(law(rules, "--value grundy"), "conjectured\ngrundy == (isqrt(8 * n + 1) - 1) / 2");
}

#[test]
fn a_law_of_lengths_or_scores_gives_a_best_move() {
    let best = |arguments: &str| json(&format!("solve {arguments} --time 600"))["move"].to_string();
    assert!(best("bash k=1e9 n=1e18 --value length").contains("999999999999999999"));
    assert!(
        best("-e 'state n; move n - t score t for t in 1..2' n=1e18+2")
            .contains("1000000000000000000")
    );
}

#[test]
fn a_strategy_is_shown_and_exported() {
    assert_eq!(json("law bash")["strategy"], "n - n % (k + 1)");
    for language in ["cpp", "python", "rust"] {
        assert!(answer(&format!("export bash --strategy --to {language}")).contains("best_move("));
    }
    let refused = run("export kayles --strategy --to python");
    assert!(refused.code == 3 && refused.err.contains("no formula for its best move"));
}

#[test]
fn a_parameter_that_starts_high_gets_the_law_of_small_ones() {
    let rules = "param k in 1000..1e9; state n; move n - t for t in 1..k";
    assert_eq!(law(rules, ""), "proved\nlose iff n % (k + 1) == 0");
}
