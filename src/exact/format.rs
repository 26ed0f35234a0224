//! The forms in which an exact number can be asked for.

use std::collections::{HashMap, HashSet};

use dashu_base::{BitTest, UnsignedAbs};

use super::integer::{floor_div_rem, gcd, is_negative};
use super::modular::{inverse, ratio};
use super::{Fraction, Int};
use crate::budget::Budget;
use crate::error::{Error, Result, abridged};
use crate::parallel;

const MOST_DIGITS: u32 = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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
    pub fn digits(digits: u32) -> Result<Self> {
        if digits > MOST_DIGITS {
            return Err(Error::input(format!("there can be at most {MOST_DIGITS} decimals")));
        }
        Ok(Self::Digits(digits as usize))
    }

    pub fn modulo(modulus: Int) -> Result<Self> {
        if modulus < Int::ONE {
            return Err(Error::input(format!("a modulus must be at least 1, not {modulus}")));
        }
        Ok(Self::Modulo(modulus))
    }

    pub fn modulus(&self) -> Option<&Int> {
        if let Self::Modulo(modulus) = self { Some(modulus) } else { None }
    }

    pub fn show(&self, value: &Fraction) -> Result<String> {
        Ok(match self {
            Self::Exact => value.to_string(),
            Self::Digits(digits) => decimal(value, *digits),
            Self::Modulo(modulus) => residue(value, modulus)?.to_string(),
        })
    }

    /// [`Self::show`] for many long numbers, on all cores.
    pub fn show_all(&self, values: &[Fraction]) -> Result<Vec<String>> {
        parallel::map(values.iter().collect(), |value| self.show(value)).into_iter().collect()
    }

    /// [`Self::show`] for many long fractions with one positive denominator, not in lowest terms.
    ///
    /// What each numerator shares with the denominator divides what their product does. That is
    /// usually small, and a product costs far less than a greatest common divisor.
    pub fn show_shares(
        &self,
        numerators: &[Int],
        denominator: &Int,
        budget: &Budget,
    ) -> Result<Vec<String>> {
        let fraction = |above: &Int| ratio(above.clone(), denominator.clone());
        if *self != Self::Exact {
            let show = |above| budget.check().and_then(|()| self.show(&fraction(above)));
            return parallel::map(numerators.iter().collect(), show).into_iter().collect();
        }
        let product = |some: &[Int]| {
            let times =
                |product: Int, above| budget.check().map(|()| product * above % denominator);
            some.iter().filter(|above| !above.is_zero()).try_fold(Int::ONE, times)
        };
        let batches = numerators.chunks(numerators.len() / parallel::threads() + 1).collect();
        let products = parallel::map(batches, product).into_iter().product::<Result<Int>>()?;
        let shared = gcd(&products, denominator);
        let factor = |above: &Int| gcd(above, if above.is_zero() { denominator } else { &shared });
        let factors = parallel::map(numerators.iter().collect(), factor);
        let tail = |factor: &Int| match denominator / factor {
            below if below.is_one() => String::new(),
            below => format!("/{below}"),
        };
        let distinct: HashSet<&Int> = factors.iter().collect();
        let tails: HashMap<_, _> =
            parallel::map(distinct.into_iter().collect(), |factor| (factor, tail(factor)))
                .into_iter()
                .collect();
        let show = |(above, factor): (&Int, &Int)| (above / factor).to_string() + &tails[factor];
        Ok(parallel::map(numerators.iter().zip(&factors).collect(), show))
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
    let Some(inverse) = inverse(&denominator, modulus) else {
        let common = gcd(&denominator, modulus);
        let value = abridged(&value.to_string(), 60);
        return Err(Error::input(format!("{value} has no value modulo {modulus}"))
            .note(format!("its denominator and the modulus share the factor {common}")));
    };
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
    fn shares_come_in_lowest_terms() {
        for denominator in 1..40 {
            let numerators = [0, 7, -6, 1, denominator / 2, denominator].map(Int::from);
            for count in 0..=numerators.len() {
                let (some, below) = (&numerators[..count], Int::from(denominator));
                let plain =
                    some.iter().map(|above| ratio(above.clone(), below.clone()).to_string());
                let shown = Format::Exact.show_shares(some, &below, &Budget::new()).unwrap();
                assert_eq!(shown, plain.collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn a_residue_needs_an_invertible_denominator() {
        assert_eq!(show(Format::Modulo(7.into()), "-1/2"), "3");
        assert_eq!(show(Format::Modulo(1.into()), "1/2"), "0");
        assert!(residue(&"1/2".parse().unwrap(), &10.into()).is_err());
    }
}
