//! Values of any type as terms: a list is a fixed row of entries, each there or not.

use super::{Term, Terms};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::rules::CompareOp::{self, *};
use crate::rules::{ArithOp, Builtin, Value};

/// The longest range that is unrolled.
const MOST_ENTRIES: usize = 512;

#[derive(Clone, Debug)]
pub enum Item {
    Scalar(Term),
    Tuple(Vec<Item>),
    List(Vec<Entry>),
    /// A list of consecutive integers, until something needs its entries.
    Range(Term, Term),
    /// The result of an evaluation that fails whenever it is reached.
    Missing,
}

/// The condition that an item is in the list, and the item, which can be evaluated regardless.
pub type Entry = (Term, Item);

impl Item {
    pub fn scalar(&self) -> Option<&Term> {
        if let Self::Scalar(term) = self { Some(term) } else { None }
    }

    pub fn field(&self, at: usize) -> Self {
        if let Self::Tuple(fields) = self { fields[at].clone() } else { Self::Missing }
    }
}

impl Terms {
    pub fn constant(&self, value: &Value) -> Item {
        let all = |values: &[Value]| values.iter().map(|value| self.constant(value)).collect();
        match value {
            Value::Int(n) => Item::Scalar(self.number(n.clone())),
            Value::Bool(truth) => Item::Scalar(self.truth(*truth)),
            Value::List(items) => self.list(all(items)),
            Value::Tuple(fields) => Item::Tuple(all(fields)),
        }
    }

    pub fn integer(&self, item: &Item) -> Term {
        item.scalar().map_or_else(|| self.number(0), |term| self.narrowed(term))
    }

    pub fn boolean(&self, item: &Item) -> Term {
        item.scalar().map_or_else(|| self.truth(false), Term::clone)
    }

    pub fn list(&self, items: Vec<Item>) -> Item {
        Item::List(items.into_iter().map(|item| (self.truth(true), item)).collect())
    }

    /// The most items that a list can have, if that is a small number.
    pub fn capacity(&self, list: &Item) -> Option<usize> {
        usize::try_from(self.length(list).range.high()?).ok().filter(|&most| most <= MOST_ENTRIES)
    }

    pub fn entries(&self, list: &Item) -> Result<Vec<Entry>> {
        match list {
            Item::List(entries) => Ok(entries.clone()),
            Item::Range(low, high) => {
                let most = self.capacity(list).ok_or_else(|| {
                    Error::out_of_reach(format!("this list can have more than {MOST_ENTRIES} items, so it cannot be written out"))
                })?;
                let items = (0..most).map(|step| self.plus(low, step));
                Ok(items.map(|item| (self.compare(Le, &item, high), Item::Scalar(item))).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    /// An item that was made given `guard`, in a form that can be evaluated anywhere.
    pub fn shielded(&self, guard: &Term, item: &Item) -> Item {
        let scalar = |term: &Term| match term.range.low() {
            _ if term.is_movable => term.clone(),
            _ if term.is_bool => self.and(guard, term),
            low => self.select(guard, term, &self.number(low.cloned().unwrap_or_default())),
        };
        match item {
            Item::Scalar(term) => Item::Scalar(scalar(term)),
            Item::Range(low, high) => Item::Range(scalar(low), scalar(high)),
            Item::Tuple(fields) => {
                Item::Tuple(fields.iter().map(|field| self.shielded(guard, field)).collect())
            }
            Item::List(entries) => Item::List(
                entries
                    .iter()
                    .map(|(there, item)| (scalar(there), self.shielded(guard, item)))
                    .collect(),
            ),
            Item::Missing => Item::Missing,
        }
    }

    pub fn choose(&self, condition: &Term, then: &Item, otherwise: &Item) -> Result<Item> {
        Ok(match (then, otherwise) {
            _ if let Some(holds) = condition.truth() => {
                if holds { then } else { otherwise }.clone()
            }
            (Item::Missing, only) => self.shielded(&self.not(condition), only),
            (only, Item::Missing) => self.shielded(condition, only),
            (Item::Scalar(a), Item::Scalar(b)) => Item::Scalar(self.select(condition, a, b)),
            (Item::Range(a, b), Item::Range(c, d)) => {
                Item::Range(self.select(condition, a, c), self.select(condition, b, d))
            }
            (Item::Tuple(a), Item::Tuple(b)) => Item::Tuple(
                a.iter()
                    .zip(b)
                    .map(|(a, b)| self.choose(condition, a, b))
                    .collect::<Result<_>>()?,
            ),
            _ => {
                let mut entries = Vec::new();
                for (guard, list) in [(condition.clone(), then), (self.not(condition), otherwise)] {
                    let own = self.entries(&self.shielded(&guard, list))?;
                    entries.extend(
                        own.into_iter().map(|(there, item)| (self.and(&guard, &there), item)),
                    );
                }
                Item::List(entries)
            }
        })
    }

    pub fn length(&self, list: &Item) -> Term {
        match list {
            Item::Range(low, high) => {
                let length = self.plus(&self.arith(ArithOp::Sub, high, low), 1);
                self.call(Builtin::Max, &[length, self.number(0)])
            }
            Item::List(entries) => self.places(entries).swap_remove(entries.len()),
            _ => self.number(0),
        }
    }

    /// The index that each entry has if it is there, and then the length.
    pub fn places(&self, entries: &[Entry]) -> Vec<Term> {
        let mut places = vec![self.number(0)];
        for (at, (there, _)) in entries.iter().enumerate() {
            places.push(self.arith(ArithOp::Add, &places[at], &self.count(there)));
        }
        places
    }

    pub fn index(&self, list: &Item, index: &Term) -> Result<Item> {
        if let Item::Range(low, _) = list {
            return Ok(Item::Scalar(self.arith(ArithOp::Add, low, index)));
        }
        let entries = self.entries(list)?;
        let number = |(there, item): &Entry| {
            item.scalar()?.number().cloned().filter(|_| there.truth() == Some(true))
        };
        if let Some(table) = entries
            .iter()
            .map(number)
            .collect::<Option<Vec<Int>>>()
            .filter(|table| !table.is_empty())
        {
            return Ok(Item::Scalar(self.lookup("table", table, index)));
        }
        let mut found = None;
        for ((there, item), place) in entries.iter().zip(self.places(&entries)).rev() {
            let is_it = self.and(there, &self.compare(Eq, index, &place));
            if is_it.truth() != Some(false) {
                found = Some(
                    found.map_or(Ok(item.clone()), |later| self.choose(&is_it, item, &later))?,
                );
            }
        }
        Ok(found.unwrap_or(Item::Missing))
    }

    pub fn contains(&self, list: &Item, item: &Item) -> Result<Term> {
        if let Item::Range(low, high) = list {
            return Ok(self.between(low, &self.integer(item), high));
        }
        let is_it = |(there, entry): &Entry| Ok(self.and(there, &self.relate(Eq, item, entry)?));
        Ok(self.any(self.entries(list)?.iter().map(is_it).collect::<Result<Vec<_>>>()?))
    }

    /// Compares two values of one type: tuples and lists in dictionary order.
    pub fn relate(&self, op: CompareOp, a: &Item, b: &Item) -> Result<Term> {
        let (mut pairs, mut holds) = (Vec::new(), self.truth(op.holds(std::cmp::Ordering::Equal)));
        match (a, b) {
            (Item::Missing, _) | (_, Item::Missing) => {}
            (Item::Scalar(a), Item::Scalar(b)) => holds = self.compare(op, a, b),
            (Item::Tuple(a), Item::Tuple(b)) => {
                pairs
                    .extend(a.iter().zip(b).map(|(a, b)| (self.truth(true), a.clone(), b.clone())));
            }
            _ => {
                let lengths = [self.length(a), self.length(b)];
                let shorter = self.call(Builtin::Min, &lengths);
                for at in (0..self.entries(a)?.len().min(self.entries(b)?.len()))
                    .map(|at| self.number(at))
                {
                    pairs.push((
                        self.compare(Lt, &at, &shorter),
                        self.index(a, &at)?,
                        self.index(b, &at)?,
                    ));
                }
                holds = self.compare(op, &lengths[0], &lengths[1]);
            }
        }
        for (there, a, b) in pairs.iter().rev() {
            let differ = self.and(there, &self.relate(Ne, a, b)?);
            let verdict =
                if matches!(op, Eq | Ne) { self.truth(op == Ne) } else { self.relate(op, a, b)? };
            holds = self.select(&differ, &verdict, &holds);
        }
        Ok(holds)
    }

    /// Insertion sort by exchanges of neighbours. Entries that are not there sink to the end.
    fn sorted(&self, mut entries: Vec<Entry>) -> Result<Item> {
        for at in (1..entries.len()).flat_map(|last| (1..=last).rev()) {
            let (first, second) = self.in_order(&entries[at - 1], &entries[at])?;
            (entries[at - 1], entries[at]) = (first, second);
        }
        Ok(Item::List(entries))
    }

    /// The lesser of two entries and the greater, where one that is not there counts as greatest.
    fn in_order(&self, (has_a, a): &Entry, (has_b, b): &Entry) -> Result<(Entry, Entry)> {
        let (either, both) = (self.any([has_a.clone(), has_b.clone()]), self.and(has_a, has_b));
        let (low, high) = match (a, b) {
            (Item::Scalar(a), Item::Scalar(b)) if !a.is_bool => {
                let extreme = |function| Item::Scalar(self.call(function, &[a.clone(), b.clone()]));
                (extreme(Builtin::Min), extreme(Builtin::Max))
            }
            _ => {
                let is_kept = self.relate(Le, a, b)?;
                (self.choose(&is_kept, a, b)?, self.choose(&is_kept, b, a)?)
            }
        };
        Ok(((either, self.choose(&both, &low, &self.choose(has_a, a, b)?)?), (both, high)))
    }

    fn extreme(&self, function: Builtin, entries: Vec<Entry>) -> Result<Item> {
        let mut entries = entries.into_iter();
        let Some(mut best) = entries.next() else { return Ok(Item::Missing) };
        for entry in entries {
            let (low, (both, high)) = self.in_order(&best, &entry)?;
            best = if function == Builtin::Min {
                low
            } else {
                (low.0, self.choose(&both, &high, &low.1)?)
            };
        }
        Ok(best.1)
    }

    /// A built-in function whose first argument is a list.
    pub fn list_function(&self, function: Builtin, args: &[Item]) -> Result<Item> {
        let entries = || self.entries(&args[0]);
        let total = |op| -> Result<Item> {
            let share = |(there, item): &Entry| {
                let item = item.scalar().map_or_else(|| self.number(0), |term| self.count(term));
                self.select(there, &item, &self.number(0))
            };
            Ok(Item::Scalar(
                entries()?
                    .iter()
                    .fold(self.number(0), |sum, entry| self.arith(op, &sum, &share(entry))),
            ))
        };
        let each_or = |absent: bool| -> Result<Vec<Term>> {
            let truth = |(there, item): &Entry| {
                self.select(there, &self.boolean(item), &self.truth(absent))
            };
            Ok(entries()?.iter().map(truth).collect())
        };
        Ok(match function {
            Builtin::Min | Builtin::Max => self.extreme(function, entries()?)?,
            Builtin::Sum => total(ArithOp::Add)?,
            Builtin::Nimsum => total(ArithOp::Xor)?,
            Builtin::Any => Item::Scalar(self.any(each_or(false)?)),
            Builtin::All => Item::Scalar(self.all(each_or(true)?)),
            Builtin::Len => Item::Scalar(self.length(&args[0])),
            Builtin::Indices => Item::Range(self.number(0), self.plus(&self.length(&args[0]), -1)),
            Builtin::Sorted => self.sorted(entries()?)?,
            Builtin::Reversed => Item::List(entries()?.into_iter().rev().collect()),
            Builtin::Set => {
                let (mut entries, index) = (entries()?, self.integer(&args[1]));
                for (place, (_, item)) in self.places(&entries).iter().zip(&mut entries) {
                    *item = self.choose(&self.compare(Eq, &index, place), &args[2], item)?;
                }
                Item::List(entries)
            }
            _ => unreachable!("`{}` takes integers", function.name()),
        })
    }

    pub fn divisors(&self, n: &Term) -> Result<Item> {
        let most =
            self.number(n.range.high().cloned().unwrap_or_else(|| (MOST_ENTRIES + 1).into()));
        let mut entries = self.entries(&Item::Range(self.number(1), most))?;
        for (there, divisor) in &mut entries {
            *there = self.compare(
                Eq,
                &self.arith(ArithOp::Rem, n, &self.integer(divisor)),
                &self.number(0),
            );
        }
        Ok(Item::List(entries))
    }
}
