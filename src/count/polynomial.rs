//! A weight as a polynomial in numbers that automata can follow.

use super::frame::Frame;
use super::residues::{is_small, remainder};
use crate::automata::{DigitSum, Formula, Weights};
use crate::error::{Error, Result};
use crate::exact::{Fraction, Int};
use crate::prove::symbolic::{Model, Piecewise};
use crate::rules::{ArithOp, Expr, ExprKind};

const MOST_PRODUCTS: usize = 1024;
/// How many products of lower powers one product may have.
const MOST_MOMENTS: usize = 512;

/// Where the guard holds, the coefficient times these powers. Elsewhere, 0.
#[derive(Clone)]
pub struct Product {
    guard: Formula,
    coefficient: Fraction,
    powers: Vec<(Piecewise, usize)>,
}

fn too_high() -> Error {
    Error::out_of_reach("the sum's degree is too high")
}

/// Products that add up to the expression, and where it fails.
pub fn expand(model: &mut Model, expr: &Expr) -> Result<(Vec<Product>, Formula)> {
    let refusal = match model.attempt(expr) {
        Ok((value, fails)) => return Ok((vec![value.term()?.into()], fails)),
        Err(refusal) => refusal,
    };
    match &expr.kind {
        ExprKind::Negate(inner) => {
            expand(model, inner).map(|(inner, fails)| (negated(inner), fails))
        }
        ExprKind::Arith(op @ (ArithOp::Add | ArithOp::Sub | ArithOp::Mul), left, right) => {
            let ((left, left_fails), (right, right_fails)) =
                (expand(model, left)?, expand(model, right)?);
            let products = match op {
                ArithOp::Add => [left, right].concat(),
                ArithOp::Sub => [left, negated(right)].concat(),
                _ => multiplied(&left, &right)?,
            };
            Ok((products, left_fails | right_fails))
        }
        ExprKind::Arith(ArithOp::Pow, base, exponent) => {
            let (exponent, exponent_fails) = model.attempt(exponent)?;
            let exponent = exponent.term()?.as_constant().and_then(|n| u8::try_from(n).ok());
            let (exponent, (base, fails)) = (exponent.ok_or(refusal)?, expand(model, base)?);
            Ok((raised(&base, exponent.into())?, fails | exponent_fails))
        }
        // Rounding down is exact division, once the remainder is taken away.
        ExprKind::Arith(ArithOp::Div, number, divisor) if is_small(divisor) => {
            let (whole, fails) = expand(model, number)?;
            let (rest, _) = model.attempt(&remainder(number, divisor))?;
            let mut products = [whole, negated(vec![rest.term()?.into()])].concat();
            let divisor = Product::from(model.attempt(divisor)?.0.term()?).coefficient;
            products.iter_mut().for_each(|each| each.coefficient /= &divisor);
            Ok((products, fails))
        }
        ExprKind::If(condition, then, otherwise) => {
            let (condition, mut fails) = model.attempt(condition)?;
            let (condition, mut products) = (condition.formula()?, Vec::new());
            for (guard, branch) in [(!&condition, otherwise), (condition, then)] {
                let (inner, inner_fails) = expand(model, branch)?;
                fails = fails | (&guard & inner_fails);
                products.extend(
                    inner.into_iter().map(|each| Product { guard: &guard & each.guard, ..each }),
                );
            }
            Ok((products, fails))
        }
        _ => Err(refusal),
    }
}

fn negated(products: Vec<Product>) -> Vec<Product> {
    products.into_iter().map(|each| Product { coefficient: -each.coefficient, ..each }).collect()
}

fn multiplied(left: &[Product], right: &[Product]) -> Result<Vec<Product>> {
    if left.len() * right.len() > MOST_PRODUCTS {
        return Err(too_high());
    }
    let both = |a: &Product, b: &Product| Product {
        guard: &a.guard & &b.guard,
        coefficient: &a.coefficient * &b.coefficient,
        powers: [&a.powers[..], &b.powers].concat(),
    };
    Ok(left.iter().flat_map(|a| right.iter().map(move |b| both(a, b))).collect())
}

fn raised(base: &[Product], exponent: usize) -> Result<Vec<Product>> {
    match base {
        [only]
            if exponent > 0
                && only.powers.iter().all(|(_, inner)| inner * exponent < MOST_MOMENTS) =>
        {
            let powers = only.powers.iter().map(|(term, inner)| (term.clone(), inner * exponent));
            let coefficient =
                (0..exponent).fold(Fraction::ONE, |power, _| power * &only.coefficient);
            Ok(vec![Product { guard: only.guard.clone(), coefficient, powers: powers.collect() }])
        }
        _ => (0..exponent)
            .try_fold(vec![Piecewise::from(1).into()], |power, _| multiplied(&power, base)),
    }
}

impl From<Piecewise> for Product {
    fn from(term: Piecewise) -> Self {
        match term.as_constant() {
            Some(constant) => Self {
                guard: true.into(),
                coefficient: constant.clone().into(),
                powers: Vec::new(),
            },
            None => {
                Self { guard: true.into(), coefficient: Fraction::ONE, powers: vec![(term, 1)] }
            }
        }
    }
}

impl Product {
    /// The sum over the weighted tuples, or `None` if the window is too short.
    ///
    /// One case of each term applies to a tuple, with one value for its bound variables. So those
    /// may be counted as further tracks, and they all fit exactly when no tuple goes missing.
    pub(super) fn sum(&self, frame: &mut Frame<'_>, weights: &Weights) -> Result<Option<Fraction>> {
        let moments = self
            .powers
            .iter()
            .fold(1, |size: usize, (_, exponent)| size.saturating_mul(exponent + 1));
        if moments > MOST_MOMENTS {
            return Err(too_high());
        }
        let whole = frame.narrow(weights, &[], &self.guard)?;
        let (mut missing, mut total) = (frame.window.count(&whole)?, Int::ZERO);
        let mut pending = vec![(whole, Vec::<(DigitSum, usize)>::new())];
        while let Some((weights, factors)) = pending.pop() {
            let Some((term, exponent)) = self.powers.get(factors.len()) else {
                let (count, sum) = frame.window.moment(&weights, &factors)?;
                missing -= count;
                total += sum;
                continue;
            };
            for case in &term.cases {
                let chosen = frame.narrow(&weights, &case.bound, &case.guard)?;
                if !chosen.is_empty() {
                    let factor = (frame.model.algebra().digit_sum(&case.item)?, *exponent);
                    pending.push((chosen, [&factors[..], &[factor]].concat()));
                }
            }
        }
        Ok(missing.is_zero().then(|| Fraction::from(total) * &self.coefficient))
    }
}
