//! The progress bar, which is drawn only on a terminal.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// All threads share standard error, and so the bar on it.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Erases the bar, and keeps it away while `write` uses the terminal.
pub fn hidden<T>(write: impl FnOnce() -> T) -> T {
    let mut bar = bar();
    *bar = None;
    write()
}

/// Shows `done` positions of a `total` that is 0 when unknown.
pub fn show(done: u64, total: u64, elapsed: Duration, time_left: Option<Duration>) {
    let mut message = format!("{} s", elapsed.as_secs());
    if total == 0 && done > 0 {
        message += &format!(", {done} positions");
    }
    if let (0, Some(left)) = (total, time_left) {
        message += &format!(", at most {} s more", left.as_secs() + 1);
    }
    match &mut *bar() {
        Some(bar) if bar.length() == Some(total) => {
            bar.set_position(done);
            bar.set_message(message);
        }
        old => *old = Some(new_bar(done, total, message)),
    }
}

fn new_bar(done: u64, total: u64, message: String) -> ProgressBar {
    let template = match total {
        0 => "working: {msg} (Ctrl-C stops)",
        _ => "{bar:24} {percent}%  {msg}, about {eta} more",
    };
    let style = ProgressStyle::with_template(template).expect("a sound template");
    let bar = ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear);
    bar.set_length(total);
    bar.set_position(done);
    bar.set_message(message);
    // What was done before the bar appeared says nothing about the rate.
    bar.reset_eta();
    bar.set_draw_target(ProgressDrawTarget::stderr());
    bar
}
