//! The order in which the guessers run, from the cheapest to the dearest.

use super::{Finder, Goal, Verifiers, find};
use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::guess::formula::Effort;
use crate::guess::formulas::QUICK_ROUNDS;
use crate::guess::miss::Miss;
use crate::guess::verifier::Verifier;
use crate::guess::{curves, lineup, lists, periods, ratios, recurrences, recursions};
use crate::guess::{scopes, staircases, stretches};
use crate::law::Form;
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

#[derive(Clone, Copy)]
enum Stage {
    Staircase,
    /// The rounds of formulas from the first to before the second.
    Formulas(usize, usize),
    /// The same for outcomes, where Grundy values were sought in their place.
    PlainOutcomes(usize),
    /// Gives up what only simple laws can bring.
    Narrow,
    Stretches,
    Curve,
    Period,
    MiddleRound,
    Ratio,
    Recursion,
    LateRound,
}

impl Finder<'_> {
    /// A law of outcomes or of Grundy values.
    pub(super) fn outcomes(&mut self) -> Result<Option<Law>> {
        use Stage::*;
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
        let needs_grundy = rules.traits.splits && rules.has_grundy();
        let quantity = if needs_grundy { Quantity::Grundy } else { self.quantity };
        let quick = [Staircase, Formulas(0, QUICK_ROUNDS), Narrow, PlainOutcomes(QUICK_ROUNDS)];
        // The middle round enlarges the table, which may then show enough losses for a curve.
        let middle = [Stretches, Curve, Period, MiddleRound, Curve];
        let late = [Recursion, LateRound, PlainOutcomes(LATE_ROUND)];
        self.in_turn(&[&quick[..], &middle, &late].concat(), quantity, periodicity)
    }

    /// A law of lengths, scores, payoffs or chances.
    pub(super) fn numbers(&mut self) -> Result<Option<Law>> {
        let Self { scope, quantity, budget, .. } = *self;
        let mut recurrence = None;
        if self.goal.conjecture && !scope.slots.iter().any(scopes::is_huge) {
            match self.run("a recurrence", || recurrences::guess(scope, quantity, budget)) {
                Err(error) if error.kind() == ErrorKind::OutOfReach => self.note(error.into()),
                found => recurrence = found?,
            }
        } else if !self.goal.conjecture && scope.free().len() == 1 {
            self.note(Miss::BeyondProver("a recurrence would only be a conjecture".to_owned()));
        }
        let is_exponential = recurrence.as_ref().is_some_and(|law| match &law.form {
            Form::Recurrence(sequence) => sequence
                .integer(&(&sequence.first + EXPONENTIAL.0), budget)
                .is_ok_and(|term| term > EXPONENTIAL.1.into()),
            _ => false,
        });
        use Stage::*;
        let stages: &[Stage] = match (&recurrence, scope.rules.traits.chance) {
            _ if is_exponential || quantity == Quantity::Scores => &[],
            (Some(_), true) => &[],
            (Some(_), false) => &[Formulas(0, QUICK_ROUNDS)],
            (None, true) => &[Ratio, Recursion, Formulas(0, LATE_ROUND)],
            (None, false) => &[
                Staircase,
                Formulas(0, QUICK_ROUNDS),
                Narrow,
                Ratio,
                Recursion,
                Formulas(MIDDLE_ROUND, LATE_ROUND),
            ],
        };
        let proved =
            if stages.is_empty() { Ok(None) } else { self.in_turn(stages, quantity, None) };
        self.conjecture = self.conjecture.take().or(recurrence);
        proved
    }

    /// Runs the stages until one proves a law.
    fn in_turn(
        &mut self,
        stages: &[Stage],
        quantity: Quantity,
        mut periodicity: Option<Periodicity>,
    ) -> Result<Option<Law>> {
        let verifiers = &mut self.verifiers(quantity);
        for &stage in stages {
            let law = self.stage(stage, verifiers, quantity, &mut periodicity)?;
            if law.is_some() {
                return Ok(law);
            }
        }
        Ok(None)
    }

    fn stage(
        &mut self,
        stage: Stage,
        verifiers: &mut Verifiers,
        quantity: Quantity,
        periodicity: &mut Option<Periodicity>,
    ) -> Result<Option<Law>> {
        let (budget, has_conjecture) = (self.budget, self.conjecture.is_some());
        match stage {
            // The user should not wait long for a proof that may never come.
            Stage::Ratio | Stage::Recursion | Stage::LateRound if has_conjecture => Ok(None),
            Stage::Staircase => self.each(verifiers, "a staircase", budget, staircases::guess),
            Stage::Formulas(first, end) => self.formulas(verifiers, first..end, budget),
            Stage::PlainOutcomes(end) => {
                // Where nothing can be proved, who wins is often far simpler than the Grundy value.
                let is_due =
                    end == LATE_ROUND || verifiers.iter().all(|each| each.obstacle.is_some());
                if !is_due || !self.goal.conjecture || has_conjecture || quantity == self.quantity {
                    return Ok(None);
                }
                let verifiers = &mut self.verifiers(self.quantity);
                self.formulas(verifiers, 0..end, budget)
            }
            Stage::Period => self.by_theorem(periodicity, usize::MAX, &budget.share(2)),
            Stage::Narrow => {
                lineup::narrow(verifiers);
                Ok(None)
            }
            Stage::Stretches => self.each(verifiers, "growing stretches", budget, stretches::guess),
            Stage::Curve => self.each(verifiers, "a curve of losses", budget, curves::guess),
            Stage::Ratio => self.each(verifiers, "a ratio of polynomials", budget, ratios::guess),
            Stage::Recursion => self.each(verifiers, "a recursion", budget, recursions::guess),
            Stage::MiddleRound => {
                let share =
                    if has_conjecture { AUTOMATON_SHARE_AFTER_CONJECTURE } else { AUTOMATON_SHARE };
                self.beside_automaton(verifiers, MIDDLE_CELLS, share, |this, verifiers, budget| {
                    match this.formulas(verifiers, MIDDLE_ROUND..LATE_ROUND, budget)? {
                        None => this.each(verifiers, "a period in a table", budget, periods::guess),
                        law => Ok(law),
                    }
                })
            }
            Stage::LateRound => {
                self.beside_automaton(verifiers, LATE_CELLS, 1, |this, verifiers, budget| {
                    this.formulas(verifiers, LATE_ROUND..Effort::ROUNDS.len(), budget)
                })
            }
        }
    }

    /// A law of any quantity, where a list is free.
    pub(super) fn lists(&mut self) -> Result<Option<Law>> {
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
}
