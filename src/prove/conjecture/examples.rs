//! The small starts of a scope with their true values: what laws are fitted to and first tested on.
//!
//! Work is counted, so the examples are the same on every machine. Running out of time is an
//! error, and never a smaller table.

use std::sync::{Arc, OnceLock};

use super::allowed::Allowed;
use super::sampler::Size;
use super::starts::{Corner, Listing, is_start};
use super::survey::Survey;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, Shortage};
use crate::exact::{Fraction, Int};
use crate::law::turn::count_moves;
use crate::prove::{Law, Tabulator};
use crate::rules::{Domain, Interpreter, Quantity, Scope, Value};

/// The first table stops growing at this many settings, or twice that with free parameters.
const SETTINGS: usize = 4000;
/// Or at this many moves, as estimated from its largest positions.
const MOVES: usize = 2_000_000;
/// Or once the search has seen this many positions.
const POSITIONS: usize = 60_000;
/// Each level allows this many times as much of those three.
const GROWTH: usize = 4;
/// The steps after which the search of each level is broken off.
const STEPS: [u64; 3] = [20_000_000, 60_000_000, 150_000_000];
/// Beside free state, one, two or more parameters take at least this many values each.
const PARAMETER_SIDES: [usize; 3] = [9, 6, 4];
/// Of fewer examples than this the last is held back, since a larger table may be out of reach.
const FEW: usize = 32;

#[derive(Clone, Debug)]
pub struct Example {
    pub setting: Vec<Value>,
    /// As from [`Tabulator::value`].
    pub value: Option<Fraction>,
}

pub struct Examples {
    pub(super) scope: Scope,
    pub(super) quantity: Quantity,
    /// A law of a wider scope, which spares the search.
    pub(super) known: Option<Law>,
    /// In dictionary order, unless they are a [`Survey`].
    pub(super) rows: Vec<Example>,
    /// Whether the scope has no other start.
    is_complete: bool,
    level: usize,
    /// The last corner that was solved in full, and the side of the next.
    pub(super) corner: Corner,
    next_side: usize,
    /// The sizes that a survey reached.
    pub(super) sizes: Vec<Size>,
    larger: OnceLock<Option<Arc<Self>>>,
}

impl Examples {
    pub fn new(
        scope: &Scope,
        quantity: Quantity,
        known: Option<&Law>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut examples = Self {
            scope: scope.clone(),
            quantity,
            known: known.cloned(),
            rows: Vec::new(),
            is_complete: false,
            level: 0,
            corner: Corner { side: 1, parameter_side: 1 },
            next_side: 2,
            sizes: Vec::new(),
            larger: OnceLock::new(),
        };
        examples.fill(budget)?;
        Ok(examples)
    }

    /// These examples and as many more or several times as many, if there are any within reach.
    pub fn larger(&self, budget: &Budget) -> Result<Option<&Arc<Self>>> {
        if self.is_complete || self.level + 1 == STEPS.len() {
            return Ok(None);
        }
        if let Some(larger) = self.larger.get() {
            return Ok(larger.as_ref());
        }
        let mut larger = Self {
            scope: self.scope.clone(),
            known: self.known.clone(),
            rows: self.rows.clone(),
            level: self.level + 1,
            sizes: self.sizes.clone(),
            larger: OnceLock::new(),
            ..*self
        };
        larger.fill(budget)?;
        let has_grown = larger.rows.len() > self.rows.len();
        Ok(self.larger.get_or_init(|| has_grown.then(|| Arc::new(larger))).as_ref())
    }

    /// The examples that a guesser may see.
    pub fn shown(&self) -> &[Example] {
        let is_held_back = !self.is_complete && self.rows.len() < FEW;
        &self.rows[..self.rows.len().saturating_sub(is_held_back.into())]
    }

    /// How often the table has been enlarged.
    pub fn level(&self) -> usize {
        self.level
    }

    /// Roughly how many starts the scope has, if they are finitely many.
    pub fn finite_count(&self, budget: &Budget) -> Option<Int> {
        if self.is_complete {
            return Some(self.rows.len().into());
        }
        let last = &self.rows.last()?.setting;
        let mut interpreter = Interpreter::new(budget);
        let count = |at: usize| {
            Allowed::of(&self.scope.rules.variables[at], last, &mut interpreter).ok()?.count()
        };
        self.scope.free().into_iter().map(count).product()
    }

    /// As in `2048 positions with k in 1..8, n in 0..255`.
    pub fn extent(&self) -> String {
        let range = |at: usize| {
            let name = &self.scope.rules.variables[at].name;
            let label = match self.rows.first()?.setting[at] {
                Value::Int(_) => name.clone(),
                Value::List(_) => format!("len({name})"),
                Value::Bool(_) | Value::Tuple(_) => return None,
            };
            let sizes = self.rows.iter().map(|row| match &row.setting[at] {
                Value::Int(n) => n.clone(),
                list => list.items().len().into(),
            });
            Some(format!("{label} in {}..{}", sizes.clone().min()?, sizes.max()?))
        };
        let ranges = Vec::from_iter(self.scope.free().into_iter().filter_map(range));
        let with = if ranges.is_empty() { "" } else { " with " };
        format!("{} positions{with}{}", self.rows.len(), ranges.join(", "))
    }

    fn fill(&mut self, budget: &Budget) -> Result<()> {
        if self.scope.has_free_list() {
            let earlier =
                Survey { rows: std::mem::take(&mut self.rows), sizes: self.sizes.clone() };
            let earlier = Some(&earlier).filter(|_| self.level > 0);
            let survey =
                Survey::new(&self.scope, self.quantity, self.known.as_ref(), earlier, budget)?;
            (self.rows, self.sizes) = (survey.rows, survey.sizes);
            return Ok(());
        }
        match self.widen(&budget.counted(STEPS[self.level])) {
            Err(error) if error.kind() != ErrorKind::OutOfReach || is_interruption(&error) => {
                Err(error)
            }
            Err(_) if !self.rows.is_empty() => budget.check(),
            outcome => outcome,
        }
    }

    /// Solves ever larger corners, until one of the level's limits is met.
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        let scope = self.scope.clone();
        let known = self.known.clone();
        let mut tabulator = Tabulator::new(&scope.rules, self.quantity, known.as_ref(), budget);
        let scale = GROWTH.pow(self.level as u32);
        let wanted = scale * SETTINGS * if self.free_parameters() > 0 { 2 } else { 1 };
        let mut earlier_positions = 0;
        loop {
            let side = self.next_side;
            let corner = Corner { side, parameter_side: self.parameter_side(side) };
            let listing = Listing::new(&scope, corner, 3 * wanted, &mut tabulator.interpreter)?;
            let count = listing.settings.len();
            let is_dear = count > 3 * wanted
                || known.is_none() && moves(&scope, &listing.settings, budget) > scale * MOVES;
            if is_dear && !self.rows.is_empty() {
                return Ok(());
            }
            self.solve(listing.settings, &mut tabulator)?;
            self.corner = corner;
            self.is_complete = listing.is_complete;

            // Where few settings take much search, the next few may take far more.
            let positions = tabulator.positions();
            let is_steep = positions > 2 * earlier_positions && positions > 50 * count;
            let divisor = if scope.free().len() == 1 { 2 } else { 4 };
            self.next_side += if is_steep { 1 } else { 1 + side / divisor };
            earlier_positions = positions;
            let is_deep = positions > (scale * POSITIONS).max(4 * count);
            if self.is_complete || is_deep || count >= wanted || side > wanted {
                return Ok(());
            }
        }
    }

    /// Adds the starts among these settings, which include those of the rows in the same order.
    /// If that fails the rows stay a whole corner: with one free integer, each new row gives one.
    fn solve(&mut self, settings: Vec<Vec<Value>>, tabulator: &mut Tabulator) -> Result<()> {
        let mut solved = self.rows.iter().peekable();
        let mut rows = Vec::new();
        let outcome = settings.into_iter().try_for_each(|setting| {
            if let Some(row) = solved.next_if(|row| row.setting == setting) {
                rows.push(row.clone());
            } else if is_start(&self.scope, &setting, &mut tabulator.interpreter)? {
                rows.push(Example { value: tabulator.value(&setting, self.scope.mover)?, setting });
            }
            Ok(())
        });
        let is_sequence = matches!(
            self.scope.free()[..],
            [only] if self.scope.rules.variables[only].domain == Domain::Int
        );
        if (outcome.is_ok() || is_sequence) && rows.len() > self.rows.len() {
            self.rows = rows;
        }
        outcome
    }

    fn free_parameters(&self) -> usize {
        self.scope.free().into_iter().filter(|&at| !self.scope.rules.variables[at].is_state).count()
    }

    /// Parameters set the scale of a pattern, so beside free state they stay much smaller.
    fn parameter_side(&self, side: usize) -> usize {
        match self.free_parameters() {
            count if count == 0 || count == self.scope.free().len() => side,
            count => (PARAMETER_SIDES[count.min(3) - 1] + self.level).max(side / 12).min(side),
        }
    }
}

/// Whether work ended for a reason that depends on the machine or the user's limits.
pub fn is_interruption(error: &Error) -> bool {
    error.shortage().is_some_and(|shortage| shortage != Shortage::Method)
}

/// A rough count of the moves of all these settings.
fn moves(scope: &Scope, settings: &[Vec<Value>], budget: &Budget) -> usize {
    let count = |setting: &Vec<Value>| count_moves(&scope.rules, setting, scope.mover, budget);
    let probes = [1, 2].map(|half| settings.get((half * settings.len() / 2).saturating_sub(1)));
    settings.len() * probes.into_iter().flatten().map(count).max().unwrap_or(0)
}
