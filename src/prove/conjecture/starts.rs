//! The starts of a scope: building one, and listing all small ones.

use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Domain, Interpreter, Scope, Slot, Value, Variable};

/// The least and greatest value of an integer, where it has them.
#[derive(Clone, Default)]
pub struct Limits {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

impl Limits {
    /// Those of a variable, given the values of the variables before it.
    pub fn of(
        variable: &Variable,
        earlier: &[Value],
        interpreter: &mut Interpreter,
    ) -> Result<Self> {
        let mut limit = |bound| interpreter.eval(bound, earlier).map(|n| n.int().clone());
        let low = variable.low.as_ref().map(&mut limit).transpose()?;
        let high = variable.high.as_ref().map(&mut limit).transpose()?;
        Ok(Self { low, high })
    }

    /// The same, and for a `nat` at least 0.
    pub fn within(&self, domain: &Domain) -> Self {
        let zero = (*domain == Domain::Nat).then_some(Int::ZERO);
        Self { low: self.low.clone().max(zero), high: self.high.clone() }
    }

    pub fn count(&self) -> Option<Int> {
        Some((self.high.as_ref()? - self.low.as_ref()? + Int::ONE).max(Int::ZERO))
    }
}

/// Whether a law about this scope has to speak of the setting, whose slots are taken to match.
pub fn is_start(scope: &Scope, setting: &[Value], interpreter: &mut Interpreter) -> Result<bool> {
    interpreter.is_legal(&scope.rules, setting)
}

/// The start whose free variables `choose` gives, by their places. `None` if it is not legal.
pub fn build(
    scope: &Scope,
    interpreter: &mut Interpreter,
    mut choose: impl FnMut(usize, &Limits) -> Value,
) -> Option<Vec<Value>> {
    let mut setting = Vec::new();
    for (at, (slot, variable)) in scope.slots.iter().zip(&scope.rules.variables).enumerate() {
        setting.push(match (slot, &variable.default) {
            (Slot::Fixed(value), _) => value.clone(),
            (Slot::Default, Some(default)) => interpreter.eval(default, &setting).ok()?,
            _ => choose(at, &Limits::of(variable, &setting, interpreter).ok()?),
        });
    }
    is_start(scope, &setting, interpreter).ok()?.then_some(setting)
}

/// The values of the free variables, which identify a start within its scope.
pub fn free_values(scope: &Scope, setting: &[Value]) -> Vec<Value> {
    let free = scope.slots.iter().zip(setting).filter(|(slot, _)| **slot == Slot::Free);
    free.map(|(_, value)| value.clone()).collect()
}

/// How large some starts are.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The largest absolute value of a number.
    pub number: Int,
    /// The length of the longest list, if there is a list.
    pub length: Option<usize>,
}

impl Reach {
    pub fn of(values: &[Value]) -> Self {
        let mut reach = Self::default();
        reach.extend(values);
        reach
    }

    pub fn extend(&mut self, values: &[Value]) {
        for value in values {
            match value {
                Value::Int(n) => {
                    let size = dashu_base::Abs::abs(n);
                    if size > self.number {
                        self.number = size;
                    }
                }
                Value::Bool(_) => {}
                Value::Tuple(fields) => self.extend(fields),
                Value::List(items) => {
                    self.length = self.length.max(Some(items.len()));
                    self.extend(items);
                }
            }
        }
    }
}

/// The settings whose free variables are among their first few values.
#[derive(Clone, Copy)]
pub struct Corner {
    /// How many values an integer takes.
    pub side: usize,
    /// How many it takes if it is a parameter.
    pub parameter_side: usize,
    pub longest_list: usize,
}

/// The settings of a corner in dictionary order, legal or not.
pub struct Listing {
    pub settings: Vec<Vec<Value>>,
    /// Whether the scope has no others.
    pub is_complete: bool,
    /// Listing stops once there are more than this many.
    most: usize,
    corner: Corner,
}

impl Listing {
    pub fn new(
        scope: &Scope,
        corner: Corner,
        most: usize,
        interpreter: &mut Interpreter,
    ) -> Result<Self> {
        let mut listing = Self { settings: Vec::new(), is_complete: true, most, corner };
        listing.extend(scope, &mut Vec::new(), interpreter)?;
        Ok(listing)
    }

    fn extend(
        &mut self,
        scope: &Scope,
        setting: &mut Vec<Value>,
        interpreter: &mut Interpreter,
    ) -> Result<()> {
        let Some(variable) = scope.rules.variables.get(setting.len()) else {
            self.settings.push(setting.clone());
            return Ok(());
        };
        let values = match (&scope.slots[setting.len()], &variable.default) {
            (Slot::Fixed(value), _) => vec![value.clone()],
            (Slot::Default, Some(default)) => vec![interpreter.eval(default, setting)?],
            _ => {
                let side =
                    if variable.is_state { self.corner.side } else { self.corner.parameter_side };
                self.values(&variable.domain, &Limits::of(variable, setting, interpreter)?, side)
            }
        };
        for value in values {
            if self.settings.len() > self.most {
                self.is_complete = false;
                break;
            }
            setting.push(value);
            self.extend(scope, setting, interpreter)?;
            setting.pop();
        }
        Ok(())
    }

    fn values(&mut self, domain: &Domain, limits: &Limits, side: usize) -> Vec<Value> {
        match domain {
            Domain::Bool => [false, true].map(Value::Bool).into(),
            Domain::Tuple(fields) => {
                let fields =
                    fields.iter().map(|field| self.values(field, &Limits::default(), side));
                let fields = Vec::from_iter(fields);
                self.rows(fields.iter()).into_iter().map(Value::tuple).collect()
            }
            Domain::List(item) => {
                self.is_complete = false;
                let items = self.values(item, &Limits::default(), side);
                let lengths = 0..=self.corner.longest_list;
                let lists =
                    lengths.flat_map(|length| self.rows(std::iter::repeat_n(&items, length)));
                lists.map(Value::list).collect()
            }
            Domain::Nat | Domain::Int => {
                let limits = limits.within(domain);
                self.is_complete &= limits.count().is_some_and(|count| count <= side.into());
                let first = limits.low.unwrap_or_else(|| -Int::from(side / 2));
                let numbers = (0..side).map(|step| &first + step);
                numbers
                    .take_while(|n| limits.high.as_ref().is_none_or(|high| n <= high))
                    .map(Value::Int)
                    .collect()
            }
        }
    }

    /// Each way to take one value from each column, up to just over the most that are wanted.
    fn rows<'v>(&self, columns: impl Iterator<Item = &'v Vec<Value>>) -> Vec<Vec<Value>> {
        columns.fold(vec![Vec::new()], |rows: Vec<Vec<Value>>, column| {
            let longer = rows.iter().flat_map(|row| {
                column.iter().map(|item| row.iter().chain([item]).cloned().collect())
            });
            longer.take(self.most + 2).collect()
        })
    }
}
