//! Errors, the places in a user's text that they point at, and their rustc-style rendering.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A user's text, with the name that messages call it by. Its lines end in `\n`.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        let text = unify_line_ends(text.to_owned());
        Arc::new(Self { name: name.to_owned(), text })
    }
}

/// The text without a byte-order mark, and with `\n` for every kind of line end.
pub(crate) fn unify_line_ends(text: String) -> String {
    if text.is_ascii() && !text.contains('\r') {
        return text;
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub(crate) struct Span {
    source: Arc<Source>,
    start: usize,
    end: usize,
}

impl Span {
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: Arc::clone(source), start: bytes.start, end: bytes.end }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, last: &Self) -> Self {
        Self::new(&self.source, self.start..last.end.max(self.start))
    }

    /// The empty span just past this one.
    pub fn after(&self) -> Self {
        Self::new(&self.source, self.end..self.end)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.start..self.end]
    }

    /// The line and column of the first character, both from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.text())
    }
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules or the question are wrong, or ask for something that is not defined.
    BadInput,
    /// A `claim` line of the rules is false.
    FalseClaim,
    /// The question is beyond the budget, a stated limit or the methods.
    OutOfReach,
}

/// What was lacking, for a question that is out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortage {
    Time,
    Memory,
    Cancelled,
    /// No method applies, or one met a limit of its own.
    Method,
}

/// A change to the question that may get an answer. It displays in words that fit any front end,
/// and a front end may word it with the names of its own options instead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Advice {
    /// Allow more time.
    MoreTime,
    /// Allow more memory.
    MoreMemory,
    /// Accept a law that has no proof.
    AllowConjecture,
    /// Do not restrict the method.
    AnyMethod,
    /// Ask for some decimals, or for another number of them.
    Digits,
    /// Ask for the residue modulo a number, such as this one.
    Modulo(&'static str),
    /// Ask for the quantity of this name.
    Quantity(&'static str),
    /// Ask how often each value occurs in a table, and not for its cells.
    Summary,
    /// Do not ask for all winning moves.
    NoWinningMoves,
    /// Export the code for arguments up to this number.
    UpTo(String),
    /// Export to Python, whose integers have no limit.
    Python,
    /// Export the rules as a search, in place of a law.
    ExportSearch,
    /// Name the letters of a race.
    Letters,
    /// Look for the law.
    FindLaw,
    /// Have a claim of one's own checked.
    Prove,
    /// Solve one position.
    Solve,
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MoreTime => write!(out, "allow more time"),
            Self::MoreMemory => write!(out, "allow more memory"),
            Self::AllowConjecture => write!(out, "accept a law without a proof"),
            Self::AnyMethod => write!(out, "allow every method, so that a law may be used"),
            Self::Digits => write!(out, "ask for a few decimals"),
            Self::Modulo(example) => {
                write!(out, "ask for the residue modulo a number such as {example}")
            }
            Self::Quantity(name) => write!(out, "ask for the {name}"),
            Self::Summary => {
                write!(out, "count the positions of each value, which stores no table")
            }
            Self::NoWinningMoves => write!(out, "ask for one best move, not for all winning ones"),
            Self::UpTo(limit) => write!(out, "export it for arguments up to {limit}"),
            Self::Python => write!(out, "export it to Python, whose integers have no limit"),
            Self::ExportSearch => write!(out, "export the rules as a search, which needs no law"),
            Self::Letters => write!(out, "name the letters, such as `1-6` or `A-Z`"),
            Self::FindLaw => write!(out, "let whowins look for the law"),
            Self::Prove => write!(out, "have a guess of your own checked"),
            Self::Solve => write!(out, "solve this one position"),
        }
    }
}

/// Where in a user's text an error is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// What messages call the text, such as `rules` or `the value of n`.
    pub source: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The text that is at fault. It is empty where something is missing.
    pub text: String,
}

/// What went wrong, where, and what to try. It displays in the style of rustc.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    shortage: Shortage,
    message: String,
    span: Option<Span>,
    notes: Vec<String>,
    helps: Vec<String>,
    advice: Vec<Advice>,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, in one line and without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The place in the rules, a binding or a claim, if the error has one.
    pub fn place(&self) -> Option<Place> {
        let span = self.0.span.as_ref()?;
        let (line, column) = span.line_and_column();
        Some(Place { source: span.source.name.clone(), line, column, text: span.text().to_owned() })
    }

    /// The changes to the question that may get an answer.
    pub fn advice(&self) -> &[Advice] {
        &self.0.advice
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            shortage: Shortage::Method,
            message: message.into(),
            span: None,
            notes: Vec::new(),
            helps: Vec::new(),
            advice: Vec::new(),
        }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn out_of_reach(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::OutOfReach, message)
    }

    pub(crate) fn short_of(shortage: Shortage, message: impl Into<String>) -> Self {
        let mut error = Self::out_of_reach(message);
        error.0.shortage = shortage;
        error
    }

    /// What was lacking, if the question is out of reach.
    pub(crate) fn shortage(&self) -> Option<Shortage> {
        (self.0.kind == ErrorKind::OutOfReach).then_some(self.0.shortage)
    }

    /// Names the place, unless a more exact one is known already.
    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Names a place that has no span, such as a line of a file of data.
    pub(crate) fn within(mut self, place: &str) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says what to try, in words that name no option. [`Self::advise`] is for options.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.helps.push(help.into());
        self
    }

    pub(crate) fn advise(mut self, advice: Advice) -> Self {
        if !self.0.advice.contains(&advice) {
            self.0.advice.push(advice);
        }
        self
    }

    /// Offers the candidate that `name` most likely misspells, if one is close.
    pub(crate) fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, known) {
            Some(best) => self.help(format!("did you mean `{best}`?")),
            None => self,
        }
    }

    /// The notes, and then what to try apart from the advice.
    pub(crate) fn remarks(&self) -> [&[String]; 2] {
        [&self.0.notes, &self.0.helps]
    }

    pub(crate) fn render(
        &self,
        as_warning: bool,
        renderer: &Renderer,
        wording: fn(&Advice) -> String,
    ) -> String {
        let Details { message, span, notes, helps, advice, .. } = &*self.0;
        let level = if as_warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(quotable(message)));
        if let Some(Span { source, start, end }) = span {
            let snippet = Snippet::source(source.text.as_str()).path(quotable(&source.name));
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(*start..*end)));
        }
        let notes = notes.iter().map(|note| Level::NOTE.message(quotable(note)));
        let helps = helps.iter().cloned().chain(advice.iter().map(wording));
        let helps = helps.map(|help| Level::HELP.message(quotable(&help)));
        // The renderer makes a snippet's ASCII controls harmless, and its own styles need the escape.
        let rendered = renderer.render(&[group.elements(notes.chain(helps))]);
        rendered.replace(|c| c != '\x1b' && steers_a_terminal(c), "\u{fffd}")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&printable(&self.render(false, &Renderer::plain(), Advice::to_string)))
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` most likely misspells, if one is close.
pub(crate) fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(64).collect();
    let allowed = name.chars().count() / 3;
    known
        .into_iter()
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// A user's text with the characters that would steer a terminal replaced.
pub(crate) fn printable(text: &str) -> String {
    text.replace(steers_a_terminal, "\u{fffd}")
}

fn steers_a_terminal(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A [`printable`] part of a message, which stays short whatever it quotes.
pub(crate) fn quotable(text: &str) -> String {
    printable(&abridged(text, 1000))
}

/// The two ends of a text that is too long to show.
pub(crate) fn abridged(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.to_owned();
    }
    let head: String = text.chars().take(most / 2).collect();
    let tail: String = text.chars().skip(length - most / 3).collect();
    format!("{head}…{tail}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_front_end_words_the_advice_once() {
        let error = Error::out_of_reach("late").advise(Advice::MoreTime).advise(Advice::MoreTime);
        assert_eq!(error.to_string().matches("help: allow more time").count(), 1);
        let own = error.render(false, &Renderer::plain(), |_| "move the slider".to_owned());
        assert!(own.ends_with("help: move the slider"), "{own}");
    }
}
