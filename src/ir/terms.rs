//! The store of terms. Each form is kept once, with a range that holds all its values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::node::{Node, Sum, Table, Term};
use crate::exact::{Int, Interval};
use crate::rules::operations::Growth;

#[derive(Clone, Debug, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Term>,
    /// The range of each term wherever the inputs are within theirs.
    ranges: Vec<Interval>,
    /// Whether each term is a boolean by its form.
    conditions: Vec<bool>,
    /// Smaller ranges, which hold under the present assumptions.
    pub(super) narrowed: FxHashMap<Term, Interval>,
    /// What `narrowed` held before each change, so that assumptions can be taken back.
    pub(super) trail: Vec<(Term, Option<Interval>)>,
}

impl Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self::default();
        terms.constant(0);
        terms.constant(1);
        terms
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The term's range under the present assumptions.
    pub fn range(&self, term: Term) -> &Interval {
        self.narrowed.get(&term).unwrap_or(&self.ranges[term.index()])
    }

    /// The range of each term, by its index.
    pub fn ranges(&self) -> Vec<Interval> {
        (0..self.count() as u32).map(|index| self.range(Term(index)).clone()).collect()
    }

    /// The term's value, if it has only one.
    pub fn value(&self, term: Term) -> Option<&Int> {
        self.range(term).single()
    }

    pub fn word(&self, term: Term) -> Option<i64> {
        self.value(term)?.try_into().ok()
    }

    pub fn truth(&self, term: Term) -> Option<bool> {
        self.value(term).map(|value| !value.is_zero())
    }

    /// The term's value, if it is a constant by its form.
    pub fn literal(&self, term: Term) -> Option<&Int> {
        match &self[term] {
            Node::Sum(sum) if sum.multiples.is_empty() => Some(&sum.constant),
            _ => None,
        }
    }

    /// Whether the term is a boolean by its form. The constants 0 and 1 are not.
    pub fn is_condition(&self, term: Term) -> bool {
        self.conditions[term.index()]
    }

    /// Whether these terms can be evaluated on machine words without overflow.
    pub fn fit_words(&self, terms: &[Term]) -> bool {
        let fits = |n: &Int| i64::try_from(n).is_ok();
        let has_small_constants = |term: Term| match &self[term] {
            Node::Sum(sum) => fits(&sum.constant) && sum.multiples.iter().all(|each| fits(&each.1)),
            Node::Call(function, arguments) => function.largest_word().is_none_or(|largest| {
                self.range(arguments[0]).words().is_some_and(|(_, high)| high <= largest)
            }),
            node => !matches!(node, Node::Lookup(Table::Integers(_), _) | Node::Opaque(_)),
        };
        terms.iter().all(|&term| self.range(term).words().is_some() && has_small_constants(term))
    }

    /// The terms that `roots` are made of, themselves included, operands first.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.needed_above(roots, |_| false)
    }

    /// [`Self::needed_by`], without looking inside the terms that `is_leaf` accepts.
    pub fn needed_above(
        &self,
        roots: impl IntoIterator<Item = Term>,
        is_leaf: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        let mut needed = BTreeSet::new();
        let mut waiting: Vec<Term> = roots.into_iter().collect();
        while let Some(term) = waiting.pop() {
            if needed.insert(term) && !is_leaf(term) {
                waiting.extend(self[term].operands());
            }
        }
        needed.into_iter().collect()
    }

    fn push(&mut self, node: Node, range: Interval, is_condition: bool) -> Term {
        let term = Term(self.nodes.len() as u32);
        self.nodes.push(node.clone());
        self.ranges.push(range);
        self.conditions.push(is_condition);
        self.known.insert(node, term);
        term
    }

    pub(super) fn find(&self, node: &Node) -> Option<Term> {
        self.known.get(node).copied()
    }

    /// The term of exactly this form.
    pub(super) fn intern(&mut self, node: Node) -> Term {
        if let Some(term) = self.find(&node) {
            return term;
        }
        let is_condition = match node {
            Node::Compare(..) | Node::Not(_) | Node::And(..) | Node::Or(..) => true,
            Node::Call(function, _) => function.growth() == Some(Growth::Truth),
            Node::If(_, a, b) => self.is_condition(a) && self.is_condition(b),
            _ => false,
        };
        let range = node.range(|operand| &self.ranges[operand.index()]);
        self.push(node, range, is_condition)
    }

    /// The term of this form, or a constant if its range has one value. A sum stays a sum, so
    /// that `n - 1` is a step even where `n` has one value.
    pub fn make(&mut self, node: Node) -> Term {
        let term = self.intern(node);
        self.refresh(term);
        match self.value(term) {
            Some(value) if !matches!(self[term], Node::Sum(_)) => self.constant(value.clone()),
            _ => term,
        }
    }

    /// A new input, which is an integer.
    pub fn input(&mut self, number: usize, range: Interval) -> Term {
        self.push(Node::Input(number), range, false)
    }

    /// A new input, which is a boolean.
    pub fn flag(&mut self, number: usize) -> Term {
        self.push(Node::Input(number), Interval::BOOLEAN, true)
    }

    /// A new [`Node::Opaque`] with values in this range.
    pub fn opaque(&mut self, arguments: Vec<Term>, range: Interval) -> Term {
        self.push(Node::Opaque(arguments), range, false)
    }

    /// The variable of a new loop.
    pub(super) fn variable(&mut self, low: Term, high: Term) -> Term {
        let variable = self.intern(Node::Loop { serial: self.count(), low, high });
        self.refresh(variable);
        variable
    }

    pub fn constant(&mut self, constant: impl Into<Int>) -> Term {
        self.intern(Node::Sum(Sum { constant: constant.into(), multiples: Vec::new() }))
    }

    pub fn as_sum(&self, term: Term) -> Sum {
        match &self[term] {
            Node::Sum(sum) => sum.clone(),
            _ => Sum { constant: Int::ZERO, multiples: vec![(term, Int::ONE)] },
        }
    }

    /// `constant` plus the given multiples of terms.
    pub fn combine<F: Into<Int>>(
        &mut self,
        constant: impl Into<Int>,
        parts: impl IntoIterator<Item = (Term, F)>,
    ) -> Term {
        let mut constant = constant.into();
        let mut factors = BTreeMap::<Term, Int>::new();
        for (part, scale) in parts {
            let scale = scale.into();
            let sum = self.as_sum(part);
            constant += &scale * sum.constant;
            for (term, factor) in sum.multiples {
                *factors.entry(term).or_default() += &scale * factor;
            }
        }
        let multiples: Vec<_> = factors.into_iter().filter(|each| !each.1.is_zero()).collect();
        match &multiples[..] {
            [(term, factor)] if constant.is_zero() && factor.is_one() => *term,
            _ => self.make(Node::Sum(Sum { constant, multiples })),
        }
    }
}
