//! Loops, in comprehensions and in move lines. Each is unrolled, or becomes a loop variable.

use super::line::{Effect, Score};
use super::node::{Node, Table, Term};
use super::partial::{Item, Partial};
use super::specialise::{Reader, Specialiser};
use crate::error::{Error, Result};
use crate::exact::Interval;
use crate::rules::{Comprehension, Expr, Loop, MoveLine, MoveResult, Pattern, Rules, Value};

/// The longest range that is unrolled where a list is summed, searched or indexed.
const MOST_ITEMS: usize = 512;

/// What is done for each binding of some loops.
type Body<'a> = dyn FnMut(&mut Specialiser) -> Result<()> + 'a;

pub(super) fn words(values: &[Value]) -> Option<Vec<i64>> {
    values.iter().map(Value::to_i64).collect()
}

impl Specialiser {
    /// The length up to which a list is unrolled here.
    pub(super) fn longest(&self) -> usize {
        if self.needs_items { self.unroll.max(MOST_ITEMS) } else { self.unroll }
    }

    fn needing_items<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.needs_items, true);
        let result = work(self);
        self.needs_items = before;
        result
    }

    /// The value of an expression, with its lists unrolled if they can be.
    pub(super) fn itemised(&mut self, expr: &Expr) -> Result<Partial> {
        self.needing_items(|this| this.partial(expr))
    }

    /// The items of a list, none of which has a loop.
    pub(super) fn unrolled(&mut self, list: &Partial) -> Result<Vec<Item>> {
        let items = self.needing_items(|this| this.items(list))?;
        if items.iter().any(|item| !item.loops.is_empty()) {
            return Err(Error::out_of_reach(format!(
                "this list can have more than {MOST_ITEMS} items, so it cannot be written out"
            )));
        }
        Ok(items)
    }

    pub(super) fn items(&mut self, list: &Partial) -> Result<Vec<Item>> {
        self.items_up_to(list, self.longest())
    }

    fn items_up_to(&mut self, list: &Partial, longest: usize) -> Result<Vec<Item>> {
        let items = match list {
            Partial::Items(items) => items.to_vec(),
            Partial::Range(low, high) => self.range_items(*low, *high, longest),
            Partial::Known(values) => match words(values) {
                Some(words) if words.len() > longest && !self.needs_items => {
                    let last = self.terms.constant(words.len() - 1);
                    let index = self.terms.variable(Term::ZERO, last);
                    let value = self.terms.make(Node::Lookup(Table::Words(words.into()), index));
                    vec![Item {
                        loops: vec![index],
                        guard: Term::TRUE,
                        value: Partial::Scalar(value),
                    }]
                }
                _ => {
                    self.spend(values.len())?;
                    let item = |value| Item::new(Term::TRUE, Partial::of(value, &mut self.terms));
                    return Ok(values.iter().map(item).collect());
                }
            },
            Partial::Scalar(_) | Partial::Tuple(_) | Partial::Failed => Vec::new(),
        };
        self.spend(items.len()).map(|()| items)
    }

    /// A short range is unrolled by its values or by its offsets from `low`, whichever are fewer.
    fn range_items(&mut self, low: Term, high: Term, longest: usize) -> Vec<Item> {
        let terms = &mut self.terms;
        terms.refresh(low);
        terms.refresh(high);
        let width = terms.minus(high, low);
        let values = terms.range(low).upwards().meet(&terms.range(high).downwards());
        let offsets = Interval::NATURAL.meet(&terms.range(width).downwards());
        let (Some(values), Some(offsets)) = (values, offsets) else { return Vec::new() };
        let ways = [(Term::ZERO, values), (low, offsets)].into_iter();
        let shortest = ways
            .filter_map(|(base, span)| Some((span.count()?, base, span.low()?.clone())))
            .min_by_key(|way| way.0);
        let Some((count, base, first)) = shortest.filter(|way| way.0 <= longest) else {
            let (variable, value) = if self.backward {
                let variable = terms.variable(Term::ZERO, width);
                (variable, terms.minus(high, variable))
            } else {
                let variable = terms.variable(low, high);
                (variable, variable)
            };
            let value = Partial::Scalar(value);
            return vec![Item { loops: vec![variable], guard: Term::TRUE, value }];
        };
        let item = |step: usize| {
            let value = terms.offset(base, &first + step);
            Item::new(terms.within(value, low, high), Partial::Scalar(value))
        };
        (0..count).map(item).collect()
    }

    /// Runs `body` under each binding of the loops that passes the guard.
    fn for_each(
        &mut self,
        loops: &[Loop],
        guard: Option<&Expr>,
        longest: usize,
        body: &mut Body<'_>,
    ) -> Result<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let holds = guard.map_or(Ok(Term::TRUE), |guard| self.scalar(guard))?;
            return self.under(holds, body).map(drop);
        };
        let list = self.partial(&outer.list)?;
        let locals = self.locals.len();
        let depth = self.loops.len();
        for item in self.items_up_to(&list, longest)? {
            if item.loops.iter().any(|variable| self.loops.contains(variable)) {
                // That would need two copies of the list's loops.
                let message = "this list is too long to be walked inside itself";
                return Err(Error::out_of_reach(message).at(&outer.list.span));
            }
            self.loops.extend(item.loops);
            self.bind(&outer.pattern, item.value);
            let done = self.under(item.guard, |this| this.for_each(inner, guard, longest, body));
            self.locals.truncate(locals);
            self.loops.truncate(depth);
            done?;
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &Pattern, value: Partial) {
        match pattern {
            Pattern::Slot(_) => self.locals.push(value),
            Pattern::Tuple(fields) => {
                for (at, field) in fields.iter().enumerate() {
                    self.bind(field, value.field(at));
                }
            }
        }
    }

    pub(super) fn comprehension(&mut self, inner: &Comprehension) -> Result<Partial> {
        let outer_loops = self.loops.len();
        let outer_guards = self.guards.len();
        let mut items = Vec::new();
        self.for_each(&inner.loops, inner.guard.as_ref(), self.longest(), &mut |this| {
            let value = this.partial(&inner.item)?;
            let guard = this.terms.all(this.guards[outer_guards..].iter().copied());
            items.push(Item { loops: this.loops[outer_loops..].to_vec(), guard, value });
            Ok(())
        })?;
        Ok(Partial::items(items))
    }

    /// Adds the moves of a line, and its errors, to the lines.
    pub fn add_moves(&mut self, rules: &Rules, line: &MoveLine) -> Result<()> {
        let body = &mut |this: &mut Self| this.add_result(rules, &line.result);
        let done = self.for_each(&line.loops, line.guard.as_ref(), self.unroll, body);
        done.map_err(|error| error.at(&line.span))
    }

    fn add_result(&mut self, rules: &Rules, result: &MoveResult) -> Result<()> {
        match result {
            MoveResult::End(outcome, score) => {
                let score = self.score(score.as_ref())?;
                self.emit_scored(Effect::End(*outcome), score);
            }
            MoveResult::Go { position, again, score } => {
                let to = coordinates(rules, &self.partial(position)?);
                let score = self.score(score.as_ref())?;
                self.emit_scored(Effect::Go { to, again: *again || rules.solo }, score);
            }
            MoveResult::Split(list) => {
                let list = self.itemised(list)?;
                let parts = self.unrolled(&list)?;
                self.add_splits(rules, &parts, &mut Vec::new())?;
            }
            MoveResult::If { condition, then, otherwise } => {
                let holds = self.scalar(condition)?;
                let fails = self.terms.not(holds);
                self.under(holds, |this| this.add_result(rules, then))?;
                self.under(fails, |this| this.add_result(rules, otherwise))?;
            }
            MoveResult::Random { .. } => {
                return Err(Error::out_of_reach("a chance cannot be written out"));
            }
        }
        Ok(())
    }

    fn score(&mut self, score: Option<&Expr>) -> Result<Score> {
        let Some(score) = score else { return Ok(Score::NONE) };
        if self.reader == Reader::Text {
            return Err(Error::out_of_reach("a score cannot be written out"));
        }
        let before = self.lines.len();
        let points = self.scalar(score)?;
        let in_no_loop = self.lines.extract_if(before.., |hazard| hazard.loops == self.loops);
        let hazards = Vec::from_iter(in_no_loop.map(|hazard| hazard.guard));
        Ok(Score { points, fails: self.terms.any(hazards) })
    }

    /// One line for each choice of the parts that their guards allow.
    fn add_splits(
        &mut self,
        rules: &Rules,
        parts: &[Item],
        chosen: &mut Vec<Vec<Term>>,
    ) -> Result<()> {
        self.spend(1 + parts.len())?;
        let Some((part, rest)) = parts.split_first() else {
            self.emit(Effect::Split(chosen.clone()));
            return Ok(());
        };
        chosen.push(coordinates(rules, &part.value));
        self.under(part.guard, |this| this.add_splits(rules, rest, chosen))?;
        chosen.pop();
        let absent = self.terms.not(part.guard);
        self.under(absent, |this| this.add_splits(rules, rest, chosen)).map(drop)
    }
}

/// The terms of a position whose variables are all integers or booleans.
fn coordinates(rules: &Rules, position: &Partial) -> Vec<Term> {
    match rules.state.len() {
        1 => vec![position.scalar()],
        count => (0..count).map(|at| position.field(at).scalar()).collect(),
    }
}
