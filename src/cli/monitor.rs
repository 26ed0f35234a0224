//! Watches a running command: measures its memory, draws its progress, and ends it if it overruns.
//!
//! Work checks its budget by itself and stops with a message of its own. The monitor is for what
//! cannot: one huge multiplication, or memory that no table counted.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::output::complain;
use crate::budget::Budget;
use crate::error::Result;

const INTERVAL: Duration = Duration::from_millis(4);
/// How far past its budget a command may run while it winds up.
const GRACE: f64 = 1.12;
const BAR_WIDTH: usize = 24;

/// The terminal and the process are shared by all threads, and so is this.
static WATCH: Mutex<Watch> = Mutex::new(Watch { work: None, bar_is_drawn: false });

pub struct Watch {
    work: Option<Work>,
    bar_is_drawn: bool,
}

struct Work {
    budget: Budget,
    time: Option<Duration>,
    started: Instant,
    /// The progress that the estimate starts from, and when it was reported.
    origin: (u64, u64, Instant),
}

/// Erases the progress bar, which stays away while the result is held.
pub fn clear_progress() -> MutexGuard<'static, Watch> {
    let mut watch = WATCH.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::take(&mut watch.bar_is_drawn) {
        let _ = write!(io::stderr(), "\r\x1b[2K");
    }
    watch
}

/// Runs the job with the monitor on its budget.
pub fn watching<T>(budget: &Budget, job: impl FnOnce() -> T) -> T {
    static THREAD: std::sync::Once = std::sync::Once::new();
    THREAD.call_once(|| drop(std::thread::Builder::new().spawn(keep_watch)));
    let started = Instant::now();
    let work =
        Work { budget: budget.clone(), time: budget.time_left(), started, origin: (0, 0, started) };
    clear_progress().work = Some(work);
    let result = job();
    clear_progress().work = None;
    result
}

fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}

fn keep_watch() {
    let own = resident();
    let shows_progress =
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    for round in 0u64.. {
        std::thread::sleep(INTERVAL);
        let mut watch = WATCH.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(work) = &mut watch.work else { continue };
        if let Err(error) = work.check(resident().saturating_sub(own)) {
            // Standard output stays locked, so a command that ends just now prints nothing.
            let _held = io::stdout().lock();
            drop(watch);
            complain(&error);
            std::process::exit(3);
        }
        if shows_progress && round % 25 == 0 && work.started.elapsed().as_secs() >= 1 {
            let _ = write!(io::stderr(), "\r\x1b[2K{}", work.progress());
            watch.bar_is_drawn = true;
        }
    }
}

impl Work {
    fn check(&self, bytes: u64) -> Result<()> {
        self.budget.set_resident(bytes);
        self.budget.fits((bytes as f64 / GRACE) as u64)?;
        let seconds = self.started.elapsed().as_secs_f64();
        if self.time.is_some_and(|time| seconds > time.as_secs_f64() * GRACE + 0.02) {
            self.budget.check()
        } else {
            Ok(())
        }
    }

    fn progress(&mut self) -> String {
        let ((done, total), seconds) = (self.budget.progress(), self.started.elapsed().as_secs());
        if total != self.origin.1 || done < self.origin.0 {
            self.origin = (done, total, Instant::now());
        }
        if total == 0 {
            let seen = if done == 0 { String::new() } else { format!(", {done} positions") };
            let left = self
                .budget
                .time_left()
                .map_or(String::new(), |left| format!(", at most {} s more", left.as_secs() + 1));
            return format!("working: {seconds} s{seen}{left} (Ctrl-C stops)");
        }
        let share = (done as f64 / total as f64).min(1.0);
        let filled = (share * BAR_WIDTH as f64) as usize;
        let rate = (done - self.origin.0) as f64 / self.origin.2.elapsed().as_secs_f64();
        let left = if rate > 0.0 {
            format!(", about {:.0} s more", total.saturating_sub(done) as f64 / rate)
        } else {
            String::new()
        };
        format!(
            "{}{} {:.0}%  {seconds} s{left}",
            "█".repeat(filled),
            "░".repeat(BAR_WIDTH - filled),
            share * 100.0
        )
    }
}
