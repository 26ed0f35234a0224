//! The value of an expression for all large heaps of one residue class at once.
//!
//! The heap is m·q + r for a symbol q. Sums of it are lines in q, and a comparison of two lines
//! comes out the same for all q from some point on, which is recorded. What does not involve the
//! heap is left to the plain interpreter.

use std::cmp::Ordering;

use dashu_base::Abs;

use crate::budget::{Budget, Ticker};
use crate::error::Error;
use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, gcd, is_negative};
use crate::rules::operations::{arith, builtin};
use crate::rules::{ArithOp, Builtin, Expr, ExprKind, Interpreter, Loop, Pattern, Player, Value};

/// The longest range that is walked.
const LONGEST_RANGE: usize = 1 << 17;

#[derive(Clone, Debug, PartialEq)]
pub enum Far {
    Known(Value),
    /// slope·q + offset, where the slope is not 0.
    Line {
        slope: Int,
        offset: Int,
    },
    /// A list or a tuple.
    Items(Vec<Far>),
}

/// Why an expression has no such value.
pub enum Halt {
    /// It might have one if m were this many times as large.
    Finer(Int),
    Beyond,
}

impl From<Error> for Halt {
    fn from(_: Error) -> Self {
        Self::Beyond
    }
}

pub type Step<T> = Result<T, Halt>;

impl Far {
    fn line(slope: Int, offset: Int) -> Self {
        if slope.is_zero() { Self::Known(Value::Int(offset)) } else { Self::Line { slope, offset } }
    }

    fn truth(holds: bool) -> Self {
        Self::Known(Value::Bool(holds))
    }

    fn coefficients(&self) -> Step<(Int, Int)> {
        match self {
            Self::Known(Value::Int(n)) => Ok((Int::ZERO, n.clone())),
            Self::Line { slope, offset } => Ok((slope.clone(), offset.clone())),
            _ => Err(Halt::Beyond),
        }
    }

    pub fn known(&self) -> Step<&Value> {
        if let Self::Known(value) = self { Ok(value) } else { Err(Halt::Beyond) }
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
pub struct View {
    pub setting: Vec<Far>,
    pub mover: Player,
    pub locals: Vec<Far>,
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

    pub fn holds(&mut self, expr: &Expr, view: &View) -> Step<bool> {
        Ok(self.value(expr, view)?.known()?.is_true())
    }

    pub fn order(&mut self, left: &Far, right: &Far) -> Step<Ordering> {
        if let (Far::Known(left), Far::Known(right)) = (left, right) {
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

    pub fn value(&mut self, expr: &Expr, view: &View) -> Step<Far> {
        use ExprKind::*;
        self.ticker.spend(16)?;
        if let Some(value) = self.without_the_heap(expr, view)? {
            return Ok(Far::Known(value));
        }
        Ok(match &expr.kind {
            Var(at) => view.setting[*at].clone(),
            Local(slot) => view.locals[*slot].clone(),
            Negate(a) => operate(ArithOp::Sub, &Far::Known(0.into()), &self.value(a, view)?)?,
            Arith(op, a, b) => operate(*op, &self.value(a, view)?, &self.value(b, view)?)?,
            Not(a) => Far::truth(!self.holds(a, view)?),
            And(a, b) => Far::truth(self.holds(a, view)? && self.holds(b, view)?),
            Or(a, b) => Far::truth(self.holds(a, view)? || self.holds(b, view)?),
            Compare(op, a, b) => {
                let (a, b) = (self.value(a, view)?, self.value(b, view)?);
                Far::truth(op.holds(self.order(&a, &b)?))
            }
            If(test, then, otherwise) => {
                let branch = if self.holds(test, view)? { then } else { otherwise };
                self.value(branch, view)?
            }
            In(item, list) => Far::truth(self.contains(item, list, view)?),
            Range(low, high) => self.range(low, high, view)?,
            List(items) | Tuple(items) => Far::Items(self.values(items, view)?),
            Field(tuple, at) => self.value(tuple, view)?.into_items().swap_remove(*at),
            Index(list, index) => {
                let items = self.value(list, view)?.into_items();
                let index = usize::try_from(self.value(index, view)?.known()?.int());
                index.ok().and_then(|at| items.get(at)).ok_or(Halt::Beyond)?.clone()
            }
            Comprehension(inner) => {
                let mut items = Vec::new();
                self.for_each(
                    &inner.loops,
                    inner.guard.as_ref(),
                    &mut view.clone(),
                    &mut |this, view| {
                        items.push(this.value(&inner.item, view)?);
                        if items.len() > LONGEST_RANGE { Err(Halt::Beyond) } else { Ok(()) }
                    },
                )?;
                Far::Items(items)
            }
            Builtin(function, arguments) => {
                let arguments = self.values(arguments, view)?;
                self.builtin(*function, arguments)?
            }
            Call(function, arguments) if !function.recursive => {
                let locals = self.values(arguments, view)?;
                self.value(&function.body, &View { locals, ..view.clone() })?
            }
            _ => return Err(Halt::Beyond),
        })
    }

    fn values(&mut self, exprs: &[Expr], view: &View) -> Step<Vec<Far>> {
        exprs.iter().map(|expr| self.value(expr, view)).collect()
    }

    /// The value of an expression that reads nothing but known values.
    fn without_the_heap(&mut self, expr: &Expr, view: &View) -> Step<Option<Value>> {
        let is_open = |far: Option<&Far>| far.is_some_and(|far| far.known().is_err());
        let reads_open = expr.contains(|kind| match kind {
            ExprKind::Var(at) => is_open(view.setting.get(*at)),
            ExprKind::Local(slot) => is_open(view.locals.get(*slot)),
            _ => false,
        });
        if reads_open {
            return Ok(None);
        }
        let plain = |all: &[Far]| -> Vec<Value> {
            all.iter().map(|far| far.known().map_or(Value::Bool(false), Clone::clone)).collect()
        };
        Ok(Some(self.interpreter.eval_with(
            expr,
            &plain(&view.setting),
            view.mover,
            &plain(&view.locals),
        )?))
    }

    fn contains(&mut self, item: &Expr, list: &Expr, view: &View) -> Step<bool> {
        let item = self.value(item, view)?;
        if let ExprKind::Range(low, high) = &list.kind {
            let (low, high) = (self.value(low, view)?, self.value(high, view)?);
            return Ok(self.order(&low, &item)?.is_le() && self.order(&item, &high)?.is_le());
        }
        for other in self.value(list, view)?.into_items() {
            if self.order(&item, &other)?.is_eq() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn range(&mut self, low: &Expr, high: &Expr, view: &View) -> Step<Far> {
        let (low, high) = (self.value(low, view)?, self.value(high, view)?);
        if self.order(&low, &high)?.is_gt() {
            return Ok(Far::Items(Vec::new()));
        }
        let span = usize::try_from(operate(ArithOp::Sub, &high, &low)?.known()?.int());
        let span = span.ok().filter(|&span| span < LONGEST_RANGE).ok_or(Halt::Beyond)?;
        let (slope, offset) = low.coefficients()?;
        Ok(Far::Items((0..=span).map(|at| Far::line(slope.clone(), &offset + at)).collect()))
    }

    fn builtin(&mut self, function: Builtin, mut arguments: Vec<Far>) -> Step<Far> {
        if let Ok(known) =
            arguments.iter().map(|far| far.known().cloned()).collect::<Step<Vec<_>>>()
        {
            return Ok(Far::Known(builtin(function, &known, &mut self.ticker)?));
        }
        let first = arguments.remove(0);
        match function {
            Builtin::Min | Builtin::Max => {
                let better =
                    if function == Builtin::Min { Ordering::Less } else { Ordering::Greater };
                let mut items = first.into_items().into_iter();
                let start = items.next().ok_or(Halt::Beyond)?;
                items.try_fold(start, |best, item| {
                    Ok(if self.order(&item, &best)? == better { item } else { best })
                })
            }
            Builtin::Abs => {
                let zero = Far::Known(0.into());
                if self.order(&first, &zero)?.is_lt() {
                    operate(ArithOp::Sub, &zero, &first)
                } else {
                    Ok(first)
                }
            }
            Builtin::Gcd => {
                let (fixed, line) = if first.known().is_ok() {
                    (&first, &arguments[0])
                } else {
                    (&arguments[0], &first)
                };
                let rest = operate(ArithOp::Rem, line, fixed)?;
                Ok(Far::Known(Value::Int(gcd(rest.known()?.int(), fixed.known()?.int()))))
            }
            _ => Err(Halt::Beyond),
        }
    }

    /// Runs `body` for each binding of the loops that passes the guard.
    pub fn for_each(
        &mut self,
        loops: &[Loop],
        guard: Option<&Expr>,
        view: &mut View,
        body: &mut dyn FnMut(&mut Self, &View) -> Step<()>,
    ) -> Step<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let passes = guard.map_or(Ok(true), |guard| self.holds(guard, view))?;
            return if passes { body(self, view) } else { Ok(()) };
        };
        let list = match &outer.list.kind {
            ExprKind::Range(low, high) => self.range(low, high, view)?,
            _ => self.value(&outer.list, view)?,
        };
        let in_scope = view.locals.len();
        for item in list.into_items() {
            bind(&outer.pattern, item, &mut view.locals);
            self.for_each(inner, guard, view, body)?;
            view.locals.truncate(in_scope);
        }
        Ok(())
    }
}

fn bind(pattern: &Pattern, value: Far, locals: &mut Vec<Far>) {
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

fn operate(op: ArithOp, left: &Far, right: &Far) -> Step<Far> {
    let ((a, b), (c, d)) = (left.coefficients()?, right.coefficients()?);
    Ok(match op {
        _ if a.is_zero() && c.is_zero() => Far::Known(Value::Int(arith(op, &b, &d)?)),
        ArithOp::Add => Far::line(a + c, b + d),
        ArithOp::Sub => Far::line(a - c, b - d),
        ArithOp::Mul if a.is_zero() || c.is_zero() => Far::line(a * &d + c * &b, b * d),
        ArithOp::Div | ArithOp::Rem if c.is_zero() && !d.is_zero() => {
            let (slope, rest) = floor_div_rem(&a, &d);
            if !rest.is_zero() {
                return Err(Halt::Finer((&d).abs() / gcd(&a, &d)));
            }
            let (quotient, remainder) = floor_div_rem(&b, &d);
            if op == ArithOp::Div {
                Far::line(slope, quotient)
            } else {
                Far::line(Int::ZERO, remainder)
            }
        }
        ArithOp::BitAnd if c.is_zero() && !is_negative(&d) => {
            let low_bits =
                operate(ArithOp::Rem, left, &Far::line(Int::ZERO, Int::ONE << bit_length(&d)))?;
            operate(op, &low_bits, right)?
        }
        _ => return Err(Halt::Beyond),
    })
}
