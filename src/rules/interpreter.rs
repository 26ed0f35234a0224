//! The plain interpreter of expressions: the definition that every fast path is tested against.

use super::limits::{RECURSION, SEARCHED_LOOP};
use super::memo::{COSTLY_STEPS, Memo};
use super::operations::{self, check_length};
use super::{Builtin, Expr, ExprKind, Function, Loop, Player, Value};
use crate::budget::{Budget, Ticker};
use crate::error::{Error, Result, abridged};
use crate::exact::Int;
use crate::exact::integer::bit_length;

pub struct Interpreter {
    pub(super) ticker: Ticker,
    pub(super) memo: Memo,
    locals: Vec<Value>,
    depth: usize,
    longest_loop: Option<Int>,
    pub(super) many_copies: Option<usize>,
}

/// What an expression can see.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub setting: &'a [Value],
    pub mover: Player,
    /// Where slot 0 is among the interpreter's locals.
    base: usize,
    function: Option<&'a Function>,
}

/// A list that is only walked or tested, so that a range need not be built.
enum Sequence {
    Range(Int, Int),
    List(Value),
}

/// The body of a loop. It returns whether to go on.
pub(super) type Body<'a> = dyn FnMut(&mut Interpreter) -> Result<bool> + 'a;

impl Interpreter {
    pub fn new(budget: &Budget) -> Self {
        Self {
            ticker: budget.ticker(),
            memo: Memo::default(),
            locals: Vec::new(),
            depth: 0,
            longest_loop: None,
            many_copies: None,
        }
    }

    /// An interpreter for work that never leaves a loop early, and so refuses a hopeless one.
    pub fn exhaustive(budget: &Budget) -> Self {
        Self { longest_loop: Some(SEARCHED_LOOP.into()), ..Self::new(budget) }
    }

    /// Lets a `split` give only `many` copies of a part, or one more, in place of a greater number
    /// of the same parity. That keeps its Grundy value. `many` is even.
    pub fn cancelling_copies(self, many: usize) -> Self {
        Self { many_copies: Some(many), ..self }
    }

    pub fn budget(&self) -> &Budget {
        self.ticker.budget()
    }

    /// The value of an expression that has no loop names in scope, with Alice to move.
    pub fn eval(&mut self, expr: &Expr, setting: &[Value]) -> Result<Value> {
        self.eval_with(expr, setting, Player::Alice, &[])
    }

    /// The value of an expression inside loops whose names have the values `locals`.
    pub fn eval_with(
        &mut self,
        expr: &Expr,
        setting: &[Value],
        mover: Player,
        locals: &[Value],
    ) -> Result<Value> {
        let frame = self.enter(setting, mover, locals);
        self.value(expr, frame)
    }

    pub(super) fn enter<'a>(
        &mut self,
        setting: &'a [Value],
        mover: Player,
        locals: &[Value],
    ) -> Frame<'a> {
        self.depth = 0;
        self.locals.clear();
        self.locals.extend_from_slice(locals);
        Frame { setting, mover, base: 0, function: None }
    }

    /// A frame for another setting, which leaves the loop names in scope as they are.
    pub(super) fn beside<'a>(&self, setting: &'a [Value]) -> Frame<'a> {
        Frame { setting, mover: Player::Alice, base: self.locals.len(), function: None }
    }

    pub(super) fn int(&mut self, expr: &Expr, frame: Frame<'_>) -> Result<Int> {
        Ok(match self.value(expr, frame)? {
            Value::Int(n) => n,
            other => other.int().clone(),
        })
    }

    pub(super) fn holds(&mut self, expr: &Expr, frame: Frame<'_>) -> Result<bool> {
        Ok(self.value(expr, frame)?.is_true())
    }

    pub(super) fn passes(&mut self, guard: Option<&Expr>, frame: Frame<'_>) -> Result<bool> {
        guard.map_or(Ok(true), |guard| self.holds(guard, frame))
    }

    #[inline]
    pub(super) fn value(&mut self, expr: &Expr, frame: Frame<'_>) -> Result<Value> {
        if expr.may_be_costly() { self.memoised(expr, frame) } else { self.compute(expr, frame) }
    }

    fn memoised(&mut self, expr: &Expr, frame: Frame<'_>) -> Result<Value> {
        if let Some(value) = self.memo.get(expr, frame.setting) {
            return Ok(value);
        }
        let before = self.ticker.spent();
        let value = self.compute(expr, frame)?;
        if self.ticker.spent().wrapping_sub(before) >= COSTLY_STEPS {
            self.memo.insert(expr, self.locals.len() - frame.base, frame.setting, &value);
        }
        Ok(value)
    }

    fn compute(&mut self, expr: &Expr, frame: Frame<'_>) -> Result<Value> {
        use ExprKind::*;
        let here = |error: Error| error.at(&expr.span);
        Ok(match &expr.kind {
            Const(value) => value.clone(),
            Var(at) => frame.setting[*at].clone(),
            Local(slot) => self.locals[frame.base + slot].clone(),
            Alice => Value::Bool(frame.mover == Player::Alice),
            Negate(a) => Value::Int(-self.int(a, frame)?),
            Not(a) => Value::Bool(!self.holds(a, frame)?),
            Arith(op, a, b) => {
                let (a, b) = (self.int(a, frame)?, self.int(b, frame)?);
                let result = operations::arith(*op, &a, &b).map_err(here)?;
                self.ticker.spend((bit_length(&a) + bit_length(&result)) / 64)?;
                Value::Int(result)
            }
            Compare(op, a, b) => {
                Value::Bool(op.holds(self.value(a, frame)?.cmp(&self.value(b, frame)?)))
            }
            And(a, b) => Value::Bool(self.holds(a, frame)? && self.holds(b, frame)?),
            Or(a, b) => Value::Bool(self.holds(a, frame)? || self.holds(b, frame)?),
            If(condition, then, otherwise) => {
                let branch = if self.holds(condition, frame)? { then } else { otherwise };
                self.value(branch, frame)?
            }
            Field(tuple, at) => self.value(tuple, frame)?.items()[*at].clone(),
            List(items) => Value::list(self.values(items, frame)?),
            Tuple(fields) => Value::tuple(self.values(fields, frame)?),
            Call(function, arguments) => self.call(function, arguments, frame).map_err(here)?,
            Recurse(arguments) => {
                let function = frame.function.expect("a recursive call stands in a function");
                self.call(function, arguments, frame).map_err(here)?
            }
            Builtin(function, arguments) => {
                self.builtin(*function, arguments, frame).map_err(here)?
            }
            In(item, list) => Value::Bool(self.contains(item, list, frame)?),
            Index(list, index) => self.index(list, index, frame).map_err(here)?,
            Slice(list, first, last) => {
                self.slice(list, first.as_deref(), last.as_deref(), frame).map_err(here)?
            }
            Range(..) => self.build_range(expr, frame).map_err(here)?,
            Concat(a, b) => self.concat(a, b, frame).map_err(here)?,
            Comprehension(inner) => self.comprehension(inner, frame).map_err(here)?,
        })
    }

    fn values(&mut self, exprs: &[Expr], frame: Frame<'_>) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }

    fn call(&mut self, function: &Function, arguments: &[Expr], frame: Frame<'_>) -> Result<Value> {
        self.ticker.tick()?;
        if self.depth >= RECURSION {
            return Err(Error::out_of_reach(format!(
                "this recursion passes the limit of {RECURSION} calls inside one another"
            ))
            .help("check that the function has a case that ends it"));
        }
        let arguments = self.values(arguments, frame)?;
        let base = self.locals.len();
        self.locals.extend(arguments);
        self.depth += 1;
        let inner = Frame { base, function: Some(function), ..frame };
        let result = super::with_stack(|| self.value(&function.body, inner));
        self.depth -= 1;
        self.locals.truncate(base);
        result
    }

    fn builtin(
        &mut self,
        function: Builtin,
        arguments: &[Expr],
        frame: Frame<'_>,
    ) -> Result<Value> {
        if matches!(function, Builtin::Len | Builtin::Sum | Builtin::Nimsum)
            && arguments[0].has_copies()
        {
            let copies = self.copies(&arguments[0], frame)?;
            return operations::total_of_copies(function, &copies).map(Value::Int);
        }
        if function == Builtin::Len {
            return Ok(Value::Int(self.sequence(&arguments[0], frame)?.length()));
        }
        let arguments = self.values(arguments, frame)?;
        operations::builtin(function, &arguments, &mut self.ticker)
    }

    fn contains(&mut self, item: &Expr, list: &Expr, frame: Frame<'_>) -> Result<bool> {
        let item = self.value(item, frame)?;
        Ok(match self.sequence(list, frame)? {
            Sequence::Range(low, high) => (low..=high).contains(item.int()),
            Sequence::List(list) => {
                self.ticker.spend(list.items().len())?;
                list.items().contains(&item)
            }
        })
    }

    fn index(&mut self, list: &Expr, index: &Expr, frame: Frame<'_>) -> Result<Value> {
        let list = self.value(list, frame)?;
        let at = operations::place(&self.int(index, frame)?, list.items().len())?;
        Ok(list.items()[at].clone())
    }

    fn slice(
        &mut self,
        list: &Expr,
        first: Option<&Expr>,
        last: Option<&Expr>,
        frame: Frame<'_>,
    ) -> Result<Value> {
        let list = self.value(list, frame)?;
        let first = first.map(|end| self.int(end, frame)).transpose()?;
        let last = last.map(|end| self.int(end, frame)).transpose()?;
        let slice = operations::slice(list.items(), first.as_ref(), last.as_ref())?;
        self.ticker.spend(slice.items().len())?;
        Ok(slice)
    }

    fn build_range(&mut self, range: &Expr, frame: Frame<'_>) -> Result<Value> {
        let range = self.sequence(range, frame)?;
        let length = usize::try_from(range.length()).unwrap_or(usize::MAX);
        check_length(length, &mut self.ticker)?;
        Ok(Value::list(range.into_items().collect()))
    }

    fn concat(&mut self, a: &Expr, b: &Expr, frame: Frame<'_>) -> Result<Value> {
        let (a, b) = (self.value(a, frame)?, self.value(b, frame)?);
        check_length(a.items().len() + b.items().len(), &mut self.ticker)?;
        Ok(Value::list([a.items(), b.items()].concat()))
    }

    fn comprehension(&mut self, inner: &super::Comprehension, frame: Frame<'_>) -> Result<Value> {
        let mut items = Vec::new();
        self.for_each(&inner.loops, frame, &mut |this| {
            if this.passes(inner.guard.as_ref(), frame)? {
                if items.len() == items.capacity() {
                    check_length(2 * items.len(), &mut this.ticker)?;
                }
                items.push(this.value(&inner.item, frame)?);
            }
            Ok(true)
        })?;
        Ok(Value::list(items))
    }

    fn sequence(&mut self, list: &Expr, frame: Frame<'_>) -> Result<Sequence> {
        Ok(match &list.kind {
            ExprKind::Range(low, high) => {
                Sequence::Range(self.int(low, frame)?, self.int(high, frame)?)
            }
            ExprKind::If(condition, then, otherwise) => {
                let branch = if self.holds(condition, frame)? { then } else { otherwise };
                self.sequence(branch, frame)?
            }
            ExprKind::Call(function, arguments) if !function.recursive => {
                self.inlined(arguments, frame, |this, frame| this.sequence(&function.body, frame))?
            }
            _ => Sequence::List(self.value(list, frame)?),
        })
    }

    /// A list as items and how often each comes in a row, so that no `repeat` is built.
    pub(super) fn copies(&mut self, list: &Expr, frame: Frame<'_>) -> Result<Vec<(Value, Int)>> {
        match &list.kind {
            ExprKind::Builtin(Builtin::Repeat, arguments) => {
                let item = self.value(&arguments[0], frame)?;
                let count = self.int(&arguments[1], frame)?;
                operations::copies(&count).map_err(|error| error.at(&list.span))?;
                Ok(vec![(item, count)])
            }
            ExprKind::Concat(a, b) => Ok([self.copies(a, frame)?, self.copies(b, frame)?].concat()),
            ExprKind::If(condition, then, otherwise) => {
                let branch = if self.holds(condition, frame)? { then } else { otherwise };
                self.copies(branch, frame)
            }
            ExprKind::Call(function, arguments) if !function.recursive => {
                self.inlined(arguments, frame, |this, frame| this.copies(&function.body, frame))
            }
            _ => {
                let list = self.value(list, frame)?;
                self.ticker.spend(list.items().len())?;
                Ok(list.items().iter().map(|item| (item.clone(), Int::ONE)).collect())
            }
        }
    }

    /// Runs the body of a function that does not call itself, with these arguments.
    fn inlined<T>(
        &mut self,
        arguments: &[Expr],
        frame: Frame<'_>,
        body: impl FnOnce(&mut Self, Frame<'_>) -> Result<T>,
    ) -> Result<T> {
        let arguments = self.values(arguments, frame)?;
        let base = self.locals.len();
        self.locals.extend(arguments);
        let result = body(self, Frame { base, ..frame });
        self.locals.truncate(base);
        result
    }

    /// Runs `body` for each binding of the loops; false if it asked to stop.
    pub(super) fn for_each(
        &mut self,
        loops: &[Loop],
        frame: Frame<'_>,
        body: &mut Body<'_>,
    ) -> Result<bool> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        let in_scope = self.locals.len();
        let sequence = self.sequence(&outer.list, frame)?;
        if self.longest_loop.as_ref().is_some_and(|longest| sequence.length() > *longest) {
            let length = abridged(&sequence.length().to_string(), 40);
            return Err(Error::out_of_reach(format!(
                "a search cannot try all {length} values of this loop"
            ))
            .at(&outer.list.span)
            .help("ask about a smaller position"));
        }
        for item in sequence.into_items() {
            self.ticker.tick()?;
            outer.pattern.bind(item, &mut self.locals);
            let go_on = self.for_each(inner, frame, body)?;
            self.locals.truncate(in_scope);
            if !go_on {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Sequence {
    fn length(&self) -> Int {
        match self {
            Self::Range(low, high) => (high - low + Int::ONE).max(Int::ZERO),
            Self::List(list) => list.items().len().into(),
        }
    }

    fn into_items(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |at: usize| match &self {
            Self::Range(low, high) => {
                Some(low + Int::from(at)).filter(|n| n <= high).map(Value::Int)
            }
            Self::List(list) => list.items().get(at).cloned(),
        })
    }
}
