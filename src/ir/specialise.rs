//! Evaluates expressions as far as the parameters allow, leaving terms in the position.
//!
//! Terms are total, so they may be dropped and reordered freely. Each error that the language
//! would raise is kept apart, as a hazard: the loops and the condition under which it happens.

use std::rc::Rc;
use std::sync::Arc;

use super::{Binary, Effect, Line, Term, Terms, Unary};
use crate::budget::Budget;
use crate::rules::{
    ArithOp, CompareOp, Expr, ExprKind, Function, Interpreter, Player, Rules, Type, Value,
    with_stack,
};

/// Expressions and loop items that specialising one game may visit.
const FUEL: usize = 200_000;
/// Calls inside one another. A recursion on the digits of a machine word ends within it.
const DEPTH: usize = 80;
/// A larger exponent or shift is left to the interpreter, which knows the limit on integers.
const EXPONENT: i64 = 1 << 15;

/// What is known of a value. Booleans are the scalars 0 and 1.
#[derive(Clone, Debug)]
pub(super) enum Partial {
    Scalar(Term),
    Tuple(Vec<Partial>),
    /// A list that is known outright.
    Known(Arc<Vec<Value>>),
    Range(Term, Term),
    Items(Rc<Vec<Item>>),
}

/// Stands for one item of a list for each binding of its loops that passes its guard.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub loops: Vec<Term>,
    pub guard: Term,
    pub value: Partial,
}

impl Partial {
    pub fn scalar(&self) -> Option<Term> {
        if let Self::Scalar(term) = self { Some(*term) } else { None }
    }
}

pub(super) struct Specialiser<'a> {
    rules: &'a Rules,
    setting: &'a [Value],
    pub budget: &'a Budget,
    pub terms: Terms,
    /// The state variables, and then whether Bob is to move, if that matters.
    pub axes: Vec<Term>,
    pub locals: Vec<Partial>,
    /// The functions being inlined, outermost first.
    calls: Vec<Arc<Function>>,
    /// The loops and conditions around the expression at hand.
    pub loops: Vec<Term>,
    pub guards: Vec<Term>,
    /// The moves and hazards so far.
    pub lines: Vec<Line>,
    /// A loop over at most this many values is unrolled.
    pub unroll: i128,
    /// Whether a loop counts down from its upper end, so that `m in 0..n - 1` reads as `n - t`.
    pub backward: bool,
    fuel: usize,
}

impl<'a> Specialiser<'a> {
    pub fn new(rules: &'a Rules, setting: &'a [Value], unroll: i128, budget: &'a Budget) -> Self {
        Self {
            rules,
            setting,
            budget,
            terms: Terms::new(),
            axes: Vec::new(),
            locals: Vec::new(),
            calls: Vec::new(),
            loops: Vec::new(),
            guards: Vec::new(),
            lines: Vec::new(),
            unroll,
            backward: false,
            fuel: FUEL,
        }
    }

    pub fn spend(&mut self, fuel: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(fuel)?;
        Some(())
    }

    /// Adds a line with this effect under the present loops and conditions.
    pub fn emit(&mut self, effect: Effect) {
        let guard = self.terms.all(&self.guards);
        if self.terms.value(guard) != Some(0) {
            self.lines.push(Line { loops: self.loops.clone(), guard, effect });
        }
    }

    /// Records that the expression at hand fails unless `condition` holds.
    pub fn require(&mut self, condition: Term) {
        let failure = self.terms.not(condition);
        self.under(failure, |this| this.emit(Effect::Fail));
    }

    pub fn require_natural(&mut self, term: Term) {
        let natural = self.terms.unary(Unary::NonNegative, term);
        self.require(natural);
    }

    pub fn under<T>(&mut self, guard: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        self.guards.push(guard);
        let result = work(self);
        self.guards.pop();
        result
    }

    pub fn scalar(&mut self, expr: &Expr) -> Option<Term> {
        self.partial(expr)?.scalar()
    }

    /// The value of a condition that is evaluated only where `guard` holds, and false elsewhere.
    pub fn and_then(&mut self, guard: Term, condition: &Expr) -> Option<Term> {
        if self.terms.value(guard) == Some(0) {
            return Some(Term::FALSE);
        }
        let holds = self.under(guard, |this| this.scalar(condition))?;
        Some(self.terms.and(guard, holds))
    }

    pub fn partial(&mut self, expr: &Expr) -> Option<Partial> {
        self.spend(1)?;
        with_stack(|| match self.constant_locals(expr) {
            Some(locals) => {
                let mut interpreter = Interpreter::new(self.budget);
                let value = interpreter.eval_with(expr, self.setting, Player::Alice, &locals);
                self.known(&value.ok()?)
            }
            None => self.residual(expr),
        })
    }

    fn residual(&mut self, expr: &Expr) -> Option<Partial> {
        use ExprKind::*;
        let term = match &expr.kind {
            Const(value) => return self.known(value),
            Var(at) => match self.rules.state.iter().position(|state| state == at) {
                Some(axis) => *self.axes.get(axis)?,
                None => return self.known(&self.setting[*at]),
            },
            Local(slot) => return self.locals.get(*slot).cloned(),
            Alice => self.terms.not(*self.axes.get(self.rules.state.len())?),
            Negate(a) => {
                let a = self.scalar(a)?;
                self.terms.minus(Term::FALSE, a)
            }
            Not(a) => {
                let a = self.scalar(a)?;
                self.terms.not(a)
            }
            Arith(op, a, b) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                self.arith(*op, a, b)
            }
            Compare(op, a, b) => {
                let (a, b) = (self.partial(a)?, self.partial(b)?);
                self.compare(*op, &a, &b)?
            }
            And(a, b) => {
                let a = self.scalar(a)?;
                self.and_then(a, b)?
            }
            Or(a, b) => {
                let a = self.scalar(a)?;
                let otherwise = self.terms.not(a);
                let b = self.under(otherwise, |this| match this.terms.value(a) {
                    Some(1) => Some(Term::TRUE),
                    _ => this.scalar(b),
                })?;
                self.terms.or(a, b)
            }
            If(condition, then, otherwise) => return self.branch(condition, then, otherwise),
            Field(tuple, at) => match self.partial(tuple)? {
                Partial::Tuple(fields) => return fields.into_iter().nth(*at),
                _ => return None,
            },
            Tuple(fields) => return self.partials(fields).map(Partial::Tuple),
            Call(function, arguments) => return self.call(Arc::clone(function), arguments),
            Recurse(arguments) => return self.call(self.calls.last()?.clone(), arguments),
            Range(low, high) => return Some(Partial::Range(self.scalar(low)?, self.scalar(high)?)),
            List(items) => return self.partials(items).map(Partial::list),
            In(item, list) => self.contains(item, list)?,
            Concat(a, b) => return self.concat(a, b),
            Index(list, index) => return self.index(list, index),
            Comprehension(inner) => return self.comprehension(inner),
            Builtin(function, arguments) => return self.builtin(*function, arguments),
            Slice(..) => return None,
        };
        Some(Partial::Scalar(term))
    }

    pub fn partials(&mut self, exprs: &[Expr]) -> Option<Vec<Partial>> {
        exprs.iter().map(|expr| self.partial(expr)).collect()
    }

    pub fn known(&mut self, value: &Value) -> Option<Partial> {
        Some(match value {
            Value::Int(_) => {
                let term = self.terms.constant(value.to_i64()?);
                self.terms.value(term).map(|_| Partial::Scalar(term))?
            }
            Value::Bool(truth) => Partial::Scalar(if *truth { Term::TRUE } else { Term::FALSE }),
            Value::List(items) => Partial::Known(Arc::clone(items)),
            Value::Tuple(fields) => {
                Partial::Tuple(fields.iter().map(|field| self.known(field)).collect::<Option<_>>()?)
            }
        })
    }

    /// The locals to interpret `expr` with, if it is constant and worth the interpreter's while.
    fn constant_locals(&self, expr: &Expr) -> Option<Vec<Value>> {
        use ExprKind::*;
        let worthwhile = match &expr.kind {
            Call(function, _) => function.recursive,
            Builtin(..) | Comprehension(_) | Slice(..) | Index(..) | Concat(..) => true,
            _ => false,
        };
        let varies = |kind: &ExprKind| match kind {
            Var(at) => self.rules.variables[*at].is_state,
            other => matches!(other, Alice),
        };
        if !worthwhile || expr.contains(varies) {
            return None;
        }
        let mut locals = vec![Value::Bool(false); self.locals.len()];
        let mut waiting = vec![expr];
        while let Some(inner) = waiting.pop() {
            match inner.kind {
                Recurse(_) => return None,
                Local(slot) if slot < locals.len() => {
                    locals[slot] = self.value_of(&self.locals[slot], &inner.ty)?;
                }
                _ => waiting.extend(inner.children()),
            }
        }
        Some(locals)
    }

    fn value_of(&self, partial: &Partial, ty: &Type) -> Option<Value> {
        match (partial, ty) {
            (Partial::Scalar(term), Type::Int) => self.terms.value(*term).map(Value::from),
            (Partial::Scalar(term), Type::Bool) => Some(Value::Bool(self.terms.value(*term)? == 1)),
            (Partial::Known(items), _) => Some(Value::List(Arc::clone(items))),
            (Partial::Tuple(fields), Type::Tuple(types)) => {
                let values = fields.iter().zip(types.iter()).map(|(f, ty)| self.value_of(f, ty));
                values.collect::<Option<_>>().map(Value::tuple)
            }
            _ => None,
        }
    }

    fn call(&mut self, function: Arc<Function>, arguments: &[Expr]) -> Option<Partial> {
        if self.calls.len() >= DEPTH {
            return None;
        }
        let frame = self.partials(arguments)?;
        let caller = std::mem::replace(&mut self.locals, frame);
        self.calls.push(Arc::clone(&function));
        let result = self.partial(&function.body);
        self.calls.pop();
        self.locals = caller;
        result
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Partial> {
        let holds = self.scalar(condition)?;
        if let Some(truth) = self.terms.value(holds) {
            return self.partial(if truth == 1 { then } else { otherwise });
        }
        let fails = self.terms.not(holds);
        let then = self.under(holds, |this| this.partial(then))?;
        let otherwise = self.under(fails, |this| this.partial(otherwise))?;
        self.choose(holds, &then, &otherwise)
    }

    pub fn choose(&mut self, holds: Term, then: &Partial, otherwise: &Partial) -> Option<Partial> {
        Some(match (then, otherwise) {
            (Partial::Scalar(a), Partial::Scalar(b)) => {
                Partial::Scalar(self.terms.choose(holds, *a, *b))
            }
            (Partial::Tuple(a), Partial::Tuple(b)) => Partial::Tuple(
                a.iter().zip(b).map(|(a, b)| self.choose(holds, a, b)).collect::<Option<_>>()?,
            ),
            _ => {
                let fails = self.terms.not(holds);
                let mut items = Vec::new();
                for (guard, list) in [(holds, then), (fails, otherwise)] {
                    for item in self.items(list)? {
                        items.push(Item { guard: self.terms.and(guard, item.guard), ..item });
                    }
                }
                Partial::Items(Rc::new(items))
            }
        })
    }

    fn arith(&mut self, op: ArithOp, a: Term, b: Term) -> Term {
        match op {
            ArithOp::Div | ArithOp::Rem => {
                let zero = self.terms.unary(Unary::IsZero, b);
                self.under(zero, |this| this.emit(Effect::Fail));
            }
            ArithOp::Pow | ArithOp::Shl => {
                let most = self.terms.constant(EXPONENT);
                let allowed = self.terms.within(b, Term::FALSE, most);
                self.require(allowed);
            }
            ArithOp::Shr => self.require_natural(b),
            _ => {}
        }
        let operator = match op {
            ArithOp::Add => return self.terms.plus(a, b),
            ArithOp::Sub => return self.terms.minus(a, b),
            ArithOp::Shl => {
                let two = self.terms.constant(2);
                let power = self.terms.binary(Binary::Pow, two, b);
                return self.terms.binary(Binary::Mul, a, power);
            }
            ArithOp::Mul => Binary::Mul,
            ArithOp::Div => Binary::Div,
            ArithOp::Rem => Binary::Rem,
            ArithOp::Pow => Binary::Pow,
            ArithOp::Shr => Binary::Shr,
            ArithOp::BitAnd => Binary::BitAnd,
            ArithOp::BitOr => Binary::BitOr,
            ArithOp::Xor => Binary::Xor,
        };
        self.terms.binary(operator, a, b)
    }

    pub fn compare(&mut self, op: CompareOp, a: &Partial, b: &Partial) -> Option<Term> {
        let (a, b) = match (a, b) {
            (Partial::Scalar(a), Partial::Scalar(b)) => (*a, *b),
            (Partial::Tuple(a), Partial::Tuple(b)) => return self.compare_fields(op, a, b),
            (Partial::Known(a), Partial::Known(b)) => {
                return Some(self.terms.constant(op.holds(a.cmp(b)).into()));
            }
            _ => {
                let (a, b) = (self.plain_items(a)?, self.plain_items(b)?);
                return self.compare_fields(op, &a, &b);
            }
        };
        Some(match op {
            CompareOp::Eq => self.terms.equal(a, b),
            CompareOp::Ne => {
                let equal = self.terms.equal(a, b);
                self.terms.not(equal)
            }
            CompareOp::Lt => self.terms.less(a, b),
            CompareOp::Le => self.terms.at_most(a, b),
            CompareOp::Gt => self.terms.less(b, a),
            CompareOp::Ge => self.terms.at_most(b, a),
        })
    }

    /// In dictionary order: the first fields that differ decide, or else the lengths.
    fn compare_fields(&mut self, op: CompareOp, a: &[Partial], b: &[Partial]) -> Option<Term> {
        let mut result = self.terms.constant(op.holds(a.len().cmp(&b.len())).into());
        for (a, b) in a.iter().zip(b).rev() {
            let (equal, decides) = (self.compare(CompareOp::Eq, a, b)?, self.compare(op, a, b)?);
            result = self.terms.choose(equal, result, decides);
        }
        Some(result)
    }
}
