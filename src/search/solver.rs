//! Takes each question about a game without chance to the method that answers it.

use std::sync::Arc;

use super::descent::{Descent, Stop};
use super::edge::{Edge, FIRST_NODE, Graph, Node};
use super::explorer::Explorer;
use super::generator::Engine;
use super::grundy::{Nimber, Nimbers};
use super::loopy::LoopyScores;
use super::outcomes::Outcomes;
use super::score::{Score, Scores, sign};
use super::sums::{SumGraph, Sums};
use super::timed::TimedOutcome;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::rules::{Interpreter, Outcome, Player, Position, Quantity, Rules, Value};

/// A sum whose parts grow along a path this long is taken to be infinite, and searched as a whole.
pub(super) const GROWING_DEPTH: usize = 1 << 20;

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
    leads: Scores<1>,
    score_pairs: Scores<2>,
    /// Takes all questions about the score once a cycle has shown.
    loopy: Option<LoopyScores>,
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
            leads: Scores::new(),
            score_pairs: Scores::new(),
            loopy: None,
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
        self.loopy.is_some() || self.outcomes.iter().flatten().any(|each| each.used_retrograde)
    }

    pub fn grundy(&mut self, position: &[Value]) -> Result<Nimber> {
        let node = self.explorer.node(position, Player::Alice)?;
        self.descent.start(node);
        let stop = self.descend_to_nimbers(usize::MAX)?;
        self.refuse_cycle(&stop, "`grundy`")?;
        Ok(self.nimbers.get(node).unwrap_or(0))
    }

    pub fn score(&mut self, position: &[Value], mover: Player) -> Result<Score> {
        let node = self.explorer.node(position, mover)?;
        if self.loopy.is_none() {
            let budget = self.explorer.budget().clone();
            self.descent.start(node);
            let leads = &mut (&mut self.explorer, &mut self.leads);
            let stop = self.descent.run(leads, usize::MAX, &budget)?;
            if let Stop::Done = stop {
                let [lead] = self.leads.get(node);
                return Ok(Score::Points(lead));
            }
            if self.explorer.rules().goal.is_some() && !self.explorer.rules().solo {
                self.refuse_cycle(&stop, "`payoff` between two players")?;
            }
        }
        let loopy = self.loopy.get_or_insert_default();
        Ok(loopy.solve(&mut self.explorer, (node, true))?.0)
    }

    /// `None` if a lone player cannot end the game.
    pub fn payoff(&mut self, position: &[Value], mover: Player) -> Result<Option<Int>> {
        let is_maximizer = self.explorer.rules().goal.is_none_or(|goal| goal.is_maximizer(mover));
        let lead = self.score(position, mover)?.points();
        Ok(lead.map(|lead| if is_maximizer { lead } else { -lead }))
    }

    /// The mover's points and the other's, when each makes their own greatest.
    pub fn scores(&mut self, position: &[Value], mover: Player) -> Result<[Int; 2]> {
        let node = self.explorer.node(position, mover)?;
        let budget = self.explorer.budget().clone();
        self.descent.start(node);
        let pairs = &mut (&mut self.explorer, &mut self.score_pairs);
        let stop = self.descent.run(pairs, usize::MAX, &budget)?;
        self.refuse_cycle(&stop, "`scores`")?;
        Ok(self.score_pairs.get(node))
    }

    /// In a game with scores, the index of a best move among the position's moves.
    pub(super) fn best_scored_move(
        &mut self,
        position: &[Value],
        mover: Player,
        quantity: Quantity,
    ) -> Result<Option<usize>> {
        let node = self.explorer.node(position, mover)?;
        if quantity == Quantity::Scores {
            self.scores(position, mover)?;
            return Ok(self.score_pairs.best(&mut self.explorer, node)?.map(|(at, _)| at));
        }
        self.score(position, mover)?;
        Ok(match &mut self.loopy {
            Some(loopy) => Some(loopy.solve(&mut self.explorer, (node, true))?.1),
            None => self.leads.best(&mut self.explorer, node)?.map(|(at, _)| at),
        })
    }

    /// In a game with scores, the outcome of each of the position's moves for the mover.
    pub(super) fn scored_outcomes(
        &mut self,
        position: &[Value],
        mover: Player,
    ) -> Result<Vec<Outcome>> {
        self.score(position, mover)?;
        let node = self.explorer.node(position, mover)?;
        let options = self.explorer.expand(node)?.clone();
        let outcome = |(edge, points): (Edge, Int)| {
            let Some(loopy) = &mut self.loopy else {
                return Ok(sign(&self.leads.after(edge, &points)[0]));
            };
            Ok(match loopy.solve(&mut self.explorer, (edge.node(), edge.keeps_turn()))?.0 {
                Score::Points(later) => sign(&(later + points)),
                other => other.outcome(),
            })
        };
        options.edges.into_iter().zip(options.scores).map(outcome).collect()
    }

    /// The outcome of the sum of `parts`, of which there is usually one.
    pub fn outcome(&mut self, parts: &[Position], mover: Player) -> Result<Outcome> {
        if self.explorer.rules().traits.scored {
            return self.score(&parts[0], mover).map(|score| score.outcome());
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
        self.explorer.keep_copies();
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
