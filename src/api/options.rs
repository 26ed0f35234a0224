//! A question's bindings and options as data, for the front ends that are not written in Rust.

use std::time::Duration;

use serde::Deserialize;

use super::numbers::Numbers;
use super::request::{Given, Request};
use crate::budget::Budget;
use crate::data::DataFile;
use crate::error::{Error, abridged};
use crate::export::Target;
use crate::plan::{Bindings, Method, binding_words};
use crate::rules::{self, Player, Quantity, Value};

/// Longer than anyone waits, and short enough for any clock.
const LONGEST_TIME: f64 = 1e9;

/// The options have the names and the values that they have on the command line.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[doc(hidden)]
pub struct Options {
    pub bindings: Vec<Binding>,
    pub value: Option<String>,
    pub mover: Option<String>,
    pub method: Option<String>,
    pub digits: Option<u32>,
    pub modulus: Option<String>,
    pub conjecture: bool,
    /// In seconds.
    pub time: Option<f64>,
    /// In bytes.
    pub memory: Option<u64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
#[doc(hidden)]
pub enum Binding {
    /// Any number of them, as on the command line. No `@` names a file.
    Written(String),
    /// A string, in which no character is special.
    Text { name: String, text: String },
    /// The same for a grid.
    Rows { name: String, rows: Vec<String> },
    /// A value as a file would hold it, which may be far longer than an expression.
    Data { name: String, data: String },
}

impl Options {
    /// The front end's own budget, with the limits that were asked for. Its clock starts now.
    pub fn budget(&self, own: Budget) -> Result<Budget, Error> {
        let budget = self.memory.into_iter().fold(own, Budget::memory);
        match self.time {
            None => Ok(budget),
            Some(time) if time > 0.0 => {
                Ok(budget.time(Duration::from_secs_f64(time.min(LONGEST_TIME))))
            }
            Some(_) => Err(Error::input("the time must be a number of seconds above 0")),
        }
    }

    pub fn numbers(&self) -> Result<Numbers, Error> {
        match (self.digits, &self.modulus) {
            (None, None) => Ok(Numbers::Exact),
            (Some(digits), None) => Ok(Numbers::Digits(digits)),
            (None, Some(modulus)) => Ok(Numbers::Modulo(modulus.clone())),
            (Some(_), Some(_)) => Err(Error::input("ask for decimals or for a residue, not both")),
        }
    }
}

impl Request {
    /// Takes the options and reads their bindings. Returns what is odd about those.
    pub fn apply(&mut self, options: &Options, budget: &Budget) -> Result<Vec<Error>, Error> {
        if let Some(word) = &options.value {
            self.quantity = named("value", word, &Quantity::ALL, Quantity::name)?;
        }
        if let Some(word) = &options.mover {
            let name = |player| ["alice", "bob"][player as usize];
            self.mover = named("mover", word, &[Player::Alice, Player::Bob], name)?;
        }
        if let Some(word) = &options.method {
            self.method = named("method", word, &Method::ALL, Method::name)?;
        }
        self.numbers = options.numbers()?;
        self.conjecture = options.conjecture;
        self.budget = budget.clone();
        let mut bindings = Bindings::new(&self.rules);
        options.bindings.iter().try_for_each(|binding| self.add(binding, &mut bindings))?;
        let warnings = std::mem::take(&mut bindings.warnings);
        self.bindings = Given::Read(bindings);
        Ok(warnings)
    }

    fn add(&self, binding: &Binding, bindings: &mut Bindings) -> Result<(), Error> {
        let Self { rules, budget, .. } = self;
        let name = match binding {
            Binding::Written(text) => {
                let words = binding_words(rules, text);
                return words.into_iter().try_for_each(|word| bindings.bind(word, budget));
            }
            Binding::Text { name, .. } | Binding::Rows { name, .. } => name,
            Binding::Data { name, .. } => name,
        };
        let at = bindings.variable(name)?;
        let variable = &rules.variables[at];
        let value = match (binding, variable.declared.text()) {
            (Binding::Text { text, .. }, Some(rules::Text::String(_))) => Value::text(text),
            (Binding::Rows { rows, .. }, Some(rules::Text::Rows(_))) => {
                Value::list(rows.iter().map(|row| Value::text(row)).collect())
            }
            (Binding::Data { data, .. }, None) => {
                let name = &format!("the value of {name}");
                DataFile { name, budget, warnings: Vec::new() }.value(data, rules, variable)?
            }
            (_, form) => {
                let wanted = match form {
                    Some(rules::Text::String(_)) => "a string",
                    Some(rules::Text::Rows(_)) => "a list of strings, one for each row",
                    None => "no text",
                };
                return Err(Error::input(format!("`{name}` takes {wanted}")));
            }
        };
        bindings.bind_value(at, value)
    }
}

/// What code is to be exported to, by its name on the command line.
pub fn target(word: &str) -> Result<Target, Error> {
    named("language", word, &Target::ALL, Target::name)
}

fn named<T: Copy>(
    what: &str,
    word: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, Error> {
    all.iter().copied().find(|&each| name(each).eq_ignore_ascii_case(word)).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().map(|&each| name(each)));
        Error::input(format!("there is no {what} called `{}`", abridged(word, 40)))
            .note(format!("the choices are {}", names.join(", ")))
            .suggest(word, names)
    })
}
