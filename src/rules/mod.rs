//! From text to checked [`Rules`], and the plain interpreter that says what they mean.

mod build;
mod checker;
mod declared;
mod expr;
mod form;
pub mod format;
mod interpreter;
mod legality;
mod lexer;
pub mod library;
pub mod limits;
mod load;
mod memo;
pub mod operations;
mod parameters;
mod parser;
mod play;
mod prelude;
mod printer;
mod scope;
mod sum;
mod syntax;
#[cfg(test)]
mod tests;
mod traits;
mod value;

pub use build::conjuncts;
pub use declared::{Alphabet, Declared, Text, quoted};
pub use expr::{Comprehension, Expr, ExprKind, Function, Loop, Origin, Pattern};
pub use form::{
    Claim, Ending, Goal, MoveLine, MoveResult, Outcome, Player, Position, Quantity, Rules,
    Statement, Traits, Variable, Verdict,
};
pub use interpreter::Interpreter;
pub use lexer::{RESERVED, STATEMENT_WORDS, normal_name, plain_character};
pub use load::{QUERY_NAMES, constant};
pub use operations::{ArithOp, Builtin, CompareOp};
pub use parameters::Parameters;
pub use play::{Effect, Move};
pub use prelude::built_ins;
pub use scope::{Scope, Slot};
pub use sum::{Part, Sum, Summand, on_list};
pub use value::{Domain, Type, Value};

/// Runs a step of a recursion that the user controls, on a fresh stack if this one is nearly full.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}
