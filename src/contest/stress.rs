//! Runs a user's program on one test after another, and shrinks the first that it fails.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::compare::first_wrong;
use super::series::Series;
use super::shrink::shrink;
use super::test_case::{Extent, Test, is_legal};
use crate::budget::Budget;
use crate::data::format::{Cell, Layout, Record};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::plan::{Answer, Query, Start};

/// The most inputs of one size: for a program, and for a set of tests that is only saved.
const INPUTS_TO_RUN: usize = 10;
const INPUTS_TO_SAVE: usize = 2;
/// Such a set has this many rounds, which is enough for each size.
const ROUNDS_TO_SAVE: usize = 24;
/// Output that is longer than this, beyond a few times the right length, is a flood.
const SPARE_OUTPUT: usize = 1 << 20;
/// Shrinking gets as long as the tests did, and at least this.
const LEAST_SHRINKING: Duration = Duration::from_secs(3);

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct StressOptions {
    /// No test starts after this long.
    pub time: Duration,
    pub seed: u64,
}

/// Runs the program on an input, and ends it if it prints more than so many bytes.
#[doc(hidden)]
pub type Program<'a> = dyn FnMut(&str, usize) -> Result<Execution> + 'a;

/// What a program did with an input.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Execution {
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    pub fault: Option<Fault>,
}

/// How a program can fail, besides by a wrong answer.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// With its exit status in words.
    Crash(String),
    TimeOut(Duration),
    Flood,
}

#[derive(Default)]
pub struct Findings {
    /// How many inputs were made, and the cases in them.
    pub tests: usize,
    pub cases: usize,
    /// The most numbers and letters in one case, and the greatest absolute value of any number.
    pub most_cells: usize,
    pub greatest: Int,
    /// Whether larger cases were left out since they could not be solved.
    pub is_limited: bool,
    pub difference: Option<Difference>,
}

impl Findings {
    fn add(&mut self, test: &Test, layout: &Layout) {
        self.tests += 1;
        self.cases += test.records.len();
        for record in &test.records {
            let mut cells = 0;
            for field in layout.steps().flat_map(|step| &step.fields) {
                let extent = Extent::of(&record[field.place..=field.place]);
                cells += extent.cells;
                if matches!(field.cell, Cell::Int(..) | Cell::Tuple(_)) {
                    self.greatest = extent.greatest.max(std::mem::take(&mut self.greatest));
                }
            }
            self.most_cells = self.most_cells.max(cells);
        }
    }
}

pub struct Difference {
    pub input: String,
    pub expected: String,
    pub execution: Execution,
    pub cases: usize,
    /// The first case that is answered wrongly, from 0.
    pub wrong_case: Option<usize>,
    /// The value and a best move of that case, or of the only one.
    pub solution: Option<(Arc<Query>, Start, Answer)>,
}

struct Failure {
    test: Test,
    execution: Execution,
    wrong_case: Option<usize>,
}

/// `save` gets each input with its output, before the program does.
pub fn stress(
    layout: &Layout,
    options: StressOptions,
    mut program: Option<&mut Program>,
    save: &mut dyn FnMut(&str, &str) -> Result<()>,
    budget: &Budget,
) -> Result<Findings> {
    let (inputs, rounds) = match program {
        Some(_) => (INPUTS_TO_RUN, usize::MAX),
        None => (INPUTS_TO_SAVE, ROUNDS_TO_SAVE),
    };
    let mut series = Series::new(layout, options.seed, inputs, budget.slice(options.time))?;
    let mut findings = Findings::default();
    while let Some(test) = series.next(rounds)? {
        findings.add(&test, layout);
        save(&test.input, &test.expected())?;
        let Some(program) = program.as_deref_mut() else { continue };
        if let Some(failure) = failure_on(test, program)? {
            let time = budget.slice(options.time.max(LEAST_SHRINKING));
            let failure = smallest(failure, &series, program, &time)?;
            findings.difference = Some(explained(failure, &series, budget));
            break;
        }
    }
    if findings.tests > 0 {
        return Ok(Findings { is_limited: series.is_limited(), ..findings });
    }
    Err(match series.obstacle {
        Some(obstacle) => Error::out_of_reach("even the smallest legal inputs are out of reach")
            .note(obstacle.message())
            .help("allow smaller ones, in the ranges and in `given`"),
        None => Error::out_of_reach("no legal input was found")
            .help("check the ranges, `where` and `given`, or fix a name by a binding"),
    })
}

fn failure_on(test: Test, program: &mut Program) -> Result<Option<Failure>> {
    let longest = test.outputs.iter().filter_map(|all| all.iter().map(|one| one.text.len()).max());
    let execution = program(&test.input, SPARE_OUTPUT + 8 * longest.sum::<usize>())?;
    // A program that fails may not have flushed the answers that it had.
    let wrong_case =
        execution.fault.is_none().then(|| first_wrong(&test.outputs, &execution.output)).flatten();
    let fails = execution.fault.is_some() || wrong_case.is_some();
    Ok(fails.then_some(Failure { test, execution, wrong_case }))
}

fn smallest(
    mut failure: Failure,
    series: &Series,
    program: &mut Program,
    budget: &Budget,
) -> Result<Failure> {
    let layout = series.layout;
    let Failure { test: Test { records, is_large, .. }, wrong_case, .. } = &failure;
    let (records, is_large, suspect) = (records.clone(), *is_large, *wrong_case);
    let mut tried = FxHashSet::default();
    let mut trial = |records: &[Record]| {
        let is_new = tried.insert(FxBuildHasher.hash_one(records));
        if !is_new || !records.iter().all(|record| is_legal(layout, record, budget)) {
            return Ok(false);
        }
        let solver = &mut series.solver(is_large, &budget.share(4));
        let test = Test::new(records, &series.closing, is_large, solver).ok();
        let Some(test) = test.filter(|test| test.is_well_formed(layout, budget)) else {
            return Ok(false);
        };
        Ok(failure_on(test, program)?.map(|smaller| failure = smaller).is_some())
    };
    shrink(layout, records, suspect, &mut trial, budget)?;
    Ok(failure)
}

fn explained(failure: Failure, series: &Series, budget: &Budget) -> Difference {
    let Failure { test, execution, wrong_case } = failure;
    let solution = wrong_case.or((test.records.len() == 1).then_some(0)).and_then(|at| {
        let mut solver = series.solver(test.is_large, &budget.slice(Duration::from_secs(1)));
        let question = solver.printer.best_move();
        let answer = solver.answers(&[&test.records[at]], &question).ok()?.pop()?;
        Some((Arc::new(solver.query), series.layout.start(&test.records[at]), answer))
    });
    let (expected, cases) = (test.expected(), test.records.len());
    Difference { input: test.input, expected, execution, cases, wrong_case, solution }
}
