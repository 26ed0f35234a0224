//! Losing positions that come in stretches, each a constant multiple of the one before, as in
//! games whose moves multiply or divide.

use std::ops::RangeInclusive;

use super::formula::Data;
use crate::budget::Budget;
use crate::law::tabulate::Tabulator;
use crate::rules::{Quantity, Scope, Value};
use crate::table::LOSE;

const LARGEST_RATIO: i64 = 100;
const OFFSETS: [i64; 5] = [0, 1, -1, 2, -2];
/// The most stretches before the regular ones.
const MOST_EARLY: usize = 3;
/// The ends of further stretches are searched until this many positions have been seen.
const PROBED_POSITIONS: usize = 300_000;

/// The number `factor · ratio^i + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct End {
    factor: i64,
    offset: i64,
}

impl End {
    /// The end that is at `earlier` for i = 0 and at `later` for i = 1.
    fn through(earlier: i64, later: i64, ratio: i64) -> Option<Self> {
        let fits = |&offset: &i64| earlier > offset && later - offset == ratio * (earlier - offset);
        OFFSETS.into_iter().find(fits).map(|offset| Self { factor: earlier - offset, offset })
    }

    fn at(self, ratio: i64, i: u32) -> Option<i64> {
        ratio.checked_pow(i)?.checked_mul(self.factor)?.checked_add(self.offset)
    }

    fn text(self, ratio: i64, i: &str) -> String {
        let power = match self.factor {
            1 => format!("{ratio} ** {i}"),
            factor if factor == ratio => format!("{ratio} ** ({i} + 1)"),
            factor => format!("{factor} * {ratio} ** {i}"),
        };
        match self.offset {
            0 => power,
            offset if offset > 0 => format!("{power} + {offset}"),
            offset => format!("{power} - {}", -offset),
        }
    }
}

#[derive(Debug)]
pub struct Scales {
    early: Vec<RangeInclusive<i64>>,
    ratio: i64,
    low: End,
    high: End,
    /// How many regular stretches the table holds in full.
    seen: u32,
}

impl Scales {
    /// From a table of outcomes in one variable from 0 or more, in ascending order.
    pub fn of(data: &Data) -> Option<Self> {
        if data.names.len() != 1 || data.points.first()?[0] < 0 {
            return None;
        }
        let mut stretches: Vec<RangeInclusive<i64>> = Vec::new();
        for (point, _) in
            data.points.iter().zip(&data.values).filter(|(_, value)| **value == i64::from(LOSE))
        {
            match stretches.last_mut() {
                Some(last) if *last.end() + 1 == point[0] => *last = *last.start()..=point[0],
                _ => stretches.push(point[0]..=point[0]),
            }
        }
        // The table may cut the last one short.
        let edge = data.points.last()?[0];
        stretches.retain(|stretch| *stretch.end() < edge);
        let mut shapes =
            (0..=MOST_EARLY).flat_map(|early| (2..=LARGEST_RATIO).map(move |ratio| (early, ratio)));
        shapes.find_map(|(early, ratio)| {
            let (before, regular) = stretches.split_at_checked(early)?;
            let [first, second, ..] = regular else { return None };
            let low = End::through(*first.start(), *second.start(), ratio)?;
            let high = End::through(*first.end(), *second.end(), ratio)?;
            let scales =
                Self { early: before.to_vec(), ratio, low, high, seen: regular.len() as u32 };
            let fits =
                (0..).zip(regular).all(|(i, stretch)| scales.stretch(i).as_ref() == Some(stretch));
            fits.then_some(scales)
        })
    }

    fn stretch(&self, i: u32) -> Option<RangeInclusive<i64>> {
        Some(self.low.at(self.ratio, i)?..=self.high.at(self.ratio, i)?)
    }

    /// Searches at and beside the ends of later stretches. Returns the last number that it
    /// confirmed, unless one of them is wrong or fewer than five stretches are known in all.
    pub fn probe(&self, scope: &Scope, budget: &Budget) -> Option<i64> {
        let mut tabulator = Tabulator::new(&scope.rules, Quantity::Outcome, None, budget);
        let mut known = self.seen;
        'stretches: while let Some(next) = self.stretch(known + 1)
            && tabulator.positions() < PROBED_POSITIONS
        {
            let (low, high) = self.stretch(known)?.into_inner();
            let inside = [low, low.midpoint(high), high].map(|n| (n, true));
            let outside = [low - 1, high + 1, high.midpoint(*next.start())].map(|n| (n, false));
            for (n, is_lost) in inside.into_iter().chain(outside) {
                let setting = scope.setting(&[Value::from(n)], &mut tabulator.interpreter).ok()?;
                let Ok(cell) = tabulator.cell(&setting, scope.mover) else { break 'stretches };
                if (cell == LOSE) != is_lost {
                    return None;
                }
            }
            known += 1;
        }
        self.stretch(known - 1).filter(|_| known >= 5).map(|stretch| *stretch.end())
    }

    /// The claim about the variable `n`, whose loop is over the name `i`.
    pub fn claim(&self, n: &str, i: &str) -> String {
        let (low, high) = (self.low.text(self.ratio, i), self.high.text(self.ratio, i));
        let test =
            if low == high { format!("{n} == {low}") } else { format!("{low} <= {n} <= {high}") };
        let early = self.early.iter().map(|stretch| match (stretch.start(), stretch.end()) {
            (start, end) if start == end => format!("{n} == {start} or "),
            (start, end) => format!("{n} in {start}..{end} or "),
        });
        format!("lose iff {}any([{test} for {i} in 0..bitlen({n}) + 1])", early.collect::<String>())
    }
}
