//! A law or a search as code in C++, Python or Rust, or the obligations of a proof in SMT-LIB.

mod code;
mod comment;
mod formula;
mod inputs;
mod names;
mod program;
mod repeats;
mod request;
mod smt;
#[cfg(test)]
pub mod tests;
mod translate;

use code::Language;
pub use request::{LIMIT, Request, Target};

use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::prove::{Law, Standing};
use crate::rules::{Quantity, Scope};

/// Finds the law of a quantity in a scope.
pub type Laws<'a> = &'a mut dyn FnMut(&Scope, Quantity) -> Result<Law>;

/// The text that is asked for. A submission may need several laws, and a search needs none.
pub fn export(request: &Request, laws: Laws, budget: &Budget) -> Result<String> {
    request.check()?;
    let mut accepted = |scope: &Scope, quantity| {
        let law = laws(scope, quantity)?;
        if let (Standing::Conjectured(evidence), false) = (law.standing(), request.conjecture) {
            return Err(Error::out_of_reach("the law is only a conjecture")
                .note(evidence.obstacle.clone())
                .advise(Advice::AllowConjecture));
        }
        Ok(law)
    };
    let language = match request.target {
        Target::Cpp => Language::Cpp,
        Target::Python => Language::Python,
        Target::Rust => Language::Rust,
        Target::Smtlib => {
            return smt::script(&accepted(&request.scope, request.quantity)?, request, budget);
        }
    };
    program::source(request, language, &mut accepted, budget)
}
