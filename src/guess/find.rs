//! Finds a law: runs the guessers from the cheapest to the dearest, under one budget.

use std::mem::discriminant;
use std::ops::Range;

use super::formula::Effort;
use super::formulas::{self, QUICK_ROUNDS};
use super::miss::{Found, Miss, logged};
use super::verifier::Verifier;
use super::{automata, curves, lists, periods, recurrences, restate, scopes, stretches};
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::law::Form;
use crate::parallel;
use crate::prove::{Law, Periodicity};
use crate::rules::{Quantity, Scope};

/// Heaps that are tabulated for a period before any formula is sought.
const QUICK_HEAPS: usize = 1 << 15;
/// The first round of formulas after the quick ones, and the round after that.
const MIDDLE_ROUND: usize = QUICK_ROUNDS;
const LATE_ROUND: usize = MIDDLE_ROUND + 1;
/// How many times the examples an automaton may learn from, beside the middle and the late rounds.
const MIDDLE_CELLS: u64 = 6;
const LATE_CELLS: u64 = 64;
/// The part of the time that an automaton gets beside the middle round. With a conjecture in hand
/// it is smaller, since the user should not wait long for what may never come.
const AUTOMATON_SHARE: u32 = 3;
const AUTOMATON_SHARE_AFTER_CONJECTURE: u32 = 6;
/// The part of the time for the law of one item, in a list of independent ones.
const HEAP_SHARE: u32 = 3;
/// A length that is above the second number at the first index grows too fast for a formula.
const EXPONENTIAL: (u8, u32) = (60, 1 << 24);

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
    /// A law of outcomes or of Grundy values.
    fn outcomes(&mut self) -> Result<Option<Law>> {
        let budget = self.budget;
        let mut periodicity = Periodicity::of(self.scope, self.quantity, &budget.share(4));
        if let Some(law) = self.by_theorem(&mut periodicity, QUICK_HEAPS, &budget.share(2))? {
            return Ok(Some(law));
        }
        // An octal game has no law but a period, so that gets all the time.
        if periodicity.as_ref().is_some_and(|periodicity| !periodicity.is_certain()) {
            return self.by_theorem(&mut periodicity, usize::MAX, budget);
        }
        // Who wins a game that splits is proved only through its Grundy values.
        let rules = &self.scope.rules;
        let quantity = if rules.traits.splits && rules.has_grundy() {
            Quantity::Grundy
        } else {
            self.quantity
        };
        let verifiers = &mut self.verifiers(quantity);
        let mut law = self.formulas(verifiers, 0..QUICK_ROUNDS, budget)?;
        // Where nothing can be proved, who wins is often far simpler than the Grundy value.
        let is_hopeless = verifiers.iter().all(|verifier| verifier.obstacle.is_some());
        let wants_conjecture = self.goal.conjecture && self.conjecture.is_none();
        if law.is_none() && is_hopeless && wants_conjecture && quantity != self.quantity {
            let verifiers = &mut self.verifiers(self.quantity);
            law = self.formulas(verifiers, 0..QUICK_ROUNDS, budget)?;
        }
        if law.is_none() {
            law = self.each(verifiers, "growing stretches", budget, stretches::guess)?;
        }
        if law.is_none() {
            law = self.each(verifiers, "a curve of losses", budget, curves::guess)?;
        }
        if law.is_none() {
            law = self.by_theorem(&mut periodicity, usize::MAX, &budget.share(2))?;
        }
        if law.is_none() {
            let share = match self.conjecture {
                Some(_) => AUTOMATON_SHARE_AFTER_CONJECTURE,
                None => AUTOMATON_SHARE,
            };
            law = self.beside_automaton(
                verifiers,
                MIDDLE_CELLS,
                share,
                |this, verifiers, budget| match this.formulas(
                    verifiers,
                    MIDDLE_ROUND..LATE_ROUND,
                    budget,
                )? {
                    None => this.each(verifiers, "a period in a table", budget, periods::guess),
                    law => Ok(law),
                },
            )?;
        }
        // The table has grown, and may now show enough losses.
        if law.is_none() {
            law = self.each(verifiers, "a curve of losses", budget, curves::guess)?;
        }
        if law.is_none() && self.conjecture.is_none() {
            law = self.beside_automaton(verifiers, LATE_CELLS, 1, |this, verifiers, budget| {
                this.formulas(verifiers, LATE_ROUND..Effort::ROUNDS.len(), budget)
            })?;
        }
        let wants_conjecture = self.goal.conjecture && self.conjecture.is_none();
        if law.is_none() && wants_conjecture && quantity != self.quantity {
            let verifiers = &mut self.verifiers(self.quantity);
            law = self.formulas(verifiers, 0..LATE_ROUND, budget)?;
        }
        Ok(law)
    }

    /// Lengths, scores and chances get a recurrence, and lengths that grow slowly a formula.
    fn numbers(&mut self) -> Result<Option<Law>> {
        let budget = self.budget;
        let recurrence = if self.goal.conjecture {
            let Self { scope, quantity, .. } = *self;
            let guess = || recurrences::guess(scope, quantity, budget);
            self.run("a recurrence", guess)?
        } else {
            if self.scope.free().len() == 1 {
                self.note(Miss::BeyondProver("a recurrence would only be a conjecture".to_owned()));
            }
            None
        };
        let is_exponential = recurrence.as_ref().is_some_and(|law| match &law.form {
            Form::Recurrence(sequence) => sequence
                .integer(&(&sequence.first + EXPONENTIAL.0), budget)
                .is_ok_and(|term| term > EXPONENTIAL.1.into()),
            _ => false,
        });
        let rounds = if recurrence.is_some() { QUICK_ROUNDS } else { LATE_ROUND };
        let mut proved = Ok(None);
        if self.quantity == Quantity::Length && !self.scope.rules.traits.chance && !is_exponential {
            let verifiers = &mut self.verifiers(self.quantity);
            proved = self.formulas(verifiers, 0..rounds, budget);
        }
        self.conjecture = self.conjecture.take().or(recurrence);
        proved
    }

    /// A law of any quantity, where a list is free.
    fn lists(&mut self) -> Result<Option<Law>> {
        let Self { scope, quantity, budget, .. } = *self;
        if matches!(quantity, Quantity::Outcome | Quantity::Grundy) {
            let goal = Goal { formula: true, conjecture: false };
            let of_heap =
                |scope: &Scope, budget: &Budget| find(scope, Quantity::Grundy, goal, budget);
            let guess = || lists::sums::guess(scope, &budget.share(HEAP_SHARE), of_heap);
            if let Some(law) = self.run("a law for each item", guess)? {
                return Ok(Some(law));
            }
        }
        let verifiers = &mut self.verifiers(quantity);
        for round in lists::Round::ALL {
            let guess = |verifier: &mut Verifier, budget: &_| lists::guess(verifier, round, budget);
            let mut law = self.each(verifiers, "a formula over lists", budget, guess)?;
            // What can be proved is sought first, so later rounds bring nothing better.
            if law.is_none() && round.is_provable && quantity == Quantity::Outcome {
                let guess = || lists::strings::guess(scope, budget);
                law = self.run("an automaton for strings", guess)?;
            }
            if law.is_some() || self.conjecture.is_some() {
                return Ok(law);
            }
        }
        Ok(None)
    }

    /// A period that a theorem proves from the first `heaps` values.
    fn by_theorem(
        &mut self,
        periodicity: &mut Option<Periodicity>,
        heaps: usize,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let Some(periodicity) = periodicity else { return Ok(None) };
        self.run("a period by a theorem", || match periodicity.prove(heaps, budget) {
            Ok(Some(law)) => Ok(law),
            Err(error) if error.kind() != ErrorKind::OutOfReach => Err(error.into()),
            _ => Err(Miss::NoPeriod { heaps: periodicity.reached }),
        })
    }

    fn verifiers(&mut self, quantity: Quantity) -> Verifiers {
        let scopes = scopes::worth_trying(self.scope, self.goal.conjecture, self.budget);
        let verifier = |scope| Verifier::new(scope, quantity, self.goal.conjecture, self.budget);
        let (settled, open): (Vec<_>, _) =
            scopes.into_iter().map(verifier).partition(Verifier::is_settled);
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
            if verifier.is_settled() || self.conjecture.is_some() && verifier.obstacle.is_some() {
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
            if error.kind() != ErrorKind::OutOfReach && verifier.scope.slots == self.scope.slots {
                return Err(error);
            }
            budget.check()?;
            self.note(error.into());
            at -= 1;
            verifiers.remove(at);
        }
        Ok(None)
    }

    /// Seeks formulas and an automaton side by side. A proved formula always wins, and only it
    /// cancels the other, so the result does not depend on which thread is quicker.
    fn beside_automaton(
        &mut self,
        verifiers: &mut Verifiers,
        cells_per_example: u64,
        share: u32,
        formulas: impl Fn(&mut Self, &mut Verifiers, &Budget) -> Result<Option<Law>> + Sync,
    ) -> Result<Option<Law>> {
        let budget = self.budget;
        let suits = |each: &&Verifier| each.obstacle.is_none() && automata::applies(&each.scope);
        let Some(verifier) = verifiers.iter().find(suits) else {
            return formulas(self, verifiers, budget);
        };
        let scope = verifier.scope.clone();
        let quantity = verifier.quantity;
        let cells = cells_per_example * verifier.example_count() as u64;

        // One thread leaves the automaton half of the time, so with twice the time each of the two
        // gets what it would have had on a thread of its own.
        let formula_budget =
            if parallel::threads() == 1 { budget.share(2) } else { budget.branch() };
        let learning = budget.branch();
        let (formula, automaton) = parallel::join(
            || {
                let found = formulas(self, verifiers, &formula_budget);
                if matches!(found, Ok(Some(_))) {
                    learning.cancel();
                }
                found
            },
            || {
                learning.check()?;
                let budget = &learning.share(share);
                logged("an automaton", budget, || automata::guess(&scope, quantity, cells, budget))
            },
        );
        match (formula, automaton) {
            (Ok(Some(law)), _) => Ok(Some(law)),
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
