//! Gives the guessers of one scope their examples, and has their guesses proved or tested.
//! A guess that turns out false brings more examples.

use std::sync::Arc;

use super::miss::{Found, Miss};
use crate::budget::Budget;
use crate::error::Result;
use crate::law::Form;
use crate::prove::conjecture::{Candidate, Example, Examples, Rejection};
use crate::prove::{By, Judgement, Law, Prover};
use crate::rules::{Claim, Interpreter, Quantity, Scope, Statement, Value};
use crate::table::{LOSE, WIN};

/// A scope with at most this many settings is searched in full to prove a law.
const EXHAUSTIBLE: u32 = 1 << 20;

pub struct Verifier<'a> {
    pub scope: Scope,
    pub quantity: Quantity,
    /// A law of a wider scope, which gives the examples and from which a guess is deduced.
    known: Option<&'a Law>,
    prover: Prover,
    /// Why no law of this scope can be proved by induction or deduction, if that is so.
    pub obstacle: Option<String>,
    /// Whether a proof from games with fewer and with more moves is tried in spite of that.
    pub tries_sandwich: bool,
    /// For the parameters that were asked about, where a guess that has no proof for all may have one.
    particular: Option<Prover>,
    /// Whether the examples are those of a similar game, so that only that prover counts.
    pub is_stand_in: bool,
    /// Whether a guess without a proof is to be tested as a conjecture.
    seeks_conjecture: bool,
    /// A guess for the other player's turn, without which a partisan game on a list has no proof.
    pub other_turn: Option<Claim>,
    examples: Option<Arc<Examples>>,
    /// Starts at which earlier guesses were false.
    counterexamples: Vec<Example>,
    /// The claims of the guesses that have had their verdict.
    judged: Vec<Vec<Statement>>,
    /// The first guess that has no proof, but passed the tests that were wanted.
    unproved: Option<Form>,
    pub conjecture: Option<Law>,
    /// Why a guess that nothing contradicts did not become a conjecture.
    shortfall: Option<String>,
}

/// What became of a guess.
pub enum Verdict {
    Proved(Box<Law>),
    /// It is false, and there are new examples to guess from.
    MoreExamples,
    /// It is false or has no proof, and the examples are as before.
    Nothing,
}

/// Starts at which a guess would fail if it were false: see [`Candidate::critical`].
#[derive(Default)]
pub struct Critical {
    pub starts: Vec<Vec<Value>>,
    pub required: usize,
}

impl<'a> Verifier<'a> {
    pub fn new(scope: Scope, quantity: Quantity, seeks_conjecture: bool, budget: &Budget) -> Self {
        let mut verifier = Self::unprovable(scope, quantity, None, seeks_conjecture);
        let reach = verifier.prover.reach(quantity, &budget.share(3));
        verifier.obstacle = reach.err().map(|error| error.message().to_owned());
        verifier.tries_sandwich = verifier.prover.has_sandwich(quantity);
        verifier
    }

    /// For guesses from a game that stands in for the real one.
    pub fn standing_in(scope: Scope, real: &Self) -> Self {
        let mut verifier = Self::unprovable(scope, real.quantity, None, false);
        verifier.is_stand_in = true;
        verifier.fall_back_on(real);
        verifier
    }

    /// Has each guess that is not proved tried again in the narrower scope of another verifier.
    pub fn fall_back_on(&mut self, narrower: &Self) {
        self.particular = narrower.obstacle.is_none().then(|| Prover::new(&narrower.scope));
    }

    /// For laws that follow from a known one, and have its standing.
    pub fn below(known: &'a Law, scope: Scope, quantity: Quantity) -> Self {
        let obstacle = known.evidence().map(|evidence| evidence.obstacle.clone());
        let seeks_conjecture = obstacle.is_some();
        Self { known: Some(known), ..Self::unprovable(scope, quantity, obstacle, seeks_conjecture) }
    }

    /// For laws that induction is not to be tried on, if there is an obstacle.
    pub fn unprovable(
        scope: Scope,
        quantity: Quantity,
        obstacle: Option<String>,
        seeks_conjecture: bool,
    ) -> Self {
        Self {
            prover: Prover::new(&scope),
            scope,
            quantity,
            known: None,
            obstacle,
            tries_sandwich: false,
            particular: None,
            is_stand_in: false,
            seeks_conjecture,
            other_turn: None,
            examples: None,
            counterexamples: Vec::new(),
            judged: Vec::new(),
            unproved: None,
            conjecture: None,
            shortfall: None,
        }
    }

    pub fn examples(&mut self, budget: &Budget) -> Result<Arc<Examples>> {
        let examples = match self.examples.take() {
            Some(examples) => examples,
            None => Arc::new(Examples::new(&self.scope, self.quantity, self.known, budget)?),
        };
        Ok(self.examples.insert(examples).clone())
    }

    /// How many examples the guessers have had.
    pub fn example_count(&self) -> usize {
        self.examples.as_ref().map_or(0, |examples| examples.shown().len())
    }

    pub fn counterexamples(&self) -> &[Example] {
        &self.counterexamples
    }

    /// Moves on to the next larger table, and says whether there is one.
    pub fn enlarge(&mut self, budget: &Budget) -> Result<bool> {
        let examples = self.examples(budget)?;
        let Some(larger) = examples.larger(budget)? else { return Ok(false) };
        self.examples = Some(larger.clone());
        Ok(true)
    }

    /// Whether no further guess can do better than the earlier ones.
    pub fn is_settled(&self) -> bool {
        !self.may_prove() && !self.wants_conjecture()
    }

    pub fn may_be_endless(&self, budget: &Budget) -> bool {
        self.prover.may_be_endless(budget)
    }

    /// For a guesser on another thread. It shares the examples.
    pub fn twin(&self) -> Self {
        let obstacle = self.obstacle.clone();
        let seeks_conjecture = obstacle.is_some();
        let fresh = Self::unprovable(self.scope.clone(), self.quantity, obstacle, seeks_conjecture);
        Self { examples: self.examples.clone(), ..fresh }
    }

    pub fn may_prove(&self) -> bool {
        self.obstacle.is_none() || self.tries_sandwich || self.particular.is_some()
    }

    pub fn wants_conjecture(&self) -> bool {
        self.seeks_conjecture && self.conjecture.is_none()
    }

    /// Why there is no proved law. `no_fit` is the reason unless some guess has survived.
    pub fn miss(&self, no_fit: Miss) -> Miss {
        match (&self.unproved, &self.examples, &self.shortfall) {
            (Some(_), Some(examples), _) => Miss::Unproved(examples.extent()),
            (_, _, Some(reason)) => Miss::Unsupported(reason.clone()),
            _ => no_fit,
        }
    }

    /// The guess that had no proof, if it follows from a law that has been proved since.
    pub fn deduced_from(&self, known: &Law, budget: &Budget) -> Option<Law> {
        let form = self.unproved.clone()?;
        self.prover.establish(self.quantity, form, By::Deduction(known), budget).proved()
    }

    /// [`Self::verify`] for a guesser that has only one guess, fitted to all the examples.
    pub fn verify_only(
        &mut self,
        form: Form,
        critical: Critical,
        no_fit: Miss,
        budget: &Budget,
    ) -> Found {
        match self.verify(form, usize::MAX, critical, budget)? {
            Verdict::Proved(law) => Ok(*law),
            Verdict::MoreExamples | Verdict::Nothing => Err(self.miss(no_fit)),
        }
    }

    /// Judges a guess that was fitted to the first `fitted` examples and to the counterexamples.
    pub fn verify(
        &mut self,
        form: Form,
        fitted: usize,
        critical: Critical,
        budget: &Budget,
    ) -> Result<Verdict> {
        let statements = Vec::from_iter(form.claims().iter().map(|claim| claim.statement.clone()));
        if !statements.is_empty() && self.judged.contains(&statements) {
            return Ok(Verdict::Nothing);
        }
        let examples = self.examples(budget)?;
        let counterexamples = self.counterexamples.clone();
        let rows = examples.shown().iter().take(fitted).chain(&counterexamples);
        let candidate = Candidate {
            form,
            examples: &examples,
            fitted: rows.map(|row| &row.setting[..]).collect(),
            critical: critical.starts,
            required: critical.required,
        };
        let verdict = match self.judge(&candidate, budget) {
            Ok(Some(law)) => Verdict::Proved(law.into()),
            Ok(None) => Verdict::Nothing,
            Err(rejection) => self.learn(rejection, budget)?,
        };
        self.judged.push(statements);
        Ok(verdict)
    }

    /// The proved law, or `None` if the guess has no proof and nothing speaks against it.
    fn judge(&mut self, candidate: &Candidate, budget: &Budget) -> Result<Option<Law>, Rejection> {
        let mut obstacle = self.obstacle.clone();
        if self.is_stand_in {
            candidate.fit_larger_table(budget)?;
        } else if self.may_prove() {
            candidate.screen(budget)?;
        }
        if (obstacle.is_none() || self.tries_sandwich) && !self.is_stand_in {
            let induction = self.other_turn.as_ref().map_or(By::Induction, By::BothTurns);
            let by = self.known.map_or(induction, By::Deduction);
            match self.prove(&self.prover, candidate, by, budget)? {
                Ok(law) => return Ok(Some(law)),
                Err(reason) => obstacle = obstacle.or(Some(reason)),
            }
        }
        if let Some(particular) = &self.particular {
            match self.prove(particular, candidate, By::Induction, budget) {
                Ok(Ok(law)) => return Ok(Some(law)),
                // What is false of the real game tells little about the stand-in's examples.
                Err(Rejection::Refuted(_)) | Ok(Err(_)) if self.is_stand_in => {
                    return Err(Rejection::Inconsistent);
                }
                unproved => drop(unproved?),
            }
        }
        let Some(obstacle) = obstacle else { return Ok(None) };
        if self.unproved.is_some() {
            return Ok(None);
        }
        let table = candidate.fit_larger_table(budget)?;
        if table.finite_count(budget).is_some_and(|count| count <= EXHAUSTIBLE.into())
            && let Ok(law) = self.prove(&self.prover, candidate, By::Exhaustion, budget)?
        {
            return Ok(Some(law));
        }
        if self.seeks_conjecture {
            self.conjecture = Some(candidate.test(obstacle, budget)?);
        }
        self.unproved = Some(candidate.form.clone());
        Ok(None)
    }

    /// The proved law, or why there is no proof.
    fn prove(
        &self,
        prover: &Prover,
        candidate: &Candidate,
        by: By<'_>,
        budget: &Budget,
    ) -> Result<Result<Law, String>, Rejection> {
        let form = &candidate.form;
        let setting = match prover.establish(self.quantity, form.clone(), by, &budget.share(2)) {
            Judgement::Proved(law) => return Ok(Ok(law)),
            Judgement::Unknown(reason) => return Ok(Err(reason)),
            Judgement::Refuted(counterexample) => counterexample.setting,
        };
        // One claim says win or lose, so where it is false the other is the likely outcome.
        Err(match (form, form.value(&setting, &mut Interpreter::new(budget))) {
            (Form::Formula(_), Ok(claimed)) if self.quantity == Quantity::Outcome => {
                let value = if claimed == LOSE.into() { WIN } else { LOSE };
                Rejection::Refuted(Example { setting, value: Some(value.into()) })
            }
            _ => Rejection::Inconsistent,
        })
    }

    fn learn(&mut self, rejection: Rejection, budget: &Budget) -> Result<Verdict> {
        let has_learnt = match rejection {
            Rejection::Interrupted(error) => return Err(error),
            Rejection::Refuted(example) => {
                self.counterexamples.push(example);
                self.enlarge(budget)?;
                true
            }
            Rejection::Inconsistent => self.enlarge(budget)?,
            Rejection::Unsupported(reason) => {
                self.shortfall = Some(reason);
                false
            }
            Rejection::Untestable(reason) => {
                self.shortfall = Some(reason);
                self.seeks_conjecture = false;
                false
            }
        };
        Ok(if has_learnt { Verdict::MoreExamples } else { Verdict::Nothing })
    }
}
