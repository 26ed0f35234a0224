//! The `claim` lines of the rules, which are judged before they are relied on.

use super::settle;
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::prove::{Judgement, Law, conjecture};
use crate::rules::{Claim, Domain, Scope, Slot, Value};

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
        let law = match settle(&scope, claim, &budget.share(2))?.judgement {
            Judgement::Proved(proof) => Law::of_claim(&proof),
            Judgement::Refuted(counterexample) => {
                return Err(false_claim(&scope, claim, &counterexample.setting));
            }
            Judgement::Unknown(_) if claim.when.is_some() => None,
            Judgement::Unknown(reason) => conjecture::test_claim(&scope, claim, reason, budget),
        };
        laws.extend(law);
    }
    Ok(laws)
}

fn false_claim(scope: &Scope, claim: &Claim, setting: &[Value]) -> Error {
    let message = format!("the claim is false at {}", scope.rules.show_setting(setting));
    Error::new(ErrorKind::FalseClaim, message)
        .at(&claim.span)
        .help("without this line the true law can be sought")
        .advise(Advice::FindLaw)
}
