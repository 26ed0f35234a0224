//! Finds a law: runs the guessers from the cheapest to the dearest, under one budget.

use super::formula::Effort;
use super::hunt::Hunt;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::law::{Form, Law, sequence};
use crate::parallel;
use crate::prove::{Judgement, Periodicity, Prover};
use crate::rules::{Domain, Interpreter, Quantity, Scope, Slot, Value};

/// Heaps that are tabulated for a period before any formula is sought.
const QUICK_HEAPS: usize = 1 << 15;
/// With a parameter larger than this, a pattern does not show in a small table.
const SMALL_PARAMETER: i64 = 24;
/// A period's own claim is kept without looking for a shorter one if it is no longer than this.
const SHORT_CLAIM: usize = 40;
/// A longer claim is of no use to a reader.
const READABLE_CLAIM: usize = 400;

/// What the caller needs of a law.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wish {
    /// Whether to spend time on a short formula for the very scope and quantity asked about.
    /// Otherwise any law will do that gives the values, through [`Law::value`].
    pub formula: bool,
    /// Whether a law without a proof will do.
    pub conjecture: bool,
}

/// A law that covers the scope. Without one, the error says what was tried.
pub fn find(scope: &Scope, quantity: Quantity, wish: Wish, budget: &Budget) -> Result<Law> {
    scope.rules.check_quantity(quantity)?;
    let budget = budget.for_laws();
    let mut finder = Finder { scope, quantity, wish, tried: Vec::new(), conjecture: None };
    match finder.run(&budget) {
        Ok(Some(law)) => return Ok(law),
        Ok(None) => {}
        Err(error) if error.kind() == ErrorKind::OutOfReach => {
            finder.tried.push(error.message().to_owned())
        }
        Err(error) => return Err(error),
    }
    let found = if wish.conjecture { "law" } else { "proved law" };
    let error = Error::out_of_reach(format!("no {found} was found for `{}`", quantity.name()));
    finder.tried.dedup();
    if finder.tried.is_empty() {
        finder.tried.push("a law is sought over integers, and no integer is free here".to_owned());
    }
    finder
        .conjecture
        .filter(|_| wish.conjecture)
        .ok_or_else(|| finder.tried.into_iter().fold(error, Error::note))
}

struct Finder<'a> {
    scope: &'a Scope,
    quantity: Quantity,
    wish: Wish,
    tried: Vec<String>,
    conjecture: Option<Law>,
}

impl Finder<'_> {
    fn run(&mut self, budget: &Budget) -> Result<Option<Law>> {
        let traits = self.scope.rules.traits;
        if traits.chance || !matches!(self.quantity, Quantity::Outcome | Quantity::Grundy) {
            return self.other_quantity(budget);
        }
        let mut periodicity = Periodicity::of(self.scope, self.quantity, &budget.share(4));
        if let Some(law) = self.period(&mut periodicity, QUICK_HEAPS, &budget.share(2))? {
            return Ok(Some(law));
        }
        // An octal game has no law but a period, so that gets all the time.
        if periodicity.as_ref().is_some_and(|periodicity| !periodicity.is_certain()) {
            return self.period(&mut periodicity, usize::MAX, budget);
        }
        let via_grundy =
            self.quantity == Quantity::Outcome && traits.splits && self.scope.rules.has_grundy();
        let quantity = if via_grundy { Quantity::Grundy } else { self.quantity };
        let mut hunts = self.hunts(quantity, budget);
        let mut law = self.rounds(&mut hunts, 0..2, budget)?;
        if law.is_none() {
            law = self.each(&mut hunts, |hunt| hunt.scales(budget), budget)?;
        }
        if law.is_none() {
            let proved = self.period(&mut periodicity, usize::MAX, &budget.share(2))?;
            if proved.is_some() {
                return Ok(proved);
            }
            law = self.beyond_short_formulas(&mut hunts, budget)?;
        }
        self.note_failures(&hunts);
        if law.is_none() && self.conjecture.is_none() && via_grundy && self.wish.conjecture {
            let mut hunts = self.hunts(self.quantity, budget);
            law = self.rounds(&mut hunts, 0..3, budget)?;
        }
        let law = law.or_else(|| self.conjecture.clone().filter(|_| self.wish.conjecture));
        Ok(law.map(|law| self.polished(law, budget)))
    }

    /// Lengths, scores and chances get a recurrence, and lengths that grow slowly a formula.
    fn other_quantity(&mut self, budget: &Budget) -> Result<Option<Law>> {
        let recurrence = if self.wish.conjecture {
            sequence::find(self.scope, self.quantity, budget)?
        } else {
            None
        };
        self.tried.push(match (self.wish.conjecture, self.scope.free().len()) {
            (false, _) => "a recurrence would only be a conjecture".to_owned(),
            (true, 1) => "no linear recurrence fits the first terms".to_owned(),
            (true, _) => "a recurrence is sought only when exactly one name is free".to_owned(),
        });
        let is_exponential = recurrence.as_ref().is_some_and(|law| match &law.form {
            Form::Recurrence(sequence) => sequence
                .integer(&(&sequence.first + 60), budget)
                .is_ok_and(|term| term > (1 << 24).into()),
            _ => false,
        });
        if self.quantity != Quantity::Length || self.scope.rules.traits.chance || is_exponential {
            self.conjecture = recurrence;
            return Ok(None);
        }
        let mut hunts = self.hunts(self.quantity, budget);
        let proved = self.rounds(&mut hunts, 0..if recurrence.is_some() { 2 } else { 3 }, budget);
        self.conjecture = self.conjecture.take().or(recurrence);
        self.note_failures(&hunts);
        Ok(proved?.map(|law| self.polished(law, budget)))
    }

    fn period(
        &mut self,
        periodicity: &mut Option<Periodicity>,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let Some(periodicity) = periodicity else { return Ok(None) };
        let law = within_reach(periodicity.prove(most, budget))?;
        if law.is_none() && most > QUICK_HEAPS {
            self.tried.push(format!("no period shows in the first {} heaps", periodicity.reached));
        }
        Ok(law.map(|law| self.polished(law, budget)))
    }

    /// A hunt for each scope worth trying: with all state free, as a proof needs; with the
    /// parameters free too, which serves for large ones; and as asked, for the opening alone.
    fn hunts(&mut self, quantity: Quantity, budget: &Budget) -> Vec<Hunt<'static>> {
        let freed = |scope: &Scope, is_state: bool| {
            let mut scope = scope.clone();
            for (slot, variable) in scope.slots.iter_mut().zip(&scope.rules.variables) {
                if variable.is_state == is_state
                    && (variable.domain == Domain::Int
                        || is_state && variable.domain == Domain::Bool)
                {
                    *slot = Slot::Free;
                }
            }
            scope
        };
        let general = freed(self.scope, true);
        let is_whole = self.scope.rules.state.iter().all(|&at| general.slots[at] == Slot::Free);
        let mut scopes =
            if is_whole { vec![general.clone(), freed(&general, false)] } else { Vec::new() };
        if self.has_large_parameter(budget) {
            scopes.reverse();
        }
        scopes.extend(
            (self.wish.conjecture && !self.scope.free().is_empty()).then(|| self.scope.clone()),
        );
        let mut hunts: Vec<Hunt> = Vec::new();
        for scope in scopes {
            if hunts.iter().all(|hunt| hunt.scope.slots != scope.slots) {
                hunts.push(Hunt::new(scope, quantity, None, budget));
            }
        }
        if !self.wish.conjecture {
            self.tried.extend(hunts.iter().filter_map(|hunt| hunt.obstacle.clone()).take(1));
            hunts.retain(|hunt| hunt.obstacle.is_none());
        }
        hunts
    }

    fn has_large_parameter(&self, budget: &Budget) -> bool {
        let mut interpreter = Interpreter::new(budget);
        let is_large = |value: &Value| {
            value.to_i64().is_none_or(|n| n.unsigned_abs() > SMALL_PARAMETER.unsigned_abs())
        };
        let variables = self.scope.rules.variables.iter().zip(&self.scope.slots);
        variables.filter(|(variable, _)| !variable.is_state && variable.domain == Domain::Int).any(
            |(variable, slot)| match (slot, &variable.default) {
                (Slot::Fixed(value), _) => is_large(value),
                (Slot::Default, Some(default))
                    if !(0..self.scope.slots.len()).any(|at| default.mentions(at)) =>
                {
                    interpreter.eval(default, &[]).is_ok_and(|value| is_large(&value))
                }
                _ => false,
            },
        )
    }

    /// Runs these rounds of each hunt until one proves a law, or only conjectures are left to find.
    fn rounds(
        &mut self,
        hunts: &mut Vec<Hunt>,
        rounds: std::ops::Range<usize>,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        for round in rounds {
            if let Some(law) = self.each(hunts, |hunt| hunt.round(round, budget), budget)? {
                return Ok(Some(law));
            }
        }
        Ok(None)
    }

    fn each(
        &mut self,
        hunts: &mut Vec<Hunt>,
        step: impl Fn(&mut Hunt) -> Result<Option<Law>>,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let mut at = 0;
        while let Some(hunt) = hunts.get_mut(at) {
            at += 1;
            if self.conjecture.is_some() && hunt.obstacle.is_some() {
                continue;
            }
            let outcome = step(hunt);
            self.conjecture = self.conjecture.take().or_else(|| hunt.conjecture.clone());
            match outcome {
                Ok(None) => {}
                Ok(law) => return Ok(law),
                // Rules that fail outside the scope asked about are no fault of the question.
                Err(error)
                    if error.kind() != ErrorKind::OutOfReach
                        && hunt.scope.slots == self.scope.slots =>
                {
                    return Err(error);
                }
                Err(error) => {
                    if budget.check().is_err() {
                        self.note_failures(hunts);
                        return Err(error);
                    }
                    self.tried.push(error.message().to_owned());
                    at -= 1;
                    hunts.remove(at);
                }
            }
        }
        Ok(None)
    }

    fn beyond_short_formulas(
        &mut self,
        hunts: &mut Vec<Hunt>,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let law = self.beside_automata(hunts, false, budget, |this, hunts| {
            match this.rounds(hunts, 2..3, budget)? {
                None => this.each(hunts, |hunt| hunt.period(budget), budget),
                law => Ok(law),
            }
        })?;
        if law.is_some() || self.conjecture.is_some() {
            return Ok(law);
        }
        self.beside_automata(hunts, true, budget, |this, hunts| {
            this.rounds(hunts, 3..Effort::ROUNDS.len(), budget)
        })
    }

    /// Seeks a formula and an automaton side by side. A proved formula always wins, and only it
    /// cancels the other, so the result does not depend on which thread is quicker.
    fn beside_automata(
        &mut self,
        hunts: &mut Vec<Hunt>,
        is_last: bool,
        budget: &Budget,
        formulas: impl FnOnce(&mut Self, &mut Vec<Hunt>) -> Result<Option<Law>> + Send,
    ) -> Result<Option<Law>> {
        let lesson = hunts.iter().find_map(Hunt::lesson);
        // With a conjecture in hand, the user should not wait long for what may never come.
        let learning = budget.share(if self.conjecture.is_some() {
            6
        } else if is_last {
            1
        } else {
            3
        });
        let scale = if is_last { 64 } else { 6 };
        let (formula, automaton) = parallel::join(
            || {
                let found = formulas(self, hunts);
                if matches!(found, Ok(Some(_))) {
                    learning.cancel();
                }
                found
            },
            || lesson.as_ref().and_then(|lesson| lesson.learn(scale, &learning).ok()?),
        );
        match (formula, automaton) {
            (Ok(Some(law)), _) => Ok(Some(law)),
            (_, Some(law)) => {
                Ok(hunts.iter().find_map(|hunt| hunt.confirm(&law, &budget.share(3))).or(Some(law)))
            }
            (failure, None) => {
                let note = "no automaton on binary, ternary or Zeckendorf digits was found";
                if lesson.is_some() && !self.tried.iter().any(|tried| tried == note) {
                    self.tried.push(note.to_owned());
                }
                failure
            }
        }
    }

    fn note_failures(&mut self, hunts: &[Hunt]) {
        for hunt in hunts {
            let verdict = if hunt.conjecture.is_some() {
                "a formula fits, but has no proof, for"
            } else {
                "no formula that holds further out fits"
            };
            self.tried.extend(hunt.extent().map(|extent| format!("{verdict} the {extent}")));
        }
    }

    /// The law in the form that a reader wants, as far as time allows.
    fn polished(&self, mut law: Law, budget: &Budget) -> Law {
        if !self.wish.formula {
            return law;
        }
        let mut scope = law.scope.clone();
        self.scope
            .rules
            .state
            .iter()
            .for_each(|&at| scope.slots[at] = self.scope.slots[at].clone());
        if scope.free().is_empty() || self.scope.free().is_empty() {
            scope = law.scope.clone();
        }
        let length = |law: &Law| {
            law.form.claims().first().map_or(usize::MAX, |claim| claim.span.text().len())
        };
        let is_as_asked = law.quantity == self.quantity && scope.slots == law.scope.slots;
        let is_long_period = match &law.form {
            Form::Period(period, Some(claim))
                if period.cycle.len() <= 40 && period.exceptions().nth(2).is_none() =>
            {
                length(&law) > SHORT_CLAIM || claim.span.text().contains("][")
            }
            _ => false,
        };
        if (!is_as_asked || is_long_period)
            && let Some(shorter) = self.restated(&law, scope, budget)
        {
            match (&mut law.form, shorter.form.claims().first()) {
                (Form::Period(_, claim), Some(&new)) if is_as_asked => {
                    *claim = claim
                        .take()
                        .filter(|old| 2 * old.span.text().len() <= 3 * new.span.text().len())
                        .or(Some(new.clone()));
                }
                _ => law = shorter,
            }
        }
        if law.quantity != self.quantity {
            law = losses_of(law, budget);
        }
        if length(&law) > READABLE_CLAIM
            && let Form::Period(_, claim) = &mut law.form
        {
            *claim = None;
        }
        with_period(law, budget)
    }

    /// A short formula for a narrower scope or for the outcomes, which follows from the law.
    fn restated(&self, law: &Law, scope: Scope, budget: &Budget) -> Option<Law> {
        let budget = budget.share(2);
        let mut hunt = Hunt::new(scope, self.quantity, Some(law), &budget);
        for round in 0..2 {
            let proved = hunt.round(round, &budget).ok()?;
            if proved.is_some() || hunt.is_settled() {
                return proved.or(hunt.conjecture);
            }
        }
        None
    }
}

/// A step that runs out of its share of the budget has found nothing.
fn within_reach<T>(outcome: Result<Option<T>>) -> Result<Option<T>> {
    outcome
        .or_else(|error| if error.kind() == ErrorKind::OutOfReach { Ok(None) } else { Err(error) })
}

/// The law of outcomes that says where a law of Grundy values gives 0.
fn losses_of(law: Law, budget: &Budget) -> Law {
    let rules = &law.scope.rules;
    let form = match &law.form {
        Form::Period(period, _) if period.saltus == 0 => {
            let period = period.map(|value| value.min(1));
            let claim = period.claim(rules, Quantity::Outcome);
            Some(Form::Period(period, claim))
        }
        form => form.claims().first().and_then(|claim| {
            let formula = claim.span.text().split_once("==")?.1.trim();
            rules.claim(&format!("lose iff ({formula}) == 0")).ok().map(Form::Formula)
        }),
    };
    let Some(form) = form else { return law };
    let standing = match (law.proof(), form.claims().first()) {
        (None, _) => law.standing.clone(),
        (Some(proof), Some(claim)) => match Prover::new(&law.scope).deduce(proof, claim, budget) {
            Judgement::Proved(proof) => crate::law::Standing::Proved(proof),
            _ => return law,
        },
        (Some(_), None) => return law,
    };
    Law {
        scope: law.scope.clone(),
        quantity: Quantity::Outcome,
        form,
        standing,
        support: vec![law],
    }
}

/// A formula in one variable with its least period, if it has one that follows from it.
fn with_period(law: Law, budget: &Budget) -> Law {
    let (Form::Formula(formula), Some(proof), 1) = (&law.form, law.proof(), law.scope.free().len())
    else {
        return law;
    };
    let budget = budget.share(4);
    let mut hunt = Hunt::new(law.scope.clone(), law.quantity, Some(&law), &budget);
    let period = hunt.apparent_period(&budget).ok().flatten().filter(|period| period.saltus == 0);
    let period = period.filter(|period| {
        let claim = period.claim(&law.scope.rules, law.quantity);
        claim.is_some_and(|claim| {
            matches!(hunt.prover.deduce(proof, &claim, &budget), Judgement::Proved(_))
        })
    });
    match period {
        Some(period) => Law { form: Form::Period(period, Some(formula.clone())), ..law.clone() },
        None => law.clone(),
    }
}
