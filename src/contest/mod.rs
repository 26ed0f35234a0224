//! What a judge would print for an input, and the search for an input on which a program differs.

mod bindings;
mod compare;
mod fractions;
mod levels;
mod maker;
mod output;
mod series;
mod shrink;
mod solver;
mod stress;
mod test_case;
#[cfg(test)]
mod tests;
mod ties;

pub use bindings::narrow;
pub use stress::{Difference, Execution, Fault, Findings, Program, StressOptions, stress};

use crate::data::format::Layout;
use crate::error::Result;
use crate::plan::{Basis, Query};
use crate::rules::Slot;
use solver::{Case, Solver};

/// How many cases are solved together. Their answers take far more memory than their output.
const CASES_AT_ONCE: usize = 1 << 14;

/// The judge's output for its input, and the least certain of the answers behind it.
/// The query's scope and quantity are not used.
pub fn run(layout: &Layout, text: &str, query: &Query) -> Result<(String, Option<Basis>)> {
    let input = layout.read(text, &query.budget)?;
    let mut scope = solver::open_scope(layout);
    // A law may exist only for these very parameters.
    for (at, slot) in scope.slots.iter_mut().enumerate() {
        if let [first, others @ ..] = &input.records[..]
            && layout.is_read(at)
            && !layout.format().parts.contains(&at)
            && others.iter().all(|other| other[at] == first[at])
        {
            *slot = Slot::Fixed(first[at].clone());
        }
    }
    let mut solver = Solver::new(layout, Query { scope, ..query.clone() });
    let mut output = String::new();
    for (first, records) in (0..).step_by(CASES_AT_ONCE).zip(input.records.chunks(CASES_AT_ONCE)) {
        let printed = solver.print(&mut Case::numbered(records, first + 1));
        let printed = printed.map_err(|(case, error)| input.locate(first + case, error))?;
        output.extend(printed.iter().map(|each| each.text.as_str()));
        query.budget.fits(2 * output.len() as u64)?;
    }
    Ok((output, solver.weakest))
}
