//! Counts from the positions themselves: by a table where a kernel serves, and else by search.

use super::box_table::BoxTable;
use super::ledger::Ledger;
use super::region::Region;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::plan::searcher::Searcher;
use crate::plan::thresholds::{CELL_TIME, HOPELESS};
use crate::plan::{Basis, Query};
use crate::rules::Outcome;
use crate::table::{DRAW, LOSE, WIN};
use crate::value::GameValue;

/// A value as a table holds it.
pub fn code(value: &GameValue) -> Int {
    match value {
        GameValue::Outcome(Outcome::Lose) => LOSE.into(),
        GameValue::Outcome(Outcome::Draw) => DRAW.into(),
        GameValue::Nimber(nimber) => nimber.clone(),
        _ => WIN.into(),
    }
}

/// What visiting the positions would take.
pub struct Effort {
    /// About so many seconds by a kernel, if one serves.
    pub table: Option<f64>,
    /// At least so many by search, and far more if it must go beyond the ranges.
    pub search: f64,
}

impl Effort {
    pub fn of(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Self {
        Self {
            table: Self::of_tables(query, region, ledger),
            search: region.cells(&query.budget) * CELL_TIME,
        }
    }

    /// A range of parameters is judged by its last value.
    fn of_tables(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Option<f64> {
        let Some(mut axis) = region.parameter_axis() else {
            return Some(BoxTable::new(query, region, ledger)?.seconds);
        };
        let (slices, mut seconds) = (axis.length.to_f64().value(), None);
        axis.first += std::mem::replace(&mut axis.length, Int::ONE) - Int::ONE;
        let mut judge = |last: &Region| {
            seconds = Self::of_tables(query, last, ledger);
            Ok(())
        };
        region.for_each_slice(&axis, &query.budget, &mut judge).ok()?;
        Some(seconds? * slices)
    }
}

/// Adds every legal position of the region to the ledger, by tables where they serve.
pub fn visit(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Result<Basis> {
    run(query, region, ledger, true)
}

/// The same by search alone, which meets only the positions that play reaches.
pub fn search(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Result<Basis> {
    run(query, region, ledger, false)
}

fn run(
    query: &Query,
    region: &Region,
    ledger: &mut Ledger<'_>,
    uses_tables: bool,
) -> Result<Basis> {
    let mut by_table =
        Enumeration { query, searcher: Searcher::new(query), uses_tables, table: None };
    by_table.visit(region, ledger)?;
    Ok(match (by_table.table, ledger.question.quantity) {
        (Some(method), _) => Basis::Computed { method: "table", account: method.to_owned() },
        (None, Some(_)) => by_table.searcher.basis(),
        (None, None) => {
            Basis::Computed { method: "enumeration", account: "trying each position".to_owned() }
        }
    })
}

struct Enumeration<'a> {
    query: &'a Query,
    searcher: Searcher,
    uses_tables: bool,
    /// How the last table was filled.
    table: Option<&'static str>,
}

impl Enumeration<'_> {
    fn visit(&mut self, region: &Region, ledger: &mut Ledger<'_>) -> Result<()> {
        let (query, is_valued) = (self.query, ledger.question.quantity.is_some());
        if let Some(axis) = region.parameter_axis() {
            return region
                .for_each_slice(&axis, &query.budget, &mut |slice| self.visit(slice, ledger));
        }
        if self.uses_tables
            && let Some(table) = BoxTable::new(query, region, ledger)
            && table.add_to(ledger, &query.budget)?.is_some()
        {
            self.table = Some(table.plan.method());
            return Ok(());
        }
        let cells = region.cells(&query.budget);
        if cells * CELL_TIME > HOPELESS {
            return Err(Error::out_of_reach(format!(
                "{cells:.0e} positions are too many to search"
            )));
        }
        region.for_each_position(&query.budget, &mut |placed| {
            let value = if is_valued { code(&self.searcher.value(&placed)?) } else { Int::ZERO };
            ledger.add(&placed.setting, &value)
        })
    }
}
