//! The rows of a file, whether a program wrote it as CSV or a person typed it.
//!
//! The two disagree about a blank: `Test 1,8` has two fields in CSV, and `1 2,8` three values as
//! people type them. So a row comes in both readings, and its reader picks the one that fits.

use super::cells::{self, is_comment, is_missing, is_word};
use crate::error::{Error, Result, abridged};
use crate::parallel;

/// The delimiters of CSV. Of two that fit equally well the earlier is taken.
const DELIMITERS: [u8; 3] = *b"\t;,";
/// How many records decide the delimiter.
const SAMPLE: usize = 50;

/// A line, or several if a quoted field has line ends in it.
pub struct Record<'a> {
    /// From 1.
    pub line: usize,
    pub text: &'a str,
    /// The fields by RFC 4180. Empty if the record has no delimiter.
    pub fields: Vec<String>,
}

impl Record<'_> {
    /// Whether it has nothing but separators and a comment.
    pub fn is_blank(&self) -> bool {
        cells::filled(&cells::plain_text(self.text)).is_empty()
    }
}

/// A record that holds something besides separators and a comment.
pub struct Row<'a> {
    pub line: usize,
    /// Never empty, though a cell between two separators may be.
    pub cells: Vec<&'a str>,
    pub fields: Vec<String>,
}

impl Row<'_> {
    /// Whether the row has only words, as a title or a header does.
    pub fn is_heading(&self) -> bool {
        let is_label = |cell: &str| is_word(cell) && !is_missing(cell);
        self.cells.iter().all(|cell| is_label(cell))
            || self.fields.iter().filter(|field| !field.is_empty()).count() > 1
                && self.fields.iter().all(|field| is_label(cells::bare(field)))
    }
}

/// The records of the text, with the delimiter that leaves the fewest of the first ones whole.
pub fn records<'a>(name: &str, text: &'a str) -> Result<Vec<Record<'a>>> {
    let unsplit = |&delimiter: &u8| {
        let sample = delimited(text, delimiter).filter(|record| !is_comment(record.text));
        sample.take(SAMPLE).filter(|record| record.fields.is_empty()).count()
    };
    let delimiter = DELIMITERS.into_iter().min_by_key(unsplit).unwrap_or(b',');
    let is_note_for_excel = |record: &Record| record.line == 1 && record.text.starts_with("sep=");
    let records = delimited(text, delimiter).filter(|record| !is_note_for_excel(record));
    records.map(|record| refuse_open_quote(name, record)).collect()
}

/// Each line as a record without fields, for text in which a quote is a character like any other.
pub fn lines(text: &str) -> impl Iterator<Item = Record<'_>> {
    text.lines().zip(1..).map(|(text, line)| Record { line, text, fields: Vec::new() })
}

fn delimited(text: &str, delimiter: u8) -> impl Iterator<Item = Record<'_>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    let mut next_line = 1;
    std::iter::from_fn(move || {
        // Valid text in memory, with records of any width, gives the reader no cause to fail.
        reader.read_record(&mut record).ok().filter(|&found| found)?;
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\n', '\r']);
        let line = next_line + text[start..end - written.len()].matches('\n').count();
        next_line = reader.position().line() as usize;
        start = end;
        let fields = record.iter().filter(|_| record.len() > 1).map(str::to_owned).collect();
        Some(Record { line, text: written.trim_end_matches(['\n', '\r']), fields })
    })
}

/// A stray quote makes one field of all the rows up to the next, which would be lost in silence.
fn refuse_open_quote<'a>(name: &str, record: Record<'a>) -> Result<Record<'a>> {
    let text = record.text;
    if text.contains('\n') && (text.matches('"').count() % 2 == 1 || is_comment(text)) {
        return Err(at_line(name, record.line, Error::input("a quote is never closed")));
    }
    Ok(record)
}

/// The rows of a [plain](cells::plain_text) text.
pub fn rows<'a>(name: &str, text: &'a str) -> Result<Vec<Row<'a>>> {
    let row = |Record { line, text, fields }| Row { line, cells: cells::filled(text), fields };
    let mut rows = parallel::map(records(name, text)?, row);
    rows.retain(|row| !row.cells.is_empty());
    Ok(rows)
}

/// Whether the rows are delimited, and all have the same number of fields.
pub fn is_table(rows: &[Row]) -> bool {
    rows.len() > 1
        && !rows[0].fields.is_empty()
        && rows.iter().all(|row| row.fields.len() == rows[0].fields.len())
}

/// Refuses a table in which a value would move into another column.
pub fn check_table(name: &str, rows: &[Row]) -> Result<()> {
    if !is_table(rows) {
        return Ok(());
    }
    for row in rows {
        if let Some(field) = row.fields.iter().find(|field| is_grouped_by_blanks(field.trim())) {
            let error = Error::input(format!("`{}` could be one number, or several", abridged(field.trim(), 40)))
                .help("write a number with nothing between its digits, and part all values in the same way");
            return Err(at_line(name, row.line, error));
        }
    }
    refuse_empty_cells(name, rows)
}

/// Whether the field is like `1 234 567`.
fn is_grouped_by_blanks(field: &str) -> bool {
    let Some((first, rest)) = field.split_once(char::is_whitespace) else { return false };
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    first.len() <= 4
        && is_digits(first.trim_start_matches('-'))
        && rest.split(char::is_whitespace).all(|group| group.len() == 3 && is_digits(group))
}

fn refuse_empty_cells(name: &str, rows: &[Row]) -> Result<()> {
    let is_filled = |field: &String| !cells::without_comment(field).trim().is_empty();
    let is_used = |&column: &usize| rows.iter().any(|row| is_filled(&row.fields[column]));
    let columns: Vec<usize> = (0..rows[0].fields.len()).filter(is_used).collect();
    let has_gap = |row: &&Row| {
        let filled = columns.iter().map(|&column| is_filled(&row.fields[column]));
        filled.skip_while(|&filled| filled).any(|filled| filled)
    };
    let refuse = |row: &Row| Err(at_line(name, row.line, Error::input("a cell is empty")));
    rows.iter().find(has_gap).map_or(Ok(()), refuse)
}

/// An error in a file, with its place.
pub fn at_line(name: &str, line: usize, error: Error) -> Error {
    error.within(&format!("{name}, line {line}"))
}
