//! Who wins, and in how many moves, in any game without chance.
//!
//! A depth-first descent answers when there are no cycles. A cycle hands the question to retrograde
//! analysis. A game with infinitely many positions drives the descent ever deeper (König's lemma),
//! so each time its depth doubles, the retrograde analysis gets a share of the work too.

use super::descent::{Descent, Induction, Stop};
use super::edge::{Edge, FIRST_NODE, Graph, Node, NodeMap};
use super::retrograde::Retrograde;
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::Outcome;

const OUTCOMES: [Outcome; 3] = [Outcome::Lose, Outcome::Draw, Outcome::Win];
const FIRST_DEPTH: usize = 256;

/// How a game goes for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate {
    pub outcome: Outcome,
    /// Moves until the end; 0 for a draw.
    pub length: u32,
}

impl Fate {
    pub fn at_once(outcome: Outcome) -> Self {
        Self { outcome, length: 0 }
    }

    /// The fate of the player who has just moved into this one.
    pub fn before(self, keeps_turn: bool) -> Self {
        let outcome = if keeps_turn { self.outcome } else { self.outcome.opposite() };
        Self { outcome, length: if outcome == Outcome::Draw { 0 } else { self.length + 1 } }
    }

    /// Greater for a better fate: the winner hurries and the loser stalls.
    pub fn merit(self) -> (Outcome, i64) {
        let length = i64::from(self.length);
        (self.outcome, if self.outcome == Outcome::Win { -length } else { length })
    }
}

pub struct Fates {
    /// The length, above two bits that hold one more than the outcome.
    packed: NodeMap<u32>,
    /// Without this a length is only that of some winning strategy. It still falls along that
    /// strategy's moves, so a move to the shortest known loss makes progress.
    pub exact_lengths: bool,
}

impl Fates {
    #[inline]
    pub fn get(&self, node: Node) -> Option<Fate> {
        if node < FIRST_NODE {
            return Some(Fate::at_once(OUTCOMES[node as usize]));
        }
        let packed = self.packed.get(node);
        (packed & 3)
            .checked_sub(1)
            .map(|outcome| Fate { outcome: OUTCOMES[outcome as usize], length: packed >> 2 })
    }

    pub fn set(&mut self, node: Node, fate: Fate) {
        self.packed.set(node, fate.length << 2 | (fate.outcome as u32 + 1));
    }

    fn after(&self, edge: Edge) -> Option<Fate> {
        self.get(edge.node()).map(|fate| fate.before(edge.keeps_turn()))
    }
}

impl<G: Graph> Induction for (&mut G, &mut Fates) {
    fn is_known(&self, node: Node) -> bool {
        self.1.get(node).is_some()
    }

    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()> {
        if let Some(outcome) = self.0.successors(node, edges)? {
            self.1.set(node, Fate::at_once(outcome));
        }
        Ok(())
    }

    fn cut_off(&mut self, node: Node, edge: Edge) -> bool {
        let settles = |fate: &Fate| {
            fate.outcome == Outcome::Win && (!self.1.exact_lengths || fate.length == 1)
        };
        self.1.after(edge).filter(settles).map(|fate| self.1.set(node, fate)).is_some()
    }

    fn settle(&mut self, node: Node, edges: &[Edge]) -> Result<()> {
        let best =
            edges.iter().filter_map(|&edge| self.1.after(edge)).max_by_key(|fate| fate.merit());
        self.1.set(node, best.expect("a node without edges is known from its expansion"));
        Ok(())
    }
}

/// The fates found so far in one graph, and the means to find more.
pub struct Outcomes {
    pub fates: Fates,
    descent: Descent,
    retrograde: Retrograde,
    /// Whether retrograde analysis has given an answer.
    pub used_retrograde: bool,
}

impl Outcomes {
    pub fn new(exact_lengths: bool) -> Self {
        let fates = Fates { packed: NodeMap::default(), exact_lengths };
        Self {
            fates,
            descent: Descent::default(),
            retrograde: Retrograde::default(),
            used_retrograde: false,
        }
    }

    pub fn solve(&mut self, graph: &mut impl Graph, root: Node, budget: &Budget) -> Result<Fate> {
        self.descent.start(root);
        self.retrograde.start(root);
        let mut depth = FIRST_DEPTH;
        loop {
            if let Some(fate) = self.fates.get(root) {
                return Ok(fate);
            }
            let work = match self.descent.run(&mut (&mut *graph, &mut self.fates), depth, budget)? {
                Stop::Done => continue,
                Stop::Cycle(_) => usize::MAX,
                Stop::Deep if graph.outgrows(root) => self.descent.work,
                Stop::Deep => depth / 16,
            };
            self.retrograde.widen(graph, &mut self.fates, work, budget)?;
            self.used_retrograde |= self.fates.get(root).is_some();
            depth *= 2;
        }
    }
}
