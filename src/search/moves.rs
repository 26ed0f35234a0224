//! A best move, and all the winning ones.

use super::picker::{MovePicker, PartMove, Rank};
use super::solver::Search;
use super::timed::TimedOutcome;
use crate::error::{Advice, Error, Result};
use crate::rules::{Effect, Interpreter, Outcome, Player, Position, Quantity};

/// From this many copies of a part on, a listed split keeps only their parity. It is even.
const LISTED_COPIES: usize = 1000;

impl PartMove {
    /// Whether this may stand for a split into more copies of a part than can be listed.
    pub fn is_abridged(&self) -> bool {
        let Effect::Split(pieces) = &self.action.effect else { return false };
        pieces.chunk_by(|a, b| a == b).any(|copies| copies.len() >= LISTED_COPIES)
    }
}

impl Search {
    /// A move that keeps the position's value and makes progress, or `None` if there is no move.
    /// For a lost position it is any move, or with `Quantity::Length` the one that stalls longest.
    pub fn best_move(
        &mut self,
        parts: &[Position],
        mover: Player,
        quantity: Quantity,
    ) -> Result<Option<PartMove>> {
        if self.explorer.rules().traits.scored {
            let best = self.best_scored_move(&parts[0], mover, quantity)?;
            let mut chosen = None;
            let mut places = 0..;
            self.for_each_move(parts, mover, &mut |_, found, _| {
                chosen = (places.next() == best).then_some(found);
                Ok(chosen.is_none())
            })?;
            return Ok(chosen);
        }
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
        let mut picker = MovePicker::new(0);
        self.for_each_move(parts, mover, &mut |this, found, rest| {
            let rank = this.rank(&found, parts, mover, rest, Effort::Recall { exact_lengths })?;
            let Some(rank) = rank else { return Ok(true) };
            // Without cycles any move that keeps the outcome makes progress.
            let is_enough =
                !exact_lengths && rank.0 == goal && (goal != Outcome::Win || !this.met_cycles());
            picker.offer(&found, rank);
            Ok(!is_enough)
        })?;
        Ok(picker.take_best())
    }

    /// How many moves win, and the first `most` of them. Moves in one part with the same result
    /// count once.
    pub fn winning_moves(
        &mut self,
        parts: &[Position],
        mover: Player,
        most: usize,
    ) -> Result<(usize, Vec<PartMove>)> {
        let mut picker = MovePicker::new(most);
        self.outcome(parts, mover)?;
        let is_scored = self.explorer.rules().traits.scored;
        let scored = is_scored.then(|| self.scored_outcomes(&parts[0], mover));
        let mut scored = scored.transpose()?.map(Vec::into_iter);
        self.for_each_move(parts, mover, &mut |this, found, rest| {
            let outcome = match &mut scored {
                Some(outcomes) => outcomes.next(),
                None => this.rank(&found, parts, mover, rest, Effort::Solve)?.map(|rank| rank.0),
            };
            if outcome == Some(Outcome::Win)
                && this.explorer.cancels_copies()
                && found.is_abridged()
            {
                return Err(Error::out_of_reach("a winning move has too many parts to list")
                    .advise(Advice::NoWinningMoves));
            }
            if outcome == Some(Outcome::Win) {
                picker.list(found);
            }
            Ok(true)
        })?;
        Ok(picker.finish())
    }

    /// `visit` also gets the Grundy value of the other parts, where all parts' values are known.
    fn for_each_move(
        &mut self,
        parts: &[Position],
        mover: Player,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let (rules, nodes) = (self.explorer.rules().clone(), self.nodes(parts, mover)?);
        let fresh = || Interpreter::new(self.explorer.budget());
        let mut interpreter = match self.explorer.cancels_copies() {
            true => fresh().cancelling_copies(LISTED_COPIES),
            false => self.interpreter.take().unwrap_or_else(fresh),
        };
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
        self.interpreter = (!self.explorer.cancels_copies()).then_some(interpreter);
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
        let (pieces, again) = match &found.action.effect {
            Effect::Go { to, again, .. } => (std::slice::from_ref(to), *again),
            Effect::Split(pieces) => (&pieces[..], false),
            Effect::End(outcome, _) => {
                return Ok(Some(rank_of(TimedOutcome::at_once(*outcome).before(true))));
            }
            Effect::Random(_) => return Ok(None),
        };
        let next = rules.next_mover(mover, again);
        let exact_lengths = effort == Effort::Recall { exact_lengths: true };
        let nodes = self.nodes(pieces, next)?;
        if let Some((rest, own)) = rest.zip(self.nimbers.sum(&nodes)).filter(|_| !exact_lengths) {
            return Ok(Some(Rank(if rest == own { Outcome::Win } else { Outcome::Lose }, 0)));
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
    Rank(outcome, pace)
}
