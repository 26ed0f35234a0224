//! Terms as expressions, each operation in the narrowest type that its range allows.
//!
//! The ranges are worked out along the way, under the conditions that guard each operand in the
//! code itself.

use super::function::Function;
use super::language::Language::*;
use super::language::Width;
use super::text::{Level, Text};
use crate::error::{Error, Result};
use crate::exact::integer::{bit_length, is_negative};
use crate::exact::{Int, Interval};
use crate::export::repeats::chain;
use crate::ir::{Binary, Node, Sum, Term};
use crate::rules::{Builtin, CompareOp, with_stack};

/// The longest expression that is written.
const MOST_BYTES: usize = 1 << 16;
/// Compilers recurse on operations inside one another, and Python's follows only so many.
const MOST_HEIGHT: usize = 600;
/// An exponent with more bits than this takes too long to be tried ahead of its guards.
const CHEAP_EXPONENT: usize = 12;

impl Function<'_> {
    pub fn integer(&mut self, term: Term) -> Result<Text> {
        let text = self.expression(term)?;
        if text.width != Width::Bool {
            return Ok(text);
        }
        let arms = [Int::ONE, Int::ZERO].map(|n| self.language.literal(&n, Width::Small));
        self.language.choice(&text, arms.into(), 1)
    }

    pub fn condition(&mut self, term: Term) -> Result<Text> {
        if let Some(value) = self.terms.literal(term) {
            let words = self.language.pick(["false", "true"], ["False", "True"], ["false", "true"]);
            let word = words[usize::from(!value.is_zero())];
            return Ok(Text::new(word.to_owned(), Level::Atom, Width::Bool));
        }
        let text = self.expression(term)?;
        Ok(match text.width {
            Width::Bool => text,
            _ => Text::new(format!("{} != 0", text.at(Level::Sum)), Level::Comparison, Width::Bool),
        })
    }

    /// The term as a boolean if it is one by its form, and otherwise as a number.
    pub fn expression(&mut self, term: Term) -> Result<Text> {
        if let Some(name) = self.locals.get(&term).cloned() {
            self.terms.refresh(term);
            return Ok(name);
        }
        let levels = if let Node::Sum(sum) = &self.terms[term] { sum.multiples.len() } else { 1 };
        self.height += levels;
        let text = (self.height <= MOST_HEIGHT).then(|| with_stack(|| self.operation(term)));
        self.height -= levels;
        let text = text.transpose()?.filter(|text| text.text.len() <= MOST_BYTES);
        text.ok_or_else(|| Error::out_of_reach("this law is too long as one expression"))
    }

    /// The operands as numbers, and the most bits that they or the term can have.
    fn operands(&mut self, term: Term) -> Result<(Vec<Text>, usize)> {
        let operands = self.terms[term].operands();
        let texts = operands.iter().map(|&operand| self.integer(operand)).collect::<Result<_>>()?;
        self.terms.refresh(term);
        let bits = operands.into_iter().chain([term]).map(|each| self.terms.range(each).bits());
        Ok((texts, bits.fold(0, usize::max)))
    }

    fn operation(&mut self, term: Term) -> Result<Text> {
        let language = self.language;
        match self.terms[term].clone() {
            Node::Input(at) => Ok(self.argument(at)),
            Node::Loop { .. } => unreachable!("the term of an expression has no loop"),
            Node::Sum(sum) => self.sum(term, &sum),
            Node::Binary(operator, a, b) => self.binary(term, operator, [a, b], false),
            Node::Call(function, _) => self.call(term, function),
            Node::Compare(op, a, b) => self.comparison(term, op, [a, b]),
            Node::Not(a) => {
                let operand = self.condition(a)?.at(Level::Atom);
                let text = format!("{}{operand}", language.pick("!", "not ", "!"));
                Ok(Text::new(text, Level::Not, Width::Bool))
            }
            Node::And(..) => self.junction(term, true),
            Node::Or(..) => self.junction(term, false),
            Node::If(condition, then, otherwise) => self.choice(term, condition, [then, otherwise]),
            Node::Lookup(table, index) => {
                let entries = table.entries();
                let (name, width) = self.table(&entries)?;
                let place = self.operands(term)?.0.remove(0);
                self.needs(index, &Interval::between(0, entries.len() - 1));
                let place = match language {
                    Rust => format!("{} as usize", place.at(Level::Atom)),
                    Cpp | Python => place.text,
                };
                Ok(Text::new(format!("{name}[{place}]"), Level::Atom, width))
            }
            Node::Opaque(_) => {
                self.may_fail = true;
                let name = self.routine()?;
                self.on_words(&name, term, language.pick(62, usize::MAX, 62), Width::Word)
            }
        }
    }

    /// Notes that an operation fails unless its operand is within this range.
    fn needs(&mut self, operand: Term, domain: &Interval) {
        self.may_fail |= domain.hull(self.terms.range(operand)) != *domain;
    }

    /// Writes something that is evaluated only where the condition has this truth.
    pub fn given<T>(
        &mut self,
        condition: Term,
        truth: bool,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mark = self.terms.assume(condition, truth);
        let written = write(self);
        self.terms.retract(mark);
        written
    }

    fn junction(&mut self, term: Term, is_and: bool) -> Result<Text> {
        let operands = chain(&self.terms, term, |term| self.locals.contains_key(&term));
        let mark = self.terms.mark();
        let write = |operand| {
            let text = self.condition(operand)?.at(Level::Not);
            self.terms.assume(operand, is_and);
            Ok(text)
        };
        let texts: Result<Vec<String>> = operands.into_iter().map(write).collect();
        self.terms.retract(mark);
        let words = if is_and { [" && ", " and "] } else { [" || ", " or "] };
        let text = texts?.join(words[usize::from(self.language == Python)]);
        Ok(Text::new(text, Level::Junction, Width::Bool))
    }

    fn choice(&mut self, term: Term, condition: Term, arms: [Term; 2]) -> Result<Text> {
        let test = self.condition(condition)?;
        let write = if self.terms.is_condition(term) { Self::condition } else { Self::integer };
        let mut arm = |truth, arm| -> Result<(Text, Interval)> {
            self.given(condition, truth, |this| {
                Ok((write(this, arm)?, this.terms.range(arm).clone()))
            })
        };
        let (then, otherwise) = (arm(true, arms[0])?, arm(false, arms[1])?);
        let range = then.1.hull(&otherwise.1);
        self.terms.narrow(term, &range);
        self.language.choice(&test, vec![then.0, otherwise.0], range.bits())
    }

    fn comparison(&mut self, term: Term, op: CompareOp, sides: [Term; 2]) -> Result<Text> {
        let is_equation = matches!(op, CompareOp::Eq | CompareOp::Ne);
        let texts = match self.terms[sides[0]] {
            _ if is_equation && sides.iter().all(|&side| self.terms.is_condition(side)) => {
                vec![self.condition(sides[0])?, self.condition(sides[1])?]
            }
            // Whether a remainder is zero does not depend on how the quotient is rounded.
            Node::Binary(Binary::Rem, a, b)
                if is_equation
                    && sides[1] == Term::ZERO
                    && !self.locals.contains_key(&sides[0]) =>
            {
                vec![self.binary(sides[0], Binary::Rem, [a, b], true)?, self.integer(Term::ZERO)?]
            }
            _ => {
                let (texts, bits) = self.operands(term)?;
                self.language.unify(texts, bits)?.0
            }
        };
        let symbol = ["==", "!=", "<", "<=", ">", ">="][op as usize];
        let text = format!("{} {symbol} {}", texts[0].at(Level::Sum), texts[1].at(Level::Sum));
        Ok(Text::new(text, Level::Comparison, Width::Bool))
    }

    /// From the left, in a type that holds each partial sum.
    fn sum(&mut self, term: Term, sum: &Sum) -> Result<Text> {
        let language = self.language;
        if sum.multiples.is_empty() {
            return language.number(&sum.constant);
        }
        let mut total: Option<(Text, Interval)> = None;
        for (part, factor) in sum.parts() {
            let subtracts = total.is_some() && is_negative(&factor);
            let size = if subtracts { -factor } else { factor };
            let (text, range) = self.multiple(part, &size)?;
            total = Some(match total {
                None => (text, range),
                Some((left, before)) => {
                    let after = if subtracts { before.minus(&range) } else { before.plus(&range) };
                    let bits = before.hull(&range).hull(&after).bits();
                    (language.infix(if subtracts { "-" } else { "+" }, left, text, bits)?, after)
                }
            });
        }
        self.terms.refresh(term);
        Ok(total.expect("a sum has a part").0)
    }

    fn multiple(&mut self, term: Term, factor: &Int) -> Result<(Text, Interval)> {
        let language = self.language;
        if term == Term::ONE {
            return Ok((language.number(factor)?, Interval::point(factor.clone())));
        }
        let text = self.integer(term)?;
        let range = self.terms.range(term).scaled(factor);
        let bits = range.bits().max(bit_length(factor));
        let text = if factor.is_one() {
            text
        } else if *factor == Int::NEG_ONE {
            let (mut texts, width) = language.unify(vec![text], bits)?;
            let operand = language.cast(texts.remove(0), width).at(Level::Atom);
            Text::new(format!("-{operand}"), Level::Prefix, width)
        } else {
            language.infix("*", language.number(factor)?, text, bits)?
        };
        Ok((text, range))
    }

    fn binary(
        &mut self,
        term: Term,
        operator: Binary,
        [a, b]: [Term; 2],
        may_truncate: bool,
    ) -> Result<Text> {
        let language = self.language;
        let (mut texts, bits) = self.operands(term)?;
        match operator {
            Binary::Div | Binary::Rem => {
                self.may_fail |= self.terms.compare(CompareOp::Ne, b, Term::ZERO) != Term::TRUE;
            }
            Binary::Pow => self.needs(b, &Interval::between(0, 1 << CHEAP_EXPONENT)),
            Binary::Shr => self.needs(b, &Interval::NATURAL),
            _ => {}
        }
        let [a_is_natural, b_is_natural] = [a, b].map(|each| self.terms.range(each).is_natural());
        let may_truncate = language == Python || may_truncate || a_is_natural && b_is_natural;
        let is_euclidean = language == Rust && b_is_natural;
        let symbol = match operator {
            Binary::Mul => "*",
            Binary::Div if may_truncate => language.pick("/", "//", "/"),
            Binary::Rem if may_truncate => "%",
            Binary::Div if is_euclidean => return self.apply("div_euclid", texts, bits),
            Binary::Rem if is_euclidean => return self.apply("rem_euclid", texts, bits),
            Binary::Div => return self.apply("floor_div", texts, bits),
            Binary::Rem => return self.apply("floor_mod", texts, bits),
            Binary::Pow if self.terms.literal(a) == Some(&2.into()) => {
                texts[0] = language.number(&Int::ONE)?;
                "<<"
            }
            Binary::Pow if language == Python => "**",
            Binary::Pow => return self.apply("power", texts, bits),
            // A machine shifts by less than a word's width only.
            Binary::Shr if language != Python && self.terms.range(b).bits() > 6 => {
                let most = language.number(&self.terms.range(a).bits().into())?;
                let shift = texts.remove(1);
                texts.push(self.apply("min", vec![shift, most], bits)?);
                ">>"
            }
            Binary::Shr => ">>",
            Binary::BitAnd => "&",
            Binary::BitOr => "|",
            Binary::Xor => "^",
            Binary::Min => return self.apply("min", texts, bits),
            Binary::Max => return self.apply("max", texts, bits),
        };
        language.infix(symbol, texts.remove(0), texts.remove(0), bits)
    }

    fn call(&mut self, term: Term, function: Builtin) -> Result<Text> {
        let language = self.language;
        // `floor_phi` squares its argument and `low_fib` passes it, within their types. The
        // bases of `is_prime` decide only numbers of 64 bits.
        let name = function.name();
        let most_bits = match function {
            Builtin::FloorPhi | Builtin::LowFib => Some(language.pick(62, usize::MAX, 62)),
            Builtin::IsPrime => Some(63),
            Builtin::PrimePi => Some(language.pick(63, usize::MAX, 63)),
            _ => None,
        };
        let text = if let Some(most_bits) = most_bits {
            let helper = self.helper(name, Width::Word, &[]);
            let width = if self.terms.is_condition(term) { Width::Bool } else { Width::Word };
            self.on_words(&helper, term, most_bits, width)?
        } else {
            let (texts, bits) = self.operands(term)?;
            self.apply(name, texts, bits)?
        };
        if let Some(least) = function.least(0) {
            self.needs(self.terms[term].operands()[0], &Interval::point(least).upwards());
        }
        Ok(text)
    }

    /// A call of a helper whose arguments have at most this many bits.
    fn on_words(&mut self, name: &str, term: Term, most_bits: usize, width: Width) -> Result<Text> {
        let (texts, _) = self.operands(term)?;
        if self.terms[term].operands().iter().any(|&each| self.terms.range(each).bits() > most_bits)
        {
            let message = format!("the argument of `{name}` can pass {most_bits} bits");
            return Err(Error::out_of_reach(message));
        }
        let texts: Vec<_> =
            texts.into_iter().map(|text| self.language.fit(text, Width::Word).text).collect();
        Ok(Text::new(format!("{name}({})", texts.join(", ")), Level::Atom, width))
    }

    /// A call of a helper, or of the language's own function of that name if it needs none.
    fn apply(&mut self, function: &str, operands: Vec<Text>, bits: usize) -> Result<Text> {
        let language = self.language;
        let (operands, width) = language.unify(operands, bits)?;
        let type_name = language.type_name(width);
        let is_settled = operands.iter().all(|text| text.width == width);
        let name = match language {
            _ if language.has_template(&format!("fn {function}")) => {
                self.helper(function, width, &[])
            }
            _ if !language.has_own(function) => {
                return Err(Error::out_of_reach(format!("`{function}` cannot be exported")));
            }
            Cpp if is_settled => format!("std::{function}"),
            Cpp => format!("std::{function}<{type_name}>"),
            Python if matches!(function, "gcd" | "isqrt") => format!("math.{function}"),
            Python => function.to_owned(),
            Rust => format!("{type_name}::{function}"),
        };
        let operands: Vec<&str> = operands.iter().map(|text| text.text.as_str()).collect();
        Ok(Text::new(format!("{name}({})", operands.join(", ")), Level::Atom, width))
    }
}
