//! Linear forms with integer coefficients, over variables that are natural numbers.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use crate::exact::Int;
use crate::exact::integer::gcd;

/// A variable that ranges over the natural numbers, and so a track of an automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

/// Values of variables. One that is missing counts as 0.
pub type Assignment = BTreeMap<Var, Int>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// No coefficient is zero.
    terms: BTreeMap<Var, Int>,
    constant: Int,
}

impl Linear {
    pub fn new(terms: impl IntoIterator<Item = (Var, Int)>, constant: Int) -> Self {
        let mut sum = BTreeMap::<Var, Int>::new();
        for (var, coefficient) in terms {
            *sum.entry(var).or_default() += coefficient;
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Self { terms: sum, constant }
    }

    /// The variables in ascending order, each with its coefficient.
    pub fn terms(&self) -> impl Iterator<Item = (Var, &Int)> {
        self.terms.iter().map(|(var, coefficient)| (*var, coefficient))
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms.keys().copied()
    }

    pub fn coefficient(&self, var: Var) -> Int {
        self.terms.get(&var).cloned().unwrap_or_default()
    }

    pub fn constant(&self) -> &Int {
        &self.constant
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        self.vars().next().filter(|&var| *self == var.into())
    }

    /// The greatest common divisor of the coefficients; 0 if there are none.
    pub fn content(&self) -> Int {
        self.terms.values().fold(Int::ZERO, |common, coefficient| gcd(&common, coefficient))
    }

    /// The form with each coefficient changed, and another constant.
    pub fn map(&self, change: impl Fn(Var, &Int) -> Int, constant: Int) -> Self {
        Self::new(self.terms().map(|(var, coefficient)| (var, change(var, coefficient))), constant)
    }

    /// The terms whose variable passes the test, without the constant.
    pub fn only(&self, keep: impl Fn(Var) -> bool) -> Self {
        self.map(|var, old| if keep(var) { old.clone() } else { Int::ZERO }, Int::ZERO)
    }

    /// Whether the signs alone show that the form is never negative.
    pub fn is_natural(&self) -> bool {
        self.terms.values().chain([&self.constant]).all(|n| *n >= Int::ZERO)
    }

    pub fn value(&self, at: &Assignment) -> Int {
        let known = self.terms().filter_map(|(var, factor)| Some(factor * at.get(&var)?));
        known.fold(self.constant.clone(), Int::add)
    }
}

impl From<Var> for Linear {
    fn from(var: Var) -> Self {
        Self::new([(var, Int::ONE)], Int::ZERO)
    }
}

impl From<Int> for Linear {
    fn from(constant: Int) -> Self {
        Self::new([], constant)
    }
}

impl From<i32> for Linear {
    fn from(constant: i32) -> Self {
        Int::from(constant).into()
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        Self::new(self.terms.into_iter().chain(other.terms), self.constant + other.constant)
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        &self * &Int::NEG_ONE
    }
}

impl Mul<&Int> for &Linear {
    type Output = Linear;

    fn mul(self, factor: &Int) -> Linear {
        self.map(|_, coefficient| coefficient * factor, &self.constant * factor)
    }
}
