//! Random starts that meet the `where` and `given` lines.

use super::allowed::Allowed;
use super::chooser::{Chooser, LONGEST_ROW, SMALL};
use super::constants::Constants;
use super::repair::Repair;
use super::starts::build;
use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{Domain, Interpreter, Scope, Value};

/// The steps for finding whether one setting is a start.
const STEPS: u64 = 100_000;
/// Draws for one start, since `where` and `given` may refuse most.
const DRAWS: usize = 8;
/// How many earlier starts are kept to be edited.
const POOL: usize = 256;

/// The most that a start's numbers and lists may be.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub number: u64,
    pub length: usize,
    /// Whether only one variable is large. Otherwise most are about as large as they may be.
    pub is_skewed: bool,
}

pub struct Sampler<'a> {
    scope: &'a Scope,
    free: Vec<usize>,
    interpreter: Interpreter,
    chooser: Chooser,
    /// Editing a start keeps a condition that a fresh draw would seldom meet.
    pool: Vec<Vec<Value>>,
}

impl<'a> Sampler<'a> {
    pub fn new(scope: &'a Scope, seed: u64, budget: &Budget) -> Self {
        Self {
            scope,
            free: scope.free(),
            interpreter: Interpreter::new(&budget.counted(STEPS)),
            chooser: Chooser::new(seed, Constants::of(scope, budget).written),
            pool: Vec::new(),
        }
    }

    /// Keeps a start to be edited later.
    pub fn remember(&mut self, setting: &[Value]) {
        if self.pool.len() == POOL {
            self.pool.swap_remove(self.chooser.random.usize(..POOL));
        }
        self.pool.push(setting.to_vec());
    }

    pub fn draw(&mut self, size: Size) -> Option<Vec<Value>> {
        let fresh = (0..DRAWS).find_map(|_| self.fresh(size));
        fresh.or_else(|| {
            (0..DRAWS).find_map(|_| {
                let old = self.chooser.random.choice(&self.pool)?.clone();
                self.edit(&old)
            })
        })
    }

    fn fresh(&mut self, size: Size) -> Option<Vec<Value>> {
        let large = self.chooser.random.choice(self.free.iter().copied());
        let has_list = self.scope.has_free_list();
        let mut drawn = vec![Value::Bool(false); self.scope.slots.len()];
        let start = self.start(|chooser, at, allowed| {
            let number = match size.is_skewed {
                true if large == Some(at) => size.number,
                true => chooser.any_scale(size.number.isqrt().max(SMALL)),
                // Beside a list, an integer is as often a count of items as it is like an item.
                false
                    if has_list
                        && matches!(allowed, Allowed::Integer(_))
                        && chooser.random.bool() =>
                {
                    size.length as u64
                }
                false if chooser.random.u8(..4) == 0 => chooser.any_scale(size.number),
                false => size.number,
            };
            drawn[at] = chooser.value(allowed, number, size.length);
            drawn[at].clone()
        });
        start.or_else(|| has_list.then(|| self.repaired(&drawn)).flatten())
    }

    /// A start that is like a refused setting, and meets one of the usual conditions on lists.
    fn repaired(&mut self, drawn: &[Value]) -> Option<Vec<Value>> {
        let variables = &self.scope.rules.variables;
        let is_flat = |at: &usize| {
            matches!(&variables[*at].domain, Domain::List(item) if matches!(**item, Domain::Nat | Domain::Int))
                && matches!(drawn[*at], Value::List(_))
        };
        let lists = Vec::from_iter(self.free.iter().copied().filter(is_flat));
        Repair::ALL.into_iter().find_map(|repair| {
            let mended = repair.apply(drawn, &lists, &mut self.chooser.random);
            // A bound may have failed before the later variables were drawn.
            self.start(|chooser, at, allowed| match (&mended[at], allowed) {
                (Value::Bool(_), _) => chooser.value(allowed, SMALL, LONGEST_ROW),
                (value, _) => value.clone(),
            })
        })
    }

    /// A start that differs a little from another.
    pub fn edit(&mut self, old: &[Value]) -> Option<Vec<Value>> {
        let changed = self.chooser.random.choice(self.free.iter().copied());
        self.start(|chooser, at, allowed| {
            if changed == Some(at) || chooser.random.u8(..4) == 0 {
                chooser.edited(&old[at], allowed)
            } else {
                old[at].clone()
            }
        })
    }

    /// The start with a free integer one larger.
    pub fn successor(&mut self, setting: &[Value], moved: usize) -> Option<Vec<Value>> {
        self.start(|_, at, _| match &setting[at] {
            Value::Int(n) if at == moved => Value::Int(n + Int::ONE),
            value => value.clone(),
        })
    }

    /// A start in which each variable of `places` is `n`, or has it as an item or as its length.
    /// The other numbers are small.
    pub fn beside(&mut self, n: &Int, places: &[usize]) -> Option<Vec<Value>> {
        (0..DRAWS).find_map(|_| {
            self.start(|chooser, at, allowed| match places.contains(&at) {
                true => chooser.holding(n, allowed),
                false => chooser.value(allowed, SMALL, LONGEST_ROW),
            })
        })
    }

    fn start(
        &mut self,
        mut choose: impl FnMut(&mut Chooser, usize, &Allowed) -> Value,
    ) -> Option<Vec<Value>> {
        self.interpreter.budget().allow_steps(STEPS);
        build(self.scope, &mut self.interpreter, |at, allowed| {
            choose(&mut self.chooser, at, allowed)
        })
    }
}
