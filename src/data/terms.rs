//! The terms of a sequence, as people type them and programs print them.

use super::cells::{integer, is_missing, is_word, plain_text};
use super::rows::{Row, at_line, check_table, is_table, rows};
use crate::budget::Budget;
use crate::error::{Error, Result, abridged};
use crate::exact::{Fraction, Int, parse};

#[derive(Debug, Default)]
pub struct Terms {
    pub terms: Vec<Fraction>,
    /// What was read in a way that the user may not expect.
    pub warnings: Vec<Error>,
}

/// Reads terms in a row, in a column, wrapped over lines, or beside a column of indices.
pub fn read(name: &str, text: &str, budget: &Budget) -> Result<Terms> {
    let text = plain_text(text).replace(['[', ']', '{', '}'], " ");
    let text = text.trim_end().trim_end_matches("...").trim_end_matches('…');
    if let Some((line, gap)) = (1..).zip(text.lines()).find_map(|(at, line)| Some((at, gap(line)?)))
    {
        return Err(at_line(
            name,
            line,
            Error::input(format!("`{gap}` stands where a term is missing")),
        ));
    }
    let mut rows = rows(name, text)?;
    // A title may hold a number, but the last line of a header holds none.
    let is_label = |cell: &&str| is_word(cell) && parse::number(cell).is_none() && *cell != ".";
    let titles = rows.iter().take_while(|row| is_label(&row.cells[0])).count();
    let headers = rows[..titles]
        .iter()
        .rposition(|row| row.cells.iter().all(is_label))
        .map_or(0, |at| at + 1);
    let mut found = Terms::default();
    if headers < rows.len() {
        found.warnings.extend(rows.drain(..headers).next_back().map(|row| {
            let words = abridged(&row.cells.join(" "), 40);
            at_line(name, row.line, Error::input(format!("`{words}` is taken for a header")))
        }));
    }
    check_table(name, &rows)?;
    let mut table = Vec::new();
    for row in &rows {
        let terms = row.cells.iter().map(|cell| term(cell, budget)).collect::<Result<Vec<_>>>();
        table.push(terms.map_err(|error| at_line(name, row.line, error))?);
    }
    let in_row = |at: usize, error| at_line(name, rows[at].line, error);
    match &table[..] {
        [] => {
            return Err(Error::input(format!("{name} has no terms"))
                .help("give them as in `1 3 7 15 31 63`"));
        }
        [count, rest] if count[..] == [rest.len().into()] && rest.len() > 1 => {
            let error = Error::input("this could be a term, or the number of terms");
            return Err(in_row(0, error.help("remove a count; put a term on the next line")));
        }
        [first, _, _, ..] if is_indexed(&table) && first.len() > 2 => {
            let error = Error::input("this is a table with several columns of values");
            return Err(in_row(0, error.help("give one column, or one row")));
        }
        [first, _, _, ..] if is_indexed(&table) => {
            let mut warning = Error::input("the first column is taken for indices, and left out");
            if !first[0].is_zero() {
                warning = warning.note(format!("the term at {} is a(0) here", first[0]));
            }
            found.warnings.push(in_row(0, warning));
            table.iter_mut().for_each(|row| drop(row.remove(0)));
        }
        [_, _, _, ..] if let Some(at) = lone_index(&rows, &table) => {
            return Err(in_row(at, Error::input("this index has no term beside it")));
        }
        _ => refuse_inner_commas(name, text, &rows)?,
    }
    found.terms = table.concat();
    Ok(found)
}

/// The mark that a spreadsheet or a program left for a missing number, if the line has one.
/// It would pass for a comment or a header.
fn gap(line: &str) -> Option<&str> {
    let cells = line.split([',', ';', '\t', ' ', '"']);
    let mut cells = cells.take_while(|cell| *cell != "#");
    cells.find(|cell| is_missing(cell))
}

/// An integer in any form that a file may have, a fraction or an exact decimal.
fn term(cell: &str, budget: &Budget) -> Result<Fraction> {
    let fraction = parse::number(cell).filter(|value| cell.contains('/') || !value.is_int());
    match fraction {
        Some(value) => Ok(value),
        None if cell == "." => {
            Err(Error::input("`.` marks an illegal position, and is not a term")
                .help("start the table's range at a legal position"))
        }
        None if is_word(cell) && !cell.is_empty() || cell.contains('/') => {
            Err(Error::input(format!("`{}` is not a number", abridged(cell, 40)))
                .help("a term is an integer, a fraction such as `1/3`, or a decimal"))
        }
        None => integer(cell, budget).map(Fraction::from),
    }
}

/// Whether the rows are equally wide, and start with numbers that count up by one.
fn is_indexed(table: &[Vec<Fraction>]) -> bool {
    table[0].len() > 1 && table.iter().all(|row| row.len() == table[0].len()) && counts_up(table)
}

/// The first row of an indexed table whose other cells are empty.
fn lone_index(rows: &[Row], table: &[Vec<Fraction>]) -> Option<usize> {
    let has_indices = is_table(rows) && counts_up(table) && table.iter().any(|row| row.len() > 1);
    table.iter().position(|row| row.len() == 1).filter(|_| has_indices)
}

fn counts_up(table: &[Vec<Fraction>]) -> bool {
    table.windows(2).all(|rows| rows[1][0] == &rows[0][0] + Int::ONE)
}

/// A comma between digits parts terms only where nothing else does. Beside blanks, semicolons or
/// bare line ends it could mark thousands or decimals.
fn refuse_inner_commas(name: &str, text: &str, rows: &[Row]) -> Result<()> {
    let lines: Vec<&str> = text.lines().collect();
    let line = |row: &Row| lines[row.line - 1].split('#').next().unwrap_or("").trim();
    let has_inner_comma = |row: &&Row| {
        let is_inner = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
        line(row).as_bytes().windows(3).any(is_inner)
    };
    let Some(suspect) = rows.iter().find(has_inner_comma) else { return Ok(()) };
    let has_blanks = rows.iter().any(|row| line(row).contains([' ', '\t', ';']));
    if has_blanks || rows[..rows.len() - 1].iter().any(|row| !line(row).ends_with(',')) {
        let error = Error::input("a comma here could part two terms, or stand inside one number")
            .help("write `1024` and `0.5` with no comma, and part all terms in the same way");
        return Err(at_line(name, suspect.line, error));
    }
    Ok(())
}
