//! Proves a claim case by case, where it branches on the parameters and each branch has a divisor
//! of its own. No move changes a parameter, so each case is a game in itself.

use super::goal::{Goal, Hypothesis};
use super::proof::{Judgement, Proof};
use crate::rules::{Claim, Expr, ExprKind, Rules, Type};

/// `None` if the goal has no such cases. `judge` gets each of them.
pub fn judge(goal: &Goal, judge: &dyn Fn(&Goal) -> Judgement) -> Option<Judgement> {
    let Hypothesis::Claim(claim) = &goal.hypothesis else { return None };
    let rules = &goal.scope.rules;
    let test = first_test(rules, claim.formula())?;
    let case = |truth: bool| {
        let mut statement = claim.statement.clone();
        let settle = &mut |part: Expr| if part == *test { Expr::bool(truth) } else { part };
        *statement.formula_mut() = claim.formula().clone().map(settle);
        let narrowing = if truth { test.clone() } else { !test.clone() };
        let when = Expr::all(claim.when.iter().cloned().chain([narrowing]));
        let hypothesis = Hypothesis::Claim(Claim::new(rules, statement, Some(when)));
        judge(&Goal { hypothesis, ..goal.clone() })
    };
    Some(case(true).and_then(|first| {
        case(false).and_then(|second| {
            let mut lines = vec![format!("The case {}:", rules.print(test))];
            lines.extend(first.lines().iter().cloned());
            lines.push("The other case:".to_owned());
            lines.extend(second.lines().iter().cloned());
            let proof = Proof::new(first.method(), lines)
                .showing_end(first.shows_end() && second.shows_end())
                .about(goal, first.gives_values() && second.gives_values());
            Judgement::Proved(proof.within(&first).within(&second))
        })
    }))
}

/// The outermost condition on parameters alone, if the formula divides by a parameter.
fn first_test<'a>(rules: &Rules, formula: &'a Expr) -> Option<&'a Expr> {
    let varies = |expr: &Expr| expr.contains(|kind| matches!(kind, ExprKind::Var(_)));
    let is_parameter = |at: &usize| !rules.variables[*at].is_state;
    let mut found = None;
    formula.walk(&mut |part| {
        let is_open =
            || part.contains(|kind| matches!(kind, ExprKind::Local(_) | ExprKind::Recurse(_)));
        if found.is_none()
            && part.ty == Type::Bool
            && varies(part)
            && !is_open()
            && part.inputs(0).is_some_and(|inputs| inputs.iter().all(is_parameter))
        {
            found = Some(part);
        }
    });
    found.filter(|_| {
        formula.contains(
            |kind| matches!(kind, ExprKind::Arith(op, _, by) if op.divides() && varies(by)),
        )
    })
}
