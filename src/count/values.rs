//! The names `win`, `lose`, `draw` and `grundy`, as a law gives them.

use std::sync::Arc;

use crate::automata::{Formula, Machine, Numeration};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::law::{Form, Law, Period};
use crate::prove::symbolic::{Model, Symbol, Term, numeration_for};
use crate::prove::{Assertion, Reading, Rule, Subject};
use crate::rules::{Claim, CompareOp, Outcome, Quantity};
use crate::table::{DRAW, WIN};

pub struct Values {
    win: Formula,
    lose: Formula,
    grundy: Term,
    /// Where the law gives them.
    pub known: Formula,
}

/// The digits in which to read the law, where all else would be read in `otherwise`.
pub fn numeration(law: Option<&Law>, otherwise: Numeration) -> Numeration {
    let Some(law) = law else { return otherwise };
    if let Form::Automaton(machine, _) = &law.form {
        return machine.numeration();
    }
    let claims = law.form.claims().into_iter();
    let formulas = claims.flat_map(|claim| claim.when.iter().chain([claim.formula()]));
    match numeration_for(&law.scope.rules, formulas) {
        Numeration::BINARY => otherwise,
        own => own,
    }
}

impl Values {
    /// `quantity` is what is needed of them.
    pub fn read(model: &mut Model, law: Option<&Law>, quantity: Option<Quantity>) -> Result<Self> {
        let Some(law) = law else { return Self::of_grundy(model, 0.into(), true.into()) };
        let is_binary = model.decider.numeration() == Numeration::BINARY;
        match &law.form {
            Form::Period(period, _)
                if is_binary
                    && period.saltus == 0
                    && period.first >= 0
                    && law.scope.free() == [period.variable] =>
            {
                let coarse =
                    (law.quantity, quantity) == (Quantity::Grundy, Some(Quantity::Outcome));
                let period = if coarse { &period.map(|value| value.min(WIN)) } else { period };
                let machine = Arc::new(machine(period, model.budget())?);
                Self::of_machine(model, law, machine)
            }
            Form::Formula(claim) | Form::Period(_, Some(claim)) => {
                Self::of_claim(model, law, claim)
            }
            Form::WithDraws { lose, win } => {
                let (lose, win) =
                    (Self::of_claim(model, law, lose)?, Self::of_claim(model, law, win)?);
                Ok(Self { win: win.win, known: lose.known & win.known, ..lose })
            }
            Form::Automaton(machine, inputs) if law.scope.free() == *inputs => {
                Self::of_machine(model, law, Arc::clone(machine))
            }
            _ => Err(Error::out_of_reach("the law has no formula")),
        }
    }

    pub fn of_grundy(model: &mut Model, grundy: Term, known: Formula) -> Result<Self> {
        let lose = model.algebra().compare(CompareOp::Eq, &grundy, &0.into())?;
        Ok(Self { win: !&lose, lose, grundy, known })
    }

    fn of_claim(model: &mut Model, law: &Law, claim: &Claim) -> Result<Self> {
        Self::of_subject(
            model,
            &Subject { scope: law.scope.clone(), rule: Rule::Claim(claim.clone()) },
        )
    }

    /// The machine gives cells of a table, so for outcomes they may be draws.
    fn of_machine(model: &mut Model, law: &Law, machine: Arc<Machine>) -> Result<Self> {
        let rule = Rule::Machine(machine, Quantity::Grundy);
        let mut values = Self::of_subject(model, &Subject { scope: law.scope.clone(), rule })?;
        if law.quantity == Quantity::Outcome {
            let draw =
                model.algebra().compare(CompareOp::Eq, &values.grundy, &(DRAW as i32).into())?;
            values.win = values.win & !draw;
        }
        Ok(values)
    }

    fn of_subject(model: &mut Model, subject: &Subject) -> Result<Self> {
        let Reading { assertion, undefined, region, region_fails } = subject.read(model)?;
        let known = region & !undefined & !region_fails;
        match assertion {
            Assertion::Grundy(grundy) => Self::of_grundy(model, grundy, known),
            Assertion::Iff(outcome, holds) => {
                let lose = if outcome == Outcome::Lose { holds } else { !holds };
                Ok(Self { win: !&lose, lose, grundy: 0.into(), known })
            }
            Assertion::Length(_) => {
                Err(Error::out_of_reach("a law of lengths does not tell who wins"))
            }
        }
    }

    /// Lets queries use the names, in the order in which the rules list them. Returns `grundy`.
    pub fn name(&self, model: &mut Model) -> Term {
        for holds in [self.win.clone(), self.lose.clone(), !&self.win & !&self.lose] {
            model.name(Symbol::Bool(holds));
        }
        model.name(Symbol::Int(self.grundy.clone()));
        self.grundy.clone()
    }
}

/// A state is the number read so far, less whole periods once it is past the head.
/// Appending a digit keeps two such numbers past the head, and equal modulo the period.
fn machine(period: &Period, budget: &Budget) -> Result<Machine> {
    let (start, length) =
        (usize::try_from(period.preperiod()).unwrap_or(usize::MAX), period.cycle.len());
    budget.fits_items::<[u32; 16]>(start.saturating_add(length))?;
    let before = std::iter::repeat_n(&0, start - period.head.len());
    let outputs: Vec<u32> = before.chain(&period.head).chain(&period.cycle).copied().collect();
    let reduced = |n: usize| if n < start { n } else { start + (n - start) % length } as u32;
    let next: Vec<u32> = (0..2 * outputs.len()).map(reduced).collect();
    Machine::new(Numeration::BINARY, 1, &next, &outputs, budget)
}
