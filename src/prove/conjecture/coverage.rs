//! Tests say nothing of a line of the rules that never applied in them.
//!
//! On integers the thresholds lead the tests to each line. A condition on a list can be too rare for
//! that, such as one that compares products of items.

use crate::budget::Budget;
use crate::error::{Result, Span};
use crate::exact::Rng;
use crate::rules::{Effect, ExprKind, Interpreter, Scope, Value};

/// The positions that are looked at before a line counts as unused, and the most in one game.
const POSITIONS: usize = 60_000;
const LONGEST_GAME: usize = 200;

/// A move or an end line that did not apply in random games from these starts, each given by its
/// free values.
pub fn unused_line<'a>(
    scope: &'a Scope,
    starts: &[&Vec<Value>],
    budget: &Budget,
) -> Result<Option<&'a Span>> {
    let rules = &scope.rules;
    let (interpreter, random) = (&mut Interpreter::new(budget), &mut Rng::with_seed(1));
    let mut moves = Vec::from_iter(0..rules.moves.len());
    let mut endings = Vec::from_iter(rules.endings.iter().map(|ending| &ending.condition));
    let mut positions = 0;
    for free in starts.iter().cycle() {
        if positions > POSITIONS || moves.is_empty() && endings.is_empty() {
            break;
        }
        let (mut setting, mut mover) = (scope.setting(free, interpreter)?, scope.mover);
        for _ in 0..LONGEST_GAME {
            positions += 1;
            // A search may have stopped early, before a position in which the rules fail.
            if interpreter.ending(rules, &setting, mover).is_ok_and(|ending| ending.is_some()) {
                endings.retain(|condition| {
                    let holds = interpreter.eval_with(condition, &setting, mover, &[]);
                    !holds.is_ok_and(|holds| holds.is_true())
                });
                break;
            }
            let options = interpreter.moves(rules, &setting, mover).unwrap_or_default();
            moves.retain(|&line| options.iter().all(|option| option.line != line));
            let Some(effect) = random.choice(options).map(|option| option.effect) else { break };
            let Some(next) = random.choice(effect.pieces()) else { break };
            setting = rules.setting_at(&setting, next);
            mover = rules.next_mover(mover, matches!(effect, Effect::Go { again: true, .. }));
        }
    }
    budget.check()?;
    let moves = moves.into_iter().map(|line| &rules.moves[line].span);
    Ok(moves.chain(endings.into_iter().map(|condition| &condition.span)).next())
}

/// The free values of starts that hold a list which the rules spell out: alone, twice, and beside one
/// of its own items. The other free values are those of `usual`.
pub fn with_written_lists(scope: &Scope, usual: &[Value]) -> Vec<Vec<Value>> {
    let mut starts = Vec::new();
    for expr in scope.rules.expressions() {
        expr.walk(&mut |part| {
            let ExprKind::Const(Value::List(items)) = &part.kind else { return };
            let (Some(first), Some(last)) = (items.first_chunk::<1>(), items.last_chunk::<1>())
            else {
                return;
            };
            for (place, at) in scope.free().into_iter().enumerate() {
                if scope.rules.variable(at).ty == part.ty {
                    let lists = [[&items[..], &[]], [items, items], [first, items], [items, last]];
                    starts.extend(lists.map(|pieces| {
                        let mut free = usual.to_vec();
                        free[place] = Value::list(pieces.concat());
                        free
                    }));
                }
            }
        });
    }
    starts
}
