//! Evaluates an expression in each case of what the cells may hold.

use super::{Clause, Ground, Instance, MOST_CASES, MOST_CLAUSES};

use crate::board::effect::Mover;
use crate::board::evaluator::{Evaluator, Frame};
use crate::board::symbol::{Knowledge, Step, Symbol, Test};
use crate::rules::{Builtin, Comprehension, Expr, ExprKind, Loop};

impl Ground {
    /// What a job gives in each case, and whether those are all cases.
    pub(super) fn cases<T>(
        &mut self,
        instance: &Instance,
        mut job: impl FnMut(&mut Mover) -> Step<T>,
    ) -> (Vec<(Clause, Step<T>)>, bool) {
        let layout = &self.mover.layout;
        let most = MOST_CASES + layout.cells + layout.values.len();
        let (mut cases, mut script) = (Vec::new(), Vec::new());
        while cases.len() < most {
            let (result, known) =
                self.run(instance, Knowledge { script, ..Knowledge::default() }, &mut job);
            script = Vec::from_iter(known.trail.iter().map(|&(_, holds)| holds));
            let counts =
                known.trail.into_iter().filter(|(test, _)| matches!(test, Test::Count(..)));
            cases.push((
                Clause {
                    planes: known.planes,
                    counts: instance.clause.counts.iter().cloned().chain(counts).collect(),
                },
                result,
            ));
            // The next case fails the last test that this one passed.
            let Some(last) = script.iter().rposition(|&holds| holds) else { return (cases, true) };
            script.truncate(last);
            script.push(false);
        }
        (cases, false)
    }

    /// The value of an expression in all cases, if they are few and it fails in none.
    fn values(&mut self, expr: &Expr, instance: &Instance) -> Option<Vec<(Clause, Symbol)>> {
        let (cases, are_all) =
            self.cases(instance, |mover| mover.evaluator.eval(expr, Frame::default()));
        are_all.then(|| {
            cases.into_iter().map(|(clause, value)| Some((clause, value.ok()?))).collect()
        })?
    }

    /// Each item that a list may have, with when it does.
    fn items(&mut self, list: &Expr, instance: &Instance) -> Option<Vec<(Clause, Symbol)>> {
        let mut items = Vec::new();
        if let ExprKind::Comprehension(inner) = &list.kind {
            for inside in self.passing(inner, instance)? {
                items.extend(self.values(&inner.item, &inside)?);
            }
        } else {
            for (clause, list) in self.values(list, instance)? {
                items.extend(list.items().map(|item| (clause.clone(), item)));
            }
        }
        Some(items)
    }

    pub(super) fn bindings(
        &mut self,
        loops: &[Loop],
        instance: &Instance,
    ) -> Option<Vec<Instance>> {
        let mut instances = vec![instance.clone()];
        for each in loops {
            for outer in std::mem::take(&mut instances) {
                for (clause, item) in self.items(&each.list, &outer)? {
                    let mut locals = outer.locals.clone();
                    Evaluator::bind(&each.pattern, item, &mut locals);
                    instances.push(Instance { clause, locals });
                }
                (instances.len() <= 4 * MOST_CLAUSES).then_some(())?;
            }
        }
        Some(instances)
    }

    /// The bindings of a comprehension's loops that pass its guard.
    fn passing(&mut self, inner: &Comprehension, instance: &Instance) -> Option<Vec<Instance>> {
        let bindings = self.bindings(&inner.loops, instance)?;
        let Some(guard) = &inner.guard else { return Some(bindings) };
        let mut passing = Vec::new();
        for binding in bindings {
            passing.extend(
                self.clauses(guard, &binding)?
                    .into_iter()
                    .map(|clause| Instance { clause, locals: binding.locals.clone() }),
            );
        }
        Some(passing)
    }

    /// A condition as clauses of which one must hold, unless that takes too many.
    pub(super) fn clauses(&mut self, condition: &Expr, instance: &Instance) -> Option<Vec<Clause>> {
        let mut clauses = Vec::new();
        match &condition.kind {
            ExprKind::Or(a, b)
                if let Some(both) = self.clauses(a, instance).zip(self.clauses(b, instance)) =>
            {
                clauses = [both.0, both.1].concat()
            }
            ExprKind::And(a, b) => {
                for clause in self.clauses(a, instance)? {
                    clauses.extend(
                        self.clauses(b, &Instance { clause, locals: instance.locals.clone() })?,
                    );
                }
            }
            ExprKind::If(test, then, otherwise) => {
                let (cases, are_all) =
                    self.cases(instance, |mover| mover.evaluator.holds(test, Frame::default()));
                for (clause, holds) in are_all.then_some(cases)? {
                    let branch = if holds.ok()? { then } else { otherwise };
                    clauses.extend(
                        self.clauses(
                            branch,
                            &Instance { clause, locals: instance.locals.clone() },
                        )?,
                    );
                }
            }
            ExprKind::Builtin(Builtin::Any, list)
                if let ExprKind::Comprehension(inner) = &list[0].kind =>
            {
                for inside in self.passing(inner, instance)? {
                    clauses.extend(self.clauses(&inner.item, &inside)?);
                }
            }
            ExprKind::Call(function, arguments) if !function.recursive => {
                let (cases, are_all) =
                    self.cases(instance, |mover| mover.evaluator.all(arguments, Frame::default()));
                for (clause, locals) in are_all.then_some(cases)? {
                    clauses.extend(
                        self.clauses(&function.body, &Instance { clause, locals: locals.ok()? })?,
                    );
                }
            }
            _ => {
                let (cases, are_all) = self
                    .cases(instance, |mover| mover.evaluator.holds(condition, Frame::default()));
                for (clause, holds) in are_all.then_some(cases)? {
                    clauses.extend(holds.ok()?.then_some(clause));
                }
            }
        }
        Some(clauses).filter(|clauses| clauses.len() <= MOST_CLAUSES)
    }
}
