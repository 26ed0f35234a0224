//! Tests a guess far beyond its table: a position's value must follow from those of its moves.
//!
//! A wrong guess is what makes a proof blow up, and a conjecture has no other defence.

use std::collections::BTreeSet;
use std::time::Duration;

use dashu_base::Abs;

use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::bit_length;
use crate::law::turn::Turn;
use crate::law::{Form, Law};
use crate::rules::{
    Domain, Effect, Expr, ExprKind, Interpreter, Outcome, Quantity, Scope, Slot, Type, Value,
};
use crate::table::{self, DRAW, LOSE};

/// Bindings of loops tried in all, and at one position.
const TRIAL_MOVES: usize = 40_000;
const POSITION_MOVES: usize = 1500;
/// Bindings tried at a position that was asked about.
const ASKED_MOVES: usize = 200_000;
const BRIEF_MOVES: usize = 24;
const POSITIONS: usize = 600;
/// A position whose lists take longer to build is passed over.
const POSITION_TIME: Duration = Duration::from_millis(100);

/// The numbers from 2 that the rules and the fixed parameters mention, ascending.
pub fn constants(scope: &Scope, budget: &Budget) -> Vec<Int> {
    let (mut found, mut interpreter) = (BTreeSet::new(), Interpreter::new(budget));
    let is_closed = |expr: &Expr| {
        !expr.contains(|kind| {
            matches!(
                kind,
                ExprKind::Var(_) | ExprKind::Local(_) | ExprKind::Alice | ExprKind::Recurse(_)
            )
        })
    };
    let mut expressions = scope.rules.expressions();
    let mut values = Vec::new();
    for (slot, variable) in scope.slots.iter().zip(&scope.rules.variables) {
        match slot {
            Slot::Fixed(value) => values.push(value.clone()),
            Slot::Default => expressions.extend(&variable.default),
            Slot::Free => {}
        }
    }
    for expr in expressions {
        expr.walk(&mut |part| {
            if part.ty == Type::Int && is_closed(part) {
                values.extend(interpreter.eval(part, &[]));
            }
        });
    }
    while let Some(value) = values.pop() {
        match value {
            Value::Int(n) => found.extend(Some(n.abs()).filter(|n| *n > Int::ONE)),
            Value::List(items) | Value::Tuple(items) => values.extend(items.iter().cloned()),
            Value::Bool(_) => {}
        }
    }
    found.into_iter().collect()
}

/// What a trial found.
pub enum Finding {
    /// The values contradict the rules somewhere, or the law fails to give one.
    Fails,
    /// How many positions were checked against all their moves, and the largest number in them.
    Holds { positions: usize, largest: Int },
}

pub struct Trial<'a> {
    scope: &'a Scope,
    quantity: Quantity,
    form: &'a Form,
    budget: &'a Budget,
    interpreter: Interpreter,
    random: fastrand::Rng,
    moves_tried: usize,
}

impl<'a> Trial<'a> {
    /// `None` unless the law gives the values that moves lead to.
    pub fn new(
        scope: &'a Scope,
        quantity: Quantity,
        form: &'a Form,
        budget: &'a Budget,
    ) -> Option<Self> {
        let rules = &scope.rules;
        let is_local = match quantity {
            Quantity::Outcome => {
                !rules.traits.splits && !rules.traits.scored && !rules.traits.partisan
            }
            other => other == Quantity::Grundy,
        };
        let (interpreter, random) = (Interpreter::new(budget), fastrand::Rng::with_seed(7));
        (is_local && rules.state.iter().all(|&at| scope.slots[at] == Slot::Free)).then_some(Self {
            scope,
            quantity,
            form,
            budget,
            interpreter,
            random,
            moves_tried: 0,
        })
    }

    /// Tries positions near each constant of the rules, and random ones of growing sizes.
    pub fn run(&mut self) -> Result<Finding> {
        let constants = constants(self.scope, self.budget);
        let (mut positions, mut largest, mut most_bits) = (0, Int::ZERO, 60);
        for attempt in 0..POSITIONS {
            self.budget.check()?;
            let landmark =
                constants.iter().rev().cycle().nth(attempt / 3 % 64).filter(|_| attempt % 3 == 0);
            let bits = 4 + attempt as u32 % (most_bits - 3);
            let Some(setting) =
                self.random_setting(bits, landmark, attempt / 3 / constants.len().max(1))
            else {
                continue;
            };
            match self.agrees(&setting, POSITION_MOVES) {
                Some(false) => return Ok(Finding::Fails),
                Some(true) => {
                    positions += 1;
                    let numbers = setting.iter().filter(|value| matches!(value, Value::Int(_)));
                    largest = numbers.map(|n| n.int().abs()).fold(largest, Int::max);
                }
                // Such sizes have too many moves, so the effort goes to smaller ones.
                None if landmark.is_none() => most_bits = (most_bits * 2 / 3).max(bits - 1).max(6),
                None => {}
            }
            if self.moves_tried > TRIAL_MOVES && attempt > 6 * constants.len().min(64) {
                break;
            }
        }
        Ok(Finding::Holds { positions, largest })
    }

    /// A setting with numbers of up to `bits` binary digits, some of them next to the landmark.
    /// Half the time, it looks among the neighbours for a lost one, since those may be rare.
    fn random_setting(
        &mut self,
        bits: u32,
        landmark: Option<&Int>,
        visit: usize,
    ) -> Option<Vec<Value>> {
        let mut setting: Vec<Value> = Vec::new();
        for (slot, variable) in self.scope.slots.iter().zip(&self.scope.rules.variables) {
            let mut eval =
                |expr: &Option<Expr>| self.interpreter.eval(expr.as_ref()?, &setting).ok();
            let (low, high) = (eval(&variable.low), eval(&variable.high));
            let value = match slot {
                Slot::Fixed(value) => value.clone(),
                Slot::Default => eval(&variable.default)?,
                Slot::Free if variable.domain != Domain::Int => {
                    self.random_value(&variable.domain, bits.min(7))
                }
                Slot::Free => {
                    let is_small = self.random.u8(..4) < if variable.is_state { 1 } else { 3 };
                    let bits = if is_small { self.random.u32(1..=bits.min(10)) } else { bits };
                    let drawn = match landmark {
                        Some(n) if self.scope.free().len() == 1 || !is_small => {
                            n + Int::from([0, 1, 2, -1, 3, 4, 5][visit % 7])
                        }
                        _ if low.is_none() => self.random_value(&Domain::Int, bits).int().clone(),
                        _ => Int::from(self.random.u64(..1 << bits)) + low.as_ref()?.int(),
                    };
                    high.into_iter().fold(Value::Int(drawn), Value::min)
                }
            };
            setting.push(value);
        }
        if landmark.is_none() && self.random.bool() {
            self.slide_to_loss(&mut setting);
        }
        self.interpreter.is_legal(&self.scope.rules, &setting).ok()?.then_some(setting)
    }

    fn slide_to_loss(&mut self, setting: &mut [Value]) {
        let state = &self.scope.rules.state;
        let at = state[self.random.usize(..state.len())];
        for _ in 0..16 {
            let is_legal =
                self.interpreter.is_legal(&self.scope.rules, setting).is_ok_and(|legal| legal);
            let is_won = is_legal
                && self
                    .form
                    .value(setting, &mut self.interpreter)
                    .is_ok_and(|value| !value.is_zero());
            match &mut setting[at] {
                Value::Int(n) if is_won => *n += Int::ONE,
                _ => return,
            }
        }
    }

    fn random_value(&mut self, domain: &Domain, bits: u32) -> Value {
        match domain {
            Domain::Nat => self.random.i64(0..1 << bits).into(),
            Domain::Int => self.random.i64(-(1 << bits)..1 << bits).into(),
            Domain::Bool => Value::Bool(self.random.bool()),
            Domain::Tuple(fields) => {
                Value::tuple(fields.iter().map(|field| self.random_value(field, bits)).collect())
            }
            Domain::List(item) => {
                let (length, bits) = (self.random.usize(..9), self.random.u32(1..=bits));
                Value::list((0..length).map(|_| self.random_value(item, bits)).collect())
            }
        }
    }

    /// Whether the law's value follows from the moves, or `None` if they cannot all be listed
    /// and those that can contradict nothing.
    fn agrees(&mut self, setting: &[Value], allowance: usize) -> Option<bool> {
        let (rules, mover) = (&self.scope.rules, self.scope.mover);
        let Ok(claimed) = self.form.value(setting, &mut self.interpreter) else {
            return Some(false);
        };
        if let Some(outcome) = self.interpreter.ending(rules, setting, mover).ok()? {
            return Some(claimed == table::cell(outcome).into());
        }
        let budget = self.budget.slice(POSITION_TIME * (allowance / 20_000 + 1) as u32);
        let mut turn =
            Turn::new(rules, setting, mover, allowance, &budget).with_ends(allowance / 3);
        let (mut options, mut is_defined) = (BTreeSet::new(), true);
        let walked = turn.walk(&mut |found| {
            is_defined =
                self.option(setting, &found.effect).map(|option| options.insert(option)).is_ok();
            Ok(is_defined)
        });
        self.moves_tried += allowance - turn.allowance;
        let is_whole = walked.is_ok() && turn.is_whole;
        if !is_defined {
            return self.budget.check().is_ok().then_some(false);
        }
        if self.quantity == Quantity::Grundy {
            let mex = options
                .iter()
                .zip(0_usize..)
                .take_while(|(option, n)| **option == Int::from(*n))
                .count();
            return (is_whole || options.contains(&claimed))
                .then(|| is_whole && claimed == mex.into());
        }
        let best = [Outcome::Win, Outcome::Draw, Outcome::Lose]
            .into_iter()
            .find(|&outcome| options.contains(&table::cell(outcome).into()));
        (is_whole || best == Some(Outcome::Win))
            .then(|| claimed == table::cell(best.unwrap_or(rules.stuck())).into())
    }

    /// The Grundy value that a move leads to, or its outcome for the player who makes it.
    fn option(&mut self, setting: &[Value], effect: &Effect) -> Result<Int> {
        let rules = &self.scope.rules;
        let mut value = |position: &[Value]| {
            self.form.value(&rules.setting_at(setting, position), &mut self.interpreter)
        };
        Ok(match effect {
            Effect::Go { to, again, .. } => match value(to)? {
                same if self.quantity == Quantity::Grundy
                    || *again
                    || rules.solo
                    || same == DRAW.into() =>
                {
                    same
                }
                theirs => {
                    table::cell(if theirs == LOSE.into() { Outcome::Win } else { Outcome::Lose })
                        .into()
                }
            },
            Effect::Split(parts) => {
                parts.iter().try_fold(Int::ZERO, |sum, part| value(part).map(|own| sum ^ own))?
            }
            Effect::End(outcome, _) => table::cell(*outcome).into(),
            Effect::Random(_) => unreachable!("no law of outcomes is sought with chance"),
        })
    }
}

impl Law {
    /// Whether a conjecture survives a test at a setting, and if thorough also just below it.
    pub fn holds_near(&self, setting: &[Value], is_thorough: bool, budget: &Budget) -> bool {
        self.family().into_iter().all(|law| {
            let Some(mut trial) = Trial::new(&law.scope, law.quantity, &law.form, budget) else {
                return true;
            };
            let rules = &law.scope.rules;
            let integers = rules.state.iter().filter(|&&at| matches!(setting[at], Value::Int(_)));
            let below = integers.flat_map(|&at| {
                (1..if is_thorough { 4 } else { 1 }).map(move |step| {
                    let mut near = setting.to_vec();
                    near[at] = Value::Int(setting[at].int() - Int::from(step));
                    (near, POSITION_MOVES)
                })
            });
            [(setting.to_vec(), if is_thorough { ASKED_MOVES } else { BRIEF_MOVES })]
                .into_iter()
                .chain(below)
                .all(|(near, allowance)| {
                    let is_legal =
                        trial.interpreter.is_legal(rules, &near).is_ok_and(|legal| legal);
                    !is_legal || trial.agrees(&near, allowance) != Some(false)
                })
        })
    }
}

/// A number as people quote a size: in full if it is short, and otherwise like `3e17`.
pub fn magnitude(n: &Int) -> String {
    let digits = n.to_string();
    if bit_length(n) < 20 { digits } else { format!("{}e{}", &digits[..1], digits.len() - 1) }
}
