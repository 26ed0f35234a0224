//! How often each natural number occurs, and how often each is the xor of several of them.
//!
//! The counts are a decision diagram over the binary digits, so a run of 10^18 equal counts is small.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Diagrams, Digit, Operation, deeper};
use super::{Numeration, Var, Weights, Window};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::bit_length;
use crate::exact::modular::{BigRing, Ring};

const VALUE: Var = Var(0);

/// Numbers, each with how often it occurs.
pub type Points = BTreeMap<Int, Int>;

pub struct Distribution {
    /// It is as long as the largest number.
    window: Window,
    counts: Diagram,
}

type Done = FxHashMap<(Diagram, usize), Diagram>;

impl Distribution {
    pub fn new(budget: &Budget) -> Self {
        Self { window: Window::new(Numeration::BINARY, 0, budget), counts: Diagram::ZERO }
    }

    /// No number has more binary digits.
    pub fn length(&self) -> usize {
        self.window.length
    }

    fn weights(&self, diagram: Diagram) -> Weights {
        Weights { diagram, tracks: vec![VALUE] }
    }

    pub fn total(&mut self) -> Result<Int> {
        self.window.count(&self.weights(self.counts))
    }

    /// How many different numbers occur.
    pub fn variety(&mut self) -> Result<Int> {
        let occurs = &mut |count: &Int| Ok(Int::from(!count.is_zero()));
        let set = self.window.diagrams.map(self.counts, occurs, &mut FxHashMap::default())?;
        self.window.count(&self.weights(set))
    }

    pub fn count_of_zero(&self) -> Int {
        let zero = |node, place| self.window.diagrams.child(node, Digit { place, track: VALUE }, 0);
        self.window.weight((0..self.length()).rev().fold(self.counts, zero)).clone()
    }

    /// Shows `visit` each number that occurs, and its count.
    pub fn for_each(&mut self, visit: &mut dyn FnMut(&Int, &Int) -> Result<()>) -> Result<()> {
        let weights = self.weights(self.counts);
        self.window.list(&weights, &mut |tuple, count| visit(&tuple[&VALUE], count).map(|()| true))
    }

    pub fn add_points(&mut self, points: &Points) -> Result<()> {
        let length = points.keys().last().map_or(0, bit_length);
        let counts = self.spell(&Vec::from_iter(points), length)?;
        self.add(counts, length)
    }

    /// The points ascend, and differ only in their last `length` digits.
    fn spell(&mut self, points: &[(&Int, &Int)], length: usize) -> Result<Diagram> {
        let Some((_, count)) = points.first() else { return Ok(Diagram::ZERO) };
        let Some(place) = length.checked_sub(1) else {
            return self.window.diagrams.constant((*count).clone());
        };
        let (low, high) = points.split_at(points.partition_point(|(number, _)| !number.bit(place)));
        let children = [deeper(|| self.spell(low, place))?, deeper(|| self.spell(high, place))?];
        self.window.diagrams.branch(Digit { place, track: VALUE }, &children)
    }

    /// Adds the number on one track of each tuple, as often as its weight says. The window is binary.
    pub fn add_track(&mut self, window: &Window, weights: &Weights, track: Var) -> Result<()> {
        let counts = window.marginal(weights, (track, VALUE), &mut self.window)?;
        self.add(counts.diagram, window.length)
    }

    /// The counts as weights on a track of a binary window that is long enough.
    pub fn on_track(&self, window: &mut Window, track: Var) -> Result<Weights> {
        let counts = self.window.marginal(&self.weights(self.counts), (VALUE, track), window)?;
        let diagram =
            pad(&mut window.diagrams, counts.diagram, track, self.length()..window.length)?;
        Ok(Weights { diagram, ..counts })
    }

    fn add(&mut self, counts: Diagram, length: usize) -> Result<()> {
        let Window { diagrams, length: own, .. } = &mut self.window;
        let old = pad(diagrams, self.counts, VALUE, *own..length)?;
        let new = pad(diagrams, counts, VALUE, length..*own)?;
        *own = length.max(*own);
        self.counts = diagrams.combine(Operation::Add, old, new)?;
        Ok(())
    }

    /// Counts in its place the xor of each sequence of `parts` >= 1 numbers, modulo any number.
    pub fn xor_power(&mut self, parts: &Int, modulus: Option<&Int>, budget: &Budget) -> Result<()> {
        let unhurried = std::mem::replace(&mut self.window.diagrams.ticker, budget.ticker());
        // Unrelated numbers give the transform as many values as they have subsets.
        let variety = self.variety()?;
        let transform_bits = variety.clone().min(self.length().into());
        if parts * Int::from(bit_length(&variety)) < transform_bits {
            self.multiply_out(parts)?;
        } else {
            self.power_of_transform(parts, modulus)?;
        }
        self.window.diagrams.ticker = unhurried;
        Ok(())
    }

    fn multiply_out(&mut self, parts: &Int) -> Result<()> {
        let mut single = Vec::new();
        self.for_each(&mut |number, count| {
            single.push((number.clone(), count.clone()));
            Ok(())
        })?;
        let (mut sums, mut left) = (Points::from([(Int::ZERO, Int::ONE)]), parts.clone());
        while !left.is_zero() {
            for (sum, ways) in std::mem::take(&mut sums) {
                self.window.diagrams.ticker.spend(8 * single.len())?;
                self.window.diagrams.ticker.budget().fits_items::<[Int; 4]>(sums.len())?;
                for (number, count) in &single {
                    *sums.entry(&sum ^ number).or_default() += &ways * count;
                }
            }
            left -= Int::ONE;
        }
        self.counts = Diagram::ZERO;
        self.add_points(&sums)
    }

    /// The Walsh-Hadamard transform turns xor into a product at each point, and done twice it
    /// multiplies by 2^length. So the modulus is widened by that factor, which needs no inverse of 2.
    fn power_of_transform(&mut self, parts: &Int, modulus: Option<&Int>) -> Result<()> {
        let (length, mut ticker) = (self.length(), self.window.diagrams.ticker.clone());
        let (ring, mut done) = (BigRing(modulus.map(|modulus| modulus << length)), Done::default());
        let spectrum = self.transform(self.counts, length, &mut done)?;
        let raise = &mut |base: &Int| power(&ring, base, parts, &mut ticker);
        let powers = self.window.diagrams.map(spectrum, raise, &mut FxHashMap::default())?;
        let scaled = self.transform(powers, length, &mut done)?;
        let unscale = &mut |count: &Int| Ok(ring.reduce(count) >> length);
        self.counts = self.window.diagrams.map(scaled, unscale, &mut FxHashMap::default())?;
        Ok(())
    }

    fn transform(&mut self, counts: Diagram, length: usize, done: &mut Done) -> Result<Diagram> {
        let Some(place) = length.checked_sub(1) else { return Ok(counts) };
        if let Some(&known) = done.get(&(counts, length)) {
            return Ok(known);
        }
        let digit = Digit { place, track: VALUE };
        let [low, high] = [0, 1].map(|value| self.window.diagrams.child(counts, digit, value));
        let low = deeper(|| self.transform(low, place, done))?;
        let high = deeper(|| self.transform(high, place, done))?;
        let diagrams = &mut self.window.diagrams;
        let sum = diagrams.combine(Operation::Add, low, high)?;
        let difference = diagrams.combine(Operation::Subtract, low, high)?;
        let result = diagrams.branch(digit, &[sum, difference])?;
        done.insert((counts, length), result);
        Ok(result)
    }
}

fn power(ring: &BigRing, base: &Int, exponent: &Int, ticker: &mut Ticker) -> Result<Int> {
    (0..bit_length(exponent)).rev().try_fold(Int::ONE, |power, place| {
        ticker.spend(bit_length(&power) / 8)?;
        let square = power.sqr().into();
        Ok(ring.reduce(&if exponent.bit(place) { base * &square } else { square }))
    })
}

/// The function where the track has zeros in these further places, and 0 elsewhere.
fn pad(
    diagrams: &mut Diagrams,
    diagram: Diagram,
    track: Var,
    mut places: std::ops::Range<usize>,
) -> Result<Diagram> {
    places.try_fold(diagram, |below, place| {
        diagrams.branch(Digit { place, track }, &[below, Diagram::ZERO])
    })
}
