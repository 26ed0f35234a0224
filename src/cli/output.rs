//! What a command prints, and for whom.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::Renderer;
use serde::Serialize;

use super::{ansi, progress};
use crate::report::{Explanation, Report, Screen};
use crate::{Budget, Error, ErrorKind};

/// Who reads the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Person,
    /// `-q`
    Script,
    Json,
}

/// What every command runs with.
#[derive(Clone)]
pub struct Context {
    pub reader: Reader,
    pub screen: Screen,
    pub budget: Budget,
    /// `--explain`
    pub explains: bool,
}

impl Context {
    pub fn show(&self, report: &impl Report) -> Result<Output, Error> {
        let text = match self.reader {
            Reader::Person => ansi::page(&report.page(&self.screen)?, &self.screen),
            Reader::Json => json_line(&report.json()?),
            Reader::Script => {
                report.caveat().iter().for_each(warn);
                report.bare()?
            }
        };
        Ok(text.into())
    }

    /// Tells what has been tried, if that was asked for.
    pub fn explain(&self) {
        if self.explains
            && let Ok(output) = self.show(&Explanation::new(&self.budget))
        {
            tell(output.text.trim_end());
        }
    }
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report's keys are strings") + "\n"
}

/// All that goes to standard output, which stays empty if a command fails.
#[derive(Debug)]
pub struct Output {
    pub text: String,
    /// Sets the exit code of a command that has something to show though it fell short.
    pub failure: Option<ErrorKind>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, failure: None }
    }
}

/// Escape codes are dropped where they are not wanted.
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
    tell(warning.render(true, &Renderer::styled(), ansi::with_flags));
}

pub fn complain(error: &Error) {
    tell(error.render(false, &Renderer::styled(), ansi::with_flags));
}
