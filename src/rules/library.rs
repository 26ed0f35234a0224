//! The built-in games, and the rules that an octal code stands for.

use std::fmt::Write;

use crate::error::{Error, Result, abridged};

macro_rules! games {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../games/", $name, ".game")))),*]
    };
}

/// Each built-in game's name and rules, in alphabetical order.
pub const GAMES: &[(&str, &str)] = games![
    "bash",
    "blackout",
    "cat-and-mouse",
    "chase",
    "chomp",
    "clobber",
    "connect-four",
    "coprime-nim",
    "craps",
    "divisor-nim",
    "domineering",
    "empty-and-divide",
    "euclid",
    "factorials",
    "fencing",
    "fibonacci-nim",
    "furlo",
    "grundys-game",
    "hackenbush",
    "haddad-monmege",
    "halve",
    "hanoi-cyclic",
    "hanoi-priority",
    "hex",
    "kayles",
    "lasker",
    "misere-nim3",
    "mock-turtles",
    "nim",
    "nim3",
    "one-two-k",
    "paper-strip",
    "penney",
    "piece",
    "pig",
    "removal",
    "ruin",
    "snakes-and-ladders",
    "squares",
    "subtraction",
    "tic-tac-toe",
    "toads-and-frogs",
    "unequal-nim",
    "wythoff",
    "wythoff3",
];

pub fn built_in(name: &str) -> Option<&'static str> {
    GAMES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

/// The rules of a built-in game, or of `octal:CODE`.
pub fn rules_of(name: &str) -> Result<String> {
    match name.strip_prefix("octal:") {
        Some(code) => octal(code),
        None => built_in(name).map(str::to_owned).ok_or_else(|| {
            Error::input(format!("there is no built-in game called `{}`", abridged(name, 80)))
                .suggest(name, GAMES.iter().map(|&(known, _)| known))
        }),
    }
}

/// The rules of the octal game with a code such as `0.137`.
///
/// Digit t after the point says how t stones may be taken from a heap: it has bit 0 if that may
/// leave nothing, bit 1 if one heap, and bit 2 if two. A 4 before the point allows a bare split.
pub fn octal(code: &str) -> Result<String> {
    let (whole, digits) = code.split_once(['.', '·']).unwrap_or((code, "?"));
    if !matches!(whole, "" | "0" | "4") || !digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
    {
        return Err(Error::input(format!("`{}` is not an octal code", abridged(code, 40)))
            .help("write 0 or 4, a point, and digits from 0 to 7, as in `octal:0.137`"));
    }
    let mut moves = String::new();
    let first = if whole == "4" { 4 } else { 0 };
    for (taken, digit) in
        [first].into_iter().chain(digits.bytes().map(|digit| digit - b'0')).enumerate()
    {
        let rest = if taken == 0 { "n".to_owned() } else { format!("n - {taken}") };
        let lines = [
            format!("0 if n == {taken}"),
            format!("{rest} if n > {taken}"),
            format!("split [a, {rest} - a] for a in 1..({rest}) / 2"),
        ];
        for (_, line) in lines.iter().enumerate().filter(|(bit, _)| digit >> bit & 1 == 1) {
            let _ = writeln!(moves, "move {}", line.replace("(n)", "n"));
        }
    }
    if moves.is_empty() {
        return Err(Error::input(format!(
            "the octal code `{}` allows no move",
            abridged(code, 40)
        )));
    }
    Ok(format!("# The octal game {code}.\nstate n\n{moves}"))
}
