//! Each form of law as one term.

use std::sync::Arc;

use super::scalar::{Frame, Op, Range, Term, Terms, Translator};
use crate::automata::Machine;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::format::residue;
use crate::exact::recurrence::Recurrence;
use crate::exact::{Fraction, Int};
use crate::law::{Form, Law, Period, Sequence};
use crate::rules::{ArithOp, Claim, CompareOp, Outcome, Quantity, Statement};
use crate::table::{self, ILLEGAL};

/// A period whose claim is longer than this reads better as a table.
const SHORT_CLAIM: usize = 80;
/// The most terms of a recurrence that are written out.
const MOST_TERMS: usize = 10_000;

/// What [`Op::Routine`] stands for.
#[derive(Clone, Debug)]
pub enum Routine {
    /// With the value to return in each state.
    Machine { machine: Arc<Machine>, inputs: usize, outputs: Vec<Int> },
    /// With a modulus, the coefficients and the initial terms are residues.
    Recurrence(Recurrence, Option<Int>),
}

/// A law's value. An outcome is a boolean, true for a win, or where there are draws -1, 0 or 1.
pub struct Formula {
    pub term: Term,
    pub routine: Option<Routine>,
}

/// The claims that a law is exported by, unless a table or a routine serves better.
pub fn claims(form: &Form) -> Option<Vec<&Claim>> {
    match form {
        Form::Period(_, Some(claim)) if claim.span.text().len() > SHORT_CLAIM => None,
        Form::Recurrence(Sequence { claim: Some(claim), .. }) if claim.when.is_some() => None,
        _ => Some(form.claims()).filter(|claims| !claims.is_empty()),
    }
}

/// How the terms of a recurrence are to be had.
#[derive(Clone, Copy, Default)]
pub struct Arithmetic<'a> {
    pub modulus: Option<&'a Int>,
    /// Whether the target has integers and fractions of any size.
    pub is_exact: bool,
}

impl Formula {
    /// Whatever the law asks of its arguments is added to the translator's legality.
    pub fn new(
        law: &Law,
        quantity: Quantity,
        arithmetic: Arithmetic,
        translator: &mut Translator,
        budget: &Budget,
    ) -> Result<Self> {
        let mut formula = match (&law.form, claims(&law.form)) {
            (Form::Recurrence(sequence), claims)
                if claims.is_none() || arithmetic.modulus.is_some() =>
            {
                return recurrence(sequence, arithmetic, translator, budget);
            }
            (_, Some(claims)) => Self { term: claimed(&claims, translator)?, routine: None },
            (Form::Period(period, _), _) => {
                Self { term: periodic(period, law.quantity, translator), routine: None }
            }
            (Form::Automaton(machine, inputs), _) => {
                automatic(machine, inputs, law.quantity, translator)
            }
            _ => unreachable!("every other form has claims"),
        };
        let terms = &translator.terms;
        if law.quantity != quantity {
            formula.term = terms.compare(CompareOp::Ne, &formula.term, &terms.number(0));
        } else if let Some(modulus) = arithmetic.modulus {
            formula.term = terms.arith(ArithOp::Rem, &formula.term, &terms.number(modulus.clone()));
        }
        Ok(formula)
    }
}

fn claimed(claims: &[&Claim], translator: &Translator) -> Result<Term> {
    let (claim, frame) = (claims[0], &Frame::default());
    let terms = &translator.terms;
    Ok(match (&claim.statement, claims.get(1)) {
        (Statement::Iff(_, lose), Some(win)) => {
            let loses = translator.boolean(lose, frame)?;
            let wins =
                terms.given(&terms.not(&loses), || translator.boolean(win.formula(), frame))?;
            terms.select(&loses, &terms.number(-1), &terms.count(&wins))
        }
        (Statement::Iff(Outcome::Lose, loses), None) => {
            terms.denied(&translator.boolean(loses, frame)?)
        }
        (Statement::Iff(_, wins), None) => translator.boolean(wins, frame)?,
        (Statement::Grundy(value) | Statement::Length(value), _) => {
            translator.integer(value, frame)?
        }
        (Statement::Value(..), _) => {
            return Err(crate::error::Error::out_of_reach("this claim cannot be exported"));
        }
    })
}

/// An outcome as -1, 0 or 1.
pub fn sign(outcome: Outcome) -> i8 {
    outcome as i8 - 1
}

/// The value of a law whose cells are those of a table. `read` makes the term, given what to
/// write for each cell.
fn from_cells(
    cells: &[u32],
    quantity: Quantity,
    terms: &Terms,
    read: impl FnOnce(&dyn Fn(&u32) -> Int) -> Term,
) -> Term {
    let has_draws = quantity == Quantity::Outcome && cells.contains(&table::DRAW);
    let term = read(&|&cell| match cell {
        ILLEGAL => Int::ZERO,
        _ if has_draws => sign(table::outcome(cell)).into(),
        _ => cell.into(),
    });
    if quantity == Quantity::Outcome && !has_draws {
        terms.compare(CompareOp::Ne, &term, &terms.number(0))
    } else {
        term
    }
}

fn periodic(period: &Period, quantity: Quantity, translator: &Translator) -> Term {
    let terms = &translator.terms;
    let n = || terms.integer(&translator.setting[period.variable]);
    let is_early = terms.compare(CompareOp::Lt, &n(), &terms.number(period.preperiod()));
    from_cells(&[&period.head[..], &period.cycle].concat(), quantity, terms, |write| {
        let look_up = |name, cells: &[u32], at: Term| {
            terms.lookup(name, cells.iter().map(write).collect(), &at)
        };
        let early = terms
            .given(&is_early, || look_up("head", &period.head, terms.plus(&n(), -period.first)));
        let late = terms.given(&terms.not(&is_early), || {
            let (distance, length) =
                (terms.plus(&n(), -period.preperiod()), terms.number(period.cycle.len()));
            let turns = terms.arith(ArithOp::Div, &distance, &length);
            let rise = terms.arith(ArithOp::Mul, &terms.number(period.saltus), &turns);
            terms.arith(
                ArithOp::Add,
                &look_up("cycle", &period.cycle, terms.arith(ArithOp::Rem, &distance, &length)),
                &rise,
            )
        });
        if period.head.is_empty() { late } else { terms.select(&is_early, &early, &late) }
    })
}

fn automatic(
    machine: &Arc<Machine>,
    inputs: &[usize],
    quantity: Quantity,
    translator: &Translator,
) -> Formula {
    let (terms, mut routine) = (&translator.terms, None);
    let input = |at: usize| terms.count(&terms.integer(&translator.setting[at]));
    let inputs: Vec<Term> = inputs.iter().copied().map(input).collect();
    let term = from_cells(machine.outputs(), quantity, terms, |write| {
        let outputs: Vec<Int> = machine.outputs().iter().map(write).collect();
        let range =
            outputs.iter().fold(Range::TRUTH, |range, output| range.hull(&Range::point(output)));
        routine =
            Some(Routine::Machine { machine: Arc::clone(machine), inputs: inputs.len(), outputs });
        terms.node(Op::Routine, inputs, range)
    });
    Formula { term, routine }
}

fn recurrence(
    sequence: &Sequence,
    arithmetic: Arithmetic,
    translator: &mut Translator,
    budget: &Budget,
) -> Result<Formula> {
    let n =
        |translator: &Translator| translator.terms.integer(&translator.setting[sequence.variable]);
    let first = translator.terms.number(sequence.first.clone());
    translator.demand(Ok(translator.terms.compare(CompareOp::Ge, &n(translator), &first)));
    let (terms, recurrence) = (&translator.terms, &sequence.recurrence);
    let index = terms.arith(ArithOp::Sub, &n(translator), &first);
    let (routine, range) = match arithmetic.modulus {
        _ if recurrence.order() == 0 => {
            return Ok(Formula { term: terms.number(0), routine: None });
        }
        Some(modulus) => {
            let residues = |all: &[Fraction]| -> Result<Vec<Fraction>> {
                all.iter().map(|each| residue(each, modulus).map(Fraction::from)).collect()
            };
            let reduced = Recurrence {
                coefficients: residues(&recurrence.coefficients)?,
                initial: residues(&recurrence.initial)?,
            };
            (
                Routine::Recurrence(reduced, Some(modulus.clone())),
                Range::new(Int::ZERO, modulus - Int::ONE),
            )
        }
        None if arithmetic.is_exact => (Routine::Recurrence(recurrence.clone(), None), Range::ALL),
        None => {
            let table = first_terms(recurrence, index.range.high(), budget)?;
            return Ok(Formula { term: terms.lookup("terms", table, &index), routine: None });
        }
    };
    Ok(Formula { term: terms.node(Op::Routine, vec![index], range), routine: Some(routine) })
}

fn first_terms(recurrence: &Recurrence, last: Option<&Int>, budget: &Budget) -> Result<Vec<Int>> {
    let last = last.and_then(|last| usize::try_from(last).ok()).filter(|&last| last < MOST_TERMS);
    let last = last.ok_or_else(|| {
        Error::out_of_reach("the terms of this recurrence are too many or too large for a table")
    })?;
    let term = |index: usize| match recurrence.term(&index.into(), budget)? {
        term if term.is_int() => Ok(term.numerator().clone()),
        _ => Err(Error::out_of_reach("the terms of this recurrence are fractions")),
    };
    (0..=last).map(term).collect()
}
