//! The `claim` lines of the rules, which are judged before they are relied on.

use super::hunt::{Hunt, may_draw};
use super::settle;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::law::{Form, Law, Standing};
use crate::prove::Judgement;
use crate::rules::{Claim, Domain, Quantity, Scope, Slot, Value};

/// The laws that the rules claim, proved or at least unrefuted. A false claim is an error.
/// `asked` gives values to parameters that no law can range over.
pub fn claimed(asked: &Scope, budget: &Budget) -> Result<Vec<Law>> {
    let rules = &asked.rules;
    let mut laws = Vec::new();
    for claim in &rules.claims {
        let mut scope = Scope::new(rules);
        for (at, variable) in rules.variables.iter().enumerate() {
            if !variable.is_state
                && variable.domain != Domain::Int
                && (scope.slots[at] == Slot::Free || claim.mentions(at))
            {
                scope.slots[at] = asked.slots[at].clone();
            } else if claim.mentions(at) {
                scope.slots[at] = Slot::Free;
            }
        }
        let (quantity, form) = (claim.quantity(), Form::Formula(claim.clone()));
        let law = match settle(&scope, claim, &budget.share(2))?.judgement {
            Judgement::Proved(proof) => {
                Some(Law::new(&scope, quantity, form, Standing::Proved(proof)))
            }
            Judgement::Refuted(counterexample) => {
                return Err(false_claim(&scope, claim, &counterexample.setting));
            }
            Judgement::Unknown(_) if claim.when.is_some() => None,
            Judgement::Unknown(reason) => Hunt::test_claim(&scope, claim, reason, budget),
        };
        // Where there are draws, one claim leaves two outcomes open.
        laws.extend(law.filter(|_| quantity != Quantity::Outcome || !may_draw(rules)));
    }
    Ok(laws)
}

fn false_claim(scope: &Scope, claim: &Claim, setting: &[Value]) -> Error {
    let message = format!("the claim is false at {}", scope.rules.show_setting(setting));
    Error::new(ErrorKind::FalseClaim, message)
        .at(&claim.span)
        .help("`whowins law` without this line looks for the true one")
}
