//! Games with chance.

use crate::case::{Case, Limit, Rival};

/// From the closed form: 1 / (1 + (19/18)^5000).
const BIASED_RUIN: &str = "0.000000000000000000000000000000000000000000000000000000000000000000000\
    00000000000000000000000000000000000000000000000039311602916752372810452\
    0804121282474813371105723499853768475700703416311289156538501958855670";

pub fn cases() -> Vec<Case> {
    let fair = "solve ruin goal=100000 coins=30000 --value length -q";
    // So many digits are only ever read off the exact fraction.
    let biased = "solve ruin goal=10000 coins=5000 up=18 down=19 --digits 210 -q";
    let memory = Limit::BytesEach { most: 2000, positions: 100_000 };
    vec![
        Case::against("pig", "solve pig --digits 9 -q", Rival::Baseline("pig"), 1.0),
        Case::within("chance: fair ruin, 1e5 positions", fair, "2100000000", Limit::Seconds(1.0)),
        Case::within("chance: the same, for its memory", fair, "2100000000", memory),
        Case::within(
            "chance: ruin at 18 to 19, 1e4 positions",
            biased,
            BIASED_RUIN,
            Limit::Seconds(2.5),
        ),
    ]
}
