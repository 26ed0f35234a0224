//! Strings and grids in files. Text has no comments, titles or checks for numbers.

use super::cells::{first_cell, is_comment};
use super::rows::at_line;
use crate::error::{Error, Result};
use crate::plan::row_of_text;
use crate::rules::{Alphabet, Text, Value, Variable};

/// The alphabet, if the variable is a string or a grid.
pub fn alphabet_of(variable: &Variable) -> Option<&Alphabet> {
    variable.declared.text().map(|(Text::String(alphabet) | Text::Rows(alphabet))| alphabet)
}

/// The value of the variable `name` in a file that has a row on each line.
pub fn read(file: &str, text: &str, name: &str, form: Text) -> Result<Value> {
    let (Text::String(alphabet) | Text::Rows(alphabet)) = form;
    if text.trim().is_empty() && !text.contains(|c| c != '\n' && alphabet.contains(c)) {
        return Err(Error::input(format!("{file} has no text for `{name}`"))
            .help(format!("if it is meant to be empty, write `{name}=`")));
    }
    let mut rows = Vec::new();
    for (text, line) in text.lines().zip(1..) {
        let row = row_of_text(name, text, alphabet).map_err(|error| {
            let is_size =
                line == 1 && text.split_whitespace().all(|word| word.parse::<u64>().is_ok());
            at_line(
                file,
                line,
                if is_size { error.help("if this line gives the size, remove it") } else { error },
            )
        })?;
        rows.push((row, line));
    }
    let is_empty = |(row, _): &(Value, usize)| row.items().is_empty();
    while rows.pop_if(|row| is_empty(row)).is_some() {}
    let first = rows.iter().take_while(|row| is_empty(row)).count();
    match (form, &rows[first..]) {
        (Text::String(_), []) => Ok(Value::text("")),
        (Text::String(_), [(only, _)]) => Ok(only.clone()),
        (Text::String(_), [.., (_, line)]) => {
            let error =
                Error::input(format!("`{name}` is one string, but the file has several lines"));
            Err(at_line(file, *line, error))
        }
        (Text::Rows(_), filled) => match filled.iter().find(|row| is_empty(row)) {
            Some(&(_, line)) if !alphabet.is_any() => {
                let error =
                    Error::input("this line is blank, and could be an empty row or nothing");
                Err(at_line(file, line, error.help("remove it")))
            }
            _ => Ok(Value::list(filled.iter().map(|(row, _)| row.clone()).collect())),
        },
    }
}

/// Splits a line that is not CSV into cells. `alphabets` has one for each column that is text.
///
/// Text in the last column is the rest of the line. Elsewhere it ends at a blank, or at a comma or
/// semicolon that its alphabet does not list.
pub fn split<'a>(line: &'a str, alphabets: &[Option<&Alphabet>]) -> Vec<&'a str> {
    if let [Some(alphabet)] = alphabets {
        return vec![unquoted(line, alphabet)];
    }
    let mut cells = Vec::new();
    let mut rest = line.trim();
    while !rest.is_empty() {
        let alphabet = alphabets.get(cells.len()).copied().flatten();
        let (cell, after) = match alphabet {
            None if is_comment(rest) => break,
            None => first_cell(rest),
            Some(_) if cells.len() + 1 == alphabets.len() => (rest, ""),
            Some(alphabet) => {
                let ends = |c: char| c.is_whitespace() || is_separator(c, Some(alphabet));
                rest.split_at(rest.find(ends).unwrap_or(rest.len()))
            }
        };
        cells.push(alphabet.map_or(cell, |alphabet| unquoted(cell, alphabet)));
        // After a blank, a comma that the next alphabet lists is the start of its text.
        let next = alphabets.get(cells.len()).copied().flatten();
        rest = match after.strip_prefix([',', ';']) {
            Some(rest) => rest,
            None => after.trim_start().strip_prefix(|c| is_separator(c, next)).unwrap_or(after),
        }
        .trim_start();
    }
    cells
}

fn is_separator(c: char, alphabet: Option<&Alphabet>) -> bool {
    matches!(c, ',' | ';') && !alphabet.is_some_and(|alphabet| lists(alphabet, c))
}

/// Whether the alphabet was declared with this character in it.
pub fn lists(alphabet: &Alphabet, c: char) -> bool {
    alphabet.contains(c) && !alphabet.is_any()
}

/// The cell without quotes around it, where those cannot be part of the text.
fn unquoted<'a>(cell: &'a str, alphabet: &Alphabet) -> &'a str {
    let inside = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|_| !alphabet.contains('"')).unwrap_or(cell)
}
