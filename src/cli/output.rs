//! What a command prints, and the look that all output for people shares.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};

use annotate_snippets::Renderer;
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::progress;
use crate::error::{Advice, Error, abridged, printable};
use crate::plan::{Basis, Status};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBT: Style = AnsiColor::Yellow.on_default().bold();
pub const CODE: Style = AnsiColor::Cyan.on_default();

/// All that goes to standard output, which stays empty if a command fails. Styles are written as
/// escape codes, and dropped where they are not wanted. Users' text must pass [`printable`] first.
#[derive(Debug, Default)]
pub struct Output {
    pub text: String,
    pub exit_code: u8,
}

impl Output {
    pub fn line(text: impl Display) -> Self {
        Self::from(format!("{text}\n"))
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::line(value)
    }

    pub fn exit_code(self, exit_code: u8) -> Self {
        Self { exit_code, ..self }
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, exit_code: 0 }
    }
}

pub fn print(text: &str) -> io::Result<()> {
    if text.contains('\x1b') {
        let mut out = anstream::stdout().lock();
        return out.write_all(text.as_bytes()).and_then(|()| out.flush());
    }
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

/// Writes a line to standard error, which may be closed.
pub fn tell(text: impl Display) {
    let _ = progress::hidden(|| writeln!(anstream::stderr().lock(), "{text}"));
}

pub fn warn(warning: &Error) {
    tell(warning.render(true, &Renderer::styled(), with_flags));
}

pub fn complain(error: &Error) {
    tell(error.render(false, &Renderer::styled(), with_flags));
}

/// Advice in the terms of the command line.
fn with_flags(advice: &Advice) -> String {
    match advice {
        Advice::MoreTime => "allow more with `--time`".into(),
        Advice::MoreMemory => "allow more with `--memory`".into(),
        Advice::AllowConjecture => "accept a law without a proof with `--conjecture`".into(),
        Advice::AnyMethod => "leave out `--method`, so that a law may be used".into(),
        Advice::Digits => "ask for a few decimals with `--digits`".into(),
        Advice::Modulo(example) => format!("ask for the residue, as with `--mod {example}`"),
        Advice::Quantity(name) => format!("ask for `--value {name}`"),
        Advice::Summary => {
            "`whowins table --summary` counts each value, and stores no table".into()
        }
        Advice::NoWinningMoves => "leave out `--moves`".into(),
        Advice::UpTo(limit) => {
            format!("`--up-to {limit}` exports it for arguments up to that size")
        }
        Advice::Python => "`--to python` exports it exactly".into(),
        Advice::Letters => "name the letters, as in `--letters 1-6` or `--letters A-Z`".into(),
        Advice::FindLaw => "`whowins law` looks for the true law".into(),
        Advice::Prove => "`whowins prove` checks a guess of your own".into(),
        Advice::Solve => "`whowins solve` gives this one value".into(),
    }
}

/// With `-q` nothing else says that an answer is not certain, or not the fraction asked for.
pub fn warn_if_uncertain(basis: &Basis) {
    if matches!(basis.status(), Status::Conjectured | Status::Bounded)
        && !matches!(basis, Basis::Bounded { as_asked: true, .. })
    {
        warn(&Error::input(format!("this is {} {}", basis.status(), basis.account())));
    }
}

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The status in its colour, and how it came about.
pub fn how(basis: &Basis) -> String {
    let style =
        if matches!(basis.status(), Status::Computed | Status::Proved) { GOOD } else { DOUBT };
    format!("{} {}", styled(style, basis.status()), printable(&basis.account()))
}

/// A number for people: one of hundreds of digits shows its ends and its length.
pub fn short_number(number: &str) -> String {
    let part = |digits: &str| match digits.len() {
        0..=120 => digits.to_owned(),
        length => format!("{} ({length} digits)", abridged(digits, 36)),
    };
    number.split('/').map(part).collect::<Vec<_>>().join("/")
}

/// The terminal's columns and rows, or a common size when output goes elsewhere.
pub fn window() -> (usize, usize) {
    let size = terminal_size::terminal_size_of(io::stdout());
    size.map_or((100, 32), |(width, height)| {
        (usize::from(width.0).max(40), usize::from(height.0).max(16))
    })
}

/// How many columns the text takes, without its styles.
pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// The usual page for people: the answer, and under it facts with their headings in a column.
pub struct Page {
    headline: String,
    facts: Vec<(String, String)>,
}

impl Page {
    pub fn new(headline: impl Display) -> Self {
        Self { headline: headline.to_string(), facts: Vec::new() }
    }

    /// The text may have several lines. Long ones are wrapped in a terminal.
    pub fn fact(&mut self, heading: &str, text: impl Display) -> &mut Self {
        self.facts.push((heading.to_owned(), text.to_string()));
        self
    }

    pub fn finish(&self) -> Output {
        let indent = self.facts.iter().map(|(heading, _)| width(heading)).max().unwrap_or(0);
        let room = window().0.saturating_sub(indent + 5);
        let mut page =
            format!("{}\n{}", self.headline, if self.facts.is_empty() { "" } else { "\n" });
        for (heading, text) in &self.facts {
            for (at, line) in text.lines().flat_map(|line| wrapped(line, room)).enumerate() {
                let heading = if at == 0 { heading.as_str() } else { "" };
                let padding = indent - width(heading);
                let _ = writeln!(page, "  {}{:padding$}  {line}", styled(DIM, heading), "");
            }
        }
        page.into()
    }
}

fn wrapped(line: &str, room: usize) -> Vec<String> {
    let (mut lines, mut current, mut used) = (Vec::new(), String::new(), 0);
    // The further lines of a numbered step stand under its text.
    let number = line
        .split_once(". ")
        .map(|(number, _)| number)
        .filter(|number| number.parse::<u8>().is_ok());
    let hang = number.map_or(0, |number| number.len() + 2);
    for word in line.split_inclusive(' ') {
        if used > 0 && used + width(word.trim_end()) > room {
            lines.push(current.trim_end().to_owned());
            (current, used) = (" ".repeat(hang), hang);
        }
        current += word;
        used += width(word);
    }
    lines.push(current);
    lines
}
