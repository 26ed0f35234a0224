//! A quick reading of the file that a program writes for a graph or a matrix: integers, blanks and
//! line ends alone. All else, every fault included, is left to the general reading.

use super::cells;
use crate::budget::Budget;
use crate::parallel;
use crate::rules::limits::LIST_ITEMS;
use crate::rules::{Domain, Value};

/// The bytes that one core reads at a time.
const PIECE: usize = if cfg!(test) { 4 } else { 1 << 18 };

/// The list that has an `item` for each line, if the item is a tuple or a list of integers.
pub fn read(text: &str, item: &Domain, budget: &Budget) -> Option<Value> {
    let is_integer = |domain: &Domain| matches!(domain, Domain::Nat | Domain::Int);
    let width = match item {
        Domain::Tuple(fields) if fields.iter().all(is_integer) => Some(fields.len()),
        Domain::List(inner) if is_integer(inner) => None,
        _ => return None,
    };
    let row = |line: &str| {
        let mut values = Vec::with_capacity(width.unwrap_or(0));
        for cell in line.as_bytes().split(|&byte| byte == b' ').filter(|cell| !cell.is_empty()) {
            cell.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-')).then_some(())?;
            values.push(Value::Int(cells::integer(str::from_utf8(cell).ok()?, budget).ok()?));
        }
        match width {
            Some(width) => (values.len() == width).then(|| Value::tuple(values)),
            None => (1..=LIST_ITEMS).contains(&values.len()).then(|| Value::list(values)),
        }
    };
    let read_piece = |piece: &str| piece.lines().map(row).collect::<Option<Vec<_>>>();
    let mut rows = Vec::new();
    for piece in parallel::map(pieces(text.trim_end_matches([' ', '\n'])), read_piece) {
        rows.extend(piece?);
    }
    (1..=LIST_ITEMS).contains(&rows.len()).then(|| Value::list(rows))
}

/// The text in pieces of whole lines.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let line_end = text.bytes().skip(PIECE).position(|byte| byte == b'\n');
        let (piece, rest) = text.split_at(line_end.map_or(text.len(), |at| PIECE + at + 1));
        pieces.push(piece);
        text = rest;
    }
    pieces
}
