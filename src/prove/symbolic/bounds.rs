//! The constant bounds that `where` lines state.

use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{CompareOp, Expr, ExprKind, Interpreter, Rules, Type};

/// The operands of a chain of `and`s.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::And(first, second) => [conjuncts(first), conjuncts(second)].concat(),
        _ => vec![condition],
    }
}

/// The value of an integer expression without variables.
pub(super) fn constant(expr: &Expr, budget: &Budget) -> Option<Int> {
    let is_closed = expr.ty == Type::Int && !expr.contains(|kind| matches!(kind, ExprKind::Var(_)));
    Some(is_closed.then(|| Interpreter::new(budget).eval(expr, &[]))?.ok()?.int().clone())
}

/// The best lower bound that the `where` lines put on a variable by comparing it with a constant.
pub(super) fn stated_floor(rules: &Rules, variable: usize, budget: &Budget) -> Option<Int> {
    let floor = |condition: &Expr| {
        let ExprKind::Compare(op, left, right) = &condition.kind else { return None };
        let (small, large) = match op {
            CompareOp::Le | CompareOp::Lt => (left, right),
            CompareOp::Ge | CompareOp::Gt => (right, left),
            CompareOp::Eq | CompareOp::Ne => return None,
        };
        let is_strict = matches!(op, CompareOp::Lt | CompareOp::Gt);
        let bound = constant(small, budget).filter(|_| large.kind == ExprKind::Var(variable))?;
        Some(bound + Int::from(is_strict))
    };
    rules.conditions.iter().flat_map(conjuncts).filter_map(floor).max()
}
