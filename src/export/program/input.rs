//! A `main`, and the statements by which it reads words.

use super::arguments::within;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::{self, *};
use crate::export::code::Width;
use crate::export::translate::{Code, Line, Shape, Translator, indented, part};
use crate::export::{LIMIT, Request};
use crate::rules::{CompareOp, Declared, Player};

/// How the lengths of a list, and of the lists inside it, are known.
#[derive(Clone, Copy)]
pub enum Lengths<'a> {
    Given(&'a [Code]),
    /// Each stands before its list.
    Read,
}

pub fn start(request: &Request, language: Language, budget: &Budget) -> Translator {
    let mut body = Translator::new(language, Translator::names(language), budget);
    body.alice = language.truth(request.scope.mover == Player::Alice);
    body
}

pub fn finish(body: Translator) -> String {
    let language = body.language;
    part(language, "main", &[("BODY", indented(&body.finish()).trim_end())]) + "\n"
}

/// A call of a reading function of the library.
fn reading(body: &Translator, function: &str, count: Option<&Code>) -> String {
    let input = (body.language == Rust).then_some("input");
    let arguments = input.into_iter().chain(count.map(|count| &*count.text.text));
    format!("{function}({})", Vec::from_iter(arguments).join(", "))
}

/// A loop that runs while there is a word to read.
pub fn repeat(
    body: &mut Translator,
    write: impl FnOnce(&mut Translator) -> Result<()>,
) -> Result<()> {
    let head =
        body.language.pick("while (has_word())", "while has_word()", "while has_word(input)");
    let (lines, ()) = body.block(false, write)?;
    body.emit(Line::Block { head: head.to_owned(), body: lines });
    Ok(())
}

fn read_into(body: &mut Translator, wanted: &str, ty: String, value: String) -> String {
    let name = body.fresh(wanted);
    body.emit(Line::Read { name: name.clone(), ty, value });
    name
}

/// Reads a string, or `count` rows, and gives the name. For a string, `count` is its length.
pub fn read_text(
    body: &mut Translator,
    wanted: &str,
    is_rows: bool,
    count: Option<&Code>,
) -> String {
    let string = body.language.pick("std::string", "", "&str");
    let (ty, function) = match (is_rows, count) {
        (true, _) => {
            (body.language.pick("std::vector<std::string>", "", "Vec<&str>"), "read_words")
        }
        (false, Some(_)) => (string, "read_string"),
        (false, None) => (string, "read_word"),
    };
    read_into(body, wanted, ty.to_owned(), reading(body, function, count))
}

/// The integers that the reading functions let through.
pub fn readable(language: Language) -> Interval {
    within((language != Python).then_some(LIMIT))
}

pub fn read_length(body: &mut Translator) -> Result<Code> {
    let length = read(body, "size", &Declared::Int, Lengths::Read, None)?;
    let length = body.natural(length);
    Ok(body.named("size", length))
}

/// Reads a value of this type. An integer beyond the limit stops the program.
pub fn read(
    body: &mut Translator,
    wanted: &str,
    declared: &Declared,
    lengths: Lengths,
    limit: Option<u64>,
) -> Result<Code> {
    let language = body.language;
    let shape = Shape::of(&declared.domain().ty(), &readable(language));
    let ty = language.type_of(&shape, Width::Word);
    let limit = limit.filter(|&limit| within(Some(limit)) != readable(language));
    let word = |body: &mut Translator, length| {
        let name = read_text(body, "word", false, length);
        let shape = Shape::Int(Interval::between(0, u32::from(char::MAX))).list(&Interval::NATURAL);
        let codes = Code::atom(format!("codes({name})"), shape);
        body.named(wanted, codes)
    };
    let function = match declared {
        Declared::Bool => "read_boolean",
        Declared::Nat | Declared::Int | Declared::Between(..) => "read_integer",
        Declared::Char(_) => {
            let word = word(body, None);
            return Ok(body.item(word, language.small(0)));
        }
        Declared::List(item) if matches!(**item, Declared::Char(_)) => {
            return Ok(word(
                body,
                if let Lengths::Given(all) = lengths { all.first() } else { None },
            ));
        }
        Declared::Tuple(fields) => {
            let field = |field| read(body, wanted, field, lengths, limit);
            let fields = fields.iter().map(field).collect::<Result<_>>()?;
            return Ok(body.tuple(fields));
        }
        Declared::List(item) => {
            let (length, inner) = match lengths {
                Lengths::Given([length, inner @ ..]) => (length.clone(), Lengths::Given(inner)),
                _ => (read_length(body)?, Lengths::Read),
            };
            if matches!(shape.item(), Shape::Int(_)) && limit.is_none() {
                let value = reading(body, "read_integers", Some(&length));
                return Ok(Code::place(read_into(body, wanted, ty, value), shape));
            }
            let list = body.gathered(wanted, &shape.item().ty(), &mut |body, take| {
                body.count(language.small(0), length.clone(), &mut |body, _, count| {
                    let item = read(body, "item", item, inner, limit)?;
                    take(body, item, count)
                })
            })?;
            return Ok(body.named(wanted, list));
        }
    };
    let name = read_into(body, wanted, ty, reading(body, function, None));
    if let (Some(limit), Shape::Int(_)) = (limit, &shape) {
        let value = Code::place(name.clone(), Shape::Int(readable(language)));
        let is_low = body.compare(CompareOp::Le, value.clone(), language.integer(limit)?)?;
        let fits = body.junction(true, is_low, &mut |body| {
            body.compare(CompareOp::Ge, value.clone(), language.integer(-i128::from(limit))?)
        })?;
        body.require(&fits, "a number is too large");
    }
    Ok(Code::place(name, shape))
}
