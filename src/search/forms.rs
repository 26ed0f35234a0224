//! Canonical forms of positions, from those of both players' options.

use std::sync::Arc;

use super::descent::{Descent, Induction, Stop};
use super::edge::{self, Edge, FIRST_NODE, Node, NodeMap};
use super::explorer::Explorer;
use super::generator::Engine;
use super::solver::GROWING_DEPTH;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::partisan::{Form, Forms, ZERO};
use crate::rules::{Player, Rules, Value};

/// For normal play without chance, scores or `again`. A position is named by its node for Alice.
pub struct FormSearch {
    explorer: Explorer,
    descent: Descent,
    known: Known,
}

#[derive(Default)]
struct Known {
    forms: NodeMap<Option<Form>>,
    /// How many of a node's edges, the first ones, are Alice's.
    lefts: NodeMap<u32>,
}

struct Valuation<'a> {
    explorer: &'a mut Explorer,
    known: &'a mut Known,
    forms: &'a mut Forms,
}

impl FormSearch {
    /// `setting` gives the parameters. Its position is ignored.
    pub fn new(rules: &Arc<Rules>, setting: &[Value], engine: Engine, budget: &Budget) -> Self {
        let mut explorer = Explorer::new(rules, setting, engine, budget);
        explorer.keep_copies();
        Self { explorer, descent: Descent::default(), known: Known::default() }
    }

    /// How many positions have been seen.
    pub fn positions(&self) -> usize {
        let movers = 1 + usize::from(self.explorer.rules().traits.partisan);
        (self.explorer.node_count() - FIRST_NODE as usize).div_ceil(movers)
    }

    /// All calls must bring the same `forms`. Without `is_patient` it gives up on a game that is very long.
    pub fn form(
        &mut self,
        position: &[Value],
        forms: &mut Forms,
        is_patient: bool,
    ) -> Result<Form> {
        let Self { explorer, descent, known } = self;
        let (node, budget) = (explorer.node(position, Player::Alice)?, explorer.budget().clone());
        let valuation = &mut Valuation { explorer, known, forms };
        descent.start(node);
        let mut stop = descent.run(valuation, GROWING_DEPTH, &budget)?;
        if matches!(stop, Stop::Deep) && is_patient {
            stop = descent.run(valuation, usize::MAX, &budget)?;
        }
        match stop {
            Stop::Done => Ok(known.get(node).unwrap_or(ZERO)),
            Stop::Deep => Err(Error::out_of_reach("play is too long to find a part's value")),
            Stop::Cycle(node) => Err(Error::input(format!(
                "a partisan value is not defined: play can cycle, and return to {}",
                explorer.rules().show_position(&explorer.position(node))
            ))
            .note("as in a sum, a player may move several times in a row")
            .help("ask for `outcome` or `class` instead")),
        }
    }
}

impl Known {
    fn get(&self, node: Node) -> Option<Form> {
        if node < FIRST_NODE { Some(ZERO) } else { self.forms.get(node) }
    }
}

impl Induction for Valuation<'_> {
    fn is_known(&self, node: Node) -> bool {
        self.known.get(node).is_some()
    }

    fn expand(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<()> {
        let first = edges.len();
        edges.extend_from_slice(&self.explorer.expand(node)?.edges);
        self.known.lefts.set(node, (edges.len() - first) as u32);
        let for_bob = self.explorer.with_mover(node, Player::Bob)?;
        edges.extend_from_slice(&self.explorer.expand(for_bob)?.edges);
        for edge in edges[first..].iter_mut().filter(|edge| edge.node() >= FIRST_NODE) {
            edge.redirect(self.explorer.with_mover(edge.node(), Player::Alice)?);
        }
        Ok(())
    }

    fn settle(&mut self, node: Node, edges: &[Edge]) -> Result<()> {
        let (left, right) = edges.split_at(self.known.lefts.get(node) as usize);
        let mut options = |edges: &[Edge]| -> Result<Vec<Form>> {
            let sum = |pieces: &[Edge]| {
                let mut pieces = pieces.iter().filter_map(|piece| self.known.get(piece.node()));
                pieces.try_fold(ZERO, |sum, piece| self.forms.sum(sum, piece))
            };
            edge::moves(edges).map(sum).collect()
        };
        let game = [options(left)?, options(right)?];
        self.known.forms.set(node, Some(self.forms.of(game)?));
        Ok(())
    }
}
