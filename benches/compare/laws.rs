//! Finding and proving laws.

use crate::case::{Case, Limit};

pub fn cases() -> Vec<Case> {
    let proved = |name, game: &str, seconds| {
        Case::within(name, &format!("law {game} -q"), "proved", Limit::Seconds(seconds))
    };
    vec![
        proved("law: piece, for every k", "piece", 10.0),
        proved("law: wythoff", "wythoff", 10.0),
        proved("law: octal 0.16, period 149459", "octal:0.16 --value grundy", 10.0),
    ]
}
