//! Finding and proving laws.

use crate::case::{Case, Limit};

pub fn cases() -> Vec<Case> {
    let proved = |name, game: &str, seconds| {
        Case::within(name, &format!("law {game} -q"), "proved", Limit::Seconds(seconds))
    };
    let conjectured = |name, game: &str| {
        Case::within(name, &format!("law {game} -q"), "conjectured", Limit::Seconds(10.0))
    };
    let long_list = |name, game: &str| {
        Case::within(name, &format!("solve {game}=@INPUT -q"), "win", Limit::Seconds(1.0))
            .reading(heaps)
    };
    vec![
        proved("law: piece, for every k", "piece", 10.0),
        proved("law: wythoff", "wythoff", 10.0),
        proved("law: octal 0.16, period 149459", "octal:0.16 --value grundy", 10.0),
        proved("law: two divisors", "benches/games/sub-ab.game", 10.0),
        proved("law: endless play, at large parameters", "fencing a=300 b=700", 10.0),
        proved("law: Ostrowski digits", "benches/games/k-wythoff.game k=2", 10.0),
        conjectured("law: a recursion", "benches/games/arena.game"),
        conjectured("law: an opening position", "benches/games/circle.game"),
        conjectured(
            "law: an automaton with a parameter",
            "benches/games/lieges.game --value grundy",
        ),
        conjectured("law: prime factors", "coprime-nim --value grundy"),
        proved("list law: misere Nim", "tests/games/anti-nim.game", 10.0),
        proved("list law: stairs", "tests/games/stair.game", 10.0),
        proved("list law: pairs in a string", "tests/games/pair-up.game", 10.0),
        conjectured("list law: cards", "tests/games/conan.game"),
        conjectured("list law: two points", "tests/games/two-points.game"),
        conjectured("list law: not the last heap", "tests/games/last-heap.game"),
        long_list("list: misere Nim, 1e6 heaps", "tests/games/anti-nim.game heaps"),
        long_list("list: 1e6 stairs", "tests/games/stair.game balls"),
    ]
}

fn heaps() -> String {
    (1..=1_000_000_u64).map(|n| format!("{} ", n * n * 7919 % 1_000_000_007)).collect()
}
