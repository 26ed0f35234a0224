//! Counts over one heap, run by run of equal values.

use super::hull::{degree, fixed_setting};
use super::ledger::Ledger;
use super::region::Region;
use crate::error::Result;
use crate::exact::Int;
use crate::plan::answer::Basis;
use crate::plan::runs::{RunSolver, basis};

/// `None` unless only the heap varies, and those of one run differ in nothing but their weight.
pub fn count(
    solver: &mut RunSolver,
    region: &Region,
    ledger: &mut Ledger<'_>,
) -> Result<Option<Basis>> {
    let (rules, question) = (region.rules(), ledger.question);
    let heap = rules.state[0];
    let is_uniform =
        region.varying() == [heap] && rules.given.is_empty() && !question.condition.mentions(heap);
    let (true, Some(axis), Some(degree), Some(quantity)) =
        (is_uniform, region.axes().pop(), degree(&question.weight, heap), question.quantity)
    else {
        return Ok(None);
    };
    let mut setting = fixed_setting(&region.extents);
    let end = &axis.first + axis.length;
    let Some(runs) = solver.up_to(&setting, quantity, &(&end - Int::ONE))? else { return Ok(None) };
    for (run, cell) in runs.within(axis.first..end) {
        let terms = run.end - &run.start;
        ledger.add_progression(
            (&mut setting, heap),
            (&run.start, &Int::ONE),
            &cell.into(),
            &terms,
            degree,
        )?;
    }
    Ok(Some(basis(runs)))
}
