//! Applies the rules to a position's key, and writes what it finds into a batch.

use std::sync::Arc;

use super::batch::Batch;
use super::edge::Edge;
use super::key;
use super::machine::Compiled;
use crate::budget::{Budget, Ticker};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::gcd;
use crate::rules::limits::MANY_COPIES;
use crate::rules::{Effect, Interpreter, Outcome, Player, Position, Rules, Value};

/// What evaluates the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Compiled code on machine words, with the interpreter for each position that it gives up on.
    Compiled,
    Plain,
}

pub struct Generator {
    pub rules: Arc<Rules>,
    setting: Vec<Value>,
    compiled: Option<Compiled>,
    interpreter: Interpreter,
    /// Whether a split into many copies of a part keeps only their parity.
    pub cancels_copies: bool,
    pub ticker: Ticker,
}

impl Generator {
    pub fn new(rules: &Arc<Rules>, setting: &[Value], engine: Engine, budget: &Budget) -> Self {
        let mut interpreter = Interpreter::exhaustive(budget);
        let cancels_copies = rules.traits.splits_into_copies && rules.has_grundy();
        if cancels_copies {
            interpreter = interpreter.cancelling_copies(MANY_COPIES);
        }
        Self {
            rules: Arc::clone(rules),
            setting: setting.to_vec(),
            compiled: (engine == Engine::Compiled)
                .then(|| Compiled::new(rules, setting, budget))
                .flatten(),
            interpreter,
            cancels_copies,
            ticker: budget.ticker(),
        }
    }

    /// From now on, each split has all its parts.
    pub fn keep_copies(&mut self) {
        self.cancels_copies = false;
        self.compiled = None;
        self.interpreter = Interpreter::exhaustive(self.ticker.budget());
    }

    pub fn position(&self, mut key: &[u8]) -> Position {
        self.rules.state_variables().map(|each| key::read_value(&mut key, &each.domain)).collect()
    }

    /// The mover is the last byte of a key in a partisan game, and otherwise always Alice.
    #[inline]
    pub fn mover(&self, key: &[u8]) -> Player {
        if self.rules.traits.partisan && key.last() == Some(&1) {
            Player::Bob
        } else {
            Player::Alice
        }
    }

    pub fn setting_at(&self, position: &[Value]) -> Vec<Value> {
        self.rules.setting_at(&self.setting, position)
    }

    /// Adds the position to the batch.
    pub fn generate(&mut self, key: &[u8], batch: &mut Batch) -> Result<()> {
        let start = batch.mark();
        batch.open(&self.rules, self.mover(key));
        if self.compiled.as_mut().and_then(|code| code.expand(key, batch)).is_none() {
            batch.rewind(start);
            self.interpret(key, batch)?;
        }
        let edges = start.edges..batch.options.edges.len();
        if edges.is_empty() && self.rules.goal.is_some() {
            let position = self.rules.show_setting(&self.setting_at(&self.position(key)));
            return Err(Error::input(format!("play stops at {position} without a payoff"))
                .note("there is no move, and no `maximize` or `minimize` line holds"));
        }
        if edges.is_empty() {
            batch.options.ending.get_or_insert(self.rules.stuck());
        }
        self.ticker.spend(1 + edges.len())?;
        batch.positions.push((edges, batch.options.ending));
        Ok(())
    }

    fn interpret(&mut self, key: &[u8], batch: &mut Batch) -> Result<()> {
        let (setting, mover) = (self.setting_at(&self.position(key)), batch.mover());
        if let Some(goal) = self.rules.goal
            && let Some(payoff) = self.interpreter.payoff(&self.rules, &setting, mover)?
        {
            // A payoff is recorded as a last move that scores it.
            let points = if goal.is_maximizer(mover) { payoff } else { -payoff };
            return batch.push(Edge::ending(Outcome::Draw), points, 1);
        }
        batch.options.ending = self.interpreter.ending(&self.rules, &setting, mover)?;
        if batch.options.ending.is_some() {
            return Ok(());
        }
        self.interpreter.for_each_move(&self.rules, &setting, mover, &mut |found| {
            let first = batch.options.edges.len();
            record(batch, &found.effect, &total_weight(&found.effect))?;
            batch.options.join_from(first);
            Ok(true)
        })
    }
}

/// A number that chance can share out among the effect's results in whole numbers.
fn total_weight(effect: &Effect) -> Int {
    let Effect::Random(results) = effect else { return Int::ONE };
    let common = results
        .iter()
        .map(|(_, inner)| total_weight(inner))
        .fold(Int::ONE, |a, b| &a / gcd(&a, &b) * b);
    common * results.iter().map(|(weight, _)| weight).sum::<Int>()
}

fn record(batch: &mut Batch, effect: &Effect, weight: &Int) -> Result<()> {
    let mut go = |to: &[Value], again: bool, score: &Int| {
        to.iter().for_each(|value| key::write_value(&mut batch.keys.open, value));
        let edge = batch.edge(again)?;
        batch.push(edge, score.clone(), weight.clone())
    };
    match effect {
        Effect::Go { to, again, score } => go(to, *again, score),
        Effect::End(outcome, score) => {
            batch.push(Edge::ending(*outcome), score.clone(), weight.clone())
        }
        Effect::Split(parts) if parts.is_empty() => batch.push(Edge::to_nothing(), 0, 1),
        Effect::Split(parts) => parts.iter().try_for_each(|part| go(part, false, &Int::ZERO)),
        Effect::Random(results) => {
            let unit = weight / results.iter().map(|(share, _)| share).sum::<Int>();
            results.iter().try_for_each(|(share, inner)| record(batch, inner, &(&unit * share)))
        }
    }
}
