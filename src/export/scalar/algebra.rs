//! The operations on terms, with the simplifications that fixed parameters make room for.

use std::rc::Rc;

use super::{Op, Range, Term, Terms};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::rules::ArithOp::{self, *};
use crate::rules::CompareOp::{self, *};
use crate::rules::{Builtin, operations};

/// The largest condition that is turned inside out to deny it.
const SHORT_HEIGHT: usize = 10;
const SHORT_WIDTH: usize = 6;

/// The relation with its sides exchanged.
pub fn mirrored(op: CompareOp) -> CompareOp {
    [Eq, Ne, Gt, Ge, Lt, Le][op as usize]
}

fn opposite(op: CompareOp) -> CompareOp {
    [Ne, Eq, Ge, Gt, Le, Lt][op as usize]
}

/// A term as another one plus a constant.
fn offset(term: &Term) -> (&Term, Int) {
    match (&term.op, term.args.last().and_then(Term::number)) {
        (Op::Arith(Add), Some(n)) => (&term.args[0], n.clone()),
        (Op::Arith(Sub), Some(n)) => (&term.args[0], -n),
        _ => (term, Int::ZERO),
    }
}

/// Whether a mask in `masked` rules out that it equals `n`. Compilers warn of such a test.
fn mask_forbids(masked: &Term, n: &Term) -> bool {
    match (&masked.op, masked.args.iter().find_map(Term::number), n.number()) {
        (Op::Arith(BitAnd), Some(mask), Some(n)) => n & mask != *n,
        (Op::Arith(BitOr), Some(mask), Some(n)) => n | mask != *n,
        _ => false,
    }
}

impl Terms {
    pub fn negate(&self, a: &Term) -> Term {
        match a.op {
            Op::Negate => a.args[0].clone(),
            _ => self.node(Op::Negate, vec![a.clone()], a.range.negated()),
        }
    }

    pub fn plus(&self, a: &Term, n: impl Into<Int>) -> Term {
        let (base, n) = (offset(a).0, offset(a).1 + n.into());
        match n {
            _ if n.is_zero() => self.narrowed(base),
            _ if is_negative(&n) => self.plain_arith(Sub, base, &self.number(-n)),
            _ => self.plain_arith(Add, base, &self.number(n)),
        }
    }

    fn plain_arith(&self, op: ArithOp, a: &Term, b: &Term) -> Term {
        self.node(Op::Arith(op), vec![a.clone(), b.clone()], a.range.arith(op, &b.range))
    }

    /// Where the operation fails, as on a zero divisor, the result is of no account.
    pub fn arith(&self, op: ArithOp, a: &Term, b: &Term) -> Term {
        let small = |term: &Term| term.number().and_then(|n| i8::try_from(n).ok());
        if let (Some(a), Some(b)) = (a.number(), b.number())
            && let Ok(result) = operations::arith(op, a, b)
        {
            return self.number(result);
        }
        match (op, small(a), small(b)) {
            (Add | Sub, ..) if let Some(n) = b.number() => {
                self.plus(a, if op == Add { n.clone() } else { -n })
            }
            (Add, ..) if let Some(n) = a.number() => self.plus(b, n.clone()),
            (Sub, ..) if offset(a).0.id == offset(b).0.id => self.number(offset(a).1 - offset(b).1),
            (Mul | Div | Pow, _, Some(1)) | (Shl | Shr | BitOr | Xor, _, Some(0)) => a.clone(),
            (Mul, Some(1), _) | (BitOr | Xor, Some(0), _) => b.clone(),
            (Div | Rem, _, Some(0)) => self.number(0),
            (Pow | Shl | Shr, ..) if b.range.meet(&Range::NATURAL).is_none() => self.number(0),
            (Rem, ..) if a.range.is_natural() && a.range.such_that(Ge, &b.range).is_none() => {
                a.clone()
            }
            (Pow, Some(2), _) => self.arith(Shl, &self.number(1), b),
            (Pow, _, Some(2)) => self.arith(Mul, a, a),
            // C++ shifts no negative number to the left, and nothing by a word's width or more.
            (Shl, ..) if !a.range.is_natural() => {
                self.arith(Mul, a, &self.arith(Shl, &self.number(1), b))
            }
            (Shr, ..) if a.range.bits() < usize::MAX && b.range.bits() > 6 => self.plain_arith(
                Shr,
                a,
                &self.call(Builtin::Min, &[b.clone(), self.number(a.range.bits())]),
            ),
            _ => self.plain_arith(op, a, b),
        }
    }

    /// A function of integers.
    pub fn call(&self, function: Builtin, args: &[Term]) -> Term {
        let (a, b) = (&args[0], &args[args.len() - 1]);
        let is_at_most =
            |a: &Term, b: &Term| a.id == b.id || a.range.such_that(Gt, &b.range).is_none();
        match function {
            Builtin::Abs if a.range.is_natural() => a.clone(),
            Builtin::Min | Builtin::Max if is_at_most(a, b) || is_at_most(b, a) => {
                if is_at_most(a, b) == (function == Builtin::Min) { a } else { b }.clone()
            }
            _ => self.node(Op::Call(function), args.to_vec(), a.range.call(function, &b.range)),
        }
    }

    pub fn lookup(&self, name: &'static str, table: Vec<Int>, index: &Term) -> Term {
        let is_possible =
            |&(at, _): &(usize, &Int)| index.range.meet(&Range::point(&at.into())).is_some();
        let entries =
            table.iter().enumerate().filter(is_possible).map(|(_, entry)| Range::point(entry));
        match entries.reduce(|all, entry| all.hull(&entry)) {
            Some(range) => self.node(Op::Lookup(name, Rc::from(table)), vec![index.clone()], range),
            None => self.number(0),
        }
    }

    pub fn compare(&self, op: CompareOp, a: &Term, b: &Term) -> Term {
        if a.is_bool && !matches!(op, Eq | Ne) {
            return self.compare(op, &self.count(a), &self.count(b));
        }
        for (one, other) in [(a, b), (b, a)] {
            if let Some(truth) = one.truth() {
                return if truth == (op == Eq) { other.clone() } else { self.not(other) };
            }
            if matches!(op, Eq | Ne) && mask_forbids(one, other) {
                return self.truth(op == Ne);
            }
        }
        let is_commuted = a.op == b.op
            && matches!(a.op, Op::Arith(Add | Mul | BitAnd | BitOr | Xor))
            && (a.args[0].id, a.args[1].id) == (b.args[1].id, b.args[0].id);
        if a.id == b.id || is_commuted {
            return self.truth(op.holds(std::cmp::Ordering::Equal));
        }
        let gap = if a.is_bool { Range::ALL } else { self.arith(Sub, a, b).range.clone() };
        let is_possible = |op| gap.such_that(op, &Range::point(&Int::ZERO)).is_some();
        match (is_possible(op), is_possible(opposite(op))) {
            (true, true) => self.node(Op::Compare(op), vec![a.clone(), b.clone()], Range::TRUTH),
            (holds, _) => self.truth(holds),
        }
    }

    pub fn not(&self, a: &Term) -> Term {
        match a.op {
            Op::Truth(truth) => self.truth(!truth),
            Op::Not => a.args[0].clone(),
            Op::Compare(op) => self.node(Op::Compare(opposite(op)), a.args.clone(), Range::TRUTH),
            _ => self.node(Op::Not, vec![a.clone()], Range::TRUTH),
        }
    }

    /// The negation as a person would write it, taken inside a short condition.
    pub fn denied(&self, a: &Term) -> Term {
        let given = |condition: &Term, part: &Term| self.given(condition, || self.denied(part));
        match (&a.op, &a.args[..]) {
            _ if a.height > SHORT_HEIGHT || a.args.len() > SHORT_WIDTH => self.not(a),
            (Op::If, [test, then, otherwise]) => {
                self.select(test, &given(test, then), &given(&self.not(test), otherwise))
            }
            (Op::And, [first, rest @ ..]) => {
                let rest = self.given(first, || self.denied(&self.all(rest.to_vec())));
                self.any([self.denied(first), rest])
            }
            (Op::Or, [first, rest @ ..]) => {
                let first = self.denied(first);
                self.and(&first, &self.given(&first, || self.denied(&self.any(rest.to_vec()))))
            }
            _ => self.not(a),
        }
    }

    pub fn all(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        self.junction(Op::And, true, conditions)
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        self.junction(Op::Or, false, conditions)
    }

    pub fn and(&self, a: &Term, b: &Term) -> Term {
        self.all([a.clone(), b.clone()])
    }

    fn junction(&self, op: Op, neutral: bool, conditions: impl IntoIterator<Item = Term>) -> Term {
        let mut args = Vec::new();
        for condition in conditions {
            match condition.truth() {
                Some(truth) if truth == neutral => {}
                Some(_) => return condition,
                None if condition.op == op => args.extend_from_slice(&condition.args),
                None => args.push(condition),
            }
        }
        match args.len() {
            0 => self.truth(neutral),
            1 => args.swap_remove(0),
            _ => self.node(op, args, Range::TRUTH),
        }
    }

    pub fn select(&self, condition: &Term, then: &Term, otherwise: &Term) -> Term {
        match (condition.truth(), then.truth(), otherwise.truth()) {
            (Some(holds), ..) => if holds { then } else { otherwise }.clone(),
            (_, Some(true), _) => self.any([condition.clone(), otherwise.clone()]),
            (_, Some(false), _) => self.and(&self.not(condition), otherwise),
            (.., Some(true)) => self.any([self.not(condition), then.clone()]),
            (.., Some(false)) => self.and(condition, then),
            _ => {
                let args = [condition, then, otherwise].map(Term::clone).to_vec();
                self.node(Op::If, args, then.range.hull(&otherwise.range))
            }
        }
    }

    /// 1 or 0 for a boolean, and an integer as it is.
    pub fn count(&self, a: &Term) -> Term {
        if a.is_bool { self.select(a, &self.number(1), &self.number(0)) } else { a.clone() }
    }

    pub fn between(&self, low: &Term, item: &Term, high: &Term) -> Term {
        self.and(&self.compare(Ge, item, low), &self.compare(Le, item, high))
    }
}
