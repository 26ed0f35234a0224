//! Tuples of integers as vectors, and pairs as the cells of a grid.
//!
//! Both are lowered to operations on their fields, so that no method needs to know of them.

use super::mismatch;
use crate::error::{Result, Span};
use crate::rules::{ArithOp, Expr, ExprKind, Function, Type};

/// `p + q`, `p - q`, `k * p` or `p * k`, where at least one operand is a tuple.
pub fn arith(op: ArithOp, a: Expr, b: Expr, span: &Span) -> Result<Expr> {
    let (size, is_first) = match (&a.ty, &b.ty) {
        (Type::Tuple(fields), _) => (fields.len(), true),
        (_, Type::Tuple(fields)) => (fields.len(), false),
        _ => unreachable!("one operand is a tuple"),
    };
    let vector = Type::Tuple(vec![Type::Int; size].into());
    let are_vectors = if op == ArithOp::Mul { [is_first, !is_first] } else { [true, true] };
    for (operand, is_vector) in [&a, &b].into_iter().zip(are_vectors) {
        let wanted = if is_vector { &vector } else { &Type::Int };
        if operand.ty.join(wanted).is_none() {
            return Err(mismatch(&wanted.in_words(), operand, Some(wanted)));
        }
    }
    Ok(sharing("vector", [a, b], span, |operands| {
        Expr::tuple((0..size).map(|at| {
            let [a, b] = [0, 1].map(|side| match are_vectors[side] {
                true => field(&operands[side], at, span),
                false => operands[side].clone(),
            });
            Expr { span: span.clone(), ..a.arith(op, b) }
        }))
    }))
}

/// `grid[cell]`.
pub fn item(grid: Expr, cell: Expr, span: &Span) -> Result<Expr> {
    let rows = Type::list(Type::list(Type::Never));
    if grid.ty.join(&rows).is_none() {
        return Err(mismatch(&Type::Int.in_words(), &cell, None)
            .help("a pair is an index of a grid, which is a list of lists"));
    }
    if cell.ty.join(&Type::pair()).is_none() {
        return Err(mismatch("a row and a column", &cell, None));
    }
    Ok(sharing("item", [grid, cell], span, |operands| {
        (0..2).fold(operands[0].clone(), |list, at| Expr {
            span: span.clone(),
            ..list.item(field(&operands[1], at, span))
        })
    }))
}

fn field(tuple: &Expr, at: usize, span: &Span) -> Expr {
    match &tuple.kind {
        ExprKind::Tuple(fields) => fields[at].clone(),
        _ => Expr { span: span.clone(), ..tuple.clone().field(at) },
    }
}

/// What `body` makes of operands that it may use several times. Unless they cost nothing to
/// evaluate, they become the arguments of a function, so that each is evaluated once.
fn sharing(name: &str, operands: [Expr; 2], span: &Span, body: impl Fn(&[Expr]) -> Expr) -> Expr {
    let is_name = |expr: &Expr| {
        expr.children().is_empty()
            && !matches!(expr.kind, ExprKind::Call(..) | ExprKind::Recurse(_))
    };
    let is_free = |expr: &Expr| match &expr.kind {
        ExprKind::Tuple(fields) => fields.iter().all(is_name),
        _ => is_name(expr),
    };
    let shared = if operands.iter().all(is_free) {
        body(&operands)
    } else {
        let types = [operands[0].ty.clone(), operands[1].ty.clone()];
        Expr::call(&Function::new(name, &types, body), operands)
    };
    Expr { span: span.clone(), ..shared }
}
