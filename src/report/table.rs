//! Values over ranges: as a heat map, as text, or as a file.

use serde::{Serialize, Serializer};

use super::json::Known;
use super::markup::{Block, Page, code, strong, text};
use super::picture::{self, Sheet};
use super::view::{Report, Screen};
use super::words;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::plan::{Chart, Query, Status};
use crate::rules::{Domain, Quantity};

pub struct TableReport {
    pub(crate) chart: Chart,
    pub(crate) query: Query,
}

#[derive(Serialize)]
struct TableJson<'a> {
    names: Vec<&'a str>,
    #[serde(flatten)]
    known: Known<'a>,
    rows: Records<'a>,
}

#[derive(Serialize)]
struct RowsJson<'a> {
    names: &'a [String],
    #[serde(flatten)]
    known: Known<'a>,
    values: Vec<String>,
    rows: Vec<RowJson<'a>>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    /// The values of all ranges but the last.
    prefix: Vec<String>,
    cells: &'a [u32],
}

/// For each legal position, the ranged names' values and then its own. They are made as they are
/// written, since all of them would take far more memory than the table.
struct Records<'a> {
    chart: &'a Chart,
    labels: Vec<String>,
}

impl Records<'_> {
    fn iter(&self) -> impl Iterator<Item = Vec<String>> {
        self.chart.cells().map(|(place, cell)| {
            place.iter().map(Int::to_string).chain([self.labels[cell].clone()]).collect()
        })
    }
}

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Report for TableReport {
    fn page(&self, screen: &Screen) -> Result<Page> {
        if self.is_empty() {
            return Ok(Page::new("The ranges hold no position."));
        }
        let sheet = Sheet::new(&self.chart, &self.query, |shades| picture::room(shades, screen))?;
        let (map, is_cropped) = picture::heat_map(&sheet, screen);
        let mut page = Page::new(strong(words::title(&self.query))).with(Block::Picture(map));
        if let Some((from, period)) = &sheet.period {
            let name = &self.chart.names[0];
            page.fact(
                "Pattern",
                format!("period {period} from {name}={from} on, as far as this table goes"),
            );
        }
        if let Some(remedy) = screen.cropping.filter(|_| is_cropped) {
            page.fact("Cropped", format!("to fit the window: {remedy}"));
        }
        page.fact("How", words::how(&self.chart.basis));
        words::add_game(&mut page, self.query.rules());
        Ok(page)
    }

    /// A line for each row, with `.` for an illegal position.
    fn bare(&self) -> Result<String> {
        let labels = self.chart.labels(&self.query.format)?;
        let mut text = String::new();
        for row in &self.chart.rows {
            for (at, &cell) in row.cells.iter().enumerate() {
                text += if at == 0 { "" } else { " " };
                text += labels.get(cell as usize).map_or(".", String::as_str);
            }
            text.push('\n');
        }
        Ok(text)
    }

    fn json(&self) -> Result<impl Serialize> {
        let known = Known::new(&self.chart.basis);
        Ok(TableJson { names: self.header(), known, rows: self.records()? })
    }

    fn caveat(&self) -> Option<Error> {
        words::caveat(&self.chart.basis)
    }
}

impl TableReport {
    /// The lengths that fill a screen, for a table with this many ranges.
    pub(crate) fn fitting_lengths(query: &Query, screen: &Screen, ranges: usize) -> Vec<usize> {
        // Other values are wide, and other positions multiply too fast.
        let is_compact = matches!(query.quantity, Quantity::Outcome | Quantity::Grundy)
            && query.rules().state_variables().all(|each| each.domain == Domain::Int);
        let cell = if query.quantity == Quantity::Outcome { 2 } else { 3 };
        let rows = (screen.rows - 10).min(40);
        match ranges {
            _ if !is_compact => vec![if ranges > 2 { 3 } else { 8 }; ranges],
            0 | 1 => vec![if query.quantity == Quantity::Grundy { 180 } else { 120 }],
            2 => vec![rows, ((screen.columns - 8) / cell).min(50)],
            _ => {
                let columns = ((screen.columns / 2 - 10) / cell).min(12);
                [vec![1; ranges - 3], vec![4, rows.min(12), columns]].concat()
            }
        }
    }

    /// Only a canonical form can hold a comma, and nothing holds a quote.
    pub fn csv(&self) -> Result<String> {
        let mut ticker = self.query.budget.ticker();
        let mut text = self.header().join(",") + "\n";
        let mut records = self.records()?;
        for label in records.labels.iter_mut().filter(|label| label.contains(',')) {
            *label = format!("\"{label}\"");
        }
        for record in records.iter() {
            ticker.tick()?;
            text += &(record.join(",") + "\n");
        }
        Ok(text)
    }

    pub fn svg(&self) -> Result<String> {
        picture::svg(&self.sheet(400)?, &words::title(&self.query), &self.query.budget)
    }

    /// The heat map to draw, with a single range wrapped within so many columns.
    pub fn layout(&self, columns: usize) -> Result<impl Serialize + use<>> {
        Ok(picture::layout(&self.sheet(columns)?, &self.chart))
    }

    /// All cells by rows, as places in a list of values. A place beyond it is an illegal position.
    pub fn by_rows(&self) -> Result<impl Serialize> {
        let rows = self.chart.rows.iter().map(|row| RowJson {
            prefix: row.prefix.iter().map(Int::to_string).collect(),
            cells: &row.cells,
        });
        Ok(RowsJson {
            names: &self.chart.names,
            known: Known::new(&self.chart.basis),
            values: self.chart.labels(&self.query.format)?,
            rows: rows.collect(),
        })
    }

    pub fn status(&self) -> Status {
        self.chart.basis.status()
    }

    pub fn cell_count(&self) -> usize {
        self.chart.rows.iter().map(|row| row.cells.len()).sum()
    }

    /// Gives the drawing a budget of its own, for a table that is kept beyond its question.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { query: Query { budget, ..self.query }, ..self }
    }

    #[cfg(feature = "cli")]
    pub fn png(&self) -> Result<Vec<u8>> {
        picture::png(&self.sheet(4000)?, &self.query.budget)
    }

    fn sheet(&self, room: usize) -> Result<Sheet<'_>> {
        if self.is_empty() {
            return Err(Error::input("the ranges hold no position, so there is nothing to draw"));
        }
        Sheet::new(&self.chart, &self.query, |_| room)
    }

    fn is_empty(&self) -> bool {
        self.chart.rows.iter().all(|row| row.cells.is_empty())
    }

    fn header(&self) -> Vec<&str> {
        self.chart.names.iter().map(String::as_str).chain([self.query.quantity.name()]).collect()
    }

    fn records(&self) -> Result<Records<'_>> {
        Ok(Records { chart: &self.chart, labels: self.chart.labels(&self.query.format)? })
    }
}

/// Says that a table was written to a file.
pub struct SavedTable {
    pub table: TableReport,
    pub file: String,
    /// Whether the file is a picture without axes or a legend.
    pub needs_caption: bool,
}

#[derive(Serialize)]
struct SavedJson<'a> {
    file: &'a str,
    status: String,
}

impl Report for SavedTable {
    fn page(&self, _: &Screen) -> Result<Page> {
        let TableReport { chart, query } = &self.table;
        let mut page =
            Page::new(text![words::title(query), ": written to ", code(&self.file), "."]);
        if let (true, [.., down, across]) = (self.needs_caption, &chart.names[..]) {
            page.fact("Picture", format!("{down} runs down and {across} across; a loss is amber"));
        }
        page.fact("How", words::how(&chart.basis));
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        Ok(String::new())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(SavedJson { file: &self.file, status: self.table.chart.basis.status().to_string() })
    }

    fn caveat(&self) -> Option<Error> {
        self.table.caveat()
    }
}
