//! The closed form of a linear recurrence whose characteristic roots are all rational.

use std::fmt;

use dashu_base::Abs;

use super::integer::{bit_length, is_negative, isqrt};
use super::linear::{Row, solve};
use super::modular::{clear_denominators, ratio};
use super::recurrence::Recurrence;
use super::{Fraction, Int};
use crate::budget::{Budget, Ticker};
use crate::error::Result;

/// A factor, a power of the index, and a root.
type IntegerTerm = (Int, usize, Int);

/// Nobody reads a formula with more terms than this.
const MOST_TERMS: usize = 64;

/// A sum of terms `factor · n^power · root^n`.
#[derive(Clone, Debug, PartialEq)]
pub struct ClosedForm {
    /// The fastest growing first.
    terms: Vec<Term>,
    /// The least n for which it holds.
    pub from: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    factor: Fraction,
    power: usize,
    root: Fraction,
}

impl Term {
    fn at(&self, n: usize) -> Fraction {
        &self.factor * self.root.pow(n as _) * Int::from(n).pow(self.power)
    }
}

impl Recurrence {
    /// The closed form in n, where the sequence's first term is that of n = `first`.
    ///
    /// A root r of multiplicity m gives the solutions `n^k · r^n` for k < m. These span all
    /// solutions, so the sum that matches the initial terms matches all.
    pub fn closed_form(&self, first: usize, budget: &Budget) -> Result<Option<ClosedForm>> {
        // Each root 0 only exempts one more initial term.
        let exempt = self.coefficients.iter().rev().take_while(|c| c.is_zero()).count();
        if self.order() - exempt > MOST_TERMS {
            return Ok(None);
        }
        let (coefficients, scale) = self.over_integers();
        let coefficients = &coefficients[..self.order() - exempt];
        let Some(mut roots) = integer_roots(coefficients, &mut budget.ticker())? else {
            return Ok(None);
        };
        roots.sort_by_key(|root| (root.abs(), root.clone()));
        let mut terms = Vec::new();
        for same in roots.chunk_by(|a, b| a == b).rev() {
            let root = ratio(same[0].clone(), scale.clone());
            let term = |power| Term { factor: Fraction::ONE, power, root: root.clone() };
            terms.extend((0..same.len()).rev().map(term));
        }
        let from = first + exempt;
        let equation = |(n, value): (usize, &Fraction)| {
            let sides: Vec<_> =
                terms.iter().map(|term| term.at(n)).chain([value.clone()]).collect();
            let (mut sides, _) = clear_denominators(&sides);
            let right = sides.pop().unwrap_or_default();
            (sides.into_iter().enumerate().collect::<Row>(), right)
        };
        let (rows, right): (Vec<_>, Vec<_>) =
            (from..).zip(&self.initial[exempt..]).map(equation).unzip();
        let Some(solution) = solve(&rows, &right, budget)? else { return Ok(None) };
        terms.iter_mut().zip(solution.fractions()).for_each(|(term, factor)| term.factor = factor);
        terms.retain(|term| !term.factor.is_zero());
        Ok(Some(ClosedForm { terms, from }))
    }
}

/// The roots of `x^d - c1·x^(d-1) - ... - cd`, if all are integers.
///
/// With all roots real, their squares add up to `c1² + 2·c2`, and a Newton step from above the
/// largest root covers at least 1/d of the way to it and never passes it, even rounded up.
fn integer_roots(coefficients: &[Int], ticker: &mut Ticker) -> Result<Option<Vec<Int>>> {
    let coefficient = |at: usize| coefficients.get(at).cloned().unwrap_or_default();
    let mut guess = isqrt(&(coefficient(0).pow(2) + coefficient(1) * 2));
    let mut polynomial: Vec<Int> = coefficients.iter().map(|c| -c).collect();
    let most_steps = polynomial.len() * (bit_length(&guess) + 2);
    let (mut roots, mut steps) = (Vec::new(), 0);
    while !polynomial.is_empty() {
        ticker.spend(polynomial.len() * (1 + bit_length(&guess) / 8))?;
        let (mut value, mut slope, mut quotient) = (Int::ONE, Int::ZERO, Vec::new());
        for entry in &polynomial {
            slope = slope * &guess + &value;
            value = value * &guess + entry;
            quotient.push(value.clone());
        }
        if value.is_zero() {
            roots.push(guess.clone());
            quotient.pop();
            (polynomial, steps) = (quotient, 0);
        } else if is_negative(&value) || slope <= Int::ZERO || steps > most_steps {
            return Ok(None);
        } else {
            guess -= (value - Int::ONE) / slope + Int::ONE;
            steps += 1;
        }
    }
    Ok(Some(roots))
}

impl ClosedForm {
    /// The terms on integers, and what their sum is to be divided by. `None` if a root is not an integer.
    pub fn over_integers(&self) -> Option<(Vec<IntegerTerm>, Int)> {
        let factors: Vec<_> = self.terms.iter().map(|term| term.factor.clone()).collect();
        let (factors, divisor) = clear_denominators(&factors);
        let summand = |(factor, term): (Int, &Term)| {
            term.root.is_int().then(|| (factor, term.power, term.root.numerator().clone()))
        };
        Some((factors.into_iter().zip(&self.terms).map(summand).collect::<Option<_>>()?, divisor))
    }

    /// As in `2**n - 1` or `(n**2 + n) / 2`.
    pub fn formula(&self, n: &str) -> String {
        let factors: Vec<_> = self.terms.iter().map(|term| term.factor.clone()).collect();
        let (factors, divisor) = clear_denominators(&factors);
        let summand = |(factor, term): (Int, &Term)| {
            let power = match term.power {
                0 => None,
                1 => Some(n.to_owned()),
                power => Some(format!("{n}**{power}")),
            };
            let growth = match &term.root {
                root if root.is_one() => None,
                root if root.is_int() && *root > Fraction::ZERO => Some(format!("{root}**{n}")),
                root => Some(format!("({root})**{n}")),
            };
            (factor.into(), power.into_iter().chain(growth).collect::<Vec<_>>().join(" * "))
        };
        let sum = linear_combination(factors.into_iter().zip(&self.terms).map(summand), " * ");
        match self.terms.len() {
            _ if divisor.is_one() => sum,
            1 => format!("{sum} / {divisor}"),
            _ => format!("({sum}) / {divisor}"),
        }
    }
}

/// The formula in `n`, and where it starts to hold if that is not 0.
impl fmt::Display for ClosedForm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.formula("n"))?;
        if self.from > 0 { write!(out, " for n >= {}", self.from) } else { Ok(()) }
    }
}

/// Writes a sum of factors times things, as people do. An empty thing stands for 1.
pub fn linear_combination(
    summands: impl IntoIterator<Item = (Fraction, String)>,
    times: &str,
) -> String {
    let mut sum = String::new();
    for (factor, thing) in summands.into_iter().filter(|(factor, _)| !factor.is_zero()) {
        let signs = if sum.is_empty() { ["", "-"] } else { [" + ", " - "] };
        sum += signs[usize::from(is_negative(factor.numerator()))];
        sum += &match factor.abs() {
            size if thing.is_empty() => size.to_string(),
            size if size.is_one() => thing,
            size => format!("{size}{times}{thing}"),
        };
    }
    if sum.is_empty() { "0".to_owned() } else { sum }
}
