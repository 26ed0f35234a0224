//! Counts and lists the tuples of a set that have given values on some of its tracks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::automaton::{letter_count, views};
use super::{Assignment, Automaton, Var};
use crate::budget::Ticker;
use crate::error::{Error, Result};
use crate::exact::Int;

/// A set whose *given* variables leave finitely many values for its *open* ones.
pub struct Fibres {
    automaton: Arc<Automaton>,
    given: Vec<Var>,
    open: Vec<Var>,
    /// For each letter over the open variables, what it adds to a letter of the automaton.
    open_letters: Vec<usize>,
    dead: Option<u32>,
    /// How many more digits than the given numbers the open ones can have.
    margin: usize,
}

/// The tuples for one choice of the given values: the paths through layers of states.
pub struct Fibre<'a> {
    fibres: &'a Fibres,
    /// The given values' part of each letter.
    word: Vec<usize>,
    /// For each state after so many letters, the number of ways on to acceptance.
    ways: Vec<FxHashMap<u32, Int>>,
}

impl Fibres {
    /// The automaton must read only given and open variables.
    pub fn new(automaton: Arc<Automaton>, given: &[Var], open: &[Var]) -> Result<Self> {
        let Automaton { numeration, ref tracks, .. } = *automaton;
        debug_assert!(tracks.iter().all(|track| given.contains(track) || open.contains(track)));
        let endless = || Error::out_of_reach("there are infinitely many");
        if !automaton.is_empty() && !open.iter().all(|var| tracks.contains(var)) {
            return Err(endless());
        }
        letter_count(numeration, open.len())?;
        let mut fibres = Self {
            given: given.to_vec(),
            open: open.to_vec(),
            open_letters: views(numeration, open, tracks),
            dead: automaton.sink(false),
            margin: 0,
            automaton,
        };
        fibres.margin = fibres.longest_head().ok_or_else(endless)?;
        Ok(fibres)
    }

    /// The most letters that a tuple can have while its given tracks are still zero.
    /// A path of more letters than there are states has a cycle.
    fn longest_head(&self) -> Option<usize> {
        let mut states = self.successors([0], 0, 1);
        (0..=self.automaton.states()).find(|_| {
            let reached = std::mem::take(&mut states);
            states = self.successors(reached.iter().copied(), 0, 0);
            reached.is_empty()
        })
    }

    /// The live states after one letter with this given part, skipping the first open parts.
    fn successors(
        &self,
        from: impl IntoIterator<Item = u32>,
        given: usize,
        skip: usize,
    ) -> Vec<u32> {
        let targets = from.into_iter().flat_map(|state| self.targets(state, given).skip(skip));
        let mut live: Vec<u32> = targets.filter(|&target| Some(target) != self.dead).collect();
        live.sort_unstable();
        live.dedup();
        live
    }

    /// Where each open letter leads.
    fn targets(&self, state: u32, given: usize) -> impl Iterator<Item = u32> {
        self.open_letters.iter().map(move |open| self.automaton.step(state, given + open))
    }

    /// Takes time in proportion to the number of digits.
    pub fn over(&self, values: &Assignment, ticker: &mut Ticker) -> Result<Fibre<'_>> {
        let zero = Int::ZERO;
        let numbers =
            self.automaton.tracks.iter().map(|track| {
                values.get(track).filter(|_| self.given.contains(track)).unwrap_or(&zero)
            });
        let word = [vec![0; self.margin], self.automaton.numeration.word(numbers)].concat();
        let (mut layers, mut held) = (vec![vec![0]], 0);
        for (at, &letter) in word.iter().enumerate() {
            held += layers[at].len();
            ticker.budget().fits_items::<[Int; 8]>(held)?;
            ticker.spend(layers[at].len() * self.open_letters.len())?;
            layers.push(self.successors(layers[at].iter().copied(), letter, 0));
        }
        let mut ways = vec![FxHashMap::<u32, Int>::default(); layers.len()];
        for (at, layer) in layers.iter().enumerate().rev() {
            ticker.spend(layer.len() * self.open_letters.len())?;
            for &state in layer {
                let count = match word.get(at) {
                    Some(&given) => {
                        self.targets(state, given).filter_map(|to| ways[at + 1].get(&to)).sum()
                    }
                    None => Int::from(self.automaton.accepts(state)),
                };
                if !count.is_zero() {
                    ways[at].insert(state, count);
                }
            }
        }
        Ok(Fibre { fibres: self, word, ways })
    }
}

impl Fibre<'_> {
    pub fn count(&self) -> Int {
        self.ways[0].get(&0).cloned().unwrap_or_default()
    }

    /// The open letters that lead on to acceptance, each with its target and number of ways.
    fn edges(&self, at: usize, state: u32) -> impl Iterator<Item = (usize, u32, &Int)> {
        let targets = self.fibres.targets(state, self.word[at]).enumerate();
        targets.filter_map(move |(letter, to)| Some((letter, to, self.ways[at + 1].get(&to)?)))
    }

    /// The values of the open variables in the tuple of this rank, in the order of their words.
    pub fn tuple(&self, rank: usize) -> Option<Assignment> {
        let mut rank = Some(Int::from(rank)).filter(|rank| *rank < self.count())?;
        let (mut state, mut word) = (0, Vec::new());
        for at in 0..self.word.len() {
            let (letter, target, ways) = self.edges(at, state).find(|&(_, _, ways)| {
                rank -= ways;
                rank < Int::ZERO
            })?;
            rank += ways;
            state = target;
            word.push(letter);
        }
        let Fibres { automaton, open, .. } = self.fibres;
        Some(open.iter().copied().zip(automaton.numeration.numbers(&word, open.len())).collect())
    }
}
