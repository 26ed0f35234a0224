//! From text to tokens, with the ends of statements marked.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::ArithOp;
use super::limits::INTEGER_BITS;
use super::operations::{arith, integer_too_large};
use crate::error::{Error, Result, Source, Span, abridged};
use crate::exact::Int;

pub const RESERVED: [&str; 31] = [
    "param", "state", "where", "let", "win", "lose", "draw", "move", "misere", "solo", "claim",
    "again", "score", "split", "random", "weight", "for", "in", "if", "then", "else", "and", "or",
    "not", "xor", "iff", "when", "alice", "bob", "true", "false",
];

/// The words that start a statement. Those that are not reserved are ordinary names elsewhere.
pub const STATEMENT_WORDS: [&str; 22] = [
    "param", "state", "where", "let", "win", "lose", "draw", "alice", "bob", "move", "misere",
    "solo", "ask", "claim", "given", "maximize", "maximise", "minimize", "minimise", "cases",
    "input", "output",
];

/// Longest first. Some are no part of the language, and are read so that an error can show the fix.
const SYMBOLS: [&str; 35] = [
    "**", "//", "++", "..", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "+", "-", "*", "/",
    "%", "<", ">", "=", "&", "|", "^", "!", "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "?",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Name(String),
    Number(Int),
    Char(char),
    Text(String),
    /// A reserved word or a symbol.
    Fixed(&'static str),
    /// The end of a statement.
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether it is the first on its line.
    pub starts_line: bool,
    /// For an opening bracket, the number of the token that closes it.
    pub closer: usize,
}

/// The ASCII character that an input method or a typeset statement means by `c`.
pub fn plain_character(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        '−' | '–' | '‐' | '‑' => '-',
        '×' | '∗' | '⋅' => '*',
        '÷' => '/',
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '《' => '<',
        '》' => '>',
        '\u{200b}' | '\u{2060}' | '\u{feff}' => ' ',
        _ => c,
    }
}

/// The one spelling of a name that has several in Unicode.
pub fn normal_name(name: &str) -> String {
    name.nfkc().collect()
}

/// The tokens of `source`. The last is a [`Kind::End`], and all brackets match.
pub fn tokenize(source: &Arc<Source>) -> Result<Vec<Token>> {
    let mut lexer = Lexer { source, tokens: Vec::new(), open: Vec::new(), indent: 0 };
    let mut start = 0;
    for line in source.text.split('\n') {
        lexer.line(start, line)?;
        start += line.len() + 1;
    }
    if let Some(&opener) = lexer.open.last() {
        return Err(Error::input("this bracket is never closed").at(&lexer.tokens[opener].span));
    }
    lexer.end_statement();
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token>,
    /// The brackets that are open.
    open: Vec<usize>,
    /// How far the current statement's first line is indented.
    indent: usize,
}

impl Lexer<'_> {
    fn line(&mut self, start: usize, line: &str) -> Result<()> {
        let blank = |c: char| plain_character(c).is_whitespace();
        let indent = line.chars().take_while(|&c| blank(c)).fold(0, |column, c| match c {
            '\t' => column / 8 * 8 + 8,
            '\u{200b}' | '\u{2060}' | '\u{feff}' => column,
            _ => column + 1,
        });
        let mut rest = line.trim_start_matches(blank);
        let mut starts_line = true;
        while !rest.is_empty() && !rest.starts_with(['#', '＃']) {
            if starts_line
                && self.open.is_empty()
                && indent <= self.indent
                && !self.tokens.is_empty()
            {
                self.end_statement();
            }
            if self.tokens.last().is_none_or(|last| last.kind == Kind::End) {
                self.indent = indent;
            }
            let at = start + line.len() - rest.len();
            let (kind, length) = token(rest);
            let span = Span::new(self.source, at..at + length);
            let kind = kind.map_err(|error| error.at(&span))?;
            self.push(Token { kind, span, starts_line, closer: 0 })?;
            rest = rest[length..].trim_start_matches(blank);
            starts_line = false;
        }
        Ok(())
    }

    fn push(&mut self, mut token: Token) -> Result<()> {
        match token.kind {
            Kind::Fixed("(" | "[") => self.open.push(self.tokens.len()),
            Kind::Fixed(closer @ (")" | "]")) => {
                let Some(opener) = self.open.pop() else {
                    return Err(Error::input("this bracket closes nothing").at(&token.span));
                };
                let wanted = if self.tokens[opener].kind == Kind::Fixed("(") { ")" } else { "]" };
                if closer != wanted {
                    let (line, column) = self.tokens[opener].span.line_and_column();
                    return Err(Error::input(format!("expected `{wanted}`, found `{closer}`"))
                        .at(&token.span)
                        .note(format!("the bracket at {line}:{column} is still open")));
                }
                self.tokens[opener].closer = self.tokens.len();
            }
            Kind::Fixed(";") if self.open.is_empty() => token.kind = Kind::End,
            _ => {}
        }
        self.tokens.push(token);
        Ok(())
    }

    fn end_statement(&mut self) {
        let span =
            self.tokens.last().map_or(Span::new(self.source, 0..0), |last| last.span.after());
        self.tokens.push(Token { kind: Kind::End, span, starts_line: false, closer: 0 });
    }
}

/// The token that `text` starts with, and its length in bytes.
fn token(text: &str) -> (Result<Kind>, usize) {
    let length_while = |test: &dyn Fn(char) -> bool| {
        text.find(|c| !test(plain_character(c))).unwrap_or(text.len())
    };
    let ahead: String = text.chars().take(2).map(plain_character).collect();
    let first = ahead.chars().next().unwrap_or(' ');
    let bytes_of = |characters: usize| text.chars().take(characters).map(char::len_utf8).sum();
    if let quote @ ('\'' | '"') = straight_quote(first) {
        return quotation(text, quote);
    }
    if first.is_ascii_digit() {
        let length = length_while(&|c| c.is_ascii_alphanumeric() || c == '_');
        let mut after = text[length..].chars().map(plain_character);
        if after.next() == Some('.') && after.next().is_some_and(|c| c.is_ascii_digit()) {
            let error = Error::input("numbers are integers, with no decimal point")
                .help("write 2.5e9 as `25e8`, and a chance as a `weight`");
            return (Err(error), length_while(&|c| c.is_ascii_alphanumeric() || c == '.'));
        }
        let digits: String = text[..length].chars().map(plain_character).collect();
        return (number(&digits).map(Kind::Number), length);
    }
    if unicode_ident::is_xid_start(first) || first == '_' {
        let length = length_while(&unicode_ident::is_xid_continue);
        let name = normal_name(&text[..length]);
        let reserved = RESERVED.iter().find(|&&word| word == name);
        return (Ok(reserved.map_or(Kind::Name(name), |word| Kind::Fixed(word))), length);
    }
    if let Some(symbol) = SYMBOLS.iter().find(|&&symbol| ahead.starts_with(symbol)) {
        return (Ok(Kind::Fixed(symbol)), bytes_of(symbol.len()));
    }
    let kind = match first {
        '≤' | '⩽' | '≦' => Ok(Kind::Fixed("<=")),
        '≥' | '⩾' | '≧' => Ok(Kind::Fixed(">=")),
        '≠' => Ok(Kind::Fixed("!=")),
        other => Err(stray_character(other)),
    };
    (kind, bytes_of(1))
}

pub(super) fn straight_quote(c: char) -> char {
    match c {
        '‘' | '’' | '＇' => '\'',
        '“' | '”' | '＂' => '"',
        _ => c,
    }
}

/// The character or string that `text` starts with, and its length in bytes.
fn quotation(text: &str, quote: char) -> (Result<Kind>, usize) {
    let with_end = |(at, c): (usize, char)| (straight_quote(c), at + c.len_utf8());
    let mut rest = text.char_indices().skip(1).map(with_end);
    let mut content = String::new();
    while let Some((c, end)) = rest.next() {
        if c == quote {
            let kind = match content.parse() {
                _ if quote == '"' => Ok(Kind::Text(content)),
                Ok(only) => Ok(Kind::Char(only)),
                Err(_) => Err(Error::input("single quotes hold exactly one character")
                    .help("a string is written in double quotes")),
            };
            return (kind, end);
        }
        content.push(match if c == '\\' { rest.next() } else { None } {
            None => c,
            Some(('n', _)) => '\n',
            Some(('t', _)) => '\t',
            Some((escaped @ ('\\' | '\'' | '"'), _)) => escaped,
            Some((other, end)) => {
                let error = Error::input(format!("`\\{other}` is no escape"))
                    .help(r#"the escapes are `\\`, `\'`, `\"`, `\n` and `\t`"#);
                return (Err(error), end);
            }
        });
    }
    (Err(Error::input("this quote is not closed on its line")), text.len())
}

fn stray_character(c: char) -> Error {
    let error = Error::input(format!("`{}` has no meaning here", c.escape_debug()));
    match c {
        '\u{fffd}' => error.help("this text is not Unicode: save the file as UTF-8"),
        '…' => error.help("a range is written `1..n`"),
        '⊕' => error.help("write `xor`"),
        '²' | '³' | '⁰'..='⁹' => error.help("a power is written `n ** 2`"),
        '⌊' => error.help("`/` rounds down already"),
        _ => error,
    }
}

fn number(written: &str) -> Result<Int> {
    let shown = abridged(written, 40);
    let text = written.replace('_', "").to_ascii_lowercase();
    if text.len() > INTEGER_BITS * 3 / 10 {
        return Err(integer_too_large());
    }
    let in_radix = |digits: &str, radix: u32| {
        Int::from_str_radix(digits, radix).map_err(|_| {
            let error = Error::input(format!("`{shown}` is not a number"));
            match shown.split_at(shown.find(|c: char| !c.is_ascii_digit()).unwrap_or(0)) {
                (_, "e" | "E") => error.help("an exponent is a whole number from 0, as in `1e18`"),
                (factor, name) if radix == 10 => {
                    error.help(format!("a product is written `{factor} * {name}`"))
                }
                _ => error,
            }
        })
    };
    if let Some(digits) = text.strip_prefix("0x") {
        in_radix(digits, 16)
    } else if let Some(digits) = text.strip_prefix("0b") {
        in_radix(digits, 2)
    } else if text.starts_with('0') && text[1..].starts_with(|c: char| c.is_ascii_digit()) {
        Err(Error::input(format!("`{shown}` has a leading zero")).help(
            "drop the zero; to group digits write `1_000_000`, since a comma separates values",
        ))
    } else if let Some((digits, exponent)) = text.split_once('e') {
        let power = arith(ArithOp::Pow, &Int::from(10), &in_radix(exponent, 10)?)?;
        arith(ArithOp::Mul, &in_radix(digits, 10)?, &power)
    } else {
        in_radix(&text, 10)
    }
}
