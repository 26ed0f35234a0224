//! A list as a few single items, between stretches of which only folds are known.

use crate::rules::{ArithOp, Expr, ExprKind};

/// Which items a piece stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Stretch {
    /// All items of the position.
    Whole,
    /// Those before its window, and those after it.
    Before,
    After,
    Single,
}

/// For a stretch, `value` and `is_present` are in terms of one item of it and that item's index.
#[derive(Clone)]
pub struct Piece {
    pub stretch: Stretch,
    pub value: Expr,
    /// `None` for always.
    pub is_present: Option<Expr>,
}

#[derive(Clone)]
pub struct View {
    pub pieces: Vec<Piece>,
    /// How many items the position's window has.
    pub width: usize,
    /// False once it has been sorted or reversed. Only the multiset of its items is then known.
    pub is_in_order: bool,
}

impl Piece {
    pub fn new(stretch: Stretch, value: Expr) -> Self {
        Self { stretch, value, is_present: None }
    }
}

impl View {
    pub fn of_items(items: impl IntoIterator<Item = Expr>) -> Self {
        let pieces = items.into_iter().map(|item| Piece::new(Stretch::Single, item)).collect();
        Self { pieces, width: 0, is_in_order: true }
    }

    pub fn singles(&self) -> Vec<Expr> {
        let singles = self.pieces.iter().filter(|piece| piece.stretch == Stretch::Single);
        singles.map(|piece| piece.value.clone()).collect()
    }

    pub fn with_pieces(&self, pieces: Vec<Piece>) -> Self {
        Self { pieces, ..*self }
    }

    /// The index of each piece, if all are known. `start` is that of the window, and `index` is
    /// where an item of a stretch is in the position.
    pub fn indices(&self, start: &Expr, index: &Expr) -> Option<Vec<(Option<Expr>, i64)>> {
        use Stretch::*;
        (self.is_in_order && self.pieces.iter().all(|piece| piece.is_present.is_none()))
            .then_some(())?;
        let singles = self.singles().len() as i64;
        let stretches = Vec::from_iter(self.pieces.iter().map(|piece| piece.stretch));
        let are_single = |inner: &[Stretch]| inner.iter().all(|&stretch| stretch == Single);
        Some(match &stretches[..] {
            [Whole] => vec![(Some(index.clone()), 0)],
            [Before, inner @ .., After] if are_single(inner) => {
                let inner = (0..singles).map(|at| (Some(start.clone()), at));
                let after = (Some(index.clone()), singles - self.width as i64);
                [(Some(index.clone()), 0)].into_iter().chain(inner).chain([after]).collect()
            }
            all if are_single(all) => (0..singles).map(|at| (None, at)).collect(),
            _ => return None,
        })
    }
}

/// The expression as something that is not a sum with a constant, if there is any, plus a constant.
pub fn split_offset(expr: &Expr) -> (Option<Expr>, i64) {
    let small = |expr: &Expr| match &expr.kind {
        ExprKind::Const(value) => value.to_i64().filter(|n| n.unsigned_abs() < 1 << 32),
        _ => None,
    };
    let shifted = |rest: &Expr, by: i64| {
        let (base, offset) = split_offset(rest);
        (base, offset + by)
    };
    match &expr.kind {
        ExprKind::Arith(ArithOp::Add, a, b) if let Some(n) = small(b) => shifted(a, n),
        ExprKind::Arith(ArithOp::Add, a, b) if let Some(n) = small(a) => shifted(b, n),
        ExprKind::Arith(ArithOp::Sub, a, b) if let Some(n) = small(b) => shifted(a, -n),
        _ => small(expr).map_or_else(|| (Some(expr.clone()), 0), |n| (None, n)),
    }
}
