//! A whole source file: the library that it needs, its functions, and on request a `main`.

mod arguments;
mod input;
mod law;
mod output;
mod rows;
#[cfg(test)]
mod tests;

use super::code::Language;
use super::comment::comment;
use super::translate::complete;
use super::{Laws, Request};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Interval;

/// What an exported function returns.
#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    /// Whether the mover wins.
    Wins,
    /// 1, 0 or -1.
    Outcome,
    /// The range has 64 binary digits or more exactly if the type has 128.
    Integer(Interval),
    /// A number of moves, or -1 for a draw.
    #[expect(dead_code)]
    Length,
    /// A `Fraction` in Python, and floating point elsewhere.
    Real,
}

/// A function that gives one quantity.
pub struct Exported {
    pub name: &'static str,
    pub returns: Returns,
    /// The variables that are its arguments.
    pub variables: Vec<usize>,
    pub takes_mover: bool,
    /// The largest size of a number in its arguments.
    pub limit: Option<u64>,
    pub heading: Vec<String>,
    pub code: String,
    /// Whether it holds its helpers itself, and the `main` that was asked for.
    pub is_self_contained: bool,
}

impl Exported {
    pub fn new(
        name: &'static str,
        request: &Request,
        returns: Returns,
        limit: Option<u64>,
    ) -> Self {
        Self {
            name,
            returns,
            variables: request.scope.free(),
            takes_mover: request.takes_mover,
            limit,
            heading: Vec::new(),
            code: String::new(),
            is_self_contained: false,
        }
    }
}

pub fn source(
    request: &Request,
    language: Language,
    laws: Laws,
    budget: &Budget,
) -> Result<String> {
    let function = function(request, language, laws, budget)?;
    let main = (request.main && !function.is_self_contained)
        .then(|| rows::main(request, &function, language, budget));
    Ok(assembled(language, vec![function], main.transpose()?))
}

fn function(
    request: &Request,
    language: Language,
    laws: Laws,
    budget: &Budget,
) -> Result<Exported> {
    law::function(&laws(&request.scope, request.quantity)?, request, language, budget)
}

fn assembled(language: Language, mut functions: Vec<Exported>, main: Option<String>) -> String {
    let translated = functions.iter().filter(|each| !each.is_self_contained).map(|each| &each.code);
    let library = complete(language, &String::from_iter(translated.chain(&main).cloned()));
    let is_wide = |code: &String| code.contains("__int128");
    if functions.iter().map(|each| &each.code).chain(&main).chain([&library]).any(is_wide)
        && language == Language::Cpp
    {
        functions[0].heading.push("Uses the __int128 of GCC and Clang.".to_owned());
    }
    let marker = language.comment_marker();
    let functions = functions.iter().map(|each| comment(marker, &each.heading) + &each.code);
    let code = library + &Vec::from_iter(functions.chain(main)).join(language.gap());
    language.imports(&code) + &code
}
