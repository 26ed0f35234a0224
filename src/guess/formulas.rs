//! Guesses formulas for a scope's examples, and guesses again after each refutation.

use super::columns::Columns;
use super::formula::{Data, Effort, Guesser, Priced, Vocabulary};
use super::miss::{Found, Miss};
use super::smooth;
use super::verifier::{Verdict, Verifier};
use crate::budget::Budget;
use crate::error::Result;
use crate::law::Form;
use crate::parallel;
use crate::rules::{Claim, Outcome, Quantity, Rules, Statement};
use crate::table::{self, DRAW};

/// How often one round guesses.
const ATTEMPTS: usize = 3;
/// The rounds of [`Effort::ROUNDS`] that are quick. The later ones use a larger table.
pub const QUICK_ROUNDS: usize = 2;
/// Where laws can be proved, these rounds fall back on operations that the prover cannot decide.
const NONLINEAR_ROUNDS: [usize; 2] = [1, 2];

/// Runs one of [`Effort::ROUNDS`].
pub fn guess(verifier: &mut Verifier, round: usize, budget: &Budget) -> Found {
    let columns = Columns::of(&verifier.scope, budget);
    if round >= QUICK_ROUNDS && verifier.examples(budget)?.level() == 0 {
        verifier.enlarge(budget)?;
    }
    'attempts: for _ in 0..ATTEMPTS {
        for form in candidates(verifier, &columns, round, budget)? {
            let examples = verifier.examples(budget)?;
            let critical = smooth::critical(&form, &verifier.scope, examples.shown(), budget);
            match verifier.verify(form, usize::MAX, critical, budget)? {
                Verdict::Proved(law) => return Ok(*law),
                Verdict::MoreExamples => continue 'attempts,
                Verdict::Nothing if verifier.is_settled() => break,
                Verdict::Nothing => {}
            }
        }
        break;
    }
    let extent = verifier.examples(budget)?.extent();
    Err(verifier.miss(Miss::NoFormula(extent)))
}

/// The laws that fit the examples, the shortest first.
fn candidates(
    verifier: &mut Verifier,
    columns: &Columns,
    round: usize,
    budget: &Budget,
) -> Result<Vec<Form>, Miss> {
    let examples = verifier.examples(budget)?;
    let rows = examples.shown().iter().chain(verifier.counterexamples());
    if rows.clone().any(|row| row.value.as_ref().is_none_or(|value| !value.is_int())) {
        return Err(Miss::NoValue);
    }
    let data = columns.data(rows, budget)?;
    if data.points.is_empty() {
        return Ok(Vec::new());
    }
    let rules = &verifier.scope.rules;
    let claims = |data: &Data, statement: &dyn Fn(_) -> Statement| -> Result<Vec<Claim>> {
        let found = shortest(data, rules, round, verifier.obstacle.is_none(), budget)?;
        let formulas =
            found.iter().map(|each| each.term.expr(&|at| columns.expressions[at].clone()));
        Ok(formulas.map(|formula| Claim::new(rules, statement(formula), None)).collect())
    };
    let claims_of = |outcome| {
        let mut data = Data { is_condition: true, ..data.clone() };
        let cell = i64::from(table::cell(outcome));
        data.values.iter_mut().for_each(|value| *value = (*value == cell).into());
        claims(&data, &|condition| Statement::Iff(outcome, condition))
    };
    let firsts = match verifier.quantity {
        Quantity::Outcome => claims_of(Outcome::Lose)?,
        Quantity::Scores => return Err(Miss::NotApplicable),
        quantity => claims(&data, &|formula| Statement::of(quantity, formula))?,
    };
    // Endless play is a draw that no line of the rules announces.
    let has_draws = verifier.quantity == Quantity::Outcome
        && (rules.traits.scored || rules.can_draw() || data.values.contains(&DRAW.into()));
    if firsts.is_empty() || !has_draws {
        return Ok(firsts.into_iter().map(Form::Formula).collect());
    }
    let pairs = firsts.into_iter().zip(claims_of(Outcome::Win)?);
    Ok(pairs.map(|(lose, win)| Form::WithDraws { lose, win }).collect())
}

/// The shortest formula in each vocabulary, those that the prover may decide first.
fn shortest(
    data: &Data,
    rules: &Rules,
    round: usize,
    is_provable: bool,
    budget: &Budget,
) -> Result<Vec<Priced>> {
    let guesser = Guesser::new(data);
    let guess = |vocabularies: &[Vocabulary]| -> Result<Vec<Priced>> {
        let guess = |vocabulary| guesser.clone().guess(vocabulary, Effort::ROUNDS[round], budget);
        let found =
            parallel::map(vocabularies.to_vec(), guess).into_iter().filter_map(Result::transpose);
        let mut found = found.collect::<Result<Vec<_>>>()?;
        found.sort_by_key(|priced| priced.cost);
        Ok(found)
    };
    use Vocabulary::*;
    let unprovable: &[_] =
        if Vocabulary::are_primes_likely(rules) { &[Primes, Nonlinear] } else { &[Nonlinear] };
    if !is_provable {
        return guess(&[&[Linear, Binary, Golden], unprovable].concat());
    }
    let mut found = guess(&[Linear, Golden, Binary])?;
    // Two divisors may say briefly what one says plainly, and they are far harder to prove.
    if found.first().is_some_and(|shortest| shortest.term.has_two_divisors()) {
        found.splice(0..0, guess(&[Flat])?);
    }
    if found.is_empty() && NONLINEAR_ROUNDS.contains(&round) {
        guess(unprovable)
    } else {
        Ok(found)
    }
}
