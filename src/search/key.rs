//! Positions as short byte strings, equal exactly when the positions are.
//!
//! An integer is folded onto the naturals (0, -1, 1, -2, ...) and written seven bits to a byte,
//! lowest first, with the top bit set on all bytes but the last. A boolean is 0 or 1. A list is its
//! length and then its items, and a tuple is its fields.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;

use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::rules::{Domain, Value};

/// Keys one after another.
#[derive(Default)]
pub struct Keys {
    /// The bytes of all keys. Those after the last end are a key that is being written.
    pub open: Vec<u8>,
    ends: Vec<usize>,
}

impl Keys {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn close(&mut self) {
        self.ends.push(self.open.len());
    }

    /// Keeps so many keys, and nothing of one that is being written.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.ends.truncate(count);
        self.open.truncate(self.ends.last().copied().unwrap_or(0));
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.open[std::mem::replace(&mut start, end)..end])
    }
}

#[inline]
pub fn write_word(key: &mut Vec<u8>, word: i64) {
    let mut folded = ((word << 1) ^ (word >> 63)) as u64;
    while folded >= 0x80 {
        key.push(folded as u8 | 0x80);
        folded >>= 7;
    }
    key.push(folded as u8);
}

/// Writes all the words at once if each is a natural number of one byte, and otherwise none.
#[inline]
pub fn write_small_words(key: &mut Vec<u8>, words: &[i64]) -> bool {
    let are_small = (0..64).contains(&words.iter().fold(0, |bits, word| bits | word));
    if are_small {
        key.extend(words.iter().map(|&word| (word << 1) as u8));
    }
    are_small
}

/// The integer that `key` starts with, or `None`, with nothing taken, if it does not fit a word.
#[inline]
pub fn read_word(key: &mut &[u8]) -> Option<i64> {
    if let [byte @ ..0x80, rest @ ..] = *key {
        *key = rest;
        return Some(i64::from(byte >> 1) ^ -i64::from(byte & 1));
    }
    let mut folded = 0u128;
    for (at, &byte) in key.iter().enumerate().take(10) {
        folded |= u128::from(byte & 0x7f) << (7 * at);
        if byte < 0x80 {
            let folded = u64::try_from(folded).ok()?;
            *key = &key[at + 1..];
            return Some((folded >> 1) as i64 ^ -((folded & 1) as i64));
        }
    }
    None
}

pub fn write_value(key: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Int(n) => match i64::try_from(n) {
            Ok(word) => write_word(key, word),
            Err(_) => write_large(key, n),
        },
        Value::Bool(truth) => write_word(key, i64::from(*truth)),
        Value::List(items) | Value::Tuple(items) => {
            if matches!(value, Value::List(_)) {
                write_word(key, items.len() as i64);
            }
            items.iter().for_each(|item| write_value(key, item));
        }
    }
}

pub fn read_value(key: &mut &[u8], domain: &Domain) -> Value {
    match domain {
        Domain::Nat | Domain::Int => {
            Value::Int(read_word(key).map_or_else(|| read_large(key), Int::from))
        }
        Domain::Bool => Value::Bool(read_word(key) == Some(1)),
        Domain::List(item) => {
            let length = read_word(key).unwrap_or(0);
            Value::list((0..length).map(|_| read_value(key, item)).collect())
        }
        Domain::Tuple(fields) => {
            Value::tuple(fields.iter().map(|field| read_value(key, field)).collect())
        }
    }
}

fn write_large(key: &mut Vec<u8>, n: &Int) {
    let folded = (if is_negative(n) { !(n << 1) } else { n << 1 }).unsigned_abs();
    let groups = folded.bit_len().div_ceil(7);
    for group in 0..groups {
        let bits: u8 = (0..7).map(|bit| u8::from(folded.bit(7 * group + bit)) << bit).sum();
        key.push(bits | u8::from(group + 1 < groups) << 7);
    }
}

fn read_large(key: &mut &[u8]) -> Int {
    let length = 1 + key.iter().take_while(|&&byte| byte >= 0x80).count();
    let mut folded = UBig::ZERO;
    for bit in (0..7 * length).rev().filter(|bit| key[bit / 7] >> (bit % 7) & 1 == 1) {
        folded.set_bit(bit);
    }
    *key = &key[length..];
    let half = Int::from(&folded >> 1);
    if folded.bit(0) { !half } else { half }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_round_trip_across_the_word_boundary() {
        for bits in 0..200 {
            for offset in -1..=1 {
                let n = (Int::ONE << bits) + Int::from(offset);
                let value =
                    Value::list(vec![Value::Int(n.clone()), Value::Int(-n), Value::from(3)]);
                let mut key = Vec::new();
                write_value(&mut key, &value);
                assert_eq!(read_value(&mut &key[..], &Domain::List(Domain::Int.into())), value);
            }
        }
    }
}
