//! Integers, fractions, linear systems and recurrences. Knows nothing of games.

pub mod approximate;
pub mod closed_form;
pub mod factors;
pub mod field;
pub mod format;
pub mod guess;
pub mod integer;
mod interval;
pub mod linear;
pub mod modular;
pub mod parse;
pub mod primes;
mod random;
pub mod recurrence;
mod remainder;
pub mod sieve;
pub mod sparse;
#[cfg(test)]
mod tests;

pub type Int = dashu_int::IBig;
pub type Fraction = dashu_ratio::RBig;

pub use format::Format;
pub use interval::Interval;
pub use random::Rng;
