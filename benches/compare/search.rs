//! The search of any game, and of boards. No kernel computes lengths, so asking for one forces a search.

use crate::case::{Case, Limit, Rival};

pub fn cases() -> Vec<Case> {
    let chomp = "solve chomp height=10 width=10 --value grundy --method search -q";
    let length = |start: &str| format!("solve {start} --value length --method search -q");
    let path = length("-e 'state n; move n - 1' n=10**7");
    let board = length("-e 'state a, b; move (a - 1, b); move (a, b - 1)' a=1999 b=1999");
    let bytes = |positions| Limit::BytesEach { most: 64, positions };
    let mut cases = vec![
        Case::against("chomp", chomp, Rival::Baseline("chomp"), 0.6),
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
    ];
    cases.extend(partisan_values());
    cases.extend(BOARDS.map(|(name, game, bindings, target)| {
        let arguments = format!("solve benches/games/{game}.game {bindings} --method search -q");
        let sizes = bindings.replace(|letter: char| letter.is_alphabetic() || letter == '=', "");
        Case::against(name, &arguments, Rival::Board(format!("{game} {sizes}")), target)
    }));
    cases
}

fn partisan_values() -> [Case; 3] {
    let form = "solve domineering height=5 width=5 --value canonical -q";
    let shapes = ["../..", ".../...", "../../..", "..../....", ".#/..", "...", "./././."];
    let parts = Vec::from_iter((0..1000).map(|at| format!("board={}", shapes[at % shapes.len()])));
    let sum = format!("solve domineering {} -q", parts.join(" + "));
    let col = "solve -e 'state a: [0..2] = repeat(0, 30); let me = if alice then 1 else 2; \
        move set(a, i, me) for i in 0..29 if a[i] == 0 and me not in [at(a, i - 1), at(a, i + 1)]' -q";
    [
        Case::within("partisan: the form of Domineering, 5 by 5", form, "0", Limit::Seconds(1.0)),
        Case::within("partisan: a sum of 1,000 boards", &sum, "win", Limit::Seconds(0.2)),
        Case::within("partisan: Col, a path of 30", col, "lose", Limit::Seconds(1.0)),
    ]
}

/// Each case's name, game, bindings and target. The C++ takes the bindings' values in this order.
const BOARDS: [(&str, &str, &str, f64); 13] = [
    ("board: Domineering, 6 by 6", "domineering", "h=6 w=6", 0.1),
    ("board: Cram, 5 by 6", "cram", "h=5 w=6", 0.1),
    ("board: Clobber, 1 by 25", "clobber", "h=1 w=25", 0.1),
    ("board: Clobber, 2 by 11", "clobber", "h=2 w=11", 0.5),
    ("board: Snort, a path of 22", "snort", "n=22", 0.1),
    ("board: Node Kayles, 6 by 6", "node-kayles", "h=6 w=6", 0.5),
    ("board: Toads and Frogs, 7 each", "toads", "t=7 gap=5 f=7", 1.0),
    ("board: Connect Four, 5 by 4", "connect4", "w=5 h=4", 0.5),
    ("board: tic-tac-toe, 4 by 4", "mnk", "h=4 w=4 k=4", 1.0),
    ("board: peg solitaire, 5 by 5", "pegs", "h=5 w=5 hole=0", 1.0),
    ("board: sliding puzzle, 2 by 5", "slide", "h=2 w=5", 1.0),
    ("board: NoGo, a row of 20", "nogo", "n=20", 2.0),
    ("board: Hex, 4 by 4", "hex", "n=4", 2.0),
];
