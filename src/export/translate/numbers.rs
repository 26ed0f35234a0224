//! Arithmetic, each operation in the narrowest type that its range allows, or else checked.

use super::shape::{CAP, word};
use super::{Code, Shape, Translator};
use crate::error::Result;
use crate::exact::{Int, Interval};
use crate::export::code::Language::*;
use crate::export::code::{Level, Text, Width};
use crate::rules::operations::Growth;
use crate::rules::{ArithOp, Builtin};

fn wide() -> Interval {
    Interval::between(-i128::MAX, i128::MAX)
}

/// What is left of a range after a check that the value is within these bounds.
fn clipped(range: &Interval, bounds: &Interval) -> Interval {
    range.meet(bounds).filter(|rest| rest.single().is_none()).unwrap_or_else(|| bounds.clone())
}

impl Translator {
    /// An integer in this range, in 64 bits if it fits them.
    fn number(&self, text: Text, range: Interval) -> Code {
        let is_narrower = text.width == Width::Wide && range.bits() < 64;
        let text = if is_narrower { self.language.cast(text, Width::Word) } else { text };
        Code::from_text(text, Shape::Int(range))
    }

    /// A call of a function of the library, in a type that holds the operands and the result.
    fn apply(&mut self, function: &str, operands: Vec<Code>, range: Interval) -> Result<Code> {
        let language = self.language;
        let bits = operands.iter().map(|each| each.range().bits()).fold(range.bits(), usize::max);
        let (texts, width) =
            language.unify(operands.into_iter().map(|e| e.text).collect(), bits)?;
        let ty = language.type_name(width);
        let name = match language {
            Cpp if function == "abs" && width == Width::Word => "std::abs".to_owned(),
            _ if !language.has_own(function) && width == Width::Wide => format!("{function}_wide"),
            _ if !language.has_own(function) => function.to_owned(),
            Cpp => format!("std::{function}<{ty}>"),
            Python if matches!(function, "gcd" | "isqrt") => format!("math.{function}"),
            Python => function.to_owned(),
            Rust => format!("{ty}::{function}"),
        };
        let texts = Vec::from_iter(texts.into_iter().map(|text| text.text));
        let text = Text::new(format!("{name}({})", texts.join(", ")), Level::Atom, width);
        Ok(self.number(text, range))
    }

    /// An operation whose result may pass 128 bits, and then stops the program.
    fn checked(&mut self, function: &str, operands: Vec<Code>, range: &Interval) -> Result<Code> {
        self.may_stop = true;
        let checked = in_words(function, &operands);
        Ok(Code { checked, ..self.apply(function, operands, clipped(range, &wide()))? })
    }

    /// The value, in 64 bits if it is an integer. The program stops if it does not fit.
    pub fn narrowed(&mut self, code: Code) -> Code {
        if code.text.width != Width::Wide {
            return code;
        }
        self.may_stop = true;
        let text = code.checked.unwrap_or_else(|| format!("narrow({})", code.text.text));
        Code::atom(text, Shape::Int(clipped(&code.shape.range(), &word())))
    }

    /// An integer that is at most [`CAP`] in size, or the program stops. Python has no such need.
    pub fn capped(&mut self, code: Code) -> Code {
        let bounds = Interval::between(-CAP, CAP);
        if self.language == Python || bounds.hull(&code.range()) == bounds {
            return self.narrowed(code);
        }
        self.may_stop = true;
        let code = self.narrowed(code);
        Code::atom(
            format!("capped({})", code.text.text),
            Shape::Int(clipped(&code.range(), &bounds)),
        )
    }

    /// An integer that the rules need to be at least 0, or the program stops.
    pub fn natural(&mut self, code: Code) -> Code {
        if code.range().is_natural() {
            return code;
        }
        self.may_stop = true;
        let width = code.text.width.max(Width::Word);
        let name = if width == Width::Wide { "natural_wide" } else { "natural" };
        let text = Text::new(format!("{name}({})", code.text.text), Level::Atom, width);
        self.number(text, code.range().max(&Interval::BOOLEAN).hull(&Interval::point(0)))
    }

    /// A boolean as 0 or 1.
    pub fn counted(&mut self, code: Code) -> Result<Code> {
        let language = self.language;
        match code.shape {
            Shape::Bool(_) => {
                self.choose(&code, &mut |_| Ok(language.small(1)), &mut |_| Ok(language.small(0)))
            }
            _ => Ok(code),
        }
    }

    pub fn negated(&mut self, code: Code) -> Result<Code> {
        let range = code.range().negated();
        if let Some(n) = range.single() {
            return self.language.integer(n.clone());
        }
        let width = code.text.width.max(Width::Word);
        let operand = self.language.cast(code.text, width).at(Level::Atom);
        Ok(self.number(Text::new(format!("-{operand}"), Level::Prefix, width), range))
    }

    /// The value if the condition holds, and otherwise its negation.
    pub fn signed(&mut self, keeps_sign: Code, value: Code) -> Result<Code> {
        if value.range() == Interval::point(0) {
            return Ok(value);
        }
        let value = if keeps_sign.truth().is_some() { value } else { self.named("value", value) };
        self.choose(&keeps_sign, &mut |_| Ok(value.clone()), &mut |this| {
            this.negated(value.clone())
        })
    }

    pub fn absolute(&mut self, value: Code) -> Result<Code> {
        self.scalar(Builtin::Abs, Growth::AtMostArgument, vec![value])
    }

    pub fn arith(&mut self, op: ArithOp, a: Code, b: Code) -> Result<Code> {
        let language = self.language;
        let (m, n) = (a.range(), b.range());
        let is = |range: &Interval, value: i8| range.single() == Some(&value.into());
        let (symbol, function, range) = match op {
            ArithOp::Add | ArithOp::Sub | ArithOp::Xor if is(&n, 0) => return Ok(a),
            ArithOp::Add | ArithOp::Xor if is(&m, 0) => return Ok(b),
            ArithOp::Mul if is(&m, 1) => return Ok(b),
            ArithOp::Mul if is(&n, 1) => return Ok(a),
            ArithOp::Add => ("+", Some("add"), m.plus(&n)),
            ArithOp::Sub => ("-", Some("subtract"), m.minus(&n)),
            ArithOp::Mul => ("*", Some("multiply"), m.times(&n)),
            ArithOp::BitAnd => ("&", None, m.bit_and(&n)),
            ArithOp::BitOr => ("|", None, m.bitwise(&n, |a, b| a | b)),
            ArithOp::Xor => ("^", None, m.bitwise(&n, |a, b| a ^ b)),
            ArithOp::Div | ArithOp::Rem => return self.divided(op, a, b, false),
            ArithOp::Pow => return self.power(a, b),
            ArithOp::Shl => {
                let factor = self.power(language.small(2), b)?;
                return self.arith(ArithOp::Mul, a, factor);
            }
            ArithOp::Shr => return self.shifted_right(a, b),
        };
        if let Some(value) = range.single() {
            return language.integer(value.clone());
        }
        let bits = m.hull(&n).hull(&range).bits();
        let operands = vec![a, b];
        if let (Some(function), Err(_)) = (function, language.width(bits)) {
            return self.checked(function, operands, &range);
        }
        let function = function.filter(|_| language != Python);
        let checked = function.and_then(|function| in_words(function, &operands));
        let text =
            language.infix(symbol, operands[0].text.clone(), operands[1].text.clone(), bits)?;
        Ok(Code { checked, ..self.number(text, range) })
    }

    /// `/` or `%`. If it `may_truncate`, only whether the result is zero matters.
    pub(super) fn divided(
        &mut self,
        op: ArithOp,
        a: Code,
        b: Code,
        may_truncate: bool,
    ) -> Result<Code> {
        let language = self.language;
        let (m, n) = (a.range(), b.range());
        if n.single().is_some_and(Int::is_zero) {
            self.require(&language.truth(false), "division by zero");
            return Ok(language.small(0));
        }
        self.may_stop |= n.contains(&Int::ZERO);
        let is_quotient = op == ArithOp::Div;
        let range = if is_quotient { m.quotient(&n) } else { m.remainder(&n) };
        if let Some(value) = range.single() {
            return language.integer(value.clone());
        }
        if language == Python || may_truncate || m.is_natural() && n.is_natural() {
            let symbol = if is_quotient { language.pick("/", "//", "/") } else { "%" };
            let text = language.infix(symbol, a.text, b.text, m.hull(&n).bits())?;
            return Ok(self.number(text, range));
        }
        let names = match language {
            Rust if n.is_natural() => ["rem_euclid", "div_euclid"],
            _ => ["floor_mod", "floor_div"],
        };
        self.apply(names[usize::from(is_quotient)], vec![a, b], range)
    }

    fn power(&mut self, base: Code, exponent: Code) -> Result<Code> {
        let language = self.language;
        let exponent = self.natural(exponent);
        let range = base.range().power(&exponent.range());
        let is_two = base.range().single() == Some(&2.into());
        self.may_stop |= exponent.range().bits() > 12;
        let text = match range.single() {
            Some(value) if range.bits() < 128 => return language.integer(value.clone()),
            _ if language.width(range.bits()).is_err() => {
                return self.checked("checked_power", vec![base, exponent], &range);
            }
            _ if is_two => {
                language.infix("<<", language.small(1).text, exponent.text, range.bits())?
            }
            _ if language == Python => language.infix("**", base.text, exponent.text, 0)?,
            _ => return self.apply("power", vec![base, exponent], range),
        };
        Ok(self.number(text, range))
    }

    fn shifted_right(&mut self, a: Code, shift: Code) -> Result<Code> {
        let language = self.language;
        let mut shift = self.natural(shift);
        let range = a.range().shifted_right(&shift.range());
        let bits = a.range().bits();
        // A machine shifts by less than a word's width only.
        if language != Python && shift.range().bits() > 6 {
            shift = self.extreme(Builtin::Min, shift, language.integer(bits)?)?;
        }
        Ok(self.number(language.infix(">>", a.text, shift.text, bits)?, range))
    }

    /// The `min` or `max` of two integers.
    pub fn extreme(&mut self, function: Builtin, a: Code, b: Code) -> Result<Code> {
        let (m, n) = (a.range(), b.range());
        let range = if function == Builtin::Min { m.min(&n) } else { m.max(&n) };
        let step = Interval::point(1);
        match (m.is_below(&n.plus(&step)), n.is_below(&m.plus(&step))) {
            (false, false) => self.apply(function.name(), vec![a, b], range),
            (is_less, _) => Ok(if is_less == (function == Builtin::Min) { a } else { b }),
        }
    }

    /// A built-in function from integers to an integer or a boolean.
    pub(super) fn scalar(
        &mut self,
        function: Builtin,
        growth: Growth,
        mut operands: Vec<Code>,
    ) -> Result<Code> {
        if function.least(0).is_some() {
            operands[0] = self.natural(operands[0].clone());
        }
        if matches!(function, Builtin::FloorPhi | Builtin::LowFib | Builtin::PrimePi) {
            operands[0] = self.capped(operands[0].clone());
        }
        let size = operands.iter().fold(Interval::point(0), |size, e| size.hull(&e.range().abs()));
        let range = match (function, growth) {
            (Builtin::Abs, _) if operands[0].range().is_natural() => return Ok(operands.remove(0)),
            (_, Growth::Truth) => {
                // The bases of the test decide only numbers of 64 bits, in Python too.
                let mut n = operands.remove(0);
                if size.bits() >= 64 {
                    n.text.width = Width::Wide;
                }
                let text = format!("{}({})", function.name(), self.narrowed(n).text.text);
                return Ok(Code::atom(text, Shape::Bool(None)));
            }
            (Builtin::Isqrt, _) => size.rising(crate::exact::integer::isqrt),
            (Builtin::FloorPhi, _) => size.scaled(&2.into()),
            (Builtin::Bitlen, _) | (_, Growth::AtMostBitLength) => {
                Interval::between(0, size.bits())
            }
            (_, Growth::AtMostArgument) => size,
            (_, Growth::Rising | Growth::Natural) => {
                self.may_stop = true;
                operands = operands.into_iter().map(|each| self.narrowed(each)).collect();
                clipped(&Interval::NATURAL, &self.language.storable())
            }
        };
        self.apply(function.name(), operands, range)
    }
}

/// The checked call in 64 bits, if the operands have no more.
fn in_words(function: &str, operands: &[Code]) -> Option<String> {
    let fits = operands.iter().all(|each| each.text.width <= Width::Word);
    fits.then(|| format!("{function}({}, {})", operands[0].text.text, operands[1].text.text))
}
