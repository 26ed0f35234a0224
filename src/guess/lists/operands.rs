//! The numbers that steps and folds take as arguments, and the tests that they put items to.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::rules::{CompareOp, Expr};

/// A number with its value in each row, and what it costs a reader.
#[derive(Clone)]
pub struct Operand {
    pub expr: Expr,
    pub values: Arc<[i32]>,
    pub cost: u32,
}

/// Short, and the same for operands with the same values.
impl fmt::Debug for Operand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:x}", FxBuildHasher.hash_one(&self.values))
    }
}

impl Operand {
    pub fn constant(n: i32, rows: usize, cost: u32) -> Self {
        Self { expr: i64::from(n).into(), values: vec![n; rows].into(), cost }
    }

    #[inline]
    pub fn at(&self, row: usize) -> i64 {
        self.values[row].into()
    }
}

#[derive(Clone, Debug)]
pub enum Test {
    /// The remainder by 2 is this.
    Parity(i32),
    Compare(CompareOp, Operand),
}

impl Test {
    /// The test of one row's items, in a form without branches.
    #[inline]
    pub fn in_row(&self, row: usize) -> impl Fn(i32) -> bool + use<> {
        let (mask, op, other) = match self {
            Self::Parity(parity) => (1, CompareOp::Eq, *parity),
            Self::Compare(op, operand) => (-1, *op, operand.values[row]),
        };
        let [less, equal, greater] = [Less, Equal, Greater].map(|order| op.holds(order));
        move |item| {
            let item = item & mask;
            less & (item < other) | equal & (item == other) | greater & (item > other)
        }
    }

    pub fn expr(&self, item: Expr) -> Expr {
        match self {
            Self::Parity(parity) => (item % 2).equals(i64::from(*parity)),
            Self::Compare(op, operand) => item.compare(*op, operand.expr.clone()),
        }
    }

    /// The list of the results for each item.
    pub fn each(&self, list: Expr) -> Expr {
        list.comprehension(|item| (self.expr(item), None))
    }

    pub fn cost(&self) -> u32 {
        match self {
            Self::Parity(_) => 0,
            Self::Compare(_, operand) => operand.cost,
        }
    }

    pub fn opposite(&self) -> Self {
        use CompareOp::*;
        match self {
            Self::Parity(parity) => Self::Parity(1 - parity),
            Self::Compare(op, operand) => {
                Self::Compare([Ne, Eq, Ge, Gt, Le, Lt][*op as usize], operand.clone())
            }
        }
    }
}
