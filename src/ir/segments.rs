//! What a one-heap game's line does for all large heaps at once.
//!
//! Write the heap as n = 2m + r for a fixed r. On a segment of the loop variable x, whose ends
//! are linear in m, each term is a form p·m + q·x + c. Where a comparison changes its sign
//! inside the segment, the segment is cut there. All of it holds from some m on.

use std::ops::{Add, Mul, Sub};

use super::game::Game;
use super::line::Line;
use super::node::{Node, Term};
use super::operator::Binary;
use crate::exact::Int;
use crate::rules::{Builtin, CompareOp};

/// Keeps all arithmetic far from overflow, and the heaps that are checked one by one few.
const LARGEST: i64 = 4096;
const CUTS: usize = 1024;

/// `m`·m + `x`·x + `constant`. Without x, the derived order is that of the values for large m.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
    pub m: i64,
    pub x: i64,
    pub constant: i64,
}

impl Form {
    pub fn constant(constant: i64) -> Self {
        Self { m: 0, x: 0, constant }
    }

    pub fn value(self) -> Option<i64> {
        (self.m == 0 && self.x == 0).then_some(self.constant)
    }

    /// With x put equal to `point`.
    pub fn at(self, point: Self) -> Self {
        Self { x: 0, ..self } + point * self.x
    }

    /// The quotient rounded down, where that is a form.
    pub fn divided(self, divisor: i64) -> Option<Self> {
        let Self { m, x, constant } = self;
        (divisor > 0 && m % divisor == 0 && x % divisor == 0).then(|| Self {
            m: m / divisor,
            x: x / divisor,
            constant: constant.div_euclid(divisor),
        })
    }
}

impl Add for Form {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { m: self.m + other.m, x: self.x + other.x, constant: self.constant + other.constant }
    }
}

impl Sub for Form {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<i64> for Form {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self { m: self.m * factor, x: self.x * factor, constant: self.constant * factor }
    }
}

/// The moves to `parts` for each x from `first` to `last`.
#[derive(Debug)]
pub(super) struct Segment {
    pub first: Form,
    pub last: Form,
    pub parts: Vec<Form>,
}

enum Stop {
    /// The segment must be cut after this point.
    Cut(Form),
    NotLinear,
}

pub(super) struct LargeHeaps<'a> {
    game: &'a Game,
    pub heap: Form,
    /// Every comparison so far comes out the same for all m from here on.
    pub threshold: i64,
    ends: [Form; 2],
    forms: Vec<Form>,
}

impl<'a> LargeHeaps<'a> {
    pub fn new(game: &'a Game, parity: i64) -> Self {
        let (heap, zero) = (Form { m: 2, x: 0, constant: parity }, Form::default());
        Self { game, heap, threshold: 0, ends: [zero; 2], forms: vec![zero; game.terms.count()] }
    }

    /// Whether `a <= b` for large m. Neither has x in it.
    pub fn at_most(&mut self, a: Form, b: Form) -> bool {
        if a.m != b.m {
            self.threshold = self.threshold.max((a.constant - b.constant).abs() + 1);
        }
        a <= b
    }

    /// The form of a term that has no loop variable in it.
    pub fn form(&mut self, term: Term) -> Option<Form> {
        self.evaluate(&self.game.terms.needed_by([term])).ok()?;
        Some(self.forms[term.index()])
    }

    /// The line's legal moves, without their empty parts.
    pub fn segments(&mut self, line: &Line, least: i64) -> Option<Vec<Segment>> {
        let mut waiting = match line.loops[..] {
            [] => vec![[Form::default(); 2]],
            [variable] => match self.game.terms[variable] {
                Node::Loop { low, high, .. } => vec![[self.form(low)?, self.form(high)?]],
                _ => return None,
            },
            _ => return None,
        };
        let (needed, mut segments) = (self.game.terms.needed_by(line.roots()), Vec::new());
        for _ in 0..CUTS {
            let Some([first, last]) = waiting.pop() else { return Some(segments) };
            if !self.at_most(first, last) {
                continue;
            }
            self.ends = [first, last];
            let parts = match (last - first).value() {
                // A segment of fixed length is taken point by point, as each may take another amount.
                Some(1..) => Err(Stop::Cut(first)),
                _ => self.evaluate(&needed).and_then(|()| self.parts(line, least)),
            };
            match parts {
                Ok(parts) => segments.extend(parts.map(|parts| Segment { first, last, parts })),
                Err(Stop::Cut(at)) => waiting.extend([[first, at], [at + Form::constant(1), last]]),
                Err(Stop::NotLinear) => return None,
            }
        }
        None
    }

    fn parts(&mut self, line: &Line, least: i64) -> Result<Option<Vec<Form>>, Stop> {
        if self.is_zero(self.forms[line.guard.index()])? {
            return Ok(None);
        }
        let mut parts = Vec::new();
        for part in line.effect.parts() {
            let size = self.forms[part[0].index()];
            if !self.non_negative(size - Form::constant(least))? {
                return Ok(None);
            } else if !self.is_zero(size)? {
                parts.push(size);
            }
        }
        Ok(Some(parts))
    }

    /// A linear form has a sign throughout the segment if it has it at both ends.
    fn non_negative(&mut self, form: Form) -> Result<bool, Stop> {
        let [first, last] = self.ends.map(|end| self.at_most(Form::default(), form.at(end)));
        if first == last {
            return Ok(first);
        }
        // The last x with falling >= 0, where falling is the form or else -form - 1.
        let falling = if first { form } else { Form::constant(-1) - form };
        Err(Form { x: 0, ..falling }.divided(-falling.x).map_or(Stop::NotLinear, Stop::Cut))
    }

    fn is_zero(&mut self, form: Form) -> Result<bool, Stop> {
        Ok(self.non_negative(form)? && self.non_negative(form * -1)?)
    }

    /// Whether the form stands in this relation to 0 throughout the segment.
    fn compare(&mut self, op: CompareOp, form: Form) -> Result<bool, Stop> {
        Ok(match op {
            CompareOp::Eq => self.is_zero(form)?,
            CompareOp::Ne => !self.is_zero(form)?,
            CompareOp::Lt => !self.non_negative(form)?,
            CompareOp::Le => self.non_negative(form * -1)?,
            CompareOp::Gt => !self.non_negative(form * -1)?,
            CompareOp::Ge => self.non_negative(form)?,
        })
    }

    fn evaluate(&mut self, needed: &[Term]) -> Result<(), Stop> {
        for &term in needed {
            let form = self.node(&self.game.terms[term])?;
            if [form.m, form.x, form.constant].iter().any(|entry| entry.abs() > LARGEST) {
                return Err(Stop::NotLinear);
            }
            self.forms[term.index()] = form;
        }
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Result<Form, Stop> {
        let forms = &self.forms;
        let form = |term: &Term| forms[term.index()];
        let truth = |holds: bool| Form::constant(holds.into());
        let small = |n: &Int| {
            i64::try_from(n)
                .ok()
                .filter(|n| (-LARGEST..=LARGEST).contains(n))
                .ok_or(Stop::NotLinear)
        };
        Ok(match node {
            Node::Input(_) => self.heap,
            Node::Loop { .. } if self.ends[0] == self.ends[1] => self.ends[0],
            Node::Loop { .. } => Form { m: 0, x: 1, constant: 0 },
            Node::Sum(sum) => {
                let start = Form::constant(small(&sum.constant)?);
                let mut multiples = sum.multiples.iter();
                multiples.try_fold(start, |all, (term, k)| Ok(all + form(term) * small(k)?))?
            }
            Node::Compare(op, a, b) => truth(self.compare(*op, form(a) - form(b))?),
            Node::Not(a) => Form::constant(1) - form(a),
            Node::And(a, b) => self.binary(Binary::Min, form(a), form(b))?,
            Node::Or(a, b) => self.binary(Binary::Max, form(a), form(b))?,
            Node::Call(Builtin::Abs, arguments) => {
                let value = form(&arguments[0]);
                self.binary(Binary::Max, value, value * -1)?
            }
            Node::Binary(operator, a, b) => self.binary(*operator, form(a), form(b))?,
            Node::If(condition, then, otherwise) => {
                let (then, otherwise) = (form(then), form(otherwise));
                if self.is_zero(form(condition))? { otherwise } else { then }
            }
            Node::Call(..) | Node::Lookup(..) | Node::Opaque(_) => return Err(Stop::NotLinear),
        })
    }

    fn binary(&mut self, operator: Binary, a: Form, b: Form) -> Result<Form, Stop> {
        let result = match (operator, b.value()) {
            (Binary::Min, _) => Some(if self.non_negative(b - a)? { a } else { b }),
            (Binary::Max, _) => Some(if self.non_negative(a - b)? { a } else { b }),
            (Binary::Div, Some(divisor)) => a.divided(divisor),
            (Binary::Shr, Some(1)) => a.divided(2),
            (Binary::Rem, Some(divisor)) => a.divided(divisor).map(|times| a - times * divisor),
            _ => None,
        };
        result.ok_or(Stop::NotLinear)
    }
}
