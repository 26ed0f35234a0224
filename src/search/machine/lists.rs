//! Compiles loops and lists.

use super::expressions::Compiler;
use super::{Code, MOST_WORDS, Machine, is_scalar};
use crate::rules::limits::SEARCHED_LOOP;
use crate::rules::{self, Builtin, Comprehension, Expr, ExprKind, Pattern};

pub struct Loop {
    /// A [`Pattern`] whose slots are registers.
    pattern: Pattern,
    sequence: Sequence,
}

enum Sequence {
    Range(Code, Code),
    List(Code),
    /// A list of one item, which is how a local name is lowered.
    Single(Code),
}

impl Machine {
    /// Runs `body` for each binding. With `reclaim`, what a pass builds is dropped after it.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        loops: &[Loop],
        reclaim: bool,
        body: &mut impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        match loops {
            [] => body(self),
            [only] => self.run_loop(only, reclaim, body),
            [outer, inner @ ..] => self.run_nested(outer, inner, reclaim, body),
        }
    }

    fn run_nested(
        &mut self,
        outer: &Loop,
        inner: &[Loop],
        reclaim: bool,
        body: &mut impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.run_loop(outer, reclaim, &mut |m| m.for_each(inner, reclaim, body))
    }

    #[inline(always)]
    fn run_loop(
        &mut self,
        outer: &Loop,
        reclaim: bool,
        body: &mut impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (steps, in_heap) = match &outer.sequence {
            Sequence::Range(low, high) => (low.run(self)?..high.run(self)?.checked_add(1)?, false),
            Sequence::List(list) => {
                let list = list.run(self)?;
                (list + 1..list + 1 + self.heap[list as usize], true)
            }
            Sequence::Single(item) => {
                let word = item.run(self)?;
                (word..word.checked_add(1)?, false)
            }
        };
        let built = self.heap.len();
        self.spend(16)
            .filter(|()| steps.end.saturating_sub(steps.start) <= SEARCHED_LOOP as i64)?;
        for step in steps {
            if step & 63 == 63 {
                self.spend(64)?;
            }
            self.bind(&outer.pattern, if in_heap { self.heap[step as usize] } else { step });
            body(self)?;
            if reclaim {
                self.heap.truncate(built);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn bind(&mut self, pattern: &Pattern, word: i64) {
        match pattern {
            Pattern::Slot(register) => self.registers[*register] = word,
            Pattern::Tuple(fields) => self.bind_fields(fields, word),
        }
    }

    #[inline(never)]
    fn bind_fields(&mut self, fields: &[Pattern], tuple: i64) {
        for (at, field) in fields.iter().enumerate() {
            self.bind(field, self.items(tuple)[at]);
        }
    }

    /// Puts a list's items on the stack, and gives their place there.
    pub(super) fn unpack(&mut self, list: i64) -> usize {
        let (base, start) = (self.stack.len(), list as usize + 1);
        self.stack.extend_from_slice(&self.heap[start..start + self.heap[list as usize] as usize]);
        base
    }

    #[inline(always)]
    pub(super) fn passes(&mut self, guard: Option<&Code>) -> Option<bool> {
        self.run_or(1, guard).map(|word| word != 0)
    }
}

impl Compiler {
    /// Compiles the loops, and their body with their names in scope. The body tests the `guard`.
    pub fn within<T>(
        &mut self,
        loops: &[rules::Loop],
        guard: Option<&Expr>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<Loop>, T) {
        let in_scope = self.locals.len();
        let loops = loops.iter().enumerate().map(|(depth, each)| {
            let guard = guard.filter(|_| depth + 1 == loops.len());
            let indexed = guard.and_then(|guard| self.indexed(each, guard));
            let sequence = indexed.map_or_else(|| self.sequence(&each.list), Sequence::List);
            Loop { pattern: self.pattern(&each.pattern), sequence }
        });
        let compiled = (loops.collect(), body(self));
        self.locals.truncate(in_scope);
        compiled
    }

    fn pattern(&mut self, pattern: &Pattern) -> Pattern {
        match pattern {
            Pattern::Slot(_) => {
                let register = self.register(0);
                self.locals.push(register);
                Pattern::Slot(register)
            }
            Pattern::Tuple(fields) => {
                Pattern::Tuple(fields.iter().map(|field| self.pattern(field)).collect())
            }
        }
    }

    fn sequence(&mut self, list: &Expr) -> Sequence {
        match &list.kind {
            ExprKind::List(items) if items.len() == 1 => Sequence::Single(self.compile(&items[0])),
            _ => match self.range(list) {
                Some((low, high)) => Sequence::Range(low, high),
                None => Sequence::List(self.compile(list)),
            },
        }
    }

    /// The first and the last number, if the list is a range.
    pub fn range(&mut self, list: &Expr) -> Option<(Code, Code)> {
        match &list.kind {
            ExprKind::Range(low, high) => Some((self.compile(low), self.compile(high))),
            ExprKind::Builtin(Builtin::Indices, list) => {
                let last = self.applied(&list[0], |m, list| Some(m.items(list).len() as i64 - 1));
                Some((Code::Register(self.register(0)), last))
            }
            _ => None,
        }
    }

    pub fn comprehension(&mut self, inner: &Comprehension) -> Code {
        let reclaim = is_scalar(&inner.item.ty);
        if let ([only], None, true) = (&inner.loops[..], &inner.guard, reclaim)
            && let Some(code) = self.tabulation(only, &inner.item)
        {
            return code;
        }
        let (loops, (guard, item)) = self.within(&inner.loops, inner.guard.as_ref(), |this| {
            (inner.guard.as_ref().map(|guard| this.compile(guard)), this.compile(&inner.item))
        });
        Code::new(move |m| {
            let base = m.stack.len();
            m.for_each(&loops, reclaim, &mut |m| {
                if m.passes(guard.as_ref())? {
                    let word = item.run(m)?;
                    m.stack.push(word);
                }
                Some(())
            })?;
            m.collect(base)
        })
    }

    pub fn contains(&mut self, item: &Expr, list: &Expr) -> Code {
        let (ty, item) = (item.ty.clone(), self.compile(item));
        match self.sequence(list) {
            Sequence::Range(low, high) => Code::new(move |m| {
                let item = item.run(m)?;
                Some((low.run(m)?..=high.run(m)?).contains(&item).into())
            }),
            Sequence::Single(other) => Code::new(move |m| {
                let (item, other) = (item.run(m)?, other.run(m)?);
                Some(m.compare(item, other, &ty).is_eq().into())
            }),
            Sequence::List(list) => Code::new(move |m| {
                let (item, list) = (item.run(m)?, list.run(m)?);
                m.spend(m.items(list).len())?;
                Some(m.items(list).iter().any(|&other| m.compare(item, other, &ty).is_eq()).into())
            }),
        }
    }

    pub fn build_range(&mut self, low: &Expr, high: &Expr) -> Code {
        let (low, high) = (self.compile(low), self.compile(high));
        Code::new(move |m| {
            let (low, high) = (low.run(m)?, high.run(m)?);
            (high.checked_sub(low)? < MOST_WORDS as i64).then_some(())?;
            m.build(low..=high, |_, word| Some(word))
        })
    }

    pub fn concat(&mut self, a: &Expr, b: &Expr) -> Code {
        let b = self.compile(b);
        self.applied(a, move |m, a| {
            let b = b.run(m)?;
            let base = m.unpack(a);
            m.unpack(b);
            m.collect(base)
        })
    }

    pub fn index(&mut self, list: &Expr, index: &Expr) -> Code {
        match (self.compile(list), self.compile(index)) {
            (Code::Register(list), Code::Register(index)) => Code::Item(list, index),
            (list, index) => Code::new(move |m| {
                let (list, index) = (list.run(m)?, index.run(m)?);
                m.item(list, index)
            }),
        }
    }

    pub fn slice(&mut self, list: &Expr, first: Option<&Expr>, last: Option<&Expr>) -> Code {
        let [first, last] = [first, last].map(|end| end.map(|end| self.compile(end)));
        self.applied(list, move |m, list| {
            let length = m.items(list).len() as i64;
            let first = first.as_ref().map_or(Some(0), |first| first.run(m))?;
            let last = last
                .as_ref()
                .map_or(Some(length), |last| last.run(m))
                .filter(|&last| last >= -1)?;
            m.build(first.max(0)..=last.min(length - 1), |m, at| Some(m.items(list)[at as usize]))
        })
    }

    pub fn applied(
        &mut self,
        list: &Expr,
        op: impl Fn(&mut Machine, i64) -> Option<i64> + Send + Sync + 'static,
    ) -> Code {
        let list = self.compile(list);
        Code::new(move |m| list.run(m).and_then(|list| op(m, list)))
    }
}
