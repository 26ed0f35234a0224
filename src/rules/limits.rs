//! The stated limits of the language, all far above real use. `docs/limits.md` lists them.

/// Bytes of rules text.
pub const SOURCE_BYTES: usize = 4 << 20;
/// Brackets and other constructs inside one another.
pub const NESTING: usize = 100;
/// Operations on a path through one expression, with its calls inlined.
pub const HEIGHT: usize = 400;
/// Operations in all the rules, with their calls inlined.
pub const OPERATIONS: usize = 1_000_000;
/// Variables, and parts of one type.
pub const TYPE_SIZE: usize = 256;
/// Calls of `let` functions inside one another.
pub const RECURSION: usize = 100_000;
/// Binary digits of an integer: more than a million decimal ones.
pub const INTEGER_BITS: usize = 1 << 22;
/// Values of one loop in a search, which must try them all.
pub const SEARCHED_LOOP: u64 = 1 << 36;
/// Items of a list that is built. A range that is only walked or tested may be longer.
pub const LIST_ITEMS: usize = 1 << 25;
/// Copies of one part in a `split` from which a search keeps only their parity. It is even.
pub const MANY_COPIES: usize = 16;
