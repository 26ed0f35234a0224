//! What is known of terms where some conditions hold.
//!
//! Assumptions only narrow ranges. A term that is made under them may be simpler for it, and is
//! then right only where they hold.

use super::node::{Node, Sum, Term};
use super::operator::{mirrored, opposite, such_that};
use super::terms::Terms;
use crate::exact::integer::is_negative;
use crate::exact::{Int, Interval};
use crate::rules::CompareOp;

/// A point to which assumptions can be taken back.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Terms {
    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    /// Takes a condition to have this truth, until [`Self::retract`] gets the mark.
    pub fn assume(&mut self, condition: Term, truth: bool) -> Mark {
        let mark = self.mark();
        let mut waiting = vec![(condition, truth)];
        while let Some((condition, truth)) = waiting.pop() {
            self.narrow(condition, &Interval::point(truth));
            match (&self[condition], truth) {
                (&Node::And(a, b), true) | (&Node::Or(a, b), false) => {
                    waiting.extend([(b, truth), (a, truth)]);
                }
                (&Node::Not(a), _) => waiting.push((a, !truth)),
                (&Node::Compare(op, a, b), _) => {
                    self.assume_relation(if truth { op } else { opposite(op) }, a, b);
                }
                _ => {}
            }
        }
        mark
    }

    pub fn retract(&mut self, mark: Mark) {
        for (term, before) in self.trail.drain(mark.0..).rev() {
            match before {
                Some(range) => self.narrowed.insert(term, range),
                None => self.narrowed.remove(&term),
            };
        }
    }

    /// The same terms without any assumption.
    pub fn unconditional(&self) -> Self {
        let mut terms = self.clone();
        terms.retract(Mark(0));
        terms
    }

    fn assume_relation(&mut self, op: CompareOp, a: Term, b: Term) {
        for (op, truth) in [(op, true), (opposite(op), false)] {
            let comparison = self.intern(Node::Compare(op, a, b));
            self.narrow(comparison, &Interval::point(truth));
        }
        self.refresh(a);
        self.refresh(b);
        let gap = self.combine(0, [(a, 1), (b, -1)]);
        for (term, op, other) in [(a, op, b), (b, mirrored(op), a), (gap, op, Term::ZERO)] {
            if let Some(range) = such_that(self.range(term), op, self.range(other)) {
                self.narrow(term, &range);
                self.narrow_linear_part(term);
            }
        }
    }

    /// Passes what is known of a sum on to all sums that differ from it by a constant or a sign.
    fn narrow_linear_part(&mut self, term: Term) {
        let Node::Sum(sum) = &self[term] else { return };
        let Some((part, factor)) = linear_part(sum) else { return };
        let multiples = self.range(term).minus(&Interval::point(sum.constant.clone()));
        let range = if is_negative(&factor) {
            multiples.negated().quotient(&Interval::point(-factor))
        } else {
            multiples.quotient(&Interval::point(factor))
        };
        let part = self.combine(0, part.multiples);
        self.narrow(part, &range);
    }

    /// Notes that the term is within this range under the present assumptions. A contradiction
    /// is ignored, as nothing is evaluated where it holds.
    pub fn narrow(&mut self, term: Term, range: &Interval) {
        if let Some(range) = self.range(term).meet(range).filter(|range| range != self.range(term))
        {
            let before = self.narrowed.insert(term, range);
            self.trail.push((term, before));
        }
    }

    /// Narrows the term's range by those that its operands have now.
    pub fn refresh(&mut self, term: Term) {
        if self.narrowed.is_empty() {
            return;
        }
        let range = self[term].range(|operand| self.range(operand));
        self.narrow(term, &range);
        if let Node::Sum(sum) = &self[term]
            && let Some((part, factor)) = linear_part(sum)
            && let Some(part) = self.find(&Node::Sum(part))
        {
            let range =
                self.range(part).scaled(&factor).plus(&Interval::point(sum.constant.clone()));
            self.narrow(term, &range);
        }
    }
}

/// The multiples of a sum as a factor times a sum whose first factor is positive, or is 1 if it
/// is the only one.
fn linear_part(sum: &Sum) -> Option<(Sum, Int)> {
    let factor = match &sum.multiples[..] {
        [] => return None,
        [(_, factor)] => factor.clone(),
        [(_, first), ..] => first.signum(),
    };
    let multiples = sum.multiples.iter().map(|(term, own)| (*term, own / &factor)).collect();
    Some((Sum { constant: Int::ZERO, multiples }, factor))
}
