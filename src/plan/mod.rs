//! Takes a question, picks the cheapest sound method, and returns an answer with its status.

mod answer;
mod batch;
mod bindings;
mod boards;
mod chance;
mod chart;
mod computation;
mod count;
mod derived;
mod estimate;
mod forms;
mod grid;
mod heaps;
mod kernels;
mod law_cache;
mod laws;
mod partisan;
mod parts;
mod planner;
mod position;
mod query;
mod referee;
mod runs;
mod schedule;
mod searcher;
mod small;
mod table;
mod theorems;
mod thresholds;
mod tryout;

pub use answer::{Answer, Appraisal, Basis, LISTED_MOVES, Partisan, Status, Want};
pub use bindings::{
    Binding, Bindings, Bound, binding_words, grouped_digits_warning, row_of_text, text_on_one_line,
};
pub use chance::Odds;
pub use chart::{Chart, ILLEGAL, Row, Tally, shown_order};
pub use count::{Count, CountQuery};
pub use grid::Grid;
#[cfg(test)]
pub use laws::Reading;
pub use laws::{law, status, strategy};
pub use planner::Planner;
pub use query::{Method, Placed, Query, Start};
pub use referee::Referee;
pub use small::small_starts;
