//! What is to be proved, and its translation into formulas over a model.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::automata::{Formula, Linear, Machine, Numeration, Var};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::prove::symbolic::{Model, Piecewise, numeration_for};
use crate::rules::{Claim, Outcome, Quantity, Scope, Slot, Statement, Type};

/// A hypothesis, and the settings that it is about.
#[derive(Clone, Debug)]
pub struct Goal {
    pub scope: Scope,
    pub hypothesis: Hypothesis,
    /// Whether it is only about settings that satisfy the `given` lines.
    pub assumes_given: bool,
}

#[derive(Clone, Debug)]
pub enum Hypothesis {
    Claim(Claim),
    /// It reads the free variables, and gives the number, or 0 for `lose` and 1 for `win`.
    Machine(Arc<Machine>, Quantity),
}

pub enum Assertion {
    /// The mover has this outcome exactly where the formula holds.
    Iff(Outcome, Formula),
    Grundy(Piecewise),
    Length(Piecewise),
    /// A score or a payoff, whichever the rules have.
    Score(Piecewise),
}

/// A [`Goal`] in a model.
pub struct Translation {
    pub assertion: Assertion,
    /// Where the hypothesis's own expression fails.
    pub undefined: Formula,
    /// The legal settings that the goal is about.
    pub region: Formula,
    /// The legal settings for which a default, a `given` line or the `when` condition fails.
    pub region_fails: Formula,
}

/// What a claim is about: a name that it mentions is no longer at its default.
pub fn scope_of(scope: &Scope, claim: &Claim) -> Scope {
    let mut scope = scope.clone();
    for (at, slot) in scope.slots.iter_mut().enumerate() {
        if *slot == Slot::Default && claim.mentions(at) {
            *slot = Slot::Free;
        }
    }
    scope
}

impl Goal {
    pub fn new(scope: &Scope, hypothesis: Hypothesis) -> Self {
        let scope = match &hypothesis {
            Hypothesis::Claim(claim) => scope_of(scope, claim),
            Hypothesis::Machine(..) => scope.clone(),
        };
        Self { assumes_given: !scope.rules.given.is_empty(), scope, hypothesis }
    }

    pub fn quantity(&self) -> Quantity {
        match &self.hypothesis {
            Hypothesis::Claim(claim) => claim.quantity(),
            Hypothesis::Machine(_, quantity) => *quantity,
        }
    }

    pub fn numeration(&self) -> Numeration {
        match &self.hypothesis {
            Hypothesis::Claim(claim) => {
                numeration_for(&self.scope.rules, claim.when.iter().chain([claim.formula()]))
            }
            Hypothesis::Machine(machine, _) => machine.numeration(),
        }
    }

    pub fn read(&self, model: &mut Model) -> Result<Translation> {
        let (filled, default_fails) = model.fills(&self.scope.slots)?;
        let (mut region, mut region_fails) = (&model.legal & filled, &model.legal & default_fails);
        let given = self.scope.rules.given.iter().filter(|_| self.assumes_given);
        let when = match &self.hypothesis {
            Hypothesis::Claim(claim) => claim.when.as_ref(),
            Hypothesis::Machine(..) => None,
        };
        let (holds, fails) = model.all_hold(given.chain(when))?;
        region_fails = region_fails | (&region & fails);
        region = region & holds;
        let (assertion, undefined) = match &self.hypothesis {
            Hypothesis::Machine(machine, quantity) => self.run(machine, *quantity, model)?,
            Hypothesis::Claim(claim) => {
                let (value, fails) = model.value(claim.formula())?;
                let assertion = match claim.statement {
                    Statement::Iff(outcome, _) => Assertion::Iff(outcome, value.formula()?),
                    Statement::Grundy(_) => Assertion::Grundy(value.term()?),
                    Statement::Length(_) => Assertion::Length(value.term()?),
                    Statement::Value(Quantity::Score | Quantity::Payoff, ref formula)
                        if formula.ty == Type::Int =>
                    {
                        Assertion::Score(value.term()?)
                    }
                    Statement::Value(..) => {
                        return Err(Error::out_of_reach(
                            "chances and ratios are proved only by exhaustion",
                        ));
                    }
                };
                (assertion, fails)
            }
        };
        Ok(Translation { assertion, undefined, region, region_fails })
    }

    /// What the machine asserts, and where it is undefined: it reads no negative number.
    fn run(
        &self,
        machine: &Machine,
        quantity: Quantity,
        model: &mut Model,
    ) -> Result<(Assertion, Formula)> {
        let mut inputs: Vec<(Var, Linear)> = Vec::new();
        let mut defined = Vec::new();
        for (at, place) in self.scope.free().into_iter().zip(0..) {
            let term = model.variable(at).term()?;
            let number =
                term.as_number().ok_or(Error::out_of_reach("an automaton reads only integers"))?;
            let form = model.algebra().digits_of(number)?;
            defined.push(Formula::at_most(0, form.clone()));
            inputs.push((Var(place), form));
        }
        let gives = |output| Ok(machine.gives(output, model.budget())?.substitute(inputs.clone()));
        let outputs = BTreeSet::from_iter(machine.outputs().iter().copied());
        let value = || {
            let cases =
                outputs.iter().map(|&output| Ok((gives(output)?, Int::from(output).into())));
            cases.collect::<Result<Vec<_>>>().map(Piecewise::by_cases)
        };
        let assertion = match quantity {
            Quantity::Grundy => Assertion::Grundy(value()?),
            Quantity::Length => Assertion::Length(value()?),
            Quantity::Outcome if outputs.last() <= Some(&1) => {
                Assertion::Iff(Outcome::Lose, gives(0)?)
            }
            _ => {
                return Err(Error::out_of_reach("the automaton gives no value that can be proved"));
            }
        };
        Ok((assertion, !Formula::all(defined)))
    }
}
