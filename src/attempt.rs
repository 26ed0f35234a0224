//! How one method's try at a question ends, and the log of all tries.

use std::fmt;
use std::mem::discriminant;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use crate::error::{Error, ErrorKind, Result};

/// A fault in the rules or the question is none of these, but an error: no other method is tried.
#[derive(Debug)]
pub(crate) enum Attempt<T> {
    Done(T),
    /// The method is not made for this question.
    NotApplicable,
    /// The method ran out of time, memory or ideas.
    Exhausted(Error),
}

impl<T> Attempt<T> {
    /// Reads `None` as "not applicable", and an error that is out of reach as "exhausted".
    pub fn of(result: Result<Option<T>>) -> Result<Self> {
        match result {
            Ok(Some(found)) => Ok(Self::Done(found)),
            Ok(None) => Ok(Self::NotApplicable),
            Err(error) if error.kind() == ErrorKind::OutOfReach => Ok(Self::Exhausted(error)),
            Err(error) => Err(error),
        }
    }

    pub fn done(self) -> Option<T> {
        match self {
            Self::Done(found) => Some(found),
            Self::NotApplicable | Self::Exhausted(_) => None,
        }
    }
}

/// Why a method stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Done,
    NotApplicable,
    Exhausted(String),
    Failed(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => write!(out, "done"),
            Self::NotApplicable => write!(out, "does not apply"),
            Self::Exhausted(reason) => write!(out, "gave up: {reason}"),
            Self::Failed(reason) => write!(out, "failed: {reason}"),
        }
    }
}

/// All tries of one method that stopped in the same way. A batch makes many.
#[derive(Clone, Debug)]
pub(crate) struct Tried {
    pub method: &'static str,
    pub times: u64,
    pub elapsed: Duration,
    /// With the reason of the first try.
    pub stop: Stop,
    began: Instant,
}

#[derive(Debug, Default)]
pub(crate) struct Log(Mutex<Vec<Tried>>);

impl Log {
    /// Runs a method, and notes how long it took and why it stopped.
    pub fn record<T>(
        &self,
        method: &'static str,
        run: impl FnOnce() -> Result<Attempt<T>>,
    ) -> Result<Attempt<T>> {
        let began = Instant::now();
        let attempt = run();
        let elapsed = began.elapsed();
        let stop = match &attempt {
            Ok(Attempt::Done(_)) => Stop::Done,
            Ok(Attempt::NotApplicable) => Stop::NotApplicable,
            Ok(Attempt::Exhausted(error)) => Stop::Exhausted(error.message().to_owned()),
            Err(error) => Stop::Failed(error.message().to_owned()),
        };
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alike = |entry: &&mut Tried| {
            entry.method == method && discriminant(&entry.stop) == discriminant(&stop)
        };
        match entries.iter_mut().find(is_alike) {
            Some(entry) => {
                entry.times += 1;
                entry.elapsed += elapsed;
            }
            None => entries.push(Tried { method, times: 1, elapsed, stop, began }),
        }
        attempt
    }

    /// In the order in which they began.
    pub fn entries(&self) -> Vec<Tried> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        entries.sort_by_key(|entry| entry.began);
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn tries_that_stop_alike_share_an_entry() {
        let budget = Budget::new().recording();
        let late = || Err(Error::out_of_reach("late"));
        for result in [late(), Ok(Some(1)), late(), Ok(None)] {
            budget.branch().attempt("search", || result).unwrap();
        }
        assert!(budget.attempt::<()>("law", || Err(Error::input("wrong"))).is_err());
        let shown = |tried: &Tried| format!("{} x{}, {}", tried.method, tried.times, tried.stop);
        assert_eq!(
            budget.attempts().iter().map(shown).collect::<Vec<_>>(),
            [
                "search x2, gave up: late",
                "search x1, done",
                "search x1, does not apply",
                "law x1, failed: wrong"
            ]
        );
    }
}
