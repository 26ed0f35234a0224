//! Evaluates terms for many positions or loop values at a time, one operator after another.
//!
//! Every term has a finite range, so plain machine arithmetic cannot overflow, except inside
//! a sum, where it wraps back.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::vector::vectorised;
use crate::exact::Int;
use crate::exact::integer::gcd_u64;
use crate::ir::{Binary, Node, Table, Term, Terms, on_words};
use crate::rules::{Builtin, CompareOp};

/// The length of a column.
pub const LANES: usize = 256;
/// Integers of this many bits pass through `f64` division and square roots without error.
const FLOAT_EXACT: usize = 50;
/// The most entries of a table that saves a dear operator's work.
const REMEMBERED: usize = 1 << 24;

type Column = [i64; LANES];

pub struct Columns {
    /// One for each term, operands first.
    columns: Vec<Column>,
    /// The terms that the caller supplies, and their columns.
    inputs: Vec<(Term, usize)>,
    outputs: Vec<usize>,
    operations: Vec<(usize, Operation)>,
}

/// Operands are numbers of columns.
enum Operation {
    Sum(i64, Vec<(usize, i64)>),
    Compare(CompareOp, usize, usize),
    Call(Builtin, usize, usize),
    Binary(Binary, usize, usize),
    If(usize, usize, usize),
    Lookup(Arc<[i64]>, usize),
    PowerOfTwo(usize),
    /// Forms of the above for operands within [`FLOAT_EXACT`].
    Isqrt(usize),
    Divide {
        remainder: bool,
        dividend: usize,
        divisor: usize,
    },
    /// With the results so far for small operands, each plus one.
    Remembered(Builtin, usize, Vec<i64>),
    Gcd(usize, usize, GcdTable),
}

impl Columns {
    /// Prepares `outputs` from the terms that `is_input` accepts, and constants.
    pub fn new(terms: &Terms, outputs: &[Term], is_input: impl Fn(Term) -> bool) -> Self {
        let is_input = |term| terms.value(term).is_none() && is_input(term);
        let leaf = |term| terms.value(term).is_some() || is_input(term);
        let order = terms.needed_above(outputs.iter().copied(), leaf);
        let numbers: FxHashMap<Term, usize> = order.iter().copied().zip(0..).collect();
        let (mut inputs, mut operations) = (Vec::new(), Vec::new());
        for (number, &term) in order.iter().enumerate() {
            if is_input(term) {
                inputs.push((term, number));
            } else if !leaf(term) {
                operations.push((number, Operation::of(terms, term, |term| numbers[term])));
            }
        }
        Self {
            columns: order.iter().map(|&term| [terms.word(term).unwrap_or(0); LANES]).collect(),
            inputs,
            outputs: outputs.iter().map(|term| numbers[term]).collect(),
            operations,
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = Term> {
        self.inputs.iter().map(|&(term, _)| term)
    }

    /// How many passes over a column one run makes.
    pub fn passes(&self) -> usize {
        self.inputs.len() + self.operations.len()
    }

    /// Fills these lanes of each input with the progression that `start_and_step` gives.
    #[inline(always)]
    pub fn load(&mut self, lanes: Range<usize>, start_and_step: impl Fn(Term) -> (i64, i64)) {
        for &(term, number) in &self.inputs {
            let (mut next, step) = start_and_step(term);
            for lane in &mut self.columns[number][lanes.clone()] {
                (*lane, next) = (next, next.wrapping_add(step));
            }
        }
    }

    /// Loads positions from `first` on, each `step` further along the last of the `axes`.
    pub fn load_row(&mut self, lanes: Range<usize>, axes: &[Term], first: &[i64], step: i64) {
        vectorised(
            #[inline(always)]
            || {
                self.load(lanes, |term| match axes.iter().position(|&axis| axis == term) {
                    Some(axis) if axis + 1 < axes.len() => (first[axis], 0),
                    _ => (first[axes.len() - 1], step),
                });
            },
        );
    }

    #[inline]
    pub fn output(&self, at: usize) -> &Column {
        &self.columns[self.outputs[at]]
    }

    pub fn run(&mut self, lanes: usize) {
        vectorised(
            #[inline(always)]
            || {
                for (number, operation) in &mut self.operations {
                    let (operands, rest) = self.columns.split_at_mut(*number);
                    operation.run(operands, &mut rest[0][..lanes]);
                }
            },
        );
    }
}

#[inline(always)]
fn map(results: &mut [i64], a: &Column, mut function: impl FnMut(i64) -> i64) {
    for (result, &a) in results.iter_mut().zip(a) {
        *result = function(a);
    }
}

#[inline(always)]
fn zip(results: &mut [i64], a: &Column, b: &Column, function: impl Fn(i64, i64) -> i64) {
    for ((result, &a), &b) in results.iter_mut().zip(a).zip(b) {
        *result = function(a, b);
    }
}

#[inline(always)]
fn accumulate(results: &mut [i64], a: &Column, function: impl Fn(i64) -> i64) {
    for (result, &a) in results.iter_mut().zip(a) {
        *result = result.wrapping_add(function(a));
    }
}

/// Near this number, consecutive floats are consecutive integers. Converting by way of it takes
/// two vector instructions, which processors have, where a direct conversion they may not.
const PIVOT: f64 = (3_u64 << 51) as f64;

#[inline(always)]
fn float(integer: i64) -> f64 {
    f64::from_bits(PIVOT.to_bits().wrapping_add_signed(integer)) - PIVOT
}

#[inline(always)]
fn floor(number: f64) -> i64 {
    (number.floor() + PIVOT).to_bits().wrapping_sub(PIVOT.to_bits()) as i64
}

impl Operation {
    fn of(terms: &Terms, term: Term, column: impl Fn(&Term) -> usize) -> Self {
        let exact = |term: &Term| terms.range(*term).bits() <= FLOAT_EXACT;
        let word = |n: &Int| i64::try_from(n).expect("the terms fit words");
        match &terms[term] {
            Node::Sum(sum) => {
                let multiples = sum.multiples.iter().map(|(term, k)| (column(term), word(k)));
                Self::Sum(word(&sum.constant), multiples.collect())
            }
            Node::Compare(op, a, b) => Self::Compare(*op, column(a), column(b)),
            Node::Not(a) => Self::Sum(1, vec![(column(a), -1)]),
            Node::And(a, b) => Self::Binary(Binary::BitAnd, column(a), column(b)),
            Node::Or(a, b) => Self::Binary(Binary::BitOr, column(a), column(b)),
            Node::Call(function, arguments) => match (function, &arguments[..]) {
                (Builtin::Isqrt, [a]) if exact(a) => Self::Isqrt(column(a)),
                (Builtin::Gcd, [a, b]) => Self::Gcd(column(a), column(b), GcdTable::default()),
                (Builtin::IsPrime | Builtin::FloorPhi | Builtin::LowFib, [a]) => {
                    Self::Remembered(*function, column(a), Vec::new())
                }
                (_, all) => Self::Call(*function, column(&all[0]), column(&all[all.len() - 1])),
            },
            Node::Binary(operator @ (Binary::Div | Binary::Rem), a, b) if exact(a) && exact(b) => {
                let remainder = *operator == Binary::Rem;
                Self::Divide { remainder, dividend: column(a), divisor: column(b) }
            }
            Node::Binary(Binary::Pow, a, b) if terms.word(*a) == Some(2) => {
                Self::PowerOfTwo(column(b))
            }
            Node::Binary(operator, a, b) => Self::Binary(*operator, column(a), column(b)),
            Node::If(a, b, c) => Self::If(column(a), column(b), column(c)),
            Node::Lookup(Table::Words(items), a) => Self::Lookup(Arc::clone(items), column(a)),
            Node::Lookup(Table::Integers(_), _) | Node::Opaque(_) => {
                unreachable!("the terms fit words")
            }
            Node::Input(_) | Node::Loop { .. } => {
                unreachable!("axes and loop variables are inputs")
            }
        }
    }

    /// An operator named as a constant is compiled into a loop of its own.
    #[inline(always)]
    fn run(&mut self, columns: &[Column], out: &mut [i64]) {
        match self {
            Self::Sum(constant, multiples) => {
                out.fill(*constant);
                for &(a, factor) in &*multiples {
                    match factor {
                        1 => accumulate(out, &columns[a], |a| a),
                        -1 => accumulate(out, &columns[a], i64::wrapping_neg),
                        _ => accumulate(out, &columns[a], |a| a.wrapping_mul(factor)),
                    }
                }
            }
            Self::Compare(op, a, b) => {
                let (a, b) = (&columns[*a], &columns[*b]);
                match op {
                    CompareOp::Eq => zip(out, a, b, |a, b| (a == b).into()),
                    CompareOp::Ne => zip(out, a, b, |a, b| (a != b).into()),
                    CompareOp::Lt => zip(out, a, b, |a, b| (a < b).into()),
                    CompareOp::Le => zip(out, a, b, |a, b| (a <= b).into()),
                    CompareOp::Gt => zip(out, a, b, |a, b| (a > b).into()),
                    CompareOp::Ge => zip(out, a, b, |a, b| (a >= b).into()),
                }
            }
            Self::Call(Builtin::Abs, a, _) => map(out, &columns[*a], i64::abs),
            Self::Call(Builtin::Popcount, a, _) => {
                map(out, &columns[*a], |a| a.max(0).count_ones().into());
            }
            Self::Call(function, a, b) => {
                let function = on_words(*function);
                zip(out, &columns[*a], &columns[*b], |a, b| function(a, b).unwrap_or(0));
            }
            Self::Binary(operator, a, b) => {
                let (a, b) = (&columns[*a], &columns[*b]);
                match operator {
                    Binary::Mul => zip(out, a, b, i64::wrapping_mul),
                    Binary::Min => zip(out, a, b, |a, b| Binary::Min.apply(a, b)),
                    Binary::Max => zip(out, a, b, |a, b| Binary::Max.apply(a, b)),
                    Binary::BitAnd => zip(out, a, b, |a, b| Binary::BitAnd.apply(a, b)),
                    Binary::BitOr => zip(out, a, b, |a, b| Binary::BitOr.apply(a, b)),
                    Binary::Xor => zip(out, a, b, |a, b| Binary::Xor.apply(a, b)),
                    Binary::Shr => zip(out, a, b, |a, b| Binary::Shr.apply(a, b)),
                    other => zip(out, a, b, |a, b| other.apply(a, b)),
                }
            }
            Self::If(condition, then, otherwise) => {
                let branches = columns[*then].iter().zip(&columns[*otherwise]);
                for ((out, &holds), (&a, &b)) in
                    out.iter_mut().zip(&columns[*condition]).zip(branches)
                {
                    *out = std::hint::select_unpredictable(holds != 0, a, b);
                }
            }
            Self::Lookup(items, index) => {
                let last = items.len() as i64 - 1;
                map(out, &columns[*index], |at| items[at.max(0).min(last) as usize]);
            }
            Self::PowerOfTwo(a) => map(out, &columns[*a], |a| 1 << a.max(0)),
            Self::Isqrt(a) => map(out, &columns[*a], |a| floor(float(a.max(0)).sqrt())),
            Self::Divide { remainder, dividend, divisor } => {
                let (a, b) = (&columns[*dividend], &columns[*divisor]);
                let quotient = |a, b| (float(a) / float(b)).floor();
                if *remainder {
                    let rest = |a, b| floor(float(a) - quotient(a, b) * float(b));
                    zip(out, a, b, |a, b| rest(a, b) & -i64::from(b != 0));
                } else {
                    zip(out, a, b, |a, b| floor(quotient(a, b)) & -i64::from(b != 0));
                }
            }
            Self::Remembered(function, a, known) => {
                let function = on_words(*function);
                map(out, &columns[*a], |a| remembered(|a| function(a, 0).unwrap_or(0), a, known));
            }
            Self::Gcd(a, b, table) => table.run(&columns[*a], &columns[*b], out),
        }
    }
}

#[inline]
fn remembered(function: impl Fn(i64) -> i64, operand: i64, known: &mut Vec<i64>) -> i64 {
    let Some(at) = usize::try_from(operand).ok().filter(|&at| at < REMEMBERED / 4) else {
        return function(operand);
    };
    if at >= known.len() {
        known.resize(at + 1, 0);
    }
    if known[at] == 0 {
        known[at] = function(operand) + 1;
    }
    known[at] - 1
}

/// Where one operand stays the same for long, its gcd with each residue is sieved once.
#[derive(Default)]
struct GcdTable {
    modulus: usize,
    /// Lanes so far that had this modulus.
    asked: usize,
    gcds: Vec<u32>,
}

impl GcdTable {
    #[inline(always)]
    fn run(&mut self, a: &Column, b: &Column, out: &mut [i64]) {
        let steady = |column: &Column| column[..out.len()].iter().all(|&each| each == column[0]);
        let (fixed, other) = if steady(a) { (a, b) } else { (b, a) };
        if steady(fixed) && self.serves(fixed[0].unsigned_abs(), out.len()) {
            let (gcds, modulus) = (&self.gcds[..], self.modulus as u64);
            let place = |size: u64| if size < modulus { size } else { size % modulus };
            map(out, other, |each| gcds[place(each.unsigned_abs()) as usize].into());
        } else {
            zip(out, a, b, |a, b| gcd_u64(a.unsigned_abs(), b.unsigned_abs()) as i64);
        }
    }

    fn serves(&mut self, modulus: u64, lanes: usize) -> bool {
        if !(1..=REMEMBERED as u64).contains(&modulus) {
            return false;
        }
        let modulus = modulus as usize;
        if modulus != self.modulus {
            (self.modulus, self.asked) = (modulus, 0);
            self.gcds.clear();
        }
        self.asked += lanes;
        if self.gcds.is_empty() && 64 * self.asked >= modulus {
            self.gcds.resize(modulus, 1);
            let small: Vec<_> =
                (1..=modulus.isqrt()).filter(|&d| modulus.is_multiple_of(d)).collect();
            let large = small.iter().rev().map(|divisor| modulus / divisor);
            for divisor in small[1..].iter().copied().chain(large) {
                self.gcds.iter_mut().step_by(divisor).for_each(|gcd| *gcd = divisor as u32);
            }
        }
        !self.gcds.is_empty()
    }
}
