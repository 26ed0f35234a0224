//! A formula as an expression of the rules language.

use super::term::{Binary, TableExpr, Unary};
use crate::exact::factors::PrimeFunction::*;
use crate::rules::{ArithOp, Builtin, CompareOp, Expr, ExprKind};

impl TableExpr {
    /// The expression, given one for each column.
    pub fn expr(&self, columns: &dyn Fn(usize) -> Expr) -> Expr {
        let expr = |formula: &Self| formula.expr(columns);
        let list = |numbers: &[i64]| Expr::list(numbers.iter().map(|&n| n.into()));
        match self {
            Self::Column(at) => columns(*at),
            Self::Number(n) => Expr::int(*n),
            Self::Truth(truth) => Expr::bool(*truth),
            Self::Binary(Binary::Sub, zero, term) if **zero == Self::Number(0) => -expr(term),
            Self::Unary(op, inner) => unary(*op, expr(inner)),
            Self::Binary(
                op @ (Binary::Sub
                | Binary::Mul
                | Binary::Div
                | Binary::Rem
                | Binary::Gap
                | Binary::Gcd),
                left,
                right,
            ) => binary(*op, vec![expr(left), expr(right)]),
            Self::Binary(op, ..) => binary(*op, self.operands(*op).into_iter().map(expr).collect()),
            Self::Lookup(items, index) => list(items).item(expr(index)),
            Self::Compare(op, left, right) => comparison(*op, expr(left), expr(right)),
            Self::Among(item, values, true) => expr(item).is_in(list(values)),
            Self::Among(item, values, false) => !expr(item).is_in(list(values)),
            Self::All(parts) => Expr::all(parts.iter().map(expr)),
            Self::Any(parts) => Expr::any(parts.iter().map(expr)),
            Self::If(test, then, otherwise) => {
                Expr::choice(expr(test), expr(then), expr(otherwise))
            }
        }
    }
}

fn unary(op: Unary, inner: Expr) -> Expr {
    let of_prime = |function, inner| unary(Unary::Prime(function), inner);
    let builtin = match op {
        Unary::Power => return Expr::int(2).arith(ArithOp::Pow, inner),
        Unary::OddPart => return inner.clone().arith(ArithOp::Shr, unary(Unary::Ctz, inner)),
        Unary::LeastFactorRank => return of_prime(Pi, of_prime(LeastFactor, inner)),
        Unary::Cofactor => return inner.clone().arith(ArithOp::Div, of_prime(LeastFactor, inner)),
        Unary::OddFactors => return of_prime(BigOmega, unary(Unary::OddPart, inner)),
        Unary::Prime(LeastFactor) => Builtin::LeastPrimeFactor,
        Unary::Prime(LargestFactor) => Builtin::LargestPrimeFactor,
        Unary::Prime(BigOmega) => Builtin::BigOmega,
        Unary::Prime(SmallOmega) => Builtin::SmallOmega,
        Unary::Prime(Pi) => Builtin::PrimePi,
        Unary::Abs => Builtin::Abs,
        Unary::Ctz => Builtin::Ctz,
        Unary::Popcount => Builtin::Popcount,
        Unary::Bitlen => Builtin::Bitlen,
        Unary::FloorPhi => Builtin::FloorPhi,
        Unary::LowFib => Builtin::LowFib,
        Unary::Isqrt => Builtin::Isqrt,
    };
    Expr::builtin(builtin, [inner])
}

/// Two or more operands, joined from the left.
fn binary(op: Binary, operands: Vec<Expr>) -> Expr {
    let op = match op {
        Binary::Min => return Expr::builtin(Builtin::Min, operands),
        Binary::Max => return Expr::builtin(Builtin::Max, operands),
        Binary::Gcd => return Expr::builtin(Builtin::Gcd, operands),
        Binary::Gap => return unary(Unary::Abs, binary(Binary::Sub, operands)),
        Binary::Add => ArithOp::Add,
        Binary::Sub => ArithOp::Sub,
        Binary::Mul => ArithOp::Mul,
        Binary::Div => ArithOp::Div,
        Binary::Rem => ArithOp::Rem,
        Binary::Xor => ArithOp::Xor,
        Binary::And => ArithOp::BitAnd,
        Binary::Or => ArithOp::BitOr,
    };
    operands.into_iter().reduce(|left, right| left.arith(op, right)).expect("two operands or more")
}

/// A boolean's column is `if b then 1 else 0`, and comparing that with a number tests `b`.
/// To have one prime factor is to be prime.
fn comparison(op: CompareOp, left: Expr, right: Expr) -> Expr {
    if let ExprKind::Builtin(Builtin::BigOmega, number) = &left.kind
        && matches!(op, CompareOp::Eq | CompareOp::Ne)
        && right == Expr::int(1)
    {
        let is_prime = Expr::builtin(Builtin::IsPrime, number.clone());
        return if op == CompareOp::Eq { is_prime } else { !is_prime };
    }
    if let (ExprKind::If(test, then, otherwise), ExprKind::Const(number)) =
        (&left.kind, &right.kind)
        && let (ExprKind::Const(then), ExprKind::Const(otherwise)) = (&then.kind, &otherwise.kind)
    {
        match (op.holds(then.cmp(number)), op.holds(otherwise.cmp(number))) {
            (true, false) => return (**test).clone(),
            (false, true) => return !(**test).clone(),
            _ => {}
        }
    }
    left.compare(op, right)
}
