//! Moves that subtract the same vectors from every position of a box: fixed steps and rays.
//!
//! Each value that a line's loops can take gives one vector. It is a step if, wherever its target
//! is in the box, the ranges of the terms show that the loops offer it and the guard passes.

use rustc_hash::FxHashSet;

use super::game::Game;
use super::line::{Effect, Line};
use super::node::{Node, Term};
use super::operator::Binary;
use super::terms::Terms;
use crate::budget::Ticker;
use crate::exact::integer::is_negative;
use crate::exact::{Int, Interval};
use crate::rules::CompareOp;

/// Values of loop variables that recognising one game may try.
const BINDINGS: usize = 1 << 22;
/// A shorter progression stays a few steps.
const SHORTEST_RAY: usize = 8;
/// How many of the next larger steps are tried as a ray's second.
const NEIGHBOURS: usize = 32;
/// After this many steps in a row that start no ray, the rest are not tried.
const PATIENCE: usize = 64;

/// All moves within a box. Vectors are not zero, have no negative entry, and fit the box.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    pub single: Vec<Vec<usize>>,
    pub rays: Vec<Ray>,
}

/// The steps `first + t * direction` for all t from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ray {
    pub first: Vec<usize>,
    pub direction: Vec<usize>,
}

impl Steps {
    /// The moves of a game on a finite box that starts at the game's lower bounds.
    pub fn of(game: &Game, ticker: &mut Ticker) -> Option<Self> {
        let mut sides = Vec::new();
        for (&axis, bound) in game.axes.iter().zip(&game.bounds) {
            let range = game.terms.range(axis);
            sides.push(range.count().filter(|_| range.low() == bound.low())?);
        }
        let mut terms = game.terms.clone();
        let lines: Option<Vec<_>> =
            game.lines.iter().map(|line| Relative::of(line, &game.axes, &mut terms)).collect();
        let mut listing = Listing {
            terms: &terms,
            axes: &game.axes,
            ranges: terms.ranges(),
            steps: Vec::new(),
            tries: BINDINGS,
            ticker,
        };
        for line in lines? {
            listing.bind(&line, &line.loops)?;
        }
        Some(Self::gather(listing.steps, &sides))
    }

    /// Finds the rays among the steps.
    fn gather(mut steps: Vec<Vec<usize>>, sides: &[usize]) -> Self {
        steps.sort_unstable_by(|a, b| (a.iter().sum::<usize>(), a).cmp(&(b.iter().sum(), b)));
        steps.dedup();
        let all: FxHashSet<&[usize]> = steps.iter().map(|step| &step[..]).collect();
        let mut covered: FxHashSet<&[usize]> = FxHashSet::default();
        let mut found = Self::default();
        let mut misses = 0;
        for (at, first) in steps.iter().enumerate() {
            if covered.contains(&first[..]) {
                continue;
            }
            let gaps = steps[at + 1..].iter().take(NEIGHBOURS).filter_map(|second| {
                second.iter().zip(first).map(|(b, a)| b.checked_sub(*a)).collect()
            });
            let directions = [first.clone()].into_iter().chain(gaps);
            let rays = directions.take_while(|_| misses < PATIENCE).filter_map(|direction| {
                let ray = Ray { first: first.clone(), direction };
                let length = Some(ray.length(sides)).filter(|&length| length >= SHORTEST_RAY)?;
                // From the far end, where a progression that is no ray soon shows it.
                let members = (0..length).rev().map(|t| all.get(&ray.step(t)[..]).copied());
                let fresh = !covered.contains(&ray.step(1)[..]);
                Some((fresh.then(|| members.collect::<Option<Vec<_>>>())??, ray))
            });
            if let Some((members, ray)) = { rays }.next() {
                covered.extend(members);
                found.rays.push(ray);
                misses = 0;
            } else {
                found.single.push(first.clone());
                misses += 1;
            }
        }
        found
    }
}

impl Ray {
    pub fn step(&self, t: usize) -> Vec<usize> {
        self.first.iter().zip(&self.direction).map(|(first, each)| first + t * each).collect()
    }

    /// How many of its steps fit a box with these sides.
    pub fn length(&self, sides: &[usize]) -> usize {
        let axes = self.first.iter().zip(&self.direction).zip(sides);
        let limits = axes.filter_map(|((first, each), side)| (side - 1 - first).checked_div(*each));
        limits.min().unwrap_or(0) + 1
    }
}

/// A line as the vector that it subtracts, and the condition under which it does.
struct Relative {
    loops: Vec<Term>,
    step: Vec<Term>,
    offered: Term,
    /// What `step` and `offered` are made of, without axes and loop variables.
    step_terms: Vec<Term>,
    offered_terms: Vec<Term>,
    /// The same for the ends of each loop.
    end_terms: Vec<Vec<Term>>,
}

impl Relative {
    fn of(line: &Line, axes: &[Term], terms: &mut Terms) -> Option<Self> {
        let [to] = line.effect.parts() else { return None };
        if matches!(line.effect, Effect::Go { again: true, .. }) {
            return None;
        }
        let step: Vec<_> = axes.iter().zip(to).map(|(&from, &to)| terms.minus(from, to)).collect();
        let (mut offered, mut ends) = (line.guard, Vec::new());
        for &variable in &line.loops {
            let Node::Loop { low, high, .. } = terms[variable] else { return None };
            ends.push([low, high]);
            for gap in [terms.minus(variable, low), terms.minus(high, variable)] {
                let inside = non_negative_by_cases(terms, gap, 4);
                offered = terms.and(offered, inside);
            }
        }
        let computed = |roots: &[Term]| {
            let mut needed = terms.needed_by(roots.iter().copied());
            needed.retain(|&term| !matches!(terms[term], Node::Input(_) | Node::Loop { .. }));
            needed
        };
        let (step_terms, offered_terms) = (computed(&step), computed(&[offered]));
        let end_terms = ends.iter().map(|ends| computed(ends)).collect();
        Some(Self {
            loops: line.loops.clone(),
            step,
            offered,
            step_terms,
            offered_terms,
            end_terms,
        })
    }
}

/// `gap >= 0` with minima taken apart, so that the position can cancel in each case.
fn non_negative_by_cases(terms: &mut Terms, gap: Term, depth: usize) -> Term {
    for (term, factor) in terms.as_sum(gap).multiples {
        let least = if is_negative(&factor) { Binary::Max } else { Binary::Min };
        if let Node::Binary(operator, a, b) = terms[term]
            && operator == least
            && depth > 0
        {
            let cases = [a, b].map(|case| {
                let gap =
                    terms.combine(0, [(gap, Int::ONE), (term, -&factor), (case, factor.clone())]);
                non_negative_by_cases(terms, gap, depth - 1)
            });
            return terms.all(cases);
        }
    }
    terms.compare(CompareOp::Ge, gap, Term::ZERO)
}

struct Listing<'a> {
    terms: &'a Terms,
    axes: &'a [Term],
    /// The terms' ranges, with the loop variables bound and the axes narrowed.
    ranges: Vec<Interval>,
    steps: Vec<Vec<usize>>,
    tries: usize,
    ticker: &'a mut Ticker,
}

impl Listing<'_> {
    fn bind(&mut self, line: &Relative, loops: &[Term]) -> Option<()> {
        let Some((&variable, inner)) = loops.split_first() else { return self.add_step(line) };
        let Node::Loop { low, high, .. } = self.terms[variable] else { return None };
        // The outer loops' values may leave an inner loop only a few of its own.
        self.reset_axes();
        self.evaluate(&line.end_terms[line.loops.len() - loops.len()]);
        let ends = self.ranges[low.index()].upwards().meet(&self.ranges[high.index()].downwards());
        let Some(range) = ends.and_then(|ends| ends.meet(self.terms.range(variable))) else {
            return Some(());
        };
        self.tries = self.tries.checked_sub(range.count()?)?;
        let (low, high) = range.words()?;
        for value in low..=high {
            self.ranges[variable.index()] = Interval::point(value);
            self.bind(line, inner)?;
        }
        Some(())
    }

    fn reset_axes(&mut self) {
        for axis in self.axes {
            self.ranges[axis.index()] = self.terms.range(*axis).clone();
        }
    }

    fn evaluate(&mut self, terms: &[Term]) {
        for &term in terms {
            self.ranges[term.index()] =
                self.terms[term].range(|operand| &self.ranges[operand.index()]);
        }
    }

    /// Fails unless the present binding is a move everywhere in the box or nowhere.
    fn add_step(&mut self, line: &Relative) -> Option<()> {
        self.ticker.spend(16).ok()?;
        self.reset_axes();
        self.evaluate(&line.step_terms);
        let step: Vec<Interval> =
            line.step.iter().map(|entry| self.ranges[entry.index()].clone()).collect();
        for (axis, entry) in self.axes.iter().zip(&step) {
            // The positions from which the step stays in the box.
            let all = &mut self.ranges[axis.index()];
            let Some(sources) = all.plus(entry).upwards().meet(all) else { return Some(()) };
            *all = sources;
        }
        self.evaluate(&line.offered_terms);
        if self.ranges[line.offered.index()].single()?.is_one() {
            let entries = step.iter().map(|entry| entry.single()?.try_into().ok());
            let step: Vec<usize> = entries.collect::<Option<_>>()?;
            step.iter().any(|&entry| entry > 0).then(|| self.steps.push(step))?;
        }
        Some(())
    }
}
