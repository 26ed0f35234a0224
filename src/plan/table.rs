//! The question about all cells of a table, as a chart or a tally.

use std::marker::PhantomData;

use super::answer::{Answer, Basis, Want};
use super::chance::ChanceSolver;
use super::chart::{self, Chart, Tally};
use super::computation::Computation;
use super::derived::Derived;
use super::estimate::{Estimator, is_mostly_data, volume};
use super::grid::Grid;
use super::kernels::FromKernels;
use super::law_cache::{Candidate, LawCache};
use super::laws::{self, Reading, law_quantity};
use super::parts::{Parts, less_certain, unless_undefined};
use super::planner::{Planner, Task};
use super::query::{Placed, Query, Start};
use super::runs::RunSolver;
use super::schedule::{Forecast, LawSearch, Round};
use super::theorems::Theorems;
use super::thresholds::MANY_CELLS;
use crate::error::Result;
use crate::exact::Int;
use crate::law::Form;
use crate::rules::Interpreter;

/// So many cells are tried for one that is legal and large.
const PROBES: usize = 200;

struct TableTask<'a, T> {
    query: &'a Query,
    grid: &'a Grid,
    interpreter: &'a mut Interpreter,
    /// A large legal cell, which stands for the table in estimates and in tests of a conjecture.
    corner: Option<(Start, Placed)>,
    output: PhantomData<T>,
}

impl Planner {
    pub fn chart(&mut self, grid: &Grid) -> Result<Chart> {
        chart::check_size(grid, &self.query.budget)?;
        self.table(grid)
    }

    pub fn tally(&mut self, grid: &Grid) -> Result<Tally> {
        self.table(grid)
    }

    fn table<T: FromKernels>(&mut self, grid: &Grid) -> Result<T> {
        let output = PhantomData;
        let Self { query, interpreter, methods } = self;
        methods.run(query, &mut TableTask { query, grid, interpreter, corner: None, output })
    }
}

impl<T: FromKernels> TableTask<'_, T> {
    /// The largest legal one among the last cell and some others, most of them near the ends of
    /// the ranges. A cell at which the rules fail is left for the search to report.
    fn find_corner(&mut self) -> Option<(Start, Placed)> {
        let mut rng = fastrand::Rng::with_seed(0);
        let probe = |number: usize| {
            let mut offset = |last: &Int| match rng.u8(..4) {
                _ if number == 0 => last.clone(),
                0 => (last * Int::from(rng.u16(..))) >> 16,
                _ => (last - Int::from(rng.u8(..4))).max(Int::ZERO),
            };
            let start = self.grid.probe(&mut offset, self.interpreter).ok()??.start;
            let placed = start.place_cell(self.query.rules(), self.interpreter).ok()??;
            Some((start, placed))
        };
        let legal = (0..PROBES).filter_map(probe);
        legal.max_by(|(_, a), (_, b)| volume(&a.setting).total_cmp(&volume(&b.setting)))
    }

    /// Whether it is a table over bulk data that the first search may well not finish.
    fn is_large_over_data(&mut self) -> bool {
        let rules = self.query.rules();
        self.grid.size(self.interpreter).cells > MANY_CELLS
            && self.find_corner().is_some_and(|(_, corner)| {
                is_mostly_data(rules.parameters(&corner.setting).size(), &corner)
            })
    }

    fn read(&self, corner: &Placed, candidate: &mut Candidate<'_>) -> Result<Option<T>> {
        candidate.test_near(&corner.setting)?;
        let query = self.query;
        let guide = &mut *candidate.guide;
        let law = guide.law.clone();
        let values = chart::tabulate_all::<T>(self.grid, &query.budget, &mut |start| {
            let Some(placed) = start.place_cell(query.rules(), &mut guide.interpreter)? else {
                return Ok(None);
            };
            if let Form::Recurrence(sequence) = &law.form
                && law.covers(&placed.setting, query.scope.mover, &mut guide.interpreter)?
            {
                let n = placed.setting[sequence.variable].int();
                return laws::term(query, sequence, n).map(Some);
            }
            Ok(Reading::new(query, &placed, guide)?.map(|reading| reading.value()))
        })?;
        Ok(values.map(|values| T::new(self.grid, values, Basis::Law(law))))
    }
}

impl<T: FromKernels> Task for TableTask<'_, T> {
    type Output = T;

    const SMALLER: &'static str = "use smaller ranges, or ask for a count, which needs no table";

    fn by_theorem(&mut self, theorems: &Theorems) -> Result<Option<T>> {
        theorems.table(self.grid)
    }

    fn by_chance(&mut self, chance: &ChanceSolver) -> Result<Option<T>> {
        chance.chart(self.grid).map(|chart| Some(T::of_chart(chart)))
    }

    fn by_derivation(&mut self, derived: &mut Derived) -> Result<Option<T>> {
        let Self { query, grid, interpreter, .. } = self;
        let mut basis = None;
        let values = T::tabulate(grid, &query.budget, &mut |start| {
            if start.place_cell(query.rules(), interpreter)?.is_none() {
                return Ok(None);
            }
            let answer = derived.answer(start, Want::Value)?;
            // The account of a later search includes the earlier ones.
            basis = Some(match basis.take() {
                Some(earlier) => less_certain(Some(answer.basis), earlier),
                None => answer.basis,
            });
            Ok(Some(answer.value))
        })?;
        Ok(basis.map(|basis| T::new(grid, values, basis)))
    }

    fn by_search(&mut self, computation: &mut Computation, round: Round) -> Result<Option<T>> {
        // The full search would come next, and could use nothing of a first one that was cut short.
        if round == Round::First && self.is_large_over_data() {
            return Ok(None);
        }
        computation.table(self.grid).map(Some)
    }

    fn by_parts(&mut self, parts: &mut Parts) -> Result<Option<T>> {
        let Self { query, grid, interpreter, corner, .. } = self;
        let mut value =
            |placed: &Placed| Ok(parts.answer(placed, Want::Value)?.map(|answer| answer.value));
        // The largest cell goes first, so that one table or one law of each part serves for all.
        let largest = corner.as_ref().map_or(Ok(None), |(_, corner)| value(corner));
        let values = unless_undefined(largest.and_then(|_| {
            T::tabulate(grid, &query.budget, &mut |start| {
                start.place_cell(query.rules(), interpreter)?.map_or(Ok(None), |cell| value(&cell))
            })
        }))?;
        Ok(values.map(|values| T::new(grid, values, parts.basis())))
    }

    fn by_runs(&mut self, runs: &mut RunSolver) -> Result<Option<T>> {
        let Some((_, corner)) = self.find_corner() else { return Ok(None) };
        let Some(Answer { basis, .. }) = runs.answer(&corner, Want::Value)? else {
            return Ok(None);
        };
        let Self { query, grid, interpreter, .. } = self;
        let values = chart::tabulate_all::<T>(grid, &query.budget, &mut |start| {
            let Some(cell) = start.place_cell(query.rules(), interpreter)? else { return Ok(None) };
            Ok(runs.answer(&cell, Want::Value)?.map(|answer| answer.value))
        })?;
        Ok(values.map(|values| T::new(grid, values, basis)))
    }

    fn by_law(&mut self, laws: &mut LawCache, search: LawSearch) -> Result<Option<T>> {
        let (Some((start, corner)), Some(quantity)) = (&self.corner, law_quantity(self.query, 1))
        else {
            return Ok(None);
        };
        laws.read_any(start, quantity, search, &mut |candidate| self.read(corner, candidate))
    }

    fn forecast(&mut self, estimator: &mut Estimator) -> Result<Forecast> {
        self.corner = self.find_corner();
        let corner = self.corner.as_ref().map(|(_, placed)| placed);
        Ok(estimator.table(self.grid.size(self.interpreter), corner))
    }
}
