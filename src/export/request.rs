//! What is to be exported, and to which language.

use crate::error::{Advice, Error, Result};
use crate::exact::Int;
use crate::rules::{Quantity, Scope};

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
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Its free names are the function's arguments.
    pub scope: Scope,
    pub quantity: Quantity,
    pub target: Target,
    /// Whether to add a program: one in the rules' format, or else one that reads rows of arguments.
    pub main: bool,
    /// Whether to add a function for the best move.
    pub strategy: bool,
    /// Whether to write the rules as a search, in place of a law.
    pub search: bool,
    /// Whether a search has a last argument that says if Alice is to move.
    pub takes_mover: bool,
    /// What follows the function's usual name.
    pub suffix: String,
    /// Whether a law without a proof will do.
    pub conjecture: bool,
    /// The largest size of an argument, if it is less than [`LIMIT`].
    pub up_to: Option<u64>,
    pub modulus: Option<Int>,
}

impl Request {
    pub fn new(scope: Scope, quantity: Quantity, target: Target) -> Self {
        Self {
            scope,
            quantity,
            target,
            main: false,
            strategy: false,
            search: false,
            takes_mover: false,
            suffix: String::new(),
            conjecture: false,
            up_to: None,
            modulus: None,
        }
    }

    /// Whether the program is to read and write as the rules' own format says.
    pub fn is_submission(&self) -> bool {
        self.main && self.scope.rules.format.as_ref().is_some_and(|format| !format.lines.is_empty())
    }

    /// Refuses what no law could satisfy, so that none need be sought.
    pub fn check(&self) -> Result<()> {
        let is_code = self.target != Target::Smtlib;
        if !is_code && (self.main || self.up_to.is_some() || self.modulus.is_some()) {
            Err(Error::input(
                "a main program, a limit on the arguments and a modulus are for code, and not for `smtlib`",
            ))
        } else if self.strategy && (!is_code || self.search) {
            Err(Error::input(
                "a strategy is code that follows from a law, so it goes with neither `smtlib` nor a search",
            ))
        } else if self.strategy && self.scope.free().is_empty() {
            Err(Error::input("every name has a value, so `best_move` would have no arguments"))
        } else if !is_code && self.search {
            Err(Error::input("a search is code, and has no proof for `smtlib`"))
        } else if is_code && self.scope.free().is_empty() && !self.is_submission() {
            Err(Error::input("every name has a value, so the function would have no arguments")
                .help("leave a name free, as in `n=..`")
                .advise(Advice::Solve))
        } else if self.quantity.is_partisan() {
            Err(Error::out_of_reach(format!("`{}` cannot be exported", self.quantity.name())))
        } else if self.modulus.is_some() && self.quantity == Quantity::Outcome {
            Err(Error::input("a modulus is for numbers, and an outcome is none"))
        } else {
            self.scope.rules.check_quantity(self.quantity)
        }
    }
}
