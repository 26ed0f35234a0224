//! The question about one position or sum.

use super::answer::{Answer, Basis, Want};
use super::chance::ChanceSolver;
use super::computation::Computation;
use super::derived::Derived;
use super::estimate::Estimator;
use super::heaps::{Heaps, in_parts};
use super::law_cache::{Candidate, LawCache, SMALL, largest_integer};
use super::laws::{self, Reading, law_quantity};
use super::parts::{Parts, unless_undefined};
use super::planner::{Planner, Task};
use super::query::{Placed, Query, Start};
use super::runs::RunSolver;
use super::schedule::{Forecast, LawSearch, Round};
use super::theorems::Theorems;
use super::thresholds::FAR;
use crate::error::Result;
use crate::law::Form;
use crate::rules::{Domain, Interpreter, Quantity, Scope, Slot, Value};

struct PositionTask<'a> {
    query: &'a Query,
    start: &'a Start,
    want: Want,
    interpreter: &'a mut Interpreter,
    /// Made when a method needs it. A theorem or a recurrence does not.
    placed: Option<Placed>,
}

impl Planner {
    /// For the position that a game starts from.
    pub fn answer(&mut self, start: &Start, want: Want) -> Result<Answer> {
        start.check_given(self.query.rules(), &mut self.interpreter)?;
        self.answer_in_play(start, want)
    }

    /// For any position that play may reach.
    pub fn answer_in_play(&mut self, start: &Start, want: Want) -> Result<Answer> {
        let Self { query, interpreter, methods } = self;
        methods.run(query, &mut PositionTask { query, start, want, interpreter, placed: None })
    }
}

impl Start {
    /// See [`Task::is_far`].
    pub(super) fn is_far(&self) -> bool {
        self.parts.iter().any(|slots| largest_integer(slots).is_some_and(|(_, n)| *n > FAR.into()))
    }
}

impl PositionTask<'_> {
    fn placed(&mut self) -> Result<&Placed> {
        Ok(match &mut self.placed {
            Some(placed) => placed,
            empty => empty.insert(self.start.place(self.query.rules(), self.interpreter)?),
        })
    }

    /// Whether this is an opening position that is likely too large to write out, such as 1e18
    /// discs on one peg, and a conjectured recurrence may answer for it.
    fn is_vast(&self) -> bool {
        let [slots] = &self.start.parts[..] else { return false };
        let rules = self.query.rules();
        let is_default_list = |&at: &usize| {
            matches!(rules.variables[at].domain, Domain::List(_)) && slots[at] == Slot::Default
        };
        self.query.conjecture
            && !matches!(self.query.quantity, Quantity::Outcome | Quantity::Grundy)
            && rules.state.iter().any(is_default_list)
            && largest_integer(slots).is_some_and(|(_, n)| *n > SMALL.into())
    }

    fn read(&mut self, candidate: &mut Candidate<'_>) -> Result<Option<Answer>> {
        let query = self.query;
        let want = self.want;
        if !self.is_vast() {
            let placed = self.placed()?;
            for part in &placed.parts {
                candidate.test_near(&query.rules().setting_at(&placed.setting, part))?;
            }
        }
        if let Some(answer) = self.term(candidate)? {
            return Ok(Some(answer));
        }
        let reading = Reading::new(query, self.placed()?, candidate.guide)?;
        reading.map(|reading| reading.answer(want, candidate.guide)).transpose()
    }

    /// The answer from a recurrence, which reads only the bindings.
    fn term(&self, candidate: &Candidate<'_>) -> Result<Option<Answer>> {
        let law = &candidate.guide.law;
        if let ([slots], Form::Recurrence(sequence)) = (&self.start.parts[..], &law.form)
            && let Slot::Fixed(Value::Int(n)) = &slots[sequence.variable]
            && *n >= sequence.first
            && self.want != Want::WinningMoves
            && law.covers_scope(
                &Scope { slots: slots.clone(), ..self.query.scope.clone() },
                self.query.quantity,
            )
        {
            let value = laws::term(self.query, sequence, n)?;
            return Ok(Some(Answer::new(value, Basis::Law(law.clone()))));
        }
        Ok(None)
    }
}

impl Task for PositionTask<'_> {
    type Output = Answer;

    const SMALLER: &'static str = "ask about a smaller position";

    fn is_far(&self) -> bool {
        self.start.is_far()
    }

    fn by_theorem(&mut self, theorems: &Theorems) -> Result<Option<Answer>> {
        let Some(mut answer) = theorems.answer(self.start, self.want)? else { return Ok(None) };
        if answer.best.is_some() || answer.winning.is_some() {
            answer.parts = self.placed()?.parts.clone();
        }
        Ok(Some(answer))
    }

    fn by_chance(&mut self, chance: &ChanceSolver) -> Result<Option<Answer>> {
        let answers = chance.batch(std::slice::from_ref(self.start), self.want);
        Ok(answers.map_err(|(_, error)| error)?.pop())
    }

    fn by_derivation(&mut self, derived: &mut Derived) -> Result<Option<Answer>> {
        derived.answer(self.start, self.want).map(Some)
    }

    fn by_search(&mut self, computation: &mut Computation, round: Round) -> Result<Option<Answer>> {
        if matches!(round, Round::First | Round::Short(_)) && self.is_vast() {
            return Ok(None);
        }
        let want = self.want;
        computation.answer(self.placed()?, want).map(Some)
    }

    fn by_parts(&mut self, parts: &mut Parts) -> Result<Option<Answer>> {
        let want = self.want;
        unless_undefined(parts.answer(self.placed()?, want)).map(Option::flatten)
    }

    fn by_heaps(&mut self, heaps: &mut Heaps) -> Result<Option<Answer>> {
        // A move that changes no heap would belong to no part, so moves are not counted this way.
        if self.want == Want::WinningMoves {
            return Ok(None);
        }
        let sum = self.placed()?.clone();
        let start = &heaps.start(&sum);
        let Heaps { query, laws } = heaps;
        let mut task = PositionTask {
            query,
            start,
            want: self.want,
            interpreter: &mut Interpreter::new(&query.budget),
            placed: None,
        };
        let search = LawSearch { time: None, conjecture: query.conjecture };
        let answer = task
            .by_known_law(laws)?
            .map_or_else(|| task.by_law(laws, search), |known| Ok(Some(known)))?;
        Ok(answer.map(|answer| in_parts(answer, &sum)))
    }

    fn by_known_law(&mut self, laws: &mut LawCache) -> Result<Option<Answer>> {
        laws.read_current(&mut |candidate| self.read(candidate))
    }

    fn by_runs(&mut self, runs: &mut RunSolver) -> Result<Option<Answer>> {
        let want = self.want;
        runs.answer(self.placed()?, want)
    }

    fn by_law(&mut self, laws: &mut LawCache, search: LawSearch) -> Result<Option<Answer>> {
        let start = self.start;
        let Some(quantity) = law_quantity(self.query, start.parts.len()) else { return Ok(None) };
        laws.read_any(start, quantity, search, &mut |candidate| self.read(candidate))
    }

    fn forecast(&mut self, estimator: &mut Estimator) -> Result<Forecast> {
        if self.is_vast() {
            return Ok(Forecast { law_may_help: true, ..Forecast::default() });
        }
        Ok(estimator.position(self.placed()?))
    }
}
