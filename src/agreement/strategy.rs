//! Best moves, followed to the end of the game against every reply. Where play can cycle, a move
//! may keep a won position won and yet never bring the win any nearer.

use std::collections::HashSet;

use super::case::{Case, Turn, interpreter, some_moves};
use crate::rules::{Effect, Move, Outcome};

/// The walk is given up beyond this many positions or moves.
const MOST_POSITIONS: usize = 150;
const MOST_MOVES: usize = 300;

/// Gives a best move in a won position, or `None` if it knows none.
pub type Strategy<'a> = dyn FnMut(&Turn) -> Option<Move> + 'a;

struct Walk<'a> {
    case: &'a Case,
    strategy: &'a mut Strategy<'a>,
    /// Each position with whether the winner moves in it: those on the path, and those that are done.
    path: Vec<(Turn, bool)>,
    done: HashSet<(Turn, bool)>,
}

/// Asserts that the strategy wins from this won position, however the other player answers.
pub fn check<'a>(case: &'a Case, comparison: &str, start: &Turn, strategy: &'a mut Strategy<'a>) {
    let mut walk = Walk { case, strategy, path: Vec::new(), done: HashSet::new() };
    if !case.rules.traits.scored && walk.visit(start, true).is_some() {
        case.cover(comparison);
    }
}

impl Walk<'_> {
    /// `None` if the walk cannot be completed.
    fn visit(&mut self, turn: &Turn, winner_moves: bool) -> Option<()> {
        let node = (turn.clone(), winner_moves);
        if self.done.contains(&node) {
            return Some(());
        }
        let repeats = self.path.contains(&node);
        self.path.push(node);
        assert!(!repeats, "best moves go round in a circle: {}", self.shown_path());
        (self.path.len() + self.done.len() < MOST_POSITIONS).then_some(())?;
        self.expand(turn, winner_moves)?;
        self.done.extend(self.path.pop());
        Some(())
    }

    fn expand(&mut self, turn: &Turn, winner_moves: bool) -> Option<()> {
        let rules = &self.case.rules;
        let (setting, mover) = turn;
        if let Some(outcome) = interpreter().ending(rules, setting, *mover).ok()? {
            return self.ends(outcome, winner_moves);
        }
        let (mut moves, are_all) = some_moves(rules, turn, MOST_MOVES).ok()?;
        are_all.then_some(())?;
        if moves.is_empty() {
            return self.ends(rules.stuck(), winner_moves);
        }
        if winner_moves {
            moves = vec![(self.strategy)(turn)?];
        }
        moves.iter().try_for_each(|found| match &found.effect {
            Effect::Go { to, again, .. } => {
                let next = rules.next_mover(*mover, *again);
                // Who is Alice matters only in a partisan game.
                let named = if rules.traits.partisan { next } else { *mover };
                self.visit(
                    &(rules.setting_at(setting, to), named),
                    winner_moves == (next == *mover),
                )
            }
            Effect::End(outcome, ..) => self.ends(*outcome, winner_moves),
            Effect::Split(_) | Effect::Random(_) => None,
        })
    }

    fn ends(&self, outcome: Outcome, winner_moves: bool) -> Option<()> {
        let expected = if winner_moves { Outcome::Win } else { Outcome::Lose };
        assert_eq!(outcome, expected, "best moves do not win: {}", self.shown_path());
        Some(())
    }

    fn shown_path(&self) -> String {
        let settings =
            self.path.iter().map(|((setting, _), _)| self.case.rules.show_setting(setting));
        settings.collect::<Vec<_>>().join(" -> ")
    }
}
