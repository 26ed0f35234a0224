//! A number that sums up a list, whatever the order of its items.

use crate::rules::{ArithOp, Builtin, Expr};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Sum,
    Xor,
    Max,
    Min,
}

/// Each item has a *share*, a natural number, and the fold combines the shares. 0 is the fold of no
/// items, and the share of one that does not count. So the share in a least or greatest value is
/// that value plus 1.
pub struct Fold {
    pub operation: Operation,
    /// In terms of the unknowns for an item and for the parity of its index.
    pub share: Expr,
    /// The value that the share is made from, which must not be negative, and when it counts.
    pub value: Expr,
    pub counts: Expr,
    /// The unknowns for the fold of a whole list, and of the items outside a window.
    pub whole: Expr,
    pub rest: Expr,
}

impl Fold {
    pub fn is_length(&self) -> bool {
        self.operation == Operation::Sum && self.share == 1.into()
    }
}

impl Operation {
    pub fn is_extreme(self) -> bool {
        matches!(self, Self::Max | Self::Min)
    }

    /// The operation on two values.
    pub fn apply(self, a: Expr, b: Expr) -> Expr {
        match self {
            Self::Sum => a + b,
            Self::Xor => a.arith(ArithOp::Xor, b),
            Self::Max => Expr::builtin(Builtin::Max, [a, b]),
            Self::Min => Expr::builtin(Builtin::Min, [a, b]),
        }
    }

    /// The operation on two shares, or on a fold and a share.
    pub fn combine(self, a: Expr, b: Expr) -> Expr {
        let both = self.apply(a.clone(), b.clone());
        match self {
            Self::Min => Expr::choice(a.clone().equals(0).or(b.clone().equals(0)), a + b, both),
            Self::Sum | Self::Xor | Self::Max => both,
        }
    }

    /// [`Self::combine`] on machine words.
    pub fn on_words(self, a: u128, b: u128) -> u128 {
        match self {
            Self::Min if a > 0 && b > 0 => a.min(b),
            Self::Sum | Self::Min => a + b,
            Self::Xor => a ^ b,
            Self::Max => a.max(b),
        }
    }
}
