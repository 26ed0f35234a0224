//! Syntax errors, with the fix for each habit that people bring from other languages.

use super::Parser;
use crate::error::{Error, abridged};
use crate::rules::lexer::{Kind, RESERVED, STATEMENT_WORDS};

impl Parser {
    pub(super) fn unexpected(&self, wanted: &str) -> Error {
        let token = self.peek();
        let found = match token.kind {
            Kind::End => "the end of the statement".to_owned(),
            _ => format!("`{}`", abridged(token.span.text(), 40)),
        };
        let error = Error::input(format!("expected {wanted}, found {found}")).at(&token.span);
        match (self.fix(), &token.kind) {
            (Some(fix), _) => error.help(fix),
            (None, Kind::Name(name)) => {
                error.suggest(name, RESERVED.into_iter().chain(STATEMENT_WORDS))
            }
            (None, _) => error,
        }
    }

    fn fix(&self) -> Option<&'static str> {
        let token = self.peek();
        let rest = self.tokens.iter().skip(self.at + 1).take_while(|token| token.kind != Kind::End);
        let next_branch =
            rest.map(|token| token.word()).find(|word| matches!(*word, "then" | "else"));
        Some(match token.word() {
            word if STATEMENT_WORDS.contains(&word) && token.starts_line => {
                "this line is indented, so it continues the one above: start both in one column"
            }
            "^" => "write `**` for a power, or `xor` for exclusive or",
            "&&" => "write `and`",
            "||" => "write `or`",
            "!" => "write `not`",
            "=" => "write `==` to compare",
            "mod" => "write `%` for a remainder",
            "div" => "write `/`, which rounds down",
            "{" => "a list is written in square brackets: `[1, 3, 4]`",
            "." => "a range is written `1..n`, and a call `len(list)`",
            "//" => "a comment starts with `#`",
            "?" | "else" => "a choice is written `if c then a else b`",
            "if" if next_branch == Some("else") => "a choice is written `if c then a else b`",
            "if" | "for" if token.starts_line => {
                "indent this line, so that it continues the one above"
            }
            "for" => "write one `for`, before the guard: `for a in 1..n, b in 1..a if a != b`",
            "elif" => "write `else if`",
            "where" | "when" => "a guard is written with `if`",
            "score" => "`score` follows a position: `move n - t score t for t in 1..3`",
            "move" | "state" | "param" | "let" => "put `;` or a line end before a new statement",
            _ => return None,
        })
    }
}
