//! Integer terms: shared, simplified as they are made, and each with a range.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Binary, Interval, Unary};

/// A term's place among its [`Terms`], which is after those of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A coordinate of the position.
    Axis(usize),
    /// A loop's variable. `serial` tells apart loops with the same ends.
    Loop {
        serial: usize,
        low: Term,
        high: Term,
    },
    Sum(Sum),
    Unary(Unary, Term),
    Binary(Binary, Term, Term),
    If(Term, Term, Term),
    /// An item of a non-empty list, at an index that is clamped to the list.
    Lookup(Arc<[i64]>, Term),
}

/// A constant plus multiples of terms that are not sums, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub constant: i64,
    pub multiples: Vec<(Term, i64)>,
}

impl Node {
    pub fn operands(&self) -> Vec<Term> {
        match self {
            Self::Axis(_) => Vec::new(),
            Self::Sum(sum) => sum.multiples.iter().map(|&(term, _)| term).collect(),
            Self::Unary(_, a) | Self::Lookup(_, a) => vec![*a],
            Self::Loop { low: a, high: b, .. } | Self::Binary(_, a, b) => vec![*a, *b],
            Self::If(a, b, c) => vec![*a, *b, *c],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Terms {
    nodes: Vec<Node>,
    ranges: Vec<Interval>,
    known: FxHashMap<Node, Term>,
    /// Whether a constant outgrew a machine word, after which no term can be trusted.
    overflowed: bool,
}

impl Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }
}

impl Terms {
    pub fn new() -> Self {
        let (nodes, ranges) = (Vec::new(), Vec::new());
        let mut terms = Self { nodes, ranges, known: FxHashMap::default(), overflowed: false };
        terms.constant(0);
        terms.constant(1);
        terms
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub fn range(&self, term: Term) -> Interval {
        self.ranges[term.index()]
    }

    /// The range of each term, by its index.
    pub fn ranges(&self) -> &[Interval] {
        &self.ranges
    }

    /// The term's value, if it has only one.
    pub fn value(&self, term: Term) -> Option<i64> {
        self.range(term).single()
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
        let mut needed = std::collections::BTreeSet::new();
        let mut waiting: Vec<Term> = roots.into_iter().collect();
        while let Some(term) = waiting.pop() {
            if needed.insert(term) && !is_leaf(term) {
                waiting.extend(self[term].operands());
            }
        }
        needed.into_iter().collect()
    }

    /// A node's range, given those of all earlier terms.
    pub fn range_of(node: &Node, ranges: &[Interval]) -> Interval {
        let range = |term: &Term| ranges[term.index()];
        match node {
            Node::Axis(_) => Interval::ALL,
            Node::Loop { low, high, .. } => Interval::new(range(low).low, range(high).high),
            Node::Sum(sum) => {
                sum.multiples.iter().fold(Interval::point(sum.constant), |total, (term, factor)| {
                    total.plus(range(term).times(Interval::point(*factor)))
                })
            }
            Node::Unary(operator, a) => operator.range(range(a)),
            Node::Binary(operator, a, b) => operator.range(range(a), range(b)),
            Node::If(condition, then, otherwise) => match range(condition).single() {
                Some(0) => range(otherwise),
                Some(_) => range(then),
                None => range(then).hull(range(otherwise)),
            },
            Node::Lookup(items, index) => {
                let place = |end: i128| end.clamp(0, items.len() as i128 - 1) as usize;
                let reached = &items[place(range(index).low)..=place(range(index).high)];
                Interval::around(reached.iter().map(|&item| item.into()))
            }
        }
    }

    fn insert(&mut self, node: Node, range: Interval) -> Term {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.ranges.push(range);
            Term(self.nodes.len() as u32 - 1)
        })
    }

    /// Sums are not folded by their ranges, so that `n - 1` is a step even where `n` has one value.
    pub fn make(&mut self, node: Node) -> Term {
        let range = Self::range_of(&node, &self.ranges);
        match range.single() {
            Some(value) if !matches!(node, Node::Sum(_)) => self.constant(value),
            _ => self.insert(node, range),
        }
    }

    pub fn axis(&mut self, axis: usize, range: Interval) -> Term {
        self.insert(Node::Axis(axis), range)
    }

    /// The variable of a new loop, whose range must not be empty.
    pub fn variable(&mut self, low: Term, high: Term) -> Term {
        let node = Node::Loop { serial: self.count(), low, high };
        let range = Self::range_of(&node, &self.ranges);
        self.insert(node, range)
    }

    pub fn constant(&mut self, constant: i64) -> Term {
        self.make(Node::Sum(Sum { constant, multiples: Vec::new() }))
    }

    pub fn as_sum(&self, term: Term) -> Sum {
        match &self[term] {
            Node::Sum(sum) => sum.clone(),
            _ => Sum { constant: 0, multiples: vec![(term, 1)] },
        }
    }

    /// `constant` plus the given multiples of terms.
    pub fn combine(&mut self, constant: i64, parts: &[(Term, i64)]) -> Term {
        let mut total = i128::from(constant);
        let mut factors = std::collections::BTreeMap::<Term, i128>::new();
        for &(part, scale) in parts {
            let (sum, scale) = (self.as_sum(part), i128::from(scale));
            total = total.saturating_add(scale * i128::from(sum.constant));
            for (term, factor) in sum.multiples {
                let entry = factors.entry(term).or_default();
                *entry = entry.saturating_add(scale * i128::from(factor));
            }
        }
        let mut word = |wide: i128| {
            self.overflowed |= Interval::new(wide, wide).single().is_none();
            wide as i64
        };
        let multiples = factors.into_iter().filter(|&(_, factor)| factor != 0);
        let multiples: Vec<_> = multiples.map(|(term, factor)| (term, word(factor))).collect();
        match (word(total), &multiples[..]) {
            (0, &[(term, 1)]) => term,
            (constant, _) => self.make(Node::Sum(Sum { constant, multiples })),
        }
    }

    pub fn plus(&mut self, a: Term, b: Term) -> Term {
        self.combine(0, &[(a, 1), (b, 1)])
    }

    pub fn minus(&mut self, a: Term, b: Term) -> Term {
        self.combine(0, &[(a, 1), (b, -1)])
    }

    pub fn unary(&mut self, operator: Unary, operand: Term) -> Term {
        self.make(Node::Unary(operator, operand))
    }

    pub fn binary(&mut self, operator: Binary, a: Term, b: Term) -> Term {
        match (operator, self.value(a), self.value(b)) {
            (Binary::Mul, Some(factor), _) => return self.combine(0, &[(b, factor)]),
            (Binary::Mul, _, Some(factor)) => return self.combine(0, &[(a, factor)]),
            (Binary::Pow, None, Some(exponent @ 2..=8)) => {
                let halves = [exponent / 2, exponent - exponent / 2].map(|half| {
                    let half = self.constant(half);
                    self.binary(Binary::Pow, a, half)
                });
                return self.binary(Binary::Mul, halves[0], halves[1]);
            }
            (Binary::Pow | Binary::Div, _, Some(1)) => return a,
            (Binary::Min | Binary::Max, ..) => {
                let (first, second) = (self.range(a), self.range(b));
                let least_first = first.high <= second.low;
                if a == b || least_first || second.high <= first.low {
                    return if least_first == (operator == Binary::Min) { a } else { b };
                }
            }
            _ => {}
        }
        self.make(Node::Binary(operator, a, b))
    }

    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match self.value(condition) {
            Some(0) => otherwise,
            None if then != otherwise => self.make(Node::If(condition, then, otherwise)),
            _ => then,
        }
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.combine(1, &[(a, -1)])
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.binary(Binary::Min, a, b)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.binary(Binary::Max, a, b)
    }

    pub fn all(&mut self, conditions: &[Term]) -> Term {
        conditions.iter().fold(Term::TRUE, |all, &next| self.and(all, next))
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let gap = self.minus(b, a);
        self.unary(Unary::NonNegative, gap)
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let gap = self.combine(-1, &[(b, 1), (a, -1)]);
        self.unary(Unary::NonNegative, gap)
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let gap = self.minus(a, b);
        self.unary(Unary::IsZero, gap)
    }

    pub fn within(&mut self, term: Term, low: Term, high: Term) -> Term {
        let ends = [self.at_most(low, term), self.at_most(term, high)];
        self.all(&ends)
    }
}
