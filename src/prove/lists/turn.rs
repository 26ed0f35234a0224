//! What the rules say of a position, and the moves that change only the items in its window.

use super::reader::{Frame, Reader, Reading, WIDEST, refuse};
use super::view::{Stretch, View, split_offset};
use crate::error::{Error, Result};
use crate::rules::{
    Builtin, CompareOp, Declared, Domain, Expr, ExprKind, MoveLine, MoveResult, Outcome, Pattern,
    Player, Scope, Slot, Type, conjuncts,
};

/// Where a line's moves look: from `low` places after the index, `width` items.
#[derive(Clone, Copy)]
pub struct Reach {
    low: i64,
    pub width: usize,
}

/// The legal moves that one branch of a line gives at one index.
pub struct WindowMove {
    pub line: usize,
    /// The values of the line's loop names, and the unknowns among them that the mover chooses.
    pub locals: Vec<Expr>,
    pub choices: Vec<Expr>,
    pub is_legal: Expr,
    pub result: After,
}

pub enum After {
    End(Outcome),
    Go(View, Player),
}

/// Refuses a scope unless its position is one free list of natural numbers or characters.
pub fn check_scope(scope: &Scope) -> Result<()> {
    let rules = &scope.rules;
    let is_natural = |at: usize| match (&rules.variables[at].domain, &rules.variables[at].declared)
    {
        (Domain::List(item), Declared::List(declared)) => {
            **item == Domain::Nat || matches!(**declared, Declared::Char(_))
        }
        _ => false,
    };
    let reason = match rules.state[..] {
        _ if rules.traits.chance || rules.traits.scored => {
            "induction does not follow games with chance, scores or payoffs"
        }
        [list] if is_natural(list) && scope.slots[list] == Slot::Free => return Ok(()),
        _ => {
            "a proof for all lists needs a position that is one list of natural numbers or characters"
        }
    };
    Err(Error::out_of_reach(reason))
}

impl Reader {
    /// That these items keep the bounds or the alphabet of the list.
    pub fn are_allowed(&mut self, items: Vec<Expr>) -> Result<Expr> {
        let rules = self.scope.rules.clone();
        let natural = Expr::all(items.iter().map(|item| item.clone().compare(CompareOp::Ge, 0)));
        let view = View::of_items(items);
        let condition = rules.variables[rules.state[0]].item_condition.iter();
        let bounded =
            condition.map(|condition| self.plain(condition, &Frame::new(&view, self.scope.mover)));
        bounded.into_iter().try_fold(natural, |all, condition| Ok(all.and(condition?)))
    }

    /// That a position is legal, given that the items of its stretches are allowed.
    pub fn is_legal(&mut self, view: &View) -> Result<Expr> {
        let rules = self.scope.rules.clone();
        let list = rules.state[0];
        let is_other = |each: &&Expr| {
            each.mentions(list) && rules.variables[list].item_condition.as_ref() != Some(each)
        };
        let allowed = self.are_allowed(view.singles())?;
        Ok(allowed.and(self.all_hold(rules.conditions.iter().filter(is_other), view)?))
    }

    pub fn all_hold<'a>(
        &mut self,
        conditions: impl Iterator<Item = &'a Expr>,
        view: &View,
    ) -> Result<Expr> {
        let frame = Frame::new(view, self.scope.mover);
        Ok(Expr::all(conditions.map(|each| self.plain(each, &frame)).collect::<Result<Vec<_>>>()?))
    }

    /// That an end line holds, and that the first which does lets the mover win.
    pub fn ending(&mut self, view: &View, mover: Player) -> Result<(Expr, Expr)> {
        let mut result = (Expr::bool(false), Expr::bool(false));
        for ending in self.scope.rules.clone().endings.iter().rev() {
            let holds = self.plain(&ending.condition, &Frame::new(view, mover))?;
            let wins = Expr::bool(ending.verdict.for_mover(mover) == Outcome::Win);
            result = (holds.clone().or(result.0), Expr::choice(holds, wins, result.1));
        }
        Ok(result)
    }

    /// The narrowest window in which each line can be read.
    pub fn reaches(scope: &Scope) -> Result<Vec<Reach>> {
        let all = (1..=WIDEST)
            .flat_map(|width| (0..width as i64).map(move |before| Reach { low: -before, width }));
        let reach = |line: usize| {
            let read = |reach: Reach| {
                Self::new(scope).moves(line, reach, reach.width, scope.mover).map(|_| reach)
            };
            all.clone().map(read).reduce(Result::or).expect("some window is tried")
        };
        (0..scope.rules.moves.len()).map(reach).collect()
    }

    /// The line's moves that look only inside a window of `width` items.
    pub fn moves(
        &mut self,
        line: usize,
        reach: Reach,
        width: usize,
        mover: Player,
    ) -> Result<Vec<WindowMove>> {
        let rules = self.scope.rules.clone();
        let view = self.around(width);
        let mut moves = Vec::new();
        for offset in 0..(width + 1).saturating_sub(reach.width) {
            let index = self.start.clone() + (offset as i64 - reach.low);
            let mut frame = Frame::new(&view, mover);
            let (conditions, choices) = self.bind(&rules.moves[line], reach, index, &mut frame)?;
            let locals = Vec::from_iter(frame.locals.iter().filter_map(|local| match local {
                Reading::Plain(value) => Some(value.clone()),
                Reading::List(_) => None,
            }));
            for (is_legal, result) in self.branches(
                &rules.moves[line],
                &rules.moves[line].result.branched(),
                Expr::all(conditions),
                &frame,
            )? {
                moves.push(WindowMove {
                    line,
                    locals: locals.clone(),
                    choices: choices.clone(),
                    is_legal,
                    result,
                });
            }
        }
        Ok(moves)
    }

    /// Gives the line's loop names their values. It returns the conditions on them, and the choices.
    fn bind(
        &mut self,
        line: &MoveLine,
        reach: Reach,
        index: Expr,
        frame: &mut Frame<'_>,
    ) -> Result<(Vec<Expr>, Vec<Expr>)> {
        let (mut conditions, mut choices) = (Vec::new(), Vec::new());
        let mut index = Some(index);
        let mut guards = Vec::from_iter(line.guard.iter().flat_map(conjuncts));
        for each in &line.loops {
            let (Pattern::Slot(slot), Type::Int) = (&each.pattern, each.list.ty.item()) else {
                return refuse(&each.list);
            };
            let value = if let Some(ends) = self.index_range(&each.list, *slot, line.guard.as_ref())
            {
                // Every index must have its window inside the list. Where the range is narrower
                // than that, it is a condition.
                let spare = [ends[0] + reach.low, -ends[1] - reach.low - reach.width as i64];
                let Some(index) = index.take().filter(|_| spare[0] >= 0 && spare[1] >= 0) else {
                    return refuse(&each.list);
                };
                guards.retain(|guard| self.index_bound(guard, *slot).is_none());
                if spare[0] > 0 {
                    conditions.push(index.clone().compare(CompareOp::Ge, ends[0]));
                }
                if spare[1] > 0 {
                    let length = self.plain(&self.length(), frame)?;
                    conditions.push(index.clone().compare(CompareOp::Le, length + ends[1]));
                }
                index
            } else {
                let list = self.plain(&each.list, frame)?;
                match &list.kind {
                    ExprKind::List(items) if items.len() == 1 => items[0].clone(),
                    kind => {
                        let is_natural = matches!(kind, ExprKind::Range(low, _) if matches!(split_offset(low), (None, 0..)));
                        let choice = self.unknowns.fresh(!is_natural);
                        conditions.push(choice.clone().is_in(list));
                        choices.push(choice.clone());
                        choice
                    }
                }
            };
            frame.locals.push(Reading::Plain(value));
        }
        if index.is_some() {
            return Err(not_local(line));
        }
        for guard in guards {
            conditions.push(self.plain(guard, frame)?);
        }
        Ok((conditions, choices))
    }

    fn length(&self) -> Expr {
        Expr::builtin(Builtin::Len, [self.scope.rules.variable(self.scope.rules.state[0])])
    }

    /// `[low, high]` for a loop over the indices `low..len(a) + high`, narrowed by bounds in the guard.
    fn index_range(&self, list: &Expr, slot: usize, guard: Option<&Expr>) -> Option<[i64; 2]> {
        let length = Some(self.length());
        let mut ends = match &list.kind {
            ExprKind::Builtin(Builtin::Indices, of)
                if of[0].kind == ExprKind::Var(self.scope.rules.state[0]) =>
            {
                [0, -1]
            }
            ExprKind::Range(low, high) => match (split_offset(low), split_offset(high)) {
                ((None, first), (base, last)) if base == length => [first, last],
                _ => return None,
            },
            _ => return None,
        };
        for condition in guard.into_iter().flat_map(conjuncts) {
            if let Some([first, last]) = self.index_bound(condition, slot) {
                ends = [ends[0].max(first), ends[1].min(last)];
            }
        }
        Some(ends)
    }

    /// The ends of [`Self::index_range`] that a condition sets, if it is just a bound on the index.
    fn index_bound(&self, condition: &Expr, slot: usize) -> Option<[i64; 2]> {
        let ExprKind::Compare(op, left, right) = &condition.kind else { return None };
        let ((own, added), (base, bound)) = (split_offset(left), split_offset(right));
        (own?.kind == ExprKind::Local(slot)).then_some(())?;
        let bound = bound - added;
        match op {
            CompareOp::Gt if base.is_none() => Some([bound + 1, i64::MAX]),
            CompareOp::Ge if base.is_none() => Some([bound, i64::MAX]),
            CompareOp::Lt if base == Some(self.length()) => Some([i64::MIN, bound - 1]),
            CompareOp::Le if base == Some(self.length()) => Some([i64::MIN, bound]),
            _ => None,
        }
    }

    fn branches(
        &mut self,
        line: &MoveLine,
        result: &MoveResult,
        condition: Expr,
        frame: &Frame<'_>,
    ) -> Result<Vec<(Expr, After)>> {
        let (test, then, otherwise) = match result {
            MoveResult::End(outcome, None) => return Ok(vec![(condition, After::End(*outcome))]),
            MoveResult::If { condition, then, otherwise } => (condition, then, otherwise),
            MoveResult::Go { position, again, score: None } => {
                let view = self.view(position, frame)?;
                let stretches = view.pieces.iter().filter(|piece| piece.stretch != Stretch::Single);
                let is_kept = stretches
                    .clone()
                    .map(|piece| piece.stretch)
                    .eq([Stretch::Before, Stretch::After])
                    && stretches.clone().all(|piece| piece.value == self.item)
                    && view.pieces.iter().all(|piece| piece.is_present.is_none());
                if !is_kept {
                    return Err(not_local(line));
                }
                let next = self.scope.rules.next_mover(frame.mover, *again);
                return Ok(vec![(condition.and(self.is_legal(&view)?), After::Go(view, next))]);
            }
            _ => return Err(not_local(line)),
        };
        let test = self.plain(test, frame)?;
        let mut branches = self.branches(line, then, condition.clone().and(test.clone()), frame)?;
        branches.extend(self.branches(line, otherwise, condition.and(!test), frame)?);
        Ok(branches)
    }
}

fn not_local(line: &MoveLine) -> Error {
    let (number, _) = line.span.line_and_column();
    Error::out_of_reach(format!(
        "the move on line {number} does more than change a few neighbouring items at any index"
    ))
}
