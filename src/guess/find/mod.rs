//! Finds a law: runs guessers under one budget, and keeps what each has found or missed.

mod stages;

use std::mem::discriminant;
use std::ops::Range;

use super::miss::{Found, Miss, logged};
use super::verifier::Verifier;
use super::{automata, formulas, lineup, restate};
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::parallel;
use crate::prove::Law;
use crate::rules::{Quantity, Scope};

/// What the caller needs of a law.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Whether to spend time on a short formula for the very scope and quantity asked about.
    /// Otherwise any law will do that gives the values, through [`Law::value_at`].
    pub formula: bool,
    /// Whether a law without a proof will do.
    pub conjecture: bool,
}

/// A law that covers the scope. Without one, the error says what was tried.
pub fn find(scope: &Scope, quantity: Quantity, goal: Goal, budget: &Budget) -> Result<Law> {
    scope.rules.check_quantity(quantity)?;
    let budget = &budget.for_laws();
    let mut finder = Finder { scope, quantity, goal, budget, misses: Vec::new(), conjecture: None };
    let is_numeric = !matches!(quantity, Quantity::Outcome | Quantity::Grundy);
    let found = match is_numeric {
        _ if scope.has_free_list() => finder.lists(),
        true => finder.numbers(),
        false => finder.outcomes(),
    };
    let proved = match found {
        Err(error) if error.kind() == ErrorKind::OutOfReach => {
            finder.note(error.into());
            None
        }
        proved => proved?,
    };
    match proved.or(finder.conjecture.take()) {
        Some(law) if goal.formula => Ok(restate::for_reader(law, scope, quantity, budget)),
        Some(law) => Ok(law),
        None => Err(finder.failure()),
    }
}

/// Its methods give a proved law, and keep the first conjecture that is met on the way.
struct Finder<'a> {
    scope: &'a Scope,
    quantity: Quantity,
    goal: Goal,
    budget: &'a Budget,
    /// The last of each kind.
    misses: Vec<Miss>,
    conjecture: Option<Law>,
}

type Verifiers = Vec<Verifier<'static>>;

impl Finder<'_> {
    fn verifiers(&mut self, quantity: Quantity) -> Verifiers {
        let all = lineup::of(self.scope, quantity, self.goal.conjecture, self.budget);
        let (settled, open): (Vec<_>, _) = all.into_iter().partition(Verifier::is_settled);
        if let Some(obstacle) = settled.into_iter().find_map(|verifier| verifier.obstacle) {
            self.note(Miss::BeyondProver(obstacle));
        }
        open
    }

    fn formulas(
        &mut self,
        verifiers: &mut Verifiers,
        rounds: Range<usize>,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        for round in rounds {
            let guess =
                |verifier: &mut Verifier, budget: &_| formulas::guess(verifier, round, budget);
            if let Some(law) = self.each(verifiers, "a formula", budget, guess)? {
                return Ok(Some(law));
            }
        }
        Ok(None)
    }

    /// Runs a guesser in each scope that may still bring something better, until it proves a law.
    /// A scope in which it cannot go on is dropped.
    fn each(
        &mut self,
        verifiers: &mut Verifiers,
        method: &'static str,
        budget: &Budget,
        guess: impl Fn(&mut Verifier, &Budget) -> Found,
    ) -> Result<Option<Law>> {
        let mut at = 0;
        while let Some(verifier) = verifiers.get_mut(at) {
            at += 1;
            if verifier.is_settled() || self.conjecture.is_some() && !verifier.may_prove() {
                continue;
            }
            let found = self.run(method, || guess(verifier, budget));
            self.conjecture = self.conjecture.take().or_else(|| verifier.conjecture.clone());
            let error = match found {
                Ok(None) => continue,
                Ok(law) => return Ok(law),
                Err(error) => error,
            };
            // Rules that fail outside the scope asked about are no fault of the question.
            let is_asked = verifier.scope.slots == self.scope.slots && !verifier.is_stand_in;
            if error.kind() != ErrorKind::OutOfReach && is_asked {
                return Err(error);
            }
            budget.check()?;
            self.note(error.into());
            at -= 1;
            verifiers.remove(at);
        }
        Ok(None)
    }

    /// Seeks formulas and an automaton side by side. Where a formula is wanted, one of the same
    /// standing always wins, so the result does not depend on which thread is quicker.
    fn beside_automaton(
        &mut self,
        verifiers: &mut Verifiers,
        cells_per_example: u64,
        share: u32,
        formulas: impl Fn(&mut Self, &mut Verifiers, &Budget) -> Result<Option<Law>> + Sync,
    ) -> Result<Option<Law>> {
        let budget = self.budget;
        let suits = |each: &&Verifier| !each.is_stand_in && automata::applies(&each.scope);
        let provable = verifiers.iter().filter(suits).find(|each| each.obstacle.is_none());
        let may_guess = |each: &&Verifier| self.conjecture.is_none() && each.wants_conjecture();
        let Some(verifier) = provable.or_else(|| verifiers.iter().filter(suits).find(may_guess))
        else {
            return formulas(self, verifiers, budget);
        };
        let (twin, is_provable) = (verifier.twin(), verifier.obstacle.is_none());
        let cells = cells_per_example * verifier.example_count() as u64;

        // One thread leaves the automaton half of the time, so with twice the time each of the two
        // gets what it would have had on a thread of its own.
        let formula_budget =
            if parallel::threads() == 1 { budget.share(2) } else { budget.branch() };
        let (learning, wants_formula) = (budget.branch(), self.goal.formula);
        let (formula, automaton) = parallel::join(
            || {
                let found = formulas(self, verifiers, &formula_budget);
                if matches!(found, Ok(Some(_))) || !is_provable && self.conjecture.is_some() {
                    learning.cancel();
                }
                found
            },
            || {
                learning.check()?;
                let budget = &learning.share(if is_provable { share } else { 1 });
                let guess = || automata::guess(twin, cells, budget);
                logged("an automaton", budget, guess).inspect(|_| {
                    if !wants_formula {
                        formula_budget.cancel();
                    }
                })
            },
        );
        match (formula, automaton) {
            (Ok(Some(law)), _) => Ok(Some(law)),
            (_, Ok(automaton)) if automaton.proof().is_none() => {
                self.conjecture.get_or_insert(automaton);
                Ok(None)
            }
            (_, Ok(automaton)) => {
                let deduced = |each: &Verifier| each.deduced_from(&automaton, &budget.share(3));
                Ok(verifiers.iter().find_map(deduced).or(Some(automaton)))
            }
            (formula, Err(_)) => {
                self.note(Miss::NoAutomaton);
                let was_cut_short = formula_budget.check().is_err() && budget.check().is_ok();
                if formula.is_err() && was_cut_short {
                    formulas(self, verifiers, budget)
                } else {
                    formula
                }
            }
        }
    }

    /// Runs one guesser, and notes why it found nothing.
    fn run(&mut self, method: &'static str, guess: impl FnOnce() -> Found) -> Result<Option<Law>> {
        match logged(method, self.budget, guess) {
            Ok(law) => return Ok(Some(law)),
            Err(Miss::Interrupted(error)) => return Err(error),
            Err(Miss::NotApplicable | Miss::NoStretches) => {}
            Err(miss) => self.note(miss),
        }
        Ok(None)
    }

    fn note(&mut self, miss: Miss) {
        self.misses.retain(|old| discriminant(old) != discriminant(&miss));
        self.misses.push(miss);
    }

    fn failure(mut self) -> Error {
        let wanted = if self.goal.conjecture { "law" } else { "proved law" };
        let mut error =
            Error::out_of_reach(format!("no {wanted} was found for `{}`", self.quantity.name()));
        if self.misses.is_empty() {
            self.misses.push(Miss::NotApplicable);
        }
        let is_unproved = |miss: &Miss| matches!(miss, Miss::Unproved(_) | Miss::BeyondProver(_));
        if !self.goal.conjecture && self.misses.iter().any(is_unproved) {
            error = error.advise(Advice::AllowConjecture);
        }
        if self.budget.time_left().is_some_and(|left| left.is_zero()) {
            error = error.advise(Advice::MoreTime);
        }
        self.misses.iter().map(Miss::to_string).fold(error, Error::note)
    }
}
