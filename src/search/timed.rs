//! An outcome together with the number of moves that it takes, and a table of these.

use super::edge::{Edge, FIRST_NODE, Node, NodeMap};
use crate::rules::Outcome;

const OUTCOMES: [Outcome; 3] = [Outcome::Lose, Outcome::Draw, Outcome::Win];

/// How a game goes for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedOutcome {
    pub outcome: Outcome,
    /// Moves until the end; 0 for a draw.
    pub length: u32,
}

impl TimedOutcome {
    pub fn at_once(outcome: Outcome) -> Self {
        Self { outcome, length: 0 }
    }

    /// The result of the player who has just moved into this one.
    pub fn before(self, keeps_turn: bool) -> Self {
        let outcome = if keeps_turn { self.outcome } else { self.outcome.opposite() };
        Self { outcome, length: if outcome == Outcome::Draw { 0 } else { self.length + 1 } }
    }

    /// Greater for a better result: the winner hurries and the loser stalls.
    pub fn rank(self) -> (Outcome, i64) {
        let length = i64::from(self.length);
        (self.outcome, if self.outcome == Outcome::Win { -length } else { length })
    }
}

pub struct OutcomeTable {
    /// The length, above two bits that hold one more than the outcome.
    packed: NodeMap<u32>,
    /// Without this a length is only that of some winning strategy. It still falls along that
    /// strategy's moves, so a move to the shortest known loss makes progress.
    pub exact_lengths: bool,
}

impl OutcomeTable {
    pub fn new(exact_lengths: bool) -> Self {
        Self { packed: NodeMap::default(), exact_lengths }
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<TimedOutcome> {
        if node < FIRST_NODE {
            return Some(TimedOutcome::at_once(OUTCOMES[node as usize]));
        }
        let packed = self.packed.get(node);
        (packed & 3).checked_sub(1).map(|outcome| TimedOutcome {
            outcome: OUTCOMES[outcome as usize],
            length: packed >> 2,
        })
    }

    pub fn set(&mut self, node: Node, result: TimedOutcome) {
        self.packed.set(node, result.length << 2 | (result.outcome as u32 + 1));
    }

    pub fn after(&self, edge: Edge) -> Option<TimedOutcome> {
        self.get(edge.node()).map(|result| result.before(edge.keeps_turn()))
    }
}
