//! The tests of a stress run, from the smallest up.
//!
//! Each round makes cases of one size. Sizes grow for as long as a search can solve them, and are
//! then picked at random. Every third round tries the largest cases, which only a law can answer.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use web_time::Instant;

use super::bindings::counts;
use super::levels::{self, Levels};
use super::maker::{Maker, Size};
use super::solver::{PerCase, Question, Solver, open_scope};
use super::test_case::{Extent, Test, is_legal};
use crate::budget::Budget;
use crate::data::format::{Cell, Layout, Record};
use crate::error::{Error, Result, abridged};
use crate::exact::{Format, Int, Rng};
use crate::plan::{Answer, Method, Query, Want};
use crate::prove::Law;
use crate::rules::format::{Cases, Extra};
use crate::rules::{Interpreter, Outcome, Quantity, Value};

/// The first rounds are in order of size, and none of them is large.
const FIRST_ROUNDS: usize = 4;
/// The series ends after this many rounds without a new case.
const IDLE_ROUNDS: usize = 40;
/// The most cases in one input, unless the input must have more.
const MOST_CASES: usize = 100;
/// How many cases are drawn for each that is wanted, since many are illegal or not new.
const DRAWS: usize = 12;
/// A round draws no more cases once they have this many numbers and letters.
const ROUND_CELLS: usize = 100_000;
/// What the search for one round may take. Steps make the series the same on every machine, and
/// time ends the work that counts none.
const SEARCH_STEPS: u64 = 4_000_000;
const SEARCH_TIME: Duration = Duration::from_millis(500);
/// With less time than the one, a large case has no chance. A law seldom needs more than the other.
const LEAST_PATIENCE: Duration = Duration::from_millis(50);
const MOST_PATIENCE: Duration = Duration::from_secs(10);

pub struct Series<'a> {
    pub layout: &'a Layout,
    budget: Budget,
    maker: Maker<'a>,
    seed: u64,
    pub closing: String,
    /// The least and the most cases in one input.
    cases: [usize; 2],
    /// The most inputs in one round.
    inputs: usize,
    rounds: usize,
    idle_rounds: usize,
    ready: VecDeque<Test>,
    seen: FxHashSet<u64>,
    levels: Levels,
    /// How much longer large cases may take without a law to show for it.
    patience: Duration,
    laws: FxHashMap<Quantity, Arc<Law>>,
    /// Whether the round in hand has met a case that is out of reach.
    has_failed: bool,
    /// Why the last such case was.
    pub obstacle: Option<Error>,
}

impl<'a> Series<'a> {
    /// The series ends with the budget's time.
    pub fn new(layout: &'a Layout, seed: u64, inputs: usize, budget: Budget) -> Result<Self> {
        let mut maker = Maker::new(layout, &budget);
        let closing = maker.closing_line(&budget).ok_or_else(|| {
            Error::out_of_reach("no line was found that meets the condition of `cases until`")
        })?;
        Ok(Self {
            layout,
            levels: Levels::new(maker.has_lengths()),
            maker,
            seed,
            closing,
            cases: number_of_cases(layout, &budget)?,
            inputs,
            rounds: 0,
            idle_rounds: 0,
            ready: VecDeque::new(),
            seen: FxHashSet::default(),
            patience: (budget.time_left().unwrap_or_default() / 3).min(MOST_PATIENCE),
            laws: FxHashMap::default(),
            has_failed: false,
            obstacle: None,
            budget,
        })
    }

    /// The next test, unless the time, the new cases or the first `rounds` rounds are over.
    pub fn next(&mut self, rounds: usize) -> Result<Option<Test>> {
        let has_time = |this: &Self| this.budget.check().is_ok();
        while self.ready.is_empty()
            && has_time(self)
            && self.idle_rounds < IDLE_ROUNDS
            && self.rounds < rounds
        {
            self.round()?;
        }
        Ok(has_time(self).then(|| self.ready.pop_front()).flatten())
    }

    /// Whether cases were left out because no law answers them.
    pub fn is_limited(&self) -> bool {
        self.obstacle.is_some() && self.laws.is_empty()
    }

    fn round(&mut self) -> Result<()> {
        // A round that ran out of time does not change the cases of the next.
        self.maker.random = Rng::with_seed(FxBuildHasher.hash_one((self.seed, self.rounds)));
        // Where `given` asks for long lists, the smallest legal cases come after the first rounds.
        let is_large = self.rounds >= FIRST_ROUNDS
            && self.levels.is_under_way()
            && self.rounds % 3 == 1
            && self.patience > LEAST_PATIENCE;
        let level = (!is_large).then(|| self.levels.pick(&mut self.maker.random));
        let size = level.map_or(Size::Largest, levels::size);
        let known = self.seen.len();
        self.has_failed = false;
        let mut records = self.draw(size);
        self.balance(&mut records, is_large)?;
        self.deal(records, is_large)?;
        match level {
            Some(level) if self.has_failed => self.levels.too_hard.push(level),
            Some(level) if !self.ready.is_empty() => self.levels.solved.push(level),
            _ => {}
        }
        let is_idle = self.seen.len() == known || self.ready.is_empty();
        self.idle_rounds = if is_idle { self.idle_rounds + 1 } else { 0 };
        self.rounds += 1;
        Ok(())
    }

    /// Legal cases of this size, the smallest first, and more of them than a round can use.
    fn draw(&mut self, size: Size) -> Vec<Record> {
        let mut blank = self.layout.blank();
        if let Some(counter) = &self.layout.counter {
            blank[counter.fields[0].place] = Value::Int(self.cases[1].into());
        }
        let wanted = 2 * self.capacity();
        let mut drawn = FxHashSet::default();
        let mut records = Vec::new();
        let (mut kept_cells, mut all_cells) = (0, 0);
        for _ in 0..DRAWS * wanted.max(MOST_CASES / 2) {
            let is_enough = records.len() >= wanted && self.rounds >= FIRST_ROUNDS;
            let is_full = kept_cells >= ROUND_CELLS || all_cells >= DRAWS * ROUND_CELLS;
            if is_enough || is_full || self.budget.check().is_err() {
                break;
            }
            let record = self.maker.case(blank.clone(), size);
            all_cells += self.maker.cells;
            let Some(record) = record else { continue };
            if drawn.insert(FxBuildHasher.hash_one(&record))
                && self.is_wanted(&record)
                && is_legal(self.layout, &record, &self.budget)
            {
                kept_cells += self.maker.cells;
                records.push(record);
            }
        }
        records.sort_by_cached_key(|record| Extent::of(record));
        records
    }

    /// A program may go wrong on a case only after another, so among several a case may come again.
    fn is_wanted(&self, record: &Record) -> bool {
        self.cases[1] > 1 && self.rounds >= FIRST_ROUNDS
            || !self.seen.contains(&FxBuildHasher.hash_one(record))
    }

    /// How many cases a round can use.
    fn capacity(&self) -> usize {
        (self.inputs * self.cases[1]).min(MOST_CASES.max(self.cases[1]))
    }

    /// Keeps as many cases as a round can use, with each outcome as frequent as it can be.
    fn balance(&mut self, records: &mut Vec<Record>, is_large: bool) -> Result<()> {
        let mut classes: BTreeMap<Option<Outcome>, VecDeque<Record>> = BTreeMap::new();
        if self.rounds >= FIRST_ROUNDS {
            self.maker.random.shuffle(records);
        }
        let outcomes = match self.is_about_outcomes() {
            true => self.answers(records, Want::Value, is_large)?,
            false => Vec::new(),
        };
        for (at, record) in std::mem::take(records).into_iter().enumerate() {
            let outcome = outcomes.get(at).and_then(|answer| answer.value.outcome());
            classes.entry(outcome).or_default().push_back(record);
        }
        // Losing positions can be too rare to draw, but every winning one has a move to one.
        let count = |outcome| classes.get(&Some(outcome)).map_or(0, VecDeque::len);
        let lacking =
            count(Outcome::Win).min(self.capacity() / 2).saturating_sub(count(Outcome::Lose));
        if lacking > 0 && self.rounds >= FIRST_ROUNDS {
            let winning = classes[&Some(Outcome::Win)].iter().take(lacking).cloned().collect();
            let after = self.after_best_moves(winning, is_large)?;
            let losing = classes.entry(Some(Outcome::Lose)).or_default();
            for record in after {
                if self.is_wanted(&record) && !losing.contains(&record) {
                    losing.push_back(record);
                }
            }
        }
        while classes.values().any(|class| !class.is_empty()) {
            records.extend(classes.values_mut().filter_map(VecDeque::pop_front));
        }
        records.truncate(self.capacity());
        if self.rounds < FIRST_ROUNDS {
            records.sort_by_cached_key(|record| Extent::of(record));
        } else {
            self.maker.random.shuffle(records);
        }
        Ok(())
    }

    fn is_about_outcomes(&self) -> bool {
        let (rules, format) = (&self.layout.rules, self.layout.format());
        let expressions = format.output_expressions();
        let is_printed = |(at, extra): (usize, &Extra)| {
            let place = rules.variables.len() + at;
            matches!(extra, Extra::Is(_)) && expressions.iter().any(|each| each.mentions(place))
        };
        matches!(rules.own_quantity(), Quantity::Outcome | Quantity::Grundy)
            || format.extras.iter().enumerate().any(is_printed)
    }

    /// Those of the positions after best moves that an input can give.
    fn after_best_moves(
        &mut self,
        mut records: Vec<Record>,
        is_large: bool,
    ) -> Result<Vec<Record>> {
        let layout = self.layout;
        let answers = self.answers(&mut records, Want::BestMove, is_large)?;
        let moved = |(mut record, answer): (Record, Answer)| {
            let parts = answer.best?.result(&answer.parts)?;
            for (field, &at) in layout.rules.state.iter().enumerate() {
                let mut values = parts.iter().map(|part| part[field].clone());
                if layout.format().parts.contains(&at) {
                    record[at] = Value::list(values.collect());
                } else if layout.is_read(at) {
                    record[at] = values.next()?;
                }
            }
            for step in layout.steps() {
                for (count, length) in counts(step, &record[step.fields[0].place].clone()) {
                    record[count] = Value::Int(length.into());
                }
            }
            is_legal(layout, &record, &self.budget).then_some(record)
        };
        Ok(records.into_iter().zip(answers).filter_map(moved).collect())
    }

    /// The outcomes of the cases that are within reach. The others are removed.
    fn answers(
        &mut self,
        records: &mut Vec<Record>,
        want: Want,
        is_large: bool,
    ) -> Result<Vec<Answer>> {
        let question = Question::exact(Quantity::Outcome, want);
        let answers = self.within_reach(records, is_large, |records, solver| {
            solver.answers(&Vec::from_iter(records), &question)
        });
        Ok(answers?.unwrap_or_default())
    }

    /// Makes inputs of the cases.
    fn deal(&mut self, records: Vec<Record>, is_large: bool) -> Result<()> {
        let [least, most] = self.cases;
        let is_full = self.rounds < FIRST_ROUNDS || self.maker.random.bool();
        let each = if is_full { most } else { self.maker.random.usize(least..=most) };
        let closing = self.closing.clone();
        for cases in records.chunks(each).take(self.inputs) {
            self.seen.extend(cases.iter().map(|record| FxBuildHasher.hash_one(record)));
            let mut cases =
                Vec::from_iter(cases.iter().cycle().take(cases.len().max(least)).cloned());
            let test = self.within_reach(&mut cases, is_large, |cases, solver| {
                Test::new(cases, &closing, is_large, solver)
            })?;
            self.ready.extend(test.filter(|test| test.is_well_formed(self.layout, &self.budget)));
            if self.has_failed && !self.ready.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Does a job on as many of the cases as can be solved, and removes the others.
    fn within_reach<T>(
        &mut self,
        records: &mut Vec<Record>,
        is_large: bool,
        mut job: impl FnMut(&[Record], &mut Solver) -> PerCase<T>,
    ) -> Result<Option<T>> {
        for _ in 0..2 {
            let started = Instant::now();
            // With a law in hand, one hard case must not end the large tests.
            let shares = if self.laws.is_empty() { 1 } else { 2 };
            let time = if is_large { self.patience / shares } else { SEARCH_TIME };
            let mut solver = self.solver(is_large, &self.budget.slice(time));
            while !records.is_empty() {
                let (at, error) = match job(records, &mut solver) {
                    Ok(done) => {
                        self.laws.extend(solver.laws);
                        if is_large && self.laws.is_empty() {
                            self.patience = self.patience.saturating_sub(started.elapsed());
                        }
                        return Ok(Some(done));
                    }
                    Err(failure) => failure,
                };
                if error.shortage().is_none() {
                    let case = self.layout.write(&records[at..=at]);
                    return Err(error.note(format!("the input is:\n{}", abridged(&case, 400))));
                }
                self.obstacle = Some(error);
                if solver.query.budget.check().is_err() {
                    self.has_failed = true;
                    records.truncate(at);
                    break;
                }
                records.remove(at);
            }
            if is_large {
                self.patience = self.patience.saturating_sub(started.elapsed());
            }
        }
        Ok(None)
    }

    /// Small cases are searched, so that they need no wait for a law.
    pub fn solver(&self, is_large: bool, budget: &Budget) -> Solver<'a> {
        let query = Query {
            scope: open_scope(self.layout),
            quantity: self.layout.rules.own_quantity(),
            method: if is_large { Method::Auto } else { Method::Search },
            format: Format::Exact,
            conjecture: false,
            budget: if is_large { budget.clone() } else { budget.counted(SEARCH_STEPS) },
        };
        let mut solver = Solver::new(self.layout, query);
        if is_large {
            solver.laws.clone_from(&self.laws);
        }
        solver
    }
}

/// The least and the most cases that one input gets.
fn number_of_cases(layout: &Layout, budget: &Budget) -> Result<[usize; 2]> {
    let limits = match (&layout.counter, &layout.format().cases) {
        (_, Cases::One) => return Ok([1, 1]),
        (Some(counter), _) => counter.limits(&layout.blank(), &mut Interpreter::new(budget))?,
        (None, _) => Vec::new(),
    };
    let [Cell::Int(low, high)] = &limits[..] else { return Ok([1, MOST_CASES]) };
    let least = low.iter().cloned().fold(Int::ONE, Int::max);
    let most = high.iter().cloned().fold(least.clone().max(MOST_CASES.into()), Int::min);
    match [least, most].map(usize::try_from) {
        [Ok(least), Ok(most)] if least <= most && most <= ROUND_CELLS => Ok([least, most]),
        _ => Err(Error::input(format!("an input must allow from 1 to {ROUND_CELLS} cases"))),
    }
}
