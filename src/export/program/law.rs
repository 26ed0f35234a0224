//! A law as a function.

use super::arguments::Function;
use super::{Exported, Returns};
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::exact::{Int, Interval};
use crate::export::code::{self, Language};
use crate::export::comment::{contract, heading};
use crate::export::translate::{Code, Shape};
use crate::export::{Request, formula};
use crate::prove::Law;
use crate::rules::{ArithOp, Claim, CompareOp, ExprKind, Outcome, Quantity, Statement, Type};

/// A law of integers is one expression if it can be. Any other claim is translated with its loops.
pub fn function(
    law: &Law,
    request: &Request,
    language: Language,
    budget: &Budget,
) -> Result<Exported> {
    let scope = &request.scope;
    let law = law.covering(scope, request.quantity).ok_or_else(|| {
        Error::out_of_reach("the law that was found does not cover all these positions")
    })?;
    let is_scalar = |at: usize| matches!(scope.rules.variable(at).ty, Type::Int | Type::Bool);
    let claims = formula::claims(&law.form).unwrap_or_else(|| law.form.claims());
    let is_of_scalars = scope.free().into_iter().all(is_scalar);
    if claims.is_empty() || is_of_scalars && claims.iter().all(|claim| may_unroll(law, claim)) {
        match code::source(law, request, language, budget) {
            Ok(exported) => return Ok(exported),
            Err(error)
                if error.kind() == ErrorKind::OutOfReach
                    && claims.iter().copied().any(has_loops) => {}
            Err(error) => return Err(code::advised(error, law, request, language, budget)),
        }
    }
    let mut function = Function::new(request, language, budget)?;
    let (value, returns) = claimed(&claims, request, &mut function)?;
    let mut heading = heading(law, scope);
    heading.extend(contract(request, Some(law), &function.names, function.limit, &returns));
    Ok(Exported { heading, ..function.finish(request, returns, &value) })
}

/// Whether it is worth a try to write the claim as one expression. The prover has unrolled the
/// recursion of a proved claim, and any other may be far too deep for that.
fn may_unroll(law: &Law, claim: &Claim) -> bool {
    let recurses = claim.formula().contains(|kind| matches!(kind, ExprKind::Recurse(_)));
    !is_ratio(claim) && (law.proof().is_some() || !recurses)
}

fn has_loops(claim: &Claim) -> bool {
    claim.formula().contains(|kind| match kind {
        ExprKind::Builtin(function, _) => {
            function.growth().is_none() && !matches!(function.name(), "min" | "max")
        }
        _ => matches!(kind, ExprKind::Range(..) | ExprKind::Recurse(_)),
    })
}

fn claimed(
    claims: &[&Claim],
    request: &Request,
    function: &mut Function,
) -> Result<(Code, Returns)> {
    let body = &mut function.body;
    let language = body.language;
    let value = body.expression(claims[0].formula())?;
    if is_ratio(claims[0]) {
        return ratio(request, function, value);
    }
    Ok(match (&claims[0].statement, claims.get(1)) {
        (_, Some(win)) => {
            let outcome = body.choose(&value, &mut |_| Ok(language.small(-1)), &mut |body| {
                let wins = body.expression(win.formula())?;
                body.counted(wins)
            })?;
            (outcome, Returns::Outcome)
        }
        (Statement::Iff(Outcome::Lose, _), None) => (body.not(&value), Returns::Wins),
        (Statement::Iff(..), None) => (value, Returns::Wins),
        _ if request.quantity == Quantity::Outcome => {
            (body.compare(CompareOp::Ne, value, language.small(0))?, Returns::Wins)
        }
        _ => reduced(request, function, value)?,
    })
}

fn is_ratio(claim: &Claim) -> bool {
    matches!(claim.formula().ty, Type::Tuple(_))
}

/// The pair of a numerator and a denominator as a fraction, or in floating point.
fn ratio(request: &Request, function: &mut Function, pair: Code) -> Result<(Code, Returns)> {
    let body = &mut function.body;
    let pair = body.named("ratio", pair);
    let [p, q] = [0, 1].map(|at| body.field(&pair, at).text.text);
    let quotient = body.language.pick(
        format!("static_cast<double>({p}) / static_cast<double>({q})"),
        format!("Fraction({p}, {q})"),
        format!("({p}) as f64 / ({q}) as f64"),
    );
    match (&request.modulus, body.language) {
        (None, _) => Ok((Code::atom(quotient, Shape::Never), Returns::Real)),
        (Some(modulus), Language::Python) => {
            let range = Interval::between(0, modulus - Int::ONE);
            let residue =
                Code::atom(format!("residue({quotient}, {modulus})"), Shape::Int(range.clone()));
            Ok((residue, Returns::Integer(range)))
        }
        (Some(_), _) => {
            Err(Error::out_of_reach("a `ratio` is exported with a modulus only to Python")
                .advise(Advice::Python))
        }
    }
}

/// An integer to return, modulo the request's modulus.
pub fn reduced(request: &Request, function: &mut Function, value: Code) -> Result<(Code, Returns)> {
    let body = &mut function.body;
    let value = match &request.modulus {
        Some(modulus) => {
            body.arith(ArithOp::Rem, value, body.language.integer(modulus.clone())?)?
        }
        None => value,
    };
    let returns = Returns::Integer(value.range());
    Ok((value, returns))
}
