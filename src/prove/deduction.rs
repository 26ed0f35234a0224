//! Settles a claim by comparing it with a law that is already proved.

use std::sync::Arc;

use super::goal::{Assertion, Goal};
use super::induction::{check_region, how_decided};
use super::law::Law;
use super::proof::{Counterexample, Judgement, Proof};
use super::symbolic::Model;
use super::valuation::{Valuation, Values};
use crate::budget::Budget;
use crate::error::{Error, Result, abridged};
use crate::law::Form;
use crate::rules::{CompareOp, Outcome, Scope};

/// `within` is the goal's scope, or the same with more legal positions.
pub fn judge(known: &Law, goal: &Goal, within: &Scope, budget: &Budget) -> Result<Judgement> {
    let proof = known.proof().ok_or(Error::out_of_reach("the known law is only a conjecture"))?;
    if !Arc::ptr_eq(&known.scope.rules, &goal.scope.rules) || !known.is_for(within.mover) {
        return Err(Error::out_of_reach("the known law is about another game"));
    }
    Model::with(within, Valuation::numeration(known, goal.numeration()), budget, |model| {
        let truth = Valuation::read(model, known)?;
        let claim = goal.read(model)?;
        check_region(model, &claim)?;
        let mut drawn = false.into();
        let differs = match (&claim.assertion, &truth.values) {
            (Assertion::Iff(outcome, set), values) => {
                drawn = &claim.region & values.outcome(Outcome::Draw, model)?;
                set.differs_from(&values.outcome(*outcome, model)?)
            }
            (Assertion::Grundy(claimed), Values::Grundy(value))
            | (Assertion::Length(claimed), Values::Length(value))
            | (Assertion::Score(claimed), Values::Score(value)) => {
                model.algebra().compare(CompareOp::Ne, claimed, value)?
            }
            _ => return Err(Error::out_of_reach("the known law is about another value")),
        };
        if let Some(wrong) = model.witness(&(&claim.region & &truth.known & differs))? {
            let setting = model.setting(&wrong)?;
            return Ok(Judgement::Refuted(Counterexample { setting, is_smallest: false }));
        }
        if let Some(example) = model.example(&(&claim.region & !truth.known))? {
            return Err(Error::out_of_reach(format!("the known law says nothing of {example}")));
        }
        let has_no_draws = model.witness(&drawn)?.is_none();
        let mut lines = vec![format!("First, a wider law: {}.", in_brief(known))];
        lines.extend(proof.lines().iter().cloned());
        lines.push("The claim agrees with that law wherever it applies.".to_owned());
        lines.extend(how_decided(model));
        let deduced =
            Proof::new(proof.method(), lines).showing_end(proof.shows_end()).ranked_as(proof);
        Ok(Judgement::Proved(deduced.about(goal, has_no_draws)))
    })
}

fn in_brief(law: &Law) -> String {
    let claims = law.claim_texts();
    match &law.form {
        Form::Automaton(machine, _) => {
            format!("an automaton of {} states", machine.outputs().len())
        }
        Form::Period(period, _) if claims.is_empty() => {
            format!("a period of {}", period.cycle.len())
        }
        _ => format!("`{}`", abridged(&claims.join("` and `"), 160)),
    }
}
