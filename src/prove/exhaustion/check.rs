//! Compares a claim with the true value of one setting.

use crate::error::{Error, Result};
use crate::exact::{Fraction, Int};
use crate::prove::Tabulator;
use crate::rules::{Claim, Expr, Scope, Statement, Value};
use crate::table;

pub struct Check {
    pub holds: bool,
    pub is_drawn: bool,
}

impl Check {
    /// `None` unless the setting is a start that the claim is about.
    pub fn at(
        claim: &Claim,
        scope: &Scope,
        setting: &[Value],
        tabulator: &mut Tabulator<'_>,
    ) -> Result<Option<Self>> {
        let (rules, interpreter) = (&scope.rules, &mut tabulator.interpreter);
        if !interpreter.is_legal(rules, setting)? || !interpreter.is_given(rules, setting)? {
            return Ok(None);
        }
        let here =
            |error: Error| error.note(format!("in the position {}", rules.show_setting(setting)));
        let mut eval = |expr| interpreter.eval(expr, setting).map_err(here);
        if let Some(when) = &claim.when
            && !eval(when)?.is_true()
        {
            return Ok(None);
        }
        let claimed = eval(claim.formula())?;
        let truth = tabulator.value(setting, scope.mover)?;
        let is = |cell: u32| truth == Some(Int::from(cell).into());
        Ok(Some(match claim.statement {
            Statement::Iff(outcome, _) => Self {
                holds: claimed.is_true() == is(table::cell(outcome)),
                is_drawn: is(table::DRAW),
            },
            Statement::Grundy(_) | Statement::Length(_) | Statement::Value(..) => {
                let number = fraction(&claimed, claim.formula()).map_err(here)?;
                Self { holds: truth == Some(number), is_drawn: false }
            }
        }))
    }
}

/// The value of a formula that is an integer or a `ratio`.
fn fraction(value: &Value, formula: &Expr) -> Result<Fraction> {
    let Value::Tuple(terms) = value else { return Ok(value.int().clone().into()) };
    if terms[1].int().is_zero() {
        return Err(Error::input("division by zero").at(&formula.span));
    }
    Ok(Fraction::from(terms[0].int().clone()) / Fraction::from(terms[1].int().clone()))
}
