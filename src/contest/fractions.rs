//! `decimal` and `residue`: exact arithmetic on the values of a game.
//!
//! An exact chance can be out of reach while its digits or its residue are not. So each value is
//! asked for in the format that is printed, and the arithmetic works on bounds or on residues.

use super::output::{Printer, Stop, no_number};
use super::solver::{Case, Question};
use crate::error::{Error, Result};
use crate::exact::format::residue;
use crate::exact::{Format, Fraction, parse};
use crate::plan::Want;
use crate::rules::ArithOp;
use crate::rules::format::Fraction as Formula;
use crate::value::GameValue;

/// The values in a formula get this many more decimals than its result.
const GUARD_DIGITS: usize = 12;

/// A low and a high, which are equal for a number that is known exactly.
type Bounds = [Fraction; 2];

impl Printer<'_> {
    pub(super) fn fraction(
        &mut self,
        formula: &Formula,
        format: &Format,
        case: &Case,
    ) -> Result<String, Stop> {
        if let Formula::Answer(quantity, span) = formula {
            let question =
                Question { quantity: *quantity, format: format.clone(), want: Want::Value };
            return Ok(case.need(question)?.value.show(format).map_err(|error| error.at(span))?);
        }
        let first = match format {
            _ if !self.layout.rules.traits.chance => Format::Exact,
            Format::Digits(digits) => Format::Digits(digits + GUARD_DIGITS),
            other => other.clone(),
        };
        for asked in [first, Format::Exact] {
            if let Some([low, high]) = self.bounds(formula, &asked, case)? {
                let text = format.show(&low)?;
                if low == high || text == format.show(&high)? {
                    return Ok(text);
                }
            }
        }
        Err(Error::out_of_reach(
            "the exact fraction is out of reach, and bounds do not settle the digits",
        )
        .into())
    }

    /// `None` if the values in this format do not bound the result.
    fn bounds(
        &mut self,
        formula: &Formula,
        asked: &Format,
        case: &Case,
    ) -> Result<Option<Bounds>, Stop> {
        let exactly = |number: Fraction| Some([number.clone(), number]);
        Ok(match formula {
            Formula::Int(expr) => exactly(self.evaluate(expr, case)?.int().clone().into()),
            Formula::Answer(quantity, span) => {
                let question =
                    Question { quantity: *quantity, format: asked.clone(), want: Want::Value };
                let answer = case.need(question)?;
                match (&answer.value, answer.odds.as_ref().and_then(|odds| odds.range.as_ref())) {
                    (_, Some([low, high])) => {
                        parse::number(low).zip(parse::number(high)).map(Into::into)
                    }
                    (GameValue::Formatted(text), None) if asked.modulus().is_some() => {
                        parse::number(text).and_then(exactly)
                    }
                    (GameValue::Formatted(_), None) => None,
                    (value, None) => {
                        exactly((value.number()).ok_or_else(|| {
                            no_number(value, quantity.name(), "a number").at(span)
                        })?)
                    }
                }
            }
            Formula::Arith(op, a, b, span) => {
                let operands = self.bounds(a, asked, case)?.zip(self.bounds(b, asked, case)?);
                let Some((a, b)) = operands else { return Ok(None) };
                combined(*op, &a, &b, asked).map_err(|error| error.at(span))?
            }
        })
    }
}

fn combined(op: ArithOp, a: &Bounds, b: &Bounds, asked: &Format) -> Result<Option<Bounds>> {
    if op == ArithOp::Div {
        let may_be_zero = b[0] <= Fraction::ZERO && Fraction::ZERO <= b[1];
        match asked.modulus() {
            None if may_be_zero && b[0] == b[1] => return Err(Error::input("division by zero")),
            _ if may_be_zero => return Ok(None),
            // A residue stands for its whole class only under divisors that have an inverse.
            Some(modulus) if residue(&(Fraction::ONE / &b[0]), modulus).is_err() => {
                return Ok(None);
            }
            _ => {}
        }
    }
    let corner = |x: &Fraction, y: &Fraction| match op {
        ArithOp::Add => x + y,
        ArithOp::Sub => x - y,
        ArithOp::Mul => x * y,
        _ => x / y,
    };
    let mut corners = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| corner(&a[x], &b[y]));
    corners.sort();
    let [low, .., high] = corners;
    Ok(Some([low, high]))
}
