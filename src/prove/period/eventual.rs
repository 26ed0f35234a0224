//! The value of an expression for all large heaps of one residue class at once.
//!
//! The heap is m·q + r for a symbol q. Sums of it are lines in q, and a comparison of two lines
//! comes out the same for all q from some point on, which is recorded. What does not involve the
//! heap is left to the plain interpreter.

use std::cmp::Ordering;

use dashu_base::Abs as _;

use crate::budget::{Budget, Ticker};
use crate::error::Error;
use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, gcd, is_negative};
use crate::rules::operations::{arith, builtin};
use crate::rules::{ArithOp, Builtin, Expr, ExprKind, Interpreter, Loop, Pattern, Player, Value};

/// The longest range that is walked.
const LONGEST_RANGE: usize = 1 << 17;

/// A value for all large q.
#[derive(Clone, Debug, PartialEq)]
pub enum Eventual {
    Known(Value),
    /// slope·q + offset, where the slope is not 0.
    Line {
        slope: Int,
        offset: Int,
    },
    /// A list or a tuple.
    Items(Vec<Eventual>),
}

/// Why an expression has no eventual value.
pub enum Refusal {
    /// It might have one if m were this many times as large.
    LargerModulus(Int),
    Unsupported,
}

impl From<Error> for Refusal {
    fn from(_: Error) -> Self {
        Self::Unsupported
    }
}

pub type Attempt<T> = Result<T, Refusal>;

impl Eventual {
    fn line(slope: Int, offset: Int) -> Self {
        if slope.is_zero() { Self::Known(Value::Int(offset)) } else { Self::Line { slope, offset } }
    }

    fn truth(holds: bool) -> Self {
        Self::Known(Value::Bool(holds))
    }

    fn coefficients(&self) -> Attempt<(Int, Int)> {
        match self {
            Self::Known(Value::Int(n)) => Ok((Int::ZERO, n.clone())),
            Self::Line { slope, offset } => Ok((slope.clone(), offset.clone())),
            _ => Err(Refusal::Unsupported),
        }
    }

    pub fn known(&self) -> Attempt<&Value> {
        if let Self::Known(value) = self { Ok(value) } else { Err(Refusal::Unsupported) }
    }

    pub fn into_items(self) -> Vec<Self> {
        match self {
            Self::Items(items) => items,
            Self::Known(value) => value.items().iter().cloned().map(Self::Known).collect(),
            Self::Line { .. } => unreachable!("checked to be a list or a tuple"),
        }
    }
}

/// What an expression can see.
#[derive(Clone)]
pub struct Environment {
    pub setting: Vec<Eventual>,
    pub mover: Player,
    pub locals: Vec<Eventual>,
}

pub struct Evaluator {
    interpreter: Interpreter,
    ticker: Ticker,
    /// All values given so far are right for every q from this one on.
    pub least_q: Int,
}

impl Evaluator {
    pub fn new(budget: &Budget) -> Self {
        Self { interpreter: Interpreter::new(budget), ticker: budget.ticker(), least_q: Int::ZERO }
    }

    pub fn holds(&mut self, expr: &Expr, env: &Environment) -> Attempt<bool> {
        Ok(self.value(expr, env)?.known()?.is_true())
    }

    pub fn order(&mut self, left: &Eventual, right: &Eventual) -> Attempt<Ordering> {
        if let (Eventual::Known(left), Eventual::Known(right)) = (left, right) {
            return Ok(left.cmp(right));
        }
        let ((a, b), (c, d)) = (left.coefficients()?, right.coefficients()?);
        let (slope, offset) = (a - c, b - d);
        if slope.is_zero() {
            return Ok(offset.cmp(&Int::ZERO));
        }
        // slope·q + offset has the sign of the slope once q > -offset / slope.
        let crossing = floor_div_rem(&-offset, &slope).0 + Int::ONE;
        self.least_q = crossing.max(self.least_q.clone());
        Ok(slope.cmp(&Int::ZERO))
    }

    pub fn value(&mut self, expr: &Expr, env: &Environment) -> Attempt<Eventual> {
        use ExprKind::*;
        self.ticker.spend(16)?;
        if let Some(value) = self.without_the_heap(expr, env)? {
            return Ok(Eventual::Known(value));
        }
        Ok(match &expr.kind {
            Var(at) => env.setting[*at].clone(),
            Local(slot) => env.locals[*slot].clone(),
            Negate(a) => operate(ArithOp::Sub, &Eventual::Known(0.into()), &self.value(a, env)?)?,
            Arith(op, a, b) => operate(*op, &self.value(a, env)?, &self.value(b, env)?)?,
            Not(a) => Eventual::truth(!self.holds(a, env)?),
            And(a, b) => Eventual::truth(self.holds(a, env)? && self.holds(b, env)?),
            Or(a, b) => Eventual::truth(self.holds(a, env)? || self.holds(b, env)?),
            Compare(op, a, b) => {
                let (a, b) = (self.value(a, env)?, self.value(b, env)?);
                Eventual::truth(op.holds(self.order(&a, &b)?))
            }
            If(test, then, otherwise) => {
                let branch = if self.holds(test, env)? { then } else { otherwise };
                self.value(branch, env)?
            }
            In(item, list) => Eventual::truth(self.contains(item, list, env)?),
            Range(low, high) => self.range(low, high, env)?,
            List(items) | Tuple(items) => Eventual::Items(self.values(items, env)?),
            Field(tuple, at) => self.value(tuple, env)?.into_items().swap_remove(*at),
            Index(list, index) => {
                let items = self.value(list, env)?.into_items();
                let index = usize::try_from(self.value(index, env)?.known()?.int());
                index.ok().and_then(|at| items.get(at)).ok_or(Refusal::Unsupported)?.clone()
            }
            Comprehension(inner) => {
                let mut items = Vec::new();
                self.for_each(
                    &inner.loops,
                    inner.guard.as_ref(),
                    &mut env.clone(),
                    &mut |this, env| {
                        items.push(this.value(&inner.item, env)?);
                        if items.len() > LONGEST_RANGE { Err(Refusal::Unsupported) } else { Ok(()) }
                    },
                )?;
                Eventual::Items(items)
            }
            Builtin(function, arguments) => {
                let arguments = self.values(arguments, env)?;
                self.builtin(*function, arguments)?
            }
            Call(function, arguments) if !function.recursive => {
                let locals = self.values(arguments, env)?;
                self.value(&function.body, &Environment { locals, ..env.clone() })?
            }
            _ => return Err(Refusal::Unsupported),
        })
    }

    fn values(&mut self, exprs: &[Expr], env: &Environment) -> Attempt<Vec<Eventual>> {
        exprs.iter().map(|expr| self.value(expr, env)).collect()
    }

    /// The value of an expression that reads nothing but known values.
    fn without_the_heap(&mut self, expr: &Expr, env: &Environment) -> Attempt<Option<Value>> {
        let is_open = |value: Option<&Eventual>| value.is_some_and(|value| value.known().is_err());
        let reads_open = expr.contains(|kind| match kind {
            ExprKind::Var(at) => is_open(env.setting.get(*at)),
            ExprKind::Local(slot) => is_open(env.locals.get(*slot)),
            _ => false,
        });
        if reads_open {
            return Ok(None);
        }
        let plain = |all: &[Eventual]| -> Vec<Value> {
            all.iter().map(|value| value.known().map_or(Value::Bool(false), Clone::clone)).collect()
        };
        Ok(Some(self.interpreter.eval_with(
            expr,
            &plain(&env.setting),
            env.mover,
            &plain(&env.locals),
        )?))
    }

    fn contains(&mut self, item: &Expr, list: &Expr, env: &Environment) -> Attempt<bool> {
        let item = self.value(item, env)?;
        if let ExprKind::Range(low, high) = &list.kind {
            let (low, high) = (self.value(low, env)?, self.value(high, env)?);
            return Ok(self.order(&low, &item)?.is_le() && self.order(&item, &high)?.is_le());
        }
        for other in self.value(list, env)?.into_items() {
            if self.order(&item, &other)?.is_eq() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn range(&mut self, low: &Expr, high: &Expr, env: &Environment) -> Attempt<Eventual> {
        let (low, high) = (self.value(low, env)?, self.value(high, env)?);
        if self.order(&low, &high)?.is_gt() {
            return Ok(Eventual::Items(Vec::new()));
        }
        let span = usize::try_from(operate(ArithOp::Sub, &high, &low)?.known()?.int());
        let span = span.ok().filter(|&span| span < LONGEST_RANGE).ok_or(Refusal::Unsupported)?;
        let (slope, offset) = low.coefficients()?;
        Ok(Eventual::Items(
            (0..=span).map(|at| Eventual::line(slope.clone(), &offset + at)).collect(),
        ))
    }

    fn builtin(&mut self, function: Builtin, mut arguments: Vec<Eventual>) -> Attempt<Eventual> {
        if let Ok(known) =
            arguments.iter().map(|value| value.known().cloned()).collect::<Attempt<Vec<_>>>()
        {
            return Ok(Eventual::Known(builtin(function, &known, &mut self.ticker)?));
        }
        use crate::rules::Builtin::*;
        let first = arguments.remove(0);
        match function {
            Min | Max => {
                let better = if function == Min { Ordering::Less } else { Ordering::Greater };
                let mut items = first.into_items().into_iter();
                let start = items.next().ok_or(Refusal::Unsupported)?;
                items.try_fold(start, |best, item| {
                    Ok(if self.order(&item, &best)? == better { item } else { best })
                })
            }
            Abs => {
                let zero = Eventual::Known(0.into());
                if self.order(&first, &zero)?.is_lt() {
                    operate(ArithOp::Sub, &zero, &first)
                } else {
                    Ok(first)
                }
            }
            Gcd => {
                let (fixed, line) = if first.known().is_ok() {
                    (&first, &arguments[0])
                } else {
                    (&arguments[0], &first)
                };
                let rest = operate(ArithOp::Rem, line, fixed)?;
                Ok(Eventual::Known(Value::Int(gcd(rest.known()?.int(), fixed.known()?.int()))))
            }
            Isqrt | IsPrime | Popcount | Bitlen | Ctz | FloorPhi | LowFib | Binomial | Divisors
            | PrimeFactors | Digits | Sum | Nimsum | Product | GcdOfList | Mex | Any | All
            | Len | Indices | Sorted | Reversed | Set | Distinct | PrefixSums | Runs | Repeat
            | Subsets | Region | LeastPrimeFactor | LargestPrimeFactor | BigOmega | SmallOmega
            | PrimePi => Err(Refusal::Unsupported),
        }
    }

    /// Runs `body` for each binding of the loops that passes the guard.
    pub fn for_each(
        &mut self,
        loops: &[Loop],
        guard: Option<&Expr>,
        env: &mut Environment,
        body: &mut dyn FnMut(&mut Self, &Environment) -> Attempt<()>,
    ) -> Attempt<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let passes = guard.map_or(Ok(true), |guard| self.holds(guard, env))?;
            return if passes { body(self, env) } else { Ok(()) };
        };
        let list = match &outer.list.kind {
            ExprKind::Range(low, high) => self.range(low, high, env)?,
            _ => self.value(&outer.list, env)?,
        };
        let in_scope = env.locals.len();
        for item in list.into_items() {
            bind(&outer.pattern, item, &mut env.locals);
            self.for_each(inner, guard, env, body)?;
            env.locals.truncate(in_scope);
        }
        Ok(())
    }
}

fn bind(pattern: &Pattern, value: Eventual, locals: &mut Vec<Eventual>) {
    match pattern {
        Pattern::Slot(_) => locals.push(value),
        Pattern::Tuple(fields) => {
            fields
                .iter()
                .zip(value.into_items())
                .for_each(|(field, value)| bind(field, value, locals));
        }
    }
}

fn operate(op: ArithOp, left: &Eventual, right: &Eventual) -> Attempt<Eventual> {
    let ((a, b), (c, d)) = (left.coefficients()?, right.coefficients()?);
    Ok(match op {
        _ if a.is_zero() && c.is_zero() => Eventual::Known(Value::Int(arith(op, &b, &d)?)),
        ArithOp::Add => Eventual::line(a + c, b + d),
        ArithOp::Sub => Eventual::line(a - c, b - d),
        ArithOp::Mul if a.is_zero() || c.is_zero() => Eventual::line(a * &d + c * &b, b * d),
        ArithOp::Div | ArithOp::Rem if c.is_zero() && !d.is_zero() => {
            let (slope, rest) = floor_div_rem(&a, &d);
            if !rest.is_zero() {
                return Err(Refusal::LargerModulus((&d).abs() / gcd(&a, &d)));
            }
            let (quotient, remainder) = floor_div_rem(&b, &d);
            if op == ArithOp::Div {
                Eventual::line(slope, quotient)
            } else {
                Eventual::line(Int::ZERO, remainder)
            }
        }
        ArithOp::BitAnd if c.is_zero() && !is_negative(&d) => {
            let low_bits = operate(
                ArithOp::Rem,
                left,
                &Eventual::line(Int::ZERO, Int::ONE << bit_length(&d)),
            )?;
            operate(op, &low_bits, right)?
        }
        _ => return Err(Refusal::Unsupported),
    })
}
