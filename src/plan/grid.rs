//! Nested ranges of settings: the cells of a table.

use std::sync::Arc;

use super::bindings::{Binding, Bindings, Bound};
use super::query::Start;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::rules::{
    ArithOp, Builtin, Domain, Expr, ExprKind, Interpreter, Rules, Slot, Type, Value, Variable,
};

#[derive(Clone, Debug)]
pub struct Grid {
    pub rules: Arc<Rules>,
    /// Values, ranges and derived values, outermost first. Each sees those before it.
    /// A variable that is not here takes its default.
    pub steps: Vec<Binding>,
}

/// The cells for one setting of all ranges but the last.
#[derive(Clone, Debug)]
pub struct Line {
    /// The values of the other ranges.
    pub prefix: Vec<Int>,
    /// The last range: its first value, and how many it has.
    pub first: Int,
    pub length: Int,
    /// The values of the steps before the last range, in their variables' places.
    known: Vec<Value>,
}

/// One cell, and the size that the grid would have if all ranges were as long as those that lead
/// to that cell.
pub struct Probe {
    pub start: Start,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub cells: f64,
    /// Of the parameters alone.
    pub settings: f64,
}

impl Grid {
    /// A free name gets a range: the last of `sizes` many values if it is the last range, the one
    /// before that if it is the last but one, and so on. With no sizes it is an error.
    pub fn new(bindings: &Bindings, sizes: &dyn Fn(usize) -> Vec<usize>) -> Result<Self> {
        let (rules, given) = (&bindings.rules, bindings.single()?);
        let mut steps: Vec<Binding> =
            given.iter().filter(|each| !matches!(each.bound, Bound::Free)).cloned().collect();
        let is_given = |at: usize| given.iter().any(|each| each.variable == at);
        let is_free = |at: &usize| {
            !steps.iter().any(|each| each.variable == *at)
                && (is_given(*at) || rules.variables[*at].default.is_none())
        };
        let mut free: Vec<usize> = (0..rules.variables.len()).filter(is_free).collect();
        // A free parameter with constant bounds is outermost, so that each of its values is a panel.
        let leads = |at: &usize| {
            let Variable { is_state, low, high, .. } = &rules.variables[*at];
            !is_state
                && !low
                    .iter()
                    .chain(high)
                    .any(|bound| bound.contains(|kind| matches!(kind, ExprKind::Var(_))))
        };
        let leading: Vec<usize> = free.extract_if(.., |at| leads(at)).collect();
        let ranges = leading.len()
            + free.len()
            + steps.iter().filter(|each| matches!(each.bound, Bound::Range(..))).count();
        let sizes = sizes(ranges);
        let pick = |variable: usize, rank: usize| {
            picked_range(&rules.variables[variable], sizes.get(rank))
                .map(|bound| Binding { variable, bound })
        };
        for (rank, &variable) in leading.iter().enumerate() {
            steps.insert(rank, pick(variable, rank)?);
        }
        for (rank, &variable) in free.iter().enumerate() {
            for (earlier, declared) in rules.variables[..variable].iter().enumerate() {
                if let Some(default) = declared
                    .default
                    .clone()
                    .filter(|_| !steps.iter().any(|each| each.variable == earlier))
                {
                    steps.push(Binding { variable: earlier, bound: Bound::Derived(default) });
                }
            }
            steps.push(pick(variable, ranges - free.len() + rank)?);
        }
        Ok(Self { rules: Arc::clone(rules), steps })
    }

    /// The variables that have a range, outermost first.
    pub fn axes(&self) -> Vec<usize> {
        self.steps
            .iter()
            .filter(|each| matches!(each.bound, Bound::Range(..)))
            .map(|each| each.variable)
            .collect()
    }

    pub fn axis_names(&self) -> Vec<String> {
        self.axes().into_iter().map(|at| self.rules.variables[at].name.clone()).collect()
    }

    /// Where among the steps the last range is, or their number if there is none.
    fn last_range(&self) -> usize {
        self.steps
            .iter()
            .rposition(|each| matches!(each.bound, Bound::Range(..)))
            .unwrap_or(self.steps.len())
    }

    /// Visits the lines in order. With no range at all there is one line of one cell.
    pub fn for_each_line(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(Line) -> Result<()>,
    ) -> Result<()> {
        let known = vec![Value::Bool(false); self.rules.variables.len()];
        let mut line = Line { prefix: Vec::new(), first: Int::ZERO, length: Int::ONE, known };
        self.walk(0, &mut line, &mut Interpreter::new(budget), &mut |line| {
            budget.check()?;
            line.map_or(Ok(()), |line| visit(line.clone()))
        })
    }

    /// Visits the cells in order, legal or not.
    pub fn for_each_cell(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(Start) -> Result<()>,
    ) -> Result<()> {
        let mut interpreter = Interpreter::new(budget);
        let mut ticker = budget.ticker();
        self.for_each_line(budget, &mut |line| {
            let end = &line.first + &line.length;
            let mut last = line.first.clone();
            while last < end {
                ticker.spend(8)?;
                visit(self.start(&line, last.clone(), &mut interpreter)?)?;
                last += Int::ONE;
            }
            Ok(())
        })
    }

    /// `visit` gets `None` for an outer range that is empty, so that it can check the budget.
    fn walk(
        &self,
        step: usize,
        line: &mut Line,
        interpreter: &mut Interpreter,
        visit: &mut dyn FnMut(Option<&Line>) -> Result<()>,
    ) -> Result<()> {
        let Some(binding) = self.steps.get(step) else { return visit(Some(line)) };
        let Bound::Range(low, high) = &binding.bound else {
            line.known[binding.variable] = value_of(&binding.bound, &line.known, interpreter)?;
            return self.walk(step + 1, line, interpreter, visit);
        };
        let mut value = interpreter.eval(low, &line.known)?.int().clone();
        let high = interpreter.eval(high, &line.known)?.int().clone();
        if step == self.last_range() {
            (line.length, line.first) = ((high - &value + Int::ONE).max(Int::ZERO), value);
            return visit(Some(line));
        }
        visit(None)?;
        while value <= high {
            line.known[binding.variable] = Value::Int(value.clone());
            line.prefix.push(value.clone());
            self.walk(step + 1, line, interpreter, visit)?;
            line.prefix.pop();
            value += Int::ONE;
        }
        Ok(())
    }

    /// The position in the cell of `line` where the last range has the value `last`.
    pub fn start(&self, line: &Line, last: Int, interpreter: &mut Interpreter) -> Result<Start> {
        let mut known = line.known.clone();
        if let Some((range, rest)) = self.steps[self.last_range()..].split_first() {
            known[range.variable] = Value::Int(last);
            for binding in rest {
                known[binding.variable] = value_of(&binding.bound, &known, interpreter)?;
            }
        }
        Ok(self.start_at(&known))
    }

    fn start_at(&self, known: &[Value]) -> Start {
        let mut slots = vec![Slot::Default; known.len()];
        for binding in &self.steps {
            slots[binding.variable] = Slot::Fixed(known[binding.variable].clone());
        }
        Start { parts: vec![slots] }
    }

    /// Goes to one cell without walking the ranges. `offset` gets a range's last offset from its
    /// start, and picks one. `None` if a range on the way is empty.
    pub fn probe(
        &self,
        offset: &mut dyn FnMut(&Int) -> Int,
        interpreter: &mut Interpreter,
    ) -> Result<Option<Probe>> {
        let mut known = vec![Value::Bool(false); self.rules.variables.len()];
        let mut size = Size { cells: 1.0, settings: 1.0 };
        for Binding { variable, bound } in &self.steps {
            let Bound::Range(low, high) = bound else {
                known[*variable] = value_of(bound, &known, interpreter)?;
                continue;
            };
            let low = interpreter.eval(low, &known)?.int().clone();
            let last = interpreter.eval(high, &known)?.int() - &low;
            if last < Int::ZERO {
                return Ok(None);
            }
            let length = last.to_f64().value() + 1.0;
            size.cells *= length;
            if !self.rules.variables[*variable].is_state {
                size.settings *= length;
            }
            known[*variable] = Value::Int(low + offset(&last));
        }
        Ok(Some(Probe { start: self.start_at(&known), size }))
    }

    /// Roughly how large the grid is: the mean of some probes, as in Knuth's estimate of a tree.
    pub fn size(&self, interpreter: &mut Interpreter) -> Size {
        let mut mean = Size::default();
        for eighths in [1u8, 4, 7] {
            let offset = &mut |last: &Int| (last * Int::from(eighths)) >> 3;
            if let Ok(Some(Probe { size, .. })) = self.probe(offset, interpreter) {
                mean.cells += size.cells / 3.0;
                mean.settings += size.settings / 3.0;
            }
        }
        mean
    }
}

fn value_of(bound: &Bound, known: &[Value], interpreter: &mut Interpreter) -> Result<Value> {
    match bound {
        Bound::Value(value) => Ok(value.clone()),
        Bound::Derived(expr) => interpreter.eval(expr, known),
        _ => unreachable!("a step that is no range has one value"),
    }
}

/// The variable's first `size` values, or as many around 0 if it has no lower bound.
fn picked_range(variable: &Variable, size: Option<&usize>) -> Result<Bound> {
    let name = &variable.name;
    let size = match size {
        _ if variable.domain != Domain::Int => {
            return Err(Error::input(format!("a value is needed for `{name}`")));
        }
        Some(&size) => size as i64,
        None => {
            return Err(Error::input(format!("a value or a range is needed for `{name}`"))
                .help(format!("add a binding, as in `{name}=1..100`")));
        }
    };
    let expr = |kind: ExprKind, ty: Type| Expr { kind, ty, span: variable.span.clone() };
    let number = |n: i64| expr(ExprKind::Const(n.into()), Type::Int);
    let low = variable.low.clone().unwrap_or_else(|| number(-size / 2));
    let last =
        expr(ExprKind::Arith(ArithOp::Add, low.clone().into(), number(size - 1).into()), Type::Int);
    let high = match &variable.high {
        None => last,
        Some(high) => {
            let both = expr(ExprKind::List(vec![last, high.clone()]), Type::list(Type::Int));
            expr(ExprKind::Builtin(Builtin::Min, vec![both]), Type::Int)
        }
    };
    Ok(Bound::Range(low, high))
}
