//! Counts for independent variables, from a table of each one's Grundy values.
//!
//! Each range may depend on the range before it, as in `a=0..n b=a..n c=b..n`. To count by the xor
//! of the values, take for each mask s the sum over all positions of (-1)^popcount(s & xor). That
//! sign is a product over the variables, so the sum is found from the innermost range outwards by
//! prefix sums. The Walsh-Hadamard transform of these sums gives the counts. With ranges of n
//! values and Grundy values below g, this takes O(g * n) steps for each variable.

use super::hull::{Extent, fixed_setting};
use super::ledger::Ledger;
use super::region::Region;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::plan::answer::Basis;
use crate::plan::bindings::{Binding, Bound};
use crate::plan::chart::ILLEGAL;
use crate::plan::grid::Grid;
use crate::plan::parts::{less_certain, part_query};
use crate::plan::planner::Planner;
use crate::plan::query::Query;
use crate::rules::{Domain, Expr, Interpreter, Quantity, Sum, Summand, Value};
use crate::value::GameValue;

/// A longer table, or more steps in all, is left to a law.
const LONGEST_RANGE: usize = 1 << 24;
const MOST_STEPS: u64 = 1 << 33;

/// One variable's share of the count.
struct Link {
    /// For each of its possible values from the least, the Grundy value or [`ILLEGAL`].
    values: Vec<u32>,
    /// The places in `values` that it ranges over, for each value of the link before it.
    ranges: Vec<std::ops::Range<usize>>,
}

/// `None` unless the variables are single integers, the ranges form a chain, and the question
/// reads no state.
pub fn count(
    query: &Query,
    sum: &Sum,
    region: &Region,
    ledger: &mut Ledger<'_>,
) -> Result<Option<Basis>> {
    let rules = region.rules();
    let question = ledger.question;
    let reads = |at: &usize| question.condition.mentions(*at) || question.weight.mentions(*at);
    if sum.summands.len() != rules.state.len()
        || rules.state_variables().any(|each| each.domain != Domain::Int)
        || !rules.given.is_empty()
        || region.has_varying_parameter()
        || question.quantity.is_none()
        || rules.state.iter().any(reads)
    {
        return Ok(None);
    }
    let Some(chain) = chain(region, &mut Interpreter::new(&query.budget))? else { return Ok(None) };
    let setting = fixed_setting(&region.extents);
    let mut links = Vec::new();
    let mut basis = None;
    for (variable, span, ranges) in chain {
        let place = rules.state.iter().position(|&at| at == variable).expect("a state variable");
        let Some((values, own)) = grundy_values(query, &sum.summands[place], &setting, span)?
        else {
            return Ok(None);
        };
        basis = Some(less_certain(basis, own));
        links.push(Link { values, ranges });
    }
    let legal = links.iter().flat_map(|link| &link.values).filter(|&&value| value != ILLEGAL);
    let masks = (*legal.max().unwrap_or(&0) as usize + 1).next_power_of_two();
    let steps: usize = links.iter().map(|link| link.values.len()).sum();
    let most: f64 = links.iter().map(|link| link.values.len() as f64).product();
    if (masks as u64).saturating_mul(steps as u64) > MOST_STEPS || most * masks as f64 > 1e37 {
        return Err(Error::out_of_reach("the parts have too many positions and Grundy values"));
    }
    let of_mask = |mask: usize| query.budget.check().map(|()| signed_count(&links, mask as u32));
    let mut counts: Vec<i128> = (0..masks).map(of_mask).collect::<Result<_>>()?;
    walsh_hadamard(&mut counts);
    for (value, &count) in counts.iter().enumerate().filter(|&(_, &count)| count != 0) {
        let value = if question.quantity == Some(Quantity::Grundy) { value } else { value.min(1) };
        ledger.add_times(&setting, &value.into(), &(count / masks as i128).into())?;
    }
    Ok(basis)
}

type Span = std::ops::RangeInclusive<i64>;
type Ranges = Vec<std::ops::Range<usize>>;

/// The state variables in the order of their ranges, each with all its possible values and its
/// [`Link::ranges`].
fn chain(
    region: &Region,
    interpreter: &mut Interpreter,
) -> Result<Option<Vec<(usize, Span, Ranges)>>> {
    let rules = region.rules();
    let mut setting = fixed_setting(&region.extents);
    let steps = region.grid.steps.iter().filter(|step| rules.variables[step.variable].is_state);
    let mut chain: Vec<(usize, Span, Ranges)> = Vec::new();
    for Binding { variable, bound } in steps {
        let (low, high) = match bound {
            Bound::Range(low, high) => (low.clone(), high.clone()),
            Bound::Derived(value) => (value.clone(), value.clone()),
            Bound::Value(value) => (Expr::value(value), Expr::value(value)),
            _ => return Ok(None),
        };
        let before = chain.last().map(|(variable, span, _)| (*variable, span.clone()));
        let is_other = |at: &usize| before.as_ref().is_none_or(|(previous, _)| previous != at);
        let reads_other = region
            .varying()
            .into_iter()
            .filter(is_other)
            .any(|at| low.mentions(at) || high.mentions(at));
        let Some(span) = span_of(&region.extents[*variable]).filter(|_| !reads_other) else {
            return Ok(None);
        };
        let mut ranges = Vec::new();
        for value in before.as_ref().map_or(0..=0, |(_, span)| span.clone()) {
            if let Some((previous, _)) = before {
                setting[previous] = value.into();
            }
            let length = Int::from(span.end() - span.start() + 1);
            let mut place = |end: &Expr, beyond: i64| -> Result<usize> {
                let place =
                    interpreter.eval(end, &setting)?.int() - Int::from(span.start() - beyond);
                Ok(usize::try_from(place.clamp(Int::ZERO, length.clone())).unwrap_or_default())
            };
            let start = place(&low, 0)?;
            ranges.push(start..place(&high, 1)?.max(start));
        }
        chain.push((*variable, span, ranges));
    }
    Ok(Some(chain).filter(|chain| chain.len() == rules.state.len()))
}

fn span_of(extent: &Extent) -> Option<Span> {
    let span = extent.span()?;
    let is_modest = |end: &i64| end.unsigned_abs() < 1 << 60;
    let fits = is_modest(span.start()) && is_modest(span.end());
    Some(span).filter(|span| fits && span.size_hint().0 <= LONGEST_RANGE)
}

/// `None` if one is too large for a cell.
fn grundy_values(
    query: &Query,
    summand: &Summand,
    setting: &[Value],
    span: Span,
) -> Result<Option<(Vec<u32>, Basis)>> {
    let own = summand.setting(setting, &[Value::from(0)]);
    let binding = |(variable, value): (usize, Value)| match summand.rules.state[0] == variable {
        true => {
            Binding { variable, bound: Bound::Range((*span.start()).into(), (*span.end()).into()) }
        }
        false => Binding { variable, bound: Bound::Value(value) },
    };
    let grid = Grid {
        rules: summand.rules.clone(),
        steps: own.into_iter().enumerate().map(binding).collect(),
    };
    let chart = Planner::new(&part_query(query, summand))?.chart(&grid)?;
    let as_cell = |value: &GameValue| match value {
        GameValue::Nimber(value) => u32::try_from(value).ok().filter(|&value| value != ILLEGAL),
        _ => None,
    };
    let palette: Option<Vec<u32>> = chart.palette.iter().map(as_cell).collect();
    let cells = chart.rows.iter().flat_map(|row| &row.cells);
    let values = |palette: Vec<u32>| {
        cells.map(|&cell| palette.get(cell as usize).copied().unwrap_or(ILLEGAL)).collect()
    };
    Ok(palette.map(values).map(|values| (values, chart.basis.clone())))
}

/// The sum over all legal positions of (-1)^popcount(mask & xor).
fn signed_count(links: &[Link], mask: u32) -> i128 {
    // For each value of the link at hand, the sum over all ways to go on. Empty for the last link.
    let mut later: Vec<i128> = Vec::new();
    for link in links.iter().rev() {
        let mut prefix = vec![0; link.values.len() + 1];
        for (at, &value) in link.values.iter().enumerate() {
            let ways = if value == ILLEGAL { 0 } else { later.get(at).copied().unwrap_or(1) };
            prefix[at + 1] = prefix[at]
                + if (value & mask).count_ones().is_multiple_of(2) { ways } else { -ways };
        }
        later = link.ranges.iter().map(|range| prefix[range.end] - prefix[range.start]).collect();
    }
    later[0]
}

fn walsh_hadamard(values: &mut [i128]) {
    for bit in (0..values.len().trailing_zeros()).map(|shift| 1 << shift) {
        for low in (0..values.len()).filter(|low| low & bit == 0) {
            (values[low], values[low | bit]) =
                (values[low] + values[low | bit], values[low] - values[low | bit]);
        }
    }
}
