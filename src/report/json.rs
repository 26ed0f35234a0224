//! The parts of JSON that several reports share.

use serde::{Serialize, Serializer};

use crate::plan::Basis;
use crate::rules::{Position, Rules, Text, Value, Variable};

/// An object whose keys keep their order.
pub struct Map<V>(pub Vec<(String, V)>);

impl<V: Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// How an answer is known.
#[derive(Serialize)]
pub struct Known<'a> {
    status: String,
    method: &'a str,
}

impl<'a> Known<'a> {
    pub fn new(basis: &'a Basis) -> Self {
        Self { status: basis.status().to_string(), method: basis.method() }
    }
}

/// The values of some variables.
pub type Values = Map<Shown>;

/// A grid is its rows. Any other value is one string, which can be given back as a binding.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Shown {
    One(String),
    Rows(Vec<String>),
}

pub fn values<'a>(rules: &Rules, values: impl Iterator<Item = (usize, &'a Value)>) -> Values {
    let entry = |(at, value): (usize, &Value)| {
        let Variable { name, declared, .. } = &rules.variables[at];
        let rows = match declared.text() {
            Some(Text::Rows(_)) => value.items().iter().map(Value::to_text).collect(),
            _ => None,
        };
        let shown = match rows {
            Some(rows) => Shown::Rows(rows),
            None if declared.has_characters() => Shown::One(declared.show(value)),
            None => Shown::One(value.to_string()),
        };
        (name.clone(), shown)
    };
    Map(values.map(entry).collect())
}

pub fn position(rules: &Rules, position: &Position) -> Values {
    values(rules, rules.state.iter().copied().zip(position))
}
