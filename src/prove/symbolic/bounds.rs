//! The constant bounds that `where` and `given` lines state.

use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{CompareOp, Expr, ExprKind, Interpreter, Type, conjuncts};

/// The value of an integer expression without variables.
pub(super) fn constant(expr: &Expr, budget: &Budget) -> Option<Int> {
    let is_closed = expr.ty == Type::Int && !expr.contains(|kind| matches!(kind, ExprKind::Var(_)));
    Some(is_closed.then(|| Interpreter::new(budget).eval(expr, &[]))?.ok()?.int().clone())
}

/// What some conditions say of a number by comparing it with constants.
#[derive(Clone, Default)]
pub struct StatedBounds {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

impl StatedBounds {
    pub fn of<'a>(
        number: &Expr,
        conditions: impl IntoIterator<Item = &'a Expr>,
        budget: &Budget,
    ) -> Self {
        let (mut lows, mut highs) = (Vec::new(), Vec::new());
        let mut at_most = |small: &Expr, large: &Expr, gap: u8| {
            if large == number {
                lows.extend(constant(small, budget).map(|low| low + gap));
            } else if small == number {
                highs.extend(constant(large, budget).map(|high| high - gap));
            }
        };
        for condition in conditions.into_iter().flat_map(conjuncts) {
            match &condition.kind {
                ExprKind::Compare(CompareOp::Le, a, b) | ExprKind::Compare(CompareOp::Ge, b, a) => {
                    at_most(a, b, 0);
                }
                ExprKind::Compare(CompareOp::Lt, a, b) | ExprKind::Compare(CompareOp::Gt, b, a) => {
                    at_most(a, b, 1);
                }
                ExprKind::Compare(CompareOp::Eq, a, b) => {
                    at_most(a, b, 0);
                    at_most(b, a, 0);
                }
                ExprKind::In(item, list) if **item == *number => {
                    if let ExprKind::Range(low, high) = &list.kind {
                        at_most(low, item, 0);
                        at_most(item, high, 0);
                    }
                }
                _ => {}
            }
        }
        Self { low: lows.into_iter().max(), high: highs.into_iter().min() }
    }
}
