//! The numbers in a game's rules, beside which its values may change their pattern.

use std::collections::BTreeSet;

use dashu_base::Abs;

use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{
    ArithOp, Builtin, CompareOp, Expr, ExprKind, Interpreter, MoveResult, Scope, Slot, Type, Value,
};

/// The steps for evaluating all constant expressions.
const STEPS: u64 = 1_000_000;

/// Absolute values from 2.
pub struct Constants {
    /// Those that the rules and the fixed variables spell out.
    pub written: BTreeSet<Int>,
    /// Those at which play may change. They include what is computed from fixed parameters, and
    /// leave out upper limits on the variables, and amounts that are only scored.
    pub thresholds: BTreeSet<Int>,
}

impl Constants {
    pub fn of(scope: &Scope, budget: &Budget) -> Self {
        let rules = &scope.rules;
        let mut reader = Reader {
            interpreter: Interpreter::new(&budget.counted(STEPS)),
            setting: Vec::new(),
            is_fixed: Vec::new(),
            found: Self { written: BTreeSet::new(), thresholds: BTreeSet::new() },
        };
        for (slot, variable) in scope.slots.iter().zip(&rules.variables) {
            let value = match (slot, &variable.default) {
                (Slot::Fixed(value), _) => {
                    gather(value, &mut reader.found.written);
                    gather(value, &mut reader.found.thresholds);
                    Some(value.clone())
                }
                (Slot::Default, Some(default)) => {
                    reader.add_written(default);
                    reader.add_thresholds(default);
                    reader.value(default)
                }
                _ => None,
            };
            reader.is_fixed.push(value.is_some() && !variable.is_state);
            // Nothing that mentions a variable without a value is evaluated.
            reader.setting.push(value.unwrap_or(Value::Bool(false)));
        }
        let limits = Vec::from_iter(rules.variables.iter().flat_map(|each| &each.high));
        let results = rules.moves.iter().flat_map(|line| line.result.parts());
        let amounts = Vec::from_iter(results.filter_map(|result| match result {
            MoveResult::Go { score: amount, .. } | MoveResult::Random { weight: amount, .. } => {
                amount.as_ref()
            }
            _ => None,
        }));
        for expr in rules.expressions() {
            let is_among = |all: &[&Expr]| all.iter().any(|&each| std::ptr::eq(each, expr));
            reader.add_written(expr);
            if rules.variables.iter().any(|each| each.item_condition.as_ref() == Some(expr)) {
                continue;
            } else if is_among(&amounts) {
                reader.add_amount(expr);
            } else if rules.conditions.iter().any(|each| std::ptr::eq(each, expr)) {
                reader.add_condition(expr);
            } else if !is_among(&limits) {
                reader.add_thresholds(expr);
            }
        }
        let Self { mut written, mut thresholds } = reader.found;
        let two = Int::from(2);
        Self { written: written.split_off(&two), thresholds: thresholds.split_off(&two) }
    }
}

struct Reader {
    interpreter: Interpreter,
    setting: Vec<Value>,
    /// Which variables are parameters with one value throughout the scope.
    is_fixed: Vec<bool>,
    found: Constants,
}

impl Reader {
    /// The value, if it is the same in all positions.
    fn value(&mut self, expr: &Expr) -> Option<Value> {
        let varies = expr.contains(|kind| match kind {
            ExprKind::Var(at) => !self.is_fixed[*at],
            kind => matches!(kind, ExprKind::Local(_) | ExprKind::Alice | ExprKind::Recurse(_)),
        });
        if varies { None } else { self.interpreter.eval(expr, &self.setting).ok() }
    }

    fn numbers(&mut self, expr: &Expr, is_wanted: impl Fn(&Expr) -> bool) -> BTreeSet<Int> {
        let mut numbers = BTreeSet::new();
        expr.walk(&mut |part| {
            if part.ty == Type::Int
                && is_wanted(part)
                && let Some(value) = self.value(part)
            {
                gather(&value, &mut numbers);
            }
        });
        numbers
    }

    fn add_written(&mut self, expr: &Expr) {
        let numbers =
            self.numbers(expr, |part| !part.contains(|kind| matches!(kind, ExprKind::Var(_))));
        self.found.written.extend(numbers);
    }

    fn add_thresholds(&mut self, expr: &Expr) {
        let numbers = self.numbers(expr, |_| true);
        self.found.thresholds.extend(numbers);
        // `n / 1000 == 555` changes at the product.
        expr.walk(&mut |part| {
            let ExprKind::Compare(_, left, right) = &part.kind else { return };
            for (quotient, bound) in [(left, right), (right, left)] {
                if let ExprKind::Arith(ArithOp::Div, _, divisor) = &quotient.kind
                    && let Some((divisor, bound)) = self.value(divisor).zip(self.value(bound))
                {
                    let product = divisor.int() * bound.int();
                    self.found.thresholds.extend([(&product + divisor.int()).abs(), product.abs()]);
                }
            }
        });
    }

    /// A number that is only added to a score or a weight, or multiplies it, is no threshold.
    fn add_amount(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Const(_) => {}
            ExprKind::Negate(_)
            | ExprKind::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul, ..) => {
                expr.children().into_iter().for_each(|part| self.add_amount(part));
            }
            ExprKind::If(test, then, otherwise) => {
                self.add_thresholds(test);
                self.add_amount(then);
                self.add_amount(otherwise);
            }
            _ => self.add_thresholds(expr),
        }
    }

    /// `where n <= 10**9` is an upper limit like that of a declaration.
    fn add_condition(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::And(first, second) => {
                self.add_condition(first);
                self.add_condition(second);
            }
            ExprKind::Compare(CompareOp::Le | CompareOp::Lt, left, right)
                if matches!(
                    left.kind,
                    ExprKind::Var(_) | ExprKind::Builtin(Builtin::Len | Builtin::Max, _)
                ) && self.value(right).is_some() => {}
            _ => self.add_thresholds(expr),
        }
    }
}

/// Adds the absolute values of the numbers in a value.
pub fn gather(value: &Value, numbers: &mut BTreeSet<Int>) {
    match value {
        Value::Int(n) => drop(numbers.insert(n.abs())),
        Value::List(items) | Value::Tuple(items) => {
            items.iter().for_each(|item| gather(item, numbers));
        }
        Value::Bool(_) => {}
    }
}
