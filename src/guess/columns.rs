//! The numbers that formulas may use, as expressions in a scope's free variables.

use super::formula::Data;
use crate::budget::Budget;
use crate::error::Result;
use crate::prove::conjecture::{Constants, Example};
use crate::rules::{ArithOp, Builtin, Domain, Expr, ExprKind, Interpreter, Scope};

pub struct Columns {
    pub expressions: Vec<Expr>,
    is_parameter: Vec<bool>,
    constants: Vec<i64>,
}

impl Columns {
    /// The variables' numbers. Where the rules add squares, as on a circle, a law in two parameters
    /// is likely to read how often one fits into the other along the diagonal. That term is too long
    /// to be found.
    pub fn of(scope: &Scope, budget: &Budget) -> Self {
        let (mut columns, rules) = (Self::plain(scope, budget), &scope.rules);
        let squares = |at: usize, kind: &ExprKind| match kind {
            ExprKind::Arith(ArithOp::Mul, a, b) => a == b && a.mentions(at),
            ExprKind::Arith(ArithOp::Pow, a, power) => **power == Expr::int(2) && a.mentions(at),
            _ => false,
        };
        let is_squared = |&&at: &&usize| {
            rules.expressions().iter().any(|expr| expr.contains(|kind| squares(at, kind)))
        };
        let dimension = rules.state.iter().filter(is_squared).count();
        let is_parameter =
            |at: usize| rules.variables[at].domain == Domain::Int && !rules.variables[at].is_state;
        let &[a, b] = &scope.free()[..] else { return columns };
        for (upper, lower) in [(a, b), (b, a)] {
            if dimension > 1
                && is_parameter(a)
                && is_parameter(b)
                && rules.variables[lower].low == Some(1.into())
            {
                let square = |at: usize| rules.variable(at).arith(ArithOp::Pow, 2);
                let scaled = Expr::int(dimension) * (square(upper) / square(lower));
                columns.expressions.push(Expr::builtin(Builtin::Isqrt, [scaled]));
                columns.is_parameter.push(true);
            }
        }
        columns
    }

    /// Lists give none.
    pub fn plain(scope: &Scope, budget: &Budget) -> Self {
        let written = Constants::of(scope, budget).written;
        let mut columns = Self {
            expressions: Vec::new(),
            is_parameter: Vec::new(),
            constants: written
                .iter()
                .filter_map(|n| i32::try_from(n).ok())
                .map(i64::from)
                .collect(),
        };
        for at in scope.free() {
            let variable = &scope.rules.variables[at];
            let numbers = numbers_in(scope.rules.variable(at), &variable.domain);
            columns.is_parameter.extend(numbers.iter().map(|_| !variable.is_state));
            columns.expressions.extend(numbers);
        }
        columns
    }

    /// The table of the examples whose numbers and value are small integers.
    pub fn data<'a>(
        &self,
        examples: impl Iterator<Item = &'a Example>,
        budget: &Budget,
    ) -> Result<Data> {
        let mut interpreter = Interpreter::new(budget);
        let mut data = Data {
            is_parameter: self.is_parameter.clone(),
            constants: self.constants.clone(),
            ..Data::default()
        };
        for Example { setting, value } in examples {
            let number = |column| interpreter.eval(column, setting).ok()?.to_i64();
            let point = self.expressions.iter().map(number).collect();
            let value = value.as_ref().and_then(|value| i64::try_from(value.numerator()).ok());
            if let (Some(point), Some(value)) = (point, value) {
                data.push(point, value);
            }
        }
        budget.check().map(|()| data)
    }
}

fn numbers_in(value: Expr, domain: &Domain) -> Vec<Expr> {
    match domain {
        Domain::Nat | Domain::Int => vec![value],
        Domain::Bool => vec![Expr::choice(value, 1.into(), 0.into())],
        Domain::List(_) => Vec::new(),
        Domain::Tuple(fields) => {
            let fields = fields.iter().enumerate();
            fields.flat_map(|(at, field)| numbers_in(value.clone().field(at), field)).collect()
        }
    }
}
