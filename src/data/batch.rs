//! The rows of a batch: a position in each, under a header or in a known order.

use super::cells::{self, is_missing, is_word, plain_text};
use super::columns::{Columns, variable_named};
use super::rows::{Record, at_line, records};
use super::value::DataFile;
use crate::error::{Error, Result, abridged};
use crate::plan::Start;
use crate::rules::{Scope, Slot};

pub struct Batch {
    /// The scope given, with the names of all columns free.
    pub scope: Scope,
    pub starts: Vec<Start>,
    /// The line of each start.
    pub lines: Vec<usize>,
}

impl Batch {
    /// `order` lists the names of the columns, such as `n,k`, for a text that has no header.
    pub fn read(
        file: &mut DataFile,
        text: &str,
        scope: &Scope,
        order: Option<&str>,
    ) -> Result<Self> {
        file.budget.fits(32 * text.len() as u64)?;
        let records = records(file.name, text)?;
        let ordered = order.map(|order| Columns::in_order(order, scope)).transpose()?;
        let (columns, body) = find_columns(file, &records, ordered, scope)?;
        if columns.variables().next().is_none() {
            return Err(Error::input(
                "every name has a value already, so the rows have none to give",
            )
            .help("free a name that has a default with `NAME=..`, or name it in a header"));
        }
        let mut batch = Self { scope: scope.clone(), starts: Vec::new(), lines: Vec::new() };
        columns.variables().for_each(|variable| batch.scope.slots[variable] = Slot::Free);
        for record in body {
            file.budget.fits_items::<[Slot; 16]>(batch.starts.len())?;
            if !is_blank(record) {
                batch.add(file, record, &columns)?;
            } else if columns.could_be_named_row(record) {
                let warning = Error::input("this row starts with `#`, and is skipped as a comment")
                    .help("to have it read, put its first cell in quotes");
                file.warnings.push(at_line(file.name, record.line, warning));
            }
        }
        if let Some(last) =
            body.iter().rfind(|record| !is_blank(record)).filter(|&last| is_total(last))
        {
            let warning = Error::input("this row is read as a position, though it may hold totals");
            file.warnings.push(at_line(file.name, last.line, warning));
        }
        if batch.starts.is_empty() {
            file.warnings.push(Error::input(format!("{} has no rows of values", file.name)));
        }
        Ok(batch)
    }

    fn add(&mut self, file: &DataFile, record: &Record, columns: &Columns) -> Result<()> {
        let cells = columns.cells(record).map_err(|found| {
            let mut error = columns.wrong_width(found, &self.scope);
            if self.starts.is_empty() && found == 1 {
                error = error.help("if this line is a count of the rows, remove it");
            }
            at_line(file.name, record.line, error)
        })?;
        let mut slots = self.scope.slots.clone();
        for (cell, variable) in cells.iter().zip(columns.variables()) {
            let domain = &self.scope.rules.variables[variable].domain;
            slots[variable] = Slot::Fixed(file.cell(cell, record.line, domain)?);
        }
        self.starts.push(Start { parts: vec![slots] });
        self.lines.push(record.line);
        Ok(())
    }
}

fn is_blank(record: &Record) -> bool {
    cells::filled(&plain_text(record.text)).is_empty()
}

fn is_total(record: &Record) -> bool {
    let label = record.fields.first().map(|field| field.trim().to_lowercase());
    matches!(label.as_deref(), Some("total" | "totals" | "grand total" | "sum"))
}

/// The columns, and the records that follow the titles and the header.
fn find_columns<'a>(
    file: &mut DataFile,
    records: &'a [Record<'a>],
    ordered: Option<Columns>,
    scope: &Scope,
) -> Result<(Columns, &'a [Record<'a>])> {
    let could_be_heading = |record: &&Record| {
        let text = plain_text(record.text);
        let cells = cells::filled(&text);
        cells.is_empty() || cells.iter().any(|cell| is_word(cell) && !cell.is_empty())
    };
    let (headings, body) = records.split_at(records.iter().take_while(could_be_heading).count());
    for (at, record) in headings.iter().enumerate().filter(|(_, record)| !is_blank(record)) {
        let Some(columns) = Columns::of_header(record, scope) else { continue };
        let place = |error| at_line(file.name, record.line, error);
        if ordered.is_some_and(|ordered| !ordered.variables().eq(columns.variables())) {
            return Err(place(Error::input(
                "this header and the order given for the columns disagree",
            )));
        }
        columns.check(scope).map_err(place)?;
        file.warnings.extend(columns.warnings().map(place));
        return Ok((columns, &records[at + 1..]));
    }
    let is_ordered = ordered.is_some();
    let columns = ordered.unwrap_or_else(|| Columns::in_declared_order(scope));
    for record in headings.iter().filter(|record| !is_blank(record)) {
        check_title(record, &columns, is_ordered, scope)
            .map_err(|error| at_line(file.name, record.line, error))?;
    }
    Ok((columns, body))
}

/// With no header below it, a row of words is skipped only if it can be neither a header nor data.
fn check_title(record: &Record, columns: &Columns, is_ordered: bool, scope: &Scope) -> Result<()> {
    let text = plain_text(record.text);
    let cells = cells::filled(&text);
    let width = columns.variables().count();
    let has_width = cells.len() == width || record.fields.len() == width;
    let could_be_header = cells.iter().any(|cell| variable_named(cell, scope).is_some())
        || cells.len() == width && width > 1;
    let is_like_value =
        |cell: &&str| is_missing(cell) || cell.contains(|c: char| c.is_ascii_digit());
    if has_width && cells.iter().any(is_like_value) || could_be_header && !is_ordered {
        let row = abridged(&cells.join(" "), 60);
        let free = Columns::in_declared_order(scope).names(scope);
        return Err(Error::input(format!("`{row}` is neither a row of values nor a header"))
            .help(format!("a header names {free}; or give the order of the columns")));
    }
    Ok(())
}
