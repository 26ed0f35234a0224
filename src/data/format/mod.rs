//! Inputs in the format that the rules describe: what each word must be, reading, and writing.

mod read;
mod write;

use std::sync::Arc;

use crate::error::{Error, Result, Span};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::plan::Start;
use crate::rules::format::{Cases, Extra, Format, Item};
use crate::rules::{Alphabet, Declared, Expr, Interpreter, Rules, Slot, Value};

/// One case: a value for each variable, and then for each of the input's own names.
/// A place that is not read, or not yet, holds a placeholder.
pub type Record = Vec<Value>;

/// A [`Format`]'s input, with the declared bounds that are known by the time each word is read.
/// Any other bound is left to the check of the whole start.
#[derive(Clone, Debug)]
pub struct Layout {
    pub rules: Arc<Rules>,
    /// Reads the number of cases, if the input gives it.
    pub counter: Option<Step>,
    pub lines: Vec<Vec<Step>>,
    /// For each place of a record.
    is_read: Vec<bool>,
}

/// An item of an `input` line. It is one row, or a list or a matrix of rows.
#[derive(Clone, Debug)]
pub struct Step {
    /// The lengths of the lists, the outermost first. That of a word is in its cell.
    pub lengths: Vec<Expr>,
    /// A row has a cell for each.
    pub fields: Vec<Field>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub place: usize,
    /// In backticks.
    pub name: String,
    pub cell: Cell,
    /// The one value that the place may have, if there is such.
    pub fixed: Option<Value>,
}

/// What stands in one place of a row.
#[derive(Clone, Debug)]
pub enum Cell<Bound = Vec<Expr>, Length = Expr> {
    /// The lower and the upper bounds.
    Int(Bound, Bound),
    Char(Alphabet),
    Word(Alphabet, Option<Length>),
    Tuple(Vec<Self>),
}

/// A cell with its expressions evaluated.
pub type Limits = Cell<Option<Int>, Int>;

impl Layout {
    /// Refuses rules that have no format, or that need a value which it does not read.
    pub fn new(rules: &Arc<Rules>) -> Result<Self> {
        let Some(format) = &rules.format else {
            let example = &rules.variables[rules.state[0]].name;
            return Err(Error::input(format!("{} has no `input` line", rules.source.name))
                .help(format!("say what the judge gives, as in `input {example}`")));
        };
        let names = format.extras.iter().filter(|extra| matches!(extra, Extra::Input(_)));
        let is_read = vec![false; rules.variables.len() + names.count()];
        let mut layout = Self { rules: rules.clone(), counter: None, lines: Vec::new(), is_read };
        if let Cases::Counted(item) = &format.cases {
            layout.counter = Some(layout.step(item));
        }
        for line in &format.lines {
            let steps = line.iter().map(|item| layout.step(item)).collect();
            layout.lines.push(steps);
        }
        let mut variables = rules.variables.iter().zip(&layout.is_read);
        match variables.find(|&(variable, is_read)| !is_read && variable.default.is_none()) {
            Some((variable, _)) => {
                Err(Error::input(format!("no `input` line reads `{}`", variable.name))
                    .at(&variable.span)
                    .help("read it, or give it a default"))
            }
            None => Ok(layout),
        }
    }

    pub fn format(&self) -> &Format {
        self.rules.format.as_ref().expect("a layout is made only of rules with a format")
    }

    fn step(&mut self, item: &Item) -> Step {
        let mut lengths = item.lengths.clone();
        let mut fields = Vec::new();
        for &place in &item.places {
            let variable = self.rules.variables.get(place);
            let mut declared = variable.map_or(&Declared::Int, |variable| &variable.declared);
            let mut levels = item.lengths.len() - usize::from(self.format().parts.contains(&place));
            while let Declared::List(inner) = declared
                && !matches!(**inner, Declared::Char(_))
            {
                (declared, levels) = (inner, levels - 1);
            }
            let mut cell = self.cell(declared);
            match &mut cell {
                Cell::Word(_, length) if levels > 0 => *length = lengths.pop(),
                Cell::Int(low, high) => {
                    low.extend(item.range.iter().map(|(low, _)| low.clone()));
                    high.extend(item.range.iter().map(|(_, high)| high.clone()));
                }
                Cell::Word(..) | Cell::Char(_) | Cell::Tuple(_) => {}
            }
            fields.push(Field {
                place,
                name: format!("`{}`", self.name(place)),
                cell,
                fixed: None,
            });
        }
        item.places.iter().for_each(|&place| self.is_read[place] = true);
        Step { lengths, fields, span: item.span.clone() }
    }

    fn cell(&self, declared: &Declared) -> Cell {
        let is_known = |bound: &&Expr| {
            let is_unknown = |at: &usize| !self.is_read[*at] || self.format().parts.contains(at);
            !(0..self.is_read.len()).filter(is_unknown).any(|at| bound.mentions(at))
        };
        match declared {
            Declared::Nat => Cell::Int(vec![Expr::int(0)], Vec::new()),
            Declared::Int | Declared::Bool => Cell::Int(Vec::new(), Vec::new()),
            Declared::Between(low, high) => Cell::Int(
                [low].into_iter().filter(is_known).cloned().collect(),
                high.iter().filter(is_known).cloned().collect(),
            ),
            Declared::Char(alphabet) => Cell::Char(alphabet.clone()),
            Declared::List(item) => match &**item {
                Declared::Char(alphabet) => Cell::Word(alphabet.clone(), None),
                _ => unreachable!("the checker allows no list inside a row"),
            },
            Declared::Tuple(fields) => {
                Cell::Tuple(fields.iter().map(|field| self.cell(field)).collect())
            }
        }
    }

    pub fn name(&self, place: usize) -> &str {
        match self.rules.variables.get(place) {
            Some(variable) => &variable.name,
            None => self.format().extras[place - self.rules.variables.len()].name(),
        }
    }

    pub fn is_read(&self, place: usize) -> bool {
        self.is_read[place]
    }

    /// The steps of one case, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.lines.iter().flatten()
    }

    /// A record in which nothing is read yet.
    pub fn blank(&self) -> Record {
        vec![Value::Bool(false); self.is_read.len()]
    }

    /// The position, or sum, that a case is about. A sum may have no part.
    pub fn start(&self, record: &Record) -> Start {
        let parts = &self.format().parts;
        let part = |part: usize| {
            let slot = |at: usize| match &record[at] {
                _ if !self.is_read[at] => Slot::Default,
                values if parts.contains(&at) => Slot::Fixed(values.items()[part].clone()),
                value => Slot::Fixed(value.clone()),
            };
            (0..self.rules.variables.len()).map(slot).collect()
        };
        let count = parts.first().map_or(1, |&at| record[at].items().len());
        Start { parts: (0..count).map(part).collect() }
    }
}

impl Step {
    /// Every expression that gives a length: of a list, or of a word.
    pub fn all_lengths(&self) -> impl Iterator<Item = &Expr> {
        let of_word = match &self.fields[0].cell {
            Cell::Word(_, length) => length.as_ref(),
            _ => None,
        };
        self.lengths.iter().chain(of_word)
    }

    /// What each cell of a row may be.
    pub fn limits(&self, record: &Record, interpreter: &mut Interpreter) -> Result<Vec<Limits>> {
        self.fields.iter().map(|field| field.cell.limits(record, interpreter)).collect()
    }
}

impl Cell {
    fn limits(&self, record: &Record, interpreter: &mut Interpreter) -> Result<Limits> {
        let mut values = |bounds: &[Expr]| -> Result<Vec<Int>> {
            bounds.iter().map(|each| Ok(interpreter.eval(each, record)?.int().clone())).collect()
        };
        Ok(match self {
            Self::Int(low, high) => {
                Cell::Int(values(low)?.into_iter().max(), values(high)?.into_iter().min())
            }
            Self::Char(alphabet) => Cell::Char(alphabet.clone()),
            Self::Word(alphabet, written) => {
                let length = written.as_ref().map(|each| length(each, record, interpreter));
                Cell::Word(alphabet.clone(), length.transpose()?)
            }
            Self::Tuple(cells) => Cell::Tuple(
                cells.iter().map(|cell| cell.limits(record, interpreter)).collect::<Result<_>>()?,
            ),
        })
    }
}

/// The value of a length, which must not be negative.
pub fn length(length: &Expr, record: &Record, interpreter: &mut Interpreter) -> Result<Int> {
    let value = interpreter.eval(length, record)?.int().clone();
    if is_negative(&value) {
        let text = length.span.text();
        return Err(Error::input(format!("the length `{text}` is negative")).at(&length.span));
    }
    Ok(value)
}
