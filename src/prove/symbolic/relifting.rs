//! Lifting once more, for `n % (a + b) / a`.
//!
//! After lifting by D, a formula is linear but for its divisions by a second divisor E. Those
//! divide only numbers that are at most a multiple of D. So each track of that size is written
//! E·q + r in turn, by rewriting the finished formula.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, CASES, Ceiling, Kind, Number, refuse};
use crate::automata::{Assignment, Decider, Formula, Linear, Node, Var, with_stack};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;

/// A rewritten formula, and the lifted variables that are free in the original.
type Rewritten = (Formula, BTreeSet<Var>);

/// What has been rewritten, by [`Formula::identity`], which stays unique because the original is kept.
#[derive(Default)]
pub struct Relifting(FxHashMap<usize, (Formula, Rewritten)>);

/// The track that stands for a variable, or for its remainder if it is lifted.
fn low(var: Var) -> Var {
    Var(2 * var.0)
}

fn high(var: Var) -> Var {
    Var(2 * var.0 + 1)
}

struct Rewriter<'a> {
    done: &'a mut Relifting,
    /// It lifts by E.
    algebra: Algebra,
    is_lifted: Vec<bool>,
}

impl Relifting {
    /// [`Decider::witness`] for a formula over the tracks of `first`, whose second divisor this is.
    pub(super) fn witness(
        &mut self,
        formula: &Formula,
        (first, second): (&Algebra, &Linear),
        decider: &mut Decider,
        budget: &Budget,
    ) -> Result<Option<Assignment>> {
        let divisor = Linear::new(
            second.terms().map(|(var, factor)| (low(var), factor.clone())),
            second.constant().clone(),
        );
        let mut algebra = Algebra::new(2 * first.kinds.len(), Some(divisor), false, budget);
        let vars = || (0..first.kinds.len() as u32).map(Var);
        let remainder = Kind::AtMost(Ceiling { divisors: Int::ONE, constant: Int::NEG_ONE });
        let mut is_lifted = vec![false; first.kinds.len()];
        for var in vars().filter(|&var| second.coefficient(var).is_zero()) {
            algebra.kinds[low(var).0 as usize] = match first.kind(var) {
                Kind::AtMost(ceiling) if !ceiling.divisors.is_zero() => {
                    is_lifted[var.0 as usize] = true;
                    remainder.clone()
                }
                Kind::SecondRemainder => remainder.clone(),
                Kind::AtMost(ceiling) => Kind::AtMost(ceiling.clone()),
                Kind::Unbounded | Kind::Count { .. } => Kind::Unbounded,
            };
        }
        let mut rewriter = Rewriter { done: self, algebra, is_lifted };
        let (formula, free) = rewriter.rewrite(formula)?;
        let found = decider.witness(&(formula & rewriter.are_remainders(&free)))?;
        let value =
            |var: Var, at: &Assignment| rewriter.algebra.value(&rewriter.number(&var.into()), at);
        let is_read =
            |var: Var, at: &Assignment| at.contains_key(&low(var)) || at.contains_key(&high(var));
        Ok(found.map(|at| {
            vars().filter(|&var| is_read(var, &at)).map(|var| (var, value(var, &at))).collect()
        }))
    }
}

impl Rewriter<'_> {
    fn lifted(&self, vars: impl Iterator<Item = Var>) -> BTreeSet<Var> {
        vars.filter(|var| self.is_lifted[var.0 as usize]).collect()
    }

    fn number(&self, form: &Linear) -> Number {
        let renamed = |name: fn(Var) -> Var, form: &Linear| {
            Linear::new(
                form.terms().map(|(var, n)| (name(var), n.clone())),
                form.constant().clone(),
            )
        };
        let quotients = renamed(high, &form.only(|var| self.is_lifted[var.0 as usize]));
        self.algebra.lifted(&quotients, renamed(low, form))
    }

    fn are_remainders(&self, lifted: &BTreeSet<Var>) -> Formula {
        let top = self.algebra.divisors(&Int::ONE) - 1;
        Formula::all(lifted.iter().map(|&var| Formula::at_most(low(var), top.clone())))
    }

    /// The quotient and the remainder of the form by E, with the guard of each case.
    fn divided(&self, form: &Linear) -> Result<Vec<(Formula, Linear, Linear)>> {
        let cases = self.algebra.unlift(&self.number(form));
        cases.map_or_else(|| refuse("it mixes numbers that were divided by different divisors"), Ok)
    }

    fn rewrite(&mut self, formula: &Formula) -> Result<Rewritten> {
        if let Some((_, known)) = self.done.0.get(&formula.identity()) {
            return Ok(known.clone());
        }
        let rewritten = with_stack(|| self.node(formula.node()))?;
        self.done.0.insert(formula.identity(), (formula.clone(), rewritten.clone()));
        Ok(rewritten)
    }

    fn node(&mut self, node: &Node) -> Result<Rewritten> {
        Ok(match node {
            Node::Const(truth) => ((*truth).into(), BTreeSet::new()),
            Node::Linear(form, test) => {
                (self.algebra.test(&self.number(form), *test)?, self.lifted(form.vars()))
            }
            Node::Division(form, [quotient, rest]) => {
                let case = |(guard, by, left): (Formula, Linear, Linear)| {
                    guard & Formula::equal(low(*quotient), by) & Formula::equal(low(*rest), left)
                };
                (Formula::any(self.divided(form)?.into_iter().map(case)), self.lifted(form.vars()))
            }
            Node::Not(inner) => self.rewrite(inner).map(|(inner, free)| (!inner, free))?,
            Node::And(parts) | Node::Or(parts) => {
                let parts =
                    parts.iter().map(|part| self.rewrite(part)).collect::<Result<Vec<_>>>()?;
                let (parts, free): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
                let join = if matches!(node, Node::And(_)) { Formula::all } else { Formula::any };
                (join(parts), free.into_iter().flatten().collect())
            }
            Node::Exists(vars, body) => {
                let ((body, free), bound) =
                    (self.rewrite(body)?, self.lifted(vars.iter().copied()));
                let tracks =
                    vars.iter().map(|&var| low(var)).chain(bound.iter().map(|&var| high(var)));
                (
                    (body & self.are_remainders(&bound)).exists(&Vec::from_iter(tracks)),
                    &free - &bound,
                )
            }
            Node::Substitute(body, forms) => self.substitute(body, forms)?,
            Node::Ones(..) | Node::Relation(_) | Node::Accepted(_) => {
                return refuse("it reads digits beside two divisors");
            }
        })
    }

    fn substitute(&mut self, body: &Formula, forms: &[(Var, Linear)]) -> Result<Rewritten> {
        let (body, free) = self.rewrite(body)?;
        let mut free = &free - &BTreeSet::from_iter(forms.iter().map(|(var, _)| *var));
        let mut ways = vec![(Formula::from(true), Vec::new())];
        for (var, form) in forms {
            free.extend(self.lifted(form.vars()));
            let spellings =
                match (self.is_lifted[var.0 as usize], self.algebra.linear(&self.number(form))) {
                    (true, _) => {
                        let spell =
                            |(guard, by, left)| (guard, vec![(high(*var), by), (low(*var), left)]);
                        self.divided(form)?.into_iter().map(spell).collect()
                    }
                    (false, Some(form)) => vec![(true.into(), vec![(low(*var), form)])],
                    (false, None) => {
                        return refuse("it mixes numbers that were divided by different divisors");
                    }
                };
            let longer = ways.iter().flat_map(|(known, earlier)| {
                spellings
                    .iter()
                    .map(move |(guard, more)| (known & guard, [&earlier[..], more].concat()))
            });
            ways = longer.collect();
            if ways.len() > CASES {
                return refuse("it has too many cases");
            }
        }
        let cases = ways.into_iter().map(|(guard, forms)| guard & body.substitute(forms));
        Ok((Formula::any(cases), free))
    }
}
