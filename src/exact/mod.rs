//! Integers, fractions, linear systems and recurrences. Knows nothing of games.

pub mod format;
pub mod integer;
pub mod primes;

pub type Int = dashu_int::IBig;
pub type Fraction = dashu_ratio::RBig;

pub use format::Format;
