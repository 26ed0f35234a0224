//! The partial order of games.

use super::class::Class;
use super::forms::{DRAFT, Form, Forms, ZERO};
use crate::error::Result;

impl Forms {
    /// Whether `a` is at most `b`: Left, moving second, wins b - a. That fails exactly if a Left
    /// option of `a` is at least `b`, or a Right option of `b` is at most `a`.
    #[inline]
    pub fn is_at_most(&mut self, a: Form, b: Form) -> Result<bool> {
        self.known_order(a, b).map_or_else(|| self.compare(a, b), Ok)
    }

    /// Whether this side likes `b` at least as much as `a`.
    #[inline]
    pub fn prefers(&mut self, side: usize, a: Form, b: Form) -> Result<bool> {
        if side == 0 { self.is_at_most(a, b) } else { self.is_at_most(b, a) }
    }

    /// Whether this side wins if it moves first.
    pub fn wins(&mut self, form: Form, side: usize) -> Result<bool> {
        Ok(!self.prefers(side, form, ZERO)?)
    }

    pub fn class(&mut self, form: Form) -> Result<Class> {
        Ok(Class::new([self.wins(form, 0)?, self.wins(form, 1)?]))
    }

    /// Stops keep the order, and a game lies within an infinitesimal of the range between its stops.
    #[inline]
    fn known_order(&self, a: Form, b: Form) -> Option<bool> {
        if a == b {
            return Some(true);
        }
        let (own, other) = (self.node(a), self.node(b));
        let order = |x: usize, y: usize| self.compare_stops(own.stops[x], other.stops[y]);
        if order(0, 0).is_gt() || order(1, 1).is_gt() {
            Some(false)
        } else if order(0, 1).is_lt() {
            Some(true)
        } else if let (Some(a), Some(b)) = (&own.simple, &other.simple) {
            Some(a.is_at_most(b))
        } else {
            self.order[usize::from(a == DRAFT || b == DRAFT)].get(&(a, b)).copied()
        }
    }

    fn compare(&mut self, a: Form, b: Form) -> Result<bool> {
        // Each pair, with the number of its objections that have been ruled out.
        let mut path = vec![(a, b, 0)];
        let mut holds = true;
        while let Some((a, b, done)) = path.pop() {
            self.spend(1)?;
            holds = match self.objection(a, b, done) {
                None => true,
                Some((x, y)) => match self.known_order(x, y) {
                    Some(true) => false,
                    Some(false) => {
                        path.push((a, b, done + 1));
                        continue;
                    }
                    None => {
                        path.extend([(a, b, done), (x, y, 0)]);
                        continue;
                    }
                },
            };
            self.order[usize::from(a == DRAFT || b == DRAFT)].insert((a, b), holds);
        }
        Ok(holds)
    }

    /// One of the pairs that, if it is in order, shows that `a` is not at most `b`. One of the two
    /// is no number, so by the number avoidance theorem moves in a number are left out.
    #[inline]
    fn objection(&mut self, a: Form, b: Form, at: usize) -> Option<(Form, Form)> {
        let lefts = if self.node(a).is_number { &[] } else { self.options(a, 0) };
        if let Some(&left) = lefts.get(at) {
            return Some((b, left));
        }
        let at = at - lefts.len();
        let rights = if self.node(b).is_number { &[] } else { self.options(b, 1) };
        rights.get(at).map(|&right| (right, a))
    }
}
