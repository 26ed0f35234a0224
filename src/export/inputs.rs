//! The free variables of a scope as the inputs of terms, and which of their values are legal.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Interval;
use crate::ir::{Partial, Reader, Specialiser, Term};
use crate::rules::{CompareOp, Domain, Expr, Scope, Slot};

/// A move's range with at most this many items is unrolled, which spares solvers a quantifier.
const SHORT_RANGE: usize = 32;

pub struct Inputs {
    /// It takes the inputs to be legal.
    pub ir: Specialiser,
    /// What the inputs must satisfy. Each condition is right where those before it hold.
    pub legality: Vec<Result<Term>>,
    /// Whether some of those conditions rule out an error in a default, a bound or a `where` line.
    pub may_fail: bool,
}

impl Inputs {
    /// The free variables become the inputs, in declared order: machine words up to `limit` in
    /// size, or integers of any size.
    pub fn new(scope: &Scope, limit: Option<u64>, budget: &Budget) -> Result<Self> {
        let ir = Specialiser::new(Reader::Text, SHORT_RANGE, budget);
        let mut this = Self { ir, legality: Vec::new(), may_fail: false };
        let integers = limit.map_or(Interval::ALL, |_| Interval::between(-i64::MAX, i64::MAX));
        for (at, variable) in scope.rules.variables.iter().enumerate() {
            let slot = &scope.slots[at];
            let number = scope.slots[..at].iter().filter(|slot| **slot == Slot::Free).count();
            let terms = &mut this.ir.terms;
            let value = match (slot, &variable.default, &variable.domain) {
                (Slot::Fixed(value), ..) => Some(Partial::of(value, terms)),
                // One that cannot be written out matters only if it is used.
                (Slot::Default, Some(default), _) => this.ir.attempt(default),
                (.., Domain::Bool) => Some(Partial::Scalar(terms.flag(number))),
                (.., Domain::Int | Domain::Nat) => {
                    Some(Partial::Scalar(terms.input(number, integers.clone())))
                }
                (.., Domain::List(_) | Domain::Tuple(_)) => {
                    let message =
                        format!("`{}` is free, but is no integer or boolean", variable.name);
                    return Err(Error::out_of_reach(message)
                        .at(&variable.span)
                        .help("give it a value"));
                }
            };
            this.ir.setting.push(value.clone());
            let Some(Partial::Scalar(term)) = value else { continue };
            for (op, bound) in [(CompareOp::Ge, &variable.low), (CompareOp::Le, &variable.high)] {
                if let Some(bound) = bound {
                    let holds =
                        this.ir.scalar(bound).map(|end| this.ir.terms.compare(op, term, end));
                    this.demand(holds);
                }
            }
            if let (Some(limit), Slot::Free) = (limit, slot) {
                let terms = &mut this.ir.terms;
                let [low, high] = [-1, 1].map(|sign| terms.constant(sign * i128::from(limit)));
                let is_small = terms.within(term, low, high);
                this.demand(Ok(is_small));
            }
        }
        this.demand_all(&scope.rules.conditions);
        Ok(this)
    }

    pub fn demand_all<'a>(&mut self, conditions: impl IntoIterator<Item = &'a Expr>) {
        for condition in conditions {
            let holds = self.ir.scalar(condition);
            self.demand(holds);
        }
    }

    /// Adds a condition to [`Self::legality`], after those under which it has no error.
    pub fn demand(&mut self, condition: Result<Term>) {
        let failures = std::mem::take(&mut self.ir.lines);
        self.may_fail |= !failures.is_empty();
        let terms = &mut self.ir.terms;
        let failures = failures.iter().filter(|failure| failure.loops.is_empty());
        let safeguards: Vec<_> = failures.map(|failure| Ok(terms.not(failure.guard))).collect();
        for condition in safeguards.into_iter().chain([condition]) {
            if let Ok(condition) = condition {
                terms.assume(condition, true);
            }
            self.legality.push(condition);
        }
    }

    /// The term of a variable that is an integer or a boolean.
    pub fn term(&self, at: usize) -> Result<Term> {
        let value = self.ir.variable(at).map(Partial::scalar);
        value.ok_or_else(|| Error::out_of_reach("a default is too large to write out"))
    }
}
