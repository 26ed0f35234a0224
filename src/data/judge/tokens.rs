//! A judge's input, read token by token. Every complaint names its line.

use crate::error::{Error, Result, abridged};
use crate::exact::Int;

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
        let line = 1 + self.text[..self.start].matches('\n').count();
        Error::input(format!("line {line}: {cause}"))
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

    /// A number of things that follow. Each takes a byte, so it cannot exceed the input's length.
    pub fn count(&mut self, least: u8, what: &str) -> Result<usize> {
        let count = self.integer(least, what)?;
        usize::try_from(&count).ok().filter(|&count| count <= self.text.len()).ok_or_else(|| {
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
