//! Tests a claim by search, from the smallest setting up.
//!
//! The *size* of a setting is the largest absolute value, or list length, among its free
//! variables. Settings are taken by size and then in dictionary order, so the first that fails is
//! the smallest counterexample. If none is left, the claim is proved.

use super::goal::{Goal, Hypothesis, scope_of};
use super::proof::{Counterexample, Judgement, Proof};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::Int;
use crate::law::tabulate::Tabulator;
use crate::rules::{Claim, Domain, Expr, Interpreter, Scope, Slot, Statement, Value};
use crate::table;

/// Values of one list or tuple that are written out.
const COMPOUND_VALUES: usize = 1 << 16;

pub struct Exhaustion<'a> {
    scope: Scope,
    claim: &'a Claim,
    /// The claim holds in all settings that are smaller than this.
    pub size: i64,
    /// How many of those it is about.
    pub checked: usize,
    /// Whether one of them is drawn.
    has_draws: bool,
}

/// The settings of one size.
struct Shell<'a> {
    scope: &'a Scope,
    claim: &'a Claim,
    size: i64,
    tabulator: &'a mut Tabulator<'static>,
    interpreter: Interpreter,
    setting: Vec<Value>,
    visited: usize,
    checked: usize,
    has_draws: bool,
    /// Whether a larger setting may exist.
    is_clipped: bool,
}

impl<'a> Exhaustion<'a> {
    pub fn new(scope: &Scope, claim: &'a Claim) -> Self {
        Self { scope: scope_of(scope, claim), claim, size: 0, has_draws: false, checked: 0 }
    }

    /// Goes on until the claim is settled, about `most` more settings are done, or the budget ends.
    /// An error is one of the rules or the claim.
    pub fn advance(&mut self, most: usize, budget: &Budget) -> Result<Option<Judgement>> {
        match self.search(most, budget) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => Ok(None),
            result => result,
        }
    }

    fn search(&mut self, most: usize, budget: &Budget) -> Result<Option<Judgement>> {
        let mut tabulator = Tabulator::new(&self.scope.rules, self.claim.quantity(), None, budget);
        let mut visited = 0;
        while visited < most && !self.scope.rules.traits.chance {
            let mut shell = Shell {
                scope: &self.scope,
                claim: self.claim,
                size: self.size,
                tabulator: &mut tabulator,
                interpreter: Interpreter::new(budget),
                setting: Vec::new(),
                visited: 1,
                checked: 0,
                is_clipped: false,
                has_draws: false,
            };
            if !shell.holds(self.size == 0)? {
                return Ok(Some(Judgement::Refuted(Counterexample {
                    setting: shell.setting,
                    is_smallest: true,
                })));
            }
            (self.size, self.checked) = (self.size + 1, self.checked + shell.checked);
            visited += shell.visited;
            self.has_draws |= shell.has_draws;
            if !shell.is_clipped {
                return self.complete().map(Some);
            }
        }
        Ok(None)
    }

    fn complete(&self) -> Result<Judgement> {
        let line = match self.checked {
            0 => {
                return Err(
                    Error::input("the claim is about no legal position").at(&self.claim.span)
                );
            }
            1 => "The claim is about one position, and a search confirms it there.".to_owned(),
            count => {
                format!("The claim is about {count} positions, and a search confirms it in each.")
            }
        };
        let goal = Goal::new(&self.scope, Hypothesis::Claim(self.claim.clone()));
        let proof = Proof::new("exhaustion", vec![line]);
        Ok(Judgement::Proved(proof.about(&goal, !self.has_draws)))
    }
}

impl Shell<'_> {
    /// Whether the claim holds in every setting of this size that starts like `self.setting`,
    /// which is left at the first that fails. `is_reached` says if it has the full size already.
    fn holds(&mut self, is_reached: bool) -> Result<bool> {
        let (at, scope) = (self.setting.len(), self.scope);
        self.visited += 1;
        self.interpreter.budget().check()?;
        let Some(variable) = scope.rules.variables.get(at) else {
            return if is_reached { self.holds_here() } else { Ok(true) };
        };
        let (low, high) = (self.optional(&variable.low)?, self.optional(&variable.high)?);
        let values = match (&scope.slots[at], &variable.default) {
            (Slot::Fixed(value), _) => vec![(value.clone(), false)],
            (Slot::Default, Some(default)) => {
                vec![(self.interpreter.eval(default, &self.setting)?, false)]
            }
            _ if variable.domain == Domain::Int => {
                let is_last = !scope.slots[at + 1..].contains(&Slot::Free);
                self.integers(low.as_ref(), high.as_ref(), is_last && !is_reached)
            }
            _ => self.values(&variable.domain)?,
        };
        for (value, is_full) in values {
            if low.iter().all(|low| value >= *low) && high.iter().all(|high| value <= *high) {
                self.setting.push(value);
                if !self.holds(is_reached || is_full)? {
                    return Ok(false);
                }
                self.setting.pop();
            }
        }
        Ok(true)
    }

    fn optional(&mut self, bound: &Option<Expr>) -> Result<Option<Value>> {
        bound.as_ref().map(|bound| self.interpreter.eval(bound, &self.setting)).transpose()
    }

    /// The integers up to the size, or only those of the full size, each with whether it is.
    fn integers(
        &mut self,
        low: Option<&Value>,
        high: Option<&Value>,
        only_full: bool,
    ) -> Vec<(Value, bool)> {
        let size = self.size;
        self.is_clipped |= low.is_none_or(|low| *low < (-size).into())
            || high.is_none_or(|high| *high > size.into());
        let stride = if only_full { 2 * size.unsigned_abs() as usize } else { 1 };
        (-size..=size).step_by(stride.max(1)).map(|n| (n.into(), n.abs() == size)).collect()
    }

    /// The values up to the size, ascending, each with whether it has the full size.
    fn values(&mut self, domain: &Domain) -> Result<Vec<(Value, bool)>> {
        let size = self.size;
        let mut all =
            match domain {
                Domain::Int => self.integers(None, None, false),
                Domain::Nat => self.integers(None, None, false).split_off(size as usize),
                Domain::Bool => {
                    self.is_clipped |= size == 0;
                    (0..=size.min(1)).map(|bit| (Value::Bool(bit == 1), bit == size)).collect()
                }
                Domain::Tuple(fields) => {
                    let rows = self.rows(fields.iter())?.into_iter();
                    rows.map(|(fields, is_full)| (Value::tuple(fields), is_full)).collect()
                }
                Domain::List(item) => {
                    self.is_clipped = true;
                    let mut lists = Vec::new();
                    for length in 0..=size {
                        let rows =
                            self.rows(std::iter::repeat_n(&**item, length as usize))?.into_iter();
                        lists.extend(rows.map(|(items, is_full)| {
                            (Value::list(items), is_full || length == size)
                        }));
                    }
                    lists
                }
            };
        all.sort();
        Ok(all)
    }

    fn rows<'d>(
        &mut self,
        columns: impl Iterator<Item = &'d Domain>,
    ) -> Result<Vec<(Vec<Value>, bool)>> {
        let mut rows = vec![(Vec::new(), false)];
        for domain in columns {
            let values = self.values(domain)?;
            if rows.len() * values.len() > COMPOUND_VALUES {
                return Err(Error::out_of_reach("there are too many lists or tuples of this size"));
            }
            let longer = |(row, is_full): &(Vec<Value>, bool), (value, fills): &(Value, bool)| {
                ([&row[..], std::slice::from_ref(value)].concat(), *is_full || *fills)
            };
            rows = rows
                .iter()
                .flat_map(|row| values.iter().map(move |value| longer(row, value)))
                .collect();
        }
        Ok(rows)
    }

    fn holds_here(&mut self) -> Result<bool> {
        let (rules, setting, interpreter) =
            (&self.scope.rules, &self.setting, &mut self.interpreter);
        if !interpreter.is_legal(rules, setting)? {
            return Ok(true);
        }
        let here =
            |error: Error| error.note(format!("in the position {}", rules.show_setting(setting)));
        let mut eval = |expr| interpreter.eval(expr, setting).map_err(here);
        if let Some(when) = &self.claim.when
            && !eval(when)?.is_true()
        {
            return Ok(true);
        }
        self.checked += 1;
        let (claimed, truth) =
            (eval(self.claim.formula())?, self.tabulator.value(setting, self.scope.mover)?);
        let is_ratio = |p: &Int, q: &Int| (p % q).is_zero() && truth == Some((p / q).into());
        let is = |number: Int| truth == Some(number.into());
        Ok(match self.claim.statement {
            Statement::Iff(outcome, _) => {
                self.has_draws |= is(table::DRAW.into());
                claimed.is_true() == is(table::cell(outcome).into())
            }
            Statement::Grundy(_) | Statement::Length(_) => is(claimed.int().clone()),
            Statement::Value(..) => match &claimed {
                Value::Tuple(terms) => {
                    !terms[1].int().is_zero() && is_ratio(terms[0].int(), terms[1].int())
                }
                whole => is(whole.int().clone()),
            },
        })
    }
}
