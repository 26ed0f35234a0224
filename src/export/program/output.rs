//! The statements by which a `main` prints.

use super::Returns;
use crate::error::Result;
use crate::export::code::Language::{self, *};
use crate::export::code::{Level, Text, Width};
use crate::export::translate::{Code, Translator};
use crate::rules::CompareOp;

enum Piece {
    Literal(String),
    /// An expression that the language can print.
    Value(Text),
}

/// Gathers pieces, so that a line takes one statement unless it needs a branch or a loop.
#[derive(Default)]
pub struct Printer {
    waiting: Vec<Piece>,
}

/// A string literal in ASCII, from which no text can break out.
pub fn quoted(language: Language, text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '\n' => literal.push_str("\\n"),
            '\\' => literal.push_str("\\\\"),
            // Two question marks begin a trigraph.
            '?' if language == Cpp && literal.ends_with('?') => literal.push_str("\\?"),
            ' '..='~' if character != '"' => literal.push(character),
            _ if language == Cpp => {
                literal.extend(character.to_string().bytes().map(|byte| format!("\\{byte:03o}")));
            }
            _ if language == Python => literal += &format!("\\U{:08x}", u32::from(character)),
            _ => literal.extend(character.escape_unicode()),
        }
    }
    literal + "\""
}

/// One of two texts.
fn either(language: Language, test: &Code, then: Text, otherwise: Text) -> Result<Text> {
    match test.truth() {
        Some(truth) => Ok(if truth { then } else { otherwise }),
        None => language.choice(&test.text, vec![then, otherwise], 0),
    }
}

fn literal(language: Language, text: &str) -> Text {
    Text::new(quoted(language, text), Level::Atom, Width::Small)
}

impl Printer {
    pub fn literal(&mut self, text: &str) {
        match self.waiting.last_mut() {
            Some(Piece::Literal(before)) => before.push_str(text),
            _ if text.is_empty() => {}
            _ => self.waiting.push(Piece::Literal(text.to_owned())),
        }
    }

    /// An expression whose value is a string.
    pub fn string(&mut self, text: String) {
        self.waiting.push(Piece::Value(Text::new(text, Level::Atom, Width::Word)));
    }

    pub fn integer(&mut self, language: Language, code: Code) {
        match code.text.width {
            Width::Wide if language == Cpp => self.string(format!("wide_text({})", code.text.text)),
            _ => self.waiting.push(Piece::Value(code.text)),
        }
    }

    pub fn either(
        &mut self,
        language: Language,
        test: &Code,
        then: &str,
        otherwise: &str,
    ) -> Result<()> {
        let text = either(language, test, literal(language, then), literal(language, otherwise))?;
        self.waiting.push(Piece::Value(text));
        Ok(())
    }

    /// Prints one thing or another, each with statements of its own.
    pub fn branch(
        &mut self,
        body: &mut Translator,
        test: &Code,
        mut write: impl FnMut(&mut Self, &mut Translator, bool) -> Result<()>,
    ) -> Result<()> {
        self.flush(body);
        body.branch(test, |body, truth| {
            write(self, body, truth)?;
            self.flush(body);
            Ok(())
        })
    }

    /// What an exported function gave, as `-q` prints it.
    pub fn answer(&mut self, body: &mut Translator, returns: &Returns, value: Code) -> Result<()> {
        let language = body.language;
        match returns {
            Returns::Wins => self.either(language, &value, "win", "lose")?,
            Returns::Outcome => {
                let value = body.named("result", value);
                let wins = body.compare(CompareOp::Gt, value.clone(), language.small(0))?;
                let loses = body.compare(CompareOp::Lt, value, language.small(0))?;
                let [win, lose, draw] = ["win", "lose", "draw"].map(|word| literal(language, word));
                let text = either(language, &wins, win, either(language, &loses, lose, draw)?)?;
                self.waiting.push(Piece::Value(text));
            }
            Returns::Integer(_) => self.integer(language, value),
            Returns::Length => {
                let value = body.named("result", value);
                let is_draw = body.compare(CompareOp::Lt, value.clone(), language.small(0))?;
                self.branch(body, &is_draw, |this, _, is_draw| {
                    if is_draw {
                        this.literal("none")
                    } else {
                        this.integer(language, value.clone())
                    }
                    Ok(())
                })?;
            }
            Returns::Position => {
                unreachable!("a program prints values, and `best_move` gives none")
            }
            Returns::Real => self.string(format!("real_text({})", value.text.text)),
        }
        Ok(())
    }

    pub fn end_line(&mut self, body: &mut Translator) {
        self.literal("\n");
        self.flush(body);
    }

    /// Emits the statement that prints all that is waiting.
    pub fn flush(&mut self, body: &mut Translator) {
        let language = body.language;
        let mut pieces = std::mem::take(&mut self.waiting);
        let ends_line = match pieces.last_mut() {
            None => return,
            Some(Piece::Literal(text)) if language != Cpp && text.ends_with('\n') => {
                text.pop().is_some()
            }
            Some(_) => false,
        };
        pieces.retain(|piece| !matches!(piece, Piece::Literal(text) if text.is_empty()));
        let text = |piece: &Piece, level| match piece {
            Piece::Literal(text) => quoted(language, text),
            Piece::Value(value) => value.at(level),
        };
        body.statement(match language {
            Cpp => {
                let texts =
                    pieces.iter().map(|piece| format!(" << {}", text(piece, Level::Product)));
                format!("std::cout{}", String::from_iter(texts))
            }
            Python => {
                let is_blank = |piece: &Piece| matches!(piece, Piece::Literal(text) if text == " ");
                let is_spaced =
                    pieces.len() % 2 == 1 && pieces.iter().skip(1).step_by(2).all(is_blank);
                let shown = pieces.iter().step_by(1 + usize::from(is_spaced));
                let mut texts = Vec::from_iter(shown.map(|piece| text(piece, Level::Choice)));
                texts.extend((!is_spaced && texts.len() > 1).then(|| "sep=\"\"".to_owned()));
                texts.extend((!ends_line).then(|| "end=\"\"".to_owned()));
                format!("print({})", texts.join(", "))
            }
            Rust => {
                let (mut pattern, mut values) = (String::new(), String::new());
                for piece in &pieces {
                    match piece {
                        Piece::Literal(text) => {
                            pattern += &text.replace('{', "{{").replace('}', "}}")
                        }
                        Piece::Value(value) => {
                            pattern += "{}";
                            values += &format!(", {}", value.text);
                        }
                    }
                }
                let name = if ends_line { "writeln" } else { "write" };
                format!("{name}!(out, {}{values}).unwrap()", quoted(language, &pattern))
            }
        });
    }
}
