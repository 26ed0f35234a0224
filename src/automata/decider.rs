//! From a formula to its automaton.

use std::sync::Arc;

use dashu_base::Abs;
use rustc_hash::FxHashMap;

use super::automaton::sorted;
use super::{Assignment, Automaton, Formula, Linear, Node, Numeration, Test, Var, atoms};
use crate::budget::{Budget, Ticker};
use crate::error::{Error, Result};
use crate::exact::Int;

/// A larger constant is spelt out on a track of its own, so that it costs states in proportion
/// to its length and not to its value.
const SMALL_CONSTANT: u8 = 16;
/// Variables from here up are the decider's own, and never outlive the step that makes them.
const SCRATCH: u32 = 1 << 31;

pub struct Decider {
    numeration: Numeration,
    ticker: Ticker,
    /// By [`Formula::identity`], which stays unique because the formula is kept.
    built: FxHashMap<usize, (Formula, Arc<Automaton>)>,
    /// The automata of linear tests, over the variables 0, 1, ...
    shapes: FxHashMap<(Linear, Test), Arc<Automaton>>,
    transitions: usize,
    largest: usize,
}

impl Decider {
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        let (built, shapes) = Default::default();
        Self { numeration, ticker: budget.ticker(), built, shapes, transitions: 0, largest: 0 }
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The most states that a formula has needed so far.
    pub fn largest(&self) -> usize {
        self.largest
    }

    /// Values of the free variables for which the formula holds, if there are any.
    pub fn witness(&mut self, formula: &Formula) -> Result<Option<Assignment>> {
        Ok(self.automaton(formula)?.witness())
    }

    /// The automaton has a track for each free variable that can matter.
    pub fn automaton(&mut self, formula: &Formula) -> Result<Arc<Automaton>> {
        if let Some((_, known)) = self.built.get(&formula.identity()) {
            return Ok(Arc::clone(known));
        }
        let automaton = stacker::maybe_grow(256 << 10, 4 << 20, || self.build(formula.node()))?;
        self.largest = self.largest.max(automaton.states());
        self.transitions += automaton.next.len();
        self.ticker.budget().fits_items::<u32>(self.transitions)?;
        self.built.insert(formula.identity(), (formula.clone(), Arc::clone(&automaton)));
        Ok(automaton)
    }

    fn build(&mut self, node: &Node) -> Result<Arc<Automaton>> {
        let needed = match node {
            Node::Ones(..) => Numeration::BINARY,
            Node::Relation(relation) => relation.numeration(),
            Node::Accepted(automaton) => automaton.numeration,
            _ => self.numeration,
        };
        if needed != self.numeration {
            let message = format!("{needed} cannot be read together with {}", self.numeration);
            return Err(Error::out_of_reach(message));
        }
        Ok(match node {
            Node::Const(truth) => self.constant(*truth),
            Node::Linear(form, test) => self.linear(form, *test)?,
            Node::Ones(form, test) => atoms::ones(form, *test, &mut self.ticker)?.into(),
            Node::Relation(relation) => atoms::relation(*relation, &mut self.ticker)?.into(),
            Node::Accepted(automaton) => Arc::clone(automaton),
            Node::Not(inner) => self.automaton(inner)?.complement(&mut self.ticker)?.into(),
            Node::And(parts) => self.conjunction(parts, &[])?,
            Node::Or(parts) => {
                let parts = parts.iter().map(|part| self.automaton(part)).collect::<Result<_>>()?;
                self.combine(parts, false)?
            }
            Node::Exists(vars, body) => match body.node() {
                Node::Or(parts) => {
                    self.automaton(&Formula::any(parts.iter().map(|p| p.clone().exists(vars))))?
                }
                _ => self.conjunction(std::slice::from_ref(body), vars)?,
            },
            Node::Substitute(body, forms) => self.substitute(body, forms)?,
        })
    }

    fn constant(&self, truth: bool) -> Arc<Automaton> {
        Automaton::constant(self.numeration, truth).into()
    }

    fn linear(&mut self, form: &Linear, test: Test) -> Result<Arc<Automaton>> {
        let renumbered = (0..).map(Var).zip(form.terms().map(|(_, factor)| factor.clone()));
        let key = (Linear::new(renumbered, form.constant().clone()), test);
        if !self.shapes.contains_key(&key) {
            let shape = self.shape(&key.0, test)?;
            self.shapes.insert(key.clone(), shape.into());
        }
        let (mut automaton, vars) = ((*self.shapes[&key]).clone(), Vec::from_iter(form.vars()));
        automaton.tracks.iter_mut().for_each(|track| *track = vars[track.0 as usize]);
        Ok(automaton.into())
    }

    fn shape(&mut self, form: &Linear, test: Test) -> Result<Automaton> {
        let (size, ticker) = (form.constant().abs(), &mut self.ticker);
        if size <= Int::from(SMALL_CONSTANT) || matches!(test, Test::Multiple(_)) {
            return atoms::linear(form, test, self.numeration, ticker);
        }
        let track = Var(SCRATCH);
        let open = form.only(|_| true) + &Linear::from(track) * &form.constant().signum();
        let spelt = atoms::constant(track, &size, self.numeration, ticker)?;
        atoms::linear(&open, test, self.numeration, ticker)?
            .product(&spelt, true, ticker)?
            .project(track, ticker)
    }

    /// That all the parts hold for some values of `hidden`.
    fn conjunction(&mut self, parts: &[Formula], hidden: &[Var]) -> Result<Arc<Automaton>> {
        let (mut pending, mut factors) = (Vec::from_iter(parts.iter().rev()), Vec::new());
        while let Some(part) = pending.pop() {
            self.ticker.tick()?;
            match part.node() {
                Node::And(inner) if !hidden.is_empty() => pending.extend(inner.iter().rev()),
                _ => match self.automaton(part)? {
                    factor if factor.is_empty() => return Ok(factor),
                    factor => factors.push(factor),
                },
            }
        }
        self.eliminate(factors, hidden.to_vec())
    }

    /// Projects each hidden variable out of just the factors that read it, taking first the one
    /// that needs the fewest tracks at once.
    fn eliminate(
        &mut self,
        mut factors: Vec<Arc<Automaton>>,
        mut hidden: Vec<Var>,
    ) -> Result<Arc<Automaton>> {
        let width = |factors: &[Arc<Automaton>], var: Var| {
            let readers = factors.iter().filter(|factor| factor.tracks.contains(&var));
            sorted(readers.flat_map(|factor| factor.tracks.iter().copied())).len()
        };
        while let Some(at) = (0..hidden.len()).min_by_key(|&at| width(&factors, hidden[at])) {
            let var = hidden.remove(at);
            let reads = |factor: &mut Arc<Automaton>| factor.tracks.contains(&var);
            let mut bucket: Vec<_> = factors.extract_if(.., reads).collect();
            // Factors that need no further track only narrow the set.
            let tracks = sorted(bucket.iter().flat_map(|factor| factor.tracks.iter().copied()));
            bucket.extend(factors.extract_if(.., |f| f.tracks.iter().all(|t| tracks.contains(t))));
            factors.push(self.combine(bucket, true)?.project(var, &mut self.ticker)?.into());
        }
        self.combine(factors, true)
    }

    /// The intersection if `both`, and otherwise the union. Narrow parts go first, and in pairs,
    /// so that a long list of parts costs few large products.
    fn combine(&mut self, mut parts: Vec<Arc<Automaton>>, both: bool) -> Result<Arc<Automaton>> {
        loop {
            parts.sort_by_key(|part| std::cmp::Reverse((part.letters, part.states())));
            let Some(first) = parts.pop() else { return Ok(self.constant(both)) };
            self.ticker.spend(parts.len())?;
            let cost = |&at: &usize| {
                let added = first.tracks.iter().filter(|t| !parts[at].tracks.contains(t)).count();
                (parts[at].tracks.len() + added, parts[at].states())
            };
            let Some(at) = (0..parts.len()).min_by_key(cost) else { return Ok(first) };
            parts[at] = first.product(&parts[at], both, &mut self.ticker)?.into();
        }
    }

    fn substitute(&mut self, body: &Formula, forms: &[(Var, Linear)]) -> Result<Arc<Automaton>> {
        let body = self.automaton(body)?;
        let (mut names, mut factors, mut hidden) = (body.tracks.clone(), Vec::new(), Vec::new());
        for ((var, form), scratch) in forms.iter().zip((SCRATCH..).map(Var)) {
            let link = match (body.tracks.iter().position(|track| track == var), form.as_var()) {
                (None, _) => Formula::at_most(0, form.clone()),
                (Some(at), Some(other)) => {
                    names[at] = other;
                    continue;
                }
                (Some(at), None) => {
                    names[at] = scratch;
                    hidden.push(scratch);
                    Formula::equal(scratch, form.clone())
                }
            };
            factors.push(self.build(link.node())?);
        }
        factors.push(body.rename(&names, &mut self.ticker)?.into());
        self.eliminate(factors, hidden)
    }
}
