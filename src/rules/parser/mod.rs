//! From tokens to syntax, by recursive descent.

mod declarations;
mod expressions;
mod format;
mod mistakes;
mod statements;

use std::sync::Arc;

use super::lexer::{Kind, Token, tokenize};
use super::limits::{NESTING, SOURCE_BYTES};
use super::syntax::Name;
use crate::error::{Error, Result, Source, Span};

pub struct Parser {
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    pub warnings: Vec<Error>,
}

impl Parser {
    pub fn new(source: &Arc<Source>) -> Result<Self> {
        if source.text.len() > SOURCE_BYTES {
            let megabytes = SOURCE_BYTES >> 20;
            return Err(Error::input(format!(
                "{} passes the limit of {megabytes} MiB of rules",
                source.name
            ))
            .help("give large data as a parameter, with `NAME=@FILE`"));
        }
        Ok(Self { tokens: tokenize(source)?, at: 0, nesting: 0, warnings: Vec::new() })
    }

    /// Lets `^` between two literals be a power, as it is in a binding.
    pub fn allow_caret_powers(&mut self) {
        let is_number = |token: &Token| matches!(token.kind, Kind::Number(_));
        for at in 1..self.tokens.len().saturating_sub(1) {
            if self.tokens[at].kind == Kind::Fixed("^")
                && is_number(&self.tokens[at - 1])
                && is_number(&self.tokens[at + 1])
            {
                self.tokens[at].kind = Kind::Fixed("**");
            }
        }
    }

    /// Lets `win`, `lose` and `draw` be names, as they are in what `count` is asked.
    pub fn allow_outcome_names(&mut self) {
        for token in &mut self.tokens {
            if let Kind::Fixed(word @ ("win" | "lose" | "draw")) = token.kind {
                token.kind = Kind::Name(word.to_owned());
            }
        }
    }

    /// Refuses characters and strings, where a number in quotes must not be taken for a code point.
    pub fn forbid_quotes(&self) -> Result<()> {
        match self.tokens.iter().find(|each| matches!(each.kind, Kind::Char(_) | Kind::Text(_))) {
            Some(token) => Err(Error::input("expected a value without quotes")
                .at(&token.span)
                .help("only a name that is declared with characters takes text")),
            None => Ok(()),
        }
    }

    /// Fails if anything is left.
    pub fn finish(&mut self) -> Result<()> {
        while self.at + 1 < self.tokens.len() {
            self.end_of_statement()?;
        }
        Ok(())
    }

    fn end_of_statement(&mut self) -> Result<()> {
        if self.peek().kind != Kind::End {
            return Err(self.unexpected("the end of the statement"));
        }
        self.advance();
        Ok(())
    }

    fn peek(&self) -> &Token {
        self.peek_past(0)
    }

    fn peek_past(&self, tokens: usize) -> &Token {
        &self.tokens[(self.at + tokens).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Span {
        let span = self.peek().span.clone();
        self.at += 1;
        span
    }

    /// From `start` to the last token taken.
    fn since(&self, start: &Span) -> Span {
        start.to(&self.tokens[self.at.min(self.tokens.len()) - 1].span)
    }

    /// The next token's text if it is a reserved word, a symbol or a name.
    fn word(&self) -> &str {
        self.peek().word()
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    fn name(&mut self) -> Result<Name> {
        match self.peek().kind.clone() {
            Kind::Name(text) => Ok(Name { text, span: self.advance() }),
            Kind::Fixed(word) if word.starts_with(char::is_alphabetic) => {
                Err(Error::input(format!("expected a name, found the reserved word `{word}`"))
                    .at(&self.peek().span))
            }
            _ => Err(self.unexpected("a name")),
        }
    }

    /// One or more items with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") && !matches!(self.word(), ")" | "]") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, up to and with the closing bracket.
    fn until<T>(
        &mut self,
        closer: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let items = if self.word() == closer { Vec::new() } else { self.separated(item)? };
        self.expect(closer).map(|()| items)
    }

    /// What follows `word`, if that comes next.
    fn after<T>(&mut self, word: &str, parse: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.eat(word) { parse(self).map(Some) } else { Ok(None) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= NESTING {
            return Err(Error::input(format!("this is nested more than {NESTING} deep"))
                .at(&self.peek().span)
                .help("name the inner parts with `let`, or look a value up in a list"));
        }
        self.nesting += 1;
        let parsed = super::with_stack(|| parse(self));
        self.nesting -= 1;
        parsed
    }
}

impl Token {
    fn word(&self) -> &str {
        match &self.kind {
            Kind::Fixed(word) => word,
            Kind::Name(name) => name,
            Kind::Number(_) | Kind::Char(_) | Kind::Text(_) | Kind::End => "",
        }
    }
}
