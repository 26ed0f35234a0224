//! A law as a function in C++, Python or Rust, or as the obligations of its proof in SMT-LIB.

mod code;
mod comment;
mod formula;
mod inputs;
mod names;
mod repeats;
mod request;
mod smt;
#[cfg(test)]
pub mod tests;

use code::Language;
pub use request::{LIMIT, Request, Target};

use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::prove::{Law, Standing};

/// The text of a law that was found for the request's scope and quantity.
pub fn export(law: &Law, request: &Request, budget: &Budget) -> Result<String> {
    request.check()?;
    if let (Standing::Conjectured(evidence), false) = (law.standing(), request.conjecture) {
        return Err(Error::out_of_reach("the law is only a conjecture")
            .note(evidence.obstacle.clone())
            .advise(Advice::AllowConjecture));
    }
    let language = match request.target {
        Target::Cpp => Language::Cpp,
        Target::Python => Language::Python,
        Target::Rust => Language::Rust,
        Target::Smtlib => return smt::script(law, request, budget),
    };
    code::source(law, request, language, budget)
}
