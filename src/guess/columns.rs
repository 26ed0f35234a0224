//! The numbers that formulas may use, as expressions in a scope's free variables.

use super::formula::Data;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::prove::conjecture::{Constants, Example};
use crate::rules::{Builtin, CompareOp, Domain, Expr, ExprKind, Interpreter, Scope};

pub struct Columns {
    pub expressions: Vec<Expr>,
    is_parameter: Vec<bool>,
    constants: Vec<i64>,
}

impl Columns {
    pub fn of(scope: &Scope, budget: &Budget) -> Result<Self> {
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
            let name = &variable.name;
            let numbers =
                numbers_in(scope.rules.variable(at), &variable.domain).ok_or_else(|| {
                    let ty = variable.domain.ty().in_words();
                    Error::out_of_reach(format!(
                        "no law is sought over all values of `{name}`, which is {ty}"
                    ))
                    .help(format!("give `{name}` a value"))
                })?;
            columns.is_parameter.extend(numbers.iter().map(|_| !variable.is_state));
            columns.expressions.extend(numbers);
        }
        Ok(columns)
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

fn numbers_in(value: Expr, domain: &Domain) -> Option<Vec<Expr>> {
    match domain {
        Domain::Nat | Domain::Int => Some(vec![value]),
        Domain::Bool => Some(vec![Expr::choice(value, 1.into(), 0.into())]),
        Domain::List(item) => (**item == Domain::Nat).then(|| summaries(&value)),
        Domain::Tuple(fields) => {
            let fields = fields.iter().enumerate();
            let numbers = fields.map(|(at, field)| numbers_in(value.clone().field(at), field));
            Some(numbers.collect::<Option<Vec<_>>>()?.concat())
        }
    }
}

/// Numbers that sum up a list of heaps.
fn summaries(heaps: &Expr) -> Vec<Expr> {
    let fold = |builtin, list| Expr::builtin(builtin, [list]);
    let sum_of = |item: fn(Expr) -> Expr| {
        fold(Builtin::Sum, heaps.clone().comprehension(|heap| (item(heap), None)))
    };
    let every_other = |first: i64| {
        let indices = fold(Builtin::Indices, heaps.clone());
        indices.comprehension(|at| (heaps.clone().item(at.clone()), Some((at % 2).equals(first))))
    };
    let with_zero = ExprKind::Concat(heaps.clone().into(), Expr::list([0.into()]).into());
    vec![
        fold(Builtin::Nimsum, heaps.clone()),
        fold(Builtin::Sum, heaps.clone()),
        fold(Builtin::Len, heaps.clone()),
        fold(Builtin::Max, Expr::new(with_zero, heaps.ty.clone())),
        sum_of(|heap| heap.compare(CompareOp::Gt, 0)),
        sum_of(|heap| heap % 2),
        fold(Builtin::Nimsum, every_other(0)),
        fold(Builtin::Nimsum, every_other(1)),
    ]
}
