//! The table of a box around the ranges, from which the cells inside them are counted.

use super::hull::{Extent, degree, fixed_setting, varies};
use super::ledger::Ledger;
use super::region::Region;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::plan::thresholds::{PLAN_TIME, WEIGH_TIME};
use crate::plan::{Binding, Bound, Method, Query};
use crate::rules::{ArithOp, Domain, Expr, ExprKind, Interpreter, Player, Quantity, Slot, Value};
use crate::table::{DRAW, ILLEGAL, LOSE, Plan, WIN};

/// The table of a box around a region that has one setting of the parameters.
pub struct BoxTable<'a> {
    region: &'a Region,
    pub plan: Plan<'a>,
    /// The last state variable, along which the table's runs go.
    last: usize,
    /// What a cell of the box must pass: tests for a whole run, and tests for each cell.
    run_tests: Vec<Expr>,
    cell_tests: Vec<Expr>,
    /// The last variable's range, where that is not the box's.
    clip: Option<(Expr, Expr)>,
    /// Some of those conditions again, in a form that is far quicker to test.
    orders: Vec<Order>,
    pass: Pass,
    /// Rough seconds to fill the table and read it.
    pub seconds: f64,
}

/// One coordinate is at least `gap` above another, as `b=a+1..9` demands.
struct Order {
    lesser: usize,
    greater: usize,
    gap: i64,
}

impl Order {
    /// What a range says whose ends are state variables, give or take a constant.
    fn of(step: &Binding, state: &[usize]) -> [Option<Self>; 2] {
        let axis = |variable: usize| state.iter().position(|&at| at == variable);
        let end = |expr: &Expr| {
            let (base, offset) = match &expr.kind {
                ExprKind::Arith(op @ (ArithOp::Add | ArithOp::Sub), base, offset) => {
                    let ExprKind::Const(offset) = &offset.kind else { return None };
                    let offset = i64::from(i32::try_from(offset.int()).ok()?);
                    (&**base, if *op == ArithOp::Add { offset } else { -offset })
                }
                _ => (expr, 0),
            };
            let ExprKind::Var(other) = base.kind else { return None };
            Some((axis(step.variable)?, axis(other)?, offset))
        };
        let Bound::Range(low, high) = &step.bound else { return [None, None] };
        [
            end(low).map(|(own, other, gap)| Self { lesser: other, greater: own, gap }),
            end(high).map(|(own, other, gap)| Self { lesser: own, greater: other, gap: -gap }),
        ]
    }

    fn holds(&self, position: &[i64]) -> bool {
        position[self.greater].saturating_sub(position[self.lesser]) >= self.gap
    }
}

/// How the table is read.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Only losing cells count, and in several dimensions they are usually few.
    Losses,
    /// The weight has this degree along a run, at most 1, and the condition depends on the value.
    Runs(usize),
    /// Each cell is weighed by itself.
    Cells,
}

impl<'a> BoxTable<'a> {
    pub fn new(query: &Query, region: &'a Region, ledger: &mut Ledger<'_>) -> Option<Self> {
        let (rules, question) = (region.rules(), ledger.question);
        let has_mover = rules.traits.partisan && query.scope.mover != Player::Alice;
        if query.method == Method::Plain || has_mover || region.has_varying_parameter() {
            return None;
        }
        let sides =
            rules.state.iter().map(|&at| region.extents[at].span()).collect::<Option<Vec<_>>>()?;
        let plan = Plan::new(
            rules,
            &fixed_setting(&region.extents),
            question.quantity?,
            &sides,
            &query.budget,
        )?;
        let (last, seconds) = (*rules.state.last()?, plan.cost() * 1e-9 + PLAN_TIME);
        let mut table = Self {
            region,
            plan,
            last,
            run_tests: Vec::new(),
            cell_tests: Vec::new(),
            clip: None,
            orders: Vec::new(),
            pass: Pass::Cells,
            seconds,
        };
        table.add_tests();
        let is_sparse = sides.len() > 1
            && question.quantity == Some(Quantity::Outcome)
            && ledger.excludes(WIN)
            && ledger.excludes(DRAW);
        let is_uniform = table.cell_tests.is_empty()
            && !question.condition.mentions(last)
            && rules.variables[last].domain == Domain::Int;
        match degree(&question.weight, last) {
            _ if is_sparse => table.pass = Pass::Losses,
            Some(degree @ ..=1) if is_uniform => table.pass = Pass::Runs(degree),
            _ => table.seconds += region.cells(&query.budget) * WEIGH_TIME,
        }
        Some(table)
    }

    /// Each variable has a hull, so no test of a range can fail inside the box. The `given` lines
    /// come last among the tests for each cell, which see only legal ones.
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
            self.orders.extend(Order::of(&step, &grid.rules.state).into_iter().flatten());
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
        self.cell_tests.extend(grid.rules.given.iter().cloned());
    }

    /// `None` if the kernel declines, which leaves the ledger as it was.
    pub fn add_to(&self, ledger: &mut Ledger<'_>, budget: &Budget) -> Result<Option<()>> {
        let mut reader = Reader {
            table: self,
            setting: fixed_setting(&self.region.extents),
            interpreter: Interpreter::new(budget),
            excluded: Vec::new(),
            sums: Vec::new(),
        };
        match self.pass {
            Pass::Losses => self.plan.losses(budget, &mut |position| {
                let may_count = self.orders.iter().all(|order| order.holds(position));
                if may_count { reader.run(position, &[LOSE], ledger) } else { Ok(()) }
            }),
            _ => self.plan.runs(budget, &mut |first, cells| reader.run(first, cells, ledger)),
        }
    }
}

/// Adds the runs of a table's cells to a ledger.
struct Reader<'a> {
    table: &'a BoxTable<'a>,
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
        if !matches!(self.table.region.extents[variable], Extent::Fixed(_)) {
            self.setting[variable] = Value::Int(coordinate.into());
        }
    }

    fn run(&mut self, position: &[i64], mut cells: &[u32], ledger: &mut Ledger<'_>) -> Result<()> {
        let (table, mut first) = (self.table, position[position.len() - 1]);
        for (&variable, &coordinate) in table.region.rules().state.iter().zip(position) {
            self.place(variable, coordinate);
        }
        if !self.passes(&table.run_tests)? {
            return Ok(());
        }
        if let Some((low, high)) = &table.clip {
            let mut offset = |end: &Expr, beyond: u8| -> Result<usize> {
                let offset = self.interpreter.eval(end, &self.setting)?.int() - Int::from(first)
                    + Int::from(beyond);
                Ok(usize::try_from(offset.clamp(Int::ZERO, cells.len().into())).unwrap_or_default())
            };
            let (start, end) = (offset(low, 0)?, offset(high, 1)?);
            (first, cells) = (first + start as i64, &cells[start..end.max(start)]);
        }
        match table.pass {
            Pass::Runs(degree) => self.add_by_value(first, cells, degree, ledger),
            _ => self.add_each(first, cells, ledger),
        }
    }

    fn add_each(&mut self, first: i64, cells: &[u32], ledger: &mut Ledger<'_>) -> Result<()> {
        for (coordinate, &cell) in (first..).zip(cells).filter(|&(_, &cell)| cell != ILLEGAL) {
            if !*grown(&mut self.excluded, cell).get_or_insert_with(|| ledger.excludes(cell)) {
                self.place(self.table.last, coordinate);
                if self.passes(&self.table.cell_tests)? {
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
            let line = (&mut self.setting[..], self.table.last);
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

/// The item for a value. The list stays short, since a Grundy value is at most a number of moves.
#[inline]
fn grown<T: Default + Clone>(items: &mut Vec<T>, value: u32) -> &mut T {
    if items.len() <= value as usize {
        items.resize(value as usize + 1, T::default());
    }
    &mut items[value as usize]
}
