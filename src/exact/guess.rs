//! The recurrence behind some terms, as a user asks for it: exactly, or with a modulus.

use super::closed_form::ClosedForm;
use super::integer::is_negative;
use super::primes::is_prime;
use super::recurrence::{Fit, Recurrence, SPARE_TERMS, shortest, shortest_modulo};
use super::{Fraction, Int};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The shortest recurrence that fits some terms. It is never more than a conjecture.
#[derive(Clone, Debug)]
pub struct Guess {
    pub recurrence: Recurrence,
    /// How many terms it fits beyond those that determine it.
    pub spare_terms: usize,
    pub modulus: Option<Int>,
    /// Whether the terms were taken as residues. That needs a prime modulus: with any other,
    /// the terms are exact and only the far terms are reduced.
    pub is_modular: bool,
}

impl Guess {
    pub fn new(terms: &[Fraction], modulus: Option<Int>, budget: &Budget) -> Result<Self> {
        if modulus.as_ref().is_some_and(|modulus| *modulus < Int::ONE) {
            return Err(Error::input("the modulus must be 1 or more"));
        }
        // A number that is too large to test has passed for a prime so far. If it is not one,
        // the search either meets a residue with no inverse and says so, or is right anyway.
        let is_field = |modulus: &&Int| is_prime(modulus, &mut budget.ticker()).unwrap_or(true);
        let prime = modulus.as_ref().filter(is_field);
        let is_modular = prime.is_some();
        let fit = match prime {
            Some(prime) => shortest_modulo(terms, prime, budget)?,
            None => shortest(terms, budget)?,
        };
        match fit {
            Fit::Found { recurrence, spare_terms } => {
                Ok(Self { recurrence, spare_terms, modulus, is_modular })
            }
            Fit::TooFewTerms { order } if modulus.is_some() && !is_modular => {
                let note = "the modulus is not a prime, so the terms were taken as exact";
                Err(too_few(terms.len(), order).note(note))
            }
            Fit::TooFewTerms { order } => Err(too_few(terms.len(), order)),
        }
    }

    /// The term at an index from 0, reduced by the modulus if there is one.
    pub fn term(&self, index: &Int, budget: &Budget) -> Result<Fraction> {
        if is_negative(index) {
            return Err(Error::input("a term's index cannot be negative: the first is term 0"));
        }
        match &self.modulus {
            Some(modulus) => Ok(self.recurrence.term_modulo(index, modulus, budget)?.into()),
            None => self.recurrence.term(index, budget),
        }
    }

    pub fn closed_form(&self, budget: &Budget) -> Result<Option<ClosedForm>> {
        if self.is_modular { Ok(None) } else { self.recurrence.closed_form(0, budget) }
    }
}

fn too_few(given: usize, order: usize) -> Error {
    let needed = 2 * order + SPARE_TERMS;
    let (more, plural) = (needed - given, if needed - given == 1 { "" } else { "s" });
    Error::out_of_reach(format!("too few terms to confirm a recurrence: {given} given"))
        .note(format!("the shortest that fits has order {order}, which takes {needed} terms"))
        .help(format!("give at least {more} more term{plural}; there may also be no recurrence"))
}
