//! Indexing, slicing, and the built-in functions that rearrange lists.

use std::collections::{BTreeSet, HashSet};

use super::operators::natural;
use crate::budget::Ticker;
use crate::error::{Error, Result, abridged};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::rules::Value;
use crate::rules::limits::LIST_ITEMS;

/// Refuses to build a list that is too long for the limit or the budget.
pub fn check_length(length: usize, ticker: &mut Ticker) -> Result<()> {
    if length > LIST_ITEMS {
        return Err(Error::out_of_reach(format!(
            "this list passes the limit of {LIST_ITEMS} items"
        )));
    }
    ticker.budget().fits_items::<Value>(length)?;
    ticker.spend(length)
}

/// The place in a list of `length` items that `index` names.
pub fn place(index: &Int, length: usize) -> Result<usize> {
    usize::try_from(index).ok().filter(|&at| at < length).ok_or_else(|| {
        let index = abridged(&index.to_string(), 40);
        Error::input(format!("index {index} is out of range for a list of length {length}"))
    })
}

pub fn slice(items: &[Value], first: Option<&Int>, last: Option<&Int>) -> Result<Value> {
    if last.is_some_and(|last| *last < Int::NEG_ONE) {
        return Err(Error::input("the upper end of a slice is below -1").help(
            "indices do not count from the end: write `len(list) - 2` for the last but one",
        ));
    }
    let clip = |n: &Int| match usize::try_from(n) {
        Ok(at) => at.min(items.len()),
        Err(_) if is_negative(n) => 0,
        Err(_) => items.len(),
    };
    let end = last.map_or(items.len(), |last| clip(&(last + Int::ONE)));
    Ok(Value::list(items[first.map_or(0, clip).min(end)..end].to_vec()))
}

pub fn indices(items: &[Value]) -> Value {
    Value::list((0..items.len()).map(|at| Value::Int(at.into())).collect())
}

/// A copy of the list after a change.
pub fn changed(list: &Value, change: impl FnOnce(&mut [Value])) -> Value {
    let mut items = list.items().to_vec();
    change(&mut items);
    Value::list(items)
}

pub fn set(list: &Value, index: &Int, item: &Value) -> Result<Value> {
    let at = place(index, list.items().len())?;
    Ok(changed(list, |items| items[at] = item.clone()))
}

/// Each item where it first occurs.
pub fn distinct(items: &[Value]) -> Value {
    let mut seen = HashSet::new();
    Value::list(items.iter().filter(|&item| seen.insert(item)).cloned().collect())
}

/// The item and the length of each longest stretch of equal items.
pub fn runs(items: &[Value]) -> Value {
    let pair = |run: &[Value]| Value::tuple(vec![run[0].clone(), Value::Int(run.len().into())]);
    Value::list(items.chunk_by(|a, b| a == b).map(pair).collect())
}

/// Refuses a negative count for `repeat`.
pub fn copies(count: &Int) -> Result<&Int> {
    natural(count, "the count of `repeat`")
}

pub fn repeat(item: &Value, count: &Int, ticker: &mut Ticker) -> Result<Value> {
    let count = usize::try_from(copies(count)?).unwrap_or(usize::MAX);
    check_length(count, ticker)?;
    Ok(Value::list(vec![item.clone(); count]))
}

/// Every choice of `size` places, in dictionary order of the places.
pub fn subsets(items: &[Value], size: &Int, ticker: &mut Ticker) -> Result<Value> {
    let mut found = Vec::new();
    let Some(size) = usize::try_from(size).ok().filter(|&size| size <= items.len()) else {
        return Ok(Value::list(found));
    };
    let mut places = Vec::from_iter(0..size);
    loop {
        if found.len() == found.capacity() {
            check_length(found.len().saturating_mul(size + 2), ticker)?;
        }
        found.push(Value::list(places.iter().map(|&at| items[at].clone()).collect()));
        let Some(last) = (0..size).rfind(|&at| places[at] < items.len() - size + at) else {
            return Ok(Value::list(found));
        };
        places[last] += 1;
        (last + 1..size).for_each(|at| places[at] = places[at - 1] + 1);
    }
}

/// The cells that these steps reach from `start` over equal items, in reading order.
pub fn region(
    rows: &[Value],
    start: &Value,
    steps: &[Value],
    ticker: &mut Ticker,
) -> Result<Value> {
    let row = place(start.items()[0].int(), rows.len())?;
    let column = place(start.items()[1].int(), rows[row].items().len())?;
    let item = &rows[row].items()[column];
    let beside = |[row, column]: [usize; 2], step: &Value| {
        let moved = |from: usize, by: &Value| from.checked_add_signed(by.int().try_into().ok()?);
        let row = moved(row, &step.items()[0])?;
        let column = moved(column, &step.items()[1])?;
        (rows.get(row)?.items().get(column)? == item).then_some([row, column])
    };
    let mut found = BTreeSet::from([[row, column]]);
    let mut pending = vec![[row, column]];
    while let Some(cell) = pending.pop() {
        ticker.spend(steps.len())?;
        let next = steps.iter().filter_map(|step| beside(cell, step));
        pending.extend(next.filter(|&next| found.insert(next)));
    }
    let pair = |cell: [usize; 2]| Value::tuple(cell.map(|at| Value::Int(at.into())).into());
    Ok(Value::list(found.into_iter().map(pair).collect()))
}
