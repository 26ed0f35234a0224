//! Random starts, in the shapes on which false laws tend to fail.

use fastrand::Rng;

use super::starts::{Limits, build};
use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{Domain, Interpreter, Scope, Value};

/// The steps for finding whether one setting is a start.
const STEPS: u64 = 100_000;
/// Draws for one start, since `where` and `given` may refuse most.
const DRAWS: usize = 8;
/// How many earlier starts are kept to be edited.
const POOL: usize = 256;
/// Beside a constant, the other numbers are at most this large.
const SMALL: u64 = 6;
/// A constant up to this size is also tried as the length of a list.
const LONGEST_LIST: usize = 200;
/// The lists inside a list are at most this long, so that a grid stays small.
const LONGEST_ROW: usize = 4;

/// The most that a start's numbers and lists may be.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub number: u64,
    pub length: usize,
    /// Whether only one variable is large. Otherwise most are about as large as they may be.
    pub is_skewed: bool,
}

pub struct Sampler<'a> {
    scope: &'a Scope,
    free: Vec<usize>,
    interpreter: Interpreter,
    chooser: Chooser,
    /// Editing a start keeps a condition that a fresh draw would seldom meet.
    pool: Vec<Vec<Value>>,
}

impl<'a> Sampler<'a> {
    pub fn new(scope: &'a Scope, seed: u64, budget: &Budget) -> Self {
        Self {
            scope,
            free: scope.free(),
            interpreter: Interpreter::new(&budget.counted(STEPS)),
            chooser: Chooser { random: Rng::with_seed(seed), last_number: 0, last_length: 0 },
            pool: Vec::new(),
        }
    }

    /// Keeps a start to be edited later.
    pub fn remember(&mut self, setting: &[Value]) {
        if self.pool.len() == POOL {
            self.pool.swap_remove(self.chooser.random.usize(..POOL));
        }
        self.pool.push(setting.to_vec());
    }

    pub fn draw(&mut self, size: Size) -> Option<Vec<Value>> {
        let fresh = (0..DRAWS).find_map(|_| self.fresh(size));
        fresh.or_else(|| {
            (0..DRAWS).find_map(|_| {
                let old = self.chooser.random.choice(&self.pool)?.clone();
                self.edit(&old)
            })
        })
    }

    fn fresh(&mut self, size: Size) -> Option<Vec<Value>> {
        let large = self.chooser.random.choice(self.free.iter().copied());
        self.start(|chooser, at, domain, limits| {
            let number = match size.is_skewed {
                true if large == Some(at) => size.number,
                true => chooser.any_scale(size.number.isqrt().max(SMALL)),
                false if chooser.random.u8(..4) == 0 => chooser.any_scale(size.number),
                false => size.number,
            };
            chooser.value(domain, limits, number, size.length)
        })
    }

    /// A start that differs a little from another.
    pub fn edit(&mut self, old: &[Value]) -> Option<Vec<Value>> {
        let changed = self.chooser.random.choice(self.free.iter().copied());
        self.start(|chooser, at, domain, limits| {
            if changed == Some(at) || chooser.random.u8(..4) == 0 {
                chooser.edited(&old[at], domain, limits)
            } else {
                old[at].clone()
            }
        })
    }

    /// The start with a free integer one larger.
    pub fn successor(&mut self, setting: &[Value], moved: usize) -> Option<Vec<Value>> {
        self.start(|_, at, _, _| match &setting[at] {
            Value::Int(n) if at == moved => Value::Int(n + Int::ONE),
            value => value.clone(),
        })
    }

    /// A start in which each variable of `places` is `n`, or has it as an item or as its length.
    /// The other numbers are small.
    pub fn beside(&mut self, n: &Int, places: &[usize]) -> Option<Vec<Value>> {
        (0..DRAWS).find_map(|_| {
            self.start(|chooser, at, domain, limits| match places.contains(&at) {
                true => chooser.holding(n, domain, limits),
                false => chooser.value(domain, limits, SMALL, LONGEST_ROW),
            })
        })
    }

    fn start(
        &mut self,
        mut choose: impl FnMut(&mut Chooser, usize, &Domain, &Limits) -> Value,
    ) -> Option<Vec<Value>> {
        self.interpreter.budget().allow_steps(STEPS);
        build(self.scope, &mut self.interpreter, |at, limits| {
            choose(&mut self.chooser, at, &self.scope.rules.variables[at].domain, limits)
        })
    }
}

/// Chooses single values.
struct Chooser {
    random: Rng,
    /// Equal numbers and equal lengths are often special, so the last ones are sometimes repeated.
    last_number: u64,
    last_length: usize,
}

impl Chooser {
    /// A number up to `most`, with each count of digits equally likely.
    fn any_scale(&mut self, most: u64) -> u64 {
        most >> self.random.u32(..=most.max(1).ilog2())
    }

    fn value(&mut self, domain: &Domain, limits: &Limits, number: u64, length: usize) -> Value {
        match domain {
            Domain::Bool => Value::Bool(self.random.bool()),
            Domain::Nat | Domain::Int => {
                self.last_number = match self.random.u8(..10) {
                    0 => self.last_number.min(number),
                    _ => self.random.u64(..=number),
                };
                self.integer(self.last_number, &limits.within(domain))
            }
            Domain::Tuple(fields) => Value::tuple(
                fields
                    .iter()
                    .map(|each| self.value(each, &Limits::default(), number, length))
                    .collect(),
            ),
            Domain::List(item) => {
                self.last_length = match self.random.u8(..4) {
                    0 => self.last_length.min(length),
                    1 => self.random.usize(..=length),
                    _ => self.random.usize(length.saturating_sub(1)..=length),
                };
                self.list(item, number, self.last_length)
            }
        }
    }

    /// The integer at this distance from a limit, or from 0 if there is none.
    fn integer(&mut self, distance: u64, limits: &Limits) -> Value {
        let distance = match limits.count() {
            Some(count) if !count.is_zero() => Int::from(distance) % count,
            _ => distance.into(),
        };
        Value::Int(match (&limits.low, &limits.high) {
            (Some(_), Some(high)) if self.random.u8(..8) == 0 => high - distance,
            (Some(low), _) => low + distance,
            (None, Some(high)) => high - distance,
            (None, None) if self.random.bool() => -distance,
            (None, None) => distance,
        })
    }

    fn list(&mut self, item: &Domain, number: u64, length: usize) -> Value {
        let limits = &Limits::default();
        let number = if self.random.bool() { number } else { self.any_scale(number) };
        let width = self.random.usize(1..=LONGEST_ROW);
        let mut items = Vec::from_iter((0..length).map(|_| match item {
            Domain::List(cell) => self.list(cell, number, width),
            _ => self.value(item, limits, number, LONGEST_ROW),
        }));
        match self.random.u8(..12) {
            0 => items.sort(),
            1 => items.sort_by(|a, b| b.cmp(a)),
            // Mirrored, doubled, in runs, and of two values.
            2 => (0..length / 2).for_each(|at| items[length - 1 - at] = items[at].clone()),
            3 => (1..length).step_by(2).for_each(|at| items[at] = items[at - 1].clone()),
            4 => (1..length).for_each(|at| {
                items[at] = items[at - usize::from(self.random.u8(..4) > 0)].clone();
            }),
            5 => (2..length).for_each(|at| items[at] = items[self.random.usize(..2)].clone()),
            6 if matches!(item, Domain::Nat | Domain::Int) => {
                let first = self.random.i64(0..2);
                items = (first..).take(length).map(Value::from).collect();
                self.random.shuffle(&mut items);
            }
            7 if matches!(item, Domain::Nat | Domain::Int) => {
                let parity = Int::from(self.random.u8(..2));
                items.iter_mut().for_each(|n| *n = Value::Int(n.int() / 2 * 2 + &parity));
            }
            _ => {}
        }
        Value::list(items)
    }

    fn edited(&mut self, value: &Value, domain: &Domain, limits: &Limits) -> Value {
        let inner = &Limits::default();
        match domain {
            Domain::Bool => Value::Bool(!value.is_true()),
            Domain::Nat | Domain::Int => {
                let n = value.int() + Int::from(self.random.i8(-2..=2));
                Value::Int(limits.within(domain).low.into_iter().fold(n, Int::max))
            }
            Domain::Tuple(fields) => {
                let mut values = value.items().to_vec();
                let at = self.random.usize(..fields.len());
                values[at] = self.edited(&values[at], &fields[at], inner);
                Value::tuple(values)
            }
            Domain::List(item) => {
                let mut items = value.items().to_vec();
                for _ in 0..self.random.u8(1..=2) {
                    let length = items.len();
                    let at = self.random.usize(..length.max(1));
                    match self.random.u8(..5) {
                        0 if length > 0 => drop(items.remove(at)),
                        1 if length > 0 => items.swap(at, self.random.usize(..length)),
                        2 if length > 0 => items[at] = self.edited(&items[at], item, inner),
                        _ => {
                            let new = self.value(item, inner, 2 * length as u64 + 2, LONGEST_ROW);
                            items.insert(self.random.usize(..=length), new);
                        }
                    }
                }
                Value::list(items)
            }
        }
    }

    /// A small value with `n` in it.
    fn holding(&mut self, n: &Int, domain: &Domain, limits: &Limits) -> Value {
        let inner = &Limits::default();
        match domain {
            Domain::Bool => Value::Bool(self.random.bool()),
            Domain::Int if limits.low.is_none() && self.random.bool() => Value::Int(-n),
            Domain::Nat | Domain::Int => Value::Int(n.clone()),
            Domain::Tuple(fields) => {
                let mut values = self.value(domain, inner, SMALL, LONGEST_ROW).items().to_vec();
                let at = self.random.usize(..fields.len());
                values[at] = self.holding(n, &fields[at], inner);
                Value::tuple(values)
            }
            Domain::List(item) => match usize::try_from(n) {
                Ok(length) if length <= LONGEST_LIST && self.random.bool() => {
                    self.list(item, SMALL, length)
                }
                _ => {
                    let mut items = self.value(domain, inner, SMALL, 2).items().to_vec();
                    let at = self.random.usize(..=items.len());
                    items.insert(at, self.holding(n, item, inner));
                    Value::list(items)
                }
            },
        }
    }
}
