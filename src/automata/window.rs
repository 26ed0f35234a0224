//! Counts, sums and lists the solutions of formulas among the numbers of a fixed length.
//!
//! An automaton for `a <= 10**18` must remember how long `a` is, so the product of a few such has
//! millions of states. At one length each has three states in each place, and the product is small.

use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::sorted;
use super::diagram::{Diagram, Diagrams, Digit, Operation, deeper};
use super::{Assignment, Automaton, Decider, Formula, Linear, Node, Numeration, Var};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;

/// A number to which each digit of each track adds its own share.
#[derive(Clone, Debug)]
pub struct DigitSum {
    pub values: Linear,
    /// Here a track stands for the sum of its digits. There is no constant.
    pub ones: Linear,
}

/// All numbers of at most `length` digits.
pub struct Window {
    pub(super) diagrams: Diagrams,
    numeration: Numeration,
    pub(super) length: usize,
    /// By [`Formula::identity`], which stays unique because the formula is kept.
    sets: FxHashMap<usize, (Formula, Diagram)>,
}

/// A weight for each tuple on some tracks, which are all that the diagram reads.
#[derive(Clone, Debug)]
pub struct Weights {
    pub(super) diagram: Diagram,
    pub(super) tracks: Vec<Var>,
}

/// Is shown a tuple and its weight, and says whether to go on.
pub type Visit<'a> = dyn FnMut(&Assignment, &Int) -> Result<bool> + 'a;

impl Weights {
    /// The one tuple on no tracks.
    pub const UNIT: Self = Self { diagram: Diagram::ONE, tracks: Vec::new() };

    pub fn is_empty(&self) -> bool {
        self.diagram == Diagram::ZERO
    }
}

impl Window {
    pub fn new(numeration: Numeration, length: usize, budget: &Budget) -> Self {
        let diagrams = Diagrams::new(numeration.radix(), budget);
        Self { diagrams, numeration, length, sets: FxHashMap::default() }
    }

    /// Another window on the same numbers.
    pub fn twin(&self) -> Self {
        Self::new(self.numeration, self.length, self.diagrams.ticker.budget())
    }

    /// The tuples, made longer by `more` tracks, in which the formula holds. It reads no others.
    pub fn narrow(
        &mut self,
        weights: &Weights,
        more: &[Var],
        formula: &Formula,
        decider: &mut Decider,
    ) -> Result<Weights> {
        let mut diagram = weights.diagram;
        for &track in more.iter().filter(|_| matches!(self.numeration, Numeration::Ostrowski(_))) {
            let (step, ticker) = (|_: &(), _| Some(()), &mut self.diagrams.ticker);
            let numerals =
                Automaton::explore(self.numeration, vec![track], (), step, |_| true, ticker)?;
            let numerals = self.diagrams.unroll(&numerals, self.length)?;
            diagram = self.diagrams.combine(Operation::Multiply, diagram, numerals)?;
        }
        let diagram = self.restrict(diagram, formula, true, decider)?;
        Ok(Weights { diagram, tracks: sorted(weights.tracks.iter().chain(more).copied()) })
    }

    /// The function where the formula has this truth value, and 0 elsewhere.
    fn restrict(
        &mut self,
        diagram: Diagram,
        formula: &Formula,
        truth: bool,
        decider: &mut Decider,
    ) -> Result<Diagram> {
        deeper(|| match (formula.node(), truth) {
            _ if diagram == Diagram::ZERO => Ok(diagram),
            (Node::Not(inner), _) => self.restrict(diagram, inner, !truth, decider),
            (Node::And(parts), true) | (Node::Or(parts), false) => {
                parts.iter().try_fold(diagram, |kept, part| {
                    let set = self.set(part, decider)?;
                    self.keep(kept, set, truth)
                })
            }
            _ => {
                let set = self.set(formula, decider)?;
                self.keep(diagram, set, truth)
            }
        })
    }

    fn keep(&mut self, diagram: Diagram, mut set: Diagram, inside: bool) -> Result<Diagram> {
        if !inside {
            set = self.diagrams.combine(Operation::Subtract, Diagram::ONE, set)?;
        }
        self.diagrams.combine(Operation::Multiply, diagram, set)
    }

    /// Right on all numerals. A quantifier ranges over numbers of any length, so it is left to the
    /// decider.
    fn set(&mut self, formula: &Formula, decider: &mut Decider) -> Result<Diagram> {
        if let Some(&(_, known)) = self.sets.get(&formula.identity()) {
            return Ok(known);
        }
        let set = match formula.node() {
            Node::And(_) | Node::Not(_) => self.restrict(Diagram::ONE, formula, true, decider)?,
            Node::Or(_) => {
                let others = self.restrict(Diagram::ONE, formula, false, decider)?;
                self.keep(Diagram::ONE, others, false)?
            }
            _ => self.diagrams.unroll(&*decider.automaton(formula)?, self.length)?,
        };
        self.sets.insert(formula.identity(), (formula.clone(), set));
        Ok(set)
    }

    /// The digits of the tuples in the order of reading, each with the worth of its place.
    fn digits(&self, weights: &Weights) -> Vec<(Digit, Int)> {
        let mut digits = Vec::new();
        for (place, worth) in self.numeration.places().take(self.length).enumerate() {
            digits.extend(
                weights.tracks.iter().map(|&track| (Digit { place, track }, worth.clone())),
            );
        }
        digits.reverse();
        digits
    }

    /// The sum of the weights.
    pub fn count(&mut self, weights: &Weights) -> Result<Int> {
        Ok(self.moment(weights, &[])?.0)
    }

    /// The sum of the weights, and the same with each times the product of these powers.
    ///
    /// Each node carries, over the prefixes that reach it, the sum of every product of lower powers.
    /// A digit adds a constant to a factor, which changes those sums by the binomial theorem.
    pub fn moment(
        &mut self,
        weights: &Weights,
        powers: &[(DigitSum, usize)],
    ) -> Result<(Int, Int)> {
        let size = powers.iter().map(|(_, exponent)| exponent + 1).product();
        let mut start = vec![Int::ZERO; size];
        start[0] = Int::ONE;
        shift(&mut start, powers, |factor| factor.values.constant().clone());
        let mut layer = FxHashMap::from_iter([(weights.diagram, start)]);
        for (digit, worth) in self.digits(weights) {
            self.diagrams.ticker.budget().fits_items::<[Int; 8]>(layer.len() * size)?;
            let share = |factor: &DigitSum| {
                factor.values.coefficient(digit.track) * &worth
                    + factor.ones.coefficient(digit.track)
            };
            for (node, mut sums) in std::mem::take(&mut layer) {
                self.diagrams.ticker.spend(8 * size)?;
                for value in 0..self.diagrams.radix {
                    if value > 0 {
                        shift(&mut sums, powers, share);
                    }
                    let child = self.diagrams.child(node, digit, value);
                    if child != Diagram::ZERO {
                        let known = layer.entry(child).or_insert_with(|| vec![Int::ZERO; size]);
                        known.iter_mut().zip(&sums).for_each(|(known, sum)| *known += sum);
                    }
                }
            }
        }
        let total =
            |at: usize| layer.iter().map(|(&leaf, sums)| self.weight(leaf) * &sums[at]).sum();
        Ok((total(0), total(size - 1)))
    }

    /// The sum of the weights for each number on the track `kept`. They are in another window, on
    /// the track `renamed`, and have this window's length.
    pub fn marginal(
        &self,
        weights: &Weights,
        (kept, renamed): (Var, Var),
        into: &mut Self,
    ) -> Result<Weights> {
        let (digits, into) = (self.digits(weights), &mut into.diagrams);
        let children = |node, digit| {
            (0..self.diagrams.radix).map(move |value| self.diagrams.child(node, digit, value))
        };
        let mut layers = vec![FxHashSet::from_iter([weights.diagram])];
        for (at, (digit, _)) in digits.iter().enumerate() {
            into.ticker.spend(layers[at].len())?;
            layers.push(layers[at].iter().flat_map(|&node| children(node, *digit)).collect());
        }
        let mut sums = FxHashMap::<Diagram, Diagram>::default();
        for &leaf in &layers[digits.len()] {
            sums.insert(leaf, into.constant(self.weight(leaf).clone())?);
        }
        for (&(digit, _), layer) in digits.iter().zip(&layers).rev() {
            let below = std::mem::take(&mut sums);
            for &node in layer {
                let mut parts = children(node, digit).map(|child| below[&child]);
                let sum = match digit.track == kept {
                    true => into.branch(Digit { track: renamed, ..digit }, &Vec::from_iter(parts)),
                    false => parts.try_fold(Diagram::ZERO, |sum, part| {
                        into.combine(Operation::Add, sum, part)
                    }),
                };
                sums.insert(node, sum?);
            }
        }
        Ok(Weights { diagram: sums[&weights.diagram], tracks: vec![renamed] })
    }

    pub(super) fn weight(&self, leaf: Diagram) -> &Int {
        self.diagrams.leaf(leaf).expect("all digits have been read")
    }

    /// Shows `visit` the tuples whose weight is not 0.
    pub fn list(&mut self, weights: &Weights, visit: &mut Visit<'_>) -> Result<()> {
        let mut tuple = weights.tracks.iter().map(|&track| (track, Int::ZERO)).collect();
        self.descend(weights.diagram, &self.digits(weights), &mut tuple, visit).map(drop)
    }

    fn descend(
        &mut self,
        node: Diagram,
        digits: &[(Digit, Int)],
        tuple: &mut Assignment,
        visit: &mut Visit<'_>,
    ) -> Result<bool> {
        self.diagrams.ticker.tick()?;
        let Some(((digit, worth), rest)) = digits.split_first() else {
            return if node == Diagram::ZERO { Ok(true) } else { visit(tuple, self.weight(node)) };
        };
        for value in 0..self.diagrams.radix {
            let goes_on = match (self.diagrams.child(node, *digit, value), value) {
                (Diagram::ZERO, _) => true,
                (child, 0) => deeper(|| self.descend(child, rest, tuple, visit))?,
                (child, _) => {
                    let share = worth * Int::from(value);
                    *tuple.entry(digit.track).or_default() += &share;
                    let goes_on = deeper(|| self.descend(child, rest, tuple, visit))?;
                    *tuple.entry(digit.track).or_default() -= share;
                    goes_on
                }
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Adds a constant to each factor. `sums` is indexed by the exponents, the first varying fastest.
fn shift(sums: &mut [Int], powers: &[(DigitSum, usize)], added: impl Fn(&DigitSum) -> Int) {
    let mut stride = 1;
    for (factor, exponent) in powers {
        let added = added(factor);
        for round in (0..*exponent).filter(|_| !added.is_zero()) {
            for at in (0..sums.len()).rev().filter(|at| at / stride % (exponent + 1) > round) {
                let carried = &sums[at - stride] * &added;
                sums[at] += carried;
            }
        }
        stride *= exponent + 1;
    }
}
