//! Guesses laws over lists, strings and grids of any size.
//!
//! A position's variables give a few lists of integers (`sources`). `steps` make further lists of
//! those, and `folds` make numbers. The cheapest thousands of such numbers (`features`) are the
//! columns of a table, in which the search for formulas over integers does the rest (`fit`).

mod column;
mod features;
mod fit;
mod folds;
mod grammar;
mod invariance;
mod operands;
mod sources;
mod steps;
pub mod strings;
pub mod sums;
#[cfg(test)]
mod tests;

use fit::Fit;
pub use fit::Round;

use super::miss::{Found, Miss};
use super::verifier::{Critical, Verdict, Verifier};
use crate::budget::Budget;
use crate::exact::{Fraction, Int};
use crate::law::Form;
use crate::parallel;
use crate::rules::{Claim, Outcome, Quantity, Scope, Statement};
use crate::table::DRAW;

/// How often one round guesses.
const ATTEMPTS: usize = 3;

pub fn guess(verifier: &mut Verifier, round: Round, budget: &Budget) -> Found {
    if round.is_provable && verifier.obstacle.is_some() {
        return Err(Miss::NotApplicable);
    }
    for _ in 0..ATTEMPTS {
        let Some(form) = candidate(verifier, round, budget)? else { break };
        if round.is_provable && verifier.scope.rules.has_two_turns() {
            let scope = Scope { mover: verifier.scope.mover.other(), ..verifier.scope.clone() };
            let other = &mut Verifier::unprovable(scope, verifier.quantity, None, false);
            if let Some(Form::Formula(claim)) = candidate(other, round, budget)? {
                verifier.other_turn = Some(claim);
            }
        }
        match verifier.verify(form, usize::MAX, Critical::default(), budget)? {
            Verdict::Proved(law) => return Ok(*law),
            Verdict::MoreExamples => {}
            Verdict::Nothing => break,
        }
    }
    let extent = verifier.examples(budget)?.extent();
    Err(verifier.miss(Miss::NoFormula(extent)))
}

/// A law that fits the examples.
fn candidate(verifier: &mut Verifier, round: Round, budget: &Budget) -> Result<Option<Form>, Miss> {
    let examples = verifier.examples(budget)?;
    let rows = &Vec::from_iter(examples.shown().iter().chain(verifier.counterexamples()));
    if !rows.iter().all(|row| row.value.as_ref().is_some_and(Fraction::is_int)) {
        return Err(Miss::NoValue);
    }
    let (scope, quantity) = (&verifier.scope, verifier.quantity);
    let rules = &scope.rules;
    let refuting = verifier.counterexamples().len();
    let claim = |outcome: Option<Outcome>| -> Result<Option<Claim>, Miss> {
        let formula = Fit { scope, quantity, outcome, rows, refuting }.formula(round, budget)?;
        let statement = formula.map(|formula| match (outcome, quantity) {
            (Some(outcome), _) => Statement::Iff(outcome, formula),
            (None, Quantity::Grundy) => Statement::Grundy(formula),
            (None, Quantity::Length) => Statement::Length(formula),
            (None, _) => Statement::Value(quantity, formula),
        });
        Ok(statement.map(|statement| Claim::new(rules, statement, None)))
    };
    if quantity != Quantity::Outcome {
        return Ok(claim(None)?.map(Form::Formula));
    }
    // Endless play is a draw that no line of the rules announces.
    let drawn = Some(Fraction::from(Int::from(DRAW)));
    if !rules.traits.scored && !rules.can_draw() && rows.iter().all(|row| row.value != drawn) {
        return Ok(claim(Some(Outcome::Lose))?.map(Form::Formula));
    }
    let (lose, win) = parallel::join(|| claim(Some(Outcome::Lose)), || claim(Some(Outcome::Win)));
    Ok(lose?.zip(win?).map(|(lose, win)| Form::WithDraws { lose, win }))
}
