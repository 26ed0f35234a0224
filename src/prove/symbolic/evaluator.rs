//! Evaluates expressions as the interpreter does, but in settings with unknowns.

use std::sync::Arc;

use super::algebra::{Algebra, refuse};
use super::piecewise::{Guarded, Piecewise};
use super::symbol::{Items, Symbol};
use crate::automata::Formula;
use crate::budget::{Budget, Ticker};
use crate::error::{Error, ErrorKind, Result, abridged};
use crate::rules::{
    ArithOp, CompareOp, Expr, ExprKind, Function, Interpreter, Player, Type, Value, with_stack,
};

/// Calls of a recursive function inside one another, with unknown arguments.
const CALL_DEPTH: usize = 40;
/// Items of a list that is written out.
pub(super) const LIST_ITEMS: usize = 1 << 16;

pub struct Evaluator {
    pub algebra: Algebra,
    /// The variables declared so far.
    pub(super) setting: Vec<Symbol>,
    /// The same with each known value, and `None` for one that depends on an unknown.
    pub(super) known: Vec<Option<Value>>,
    pub(super) mover: Player,
    /// The model's legal settings, while a turn is read.
    pub(super) legal: Formula,
    pub(super) locals: Vec<Symbol>,
    /// The slots of loop names that are best kept as counts of digits. Only a hint.
    pub(super) exponents: Vec<usize>,
    pub(super) ticker: Ticker,
    /// The recursive functions that are being evaluated.
    calls: Vec<Arc<Function>>,
    /// Each says when the interpreter, if it gets as far as the current guard, would fail.
    failures: Vec<Formula>,
}

/// Names the expression that an operation refused.
pub(super) fn blame(expr: &Expr) -> impl Fn(Error) -> Error {
    |error| {
        let text = abridged(expr.span.text(), 60);
        Error::out_of_reach(format!("`{text}` is beyond the prover: {}", error.message()))
    }
}

impl Evaluator {
    pub(super) fn new(algebra: Algebra, budget: &Budget) -> Self {
        Self {
            algebra,
            setting: Vec::new(),
            known: Vec::new(),
            mover: Player::Alice,
            legal: true.into(),
            locals: Vec::new(),
            exponents: Vec::new(),
            ticker: budget.ticker(),
            calls: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub(super) fn fails_if(&mut self, condition: Formula) {
        self.failures.push(condition);
    }

    /// The job's result, and when it would fail. Up to its first failure an evaluation is exact,
    /// so that formula is exact too.
    pub(super) fn watch<T>(
        &mut self,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Formula)> {
        let outer = std::mem::take(&mut self.failures);
        let result = job(self);
        let inner = std::mem::replace(&mut self.failures, outer);
        Ok((result?, Formula::any(inner)))
    }

    /// Runs a job that the interpreter reaches only for the bindings that pass a guard.
    pub(super) fn under<T, U>(
        &mut self,
        context: &Guarded<U>,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if context.guard.is_false() {
            return Ok(None);
        }
        let (result, fails) = self.watch(job)?;
        self.fails_if(context.some(fails));
        Ok(Some(result))
    }

    /// [`Self::under`] a guard with no bound variables.
    pub(super) fn provided<T>(
        &mut self,
        guard: &Formula,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.under(&Guarded::always(()).when(guard), job)
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Result<Piecewise> {
        self.value(expr)?.term().map_err(blame(expr))
    }

    pub(super) fn formula(&mut self, expr: &Expr) -> Result<Formula> {
        self.value(expr)?.formula().map_err(blame(expr))
    }

    /// That `guard` holds and then `expr` does, which is evaluated only there.
    pub(super) fn and_then(&mut self, guard: Formula, expr: &Expr) -> Result<Formula> {
        let inner = self.provided(&guard, |this| this.formula(expr))?;
        Ok(guard & inner.unwrap_or(false.into()))
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Result<Symbol> {
        self.ticker.spend(64)?;
        match self.interpret(expr)? {
            Some(known) => Ok(known),
            None => with_stack(|| self.compute(expr)),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Symbol>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Leaves an expression without unknowns to the interpreter, unless it could be a range.
    fn interpret(&mut self, expr: &Expr) -> Result<Option<Symbol>> {
        use ExprKind::*;
        let may_be_range = match &expr.kind {
            Call(function, _) => !function.recursive,
            kind => matches!(kind, Range(..) | If(..)),
        };
        let mut locals = vec![Value::Bool(false); self.locals.len()];
        if matches!(expr.kind, Const(_) | Var(_) | Local(_))
            || may_be_range && matches!(expr.ty, Type::List(_))
            || !self.gather_locals(expr, &mut locals)
            || expr.contains(|kind| matches!(kind, Var(at) if self.known[*at].is_none()))
        {
            return Ok(None);
        }
        let known = self.known.iter().map(|value| value.clone().unwrap_or(Value::Bool(false)));
        let mut interpreter = Interpreter::new(self.ticker.budget());
        match interpreter.eval_with(expr, &Vec::from_iter(known), self.mover, &locals) {
            Ok(value) => Self::constant(&value).map(Some).map_err(blame(expr)),
            Err(error) if error.kind() == ErrorKind::BadInput => {
                self.fails_if(true.into());
                Ok(Some(Symbol::arbitrary(&expr.ty)))
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn constant(value: &Value) -> Result<Symbol> {
        match value {
            Value::List(items) if items.len() > LIST_ITEMS => refuse("the list is too long"),
            _ => Ok(value.into()),
        }
    }

    /// Fills in the names of this frame that the expression uses; false if one is not known.
    fn gather_locals(&self, expr: &Expr, locals: &mut [Value]) -> bool {
        match expr.kind {
            ExprKind::Recurse(_) => false,
            ExprKind::Local(slot) if slot < locals.len() => {
                self.locals[slot].as_value().map(|value| locals[slot] = value).is_some()
            }
            _ => expr.children().into_iter().all(|child| self.gather_locals(child, locals)),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Result<Symbol> {
        use ExprKind::*;
        let here = blame(expr);
        Ok(match &expr.kind {
            Const(value) => value.into(),
            Var(at) => self.setting[*at].clone(),
            Local(slot) => self.locals[*slot].clone(),
            Alice => Symbol::Bool((self.mover == Player::Alice).into()),
            Negate(a) => Symbol::Int(self.term(a)?.map(|number| -number)),
            Not(a) => Symbol::Bool(!self.formula(a)?),
            Arith(op, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                Symbol::Int(self.arith(*op, &a, &b).map_err(here)?)
            }
            Compare(op, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                Symbol::Bool(self.algebra.compare_symbols(*op, &a, &b).map_err(here)?)
            }
            And(a, b) => {
                let first = self.formula(a)?;
                Symbol::Bool(self.and_then(first, b)?)
            }
            Or(a, b) => {
                let first = self.formula(a)?;
                let second = self.provided(&!&first, |this| this.formula(b))?;
                Symbol::Bool(first | second.unwrap_or(false.into()))
            }
            If(condition, then, otherwise) => {
                let condition = self.formula(condition)?;
                let mut cases = Vec::new();
                for (guard, branch) in [(condition.clone(), then), (!condition, otherwise)] {
                    cases.extend(
                        self.provided(&guard, |this| this.value(branch))?.map(|v| (guard, v)),
                    );
                }
                Symbol::by_cases(cases.iter().map(|(guard, v)| (guard.clone(), v)).collect())
                    .map_err(here)?
            }
            Field(tuple, at) => self.value(tuple)?.items().map_err(here)?[*at].clone(),
            List(items) => Symbol::list(self.values(items)?),
            Tuple(fields) => Symbol::Tuple(self.values(fields)?),
            Range(low, high) => {
                Symbol::List(vec![Guarded::always(Items::Range(self.term(low)?, self.term(high)?))])
            }
            Concat(a, b) => {
                Symbol::List([self.value(a)?.pieces()?, self.value(b)?.pieces()?].concat())
            }
            In(item, list) => {
                let (item, list) = (self.value(item)?, self.value(list)?);
                Symbol::Bool(self.contains(&item, list).map_err(here)?)
            }
            Index(list, index) => {
                let (list, index) = (self.value(list)?, self.term(index)?);
                self.index(list, &index, &expr.ty).map_err(here)?
            }
            Slice(list, first, last) => {
                let list = self.value(list)?;
                let [first, last] =
                    [first, last].map(|end| end.as_deref().map(|end| self.term(end)));
                self.slice(list, first.transpose()?, last.transpose()?).map_err(here)?
            }
            Comprehension(inner) => self.comprehension(inner)?,
            Builtin(name, arguments) => {
                let arguments = self.values(arguments)?;
                self.builtin(*name, arguments).map_err(here)?
            }
            Call(function, arguments) => self.call(Arc::clone(function), arguments, expr)?,
            Recurse(arguments) => {
                let function = self.calls.last().expect("a recursive call stands in a function");
                self.call(Arc::clone(function), arguments, expr)?
            }
        })
    }

    fn call(&mut self, function: Arc<Function>, arguments: &[Expr], call: &Expr) -> Result<Symbol> {
        let arguments = self.values(arguments)?;
        if self.calls.iter().filter(|outer| outer.recursive).count() >= CALL_DEPTH {
            return refuse("the depth of the recursion is not fixed").map_err(blame(call));
        } else if !arguments.iter().all(Symbol::is_reusable) {
            return refuse("the length of a list is not fixed").map_err(blame(call));
        }
        let outer = std::mem::replace(&mut self.locals, arguments);
        self.calls.push(Arc::clone(&function));
        let result = self.value(&function.body);
        self.calls.pop();
        self.locals = outer;
        result
    }

    fn arith(&mut self, op: ArithOp, a: &Piecewise, b: &Piecewise) -> Result<Piecewise> {
        let fails = match op {
            ArithOp::Div | ArithOp::Rem => self.algebra.compare(CompareOp::Eq, b, &0.into())?,
            ArithOp::Pow | ArithOp::Shl | ArithOp::Shr => self.algebra.is_negative(b)?,
            _ => false.into(),
        };
        self.fails_if(fails);
        self.algebra.arith(op, a, b)
    }
}
