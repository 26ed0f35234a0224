//! A `main`, and the statements by which it reads words.

use super::arguments::within;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Interval;
use crate::export::LIMIT;
use crate::export::code::Language::{self, *};
use crate::export::code::Width;
use crate::export::translate::{Code, Line, Shape, Translator, indented, part};
use crate::rules::CompareOp;

/// How the lengths of a list, and of the lists inside it, are known.
#[derive(Clone, Copy)]
pub enum Lengths<'a> {
    #[expect(dead_code)]
    Given(&'a [Code]),
    /// Each stands before its list.
    Read,
}

pub fn start(language: Language, budget: &Budget) -> Translator {
    Translator::new(language, Translator::names(language), budget)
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

/// A loop that runs while there is a word to read, or else until it is left.
pub fn repeat(
    body: &mut Translator,
    until_end: bool,
    write: impl FnOnce(&mut Translator) -> Result<()>,
) -> Result<()> {
    let head = match until_end {
        true => {
            body.language.pick("while (has_word())", "while has_word()", "while has_word(input)")
        }
        false => body.language.pick("while (true)", "while True", "loop"),
    };
    let (lines, ()) = body.block(false, write)?;
    body.emit(Line::Block { head: head.to_owned(), body: lines, end: "" });
    Ok(())
}

fn read_into(body: &mut Translator, wanted: &str, ty: String, value: String) -> String {
    let name = body.fresh(wanted);
    body.emit(Line::Read { name: name.clone(), ty, value });
    name
}

/// Reads a word, or this many, and gives the name of the string or of their list.
pub fn read_text(body: &mut Translator, wanted: &str, rows: Option<&Code>) -> String {
    let (ty, function) = match rows {
        None => (body.language.pick("std::string", "", "&str"), "read_word"),
        Some(_) => (body.language.pick("std::vector<std::string>", "", "Vec<&str>"), "read_words"),
    };
    read_into(body, wanted, ty.to_owned(), reading(body, function, rows))
}

/// The integers that the reading functions let through.
pub fn readable(language: Language) -> Interval {
    within((language != Python).then_some(LIMIT))
}

pub fn read_length(body: &mut Translator) -> Result<Code> {
    let shape = Shape::Int(readable(body.language));
    let length = read(body, "size", &shape, Lengths::Read, None)?;
    let length = body.natural(length);
    Ok(body.named("size", length))
}

/// Reads a value, which is taken to have this shape. An integer beyond the limit stops the program.
pub fn read(
    body: &mut Translator,
    wanted: &str,
    shape: &Shape,
    lengths: Lengths,
    limit: Option<u64>,
) -> Result<Code> {
    let language = body.language;
    let ty = language.type_of(shape, Width::Word);
    let limit = limit.filter(|&limit| within(Some(limit)) != readable(language));
    let function = match shape {
        Shape::Bool(_) => "read_boolean",
        Shape::Never | Shape::Int(_) => "read_integer",
        Shape::Tuple(fields) => {
            let field = |field| read(body, wanted, field, lengths, limit);
            let fields = fields.iter().map(field).collect::<Result<_>>()?;
            return Ok(body.tuple(fields));
        }
        Shape::List(item, _) => {
            let (length, inner) = match lengths {
                Lengths::Given([length, inner @ ..]) => (length.clone(), Lengths::Given(inner)),
                _ => (read_length(body)?, Lengths::Read),
            };
            if matches!(**item, Shape::Int(_)) && limit.is_none() {
                let value = reading(body, "read_integers", Some(&length));
                return Ok(Code::place(read_into(body, wanted, ty, value), shape.clone()));
            }
            let list = body.gathered(wanted, &item.ty(), &mut |body, take| {
                body.count(language.small(0), length.clone(), &mut |body, _, count| {
                    let item = read(body, "item", item, inner, limit)?;
                    take(body, item, count)
                })
            })?;
            return Ok(body.named(wanted, list));
        }
    };
    let name = read_into(body, wanted, ty, reading(body, function, None));
    if let (Some(limit), Shape::Int(_)) = (limit, shape) {
        let value = Code::place(name.clone(), Shape::Int(readable(language)));
        let is_low = body.compare(CompareOp::Le, value.clone(), language.integer(limit)?)?;
        let fits = body.junction(true, is_low, &mut |body| {
            body.compare(CompareOp::Ge, value.clone(), language.integer(-i128::from(limit))?)
        })?;
        body.require(&fits, "a number is too large");
    }
    Ok(Code::place(name, shape.clone()))
}
