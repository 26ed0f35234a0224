//! `run` on a large input, and `stress` on programs with the usual mistakes.

use std::fmt::Write;

use crate::case::{Case, Limit};

/// Whoever takes the last stone of all wins, so the parity of the sum decides.
const HEAPS: &str = "state a: [0..1e9]; move set(a, i, a[i] - 1) for i in indices(a); \
                     claim lose iff sum(a) % 2 == 0";
const NO_TWICE: &str = "state a: [0..100], used: int = -1; given min(a) >= 1; \
                        move (set(a, i, a[i] - 1), i) for i in indices(a) if i != used; \
                        cases t; input n in 1..100; input a[n]; output win";
const BASH: &str = "param k in 1..1e9; state n in 0..1e18; move n - t for t in 1..k; \
                    cases t; input n, k; output win";

pub fn cases() -> Vec<Case> {
    let run = |output: &str| format!("run -e '{HEAPS}; input n, a[n]; output {output}' INPUT");
    let stress = |rules: &str, mistake: &str| {
        format!("stress -e '{rules}' --seed 1 -- python3 benches/rivals/mistakes.py {mistake}")
    };
    let wrong = "The program is wrong on this input.";
    let second = "The program is wrong in case 2 of this input.";
    let in_time = || Limit::Seconds(10.0);
    vec![
        Case::within("run: 1e6 numbers", &run("len(a)"), "1000000", Limit::Seconds(0.3))
            .reading(million),
        Case::within("run: 1e6 numbers, and a law", &run("win"), "false", Limit::Seconds(1.0))
            .reading(million),
        Case::within("stress: a missed edge case", &stress(NO_TWICE, "edge"), wrong, in_time()),
        Case::within("stress: an overflow", &stress(BASH, "overflow"), wrong, in_time()),
        Case::within("stress: state left over", &stress(NO_TWICE, "state"), second, in_time()),
    ]
}

/// Even numbers up to 1e9.
fn million() -> String {
    let mut text = "1000000\n".to_owned();
    for at in 0..1_000_000_u64 {
        let _ = write!(text, "{} ", at * 7_919_777 % 500_000_000 * 2);
    }
    text
}
