//! An index for loops such as `for (from, to) in edges if from == v`, where `edges` is a parameter.
//!
//! Without it each position reads the whole list. The loop keeps its guard and its order, and only
//! skips items on which the guard would be false without an error.

use std::sync::OnceLock;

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

/// A hash table of copies of the items, so that a lookup waits for memory only twice.
struct Index {
    /// Bucket by bucket, and within one in the order of the list: each item's place, then its fields.
    rows: Vec<i64>,
    /// The words of a row.
    width: usize,
    /// Each bucket's first row, and then the number of rows.
    starts: Vec<u32>,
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
            if m.items(list).len() < LEAST_ITEMS || list as usize >= m.permanent {
                return Some(list);
            }
            let mut found = Vec::new();
            for lookup in &lookups {
                let key = lookup.key.run(m)?;
                let index = lookup.index.get_or_init(|| Index::new(m, list, lookup.field));
                found.extend(index.bucket(key).filter(|row| row[1 + lookup.field] == key));
            }
            if lookups.len() > 1 {
                found.sort_unstable_by_key(|row| row[0]);
                found.dedup_by_key(|row| row[0]);
            }
            m.build(found.into_iter(), |m, row| m.build(row[1..].iter(), |_, &word| Some(word)))
        }))
    }
}

impl Index {
    /// By a counting sort. The list is not empty, and it is in the permanent part of the heap, so
    /// that any lists inside its items stay where they are.
    fn new(m: &Machine, list: i64, field: usize) -> Self {
        let items = m.items(list);
        let width = 1 + m.items(items[0]).len();
        let buckets = items.len().div_ceil(2);
        let mut starts = vec![0; buckets + 1];
        for &item in items {
            starts[bucket_of(m.items(item)[field], buckets)] += 1;
        }
        for bucket in 1..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        let mut rows = vec![0; items.len() * width];
        for (place, &item) in items.iter().enumerate().rev() {
            let start = &mut starts[bucket_of(m.items(item)[field], buckets)];
            *start -= 1;
            let row = &mut rows[*start as usize * width..][..width];
            row[0] = place as i64;
            row[1..].copy_from_slice(m.items(item));
        }
        Self { rows, width, starts }
    }

    /// The rows among which those with this key are.
    fn bucket(&self, key: i64) -> impl Iterator<Item = &[i64]> {
        let bucket = bucket_of(key, self.starts.len() - 1);
        let [first, end] = [bucket, bucket + 1].map(|at| self.starts[at] as usize * self.width);
        self.rows[first..end].chunks_exact(self.width)
    }
}

/// Fibonacci hashing, which spreads keys that are close together evenly.
fn bucket_of(key: i64, buckets: usize) -> usize {
    let fraction = (key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    ((fraction * buckets as u64) >> 32) as usize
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
