//! A move line with only some of its moves, which the prover can read.

use crate::rules::{Builtin, CompareOp, Expr, ExprKind, MoveLine, Pattern, Type};

/// Each loop keeps at most its first `kept` values, and is written out.
pub fn line(line: &MoveLine, kept: u8) -> MoveLine {
    let (mut narrower, mut guards) = (line.clone(), Vec::new());
    let first = |from: i64| (from..).take(kept.into());
    for each in &mut narrower.loops {
        let Pattern::Slot(slot) = each.pattern else { continue };
        let item = Expr::new(ExprKind::Local(slot), Type::Int);
        each.list = match &each.list.kind {
            ExprKind::Range(low, high) => {
                guards.push(item.compare(CompareOp::Le, Expr::clone(high)));
                Expr::list(first(0).map(|step| Expr::clone(low) + step))
            }
            ExprKind::Builtin(Builtin::Divisors, number) => {
                guards.push((number[0].clone() % item).equals(0));
                Expr::list(first(1).map(Expr::int))
            }
            ExprKind::Builtin(Builtin::PrimeFactors, number) => {
                guards.push((number[0].clone() % item.clone()).equals(0));
                guards.push(Expr::builtin(Builtin::IsPrime, [item]));
                Expr::list(first(2).map(Expr::int))
            }
            ExprKind::Builtin(Builtin::Digits, arguments) => {
                Expr::list([arguments[0].clone() % arguments[1].clone()])
            }
            _ => continue,
        };
    }
    narrower.guard = Some(Expr::all(guards.into_iter().chain(line.guard.clone())));
    narrower
}
