//! Automata that give a number for each tuple.

use std::sync::Arc;

use super::minimise::minimise;
use super::{Automaton, Formula, Node, Numeration, Var};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;

/// Reads natural numbers side by side, most significant digit first, from state 0.
/// Leading zeros make no difference to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    numeration: Numeration,
    inputs: usize,
    next: Vec<u32>,
    outputs: Vec<u32>,
}

impl Machine {
    /// The least machine with the outputs of this one. `next` is as in [`Self::transitions`].
    pub(crate) fn new(
        numeration: Numeration,
        inputs: usize,
        next: &[u32],
        outputs: &[u32],
        budget: &Budget,
    ) -> Result<Self> {
        assert_eq!(next[0], 0, "leading zeros leave the start alone");
        let (next, outputs) = minimise(next, outputs, &mut budget.ticker())?;
        Ok(Self { numeration, inputs, next, outputs })
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// For each state, the next state on each letter: see [`Numeration::column`].
    pub fn transitions(&self) -> impl Iterator<Item = &[u32]> {
        self.next.chunks(self.letters())
    }

    /// The result in each state.
    pub fn outputs(&self) -> &[u32] {
        &self.outputs
    }

    fn letters(&self) -> usize {
        self.next.len() / self.outputs.len()
    }

    pub fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters() + letter]
    }

    /// The result for natural numbers.
    pub fn value(&self, inputs: &[Int]) -> u32 {
        let word = self.numeration.word(inputs).into_iter();
        self.outputs[word.fold(0, |state, letter| self.step(state, letter)) as usize]
    }

    /// That the result for the variables 0, 1, ... is `output`.
    pub(crate) fn gives(&self, output: u32, budget: &Budget) -> Result<Formula> {
        let tracks = (0..).map(Var).take(self.inputs).collect();
        let step = |&state: &u32, letter| Some(self.step(state, letter));
        let accepts = |&state: &u32| self.outputs[state as usize] == output;
        let automaton =
            Automaton::explore(self.numeration, tracks, 0, step, accepts, &mut budget.ticker())?;
        Ok(Node::Accepted(Arc::new(automaton)).into())
    }
}
