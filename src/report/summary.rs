//! A table in brief: how often each value occurs, or where the losses are.

use serde::Serialize;

use super::json::{Known, Map};
use super::markup::{Align, Block, Page, Text, faint, strong, text};
use super::table::TableReport;
use super::view::{Report, Screen};
use super::{numbers, words};
use crate::automata::Numeration;
use crate::error::{Error, Result};
use crate::exact::format::decimal;
use crate::exact::integer::is_negative;
use crate::exact::{Fraction, Int};
use crate::plan::{Basis, Query, Tally};
use crate::rules::Outcome;

pub struct Summary {
    pub(crate) tally: Tally,
    pub(crate) query: Query,
}

#[derive(Serialize)]
struct SummaryJson<'a> {
    counts: Map<String>,
    #[serde(flatten)]
    known: Known<'a>,
}

impl Report for Summary {
    fn page(&self, _: &Screen) -> Result<Page> {
        let counts = self.tally.shown(&self.query.format)?;
        let total: Int = counts.iter().map(|(_, count)| count).sum();
        let rows = counts.iter().map(|(value, count)| {
            let share = Fraction::from(count * Int::from(100)) / Fraction::from(total.clone());
            vec![numbers::short(value), count.to_string(), decimal(&share, 2) + "%"]
        });
        let header = [self.query.quantity.name(), "positions", "share"];
        Ok(page(&self.query, &format!("{total} positions"), &header, rows, &self.tally.basis))
    }

    fn bare(&self) -> Result<String> {
        let counts = self.tally.shown(&self.query.format)?;
        Ok(counts.iter().map(|(value, count)| format!("{value} {count}\n")).collect())
    }

    fn json(&self) -> Result<impl Serialize> {
        let counts = self.tally.shown(&self.query.format)?.into_iter();
        let counts = Map(counts.map(|(value, count)| (value, count.to_string())).collect());
        Ok(SummaryJson { counts, known: Known::new(&self.tally.basis) })
    }

    fn caveat(&self) -> Option<Error> {
        words::caveat(&self.tally.basis)
    }
}

/// The digits in which positions are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numerals {
    Decimal,
    Binary,
    /// Sums of Fibonacci numbers, no two of them neighbours.
    Zeckendorf,
}

impl Numerals {
    pub const ALL: [Self; 3] = [Self::Decimal, Self::Binary, Self::Zeckendorf];

    pub fn name(self) -> &'static str {
        ["decimal", "binary", "zeckendorf"][self as usize]
    }

    fn show(self, n: &Int) -> String {
        match self {
            _ if is_negative(n) => format!("-{}", self.show(&-n)),
            Self::Decimal => n.to_string(),
            Self::Binary => format!("{n:b}"),
            Self::Zeckendorf if n.is_zero() => "0".to_owned(),
            Self::Zeckendorf => {
                Numeration::ZECKENDORF.digits(n).iter().rev().map(u8::to_string).collect()
            }
        }
    }
}

/// The losing positions of a table of outcomes or Grundy values.
pub struct Losses {
    pub table: TableReport,
    pub numerals: Numerals,
}

#[derive(Serialize)]
struct LossesJson<'a> {
    names: &'a [String],
    rows: Vec<Vec<String>>,
    status: String,
}

impl Losses {
    /// The ranged names' values at each losing position, in each of these numerals in turn.
    fn rows(&self, numerals: &[Numerals]) -> Vec<Vec<String>> {
        let chart = &self.table.chart;
        let places =
            chart.cells().filter(|&(_, cell)| chart.palette[cell].outcome() == Some(Outcome::Lose));
        let row = |place: &[Int]| {
            numerals.iter().flat_map(|each| place.iter().map(|n| each.show(n))).collect()
        };
        places.map(|(place, _)| row(&place)).collect()
    }
}

impl Report for Losses {
    fn page(&self, _: &Screen) -> Result<Page> {
        let TableReport { chart, query } = &self.table;
        let mut numerals = vec![Numerals::Decimal, self.numerals];
        numerals.dedup();
        let rows = self.rows(&numerals);
        let header =
            chart.names.iter().map(String::as_str).collect::<Vec<_>>().repeat(numerals.len());
        let total = format!("{} losing positions", rows.len());
        Ok(page(query, &total, &header, rows.into_iter(), &chart.basis))
    }

    fn bare(&self) -> Result<String> {
        Ok(self.rows(&[self.numerals]).iter().map(|row| row.join(" ") + "\n").collect())
    }

    fn json(&self) -> Result<impl Serialize> {
        let chart = &self.table.chart;
        let status = chart.basis.status().to_string();
        Ok(LossesJson { names: &chart.names, rows: self.rows(&[self.numerals]), status })
    }

    fn caveat(&self) -> Option<Error> {
        self.table.caveat()
    }
}

fn page(
    query: &Query,
    total: &str,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
    basis: &Basis,
) -> Page {
    let mut table = vec![header.iter().map(faint).collect()];
    table.extend(rows.map(|row| row.into_iter().map(Text::from).collect::<Vec<_>>()));
    let mut page = Page::new(text![strong(words::title(query)), ": ", total])
        .with(Block::Table(vec![Align::Right; header.len()], table));
    page.fact("How", words::how(basis));
    page
}
