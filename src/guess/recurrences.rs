//! Guesses a linear recurrence in one variable, such as the length of Hanoi in the discs.

use super::miss::{Found, Miss};
use super::verifier::{Critical, Verdict, Verifier};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::closed_form::ClosedForm;
use crate::exact::recurrence::{self, Fit, Recurrence};
use crate::exact::{Fraction, Int};
use crate::law::{Form, Sequence};
use crate::prove::conjecture::Example;
use crate::rules::{ArithOp, Claim, CompareOp, Domain, Expr, Quantity, Scope, Statement};

/// The most terms that a recurrence is fitted to.
const FITTED_TERMS: usize = 80;

/// A conjecture, since no recurrence is ever proved.
pub fn guess(scope: &Scope, quantity: Quantity, budget: &Budget) -> Found {
    let &[variable] = &scope.free()[..] else { return Err(Miss::NotApplicable) };
    let declared = &scope.rules.variables[variable];
    if declared.domain != Domain::Int || declared.low.is_none() || declared.high.is_some() {
        return Err(Miss::NotApplicable);
    }
    let obstacle = format!(
        "a recurrence is only fitted to the first terms, and nothing shows that the game keeps to \
         it as `{}` grows",
        declared.name
    );
    let mut verifier = Verifier::unprovable(scope.clone(), quantity, Some(obstacle), true);
    loop {
        let examples = verifier.examples(budget)?;
        let skipped = examples.shown().iter().take_while(|row| row.value.is_none()).count();
        let rows = &examples.shown()[skipped..];
        let rows = &rows[..rows.len().min(FITTED_TERMS)];
        if let Fit::Found { recurrence, .. } =
            recurrence::shortest(&terms(rows, variable)?, budget)?
        {
            // The first 2d terms determine a recurrence of order d.
            let fitted = skipped + 2 * recurrence.order();
            let first = rows[0].setting[variable].int().clone();
            let form = Form::Recurrence(sequence(&verifier, variable, first, recurrence, budget)?);
            let verdict = verifier.verify(form, fitted, Critical::default(), budget)?;
            if let Some(conjecture) = verifier.conjecture.take() {
                return Ok(conjecture);
            } else if matches!(verdict, Verdict::Nothing)
                || verifier.example_count() == examples.shown().len()
            {
                break;
            }
        } else if rows.len() < FITTED_TERMS && !verifier.enlarge(budget)? {
            break;
        }
        if rows.len() == FITTED_TERMS {
            break;
        }
    }
    Err(verifier.miss(Miss::NoRecurrence))
}

/// The values of examples that follow one another.
fn terms(rows: &[Example], variable: usize) -> Result<Vec<Fraction>, Miss> {
    let n = |row: &Example| row.setting[variable].int().clone();
    if rows.windows(2).any(|pair| n(&pair[0]) + Int::ONE != n(&pair[1])) {
        return Err(Miss::NotApplicable);
    }
    rows.iter().map(|row| row.value.clone().ok_or(Miss::NoValue)).collect()
}

fn sequence(
    verifier: &Verifier,
    variable: usize,
    first: Int,
    recurrence: Recurrence,
    budget: &Budget,
) -> Result<Sequence> {
    let rules = &verifier.scope.rules;
    let name = &rules.variables[variable].name;
    let start = usize::try_from(&first).ok();
    let closed = start.map(|start| recurrence.closed_form(start, budget)).transpose()?.flatten();
    let Some(closed) = closed else {
        return Ok(Sequence { variable, first, recurrence, closed_form: None, claim: None });
    };
    let is_late = first < closed.from.into();
    let n = rules.variable(variable);
    let formula = expr(&closed, &n).filter(|_| verifier.quantity == Quantity::Length);
    let claim = formula.map(|formula| {
        let when = is_late.then(|| n.compare(CompareOp::Ge, Expr::int(closed.from)));
        Claim::new(rules, Statement::Length(formula), when)
    });
    let mut closed_form = closed.formula(name);
    if is_late {
        closed_form += &format!(", for {name} >= {}", closed.from);
    }
    Ok(Sequence { variable, first, recurrence, closed_form: Some(closed_form), claim })
}

/// The closed form as an expression in `n`, if its roots are integers.
fn expr(closed: &ClosedForm, n: &Expr) -> Option<Expr> {
    let (summands, divisor) = closed.over_integers()?;
    let mut sum: Option<Expr> = None;
    for (factor, power, root) in summands {
        let is_subtracted = factor < Int::ZERO && sum.is_some();
        let factor = if is_subtracted { -factor } else { factor };
        let factors = [
            (!factor.is_one()).then(|| Expr::int(factor)),
            (power == 1).then(|| n.clone()),
            (power > 1).then(|| n.clone().arith(ArithOp::Pow, Expr::int(power))),
            (!root.is_one()).then(|| Expr::int(root).arith(ArithOp::Pow, n.clone())),
        ];
        let product =
            factors.into_iter().flatten().reduce(|a, b| a * b).unwrap_or_else(|| 1.into());
        sum = Some(match sum {
            None => product,
            Some(sum) if is_subtracted => sum - product,
            Some(sum) => sum + product,
        });
    }
    let sum = sum.unwrap_or_else(|| 0.into());
    Some(if divisor.is_one() { sum } else { sum / Expr::int(divisor) })
}
