//! The search of any game. No kernel computes lengths, so asking for one forces a search.

use crate::case::{Case, Limit, Rival};

pub fn cases() -> Vec<Case> {
    let chomp = "solve chomp height=10 width=10 --value grundy --method search -q";
    let length = |start: &str| format!("solve {start} --value length --method search -q");
    let path = length("-e 'state n; move n - 1' n=10**7");
    let board = length("-e 'state a, b; move (a - 1, b); move (a, b - 1)' a=1999 b=1999");
    let bytes = |positions| Limit::BytesEach { most: 64, positions };
    vec![
        Case::against("chomp", chomp, Rival::Baseline("chomp"), 1.5),
        Case::growth(
            "search: subtraction, 5e5 heaps",
            &length("subtraction n=SIZE"),
            500_000,
            15.0,
        ),
        Case::within(
            "a small question",
            "solve wythoff a=12 b=20 -q",
            "lose",
            Limit::Seconds(0.02),
        ),
        Case::within("search: a path of 1e7 positions", &path, "10000000", bytes(10_000_000)),
        Case::within("search: a board of 4e6 positions", &board, "3998", bytes(4_000_000)),
    ]
}
