//! An error or a warning as data, for a front end that shows it in its own way.

use annotate_snippets::Renderer;
use serde::Serialize;

use crate::error::{Advice, Error, ErrorKind, printable, quotable};

#[derive(Serialize)]
pub struct Problem {
    kind: &'static str,
    message: String,
    place: Option<PlaceJson>,
    notes: Vec<String>,
    helps: Vec<String>,
    /// All of it in the style of rustc, with the line that is at fault.
    pub text: String,
}

/// In characters, and from 1.
#[derive(Serialize)]
struct PlaceJson {
    source: String,
    line: usize,
    column: usize,
    length: usize,
}

impl Problem {
    pub fn error(error: &Error, wording: fn(&Advice) -> String) -> Self {
        Self::new(error, false, wording)
    }

    pub fn warning(warning: &Error, wording: fn(&Advice) -> String) -> Self {
        Self::new(warning, true, wording)
    }

    fn new(error: &Error, is_warning: bool, wording: fn(&Advice) -> String) -> Self {
        let [notes, mut helps] =
            error.remarks().map(|lines| Vec::from_iter(lines.iter().map(|line| quotable(line))));
        helps.extend(error.advice().iter().map(wording));
        Self {
            kind: match error.kind() {
                _ if is_warning => "warning",
                ErrorKind::BadInput => "bad input",
                ErrorKind::FalseClaim => "false claim",
                ErrorKind::OutOfReach => "out of reach",
            },
            message: quotable(error.message()),
            place: error.place().map(|place| PlaceJson {
                length: place.text.chars().count(),
                source: place.source,
                line: place.line,
                column: place.column,
            }),
            notes,
            helps,
            text: printable(&error.render(is_warning, &Renderer::plain(), wording)),
        }
    }
}
