//! The colour of each value.
//!
//! A loss is bright amber among dark blues. They differ in lightness as well as in hue, so they
//! stay apart for colour-blind readers and in grey. Other numbers run along viridis.

use crate::error::Result;
use crate::plan::{Chart, ILLEGAL, Query, shown_order};
use crate::report::markup::Rgb;
use crate::rules::{Outcome, Quantity};
use crate::value::GameValue;

const LOSS: Rgb = [255, 194, 10];
const WIN: Rgb = [30, 62, 110];
const NEUTRAL: Rgb = [150, 150, 150];
/// The ends of the ramp for Grundy values above 0.
const BLUES: [Rgb; 2] = [[14, 28, 62], [74, 150, 214]];
#[cfg(feature = "cli")]
pub const BLANK: Rgb = [255, 255, 255];
const LEGEND_ENTRIES: usize = 12;

pub struct Shade {
    pub label: String,
    pub colour: Rgb,
    /// The outcome that this value is or, for a Grundy value of 0, means.
    pub outcome: Option<Outcome>,
}

pub struct Shades {
    by_cell: Vec<Shade>,
    /// The cells that occur, in the order of their values.
    used: Vec<usize>,
}

impl Shades {
    pub fn new(chart: &Chart, query: &Query) -> Result<Self> {
        let labels = chart.labels(&query.format)?;
        let counts = chart.tally().counts;
        let mut used: Vec<usize> =
            (0..labels.len()).filter(|&cell| !counts[cell].1.is_zero()).collect();
        used.sort_by_cached_key(|&cell| shown_order(&labels[cell]));
        let is_grundy = query.quantity == Quantity::Grundy;
        let shade = |(label, worth): (String, &GameValue)| {
            let outcome = match worth {
                GameValue::Outcome(outcome) => Some(*outcome),
                zero => {
                    (is_grundy && *zero == GameValue::Nimber(0.into())).then_some(Outcome::Lose)
                }
            };
            let colour = outcome.map_or(NEUTRAL, |outcome| [LOSS, NEUTRAL, WIN][outcome as usize]);
            Shade { label, colour, outcome }
        };
        let mut by_cell: Vec<Shade> = labels.into_iter().zip(&chart.palette).map(shade).collect();
        let is_on_ramp = |&cell: &usize| {
            by_cell[cell].outcome.is_none()
                && !matches!(chart.palette[cell], GameValue::None | GameValue::Infinite)
        };
        let ramp: Vec<usize> = used.iter().copied().filter(is_on_ramp).collect();
        for (rank, &cell) in ramp.iter().enumerate() {
            let share = rank as f64 / (ramp.len() - 1).max(1) as f64;
            let blend = |channel: usize| {
                (f64::from(BLUES[0][channel]) * (1.0 - share)
                    + f64::from(BLUES[1][channel]) * share) as u8
            };
            by_cell[cell].colour = if is_grundy {
                [0, 1, 2].map(blend)
            } else {
                colorous::VIRIDIS.eval_continuous(share).into_array()
            };
        }
        Ok(Self { by_cell, used })
    }

    pub fn of(&self, cell: u32) -> Option<&Shade> {
        (cell != ILLEGAL).then(|| &self.by_cell[cell as usize])
    }

    pub fn used(&self) -> impl Iterator<Item = &Shade> {
        self.used.iter().map(|&cell| &self.by_cell[cell])
    }

    /// All values in order, or an even sample of them from the first to the last.
    pub fn legend(&self) -> Vec<&Shade> {
        let entries = self.used.len().min(LEGEND_ENTRIES);
        let rank = |entry: usize| entry * (self.used.len() - 1) / (entries - 1).max(1);
        (0..entries).map(|entry| &self.by_cell[self.used[rank(entry)]]).collect()
    }
}

impl Shade {
    /// Black or white, whichever reads better on this colour.
    pub fn ink(&self) -> Rgb {
        let [red, green, blue] = self.colour.map(u32::from);
        if 299 * red + 587 * green + 114 * blue > 135_000 { [0; 3] } else { [255; 3] }
    }
}
