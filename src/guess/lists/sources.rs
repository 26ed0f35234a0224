//! The lists of integers that a position offers, whatever the types of its variables.

use super::column::Lists;
use super::steps::{by_index, call, length};
use crate::guess::formula::{Binary, TableExpr};
use crate::rules::{Builtin, CompareOp, Domain, Expr, ExprKind, Interpreter, Scope, Type, Value};

/// The cells of a grid with up to so many values are counted in its rows and columns, and not added.
const COUNTED_CELLS: usize = 3;

pub struct Source {
    pub expr: Expr,
    pub cost: u32,
    /// The variable, if it is this very list.
    pub variable: Option<usize>,
    /// Whether its items are those of a variable, so that the constants of the rules concern them.
    pub has_own_items: bool,
}

impl Source {
    fn own(expr: Expr, cost: u32) -> Self {
        Self { expr, cost, variable: None, has_own_items: true }
    }

    fn derived(expr: Expr, cost: u32) -> Self {
        Self { has_own_items: false, ..Self::own(expr, cost) }
    }
}

/// The settings show which lists are in step, and which values a grid has.
pub fn sources(scope: &Scope, settings: &[&[Value]], interpreter: &mut Interpreter) -> Vec<Source> {
    let mut sources = Vec::new();
    for at in scope.free() {
        let (list, domain) = (scope.rules.variable(at), &scope.rules.variables[at].domain);
        match domain {
            Domain::List(item) if item.ty() == Type::Int => {
                sources.push(Source { variable: Some(at), ..Source::own(list, 0) });
            }
            _ => add_inside(list, &mut sources, settings, interpreter),
        }
    }
    let plain = sources.iter().filter(|source| source.cost == 0).take(3);
    let plain = Vec::from_iter(plain.filter_map(|each| {
        Some((each.expr.clone(), Lists::of(&each.expr, settings, interpreter)?))
    }));
    for (at, (second, second_values)) in plain.iter().enumerate() {
        for (first, first_values) in &plain[..at] {
            sources.push(Source::own(first.clone().concat(second.clone()), 2));
            if first_values.is_in_step_with(second_values) && matches!(first.kind, ExprKind::Var(_))
            {
                let mirrored = |at: Expr| second.clone().item(length(second) - 1 - at);
                sources.push(Source::derived(by_index(first, |a, at| a - mirrored(at)), 2));
                sources.extend(zipped(|item| {
                    by_index(first, |a, at| item(a, second.clone().item(at)))
                }));
            }
        }
    }
    sources
}

fn add_inside(
    value: Expr,
    sources: &mut Vec<Source>,
    settings: &[&[Value]],
    interpreter: &mut Interpreter,
) {
    match (&value.ty, value.ty.item()) {
        (Type::Tuple(fields), _) => {
            (0..fields.len())
                .for_each(|at| add_inside(value.clone().field(at), sources, settings, interpreter));
        }
        (_, Type::Int) => sources.push(Source::own(value, 0)),
        (_, Type::Bool) => {
            let number = |truth| (Expr::choice(truth, 1.into(), 0.into()), None);
            sources.push(Source::derived(value.comprehension(number), 0));
        }
        (_, Type::Tuple(fields)) if fields.iter().all(|field| *field == Type::Int) => {
            add_tuples(&value, fields.len(), sources);
        }
        (_, Type::List(cell)) if *cell == Type::Int => {
            add_grid(&value, sources, settings, interpreter)
        }
        _ => {}
    }
}

/// Two lists in step, joined item by item. `each` builds the list from a function of two items.
fn zipped(each: impl Fn(&dyn Fn(Expr, Expr) -> Expr) -> Expr) -> [Source; 6] {
    use Binary::*;
    [(Add, 1), (Sub, 1), (Gap, 2), (Min, 2), (Max, 2), (Xor, 3)].map(|(op, cost)| {
        let term = TableExpr::binary(op, TableExpr::Column(0), TableExpr::Column(1));
        Source::derived(each(&|a, b| term.expr(&|at| [&a, &b][at].clone())), cost)
    })
}

fn add_tuples(list: &Expr, fields: usize, sources: &mut Vec<Source>) {
    let field = |list: Expr, at: usize| list.comprehension(|item| (item.field(at), None));
    sources.extend((0..fields).map(|at| Source::own(field(list.clone(), at), 0)));
    sources.extend(zipped(|item| {
        list.clone().comprehension(|pair| (item(pair.clone().field(0), pair.field(1)), None))
    }));
    // Each of the first two fields, in the order of a small key.
    let keys: [fn(Expr, Expr) -> Expr; 4] = [|a, _| a, |_, b| b, |a, b| a + b, |a, b| a - b];
    for (key, at) in keys.into_iter().flat_map(|key| [(key, 0), (key, 1)]) {
        let keyed = |pair: Expr| {
            (Expr::tuple([key(pair.clone().field(0), pair.clone().field(1)), pair.field(at)]), None)
        };
        sources.push(Source::own(
            field(call(Builtin::Sorted, list.clone().comprehension(keyed)), 1),
            3,
        ));
    }
}

fn add_grid(
    grid: &Expr,
    sources: &mut Vec<Source>,
    settings: &[&[Value]],
    interpreter: &mut Interpreter,
) {
    let cells = Expr::prelude("flatten", [grid.clone()], &Type::list(Type::Int));
    let of_rows =
        |number: &dyn Fn(Expr) -> Expr| grid.clone().comprehension(|row| (number(row), None));
    let of_columns = |number: &dyn Fn(Expr) -> Expr| {
        let width = call(
            Builtin::Max,
            of_rows(&|row| call(Builtin::Len, row)).concat(Expr::list([0.into()])),
        );
        Expr::range(0, width - 1).comprehension(|column| {
            let cell = |row: Expr| {
                let has_column =
                    column.clone().compare(CompareOp::Lt, call(Builtin::Len, row.clone()));
                (row.item(column.clone()), Some(has_column))
            };
            (number(grid.clone().comprehension(cell)), None)
        })
    };
    sources.push(Source::derived(of_rows(&|row| call(Builtin::Len, row)), 0));
    let mut numbers: Vec<Box<dyn Fn(Expr) -> Expr>> = Vec::new();
    let mut seen = Vec::from_iter(
        Lists::of(&cells, settings, interpreter)
            .iter()
            .flat_map(|all| all.rows().flatten().copied().collect::<Vec<_>>()),
    );
    seen.sort_unstable();
    seen.dedup();
    if seen.len() <= COUNTED_CELLS {
        let counter =
            |n: i32| move |line| Expr::prelude("count", [line, i64::from(n).into()], &Type::Int);
        numbers.extend(seen.into_iter().map(|n| Box::new(counter(n)) as Box<dyn Fn(Expr) -> Expr>));
    } else {
        let folds = [Builtin::Sum, Builtin::Nimsum, Builtin::Max, Builtin::Min];
        numbers.extend(
            folds.map(|fold| Box::new(move |line| call(fold, line)) as Box<dyn Fn(Expr) -> Expr>),
        );
    }
    for number in &numbers {
        sources.extend([of_rows(number), of_columns(number)].map(|list| Source::derived(list, 1)));
    }
    // The two colours of a chessboard.
    for colour in [0, 1] {
        let row_of = |row: Expr| grid.clone().item(row);
        let list = call(Builtin::Indices, grid.clone()).nested_comprehension(
            |row| call(Builtin::Indices, row_of(row)),
            |row, column| {
                (
                    row_of(row.clone()).item(column.clone()),
                    Some(((row + column) % 2).equals(colour)),
                )
            },
        );
        sources.push(Source::own(list, 2));
    }
    sources.push(Source::own(cells, 0));
}
