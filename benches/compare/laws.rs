//! Finding and proving laws.

use crate::case::{Case, Limit};

pub fn cases() -> Vec<Case> {
    let proved = |name, game: &str, seconds| {
        Case::within(name, &format!("law {game} -q"), "proved", Limit::Seconds(seconds))
    };
    let conjectured = |name, game: &str| {
        Case::within(
            name,
            &format!("law tests/games/{game}.game -q"),
            "conjectured",
            Limit::Seconds(10.0),
        )
    };
    let long_list = |name, game: &str| {
        Case::within(name, &format!("solve {game}=@INPUT -q"), "win", Limit::Seconds(1.0))
            .reading(heaps)
    };
    vec![
        proved("law: piece, for every k", "piece", 10.0),
        proved("law: wythoff", "wythoff", 10.0),
        proved("law: octal 0.16, period 149459", "octal:0.16 --value grundy", 10.0),
        proved("list law: misere Nim", "tests/games/anti-nim.game", 10.0),
        proved("list law: stairs", "tests/games/stair.game", 10.0),
        proved("list law: pairs in a string", "tests/games/pair-up.game", 10.0),
        conjectured("list law: cards", "conan"),
        conjectured("list law: two points", "two-points"),
        conjectured("list law: not the last heap", "last-heap"),
        long_list("list: misere Nim, 1e6 heaps", "tests/games/anti-nim.game heaps"),
        long_list("list: 1e6 stairs", "tests/games/stair.game balls"),
    ]
}

fn heaps() -> String {
    (1..=1_000_000_u64).map(|n| format!("{} ", n * n * 7919 % 1_000_000_007)).collect()
}
