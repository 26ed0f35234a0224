//! A judge's input, read token by token. Every complaint names its line.

use crate::error::{Error, Result, abridged};
use crate::exact::Int;

/// About as many as the largest integer of the language has.
const MOST_DIGITS: usize = 1_250_000;

#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    /// Where the last token read starts and ends.
    start: usize,
    end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0, end: 0 }
    }

    /// The same error, placed on the line of the last token read.
    pub fn locate(&self, error: &Error) -> Error {
        self.error(error.message())
    }

    /// Bad input on the line of the last token read.
    pub fn error(&self, cause: &str) -> Error {
        self.place(Error::input(cause), self.start)
    }

    /// The error with the line of the byte at `offset`.
    pub fn place(&self, error: Error, offset: usize) -> Error {
        error.within(&format!("line {}", 1 + self.text[..offset].matches('\n').count()))
    }

    /// Where the next token starts, if there is one.
    pub fn upcoming(&self) -> Option<usize> {
        let rest = self.text[self.end..].trim_start();
        (!rest.is_empty()).then(|| self.text.len() - rest.len())
    }

    /// Where the last token read starts.
    pub fn latest(&self) -> usize {
        self.start
    }

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.text[self.end..].trim_start();
        let plain = rest.bytes().position(|byte| !byte.is_ascii_graphic()).unwrap_or(rest.len());
        let length = rest[plain..].find(char::is_whitespace).map_or(rest.len(), |at| plain + at);
        (length > 0).then(|| {
            self.start = self.text.len() - rest.len();
            self.end = self.start + length;
            &rest[..length]
        })
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.next()
            .ok_or_else(|| self.error(&format!("the input ends here, but {what} should follow")))
    }

    /// A word of exactly `length` letters.
    pub fn word_of(&mut self, length: usize, what: &str) -> Result<&'a str> {
        let word = self.word(what)?;
        let found = if word.is_ascii() { word.len() } else { word.chars().count() };
        if found == length {
            Ok(word)
        } else {
            Err(self.expected(&format!("{what} of {length} letters")))
        }
    }

    /// Says that the last token read is not what belongs there.
    pub fn expected(&self, what: &str) -> Error {
        let found = abridged(&self.text[self.start..self.end], 40);
        self.error(&format!("expected {what}, but found `{found}`"))
    }

    /// An integer of any size, `least` or more.
    pub fn integer(&mut self, least: u8, what: &str) -> Result<Int> {
        let number = match self.short_number() {
            Some(number) => Some(Int::from(number)),
            None => Some(self.word(what)?)
                .filter(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
                .and_then(|digits| digits.parse().ok()),
        };
        let wrong = || self.expected(&format!("{what}, a whole number from {least} up"));
        number.filter(|number| *number >= least.into()).ok_or_else(wrong)
    }

    /// An integer of any size and sign.
    #[inline]
    pub fn signed(&mut self, what: &str) -> Result<Int> {
        if let Some(number) = self.short_number() {
            return Ok(number.into());
        }
        let word = self.word(what)?;
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        let is_number = digits.len() <= MOST_DIGITS && digits.bytes().all(|b| b.is_ascii_digit());
        let number = is_number.then(|| word.parse().ok()).flatten();
        number.ok_or_else(|| self.expected(&format!("an integer for {what}")))
    }

    /// A number of things that follow.
    pub fn count(&mut self, least: u8, what: &str) -> Result<usize> {
        let count = self.integer(least, what)?;
        self.plausible(&count, what)
    }

    /// Each thing that follows takes a byte, so their number cannot exceed the input's length.
    pub fn plausible(&self, count: &Int, what: &str) -> Result<usize> {
        usize::try_from(count).ok().filter(|&count| count <= self.text.len()).ok_or_else(|| {
            let count = abridged(&count.to_string(), 40);
            self.error(&format!("{what} is {count}, but the input ends long before that many"))
        })
    }

    /// A number from 1 to `last`.
    #[inline]
    pub fn index(&mut self, last: u32, what: &str) -> Result<u32> {
        let number = match self.short_number() {
            Some(number) => u32::try_from(number).ok(),
            None => self.word(what)?.parse().ok(),
        };
        let wrong = || self.expected(&format!("{what} from 1 to {last}"));
        number.filter(|number| (1..=last).contains(number)).ok_or_else(wrong)
    }

    /// Reads the next token if it is up to 18 digits between plain blanks, as nearly all are.
    #[inline]
    fn short_number(&mut self) -> Option<u64> {
        let bytes = self.text.as_bytes();
        let mut start = self.end;
        while bytes.get(start)?.is_ascii_whitespace() {
            start += 1;
        }
        let mut number = 0;
        for (length, &byte) in bytes[start..].iter().take(19).enumerate() {
            if !byte.is_ascii_digit() {
                return byte.is_ascii_whitespace().then(|| {
                    (self.start, self.end) = (start, start + length);
                    number
                });
            }
            number = number * 10 + u64::from(byte - b'0');
        }
        None
    }

    /// Refuses anything that is left.
    pub fn finish(mut self) -> Result<()> {
        self.next().map_or(Ok(()), |_| Err(self.expected("the end of the input")))
    }
}
