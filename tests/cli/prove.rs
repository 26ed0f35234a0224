//! `whowins prove`.

use crate::{answer, json, refused, run};

fn verdict(arguments: &str) -> (i32, String) {
    let done = run(&format!("prove {arguments} -q --time 120"));
    (done.code, done.out.trim_end().replace('\n', " "))
}

#[test]
fn true_claims_are_proved() {
    for arguments in [
        "bash 'lose iff n % (k + 1) == 0'",
        "bash k=1e9 'grundy == n % (k + 1)'",
        "fibonacci-nim 'lose iff n == low_fib(n)'",
        "paper-strip 'grundy == 0 when n % 34 == 5'",
        "lasker 'win iff n > 0'",
        "-e 'state n; move n - t for t in 1..2; claim lose iff n % 3 == 0; claim grundy == n % 3'",
    ] {
        assert_eq!(verdict(arguments), (0, "proved".to_owned()), "{arguments}");
    }
}

#[test]
fn false_claims_get_the_smallest_counterexample() {
    for (arguments, counterexample) in [
        ("piece 'lose iff n % 2 == 0 and m % 2 == 0' k=1", "n=1 m=1"),
        ("nim3 'lose iff a xor b xor c == 0 and a != 2'", "a=2 b=0 c=2"),
        ("nim 'lose iff n == 0 or n == 10**15'", "n=1000000000000000"),
        ("-e 'state n in 0..3; move n - 1; move n + 1' 'lose iff n % 2 == 0'", "n=0"),
        ("squares 'lose iff n % 5 in [0, 2]'", "n=25"),
        ("subtraction 'lose iff n % 7 in [0, 2] when 0 not in steps'", "steps=[] n=1"),
        ("-e 'state n in -9..9; move n - 1' 'lose iff n % 2 == 1 and abs(n) != 3'", "n=-3"),
        ("-e 'state n; move n - 1; claim win iff n % 2 == 1; claim grundy == n'", "n=2"),
    ] {
        assert_eq!(verdict(arguments), (1, format!("refuted {counterexample}")));
        let done = run(&format!("prove {arguments} --json --time 120"));
        assert!(done.out.contains(r#""smallest":true"#), "{}", done.out);
    }
}

#[test]
fn finitely_many_positions_are_searched() {
    let cycles = "-e 'state n in 0..5; lose if n == 0; move n - 1; move n + 1'";
    assert_eq!(
        json(&format!("prove {cycles} 'lose iff n == 0' --time 120"))["method"],
        "exhaustion"
    );
    assert!(answer("prove squares 'lose iff true' n=34 --time 120").contains("one position"));
}

#[test]
fn a_claim_out_of_reach_is_unknown() {
    let done = run("prove divisor-nim 'grundy == ctz(n)' -q --time 1");
    assert_eq!((done.code, done.out.as_str()), (3, "unknown\n"));
}

#[test]
fn bad_questions_are_refused() {
    refused("prove nim", 2, "nothing to prove");
    refused("prove nim 'lose iff 1 / n == 0' --time 120", 2, "division by zero");
    refused("prove bash 'lose iff n == 0' k=0 --time 120", 2, "no legal position");
    refused("prove misere-nim3 'grundy == a'", 2, "not defined");
    refused("prove nim 'grundy = n'", 2, "==");
}

#[test]
fn a_true_claim_does_not_turn_endless_play_into_a_win() {
    let odd_is_drawn = "move n - 2; move n if n % 4 == 1; claim lose iff n % 4 == 0";
    let count = format!("count -e 'param k in 1..3; state n in 0..20; {odd_is_drawn}'");
    assert_eq!(answer(&format!("{count} k=1..1e18 n=0..1e18 --where draw -q")), "30");
    let unbounded = format!("-e 'state n; {odd_is_drawn}' --time 120 -q");
    assert_eq!(answer(&format!("solve {unbounded} n=1e18+3")), "draw");
    assert_eq!(answer(&format!("count {unbounded} n=1..1e18 --where win")), "250000000000000000");
    let law = answer(&format!("law {unbounded}"));
    assert_eq!(law, "proved\nlose iff n % 4 == 0\nwin iff n % 4 == 2");
}

#[test]
fn the_best_move_of_a_law_makes_progress() {
    let solve = "solve -e 'state n; solo; win if n == 0; move n; move n - 1' n=1e18+1 --time 120";
    for options in ["", "--moves"] {
        assert_eq!(json(&format!("{solve} {options}"))["move"]["n"], "1000000000000000000");
    }
}
