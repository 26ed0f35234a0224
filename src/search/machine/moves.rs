//! Compiles end lines, move lines and legality, and runs them on a position.

use rustc_hash::FxHashSet;

use super::expressions::{ALICE, Compiler};
use super::lists::Loop;
use super::{Code, Machine};
use crate::budget::Budget;
use crate::rules::{
    Domain, Expr, ExprKind, Goal, MoveResult, Outcome, Player, Rules, Value, Verdict,
};
use crate::search::batch::Batch;
use crate::search::edge::Edge;
use crate::search::key::write_word;

pub struct Compiled {
    machine: Machine,
    program: Program,
    setting: Vec<Value>,
}

struct Program {
    state: Vec<StateVariable>,
    /// Each variable's target register and bounds, if all are numbers or booleans with fixed bounds.
    fixed: Option<Vec<(usize, [i64; 2])>>,
    /// The `where` lines, on the target.
    conditions: Vec<Code>,
    endings: Vec<EndLine>,
    goal: Option<Goal>,
    lines: Vec<Line>,
}

struct EndLine {
    condition: Code,
    verdict: Verdict,
    payoff: Option<Code>,
}

struct Line {
    loops: Vec<Loop>,
    guard: Option<Code>,
    action: Action,
}

struct StateVariable {
    domain: Domain,
    /// Its register in the position being expanded.
    current: usize,
    /// Its register in the position that a move leads to, which the bounds read too.
    target: usize,
    low: Option<Code>,
    high: Option<Code>,
}

/// A compiled [`MoveResult`].
enum Action {
    Go { position: Target, again: bool, score: Option<Code> },
    Split(Code),
    End(Outcome, Option<Code>),
    Random(Vec<Loop>, Option<Code>, Box<Action>),
    If(Code, Box<Action>, Box<Action>),
}

enum Target {
    /// Each state variable's value, so that no tuple is built.
    Fields(Vec<Code>),
    Whole(Code),
}

impl Compiled {
    /// `None` if a parameter holds an integer that is no machine word.
    pub fn new(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Self> {
        let machine = Machine {
            registers: vec![0; ALICE + 1],
            heap: Vec::new(),
            permanent: usize::MAX,
            stack: Vec::new(),
            depth: 0,
            invariants: Default::default(),
            ticker: budget.ticker(),
        };
        let mut compiler = Compiler {
            machine,
            variables: Vec::new(),
            locals: Vec::new(),
            constants: FxHashSet::default(),
            routine: None,
        };
        for (variable, value) in rules.variables.iter().zip(setting) {
            let register = match variable.is_state {
                true => compiler.register(0),
                false => compiler.machine.load(value).map(|word| compiler.constant(word))?,
            };
            compiler.variables.push(register);
        }
        let endings = rules
            .endings
            .iter()
            .map(|each| EndLine {
                condition: compiler.compile(&each.condition),
                verdict: each.verdict,
                payoff: compiler.optional(each.payoff.as_ref()),
            })
            .collect();
        let lines = rules.moves.iter().map(|line| {
            let (loops, (guard, action)) =
                compiler.within(&line.loops, line.guard.as_ref(), |this| {
                    (this.optional(line.guard.as_ref()), this.action(&line.result, rules))
                });
            Line { loops, guard, action }
        });
        let lines = lines.collect();
        let state = rules.state.iter().zip(rules.state_variables()).map(|(&at, variable)| {
            let target = compiler.register(0);
            let current = std::mem::replace(&mut compiler.variables[at], target);
            let (low, high) = (
                compiler.optional(variable.low.as_ref()),
                compiler.optional(variable.high.as_ref()),
            );
            StateVariable { domain: variable.domain.clone(), current, target, low, high }
        });
        let state: Vec<_> = state.collect();
        let program = Program {
            fixed: state
                .iter()
                .map(|each| Some((each.target, compiler.fixed_bounds(each)?)))
                .collect(),
            state,
            conditions: rules
                .conditions
                .iter()
                .map(|each| compiler.condition(each, rules))
                .collect(),
            endings,
            goal: rules.goal,
            lines,
        };
        let machine = Machine { permanent: compiler.machine.heap.len(), ..compiler.machine };
        Some(Self { machine, program, setting: setting.to_vec() })
    }

    /// Records the position's options, or gives up having recorded any part of them.
    pub fn expand(&mut self, key: &[u8], batch: &mut Batch) -> Option<()> {
        let start = batch.mark();
        while self.try_to_expand(key, batch).is_none() {
            self.machine.supply_invariant(&self.setting)?;
            batch.rewind(start);
        }
        Some(())
    }

    #[inline(always)]
    fn try_to_expand(&mut self, mut key: &[u8], batch: &mut Batch) -> Option<()> {
        let (m, program) = (&mut self.machine, &self.program);
        m.heap.truncate(m.permanent);
        m.stack.clear();
        m.depth = 0;
        m.registers[ALICE] = (batch.mover() == Player::Alice).into();
        for variable in &program.state {
            m.registers[variable.current] = m.read(&mut key, &variable.domain)?;
        }
        for EndLine { condition, verdict, payoff } in &program.endings {
            if !condition.holds(m)? {
                continue;
            }
            let outcome = verdict.for_mover(batch.mover());
            let Some((payoff, goal)) = payoff.as_ref().zip(program.goal) else {
                batch.options.ending = Some(outcome);
                return Some(());
            };
            // A payoff is recorded as a last move that scores it.
            let sign = if goal.is_maximizer(batch.mover()) { 1 } else { -1 };
            return batch.push(Edge::ending(outcome), payoff.run(m)?.checked_mul(sign)?, 1).ok();
        }
        for Line { loops, guard, action } in &program.lines {
            m.for_each(loops, true, &mut |m| {
                let first = batch.options.edges.len();
                if m.passes(guard.as_ref())? && program.perform(action, None, m, batch)? {
                    batch.options.join_from(first);
                }
                Some(())
            })?;
        }
        Some(())
    }
}

impl Compiler {
    fn optional(&mut self, expr: Option<&Expr>) -> Option<Code> {
        expr.map(|expr| self.compile(expr))
    }

    fn fixed_bounds(&self, variable: &StateVariable) -> Option<[i64; 2]> {
        let least = match variable.domain {
            Domain::Nat => 0,
            Domain::Int | Domain::Bool => i64::MIN,
            Domain::List(_) | Domain::Tuple(_) => return None,
        };
        let bound = |code: &Option<Code>, none| code.as_ref().map_or(Some(none), |c| self.known(c));
        Some([bound(&variable.low, least)?.max(least), bound(&variable.high, i64::MAX)?])
    }

    fn action(&mut self, result: &MoveResult, rules: &Rules) -> Action {
        match result {
            MoveResult::Go { position, again, score } => {
                let position = match &position.kind {
                    ExprKind::Tuple(fields) if rules.state.len() > 1 => {
                        Target::Fields(self.all(fields))
                    }
                    _ => Target::Whole(self.compile(position)),
                };
                Action::Go { position, again: *again, score: self.optional(score.as_ref()) }
            }
            MoveResult::Split(parts) if rules.has_grundy() => Action::Split(self.parts(parts)),
            MoveResult::Split(parts) => Action::Split(self.compile(parts)),
            MoveResult::End(outcome, score) => Action::End(*outcome, self.optional(score.as_ref())),
            MoveResult::Random { loops, weight, result } => {
                let (loops, (weight, inner)) = self.within(loops, None, |this| {
                    (this.optional(weight.as_ref()), this.action(result, rules))
                });
                Action::Random(loops, weight, inner.into())
            }
            MoveResult::If { condition, then, otherwise } => Action::If(
                self.compile(condition),
                self.action(then, rules).into(),
                self.action(otherwise, rules).into(),
            ),
        }
    }
}

impl Program {
    /// Records the action's edges, and says whether it was legal. `chance` is its weight under
    /// `random`. One `random` inside another is left to the interpreter.
    fn perform(
        &self,
        action: &Action,
        chance: Option<i64>,
        m: &mut Machine,
        out: &mut Batch,
    ) -> Option<bool> {
        let (start, weight) = (out.mark(), chance.unwrap_or(1));
        match action {
            Action::End(outcome, score) => {
                out.push(Edge::ending(*outcome), m.run_or(0, score.as_ref())?, weight).ok()?;
            }
            Action::If(condition, then, otherwise) => {
                return self.perform(
                    if condition.holds(m)? { then } else { otherwise },
                    chance,
                    m,
                    out,
                );
            }
            Action::Go { position, again, score } => {
                match position {
                    Target::Whole(whole) => whole.run(m).map(|word| self.aim(word, m))?,
                    Target::Fields(fields) => {
                        for (field, variable) in fields.iter().zip(&self.state) {
                            m.registers[variable.target] = field.run(m)?;
                        }
                    }
                }
                if !self.write_if_legal(m, &mut out.keys.open)? {
                    out.rewind(start);
                    return Some(false);
                }
                let score = m.run_or(0, score.as_ref())?;
                let edge = out.edge(*again).ok()?;
                out.push(edge, score, weight).ok()?;
            }
            Action::Split(parts) => return self.split(parts.run(m)?, m, out),
            Action::Random(loops, weight, inner) => {
                chance.is_none().then_some(())?;
                m.for_each(loops, true, &mut |m| {
                    let weight = m.run_or(1, weight.as_ref())?;
                    (weight == 0 || weight > 0 && self.perform(inner, Some(weight), m, out)?)
                        .then_some(())
                })?;
                (out.options.edges.len() > start.edges).then_some(())?;
            }
        }
        Some(true)
    }

    fn split(&self, parts: i64, m: &mut Machine, out: &mut Batch) -> Option<bool> {
        let start = out.mark();
        for at in 0..m.items(parts).len() {
            self.aim(m.items(parts)[at], m);
            if !self.write_if_legal(m, &mut out.keys.open)? {
                out.rewind(start);
                return Some(false);
            }
            let edge = out.edge(false).ok()?;
            out.push(edge, 0, 1).ok()?;
        }
        if m.items(parts).is_empty() {
            out.push(Edge::to_nothing(), 0, 1).ok()?;
        }
        Some(true)
    }

    /// Puts a position into the target registers.
    fn aim(&self, position: i64, m: &mut Machine) {
        for (at, variable) in self.state.iter().enumerate() {
            m.registers[variable.target] =
                if self.state.len() == 1 { position } else { m.items(position)[at] };
        }
    }

    #[inline(always)]
    fn write_if_legal(&self, m: &mut Machine, key: &mut Vec<u8>) -> Option<bool> {
        if let Some(fixed) = &self.fixed {
            for &(target, [low, high]) in fixed {
                let word = m.registers[target];
                if word < low || word > high {
                    return Some(false);
                }
                write_word(key, word);
            }
        } else if !self.write_if_in_bounds(m, key)? {
            return Some(false);
        }
        for condition in &self.conditions {
            if !condition.holds(m)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn write_if_in_bounds(&self, m: &mut Machine, key: &mut Vec<u8>) -> Option<bool> {
        for variable in &self.state {
            let word = m.registers[variable.target];
            if !m.write(key, word, &variable.domain)
                || m.run_or(word, variable.low.as_ref())? > word
                || m.run_or(word, variable.high.as_ref())? < word
            {
                return Some(false);
            }
        }
        Some(true)
    }
}
