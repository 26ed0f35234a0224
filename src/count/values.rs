//! The names `win`, `lose`, `draw` and `grundy`, as a law gives them.

use crate::automata::Numeration;
use crate::error::Result;
use crate::law::Form;
use crate::prove::symbolic::{Model, Piecewise, Symbol};
use crate::prove::{Law, Valuation, Values};
use crate::rules::{Outcome, Quantity};
use crate::table::WIN;

/// `quantity` is what is needed of the law. Without a law, nothing is.
pub fn read(model: &mut Model, law: Option<&Law>, quantity: Option<Quantity>) -> Result<Valuation> {
    let Some(law) = law else {
        return Ok(Valuation { values: Values::Grundy(0.into()), known: true.into() });
    };
    match &law.form {
        Form::Period(period, _)
            if model.decider.numeration() == Numeration::BINARY
                && period.saltus == 0
                && period.first >= 0
                && law.scope.free() == [period.variable] =>
        {
            let is_coarse = (law.quantity, quantity) == (Quantity::Grundy, Some(Quantity::Outcome));
            let period = if is_coarse { &period.map(|value| value.min(WIN)) } else { period };
            Valuation::of_period(model, law, period)
        }
        _ => Valuation::read(model, law),
    }
}

/// Lets queries use the names, in the order in which the rules list them. Returns `grundy`.
pub fn name(model: &mut Model, values: &Values) -> Result<Piecewise> {
    for outcome in [Outcome::Win, Outcome::Lose, Outcome::Draw] {
        let holds = values.outcome(outcome, model)?;
        model.name(Symbol::Bool(holds));
    }
    let grundy = if let Values::Grundy(grundy) = values { grundy.clone() } else { 0.into() };
    model.name(Symbol::Int(grundy.clone()));
    Ok(grundy)
}
