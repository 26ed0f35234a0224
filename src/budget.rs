//! Time, memory, progress and cancellation, handed down to all long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::attempt::{Attempt, Log, Tried};
use crate::error::{Advice, Error, Result, Shortage};

/// How long finding or proving a law may take when no time is set.
const LAW_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY: u64 = 4 << 30;

/// Limits on time and memory. Clones share one clock and are cancelled together.
#[derive(Clone, Debug)]
pub struct Budget {
    /// When the time ends, and how much there was.
    deadline: Option<(Instant, Duration)>,
    memory: u64,
    /// This budget's flag, after those of the budgets it was cut from.
    cancelled: Vec<Arc<AtomicBool>>,
    /// The steps of [`Ticker`]s that are left, if work is counted.
    steps: Option<Arc<AtomicU64>>,
    gauges: Arc<Gauges>,
    log: Option<Arc<Log>>,
    observer: Option<fn(&Self)>,
}

#[derive(Debug, Default)]
struct Gauges {
    resident: AtomicU64,
    done: AtomicU64,
    total: AtomicU64,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl Budget {
    /// 4 GiB of memory, 10 seconds for a law and no time limit for a search.
    pub fn new() -> Self {
        let cancelled = vec![Arc::default()];
        Self {
            deadline: None,
            memory: DEFAULT_MEMORY,
            cancelled,
            steps: None,
            gauges: Arc::default(),
            log: None,
            observer: None,
        }
    }

    /// Ends all work this long from now.
    #[must_use]
    pub fn time(mut self, limit: Duration) -> Self {
        self.deadline = Instant::now().checked_add(limit).map(|end| (end, limit));
        self
    }

    /// Ends work whose tables would outgrow this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = bytes;
        self
    }

    /// Stops all work under this budget soon. Any thread may call it.
    pub fn cancel(&self) {
        if let Some(own) = self.cancelled.last() {
            own.store(true, Relaxed);
        }
    }

    /// Has the work itself show its budget at each check, where no other thread can watch it.
    #[doc(hidden)]
    #[must_use]
    pub fn observed(self, observer: fn(&Self)) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Keeps a log of the methods that are tried under this budget.
    pub(crate) fn recording(self) -> Self {
        Self { log: Some(Arc::default()), ..self }
    }

    /// Tries a method, and notes it in the log if one is kept.
    pub(crate) fn attempt<T>(
        &self,
        method: &'static str,
        run: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Attempt<T>> {
        match &self.log {
            Some(log) => log.record(method, || Attempt::of(run())),
            None => Attempt::of(run()),
        }
    }

    pub(crate) fn attempts(&self) -> Vec<Tried> {
        self.log.as_ref().map(|log| log.entries()).unwrap_or_default()
    }

    /// A budget that ends with this one, and can also be cancelled alone.
    pub(crate) fn branch(&self) -> Self {
        let mut branch = self.clone();
        branch.cancelled.push(Arc::default());
        branch
    }

    /// A [`Self::branch`] that lasts at most `limit`.
    pub(crate) fn slice(&self, limit: Duration) -> Self {
        match self.time_left() {
            Some(left) if left <= limit => self.branch(),
            _ => self.branch().time(limit),
        }
    }

    /// A [`Self::branch`] with one of `parts` equal shares of the time that is left.
    pub(crate) fn share(&self, parts: u32) -> Self {
        self.slice(self.time_left().unwrap_or(LAW_TIME) / parts)
    }

    /// A budget that also ends after this many steps, and so at the same point on every machine.
    /// Its count replaces any that this one has.
    pub(crate) fn counted(&self, steps: u64) -> Self {
        Self { steps: Some(Arc::new(steps.into())), ..self.clone() }
    }

    /// Starts the count of a [`Self::counted`] budget anew.
    pub(crate) fn allow_steps(&self, steps: u64) {
        self.steps.iter().for_each(|left| left.store(steps, Relaxed));
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.steps.as_ref().map_or(u64::MAX, |left| left.load(Relaxed))
    }

    fn charge(&self, steps: u64) {
        if let Some(left) = &self.steps {
            let _ = left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(steps)));
        }
    }

    /// The [`Self::branch`] for finding or proving a law, which always has a deadline.
    pub(crate) fn for_laws(&self) -> Self {
        self.slice(self.time_left().unwrap_or(LAW_TIME))
    }

    #[doc(hidden)]
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|(end, _)| end.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory
    }

    /// Fails once the budget is spent. It reads the clock, so a hot loop uses a [`Ticker`].
    pub(crate) fn check(&self) -> Result<()> {
        if let Some(observer) = self.observer {
            observer(self);
        }
        if self.cancelled.iter().any(|flag| flag.load(Relaxed)) {
            return Err(Error::short_of(Shortage::Cancelled, "the work was cancelled"));
        }
        match self.deadline {
            Some((end, limit)) if Instant::now() >= end => {
                let seconds = (limit.as_secs_f64() * 100.0).round() / 100.0;
                Err(Error::short_of(Shortage::Time, format!("no answer within {seconds} s"))
                    .advise(Advice::MoreTime))
            }
            _ if self.steps_left() == 0 => Err(Error::out_of_reach("the search is too large")),
            _ => self.fits(self.gauges.resident.load(Relaxed)),
        }
    }

    /// Fails if tables of this size in all would not fit. Ask before allocating them.
    #[inline]
    #[doc(hidden)]
    pub fn fits(&self, bytes: u64) -> Result<()> {
        if bytes <= self.memory { Ok(()) } else { self.overrun() }
    }

    #[cold]
    fn overrun(&self) -> Result<()> {
        let megabytes = self.memory.div_ceil(1 << 20);
        Err(Error::short_of(
            Shortage::Memory,
            format!("no answer within {megabytes} MiB of memory"),
        )
        .advise(Advice::MoreMemory))
    }

    /// [`Self::fits`] for `count` items of type `T`.
    pub(crate) fn fits_items<T>(&self, count: usize) -> Result<()> {
        self.fits((count as u64).saturating_mul(size_of::<T>() as u64))
    }

    /// Tells the budget what the whole process occupies, where someone measures that.
    #[doc(hidden)]
    pub fn set_resident(&self, bytes: u64) {
        self.gauges.resident.store(bytes, Relaxed);
    }

    /// Reports positions done so far, of a `total` that is 0 when unknown.
    pub(crate) fn report(&self, done: u64, total: u64) {
        self.gauges.done.store(done, Relaxed);
        self.gauges.total.store(total, Relaxed);
    }

    /// The last [`Self::report`].
    #[doc(hidden)]
    pub fn progress(&self) -> (u64, u64) {
        (self.gauges.done.load(Relaxed), self.gauges.total.load(Relaxed))
    }

    pub(crate) fn ticker(&self) -> Ticker {
        Ticker { budget: self.clone(), work: 0, earlier_work: 0 }
    }
}

/// Counts small steps of work, and checks the budget once in a few thousand.
#[derive(Clone, Debug)]
pub(crate) struct Ticker {
    budget: Budget,
    /// The steps since the last check, and those before it.
    work: usize,
    earlier_work: usize,
}

impl Ticker {
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.spend(1)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.work = self.work.saturating_add(steps);
        if self.work < 4096 {
            return Ok(());
        }
        self.earlier_work = self.spent();
        self.budget.charge(self.work as u64);
        self.work = 0;
        self.budget.check()
    }

    /// All steps so far. The count wraps around, so only differences have a meaning.
    #[inline]
    pub fn spent(&self) -> usize {
        self.earlier_work.wrapping_add(self.work)
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}
