//! The parts of JSON that several reports share.

use serde::{Serialize, Serializer};

use crate::plan::Basis;
use crate::rules::{Position, Rules, Value};

/// An object whose keys keep their order.
#[derive(Default)]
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

/// The values of some variables. Each can be given back as a binding, so even a list is a string.
pub type Values = Map<String>;

pub fn values<'a>(rules: &Rules, values: impl Iterator<Item = (usize, &'a Value)>) -> Values {
    Map(values.map(|(at, value)| (rules.variables[at].name.clone(), value.to_string())).collect())
}

pub fn position(rules: &Rules, position: &Position) -> Values {
    values(rules, rules.state.iter().copied().zip(position))
}
