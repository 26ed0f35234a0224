//! The equation that the winning and losing positions of a game satisfy.
//!
//! Each set is given here in terms of the sets one move later. In a game that ends, that has one
//! solution, by induction on the rank. So a claimed set that reproduces itself is the true one.

use rustc_hash::FxHashMap;

use crate::automata::Formula;
use crate::error::{Error, Result};
use crate::prove::symbolic::{Model, Step, Turn};
use crate::rules::{Outcome, Rules};

/// A turn, by its place among the model's turns, and `Win` or `Lose` for its mover.
type Key = (usize, Outcome);

pub struct Outcomes<'a> {
    rules: &'a Rules,
    legal: Formula,
    turns: &'a [Turn],
    /// Each implies legality. `None` while a set is being worked out.
    sets: FxHashMap<Key, Option<Formula>>,
}

impl<'a> Outcomes<'a> {
    pub fn new(model: &Model, rules: &'a Rules, turns: &'a [Turn]) -> Self {
        Self { rules, legal: model.legal.clone(), turns, sets: FxHashMap::default() }
    }

    /// Takes it that the first turn's mover has this outcome on the set.
    pub fn suppose(&mut self, outcome: Outcome, set: &Formula) {
        self.sets.insert((0, outcome), Some(&self.legal & set));
    }

    /// Takes it that the first turn's mover has this outcome exactly on the set.
    pub fn supposing(mut self, outcome: Outcome, set: &Formula) -> Self {
        self.suppose(outcome, set);
        if !self.rules.can_draw() {
            self.suppose(outcome.opposite(), &!set);
        }
        self
    }

    /// A set that nothing is supposed of is defined by its equation, unless that needs itself.
    fn set(&mut self, key: Key) -> Result<Formula> {
        match self.sets.get(&key) {
            Some(Some(known)) => return Ok(known.clone()),
            Some(None) => {
                return Err(Error::out_of_reach(
                    "with `again`, the claim would also have to describe draws or the other player's turns",
                ));
            }
            None => self.sets.insert(key, None),
        };
        let set = self.follows(key)? & &self.legal;
        self.sets.insert(key, Some(set.clone()));
        Ok(set)
    }

    /// The positions to which a move of this turn must lead to have this outcome for its mover.
    pub fn after_move(&mut self, (at, outcome): Key, again: bool) -> Result<Formula> {
        let mover = self.turns[at].mover;
        match self.rules.next_mover(mover, again) == mover {
            true => self.set((at, outcome)),
            false => self.set(((at + 1) % self.turns.len(), outcome.opposite())),
        }
    }

    /// Where the outcome follows from the sets one move later. Larger sets make it no smaller.
    pub fn follows(&mut self, (at, outcome): Key) -> Result<Formula> {
        let (turns, wins) = (self.turns, outcome == Outcome::Win);
        let turn = &turns[at];
        // A win needs a move that wins, and a loss needs there to be no move that fails to lose.
        let telling = turn.some_move(|step| match step {
            Step::End(result, _) => Ok(((*result == outcome) == wins).into()),
            Step::Go { to, again, .. } => {
                let later = self.after_move((at, outcome), *again)?;
                Ok(to.satisfies(&if wins { later } else { &self.legal & !later }))
            }
            Step::Split(_) => Err(Error::out_of_reach(
                "who wins a game that splits follows only from a law of its Grundy values",
            )),
        })?;
        let by_moves = if wins { telling } else { !telling & !turn.is_over() };
        let stuck = &turn.stuck & (self.rules.stuck() == outcome);
        Ok(Formula::any([turn.ended(|result| result == outcome), stuck, by_moves]))
    }
}
