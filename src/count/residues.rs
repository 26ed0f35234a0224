//! Remainders of products, which are automatic although the products are not.

use crate::rules::{ArithOp, Expr, ExprKind};

/// Up to this modulus each remainder of a factor can be a case.
const LARGEST_MODULUS: i64 = 64;

/// The expression with `a * b % m` written as `(a % m) * (b % m) % m`, wherever m is a small
/// constant. It has the same value, and fails in the same settings.
pub fn reduced(expr: &Expr) -> Expr {
    use ExprKind::*;
    let inner = |expr: &Expr| Box::new(reduced(expr));
    let kind = match &expr.kind {
        Arith(ArithOp::Rem, number, modulus) if is_small(modulus) && has_product(number) => {
            return remainder(number, modulus);
        }
        Arith(op, a, b) => Arith(*op, inner(a), inner(b)),
        Compare(op, a, b) => Compare(*op, inner(a), inner(b)),
        And(a, b) => And(inner(a), inner(b)),
        Or(a, b) => Or(inner(a), inner(b)),
        If(a, b, c) => If(inner(a), inner(b), inner(c)),
        In(item, list) => In(inner(item), list.clone()),
        Not(a) => Not(inner(a)),
        Negate(a) => Negate(inner(a)),
        other => other.clone(),
    };
    like(expr, kind)
}

pub fn is_small(modulus: &Expr) -> bool {
    let size = if let ExprKind::Const(value) = &modulus.kind { value.to_i64() } else { None };
    size.is_some_and(|size| (1..=LARGEST_MODULUS).contains(&size))
}

/// `number % modulus`, with each operand of the number reduced first.
pub fn remainder(number: &Expr, modulus: &Expr) -> Expr {
    use ArithOp::{Add, Mul, Pow, Rem, Sub};
    let inner = |expr: &Expr| Box::new(remainder(expr, modulus));
    let kind = match &number.kind {
        _ if !has_product(number) => reduced(number).kind,
        ExprKind::Arith(op @ (Add | Sub | Mul), a, b) => ExprKind::Arith(*op, inner(a), inner(b)),
        ExprKind::Arith(Pow, base, exponent) => ExprKind::Arith(Pow, inner(base), exponent.clone()),
        ExprKind::Negate(a) => ExprKind::Negate(inner(a)),
        _ => reduced(number).kind,
    };
    like(number, ExprKind::Arith(Rem, like(number, kind).into(), modulus.clone().into()))
}

fn has_product(number: &Expr) -> bool {
    let is_constant = |expr: &Expr| !expr.contains(|kind| matches!(kind, ExprKind::Var(_)));
    number.contains(|kind| match kind {
        ExprKind::Arith(ArithOp::Mul, a, b) => !is_constant(a) && !is_constant(b),
        ExprKind::Arith(ArithOp::Pow, base, _) => !is_constant(base),
        _ => false,
    })
}

fn like(expr: &Expr, kind: ExprKind) -> Expr {
    Expr { kind, ty: expr.ty.clone(), span: expr.span.clone() }
}
