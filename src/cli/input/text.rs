//! From a file's bytes to its text.

use std::fs::File;
use std::io::{self, Read};

use crate::budget::Budget;
use crate::error::{Error, Result, unify_line_ends};

/// The most bytes that a file of data may have.
pub const DATA_BYTES: u64 = 1 << 30;

/// What messages call the file at `path`.
pub fn name_of(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &str, most: u64, budget: &Budget) -> Result<Vec<u8>> {
    let name = name_of(path);
    let failed = |error: io::Error| Error::input(format!("cannot read {name}: {}", cause(&error)));
    let mut source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    let mut bytes = Vec::new();
    while source.by_ref().take(1 << 20).read_to_end(&mut bytes).map_err(failed)? > 0 {
        if bytes.starts_with(&[0; 4]) || bytes.starts_with(b"PK\x03\x04") {
            return Err(not_text(name));
        }
        if bytes.len() as u64 > most {
            return Err(Error::input(format!("{name} passes the limit of {} MiB", most >> 20)));
        }
        budget.fits(2 * bytes.len() as u64)?;
    }
    Ok(bytes)
}

/// The text of a file of data, or of standard input for `-`.
pub fn read_text(path: &str, budget: &Budget) -> Result<String> {
    decode(name_of(path), read_bytes(path, DATA_BYTES, budget)?)
}

/// An I/O error without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

/// Reads UTF-8, or UTF-16 or UTF-32 of either byte order, and ends each line in `\n`.
/// A byte of a legacy encoding becomes U+FFFD, which is harmless in a comment and an error elsewhere.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    let text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] => from_utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] => from_utf32(&bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    if text.contains('\0') {
        return Err(not_text(name));
    }
    Ok(unify_line_ends(text))
}

fn not_text(name: &str) -> Error {
    Error::input(format!("{name} is not a text file")).help("save it as plain text or CSV")
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (units, odd) = bytes.as_chunks();
    let characters = char::decode_utf16(units.iter().copied().map(unit));
    let characters = characters.map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER));
    characters.chain(odd.iter().map(|_| char::REPLACEMENT_CHARACTER)).collect()
}

fn from_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let character = |chunk: &[u8]| char::from_u32(unit(chunk.try_into().ok()?));
    bytes.chunks(4).map(|chunk| character(chunk).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in ["\u{feff}n 石\r\n1\r2\n", "n 石\r\n1\r2\n"] {
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), little, big] {
                assert_eq!(decode("file", bytes).unwrap(), "n 石\n1\n2\n");
            }
        }
    }
}
