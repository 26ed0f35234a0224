//! Takes each question about a game without chance to the method that answers it.

use std::sync::Arc;

use super::descent::{Descent, Stop};
use super::edge::{FIRST_NODE, Graph, Node};
use super::explorer::Explorer;
use super::generator::Engine;
use super::grundy::{Nimber, Nimbers};
use super::outcomes::Outcomes;
use super::score::Scores;
use super::sums::{SumGraph, Sums};
use super::timed::TimedOutcome;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::rules::{Interpreter, Outcome, Player, Position, Rules, Value};

/// A sum whose parts grow along a path this long is taken to be infinite, and searched as a whole.
const GROWING_DEPTH: usize = 1 << 20;

/// The search of one game without chance. All questions share what earlier ones found.
///
/// Positions must be legal, and the value asked for must be one that the rules define.
pub struct Search {
    pub(super) explorer: Explorer,
    /// Lists the moves of a start. It is kept for what it remembers of the parameters.
    pub(super) interpreter: Option<Interpreter>,
    descent: Descent,
    pub(super) nimbers: Nimbers,
    /// Set once Grundy values have turned out not to exist, or not to be within reach.
    lacks_nimbers: bool,
    scores: Scores,
    sums: Sums,
    /// By whether the graph is that of sums, and then by whether lengths are exact.
    outcomes: [[Outcomes; 2]; 2],
}

impl Search {
    /// `setting` gives the parameters. Its position is ignored.
    pub fn new(rules: &Arc<Rules>, setting: &[Value], engine: Engine, budget: &Budget) -> Self {
        Self {
            explorer: Explorer::new(rules, setting, engine, budget),
            interpreter: None,
            descent: Descent::default(),
            nimbers: Nimbers::default(),
            lacks_nimbers: !rules.has_grundy(),
            scores: Scores::default(),
            sums: Sums::new(budget),
            outcomes: [(); 2].map(|()| [false, true].map(Outcomes::new)),
        }
    }

    /// How many positions have been seen.
    pub fn positions(&self) -> usize {
        (self.explorer.node_count() - FIRST_NODE as usize).max(self.sums.count())
    }

    /// Whether an answer needed retrograde analysis.
    pub fn met_cycles(&self) -> bool {
        self.outcomes.iter().flatten().any(|each| each.used_retrograde)
    }

    pub fn grundy(&mut self, position: &[Value]) -> Result<Nimber> {
        let node = self.explorer.node(position, Player::Alice)?;
        self.descent.start(node);
        let stop = self.descend_to_nimbers(usize::MAX)?;
        self.refuse_cycle(&stop, "`grundy`")?;
        Ok(self.nimbers.get(node).unwrap_or(0))
    }

    pub fn score(&mut self, position: &[Value], mover: Player) -> Result<Int> {
        let (node, budget) = (self.explorer.node(position, mover)?, self.explorer.budget().clone());
        self.descent.start(node);
        let stop =
            self.descent.run(&mut (&mut self.explorer, &mut self.scores), usize::MAX, &budget)?;
        self.refuse_cycle(&stop, "a score")?;
        Ok(self.scores.get(node))
    }

    /// The outcome of the sum of `parts`, of which there is usually one.
    pub fn outcome(&mut self, parts: &[Position], mover: Player) -> Result<Outcome> {
        if self.explorer.rules().traits.scored {
            return self.score(&parts[0], mover).map(|score| sign(&score));
        }
        Ok(self.result(parts, mover, false)?.outcome)
    }

    /// The length of the sum of `parts`, or `None` for a draw.
    pub fn length(&mut self, parts: &[Position], mover: Player) -> Result<Option<u32>> {
        let result = self.result(parts, mover, true)?;
        Ok((result.outcome != Outcome::Draw).then_some(result.length))
    }

    /// The outcome, at no cost where the length has been asked for.
    pub fn outcome_with_length(&mut self, parts: &[Position], mover: Player) -> Result<Outcome> {
        Ok(self.result(parts, mover, true)?.outcome)
    }

    pub(super) fn result(
        &mut self,
        parts: &[Position],
        mover: Player,
        exact_lengths: bool,
    ) -> Result<TimedOutcome> {
        let nodes = self.nodes(parts, mover)?;
        if !self.is_sum(parts) {
            let budget = self.explorer.budget().clone();
            return self.outcomes[0][usize::from(exact_lengths)].solve(
                &mut self.explorer,
                nodes[0],
                &budget,
            );
        }
        if !exact_lengths && let Some(value) = self.nim_sum(&nodes)? {
            return Ok(TimedOutcome::at_once(if value == 0 {
                Outcome::Lose
            } else {
                Outcome::Win
            }));
        }
        let (root, budget) =
            (self.sums.node(&mut self.explorer, &nodes, mover)?, self.explorer.budget().clone());
        let mut graph = SumGraph { explorer: &mut self.explorer, sums: &mut self.sums };
        self.outcomes[1][usize::from(exact_lengths)].solve(&mut graph, root, &budget)
    }

    pub(super) fn known_result(
        &mut self,
        parts: &[Position],
        mover: Player,
        exact_lengths: bool,
    ) -> Result<Option<TimedOutcome>> {
        let (nodes, is_sum) = (self.nodes(parts, mover)?, self.is_sum(parts));
        let node =
            if is_sum { self.sums.node(&mut self.explorer, &nodes, mover)? } else { nodes[0] };
        Ok(self.outcomes[usize::from(is_sum)][usize::from(exact_lengths)].results.get(node))
    }

    fn is_sum(&self, parts: &[Position]) -> bool {
        parts.len() != 1 || self.explorer.rules().traits.splits
    }

    pub(super) fn nodes(&mut self, parts: &[Position], mover: Player) -> Result<Vec<Node>> {
        parts.iter().map(|part| self.explorer.node(part, mover)).collect()
    }

    /// The xor of the parts' Grundy values, if they have any.
    fn nim_sum(&mut self, parts: &[Node]) -> Result<Option<Nimber>> {
        for &part in parts {
            if self.lacks_nimbers {
                break;
            }
            self.descent.start(part);
            let mut stop = self.descend_to_nimbers(GROWING_DEPTH)?;
            if matches!(stop, Stop::Deep) && !self.explorer.outgrows(part) {
                stop = self.descend_to_nimbers(usize::MAX)?;
            }
            self.lacks_nimbers = !matches!(stop, Stop::Done);
        }
        Ok(self.nimbers.sum(parts).filter(|_| self.explorer.rules().has_grundy()))
    }

    fn descend_to_nimbers(&mut self, depth: usize) -> Result<Stop> {
        let budget = self.explorer.budget().clone();
        self.descent.run(&mut (&mut self.explorer, &mut self.nimbers), depth, &budget)
    }

    fn refuse_cycle(&self, stop: &Stop, what: &str) -> Result<()> {
        let Stop::Cycle(node) = stop else { return Ok(()) };
        let position = self.explorer.rules().show_position(&self.explorer.position(*node));
        Err(Error::input(format!(
            "{what} is not defined: play can cycle, and return to {position}"
        )))
    }
}

/// The outcome that a score stands for.
pub fn sign(score: &Int) -> Outcome {
    match score.cmp(&Int::ZERO) {
        std::cmp::Ordering::Less => Outcome::Lose,
        std::cmp::Ordering::Equal => Outcome::Draw,
        std::cmp::Ordering::Greater => Outcome::Win,
    }
}
