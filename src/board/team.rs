//! One search on all cores, after Weill's ABDADA.
//!
//! Every thread is asked the same question, and all share one table. A thread puts off a move that
//! another is searching, and leaves a position that another has decided. Whatever is in the table
//! is exact, so the value does not depend on who found what.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::bits::Bits;
use super::game::Game;
use super::ground::Ground;
use super::search::Search;
use super::shared::Shared;
use super::symbol::{Step, Stop};
use super::table::Table;
use crate::budget::Budget;
use crate::parallel;
use crate::rules::Value;

/// A question gets other threads once it has taken so many positions.
const POSITIONS_ALONE: u64 = if cfg!(test) { 8 } else { 10_000 };
const MOST_THREADS: usize = 8;

pub struct Team<B: Bits> {
    pub first: Search<B>,
    /// Each grounds the rules for itself when it is first needed, since it learns open moves in play.
    others: Vec<Option<Search<B>>>,
    shared: Shared,
    setting: Vec<Value>,
    /// With one thread's share of the memory that the table leaves.
    budget: Budget,
}

impl<B: Bits> Team<B> {
    pub fn new(game: Game<B>, setting: &[Value], budget: &Budget) -> Self {
        let (threads, half) = (parallel::threads().min(MOST_THREADS), budget.memory_limit() / 2);
        let share = budget.clone().memory(half / threads as u64);
        let shared = Shared::new(Table::new::<B>(half), budget);
        Self {
            first: Search::new(game, &shared, &share),
            others: (1..threads).map(|_| None).collect(),
            shared,
            setting: setting.to_vec(),
            budget: share,
        }
    }

    pub fn positions(&self) -> u64 {
        let searches = self.others.iter().flatten().chain([&self.first]);
        searches.map(|search| search.positions + search.valued).sum()
    }

    /// One thread's answer, unless it takes more than a moment.
    pub fn ask_briefly<T>(
        &mut self,
        question: impl Fn(&mut Search<B>, &Shared) -> Step<T>,
    ) -> Step<T> {
        self.first.begin(&self.shared, 0, false);
        question(&mut self.first, &self.shared)
    }

    /// A search starts alone. It is interrupted when help is due, and soon gets back to where it
    /// was, by what the table holds.
    pub fn ask<T: Send>(
        &mut self,
        question: impl Fn(&mut Search<B>, &Shared) -> Step<T> + Sync,
    ) -> Step<T> {
        let help_at =
            if self.others.is_empty() { u64::MAX } else { self.first.positions + POSITIONS_ALONE };
        self.first.begin(&self.shared, help_at, false);
        match question(&mut self.first, &self.shared) {
            Err(Stop::Interrupted) => self.ask_all(&question),
            answer => answer,
        }
    }

    fn ask_all<T: Send>(
        &mut self,
        question: &(impl Fn(&mut Search<B>, &Shared) -> Step<T> + Sync),
    ) -> Step<T> {
        let Self { first, others, shared, setting, budget } = self;
        let rules = Arc::clone(&first.game.ground.mover.evaluator.rules);
        let run = |search: &mut Search<B>| {
            search.begin(shared, u64::MAX, true);
            question(search, shared).inspect(|_| shared.is_answered.store(true, Relaxed))
        };
        let help = |other: &mut Option<Search<B>>| {
            if other.is_none() && !shared.is_answered.load(Relaxed) {
                let ground = Ground::new(&rules, setting, budget);
                *other = ground.map(|ground| Search::new(Game::new(ground), shared, budget));
            }
            run(other.as_mut()?).ok()
        };
        let (own, theirs) =
            parallel::join(|| run(first), || parallel::map(others.iter_mut().collect(), help));
        shared.is_answered.store(false, Relaxed);
        own.or_else(|stop| theirs.into_iter().flatten().next().ok_or(stop))
    }
}
