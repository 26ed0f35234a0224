//! Decision diagrams: integer functions of numbers that have a fixed count of digits.

use rustc_hash::FxHashMap;

use super::{Automaton, Var};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::bit_length;

/// What a node costs in the list, in the map, and in the results that lead to it.
const NODE_BYTES: u64 = 200;

/// One digit of one number. A diagram reads the greater digit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit {
    pub place: usize,
    pub track: Var,
}

/// A function in some [`Diagrams`]. Equal functions are equal here. A set is 1 on its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

impl Diagram {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Leaf(Int),
    /// The function for each value of the digit. They are not all the same.
    Branch(Digit, Box<[Diagram]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
}

/// The store in which diagrams share their nodes.
pub struct Diagrams {
    pub(super) radix: usize,
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, Diagram>,
    results: FxHashMap<(Operation, Diagram, Diagram), Diagram>,
    bytes: u64,
    pub(super) ticker: Ticker,
}

/// A step of a recursion that is as deep as the numbers are long.
pub(super) fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}

impl Diagrams {
    pub fn new(radix: usize, budget: &Budget) -> Self {
        let nodes = vec![Node::Leaf(Int::ZERO), Node::Leaf(Int::ONE)];
        let numbers = nodes.iter().cloned().zip([Diagram::ZERO, Diagram::ONE]).collect();
        let results = FxHashMap::default();
        Self { radix, nodes, numbers, results, bytes: 0, ticker: budget.ticker() }
    }

    fn store(&mut self, node: Node, extra_bytes: usize) -> Result<Diagram> {
        self.ticker.spend(4 + extra_bytes)?;
        if let Some(&known) = self.numbers.get(&node) {
            return Ok(known);
        }
        self.bytes += NODE_BYTES + extra_bytes as u64;
        let number = u32::try_from(self.nodes.len());
        self.ticker.budget().fits(if number.is_ok() { self.bytes } else { u64::MAX })?;
        let diagram = Diagram(number.unwrap_or_default());
        self.nodes.push(node.clone());
        self.numbers.insert(node, diagram);
        Ok(diagram)
    }

    pub fn constant(&mut self, value: Int) -> Result<Diagram> {
        let bytes = bit_length(&value) / 4;
        self.store(Node::Leaf(value), bytes)
    }

    /// The children must read only lesser digits.
    pub(super) fn branch(&mut self, digit: Digit, children: &[Diagram]) -> Result<Diagram> {
        if children.iter().all(|&child| child == children[0]) {
            return Ok(children[0]);
        }
        self.store(Node::Branch(digit, children.into()), 0)
    }

    /// The function's value, if it reads no digit.
    pub(super) fn leaf(&self, diagram: Diagram) -> Option<&Int> {
        match &self.nodes[diagram.0 as usize] {
            Node::Leaf(value) => Some(value),
            Node::Branch(..) => None,
        }
    }

    fn first_digit(&self, diagram: Diagram) -> Option<Digit> {
        match self.nodes[diagram.0 as usize] {
            Node::Leaf(_) => None,
            Node::Branch(digit, _) => Some(digit),
        }
    }

    /// What is left of the function once the digit has this value. It reads no greater digit.
    pub(super) fn child(&self, diagram: Diagram, digit: Digit, value: usize) -> Diagram {
        debug_assert!(self.first_digit(diagram) <= Some(digit));
        match &self.nodes[diagram.0 as usize] {
            Node::Branch(first, children) if *first == digit => children[value],
            _ => diagram,
        }
    }

    /// The operation at each point, in time at most the product of the two sizes (Bryant).
    pub fn combine(&mut self, operation: Operation, a: Diagram, b: Diagram) -> Result<Diagram> {
        use Operation::{Add, Multiply, Subtract};
        match (operation, a, b) {
            (Multiply, Diagram::ZERO, _) | (Multiply, _, Diagram::ZERO) => {
                return Ok(Diagram::ZERO);
            }
            (Multiply, Diagram::ONE, other)
            | (Multiply, other, Diagram::ONE)
            | (Add, Diagram::ZERO, other)
            | (Add | Subtract, other, Diagram::ZERO) => return Ok(other),
            _ => {}
        }
        if let (Some(a), Some(b)) = (self.leaf(a), self.leaf(b)) {
            return self.constant(match operation {
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
            });
        }
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return Ok(known);
        }
        self.ticker.spend(4)?;
        let digit = self.first_digit(a).max(self.first_digit(b)).expect("one of them branches");
        let children = (0..self.radix).map(|value| {
            let (a, b) = (self.child(a, digit, value), self.child(b, digit, value));
            deeper(|| self.combine(operation, a, b))
        });
        let children = children.collect::<Result<Vec<_>>>()?;
        let result = self.branch(digit, &children)?;
        self.results.insert((operation, a, b), result);
        Ok(result)
    }

    /// The function with each of its values changed.
    pub(super) fn map(
        &mut self,
        diagram: Diagram,
        change: &mut dyn FnMut(&Int) -> Result<Int>,
        done: &mut FxHashMap<Diagram, Diagram>,
    ) -> Result<Diagram> {
        if let Some(&known) = done.get(&diagram) {
            return Ok(known);
        }
        let result = match self.nodes[diagram.0 as usize].clone() {
            Node::Leaf(value) => self.constant(change(&value)?)?,
            Node::Branch(digit, mut children) => {
                for child in &mut children {
                    *child = deeper(|| self.map(*child, change, done))?;
                }
                self.branch(digit, &children)?
            }
        };
        done.insert(diagram, result);
        Ok(result)
    }

    /// The set of the words of this length that the automaton accepts.
    pub(super) fn unroll(&mut self, automaton: &Automaton, length: usize) -> Result<Diagram> {
        let (mut layers, mut held) = (vec![vec![0]], 0);
        let mut seen_at = vec![usize::MAX; automaton.states()];
        for at in 0..length {
            held += layers[at].len();
            self.ticker.budget().fits_items::<u32>(held)?;
            self.ticker.spend(layers[at].len() * automaton.letters)?;
            let targets = layers[at].iter().flat_map(|&state| automaton.row(state)).copied();
            let is_new = |&to: &u32| std::mem::replace(&mut seen_at[to as usize], at) != at;
            let next = targets.filter(is_new).collect();
            layers.push(next);
        }
        let verdict = |&accepts: &bool| if accepts { Diagram::ONE } else { Diagram::ZERO };
        let mut below: Vec<Diagram> = automaton.accepting.iter().map(verdict).collect();
        let (mut above, mut row) = (below.clone(), Vec::new());
        for (place, layer) in layers[..length].iter().rev().enumerate() {
            self.ticker.spend(layer.len() * automaton.letters)?;
            for &state in layer {
                row.clear();
                row.extend(automaton.row(state).iter().map(|&to| below[to as usize]));
                for &track in &automaton.tracks {
                    let groups = row.len() / self.radix;
                    for group in 0..groups {
                        let children = &row[group * self.radix..][..self.radix];
                        row[group] = self.branch(Digit { place, track }, children)?;
                    }
                    row.truncate(groups);
                }
                above[state as usize] = row[0];
            }
            std::mem::swap(&mut above, &mut below);
        }
        Ok(below[0])
    }
}
