//! Which parts of a term are worth computing once, ahead of the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Binary, Node, Term, Terms};

/// The parts of a term that are long enough and occur often enough, operands first.
pub fn repeated(terms: &Terms, root: Term) -> Vec<Term> {
    let is_leaf = |term: Term| {
        terms.literal(term).is_some() || matches!(terms[term], Node::Input(_) | Node::Loop { .. })
    };
    let mut parts = terms.needed_above([root], is_leaf);
    parts.retain(|&term| !is_leaf(term));
    let mut uses = FxHashMap::<Term, usize>::default();
    for operand in parts.iter().flat_map(|&term| terms[term].operands()) {
        *uses.entry(operand).or_default() += 1;
    }
    let is_short = |term: Term| {
        let operands = terms[term].operands();
        let is_call =
            matches!(terms[term], Node::Call(..) | Node::Binary(Binary::Min | Binary::Max, ..));
        !is_call && operands.len() <= 2 && operands.into_iter().all(is_leaf)
    };
    parts.retain(|&term| {
        uses.get(&term).is_some_and(|&uses| uses > 1 + usize::from(is_short(term)))
    });
    parts
}

/// The parts of a term that are evaluated whatever its conditions give.
pub fn always_evaluated(terms: &Terms, root: Term) -> FxHashSet<Term> {
    let mut found = FxHashSet::default();
    let mut waiting = vec![root];
    while let Some(term) = waiting.pop() {
        match terms[term] {
            _ if !found.insert(term) => {}
            Node::And(first, _) | Node::Or(first, _) | Node::If(first, ..) => waiting.push(first),
            ref node => waiting.extend(node.operands()),
        }
    }
    found
}

/// The operands of a chain of `and`, or of `or`, from the left. It stops at terms with a name.
pub fn chain(terms: &Terms, root: Term, is_named: impl Fn(Term) -> bool) -> Vec<Term> {
    let mut operands = Vec::new();
    let mut waiting = vec![root];
    while let Some(term) = waiting.pop() {
        match (&terms[root], &terms[term]) {
            (Node::And(..), &Node::And(a, b)) | (Node::Or(..), &Node::Or(a, b))
                if term == root || !is_named(term) && operands.len() < terms.count() =>
            {
                waiting.extend([b, a]);
            }
            _ => operands.push(term),
        }
    }
    operands
}
