//! A best move, and all the winning ones.

use rustc_hash::FxHashSet;

use super::solver::Search;
use super::timed::TimedOutcome;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Effect, Interpreter, Move, Outcome, Player, Position, Quantity};

/// A move in one part of a sum.
#[derive(Clone, Debug, PartialEq)]
pub struct PartMove {
    pub part: usize,
    pub action: Move,
}

impl PartMove {
    /// The parts of the sum after the move. A move that ends the game, or is left to chance, has none.
    pub fn result(&self, parts: &[Position]) -> Option<Vec<Position>> {
        let pieces = match &self.action.effect {
            Effect::Go { to, .. } => std::slice::from_ref(to),
            Effect::Split(pieces) => pieces,
            Effect::End(..) | Effect::Random(_) => return None,
        };
        Some([&parts[..self.part], pieces, &parts[self.part + 1..]].concat())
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

/// Greater for a better move.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank(Outcome, Int);

impl Search {
    /// A move that keeps the position's value and makes progress, or `None` if there is no move.
    /// For a lost position it is any move, or with `Quantity::Length` the one that stalls longest.
    pub fn best_move(
        &mut self,
        parts: &[Position],
        mover: Player,
        quantity: Quantity,
    ) -> Result<Option<PartMove>> {
        let exact_lengths = quantity == Quantity::Length;
        let goal = match quantity {
            Quantity::Length => self.result(parts, mover, true)?.outcome,
            Quantity::Grundy
                if parts.iter().try_fold(0, |sum, part| self.grundy(part).map(|g| sum ^ g))?
                    == 0 =>
            {
                Outcome::Lose
            }
            Quantity::Grundy => Outcome::Win,
            _ => self.outcome(parts, mover)?,
        };
        // Without cycles any move that keeps the outcome makes progress.
        let any_will_do = !exact_lengths && !self.explorer.rules().traits.scored;
        let mut best: Option<(Rank, PartMove)> = None;
        self.for_each_move(parts, mover, &mut |this, found, rest| {
            let rank = this.rank(&found, parts, mover, rest, Effort::Recall { exact_lengths })?;
            let Some(rank) = rank else { return Ok(true) };
            let is_enough =
                any_will_do && rank.0 == goal && (goal != Outcome::Win || !this.met_cycles());
            if best.as_ref().is_none_or(|(so_far, _)| rank > *so_far) {
                best = Some((rank, found));
            }
            Ok(!is_enough)
        })?;
        Ok(best.map(|(_, found)| found))
    }

    /// How many moves win, and the first `most` of them. Moves in one part with the same result
    /// count once.
    pub fn winning_moves(
        &mut self,
        parts: &[Position],
        mover: Player,
        most: usize,
    ) -> Result<(usize, Vec<PartMove>)> {
        let (mut seen, mut listed) = (FxHashSet::default(), Vec::new());
        self.outcome(parts, mover)?;
        self.for_each_move(parts, mover, &mut |this, found, rest| {
            let wins = this
                .rank(&found, parts, mover, rest, Effort::Solve)?
                .is_some_and(|rank| rank.0 == Outcome::Win);
            if wins
                && seen.insert((found.part, identity(&found.action.effect)))
                && listed.len() < most
            {
                listed.push(found);
            }
            Ok(true)
        })?;
        Ok((seen.len(), listed))
    }

    /// `visit` also gets the Grundy value of the other parts, where all parts' values are known.
    fn for_each_move(
        &mut self,
        parts: &[Position],
        mover: Player,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let (rules, nodes) = (self.explorer.rules().clone(), self.nodes(parts, mover)?);
        let mut interpreter =
            self.interpreter.take().unwrap_or_else(|| Interpreter::new(self.explorer.budget()));
        let (total, mut go_on) = (self.nimbers.sum(&nodes), true);
        for (part, position) in parts.iter().enumerate() {
            let rest = total.zip(self.nimbers.get(nodes[part])).map(|(total, own)| total ^ own);
            let setting = self.explorer.setting_at(position);
            if go_on && interpreter.ending(&rules, &setting, mover)?.is_none() {
                interpreter.for_each_move(&rules, &setting, mover, &mut |action| {
                    go_on = visit(self, PartMove { part, action }, rest)?;
                    Ok(go_on)
                })?;
            }
        }
        self.interpreter = Some(interpreter);
        Ok(())
    }

    fn rank(
        &mut self,
        found: &PartMove,
        parts: &[Position],
        mover: Player,
        rest: Option<u32>,
        effort: Effort,
    ) -> Result<Option<Rank>> {
        let rules = self.explorer.rules().clone();
        let (pieces, again, points) = match &found.action.effect {
            Effect::Go { to, again, score } => (std::slice::from_ref(to), *again, score.clone()),
            Effect::Split(pieces) => (&pieces[..], false, Int::ZERO),
            Effect::End(_, score) if rules.traits.scored => {
                return Ok(Some(Rank(super::sign(score), score.clone())));
            }
            Effect::End(outcome, _) => {
                return Ok(Some(rank_of(TimedOutcome::at_once(*outcome).before(true))));
            }
            Effect::Random(_) => return Ok(None),
        };
        let next = rules.next_mover(mover, again);
        if rules.traits.scored {
            let later = self.score(&pieces[0], next)?;
            let value = if next == mover { points + later } else { points - later };
            return Ok(Some(Rank(super::solver::sign(&value), value)));
        }
        let exact_lengths = effort == Effort::Recall { exact_lengths: true };
        let nodes = self.nodes(pieces, next)?;
        if let Some((rest, own)) = rest.zip(self.nimbers.sum(&nodes)).filter(|_| !exact_lengths) {
            return Ok(Some(Rank(
                if rest == own { Outcome::Win } else { Outcome::Lose },
                Int::ZERO,
            )));
        }
        let after = found.result(parts).unwrap_or_default();
        let result = match effort {
            Effort::Solve => Some(self.result(&after, next, false)?),
            Effort::Recall { .. } => self.known_result(&after, next, exact_lengths)?,
        };
        Ok(result.map(|result| rank_of(result.before(next == mover))))
    }
}

type Visit<'a> = dyn FnMut(&mut Search, PartMove, Option<u32>) -> Result<bool> + 'a;

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// Use only what is known, since a move that is no best one may lead to an endless search.
    Recall {
        exact_lengths: bool,
    },
    Solve,
}

fn rank_of(result: TimedOutcome) -> Rank {
    let (outcome, pace) = result.rank();
    Rank(outcome, pace.into())
}
