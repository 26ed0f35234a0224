//! The settings of one size, in dictionary order.
//!
//! The *size* of a setting is the largest absolute value or list length among its free variables.
//! A character counts as its place in its alphabet.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::prove::symbolic::StatedBounds;
use crate::rules::{Builtin, Declared, Domain, Expr, Interpreter, Scope, Slot, Value};

/// Values of one list or tuple that are written out.
const COMPOUND_VALUES: usize = 1 << 16;

/// A value, and whether it has the shell's full size.
type Choice = (Value, bool);

pub struct Shell<'a> {
    scope: &'a Scope,
    size: i64,
    /// For each variable, the bounds of a start on it or on its length.
    stated: &'a [StatedBounds],
    interpreter: Interpreter,
    /// The values chosen so far.
    pub setting: Vec<Value>,
    /// How many settings, and beginnings of settings, have been seen.
    pub visited: usize,
    /// Whether a larger start may exist.
    pub is_clipped: bool,
}

/// What [`Shell::new`] needs to know of each variable.
pub fn stated_bounds(scope: &Scope, budget: &Budget) -> Vec<StatedBounds> {
    let rules = &scope.rules;
    let of = |at: usize| {
        let number = match rules.variables[at].domain {
            Domain::List(_) => Expr::builtin(Builtin::Len, [rules.variable(at)]),
            _ => rules.variable(at),
        };
        StatedBounds::of(&number, rules.conditions.iter().chain(&rules.given), budget)
    };
    (0..rules.variables.len()).map(of).collect()
}

impl<'a> Shell<'a> {
    pub fn new(scope: &'a Scope, size: i64, stated: &'a [StatedBounds], budget: &Budget) -> Self {
        let interpreter = Interpreter::new(budget);
        Self {
            scope,
            size,
            stated,
            interpreter,
            setting: Vec::new(),
            visited: 1,
            is_clipped: false,
        }
    }

    /// Whether every setting passes the test. If not, `self.setting` is the first that fails.
    pub fn all(&mut self, test: &mut dyn FnMut(&[Value]) -> Result<bool>) -> Result<bool> {
        self.all_extensions(self.size == 0, test)
    }

    /// `is_full` says whether the values so far have the full size already.
    fn all_extensions(
        &mut self,
        is_full: bool,
        test: &mut dyn FnMut(&[Value]) -> Result<bool>,
    ) -> Result<bool> {
        let (at, scope) = (self.setting.len(), self.scope);
        self.visited += 1;
        self.interpreter.budget().check()?;
        let Some(variable) = scope.rules.variables.get(at) else {
            return if is_full { test(&self.setting) } else { Ok(true) };
        };
        let (low, high) = (self.bound(variable.low.as_ref())?, self.bound(variable.high.as_ref())?);
        let stated = &self.stated[at];
        let values = match (&scope.slots[at], &variable.default, &variable.declared) {
            (Slot::Fixed(value), ..) => vec![(value.clone(), false)],
            (Slot::Default, Some(default), _) => {
                vec![(self.interpreter.eval(default, &self.setting)?, false)]
            }
            (.., Declared::List(item)) => self.lists(item, stated.high.as_ref())?,
            (.., Declared::Char(_)) => self.values(&variable.declared)?,
            _ if variable.domain == Domain::Int => {
                let is_last = !scope.slots[at + 1..].contains(&Slot::Free);
                let low = low.iter().chain(&stated.low).max();
                let high = high.iter().chain(&stated.high).min();
                self.integers(low, high, is_last && !is_full)
            }
            _ => self.values(&variable.declared)?,
        };
        for (value, fills) in values {
            if low.iter().all(|low| value.int() >= low)
                && high.iter().all(|high| value.int() <= high)
            {
                self.setting.push(value);
                if !self.all_extensions(is_full || fills, test)? {
                    return Ok(false);
                }
                self.setting.pop();
            }
        }
        Ok(true)
    }

    fn bound(&mut self, bound: Option<&Expr>) -> Result<Option<Int>> {
        bound
            .map(|bound| Ok(self.interpreter.eval(bound, &self.setting)?.int().clone()))
            .transpose()
    }

    /// The integers within the bounds and up to the size, or only those of the full size.
    fn integers(&mut self, low: Option<&Int>, high: Option<&Int>, only_full: bool) -> Vec<Choice> {
        let size = self.size;
        self.is_clipped |= low.is_none_or(|low| *low < (-size).into())
            || high.is_none_or(|high| *high > size.into());
        let stride = if only_full { 2 * size.unsigned_abs() as usize } else { 1 };
        let is_within = |&n: &i64| {
            low.is_none_or(|low| *low <= n.into()) && high.is_none_or(|high| *high >= n.into())
        };
        let numbers = (-size..=size).step_by(stride.max(1)).filter(is_within);
        numbers.map(|n| (n.into(), n.abs() == size)).collect()
    }

    /// The values up to the size, ascending.
    fn values(&mut self, declared: &Declared) -> Result<Vec<Choice>> {
        Ok(match declared {
            Declared::Int => self.integers(None, None, false),
            Declared::Nat => self.integers(Some(&Int::ZERO), None, false),
            Declared::Between(low, high) => {
                let (low, high) = (self.bound(Some(low))?, self.bound(high.as_ref())?);
                self.integers(low.as_ref(), high.as_ref(), false)
            }
            Declared::Bool => self.first_of([false, true].into_iter().map(Value::Bool)),
            Declared::Char(alphabet) => {
                let codes = alphabet.ranges().iter().cloned().flatten();
                self.first_of(codes.map(|code| i64::from(code).into()))
            }
            Declared::Tuple(fields) => {
                let rows = self.rows(fields.iter())?.into_iter();
                rows.map(|(fields, is_full)| (Value::tuple(fields), is_full)).collect()
            }
            Declared::List(item) => self.lists(item, None)?,
        })
    }

    /// The first values of a sequence, whose places are their sizes.
    fn first_of(&mut self, mut values: impl Iterator<Item = Value>) -> Vec<Choice> {
        let size = self.size;
        let first = (0..=size).zip(&mut values).map(|(at, value)| (value, at == size)).collect();
        self.is_clipped |= values.next().is_some();
        first
    }

    fn lists(&mut self, item: &Declared, longest: Option<&Int>) -> Result<Vec<Choice>> {
        let size = self.size;
        let is_allowed = |length: i64| longest.is_none_or(|longest| *longest >= length.into());
        self.is_clipped |= is_allowed(size + 1);
        let mut lists = Vec::new();
        for length in (0..=size).filter(|&length| is_allowed(length)) {
            let rows = self.rows(std::iter::repeat_n(item, length as usize))?.into_iter();
            lists.extend(
                rows.map(|(items, is_full)| (Value::list(items), is_full || length == size)),
            );
        }
        lists.sort();
        Ok(lists)
    }

    fn rows<'d>(
        &mut self,
        columns: impl Iterator<Item = &'d Declared>,
    ) -> Result<Vec<(Vec<Value>, bool)>> {
        let mut rows = vec![(Vec::new(), false)];
        for declared in columns {
            let values = self.values(declared)?;
            if rows.len() * values.len() > COMPOUND_VALUES {
                return Err(Error::out_of_reach("there are too many lists or tuples of this size"));
            }
            let longer = |(row, is_full): &(Vec<Value>, bool), (value, fills): &Choice| {
                ([&row[..], std::slice::from_ref(value)].concat(), *is_full || *fills)
            };
            rows = rows
                .iter()
                .flat_map(|row| values.iter().map(move |value| longer(row, value)))
                .collect();
        }
        Ok(rows)
    }
}
