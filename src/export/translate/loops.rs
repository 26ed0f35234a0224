//! Loops over lists and ranges. A list that is only walked is not built.

use super::hoist::Known;
use super::{Code, LONGEST, Line, Shape, Translator};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::*;
use crate::export::code::{Level, Width};
use crate::rules::{Builtin, CompareOp, Expr, ExprKind, Loop, Pattern, Type};

/// A list with no more items than this is scanned, and gets no index.
const SHORT_LIST: usize = 16;

/// Writes the body of a loop, given an item and how often the body may run.
pub type Body<'a> = &'a mut dyn FnMut(&mut Translator, Code, &Interval) -> Result<()>;

/// The operands of a chain of `and`.
fn conjuncts<'a>(condition: &'a Expr, all: &mut Vec<&'a Expr>) {
    match &condition.kind {
        ExprKind::And(a, b) => [a, b].into_iter().for_each(|side| conjuncts(side, all)),
        _ => all.push(condition),
    }
}

/// The fields that lead to the name with this slot.
fn path_to(pattern: &Pattern, slot: usize) -> Option<Vec<usize>> {
    match pattern {
        Pattern::Slot(own) => (*own == slot).then(Vec::new),
        Pattern::Tuple(fields) => fields
            .iter()
            .enumerate()
            .find_map(|(at, field)| path_to(field, slot).map(|rest| [vec![at], rest].concat())),
    }
}

/// How the user spells the name with this slot, if one of the expressions shows it.
pub fn spelling<'a>(slot: usize, users: &[&'a Expr]) -> Option<&'a str> {
    users.iter().find_map(|expr| match expr.kind {
        ExprKind::Local(own) if own == slot => Some(expr.span.text())
            .filter(|text| text.bytes().all(|byte| byte.is_ascii_alphabetic()) && !text.is_empty()),
        _ => spelling(slot, &expr.children()),
    })
}

impl Translator {
    /// Runs `body` for each binding of the loops that passes the guard. It translates `users`.
    pub fn loops(
        &mut self,
        loops: &[Loop],
        guard: Option<&Expr>,
        users: &[&Expr],
        body: &mut dyn FnMut(&mut Self, &Interval) -> Result<()>,
    ) -> Result<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let count = if guard.is_some() { Interval::BOOLEAN } else { Interval::point(1) };
            return self.guarded(guard, |this| body(this, &count));
        };
        let locals = self.locals.clone();
        let all_users = Vec::from_iter(
            inner.iter().map(|each| &each.list).chain(guard).chain(users.iter().copied()),
        );
        let name = match outer.pattern {
            Pattern::Slot(slot) => spelling(slot, &all_users),
            Pattern::Tuple(_) => Some("item"),
        };
        let mut each = |this: &mut Self, item: Code, count: &Interval| {
            let around = std::mem::replace(&mut this.locals, locals.clone());
            this.bind(&outer.pattern, item, &all_users);
            this.loops(inner, guard, users, &mut |this, more| body(this, &count.times(more)))?;
            this.locals = around;
            Ok(())
        };
        let Some((path, wanted)) = guard.and_then(|guard| self.selection(outer, guard)) else {
            return self.each_as(name, &outer.list, &mut each);
        };
        let list = self.expression(&outer.list)?;
        let wanted = self.expression(wanted)?;
        let list = self.group(&list, &path, &wanted)?.unwrap_or(list);
        self.loop_name = name.map(str::to_owned);
        self.walk(list, &mut each)
    }

    fn bind(&mut self, pattern: &Pattern, value: Code, users: &[&Expr]) {
        match pattern {
            Pattern::Slot(slot) => {
                let value = self.named(spelling(*slot, users).unwrap_or("y"), value);
                self.locals.push(value);
            }
            Pattern::Tuple(fields) => {
                let value = self.named("fields", value);
                for (at, pattern) in fields.iter().enumerate() {
                    let field = self.field(&value, at);
                    self.bind(pattern, field, users);
                }
            }
        }
    }

    /// If the condition holds only where a name of this loop equals an integer from outside it:
    /// the way to that name in an item, and that integer.
    pub(super) fn selection<'a>(
        &self,
        each: &Loop,
        condition: &'a Expr,
    ) -> Option<(Vec<usize>, &'a Expr)> {
        if matches!(each.list.kind, ExprKind::Range(..) | ExprKind::Builtin(Builtin::Indices, _)) {
            return None;
        }
        let mut all = Vec::new();
        conjuncts(condition, &mut all);
        let sides = all.into_iter().filter_map(|condition| match &condition.kind {
            ExprKind::Compare(CompareOp::Eq, a, b) if a.ty == Type::Int => Some([(a, b), (b, a)]),
            _ => None,
        });
        sides.flatten().find_map(|(name, other)| {
            let ExprKind::Local(slot) = name.kind else { return None };
            let is_outside = match other.kind {
                ExprKind::Local(other) => other < self.locals.len(),
                _ => matches!(other.kind, ExprKind::Var(_)),
            };
            Some((path_to(&each.pattern, slot).filter(|_| is_outside)?, &**other))
        })
    }

    /// The items that have the integer `wanted` at the end of `path`, by an index. There is none
    /// unless the list is long and some open loop leaves it as it is.
    pub(super) fn group(
        &mut self,
        list: &Code,
        path: &[usize],
        wanted: &Code,
    ) -> Result<Option<Code>> {
        let language = self.language;
        let depth = self.depth_of(&list.text.text);
        let is_short = list.shape.length().is_below(&Interval::point(SHORT_LIST + 1));
        let is_fit = list.is_simple() && wanted.text.width != Width::Wide;
        let is_varying = self.depth_of(&wanted.text.text) > depth;
        let outermost = self.loop_inside(depth).filter(|_| is_fit && is_varying && !is_short);
        let Some(outermost) = outermost.filter(|_| depth < self.short_from) else {
            return Ok(None);
        };
        let inputs = vec![list.text.text.clone(), format!("{path:?}")];
        let mut known = self.blocks.iter().flat_map(|block| &block.known);
        let groups = match known.find(|known| known.inputs == inputs) {
            Some(known) => known.code.clone(),
            None => self.before(Some(outermost), |this| -> Result<Code> {
                let code = this.groups(list, path)?;
                let known = Known { expr: Expr::int(0), inputs, code: code.clone() };
                this.blocks[outermost - 1].known.push(known);
                Ok(code)
            })?,
        };
        let (groups, wanted) = (groups.text.text, &wanted.text.text);
        let text = language.pick(
            format!("group_of({groups}, {wanted})"),
            format!("{groups}.get({wanted}, ())"),
            format!("group_of(&{groups}, {wanted})"),
        );
        Ok(Some(Code::place(text, list.shape.sublist())))
    }

    fn groups(&mut self, list: &Code, path: &[usize]) -> Result<Code> {
        let language = self.language;
        let name = self.fresh("groups");
        let items = language.type_of(&list.shape, Width::Word);
        let ty = match language {
            Cpp => format!("std::unordered_map<long long, {items}>"),
            _ => format!("HashMap<i64, {items}>"),
        };
        let first = language.pick(format!("{ty}()"), "{}".to_owned(), "HashMap::new()".to_owned());
        self.emit(Line::Var { name: name.clone(), ty, first: Some(first) });
        let groups = Code::place(name, Shape::Never);
        self.walk(list.clone(), &mut |this, item, _| {
            let key = path.iter().fold(item.clone(), |code, &at| this.field(&code, at)).text.text;
            let item = this.owned(&item);
            let rest = language.pick(
                format!("[{key}].push_back({item})"),
                format!(".setdefault({key}, []).append({item})"),
                format!(".entry({key}).or_default().push({item})"),
            );
            this.change(&groups, &rest);
            Ok(())
        })?;
        Ok(groups)
    }

    /// Runs `body` for each item of a list. It is written at most once.
    pub fn each(&mut self, list: &Expr, body: Body) -> Result<()> {
        self.each_as(None, list, body)
    }

    fn each_as(&mut self, name: Option<&str>, list: &Expr, body: Body) -> Result<()> {
        let loop_name = name.map(str::to_owned);
        match &list.kind {
            _ if matches!(list.ty.item(), Type::Never) => Ok(()),
            ExprKind::Range(low, high) => {
                let (low, end) = (self.expression(low)?, self.successor(high)?);
                self.loop_name = loop_name;
                self.count(low, end, body)
            }
            ExprKind::Builtin(Builtin::Indices, list) => {
                let length = self.length(&list[0])?;
                self.loop_name = loop_name;
                self.count(self.language.small(0), length, body)
            }
            ExprKind::List(items) if items.len() == 1 => {
                let item = self.bound(name.unwrap_or("y"), &items[0])?;
                body(self, item, &Interval::point(1))
            }
            _ => {
                let list = self.expression(list)?;
                self.loop_name = loop_name;
                self.walk(list, body)
            }
        }
    }

    /// As [`Self::each`], but a comprehension is not built either.
    pub fn stream(&mut self, list: &Expr, body: Body) -> Result<()> {
        let ExprKind::Comprehension(inner) = &list.kind else { return self.each(list, body) };
        self.loops(&inner.loops, inner.guard.as_ref(), &[&inner.item], &mut |this, count| {
            let item = this.expression(&inner.item)?;
            body(this, item, count)
        })
    }

    fn next_name(&mut self, usual: &[&str]) -> String {
        let own = self.loop_name.take();
        let wanted = Vec::from_iter(own.as_deref().into_iter().chain(usual.iter().copied()));
        self.names.first_free(&wanted).to_owned()
    }

    /// A loop from `low` up to, but without, `end`.
    pub fn count(&mut self, low: Code, end: Code, body: Body) -> Result<()> {
        let language = self.language;
        let name = self.next_name(&["i", "j", "k"]);
        let (low, end) = (self.narrowed(low), self.narrowed(end));
        let count = end.range().minus(&low.range()).max(&Interval::point(0));
        let last = end.range().minus(&Interval::point(1));
        let range = low.range().upwards().meet(&last.downwards());
        let Some(range) = range.filter(|_| count != Interval::point(0)) else { return Ok(()) };
        self.may_stop |= !count.is_below(&Interval::point(4 * LONGEST));
        // C++ would evaluate it in every round.
        let is_costly = end.text.text.replace("(long long)", "").replace("()", "").contains('(');
        let end = if language == Cpp && is_costly { self.named("end", end) } else { end };
        let is_unsettled = end.text.width == Width::Small && language == Rust;
        let low = if is_unsettled { language.cast(low.text, Width::Word) } else { low.text };
        let (lines, name) = self.block(true, |this| {
            let name = this.fresh(&name);
            body(this, Code::place(name.clone(), Shape::Int(range)), &count)?;
            Ok(name)
        })?;
        let (from, to) = (low.at(Level::Sum), end.text.at(Level::Sum));
        let head = match language {
            Cpp => format!("long long {name} = {}; {name} < {to}; ++{name}", low.text),
            Python if from == "0" => format!("{name} in range({})", end.text.text),
            Python => format!("{name} in range({}, {})", low.text, end.text.text),
            Rust => format!("{name} in {from}..{to}"),
        };
        self.emit(Line::For { head, names: vec![name], body: lines });
        Ok(())
    }

    /// A loop over a list that is built.
    pub fn walk(&mut self, list: Code, body: Body) -> Result<()> {
        let language = self.language;
        let name = self.next_name(&["x", "v", "w"]);
        let (item, length) = (list.shape.item(), list.shape.length());
        if item == Shape::Never || length == Interval::point(0) {
            return Ok(());
        }
        let (lines, name) = self.block(true, |this| {
            let name = this.fresh(&name);
            body(this, Code::place(name.clone(), item.clone()), &length)?;
            Ok(name)
        })?;
        let head = match language {
            Cpp if matches!(item, Shape::Int(_) | Shape::Bool(_)) => {
                format!(
                    "const {} {name} : {}",
                    language.type_of(&item, Width::Word),
                    list.text.text
                )
            }
            Cpp => format!("const auto& {name} : {}", list.text.text),
            Python => format!("{name} in {}", list.text.at(Level::Junction)),
            Rust if item.is_copied() => format!("&{name} in {}.iter()", list.receiver()),
            Rust => format!("{name} in {}.iter()", list.receiver()),
        };
        self.emit(Line::For { head, names: vec![name], body: lines });
        Ok(())
    }
}
