//! The ways to write a natural number in digits.

use std::fmt;

use crate::exact::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    Base(u8),
    /// The places are worth 1, a + 1, and then each a times the last plus the one before. Digits go
    /// up to a, and a zero follows each a. Fraenkel's variants of Wythoff's game are regular in these.
    Ostrowski(u8),
}

impl Numeration {
    pub const BINARY: Self = Self::Base(2);
    /// Places worth 1, 2, 3, 5, 8, ..., with no two ones side by side.
    pub const ZECKENDORF: Self = Self::Ostrowski(1);

    /// How many digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Ostrowski(factor) => usize::from(factor) + 1,
        }
    }

    /// What each place is worth, the last place first.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let pairs = std::iter::successors(Some((Int::ONE, Int::ONE)), move |(before, worth)| {
            let next = match self {
                Self::Base(base) => worth * Int::from(base),
                Self::Ostrowski(factor) => before + worth * Int::from(factor),
            };
            Some((worth.clone(), next))
        });
        pairs.map(|(_, worth)| worth)
    }

    /// The digits of a natural number, the last one first. Zero has none.
    pub fn digits(self, number: &Int) -> Vec<u8> {
        match self {
            _ if *number <= Int::ZERO => Vec::new(),
            Self::Base(base) => {
                let text = number.in_radix(base).to_string();
                let digits = text.chars().rev().filter_map(|digit| digit.to_digit(base.into()));
                digits.map(|digit| digit as u8).collect()
            }
            Self::Ostrowski(factor) => ostrowski_digits(number, factor),
        }
    }

    /// The digits in a letter, the first track's first. A letter is a column of digits, read as a
    /// number whose last place is the first track.
    pub fn column(self, letter: usize) -> impl Iterator<Item = usize> {
        let radix = self.radix();
        std::iter::successors(Some(letter), move |rest| Some(rest / radix))
            .map(move |rest| rest % radix)
    }

    /// Two sets of tracks, as bits: those on which this letter's digit is not zero, and those on
    /// which the next digit must be. A word is a row of numerals if it keeps to that.
    pub fn demands(self, letter: usize, tracks: usize) -> (usize, usize) {
        let Self::Ostrowski(factor) = self else { return (0, 0) };
        let those = |test: &dyn Fn(usize) -> bool| {
            let digits = self.column(letter).take(tracks).enumerate();
            digits.map(|(track, digit)| usize::from(test(digit)) << track).sum()
        };
        (those(&|digit| digit > 0), those(&|digit| digit == usize::from(factor)))
    }

    /// Appends a digit to a numeral. The pair is its value, and in Ostrowski digits also the value
    /// with each digit one place lower, the last place staying at 1.
    pub fn append(self, (value, lower): (i64, i64), digit: i64) -> (i64, i64) {
        match self {
            Self::Base(base) => (value * i64::from(base) + digit, 0),
            Self::Ostrowski(factor) => (value * i64::from(factor) + lower + digit, value + digit),
        }
    }

    /// The shortest word that spells these natural numbers, one on each track.
    pub fn word<'a>(self, numbers: impl IntoIterator<Item = &'a Int>) -> Vec<usize> {
        let (mut word, mut scale) = (Vec::new(), 1);
        for number in numbers {
            let digits = self.digits(number);
            word.resize(word.len().max(digits.len()), 0);
            for (letter, digit) in word.iter_mut().zip(digits) {
                *letter += scale * usize::from(digit);
            }
            scale *= self.radix();
        }
        word.reverse();
        word
    }

    /// The numbers that a word spells.
    pub fn numbers(self, word: &[usize], tracks: usize) -> Vec<Int> {
        if let Self::Base(base) = self {
            let number = |track: usize| {
                let digits = word.iter().filter_map(|&letter| self.column(letter).nth(track));
                let text: String = digits
                    .filter_map(|digit| char::from_digit(digit as u32, base.into()))
                    .collect();
                Int::from_str_radix(&text, base.into()).unwrap_or(Int::ZERO)
            };
            return (0..tracks).map(number).collect();
        }
        let mut numbers = vec![Int::ZERO; tracks];
        for (&letter, worth) in word.iter().rev().zip(self.places()) {
            for (number, digit) in numbers.iter_mut().zip(self.column(letter)) {
                *number += &worth * Int::from(digit);
            }
        }
        numbers
    }
}

/// Keeps two places at a time, since all of them would take memory quadratic in the digits.
fn ostrowski_digits(number: &Int, factor: u8) -> Vec<u8> {
    let (mut worth, mut next, mut places) = (Int::ONE, Int::ONE, 0);
    while next <= *number {
        worth += &next * factor;
        std::mem::swap(&mut worth, &mut next);
        places += 1;
    }
    let (mut digits, mut rest) = (vec![0; places], number.clone());
    for digit in digits.iter_mut().rev() {
        while rest >= worth {
            rest -= &worth;
            *digit += 1;
        }
        next -= &worth * factor;
        std::mem::swap(&mut worth, &mut next);
    }
    digits
}

impl fmt::Display for Numeration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BINARY => out.write_str("binary digits"),
            Self::Base(base) => write!(out, "digits in base {base}"),
            Self::ZECKENDORF => out.write_str("Zeckendorf digits"),
            Self::Ostrowski(_) => {
                let places = Vec::from_iter(self.places().take(4).map(|worth| worth.to_string()));
                write!(out, "Ostrowski digits worth {}, …", places.join(", "))
            }
        }
    }
}

#[test]
fn a_word_spells_its_numbers() {
    assert_eq!(Numeration::ZECKENDORF.digits(&12.into()), [1, 0, 1, 0, 1]);
    assert_eq!(Numeration::Base(3).digits(&11.into()), [2, 0, 1]);
    assert_eq!(Numeration::Ostrowski(2).digits(&16.into()), [2, 0, 2]);
    let numbers = [Int::from(7).pow(500), Int::ZERO, Int::from(13)];
    for numeration in
        [2, 3, 5].into_iter().flat_map(|n| [Numeration::Base(n), Numeration::Ostrowski(n - 1)])
    {
        assert_eq!(numeration.numbers(&numeration.word(&numbers), 3), numbers);
        assert_eq!(numeration.numbers(&[], 1), [Int::ZERO]);
    }
}
