//! The forms that a term can have, and the range of each.

use std::sync::Arc;

use super::operator::{Binary, call_range, comparison_range};
use crate::exact::integer::is_negative;
use crate::exact::{Int, Interval};
use crate::rules::{Builtin, CompareOp};

/// A term's place among all terms, which is after those of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(super) u32);

impl Term {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::ONE;

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every term is an integer, and booleans are 0 and 1. Every operation is total, so the kernels
/// may evaluate all operands. Where `And`, `Or` and `If` short-circuit instead, an operation is
/// outside its domain only if the rules stop with an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A coordinate of the position, or an argument of exported code.
    Input(usize),
    /// A loop's variable. `serial` tells apart loops with the same ends.
    Loop {
        serial: usize,
        low: Term,
        high: Term,
    },
    Sum(Sum),
    Binary(Binary, Term, Term),
    /// A built-in function of integers.
    Call(Builtin, Vec<Term>),
    Compare(CompareOp, Term, Term),
    Not(Term),
    And(Term, Term),
    Or(Term, Term),
    If(Term, Term, Term),
    /// An entry of a table, at an index that is clamped to the table.
    Lookup(Table, Term),
    /// A function that only the maker of the term knows, such as a law's automaton.
    Opaque(Vec<Term>),
}

/// A constant plus multiples of terms that are not sums, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub constant: Int,
    pub multiples: Vec<(Term, Int)>,
}

impl Sum {
    /// The multiples in the order for writing them: what is added before what is subtracted. A
    /// constant other than 0 is a multiple of [`Term::ONE`], and is last unless all else is subtracted.
    pub fn parts(&self) -> Vec<(Term, Int)> {
        let mut parts = self.multiples.clone();
        parts.sort_by_key(|(_, factor)| is_negative(factor));
        if !self.constant.is_zero() {
            let leads =
                !is_negative(&self.constant) && parts.iter().all(|part| is_negative(&part.1));
            parts.insert(if leads { 0 } else { parts.len() }, (Term::ONE, self.constant.clone()));
        }
        parts
    }
}

/// A list of integers that is not empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Words(Arc<[i64]>),
    /// Some entry does not fit a machine word.
    Integers(Arc<[Int]>),
}

impl Table {
    pub fn new(entries: Vec<Int>) -> Self {
        let words = entries.iter().map(|entry| i64::try_from(entry).ok()).collect::<Option<_>>();
        words.map_or_else(|| Self::Integers(entries.into()), Self::Words)
    }

    pub fn entries(&self) -> Vec<Int> {
        match self {
            Self::Words(words) => words.iter().map(|&word| word.into()).collect(),
            Self::Integers(integers) => integers.to_vec(),
        }
    }

    fn range(&self, index: &Interval) -> Interval {
        fn reached<T: Ord + Clone + Into<Int>>(entries: &[T], index: &Interval) -> Interval {
            let last = entries.len() - 1;
            let place = |end: &Int| match usize::try_from(end) {
                Ok(at) => at.min(last),
                Err(_) if is_negative(end) => 0,
                Err(_) => last,
            };
            let reached = &entries[index.low().map_or(0, place)..=index.high().map_or(last, place)];
            let ends = (&reached[0], &reached[0]);
            let (low, high) =
                reached.iter().fold(ends, |(a, b), entry| (a.min(entry), b.max(entry)));
            Interval::between(low.clone(), high.clone())
        }
        match self {
            Self::Words(words) => reached(words, index),
            Self::Integers(integers) => reached(integers, index),
        }
    }
}

impl Node {
    pub fn operands(&self) -> Vec<Term> {
        match *self {
            Self::Input(_) => Vec::new(),
            Self::Sum(ref sum) => sum.multiples.iter().map(|&(term, _)| term).collect(),
            Self::Call(_, ref all) | Self::Opaque(ref all) => all.clone(),
            Self::Not(a) | Self::Lookup(_, a) => vec![a],
            Self::Loop { low: a, high: b, .. }
            | Self::Binary(_, a, b)
            | Self::Compare(_, a, b)
            | Self::And(a, b)
            | Self::Or(a, b) => vec![a, b],
            Self::If(a, b, c) => vec![a, b, c],
        }
    }

    /// The node's range, given those of its operands.
    pub fn range<'a>(&self, of: impl Fn(Term) -> &'a Interval) -> Interval {
        match *self {
            Self::Input(_) | Self::Opaque(_) => Interval::ALL,
            Self::Loop { low, high, .. } => {
                let values = of(low).upwards().meet(&of(high).downwards());
                values.unwrap_or_else(|| of(low).clone())
            }
            Self::Sum(ref sum) => {
                let parts = sum.multiples.iter().map(|(term, factor)| of(*term).scaled(factor));
                parts.fold(Interval::point(sum.constant.clone()), |total, part| total.plus(&part))
            }
            Self::Binary(operator, a, b) => operator.range(of(a), of(b)),
            Self::Call(function, ref arguments) => {
                let ranges: Vec<_> = arguments.iter().map(|&term| of(term).clone()).collect();
                call_range(function, &ranges)
            }
            Self::Compare(op, a, b) => comparison_range(op, of(a), of(b)),
            Self::Not(a) => Interval::point(1).minus(of(a)),
            Self::And(a, b) => of(a).min(of(b)),
            Self::Or(a, b) => of(a).max(of(b)),
            Self::If(condition, then, otherwise) => match of(condition).single() {
                Some(truth) => of(if truth.is_zero() { otherwise } else { then }).clone(),
                None => of(then).hull(of(otherwise)),
            },
            Self::Lookup(ref table, index) => table.range(of(index)),
        }
    }
}
