//! Strings and grids from their characters, which are taken literally.

use crate::error::{Error, Result, Source, Span, abridged};
use crate::rules::{Alphabet, Declared, Text, Value, Variable, quoted};

/// A string, or a grid with separators between its rows, as the value of the variable `name`.
pub fn text_on_one_line(name: &str, written: &str, form: Text) -> Result<Value> {
    let source = Source::new(&format!("the value of {name}"), written);
    let (Text::String(alphabet) | Text::Rows(alphabet)) = form;
    let separators = if matches!(form, Text::Rows(_)) { alphabet.separators() } else { Vec::new() };
    let text = unpadded(&source.text, alphabet);
    let start = source.text.find(text).unwrap_or(0);
    let stranger =
        text.char_indices().find(|&(_, c)| !separators.contains(&c) && !is_letter(c, alphabet));
    if let Some((at, c)) = stranger {
        let span = Span::new(&source, start + at..start + at + c.len_utf8());
        let error = not_a_letter(name, c, alphabet).at(&span);
        return Err(match separators.first() {
            Some(separator) if matches!(c, ' ' | ',' | ';' | '\n') => {
                error.help(format!("`{separator}` separates the rows"))
            }
            _ => error,
        });
    }
    Ok(match form {
        Text::String(_) => Value::text(text),
        Text::Rows(_) if text.is_empty() => Value::list(Vec::new()),
        Text::Rows(_) => Value::list(text.split(&separators[..]).map(Value::text).collect()),
    })
}

/// A string, or one row of a grid, that has a line of a file to itself.
pub fn row_of_text(name: &str, line: &str, alphabet: &Alphabet) -> Result<Value> {
    let text = unpadded(line, alphabet);
    match text.char_indices().find(|&(_, c)| !is_letter(c, alphabet)) {
        None => Ok(Value::text(text)),
        Some((at, c)) => {
            let column = line[..line.find(text).unwrap_or(0) + at].chars().count() + 1;
            Err(not_a_letter(name, c, alphabet).within(&format!("column {column}")))
        }
    }
}

/// The text without the blanks around it that cannot be part of it.
fn unpadded<'a>(text: &'a str, alphabet: &Alphabet) -> &'a str {
    text.trim_matches(|c: char| c.is_whitespace() && !alphabet.contains(c))
}

/// U+FFFD is what decoding leaves of a legacy encoding, so not even `str` may take it for a letter.
fn is_letter(c: char, alphabet: &Alphabet) -> bool {
    alphabet.contains(c) && c != char::REPLACEMENT_CHARACTER
}

fn not_a_letter(name: &str, c: char, alphabet: &Alphabet) -> Error {
    if c == char::REPLACEMENT_CHARACTER {
        return Error::input(format!("a character of `{name}` is not in UTF-8"))
            .help("save the text as UTF-8");
    }
    Error::input(format!("{} is not in the alphabet of `{name}`, {alphabet}", quoted(c)))
}

/// Refuses `0110` for a list of bounded integers. It would be one number, without its first zero.
pub fn refuse_joined_digits(variable: &Variable, written: &str) -> Result<()> {
    let is_bounded = matches!(&variable.declared, Declared::List(item) if matches!(**item, Declared::Between(..)));
    let is_digits = written.bytes().all(|byte| byte.is_ascii_digit());
    if !(is_bounded && is_digits && written.len() > 1 && written.starts_with('0')) {
        return Ok(());
    }
    let name = &variable.name;
    let apart = Vec::from_iter(written.chars().map(String::from)).join(",");
    Err(Error::input(format!(
        "`{name}` is a list of integers, and `{}` is no list",
        abridged(written, 40)
    ))
    .help(format!(
        "write `{name}={}`, or declare a string, as in `{name}: [\"01\"]`",
        abridged(&apart, 60)
    )))
}
