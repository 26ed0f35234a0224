//! What the package can ask. A reply has what `--json` prints, and any warnings.

use serde::{Deserialize, Serialize};
use whowins::report::{Report, Screen, TableReport};
use whowins::unstable::{Additions, Options, RaceRequest, Terms, Want, target};
use whowins::{Budget, Error, Game, Quantity};

use crate::errors::{warnings, wording};

const NOTEBOOK: Screen =
    Screen { columns: 100, rows: 32, has_colour: true, cropping: None, wording };

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum GameCall {
    Solve,
    Law,
    Prove { claim: Option<String> },
    Count { condition: String, sum: Option<String>, parts: Option<String> },
    Export { language: String, main: bool, strategy: bool, up_to: Option<String> },
}

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum OtherCall {
    Race { letters: String, patterns: Vec<String>, reply: bool },
    Guess { terms: String, term: Option<String> },
}

#[derive(Serialize)]
struct Reply<T> {
    json: T,
    html: Option<String>,
    warnings: Vec<String>,
}

fn reply(json: impl Serialize, html: Option<String>, odd: &[Error]) -> String {
    serde_json::to_string(&Reply { json, html, warnings: warnings(odd) })
        .expect("a report's keys are strings")
}

fn with_page(report: &impl Report, odd: &[Error]) -> Result<String, Error> {
    Ok(reply(report.json()?, Some(report.page(&NOTEBOOK)?.html()), odd))
}

impl GameCall {
    pub fn run(self, game: &Game, options: &Options, budget: &Budget) -> Result<String, Error> {
        let mut request = game.request();
        let mut odd = request.apply(options, budget)?;
        match self {
            Self::Solve => Ok(reply(request.solution(Want::BestMove)?.json()?, None, &odd)),
            Self::Law => with_page(&request.law_with_strategy()?, &odd),
            Self::Prove { claim } => with_page(&request.verdicts(claim.as_deref())?, &odd),
            Self::Count { condition, sum, parts } => {
                let count = request.count(&condition, sum.as_deref(), parts.as_deref())?;
                Ok(reply(count.json()?, None, &odd))
            }
            Self::Export { language, main, strategy, up_to } => {
                let code = request.code(
                    target(&language)?,
                    Additions { main, strategy },
                    up_to.as_deref(),
                )?;
                // Code comes back as a bare string, which has no status to look at.
                odd.extend(code.caveat());
                Ok(reply(code.json()?, None, &odd))
            }
        }
    }
}

pub fn table(
    game: &Game,
    options: &Options,
    budget: &Budget,
) -> Result<(String, TableReport), Error> {
    let mut request = game.request();
    let odd = request.apply(options, budget)?;
    let table = request.table(None)?;
    // Each cell becomes text and then an item of two Python lists.
    budget.fits(24 * table.cell_count() as u64)?;
    let text = reply(table.by_rows()?, None, &odd);
    Ok((text, table))
}

impl OtherCall {
    pub fn run(self, options: &Options, budget: &Budget) -> Result<String, Error> {
        let numbers = options.numbers()?;
        match &self {
            Self::Race { letters, patterns, reply: is_reply } => {
                let quantity = Quantity::Probability;
                let race = RaceRequest {
                    letters,
                    patterns,
                    file: None,
                    reply: *is_reply,
                    quantity,
                    numbers,
                };
                Ok(reply(race.report(budget)?.json()?, None, &[]))
            }
            Self::Guess { terms, term } => {
                let terms = Terms::read("the terms", terms, budget)?;
                let report = terms.report(term.as_deref(), &numbers, budget)?;
                Ok(reply(report.json()?, None, terms.warnings()))
            }
        }
    }
}
