//! From users' text to values: bindings, lists, batches, terms, patterns and judges' inputs.
//!
//! Nothing here opens a file. A front end gets the bytes, and [`decode`] makes text of them.

mod batch;
mod cells;
mod columns;
mod decode;
pub mod format;
pub mod judge;
pub mod patterns;
mod plain_rows;
mod position;
mod rows;
pub mod terms;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod value;

pub use batch::Batch;
pub use cells::plain_text;
pub use decode::decode;
pub use position::{NamedText, bind, position_in_bare_values};
pub use rows::at_line;
pub use value::DataFile;
