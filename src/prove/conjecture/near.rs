//! Tests a conjecture where it is about to be used.

use std::collections::BTreeSet;

use dashu_base::Abs;

use super::constants::gather;
use super::lookahead::Lookahead;
use super::prediction::{Check, LimitedSearch, Predictor};
use super::starts::{Reach, build, free_values};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::prove::{Evidence, Law};
use crate::rules::{Interpreter, Value};

/// How much work one test is.
struct Effort {
    /// Moves tried at the position.
    moves: usize,
    /// Positions of a game played from it, and positions just below it in each integer.
    playout: usize,
    below: u8,
    /// Steps for searching scaled-down copies.
    steps: u64,
    /// Whether the test ends with the first confirmation.
    is_brief: bool,
}

const THOROUGH: Effort =
    Effort { moves: 100_000, playout: 30, below: 3, steps: 12_000_000, is_brief: false };
const BRIEF: Effort = Effort { moves: 24, playout: 0, below: 0, steps: 600_000, is_brief: true };
/// Moves tried at each position other than the one asked about.
const NEAR_MOVES: usize = 1500;
/// Copies have numbers of these many binary digits, and lists of about as many items.
const COPY_BITS: std::ops::RangeInclusive<usize> = 2..=13;

impl Law {
    /// Refuses a conjecture that fails at a legal setting, or can be tested neither there nor on
    /// a scaled-down copy of it.
    pub fn holds_near(&self, setting: &[Value], is_thorough: bool, budget: &Budget) -> Result<()> {
        let effort = if is_thorough { &THOROUGH } else { &BRIEF };
        let mut interpreter = Interpreter::new(budget);
        for law in self.family() {
            let mover = law.scope.mover;
            let Some(evidence) = law.evidence() else { continue };
            if !law.covers(setting, mover, &mut interpreter)? {
                continue;
            }
            let mut value = |of: &Self| of.value_at(law.quantity, setting, mover, &mut interpreter);
            let wider =
                law.support().iter().find_map(|wider| value(wider).transpose()).transpose()?;
            let check = match wider {
                // The wider law is proved, or is tested in its turn.
                Some(wider) if value(law)?.as_ref() == Some(&wider) => Check::Confirmed,
                Some(_) => Check::Contradicted,
                None => law.check_near(evidence, setting, effort, budget)?,
            };
            budget.check()?;
            let fault = match check {
                Check::Confirmed => continue,
                Check::Contradicted => "contradicts the moves near",
                Check::Open => "cannot be tested at, or on a smaller copy of,",
            };
            let name = match &law.claim_texts()[..] {
                [] => "the conjectured law".to_owned(),
                claims => format!("the conjecture `{}`", claims.join("` and `")),
            };
            let place = law.scope.rules.show_setting(setting);
            return Err(Error::out_of_reach(format!("{name} {fault} {place}")));
        }
        Ok(())
    }

    fn check_near(
        &self,
        evidence: &Evidence,
        setting: &[Value],
        effort: &Effort,
        budget: &Budget,
    ) -> Result<Check> {
        if evidence.has_solved(&free_values(&self.scope, setting)) {
            return Ok(Check::Confirmed);
        }
        Ok(match self.check_moves(setting, effort, budget) {
            Check::Contradicted => Check::Contradicted,
            Check::Confirmed if effort.is_brief => Check::Confirmed,
            by_moves => match self.check_copies(evidence, setting, effort, budget)? {
                Check::Open => by_moves,
                by_copies => by_copies,
            },
        })
    }

    /// The result at the setting itself, unless the law is contradicted near it.
    fn check_moves(&self, setting: &[Value], effort: &Effort, budget: &Budget) -> Check {
        let scope = &self.scope;
        let Some(mut lookahead) = Lookahead::new(scope, self.quantity, &self.form, budget) else {
            return Check::Open;
        };
        let check = lookahead.check(setting, scope.mover, effort.moves);
        for _ in 0..effort.playout {
            let Some((next, mover)) = lookahead.next.take() else { break };
            if lookahead.check(&next, mover, NEAR_MOVES) == Check::Contradicted {
                return Check::Contradicted;
            }
        }
        let mut interpreter = Interpreter::new(budget);
        for step in 1..=effort.below {
            for &lowered in &scope.rules.state {
                let below = build(scope, &mut interpreter, |at, _| match &setting[at] {
                    Value::Int(n) if at == lowered => Value::Int(n - Int::from(step)),
                    value => value.clone(),
                });
                if below.is_some_and(|below| {
                    lookahead.check(&below, scope.mover, NEAR_MOVES) == Check::Contradicted
                }) {
                    return Check::Contradicted;
                }
            }
        }
        check
    }

    /// Searches ever larger copies of the setting.
    fn check_copies(
        &self,
        evidence: &Evidence,
        setting: &[Value],
        effort: &Effort,
        budget: &Budget,
    ) -> Result<Check> {
        let scope = &self.scope;
        let mut interpreter = Interpreter::new(budget);
        let mut predictor = Predictor::new(scope, self.quantity, &self.form, budget);
        let mut search = LimitedSearch::new(scope, self.quantity, None, effort.steps, budget);
        let mut result = Check::Open;
        let free = free_values(scope, setting);
        for copy in COPY_BITS.flat_map(|bits| copies(&free, bits)) {
            let mut values = copy.iter().cloned();
            let next = |_, _: &_| values.next().expect("a value for each free variable");
            let Some(start) = build(scope, &mut interpreter, next) else { continue };
            let check = match evidence.has_solved(&copy) {
                true => Check::Confirmed,
                false => match search.solve(&start)? {
                    Some(example) => predictor.compare(&start, example.value.as_ref()),
                    None => Check::Open,
                },
            };
            match check {
                Check::Confirmed if !effort.is_brief => result = check,
                Check::Open => {}
                _ => return Ok(check),
            }
        }
        Ok(result)
    }
}

/// The values with numbers of about `bits` binary digits, and lists of about as many items.
/// Each copy keeps something else of the original.
fn copies(values: &[Value], bits: usize) -> Vec<Vec<Value>> {
    let short = Vec::from_iter(values.iter().map(|value| shortened(value, bits)));
    let Reach { number: largest, length } = Reach::of(&short);
    let top = Int::ONE << bits;
    let half = &top / 2;
    let scaled =
        |scale: &dyn Fn(Int) -> Int| Vec::from_iter(short.iter().map(|v| mapped(v, scale)));
    let mut copies = Vec::new();
    if largest > top {
        // The ratios, and then the small numbers and the remainders by 2, 3 and 4.
        copies.push(scaled(&|n| (n * &top + &largest - Int::ONE) / &largest));
        copies
            .push(scaled(&|n| if n <= half { n } else { &n * &top / &largest / 12 * 12 + n % 12 }));
    }
    if length.is_some() {
        // The order, so that a permutation stays one, and then the numbers themselves.
        let mut sizes = BTreeSet::from([Int::ZERO]);
        short.iter().for_each(|value| gather(value, &mut sizes));
        copies.push(scaled(&|n| sizes.range(..n).count().into()));
    }
    if length.is_some() || largest <= top {
        copies.push(short);
    }
    copies
}

/// The value with each list cut to its two ends, which keep the parity of its length.
fn shortened(value: &Value, length: usize) -> Value {
    match value {
        Value::Int(_) | Value::Bool(_) => value.clone(),
        Value::Tuple(fields) => Value::tuple(fields.iter().map(|v| shortened(v, length)).collect()),
        Value::List(items) => {
            let kept = items.len().min(length + (length + items.len()) % 2);
            let ends = items[..kept / 2].iter().chain(&items[items.len() - kept.div_ceil(2)..]);
            Value::list(ends.map(|item| shortened(item, length)).collect())
        }
    }
}

/// The value with a function applied to the size of each number.
fn mapped(value: &Value, scale: &dyn Fn(Int) -> Int) -> Value {
    let inner = |items: &[Value]| items.iter().map(|item| mapped(item, scale)).collect();
    match value {
        Value::Int(n) if is_negative(n) => Value::Int(-scale(n.abs())),
        Value::Int(n) => Value::Int(scale(n.clone())),
        Value::Bool(_) => value.clone(),
        Value::Tuple(fields) => Value::tuple(inner(fields)),
        Value::List(items) => Value::list(inner(items)),
    }
}
