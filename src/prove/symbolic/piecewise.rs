//! Integers that are linear piece by piece.

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, CASES, Number, few, refuse};
use crate::automata::{Formula, Linear, Test, Var};
use crate::error::{ErrorKind, Result};
use crate::exact::Int;
use crate::rules::{ArithOp, CompareOp, operations};

/// A term with more cases gets a variable of its own, so that sums do not multiply their cases.
const UNNAMED_CASES: usize = 12;

/// The item, for all values of the `bound` variables that pass the guard.
#[derive(Clone, Debug)]
pub struct Guarded<T> {
    pub bound: Vec<Var>,
    pub guard: Formula,
    pub item: T,
}

impl<T> Guarded<T> {
    pub fn always(item: T) -> Self {
        Self { bound: Vec::new(), guard: true.into(), item }
    }

    /// That the formula holds for some binding that passes the guard.
    pub fn some(&self, formula: Formula) -> Formula {
        (&self.guard & formula).exists(&self.bound)
    }

    /// The inner item under both guards.
    pub fn around<U>(&self, inner: Guarded<U>) -> Guarded<U> {
        let mut bound = self.bound.clone();
        bound.extend(inner.bound.iter().filter(|var| !self.bound.contains(var)));
        Guarded { bound, guard: &self.guard & inner.guard, item: inner.item }
    }

    pub fn with<U>(&self, item: U) -> Guarded<U> {
        Guarded { bound: self.bound.clone(), guard: self.guard.clone(), item }
    }

    pub fn when(mut self, condition: &Formula) -> Self {
        self.guard = condition & self.guard;
        self
    }
}

/// Unless evaluation has failed, exactly one case applies, with one value for its bound variables.
/// Terms that share a bound variable therefore agree on its value.
#[derive(Clone, Debug, Default)]
pub struct Piecewise {
    pub cases: Vec<Guarded<Number>>,
}

impl<T: Into<Number>> From<T> for Piecewise {
    fn from(number: T) -> Self {
        Self { cases: vec![Guarded::always(number.into())] }
    }
}

impl Piecewise {
    /// The guards must exclude each other.
    pub fn by_cases(cases: impl IntoIterator<Item = (Formula, Piecewise)>) -> Self {
        let guarded = |(guard, term): (Formula, Piecewise)| {
            term.cases.into_iter().map(move |case| case.when(&guard))
        };
        Self {
            cases: cases.into_iter().flat_map(guarded).filter(|c| !c.guard.is_false()).collect(),
        }
    }

    pub fn choose(
        condition: &Formula,
        then: impl Into<Piecewise>,
        otherwise: impl Into<Piecewise>,
    ) -> Self {
        Self::by_cases([(condition.clone(), then.into()), (!condition, otherwise.into())])
    }

    /// The number, where the guard gives `bound` their one value.
    pub(super) fn defined(bound: Vec<Var>, guard: Formula, number: impl Into<Number>) -> Self {
        Self { cases: vec![Guarded { bound, guard, item: number.into() }] }
    }

    pub fn as_number(&self) -> Option<&Number> {
        match &self.cases[..] {
            [only] if only.bound.is_empty() && only.guard.as_constant() == Some(true) => {
                Some(&only.item)
            }
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.as_number()?.as_constant()
    }

    pub fn map(&self, change: impl Fn(&Number) -> Number) -> Self {
        Self { cases: self.cases.iter().map(|case| case.with(change(&case.item))).collect() }
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.cases.iter().map(|case| &case.item)
    }

    /// That the term's value has a property.
    pub fn holds(&self, property: impl Fn(&Number) -> Result<Formula>) -> Result<Formula> {
        let cases = self.cases.iter().map(|case| Ok(case.some(property(&case.item)?)));
        Ok(Formula::any(cases.collect::<Result<Vec<_>>>()?))
    }

    /// The same term with one case for each constant value.
    pub(super) fn merged(self) -> Self {
        let (mut cases, mut guards) = (Vec::new(), FxHashMap::<Number, Vec<Formula>>::default());
        for case in self.cases.into_iter().filter(|case| !case.guard.is_false()) {
            match case.item.as_constant() {
                Some(_) => {
                    guards.entry(case.item).or_default().push(case.guard.exists(&case.bound))
                }
                None => cases.push(case),
            }
        }
        let constant = |(item, guards)| Guarded::always(item).when(&Formula::any(guards));
        cases.extend(guards.into_iter().map(constant));
        Self { cases }
    }
}

impl Algebra {
    /// The operation applied to the term's value.
    pub fn then(
        &mut self,
        term: &Piecewise,
        mut operation: impl FnMut(&mut Self, &Number) -> Result<Piecewise>,
    ) -> Result<Piecewise> {
        let mut cases = Vec::new();
        for case in &term.cases {
            cases.extend(operation(self, &case.item)?.cases.into_iter().map(|c| case.around(c)));
            if cases.len() > 16 * CASES {
                return refuse("it has too many cases");
            }
        }
        let term = Piecewise { cases }.merged();
        let varying = term.numbers().filter(|number| number.as_constant().is_none()).count();
        if varying > UNNAMED_CASES { Ok(self.named(&term).unwrap_or(term)) } else { Ok(term) }
    }

    pub fn both(
        &mut self,
        left: &Piecewise,
        right: &Piecewise,
        mut operation: impl FnMut(&mut Self, &Number, &Number) -> Result<Piecewise>,
    ) -> Result<Piecewise> {
        self.then(left, |this, a| this.then(right, |this, b| operation(this, a, b)))
    }

    fn named(&mut self, term: &Piecewise) -> Result<Piecewise> {
        let name = self.unknown_between(term, term)?;
        let equal = self.compare(CompareOp::Eq, term, &name.term())?;
        Ok(Piecewise::defined(name.tracks(), &name.domain & equal, name.value))
    }

    pub fn compare(&self, op: CompareOp, left: &Piecewise, right: &Piecewise) -> Result<Formula> {
        left.holds(|a| {
            right.holds(|b| match op {
                CompareOp::Eq => self.test(&(a - b), Test::Zero),
                CompareOp::Ne => Ok(!self.test(&(a - b), Test::Zero)?),
                CompareOp::Le => self.at_most(a, b),
                CompareOp::Lt => self.at_most(&a.plus(1), b),
                CompareOp::Ge => self.at_most(b, a),
                CompareOp::Gt => self.at_most(&b.plus(1), a),
            })
        })
    }

    pub fn is_negative(&self, term: &Piecewise) -> Result<Formula> {
        term.holds(|number| self.below_zero(number))
    }

    pub(super) fn below_zero(&self, number: &Number) -> Result<Formula> {
        if number.is_natural() { Ok(false.into()) } else { self.at_most(number, &(-1).into()) }
    }

    /// The smaller of two terms if `least`, and otherwise the larger.
    pub fn extreme(
        &mut self,
        least: bool,
        left: &Piecewise,
        right: &Piecewise,
    ) -> Result<Piecewise> {
        self.both(left, right, |this, a, b| {
            let (then, otherwise) = if least { (a, b) } else { (b, a) };
            Ok(Piecewise::choose(&this.at_most(a, b)?, then.clone(), otherwise.clone()))
        })
    }

    /// The sum of the terms, each times its weight.
    pub fn weighted<'a>(
        &mut self,
        terms: impl IntoIterator<Item = (i32, &'a Piecewise)>,
    ) -> Result<Piecewise> {
        terms.into_iter().filter(|(weight, _)| *weight != 0).try_fold(
            0.into(),
            |sum, (weight, term)| {
                self.both(&sum, term, |_, a, b| Ok((a + &b.times(&weight.into())).into()))
            },
        )
    }

    /// Where the operation would fail, the term has no case or an arbitrary one.
    pub fn arith(&mut self, op: ArithOp, left: &Piecewise, right: &Piecewise) -> Result<Piecewise> {
        self.both(left, right, |this, a, b| this.operate(op, a, b))
    }

    pub(super) fn operate(&mut self, op: ArithOp, a: &Number, b: &Number) -> Result<Piecewise> {
        use ArithOp::*;
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant()) {
            return unless_failed(operations::arith(op, a, b).map(Piecewise::from));
        }
        let direct = match op {
            Add => Ok((a + b).into()),
            Sub => Ok((a - b).into()),
            Mul => self.product(a, b).or_else(|_| self.product(b, a)).map(Piecewise::from),
            Div | Rem => self.divide(op, a, b),
            Pow => self.power(a, b),
            Shl | Shr => self.operate(Pow, &2.into(), b).and_then(|power| {
                self.arith(if op == Shl { Mul } else { Div }, &a.clone().into(), &power)
            }),
            BitAnd | BitOr | Xor => self.bitwise(op, a, b),
        };
        match (direct, self.spelt_out(b), self.spelt_out(a)) {
            (Err(error), ..) if self.wanted.is_some() => Err(error),
            (Err(_), Some(b), _) => self.arith(op, &a.clone().into(), &b),
            (Err(_), _, Some(a)) => self.arith(op, &a, &b.clone().into()),
            (direct, ..) => direct,
        }
    }

    /// A case for each value of a number that has several, but few.
    pub(super) fn spelt_out(&self, number: &Number) -> Option<Piecewise> {
        let form = self.linear(number).filter(|form| form.as_constant().is_none())?;
        let case = |value: Int| (Formula::equal(form.clone(), value.clone()), value.into());
        Some(Piecewise::by_cases(few(self.range(&form)?)?.into_iter().map(case)))
    }

    /// (j·D + c)·b is D·(j·b) + c·b.
    fn product(&self, a: &Number, b: &Number) -> Result<Number> {
        let split = self.linear(a).and_then(|form| self.in_divisors(&form));
        match (split, self.linear(b), a.as_constant()) {
            (Some((times, rest)), Some(b), _) => Ok(self.lifted(&(&b * &times), &b * &rest)),
            (_, _, Some(factor)) => Ok(b.times(factor)),
            _ => refuse("it multiplies two unknown numbers"),
        }
    }

    /// Some j != 0 and a small c for which the form is j·D + c.
    pub(super) fn in_divisors(&self, form: &Linear) -> Option<(Int, Int)> {
        let divisor = self.divisor.as_ref()?;
        let times = match divisor.terms().next() {
            Some((var, factor)) => form.coefficient(var) / factor,
            None if *form.constant() < Int::from(CASES) => return None,
            None => (form.constant() + (divisor.constant() >> 1)) / divisor.constant(),
        };
        let rest = (form.clone() - divisor * &times).as_constant()?.clone();
        (!times.is_zero()).then_some((times, rest))
    }
}

/// A term without cases in place of the user's error, which the evaluator accounts for.
pub(super) fn unless_failed(result: Result<Piecewise>) -> Result<Piecewise> {
    match result {
        Err(error) if error.kind() == ErrorKind::BadInput => Ok(Piecewise::default()),
        other => other,
    }
}
