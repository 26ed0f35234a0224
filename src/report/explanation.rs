//! Which methods were tried, for how long, and why each stopped.

use serde::Serialize;

use super::markup::{Align, Block, Page, Text, faint};
use super::view::{Report, Screen};
use crate::budget::Budget;
use crate::error::Result;

#[derive(Serialize)]
pub struct Explanation {
    /// In the order in which they began.
    attempts: Vec<Attempt>,
}

#[derive(Serialize)]
struct Attempt {
    method: &'static str,
    tries: String,
    seconds: String,
    result: String,
}

impl Explanation {
    /// The budget, made to keep the record that [`Self::new`] reads.
    pub fn prepare(budget: Budget) -> Budget {
        budget.recording()
    }

    /// What has been tried under the budget so far, whether or not an answer came of it.
    pub fn new(budget: &Budget) -> Self {
        let attempts = budget.attempts().into_iter().map(|tried| Attempt {
            method: tried.method,
            tries: tried.times.to_string(),
            seconds: format!("{:.3}", tried.elapsed.as_secs_f64()),
            result: tried.stop.to_string(),
        });
        Self { attempts: attempts.collect() }
    }

    fn rows(&self) -> impl Iterator<Item = [&str; 4]> {
        self.attempts.iter().map(|each| [each.method, &each.tries, &each.seconds, &each.result])
    }
}

impl Report for Explanation {
    fn page(&self, _: &Screen) -> Result<Page> {
        if self.attempts.is_empty() {
            return Ok(Page::new("There was no choice of methods to explain."));
        }
        let mut rows = vec![["method", "tries", "seconds", "result"].map(faint).into()];
        rows.extend(self.rows().map(|row| Vec::from(row.map(Text::from))));
        Ok(Block::Table(vec![Align::Left, Align::Right, Align::Right, Align::Left], rows).into())
    }

    fn bare(&self) -> Result<String> {
        Ok(self.rows().map(|row| row.join("\t") + "\n").collect())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(self)
    }
}
