//! A law as a function in C++, Python or Rust, or as the obligations of its proof in SMT-LIB.

mod code;
mod comment;
mod formula;
mod names;
mod scalar;
mod smt;
#[cfg(test)]
pub mod tests;

use code::Language;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::law::{Form, Law, Standing};
use crate::rules::{Quantity, Scope, Slot};

/// The size of the inputs that exported code is right for, unless a smaller one is asked for.
pub const LIMIT: u64 = 10_u64.pow(18);

/// What a law is exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A function in C++11, with the 128-bit integers of GCC and Clang where they are needed.
    Cpp,
    /// A function in Python 3.8.
    Python,
    /// A function in Rust.
    Rust,
    /// The obligations of a proof, for an SMT solver.
    Smtlib,
}

impl Target {
    pub(crate) const ALL: [Self; 4] = [Self::Cpp, Self::Python, Self::Rust, Self::Smtlib];

    pub(crate) fn name(self) -> &'static str {
        ["cpp", "python", "rust", "smtlib"][self as usize]
    }

    fn language(self) -> Option<Language> {
        [Some(Language::Cpp), Some(Language::Python), Some(Language::Rust), None][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Its free names are the function's arguments.
    pub scope: Scope,
    pub quantity: Quantity,
    pub target: Target,
    /// Whether to add a program that reads rows of arguments and prints their values.
    pub main: bool,
    /// Whether a law without a proof will do.
    pub conjecture: bool,
    /// The largest size of an argument, if it is less than [`LIMIT`].
    pub up_to: Option<u64>,
    pub modulus: Option<Int>,
}

impl Request {
    pub fn new(scope: Scope, quantity: Quantity, target: Target) -> Self {
        Self { scope, quantity, target, main: false, conjecture: false, up_to: None, modulus: None }
    }

    /// Refuses what no law could satisfy, so that none need be sought.
    pub fn check(&self) -> Result<()> {
        let is_code = self.target.language().is_some();
        if !is_code && (self.main || self.up_to.is_some() || self.modulus.is_some()) {
            Err(Error::input("`--main`, `--up-to` and `--mod` are for code, and not for `smtlib`"))
        } else if is_code && self.scope.free().is_empty() {
            Err(Error::input("every name has a value, so the function would have no arguments")
                .help("leave a name free, as in `n=..`, or ask `whowins solve` for this one value"))
        } else if self.modulus.is_some() && self.quantity == Quantity::Outcome {
            Err(Error::input("`--mod` is for numbers, and an outcome is none"))
        } else {
            self.scope.rules.check_quantity(self.quantity)
        }
    }
}

/// The text of a law that was found for the request's scope and quantity.
pub fn export(law: &Law, request: &Request, budget: &Budget) -> Result<String> {
    request.check()?;
    if let (Standing::Conjectured(evidence), false) = (&law.standing, request.conjecture) {
        return Err(Error::out_of_reach("the law is only a conjecture")
            .note(evidence.obstacle.clone())
            .help("`--conjecture` exports it all the same, marked as one"));
    }
    match request.target.language() {
        Some(language) => code::source(law, request, language, budget),
        None => smt::script(law, request, budget),
    }
}

/// The law, or one that supports it, that gives this quantity throughout the scope.
fn covering<'a>(law: &'a Law, scope: &Scope, quantity: Quantity) -> Option<&'a Law> {
    law.family().into_iter().find(|law| {
        let mut slots = law.scope.slots.iter().zip(&scope.slots);
        slots.all(|(own, asked)| *own == Slot::Free || own == asked)
            && (law.quantity == quantity
                || (law.quantity, quantity) == (Quantity::Grundy, Quantity::Outcome))
            && !matches!(&law.form, Form::Formula(claim) if claim.when.is_some())
            && (law.scope.mover == scope.mover || !scope.rules.traits.partisan)
    })
}
