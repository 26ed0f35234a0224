//! Values that depend on cells which have not been looked at, and the tests that look at them.

use std::sync::Arc;

use super::layout::{Layout, Planes, Shape, each};
use crate::exact::Int;
use crate::rules::{CompareOp, Value};

#[derive(Clone)]
pub enum Symbol {
    Known(Value),
    /// A function of one cell, by plane.
    Cell(usize, Arc<[Value]>),
    /// How many of these cells are in their planes, plus a number.
    Count(Arc<[(usize, Planes)]>, Int),
    /// A natural number by its binary digits, from the lowest.
    Digits(Arc<[Self]>),
    List(Arc<[Self]>),
    Tuple(Arc<[Self]>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    Cell(usize, Planes),
    /// That the number of these cells which are in their planes compares so with a number.
    Count(Vec<(usize, Planes)>, CompareOp, i64),
}

/// Why an evaluation gives no value. The general search then takes over, and reports any error.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    /// The rules fail, or the time is up.
    Fails,
    /// A move changes the shape of the position.
    Reshapes,
    /// A move gives a cell a value without a plane, or an integer this many binary digits.
    NeedsValue(i64),
    NeedsDigits(usize),
    /// A search must make way: for other threads to join it, or for what one of them has found.
    Interrupted,
}

impl From<crate::error::Error> for Stop {
    fn from(_: crate::error::Error) -> Self {
        Self::Fails
    }
}

pub type Step<T> = Result<T, Stop>;

/// What is known of the cells, and where the answers to further tests come from.
#[derive(Default)]
pub struct Knowledge {
    /// The planes that each cell may be in.
    pub planes: Vec<Planes>,
    /// The tests so far, with their answers.
    pub trail: Vec<(Test, bool)>,
    /// The answers to the first tests. Later ones pass, unless there is a real position to ask.
    pub script: Vec<bool>,
    pub real: Option<Vec<usize>>,
}

impl Knowledge {
    pub fn is_in(&mut self, cell: usize, planes: Planes) -> bool {
        let possible = self.planes[cell];
        if possible & planes == 0 || possible & !planes == 0 {
            return possible & planes != 0;
        }
        let holds = self.ask(Test::Cell(cell, planes & possible));
        self.planes[cell] &= if holds { planes } else { !planes };
        holds
    }

    pub fn ask(&mut self, test: Test) -> bool {
        let holds = match (&self.real, &test) {
            (None, _) => self.script.get(self.trail.len()).copied().unwrap_or(true),
            (Some(real), Test::Cell(cell, planes)) => planes >> real[*cell] & 1 == 1,
            (Some(real), Test::Count(cells, op, n)) => {
                let count =
                    cells.iter().filter(|(cell, planes)| planes >> real[*cell] & 1 == 1).count();
                op.holds((count as i64).cmp(n))
            }
        };
        self.trail.push((test, holds));
        holds
    }

    /// The possible planes of a cell in which a function of it passes the test.
    pub fn planes_where(
        &self,
        cell: usize,
        table: &[Value],
        test: impl Fn(&Value) -> bool,
    ) -> Planes {
        each(self.planes[cell])
            .filter(|&plane| test(&table[plane]))
            .fold(0, |all, plane| all | 1 << plane)
    }

    pub fn truth(&mut self, symbol: &Symbol) -> bool {
        match symbol {
            Symbol::Cell(cell, table) => {
                self.is_in(*cell, self.planes_where(*cell, table, Value::is_true))
            }
            other => self.value(other).is_true(),
        }
    }

    /// Looks at all that the value depends on.
    pub fn value(&mut self, symbol: &Symbol) -> Value {
        match symbol {
            Symbol::Known(value) => value.clone(),
            Symbol::Cell(cell, table) => loop {
                let first = &table[self.planes[*cell].trailing_zeros() as usize];
                if self.is_in(*cell, self.planes_where(*cell, table, |value| value == first)) {
                    break first.clone();
                }
            },
            Symbol::Count(cells, offset) => Value::Int(
                offset + cells.iter().filter(|&&(cell, planes)| self.is_in(cell, planes)).count(),
            ),
            Symbol::Digits(digits) => Value::Int(
                digits.iter().rfold(Int::ZERO, |n, digit| 2 * n + self.value(digit).int()),
            ),
            Symbol::List(items) => Value::list(items.iter().map(|item| self.value(item)).collect()),
            Symbol::Tuple(items) => {
                Value::tuple(items.iter().map(|item| self.value(item)).collect())
            }
        }
    }

    /// A function of two numbers or truth values, without looking at a cell if it reads only one.
    pub fn combine(
        &mut self,
        a: &Symbol,
        b: &Symbol,
        op: &dyn Fn(&Value, &Value) -> Option<Value>,
    ) -> Step<Symbol> {
        let (cell, size) = match (a, b) {
            (Symbol::Cell(cell, table), Symbol::Known(_))
            | (Symbol::Known(_), Symbol::Cell(cell, table)) => (*cell, table.len()),
            (Symbol::Cell(cell, table), Symbol::Cell(other, _)) if cell == other => {
                (*cell, table.len())
            }
            (Symbol::Known(a), Symbol::Known(b)) => {
                return op(a, b).map(Symbol::Known).ok_or(Stop::Fails);
            }
            (Symbol::Known(_), _) => {
                let b = Symbol::Known(self.value(b));
                return self.combine(a, &b, op);
            }
            _ => {
                let a = Symbol::Known(self.value(a));
                return self.combine(&a, b, op);
            }
        };
        let mut table = vec![Value::Bool(false); size];
        for plane in each(self.planes[cell]) {
            match op(a.in_plane(plane), b.in_plane(plane)) {
                Some(value) => table[plane] = value,
                // It fails for only some values, so the cell must be looked at.
                None => {
                    return op(&self.value(a), &self.value(b))
                        .map(Symbol::Known)
                        .ok_or(Stop::Fails);
                }
            }
        }
        let first = &table[self.planes[cell].trailing_zeros() as usize];
        let is_constant = each(self.planes[cell]).all(|plane| table[plane] == *first);
        Ok(if is_constant {
            Symbol::Known(first.clone())
        } else {
            Symbol::Cell(cell, table.into())
        })
    }

    /// The sum of numbers or truth values, which stays open if each is 0 or 1 and about its own cell.
    pub fn sum(&mut self, items: &[Symbol]) -> Symbol {
        let number = |value: &Value| {
            if let Value::Bool(truth) = value { Int::from(*truth) } else { value.int().clone() }
        };
        let (mut cells, mut offset) = (Vec::<(usize, Planes)>::new(), Int::ZERO);
        for item in items {
            match item {
                Symbol::Cell(cell, table)
                    if self.planes_where(*cell, table, |value| {
                        !(Int::ZERO..=Int::ONE).contains(&number(value))
                    }) == 0
                        && cells.iter().all(|(other, _)| other != cell) =>
                {
                    cells.push((
                        *cell,
                        self.planes_where(*cell, table, |value| number(value).is_one()),
                    ));
                }
                other => offset += number(&self.value(other)),
            }
        }
        if cells.is_empty() {
            Symbol::Known(Value::Int(offset))
        } else {
            Symbol::Count(cells.into(), offset)
        }
    }
}

impl Symbol {
    /// A state variable about which nothing is known. `numbers` is the table of a cell itself.
    pub fn of(shape: &Shape, layout: &Layout, numbers: &Arc<[Value]>) -> Self {
        let all = |shapes: &[Shape]| {
            shapes.iter().map(|shape| Self::of(shape, layout, numbers)).collect()
        };
        match shape {
            Shape::Number(cell) => Self::Cell(*cell, numbers.clone()),
            Shape::Truth(cell) => {
                Self::Cell(*cell, layout.values.iter().map(|&n| Value::Bool(n == 1)).collect())
            }
            Shape::Digits(cells) => {
                Self::Digits(cells.clone().map(|cell| Self::Cell(cell, numbers.clone())).collect())
            }
            Shape::List(shapes) => Self::List(all(shapes)),
            Shape::Tuple(shapes) => Self::Tuple(all(shapes)),
        }
    }

    pub fn bool(truth: bool) -> Self {
        Self::Known(Value::Bool(truth))
    }

    pub fn int(n: impl Into<Int>) -> Self {
        Self::Known(Value::Int(n.into()))
    }

    /// A list or a tuple, which is known if all its items are.
    pub fn compound(items: Vec<Self>, is_list: bool) -> Self {
        let known = items
            .iter()
            .map(|item| if let Self::Known(value) = item { Some(value.clone()) } else { None });
        match (known.collect(), is_list) {
            (Some(values), true) => Self::Known(Value::list(values)),
            (Some(values), false) => Self::Known(Value::tuple(values)),
            (None, true) => Self::List(items.into()),
            (None, false) => Self::Tuple(items.into()),
        }
    }

    /// Of a list or a tuple.
    pub fn len(&self) -> usize {
        match self {
            Self::List(items) | Self::Tuple(items) => items.len(),
            Self::Known(value) => value.items().len(),
            _ => unreachable!("checked to be a list or a tuple"),
        }
    }

    pub fn item(&self, at: usize) -> Self {
        match self {
            Self::List(items) | Self::Tuple(items) => items[at].clone(),
            Self::Known(value) => Self::Known(value.items()[at].clone()),
            _ => unreachable!("checked to be a list or a tuple"),
        }
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.len()).map(|at| self.item(at))
    }

    fn in_plane(&self, plane: usize) -> &Value {
        match self {
            Self::Cell(_, table) => &table[plane],
            Self::Known(value) => value,
            _ => unreachable!("it depends on at most one cell"),
        }
    }
}
