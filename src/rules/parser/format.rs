//! The `cases`, `input` and `output` statements, which describe a judge's format.

use super::Parser;
use crate::error::Result;
use crate::rules::lexer::Kind;
use crate::rules::syntax::{Format, InputItem};

impl Parser {
    pub(super) fn cases(&mut self) -> Result<Format> {
        let ends_after = |tokens: usize| self.peek_past(tokens).kind == Kind::End;
        if self.word() != "until" || ends_after(1) || self.peek_past(1).word() == "in" {
            return Ok(Format::Count(self.name()?, self.after("in", Self::bound)?));
        }
        if self.peek_past(1).word() == "end" && ends_after(2) {
            self.at += 2;
            return Ok(Format::Until(None));
        }
        self.advance();
        Ok(Format::Until(Some(self.expression()?)))
    }

    pub(super) fn input(&mut self) -> Result<Format> {
        self.separated(Self::input_item).map(Format::Input)
    }

    fn input_item(&mut self) -> Result<InputItem> {
        let start = self.peek().span.clone();
        let names = match self.eat("(") {
            true => self.separated(Self::name).and_then(|all| self.expect(")").map(|()| all))?,
            false => vec![self.name()?],
        };
        let mut lengths = Vec::new();
        while self.eat("[") {
            lengths.push(self.expression()?);
            self.expect("]")?;
        }
        if lengths.is_empty() && names.len() > 1 {
            return Err(self.unexpected("a length, as in `(x, y)[n]`"));
        }
        let range = if lengths.is_empty() { self.after("in", Self::bound)? } else { None };
        Ok(InputItem { names, lengths, range, span: self.since(&start) })
    }

    pub(super) fn output(&mut self) -> Result<Format> {
        let rest = self.tokens[self.at..].iter_mut().take_while(|token| token.kind != Kind::End);
        for token in rest {
            if let Kind::Fixed(word @ ("win" | "lose" | "draw" | "score")) = token.kind {
                token.kind = Kind::Name(word.to_owned());
            }
        }
        Ok(Format::Output(self.separated(Self::expression)?, self.after("if", Self::expression)?))
    }
}
