//! Charts and tallies from the kernels: one box for each setting of the parameters, side by side.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::ir::parameters_are_legal;
use crate::parallel;
use crate::plan::bindings::Bound;
use crate::plan::chart::Tabulation;
use crate::plan::grid::Line;
use crate::plan::kernels::{self, KERNEL, Region, TRIAL, attempt, coordinates, include, volume};
use crate::plan::{Basis, Chart, Grid, Query, Row, Tally};
use crate::rules::{Expr, Interpreter, Parameters, Quantity, Value};
use crate::table::{self, ILLEGAL, Plan, Span};
use crate::value::GameValue;

/// The cells of a grid by their parameters, each setting with its plan.
struct Tables<'a> {
    query: &'a Query,
    names: Vec<String>,
    /// Without their cells, and with their lengths.
    rows: Vec<(Row, usize)>,
    boxes: Vec<(Panel, Plan<'a>)>,
}

/// The cells that have one setting of the parameters.
struct Panel {
    setting: Vec<Value>,
    region: Region,
    cells: usize,
    /// The state variable along which the spans run.
    axis: usize,
    spans: Vec<Span>,
    /// For each span, its row and its first place there.
    places: Vec<(usize, usize)>,
}

/// Sorts the cells of a grid into panels.
struct Layout<'a> {
    grid: &'a Grid,
    /// Each cell stands for a box, which reaches this far along these state variables.
    far: &'a [(usize, Expr)],
    budget: &'a Budget,
    interpreter: Interpreter,
    /// The state variable that alone changes along a row, if there is one.
    axis: Option<usize>,
    rows: Vec<(Row, usize)>,
    panels: Vec<Panel>,
    numbers: FxHashMap<Parameters, usize>,
    spans: usize,
}

/// A table that kernels can fill.
pub trait FromKernels: Tabulation {
    /// `None` leaves the grid to the search. `by_search` may be tried first, with a small budget.
    fn from_kernels(
        query: &Query,
        grid: &Grid,
        by_search: impl FnOnce(&Query) -> Result<Self>,
    ) -> Result<Option<Self>>;
}

impl FromKernels for Chart {
    fn from_kernels(
        query: &Query,
        grid: &Grid,
        by_search: impl FnOnce(&Query) -> Result<Self>,
    ) -> Result<Option<Self>> {
        let tables = Tables::new(query, grid, &[]);
        tables.map_or(Ok(None), |tables| tables.answer(Tables::fill, by_search))
    }
}

impl FromKernels for Tally {
    /// The rows of a box need not be listed, since its two corners describe it.
    fn from_kernels(
        query: &Query,
        grid: &Grid,
        by_search: impl FnOnce(&Query) -> Result<Self>,
    ) -> Result<Option<Self>> {
        let tables = match corners(grid) {
            Some((near, far)) => Tables::new(query, &near, &far),
            None => Tables::new(query, grid, &[]),
        };
        tables.map_or(Ok(None), |tables| tables.answer(Tables::count, by_search))
    }
}

impl<'a> Tables<'a> {
    /// What the kernels find, unless a search that visits few positions finds it sooner.
    fn answer<T>(
        self,
        by_kernels: fn(Self) -> Result<Option<T>>,
        by_search: impl FnOnce(&Query) -> Result<T>,
    ) -> Result<Option<T>> {
        let query = self.query;
        let boxes = self.boxes.iter();
        let wasteful = boxes.filter(|(panel, plan)| plan.may_be_wasteful(panel.cells));
        if let Some(trial) = kernels::trial(query, wasteful.map(|(_, plan)| plan.cost()).sum())
            && let Some(found) = attempt(query, TRIAL, || by_search(&trial).map(Some))?
        {
            return Ok(Some(found));
        }
        attempt(query, KERNEL, || by_kernels(self))
    }

    /// `None` unless kernels serve all of the grid.
    fn new(query: &'a Query, grid: &Grid, far: &[(usize, Expr)]) -> Option<Self> {
        let (rules, budget) = (query.rules(), &query.budget);
        // A kernel knows which cells are legal, but not which may be a start.
        (kernels::may_serve(query) && rules.given.is_empty()).then_some(())?;
        let mut layout = Layout {
            grid,
            far,
            budget,
            interpreter: Interpreter::new(budget),
            axis: row_axis(grid),
            rows: Vec::new(),
            panels: Vec::new(),
            numbers: FxHashMap::default(),
            spans: 0,
        };
        // The search will meet any error again, and in its proper turn.
        grid.for_each_line(budget, &mut |line| layout.add(line)).ok()?;
        let plans = parallel::map(layout.panels, |panel| {
            let plan = Plan::new(rules, &panel.setting, query.quantity, &panel.region, budget);
            match plan {
                Some(plan) => Some(Some((panel, plan))),
                None => panel.is_illegal(query).then_some(None),
            }
        });
        let boxes: Vec<_> =
            plans.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        (!boxes.is_empty()).then(|| Self {
            query,
            names: grid.axis_names(),
            rows: layout.rows,
            boxes,
        })
    }

    fn fill(self) -> Result<Option<Chart>> {
        let (budget, basis) = (&self.query.budget, self.basis());
        let size =
            self.rows.iter().fold(0, |size: usize, (_, length)| size.saturating_add(*length));
        budget.fits_items::<u32>(size)?;
        let fill = |(row, length)| Row { cells: vec![ILLEGAL; length], ..row };
        let rows = Mutex::new(self.rows.into_iter().map(fill).collect::<Vec<_>>());
        let largest = parallel::map(self.boxes, |(panel, plan)| {
            let mut values = 0;
            let done = panel.visit(&plan, budget, &mut |span, offset, cells| {
                values = cells.iter().fold(values, |most, cell| cell.wrapping_add(1).max(most));
                let (row, start) = panel.places[span];
                let mut rows = rows.lock().expect("no holder panics");
                rows[row].cells[start + offset..][..cells.len()].copy_from_slice(cells);
            })?;
            Ok(done.map(|()| values))
        });
        let Some(values) = all_done(largest)? else { return Ok(None) };
        let palette = palette(self.query.quantity, values.into_iter().max().unwrap_or(0) as usize);
        let rows = rows.into_inner().expect("no holder panics");
        Ok(Some(Chart { names: self.names, rows, palette, basis }))
    }

    fn count(self) -> Result<Option<Tally>> {
        let (budget, basis) = (&self.query.budget, self.basis());
        let tallies = parallel::map(self.boxes, |(panel, plan)| {
            if panel.cells == volume(&panel.region) {
                return plan.tally(budget);
            }
            let mut counts = Vec::new();
            let add = &mut |_, _, cells: &[u32]| table::add_counts(cells, &mut counts);
            Ok(panel.visit(&plan, budget, add)?.map(|()| counts))
        });
        let Some(tallies) = all_done(tallies)? else { return Ok(None) };
        let values = palette(self.query.quantity, tallies.iter().map(Vec::len).max().unwrap_or(0));
        let total = |cell: usize| {
            tallies.iter().filter_map(|each| each.get(cell)).map(|&n| Int::from(n)).sum()
        };
        let counts = values.into_iter().enumerate().map(|(cell, value)| (value, total(cell)));
        Ok(Some(Tally { counts: counts.collect(), basis }))
    }

    fn basis(&self) -> Basis {
        let positions = self.boxes.iter().map(|(_, plan)| plan.positions());
        kernels::basis(self.boxes[0].1.method(), positions.fold(0, usize::saturating_add))
    }
}

fn all_done<T>(results: Vec<Result<Option<T>>>) -> Result<Option<Vec<T>>> {
    results.into_iter().collect()
}

/// What the cells from 0 stand for.
fn palette(quantity: Quantity, values: usize) -> Vec<GameValue> {
    (0..values as u32).map(|cell| kernels::value(quantity, cell)).collect()
}

/// Whether the grid's value or range for some variable depends on this one.
fn is_followed(grid: &Grid, variable: usize) -> bool {
    grid.rules.variables.iter().enumerate().any(|(at, declared)| {
        match grid.steps.iter().find(|step| step.variable == at).map(|step| &step.bound) {
            Some(Bound::Derived(expr)) => expr.mentions(variable),
            Some(Bound::Range(low, high)) => low.mentions(variable) || high.mentions(variable),
            Some(_) => false,
            None => declared.default.as_ref().is_some_and(|default| default.mentions(variable)),
        }
    })
}

fn row_axis(grid: &Grid) -> Option<usize> {
    let &variable = grid.axes().last()?;
    grid.rules
        .state
        .iter()
        .position(|&state| state == variable)
        .filter(|_| !is_followed(grid, variable))
}

/// If the state ranges make a box: the grid of its near corners, and their upper ends.
fn corners(grid: &Grid) -> Option<(Grid, Vec<(usize, Expr)>)> {
    let (mut near, mut far) = (grid.clone(), Vec::new());
    for step in &mut near.steps {
        if let Some(axis) = grid.rules.state.iter().position(|&state| state == step.variable)
            && let Bound::Range(low, high) = &step.bound
        {
            (!is_followed(grid, step.variable)).then(|| far.push((axis, high.clone())))?;
            step.bound = Bound::Derived(low.clone());
        }
    }
    Some((near, far))
}

impl Layout<'_> {
    /// Any error means only that the grid is not for the kernels.
    fn add(&mut self, line: Line) -> Result<()> {
        let unsuited = || Error::out_of_reach("no kernel serves these positions");
        let rules = &self.grid.rules;
        let length = usize::try_from(&line.length).ok().filter(|&n| n <= usize::MAX >> 4);
        let length = length.ok_or_else(unsuited)?;
        let (axis, each) =
            self.axis.map_or((rules.state.len() - 1, 1), |axis| (axis, length.max(1)));
        self.spans += 1 + length / each;
        self.budget.fits_items::<[Span; 8]>(self.spans)?;
        for offset in (0..length).step_by(each) {
            if offset % 1024 == 1023 {
                self.budget.check()?;
            }
            let start =
                self.grid.start(&line, &line.first + Int::from(offset), &mut self.interpreter)?;
            let setting = rules.fill(&start.parts[0], &[], &mut self.interpreter)?;
            let first = coordinates(&rules.position_of(&setting)).ok_or_else(unsuited)?;
            let mut last = first.clone();
            last[axis] += each as i64 - 1;
            for (axis, end) in self.far {
                let end = self.interpreter.eval(end, &setting)?;
                last[*axis] = coordinates(&[end]).ok_or_else(unsuited)?[0];
            }
            let cells = volume(&first.iter().zip(&last).map(|(&low, &high)| low..=high).collect());
            if cells == 0 {
                continue;
            }
            let number = *self.numbers.entry(rules.parameters(&setting)).or_insert_with(|| {
                let (region, spans, places) = Default::default();
                self.panels.push(Panel { setting, region, cells: 0, axis, spans, places });
                self.panels.len() - 1
            });
            let panel = &mut self.panels[number];
            panel.cells = panel.cells.saturating_add(cells);
            include(&mut panel.region, &first);
            include(&mut panel.region, &last);
            panel.spans.push(Span { first, length: each });
            panel.places.push((self.rows.len(), offset));
        }
        self.rows.push((Row { prefix: line.prefix, first: line.first, cells: Vec::new() }, length));
        Ok(())
    }
}

impl Panel {
    fn is_illegal(&self, query: &Query) -> bool {
        parameters_are_legal(query.rules(), &self.setting, &query.budget) == Some(false)
    }

    /// As [`Plan::pick`], along any axis.
    fn visit(
        &self,
        plan: &Plan<'_>,
        budget: &Budget,
        visit: &mut dyn FnMut(usize, usize, &[u32]),
    ) -> Result<Option<()>> {
        if self.axis + 1 == self.region.len() {
            return plan.pick(&self.spans, budget, visit);
        }
        let Some(table) = plan.table(budget)? else { return Ok(None) };
        for (number, span) in self.spans.iter().enumerate() {
            budget.check()?;
            let mut position = span.first.clone();
            let cell = |offset| {
                position[self.axis] = span.first[self.axis] + offset as i64;
                table.get(&position).unwrap_or(ILLEGAL)
            };
            visit(number, 0, &(0..span.length).map(cell).collect::<Vec<_>>());
        }
        Ok(Some(()))
    }
}
