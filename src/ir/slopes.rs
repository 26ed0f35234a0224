//! Bounds on how much a term changes in one step of its inputs, valid for all sizes.

use rustc_hash::FxHashMap;

use super::node::{Node, Term};
use super::operator::Binary;
use super::terms::Terms;
use crate::exact::Interval;
use crate::rules::Builtin;
use crate::rules::operations::Growth;

#[derive(Clone, Debug)]
pub struct Slope {
    /// Holds the value before and after the step.
    pub range: Interval,
    /// Holds the value after the step less the value before it.
    pub change: Interval,
}

impl Slope {
    pub fn never_falls(&self) -> bool {
        self.change.is_natural()
    }

    pub fn never_rises(&self) -> bool {
        self.change.negated().is_natural()
    }

    fn is_flat(&self) -> bool {
        self.never_falls() && self.never_rises()
    }

    fn is_positive(&self) -> bool {
        Interval::point(0).is_below(&self.range)
    }

    /// The change of any function of the term that never falls.
    fn direction(&self) -> Interval {
        self.change.times(&Interval::NATURAL)
    }
}

impl Terms {
    /// The slope of a term, given those of all inputs and loop variables in it.
    pub fn slope(&self, root: Term, leaves: &[(Term, Slope)]) -> Slope {
        let mut known = FxHashMap::from_iter(leaves.iter().cloned());
        for term in self.needed_above([root], |term| known.contains_key(&term)) {
            if !known.contains_key(&term) {
                let range = self[term].range(|operand| &known[&operand].range);
                let change = change(&self[term], |operand| &known[&operand]);
                known.insert(term, Slope { range, change });
            }
        }
        known[&root].clone()
    }
}

fn change<'a>(node: &Node, of: impl Fn(Term) -> &'a Slope) -> Interval {
    match *node {
        Node::Input(_) | Node::Loop { .. } | Node::Opaque(_) => Interval::ALL,
        _ if node.operands().into_iter().all(|operand| of(operand).is_flat()) => Interval::point(0),
        Node::Sum(ref sum) => {
            let parts = sum.multiples.iter().map(|(term, factor)| of(*term).change.scaled(factor));
            parts.fold(Interval::point(0), |total, part| total.plus(&part))
        }
        Node::Binary(operator, a, b) => change_of_binary(operator, of(a), of(b)),
        Node::Call(Builtin::Isqrt | Builtin::Bitlen, ref arguments) => {
            of(arguments[0]).change.hull(&Interval::point(0))
        }
        Node::Call(function, ref arguments) if function.growth() == Some(Growth::Rising) => {
            of(arguments[0]).direction()
        }
        Node::If(test, a, b) if of(test).is_flat() => of(a).change.hull(&of(b).change),
        _ => Interval::ALL,
    }
}

fn change_of_binary(operator: Binary, a: &Slope, b: &Slope) -> Interval {
    match operator {
        // a'b' - ab = (a' - a)b' + a(b' - b).
        Binary::Mul => a.change.times(&b.range).plus(&a.range.times(&b.change)),
        // A quotient changes by that of the change, rounded down or up.
        Binary::Div if b.is_positive() && b.is_flat() => {
            let rounded_up = a.change.negated().quotient(&b.range).negated();
            a.change.quotient(&b.range).hull(&rounded_up)
        }
        Binary::Div if b.is_positive() && a.range.is_natural() => {
            a.direction().minus(&b.direction())
        }
        Binary::Shr => {
            let power = Slope { range: Interval::point(2).power(&b.range), change: b.direction() };
            change_of_binary(Binary::Div, a, &power)
        }
        Binary::Pow if a.is_positive() || a.range.is_natural() && b.is_flat() => {
            a.direction().plus(&b.direction())
        }
        Binary::Min | Binary::Max => a.change.hull(&b.change),
        _ => Interval::ALL,
    }
}
