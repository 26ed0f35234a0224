//! What a front end must know to put questions: the names of a game, and the words of the language.

use serde::Serialize;

use super::position::one_line;
use crate::rules::{Domain, Quantity, RESERVED, Rules, STATEMENT_WORDS, Text, Variable, built_ins};

/// A larger alphabet is not listed.
const MOST_LETTERS: usize = 64;

#[derive(Serialize)]
pub struct Outline {
    names: Vec<Name>,
    /// The values that the rules define, and the one that a question is about by default.
    values: Vec<&'static str>,
    value: &'static str,
    partisan: bool,
    solo: bool,
    scored: bool,
    /// Whether the rules describe a judge's input.
    format: bool,
}

#[derive(Serialize)]
struct Name {
    name: String,
    state: bool,
    kind: &'static str,
    /// The letters of a string or a grid, if they are few.
    alphabet: Option<Vec<char>>,
    /// What stands between the rows of a grid in a binding.
    separator: Option<char>,
    /// As it is written in the rules.
    default: Option<String>,
}

impl Outline {
    pub(crate) fn new(rules: &Rules) -> Self {
        let defined = Quantity::ALL.into_iter().filter(|&each| rules.check_quantity(each).is_ok());
        Self {
            names: rules.variables.iter().map(Name::new).collect(),
            values: defined.map(Quantity::name).collect(),
            value: rules.own_quantity().name(),
            partisan: rules.traits.partisan,
            solo: rules.solo,
            scored: rules.traits.scored,
            format: rules.format.is_some(),
        }
    }
}

impl Name {
    fn new(variable: &Variable) -> Self {
        let (kind, alphabet) = match (variable.declared.text(), &variable.domain) {
            (Some(Text::String(alphabet)), _) => ("string", Some(alphabet)),
            (Some(Text::Rows(alphabet)), _) => ("grid", Some(alphabet)),
            (None, Domain::Nat | Domain::Int) => ("integer", None),
            (None, Domain::Bool) => ("boolean", None),
            (None, Domain::Tuple(_)) => ("tuple", None),
            (None, Domain::List(_)) => ("list", None),
        };
        let letters = alphabet.map(|alphabet| {
            let codes = alphabet.ranges().iter().cloned().flatten();
            Vec::from_iter(codes.filter_map(char::from_u32).take(MOST_LETTERS + 1))
        });
        Self {
            name: variable.name.clone(),
            state: variable.is_state,
            kind,
            alphabet: letters.filter(|letters| letters.len() <= MOST_LETTERS),
            separator: alphabet.and_then(|alphabet| alphabet.separators().first().copied()),
            default: variable.default.as_ref().map(|default| one_line(default.span.text())),
        }
    }
}

#[derive(Serialize)]
pub struct Vocabulary {
    reserved: &'static [&'static str],
    /// The words that start a statement.
    statements: &'static [&'static str],
    /// Each with its number of arguments. A name may have several.
    functions: Vec<(&'static str, usize)>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { reserved: &RESERVED, statements: &STATEMENT_WORDS, functions: built_ins().collect() }
    }
}
