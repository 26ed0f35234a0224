//! The operations on lists and tuples whose items are terms.
//!
//! An item is used only beneath its guard in the resulting term, so that code which
//! short-circuits never evaluates an item that is not there.

use super::loops::words;
use super::node::{Node, Table, Term};
use super::operator::Binary;
use super::partial::{Item, Partial};
use super::specialise::{Reader, Specialiser};
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{CompareOp, Value};

/// The widest list of integers that `in` tests by a table of flags.
const FLAG_SPAN: u64 = 1 << 24;
/// A shorter list is tested item by item.
const FEWEST_FLAGS: usize = 9;

impl Specialiser {
    pub(super) fn choose(
        &mut self,
        holds: Term,
        then: &Partial,
        otherwise: &Partial,
    ) -> Result<Partial> {
        if let Some(truth) = self.terms.truth(holds) {
            return Ok(if truth { then } else { otherwise }.clone());
        }
        Ok(match (then, otherwise) {
            (Partial::Failed, only) | (only, Partial::Failed) => only.clone(),
            (&Partial::Scalar(a), &Partial::Scalar(b)) => {
                Partial::Scalar(self.terms.choose(holds, a, b))
            }
            (&Partial::Range(a, b), &Partial::Range(c, d)) => {
                Partial::Range(self.terms.choose(holds, a, c), self.terms.choose(holds, b, d))
            }
            (Partial::Tuple(a), Partial::Tuple(b)) => {
                let fields = a.iter().zip(b).map(|(a, b)| self.choose(holds, a, b));
                Partial::Tuple(fields.collect::<Result<_>>()?)
            }
            _ => {
                let mut items = Vec::new();
                for (guard, list) in [(holds, then), (self.terms.not(holds), otherwise)] {
                    for item in self.under(guard, |this| this.items(list))?.unwrap_or_default() {
                        items.push(Item { guard: self.terms.and(guard, item.guard), ..item });
                    }
                }
                Partial::items(items)
            }
        })
    }

    /// Compares two values of one type: tuples and lists in dictionary order.
    pub(super) fn compare(&mut self, op: CompareOp, a: &Partial, b: &Partial) -> Result<Term> {
        // The pairs of items, each with the condition that both are there.
        let mut pairs = Vec::new();
        let mut holds = self.terms.constant(op.holds(std::cmp::Ordering::Equal));
        match (a, b) {
            (Partial::Failed, _) | (_, Partial::Failed) => {}
            (&Partial::Scalar(a), &Partial::Scalar(b)) => holds = self.terms.compare(op, a, b),
            (Partial::Known(a), Partial::Known(b)) => {
                holds = self.terms.constant(op.holds(a.cmp(b)))
            }
            (Partial::Tuple(a), Partial::Tuple(b)) => {
                pairs.extend(a.iter().zip(b).map(|(a, b)| (Term::TRUE, a.clone(), b.clone())));
            }
            _ => {
                let (first, second) = (self.length(a)?, self.length(b)?);
                let shorter = self.terms.binary(Binary::Min, first, second);
                for at in 0..self.unrolled(a)?.len().min(self.unrolled(b)?.len()) {
                    let at = self.terms.constant(at);
                    let is_there = self.terms.compare(CompareOp::Lt, at, shorter);
                    pairs.push((is_there, self.index(a, at)?, self.index(b, at)?));
                }
                holds = self.terms.compare(op, first, second);
            }
        }
        for (is_there, a, b) in pairs.iter().rev() {
            let unequal = self.compare(CompareOp::Ne, a, b)?;
            let differ = self.terms.and(*is_there, unequal);
            let verdict = match op {
                CompareOp::Eq | CompareOp::Ne => self.terms.constant(op == CompareOp::Ne),
                _ => self.compare(op, a, b)?,
            };
            holds = self.terms.choose(differ, verdict, holds);
        }
        Ok(holds)
    }

    pub(super) fn length(&mut self, list: &Partial) -> Result<Term> {
        Ok(match list {
            Partial::Known(values) => self.terms.constant(values.len()),
            &Partial::Range(low, high) => {
                let length = self.terms.combine(1, [(high, 1), (low, -1)]);
                self.terms.binary(Binary::Max, length, Term::ZERO)
            }
            _ => {
                let items = self.unrolled(list)?;
                self.terms.combine(0, items.iter().map(|item| (item.guard, 1)))
            }
        })
    }

    /// The items of a list, each with the index that it has if it is there.
    pub(super) fn placed(&mut self, list: &Partial) -> Result<Vec<(Term, Item)>> {
        let mut next = Term::ZERO;
        let items = self.unrolled(list)?;
        let place = |item: Item| {
            let after = self.terms.plus(next, item.guard);
            (std::mem::replace(&mut next, after), item)
        };
        Ok(items.into_iter().map(place).collect())
    }

    pub(super) fn require_place(&mut self, list: &Partial, index: Term) -> Result<()> {
        let length = self.length(list)?;
        self.require(index, CompareOp::Ge, Term::ZERO);
        self.require(index, CompareOp::Lt, length);
        Ok(())
    }

    /// The item at an index that is within the list.
    pub(super) fn index(&mut self, list: &Partial, index: Term) -> Result<Partial> {
        if let &Partial::Range(low, _) = list {
            return Ok(Partial::Scalar(self.terms.plus(low, index)));
        } else if let Some(entries) = self.constants(list).filter(|entries| !entries.is_empty()) {
            self.spend(entries.len() >> 8)?;
            return Ok(Partial::Scalar(self.terms.lookup(entries, index)));
        }
        let mut found = Partial::Failed;
        for (place, item) in self.placed(list)?.into_iter().rev() {
            let is_at = self.terms.compare(CompareOp::Eq, index, place);
            let is_it = self.terms.and(item.guard, is_at);
            found = self.choose(is_it, &item.value, &found)?;
        }
        Ok(found)
    }

    /// The items of a list, if all are constant scalars that are always there.
    fn constants(&self, list: &Partial) -> Option<Vec<Int>> {
        let of_value =
            |value: &Value| if let Value::Int(n) = value { Some(n.clone()) } else { None };
        let of_item = |item: &Item| match item.value {
            Partial::Scalar(term) if item.guard == Term::TRUE && item.loops.is_empty() => {
                self.terms.literal(term).cloned()
            }
            _ => None,
        };
        match list {
            Partial::Known(values) => values.iter().map(of_value).collect(),
            Partial::Items(items) => items.iter().map(of_item).collect(),
            _ => None,
        }
    }

    pub(super) fn slice(
        &mut self,
        list: &Partial,
        first: Option<Term>,
        last: Option<Term>,
    ) -> Result<Partial> {
        if let Some(last) = last {
            let least = self.terms.constant(-1);
            self.require(last, CompareOp::Ge, least);
        }
        let mut items = Vec::new();
        for (place, mut item) in self.placed(list)? {
            for (op, end) in [(CompareOp::Le, first), (CompareOp::Ge, last)] {
                let is_inside = end.map_or(Term::TRUE, |end| self.terms.compare(op, end, place));
                item.guard = self.terms.and(item.guard, is_inside);
            }
            items.extend((item.guard != Term::FALSE).then_some(item));
        }
        Ok(Partial::items(items))
    }

    pub(super) fn contains(&mut self, list: &Partial, wanted: &Partial) -> Result<Term> {
        if let &Partial::Range(low, high) = list {
            return Ok(self.terms.within(wanted.scalar(), low, high));
        } else if let (Partial::Known(values), Reader::Kernel) = (list, self.reader)
            && let Some((flags, first)) = flags(values)
        {
            self.spend(flags.len() >> 8)?;
            let index = self.terms.offset(wanted.scalar(), -first);
            return Ok(self.terms.make(Node::Lookup(Table::Words(flags.into()), index)));
        }
        let mut found = Term::FALSE;
        for item in self.unrolled(list)? {
            let is_equal = self.compare(CompareOp::Eq, wanted, &item.value)?;
            let is_it = self.terms.and(item.guard, is_equal);
            found = self.terms.or(found, is_it);
        }
        Ok(found)
    }

    /// The least or the greatest item of a list that is not empty.
    pub(super) fn extreme(&mut self, operator: Binary, items: &[Item]) -> Result<Partial> {
        let stand_in = self.some_item(items)?;
        let mut best = None;
        for item in items {
            let value = self.choose(item.guard, &item.value, &stand_in)?;
            best = Some(match best {
                Some(best) => self.extreme_of_two(operator, &best, &value)?,
                None => value,
            });
        }
        Ok(best.unwrap_or(Partial::Failed))
    }

    /// One of the items that are there, which stands in for those that are not.
    fn some_item(&mut self, items: &[Item]) -> Result<Partial> {
        if let Some(item) = items.iter().find(|item| item.guard == Term::TRUE) {
            return Ok(item.value.clone());
        }
        let mut found = Partial::Failed;
        for item in items.iter().rev() {
            found = self.choose(item.guard, &item.value, &found)?;
        }
        Ok(found)
    }

    fn extreme_of_two(&mut self, operator: Binary, a: &Partial, b: &Partial) -> Result<Partial> {
        if let (&Partial::Scalar(a), &Partial::Scalar(b)) = (a, b) {
            return Ok(Partial::Scalar(self.terms.binary(operator, a, b)));
        }
        let op = if operator == Binary::Min { CompareOp::Le } else { CompareOp::Ge };
        let is_first = self.compare(op, a, b)?;
        self.choose(is_first, a, b)
    }

    /// By a sorting network. An item that is not there counts as the greatest, and is cut off.
    pub(super) fn sorted(&mut self, list: &Partial) -> Result<Partial> {
        let items = self.unrolled(list)?;
        self.spend(items.len().pow(2))?;
        let greatest = self.extreme(Binary::Max, &items)?;
        let values = items.iter().map(|item| self.choose(item.guard, &item.value, &greatest));
        let mut values = values.collect::<Result<Vec<_>>>()?;
        for at in (1..values.len()).flat_map(|last| (0..last).rev()) {
            let lesser = self.extreme_of_two(Binary::Min, &values[at], &values[at + 1])?;
            values[at + 1] = self.extreme_of_two(Binary::Max, &values[at], &values[at + 1])?;
            values[at] = lesser;
        }
        let length = self.length(list)?;
        let item = |(at, value): (usize, Partial)| {
            let at = self.terms.constant(at);
            Item::new(self.terms.compare(CompareOp::Lt, at, length), value)
        };
        Ok(Partial::items(values.into_iter().enumerate().map(item).collect()))
    }
}

/// A flag for each integer from just below a long list of them to just above it, and the first
/// of those integers.
fn flags(values: &[Value]) -> Option<(Vec<i64>, Int)> {
    let words = words(values).filter(|words| words.len() >= FEWEST_FLAGS)?;
    let (&low, &high) = (words.iter().min()?, words.iter().max()?);
    let span = Some(high.abs_diff(low)).filter(|&span| span < FLAG_SPAN)?;
    let mut flags = vec![0; span as usize + 3];
    for word in words {
        flags[word.abs_diff(low) as usize + 1] = 1;
    }
    Some((flags, Int::from(low) - Int::ONE))
}
