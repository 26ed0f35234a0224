//! A whole source file: the library that it needs, its functions, and on request a `main`.

mod answers;
mod arguments;
mod best;
mod input;
mod law;
mod moves;
mod output;
mod print;
mod rows;
mod search;
mod strategy;
mod submission;
#[cfg(test)]
mod tests;
mod turn;

use super::code::Language;
use super::comment::comment;
use super::translate::complete;
use super::{Laws, Request};
use crate::budget::Budget;
use crate::error::{Advice, ErrorKind, Result};
use crate::exact::{Int, Interval};
use crate::rules::Quantity;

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
    Length,
    /// A `Fraction` in Python, and floating point elsewhere.
    Real,
    /// The position after a best move.
    Position,
}

/// A function that gives one quantity.
pub struct Exported {
    pub name: String,
    pub quantity: Quantity,
    pub modulus: Option<Int>,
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
    pub fn new(name: &str, request: &Request, returns: Returns, limit: Option<u64>) -> Self {
        Self {
            name: name.to_owned(),
            quantity: request.quantity,
            modulus: request.modulus.clone(),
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
    let known = request.strategy.then(|| laws(&request.scope, request.quantity)).transpose()?;
    let best_move = known.as_ref().map(|law| strategy::function(law, request, language, budget));
    let best_move = best_move.transpose()?;
    let laws: Laws = &mut |scope, quantity| match &known {
        Some(law)
            if quantity == request.quantity
                && scope.slots == request.scope.slots
                && scope.mover == request.scope.mover =>
        {
            Ok(law.clone())
        }
        _ => laws(scope, quantity),
    };
    if let Some(format) = request.scope.rules.format.as_ref().filter(|_| request.is_submission()) {
        let (mut functions, main) = submission::program(request, format, language, laws, budget)?;
        functions.extend(best_move);
        return Ok(assembled(language, functions, Some(main)));
    }
    let function = function(request, language, laws, budget)?;
    let main = (request.main && !function.is_self_contained)
        .then(|| rows::main(request, &function, language, budget));
    Ok(assembled(language, best_move.into_iter().chain([function]).collect(), main.transpose()?))
}

fn function(
    request: &Request,
    language: Language,
    laws: Laws,
    budget: &Budget,
) -> Result<Exported> {
    if request.search {
        return search::function(request, language, budget);
    }
    let law = laws(&request.scope, request.quantity).map_err(|error| match error.kind() {
        ErrorKind::OutOfReach => error.advise(Advice::ExportSearch),
        _ => error,
    })?;
    law::function(&law, request, language, budget)
}

fn assembled(language: Language, mut functions: Vec<Exported>, main: Option<String>) -> String {
    let translated = functions.iter().filter(|each| !each.is_self_contained).map(|each| &each.code);
    let library = complete(language, &String::from_iter(translated.chain(&main).cloned()));
    let is_wide = |code: &String| code.contains("__int128");
    if functions.iter().map(|each| &each.code).chain(&main).chain([&library]).any(is_wide)
        && language == Language::Cpp
    {
        let note = "Uses the __int128 of GCC and Clang.";
        functions.iter_mut().take(1).for_each(|first| first.heading.push(note.to_owned()));
    }
    let marker = language.comment_marker();
    let functions = functions.iter().map(|each| comment(marker, &each.heading) + &each.code);
    let code = library + &Vec::from_iter(functions.chain(main)).join(language.gap());
    language.imports(&code) + &code
}
