//! The forms in which an exact number can be asked for.

use std::collections::{HashMap, HashSet};

use dashu_base::{BitTest, ExtendedGcd, UnsignedAbs};

use super::integer::{floor_div_rem, is_negative};
use super::{Fraction, Int};
use crate::error::{Error, Result, abridged};
use crate::parallel;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// An integer, or a fraction in lowest terms.
    #[default]
    Exact,
    /// This many decimals.
    Digits(usize),
    /// The residue modulo this positive number.
    Modulo(Int),
}

impl Format {
    pub fn show(&self, value: &Fraction) -> Result<String> {
        Ok(match self {
            Self::Exact => value.to_string(),
            Self::Digits(digits) => decimal(value, *digits),
            Self::Modulo(modulus) => residue(value, modulus)?.to_string(),
        })
    }

    /// [`Self::show`] for many long fractions, on all cores. They often share a few denominators,
    /// and each of those is turned into digits once.
    pub fn show_all(&self, values: &[Fraction]) -> Result<Vec<String>> {
        if *self != Self::Exact {
            return parallel::map(values.iter().collect(), |x| self.show(x)).into_iter().collect();
        }
        let distinct: HashSet<_> = values.iter().map(Fraction::denominator).collect();
        let tails = parallel::map(distinct.into_iter().collect(), |below| {
            (below, if below.is_one() { String::new() } else { format!("/{below}") })
        });
        let tails: HashMap<_, _> = tails.into_iter().collect();
        let show = |value: &Fraction| value.numerator().to_string() + &tails[value.denominator()];
        Ok(parallel::map(values.iter().collect(), show))
    }
}

/// `value` to `digits` decimals, halves rounded away from zero; never `-0.00`.
pub fn decimal(value: &Fraction, digits: usize) -> String {
    let scaled = value.numerator().unsigned_abs() * dashu_int::UBig::from(10u8).pow(digits);
    let rounded = ((scaled << 1) + value.denominator()) / (value.denominator() << 1);
    let sign = if is_negative(value.numerator()) && !rounded.is_zero() { "-" } else { "" };
    let mut text = rounded.to_string();
    text.insert_str(0, &"0".repeat((digits + 1).saturating_sub(text.len())));
    if digits > 0 {
        text.insert(text.len() - digits, '.');
    }
    format!("{sign}{text}")
}

/// An interval's ends to `digits` decimals, rounded outwards.
pub fn decimals_around([low, high]: &[Fraction; 2], digits: usize) -> [String; 2] {
    let scale = Fraction::from(Int::from(10).pow(digits));
    let ends = [(low * &scale).floor(), (high * &scale).ceil()];
    ends.map(|end| decimal(&(Fraction::from(end) / &scale), digits))
}

/// A few digits for people to read: `0.492929`, or `3.1416e-40` for a tiny number.
pub fn approximation(value: &Fraction) -> String {
    let zeros =
        value.denominator().bit_len().saturating_sub(value.numerator().unsigned_abs().bit_len());
    if zeros < 12 || value.numerator().is_zero() {
        return decimal(value, 6);
    }
    // 0.301 is just below the logarithm of 2, so the exponent starts too low.
    let mut exponent = (zeros - 1) * 301 / 1000;
    loop {
        let digits = decimal(&(value * Fraction::from(Int::from(10).pow(exponent))), 4);
        if !digits.trim_start_matches('-').starts_with('0') {
            return format!("{digits}e-{exponent}");
        }
        exponent += 1;
    }
}

/// The numerator times the inverse of the denominator, from 0 to `modulus - 1`.
pub fn residue(value: &Fraction, modulus: &Int) -> Result<Int> {
    let denominator = Int::from(value.denominator().clone());
    let (common, inverse, _) = (&denominator).gcd_ext(modulus);
    if !common.is_one() {
        let value = abridged(&value.to_string(), 60);
        return Err(Error::input(format!("{value} has no value modulo {modulus}"))
            .note(format!("its denominator and the modulus share the factor {common}")));
    }
    Ok(floor_div_rem(&(value.numerator() * inverse), modulus).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(format: Format, value: &str) -> String {
        format.show(&value.parse().unwrap()).unwrap()
    }

    #[test]
    fn halves_round_away_from_zero_and_zero_has_no_sign() {
        assert_eq!(show(Format::Digits(2), "1/8"), "0.13");
        assert_eq!(show(Format::Digits(2), "-1/8"), "-0.13");
        assert_eq!(show(Format::Digits(2), "-1/1000"), "0.00");
        assert_eq!(show(Format::Digits(0), "5/2"), "3");
    }

    #[test]
    fn a_residue_needs_an_invertible_denominator() {
        assert_eq!(show(Format::Modulo(7.into()), "-1/2"), "3");
        assert_eq!(show(Format::Modulo(1.into()), "1/2"), "0");
        assert!(residue(&"1/2".parse().unwrap(), &10.into()).is_err());
    }
}
