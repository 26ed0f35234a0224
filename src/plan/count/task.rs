//! A count as the planner sees it.

use super::by_law;
use super::by_parts;
use super::by_runs;
use super::by_table::{self, Effort};
use super::ledger::Ledger;
use super::region::Region;
use crate::error::{Error, Result};
use crate::plan::answer::Basis;
use crate::plan::computation::Computation;
use crate::plan::estimate::Estimator;
use crate::plan::law_cache::LawCache;
use crate::plan::parts::{Parts, unless_undefined};
use crate::plan::planner::{Planner, Task};
use crate::plan::query::Query;
use crate::plan::runs::RunSolver;
use crate::plan::schedule::{Forecast, LawSearch, Round};
use crate::plan::thresholds::{HOPELESS, WORTH_WAITING};

type Blank<'r, 'a> = dyn Fn() -> Ledger<'a> + 'r;

struct CountTask<'r, 'a> {
    query: &'r Query,
    region: &'r Region,
    /// Each attempt starts with a ledger of its own.
    blank: &'r Blank<'r, 'a>,
    effort: Effort,
}

/// Fills a blank ledger with the region's positions, by the quickest way that is allowed.
pub fn fill<'a>(
    query: &Query,
    region: &Region,
    blank: &Blank<'_, 'a>,
) -> Result<(Ledger<'a>, Basis)> {
    let effort = Effort::of(query, region, &mut blank());
    Planner::unchecked(query).methods.run(query, &mut CountTask { query, region, blank, effort })
}

impl CountTask<'_, '_> {
    /// Rough seconds to visit the positions.
    fn seconds(&self) -> f64 {
        self.effort.table.unwrap_or(self.effort.search)
    }
}

impl<'a> Task for CountTask<'_, 'a> {
    type Output = (Ledger<'a>, Basis);

    const SMALLER: &'static str = "use smaller ranges";

    fn by_search(
        &mut self,
        within: &mut Computation,
        round: Round,
    ) -> Result<Option<Self::Output>> {
        let mut query = within.query.clone();
        let mut ledger = (self.blank)();
        // In a short round, work is not begun that is expected to outlast it.
        let time = match round {
            Round::First | Round::Short(_) => {
                query.budget.time_left().map(|left| left.as_secs_f64())
            }
            Round::Full | Round::LastTry => None,
        };
        let basis = if self.seconds() < time.unwrap_or(HOPELESS) {
            by_table::visit(&query, self.region, &mut ledger)?
        } else if self.effort.search < time.unwrap_or(WORTH_WAITING) {
            // Play may skip nearly all of a box that is too large. Search gets as long as a law does.
            if time.is_none() {
                query.budget = self.query.budget.for_laws();
            }
            by_table::search(&query, self.region, &mut ledger)?
        } else if time.is_some() {
            return Ok(None);
        } else {
            return Err(Error::out_of_reach("there are too many positions to visit"));
        };
        Ok(Some((ledger, basis)))
    }

    fn by_parts(&mut self, parts: &mut Parts) -> Result<Option<Self::Output>> {
        let mut ledger = (self.blank)();
        let basis = by_parts::count(self.query, parts.sum(), self.region, &mut ledger);
        Ok(unless_undefined(basis)?.flatten().map(|basis| (ledger, basis)))
    }

    fn by_runs(&mut self, runs: &mut RunSolver) -> Result<Option<Self::Output>> {
        let mut ledger = (self.blank)();
        Ok(by_runs::count(runs, self.region, &mut ledger)?.map(|basis| (ledger, basis)))
    }

    fn by_law(&mut self, _: &mut LawCache, search: LawSearch) -> Result<Option<Self::Output>> {
        let whole = &self.query.budget;
        let seconds = self.seconds();
        let budget = if seconds < HOPELESS { search.budget(whole) } else { whole.clone() };
        let query = Query { budget, conjecture: search.conjecture, ..self.query.clone() };
        let mut ledger = (self.blank)();
        let is_known = self.effort.table.is_some();
        let most = if is_known { seconds.clamp(WORTH_WAITING, HOPELESS) } else { HOPELESS };
        let basis = by_law::count(&query, self.region, &mut ledger, most)?;
        Ok(Some((ledger, basis)))
    }

    /// Without a kernel only the least time is known, since play may go far beyond the ranges.
    fn forecast(&mut self, _: &mut Estimator) -> Result<Forecast> {
        let least = Some(self.effort.search).filter(|&seconds| seconds > HOPELESS);
        Ok(Forecast {
            seconds: self.effort.table.or(least),
            is_reliable: true,
            law_may_help: true,
            is_list_of_heaps: false,
        })
    }
}
