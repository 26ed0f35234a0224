//! The Sprague-Grundy theorem, for a list of independent heaps.

use std::sync::Arc;

use crate::error::abridged;
use crate::law::Form;
use crate::prove::law::Law;
use crate::prove::proof::Proof;
use crate::rules::{Builtin, Claim, Expr, ExprKind, Quantity, Scope, Slot, Statement, Sum};

impl Law {
    /// The Grundy value of the list, from a proved formula for one heap. `sum` is that of the
    /// scope's rules.
    pub fn of_heaps(scope: &Scope, sum: &Sum, heap: &Self) -> Option<Self> {
        let (rules, proof) = (&scope.rules, heap.proof()?);
        let is_about_an_item = Arc::ptr_eq(sum.item_rules()?, &heap.scope.rules)
            && heap.covers_scope(&sum.summands[0].scope(scope), Quantity::Grundy);
        (is_about_an_item && rules.has_grundy()).then_some(())?;
        let claim = match &heap.form {
            Form::Formula(claim) | Form::Period(_, Some(claim)) => claim.clone(),
            Form::Period(period, None) => period.claim(&heap.scope.rules, Quantity::Grundy)?,
            Form::WithDraws { .. } | Form::Recurrence(_) | Form::Automaton(..) => return None,
        };
        // The heap has the number of the list among the variables.
        let (list, formula) = (rules.state[0], claim.formula());
        if formula.contains(
            |kind| matches!(kind, ExprKind::Call(function, _) if function.body.mentions(list)),
        ) {
            return None;
        }
        let of_item = |item: Expr| {
            let put = &mut |expr: Expr| {
                if expr.kind == ExprKind::Var(list) { item.clone() } else { expr }
            };
            (formula.clone().map(put), None)
        };
        let values = match formula.kind == ExprKind::Var(list) {
            true => rules.variable(list),
            false => rules.variable(list).comprehension(of_item),
        };
        let total =
            Claim::new(rules, Statement::Grundy(Expr::builtin(Builtin::Nimsum, [values])), None);
        let mut lines = vec![
            format!(
                "Each move changes one item of `{}`, by rules that read only that item.",
                rules.variables[list].name
            ),
            format!("For one item, `{}`:", abridged(claim.text(), 160)),
        ];
        lines.extend(proof.lines().iter().cloned());
        lines.push(
            "By the Sprague-Grundy theorem, the list's value is the xor of its items'.".to_owned(),
        );
        let mut slots = heap.scope.slots.clone();
        slots[list] = Slot::Free;
        let proof = Proof::new("the Sprague-Grundy theorem", lines).showing_end(true);
        let scope = Scope { slots, ..scope.clone() };
        Some(Self::proved(&scope, Quantity::Grundy, Form::Formula(total), proof, Vec::new()))
    }
}
