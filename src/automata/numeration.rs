//! The ways to write a natural number in digits.

use std::fmt;

use crate::exact::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    Base(u8),
    /// Places worth 1, 2, 3, 5, 8, ..., with no two ones side by side.
    Zeckendorf,
}

impl Numeration {
    pub const BINARY: Self = Self::Base(2);

    /// How many digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Zeckendorf => 2,
        }
    }

    /// What each place is worth, the last place first.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let pairs = std::iter::successors(Some((Int::ONE, Int::ONE)), move |(before, worth)| {
            let next = match self {
                Self::Base(base) => worth * Int::from(base),
                Self::Zeckendorf => before + worth,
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
            Self::Zeckendorf => zeckendorf_digits(number),
        }
    }

    /// The digits in a letter, the first track's first. A letter is a column of digits, read as a
    /// number whose last place is the first track.
    pub fn column(self, letter: usize) -> impl Iterator<Item = usize> {
        let radix = self.radix();
        std::iter::successors(Some(letter), move |rest| Some(rest / radix))
            .map(move |rest| rest % radix)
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
fn zeckendorf_digits(number: &Int) -> Vec<u8> {
    let (mut worth, mut next, mut places) = (Int::ONE, Int::ONE, 0);
    while next <= *number {
        worth += &next;
        std::mem::swap(&mut worth, &mut next);
        places += 1;
    }
    let (mut digits, mut rest) = (vec![0; places], number.clone());
    for digit in digits.iter_mut().rev() {
        if rest >= worth {
            rest -= &worth;
            *digit = 1;
        }
        next -= &worth;
        std::mem::swap(&mut worth, &mut next);
    }
    digits
}

impl fmt::Display for Numeration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BINARY => out.write_str("binary digits"),
            Self::Base(base) => write!(out, "digits in base {base}"),
            Self::Zeckendorf => out.write_str("Zeckendorf digits"),
        }
    }
}

#[test]
fn a_word_spells_its_numbers() {
    assert_eq!(Numeration::Zeckendorf.digits(&12.into()), [1, 0, 1, 0, 1]);
    assert_eq!(Numeration::Base(3).digits(&11.into()), [2, 0, 1]);
    let numbers = [Int::from(7).pow(500), Int::ZERO, Int::from(13)];
    for numeration in [Numeration::BINARY, Numeration::Base(3), Numeration::Zeckendorf] {
        assert_eq!(numeration.numbers(&numeration.word(&numbers), 3), numbers);
        assert_eq!(numeration.numbers(&[], 1), [Int::ZERO]);
    }
}
