//! The game that one part of a sum plays.

use std::sync::Arc;

use crate::rules::{Expr, Loop, MoveLine, MoveResult, Rules, Scope, Slot, Value, Variable};

#[derive(Debug)]
pub struct Summand {
    /// With all parameters of the whole game, and only the part's state.
    pub rules: Arc<Rules>,
    /// For each of its variables, which variable of the whole game it is or is an item of.
    pub variables: Vec<usize>,
    /// For each of its move lines, which line of the whole game it is.
    pub(super) lines: Vec<usize>,
    pub(super) holder: Holder,
}

impl Summand {
    /// The part's setting, with the parameters of a setting of the whole.
    pub fn setting(&self, whole: &[Value], part: &[Value]) -> Vec<Value> {
        let mut part = part.iter();
        let value = |(own, &at): (&Variable, &usize)| {
            if own.is_state { part.next().expect("a whole position") } else { &whole[at] }.clone()
        };
        self.rules.variables.iter().zip(&self.variables).map(value).collect()
    }

    /// A setting for the part with the parameters of a setting of the whole, and no true position.
    pub fn parameters_of(&self, whole: &[Value]) -> Vec<Value> {
        self.setting(whole, &vec![Value::from(0); self.rules.state.len()])
    }

    /// The part's scope within a scope of the whole: the same parameters, and any state.
    pub fn scope(&self, whole: &Scope) -> Scope {
        let slot = |(own, &at): (&Variable, &usize)| {
            if own.is_state { Slot::Free } else { whole.slots[at].clone() }
        };
        let slots = self.rules.variables.iter().zip(&self.variables).map(slot).collect();
        Scope { rules: Arc::clone(&self.rules), slots, mover: whole.mover }
    }

    /// Whether the two play by the same rules, under other names.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, other) = (&self.rules, &other.rules);
        let is_declared_alike = |(a, b): (&Variable, &Variable)| {
            (a.is_state, &a.domain, &a.low, &a.high) == (b.is_state, &b.domain, &b.low, &b.high)
        };
        let moves_alike = |(a, b): (&MoveLine, &MoveLine)| {
            (&a.loops, &a.guard, &a.result) == (&b.loops, &b.guard, &b.result)
        };
        (own.variables.len(), own.moves.len()) == (other.variables.len(), other.moves.len())
            && own.conditions == other.conditions
            && own.variables.iter().zip(&other.variables).all(is_declared_alike)
            && own.moves.iter().zip(&other.moves).all(moves_alike)
    }
}

/// Where in a position the parts are.
#[derive(Debug)]
pub(super) enum Holder {
    /// The items of the only state variable, with a layout for each move line.
    Items(Vec<Layout>),
    /// These places of the position.
    Variables(Vec<usize>),
}

/// Where in the list a move puts what it leaves of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// So many pieces take the item's place, and the others go to the end. `None` for all.
    pub in_place: Option<usize>,
    pub is_sorted: bool,
}

/// A copy of the rules with these variables and moves, and without `given` lines or claims.
pub(super) fn part_rules(
    whole: &Rules,
    variables: Vec<Variable>,
    conditions: Vec<Expr>,
    moves: Vec<MoveLine>,
) -> Arc<Rules> {
    let state = (0..variables.len()).filter(|&at| variables[at].is_state).collect();
    let mut rules = Rules { variables, state, conditions, moves, ..whole.clone() };
    rules.given.clear();
    rules.claims.clear();
    rules.definitions.clear();
    rules.ask = None;
    rules.traits = rules.find_traits();
    Arc::new(rules)
}

/// The line with these loops, and with `rewrite` applied to its conditions. `result` gives what
/// becomes of each position that it leads to.
pub(super) fn rewritten_line(
    line: &MoveLine,
    loops: Vec<Loop>,
    rewrite: &dyn Fn(&Expr) -> Option<Expr>,
    result: &mut dyn FnMut(&Expr, bool) -> Option<MoveResult>,
) -> Option<MoveLine> {
    let guard = match &line.guard {
        Some(guard) => Some(rewrite(guard)?),
        None => None,
    };
    let result = rewritten_result(&line.result.branched(), rewrite, result)?;
    Some(MoveLine { loops, guard, result, ..line.clone() })
}

fn rewritten_result(
    old: &MoveResult,
    rewrite: &dyn Fn(&Expr) -> Option<Expr>,
    result: &mut dyn FnMut(&Expr, bool) -> Option<MoveResult>,
) -> Option<MoveResult> {
    match old {
        MoveResult::Go { position, again, score: None } => result(position, *again),
        MoveResult::If { condition, then, otherwise } => Some(MoveResult::If {
            condition: rewrite(condition)?,
            then: rewritten_result(then, rewrite, result)?.into(),
            otherwise: rewritten_result(otherwise, rewrite, result)?.into(),
        }),
        MoveResult::Go { .. }
        | MoveResult::Split(_)
        | MoveResult::End(..)
        | MoveResult::Random { .. } => None,
    }
}
