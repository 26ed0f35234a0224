//! The rows of a batch: a position in each, under a header or in a known order.

use super::cells::{self, is_missing, is_word, plain_text};
use super::columns::{Columns, variable_named};
use super::rows::{Record, at_line, lines, records};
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
        let (columns, body) = find_columns(file, text, order, scope)?;
        if columns.variables().next().is_none() {
            return Err(Error::input(
                "every name has a value already, so the rows have none to give",
            )
            .help("free a name that has a default with `NAME=..`, or name it in a header"));
        }
        let mut batch = Self { scope: scope.clone(), starts: Vec::new(), lines: Vec::new() };
        columns.variables().for_each(|variable| batch.scope.slots[variable] = Slot::Free);
        for record in &body {
            file.budget.fits_items::<[Slot; 16]>(batch.starts.len())?;
            if !columns.skips(record) {
                let slots = read_row(file, record, &columns, &batch.scope)?;
                batch.starts.push(Start { parts: vec![slots] });
                batch.lines.push(record.line);
            } else if columns.could_be_named_row(record) {
                let warning = Error::input("this row starts with `#`, and is skipped as a comment")
                    .help("to have it read, put its first cell in quotes");
                file.warnings.push(at_line(file.name, record.line, warning));
            }
        }
        if let Some(last) = body
            .iter()
            .rfind(|record| !record.is_blank())
            .filter(|&last| is_total(last) && !columns.has_text())
        {
            let warning = Error::input("this row is read as a position, though it may hold totals");
            file.warnings.push(at_line(file.name, last.line, warning));
        }
        if batch.starts.is_empty() {
            file.warnings.push(Error::input(format!("{} has no rows of values", file.name)));
        }
        Ok(batch)
    }
}

/// The scope's slots, with the row's values in them.
fn read_row(
    file: &DataFile,
    record: &Record,
    columns: &Columns,
    scope: &Scope,
) -> Result<Vec<Slot>> {
    let cells = columns.cells(record).map_err(|found| {
        let error = at_line(file.name, record.line, columns.wrong_width(found, scope));
        if found == 1 && record.text.trim().parse::<u64>().is_ok() {
            error.help("if this line is a count of the rows, remove it")
        } else {
            error
        }
    })?;
    let mut slots = scope.slots.clone();
    for (cell, at) in cells.iter().zip(columns.variables()) {
        let rules = &scope.rules;
        slots[at] = Slot::Fixed(file.cell(cell, record.line, rules, &rules.variables[at])?);
    }
    Ok(slots)
}

fn is_total(record: &Record) -> bool {
    let label = record.fields.first().map(|field| field.trim().to_lowercase());
    matches!(label.as_deref(), Some("total" | "totals" | "grand total" | "sum"))
}

/// The columns, and the records that follow the titles and the header.
fn find_columns<'a>(
    file: &mut DataFile,
    text: &'a str,
    order: Option<&str>,
    scope: &Scope,
) -> Result<(Columns, Vec<Record<'a>>)> {
    let ordered = order.map(|order| Columns::in_order(order, scope)).transpose()?;
    let is_ordered = ordered.is_some();
    let assumed = ordered.unwrap_or_else(|| Columns::in_declared_order(scope));
    let mut headings = if assumed.has_text() {
        header_above_text(file, text, &assumed, is_ordered, scope)
    } else {
        records(file.name, text)?
    };
    let mut body =
        headings.split_off(headings.iter().take_while(|each| could_be_heading(each)).count());
    let header = headings.iter().find_map(|record| {
        Some((record.line, Columns::of_header(record, scope).filter(|_| !record.is_blank())?))
    });
    let Some((line, columns)) = header else {
        assumed.check(scope)?;
        if assumed.has_text() {
            return Ok((assumed, lines(text).collect()));
        }
        for record in headings.iter().filter(|record| !record.is_blank()) {
            check_title(record, &assumed, is_ordered, scope)
                .map_err(|error| at_line(file.name, record.line, error))?;
        }
        return Ok((assumed, body));
    };
    let place = |error| at_line(file.name, line, error);
    if is_ordered && !assumed.variables().eq(columns.variables()) {
        return Err(place(Error::input(
            "this header and the order given for the columns disagree",
        )));
    }
    columns.check(scope).map_err(place)?;
    file.warnings.extend(columns.warnings().map(place));
    if columns.are_literal() {
        body = lines(text).collect();
    } else if assumed.has_text() {
        body = records(file.name, text)?;
    } else {
        body.splice(..0, headings);
    }
    body.retain(|record| record.line > line);
    Ok((columns, body))
}

fn could_be_heading(record: &Record) -> bool {
    let text = plain_text(record.text);
    let cells = cells::filled(&text);
    cells.is_empty() || cells.iter().any(|cell| is_word(cell) && !cell.is_empty())
}

/// Text has no titles, so only its first row can be a header. One that could also be a row of
/// values is taken for that if the order of the columns is given.
fn header_above_text<'a>(
    file: &mut DataFile,
    text: &'a str,
    assumed: &Columns,
    is_ordered: bool,
    scope: &Scope,
) -> Vec<Record<'a>> {
    let Some(first) = lines(text).find(|line| !assumed.skips(line)) else { return Vec::new() };
    let fields =
        records(file.name, first.text).ok().and_then(|mut all| all.pop()).map(|only| only.fields);
    let first = Record { fields: fields.unwrap_or_default(), ..first };
    if Columns::of_header(&first, scope).is_some() && read_row(file, &first, assumed, scope).is_ok()
    {
        if is_ordered {
            return Vec::new();
        }
        let warning = Error::input("this is taken for a header, though it could be a row of text")
            .help("to have it read as a row, give the order of the columns");
        file.warnings.push(at_line(file.name, first.line, warning));
    }
    vec![first]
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
