//! Each form of law as one term.

use std::sync::Arc;

use super::inputs::Inputs;
use crate::automata::Machine;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::format::residue;
use crate::exact::recurrence::Recurrence;
use crate::exact::{Fraction, Int, Interval};
use crate::ir::{Binary, Node, Specialiser, Term, Terms};
use crate::law::{Form, Period, Sequence};
use crate::prove::Law;
use crate::rules::{Claim, CompareOp, Outcome, Quantity, Statement};
use crate::table::{self, ILLEGAL};

/// A period whose claim is longer than this reads better as a table.
const SHORT_CLAIM: usize = 80;
/// The most terms of a recurrence that are written out.
const MOST_TERMS: usize = 10_000;
/// The most parts of a condition that is negated part by part.
const SHORT_CONDITION: usize = 12;

/// What [`Node::Opaque`] stands for.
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
    pub is_bool: bool,
    pub routine: Option<Routine>,
    /// What to call the tables in the term, by their entries.
    pub tables: Vec<(Vec<Int>, &'static str)>,
}

/// The claims that a law is exported by, unless a table or a routine serves better.
pub fn claims(form: &Form) -> Option<Vec<&Claim>> {
    match form {
        Form::Period(_, Some(claim)) if claim.text().len() > SHORT_CLAIM => None,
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
    /// Whatever the law asks of its arguments is added to the legality of the inputs.
    pub fn new(
        law: &Law,
        quantity: Quantity,
        arithmetic: Arithmetic,
        inputs: &mut Inputs,
        budget: &Budget,
    ) -> Result<Self> {
        let mut formula = match (&law.form, claims(&law.form)) {
            (Form::Recurrence(sequence), claims)
                if claims.is_none() || arithmetic.modulus.is_some() =>
            {
                return recurrence(sequence, arithmetic, inputs, budget);
            }
            (_, Some(claims)) => Self::number(claimed(&claims, &mut inputs.ir)?),
            (Form::Period(period, _), _) => periodic(period, law, inputs)?,
            (Form::Automaton(machine, variables), _) => automatic(machine, variables, law, inputs)?,
            (Form::Formula(_) | Form::WithDraws { .. } | Form::Recurrence(_), None) => {
                unreachable!("these forms have claims")
            }
        };
        let terms = &mut inputs.ir.terms;
        formula.is_bool = quantity == Quantity::Outcome && !law.form.has_draws(law.quantity);
        if formula.is_bool {
            formula.term = terms.compare(CompareOp::Ne, formula.term, Term::ZERO);
        } else if let Some(modulus) = arithmetic.modulus {
            let modulus = terms.constant(modulus.clone());
            formula.term = terms.binary(Binary::Rem, formula.term, modulus);
        }
        Ok(formula)
    }

    /// Whether it is a recurrence whose terms need not be integers.
    pub fn has_fractions(&self) -> bool {
        let Some(Routine::Recurrence(recurrence, _)) = &self.routine else { return false };
        recurrence.coefficients.iter().chain(&recurrence.initial).any(|each| !each.is_int())
    }

    fn number(term: Term) -> Self {
        Self { term, is_bool: false, routine: None, tables: Vec::new() }
    }
}

fn claimed(claims: &[&Claim], ir: &mut Specialiser) -> Result<Term> {
    let value = ir.scalar(claims[0].formula())?;
    Ok(match (&claims[0].statement, claims.get(1)) {
        (_, Some(win)) => {
            let does_not_lose = ir.terms.not(value);
            let wins = ir.scalar_under(does_not_lose, win.formula())?;
            let loss = ir.terms.constant(sign(Outcome::Lose));
            ir.terms.choose(value, loss, wins)
        }
        (Statement::Iff(Outcome::Lose, _), None) if is_short(&ir.terms, value) => {
            negated(&mut ir.terms, value)
        }
        (Statement::Iff(Outcome::Lose, _), None) => ir.terms.not(value),
        (
            Statement::Iff(..) | Statement::Grundy(_) | Statement::Length(_) | Statement::Value(..),
            None,
        ) => value,
    })
}

fn is_short(terms: &Terms, condition: Term) -> bool {
    let mut waiting = vec![condition];
    for _ in 0..2 * SHORT_CONDITION {
        match waiting.pop().map(|term| &terms[term]) {
            None => return true,
            Some(&(Node::And(a, b) | Node::Or(a, b) | Node::If(_, a, b))) => waiting.extend([a, b]),
            Some(_) => {}
        }
    }
    false
}

/// The negation as a person would write it, by De Morgan's laws.
fn negated(terms: &mut Terms, condition: Term) -> Term {
    let (Node::And(a, b) | Node::Or(a, b) | Node::If(_, a, b)) = terms[condition] else {
        return terms.not(condition);
    };
    let (a, b) = (negated(terms, a), negated(terms, b));
    match terms[condition] {
        Node::And(..) => terms.or(a, b),
        Node::If(test, ..) => terms.choose(test, a, b),
        _ => terms.and(a, b),
    }
}

/// An outcome as -1, 0 or 1.
pub fn sign(outcome: Outcome) -> i8 {
    outcome as i8 - 1
}

/// What to write for these cells of the law's table.
fn entries(cells: &[u32], law: &Law) -> Vec<Int> {
    let has_draws = law.form.has_draws(law.quantity);
    let entry = |&cell: &u32| match cell {
        ILLEGAL => Int::ZERO,
        _ if has_draws => sign(table::outcome(cell)).into(),
        _ => cell.into(),
    };
    cells.iter().map(entry).collect()
}

fn periodic(period: &Period, law: &Law, inputs: &mut Inputs) -> Result<Formula> {
    let n = inputs.term(period.variable)?;
    let terms = &mut inputs.ir.terms;
    let (head, cycle) = (entries(&period.head, law), entries(&period.cycle, law));
    let distance = terms.offset(n, -period.preperiod());
    let length = terms.constant(cycle.len());
    let turns = terms.binary(Binary::Div, distance, length);
    let place = terms.binary(Binary::Rem, distance, length);
    let entry = terms.lookup(cycle.clone(), place);
    let mut term = terms.combine(0, [(entry, 1), (turns, period.saltus)]);
    if !head.is_empty() {
        let is_early = terms.compare(CompareOp::Lt, distance, Term::ZERO);
        let place = terms.offset(n, -period.first);
        let early = terms.lookup(head.clone(), place);
        term = terms.choose(is_early, early, term);
    }
    Ok(Formula { tables: vec![(cycle, "cycle"), (head, "head")], ..Formula::number(term) })
}

fn automatic(
    machine: &Arc<Machine>,
    variables: &[usize],
    law: &Law,
    inputs: &mut Inputs,
) -> Result<Formula> {
    let arguments = variables.iter().map(|&at| inputs.term(at)).collect::<Result<_>>()?;
    let outputs = entries(machine.outputs(), law);
    let points = outputs.iter().cloned().map(Interval::point);
    let range = points.fold(Interval::BOOLEAN, |range, point| range.hull(&point));
    let routine =
        Routine::Machine { machine: Arc::clone(machine), inputs: variables.len(), outputs };
    let term = inputs.ir.terms.opaque(arguments, range);
    Ok(Formula { routine: Some(routine), ..Formula::number(term) })
}

fn recurrence(
    sequence: &Sequence,
    arithmetic: Arithmetic,
    inputs: &mut Inputs,
    budget: &Budget,
) -> Result<Formula> {
    let n = inputs.term(sequence.variable)?;
    let index = inputs.ir.terms.offset(n, -&sequence.first);
    let has_begun = inputs.ir.terms.compare(CompareOp::Ge, index, Term::ZERO);
    inputs.demand(Ok(has_begun));
    let terms = &mut inputs.ir.terms;
    terms.refresh(index);
    let recurrence = &sequence.recurrence;
    let (routine, range) = match arithmetic.modulus {
        _ if recurrence.order() == 0 => return Ok(Formula::number(Term::ZERO)),
        Some(modulus) => {
            let residues = |all: &[Fraction]| -> Result<Vec<Fraction>> {
                all.iter().map(|each| residue(each, modulus).map(Fraction::from)).collect()
            };
            let reduced = Recurrence {
                coefficients: residues(&recurrence.coefficients)?,
                initial: residues(&recurrence.initial)?,
            };
            let range = Interval::between(0, modulus - Int::ONE);
            (Routine::Recurrence(reduced, Some(modulus.clone())), range)
        }
        None if arithmetic.is_exact => {
            (Routine::Recurrence(recurrence.clone(), None), Interval::ALL)
        }
        None => {
            let table = first_terms(recurrence, terms.range(index).high(), budget)?;
            let term = terms.lookup(table.clone(), index);
            return Ok(Formula { tables: vec![(table, "terms")], ..Formula::number(term) });
        }
    };
    Ok(Formula { routine: Some(routine), ..Formula::number(terms.opaque(vec![index], range)) })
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
