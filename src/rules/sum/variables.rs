//! State variables that fall into groups which no rule links.

use super::summand::{Holder, Summand, part_rules, rewritten_line};
use crate::rules::{Expr, ExprKind, Loop, MoveLine, MoveResult, Rules, Variable, conjuncts};

/// Places in the position.
type Places = Vec<usize>;

/// A game for each group, if there are several.
pub fn summands(rules: &Rules) -> Option<Vec<Summand>> {
    let touched: Vec<Places> = rules.moves.iter().map(|line| touched(rules, line)).collect();
    // A move that reads and changes nothing belongs to no part.
    touched.iter().all(|places| !places.is_empty()).then_some(())?;
    let conditions: Vec<&Expr> = rules.conditions.iter().flat_map(conjuncts).collect();
    let of_bounds = rules.state_variables().enumerate().map(|(at, variable)| {
        let bounds = variable.low.iter().chain(&variable.high);
        bounds.flat_map(|bound| read(rules, bound)).chain([at]).collect()
    });
    let of_conditions = conditions.iter().map(|condition| read(rules, condition));
    let mut groups: Vec<Places> = Vec::new();
    for mut linked in of_bounds.chain(of_conditions).chain(touched.iter().cloned()) {
        let meets = |group: &mut Places| group.iter().any(|at| linked.contains(at));
        let joined: Places = groups.extract_if(.., meets).flatten().collect();
        linked.extend(joined);
        linked.sort_unstable();
        linked.dedup();
        groups.extend(Some(linked).filter(|group| !group.is_empty()));
    }
    groups.sort();
    (groups.len() > 1).then_some(())?;
    groups.into_iter().map(|group| summand(rules, group, &touched, &conditions)).collect()
}

fn read(rules: &Rules, expr: &Expr) -> Places {
    (0..rules.state.len()).filter(|&at| expr.mentions(rules.state[at])).collect()
}

/// The places that the line's moves read or change.
fn touched(rules: &Rules, line: &MoveLine) -> Places {
    let choices = line.loops.iter().map(|each| &each.list).chain(&line.guard);
    let mut places: Places = choices.flat_map(|expr| read(rules, expr)).collect();
    for result in line.result.branched().parts() {
        match result {
            MoveResult::If { condition, .. } => places.extend(read(rules, condition)),
            MoveResult::Go { position: Expr { kind: ExprKind::Tuple(fields), .. }, .. } => {
                for (at, field) in fields.iter().enumerate() {
                    if field.kind != ExprKind::Var(rules.state[at]) {
                        places.extend(read(rules, field).into_iter().chain([at]));
                    }
                }
            }
            _ => places.extend(0..rules.state.len()),
        }
    }
    places
}

fn summand(
    rules: &Rules,
    group: Places,
    touched: &[Places],
    conditions: &[&Expr],
) -> Option<Summand> {
    let is_kept = |at: &usize| {
        !rules.variables[*at].is_state || group.iter().any(|&place| rules.state[place] == *at)
    };
    let kept: Vec<usize> = (0..rules.variables.len()).filter(is_kept).collect();
    let renumbered = |expr: &Expr| {
        expr.clone().map(&mut |node| match node.kind {
            ExprKind::Var(at) => {
                Expr { kind: ExprKind::Var(kept.partition_point(|&k| k < at)), ..node }
            }
            _ => node,
        })
    };
    let variable = |&at: &usize| {
        let old = &rules.variables[at];
        Variable {
            low: old.low.as_ref().map(renumbered),
            high: old.high.as_ref().map(renumbered),
            item_condition: old.item_condition.as_ref().map(renumbered),
            // The state's default may read another part.
            default: old.default.as_ref().filter(|_| !old.is_state).map(renumbered),
            ..old.clone()
        }
    };
    let is_own = |condition: &&&Expr| read(rules, condition).iter().all(|at| group.contains(at));
    let conditions = conditions.iter().filter(is_own).map(|condition| renumbered(condition));
    let lines: Vec<usize> =
        (0..touched.len()).filter(|&line| group.contains(&touched[line][0])).collect();
    let own_line = |&line: &usize| {
        let line = &rules.moves[line];
        let own_loop = |each: &Loop| Loop { list: renumbered(&each.list), ..each.clone() };
        let loops = line.loops.iter().map(own_loop).collect();
        rewritten_line(line, loops, &|expr| Some(renumbered(expr)), &mut |to, again| {
            let ExprKind::Tuple(fields) = &to.kind else { return None };
            let mut own: Vec<Expr> = group.iter().map(|&at| renumbered(&fields[at])).collect();
            let position = if own.len() == 1 { own.remove(0) } else { Expr::tuple(own) };
            Some(MoveResult::Go { position, again, score: None })
        })
    };
    let moves = lines.iter().map(own_line).collect::<Option<_>>()?;
    let variables = kept.iter().map(variable).collect();
    let rules = part_rules(rules, variables, conditions.collect(), moves);
    Some(Summand { rules, variables: kept, lines, holder: Holder::Variables(group) })
}
