//! Formulas over the columns of a table: what the guesser builds, on machine words.

use std::sync::Arc;

use crate::exact::factors::PrimeFunction;
use crate::exact::integer::{floor_div_rem_i64, gcd_u64};
use crate::rules::CompareOp;

/// A number or a condition. A condition's value is 1 or 0.
#[derive(Clone, Debug, PartialEq)]
pub enum TableExpr {
    Column(usize),
    Number(i64),
    Truth(bool),
    Unary(Unary, Arc<TableExpr>),
    Binary(Binary, Arc<TableExpr>, Arc<TableExpr>),
    /// The item of a list at an index.
    Lookup(Vec<i64>, Arc<TableExpr>),
    Compare(CompareOp, Arc<TableExpr>, Arc<TableExpr>),
    /// Whether the term's being in the list is as the flag says.
    Among(Arc<TableExpr>, Vec<i64>, bool),
    All(Vec<TableExpr>),
    Any(Vec<TableExpr>),
    If(Arc<TableExpr>, Arc<TableExpr>, Arc<TableExpr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Abs,
    Ctz,
    Popcount,
    Bitlen,
    /// 2 to this power.
    Power,
    FloorPhi,
    LowFib,
    Isqrt,
    /// What is left when all factors 2 are taken out.
    OddPart,
    Prime(PrimeFunction),
    /// Which prime the least prime factor is, from 1.
    LeastFactorRank,
    /// The largest proper divisor.
    Cofactor,
    /// The number of odd prime factors, with repeats.
    OddFactors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Min,
    Max,
    /// The absolute difference.
    Gap,
    Xor,
    And,
    Or,
    Gcd,
}

impl Unary {
    /// `None` where the language gives an error, or the result would not fit.
    #[inline]
    pub fn apply(self, n: i64) -> Option<i64> {
        Some(match self {
            Self::Abs => n.checked_abs()?,
            _ if n < 0 => return None,
            Self::Ctz => i64::from(n.trailing_zeros() % 64),
            Self::Popcount => n.count_ones().into(),
            Self::Bitlen => (64 - n.leading_zeros()).into(),
            Self::Power => (n < 62).then(|| 1 << n)?,
            Self::FloorPhi => (n + n.checked_mul(n)?.checked_mul(5)?.isqrt()) / 2,
            Self::LowFib => low_fib(n)?,
            Self::Isqrt => n.isqrt(),
            Self::OddPart => n >> (n.trailing_zeros() % 64),
            Self::Prime(function) => function.sieved(n)?,
            Self::LeastFactorRank => {
                PrimeFunction::Pi.sieved(PrimeFunction::LeastFactor.sieved(n)?)?
            }
            Self::Cofactor => n.checked_div(PrimeFunction::LeastFactor.sieved(n)?)?,
            Self::OddFactors => PrimeFunction::BigOmega.sieved(Self::OddPart.apply(n)?)?,
        })
    }
}

fn low_fib(mut rest: i64) -> Option<i64> {
    let (mut term, mut next) = (1_i64, 2);
    while next <= rest {
        (term, next) = (next, term.checked_add(next)?);
    }
    while rest > 0 && term != rest {
        rest -= if term < rest { term } else { 0 };
        (term, next) = (next - term, term);
    }
    Some(rest)
}

impl Binary {
    /// `None` where the language gives an error, or the result would not fit.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => floor_div_rem_i64(a, b).map(|(quotient, _)| quotient),
            Self::Rem => floor_div_rem_i64(a, b).map(|(_, remainder)| remainder),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gap => a.checked_sub(b)?.checked_abs(),
            Self::Xor => Some(a ^ b),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Gcd => gcd_u64(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
        }
    }

    pub fn commutes(self) -> bool {
        !matches!(self, Self::Sub | Self::Div | Self::Rem)
    }
}

impl TableExpr {
    pub fn binary(op: Binary, left: Self, right: Self) -> Self {
        Self::Binary(op, Arc::new(left), Arc::new(right))
    }

    pub fn compare(op: CompareOp, left: Self, right: Self) -> Self {
        Self::Compare(op, Arc::new(left), Arc::new(right))
    }

    pub fn modulo(self, modulus: i64) -> Self {
        Self::binary(Binary::Rem, self, Self::Number(modulus))
    }

    pub fn times(self, factor: i64) -> Self {
        if factor == 1 { self } else { Self::binary(Binary::Mul, Self::Number(factor), self) }
    }

    /// This term plus a constant, which joins one that the term ends in.
    pub fn plus(self, offset: i64) -> Self {
        if let Self::Binary(op @ (Binary::Add | Binary::Sub), rest, last) = &self
            && let Self::Number(last) = **last
        {
            return (**rest).clone().plus(offset + if *op == Binary::Add { last } else { -last });
        }
        match (self, offset) {
            (Self::Number(n), _) => Self::Number(n + offset),
            (term, 0) => term,
            (term, 1..) => Self::binary(Binary::Add, term, Self::Number(offset)),
            (term, _) => Self::binary(Binary::Sub, term, Self::Number(-offset)),
        }
    }

    /// That the term has one of these ascending values.
    pub fn among(self, values: Vec<i64>) -> Self {
        match values[..] {
            [] => Self::Truth(false),
            [only] => self.equals(only),
            _ => Self::Among(Arc::new(self), values, true),
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Truth(true), only) | (only, Self::Truth(true)) => only,
            (Self::Truth(false), _) | (_, Self::Truth(false)) => Self::Truth(false),
            (first, second) => {
                let parts = |term| if let Self::All(parts) = term { parts } else { vec![term] };
                Self::All([parts(first), parts(second)].concat())
            }
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }

    /// The opposite of a condition, written without `not`.
    pub fn negated(&self) -> Self {
        use CompareOp::*;
        match self {
            Self::Truth(truth) => Self::Truth(!truth),
            Self::Compare(op @ (Eq | Ne), left, right) if left.is_parity() && right.is_bit() => {
                let other = Self::Number(i64::from(**right == Self::Number(0)));
                Self::Compare(*op, left.clone(), Arc::new(other))
            }
            Self::Compare(op, left, right) => {
                Self::Compare([Ne, Eq, Ge, Gt, Le, Lt][*op as usize], left.clone(), right.clone())
            }
            Self::Among(term, values, inside) => Self::Among(term.clone(), values.clone(), !inside),
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
            Self::If(test, then, otherwise) => {
                Self::If(test.clone(), Arc::new(then.negated()), Arc::new(otherwise.negated()))
            }
            number => Self::compare(Eq, number.clone(), Self::Number(0)),
        }
    }

    /// Whether it has no division and calls no function but `min` and `max`.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Column(_) | Self::Number(_) => true,
            Self::Binary(Binary::Div | Binary::Rem | Binary::Gcd, ..) => false,
            Self::Binary(_, left, right) => left.is_plain() && right.is_plain(),
            _ => false,
        }
    }

    /// Whether it takes a quotient or a remainder outside all function calls.
    pub fn divides(&self) -> bool {
        match self {
            Self::Binary(op, left, right) => {
                matches!(op, Binary::Div | Binary::Rem) || left.divides() || right.divides()
            }
            _ => false,
        }
    }

    /// Whether it divides by something that varies a term that does so too.
    pub fn has_two_divisors(&self) -> bool {
        self.division_depth() > 1
    }

    fn division_depth(&self) -> usize {
        let deepest =
            |parts: &[&Self]| parts.iter().map(|part| part.division_depth()).max().unwrap_or(0);
        match self {
            Self::Column(_) | Self::Number(_) | Self::Truth(_) => 0,
            Self::Binary(Binary::Div | Binary::Rem, term, by) => {
                term.division_depth() + usize::from(!matches!(**by, Self::Number(_)))
            }
            Self::Unary(_, term) | Self::Lookup(_, term) | Self::Among(term, ..) => {
                term.division_depth()
            }
            Self::Binary(_, a, b) | Self::Compare(_, a, b) => deepest(&[a, b]),
            Self::If(test, then, otherwise) => deepest(&[test, then, otherwise]),
            Self::All(parts) | Self::Any(parts) => deepest(&Vec::from_iter(parts)),
        }
    }

    /// The same term with the constants of each sum gathered at its end.
    pub fn tidied(&self) -> Self {
        let inner = |term: &Self| Arc::new(term.tidied());
        match self {
            Self::Binary(Binary::Add | Binary::Sub, ..) => {
                let (mut summands, mut constant) = (Vec::new(), 0);
                self.gather(true, &mut summands, &mut constant);
                summands.sort_by_key(|&(is_added, _)| !is_added);
                let starts_with_constant = !summands.first().is_some_and(|&(is_added, _)| is_added);
                let start = if starts_with_constant {
                    Self::Number(std::mem::take(&mut constant))
                } else {
                    summands.remove(0).1
                };
                let join = |sum, (is_added, term)| {
                    Self::binary(if is_added { Binary::Add } else { Binary::Sub }, sum, term)
                };
                summands.into_iter().fold(start, join).plus(constant)
            }
            Self::Unary(op, term) => Self::Unary(*op, inner(term)),
            Self::Binary(op, left, right) => Self::Binary(*op, inner(left), inner(right)),
            Self::Lookup(items, index) => Self::Lookup(items.clone(), inner(index)),
            Self::Compare(op, left, right) => Self::Compare(*op, inner(left), inner(right)),
            Self::Among(term, values, inside) => Self::Among(inner(term), values.clone(), *inside),
            Self::All(parts) => Self::All(parts.iter().map(Self::tidied).collect()),
            Self::Any(parts) => Self::Any(parts.iter().map(Self::tidied).collect()),
            Self::If(test, then, otherwise) => Self::If(inner(test), inner(then), inner(otherwise)),
            Self::Column(_) | Self::Number(_) | Self::Truth(_) => self.clone(),
        }
    }

    fn gather(&self, is_added: bool, summands: &mut Vec<(bool, Self)>, constant: &mut i64) {
        match self {
            Self::Binary(op @ (Binary::Add | Binary::Sub), left, right) => {
                left.gather(is_added, summands, constant);
                right.gather(is_added == (*op == Binary::Add), summands, constant);
            }
            Self::Number(n) => *constant += if is_added { *n } else { -n },
            other => summands.push((is_added, other.tidied())),
        }
    }

    /// The operands of a chain of one operator.
    pub fn operands(&self, op: Binary) -> Vec<&Self> {
        match self {
            Self::Binary(inner, left, right) if *inner == op => {
                [left.operands(op), right.operands(op)].concat()
            }
            _ => vec![self],
        }
    }

    /// `self == value`. Of a sum, least or greatest of parities, that says something of each.
    pub fn equals(self, value: i64) -> Self {
        if let (Self::Binary(Binary::Gap | Binary::Sub, left, right), 0) = (&self, value) {
            return Self::Compare(CompareOp::Eq, left.clone(), right.clone());
        }
        if let Self::Binary(op, ..) = self
            && let parts = self.operands(op)
            && parts.iter().all(|part| part.is_parity())
        {
            let all = |bit| Self::All(parts.iter().map(|&part| part.clone().equals(bit)).collect());
            match (op, value) {
                (Binary::Add | Binary::Max | Binary::Or, 0) => return all(0),
                (Binary::Max | Binary::Or, 1) => return all(0).negated(),
                (Binary::Min | Binary::And | Binary::Mul, 0) => return all(1).negated(),
                (Binary::Min | Binary::And | Binary::Mul, 1) => return all(1),
                (Binary::Add, _) if value == parts.len() as i64 => return all(1),
                _ => {}
            }
        }
        Self::compare(CompareOp::Eq, self, Self::Number(value))
    }

    fn is_parity(&self) -> bool {
        matches!(self, Self::Binary(Binary::Rem, _, modulus) if **modulus == Self::Number(2))
    }

    fn is_bit(&self) -> bool {
        matches!(self, Self::Number(0 | 1))
    }

    /// `if test then then else otherwise`, in the plainest words.
    pub fn choice(test: Self, then: Self, otherwise: Self) -> Self {
        let is_choice = |term: &Self| matches!(term, Self::If(..));
        match (then, otherwise) {
            (then, otherwise) if then == otherwise => then,
            (Self::Truth(true), otherwise) => test.or(otherwise),
            (Self::Truth(false), otherwise) => test.negated().and(otherwise),
            (then, otherwise @ Self::Truth(_)) => Self::choice(test.negated(), otherwise, then),
            (then, otherwise) => {
                let is_denial = matches!(test, Self::Compare(CompareOp::Ne, ..));
                let turn = !is_choice(&otherwise) && (is_choice(&then) || is_denial);
                let (test, then, otherwise) =
                    if turn { (test.negated(), otherwise, then) } else { (test, then, otherwise) };
                Self::If(Arc::new(test), Arc::new(then), Arc::new(otherwise))
            }
        }
    }

    /// `None` where the language gives an error, or a value would not fit.
    pub fn eval(&self, point: &impl Fn(usize) -> i64) -> Option<i64> {
        match self {
            Self::Column(at) => Some(point(*at)),
            Self::Number(n) => Some(*n),
            Self::Truth(truth) => Some(i64::from(*truth)),
            Self::Unary(op, inner) => op.apply(inner.eval(point)?),
            Self::Binary(op, left, right) => op.apply(left.eval(point)?, right.eval(point)?),
            Self::Lookup(items, index) => {
                items.get(usize::try_from(index.eval(point)?).ok()?).copied()
            }
            Self::Compare(op, left, right) => {
                Some(op.holds(left.eval(point)?.cmp(&right.eval(point)?)).into())
            }
            Self::Among(term, values, inside) => {
                Some((values.contains(&term.eval(point)?) == *inside).into())
            }
            Self::All(parts) => {
                parts.iter().map(|part| part.eval(point)).find(|v| *v != Some(1)).unwrap_or(Some(1))
            }
            Self::Any(parts) => {
                parts.iter().map(|part| part.eval(point)).find(|v| *v != Some(0)).unwrap_or(Some(0))
            }
            Self::If(test, then, otherwise) => {
                if test.eval(point)? == 1 { then } else { otherwise }.eval(point)
            }
        }
    }

    /// An arithmetic term with one column put in the place of another.
    pub fn renamed(&self, from: usize, to: usize) -> Self {
        let inner = |term: &Self| Arc::new(term.renamed(from, to));
        match self {
            Self::Column(at) if *at == from => Self::Column(to),
            Self::Unary(op, term) => Self::Unary(*op, inner(term)),
            Self::Binary(op, left, right) => Self::Binary(*op, inner(left), inner(right)),
            other => other.clone(),
        }
    }
}

/// A term, and how hard it is to read.
#[derive(Clone, Debug)]
pub struct Priced {
    pub term: TableExpr,
    pub cost: u32,
}

/// The cost of writing a constant: nothing for 0, then one for each doubling.
pub fn number_cost(n: i64) -> u32 {
    64 - n.unsigned_abs().leading_zeros()
}

/// The cheapest term offered so far, under a limit that falls with each one taken.
pub struct Cheapest {
    pub limit: u32,
    pub best: Option<Priced>,
}

impl Cheapest {
    pub fn below(limit: u32) -> Self {
        Self { limit, best: None }
    }

    pub fn offer(&mut self, cost: u32, term: impl FnOnce() -> TableExpr) {
        if cost < self.limit {
            (self.limit, self.best) = (cost, Some(Priced { term: term(), cost }));
        }
    }

    pub fn consider(&mut self, found: Option<Priced>) {
        if let Some(Priced { term, cost }) = found {
            self.offer(cost, || term);
        }
    }
}
