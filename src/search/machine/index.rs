//! An index for loops such as `for (from, to) in edges if from == v`, where `edges` is a parameter.
//!
//! Without it each position reads the whole list. The loop keeps its guard and its order, and only
//! skips items on which the guard would be false without an error.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::expressions::Compiler;
use super::{Code, Machine, is_scalar};
use crate::rules::{CompareOp, Expr, ExprKind, Loop, Pattern};

/// A shorter list is quicker to read in full.
const LEAST_ITEMS: usize = if cfg!(test) { 2 } else { 16 };

/// The items whose `field` equals the key.
struct Lookup {
    field: usize,
    key: Code,
    index: OnceLock<Index>,
}

struct Index {
    /// The places of the items, in the order of their fields.
    places: Vec<usize>,
    /// Where those with each field are in `places`.
    runs: FxHashMap<i64, Range<usize>>,
}

impl Compiler {
    /// The items of the innermost loop that may pass the guard, if an index can find them.
    /// The loop's own names are not in scope yet.
    pub fn indexed(&mut self, innermost: &Loop, guard: &Expr) -> Option<Code> {
        let Pattern::Tuple(fields) = &innermost.pattern else { return None };
        self.is_invariant(&innermost.list).then_some(())?;
        let equalities = equalities(guard, fields, self.locals.len())?;
        let lookup =
            |(field, key)| Lookup { field, key: self.compile(key), index: OnceLock::new() };
        let lookups: Vec<Lookup> = equalities.into_iter().map(lookup).collect();
        let list = self.compile(&innermost.list);
        Some(Code::new(move |m| {
            let list = list.run(m)?;
            if m.items(list).len() < LEAST_ITEMS {
                return Some(list);
            }
            let mut places = Vec::new();
            for lookup in &lookups {
                let key = lookup.key.run(m)?;
                places.extend(lookup.places(m, list, key));
            }
            places.sort_unstable();
            places.dedup();
            m.build(places.into_iter(), |m, at| Some(m.items(list)[at]))
        }))
    }
}

impl Lookup {
    fn places(&self, m: &Machine, list: i64, key: i64) -> impl Iterator<Item = usize> {
        let index = self.index.get_or_init(|| {
            let fields = m.items(list).iter().map(|&item| m.items(item)[self.field]);
            let mut sorted: Vec<(i64, usize)> = fields.zip(0..).collect();
            sorted.sort_unstable();
            let mut index = Index { places: Vec::new(), runs: FxHashMap::default() };
            for run in sorted.chunk_by(|a, b| a.0 == b.0) {
                let first = index.places.len();
                index.runs.insert(run[0].0, first..first + run.len());
                index.places.extend(run.iter().map(|&(_, at)| at));
            }
            index
        });
        index.places[index.runs.get(&key).cloned().unwrap_or_default()].iter().copied()
    }
}

/// Fields and keys such that the guard is false unless one of the fields equals its key.
/// A key reads only the `outer` names in scope, which are not the loop's own.
fn equalities<'a>(
    guard: &'a Expr,
    fields: &[Pattern],
    outer: usize,
) -> Option<Vec<(usize, &'a Expr)>> {
    let equality = |name: &Expr, key: &'a Expr| {
        let ExprKind::Local(slot) = name.kind else { return None };
        let field = fields.iter().position(|field| *field == Pattern::Slot(slot))?;
        let is_inner = |kind: &ExprKind| matches!(kind, ExprKind::Local(slot) if *slot >= outer);
        (is_scalar(&name.ty) && !key.contains(is_inner)).then_some(vec![(field, key)])
    };
    let within = |part: &'a Expr| equalities(part, fields, outer);
    match &guard.kind {
        ExprKind::Compare(CompareOp::Eq, a, b) => equality(a, b).or_else(|| equality(b, a)),
        ExprKind::Or(a, b) => Some([within(a)?, within(b)?].concat()),
        ExprKind::And(a, b) => within(a).or_else(|| within(b).filter(|_| !may_fail(a))),
        _ => None,
    }
}

fn may_fail(expr: &Expr) -> bool {
    use ExprKind::*;
    expr.contains(|kind| {
        !matches!(
            kind,
            Const(_) | Var(_) | Local(_) | Alice | Not(_) | And(..) | Or(..) | Compare(..)
        )
    })
}
