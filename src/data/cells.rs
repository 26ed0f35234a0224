//! The cells of a line as people type it, and the values that they hold.

use std::borrow::Cow;

use crate::budget::Budget;
use crate::error::{Error, Result, abridged};
use crate::exact::Int;
use crate::rules::{constant, plain_character};

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '‘', '’', '„'];
/// What a spreadsheet writes in place of a value. These start like a comment, and are none.
const SPREADSHEET_ERRORS: [&str; 10] = [
    "#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];
/// What programs and people write in place of a value. These look like a header, and are none.
const MISSING_VALUES: [&str; 9] =
    ["nan", "na", "n/a", "<na>", "null", "none", "inf", "infinity", "∞"];

/// The text with full-width and typeset characters made plain.
pub fn plain_text(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(plain_character).collect::<String>().into()
    }
}

/// Splits at blanks, commas and semicolons, but not inside quotes or brackets, and stops at a
/// comment. A comma or semicolon with nothing on one side has an empty cell there.
pub fn split(line: &str) -> Vec<&str> {
    let mut cells = Vec::new();
    let mut rest = line.trim_start();
    let mut awaits_cell = true;
    while !rest.is_empty() && !is_comment(rest) {
        if let Some(after) = rest.strip_prefix([',', ';']) {
            cells.extend(awaits_cell.then_some(""));
            awaits_cell = true;
            rest = after.trim_start();
        } else {
            let (cell, after) = first_cell(rest);
            cells.push(cell.trim());
            awaits_cell = false;
            rest = after.trim_start();
        }
    }
    cells.extend(awaits_cell.then_some(""));
    cells
}

/// The cells of [`split`], without the empty ones at either end.
pub fn filled(line: &str) -> Vec<&str> {
    let mut cells = split(line);
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells.drain(..cells.iter().take_while(|cell| cell.is_empty()).count());
    cells
}

/// A field of a delimited file, without the blanks and further quotes around its value.
pub fn bare(field: &str) -> &str {
    match first_cell(field.trim()) {
        (cell, "") => cell.trim(),
        _ => field.trim(),
    }
}

pub fn is_comment(text: &str) -> bool {
    text.starts_with('#') && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// The line up to its comment, for a text that has no quotes.
pub fn without_comment(line: &str) -> &str {
    let comment = line.match_indices('#').find(|&(at, _)| is_comment(&line[at..]));
    comment.map_or(line, |(at, _)| &line[..at])
}

/// The cell that the text starts with, without its quotes, and all that follows it.
pub fn first_cell(text: &str) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix('=').unwrap_or(text).strip_prefix(QUOTES) {
        // A lone apostrophe is how a spreadsheet marks a number as text.
        return quoted
            .split_once(QUOTES)
            .filter(|(_, after)| ends_cell(after))
            .unwrap_or_else(|| unquoted(quoted));
    }
    unquoted(text)
}

fn ends_cell(text: &str) -> bool {
    text.chars().next().is_none_or(|c| c.is_whitespace() || matches!(c, ',' | ';'))
        || is_comment(text)
}

fn unquoted(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, c)| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth <= 0 && ends_cell(&text[at..])
    });
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}

/// Whether the cell is a word, as in a title or a header, rather than any sort of value.
pub fn is_word(cell: &str) -> bool {
    !cell.starts_with(|c: char| c.is_ascii_digit() || "+-[(".contains(c)) && boolean(cell).is_err()
}

/// Whether the cell marks a value as missing, so that its row must not be skipped as a title.
pub fn is_missing(cell: &str) -> bool {
    let mut marks = SPREADSHEET_ERRORS.iter().chain(&MISSING_VALUES);
    marks.any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Digits, perhaps with a sign or a zero fraction (`9.0`), or a power such as `1e18` or `10^18+7`.
/// What a spreadsheet may have rounded or grouped is refused.
pub fn integer(cell: &str, budget: &Budget) -> Result<Int> {
    let digits = cell.strip_prefix(['+', '-']).unwrap_or(cell);
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let refuse = |why: &str, fix: &str| {
        Err(Error::input(format!("`{}` {why}", abridged(cell, 40))).help(fix))
    };
    if is_digits(digits) && digits.len() > 1 && digits.starts_with('0') {
        return refuse(
            "has a leading zero",
            "write a number with nothing between its digits, and no zeros before them",
        );
    }
    if let Ok(word) = cell.parse::<i64>() {
        return Ok(word.into());
    }
    if cell.contains(['e', 'E'])
        && (cell.contains("E+") || cell.contains("e+") || cell.contains('.'))
        && !is_word(cell)
    {
        return refuse(
            "may have lost digits in a spreadsheet",
            "format the column as text, and write all the digits",
        );
    }
    match digits.split_once('.') {
        Some((whole, "000")) if whole.len() <= 3 => {
            refuse("could be a whole number or thousands", "write the digits alone")
        }
        Some((whole, zeros)) if is_digits(whole) && zeros.bytes().all(|byte| byte == b'0') => {
            integer(&cell[..cell.len() - zeros.len() - 1], budget)
        }
        None if cell.is_empty() => Err(Error::input("a cell is empty")),
        None if !is_word(cell)
            && !cell.contains(QUOTES)
            && (cell.contains(['e', 'E', '^', '*', '_', 'x', 'b']) || is_digits(digits)) =>
        {
            constant("the cell", cell.trim_start_matches('+'), budget)
        }
        _ => refuse("is not an integer", "write digits alone, with no separator or unit"),
    }
}

pub fn boolean(cell: &str) -> Result<bool> {
    match cell {
        _ if cell == "1" || cell.eq_ignore_ascii_case("true") => Ok(true),
        _ if cell == "0" || cell.eq_ignore_ascii_case("false") => Ok(false),
        _ => Err(Error::input(format!("`{}` is neither `true` nor `false`", abridged(cell, 40)))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_quotes_and_brackets() {
        assert_eq!(filled(" \"8\" ; '3';;  # note"), ["8", "3"]);
        assert_eq!(filled("#N/A,1,#DIV/0! #note"), ["#N/A", "1", "#DIV/0!"]);
        assert_eq!(filled(",3\t, 4,,5"), ["3", "4", "", "5"]);
        assert_eq!(filled("[1, (2, 3)] \"1,3\" ='7' '8 '9"), ["[1, (2, 3)]", "1,3", "7", "8", "9"]);
    }

    #[test]
    fn numbers_are_read_or_refused_but_never_guessed() {
        let read = |cell| integer(cell, &Budget::new()).map(|n| n.to_string()).ok();
        for (cell, value) in
            [("9.0", "9"), ("-9.00", "-9"), ("+4", "4"), ("1e3", "1000"), ("10^3+7", "1007")]
        {
            assert_eq!(read(cell).as_deref(), Some(value));
        }
        for cell in [
            "1.23457E+17",
            "1E+18",
            "1.000",
            "1,000",
            "9.5",
            "007",
            "2024-12-25",
            "1/2",
            "",
            "n",
            "-",
            "1*'a'",
        ] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }
}
