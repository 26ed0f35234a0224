//! Bounds on expressions, and their degrees.

use std::ops::RangeInclusive;

use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, is_negative};
use crate::rules::{ArithOp, Builtin, Expr, ExprKind, Interpreter, Value};

/// The least and the greatest value, or bounds beyond them.
#[derive(Clone, Debug)]
pub struct Hull {
    pub low: Int,
    pub high: Int,
}

/// What is known of a variable throughout the ranges.
#[derive(Clone, Debug)]
pub enum Extent {
    Fixed(Value),
    Within(Hull),
    Unknown,
}

impl Extent {
    /// All values that it allows, if they are machine words. A boolean is 0 or 1.
    pub fn span(&self) -> Option<RangeInclusive<i64>> {
        match self {
            Self::Fixed(Value::Bool(truth)) => Some(i64::from(*truth)..=i64::from(*truth)),
            Self::Fixed(value) => value.to_i64().map(|n| n..=n),
            Self::Within(hull) => {
                Some(i64::try_from(&hull.low).ok()?..=i64::try_from(&hull.high).ok()?)
            }
            Self::Unknown => None,
        }
    }
}

impl Hull {
    fn around(values: impl IntoIterator<Item = Int>) -> Option<Self> {
        let values: Vec<Int> = values.into_iter().collect();
        Some(Self { low: values.iter().min()?.clone(), high: values.iter().max()?.clone() })
    }

    fn ends(&self) -> [&Int; 2] {
        [&self.low, &self.high]
    }

    /// The greatest distance from zero.
    pub fn size(&self) -> Int {
        (-&self.low).max(self.high.clone())
    }

    fn is_natural(&self) -> bool {
        !is_negative(&self.low)
    }
}

/// The setting of the fixed variables, with a filler for the others.
pub fn fixed_setting(extents: &[Extent]) -> Vec<Value> {
    let value = |extent: &Extent| match extent {
        Extent::Fixed(value) => value.clone(),
        _ => Value::Bool(false),
    };
    extents.iter().map(value).collect()
}

pub fn varies(expr: &Expr, extents: &[Extent]) -> bool {
    let is_varying =
        |at: usize| extents.get(at).is_some_and(|extent| !matches!(extent, Extent::Fixed(_)));
    expr.contains(|kind| matches!(kind, ExprKind::Var(at) if is_varying(*at)))
}

/// Bounds on an integer expression. There are none unless it cannot fail within the extents.
pub fn hull(expr: &Expr, extents: &[Extent], interpreter: &mut Interpreter) -> Option<Hull> {
    use crate::rules::operations::{arith, builtin};
    if !varies(expr, extents) {
        return Hull::around([interpreter.eval(expr, &fixed_setting(extents)).ok()?.int().clone()]);
    }
    let mut ticker = interpreter.budget().ticker();
    let mut inner = |expr: &Expr| hull(expr, extents, interpreter);
    match &expr.kind {
        ExprKind::Var(at) => match &extents[*at] {
            Extent::Within(hull) => Some(hull.clone()),
            _ => None,
        },
        ExprKind::Negate(a) => Hull::around(inner(a)?.ends().map(|end| -end)),
        ExprKind::Arith(op, a, b) => {
            let (a, b) = (inner(a)?, inner(b)?);
            let is_monotone = match op {
                ArithOp::Add | ArithOp::Sub | ArithOp::Mul => true,
                ArithOp::Div => b.low > Int::ZERO || is_negative(&b.high),
                ArithOp::Shl | ArithOp::Shr => b.is_natural(),
                ArithOp::Pow => {
                    b.is_natural() && (a.low > Int::ZERO || a.is_natural() && b.low > Int::ZERO)
                }
                ArithOp::Rem if b.low > Int::ZERO => {
                    return Hull::around([Int::ZERO, floor_div_rem(&Int::NEG_ONE, &b.high).1]);
                }
                ArithOp::BitAnd | ArithOp::BitOr | ArithOp::Xor
                    if a.is_natural() && b.is_natural() =>
                {
                    let top = Int::ONE << bit_length(&a.high.max(b.high));
                    return Hull::around([Int::ZERO, top - Int::ONE]);
                }
                _ => false,
            };
            is_monotone.then_some(())?;
            let corners =
                a.ends().into_iter().flat_map(|a| b.ends().map(|b| arith(*op, a, b).ok()));
            Hull::around(corners.collect::<Option<Vec<_>>>()?)
        }
        ExprKind::Builtin(name, arguments) => match (name, &arguments[0].kind) {
            (Builtin::Min | Builtin::Max, ExprKind::List(items)) => {
                let hulls = items.iter().map(inner).collect::<Option<Vec<_>>>()?;
                let extreme = |end: usize| {
                    let ends = hulls.iter().map(|hull| hull.ends()[end]);
                    if *name == Builtin::Min { ends.min() } else { ends.max() }.cloned()
                };
                Hull::around([extreme(0)?, extreme(1)?])
            }
            (Builtin::Abs, _) => Hull::around([Int::ZERO, inner(&arguments[0])?.size()]),
            (Builtin::Isqrt | Builtin::Bitlen | Builtin::FloorPhi, _) => {
                let ends = inner(&arguments[0])?.ends().map(|end| {
                    Some(
                        builtin(*name, &[Value::Int(end.clone())], &mut ticker).ok()?.int().clone(),
                    )
                });
                Hull::around(ends.into_iter().collect::<Option<Vec<_>>>()?)
            }
            _ => None,
        },
        _ => None,
    }
}

/// A bound on the expression's degree, if it is a polynomial in the variable.
pub fn degree(expr: &Expr, variable: usize) -> Option<usize> {
    const HIGHEST: usize = 64;
    let inner = |expr: &Expr| degree(expr, variable);
    let degree = match &expr.kind {
        _ if !expr.mentions(variable) => 0,
        ExprKind::Var(_) => 1,
        ExprKind::Negate(a) => inner(a)?,
        ExprKind::Arith(ArithOp::Add | ArithOp::Sub, a, b) => inner(a)?.max(inner(b)?),
        ExprKind::If(condition, a, b) if !condition.mentions(variable) => inner(a)?.max(inner(b)?),
        ExprKind::Arith(ArithOp::Mul, a, b) => inner(a)? + inner(b)?,
        ExprKind::Arith(ArithOp::Pow, base, exponent) => match &exponent.kind {
            ExprKind::Const(exponent) => {
                inner(base)? * usize::from(u8::try_from(exponent.int()).ok()?)
            }
            _ => return None,
        },
        _ => return None,
    };
    (degree <= HIGHEST).then_some(degree)
}
