//! Reads a judge's input word by word, whatever its line ends.

use super::{Cell, Layout, Limits, Record, Step, length};
use crate::budget::{Budget, Ticker};
use crate::data::tokens::Tokens;
use crate::error::{Error, Result, abridged};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::rules::format::Cases;
use crate::rules::operations::check_length;
use crate::rules::{Alphabet, Interpreter, Value, quoted};

/// The cases of an input.
pub struct Input<'a> {
    pub records: Vec<Record>,
    /// Where each case starts in the text.
    offsets: Vec<usize>,
    tokens: Tokens<'a>,
}

impl Input<'_> {
    /// The error with the line on which this case starts.
    pub fn locate(&self, case: usize, error: Error) -> Error {
        self.tokens.place(error, self.offsets[case])
    }
}

struct Reader<'a, 'b> {
    layout: &'b Layout,
    tokens: Tokens<'a>,
    interpreter: Interpreter,
    ticker: Ticker,
    /// Off for a line that may close the input, and so need keep no bounds.
    checks: bool,
}

impl Layout {
    /// Refuses an input that is cut short, too long or out of its bounds, and names the line.
    /// Whether a case is a legal start is left to whoever solves it.
    pub fn read<'a>(&self, text: &'a str, budget: &Budget) -> Result<Input<'a>> {
        let mut reader = Reader::new(self, text, budget);
        let mut input =
            Input { records: Vec::new(), offsets: Vec::new(), tokens: Tokens::new(text) };
        let mut blank = self.blank();
        let count = match &self.counter {
            Some(counter) => Some(reader.count(counter, &mut blank)?),
            None => matches!(self.format().cases, Cases::One).then_some(1),
        };
        while count != Some(input.records.len()) {
            let offset = reader.tokens.upcoming();
            let is_open = matches!(self.format().cases, Cases::UntilEnd);
            let record = if is_open && offset.is_none() { None } else { reader.case(&blank)? };
            let Some(record) = record else { break };
            if count.is_none() && reader.tokens.upcoming() == offset {
                return Err(reader.tokens.error("a case reads nothing, so the cases never end"));
            }
            input.records.push(record);
            input.offsets.push(offset.unwrap_or(reader.tokens.latest()));
            budget.fits_items::<Value>(input.records.len() * (blank.len() + 1))?;
        }
        reader.tokens.finish().map(|()| input)
    }

    /// Whether a record, once written, is read back as the same case.
    pub fn admits(&self, record: &Record, budget: &Budget) -> bool {
        let mut text = String::new();
        self.write_lines(&self.lines, record, &mut text);
        let mut reader = Reader::new(self, &text, budget);
        reader.case(record).is_ok_and(|found| found.as_ref() == Some(record))
            && reader.tokens.finish().is_ok()
    }

    /// Whether this text is a line that ends the cases, and nothing more.
    pub fn is_closed_by(&self, text: &str, budget: &Budget) -> bool {
        let mut reader = Reader::new(self, text, budget);
        reader.closes(&self.blank()) && reader.tokens.finish().is_ok()
    }
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(layout: &'b Layout, text: &'a str, budget: &Budget) -> Self {
        let interpreter = Interpreter::new(budget);
        Self {
            layout,
            tokens: Tokens::new(text),
            interpreter,
            ticker: budget.ticker(),
            checks: true,
        }
    }

    fn count(&mut self, counter: &Step, record: &mut Record) -> Result<usize> {
        self.step(counter, record).map_err(|error| error.at(&counter.span))?;
        let count = record[counter.fields[0].place].int();
        if is_negative(count) {
            return Err(self.tokens.expected("a number of cases"));
        }
        self.tokens.plausible(count, "the number of cases")
    }

    /// The next case, or `None` after the line that closes the input.
    fn case(&mut self, blank: &Record) -> Result<Option<Record>> {
        if self.closes(blank) {
            return Ok(None);
        }
        let mut record = blank.clone();
        let layout = self.layout;
        for step in layout.steps() {
            self.step(step, &mut record).map_err(|error| error.at(&step.span))?;
        }
        let mut parts = layout.format().parts.iter().map(|&at| record[at].items().len());
        if parts.next().is_some_and(|first| parts.any(|other| other != first)) {
            return Err(self
                .tokens
                .error("the lists that give the parts of a sum differ in length"));
        }
        Ok(Some(record))
    }

    /// Reads the next line if it closes the input, and otherwise nothing.
    fn closes(&mut self, blank: &Record) -> bool {
        let layout = self.layout;
        let Cases::Until(condition) = &layout.format().cases else { return false };
        let before = self.tokens.clone();
        let mut record = blank.clone();
        self.checks = false;
        let closes = layout.lines[0].iter().all(|step| self.step(step, &mut record).is_ok())
            && self.interpreter.eval(condition, &record).is_ok_and(|truth| truth.is_true());
        self.checks = true;
        if !closes {
            self.tokens = before;
        }
        closes
    }

    fn step(&mut self, step: &Step, record: &mut Record) -> Result<()> {
        let here = |error| self.tokens.place(error, self.tokens.latest());
        let limits = step.limits(record, &mut self.interpreter).map_err(here)?;
        let mut lengths = Vec::new();
        let mut total = Int::ONE;
        for written in &step.lengths {
            let value = length(written, record, &mut self.interpreter).map_err(here)?;
            total *= &value;
            let what = format!("the size of {}", step.fields[0].name);
            self.tokens.plausible(&total, &what)?;
            lengths.push(usize::try_from(value).unwrap_or(0));
        }
        for (field, value) in step.fields.iter().zip(self.lists(step, &limits, &lengths)?) {
            if self.checks && field.fixed.as_ref().is_some_and(|fixed| *fixed != value) {
                return Err(self.tokens.error(&format!("{} has another value", field.name)));
            }
            record[field.place] = value;
        }
        Ok(())
    }

    /// A value for each field: a cell, or a list with these lengths.
    fn lists(&mut self, step: &Step, limits: &[Limits], lengths: &[usize]) -> Result<Vec<Value>> {
        let cells = || step.fields.iter().zip(limits);
        let Some((&length, inner)) = lengths.split_first() else {
            return cells().map(|(field, limits)| self.cell(limits, &field.name)).collect();
        };
        check_length(length, &mut self.ticker)?;
        let mut lists = vec![Vec::new(); limits.len()];
        for _ in 0..length {
            if inner.is_empty() {
                for (list, (field, limits)) in lists.iter_mut().zip(cells()) {
                    list.push(self.cell(limits, &field.name)?);
                }
            } else {
                lists[0].extend(self.lists(step, limits, inner)?);
            }
        }
        Ok(lists.into_iter().map(Value::list).collect())
    }

    #[inline]
    fn cell(&mut self, limits: &Limits, name: &str) -> Result<Value> {
        match limits {
            Cell::Int(low, high) => {
                let number = self.tokens.signed(name)?;
                let is_outside = low.as_ref().is_some_and(|low| number < *low)
                    || high.as_ref().is_some_and(|high| number > *high);
                if is_outside && self.checks {
                    return Err(self.outside(low, high, name));
                }
                Ok(Value::Int(number))
            }
            Cell::Char(alphabet) => {
                Ok(self.word(alphabet, Some(&Int::ONE), name)?.items()[0].clone())
            }
            Cell::Word(alphabet, length) => self.word(alphabet, length.as_ref(), name),
            Cell::Tuple(cells) => cells
                .iter()
                .map(|cell| self.cell(cell, name))
                .collect::<Result<_>>()
                .map(Value::tuple),
        }
    }

    #[cold]
    fn outside(&self, low: &Option<Int>, high: &Option<Int>, name: &str) -> Error {
        let clause = |words: &str, bound: &Option<Int>| {
            let bound = bound.as_ref().map(|bound| abridged(&bound.to_string(), 40));
            bound.map_or_else(String::new, |bound| format!(" {words} {bound}"))
        };
        let (from, to) = (clause("from", low), clause("up to", high));
        self.tokens.expected(&format!("an integer{from}{to} for {name}"))
    }

    fn word(&mut self, alphabet: &Alphabet, length: Option<&Int>, name: &str) -> Result<Value> {
        if length.is_some_and(Int::is_zero) {
            return Ok(Value::text(""));
        }
        let word = self.tokens.word(name)?;
        let found = word.chars().count();
        if let Some(length) = length.filter(|&length| *length != found.into()) {
            let length = abridged(&length.to_string(), 40);
            return Err(self.tokens.expected(&format!("a word of length {length} for {name}")));
        }
        check_length(found, &mut self.ticker)?;
        let is_foreign = |&c: &char| c == char::REPLACEMENT_CHARACTER || !alphabet.contains(c);
        match word.chars().find(is_foreign).filter(|_| self.checks) {
            Some(char::REPLACEMENT_CHARACTER) => Err(self.tokens.error("this is not UTF-8")),
            Some(c) => Err(self
                .tokens
                .error(&format!("{} is not in the alphabet of {name}, {alphabet}", quoted(c)))),
            None => Ok(Value::text(word)),
        }
    }
}
