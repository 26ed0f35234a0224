//! Evaluates the rules on a board whose cells are looked at only when the result depends on them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::digits;
use super::layout::Layout;
use super::symbol::{Knowledge, Step, Stop, Symbol, Test};
use crate::budget::{Budget, Ticker};
use crate::exact::Int;
use crate::rules::limits::RECURSION;
use crate::rules::operations::{self, arith};
use crate::rules::{
    ArithOp, Builtin, CompareOp, Comprehension, Expr, ExprKind, Function, Interpreter, Loop,
    Pattern, Player, Rules, Value, with_stack,
};

/// A longer range is not walked, since a board has few cells.
const LONGEST_RANGE: i64 = 1 << 16;

pub struct Evaluator {
    pub rules: Arc<Rules>,
    pub setting: Vec<Value>,
    /// A symbol for each variable.
    pub variables: Vec<Symbol>,
    /// The table of a cell's own value.
    pub numbers: Arc<[Value]>,
    pub mover: Player,
    pub locals: Vec<Symbol>,
    pub known: Knowledge,
    pub interpreter: Interpreter,
    /// By address, the values of the calls and comprehensions that read only parameters.
    fixed: FxHashMap<usize, Option<Value>>,
    about_places: FxHashMap<usize, bool>,
    ticker: Ticker,
}

/// Where slot 0 is among the locals, the function that is being evaluated, and how deep in calls.
#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    base: usize,
    function: Option<&'a Function>,
    depth: usize,
}

impl Frame<'_> {
    pub fn at(base: usize) -> Self {
        Self { base, function: None, depth: 0 }
    }
}

impl Evaluator {
    pub fn new(rules: &Arc<Rules>, setting: &[Value], layout: &Layout, budget: &Budget) -> Self {
        let numbers = layout.values.iter().map(|&n| Value::from(n)).collect();
        let mut variables = Vec::from_iter(setting.iter().cloned().map(Symbol::Known));
        for (&at, shape) in rules.state.iter().zip(&layout.shapes) {
            variables[at] = Symbol::of(shape, layout, &numbers);
        }
        Self {
            rules: rules.clone(),
            setting: setting.to_vec(),
            variables,
            numbers,
            mover: Player::Alice,
            locals: Vec::new(),
            known: Knowledge::default(),
            interpreter: Interpreter::new(budget),
            fixed: FxHashMap::default(),
            about_places: FxHashMap::default(),
            ticker: budget.ticker(),
        }
    }

    pub fn holds(&mut self, expr: &Expr, frame: Frame<'_>) -> Step<bool> {
        let symbol = self.eval(expr, frame)?;
        Ok(self.known.truth(&symbol))
    }

    pub fn int(&mut self, expr: &Expr, frame: Frame<'_>) -> Step<Int> {
        let symbol = self.eval(expr, frame)?;
        Ok(self.known.value(&symbol).int().clone())
    }

    pub fn all(&mut self, exprs: &[Expr], frame: Frame<'_>) -> Step<Vec<Symbol>> {
        exprs.iter().map(|expr| self.eval(expr, frame)).collect()
    }

    pub fn eval(&mut self, expr: &Expr, frame: Frame<'_>) -> Step<Symbol> {
        use ExprKind::*;
        if matches!(expr.kind, Call(..) | Comprehension(_))
            && let Some(value) = self.fixed_value(expr, frame)
        {
            return Ok(Symbol::Known(value));
        }
        Ok(match &expr.kind {
            Const(value) => Symbol::Known(value.clone()),
            Var(at) => self.variables[*at].clone(),
            Local(slot) => self.locals[frame.base + slot].clone(),
            Alice => Symbol::bool(self.mover == Player::Alice),
            Negate(a) => {
                let a = self.eval(a, frame)?;
                self.arith(ArithOp::Sub, &Symbol::int(0), &a)?
            }
            Not(a) => {
                let a = self.eval(a, frame)?;
                self.compare(CompareOp::Eq, &a, &Symbol::bool(false))?
            }
            Arith(op, a, b) => {
                let (a, b) = (self.eval(a, frame)?, self.eval(b, frame)?);
                self.arith(*op, &a, &b)?
            }
            Compare(op, a, b) => {
                let (a, b) = (self.eval(a, frame)?, self.eval(b, frame)?);
                self.compare(*op, &a, &b)?
            }
            // Where the second operand is false whatever the board, the first need not look at it.
            And(_, b) if self.is_about_places(b) && self.is_false(b, frame) => Symbol::bool(false),
            And(a, b) => {
                if self.holds(a, frame)? {
                    self.eval(b, frame)?
                } else {
                    Symbol::bool(false)
                }
            }
            Or(a, b) => {
                if self.holds(a, frame)? {
                    Symbol::bool(true)
                } else {
                    self.eval(b, frame)?
                }
            }
            If(test, then, otherwise) => {
                let branch = if self.holds(test, frame)? { then } else { otherwise };
                self.eval(branch, frame)?
            }
            In(item, list) => self.contains(item, list, frame)?,
            Range(low, high) => {
                let word = |n: Int| i64::try_from(n).map_err(|_| Stop::Fails);
                let (low, high) = (word(self.int(low, frame)?)?, word(self.int(high, frame)?)?);
                (high.saturating_sub(low) < LONGEST_RANGE).then_some(()).ok_or(Stop::Fails)?;
                Symbol::Known(Value::list((low..=high).map(Value::from).collect()))
            }
            Concat(a, b) => {
                let (a, b) = (self.eval(a, frame)?, self.eval(b, frame)?);
                operations::check_length(a.len() + b.len(), &mut self.ticker)
                    .map_err(|_| Stop::Fails)?;
                Symbol::compound(a.items().chain(b.items()).collect(), true)
            }
            Index(list, index) => {
                let list = self.eval(list, frame)?;
                list.item(
                    operations::place(&self.int(index, frame)?, list.len())
                        .map_err(|_| Stop::Fails)?,
                )
            }
            Field(tuple, at) => self.eval(tuple, frame)?.item(*at),
            Slice(list, first, last) => {
                let list = self.eval(list, frame)?;
                let first = first.as_ref().map(|end| self.int(end, frame)).transpose()?;
                let last = last.as_ref().map(|end| self.int(end, frame)).transpose()?;
                let places = Vec::from_iter((0..list.len() as i64).map(Value::from));
                let kept = operations::slice(&places, first.as_ref(), last.as_ref())
                    .map_err(|_| Stop::Fails)?;
                let item = |at: &Value| at.to_i64().map(|at| list.item(at as usize));
                Symbol::compound(kept.items().iter().filter_map(item).collect(), true)
            }
            List(items) => Symbol::compound(self.all(items, frame)?, true),
            Tuple(fields) => Symbol::compound(self.all(fields, frame)?, false),
            Comprehension(inner) => {
                let mut items = Vec::new();
                self.each_item(inner, frame, &mut |_, item| {
                    items.push(item);
                    true
                })?;
                Symbol::compound(items, true)
            }
            Builtin(builtin, arguments) => self.builtin(*builtin, arguments, frame)?,
            Call(function, arguments) => self.call(function, arguments, frame)?,
            Recurse(arguments) => {
                self.call(frame.function.ok_or(Stop::Fails)?, arguments, frame)?
            }
        })
    }

    /// Whether it reads no state, and is safe to evaluate where a condition before it would have failed.
    fn is_about_places(&mut self, expr: &Expr) -> bool {
        let reads_state = |kind: &ExprKind| match kind {
            ExprKind::Var(at) => self.rules.variables[*at].is_state,
            other => matches!(other, ExprKind::Recurse(_)),
        };
        *self
            .about_places
            .entry(std::ptr::from_ref(expr).addr())
            .or_insert_with(|| !expr.contains(reads_state))
    }

    fn is_false(&mut self, expr: &Expr, frame: Frame<'_>) -> bool {
        let in_scope = self.locals.len();
        let is_false = matches!(self.eval(expr, frame), Ok(Symbol::Known(Value::Bool(false))));
        self.locals.truncate(in_scope);
        is_false
    }

    fn fixed_value(&mut self, expr: &Expr, frame: Frame<'_>) -> Option<Value> {
        let in_scope = self.locals.len() - frame.base;
        let evaluate = || {
            let inputs = expr.inputs(in_scope)?;
            inputs.iter().all(|&at| !self.rules.variables[at].is_state).then_some(())?;
            let unread = vec![Value::Bool(false); in_scope];
            self.interpreter.eval_with(expr, &self.setting, Player::Alice, &unread).ok()
        };
        self.fixed.entry(std::ptr::from_ref(expr).addr()).or_insert_with(evaluate).clone()
    }

    fn call(&mut self, function: &Function, arguments: &[Expr], frame: Frame<'_>) -> Step<Symbol> {
        self.ticker.tick().ok().filter(|()| frame.depth < RECURSION / 2).ok_or(Stop::Fails)?;
        let arguments = self.all(arguments, frame)?;
        let base = self.locals.len();
        self.locals.extend(arguments);
        let inner = Frame { base, function: Some(function), depth: frame.depth + 1 };
        let result = with_stack(|| self.eval(&function.body, inner));
        self.locals.truncate(base);
        result
    }

    pub fn bind(pattern: &Pattern, value: Symbol, locals: &mut Vec<Symbol>) {
        match pattern {
            Pattern::Slot(_) => locals.push(value),
            Pattern::Tuple(fields) => fields
                .iter()
                .zip(value.items())
                .for_each(|(field, value)| Self::bind(field, value, locals)),
        }
    }

    /// Runs `body` for each binding of the loops, until it returns false.
    fn for_each(
        &mut self,
        loops: &[Loop],
        frame: Frame<'_>,
        body: &mut dyn FnMut(&mut Self) -> Step<bool>,
    ) -> Step<bool> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        let in_scope = self.locals.len();
        for item in self.eval(&outer.list, frame)?.items() {
            self.ticker.tick().map_err(|_| Stop::Fails)?;
            Self::bind(&outer.pattern, item, &mut self.locals);
            let goes_on = self.for_each(inner, frame, body)?;
            self.locals.truncate(in_scope);
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn each_item(
        &mut self,
        inner: &Comprehension,
        frame: Frame<'_>,
        visit: &mut dyn FnMut(&mut Knowledge, Symbol) -> bool,
    ) -> Step<bool> {
        self.for_each(&inner.loops, frame, &mut |this| {
            if !inner.guard.as_ref().map_or(Ok(true), |guard| this.holds(guard, frame))? {
                return Ok(true);
            }
            let item = this.eval(&inner.item, frame)?;
            Ok(visit(&mut this.known, item))
        })
    }

    fn arith(&mut self, op: ArithOp, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        if [a, b].iter().any(|each| matches!(each, Symbol::Digits(_)))
            && let Some(result) = digits::apply(op, a, b, &mut self.known)?
        {
            return Ok(result);
        }
        self.known.combine(a, b, &|a, b| arith(op, a.int(), b.int()).ok().map(Value::Int))
    }

    pub fn compare(&mut self, op: CompareOp, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        let pairs = match (a, b) {
            (Symbol::Count(cells, offset), Symbol::Known(n))
                if let Ok(n) = i64::try_from(n.int() - offset) =>
            {
                return Ok(Symbol::bool(self.known.ask(Test::Count(cells.to_vec(), op, n))));
            }
            (Symbol::Digits(_), Symbol::Known(n)) if op == CompareOp::Ge && n.int().is_zero() => {
                return Ok(Symbol::bool(true));
            }
            (Symbol::Digits(_), Symbol::Known(n)) if op == CompareOp::Gt && n.int().is_zero() => {
                return self.compare(CompareOp::Ne, a, b);
            }
            (Symbol::List(_) | Symbol::Tuple(_), _) | (_, Symbol::List(_) | Symbol::Tuple(_))
                if is_equality =>
            {
                (a.len() == b.len())
                    .then(|| Vec::from_iter(a.items().zip(b.items()).map(<[Symbol; 2]>::from)))
            }
            (Symbol::Digits(_), _) | (_, Symbol::Digits(_))
                if is_equality && let Some((pairs, higher)) = digits::aligned(a, b) =>
            {
                (higher[0] == higher[1]).then_some(pairs)
            }
            _ => return self.known.combine(a, b, &|a, b| Some(Value::Bool(op.holds(a.cmp(b))))),
        };
        let mut is_equal = pairs.is_some();
        for [a, b] in pairs.iter().flatten() {
            is_equal = is_equal && self.are_equal(a, b)?;
        }
        Ok(Symbol::bool(is_equal == (op == CompareOp::Eq)))
    }

    fn are_equal(&mut self, a: &Symbol, b: &Symbol) -> Step<bool> {
        let same = self.compare(CompareOp::Eq, a, b)?;
        Ok(self.known.truth(&same))
    }

    fn contains(&mut self, item: &Expr, list: &Expr, frame: Frame<'_>) -> Step<Symbol> {
        let item = self.eval(item, frame)?;
        if let ExprKind::Range(low, high) = &list.kind {
            let range = self.int(low, frame)?..=self.int(high, frame)?;
            return self.known.combine(&item, &Symbol::int(0), &|n, _| {
                Some(Value::Bool(range.contains(n.int())))
            });
        }
        let list = self.eval(list, frame)?;
        if matches!(list, Symbol::Known(_)) {
            return self.known.combine(&item, &list, &|item, list| {
                Some(Value::Bool(list.items().contains(item)))
            });
        }
        for other in list.items() {
            if self.are_equal(&item, &other)? {
                return Ok(Symbol::bool(true));
            }
        }
        Ok(Symbol::bool(false))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], frame: Frame<'_>) -> Step<Symbol> {
        match (builtin, &arguments[0].kind) {
            // The items after the one that decides are not evaluated, so an error in them is missed.
            (Builtin::Any | Builtin::All, ExprKind::Comprehension(inner)) => {
                let usual = builtin == Builtin::All;
                let are_all_usual =
                    self.each_item(inner, frame, &mut |known, item| known.truth(&item) == usual)?;
                return Ok(Symbol::bool(are_all_usual == usual));
            }
            (Builtin::Len, ExprKind::Comprehension(inner)) if let Some(guard) = &inner.guard => {
                let mut passes = Vec::new();
                self.for_each(&inner.loops, frame, &mut |this| {
                    passes.push(this.eval(guard, frame)?);
                    Ok(true)
                })?;
                return Ok(self.known.sum(&passes));
            }
            _ => {}
        }
        let mut arguments = self.all(arguments, frame)?;
        match (builtin, &arguments[0]) {
            (Builtin::Len, list) => return Ok(Symbol::int(list.len())),
            (Builtin::Set, list) => {
                let at = operations::place(self.known.value(&arguments[1]).int(), list.len())
                    .map_err(|_| Stop::Fails)?;
                let mut items = Vec::from_iter(list.items());
                items[at] = arguments[2].clone();
                return Ok(Symbol::compound(items, true));
            }
            (Builtin::Sum, Symbol::List(items)) | (Builtin::Popcount, Symbol::Digits(items)) => {
                return Ok(self.known.sum(items));
            }
            (Builtin::Reversed, Symbol::List(items)) => {
                return Ok(Symbol::List(items.iter().rev().cloned().collect()));
            }
            (Builtin::Indices, Symbol::List(items)) => {
                arguments[0] = Symbol::Known(Value::list(vec![0.into(); items.len()]))
            }
            (Builtin::Min | Builtin::Max, Symbol::List(items)) if items.len() == 2 => {
                let pick = if builtin == Builtin::Min { Value::min } else { Value::max };
                return self
                    .known
                    .combine(&items[0], &items[1], &|a, b| Some(pick(a.clone(), b.clone())));
            }
            (Builtin::Region, Symbol::List(_)) => {
                arguments[0] = Symbol::Known(self.region(&arguments)?)
            }
            _ => {}
        }
        let values = Vec::from_iter(arguments.iter().map(|argument| self.known.value(argument)));
        operations::builtin(builtin, &values, &mut self.ticker)
            .map(Symbol::Known)
            .map_err(|_| Stop::Fails)
    }

    /// A grid that is true in the region and false elsewhere, found by looking only at its border.
    fn region(&mut self, arguments: &[Symbol]) -> Step<Value> {
        let grid = &arguments[0];
        let pair = |value: &Value| Some([value.items()[0].to_i64()?, value.items()[1].to_i64()?]);
        let cell = |[row, column]: [i64; 2]| {
            let (row, column) = (
                usize::try_from(row).ok().filter(|&row| row < grid.len())?,
                usize::try_from(column).ok()?,
            );
            (column < grid.item(row).len()).then(|| (row, column, grid.item(row).item(column)))
        };
        let start = pair(&self.known.value(&arguments[1])).ok_or(Stop::Fails)?;
        let steps = Vec::from_iter(self.known.value(&arguments[2]).items().iter().filter_map(pair));
        let (.., own) = cell(start).ok_or(Stop::Fails)?;
        let mut inside =
            Vec::from_iter(grid.items().map(|row| vec![Value::Bool(false); row.len()]));
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if let Some((row, column, item)) = cell(at)
                && !inside[row][column].is_true()
                && self.are_equal(&own, &item)?
            {
                inside[row][column] = Value::Bool(true);
                pending.extend(
                    steps.iter().map(|step| [0, 1].map(|axis| at[axis].saturating_add(step[axis]))),
                );
            }
        }
        Ok(Value::list(inside.into_iter().map(Value::list).collect()))
    }
}
