//! The starts of a scope: building one, and listing all small ones.

use super::allowed::Allowed;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Interpreter, Scope, Slot, Value};

/// Whether a law about this scope has to speak of the setting, whose slots are taken to match.
pub fn is_start(scope: &Scope, setting: &[Value], interpreter: &mut Interpreter) -> Result<bool> {
    Ok(interpreter.is_legal(&scope.rules, setting)?
        && interpreter.is_given(&scope.rules, setting)?)
}

/// The start whose free variables `choose` gives, by their places. `None` if it is no start.
pub fn build(
    scope: &Scope,
    interpreter: &mut Interpreter,
    mut choose: impl FnMut(usize, &Allowed) -> Value,
) -> Option<Vec<Value>> {
    let mut setting = Vec::new();
    for (at, (slot, variable)) in scope.slots.iter().zip(&scope.rules.variables).enumerate() {
        setting.push(match (slot, &variable.default) {
            (Slot::Fixed(value), _) => value.clone(),
            (Slot::Default, Some(default)) => interpreter.eval(default, &setting).ok()?,
            _ => choose(at, &Allowed::of(variable, &setting, interpreter).ok()?),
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
    /// The length of the longest list, if there is a list. That of a grid is its number of cells.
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
                    let cells =
                        |item: &Value| if let Value::List(row) = item { row.len() } else { 1 };
                    self.length = self.length.max(Some(items.iter().map(cells).sum()));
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
}

/// The settings of a corner in dictionary order, legal or not. No free variable holds a list.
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
                self.values(&Allowed::of(variable, setting, interpreter)?, side)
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

    fn values(&mut self, allowed: &Allowed, side: usize) -> Vec<Value> {
        if !matches!(allowed, Allowed::Tuple(_)) {
            self.is_complete &= allowed.count().is_some_and(|count| count <= side.max(2).into());
        }
        match allowed {
            Allowed::Bool => [false, true].map(Value::Bool).into(),
            Allowed::Tuple(fields) => {
                let fields = Vec::from_iter(fields.iter().map(|field| self.values(field, side)));
                self.rows(fields.iter()).into_iter().map(Value::tuple).collect()
            }
            Allowed::Letter(letters, _) => {
                letters.iter().take(side).cloned().map(Value::Int).collect()
            }
            Allowed::Integer(limits) => {
                let first = limits.low.clone().unwrap_or_else(|| -Int::from(side / 2));
                let numbers = (0..side).map(|step| &first + step);
                numbers.take_while(|n| allowed.admits(n)).map(Value::Int).collect()
            }
            Allowed::List(_) => unreachable!("lists are sampled"),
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
