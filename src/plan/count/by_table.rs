//! Counts from the positions themselves: by a table where a kernel serves, and else by search.

use std::ops::RangeInclusive;

use super::hull::{Extent, degree, fixed_setting, varies};
use super::ledger::Ledger;
use super::region::Region;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::plan::searcher::Searcher;
use crate::plan::thresholds::{CELL_TIME, HOPELESS, PLAN_TIME, WEIGH_TIME};
use crate::plan::{Basis, Binding, Bound, Method, Query};
use crate::rules::{Domain, Expr, Interpreter, Outcome, Player, Quantity, Slot, Value};
use crate::table::{DRAW, ILLEGAL, LOSE, Plan, WIN};
use crate::value::GameValue;

/// A value as a table holds it.
pub fn code(value: &GameValue) -> Int {
    match value {
        GameValue::Outcome(Outcome::Lose) => LOSE.into(),
        GameValue::Outcome(Outcome::Draw) => DRAW.into(),
        GameValue::Nimber(nimber) => nimber.clone(),
        _ => WIN.into(),
    }
}

/// What visiting the positions would take.
pub struct Effort {
    /// About so many seconds by a kernel, if one serves.
    pub table: Option<f64>,
    /// At least so many by search, and far more if it must go beyond the ranges.
    pub search: f64,
}

impl Effort {
    pub fn of(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Self {
        Self {
            table: Self::of_tables(query, region, ledger),
            search: region.cells(&query.budget) * CELL_TIME,
        }
    }

    /// A range of parameters is judged by its last value.
    fn of_tables(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Option<f64> {
        let Some(mut axis) = region.parameter_axis() else {
            return Some(Sheet::new(query, region, ledger)?.seconds);
        };
        let (slices, mut seconds) = (axis.length.to_f64().value(), None);
        axis.first += std::mem::replace(&mut axis.length, Int::ONE) - Int::ONE;
        let mut judge = |last: &Region| {
            seconds = Self::of_tables(query, last, ledger);
            Ok(())
        };
        region.for_each_slice(&axis, &query.budget, &mut judge).ok()?;
        Some(seconds? * slices)
    }
}

/// Adds every legal position of the region to the ledger, by tables where they serve.
pub fn visit(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Result<Basis> {
    run(query, region, ledger, true)
}

/// The same by search alone, which meets only the positions that play reaches.
pub fn search(query: &Query, region: &Region, ledger: &mut Ledger<'_>) -> Result<Basis> {
    run(query, region, ledger, false)
}

fn run(
    query: &Query,
    region: &Region,
    ledger: &mut Ledger<'_>,
    uses_tables: bool,
) -> Result<Basis> {
    let mut by_table =
        Enumeration { query, searcher: Searcher::new(query), uses_tables, table: None };
    by_table.visit(region, ledger)?;
    Ok(match (by_table.table, ledger.question.quantity) {
        (Some(method), _) => Basis::Computed { method: "table", account: method.to_owned() },
        (None, Some(_)) => by_table.searcher.basis(),
        (None, None) => {
            Basis::Computed { method: "enumeration", account: "trying each position".to_owned() }
        }
    })
}

struct Enumeration<'a> {
    query: &'a Query,
    searcher: Searcher,
    uses_tables: bool,
    /// How the last table was filled.
    table: Option<&'static str>,
}

impl Enumeration<'_> {
    fn visit(&mut self, region: &Region, ledger: &mut Ledger<'_>) -> Result<()> {
        let (query, is_valued) = (self.query, ledger.question.quantity.is_some());
        if let Some(axis) = region.parameter_axis() {
            return region
                .for_each_slice(&axis, &query.budget, &mut |slice| self.visit(slice, ledger));
        }
        if self.uses_tables
            && let Some(sheet) = Sheet::new(query, region, ledger)
            && sheet.add_to(ledger, &query.budget)?.is_some()
        {
            self.table = Some(sheet.plan.method());
            return Ok(());
        }
        let cells = region.cells(&query.budget);
        if cells * CELL_TIME > HOPELESS {
            return Err(Error::out_of_reach(format!(
                "{cells:.0e} positions are too many to search"
            )));
        }
        region.for_each_position(&query.budget, &mut |placed| {
            let value = if is_valued { code(&self.searcher.value(&placed)?) } else { Int::ZERO };
            ledger.add(&placed.setting, &value)
        })
    }
}

/// The table of a box around a region that has one setting of the parameters.
struct Sheet<'a> {
    region: &'a Region,
    plan: Plan<'a>,
    /// The last state variable, along which the table's runs go.
    last: usize,
    /// What a cell of the box must pass: tests for a whole run, and tests for each cell.
    run_tests: Vec<Expr>,
    cell_tests: Vec<Expr>,
    /// The last variable's range, where that is not the box's.
    clip: Option<(Expr, Expr)>,
    manner: Manner,
    seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// Only losing cells count, and in several dimensions they are usually few.
    Losses,
    /// The weight has this degree along a run, at most 1, and the condition depends on the value.
    Runs(usize),
    Cells,
}

impl<'a> Sheet<'a> {
    fn new(query: &Query, region: &'a Region, ledger: &mut Ledger<'_>) -> Option<Self> {
        let (rules, question) = (region.rules(), ledger.question);
        let has_mover = rules.traits.partisan && query.scope.mover != Player::Alice;
        if query.method == Method::Plain || has_mover || region.has_varying_parameter() {
            return None;
        }
        let sides =
            rules.state.iter().map(|&at| side(&region.extents[at])).collect::<Option<Vec<_>>>()?;
        let plan = Plan::new(
            rules,
            &fixed_setting(&region.extents),
            question.quantity?,
            &sides,
            &query.budget,
        )?;
        let (last, seconds) = (*rules.state.last()?, plan.cost() * 1e-9 + PLAN_TIME);
        let (run_tests, cell_tests, clip) = Default::default();
        let mut sheet = Self {
            region,
            plan,
            last,
            run_tests,
            cell_tests,
            clip,
            manner: Manner::Cells,
            seconds,
        };
        sheet.add_tests();
        let is_sparse = sides.len() > 1
            && question.quantity == Some(Quantity::Outcome)
            && ledger.excludes(WIN)
            && ledger.excludes(DRAW);
        let is_even = sheet.cell_tests.is_empty()
            && !question.condition.mentions(last)
            && rules.variables[last].domain == Domain::Int;
        match degree(&question.weight, last) {
            _ if is_sparse => sheet.manner = Manner::Losses,
            Some(degree @ ..=1) if is_even => sheet.manner = Manner::Runs(degree),
            _ => sheet.seconds += region.cells(&query.budget) * WEIGH_TIME,
        }
        Some(sheet)
    }

    /// Each variable has a hull, so no test can fail inside the box.
    fn add_tests(&mut self) {
        let Region { grid, scope, extents, .. } = self.region;
        let defaults = grid
            .rules
            .variables
            .iter()
            .enumerate()
            .filter(|(at, _)| scope.slots[*at] == Slot::Default);
        let defaults = defaults.filter_map(|(variable, declared)| {
            Some(Binding { variable, bound: Bound::Derived(declared.default.clone()?) })
        });
        for step in grid.steps.iter().cloned().chain(defaults) {
            match &step.bound {
                Bound::Range(low, high) if !varies(low, extents) && !varies(high, extents) => {}
                Bound::Derived(value) if !varies(value, extents) => {}
                Bound::Range(low, high) if step.variable == self.last => {
                    self.clip = Some((low.clone(), high.clone()))
                }
                Bound::Derived(value) if step.variable == self.last => {
                    self.clip = Some((value.clone(), value.clone()))
                }
                _ => {
                    for test in Region::conditions(&step) {
                        if test.mentions(self.last) {
                            &mut self.cell_tests
                        } else {
                            &mut self.run_tests
                        }
                        .push(test);
                    }
                }
            }
        }
    }

    /// `None` if the kernel declines, which leaves the ledger as it was.
    fn add_to(&self, ledger: &mut Ledger<'_>, budget: &Budget) -> Result<Option<()>> {
        let mut reader = Reader {
            sheet: self,
            setting: fixed_setting(&self.region.extents),
            interpreter: Interpreter::new(budget),
            excluded: Vec::new(),
            sums: Vec::new(),
        };
        match self.manner {
            Manner::Losses => {
                self.plan.losses(budget, &mut |position| reader.run(position, &[LOSE], ledger))
            }
            _ => self.plan.runs(budget, &mut |first, cells| reader.run(first, cells, ledger)),
        }
    }
}

fn side(extent: &Extent) -> Option<RangeInclusive<i64>> {
    match extent {
        Extent::Fixed(Value::Bool(truth)) => Some(i64::from(*truth)..=i64::from(*truth)),
        Extent::Fixed(value) => value.to_i64().map(|n| n..=n),
        Extent::Within(hull) => {
            Some(i64::try_from(&hull.low).ok()?..=i64::try_from(&hull.high).ok()?)
        }
        Extent::Unknown => None,
    }
}

struct Reader<'a> {
    sheet: &'a Sheet<'a>,
    setting: Vec<Value>,
    interpreter: Interpreter,
    /// For each value, whether it rules a cell out, once that has been asked.
    excluded: Vec<Option<bool>>,
    /// For each value, how many cells of a run have it, and the sum of their places.
    sums: Vec<[u64; 2]>,
}

impl Reader<'_> {
    fn passes(&mut self, tests: &[Expr]) -> Result<bool> {
        for test in tests {
            if !self.interpreter.eval(test, &self.setting)?.is_true() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn place(&mut self, variable: usize, coordinate: i64) {
        if !matches!(self.sheet.region.extents[variable], Extent::Fixed(_)) {
            self.setting[variable] = Value::Int(coordinate.into());
        }
    }

    fn run(&mut self, position: &[i64], mut cells: &[u32], ledger: &mut Ledger<'_>) -> Result<()> {
        let (sheet, mut first) = (self.sheet, position[position.len() - 1]);
        for (&variable, &coordinate) in sheet.region.rules().state.iter().zip(position) {
            self.place(variable, coordinate);
        }
        if !self.passes(&sheet.run_tests)? {
            return Ok(());
        }
        if let Some((low, high)) = &sheet.clip {
            let mut offset = |end: &Expr, beyond: u8| -> Result<usize> {
                let offset = self.interpreter.eval(end, &self.setting)?.int() - Int::from(first)
                    + Int::from(beyond);
                Ok(usize::try_from(offset.clamp(Int::ZERO, cells.len().into())).unwrap_or_default())
            };
            let (start, end) = (offset(low, 0)?, offset(high, 1)?);
            (first, cells) = (first + start as i64, &cells[start..end.max(start)]);
        }
        match sheet.manner {
            Manner::Runs(degree) => self.add_by_value(first, cells, degree, ledger),
            _ => self.add_each(first, cells, ledger),
        }
    }

    fn add_each(&mut self, first: i64, cells: &[u32], ledger: &mut Ledger<'_>) -> Result<()> {
        for (coordinate, &cell) in (first..).zip(cells).filter(|&(_, &cell)| cell != ILLEGAL) {
            if !*grown(&mut self.excluded, cell).get_or_insert_with(|| ledger.excludes(cell)) {
                self.place(self.sheet.last, coordinate);
                if self.passes(&self.sheet.cell_tests)? {
                    ledger.add(&self.setting, &cell.into())?;
                }
            }
        }
        Ok(())
    }

    fn add_by_value(
        &mut self,
        first: i64,
        cells: &[u32],
        degree: usize,
        ledger: &mut Ledger<'_>,
    ) -> Result<()> {
        let mut values = Vec::new();
        for (place, &cell) in (0..).zip(cells).filter(|&(_, &cell)| cell != ILLEGAL) {
            let [count, places] = grown(&mut self.sums, cell);
            if *count == 0 {
                values.push(cell);
            }
            *count += 1;
            *places += place;
        }
        for value in values {
            let binomials = std::mem::take(&mut self.sums[value as usize]).map(Int::from);
            let line = (&mut self.setting[..], self.sheet.last);
            ledger.add_polynomial(
                line,
                (&first.into(), &Int::ONE),
                &value.into(),
                &binomials[..=degree],
            )?;
        }
        Ok(())
    }
}

/// The item for a value, which is no larger than its position's number of moves.
#[inline]
fn grown<T: Default + Clone>(items: &mut Vec<T>, value: u32) -> &mut T {
    if items.len() <= value as usize {
        items.resize(value as usize + 1, T::default());
    }
    &mut items[value as usize]
}
