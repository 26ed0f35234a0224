//! Which winning moves are sure to bring the win nearer.
//!
//! Where play can cycle, a move may keep a win for ever without reaching it. A ranking, even a
//! partial one, never rises and can fall only finitely often in one play. A quickest move, which
//! only a search knows, shortens the game and so does each reply. So a winner who makes only
//! moves of these two kinds ends the game.

use std::sync::Arc;
use std::time::Duration;

use dashu_base::Abs;

use crate::budget::Budget;
use crate::exact::Int;
use crate::prove::law::Law;
use crate::prove::prover::Prover;
use crate::prove::termination::Ranking;
use crate::rules::{Effect, Move, Player, Quantity, Scope, Value};
use crate::search::{Engine, Search};

/// How long a ranking is sought, and then how long a quickest move is.
const RANKING_TIME: Duration = Duration::from_secs(3);
const SEARCH_TIME: Duration = Duration::from_millis(500);

pub enum Progress {
    /// All play ends.
    EveryMove,
    LowersRank(Arc<Ranking>),
    /// Part of a conjecture about rules that the prover cannot read: moves to smaller positions.
    Shrinks,
    Unknown,
}

impl Progress {
    pub fn of(law: &Law, budget: &Budget) -> Self {
        // Positions have Grundy values only if all play from them ends.
        let has_grundy = law.quantity == Quantity::Grundy;
        if has_grundy || law.proof().is_some_and(|proof| proof.shows_end()) {
            return Self::EveryMove;
        }
        match Prover::new(&law.scope).partial_ranking(&law.scope, &budget.slice(RANKING_TIME)) {
            Ok(ranking) if ranking.is_complete() => Self::EveryMove,
            Ok(ranking) => Self::LowersRank(ranking),
            Err(_) if law.proof().is_none() => Self::Shrinks,
            Err(_) => Self::Unknown,
        }
    }

    pub fn is_made(&self, from: &[Value], effect: &Effect) -> bool {
        match (self, effect) {
            (Self::EveryMove, _) | (_, Effect::End(..)) => true,
            (Self::LowersRank(ranking), Effect::Go { to, .. }) => ranking.falls(from, to),
            (Self::Shrinks, Effect::Go { to, .. }) => size(to) < size(from),
            _ => false,
        }
    }
}

/// The sum of the absolute values and of the lengths of the lists.
fn size(values: &[Value]) -> Int {
    let each = |value: &Value| match value {
        Value::Int(n) => n.abs(),
        Value::Bool(truth) => Int::from(*truth),
        compound => size(compound.items()) + compound.items().len(),
    };
    values.iter().map(each).sum()
}

/// The move that wins soonest, if a brief search finds it.
pub fn quickest_move(
    scope: &Scope,
    setting: &[Value],
    mover: Player,
    budget: &Budget,
) -> Option<Move> {
    let rules = &scope.rules;
    let mut search = Search::new(rules, setting, Engine::Compiled, &budget.slice(SEARCH_TIME));
    let best = search.best_move(&[rules.position_of(setting)], mover, Quantity::Length).ok()??;
    Some(best.action)
}
