//! From a file's bytes to its text.

use crate::error::{Error, Result, unify_line_ends};

/// Reads UTF-8, or UTF-16 that has a byte-order mark, and ends each line in `\n`.
/// A byte of a legacy encoding becomes U+FFFD, which is harmless in a comment and an error elsewhere.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Error::input(format!("{name} is not a text file in UTF-8"))
            .help("save it as UTF-8, in plain text or CSV")
            .help(
                "if it is in UTF-32, convert it with `iconv -f UTF-32 -t UTF-8 OLD > NEW`; for \
                 UTF-16 without a byte-order mark, write `-f UTF-16LE` or `-f UTF-16BE`",
            ));
    }
    Ok(unify_line_ends(text.into_owned()))
}
