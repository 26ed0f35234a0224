//! What each operator and built-in function does to values. Errors get their place from the caller.

mod lists;
mod numbers;
mod operators;
mod signature;
mod table;

pub use lists::{check_length, copies, place, slice};
pub use operators::{ArithOp, CompareOp, arith, integer_too_large};
pub use table::{Builtin, Growth, builtin, total_of_copies};
