//! Counts and sums over the positions in ranges of any size.

mod box_table;
mod by_law;
mod by_parts;
mod by_runs;
mod by_table;
mod hull;
mod ledger;
mod parts;
mod region;
mod task;
#[cfg(test)]
mod tests;

use super::{Basis, Bindings, Grid, Query};
use crate::count::Question;
use crate::error::{Error, Result};
use crate::exact::integer::floor_div_rem;
use crate::exact::{Format, Int};
use crate::rules::{ExprKind, QUERY_NAMES, Quantity, Rules, Type};
use ledger::Ledger;
use parts::Sums;
use region::Region;

/// A count, as it was asked for.
#[derive(Clone, Debug)]
pub struct CountQuery {
    /// Its quantity is what the question needs, and its format may be a modulus.
    query: Query,
    pub grid: Grid,
    pub question: Question,
    /// With a number here, what is counted is ordered sums of that many parts.
    pub parts: Option<Int>,
}

#[derive(Clone, Debug)]
pub struct Count {
    /// The residue, if there is a modulus.
    pub value: Int,
    pub basis: Basis,
}

impl CountQuery {
    /// The sum of `weight` where `condition` holds. The query's own quantity is ignored.
    pub fn new(
        bindings: &Bindings,
        query: &Query,
        (condition, weight): (&str, &str),
        parts: Option<Int>,
    ) -> Result<Self> {
        let (rules, grid) = (&bindings.rules, Grid::new(bindings, &|_| Vec::new())?);
        let question = question(rules, condition, weight)?;
        if let Some(parts) = &parts {
            check_parts(rules, &question, parts)?;
        }
        let query =
            Query { quantity: question.quantity.unwrap_or(Quantity::Outcome), ..query.clone() };
        Ok(Self { query, grid, question, parts })
    }

    pub fn modulus(&self) -> Option<&Int> {
        if let Format::Modulo(modulus) = &self.query.format { Some(modulus) } else { None }
    }

    pub fn count(&self) -> Result<Count> {
        let Query { scope, budget, .. } = &self.query;
        let region = Region::new(self.grid.clone(), scope.mover, budget)?;
        let blank = || Ledger::new(&self.question, scope.slots.len(), budget);
        let (ledger, basis) = match &self.parts {
            _ if region.is_empty => (blank(), nothing()),
            None => task::fill(&self.query, &region, &blank)?,
            Some(parts) => {
                let mut ledger = blank();
                let basis = Sums { counting: self, parts }.count(&region, &mut ledger)?;
                (ledger, basis)
            }
        };
        let residue = self.modulus().map(|modulus| floor_div_rem(&ledger.total, modulus).1);
        Ok(Count { value: residue.unwrap_or(ledger.total), basis })
    }

    /// The total by a law, however quick it would be to visit the positions.
    #[cfg(test)]
    pub fn count_by_law(&self) -> Result<Int> {
        let Query { scope, budget, .. } = &self.query;
        let region = Region::new(self.grid.clone(), scope.mover, budget)?;
        let mut ledger = Ledger::new(&self.question, scope.slots.len(), budget);
        if !region.is_empty {
            by_law::count(&self.query, &region, &mut ledger, super::thresholds::HOPELESS)?;
        }
        Ok(ledger.total)
    }
}

fn nothing() -> Basis {
    Basis::Computed { method: "enumeration", account: "finding the ranges empty".to_owned() }
}

fn question(rules: &Rules, condition: &str, weight: &str) -> Result<Question> {
    let condition = rules.query("the condition", condition, &Type::Bool)?;
    let weight = rules.query("the summand", weight, &Type::Int)?;
    let (first, mut quantity) = (rules.variables.len(), None);
    for (at, (_, ty)) in (first..).zip(&QUERY_NAMES) {
        for expr in [&condition, &weight].into_iter().filter(|expr| expr.mentions(at)) {
            let needed = if *ty == Type::Int { Quantity::Grundy } else { Quantity::Outcome };
            rules.check_quantity(needed).map_err(|error| {
                let fix = if needed == Quantity::Grundy && !rules.traits.chance {
                    "use `win`, `lose` or `draw`"
                } else {
                    "the summary of a table counts the positions of each value"
                };
                Error::input(error.message()).at(&expr.span).help(fix)
            })?;
            quantity = Some(needed);
        }
    }
    Ok(Question { condition, weight, quantity })
}

fn check_parts(rules: &Rules, question: &Question, parts: &Int) -> Result<()> {
    if *parts < Int::ONE {
        return Err(Error::input("the number of parts must be at least 1"));
    }
    let mut misused = None;
    for expr in [&question.weight, &question.condition] {
        let name = rules.state.iter().find(|&&at| expr.contains(|kind| *kind == ExprKind::Var(at)));
        misused = name.map(|&at| (&rules.variables[at].name, &expr.span)).or(misused);
    }
    match misused {
        None => rules.check_sums(),
        Some((name, span)) => Err(Error::input(format!("each part of a sum has its own `{name}`"))
            .at(span)
            .help("only `win`, `lose`, `draw`, `grundy` and the parameters describe a whole sum")),
    }
}
