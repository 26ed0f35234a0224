//! Runs work on other threads, so that the caller's can answer Ctrl-C and watch the memory.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::{PyResult, Python};
use rayon::{ThreadPool, ThreadPoolBuilder};
use whowins::unstable::Options;
use whowins::{Budget, Error, memory_budget, resident};

use crate::errors::{OutOfReach, raised};

const INTERVAL: Duration = Duration::from_millis(10);
/// That of a program's main thread.
const STACK: usize = 8 << 20;

/// The pools that no call is using, each with the process that made it. A call has a pool to
/// itself, so it never waits for another. The GIL is held with this lock, so no fork copies it shut.
static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<(u32, ThreadPool)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_pool() -> PyResult<ThreadPool> {
    while let Some((owner, pool)) = idle().pop() {
        if owner == std::process::id() {
            return Ok(pool);
        }
        // A fork copies a pool without its threads, and even to drop it could wait for them.
        std::mem::forget(pool);
    }
    let pool = ThreadPoolBuilder::new().stack_size(STACK).build();
    pool.map_err(|error| OutOfReach::new_err(format!("no thread can be started: {error}")))
}

/// The command line's budget of memory.
pub fn own_budget(asked: Option<u64>) -> Budget {
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| memory_budget(None));
    Budget::new().memory(memory_budget(Some(asked.unwrap_or_else(|| *DEFAULT))))
}

/// Runs the job without the GIL, until it ends or a signal's handler raises an exception.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    mut options: Options,
    job: impl FnOnce(&Options, &Budget) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let own = own_budget(options.memory.take());
    let budget = options.budget(own).map_err(raised)?;
    let watched = budget.clone();
    let (sender, mut receiver) = mpsc::channel();
    let pool = take_pool()?;
    // If the caller has gone, nobody wants the result.
    pool.spawn(move || {
        drop(sender.send(catch_unwind(AssertUnwindSafe(|| job(&options, &budget)))))
    });
    // A quick call is over before the memory is first measured, and so pays nothing for that.
    let mut before = None;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(INTERVAL)) {
            Ok(Ok(result)) => {
                idle().push((std::process::id(), pool));
                return result.map_err(raised);
            }
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("whowins has met a bug of its own"));
            }
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| watched.cancel())?;
                let now = resident();
                watched.set_resident(now.saturating_sub(*before.get_or_insert(now)));
            }
        }
    }
}
