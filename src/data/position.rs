//! A position as a user types it: in bindings, which may name files, or as bare values.

use std::sync::Arc;

use super::cells;
use super::value::DataFile;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::plan::Bindings;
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
    for word in words.iter().flat_map(|word| Bindings::words(word)) {
        match Bindings::split(word).and_then(|(name, text)| Some((name, text.strip_prefix('@')?))) {
            None => bindings.bind(word, budget)?,
            Some((name, path)) => {
                let variable = bindings.variable(name)?;
                let NamedText { name, text } = load(path)?;
                let mut file = DataFile { name: &name, budget, warnings: Vec::new() };
                let value = file.value(&text, &rules.variables[variable].domain)?;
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
    let line = cells::plain_text(line);
    let mut cells = cells::filled(&line);
    cells.retain(|&cell| cell != "+");
    if !cells.len().is_multiple_of(rules.state.len()) {
        return Err(Error::input(format!("a position has {} values", rules.state.len())));
    }
    let part = |cells: &[&str]| {
        let named = cells.iter().zip(rules.state_variables());
        named.map(|(cell, each)| file.cell(cell, 1, &each.domain)).collect()
    };
    cells.chunks(rules.state.len()).map(part).collect()
}
