//! Counts and sums over the positions in ranges of any size.
//!
//! The positions themselves get the first moment. Then they race against a law, and whichever
//! way ends first gives the answer.

mod by_law;
mod by_table;
mod hull;
mod ledger;
mod parts;
mod region;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::{Basis, Bindings, Grid, Method, Query, Status};
use crate::budget::Budget;
use crate::count::Question;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::integer::floor_div_rem;
use crate::exact::{Format, Int};
use crate::parallel;
use crate::rules::{ExprKind, QUERY_NAMES, Quantity, Rules, Type};
use by_table::Effort;
use ledger::Ledger;
use parts::Sums;
use region::Region;

/// Seconds for which search runs before a law is sought.
const MOMENT: f64 = 0.2;
/// A table estimated at fewer seconds is filled without a look for a law.
const QUICK_TABLE: f64 = 0.6;
/// A table estimated at fewer seconds is better than a conjecture.
const PATIENCE: f64 = 20.0;
/// Work estimated at more seconds is not begun.
const HOPELESS: f64 = 2e4;

/// A count, as it was asked for.
#[derive(Clone, Debug)]
pub struct Census {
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

impl Census {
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
            None => settle(&self.query, &region, &blank)?,
            Some(parts) => {
                let mut ledger = blank();
                let basis = Sums { census: self, parts }.count(&region, &mut ledger)?;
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
            by_law::count(&self.query, &region, &mut ledger)?;
        }
        Ok(ledger.total)
    }
}

fn nothing() -> Basis {
    Basis::Computed { method: "enumeration", account: "finding the ranges empty".to_owned() }
}

fn question(rules: &Rules, condition: &str, weight: &str) -> Result<Question> {
    let condition = rules.query("--where", condition, &Type::Bool)?;
    let weight = rules.query("--sum", weight, &Type::Int)?;
    let (first, mut quantity) = (rules.variables.len(), None);
    for (at, (_, ty)) in (first..).zip(&QUERY_NAMES) {
        for expr in [&condition, &weight].into_iter().filter(|expr| expr.mentions(at)) {
            let needed = if *ty == Type::Int { Quantity::Grundy } else { Quantity::Outcome };
            rules.check_quantity(needed).map_err(|error| {
                let fix = if needed == Quantity::Grundy && !rules.traits.chance {
                    "use `win`, `lose` or `draw`"
                } else {
                    "`whowins table --summary` counts the positions of each value"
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
        return Err(Error::input("`--parts` needs a number from 1"));
    }
    let mut misused = None;
    for expr in [&question.weight, &question.condition] {
        let name = rules.state.iter().find(|&&at| expr.contains(|kind| *kind == ExprKind::Var(at)));
        misused = name.map(|&at| (&rules.variables[at].name, &expr.span)).or(misused);
    }
    match misused {
        None => rules.check_sums(),
        Some((name, span)) => {
            Err(Error::input(format!("with `--parts` each part has its own `{name}`"))
                .at(span)
                .help(
                    "only `win`, `lose`, `draw`, `grundy` and the parameters describe a whole sum",
                ))
        }
    }
}

type Settled<'a> = Result<(Ledger<'a>, Basis)>;
type Runner<'r, 'a> = dyn Fn(&Budget) -> Settled<'a> + Sync + 'r;
type Way = fn(&Query, &Region, &mut Ledger<'_>) -> Result<Basis>;

/// Fills a blank ledger with the region's positions, by the quickest way that is allowed.
fn settle<'a>(
    query: &Query,
    region: &Region,
    blank: &(dyn Fn() -> Ledger<'a> + Sync),
) -> Settled<'a> {
    let attempt = |way: Way, budget: &Budget| {
        let mut ledger = blank();
        let basis = way(&Query { budget: budget.clone(), ..query.clone() }, region, &mut ledger)?;
        Ok((ledger, basis))
    };
    let (budget, effort) = (&query.budget, Effort::of(query, region, &mut blank()));
    let glance = match effort.table {
        Some(seconds) if seconds < QUICK_TABLE => {
            Some((by_table::visit as Way, MOMENT + 8.0 * seconds))
        }
        _ if effort.search < MOMENT => Some((by_table::search as Way, MOMENT)),
        _ => None,
    };
    if let Some((way, seconds)) = glance.filter(|_| query.method == Method::Auto) {
        let glanced: Settled<'a> = attempt(way, &budget.slice(Duration::from_secs_f64(seconds)));
        if !is_out_of_reach(&glanced) {
            return glanced;
        }
    }
    let by_visit = |budget: &Budget| match effort.table {
        Some(seconds) if seconds < HOPELESS => attempt(by_table::visit, budget),
        None if effort.search < HOPELESS => attempt(by_table::visit, budget),
        // Play may skip nearly all of a box that is too large, so search gets as long as a law does.
        _ if effort.search < PATIENCE => attempt(by_table::search, &budget.for_laws()),
        _ if query.method == Method::Auto => Err(too_many()),
        _ => Err(too_many().help("leave out `--method`, so that a law may be used")),
    };
    if query.method != Method::Auto {
        return by_visit(budget);
    }
    let is_worth_waiting = effort.table.is_some_and(|seconds| seconds < PATIENCE);
    let (by_law, by_visit) =
        race(budget, &|budget| attempt(by_law::count, budget), &by_visit, is_worth_waiting);
    match (by_law, by_visit) {
        (Err(error), _) if error.kind() == ErrorKind::FalseClaim => Err(error),
        (Err(no_law), Err(no_visit)) if no_visit.kind() == ErrorKind::OutOfReach => {
            Err(if no_law.kind() == ErrorKind::OutOfReach {
                advised(no_law, &no_visit, query)
            } else {
                no_law
            })
        }
        (by_law, by_visit) if is_out_of_reach(&by_visit) => by_law,
        (_, by_visit) => by_visit,
    }
}

/// Counts by a law and by the positions side by side, until one of them ends the other.
/// A conjecture does not end a visit that is worth waiting for.
/// On one core the law goes first, and leaves half of the time.
fn race<'a>(
    budget: &Budget,
    by_law: &Runner<'_, 'a>,
    by_visit: &Runner<'_, 'a>,
    is_worth_waiting: bool,
) -> (Settled<'a>, Settled<'a>) {
    let is_shared = parallel::threads() == 1 && budget.time_left().is_some();
    let (for_law, for_visit) =
        (if is_shared { budget.share(2) } else { budget.branch() }, budget.branch());

    let by_law = || {
        let settled = by_law(&for_law);
        let is_doubtful =
            settled.as_ref().is_ok_and(|(_, basis)| basis.status() == Status::Conjectured);
        if !(is_out_of_reach(&settled) || is_doubtful && is_worth_waiting) {
            for_visit.cancel();
        }
        settled
    };
    let by_visit = || {
        let settled = by_visit(&for_visit);
        if !is_out_of_reach(&settled) {
            for_law.cancel();
        }
        settled
    };
    parallel::join(by_law, by_visit)
}

fn is_out_of_reach(settled: &Settled<'_>) -> bool {
    settled.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfReach)
}

fn too_many() -> Error {
    Error::out_of_reach("there are too many positions to visit")
}

fn advised(no_law: Error, no_visit: &Error, query: &Query) -> Error {
    let more =
        if query.conjecture { "" } else { ", or accept a law without a proof with `--conjecture`" };
    no_law
        .note(format!("without a law: {}", no_visit.message()))
        .help(format!("use smaller ranges, allow more with `--time` and `--memory`{more}"))
}
