//! The items of an `output` line. A user's text stays text.

use super::Returns;
use super::answers::{Answers, inexact, own_modulus};
use super::output::Printer;
use crate::error::Result;
use crate::exact::{Int, Interval};
use crate::export::code::Language::*;
use crate::export::code::{Level, Width};
use crate::export::translate::{Code, Shape, Translator};
use crate::rules::format::{Fraction, Print, Style};
use crate::rules::{ArithOp, CompareOp, Expr, ExprKind, Origin, Value};

/// The text of a string literal.
fn literal(item: &Print) -> Option<String> {
    let Print::Value(expr, style) = item else { return None };
    let (ExprKind::List(items), true) = (&expr.kind, *style == Style::string()) else {
        return None;
    };
    let character = |item: &Expr| {
        if let ExprKind::Const(code) = &item.kind { Value::to_char(code) } else { None }
    };
    items.iter().map(character).collect()
}

/// A text as pieces that print the same, and for which no string need be built.
fn in_pieces(text: &Expr, style: &Style) -> Option<Print> {
    let piece = |expr: &Expr| Box::new(Print::Value(expr.clone(), Style::string()));
    match &text.kind {
        _ if *style != Style::string() => None,
        ExprKind::Concat(a, b) => Some(Print::Joined(piece(a), piece(b))),
        ExprKind::If(test, a, b) => Some(Print::If((**test).clone(), piece(a), piece(b))),
        ExprKind::Call(function, number)
            if function.origin == Origin::Prelude && function.name == "text" =>
        {
            Some(Print::Value(number[0].clone(), Style::Plain))
        }
        _ => None,
    }
}

impl Printer {
    pub fn item(&mut self, body: &mut Translator, answers: &Answers, item: &Print) -> Result<()> {
        let language = body.language;
        let value = |body: &mut Translator, expr: &Expr| {
            answers.prepare(body, [expr].into_iter())?;
            body.expression(expr)
        };
        match item {
            _ if let Some(text) = literal(item) => self.literal(&text),
            Print::Value(expr, style) if let Some(pieces) = in_pieces(expr, style) => {
                self.item(body, answers, &pieces)?
            }
            Print::Value(expr, style) => {
                let value = value(body, expr)?;
                self.value(body, value, style)?;
            }
            Print::Answer(quantity, span) => match answers.shown(body, *quantity)? {
                (Returns::Real, _) if language != Python => return Err(inexact(*quantity).at(span)),
                (returns, result) => self.answer(body, &returns, result)?,
            },
            Print::Decimal(number, count) => {
                let count = value(body, count)?;
                let count = body.natural(count);
                let mut arguments = match language == Python || is_real(answers, number) {
                    true => vec![real(body, answers, number)?],
                    false => Vec::from(ratio(body, answers, number, None)?),
                };
                let name = if arguments.len() == 1 { "rounded" } else { "quotient_text" };
                arguments.push(count);
                self.string(body.call(name, arguments, Shape::Never).text.text);
            }
            Print::Residue(number, written) => {
                let modulus = value(body, written)?;
                let mut arguments = match language {
                    Python => vec![real(body, answers, number)?],
                    _ if is_real(answers, number) => {
                        let own =
                            own_modulus(answers.main.rules(), language, written, body.budget())?;
                        Vec::from(ratio(body, answers, number, own.as_ref())?)
                    }
                    _ => Vec::from(ratio(body, answers, number, None)?),
                };
                let residue = match &arguments[..] {
                    [whole, one] if one.range().single() == Some(&Int::ONE) => {
                        body.arith(ArithOp::Rem, whole.clone(), modulus)?
                    }
                    _ => {
                        arguments.push(modulus);
                        body.call("residue", arguments, Shape::Never)
                    }
                };
                self.integer(language, residue);
            }
            Print::If(condition, then, otherwise) => {
                let test = value(body, condition)?;
                match literal(then).zip(literal(otherwise)) {
                    Some((then, otherwise)) => self.either(language, &test, &then, &otherwise)?,
                    None => self.branch(body, &test, |this, body, truth| {
                        this.item(body, answers, if truth { then } else { otherwise })
                    })?,
                }
            }
            Print::Joined(first, second) => {
                self.item(body, answers, first)?;
                self.item(body, answers, second)?;
            }
        }
        Ok(())
    }

    fn value(&mut self, body: &mut Translator, value: Code, style: &Style) -> Result<()> {
        let language = body.language;
        match &value.shape {
            Shape::Never => {}
            Shape::Bool(_) => self.either(language, &value, "true", "false")?,
            Shape::Int(_) if *style == Style::Char => {
                let string = body.list(vec![value])?;
                self.value(body, string, &Style::string())?;
            }
            Shape::Int(_) => self.integer(language, value),
            Shape::Tuple(fields) => {
                let tuple = body.named("fields", value.clone());
                for at in 0..fields.len() {
                    self.literal(if at > 0 { " " } else { "" });
                    let field = body.field(&tuple, at);
                    self.value(body, field, style.part(at))?;
                }
            }
            Shape::List(..) if *style == Style::string() => {
                self.string(body.call("spelt", vec![value], Shape::Never).text.text);
            }
            Shape::List(item, _) if language == Python && matches!(**item, Shape::Int(_)) => {
                self.string(format!("\" \".join(map(str, {}))", value.text.text));
            }
            Shape::List(..) => {
                let separator = if *style.part(0) == Style::string() { "\n" } else { " " };
                let list = body.named("items", value);
                let size = body.size(&list)?;
                self.flush(body);
                body.count(language.small(0), size, &mut |body, at, _| {
                    let is_later = body.compare(CompareOp::Gt, at.clone(), language.small(0))?;
                    self.either(language, &is_later, separator, "")?;
                    let item = body.item(list.clone(), at);
                    self.value(body, item, style.part(0))?;
                    self.flush(body);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}

/// Whether it holds a value of a game of chance.
fn is_real(answers: &Answers, number: &Fraction) -> bool {
    match number {
        Fraction::Int(_) => false,
        Fraction::Answer(..) => answers.main.rules().traits.chance,
        Fraction::Arith(_, a, b, _) => is_real(answers, a) || is_real(answers, b),
    }
}

/// The number as a `Fraction` of Python, or else in floating point.
fn real(body: &mut Translator, answers: &Answers, number: &Fraction) -> Result<Code> {
    let language = body.language;
    let integer = match number {
        Fraction::Int(expr) => {
            answers.prepare(body, [expr].into_iter())?;
            body.expression(expr)?
        }
        Fraction::Answer(quantity, _) => match answers.result(*quantity, None) {
            (function, result) if function.returns == Returns::Real => return Ok(result),
            _ => answers.integer(body, *quantity)?,
        },
        Fraction::Arith(op, a, b, _) => {
            let (a, b) = (real(body, answers, a)?, real(body, answers, b)?);
            let symbol = ['+', '-', '*', '/'][*op as usize];
            let text =
                format!("{} {symbol} {}", a.text.at(Level::Prefix), b.text.at(Level::Prefix));
            return Ok(Code::new(text, Level::Sum, Shape::Never));
        }
    };
    let integer = language.cast(integer.text.clone(), integer.text.width.max(Width::Word));
    let (text, level) = language.pick(
        (format!("double({})", integer.text), Level::Atom),
        (format!("Fraction({})", integer.text), Level::Atom),
        (format!("{} as f64", integer.at(Level::Atom)), Level::Choice),
    );
    Ok(Code::new(text, level, Shape::Never))
}

/// The numerator and the denominator, which may be reduced modulo a number.
fn ratio(
    body: &mut Translator,
    answers: &Answers,
    number: &Fraction,
    modulus: Option<&Int>,
) -> Result<[Code; 2]> {
    let language = body.language;
    let pair = match number {
        Fraction::Int(expr) => {
            answers.prepare(body, [expr].into_iter())?;
            [body.expression(expr)?, language.small(1)]
        }
        Fraction::Answer(quantity, _) if modulus.is_some() => {
            return Ok([answers.result(*quantity, modulus).1, language.small(1)]);
        }
        Fraction::Answer(quantity, _) => [answers.integer(body, *quantity)?, language.small(1)],
        Fraction::Arith(op, left, right, _) => {
            let [a, b] = ratio(body, answers, left, modulus)?.map(|each| body.named("term", each));
            let [c, d] = ratio(body, answers, right, modulus)?.map(|each| body.named("term", each));
            let mut times = |x: &Code, y: &Code| body.arith(ArithOp::Mul, x.clone(), y.clone());
            match op {
                ArithOp::Mul => [times(&a, &c)?, times(&b, &d)?],
                ArithOp::Div => [times(&a, &d)?, times(&b, &c)?],
                _ => {
                    let (first, second, common) = (times(&a, &d)?, times(&c, &b)?, times(&b, &d)?);
                    [body.arith(*op, first, second)?, common]
                }
            }
        }
    };
    let Some(modulus) = modulus else { return Ok(pair) };
    let [a, b] =
        pair.map(|each| body.arith(ArithOp::Rem, each, language.integer(modulus.clone())?));
    let [a, b] = [a?, b?];
    // Residues that share a factor with the modulus say nothing of their quotient.
    if b.range().single() == Some(&Int::ONE) {
        return Ok([a, b]);
    }
    let range = Shape::Int(Interval::between(0, modulus.clone()));
    let inverse = body.call("inverse", vec![b, language.integer(modulus.clone())?], range);
    let product = body.arith(ArithOp::Mul, a, inverse)?;
    Ok([body.arith(ArithOp::Rem, product, language.integer(modulus.clone())?)?, language.small(1)])
}
