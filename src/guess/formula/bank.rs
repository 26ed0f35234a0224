//! Small terms in order of cost, one for each distinct column of values on the sample.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::data::{Data, LARGEST};
use super::grammar::{Entry, Grammar, NAME_COST, Step};
use super::rows::Rows;
use super::term::{Binary, TableExpr};
use crate::budget::{Budget, Ticker};
use crate::error::Result;

/// Stands in a column for a value that is undefined or too large.
const VOID: i32 = i32::MIN;
const DEAREST: u32 = 24;
/// The dearest term that is folded over the state variables.
const DEAREST_FOLDED: u32 = 7;
/// The extra cost of piling intricate operations on one another, which reads as a trick.
pub const TANGLE_COST: u32 = 3;

pub struct Bank<'a> {
    pub data: &'a Data,
    pub grammar: &'a Grammar,
    /// The sample, as rows of the table.
    sample: &'a [usize],
    pub entries: Vec<Entry>,
    /// The entries' columns, end to end.
    cells: Vec<i32>,
    /// The column of each step's operand.
    pub operands: Vec<Vec<i32>>,
    /// The values to explain.
    pub target: Vec<i32>,
    seen: FxHashSet<u64>,
    /// The entries of each cost.
    levels: Vec<Range<usize>>,
    capacity: usize,
    /// How many of the entries are features.
    features: usize,
    ticker: Ticker,
}

impl<'a> Bank<'a> {
    /// All features of the table, and the `capacity` cheapest other terms.
    pub fn new(
        data: &'a Data,
        sample: &'a [usize],
        grammar: &'a Grammar,
        capacity: usize,
        budget: &Budget,
    ) -> Result<Self> {
        budget.fits_items::<i32>(2 * (capacity + data.features.len()) * sample.len())?;
        let mut bank = Self {
            data,
            grammar,
            sample,
            entries: Vec::new(),
            cells: Vec::with_capacity((capacity + data.features.len() + 1) * sample.len()),
            operands: Vec::new(),
            target: sample.iter().map(|&row| narrow(Some(data.values[row]))).collect(),
            seen: FxHashSet::default(),
            levels: Vec::new(),
            capacity,
            features: 0,
            ticker: budget.ticker(),
        };
        let operand = |(step, _): &(Step, u32)| match step {
            Step::With(_, operand) => bank.evaluate(operand),
            Step::Call(_) => Vec::new(),
        };
        bank.operands = grammar.steps.iter().map(operand).collect();
        for cost in 0..=DEAREST {
            let start = bank.entries.len();
            bank.add_names(cost)?;
            bank.add_features(cost)?;
            bank.add_folds(cost)?;
            for is_tangled in [false, true] {
                bank.add_steps(cost, is_tangled)?;
                bank.add_pairs(cost, is_tangled)?;
            }
            bank.levels.push(start..bank.entries.len());
        }
        Ok(bank)
    }

    pub fn column(&self, entry: usize) -> &[i32] {
        &self.cells[entry * self.sample.len()..][..self.sample.len()]
    }

    pub fn term(&self, entry: usize) -> TableExpr {
        (*self.entries[entry].term).clone()
    }

    /// The cost of two entries in one formula.
    pub fn cost_of_both(&self, first: usize, second: usize) -> u32 {
        let (first, second) = (&self.entries[first], &self.entries[second]);
        let tangles = match (first.is_plain || second.is_plain, first.state & second.state == 0) {
            (true, true) => 0,
            (true, false) => u32::from(first.term.divides() || second.term.divides()),
            (false, true) => 1,
            (false, false) => 4,
        };
        first.cost + second.cost + tangles * TANGLE_COST
    }

    pub fn point(&self, row: usize) -> &[i64] {
        &self.data.points[self.sample[row]]
    }

    pub fn all_rows(&self) -> Rows {
        Rows::of(&self.target, |_| true)
    }

    pub fn evaluate(&self, term: &TableExpr) -> Vec<i32> {
        self.sample.iter().map(|&row| narrow(self.data.eval(term, row))).collect()
    }

    /// Whether only folds may still be added: the last tenth is kept for them.
    fn is_full(&self) -> bool {
        10 * (self.entries.len() - self.features) >= 9 * self.capacity
    }

    /// The entries that cost `price` less than `cost`, while there is room for more.
    fn cheaper(&self, cost: u32, price: u32) -> Range<usize> {
        let level = cost.checked_sub(price).and_then(|rest| self.levels.get(rest as usize));
        level.filter(|_| !self.is_full()).cloned().unwrap_or(0..0)
    }

    /// Keeps a term if its column is new, whole and not constant.
    fn add(
        &mut self,
        column: &[i32],
        cost: u32,
        state: u64,
        term: impl FnOnce(&Self) -> TableExpr,
    ) -> Result<()> {
        self.ticker.spend(64)?;
        let (low, high) =
            column.iter().fold((i32::MAX, VOID), |(low, high), &n| (low.min(n), high.max(n)));
        if low > VOID
            && low < high
            && self.entries.len() - self.features < self.capacity
            && self.seen.insert(FxBuildHasher.hash_one(column))
        {
            let term = Arc::new(term(self));
            self.entries.push(Entry { is_plain: term.is_plain(), term, cost, low, high, state });
            self.cells.extend_from_slice(column);
        }
        Ok(())
    }

    fn add_term(&mut self, term: TableExpr, cost: u32, state: u64) -> Result<()> {
        self.add(&self.evaluate(&term), cost, state, |_| term)
    }

    /// Variables, and as they are often counted from the wrong end, their neighbours.
    fn add_names(&mut self, cost: u32) -> Result<()> {
        let offsets: &[i64] = match cost.checked_sub(NAME_COST) {
            Some(0) => &[0],
            Some(1) => &[1, -1],
            _ => &[],
        };
        for at in [self.data.columns(false), self.data.columns(true)].concat() {
            let state = u64::from(!self.data.is_parameter[at]) << (at % 64);
            for &offset in offsets {
                self.add_term(TableExpr::Column(at).plus(offset), cost, state)?;
            }
        }
        Ok(())
    }

    fn add_features(&mut self, cost: u32) -> Result<()> {
        let data = self.data;
        for (at, feature) in
            (data.width()..).zip(&data.features).filter(|(_, each)| each.cost == cost)
        {
            let column = Vec::from_iter(self.sample.iter().map(|&row| feature.values[row]));
            // The dear features share the last bit, so two of them in one term count as tangled.
            let state = u64::from(!feature.is_size) << at.min(63);
            let before = self.entries.len();
            self.add(&column, cost, state, |_| TableExpr::Column(at))?;
            self.features += self.entries.len() - before;
        }
        Ok(())
    }

    fn add_folds(&mut self, cost: u32) -> Result<()> {
        let state = self.data.columns(false);
        let [first, _, ..] = state[..] else { return Ok(()) };
        for &(op, price) in &self.grammar.folds {
            for at in
                0..self.entries.partition_point(|entry| entry.cost <= DEAREST_FOLDED.min(cost))
            {
                let entry = &self.entries[at];
                let repeated =
                    (entry.cost - NAME_COST) / 2 + u32::from(state.len() > 2 && op != Binary::Xor);
                if entry.state == 1 << (first % 64) && entry.cost + repeated + price == cost {
                    let join =
                        |all, &next| TableExpr::binary(op, all, entry.term.renamed(first, next));
                    self.add_term(state[1..].iter().fold(self.term(at), join), cost, u64::MAX)?;
                }
            }
        }
        Ok(())
    }

    fn add_steps(&mut self, cost: u32, is_tangled: bool) -> Result<()> {
        let mut column = self.target.clone();
        for (place, (step, price)) in self.grammar.steps.iter().enumerate() {
            for at in self.cheaper(cost, price + TANGLE_COST * u32::from(is_tangled)) {
                let entry = &self.entries[at];
                if self.is_full()
                    || !self.grammar.allows(step, entry)
                    || is_tangled != step.tangles(entry)
                {
                    continue;
                }
                match step {
                    Step::With(op, _) => {
                        combine(*op, self.column(at), &self.operands[place], &mut column)
                    }
                    Step::Call(op) => {
                        fill(self.column(at), self.column(at), &mut column, |n, _| op.apply(n))
                    }
                }
                let state = self.entries[at].state;
                self.add(&column, cost, state, |bank| step.around(&bank.entries[at].term))?;
            }
        }
        Ok(())
    }

    fn add_pairs(&mut self, cost: u32, is_tangled: bool) -> Result<()> {
        let mut column = self.target.clone();
        for &(op, price) in &self.grammar.operators {
            let price = price + TANGLE_COST * u32::from(is_tangled);
            let plain_needed =
                if matches!(op, Binary::Add | Binary::Sub | Binary::Xor) { 1 } else { 2 };
            for right in 0..self.levels.last().map_or(0, |level| level.end) {
                for left in self.cheaper(cost, price + self.entries[right].cost) {
                    // Of two orders keep that with the dearer term first, or else the earlier.
                    let key = |at: usize| (DEAREST - self.entries[at].cost, at);
                    let plain =
                        [left, right].iter().filter(|&&at| self.entries[at].is_plain).count();
                    let shared = self.entries[left].state & self.entries[right].state;
                    let is_repeat = op.commutes() && key(left) > key(right);
                    if self.is_full()
                        || is_repeat
                        || is_tangled != (plain < plain_needed || shared != 0)
                    {
                        continue;
                    }
                    combine(op, self.column(left), self.column(right), &mut column);
                    let state = self.entries[left].state | self.entries[right].state;
                    self.add(&column, cost, state, |bank| {
                        TableExpr::Binary(
                            op,
                            bank.entries[left].term.clone(),
                            bank.entries[right].term.clone(),
                        )
                    })?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn narrow(value: Option<i64>) -> i32 {
    value.filter(|n| (-LARGEST..=LARGEST).contains(n)).map_or(VOID, |n| n as i32)
}

#[inline(always)]
fn fill(left: &[i32], right: &[i32], out: &mut [i32], op: impl Fn(i64, i64) -> Option<i64>) {
    for (out, (&a, &b)) in out.iter_mut().zip(left.iter().zip(right)) {
        *out = narrow(op(a.into(), b.into()));
    }
}

/// Applies an operator row by row. The commonest get a loop of their own, with no branch in it.
fn combine(op: Binary, left: &[i32], right: &[i32], out: &mut [i32]) {
    match op {
        Binary::Add => fill(left, right, out, |a, b| Some(a + b)),
        Binary::Sub => fill(left, right, out, |a, b| Some(a - b)),
        Binary::Min => fill(left, right, out, |a, b| Some(a.min(b))),
        Binary::Max => fill(left, right, out, |a, b| Some(a.max(b))),
        _ => fill(left, right, out, |a, b| op.apply(a, b)),
    }
}
