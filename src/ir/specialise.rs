//! Evaluates expressions as far as the known variables allow, leaving terms in the inputs.
//!
//! Terms are total, so they may be dropped freely. Each error that the language would raise is
//! kept apart, as a line that fails: the loops and the condition under which it happens.

use std::sync::Arc;

use super::line::{Effect, Line, Score};
use super::node::Term;
use super::operator::Binary;
use super::partial::Partial;
use super::terms::Terms;
use crate::budget::{Budget, Ticker};
use crate::error::{Error, ErrorKind, Result};
use crate::rules::{
    ArithOp, CompareOp, Expr, ExprKind, Function, Interpreter, Player, Value, operations,
    with_stack,
};

/// Expressions and list items that one specialiser may visit.
const FUEL: usize = 200_000;
/// Calls inside one another. A recursion on the binary digits of 128 bits ends within it.
const DEPTH: usize = 200;
/// The kernels leave a larger exponent or shift to the interpreter, which knows the limit on
/// integers.
const EXPONENT: i64 = 1 << 15;

/// Who will read the terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// A kernel, for which a long list is best as a loop or a table.
    Kernel,
    /// A person, a compiler or a solver, for whom all lists are written out.
    Text,
}

pub struct Specialiser {
    pub terms: Terms,
    /// What is known of each variable. An expression that needs an unknown one is declined.
    pub setting: Vec<Option<Partial>>,
    /// Whether Bob is to move.
    pub bob_moves: Term,
    /// The moves and errors so far.
    pub lines: Vec<Line>,
    pub(super) reader: Reader,
    /// A move's loop over at most this many values is unrolled.
    pub(super) unroll: usize,
    /// Whether the lists at hand are needed item by item, without loops.
    pub(super) needs_items: bool,
    /// Whether a loop counts down from its upper end, so that `m in 0..n - 1` reads as `n - t`.
    pub(super) backward: bool,
    pub(super) locals: Vec<Partial>,
    /// The loops and conditions around the expression at hand.
    pub(super) loops: Vec<Term>,
    pub(super) guards: Vec<Term>,
    /// The functions being inlined, outermost first.
    calls: Vec<Arc<Function>>,
    fuel: usize,
    pub(super) ticker: Ticker,
}

fn too_large() -> Error {
    Error::out_of_reach("this is too large to write out with its calls and lists unrolled")
}

impl Specialiser {
    pub fn new(reader: Reader, unroll: usize, budget: &Budget) -> Self {
        Self {
            terms: Terms::new(),
            setting: Vec::new(),
            bob_moves: Term::FALSE,
            lines: Vec::new(),
            reader,
            unroll,
            needs_items: reader == Reader::Text,
            backward: false,
            locals: Vec::new(),
            loops: Vec::new(),
            guards: Vec::new(),
            calls: Vec::new(),
            fuel: FUEL,
            ticker: budget.ticker(),
        }
    }

    /// The value of an expression that may never be needed. If it is declined, it costs no fuel
    /// and leaves no line.
    pub fn attempt(&mut self, expr: &Expr) -> Option<Partial> {
        let fuel = self.fuel;
        let lines = self.lines.len();
        self.partial(expr).ok().or_else(|| {
            self.fuel = fuel;
            self.lines.truncate(lines);
            None
        })
    }

    pub(super) fn spend(&mut self, fuel: usize) -> Result<()> {
        self.fuel = self.fuel.checked_sub(fuel).ok_or_else(too_large)?;
        self.ticker.spend(fuel)
    }

    /// Adds a line with this effect under the present loops and conditions.
    pub(super) fn emit(&mut self, effect: Effect) {
        self.emit_scored(effect, Score::NONE);
    }

    pub(super) fn emit_scored(&mut self, effect: Effect, score: Score) {
        let guard = self.terms.all(self.guards.iter().copied());
        if guard != Term::FALSE {
            self.lines.push(Line { loops: self.loops.clone(), guard, effect, score });
        }
    }

    /// Records that the expression at hand fails unless this relation holds.
    pub(super) fn require(&mut self, a: Term, op: CompareOp, b: Term) {
        let holds = self.terms.compare(op, a, b);
        if holds != Term::TRUE {
            self.guards.push(self.terms.not(holds));
            self.emit(Effect::Fail);
            self.guards.pop();
        }
    }

    /// Does work that is done only where the guard holds, or gives `None` if that is nowhere.
    pub fn under<T>(
        &mut self,
        guard: Term,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.terms.truth(guard) == Some(false) {
            return Ok(None);
        }
        let mark = self.terms.assume(guard, true);
        self.guards.push(guard);
        let result = work(self);
        self.guards.pop();
        self.terms.retract(mark);
        result.map(Some)
    }

    /// The term of an integer or a boolean.
    pub fn scalar(&mut self, expr: &Expr) -> Result<Term> {
        Ok(self.partial(expr)?.scalar())
    }

    /// The term of a condition that is evaluated only where the guard holds.
    pub fn scalar_under(&mut self, guard: Term, condition: &Expr) -> Result<Term> {
        Ok(self.under(guard, |this| this.scalar(condition))?.unwrap_or(Term::FALSE))
    }

    pub(super) fn partial(&mut self, expr: &Expr) -> Result<Partial> {
        let partial = self.spend(1).and_then(|()| match self.interpret(expr) {
            Some(value) => self.known(value),
            None => with_stack(|| self.residual(expr)),
        });
        let partial = partial.map_err(|error| error.at(&expr.span))?;
        let Partial::Scalar(term) = partial else { return Ok(partial) };
        self.terms.refresh(term);
        Ok(match self.terms.truth(term) {
            Some(truth) if self.terms.is_condition(term) => {
                Partial::Scalar(self.terms.constant(truth))
            }
            _ => partial,
        })
    }

    pub(super) fn partials(&mut self, exprs: &[Expr]) -> Result<Vec<Partial>> {
        exprs.iter().map(|expr| self.partial(expr)).collect()
    }

    /// Takes over a result of the interpreter.
    pub(super) fn known(&mut self, value: Result<Value>) -> Result<Partial> {
        match value {
            Ok(value) => Ok(Partial::of(&value, &mut self.terms)),
            Err(error) if error.kind() == ErrorKind::OutOfReach => Err(error),
            Err(_) => {
                self.emit(Effect::Fail);
                Ok(Partial::Failed)
            }
        }
    }

    /// The interpreter's result, if the expression is constant and more than a step of work.
    fn interpret(&self, expr: &Expr) -> Option<Result<Value>> {
        use ExprKind::*;
        let is_worthwhile = match &expr.kind {
            Call(function, _) => function.recursive,
            other => {
                matches!(other, Builtin(..) | Comprehension(_) | Slice(..) | Index(..) | Concat(..))
            }
        };
        is_worthwhile.then_some(())?;
        let mut locals = vec![Value::Bool(false); self.locals.len()];
        let mut waiting = vec![expr];
        while let Some(inner) = waiting.pop() {
            match inner.kind {
                Recurse(_) => return None,
                Local(slot) if slot < locals.len() => {
                    locals[slot] = self.locals[slot].value(&inner.ty, &self.terms)?;
                }
                _ => waiting.extend(inner.children()),
            }
        }
        let mut setting = vec![Value::Bool(false); self.setting.len()];
        let bob_moves = self.terms.truth(self.bob_moves);
        let mut is_constant = true;
        expr.walk(&mut |inner| match inner.kind {
            Var(at) => match self.variable(at).and_then(|own| own.value(&inner.ty, &self.terms)) {
                Some(value) => setting[at] = value,
                None => is_constant = false,
            },
            Alice => is_constant &= bob_moves.is_some(),
            _ => {}
        });
        let mover = if bob_moves == Some(true) { Player::Bob } else { Player::Alice };
        let interpreter = || Interpreter::new(self.ticker.budget());
        is_constant.then(|| interpreter().eval_with(expr, &setting, mover, &locals))
    }

    /// What is known of a variable.
    pub fn variable(&self, at: usize) -> Option<&Partial> {
        self.setting.get(at)?.as_ref()
    }

    fn residual(&mut self, expr: &Expr) -> Result<Partial> {
        use ExprKind::*;
        let term = match &expr.kind {
            Const(value) => return Ok(Partial::of(value, &mut self.terms)),
            Var(at) => return self.variable(*at).cloned().ok_or_else(too_large),
            Local(slot) => return Ok(self.locals[*slot].clone()),
            Alice => self.terms.not(self.bob_moves),
            Negate(a) => {
                let a = self.scalar(a)?;
                self.terms.minus(Term::ZERO, a)
            }
            Not(a) => {
                let a = self.scalar(a)?;
                self.terms.not(a)
            }
            Arith(op, a, b) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                return self.arith(*op, a, b);
            }
            Compare(op, a, b) => {
                let (a, b) = (self.itemised(a)?, self.itemised(b)?);
                self.compare(*op, &a, &b)?
            }
            And(a, b) => {
                let a = self.scalar(a)?;
                let b = self.scalar_under(a, b)?;
                self.terms.and(a, b)
            }
            Or(a, b) => {
                let a = self.scalar(a)?;
                let fails = self.terms.not(a);
                let b = self.scalar_under(fails, b)?;
                self.terms.or(a, b)
            }
            If(condition, then, otherwise) => return self.branch(condition, then, otherwise),
            Field(tuple, at) => return Ok(self.partial(tuple)?.field(*at)),
            Tuple(fields) => return self.partials(fields).map(Partial::Tuple),
            Call(function, arguments) => return self.call(Arc::clone(function), arguments),
            Recurse(arguments) => {
                let function = self.calls.last().expect("a recursive call stands in a function");
                return self.call(Arc::clone(function), arguments);
            }
            Range(low, high) => return Ok(Partial::Range(self.scalar(low)?, self.scalar(high)?)),
            List(items) => return self.partials(items).map(Partial::list),
            In(item, list) => {
                let (item, list) = (self.itemised(item)?, self.itemised(list)?);
                self.contains(&list, &item)?
            }
            Concat(a, b) => {
                let (a, b) = (self.partial(a)?, self.partial(b)?);
                return Ok(Partial::items([self.items(&a)?, self.items(&b)?].concat()));
            }
            Index(list, index) => {
                let list = self.itemised(list)?;
                let index = self.scalar(index)?;
                self.require_place(&list, index)?;
                return self.index(&list, index);
            }
            Slice(list, first, last) => {
                let list = self.itemised(list)?;
                let [first, last] =
                    [first, last].map(|end| end.as_ref().map(|end| self.scalar(end)));
                return self.slice(&list, first.transpose()?, last.transpose()?);
            }
            Comprehension(inner) => return self.comprehension(inner),
            Builtin(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.itemised(argument));
                let arguments = arguments.collect::<Result<Vec<_>>>()?;
                return self.builtin(*function, &arguments);
            }
        };
        Ok(Partial::Scalar(term))
    }

    /// Recursion is unrolled until the ranges show that it has ended.
    fn call(&mut self, function: Arc<Function>, arguments: &[Expr]) -> Result<Partial> {
        if self.calls.len() >= DEPTH {
            return Err(too_large());
        }
        let frame = self.partials(arguments)?;
        let caller = std::mem::replace(&mut self.locals, frame);
        self.calls.push(Arc::clone(&function));
        let result = self.partial(&function.body);
        self.calls.pop();
        self.locals = caller;
        result
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Result<Partial> {
        let holds = self.scalar(condition)?;
        if let Some(truth) = self.terms.truth(holds) {
            return self.partial(if truth { then } else { otherwise });
        }
        let fails = self.terms.not(holds);
        let mut ranges = Vec::new();
        let mut arm = |guard, expr| {
            let value = self.under(guard, |this| {
                let value = this.partial(expr)?;
                ranges.push(this.terms.range(value.scalar()).clone());
                Ok(value)
            });
            value.map(|value| value.unwrap_or(Partial::Failed))
        };
        let (then, otherwise) = (arm(holds, then)?, arm(fails, otherwise)?);
        let chosen = self.choose(holds, &then, &otherwise)?;
        // Each arm's range rests on its guard, but their hull does not.
        if let (Partial::Scalar(_), Partial::Scalar(_)) = (then, otherwise) {
            self.terms.narrow(chosen.scalar(), &ranges[0].hull(&ranges[1]));
        }
        Ok(chosen)
    }

    fn arith(&mut self, op: ArithOp, a: Term, b: Term) -> Result<Partial> {
        if let (Some(a), Some(b)) = (self.terms.literal(a), self.terms.literal(b)) {
            return self.known(operations::arith(op, a, b).map(Value::Int));
        }
        if matches!(op, ArithOp::Div | ArithOp::Rem) {
            self.require(b, CompareOp::Ne, Term::ZERO);
        } else if matches!(op, ArithOp::Pow | ArithOp::Shl | ArithOp::Shr) {
            self.require(b, CompareOp::Ge, Term::ZERO);
        }
        if matches!(op, ArithOp::Pow | ArithOp::Shl) && self.reader == Reader::Kernel {
            let most = self.terms.constant(EXPONENT);
            self.require(b, CompareOp::Le, most);
        }
        let terms = &mut self.terms;
        Ok(Partial::Scalar(match op {
            ArithOp::Add => terms.plus(a, b),
            ArithOp::Sub => terms.minus(a, b),
            ArithOp::Mul => terms.binary(Binary::Mul, a, b),
            ArithOp::Div => terms.binary(Binary::Div, a, b),
            ArithOp::Rem => terms.binary(Binary::Rem, a, b),
            ArithOp::Pow => terms.binary(Binary::Pow, a, b),
            ArithOp::Shl => {
                let two = terms.constant(2);
                let power = terms.binary(Binary::Pow, two, b);
                terms.binary(Binary::Mul, a, power)
            }
            ArithOp::Shr => terms.binary(Binary::Shr, a, b),
            ArithOp::BitAnd => terms.binary(Binary::BitAnd, a, b),
            ArithOp::BitOr => terms.binary(Binary::BitOr, a, b),
            ArithOp::Xor => terms.binary(Binary::Xor, a, b),
        }))
    }
}
