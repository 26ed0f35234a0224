//! whowins for the page: a call in JSON, and its reply in JSON. `src/engine/protocol.ts` has the types.

mod calls;
mod play;
mod show;

use std::cell::Cell;
use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;
use whowins::Budget;

/// Half of what the module can address, since a table that grows is held twice for a moment.
const MEMORY: u64 = 1 << 30;
const STACK: usize = 16 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// The total is 0 when it is unknown.
    fn progress(done: f64, total: f64);
    fn panicked(message: &str);
}

thread_local! {
    static LAST_PROGRESS: Cell<Instant> = Cell::new(Instant::now());
}

/// A panic and a failed allocation both end in a trap. Only the first is announced.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// # Errors
///
/// Only if the text is no call. What is wrong with a user's input is part of the reply.
#[wasm_bindgen]
pub fn call(text: &str) -> Result<String, String> {
    let call: calls::Call = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let budget = Budget::new().memory(MEMORY).observed(tell_progress);
    // The size of the first stack is unknown, so on it each recursion would allocate another.
    Ok(stacker::grow(STACK, || show::reply(call.run(budget))))
}

fn tell_progress(budget: &Budget) {
    if LAST_PROGRESS.get().elapsed() >= PROGRESS_INTERVAL {
        LAST_PROGRESS.set(Instant::now());
        let (done, total) = budget.progress();
        progress(done as f64, total as f64);
    }
}
