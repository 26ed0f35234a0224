//! Watches a running command: measures its memory, draws its progress, and ends it if it overruns.
//!
//! Work checks its budget by itself and stops with a message of its own. The monitor is for what
//! cannot: one huge multiplication, or memory that no table counted.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::output::{Context, complain};
use super::progress;
use crate::Error;

const INTERVAL: Duration = Duration::from_millis(4);
/// How far past its budget a command may run while it winds up.
const GRACE: f64 = 1.12;

static WORK: Mutex<Option<Work>> = Mutex::new(None);

struct Work {
    context: Context,
    time: Option<Duration>,
    started: Instant,
}

fn current_work() -> MutexGuard<'static, Option<Work>> {
    WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the job with the monitor on the context's budget.
pub fn watching<T>(context: &Context, job: impl FnOnce() -> T) -> T {
    static THREAD: std::sync::Once = std::sync::Once::new();
    THREAD.call_once(|| drop(std::thread::Builder::new().spawn(keep_watch)));
    *current_work() = Some(Work {
        context: context.clone(),
        time: context.budget.time_left(),
        started: Instant::now(),
    });
    let result = job();
    *current_work() = None;
    progress::hidden(|| result)
}

/// The bytes of memory that the whole process occupies.
pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}

fn keep_watch() {
    let own = resident();
    for round in 0u64.. {
        std::thread::sleep(INTERVAL);
        // While this is held the job cannot return, so nothing is printed after a complaint.
        let held = current_work();
        let Some(work) = &*held else { continue };
        if let Err(error) = work.check(resident().saturating_sub(own)) {
            let _locked = io::stdout().lock();
            work.context.explain();
            complain(&error);
            std::process::exit(3);
        }
        let elapsed = work.started.elapsed();
        if round % 25 == 0 && elapsed.as_secs() >= 1 {
            let (done, total) = work.context.budget.progress();
            progress::show(done, total, elapsed, work.context.budget.time_left());
        }
    }
}

impl Work {
    fn check(&self, bytes: u64) -> Result<(), Error> {
        self.context.budget.set_resident(bytes);
        self.context.budget.fits((bytes as f64 / GRACE) as u64)?;
        let seconds = self.started.elapsed().as_secs_f64();
        if self.time.is_some_and(|time| seconds > time.as_secs_f64() * GRACE + 0.02) {
            self.context.budget.check()
        } else {
            Ok(())
        }
    }
}
