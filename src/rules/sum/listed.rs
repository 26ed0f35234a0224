//! The other way round: a game on one heap, as the game on a list of such heaps.

use std::sync::Arc;

use super::summand::{part_rules, rewritten_line};
use crate::rules::{
    Builtin, Declared, Expr, ExprKind, Loop, MoveLine, MoveResult, Pattern, Rules, Type, Variable,
};

/// The same variables, with a list in place of the heap. A move is made in any one item.
pub fn on_list(rules: &Rules) -> Option<Arc<Rules>> {
    let [heap] = rules.state[..] else { return None };
    let old = &rules.variables[heap];
    let is_plain = old.domain.ty() == Type::Int
        && rules.check_sums().is_ok()
        && rules.endings.is_empty()
        && !rules.conditions.iter().any(|condition| condition.mentions(heap));
    is_plain.then_some(())?;
    let declared = Declared::List(old.declared.clone().into());
    let list = Expr::new(ExprKind::Var(heap), Type::list(Type::Int));
    let item_condition = declared.condition(list.clone());
    let conditions = rules.conditions.iter().cloned().chain(item_condition.clone()).collect();
    let mut variables = rules.variables.clone();
    variables[heap] = Variable {
        domain: declared.domain(),
        declared,
        item_condition,
        low: None,
        high: None,
        default: None,
        ..old.clone()
    };
    let moves =
        rules.moves.iter().map(|line| in_any_item(line, heap, &list)).collect::<Option<_>>()?;
    Some(part_rules(rules, variables, conditions, moves))
}

/// The line with a new first loop, over the indices.
fn in_any_item(line: &MoveLine, heap: usize, list: &Expr) -> Option<MoveLine> {
    let index = Expr::new(ExprKind::Local(0), Type::Int);
    let item = list.clone().item(index.clone());
    let rewrite = |expr: &Expr| {
        let mut expr = expr.clone();
        put_item(&mut expr, heap, &item).map(|()| expr)
    };
    let mut loops = vec![Loop {
        pattern: Pattern::Slot(0),
        list: Expr::builtin(Builtin::Indices, [list.clone()]),
    }];
    for each in &line.loops {
        let mut pattern = each.pattern.clone();
        pattern.shift(1);
        loops.push(Loop { pattern, list: rewrite(&each.list)? });
    }
    rewritten_line(line, loops, &rewrite, &mut |to, again| {
        let position = Expr::builtin(Builtin::Set, [list.clone(), index.clone(), rewrite(to)?]);
        Some(MoveResult::Go { position, again, score: None })
    })
}

/// `None` if a definition reads the heap, since the index is not in its scope.
fn put_item(expr: &mut Expr, heap: usize, item: &Expr) -> Option<()> {
    match &mut expr.kind {
        ExprKind::Var(at) if *at == heap => {
            expr.kind = item.kind.clone();
            return Some(());
        }
        ExprKind::Call(function, _) if function.body.mentions(heap) => return None,
        ExprKind::Local(slot) => *slot += 1,
        ExprKind::Comprehension(inner) => {
            inner.loops.iter_mut().for_each(|each| each.pattern.shift(1))
        }
        _ => {}
    }
    expr.children_mut().into_iter().try_for_each(|child| put_item(child, heap, item))
}
