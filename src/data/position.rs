//! A position as a user types it: in bindings, which may name files, or as bare values.

use std::sync::Arc;

use super::value::DataFile;
use super::{cells, text};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::plan::{Bindings, binding_words};
use crate::rules::{Position, Rules};

/// A file's text, with the name that messages call it by.
#[doc(hidden)]
pub struct NamedText {
    pub name: String,
    pub text: String,
}

/// Reads bindings. `load` gets the file behind each `NAME=@PATH`.
pub fn bind(
    rules: &Arc<Rules>,
    words: &[&str],
    load: &dyn Fn(&str) -> Result<NamedText>,
    budget: &Budget,
) -> Result<Bindings> {
    let mut bindings = Bindings::new(rules);
    for word in words.iter().flat_map(|word| binding_words(rules, word)) {
        match Bindings::split(word).and_then(|(name, text)| Some((name, text.strip_prefix('@')?))) {
            None => bindings.bind(word, budget)?,
            Some((name, path)) => {
                let variable = bindings.variable(name)?;
                let NamedText { name, text } = load(path)?;
                let mut file = DataFile { name: &name, budget, warnings: Vec::new() };
                let value = file.value(&text, rules, &rules.variables[variable])?;
                bindings.warnings.extend(file.warnings);
                bindings.bind_value(variable, value)?;
            }
        }
    }
    Ok(bindings)
}

/// The parts of a position, from the values of the state variables of one part after another.
pub fn position_in_bare_values(
    rules: &Rules,
    line: &str,
    budget: &Budget,
) -> Result<Vec<Position>> {
    let file = DataFile { name: "the move", budget, warnings: Vec::new() };
    let alphabets = Vec::from_iter(rules.state_variables().map(text::alphabet_of));
    let plain = cells::plain_text(line);
    let cells: Vec<&str> = if alphabets.iter().any(Option::is_some) {
        line.split(" + ").flat_map(|part| text::split(part, &alphabets)).collect()
    } else {
        cells::filled(&plain).into_iter().filter(|&cell| cell != "+").collect()
    };
    if !cells.len().is_multiple_of(rules.state.len()) {
        return Err(Error::input(format!("a position has {} values", rules.state.len())));
    }
    let part = |cells: &[&str]| {
        let named = cells.iter().zip(rules.state_variables());
        named.map(|(cell, each)| file.cell(cell, 1, rules, each)).collect()
    };
    cells.chunks(rules.state.len()).map(part).collect()
}
