//! A table as text: its bare values, CSV, JSON, or a list of its losing positions.

use clap::ValueEnum;
use serde_json::json;

use crate::automata::Numeration;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::plan::{Chart, Query};
use crate::rules::{Outcome, Quantity};
use crate::value::GameValue;

/// The digits in which positions are listed.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Numerals {
    Decimal,
    Binary,
    /// Sums of Fibonacci numbers, no two of them neighbours
    Zeckendorf,
}

impl Numerals {
    fn show(self, n: &Int) -> String {
        match self {
            _ if is_negative(n) => format!("-{}", self.show(&-n)),
            Self::Decimal => n.to_string(),
            Self::Binary => format!("{n:b}"),
            Self::Zeckendorf if n.is_zero() => "0".to_owned(),
            Self::Zeckendorf => {
                Numeration::Zeckendorf.digits(n).iter().rev().map(u8::to_string).collect()
            }
        }
    }
}

/// What `-q` prints: a line for each row, with `.` for an illegal position.
pub fn bare(chart: &Chart, query: &Query) -> Result<String> {
    let (labels, mut text) = (chart.labels(&query.format)?, String::new());
    for row in &chart.rows {
        for (at, &cell) in row.cells.iter().enumerate() {
            text += if at == 0 { "" } else { " " };
            text += labels.get(cell as usize).map_or(".", String::as_str);
        }
        text.push('\n');
    }
    Ok(text)
}

/// Names are identifiers and values are numbers or words, so nothing needs quotes.
pub fn csv(chart: &Chart, query: &Query) -> Result<String> {
    let mut text = header(chart, query).join(",") + "\n";
    for_each_record(chart, query, |fields| text += &(fields.join(",") + "\n"))?;
    Ok(text)
}

/// The records of [`csv`], written one by one since a tree of them would take far more memory.
pub fn json(chart: &Chart, query: &Query) -> Result<String> {
    let (status, method) = (json!(chart.basis.status().to_string()), json!(chart.basis.method()));
    let mut text = format!(
        r#"{{"names":{},"status":{status},"method":{method},"rows":["#,
        json!(header(chart, query))
    );
    for_each_record(chart, query, |fields| text += &format!("{},", json!(fields)))?;
    text.truncate(text.trim_end_matches(',').len());
    Ok(text + "]}\n")
}

fn header<'a>(chart: &'a Chart, query: &Query) -> Vec<&'a str> {
    chart.names.iter().map(String::as_str).chain([query.quantity.name()]).collect()
}

fn for_each_record(chart: &Chart, query: &Query, mut visit: impl FnMut(&[String])) -> Result<()> {
    let (labels, mut ticker) = (chart.labels(&query.format)?, query.budget.ticker());
    for (place, cell) in chart.cells() {
        ticker.tick()?;
        visit(&place.iter().map(Int::to_string).chain([labels[cell].clone()]).collect::<Vec<_>>());
    }
    Ok(())
}

/// The ranged names' values at each losing position.
pub fn losses(chart: &Chart, query: &Query, numerals: Numerals) -> Vec<Vec<String>> {
    let loss = if query.quantity == Quantity::Grundy {
        GameValue::Nimber(0.into())
    } else {
        GameValue::Outcome(Outcome::Lose)
    };
    let places = chart.cells().filter(|&(_, cell)| chart.palette[cell] == loss);
    places.map(|(place, _)| place.iter().map(|n| numerals.show(n)).collect()).collect()
}
