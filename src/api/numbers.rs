//! How numbers are asked for.

use crate::budget::Budget;
use crate::error::Error;
use crate::exact::Format;
use crate::rules::constant;

/// A [`Format`] before it is checked.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Numbers {
    Exact,
    Digits(u32),
    /// The modulus is an expression.
    Modulo(String),
}

impl Numbers {
    pub(super) fn format(&self, budget: &Budget) -> Result<Format, Error> {
        match self {
            Self::Exact => Ok(Format::Exact),
            Self::Digits(digits) => Format::digits(*digits),
            Self::Modulo(text) => Format::modulo(constant("the modulus", text, budget)?),
        }
    }
}

/// The digits of an integer that is written as in a binding, such as `1e3`.
pub fn integer(text: &str, budget: &Budget) -> Result<String, Error> {
    constant("the number", text, budget).map(|value| value.to_string())
}
