//! The one way to pick a best move and to list moves, whichever method gives their values.

use rustc_hash::FxHashSet;

use crate::exact::Int;
use crate::rules::{Effect, Move, Outcome, Position};

/// A move in one part of a sum.
#[derive(Clone, Debug, PartialEq)]
pub struct PartMove {
    pub part: usize,
    pub action: Move,
}

impl PartMove {
    /// The parts of the sum after the move. A move that ends the game, or is left to chance, has none.
    pub fn result(&self, parts: &[Position]) -> Option<Vec<Position>> {
        let effect = &self.action.effect;
        let goes_on = matches!(effect, Effect::Go { .. } | Effect::Split(_));
        goes_on.then(|| [&parts[..self.part], effect.pieces(), &parts[self.part + 1..]].concat())
    }
}

/// What makes two moves in one part the same: a split's order, or its having one piece, does not.
pub fn identity(effect: &Effect) -> Effect {
    match effect {
        Effect::Split(pieces) => match &pieces[..] {
            [only] => Effect::Go { to: only.clone(), again: false, score: Int::ZERO },
            _ => {
                let mut pieces = pieces.clone();
                pieces.sort();
                Effect::Split(pieces)
            }
        },
        other => other.clone(),
    }
}

/// A move's outcome for the player who makes it, and then a tie-break. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub Outcome, pub i64);

/// Is shown moves in turn. It keeps the first of the best, and counts and lists the wanted ones.
pub struct MovePicker {
    best: Option<(Rank, PartMove)>,
    seen: FxHashSet<(usize, Effect)>,
    listed: Vec<PartMove>,
    most: usize,
}

impl MovePicker {
    /// It lists at most so many moves.
    pub fn new(most: usize) -> Self {
        Self { best: None, seen: FxHashSet::default(), listed: Vec::new(), most }
    }

    /// Puts a move up for being the best.
    pub fn offer(&mut self, found: &PartMove, rank: Rank) {
        if self.best.as_ref().is_none_or(|(so_far, _)| rank > *so_far) {
            self.best = Some((rank, found.clone()));
        }
    }

    /// Counts a move, unless one with the same result was counted before.
    pub fn list(&mut self, found: PartMove) {
        if self.seen.insert((found.part, identity(&found.action.effect))) && !self.is_full() {
            self.listed.push(found);
        }
    }

    pub fn is_full(&self) -> bool {
        self.listed.len() >= self.most
    }

    pub fn take_best(&mut self) -> Option<PartMove> {
        self.best.take().map(|(_, found)| found)
    }

    /// How many moves were counted, and the first of them.
    pub fn finish(self) -> (usize, Vec<PartMove>) {
        (self.seen.len(), self.listed)
    }
}
