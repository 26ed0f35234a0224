//! Guesses the values that a best move gives to the names of its loops, and has the move proved.

use super::choices::{self, Choice, PROVABLE};
use super::columns::Columns;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::{Fraction, Rng};
use crate::law::turn::Turn;
use crate::prove::conjecture::{Example, Examples, Reach};
use crate::prove::{Law, Strategy, Tabulator};
use crate::rules::{
    ArithOp, Effect, Expr, ExprKind, Interpreter, Move, MoveResult, Outcome, Position, Quantity,
    Value,
};
use crate::table::{self, WIN};

/// The positions that are looked at, of which half are the smallest, and the most moves in one.
const POSITIONS: usize = 800;
const MOVES: usize = 600;

/// A position that a strategy must speak of, with its best moves.
struct Row {
    setting: Vec<Value>,
    /// The line, the values of its names, and where the move leads.
    moves: Vec<(usize, Vec<Value>, Position)>,
}

pub fn strategy(law: &Law, budget: &Budget) -> Result<Option<Strategy>> {
    let Some(law) = Strategy::basis(law) else { return Ok(None) };
    let (rules, columns) = (&law.scope.rules, Columns::of(&law.scope, budget));
    let rows = rows(law, budget)?;
    let settings = Vec::from_iter(rows.iter().map(|row| &row.setting[..]));
    let mut interpreter = Interpreter::new(budget);
    let mut all = Vec::new();
    // Where several moves are best, the first or the last of them is likeliest to follow a rule.
    for is_last in [false, true] {
        for line in 0..rules.moves.len() {
            let Some(formula) = position(law, line, is_last, &rows, &columns, budget)? else {
                continue;
            };
            let mut is_best = |row: &Row| {
                interpreter.eval(&formula, &row.setting).is_ok_and(|chosen| {
                    let chosen =
                        if rules.state.len() > 1 { chosen.items().to_vec() } else { vec![chosen] };
                    row.moves.iter().any(|(.., to)| *to == chosen)
                })
            };
            all.push(Choice { fits: rows.iter().map(&mut is_best).collect(), formula });
        }
        if let Some(chosen) = choices::cover(&all)
            && let Some(position) = choices::join(&chosen, &settings, &columns, PROVABLE, budget)?
            && let Some(strategy) = Strategy::prove(law, &position, budget)
        {
            return Ok(Some(strategy));
        }
    }
    Ok(None)
}

fn rows(law: &Law, budget: &Budget) -> Result<Vec<Row>> {
    let (rules, mover) = (&law.scope.rules, law.scope.mover);
    let quantity = if law.quantity == Quantity::Length { law.quantity } else { Quantity::Outcome };
    let examples = Examples::new(&law.scope, quantity, Some(law), budget)?;
    let has_goal = |row: &&Example| quantity == Quantity::Length || row.value == Some(WIN.into());
    let mut sample = Vec::from_iter(examples.shown().iter().filter(has_goal));
    sample.sort_by_cached_key(|row| Reach::of(&row.setting).number);
    let smallest = sample.len().min(POSITIONS / 2);
    Rng::with_seed(1).shuffle(&mut sample[smallest..]);
    let mut tabulator = Tabulator::new(rules, quantity, Some(law), budget);
    let mut rows = Vec::new();
    for Example { setting, value } in sample.into_iter().take(POSITIONS) {
        let (mut moves, mut wins_at_once) = (Vec::new(), false);
        let mut turn = Turn::new(rules, setting, mover, MOVES, budget);
        if tabulator.interpreter.ending(rules, setting, mover)?.is_some() {
            continue;
        }
        turn.walk_bindings(&mut |Move { line, effect }, names| {
            wins_at_once |= matches!(effect, Effect::End(Outcome::Win, _));
            let Effect::Go { to, again, .. } = effect else { return Ok(true) };
            let next = rules.next_mover(mover, again);
            let wanted = match quantity {
                Quantity::Length => value.as_ref().map(|length| length - Fraction::ONE),
                _ => Some(
                    table::cell(if next == mover { Outcome::Win } else { Outcome::Lose }).into(),
                ),
            };
            if tabulator.value(&rules.setting_at(setting, &to), next)? == wanted {
                moves.push((line, names.to_vec(), to));
            }
            Ok(true)
        })?;
        if turn.is_whole && !wins_at_once && !moves.is_empty() {
            rows.push(Row { setting: setting.clone(), moves });
        }
    }
    Ok(rows)
}

/// Where a line leads, with a formula in place of each of its names.
fn position(
    law: &Law,
    line: usize,
    is_last: bool,
    rows: &[Row],
    columns: &Columns,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let names_in = |row: &Row| {
        let mut own = row.moves.iter().filter(|(at, ..)| *at == line);
        let (_, names, _) = if is_last { own.next_back() } else { own.next() }?;
        let numbers: Option<Vec<i64>> = names.iter().map(Value::to_i64).collect();
        Some((row.setting.clone(), numbers?))
    };
    let picked = Vec::from_iter(rows.iter().filter_map(names_in));
    let Some((_, first)) = picked.first() else { return Ok(None) };
    let mut formulas = Vec::new();
    for slot in 0..first.len() {
        let examples = Vec::from_iter(picked.iter().map(|(setting, names)| Example {
            setting: setting.clone(),
            value: Some(names[slot].into()),
        }));
        let data = columns.data(examples.iter(), budget)?;
        let Some(formula) = choices::short_formula(&data, columns, PROVABLE, budget)? else {
            return Ok(None);
        };
        formulas.push(formula);
    }
    let target = target(&law.scope.rules.moves[line].result);
    Ok(target
        .and_then(|target| target.with_locals(&formulas))
        .map(|target| target.map(&mut cancelled)))
}

/// `a - (a - b)` is `b`.
fn cancelled(term: Expr) -> Expr {
    if let ExprKind::Arith(ArithOp::Sub, whole, taken) = &term.kind
        && let ExprKind::Arith(ArithOp::Sub, same, left) = &taken.kind
        && whole == same
    {
        return Expr::clone(left);
    }
    term
}

/// The position that a result leads to, where it leads to one.
pub fn target(result: &MoveResult) -> Option<Expr> {
    match result {
        MoveResult::Go { position, .. } => Some(position.clone()),
        MoveResult::If { condition, then, otherwise } => match (target(then), target(otherwise)) {
            (Some(then), Some(otherwise)) => Some(Expr::choice(condition.clone(), then, otherwise)),
            (then, otherwise) => then.or(otherwise),
        },
        MoveResult::Split(_) | MoveResult::End(..) | MoveResult::Random { .. } => None,
    }
}
