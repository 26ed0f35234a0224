//! The patterns of a race, from a file.

use super::cells::plain_text;
use super::rows::{Row, at_line, check_table, rows};
use crate::error::{Error, Result};
use crate::families::race::{Letter, Letters};

const HEADERS: [&str; 4] = ["pattern", "patterns", "word", "words"];

/// A pattern on each line, or all on one line. A pattern's letters may stand apart.
pub fn read(name: &str, text: &str, letters: &Letters) -> Result<Vec<Vec<Letter>>> {
    let text = plain_text(text);
    let rows = rows(name, &text)?;
    // What stands above a header is a title. A header that spells a pattern could be one.
    let header = rows.iter().position(is_header);
    if let Some(at) = header
        && let Some(row) =
            rows[..=at].iter().find(|row| letters.pattern(&row.cells.join(" ")).is_ok())
    {
        let error = Error::input("this could be a pattern, or part of a header")
            .help("remove the header, or give that word apart from the file");
        return Err(at_line(name, row.line, error));
    }
    let rows = &rows[header.map_or(0, |at| at + 1)..];
    check_table(name, rows)?;
    let mut patterns = Vec::new();
    for row in rows {
        let found = in_row(row, rows.len() == 1, letters);
        patterns.extend(found.map_err(|error| at_line(name, row.line, error))?);
    }
    if patterns.is_empty() {
        return Err(Error::input(format!("{name} has no patterns")).help("write one on each line"));
    }
    let are_longer =
        |rest: &[Vec<Letter>]| rest.iter().all(|other| other.len() > patterns[0].len());
    if rows.len() > 2
        && rows[0].cells == [(rows.len() - 1).to_string()]
        && are_longer(&patterns[1..])
    {
        let error = Error::input("this could be a pattern, or the number of patterns")
            .help("remove a count; move a pattern to another line");
        return Err(at_line(name, rows[0].line, error));
    }
    Ok(patterns)
}

fn is_header(row: &Row) -> bool {
    let [cell] = row.cells[..] else { return false };
    HEADERS.iter().any(|header| header.eq_ignore_ascii_case(cell.trim_end_matches(':')))
}

fn in_row(row: &Row, is_only_row: bool, letters: &Letters) -> Result<Vec<Vec<Letter>>> {
    let cells = row.cells.iter().map(|cell| letters.pattern(cell));
    let cells = cells.collect::<Result<Vec<_>>>()?;
    let are_letters = cells.iter().all(|cell| cell.len() == 1);
    match (cells.len(), are_letters, is_only_row) {
        (1, ..) | (_, false, true) => Ok(cells),
        (_, true, false) => Ok(vec![cells.concat()]),
        (_, true, true) => Err(Error::input("this could be one pattern, or several of one letter")
            .help("write each pattern on its own line, with nothing or `-` between its letters")),
        (_, false, false) => Err(Error::input("this line has several patterns, or other columns")
            .help("write each pattern on its own line, and nothing else")),
    }
}
