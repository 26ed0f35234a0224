//! Runs the schedule for positions, tables and counts alike, and says why if all of it fails.

use std::sync::Arc;

use super::chance::ChanceSolver;
use super::computation::Computation;
use super::derived::Derived;
use super::estimate::Estimator;
use super::heaps::Heaps;
use super::law_cache::LawCache;
use super::parts::{Ask, Parts, sum_for};
use super::query::{Method, Query};
use super::runs::RunSolver;
use super::schedule::{self, Forecast, LawSearch, Round, Step};
use super::theorems::Theorems;
use super::thresholds::BEYOND_ADVICE;
use crate::attempt::Attempt;
use crate::error::{Advice, Error, ErrorKind, Result, Shortage};
use crate::prove::Law;
use crate::rules::Interpreter;

/// One question, and how each method answers it. `None` says that a method does not apply.
pub trait Task {
    type Output;

    /// How to ask for less, if nothing answers.
    const SMALLER: &'static str;

    /// Whether it has a number so large that the equations of chance are unlikely to reach it.
    fn is_far(&self) -> bool {
        false
    }

    fn by_theorem(&mut self, _: &Theorems) -> Result<Option<Self::Output>> {
        Ok(None)
    }

    fn by_chance(&mut self, _: &ChanceSolver) -> Result<Option<Self::Output>> {
        Ok(None)
    }

    fn by_derivation(&mut self, _: &mut Derived) -> Result<Option<Self::Output>> {
        Ok(None)
    }

    /// It must apply in the full round and in the last try.
    fn by_search(&mut self, _: &mut Computation, _: Round) -> Result<Option<Self::Output>>;

    fn by_parts(&mut self, _: &mut Parts) -> Result<Option<Self::Output>>;

    fn by_heaps(&mut self, _: &mut Heaps) -> Result<Option<Self::Output>> {
        Ok(None)
    }

    fn by_known_law(&mut self, _: &mut LawCache) -> Result<Option<Self::Output>> {
        Ok(None)
    }

    fn by_runs(&mut self, _: &mut RunSolver) -> Result<Option<Self::Output>>;

    fn by_law(&mut self, _: &mut LawCache, _: LawSearch) -> Result<Option<Self::Output>>;

    fn forecast(&mut self, _: &mut Estimator) -> Result<Forecast>;
}

/// Answers any number of questions within one [`Query`], and shares the work among them.
pub struct Planner {
    pub(super) query: Query,
    /// Writes out the positions that are asked about.
    pub(super) interpreter: Interpreter,
    pub(super) methods: Methods,
}

/// Each method, with what it has found so far.
pub struct Methods {
    theorems: Theorems,
    pub chance: Option<ChanceSolver>,
    derived: Option<Derived>,
    laws: LawCache,
    runs: Option<RunSolver>,
    /// Made when the first question needs it, if the rules are a sum.
    parts: Option<Option<Parts>>,
    heaps: Option<Option<Heaps>>,
    first: Shared,
    short: Shared,
    full: Shared,
    estimator: Estimator,
    questions: usize,
}

/// The kernels and searches of a round that serves all questions.
enum Shared {
    NotBegun,
    Running(Box<Computation>),
    Spent,
}

/// Why the steps so far gave up.
#[derive(Default)]
struct Failures {
    parts: Option<Error>,
    law: Option<Error>,
    search: Option<Error>,
}

impl Planner {
    pub fn new(query: &Query) -> Result<Self> {
        query.check().map(|()| Self::unchecked(query))
    }

    /// For a count, whose format is that of the total, and which may need no value at all.
    pub(super) fn unchecked(query: &Query) -> Self {
        let methods = Methods {
            theorems: Theorems::new(query),
            chance: query.rules().traits.chance.then(|| ChanceSolver::new(query)),
            derived: Derived::new(query, asker),
            laws: LawCache::new(query),
            runs: RunSolver::new(query),
            parts: None,
            heaps: None,
            first: Shared::NotBegun,
            short: Shared::NotBegun,
            full: Shared::NotBegun,
            estimator: Estimator::new(query),
            questions: 0,
        };
        Self { query: query.clone(), interpreter: Interpreter::new(&query.budget), methods }
    }

    /// The method for a game that is a sum in disguise, if the rules are one.
    pub fn parts_of(query: &Query) -> Option<Parts> {
        Some(Parts::new(query, sum_for(query)?, asker))
    }

    /// Starts from a law that an earlier planner found for these rules.
    pub fn with_law(mut self, law: &Arc<Law>) -> Self {
        self.methods.laws.start_from(law);
        self.methods.first = Shared::Spent;
        self
    }

    /// A planner for another thread, which need not seek the same laws again.
    pub(super) fn fork(&self) -> Self {
        let mut fork = Self::unchecked(&self.query);
        fork.methods.laws = self.methods.laws.fork();
        fork.methods.first = Shared::Spent;
        fork.methods.questions = self.methods.questions;
        fork
    }
}

impl Methods {
    pub fn run<T: Task>(&mut self, query: &Query, task: &mut T) -> Result<T::Output> {
        self.questions += 1;
        let mut refusal = None;
        for &step in schedule::opening(query, task.is_far()) {
            match self.attempt(query, task, step)? {
                Attempt::Done(output) => return Ok(output),
                Attempt::Exhausted(error) if step == Step::Chance => refusal = Some(error),
                // Where these apply, no later step would do better.
                Attempt::Exhausted(error) if matches!(step, Step::Theorem | Step::Derived) => {
                    return Err(error);
                }
                Attempt::Exhausted(_) | Attempt::NotApplicable => {}
            }
        }
        if let Some(error) = refusal {
            return Err(error);
        }
        let forecast = task.forecast(&mut self.estimator)?;
        let mut failures = Failures::default();
        let parts = self.parts.get_or_insert_with(|| Planner::parts_of(query));
        let sum = parts.as_ref().map(Parts::sum);
        for step in schedule::sequel(query, &forecast, sum, self.questions == 1) {
            let Some(step) = failures.revise(step, query) else { continue };
            match (self.attempt(query, task, step)?, step) {
                (Attempt::Done(output), _) => return Ok(output),
                (Attempt::NotApplicable, _) => {}
                (Attempt::Exhausted(error), Step::Law(_) | Step::Heaps) => {
                    failures.law = Some(error)
                }
                (Attempt::Exhausted(error), Step::Parts) => failures.parts = Some(error),
                (Attempt::Exhausted(error), _) => failures.search = Some(error),
            }
        }
        Err(failures.into_error(&forecast, query, T::SMALLER))
    }

    fn attempt<T: Task>(
        &mut self,
        query: &Query,
        task: &mut T,
        step: Step,
    ) -> Result<Attempt<T::Output>> {
        let Self {
            theorems, chance, derived, laws, runs, parts, heaps, first, short, full, ..
        } = self;
        query.budget.attempt(step.name(), || match step {
            Step::Theorem => task.by_theorem(theorems),
            Step::Chance => chance.as_ref().map_or(Ok(None), |chance| task.by_chance(chance)),
            Step::Derived => {
                derived.as_mut().map_or(Ok(None), |derived| task.by_derivation(derived))
            }
            Step::Parts => {
                parts.iter_mut().flatten().next().map_or(Ok(None), |parts| task.by_parts(parts))
            }
            Step::Heaps => heaps
                .get_or_insert_with(|| Heaps::new(query))
                .as_mut()
                .map_or(Ok(None), |heaps| task.by_heaps(heaps)),
            Step::KnownLaw => task.by_known_law(laws),
            Step::Runs => runs.as_mut().map_or(Ok(None), |runs| task.by_runs(runs)),
            Step::Law(search) => task.by_law(laws, search),
            Step::Search(round @ Round::First) => first.search(task, round, query),
            Step::Search(round @ Round::Short(_)) => short.search(task, round, query),
            Step::Search(round @ Round::Full) => full.search(task, round, query),
            Step::Search(round @ Round::LastTry) => Shared::NotBegun.search(task, round, query),
        })
    }
}

/// A planner of its own, for one part of a sum or for another value.
fn asker(query: &Query) -> Ask {
    let mut planner = Planner::unchecked(query);
    Box::new(move |start, want| planner.answer_in_play(start, want))
}

impl Shared {
    fn search<T: Task>(
        &mut self,
        task: &mut T,
        round: Round,
        query: &Query,
    ) -> Result<Option<T::Output>> {
        if let Self::NotBegun = self {
            let query = Query { budget: round.budget(&query.budget), ..query.clone() };
            *self = Self::Running(Box::new(Computation::new(&query)));
        }
        let Self::Running(computation) = self else { return Ok(None) };
        let found = task.by_search(computation, round);
        // A search that was cut short is of no further use, and a law may need its memory.
        if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfReach) {
            *self = if round == Round::Full { Self::NotBegun } else { Self::Spent };
        }
        found
    }
}

impl Failures {
    /// The step in the light of the failures so far, or `None` if it is left out.
    fn revise(&self, step: Step, query: &Query) -> Option<Step> {
        let is_final = |error: &Error| !error.advice().contains(&Advice::MoreTime);
        let lacks_a_law = !query.conjecture && self.law.as_ref().is_some_and(is_final);
        match step {
            // The short search only bridges the time until a law is sought again.
            Step::Search(Round::Short(_)) | Step::Law(_) if lacks_a_law => None,
            // The whole is hardly within reach if one part is not.
            Step::Search(Round::Full) if self.parts.is_some() => Some(Step::Search(Round::LastTry)),
            _ => Some(step),
        }
    }

    /// Says what ran out, and advises only what can help.
    fn into_error(self, forecast: &Forecast, query: &Query, smaller: &str) -> Error {
        let mut search = self.search.expect("the last step is a search, which always applies");
        if let Some(seconds) = forecast.seconds.filter(|_| forecast.is_hopeless(query)) {
            let needs_only_time = search.shortage() != Some(Shortage::Memory);
            search = Error::out_of_reach(format!("a search would take about {}", roughly(seconds)));
            if needs_only_time && seconds < BEYOND_ADVICE {
                search = search.advise(Advice::MoreTime);
            }
        }
        if let Some(parts) = self.parts {
            return parts.note("this is about one of the independent parts of the position");
        }
        let error = match self.law {
            Some(law) => {
                let both = law.note(format!("without a law, {}", search.message()));
                search.advice().iter().cloned().fold(both, Error::advise)
            }
            None if query.method != Method::Auto && forecast.law_may_help => {
                search.advise(Advice::AnyMethod)
            }
            None => search,
        };
        error.help(smaller)
    }
}

fn roughly(seconds: f64) -> String {
    let units = [("years", 3.15e7), ("days", 86400.0), ("hours", 3600.0)];
    let (unit, size) =
        units.into_iter().find(|(_, size)| seconds >= 2.0 * size).unwrap_or(("minutes", 60.0));
    match seconds.min(f64::MAX) / size {
        count if count < 1e4 => format!("{count:.0} {unit}"),
        count => format!("{count:.0e} {unit}"),
    }
}
