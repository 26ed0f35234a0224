//! The options of positions whose successors have keys but no numbers yet.
//!
//! Numbering many keys at once lets their cache misses overlap, and lets another core generate meanwhile.

use std::ops::Range;

use super::edge::{Edge, FIRST_NODE, Options};
use super::interner::Interner;
use super::key::Keys;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Outcome, Player, Rules};

/// Two cores write to different batches at once, so the alignment keeps them off one cache line.
#[repr(align(128))]
pub struct Batch {
    /// The options of all its positions, one after another. Until [`Self::number`], an edge to a position
    /// leads to `FIRST_NODE`, and stands for the next of the `keys`.
    pub options: Options,
    pub keys: Keys,
    /// Each position's edges among the options, and its ending.
    pub positions: Vec<(Range<usize>, Option<Outcome>)>,
    /// Who moves in the current position, and who after a move that passes the turn.
    movers: [Player; 2],
    partisan: bool,
    scored: bool,
    chance: bool,
    budget: Budget,
}

/// How many edges and keys a batch had at some time.
#[derive(Clone, Copy)]
pub struct Mark {
    pub edges: usize,
    keys: usize,
}

impl Batch {
    pub fn new(rules: &Rules, budget: &Budget) -> Self {
        Self {
            options: Options::default(),
            keys: Keys::default(),
            positions: Vec::new(),
            movers: [Player::Alice; 2],
            partisan: rules.traits.partisan,
            scored: rules.traits.scored,
            chance: rules.traits.chance,
            budget: budget.clone(),
        }
    }

    pub fn clear(&mut self) {
        self.rewind(Mark { edges: 0, keys: 0 });
        self.positions.clear();
    }

    /// Its edges and the bytes of its keys.
    pub fn size(&self) -> usize {
        self.options.edges.len() + self.keys.open.len()
    }

    /// Starts on another position.
    pub fn open(&mut self, rules: &Rules, mover: Player) {
        self.movers = [mover, rules.next_mover(mover, false)];
        self.options.ending = None;
    }

    pub fn mover(&self) -> Player {
        self.movers[0]
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { edges: self.options.edges.len(), keys: self.keys.len() }
    }

    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        self.options.truncate(mark.edges);
        self.keys.truncate(mark.keys);
    }

    /// Closes the open key, and gives the edge to its position.
    #[inline]
    pub fn edge(&mut self, again: bool) -> Result<Edge> {
        let next = self.movers[usize::from(!again)];
        if self.partisan {
            self.keys.open.push(next as u8);
        }
        self.keys.close();
        self.budget.fits_items::<[u8; 2]>(self.keys.open.len())?;
        Ok(Edge::new(FIRST_NODE, next == self.mover()))
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        edge: Edge,
        score: impl Into<Int>,
        weight: impl Into<Int>,
    ) -> Result<()> {
        if self.options.edges.len() == self.options.edges.capacity() {
            self.budget.fits_items::<[Int; 2]>(self.options.edges.len())?;
        }
        self.options.edges.push(edge);
        if self.scored {
            self.options.scores.push(score.into());
        }
        if self.chance {
            self.options.weights.push(weight.into());
        }
        Ok(())
    }

    /// Makes each edge lead to its node.
    #[inline]
    pub fn number(&mut self, nodes: &mut Interner) -> Result<()> {
        let mut edges = self.options.edges.iter_mut().filter(|edge| edge.node() == FIRST_NODE);
        nodes.intern_all(&self.keys, |node| {
            if let Some(edge) = edges.next() {
                edge.redirect(node);
            }
        })
    }
}
