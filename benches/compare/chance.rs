//! Games with chance.

use crate::case::{Case, Rival};

pub fn cases() -> Vec<Case> {
    vec![Case::against("pig", "solve pig --digits 9 -q", Rival::Baseline("pig"), 1.0)]
}
