//! The columns of a batch: what each one names, and which part of a row belongs to it.

use super::cells::{self, is_word, plain_text};
use super::rows::Record;
use super::text;
use crate::error::{Error, Result, abridged};
use crate::rules::{Alphabet, Scope, Slot, normal_name};

enum Column {
    Variable(usize),
    /// With its heading, which may be empty.
    Ignored(String),
}

pub struct Columns {
    columns: Vec<Column>,
    /// Whether a header with delimiters shows that the rows are CSV.
    is_delimited: bool,
    /// For each column, its alphabet if it is text.
    alphabets: Vec<Option<Alphabet>>,
}

impl Columns {
    fn new(columns: Vec<Column>, is_delimited: bool, scope: &Scope) -> Self {
        let alphabet = |column: &Column| match column {
            Column::Variable(at) => text::alphabet_of(&scope.rules.variables[*at]).cloned(),
            Column::Ignored(_) => None,
        };
        Self { alphabets: columns.iter().map(alphabet).collect(), columns, is_delimited }
    }

    pub fn in_declared_order(scope: &Scope) -> Self {
        Self::new(scope.free().into_iter().map(Column::Variable).collect(), false, scope)
    }

    /// From a list of names, such as `n,k`.
    pub fn in_order(order: &str, scope: &Scope) -> Result<Self> {
        let columns = Self::named(&cells::filled(&plain_text(order)), false, scope);
        columns.filter(|columns| !columns.ignores_any()).ok_or_else(|| {
            let free = Self::in_declared_order(scope).names(scope);
            Error::input(format!("the columns must be this game's names, with all of: {free}"))
        })
    }

    /// The columns under the record, if it is a header: a row that names every free variable.
    pub fn of_header(record: &Record, scope: &Scope) -> Option<Self> {
        let fields: Vec<_> = record.fields.iter().map(|field| plain_text(field)).collect();
        let fields: Vec<&str> = fields.iter().map(|field| cells::bare(field)).collect();
        let text = plain_text(record.text);
        let words = cells::filled(&text);
        let by_words =
            Self::named(&words, false, scope).filter(|_| words.iter().all(|word| is_word(word)));
        // `n k,m` names three variables, and `n,k,limit of m` two: the words count only if all are names.
        match (Self::named(&fields, true, scope), by_words) {
            (Some(by_fields), Some(by_words))
                if by_fields.warnings().next().is_some() && !by_words.ignores_any() =>
            {
                Some(by_words)
            }
            (by_fields, by_words) => by_fields.or(by_words),
        }
    }

    fn named(headings: &[&str], is_delimited: bool, scope: &Scope) -> Option<Self> {
        let column = |&heading: &&str| {
            variable_named(heading, scope)
                .map_or_else(|| Column::Ignored(heading.to_owned()), Column::Variable)
        };
        let columns = Self::new(headings.iter().map(column).collect(), is_delimited, scope);
        let named: Vec<usize> = columns.variables().collect();
        (!named.is_empty() && scope.free().iter().all(|free| named.contains(free)))
            .then_some(columns)
    }

    /// The variables that have a column, from left to right.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().filter_map(|column| match column {
            Column::Variable(variable) => Some(*variable),
            Column::Ignored(_) => None,
        })
    }

    pub fn names(&self, scope: &Scope) -> String {
        let names = self.variables().map(|at| scope.rules.variables[at].name.as_str());
        names.collect::<Vec<_>>().join(", ")
    }

    pub fn has_text(&self) -> bool {
        self.alphabets.iter().any(Option::is_some)
    }

    /// Whether each line is a row, with no regard to quotes, because it holds text and is not CSV.
    pub fn are_literal(&self) -> bool {
        self.has_text() && !self.is_delimited
    }

    /// Whether the record is blank, or a comment. Text may start with `#`, or be only commas.
    pub fn skips(&self, record: &Record) -> bool {
        match self.alphabets.first() {
            Some(Some(_)) if self.is_delimited && !record.fields.is_empty() => {
                record.fields.iter().all(String::is_empty)
            }
            Some(Some(alphabet)) => {
                record.text.chars().all(|c| c.is_whitespace() && !text::lists(alphabet, c))
            }
            _ => record.is_blank(),
        }
    }

    fn ignores_any(&self) -> bool {
        self.variables().count() < self.width()
    }

    /// The number of columns, without those at the end that have no heading.
    fn width(&self) -> usize {
        let is_unnamed =
            |column: &&Column| matches!(column, Column::Ignored(heading) if heading.is_empty());
        self.columns.len() - self.columns.iter().rev().take_while(is_unnamed).count()
    }

    pub fn check(&self, scope: &Scope) -> Result<()> {
        let has_blanks = self.alphabets.iter().flatten().any(|alphabet| text::lists(alphabet, ' '));
        if has_blanks && !self.is_delimited && self.columns.len() > 1 {
            return Err(Error::input("a blank could be part of the text, or the end of a cell")
                .help("write the rows as CSV, under a header with commas"));
        }
        for (at, variable) in self.variables().enumerate() {
            let name = &scope.rules.variables[variable].name;
            if self.variables().take(at).any(|earlier| earlier == variable) {
                return Err(Error::input(format!("`{name}` has two columns")));
            }
            if matches!(scope.slots[variable], Slot::Fixed(_)) {
                return Err(Error::input(format!("`{name}` has both a column and a binding")));
            }
        }
        Ok(())
    }

    /// One for each heading that names nothing.
    pub fn warnings(&self) -> impl Iterator<Item = Error> {
        self.columns.iter().filter_map(|column| match column {
            Column::Ignored(heading) if !heading.is_empty() => Some(Error::input(format!(
                "the column `{}` is no name of this game, and is ignored",
                abridged(heading, 40)
            ))),
            _ => None,
        })
    }

    /// Whether a comment could also be a row whose first cell is a label such as `#1`.
    pub fn could_be_named_row(&self, comment: &Record) -> bool {
        matches!(self.columns[0], Column::Ignored(_))
            && comment.text.starts_with('#')
            && comment.fields.len() == self.columns.len()
    }

    pub fn wrong_width(&self, found: usize, scope: &Scope) -> Error {
        let names = self.names(scope);
        let others = if self.ignores_any() { " and the ignored columns" } else { "" };
        Error::input(format!("expected {} values ({names}{others}), found {found}", self.width()))
    }

    /// The cell of each of the [`Self::variables`], or else how many cells the record has.
    pub fn cells(&self, record: &Record) -> Result<Vec<String>, usize> {
        let is_csv = self.is_delimited && !record.fields.is_empty();
        if is_csv && let Some(cells) = self.by_fields(&record.fields) {
            return Ok(cells);
        }
        if is_csv && self.has_text() {
            return Err(record.fields.len());
        }
        // A blank inside a label must not make up for a field that is missing.
        if is_csv && self.ignores_any() && record.fields.len() < self.width() {
            return Err(record.fields.len());
        }
        let plain = plain_text(record.text);
        let mut cells = if self.has_text() {
            let alphabets = self.alphabets[..self.width()].iter().map(Option::as_ref);
            text::split(record.text, &Vec::from_iter(alphabets))
        } else if is_csv {
            cells::split(&plain)
        } else {
            cells::filled(&plain)
        };
        while cells.len() > self.width() && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if cells.len() != self.width() {
            return Err(cells.len());
        }
        let used = cells
            .iter()
            .zip(&self.columns)
            .filter(|(_, column)| matches!(column, Column::Variable(_)));
        Ok(used.map(|(&cell, _)| cell.to_owned()).collect())
    }

    /// `None` if the fields are not one for each column, or cut through brackets.
    fn by_fields(&self, fields: &[String]) -> Option<Vec<String>> {
        let mut cells = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            if matches!(self.columns.get(at), Some(Column::Ignored(_))) {
                continue;
            }
            if matches!(self.alphabets.get(at), Some(Some(_))) {
                cells.push(field.clone());
                continue;
            }
            let field = plain_text(field);
            let value = cells::without_comment(&field);
            let cell = cells::bare(value);
            if at < self.columns.len()
                && cell.matches(['[', '(']).count() == cell.matches([']', ')']).count()
            {
                cells.push(cell.to_owned());
            } else if !cell.is_empty() {
                return None;
            }
            if value.len() < field.len() {
                return (at + 1 >= self.width()).then_some(cells);
            }
        }
        (fields.len() >= self.width()).then_some(cells)
    }
}

/// The variable that a heading names. Case matters only where it tells two names apart.
pub fn variable_named(heading: &str, scope: &Scope) -> Option<usize> {
    let heading = normal_name(heading);
    let variables = &scope.rules.variables;
    let exact = variables.iter().position(|each| each.name == heading);
    exact.or_else(|| {
        variables.iter().position(|each| each.name.to_lowercase() == heading.to_lowercase())
    })
}
