//! The smallest starts of a scope, for names that no range can describe: lists, strings and grids.

use super::query::Start;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Declared, Expr, ExprKind, Interpreter, Scope, Slot, Text, Value};

/// How many settings are tried, legal or not.
const MOST_TRIES: usize = 100_000;
/// Ends the search where the names have few values.
const LARGEST_SIZE: usize = 40;
/// How many characters of an alphabet are used.
const LETTERS: usize = 3;

/// Takes a value, and says whether to go on.
type Visit<'a, T> = &'a mut dyn FnMut(T) -> Result<bool>;

/// Up to `most` legal starts, in order of size. An integer's size is its distance from its least
/// value or from 0, and each item of a list and each cell of a grid adds 1 to their own.
pub fn small_starts(scope: &Scope, most: usize, budget: &Budget) -> Result<Vec<Start>> {
    let rules = &scope.rules;
    let types = Vec::from_iter(scope.free().into_iter().map(|at| &rules.variables[at].declared));
    let mut interpreter = Interpreter::new(budget);
    let mut starts = Vec::new();
    let mut tries = 0;
    let mut visit = |free: &[Value]| {
        tries += 1;
        let setting = scope.setting(free, &mut interpreter)?;
        if interpreter.is_legal(rules, &setting)? && interpreter.is_given(rules, &setting)? {
            starts.push(Start { parts: vec![setting.into_iter().map(Slot::Fixed).collect()] });
        }
        Ok(starts.len() < most && tries < MOST_TRIES)
    };
    for size in 0..=LARGEST_SIZE {
        if !rows(&types, size, &mut Vec::new(), &mut visit)? {
            break;
        }
    }
    Ok(starts)
}

/// Visits each way to extend `row` by a value of each type, with this size in all.
fn rows(
    types: &[&Declared],
    size: usize,
    row: &mut Vec<Value>,
    visit: &mut dyn FnMut(&[Value]) -> Result<bool>,
) -> Result<bool> {
    let Some((first, rest)) = types.split_first() else {
        return if size == 0 { visit(row) } else { Ok(true) };
    };
    for own in if rest.is_empty() { size } else { 0 }..=size {
        let goes_on = values(first, own, &mut |value| {
            row.push(value);
            let goes_on = rows(rest, size - own, row, visit);
            row.pop();
            goes_on
        })?;
        if !goes_on {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Visits each value of exactly this size.
fn values(declared: &Declared, size: usize, visit: Visit<Value>) -> Result<bool> {
    let constant = |bound: &Expr| match &bound.kind {
        ExprKind::Const(value) => Some(value.int().clone()),
        _ => None,
    };
    let n = Int::from(size);
    let scalars = match declared {
        Declared::Nat => vec![Value::Int(n)],
        Declared::Int if size == 0 => vec![Value::Int(n)],
        Declared::Int => vec![Value::Int(-&n), Value::Int(n)],
        Declared::Bool => Vec::from_iter((size < 2).then_some(Value::Bool(size == 1))),
        Declared::Between(low, high) => {
            let low = constant(low).unwrap_or_default();
            // Far below 0, the least value is not the simplest.
            let from = if low < Int::from(-2) { Int::ZERO } else { low.clone() };
            let mut near = vec![&from - &n, from + n];
            near.dedup();
            near.retain(|n| {
                *n >= low && high.as_ref().and_then(constant).is_none_or(|high| *n <= high)
            });
            near.into_iter().map(Value::Int).collect()
        }
        Declared::Char(_) if size > 0 => Vec::new(),
        Declared::Char(alphabet) if alphabet.is_any() => Value::text("ab").items().to_vec(),
        Declared::Char(alphabet) => {
            let codes = alphabet.ranges().iter().cloned().flatten();
            codes.take(LETTERS).map(|code| Value::Int(code.into())).collect()
        }
        Declared::Tuple(fields) => {
            let mut tuple = |fields: &[Value]| visit(Value::tuple(fields.to_vec()));
            return rows(&Vec::from_iter(fields), size, &mut Vec::new(), &mut tuple);
        }
        Declared::List(item) => return lists(declared, item, size, visit),
    };
    for value in scalars {
        if !visit(value)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn lists(declared: &Declared, item: &Declared, size: usize, visit: Visit<Value>) -> Result<bool> {
    for length in 0..=size {
        let goes_on = match (declared.text(), item) {
            // A grid is a rectangle.
            (Some(Text::Rows(_)), Declared::List(cell))
                if length > 0 && size.is_multiple_of(length) =>
            {
                let mut grid = |cells: &[Value]| {
                    let lines = cells.chunks(size / length).map(|line| Value::list(line.to_vec()));
                    visit(Value::list(lines.collect()))
                };
                rows(&vec![&**cell; size], 0, &mut Vec::new(), &mut grid)?
            }
            (Some(Text::Rows(_)), _) => true,
            (Some(Text::String(_)), _) if length < size => true,
            _ => {
                let mut list = |items: &[Value]| visit(Value::list(items.to_vec()));
                rows(&vec![item; length], size - length, &mut Vec::new(), &mut list)?
            }
        };
        if !goes_on {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::rules::Rules;

    #[test]
    fn starts_come_in_order_of_size_and_keep_what_is_given() {
        for (declaration, expected) in [
            ("x: [1..2]", "[] [1] [2] [1,1] [1,2] [2,1] [1,1,1]"),
            ("x: [nat]; given sum(x) == 2", "[2] [0,2] [1,1] [2,0] [0,0,2] [0,1,1] [0,2,0]"),
            ("x: [\"01\"]", " 0 1 00 01 10 11"),
            ("x: [[\".\"]]", ". .. ./. ... ././. .... ../.."),
            ("x: (bool, bool)", "(false,false) (false,true) (true,false) (true,true)"),
        ] {
            let rules =
                Arc::new(Rules::parse("t", &format!("state {declaration}; move x")).unwrap());
            let starts = small_starts(&Scope::new(&rules), 7, &Budget::new()).unwrap();
            let shown = starts.iter().map(|start| match &start.parts[0][0] {
                Slot::Fixed(value) => rules.variables[0].declared.show(value),
                other => panic!("{other:?}"),
            });
            assert_eq!(Vec::from_iter(shown).join(" "), expected);
        }
    }
}
