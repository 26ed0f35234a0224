//! What one move does to the cells.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::digits::aligned;
use super::evaluator::{Evaluator, Frame};
use super::layout::{Layout, Shape, each};
use super::symbol::{Step, Stop, Symbol};
use crate::rules::{CompareOp, MoveLine, MoveResult, Outcome, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Change {
    /// Cells, ascending, with their new planes.
    pub writes: Vec<(usize, usize)>,
    pub next: Next,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Next {
    Other,
    Again,
    /// The game is over, with this result for the player who moved.
    End(Outcome),
}

/// Works out moves on one layout.
pub struct Mover {
    pub evaluator: Evaluator,
    pub layout: Layout,
    /// Whether a cell may have a value, by the declaration of its items.
    allowed: FxHashMap<(usize, i64), bool>,
}

impl Mover {
    pub fn new(evaluator: Evaluator, layout: Layout) -> Self {
        Self { evaluator, layout, allowed: FxHashMap::default() }
    }

    /// The line's move for the loop names in scope, or `None` if there is no legal one.
    pub fn change(&mut self, line: &MoveLine) -> Step<Option<Change>> {
        let frame = Frame::default();
        if !line.guard.as_ref().map_or(Ok(true), |guard| self.evaluator.holds(guard, frame))? {
            return Ok(None);
        }
        let mut result = &line.result;
        while let MoveResult::If { condition, then, otherwise } = result {
            result = if self.evaluator.holds(condition, frame)? { then } else { otherwise };
        }
        let (position, again) = match result {
            MoveResult::End(outcome, _) => {
                return Ok(Some(Change { writes: Vec::new(), next: Next::End(*outcome) }));
            }
            MoveResult::Go { position, again, .. } => {
                (self.evaluator.eval(position, frame)?, *again)
            }
            MoveResult::Split(_) | MoveResult::Random { .. } | MoveResult::If { .. } => {
                return Err(Stop::Reshapes);
            }
        };
        let rules = self.evaluator.rules.clone();
        let position =
            if rules.state.len() == 1 { vec![position] } else { position.items().collect() };
        let mut written = Vec::new();
        for (shape, symbol) in self.layout.shapes.clone().iter().zip(&position) {
            if !self.compare(shape, symbol, &mut written)? {
                return Ok(None);
            }
        }
        if !written.iter().all(|&(cell, value)| self.is_allowed(cell, value))
            || !self.is_legal(position)?
        {
            return Ok(None);
        }
        let plane = |(cell, value): (usize, i64)| {
            Ok((cell, self.layout.plane(value).ok_or(Stop::NeedsValue(value))?))
        };
        let next = if again || rules.solo { Next::Again } else { Next::Other };
        Ok(Some(Change { writes: written.into_iter().map(plane).collect::<Step<_>>()?, next }))
    }

    /// Notes the cells that may differ from before. It returns false for a negative set of bits.
    fn compare(
        &mut self,
        shape: &Shape,
        symbol: &Symbol,
        written: &mut Vec<(usize, i64)>,
    ) -> Step<bool> {
        let known = &mut self.evaluator.known;
        match shape {
            Shape::Number(cell) | Shape::Truth(cell) => {
                let number = |value: &Value| {
                    if let Value::Bool(truth) = value {
                        Some(i64::from(*truth))
                    } else {
                        value.to_i64()
                    }
                };
                let is_same =
                    |plane: usize, value: &Value| number(value) == Some(self.layout.values[plane]);
                if let Symbol::Cell(own, table) = symbol
                    && own == cell
                    && (Arc::ptr_eq(table, &self.evaluator.numbers)
                        || each(known.planes[*cell]).all(|plane| is_same(plane, &table[plane])))
                {
                    return Ok(true);
                }
                let value = known.value(symbol);
                if !each(known.planes[*cell]).all(|plane| is_same(plane, &value)) {
                    written.push((*cell, number(&value).ok_or(Stop::Reshapes)?));
                }
            }
            Shape::Digits(cells) => {
                let symbol = if matches!(symbol, Symbol::Digits(_)) {
                    symbol.clone()
                } else {
                    Symbol::Known(known.value(symbol))
                };
                let blank = Symbol::Digits(cells.clone().map(|_| Symbol::int(0)).collect());
                let (pairs, [is_negative, _]) = aligned(&symbol, &blank).ok_or(Stop::Reshapes)?;
                if is_negative {
                    return self
                        .is_signed(cells.start)
                        .then_some(Stop::Reshapes)
                        .map_or(Ok(false), Err);
                }
                for (at, [digit, _]) in pairs.iter().enumerate().rev() {
                    if at >= cells.len() && self.evaluator.known.value(digit) != 0.into() {
                        return Err(Stop::NeedsDigits(at + 1));
                    }
                }
                for (cell, [digit, _]) in cells.clone().zip(&pairs) {
                    self.compare(&Shape::Number(cell), digit, written)?;
                }
            }
            Shape::List(shapes) | Shape::Tuple(shapes) => {
                (shapes.len() == symbol.len()).then_some(()).ok_or(Stop::Reshapes)?;
                for (shape, item) in shapes.iter().zip(symbol.items()) {
                    self.compare(shape, &item, written)?;
                }
            }
        }
        Ok(true)
    }

    /// The place among the state variables of the one that has this cell.
    fn owner(&self, cell: usize) -> usize {
        self.layout.shapes.iter().position(|shape| shape.cells().contains(&cell)).unwrap_or(0)
    }

    fn is_signed(&self, cell: usize) -> bool {
        let rules = &self.evaluator.rules;
        rules.variables[rules.state[self.owner(cell)]].low != Some(0.into())
    }

    /// The bounds of items read no state, so any position shows whether a value keeps them.
    fn is_allowed(&mut self, cell: usize, value: i64) -> bool {
        let owner = self.owner(cell);
        let Evaluator { rules, setting, interpreter, .. } = &mut self.evaluator;
        *self.allowed.entry((cell, value)).or_insert_with(|| {
            let Some(position) = self.layout.with_cell(&rules.position_of(setting), cell, value)
            else {
                return false;
            };
            let variable = &rules.variables[rules.state[owner]];
            let setting = rules.setting_at(setting, &position);
            let holds = |condition| {
                interpreter.eval(condition, &setting).is_ok_and(|holds| holds.is_true())
            };
            variable.domain.holds(&position[owner]) && variable.item_condition.iter().all(holds)
        })
    }

    /// Whether a position keeps the bounds of its integers and the `where` lines.
    fn is_legal(&mut self, position: Vec<Symbol>) -> Step<bool> {
        let evaluator = &mut self.evaluator;
        let rules = evaluator.rules.clone();
        let earlier = evaluator.variables.clone();
        rules.state.iter().zip(position).for_each(|(&at, symbol)| evaluator.variables[at] = symbol);
        let frame = Frame::at(evaluator.locals.len());
        let mut check = || {
            for &at in &rules.state {
                let variable = &rules.variables[at];
                for (op, bound) in [(CompareOp::Ge, &variable.low), (CompareOp::Le, &variable.high)]
                {
                    let Some(bound) = bound else { continue };
                    let bound = evaluator.eval(bound, frame)?;
                    let holds = evaluator.compare(op, &evaluator.variables[at].clone(), &bound)?;
                    if !evaluator.known.truth(&holds) {
                        return Ok(false);
                    }
                }
            }
            for condition in &rules.conditions {
                let is_on_items = rules
                    .variables
                    .iter()
                    .any(|each| each.item_condition.as_ref() == Some(condition));
                if !is_on_items && !evaluator.holds(condition, frame)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let result = check();
        self.evaluator.variables = earlier;
        result
    }
}
