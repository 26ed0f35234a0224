//! When a method that first specialises the rules is worth its preparation.

use super::answer::{Answer, Want};
use super::query::{Placed, Query};
use super::searcher::Searcher;
use super::thresholds::{SETBACKS, STEPS_BEFORE_SPECIALISING};
use crate::attempt::Attempt;
use crate::error::Result;

/// The general search answers first, until it has used up a few steps over all questions. It takes
/// over again after a few setbacks, as it shares its work among all starts.
pub struct Tryout {
    short: Option<Searcher>,
    setbacks: usize,
}

impl Tryout {
    pub fn new(query: &Query) -> Self {
        let budget = query.budget.counted(STEPS_BEFORE_SPECIALISING);
        let short = budget.check().ok().map(|()| Searcher::new(&Query { budget, ..query.clone() }));
        Self { short, setbacks: 0 }
    }

    pub fn by_short_search(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        let Some(short) = &mut self.short else { return Ok(None) };
        let answer = Attempt::of(short.answer(placed, want).map(Some))?.done();
        if answer.is_none() {
            self.short = None;
        }
        Ok(answer)
    }

    /// Notes that the method declined, or that its preparation was of little use.
    pub fn set_back(&mut self) {
        self.setbacks += 1;
    }

    pub fn is_over(&self) -> bool {
        self.setbacks >= SETBACKS
    }
}
