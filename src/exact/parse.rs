//! Exact numbers from the way people write them.

use super::modular::ratio;
use super::{Fraction, Int};

/// An integer, a decimal or a fraction, with an optional sign: `12`, `-0.25`, `1/3`.
pub fn number(text: &str) -> Option<Fraction> {
    let (sign, size) = match text.strip_prefix(['-', '−']) {
        Some(size) => (Int::NEG_ONE, size),
        None => (Int::ONE, text.strip_prefix('+').unwrap_or(text)),
    };
    let (above, below) = if let Some((above, below)) = size.split_once('/') {
        (digits(above.trim_end())?, digits(below.trim_start())?)
    } else if let Some((whole, decimals)) = size.split_once('.') {
        (digits(&[whole, decimals].concat())?, Int::from(10).pow(decimals.len()))
    } else {
        (digits(size)?, Int::ONE)
    };
    (!below.is_zero()).then(|| ratio(sign * above, below))
}

fn digits(text: &str) -> Option<Int> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn numbers_are_read_exactly_or_not_at_all() {
        for (text, value) in [("9.0", "9"), ("−.25", "-1/4"), ("+2/6", "1/3"), ("007", "7")] {
            assert_eq!(number(text).unwrap().to_string(), value);
        }
        for text in ["", ".", "1/0", "1.2.3", "1/-2", "--1", "1.5/2", "1_0", "1e3"] {
            assert_eq!(number(text), None, "{text}");
        }
    }
}
