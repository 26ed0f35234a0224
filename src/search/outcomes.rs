//! Who wins, and in how many moves, in any game without chance.
//!
//! A depth-first descent answers when there are no cycles. A cycle hands the question to retrograde
//! analysis. A game with infinitely many positions drives the descent ever deeper (König's lemma),
//! so each time its depth doubles, the retrograde analysis gets a share of the work too.

use super::descent::{Descent, Induction, Stop};
use super::edge::{Edge, Graph, Node};
use super::retrograde::Retrograde;
use super::timed::{OutcomeTable, TimedOutcome};
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::Outcome;

const FIRST_DEPTH: usize = 256;

impl<G: Graph> Induction for (&mut G, &mut OutcomeTable) {
    fn is_known(&self, node: Node) -> bool {
        self.1.get(node).is_some()
    }

    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()> {
        if let Some(outcome) = self.0.successors(node, edges)? {
            self.1.set(node, TimedOutcome::at_once(outcome));
        }
        Ok(())
    }

    fn cut_off(&mut self, node: Node, edge: Edge) -> bool {
        let settles = |result: &TimedOutcome| {
            result.outcome == Outcome::Win && (!self.1.exact_lengths || result.length == 1)
        };
        self.1.after(edge).filter(settles).map(|result| self.1.set(node, result)).is_some()
    }

    fn settle(&mut self, node: Node, edges: &[Edge]) -> Result<()> {
        let best =
            edges.iter().filter_map(|&edge| self.1.after(edge)).max_by_key(|result| result.rank());
        self.1.set(node, best.expect("a node without edges is known from its expansion"));
        Ok(())
    }
}

/// The results found so far in one graph, and the means to find more.
pub struct Outcomes {
    pub results: OutcomeTable,
    descent: Descent,
    retrograde: Retrograde,
    /// Whether retrograde analysis has given an answer.
    pub used_retrograde: bool,
}

impl Outcomes {
    pub fn new(exact_lengths: bool) -> Self {
        Self {
            results: OutcomeTable::new(exact_lengths),
            descent: Descent::default(),
            retrograde: Retrograde::default(),
            used_retrograde: false,
        }
    }

    pub fn solve(
        &mut self,
        graph: &mut impl Graph,
        root: Node,
        budget: &Budget,
    ) -> Result<TimedOutcome> {
        self.descent.start(root);
        self.retrograde.start(root);
        let mut depth = FIRST_DEPTH;
        loop {
            if let Some(result) = self.results.get(root) {
                return Ok(result);
            }
            let work =
                match self.descent.run(&mut (&mut *graph, &mut self.results), depth, budget)? {
                    Stop::Done => continue,
                    Stop::Cycle(_) => usize::MAX,
                    Stop::Deep if graph.outgrows(root) => self.descent.work,
                    Stop::Deep => depth / 16,
                };
            self.retrograde.widen(graph, &mut self.results, work, budget)?;
            self.used_retrograde |= self.results.get(root).is_some();
            depth *= 2;
        }
    }
}
