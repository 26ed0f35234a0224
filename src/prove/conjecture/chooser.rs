//! Random values, in the shapes on which false laws tend to fail.

use std::collections::BTreeSet;

use super::allowed::{Allowed, Limits};
use crate::exact::{Int, Rng};
use crate::rules::Value;

/// Beside a constant, the other numbers are at most this large.
pub const SMALL: u64 = 6;
/// The lists inside a list are at most this long, so that a grid stays small.
pub const LONGEST_ROW: usize = 4;
/// A constant up to this size is also tried as the length of a list.
const LONGEST_LIST: usize = 200;
/// A constant of the rules up to this size may be an item, however small the others are.
const SMALL_CONSTANT: u64 = 12;

pub struct Chooser {
    pub random: Rng,
    constants: Vec<Int>,
    /// Equal numbers and equal lengths are often special, so the last ones are sometimes repeated.
    last_number: u64,
    last_length: usize,
}

impl Chooser {
    pub fn new(seed: u64, constants: BTreeSet<Int>) -> Self {
        let constants = Vec::from_iter(constants);
        Self { random: Rng::with_seed(seed), constants, last_number: 0, last_length: 0 }
    }

    /// A number up to `most`, with each count of digits equally likely.
    pub fn any_scale(&mut self, most: u64) -> u64 {
        most >> self.random.u32(..=most.max(1).ilog2())
    }

    /// A value with numbers up to about `number`, and lists of up to `length` items.
    pub fn value(&mut self, allowed: &Allowed, number: u64, length: usize) -> Value {
        match allowed {
            Allowed::Bool => Value::Bool(self.random.bool()),
            Allowed::Integer(limits) => {
                self.last_number = match self.random.u8(..10) {
                    0 => self.last_number.min(number),
                    _ => self.random.u64(..=number),
                };
                self.integer(self.last_number, limits, number)
            }
            Allowed::Letter(letters, _) => {
                let at = self.random.u64(..=number) % letters.len() as u64;
                Value::Int(letters[at as usize].clone())
            }
            Allowed::Tuple(fields) => {
                Value::tuple(fields.iter().map(|each| self.value(each, number, length)).collect())
            }
            Allowed::List(item) => {
                self.last_length = match self.random.u8(..8) {
                    0..=2 => self.last_length.min(length),
                    3 => self.random.usize(..=length),
                    _ => self.random.usize(length.saturating_sub(1)..=length),
                };
                self.list(item, number, self.last_length)
            }
        }
    }

    /// The integer at this distance from a limit, or from 0 if that is far inside the limits.
    fn integer(&mut self, distance: u64, limits: &Limits, scale: u64) -> Value {
        let distance = match limits.count() {
            Some(count) if !count.is_zero() => Int::from(distance) % count,
            _ => distance.into(),
        };
        let far = Int::from(scale.max(SMALL_CONSTANT));
        let is_signed =
            limits.low.iter().all(|low| *low < -&far) && limits.high.iter().all(|high| *high > far);
        // A far upper limit would make a small start as hard to search as the largest.
        let top = limits.high.as_ref().filter(|&high| *high <= far);
        Value::Int(match (&limits.low, top) {
            _ if is_signed && self.random.bool() => -distance,
            _ if is_signed => distance,
            (Some(_), Some(high)) if self.random.u8(..8) == 0 => high - distance,
            (Some(low), _) => low + distance,
            (None, _) => limits.high.clone().unwrap_or_default() - distance,
        })
    }

    /// As [`Self::value`], but now and then a constant of the rules.
    fn item(&mut self, allowed: &Allowed, number: u64) -> Value {
        let is_letter = matches!(allowed, Allowed::Letter(..));
        let is_small = |n: &&Int| is_letter || **n <= number.max(SMALL_CONSTANT).into();
        let constant = self.random.choice(&self.constants).filter(is_small);
        match constant.filter(|n| allowed.admits(n) && self.random.u8(..4) == 0) {
            Some(n) => Value::Int(n.clone()),
            None => self.value(allowed, number, LONGEST_ROW),
        }
    }

    fn list(&mut self, item: &Allowed, number: u64, length: usize) -> Value {
        let number = if self.random.u8(..4) > 0 { number } else { self.any_scale(number) };
        if let Allowed::List(cell) = item {
            // The length of a grid is its number of cells, about.
            let width = self.random.usize(1..=LONGEST_ROW.min(length.max(1)));
            let cells = self.items(cell, number, (length / width).max(length.min(1)) * width);
            return Value::list(cells.chunks(width).map(|row| Value::list(row.to_vec())).collect());
        }
        Value::list(self.items(item, number, length))
    }

    fn items(&mut self, item: &Allowed, number: u64, length: usize) -> Vec<Value> {
        let mut items = Vec::from_iter((0..length).map(|_| self.item(item, number)));
        for _ in 0..[0, 1, 1, 2][self.random.usize(..4)] {
            self.shape(&mut items, item);
        }
        items
    }

    fn shape(&mut self, items: &mut [Value], item: &Allowed) {
        let random = &mut self.random;
        if !rearrange(items, random) && matches!(item, Allowed::Integer(_)) {
            // Mostly one parity.
            let parity = Int::from(random.u8(..2));
            let exceptions = random.u8(..3);
            for value in items.iter_mut().filter(|_| random.u8(..6) >= exceptions) {
                let n = value.int() / 2 * 2 + &parity;
                *value = if item.admits(&n) { Value::Int(n) } else { value.clone() };
            }
        }
    }

    /// A value that differs a little from this one.
    pub fn edited(&mut self, value: &Value, allowed: &Allowed) -> Value {
        match allowed {
            Allowed::Bool => Value::Bool(!value.is_true()),
            Allowed::Integer(_) | Allowed::Letter(..) => {
                let n = value.int() + Int::from(self.random.i8(-2..=2));
                if allowed.admits(&n) { Value::Int(n) } else { self.value(allowed, 2, 0) }
            }
            Allowed::Tuple(fields) => {
                let mut values = value.items().to_vec();
                let at = self.random.usize(..fields.len());
                values[at] = self.edited(&values[at], &fields[at]);
                Value::tuple(values)
            }
            Allowed::List(item) => {
                let mut items = value.items().to_vec();
                for _ in 0..self.random.u8(1..=2) {
                    self.edit(&mut items, item);
                }
                Value::list(items)
            }
        }
    }

    fn edit(&mut self, items: &mut Vec<Value>, item: &Allowed) {
        let length = items.len();
        let (at, other) = (self.random.usize(..length.max(1)), self.random.usize(..length.max(1)));
        let Some(old) = items.get(other).cloned() else {
            return items.push(self.item(item, 2));
        };
        // The rows of a grid keep their length.
        let changed = match item {
            Allowed::List(cell) if !old.items().is_empty() => {
                let mut row = old.items().to_vec();
                let column = self.random.usize(..row.len());
                row[column] = self.edited(&row[column], cell);
                Value::list(row)
            }
            _ => self.edited(&old, item),
        };
        let new = if self.random.bool() { old } else { changed.clone() };
        match self.random.u8(..9) {
            0 => drop(items.remove(at)),
            1 => items.swap(at, other),
            2 => self.random.shuffle(items),
            3 | 4 => items[other] = changed,
            5 => drop(items.splice(at..at, [new.clone(), new])),
            6 => {
                items.insert(0, new.clone());
                items.push(new);
            }
            _ => items.insert(self.random.usize(..=length), new),
        }
    }

    /// A small value with `n` in it, or with `n` items.
    pub fn holding(&mut self, n: &Int, allowed: &Allowed) -> Value {
        match allowed {
            Allowed::Bool => Value::Bool(self.random.bool()),
            Allowed::Integer(_) if allowed.admits(&-n) && self.random.bool() => Value::Int(-n),
            Allowed::Integer(_) | Allowed::Letter(..) => Value::Int(n.clone()),
            Allowed::Tuple(fields) => {
                let mut values = self.value(allowed, SMALL, LONGEST_ROW).items().to_vec();
                let at = self.random.usize(..fields.len());
                values[at] = self.holding(n, &fields[at]);
                Value::tuple(values)
            }
            Allowed::List(item) => match usize::try_from(n) {
                Ok(length) if length <= LONGEST_LIST && self.random.bool() => {
                    self.list(item, SMALL, length)
                }
                _ => {
                    let mut items = self.value(allowed, SMALL, 2).items().to_vec();
                    let at = self.random.usize(..=items.len());
                    items.insert(at, self.holding(n, item));
                    Value::list(items)
                }
            },
        }
    }
}

/// Mostly gives the items an order or a pattern of repeats, and says whether it did.
pub fn rearrange<T: Clone + Ord>(items: &mut [T], random: &mut Rng) -> bool {
    let length = items.len();
    let cut = random.usize(..=length);
    match random.u8(..10) {
        0 => items.sort(),
        1 => items.sort_by(|a, b| b.cmp(a)),
        // Rising at both ends.
        2 => {
            items[..cut].sort();
            items[random.usize(cut..=length)..].sort_by(|a, b| b.cmp(a));
        }
        // Mirrored from the ends inwards, doubled, in runs, and of two values.
        3 => (0..cut.min(length / 2)).for_each(|at| items[length - 1 - at] = items[at].clone()),
        4 => (1..length).step_by(2).for_each(|at| items[at] = items[at - 1].clone()),
        5 => (1..length).for_each(|at| {
            items[at] = items[at - usize::from(random.u8(..4) > 0)].clone();
        }),
        6 => (2..length).for_each(|at| items[at] = items[random.usize(..2)].clone()),
        // Mostly one value.
        7 => (0..length).for_each(|at| {
            items[at] = items[if random.u8(..4) > 0 { cut % length } else { at }].clone();
        }),
        _ => return false,
    }
    true
}
