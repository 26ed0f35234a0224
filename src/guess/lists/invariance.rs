//! What of a list the examples show not to matter. That rules out most of the grammar.

use rustc_hash::FxHashMap;

use crate::prove::conjecture::Example;
use crate::rules::Value;

/// So many examples must agree with an earlier one that differs only in what is said not to matter.
const WITNESSES: usize = 40;

pub fn order_matters(rows: &[&Example], variable: usize) -> bool {
    !is_kept(rows, variable, sorted, |a, b| a != b)
}

/// Whether the value depends on the items of a list only through this test.
pub fn only_matters(rows: &[&Example], variable: usize, test: impl Fn(&Value) -> bool) -> bool {
    let results = |items: &[Value]| items.iter().map(|item| Value::Bool(test(item))).collect();
    is_kept(rows, variable, results, |a, b| sorted(a) != sorted(b))
}

fn sorted(items: &[Value]) -> Vec<Value> {
    let mut items = items.to_vec();
    items.sort();
    items
}

/// Whether examples have the same value if `reduce` makes their lists at `variable` the same.
/// Only lists that `differ` are evidence for that.
fn is_kept(
    rows: &[&Example],
    variable: usize,
    reduce: impl Fn(&[Value]) -> Vec<Value>,
    differ: fn(&[Value], &[Value]) -> bool,
) -> bool {
    let mut first_with = FxHashMap::default();
    let mut witnesses = FxHashMap::<_, usize>::default();
    for row in rows {
        let mut key = row.setting.clone();
        key[variable] = Value::list(reduce(key[variable].items()));
        let first = *first_with.entry(key).or_insert(row);
        if first.value != row.value {
            return false;
        }
        *witnesses.entry(&row.value).or_default() +=
            usize::from(differ(first.setting[variable].items(), row.setting[variable].items()));
    }
    // Agreement in the commonest value may be by chance.
    witnesses.values().sum::<usize>() - witnesses.values().max().unwrap_or(&0) >= WITNESSES / 4
        && witnesses.values().sum::<usize>() >= WITNESSES
}
