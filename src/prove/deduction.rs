//! Settles a claim by comparing it with a law that is already proved.

use std::sync::Arc;

use super::assertion::{Assertion, Subject};
use super::induction::{check_region, how_decided};
use super::proof::Proof;
use super::{Counterexample, Judgement};
use crate::automata::Numeration;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::prove::symbolic::Model;
use crate::rules::{CompareOp, Scope};

/// `within` is the subject's scope, or the same with more legal positions.
pub fn judge(
    known: &Proof,
    subject: &Subject,
    within: &Scope,
    budget: &Budget,
) -> Result<Judgement> {
    let (scope, rules) = (&subject.scope, &subject.scope.rules);
    let fits = |law: &&Subject| {
        Arc::ptr_eq(&law.scope.rules, rules)
            && (law.scope.mover == scope.mover || !rules.traits.partisan)
    };
    let law = known
        .subject()
        .filter(fits)
        .ok_or(Error::out_of_reach("the known law is about another game"))?;
    let numeration =
        if law.numeration() == Numeration::BINARY { subject } else { law }.numeration();
    Model::with(within, numeration, budget, |model| {
        let (truth, claim) = (law.read(model)?, subject.read(model)?);
        check_region(model, &claim)?;
        let differs = match (&claim.assertion, &truth.assertion) {
            (Assertion::Iff(outcome, set), truth) => {
                set.differs_from(&truth.outcome(*outcome, model)?)
            }
            (Assertion::Grundy(claimed), Assertion::Grundy(value))
            | (Assertion::Length(claimed), Assertion::Length(value)) => {
                model.algebra().compare(CompareOp::Ne, claimed, value)?
            }
            _ => return Err(Error::out_of_reach("the known law is about another value")),
        };
        let covered = &truth.region & !&truth.region_fails & !&truth.undefined;
        if let Some(wrong) = model.decider.witness(&(&claim.region & &covered & &differs))? {
            let setting = model.setting(&wrong)?;
            return Ok(Judgement::Refuted(Counterexample { setting, is_smallest: false }));
        }
        let breaches = &claim.region & (!covered | differs);
        if let Some(example) = model.example(&breaches)? {
            return Err(Error::out_of_reach(format!("the known law says nothing of {example}")));
        }
        let mut lines = vec![format!("First, a wider law: {}.", law.text())];
        lines.extend(known.lines().iter().cloned());
        lines.push("The claim agrees with that law wherever it applies.".to_owned());
        lines.extend(how_decided(model));
        Ok(Judgement::Proved(Proof::new(known.method(), lines).about(subject.clone())))
    })
}
