//! From a formula to its automaton.

use std::sync::Arc;

use dashu_base::Abs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::sorted;
use super::formula::with_stack;
use super::{Assignment, Automaton, Fibres, Formula, Linear, Node, Numeration, Test, Var, atoms};
use crate::budget::{Budget, Ticker};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;

/// A larger constant is spelt out on a track of its own, so that it costs states in proportion
/// to its length and not to its value.
const SMALL_CONSTANT: u8 = 16;
/// A larger one is shared: see [`Decider::share`].
const HUGE_CONSTANT: u32 = 1 << 12;
const SHARED_CONSTANTS: usize = 2;
/// The first track of a shared constant.
const SHARED: u32 = 1 << 30;
/// Variables from here up are the decider's own, and never outlive the step that makes them.
const SCRATCH: u32 = 1 << 31;

pub struct Decider {
    numeration: Numeration,
    ticker: Ticker,
    /// By [`Formula::identity`], which stays unique because the formula is kept.
    built: FxHashMap<usize, (Formula, Arc<Automaton>)>,
    /// The automata of linear tests, over the variables 0, 1, ...
    shapes: FxHashMap<(Linear, Test), Arc<Automaton>>,
    shared: Vec<(Var, Int)>,
    transitions: usize,
    largest: usize,
}

impl Decider {
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        let (built, shapes, shared, transitions, largest) = Default::default();
        Self { numeration, ticker: budget.ticker(), built, shapes, shared, transitions, largest }
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The most states that a formula has needed so far.
    pub fn largest(&self) -> usize {
        self.largest
    }

    /// Gives a large constant a track that all formulas share. Several numbers that are each
    /// compared with a constant of n digits need a power of n states, since each may be at another
    /// place of it. Compared with a track they need few, and the track is filled in last.
    pub fn share(&mut self, constant: &Int) {
        if *constant > Int::from(4 * SMALL_CONSTANT) && self.shared.len() < SHARED_CONSTANTS {
            self.shared.push((Var(SHARED + self.shared.len() as u32), constant.clone()));
        }
    }

    /// Values of the free variables for which the formula holds, if there are any.
    pub fn witness(&mut self, formula: &Formula) -> Result<Option<Assignment>> {
        let mut witness = self.filled_in(formula)?.witness();
        witness.iter_mut().for_each(|values| values.retain(|var, _| var.0 < SHARED));
        Ok(witness)
    }

    /// The formula's solutions. Each of its free variables must be given or open.
    pub fn fibres(&mut self, formula: &Formula, given: &[Var], open: &[Var]) -> Result<Fibres> {
        let automaton = self.filled_in(formula)?;
        let shared = automaton.tracks.iter().filter(|track| track.0 >= SHARED);
        let open: Vec<Var> = open.iter().chain(shared).copied().collect();
        Fibres::new(automaton, given, &open)
    }

    /// The automaton has a track for each free variable that can matter, and no other.
    pub fn automaton(&mut self, formula: &Formula) -> Result<Arc<Automaton>> {
        let automaton = self.filled_in(formula)?;
        self.eliminate(vec![automaton], self.shared.iter().map(|(track, _)| *track).collect())
    }

    fn filled_in(&mut self, formula: &Formula) -> Result<Arc<Automaton>> {
        let mut automaton = self.compile(formula)?;
        for (track, value) in &self.shared {
            if automaton.tracks.contains(track) {
                let spelt = atoms::constant(*track, value, self.numeration, &mut self.ticker)?;
                automaton = automaton.product(&spelt, true, &mut self.ticker)?.into();
            }
        }
        Ok(automaton)
    }

    /// The automaton is right where each shared track holds its constant.
    fn compile(&mut self, formula: &Formula) -> Result<Arc<Automaton>> {
        if let Some((_, known)) = self.built.get(&formula.identity()) {
            return Ok(Arc::clone(known));
        }
        let automaton = with_stack(|| self.build(formula.node()))?;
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
            Node::Division(..) => return Err(Error::out_of_reach("two divisors vary")),
            Node::Not(inner) => self.compile(inner)?.complement(&mut self.ticker)?.into(),
            Node::And(parts) => self.conjunction(parts, &[])?,
            Node::Or(parts) => {
                let parts = parts.iter().map(|part| self.compile(part)).collect::<Result<_>>()?;
                self.combine(parts, false)?
            }
            Node::Exists(vars, body) => match body.node() {
                Node::Or(parts) => {
                    self.compile(&Formula::any(parts.iter().map(|p| p.clone().exists(vars))))?
                }
                _ => self.conjunction(std::slice::from_ref(body), vars)?,
            },
            Node::Substitute(body, forms) => self.substitute(body, forms)?,
        })
    }

    fn constant(&self, truth: bool) -> Arc<Automaton> {
        Automaton::constant(self.numeration, truth).into()
    }

    /// A small positive multiple of the form, with most of its constant put as a shared track.
    fn with_shared(&self, form: &Linear) -> Option<Linear> {
        let rewrite = |((track, value), scale): (&(Var, Int), u8)| {
            let scaled = form * &Int::from(scale);
            let times = floor_div_rem(&(scaled.constant() + (value >> 1)), value).0;
            let rest = scaled + &(Linear::from(*track) - value.clone()) * &times;
            let is_small = |n: &Int| n.abs() <= Int::from(2 * SMALL_CONSTANT);
            (!times.is_zero() && is_small(&times) && is_small(rest.constant())).then_some(rest)
        };
        (1..=4)
            .flat_map(|scale| self.shared.iter().map(move |each| (each, scale)))
            .find_map(rewrite)
    }

    fn linear(&mut self, form: &Linear, test: Test) -> Result<Arc<Automaton>> {
        let size = form.constant().abs();
        let is_large = size > Int::from(SMALL_CONSTANT) && !matches!(test, Test::Multiple(_));
        if size > Int::from(HUGE_CONSTANT) && is_large && self.with_shared(form).is_none() {
            self.share(&size);
        }
        let shared = is_large.then(|| self.with_shared(form)).flatten();
        let form = shared.as_ref().unwrap_or(form);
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
        let mut seen = FxHashSet::default();
        while let Some(part) = pending.pop() {
            self.ticker.tick()?;
            match part.node() {
                _ if !seen.insert(part.identity()) => {}
                Node::And(inner) if !hidden.is_empty() => pending.extend(inner.iter().rev()),
                _ => match self.compile(part)? {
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
        let body = self.compile(body)?;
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
