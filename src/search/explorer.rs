//! Unfolds a game with fixed parameters into numbered positions and their options.

use std::ops::Range;
use std::sync::Arc;

use super::batch::Batch;
use super::edge::{Edge, Graph, Node, Options};
use super::generator::{Engine, Generator};
use super::interner::Interner;
use super::key::{self, Keys};
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel;
use crate::rules::{Outcome, Player, Position, Rules, Value};

/// The edges and bytes of keys in a batch: enough to be worth another core, and few enough to stay
/// in its cache.
const BATCH_SIZE: usize = if cfg!(test) { 32 } else { 1 << 16 };

pub struct Explorer {
    generator: Generator,
    nodes: Interner,
    batch: Batch,
    /// The node whose options the batch holds.
    expanded: Option<Node>,
    key: Vec<u8>,
}

impl Explorer {
    /// `setting` gives the parameters, which must be legal. Its position is ignored.
    pub fn new(rules: &Arc<Rules>, setting: &[Value], engine: Engine, budget: &Budget) -> Self {
        Self {
            generator: Generator::new(rules, setting, engine, budget),
            nodes: Interner::new(budget),
            batch: Batch::new(rules, budget),
            expanded: None,
            key: Vec::new(),
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.generator.rules
    }

    pub fn budget(&self) -> &Budget {
        self.generator.ticker.budget()
    }

    pub fn cancels_copies(&self) -> bool {
        self.generator.cancels_copies
    }

    /// Pairs of equal parts cancel only in a Grundy value. For all else, splits must keep them.
    pub fn keep_copies(&mut self) {
        if self.cancels_copies() {
            self.generator.keep_copies();
            self.expanded = None;
        }
    }

    /// One more than the highest node so far.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The mover is part of a node only in a partisan game.
    pub fn node(&mut self, position: &[Value], mover: Player) -> Result<Node> {
        self.key.clear();
        position.iter().for_each(|value| key::write_value(&mut self.key, value));
        self.key.extend(self.rules().traits.partisan.then_some(mover as u8));
        self.nodes.intern(&self.key)
    }

    pub fn position(&self, node: Node) -> Position {
        self.generator.position(self.nodes.key(node))
    }

    /// Always Alice, unless the game is partisan.
    pub fn mover(&self, node: Node) -> Player {
        self.generator.mover(self.nodes.key(node))
    }

    /// The same position with this player to move.
    pub(super) fn with_mover(&mut self, node: Node, mover: Player) -> Result<Node> {
        if !self.rules().traits.partisan || self.mover(node) == mover {
            return Ok(node);
        }
        let key = self.nodes.key(node);
        self.key.clear();
        self.key.extend_from_slice(&key[..key.len() - 1]);
        self.key.push(mover as u8);
        self.nodes.intern(&self.key)
    }

    pub fn setting_at(&self, position: &[Value]) -> Vec<Value> {
        self.generator.setting_at(position)
    }

    /// The options in a node that is no sink. Asking again at once costs nothing.
    pub fn expand(&mut self, node: Node) -> Result<&Options> {
        if self.expanded != Some(node) {
            self.expanded = None;
            self.batch.clear();
            self.generator.generate(self.nodes.key(node), &mut self.batch)?;
            self.batch.number(&mut self.nodes)?;
            self.expanded = Some(node);
        }
        Ok(&self.batch.options)
    }

    /// Expands the nodes of the range in order, new ones included, and shows them to `visit` in
    /// batches, with the count of nodes so far. One batch is generated while the last is numbered and
    /// visited, which changes no number.
    pub fn expand_all(
        &mut self,
        mut range: Range<usize>,
        mut visit: impl FnMut(&Batch, usize) -> Result<()> + Send,
    ) -> Result<()> {
        let mut next = Batch::new(self.rules(), self.budget());
        let Self { generator, nodes, batch: ready, expanded, .. } = self;
        let (mut sources, mut most) = (Keys::default(), 1);
        *expanded = None;
        ready.clear();
        while range.start < range.end.min(nodes.len()) || !ready.positions.is_empty() {
            sources.truncate(0);
            for node in (range.start..range.end.min(nodes.len())).take(most) {
                sources.open.extend_from_slice(nodes.key(node as Node));
                sources.close();
            }
            next.clear();
            let is_large = sources.len() > 0 && ready.size() >= BATCH_SIZE / 4;
            let mut finish = || ready.number(nodes).and_then(|()| visit(ready, nodes.len()));
            let mut prepare = || {
                for key in sources.iter() {
                    if next.size() < BATCH_SIZE {
                        generator.generate(key, &mut next)?;
                    }
                }
                Ok(())
            };
            let (finished, prepared) =
                if is_large { parallel::join(finish, prepare) } else { (finish(), prepare()) };
            finished.and(prepared)?;
            range.start += next.positions.len();
            // Keys that do not fit a batch are copied in vain.
            if !next.positions.is_empty() {
                most = 2 * next.positions.len();
            }
            std::mem::swap(ready, &mut next);
        }
        Ok(())
    }
}

/// For a game that neither splits nor has chance.
impl Graph for Explorer {
    fn successors(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<Option<Outcome>> {
        let options = self.expand(node)?;
        edges.extend_from_slice(&options.edges);
        Ok(options.ending)
    }

    fn outgrows(&self, node: Node) -> bool {
        self.nodes.longest() > self.nodes.key(node).len()
    }
}
