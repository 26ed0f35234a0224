//! Joins formulas that are each right for some examples into one, by guessing when each applies.

use super::columns::Columns;
use super::formula::{Data, Effort, Guesser, Vocabulary};
use super::formulas::QUICK_ROUNDS;
use crate::budget::Budget;
use crate::error::Result;
use crate::prove::conjecture::Example;
use crate::rules::{Expr, Interpreter, Value};

pub const MOST_CHOICES: usize = 5;
/// The vocabularies for what is to be proved, and for a conjecture.
pub const PROVABLE: &[Vocabulary] = &[Vocabulary::Linear, Vocabulary::Binary, Vocabulary::Golden];
pub const ANY: &[Vocabulary] = &[Vocabulary::Linear, Vocabulary::Nonlinear, Vocabulary::Binary];

#[derive(Clone)]
pub struct Choice {
    pub formula: Expr,
    /// For each example, whether the formula is right there.
    pub fits: Vec<bool>,
}

impl Choice {
    /// How many of the examples that are still open it explains.
    pub fn gain(&self, open: &[bool]) -> usize {
        self.fits.iter().zip(open).filter(|(fits, open)| **fits && **open).count()
    }

    pub fn close(&self, open: &mut [bool]) {
        open.iter_mut().zip(&self.fits).for_each(|(open, fits)| *open &= !fits);
    }
}

/// A few of the choices that explain all examples, the widest first. The earlier wins a tie.
pub fn cover(choices: &[Choice]) -> Option<Vec<Choice>> {
    let (mut open, mut chosen) = (vec![true; choices.first()?.fits.len()], Vec::new());
    while open.contains(&true) {
        let best = choices.iter().rev().max_by_key(|choice| choice.gain(&open))?;
        if best.gain(&open) == 0 || chosen.len() == MOST_CHOICES {
            return None;
        }
        best.close(&mut open);
        chosen.push(best.clone());
    }
    Some(chosen)
}

/// A chain of `if`s over a [`cover`], which ends in its widest choice. A test is free to go either
/// way where a later choice is right too.
pub fn join(
    chosen: &[Choice],
    settings: &[&[Value]],
    columns: &Columns,
    vocabularies: &[Vocabulary],
    budget: &Budget,
) -> Result<Option<Expr>> {
    let Some((widest, _)) = chosen.split_first() else { return Ok(None) };
    let (mut open, mut cases) = (Vec::from_iter(0..settings.len()), Vec::new());
    let mut interpreter = Interpreter::new(budget);
    for (at, choice) in chosen.iter().enumerate().skip(1).rev() {
        let is_needed = |row: usize| chosen[..at].iter().all(|later| !later.fits[row]);
        if !open.iter().any(|&row| is_needed(row)) {
            continue;
        }
        let telling = open.iter().filter(|&&row| is_needed(row) || !choice.fits[row]);
        let examples = Vec::from_iter(telling.map(|&row| Example {
            setting: settings[row].to_vec(),
            value: Some(u8::from(choice.fits[row]).into()),
        }));
        let data = Data { is_condition: true, ..columns.data(examples.iter(), budget)? };
        let Some(test) = short_formula(&data, columns, vocabularies, budget)? else {
            return Ok(None);
        };
        open.retain(|&row| {
            !interpreter.eval(&test, settings[row]).is_ok_and(|holds| holds.is_true())
        });
        cases.push((test, choice.formula.clone()));
    }
    let wrap = |rest, (test, formula)| Expr::choice(test, formula, rest);
    Ok(Some(cases.into_iter().rev().fold(widest.formula.clone(), wrap)))
}

/// The first formula that a quick search finds for the table.
pub fn short_formula(
    data: &Data,
    columns: &Columns,
    vocabularies: &[Vocabulary],
    budget: &Budget,
) -> Result<Option<Expr>> {
    if data.points.is_empty() {
        return Ok(None);
    }
    let guesser = Guesser::new(data);
    for effort in &Effort::ROUNDS[..QUICK_ROUNDS] {
        for &vocabulary in vocabularies {
            if let Some(found) = guesser.clone().guess(vocabulary, *effort, budget)? {
                return Ok(Some(found.term.expr(&|at| columns.expressions[at].clone())));
            }
        }
    }
    Ok(None)
}
