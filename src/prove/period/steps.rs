//! Proves that from some size on a game takes bounded steps that repeat with the heap's size.

use super::eventual::{Attempt, Environment, Evaluator, Eventual, Refusal};
use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{MoveResult, Player, Rules, Value};

const LARGEST_MODULUS: usize = 5040;
const MOST_CONTEXTS: usize = 256;
const LONGEST_STEP: usize = 1 << 20;

/// All that a position consists of but the heap, whose place in the setting holds 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Context {
    pub setting: Vec<Value>,
    pub mover: Player,
}

/// In each of these contexts, for every heap n of at least `from`: legality, the end lines and the
/// moves depend only on n modulo `modulus`, nothing fails, and each move leads to fixed positions
/// or to heaps from n - `longest` to n in these contexts.
pub struct Steps {
    /// The one asked about is the first.
    pub contexts: Vec<Context>,
    pub from: Int,
    pub modulus: usize,
    pub longest: usize,
}

impl Steps {
    /// `heap` is a place in the setting.
    pub fn of(rules: &Rules, heap: usize, start: &Context, budget: &Budget) -> Option<Self> {
        let mut modulus = 1;
        loop {
            let steps =
                Self { contexts: vec![start.clone()], from: Int::ZERO, modulus, longest: 0 };
            let mut analysis = Analysis { rules, heap, steps };
            let mut evaluator = Evaluator::new(budget);
            match analysis.all_contexts(&mut evaluator) {
                Ok(()) => {
                    return Some(Self {
                        from: evaluator.least_q * Int::from(modulus),
                        ..analysis.steps
                    });
                }
                Err(Refusal::LargerModulus(factor)) => {
                    let finer = usize::try_from(factor * Int::from(modulus)).ok();
                    modulus = finer.filter(|&finer| finer <= LARGEST_MODULUS)?;
                }
                Err(Refusal::Unsupported) => return None,
            }
        }
    }
}

struct Analysis<'a> {
    rules: &'a Rules,
    heap: usize,
    steps: Steps,
}

impl Analysis<'_> {
    fn all_contexts(&mut self, evaluator: &mut Evaluator) -> Attempt<()> {
        let mut done = 0;
        while let Some(Context { setting, mover }) = self.steps.contexts.get(done).cloned() {
            let mut env = Environment {
                setting: setting.into_iter().map(Eventual::Known).collect(),
                mover,
                locals: Vec::new(),
            };
            for residue in 0..self.steps.modulus {
                env.setting[self.heap] =
                    Eventual::Line { slope: self.steps.modulus.into(), offset: residue.into() };
                self.turn(evaluator, &mut env)?;
            }
            done += 1;
        }
        Ok(())
    }

    fn turn(&mut self, evaluator: &mut Evaluator, env: &mut Environment) -> Attempt<()> {
        let rules = self.rules;
        if !self.is_legal(evaluator, &env.setting)? {
            return Ok(());
        }
        for ending in &rules.endings {
            if evaluator.holds(&ending.condition, env)? {
                return Ok(());
            }
        }
        rules.moves.iter().try_for_each(|line| {
            let mut result = |evaluator: &mut Evaluator, env: &Environment| {
                self.result(evaluator, &line.result, env)
            };
            evaluator.for_each(&line.loops, line.guard.as_ref(), env, &mut result)
        })
    }

    fn is_legal(&self, evaluator: &mut Evaluator, setting: &[Eventual]) -> Attempt<bool> {
        let env =
            Environment { setting: setting.to_vec(), mover: Player::Alice, locals: Vec::new() };
        for (variable, value) in self.rules.variables.iter().zip(setting) {
            if value.known().is_ok_and(|value| !variable.domain.holds(value)) {
                return Ok(false);
            }
            for (bound, is_low) in [(&variable.low, true), (&variable.high, false)] {
                let Some(bound) = bound else { continue };
                let bound = evaluator.value(bound, &env)?;
                let order = evaluator.order(value, &bound)?;
                if if is_low { order.is_lt() } else { order.is_gt() } {
                    return Ok(false);
                }
            }
        }
        for condition in &self.rules.conditions {
            if !evaluator.holds(condition, &env)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn result(
        &mut self,
        evaluator: &mut Evaluator,
        result: &MoveResult,
        env: &Environment,
    ) -> Attempt<()> {
        let (positions, again) = match result {
            MoveResult::End(..) => return Ok(()),
            MoveResult::If { condition, then, otherwise } => {
                let branch = if evaluator.holds(condition, env)? { then } else { otherwise };
                return self.result(evaluator, branch, env);
            }
            MoveResult::Go { position, again, score: None } => {
                (vec![evaluator.value(position, env)?], *again)
            }
            MoveResult::Split(parts) => (evaluator.value(parts, env)?.into_items(), false),
            MoveResult::Go { .. } | MoveResult::Random { .. } => return Err(Refusal::Unsupported),
        };
        let mover = if self.rules.traits.partisan {
            self.rules.next_mover(env.mover, again)
        } else {
            env.mover
        };
        positions.into_iter().try_for_each(|position| self.target(evaluator, position, mover, env))
    }

    fn target(
        &mut self,
        evaluator: &mut Evaluator,
        position: Eventual,
        mover: Player,
        env: &Environment,
    ) -> Attempt<()> {
        let fields =
            if self.rules.state.len() == 1 { vec![position] } else { position.into_items() };
        let mut target = env.setting.clone();
        for (&at, field) in self.rules.state.iter().zip(fields) {
            target[at] = field;
        }
        let known = |(at, value): (usize, &Eventual)| {
            if at == self.heap { Ok(0.into()) } else { value.known().cloned() }
        };
        let context = Context {
            setting: target.iter().enumerate().map(known).collect::<Attempt<_>>()?,
            mover,
        };
        if !self.is_legal(evaluator, &target)? {
            return Ok(());
        }
        let step = match (&env.setting[self.heap], &target[self.heap]) {
            (_, Eventual::Known(_)) => return Ok(()),
            (Eventual::Line { slope, offset }, Eventual::Line { slope: same, offset: after })
                if slope == same =>
            {
                offset - after
            }
            _ => return Err(Refusal::Unsupported),
        };
        let step = usize::try_from(step)
            .ok()
            .filter(|&step| step <= LONGEST_STEP)
            .ok_or(Refusal::Unsupported)?;
        self.steps.longest = self.steps.longest.max(step);
        if !self.steps.contexts.contains(&context) {
            self.steps.contexts.push(context);
        }
        if self.steps.contexts.len() > MOST_CONTEXTS { Err(Refusal::Unsupported) } else { Ok(()) }
    }
}
