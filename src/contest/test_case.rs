//! One input for a program, with its right outputs.

use super::output::Printed;
use super::solver::{Case, PerCase, Solver, check_start};
use crate::budget::Budget;
use crate::data::format::{Layout, Record};
use crate::exact::Int;
use crate::rules::{Interpreter, Value};

#[derive(Clone)]
pub struct Test {
    pub records: Vec<Record>,
    pub input: String,
    /// For each case, every output that is right. The first is what `run` prints.
    pub outputs: Vec<Vec<Printed>>,
    /// Whether laws may be needed to solve it.
    pub is_large: bool,
}

impl Test {
    /// Solves cases that are legal. `closing` is the line after the last.
    pub fn new(
        records: &[Record],
        closing: &str,
        is_large: bool,
        solver: &mut Solver,
    ) -> PerCase<Self> {
        let layout = solver.layout;
        let mut records = records.to_vec();
        if let Some(counter) = &layout.counter {
            let count = Value::Int(records.len().into());
            records.iter_mut().for_each(|record| record[counter.fields[0].place] = count.clone());
        }
        let mut cases = Case::numbered(&records, 1);
        let mut outputs = Vec::new();
        for (at, own) in solver.print(&mut cases)?.into_iter().enumerate() {
            let mut right = solver.other_outputs(&mut cases[at]).map_err(|error| (at, error))?;
            right.retain(|other| *other != own);
            right.insert(0, own);
            outputs.push(right);
        }
        Ok(Self { input: layout.write(&records) + closing, records, outputs, is_large })
    }

    pub fn expected(&self) -> String {
        self.outputs.iter().map(|right| right[0].text.as_str()).collect()
    }

    /// Whether the input as a whole keeps its bounds, such as those on the number of cases.
    pub fn is_well_formed(&self, layout: &Layout, budget: &Budget) -> bool {
        layout.read(&self.input, budget).is_ok_and(|input| input.records == self.records)
    }
}

/// Whether a judge could give this case.
pub fn is_legal(layout: &Layout, record: &Record, budget: &Budget) -> bool {
    layout.admits(record, budget)
        && check_start(layout, record, &mut Interpreter::new(budget)).is_ok()
}

/// How large a case is. The order is that from the simplest case up.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    /// How many numbers and letters it has.
    pub cells: usize,
    /// The sum and the greatest of their absolute values.
    total: Int,
    pub greatest: Int,
}

impl Extent {
    pub fn of(values: &[Value]) -> Self {
        let mut extent = Self::default();
        values.iter().for_each(|value| extent.add(value));
        extent
    }

    fn add(&mut self, value: &Value) {
        match value {
            Value::Int(n) => {
                let size = n * n.signum();
                self.cells += 1;
                self.total += &size;
                self.greatest = size.max(std::mem::take(&mut self.greatest));
            }
            Value::Bool(_) => {}
            Value::List(items) | Value::Tuple(items) => {
                items.iter().for_each(|item| self.add(item))
            }
        }
    }
}
