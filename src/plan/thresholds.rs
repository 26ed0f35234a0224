//! The numbers that decide which method runs, and for how long. None of them affects a value.

use std::time::Duration;

// How long the steps of a schedule last.

/// Search runs this long, over all questions, before a law is sought. That is enough for most.
pub const FIRST_SEARCH: Duration = Duration::from_millis(150);
/// Most laws that exist are proved within this time.
pub const BRIEF_LAW: Duration = Duration::from_millis(100);
/// A law is given up only after it has had this long.
pub const THOROUGH_LAW: Duration = Duration::from_millis(1500);
/// A law gets this share of the time that a search is expected to take.
pub const LAW_SHARE: f64 = 1.0 / 3.0;
/// The least time of a search that is expected to end soon.
pub const SHORT_SEARCH: Duration = Duration::from_secs(1);
/// Such a search gets this many times its estimate.
pub const ESTIMATE_MARGIN: f64 = 4.0;
/// A hopeless search still gets this long, since an estimate can be far too high.
pub const LAST_SEARCH: Duration = Duration::from_secs(3);
/// The general search gets this many steps, over all questions, before a board is grounded or a
/// table of scores is planned.
pub const STEPS_BEFORE_SPECIALISING: u64 = if cfg!(test) { 0 } else { 100_000 };
/// The rows of a batch are answered in turn for this long, so that a law is sought only once.
pub const ROWS_IN_TURN: Duration = Duration::from_millis(200);

// Estimates, in seconds, at which the schedule changes.

/// A search below this is better than a conjecture.
pub const WORTH_WAITING: f64 = 10.0;
/// Work above this is not waited for, unless a time is set.
pub const HOPELESS: f64 = 2e4;
/// The same for someone who accepts a conjecture, and so expects a law and not a search.
pub const HOPELESS_BESIDE_CONJECTURE: f64 = 300.0;
/// More time is no useful advice for work above this, which is about twelve days.
pub const BEYOND_ADVICE: f64 = 1e6;
/// After so many boards, runs or tables of scores that were declined or of little use, no more are
/// prepared.
pub const SETBACKS: usize = 3;
/// A board on which fewer positions were searched has not repaid its grounding.
pub const POSITIONS_WORTH_GROUNDING: u64 = 10_000;
/// Canonical forms are kept for so many shapes of board.
pub const KEPT_BOARDS: usize = 32;
/// Only to walk over so many cells of a table takes a tenth of the first search.
pub const MANY_CELLS: f64 = FIRST_SEARCH.as_secs_f64() / 10.0 / CELL_TIME;
/// A very long game is not valued just for the outcome of a sum, if it may have more positions.
pub const POSITIONS_WORTH_VALUING: f64 = 1e8;
/// Runs of equal values are sought from this size of heap on. Search is as quick below it.
pub const HEAP_WORTH_RUNS: u32 = 1 << 16;
/// A kernel below this runs at once, without a try at searching fewer positions.
pub const CHEAP_KERNEL: f64 = 4e-3;

// Rough seconds for one piece of work.

/// A search follows one move.
pub const MOVE_TIME: f64 = 2e-8;
/// The interpreter walks to one cell of a table, and a law or a search values it.
pub const CELL_TIME: f64 = 1e-6;
/// The fastest kernel fills one cell.
pub const KERNEL_CELL_TIME: f64 = 2e-11;
/// A kernel is planned for one setting of the parameters.
pub const PLAN_TIME: f64 = 1e-4;
/// The interpreter weighs one cell of a count.
pub const WEIGH_TIME: f64 = 5e-8;
/// One slice of a count is counted by its digits.
pub const SLICE_TIME: f64 = 3e-3;
/// A law is found for one slice.
pub const FIND_TIME: f64 = 0.1;
/// In a game of chance with a larger number than this, a conjecture is sought first if it is allowed.
pub const FAR: u32 = 100_000;
