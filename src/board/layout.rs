//! A position as *cells*, each with one of a few values, whatever the types that hold them.
//!
//! Packed, it has a *plane* for each value, with a bit for each cell: cell c has the value of plane
//! p if bit `p * cells + c` is set.

use std::ops::Range;

use dashu_base::BitTest;

use super::bits::{Bits, Wide};
use crate::exact::Int;
use crate::exact::integer::{bit_length, is_negative};
use crate::rules::{ArithOp, ExprKind, Rules, Value};

/// A board of any size may have this many values.
const FEW_VALUES: usize = 5;

/// A set of planes.
pub type Planes = u32;

#[derive(Clone, PartialEq)]
pub enum Shape {
    Number(usize),
    Truth(usize),
    /// An integer whose binary digits, from the lowest, are these cells.
    Digits(Range<usize>),
    List(Vec<Self>),
    Tuple(Vec<Self>),
}

#[derive(Clone)]
pub struct Layout {
    /// One for each state variable.
    pub shapes: Vec<Shape>,
    pub cells: usize,
    /// For each plane. A truth value or a digit is 0 or 1.
    pub values: Vec<i64>,
}

impl Layout {
    /// An integer that the rules shift or mask gets at least `digits` binary digits.
    pub fn new(rules: &Rules, position: &[Value], digits: usize) -> Option<Self> {
        let mut layout = Self { shapes: Vec::new(), cells: 0, values: Vec::new() };
        for (&at, value) in rules.state.iter().zip(position) {
            let shape = match value {
                Value::Int(n) if is_bit_set(rules, at) => {
                    let first = layout.cells;
                    layout.cells += digits.max(bit_length(n)).max(1);
                    Shape::Digits(first..layout.cells)
                }
                _ => layout.shape(value)?,
            };
            layout.shapes.push(shape);
        }
        let is_board = |shape: &Shape| matches!(shape, Shape::List(_) | Shape::Digits(_));
        (layout.shapes.iter().any(is_board) && layout.cells > 0).then_some(())?;
        layout.numbers(position)?.into_iter().try_for_each(|n| layout.admit(n))?;
        Some(layout)
    }

    fn shape(&mut self, value: &Value) -> Option<Shape> {
        (self.cells < Wide::WIDTH).then_some(())?;
        Some(match value {
            Value::Int(_) | Value::Bool(_) => {
                self.cells += 1;
                if matches!(value, Value::Int(_)) {
                    Shape::Number(self.cells - 1)
                } else {
                    Shape::Truth(self.cells - 1)
                }
            }
            Value::List(items) => {
                Shape::List(items.iter().map(|item| self.shape(item)).collect::<Option<_>>()?)
            }
            Value::Tuple(items) => {
                Shape::Tuple(items.iter().map(|item| self.shape(item)).collect::<Option<_>>()?)
            }
        })
    }

    /// Adds a plane for the value unless it has one. `None` if there is no room.
    pub fn admit(&mut self, value: i64) -> Option<()> {
        if let Err(at) = self.values.binary_search(&value) {
            self.values.insert(at, value);
        }
        // A few cells with many values are heaps, which the general search handles better.
        let most = self.cells.clamp(FEW_VALUES, Planes::BITS as usize);
        (self.width() <= Wide::WIDTH && self.values.len() <= most).then_some(())
    }

    pub fn width(&self) -> usize {
        self.cells * self.values.len()
    }

    pub fn all_planes(&self) -> Planes {
        Planes::MAX >> (Planes::BITS as usize - self.values.len())
    }

    pub fn plane(&self, value: i64) -> Option<usize> {
        self.values.binary_search(&value).ok()
    }

    /// The bits of a cell in these planes.
    pub fn mask<B: Bits>(&self, cell: usize, planes: Planes) -> B {
        B::of(each(planes).map(|plane| plane * self.cells + cell))
    }

    /// The value of each cell, if the position has this shape.
    fn numbers(&self, position: &[Value]) -> Option<Vec<i64>> {
        fn read(shape: &Shape, value: &Value, numbers: &mut Vec<i64>) -> Option<()> {
            match shape {
                Shape::Number(_) => numbers.push(value.to_i64()?),
                Shape::Truth(_) => numbers.push(value.is_true().into()),
                Shape::Digits(cells) => {
                    (!is_negative(value.int()) && bit_length(value.int()) <= cells.len())
                        .then_some(())?;
                    numbers.extend((0..cells.len()).map(|digit| i64::from(value.int().bit(digit))));
                }
                Shape::List(shapes) | Shape::Tuple(shapes) => {
                    (shapes.len() == value.items().len()).then_some(())?;
                    shapes
                        .iter()
                        .zip(value.items())
                        .try_for_each(|(shape, item)| read(shape, item, numbers))?;
                }
            }
            Some(())
        }
        let mut numbers = Vec::new();
        self.shapes
            .iter()
            .zip(position)
            .try_for_each(|(shape, value)| read(shape, value, &mut numbers))?;
        Some(numbers)
    }

    /// `None` if the position has another shape, or a value without a plane.
    pub fn pack<B: Bits>(&self, position: &[Value]) -> Option<B> {
        let bit = |(cell, value): (usize, i64)| Some(self.plane(value)? * self.cells + cell);
        Some(B::of(
            self.numbers(position)?.into_iter().enumerate().map(bit).collect::<Option<Vec<_>>>()?,
        ))
    }

    /// The plane of each cell.
    pub fn unpack<B: Bits>(&self, mut position: B) -> Vec<usize> {
        let mut planes = vec![0; self.cells];
        while !position.is_empty() {
            let bit = position.pop();
            planes[bit % self.cells] = bit / self.cells;
        }
        planes
    }

    /// The position with one cell changed.
    pub fn with_cell(&self, position: &[Value], cell: usize, value: i64) -> Option<Vec<Value>> {
        fn build(shape: &Shape, numbers: &[i64]) -> Value {
            let all = |shapes: &[Shape]| shapes.iter().map(|shape| build(shape, numbers)).collect();
            match shape {
                Shape::Number(cell) => numbers[*cell].into(),
                Shape::Truth(cell) => Value::Bool(numbers[*cell] == 1),
                Shape::Digits(cells) => Value::Int(
                    numbers[cells.clone()].iter().rfold(Int::ZERO, |n, &digit| 2 * n + digit),
                ),
                Shape::List(shapes) => Value::list(all(shapes)),
                Shape::Tuple(shapes) => Value::tuple(all(shapes)),
            }
        }
        let mut numbers = self.numbers(position)?;
        numbers[cell] = value;
        Some(self.shapes.iter().map(|shape| build(shape, &numbers)).collect())
    }
}

impl Shape {
    /// Its cells, which follow one another.
    pub fn cells(&self) -> Range<usize> {
        match self {
            Self::Number(cell) | Self::Truth(cell) => *cell..cell + 1,
            Self::Digits(cells) => cells.clone(),
            Self::List(shapes) | Self::Tuple(shapes) => {
                let ranges = shapes.iter().map(Self::cells).filter(|cells| !cells.is_empty());
                ranges.reduce(|first, last| first.start..last.end).unwrap_or(0..0)
            }
        }
    }
}

pub fn each(planes: Planes) -> impl Iterator<Item = usize> + Clone {
    (0..(Planes::BITS - planes.leading_zeros()) as usize)
        .filter(move |plane| planes >> plane & 1 == 1)
}

/// Whether the rules treat an integer variable as a set of bits.
fn is_bit_set(rules: &Rules, variable: usize) -> bool {
    let is_bitwise = |kind: &ExprKind| {
        matches!(kind, ExprKind::Arith(ArithOp::BitAnd | ArithOp::BitOr | ArithOp::Xor | ArithOp::Shr, a, b)
            if [a, b].iter().any(|operand| operand.kind == ExprKind::Var(variable)))
    };
    rules.expressions().into_iter().any(|expr| expr.contains(is_bitwise))
}
