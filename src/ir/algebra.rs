//! The operations on terms, each simplified as far as the ranges of its operands allow.

use super::node::{Node, Table, Term};
use super::operator::{Binary, comparison_range, mirrored, opposite};
use super::terms::Terms;
use crate::exact::integer::is_negative;
use crate::exact::{Int, Interval};
use crate::rules::{Builtin, CompareOp};

impl Terms {
    pub fn plus(&mut self, a: Term, b: Term) -> Term {
        self.combine(0, [(a, 1), (b, 1)])
    }

    pub fn minus(&mut self, a: Term, b: Term) -> Term {
        self.combine(0, [(a, 1), (b, -1)])
    }

    /// A term plus a constant.
    pub fn offset(&mut self, a: Term, constant: impl Into<Int>) -> Term {
        self.combine(constant, [(a, 1)])
    }

    /// The term, as a constant if it has only one value.
    fn folded(&mut self, term: Term) -> Term {
        self.value(term).cloned().map_or(term, |value| self.constant(value))
    }

    /// Whether the ranges show that the relation holds.
    pub fn always(&self, a: Term, op: CompareOp, b: Term) -> bool {
        !comparison_range(op, self.range(a), self.range(b)).contains(&Int::ZERO)
    }

    pub fn binary(&mut self, operator: Binary, a: Term, b: Term) -> Term {
        use Binary::*;
        let (a, b) = (self.folded(a), self.folded(b));
        let is_at_most = |a, b| a == b || self.always(a, CompareOp::Le, b);
        match (operator, self.word(a), self.word(b)) {
            (Mul, ..) if let Some(factor) = self.value(a) => self.combine(0, [(b, factor.clone())]),
            (Mul, ..) if let Some(factor) = self.value(b) => self.combine(0, [(a, factor.clone())]),
            (Div | Rem, _, Some(0)) => Term::ZERO,
            (Div | Pow, _, Some(1)) | (BitOr | Xor, _, Some(0)) | (Shr, _, Some(..=0)) => a,
            (BitOr | Xor, Some(0), _) => b,
            (Rem, ..) if self.range(a).is_natural() && self.always(a, CompareOp::Lt, b) => a,
            (Pow, None, Some(exponent @ 2..=8)) => {
                let [larger, smaller] = [exponent - exponent / 2, exponent / 2].map(|half| {
                    let half = self.constant(half);
                    self.binary(Pow, a, half)
                });
                self.binary(Mul, larger, smaller)
            }
            (Min, ..) if is_at_most(a, b) => a,
            (Min, ..) if is_at_most(b, a) => b,
            (Max, ..) if is_at_most(b, a) => a,
            (Max, ..) if is_at_most(a, b) => b,
            _ => self.make(Node::Binary(operator, a, b)),
        }
    }

    /// A built-in function of integers.
    pub fn call(&mut self, function: Builtin, arguments: Vec<Term>) -> Term {
        match (function, &arguments[..]) {
            (Builtin::Abs, &[n]) if self.range(n).is_natural() => n,
            (Builtin::Gcd, &[Term::ZERO, n]) => self.call(Builtin::Abs, vec![n]),
            _ => self.make(Node::Call(function, arguments)),
        }
    }

    /// An entry of a list that is not empty.
    pub fn lookup(&mut self, entries: Vec<Int>, index: Term) -> Term {
        self.make(Node::Lookup(Table::new(entries), index))
    }

    /// What the sides share is cancelled, and a constant side takes the other's constant.
    pub fn compare(&mut self, op: CompareOp, a: Term, b: Term) -> Term {
        let gap = self.minus(a, b);
        if let Some(truth) = comparison_range(op, self.range(gap), &Interval::point(0)).single() {
            return self.constant(truth.clone());
        }
        let [left, right, both] = [a, b, gap].map(|term| self.as_sum(term).multiples.len());
        if left > 0 && right > 0 && both == left + right {
            return match self.are_commuted(a, b) {
                true => self.constant(op.holds(std::cmp::Ordering::Equal)),
                false => self.make(Node::Compare(op, a, b)),
            };
        }
        let sum = self.as_sum(gap);
        if sum.multiples.iter().all(|(_, factor)| is_negative(factor)) {
            return self.compare(mirrored(op), b, a);
        }
        let bound = -sum.constant;
        let a = self.offset(gap, bound.clone());
        if self.is_condition(a) {
            return if op.holds(Int::ONE.cmp(&bound)) { a } else { self.not(a) };
        } else if matches!(op, CompareOp::Eq | CompareOp::Ne) && self.mask_forbids(a, &bound) {
            return self.constant(op == CompareOp::Ne);
        }
        let bound = self.constant(bound);
        self.make(Node::Compare(op, a, bound))
    }

    /// Whether the terms differ only in the order of operands that commute. Compilers warn of a
    /// comparison of such terms.
    fn are_commuted(&self, a: Term, b: Term) -> bool {
        use Binary::*;
        matches!(self[a], Node::Binary(operator @ (Mul | BitAnd | BitOr | Xor), x, y)
            if self[b] == Node::Binary(operator, y, x))
    }

    /// Whether a mask in the term rules out this value. Compilers warn of such a test.
    fn mask_forbids(&self, term: Term, value: &Int) -> bool {
        let Node::Binary(operator, a, b) = self[term] else { return false };
        match (operator, self.literal(a).or(self.literal(b))) {
            (Binary::BitAnd, Some(mask)) => value & mask != *value,
            (Binary::BitOr, Some(mask)) => value | mask != *value,
            _ => false,
        }
    }

    pub fn within(&mut self, term: Term, low: Term, high: Term) -> Term {
        let above = self.compare(CompareOp::Ge, term, low);
        let below = self.compare(CompareOp::Le, term, high);
        self.and(above, below)
    }

    pub fn not(&mut self, a: Term) -> Term {
        match self[a] {
            Node::Not(inner) => inner,
            Node::Compare(op, a, b) => self.make(Node::Compare(opposite(op), a, b)),
            _ => self.make(Node::Not(a)),
        }
    }

    /// It ignores the assumptions, so it can join the very conditions that are assumed.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            (Term::TRUE, only) | (only, Term::TRUE) => only,
            _ if a == b => a,
            _ => self.intern(Node::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::TRUE, _) | (_, Term::TRUE) => Term::TRUE,
            (Term::FALSE, only) | (only, Term::FALSE) => only,
            _ if a == b => a,
            _ => self.intern(Node::Or(a, b)),
        }
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::TRUE, |all, next| self.and(all, next))
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::FALSE, |any, next| self.or(any, next))
    }

    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        let is_boolean = |term| term <= Term::TRUE || self.is_condition(term);
        match (self.truth(condition), then, otherwise) {
            (Some(false), ..) => otherwise,
            (Some(true), ..) => then,
            _ if then == otherwise => then,
            (_, Term::TRUE, other) if is_boolean(other) => self.or(condition, other),
            (_, other, Term::FALSE) if is_boolean(other) => self.and(condition, other),
            (_, Term::FALSE, other) if is_boolean(other) => {
                let fails = self.not(condition);
                self.and(fails, other)
            }
            (_, other, Term::TRUE) if is_boolean(other) => {
                let fails = self.not(condition);
                self.or(fails, other)
            }
            _ => self.make(Node::If(condition, then, otherwise)),
        }
    }
}
