//! Turns a proposed form into a proved law, by proving everything that the form says.

use std::sync::Arc;

use super::exhaustion::Exhaustion;
use super::goal::{Goal, Hypothesis};
use super::law::Law;
use super::proof::{Judgement, Proof};
use super::prover::Prover;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::law::{Form, Period};
use crate::rules::{Claim, Interpreter, Outcome, Quantity, Scope, Statement, Value};
use crate::table::{DRAW, ILLEGAL};

/// A way to prove a claim.
#[derive(Clone, Copy)]
pub enum By<'a> {
    Induction,
    /// For a partisan game on a list: induction together with this claim for the other player's
    /// turns, which becomes the new law's support.
    BothTurns(&'a Claim),
    /// From a proved law of the same rules, in any scope. It becomes the new law's support.
    Deduction(&'a Law),
    /// By a search of every setting, for as long as the budget lasts.
    Exhaustion,
}

impl Prover {
    /// The law that the form gives the quantity throughout the prover's scope.
    pub fn establish(
        &self,
        quantity: Quantity,
        form: Form,
        by: By<'_>,
        budget: &Budget,
    ) -> Judgement<Law> {
        match obligations(self.scope(), quantity, &form, budget) {
            Ok(hypotheses) => self.discharge(&hypotheses, form.has_draws(quantity), by, budget),
            Err(error) => Judgement::Unknown(error.message().to_owned()),
        }
        .and_then(|proof| {
            let support = match by {
                By::Deduction(known) => Some(known.clone()),
                By::BothTurns(claim) => self.other_turn(claim, &proof),
                By::Induction | By::Exhaustion => None,
            };
            Judgement::Proved(Law::proved(
                self.scope(),
                quantity,
                form,
                proof,
                Vec::from_iter(support),
            ))
        })
    }

    /// The law for the other player's turns, which the induction has proved along with its own.
    fn other_turn(&self, claim: &Claim, proof: &Proof) -> Option<Law> {
        let scope = Scope { mover: self.scope().mover.other(), ..self.scope().clone() };
        let lines =
            vec!["It is proved together with the law for the other player's turns.".to_owned()];
        let own = Proof::new(proof.method(), lines).showing_end(true).within(proof);
        let is_proved = scope.has_free_list() && scope.rules.has_two_turns();
        is_proved.then(|| {
            Law::proved(&scope, claim.quantity(), Form::Formula(claim.clone()), own, Vec::new())
        })
    }

    /// Proves each hypothesis, and gives the proof of the first. Unless they describe draws
    /// between them, one about an outcome must also leave all other positions to the opposite one.
    fn discharge(
        &self,
        hypotheses: &[Hypothesis],
        has_draws: bool,
        by: By<'_>,
        budget: &Budget,
    ) -> Judgement {
        let Some((first, others)) = hypotheses.split_first() else {
            return Judgement::Unknown("the period is too long for the prover".to_owned());
        };
        self.judge_by(first, by, budget).and_then(|proof| {
            let complement = match first {
                _ if has_draws || proof.gives_values() => None,
                Hypothesis::Claim(claim) => Some(Hypothesis::Claim(complement(claim))),
                Hypothesis::Machine(..) => {
                    return Judgement::Unknown("the automaton does not tell draws".to_owned());
                }
            };
            others.iter().chain(&complement).fold(Judgement::Proved(proof), |so_far, hypothesis| {
                so_far.and_then(|proof| {
                    self.judge_by(hypothesis, by, budget)
                        .and_then(|next| Judgement::Proved(proof.within(&next)))
                })
            })
        })
    }

    fn judge_by(&self, hypothesis: &Hypothesis, by: By<'_>, budget: &Budget) -> Judgement {
        let goal = Goal::new(self.scope(), hypothesis.clone());
        match (by, hypothesis) {
            (By::Induction, _) => self.by_induction(&goal, None, budget),
            (By::BothTurns(other), _) => self.by_induction(&goal, Some(other), budget),
            (By::Deduction(known), _) => Self::by_deduction(known, &goal, budget),
            (By::Exhaustion, Hypothesis::Claim(claim)) => {
                match Exhaustion::new(self.scope(), claim).advance(usize::MAX, budget) {
                    Ok(Some(judgement)) => judgement,
                    Ok(None) => Judgement::Unknown("there are too many positions".to_owned()),
                    Err(error) => Judgement::Unknown(error.message().to_owned()),
                }
            }
            (By::Exhaustion, Hypothesis::Machine(..)) => {
                Judgement::Unknown("an automaton is not checked by search".to_owned())
            }
        }
    }
}

impl Law {
    /// The same law in another form, if that is proved to give the same values.
    /// It keeps its proof and its support.
    pub fn restated(&self, form: Form, budget: &Budget) -> Option<Self> {
        let (scope, quantity) = (&self.scope, self.quantity);
        let mut proof = self.proof()?.clone();
        let unproved = match (&self.form, &form) {
            (Form::Period(old, _), Form::Period(new, None)) if old == new => None,
            (Form::Period(old, _), Form::Period(new, Some(claim)))
                if old == new && claim.when.is_none() =>
            {
                Some(Form::Formula(claim.clone()))
            }
            _ => Some(form.clone()),
        };
        if let Some(unproved) = unproved {
            let judgement =
                Prover::new(scope).establish(quantity, unproved, By::Deduction(self), budget);
            proof = proof.within(judgement.proved()?.proof()?);
        }
        Some(Self::proved(scope, quantity, form, proof, self.support().to_vec()))
    }
}

/// What must hold for the form to be right, apart from its having no further draws.
fn obligations(
    scope: &Scope,
    quantity: Quantity,
    form: &Form,
    budget: &Budget,
) -> Result<Vec<Hypothesis>> {
    let mut claims: Vec<Claim> = form.claims().into_iter().cloned().collect();
    let is_well_formed = match form {
        Form::Formula(_) => true,
        Form::WithDraws { lose, win } => {
            matches!(lose.statement, Statement::Iff(Outcome::Lose, _))
                && matches!(win.statement, Statement::Iff(Outcome::Win, _))
        }
        Form::Period(period, claim) => {
            let own = period.claims(&scope.rules, quantity);
            if own.is_empty() {
                return Ok(Vec::new());
            }
            claims.retain(|claim| own.iter().all(|own| own.statement != claim.statement));
            claims.splice(0..0, own);
            claim.as_ref().is_none_or(|claim| claim.when.is_none() && !form.has_draws(quantity))
                && is_defined_throughout(period, scope, quantity, budget)?
        }
        Form::Automaton(machine, inputs) if *inputs == scope.free() => {
            return Ok(vec![Hypothesis::Machine(Arc::clone(machine), quantity)]);
        }
        Form::Automaton(..) | Form::Recurrence(_) => false,
    };
    let may_narrow = matches!(form, Form::Formula(_));
    let fits = |claim: &Claim| claim.quantity() == quantity && (may_narrow || claim.when.is_none());
    if !is_well_formed || !claims.iter().all(fits) {
        return Err(Error::out_of_reach("the prover does not check a law of this form"));
    }
    Ok(claims.into_iter().map(Hypothesis::Claim).collect())
}

/// Whether the period has a value for every setting of the scope, so that it says just what its
/// claims say.
fn is_defined_throughout(
    period: &Period,
    scope: &Scope,
    quantity: Quantity,
    budget: &Budget,
) -> Result<bool> {
    let largest = if quantity == Quantity::Outcome { DRAW } else { ILLEGAL - 1 };
    if scope.free() != [period.variable]
        || period.cells().any(|cell| cell > largest)
        || quantity == Quantity::Outcome && period.saltus != 0
    {
        return Ok(false);
    }
    let Some(low) = &scope.rules.variables[period.variable].low else { return Ok(false) };
    let mut interpreter = Interpreter::new(budget);
    let earlier = scope.rules.fill(&scope.slots[..period.variable], &[], &mut interpreter)?;
    Ok(interpreter.eval(low, &earlier)? >= Value::from(period.first))
}

/// For `lose iff C`, the claim `win iff not C`, and the reverse. Other claims need none.
fn complement(claim: &Claim) -> Claim {
    let Statement::Iff(outcome, condition) = &claim.statement else { return claim.clone() };
    Claim { statement: Statement::Iff(outcome.opposite(), !condition.clone()), ..claim.clone() }
}
