//! Compares a claim with the true value of one setting.

use crate::error::{Error, Result};
use crate::exact::Int;
use crate::law::fraction;
use crate::prove::Tabulator;
use crate::rules::{Claim, Scope, Statement, Value};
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
