//! Values that rise by one at ever longer intervals, such as at each triangular number.

use super::miss::{Found, Miss};
use super::verifier::{Critical, Verdict, Verifier};
use crate::budget::Budget;
use crate::law::Form;
use crate::prove::conjecture::Example;
use crate::rules::{Builtin, Claim, Domain, Expr, Quantity, Statement};

/// Three steps determine a parabola, and this many must lie on it.
const FEWEST_STEPS: usize = 6;

/// A formula with `isqrt`, if the places of the steps are a quadratic polynomial in their values.
pub fn guess(verifier: &mut Verifier, budget: &Budget) -> Found {
    let scope = verifier.scope.clone();
    let &[variable] = &scope.free()[..] else { return Err(Miss::NotApplicable) };
    if verifier.quantity == Quantity::Outcome
        || scope.rules.variables[variable].domain != Domain::Int
        || !verifier.wants_conjecture()
    {
        return Err(Miss::NotApplicable);
    }
    let steps = steps(verifier.examples(budget)?.shown(), variable).ok_or(Miss::NotApplicable)?;
    let [(_, value, first), (_, _, second), (fitted, _, third), ..] = steps[..] else {
        return Err(Miss::NotApplicable);
    };
    // The value v starts at (a·v² + b·v + c) / 2.
    let a = third - 2 * second + first;
    let b = 2 * (second - first) - a * (2 * value + 1);
    let c = 2 * first - (a * value + b) * value;
    if a <= 0
        || steps.len() < FEWEST_STEPS
        || steps.iter().any(|&(_, v, n)| (a * v + b) * v + c != 2 * n)
    {
        return Err(Miss::NotApplicable);
    }
    let plus = |term: Expr, n: i128| match n {
        0 => term,
        1.. => term + Expr::int(n),
        _ => term - Expr::int(-n),
    };
    let square = plus(Expr::int(8 * a) * scope.rules.variable(variable), b * b - 4 * a * c);
    let formula = plus(Expr::builtin(Builtin::Isqrt, [square]), -b) / Expr::int(2 * a);
    let claim = Claim::new(&scope.rules, Statement::of(verifier.quantity, formula), None);
    match verifier.verify(Form::Formula(claim), fitted + 1, Critical::default(), budget)? {
        Verdict::Proved(law) => Ok(*law),
        Verdict::MoreExamples | Verdict::Nothing => Err(verifier.miss(Miss::NotApplicable)),
    }
}

/// For each rise its row, the new value and its place, unless the value ever does anything else.
fn steps(examples: &[Example], variable: usize) -> Option<Vec<(usize, i128, i128)>> {
    let value =
        |row: &Example| i16::try_from(row.value.as_ref().filter(|v| v.is_int())?.numerator()).ok();
    let mut steps = Vec::new();
    for (row, pair) in (1..).zip(examples.windows(2)) {
        let place = i32::try_from(pair[1].setting[variable].int()).ok()?;
        match i128::from(value(&pair[1])?) - i128::from(value(&pair[0])?) {
            0 => {}
            1 => steps.push((row, value(&pair[1])?.into(), place.into())),
            _ => return None,
        }
    }
    Some(steps)
}
