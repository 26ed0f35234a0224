//! Tables: the solver's against the plain one, and each kernel's own against search.

use std::ops::RangeInclusive;

use super::case::{Case, budget, interpreter};
use super::grammar::Writer;
use crate::error::{ErrorKind, Result};
use crate::plan::{Chart, Method, Planner, Status};
use crate::rules::{Player, Quantity, Value};
use crate::search::{Engine, Search};
use crate::table::{self, Plan};

pub fn check(case: &Case, writer: &mut Writer) {
    let quantity = writer.pick(&case.quantities());
    let planner = |method| Planner::new(&case.grid_query(quantity, method));
    let format = case.comparable_format();
    let cells = |chart: &Chart| -> Result<Vec<_>> {
        let labels = chart.labels(&format)?;
        Ok(chart.cells().map(|(values, cell)| (values, labels[cell].clone())).collect())
    };
    let plain = planner(Method::Plain).and_then(|mut planner| planner.chart(&case.grid));
    if plain.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfReach) {
        return;
    }
    let method = writer.pick(&[Method::Search, Method::Auto]);
    let chart = planner(method).and_then(|mut planner| planner.chart(&case.grid));
    let is_exact = |chart: &Chart| chart.basis.status() != Status::Bounded;
    if chart.iter().chain(&plain).all(is_exact) {
        let found = chart.and_then(|chart| cells(&chart));
        case.agree(
            "table",
            quantity.name(),
            &found,
            &plain.clone().and_then(|chart| cells(&chart)),
        );
        let tally =
            planner(method).and_then(|mut planner| planner.tally(&case.grid)?.shown(&format));
        case.agree(
            "table summary",
            quantity.name(),
            &tally,
            &plain.and_then(|chart| chart.tally().shown(&format)),
        );
    }
    for quantity in [Quantity::Outcome, Quantity::Grundy] {
        if !(case.rules.traits.chance || case.rules.traits.scored) {
            check_kernel(case, quantity, writer);
        }
    }
}

/// On a box round a position. It is often wider than a machine word, or than several.
fn check_kernel(case: &Case, quantity: Quantity, writer: &mut Writer) -> Option<()> {
    let (rules, (setting, _)) = (&case.rules, writer.pick(&case.turns));
    let (corner, long) = (rules.position_of(&setting), writer.rng.usize(..rules.state.len()));
    let side = |(at, value): (usize, &Value)| -> Option<RangeInclusive<i64>> {
        if let Value::Bool(_) = value {
            return Some(0..=1);
        }
        let middle = value.to_i64().filter(|middle| middle.unsigned_abs() < 1 << 60)?;
        let lengths: &[i64] = if at == long { &[3, 20, 70, 200] } else { &[0, 2, 9] };
        Some(middle - writer.pick(&[0, 3, 12])..=middle + writer.pick(lengths))
    };
    let region: Vec<_> = corner.iter().enumerate().map(side).collect::<Option<_>>()?;
    let plan = Plan::new(rules, &setting, quantity, &region, &budget())?;
    let table = plan.table(&budget()).ok()??;
    let mut search = Search::new(rules, &setting, Engine::Compiled, &budget());
    for _ in 0..60 {
        let place: Vec<i64> = region.iter().map(|range| writer.rng.i64(range.clone())).collect();
        let typed = |(&at, like): (&i64, &Value)| {
            if let Value::Bool(_) = like { Value::Bool(at == 1) } else { at.into() }
        };
        let position: Vec<Value> = place.iter().zip(&corner).map(typed).collect();
        let setting = rules.setting_at(&setting, &position);
        let expected = match quantity {
            _ if !interpreter().is_legal(rules, &setting).ok()? => table::ILLEGAL,
            Quantity::Grundy => search.grundy(&position).ok()?,
            _ => table::cell(search.outcome(&[position], Player::Alice).ok()?),
        };
        let about = case.describe(quantity, &case.placed(&setting), Player::Alice);
        assert_eq!(
            table.get(&place),
            Some(expected),
            "{about}, by {} over {region:?}",
            plan.method()
        );
        case.cover(&format!("kernels: {}", plan.method()));
    }
    let mut counts = Vec::new();
    table::add_counts(table.cells(), &mut counts);
    let occurring = |counts: Vec<u64>| -> Vec<_> {
        counts.into_iter().zip(0..).filter(|&(count, _)| count > 0).collect()
    };
    assert_eq!(
        occurring(plan.tally(&budget()).ok()??),
        occurring(counts),
        "the tally over {region:?}"
    );
    Some(())
}
