//! The built-in functions that `prelude.txt` defines in the language itself.

use std::sync::LazyLock;

use super::Builtin;
use super::parser::Parser;
use super::syntax::{Definition, Statement};
use crate::error::Source;

/// Ends the name of the version of a function whose second argument is a cell of a grid.
const ON_CELL: &str = "_cell";

static PRELUDE: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let source = Source::new("prelude", include_str!("prelude.txt"));
    let statements = Parser::new(&source).and_then(|mut parser| parser.statements());
    let definition = |(statement, _)| match statement {
        Statement::Let(definition) => definition,
        _ => unreachable!("the prelude holds only definitions"),
    };
    statements.expect("the prelude parses").into_iter().map(definition).collect()
});

fn arity(definition: &Definition) -> usize {
    definition.arguments.as_ref().map_or(0, Vec::len)
}

fn find(name: &str, count: usize) -> Option<&'static Definition> {
    PRELUDE.iter().find(|each| each.name.text == name && arity(each) == count)
}

pub fn function(name: &str, count: usize) -> Option<&'static Definition> {
    find(name, count).filter(|_| !name.ends_with(ON_CELL))
}

pub fn on_cell(name: &str, count: usize) -> Option<&'static Definition> {
    find(&format!("{name}{ON_CELL}"), count)
}

/// The name and the number of arguments of each function in the table or the prelude.
pub fn built_ins() -> impl Iterator<Item = (&'static str, usize)> {
    let derived = PRELUDE.iter().map(|each| (each.name.text.as_str(), arity(each)));
    let table = Builtin::ALL.iter().map(|each| (each.name(), each.arity()));
    table.chain(derived.filter(|(name, _)| !name.ends_with(ON_CELL)))
}

pub fn is_built_in(name: &str) -> bool {
    built_ins().any(|(known, _)| known == name)
}
