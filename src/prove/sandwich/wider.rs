//! A move line with all its moves and more, which the prover can read.
//!
//! A term that no automaton computes becomes a loop over all values that some facts allow. The
//! true value is among them. Wherever the line could fail, the wider one fails too.

use crate::rules::{
    ArithOp, Builtin, CompareOp, Expr, ExprKind, Loop, MoveLine, MoveResult, Pattern, Rules, Type,
};
use CompareOp::{Ge, Le};

/// The primes of which the facts speak.
const PRIMES: [i64; 2] = [2, 3];

struct Widening<'a> {
    rules: &'a Rules,
    loops: Vec<Loop>,
    facts: Vec<Expr>,
    /// Terms, each with what stands for it, so that two mentions of one agree.
    replaced: Vec<(Expr, Expr)>,
    has_changed: bool,
}

/// `None` if nothing in the line can be widened.
pub fn line(rules: &Rules, line: &MoveLine) -> Option<MoveLine> {
    let mut wider = line.clone();
    let results = line.result.parts().into_iter().flat_map(MoveResult::own_expressions);
    let mut all = line.loops.iter().map(|each| &each.list).chain(&line.guard).chain(results);
    // A new loop would move the slots of a loop inside an expression.
    if all.any(|expr| expr.contains(|kind| matches!(kind, ExprKind::Comprehension(_)))) {
        return None;
    }
    let mut this = Widening {
        rules,
        loops: Vec::new(),
        facts: Vec::new(),
        replaced: Vec::new(),
        has_changed: false,
    };
    line.loops.iter().for_each(|each| this.add_loop(each));
    wider.guard.iter_mut().for_each(|guard| this.replace(guard));
    this.replace_in(&mut wider.result);
    wider.guard = Some(Expr::all(this.facts.into_iter().chain(wider.guard)));
    wider.loops = this.loops;
    this.has_changed.then_some(wider)
}

fn is_multiple(number: &Expr, prime: i64) -> Expr {
    (number.clone() % prime).equals(0)
}

fn implies(premise: Expr, conclusion: Expr) -> Expr {
    (!premise).or(conclusion)
}

/// True, unless the number fails.
fn has_value(number: &Expr) -> Expr {
    number.clone().equals(number.clone())
}

/// `low..high`, which fails unless all that is needed holds.
fn checked_range(low: i64, high: Expr, needs: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::range(low, high + Expr::int(0) / Expr::choice(Expr::all(needs), 1.into(), 0.into()))
}

fn may_be_prime(number: &Expr) -> Expr {
    let is_small = number.clone().is_in(Expr::list(PRIMES.map(Expr::int)));
    let has_no_factor = PRIMES.map(|prime| !is_multiple(number, prime));
    is_small.or(number.clone().compare(Ge, 2).and(Expr::all(has_no_factor)))
}

fn may_divide(divisor: &Expr, number: &Expr) -> Expr {
    let is_proper = (divisor.clone() * 2).compare(Le, number.clone());
    let keeps =
        PRIMES.map(|prime| implies(is_multiple(divisor, prime), is_multiple(number, prime)));
    is_proper.or(divisor.clone().equals(number.clone())).and(Expr::all(keeps))
}

/// Adds the conditions under which arithmetic with powers and products has a value.
fn add_needs(term: &Expr, needs: &mut Vec<Expr>) {
    let is_positive = |term: &Expr| matches!(&term.kind, ExprKind::Const(n) if *n >= 1.into());
    match &term.kind {
        ExprKind::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul, a, b) => {
            [a, b].into_iter().for_each(|operand| add_needs(operand, needs));
        }
        ExprKind::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr, a, exponent) => {
            add_needs(a, needs);
            needs.push(Expr::clone(exponent).compare(Ge, 0));
        }
        ExprKind::Arith(ArithOp::Div, a, b)
            if is_positive(b)
                || matches!(&b.kind, ExprKind::Arith(ArithOp::Pow, base, _) if is_positive(base)) =>
        {
            [a, b].into_iter().for_each(|operand| add_needs(operand, needs));
        }
        _ => needs.push(has_value(term)),
    }
}

impl Widening<'_> {
    /// Whether it depends on the position or on the move.
    fn varies(&self, term: &Expr) -> bool {
        term.contains(|kind| match kind {
            ExprKind::Var(at) => self.rules.variables[*at].is_state,
            kind => matches!(kind, ExprKind::Local(_)),
        })
    }

    /// The name of the next loop.
    fn next_name(&self) -> (usize, Expr) {
        let slot = self.loops.iter().map(|each| each.pattern.names()).sum();
        (slot, Expr::new(ExprKind::Local(slot), Type::Int))
    }

    fn add_loop(&mut self, each: &Loop) {
        let item = self.next_name().1;
        let (list, fact) = match &each.list.kind {
            ExprKind::Builtin(name @ (Builtin::Divisors | Builtin::PrimeFactors), number)
                if self.varies(&number[0]) =>
            {
                let number = &number[0];
                let is_prime = (*name == Builtin::PrimeFactors).then(|| may_be_prime(&item));
                let list = checked_range(1, number.clone(), [number.clone().compare(Ge, 1)]);
                (list, may_divide(&item, number).and(Expr::all(is_prime)))
            }
            ExprKind::Builtin(Builtin::Digits, arguments) if self.varies(&arguments[0]) => {
                let (number, base) = (arguments[0].clone(), arguments[1].clone());
                let needs = [number.clone().compare(Ge, 0), base.clone().compare(Ge, 2)];
                (checked_range(0, base - 1, needs), item.compare(Le, number))
            }
            _ => return self.loops.push(each.clone()),
        };
        self.widen(list, fact);
    }

    fn widen(&mut self, list: Expr, fact: Expr) {
        self.loops.push(Loop { pattern: Pattern::Slot(self.next_name().0), list });
        self.facts.push(fact);
        self.has_changed = true;
    }

    fn replace_in(&mut self, result: &mut MoveResult) {
        match result {
            MoveResult::Go { position, .. } | MoveResult::Split(position) => self.replace(position),
            MoveResult::If { condition, then, otherwise } => {
                self.replace(condition);
                self.replace_in(then);
                self.replace_in(otherwise);
            }
            MoveResult::End(..) | MoveResult::Random { .. } => {}
        }
    }

    fn replace(&mut self, term: &mut Expr) {
        // Any other argument might fail, and must do so even if the body ignores it.
        let is_name = |term: &Expr| {
            matches!(term.kind, ExprKind::Const(_) | ExprKind::Var(_) | ExprKind::Local(_))
        };
        if let ExprKind::Call(function, arguments) = &term.kind
            && arguments.iter().all(is_name)
            && let Some(body) = function.body.with_locals(arguments)
        {
            *term = body;
            return self.replace(term);
        }
        term.children_mut().into_iter().for_each(|child| self.replace(child));
        let known = self.replaced.iter().find(|(old, _)| old == term).map(|(_, new)| new.clone());
        if let Some(new) = known.or_else(|| self.loop_for(term)) {
            self.replaced.push((std::mem::replace(term, new.clone()), new));
        }
    }

    /// Adds a loop for a term that the prover cannot read, and gives what stands for the term.
    fn loop_for(&mut self, term: &Expr) -> Option<Expr> {
        let value = self.next_name().1;
        let is_nonlinear = |kind: &ExprKind| match kind {
            ExprKind::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr, a, b) => {
                self.varies(b)
                    || self.varies(a) && matches!(kind, ExprKind::Arith(ArithOp::Pow, ..))
            }
            ExprKind::Arith(ArithOp::Mul, a, b) => self.varies(a) && self.varies(b),
            _ => false,
        };
        let (list, fact) = match &term.kind {
            ExprKind::Builtin(Builtin::IsPrime, number) if self.varies(&number[0]) => {
                let is_prime = value.equals(1);
                let list = checked_range(0, 1.into(), [has_value(&number[0])]);
                self.widen(list, implies(is_prime.clone(), may_be_prime(&number[0])));
                return Some(is_prime);
            }
            ExprKind::Builtin(Builtin::Gcd, both) if both.iter().all(|each| self.varies(each)) => {
                let [a, b] =
                    [&both[0], &both[1]].map(|each| Expr::builtin(Builtin::Abs, [each.clone()]));
                let shares = |prime| {
                    is_multiple(&value, prime)
                        .equals(is_multiple(&a, prime).and(is_multiple(&b, prime)))
                };
                (checked_range(0, a.clone() + b.clone(), []), Expr::all(PRIMES.map(shares)))
            }
            ExprKind::Arith(ArithOp::Rem, a, b) if self.varies(b) => {
                let (a, b) = (Expr::clone(a), Expr::clone(b));
                let multiple = a.clone() - value.clone();
                let keeps = PRIMES
                    .map(|prime| implies(is_multiple(&b, prime), is_multiple(&multiple, prime)));
                let is_far = Expr::builtin(Builtin::Abs, [multiple.clone()]).compare(Ge, b.clone());
                let list = checked_range(0, b.clone() - 1, [has_value(&a), b.compare(Ge, 1)]);
                (list, multiple.equals(0).or(is_far).and(Expr::all(keeps)))
            }
            ExprKind::Arith(ArithOp::Rem, a, b) if a.contains(is_nonlinear) => {
                let mut needs = vec![Expr::clone(b).compare(Ge, 1)];
                add_needs(a, &mut needs);
                (checked_range(0, Expr::clone(b) - 1, needs), Expr::bool(true))
            }
            _ => return None,
        };
        self.widen(list, fact);
        Some(value)
    }
}
