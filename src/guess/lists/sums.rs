//! The law of a list of independent heaps, from the law of one heap.

use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::guess::miss::{Found, Miss};
use crate::prove::Law;
use crate::rules::{Quantity, Scope, Slot, Sum};

/// A proved law of Grundy values. `find` gives the proved one for a scope without a list.
pub fn guess(
    scope: &Scope,
    budget: &Budget,
    find: impl Fn(&Scope, &Budget) -> Result<Law>,
) -> Found {
    let rules = &scope.rules;
    let is_free = rules.state.iter().all(|&at| scope.slots[at] == Slot::Free);
    let sum = Sum::of(rules).filter(|sum| sum.item_rules().is_some());
    let Some(sum) = sum.filter(|_| is_free && rules.check_quantity(Quantity::Grundy).is_ok())
    else {
        return Err(Miss::NotApplicable);
    };
    match find(&sum.summands[0].scope(scope), budget) {
        Ok(heap) => Law::of_heaps(scope, &sum, &heap).ok_or(Miss::NoHeapLaw),
        Err(error) if error.kind() == ErrorKind::OutOfReach => Err(Miss::NoHeapLaw),
        // The rules of one heap may fail where the list's play never goes.
        Err(_) => Err(Miss::NotApplicable),
    }
}
