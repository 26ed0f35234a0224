//! Tables of integer positions.

use crate::case::{Case, Rival};

fn summary(game: &str) -> String {
    format!("table {game} --value grundy --summary --method search -q")
}

/// `ogsolve` prints no tally, so the two are compared on the last heap, which needs all before it.
const OGSOLVE: Rival = Rival::Peer {
    name: "ogsolve",
    probe: "ogsolve --help",
    command: "ogsolve 0.6 -n 1048576 -m rc2",
    agree: Some(|ours, theirs| theirs.contains(&format!("nimber of 1048576: {} ", ours.trim()))),
};

pub fn cases() -> Vec<Case> {
    let table =
        |name, game, target| Case::against(name, &summary(game), Rival::Baseline(name), target);
    let sieve = "count wythoff3 a=0..1000 b=a..1000 c=b..1000 --sum a+b+c -q";
    let officers = "solve octal:0.6 n=2**20 --value grundy --method search -q";
    let outcomes = "table subtraction steps=1,3,4 n=0..SIZE --summary --method search -q";
    vec![
        table("piece", "piece k=2 n=1..8000 m=1..8000", 0.4),
        table("subtraction", "subtraction steps=2,5,7 n=0..10**8", 0.4),
        table("squares", "squares n=0..2**20", 0.4),
        table("coprime", "coprime-nim n=0..8000", 0.3),
        table("wythoff", "wythoff a=0..1999 b=0..1999", 0.3),
        Case::against("wythoff3", sieve, Rival::Baseline("wythoff3"), 1.0),
        table("treblecross", "octal:0.007 n=0..2**17", 0.3),
        Case::against("officers", officers, OGSOLVE, 0.2),
        Case::growth("sieve: subtraction, 1e8 heaps", outcomes, 100_000_000, 13.0),
        Case::growth(
            "steps: piece, 8000 by 8000",
            &summary("piece k=2 n=1..SIZE m=1..8000"),
            8000,
            13.0,
        ),
        Case::growth("steps: squares, 1e5 heaps", &summary("squares n=0..SIZE"), 100_000, 45.0),
        Case::growth(
            "rays: wythoff, 500 by 2000",
            &summary("wythoff a=1..SIZE b=1..2000"),
            500,
            40.0,
        ),
        Case::growth("heaps: officers, 1e5 heaps", &summary("octal:0.6 n=0..SIZE"), 100_000, 15.0),
        Case::growth("columns: halve, 3e6 heaps", &summary("halve n=0..SIZE"), 3_000_000, 15.0),
        Case::growth(
            "columns: coprime, 3000 heaps",
            &summary("coprime-nim n=0..SIZE"),
            3000,
            130.0,
        ),
    ]
}
