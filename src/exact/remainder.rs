//! What is left of one equation while its solution is lifted, kept in machine words.

use dashu_base::{Abs, UnsignedAbs};

use super::Int;
use super::integer::{bit_length, is_negative};

/// Numbers are cut into pieces this wide, so that 2^20 products of a piece and a digit below 2^60
/// fit an `i128`, and a piece with its sign and its column fits an `i64`.
const PIECE_BITS: usize = 43;
const COLUMN_BITS: usize = 63 - PIECE_BITS;
pub const MOST_COLUMNS: usize = 1 << COLUMN_BITS;

/// The pieces of a number, lowest first, each with the number's sign.
fn pieces(number: &Int) -> impl Iterator<Item = i64> {
    let sign = if is_negative(number) { -1 } else { 1 };
    let bytes = number.unsigned_abs().to_le_bytes();
    (0..bit_length(number)).step_by(PIECE_BITS).map(move |bit| {
        let window = bytes[bit / 8..].iter().take(7).rev();
        let window = window.fold(0, |window, &byte| window << 8 | i64::from(byte));
        sign * (window >> (bit % 8) & ((1 << PIECE_BITS) - 1))
    })
}

/// An equation whose right side starts as given, and then gives up one base-p digit at a time.
pub struct Remainder {
    /// For each place, the row's pieces there that are not zero, each above its column.
    row: Vec<Vec<i64>>,
    /// The right side's pieces. It never outgrows the larger of its start and the row's sum.
    right: Vec<i64>,
    /// How many bits those two have at most.
    pub bits: usize,
}

impl Remainder {
    pub fn new(entries: &[(usize, Int)], right: &Int) -> Self {
        let row_sum: Int = entries.iter().map(|(_, entry)| entry.abs()).sum();
        let bits = bit_length(&row_sum).max(bit_length(right));
        let mut row = vec![Vec::new(); bits / PIECE_BITS + 2];
        for (column, entry) in entries {
            for (place, piece) in row.iter_mut().zip(pieces(entry)).filter(|(_, piece)| *piece != 0)
            {
                place.push(piece << COLUMN_BITS | *column as i64);
            }
        }
        let right = pieces(right).chain(std::iter::repeat(0)).take(row.len()).collect();
        Self { row, right, bits }
    }

    /// The right side modulo the prime.
    pub fn residue(&self, prime: u64) -> u64 {
        let prime = i128::from(prime);
        let horner = |high: i128, &piece: &i64| {
            let is_full = high.unsigned_abs() >> (126 - PIECE_BITS) != 0;
            (if is_full { high % prime } else { high } << PIECE_BITS) + i128::from(piece)
        };
        self.right.iter().rev().fold(0, horner).rem_euclid(prime) as u64
    }

    /// Replaces the right side by `(right - row · digits) / prime`, which must be a whole number.
    /// An exact quotient can be found from its lowest piece up, by the prime's inverse modulo 2^64.
    pub fn advance(&mut self, digits: &[u64], prime: u64, inverse: i64) {
        let product = |&entry: &i64| {
            let digit = digits[entry as usize % MOST_COLUMNS] as i64;
            i128::from(entry >> COLUMN_BITS) * i128::from(digit)
        };
        let mut carry = 0;
        for (piece, place) in self.right.iter_mut().zip(&self.row) {
            carry += i128::from(*piece) - place.iter().map(product).sum::<i128>();
            let spare_bits = 64 - PIECE_BITS;
            *piece = (carry as i64).wrapping_mul(inverse) << spare_bits >> spare_bits;
            carry = (carry - i128::from(*piece) * i128::from(prime)) >> PIECE_BITS;
        }
        debug_assert_eq!(carry, 0);
    }
}

/// The inverse of an odd number modulo 2^64. Each of Newton's steps doubles the bits that are right.
pub fn word_inverse(odd: u64) -> i64 {
    (0..6)
        .fold(1u64, |inverse, _| inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse))))
        as i64
}
