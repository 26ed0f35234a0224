//! A judge's output, and the result of a stress test.

use serde::Serialize;

use super::markup::{Block, Page, Style, Text, code, faint, text};
use super::solution::Solution;
use super::view::{Report, Screen};
use super::{abridged, position, quotable, words};
use crate::contest::{Difference, Fault, Findings};
use crate::error::{Error, Result};
use crate::exact::Format;
use crate::plan::{Basis, Status};
use crate::rules::Outcome;

/// How much of an input or an output people are shown.
const SHOWN_LINES: usize = 20;
const SHOWN_COLUMNS: usize = 400;

pub struct RunOutput {
    pub(crate) output: String,
    /// What the least certain answer rests on, if any was needed.
    pub(crate) basis: Option<Basis>,
}

impl Report for RunOutput {
    fn page(&self, _: &Screen) -> Result<Page> {
        Ok(Block::File(self.output.clone()).into())
    }

    fn bare(&self) -> Result<String> {
        Ok(self.output.clone())
    }

    fn json(&self) -> Result<impl Serialize> {
        #[derive(Serialize)]
        struct Json<'a> {
            status: String,
            output: &'a str,
        }
        let status = self.basis.as_ref().map_or(Status::Computed, Basis::status);
        Ok(Json { status: status.to_string(), output: &self.output })
    }

    fn caveat(&self) -> Option<Error> {
        self.basis.as_ref().and_then(words::caveat)
    }
}

pub struct StressReport {
    pub(crate) findings: Findings,
    pub(crate) has_program: bool,
    pub(crate) seed: u64,
}

#[derive(Serialize)]
struct StressJson<'a> {
    status: &'static str,
    tests: String,
    cases: String,
    seed: String,
    #[serde(flatten)]
    difference: Option<DifferenceJson<'a>>,
}

#[derive(Serialize)]
struct DifferenceJson<'a> {
    input: &'a str,
    expected: &'a str,
    got: &'a str,
}

impl StressReport {
    pub fn has_difference(&self) -> bool {
        self.findings.difference.is_some()
    }

    fn agreement(&self) -> Page {
        let Findings { tests, cases, most_cells, ref greatest, is_limited, .. } = self.findings;
        let mut amount = counted(tests, "input");
        if cases != tests {
            amount += &format!(" with {}", counted(cases, "case"));
        }
        let mut page = Page::new(match self.has_program {
            true => text![Style::Good.of("No difference"), " on ", amount, "."],
            false => text!["Saved ", amount, "."],
        });
        let mut sizes = format!("up to {} in a case", counted(most_cells, "item"));
        if !greatest.is_zero() {
            sizes += &format!(", and numbers up to {}", abridged(&greatest.to_string(), 40));
        }
        if is_limited {
            sizes += ". Larger cases need a proved law";
        }
        page.fact("Sizes", sizes);
        page
    }
}

impl Report for StressReport {
    fn page(&self, _: &Screen) -> Result<Page> {
        let difference = self.findings.difference.as_ref();
        let mut page = difference.map_or_else(|| Ok(self.agreement()), disagreement)?;
        page.fact("Seed", self.seed.to_string());
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        let difference = self.findings.difference.as_ref();
        Ok(difference.map_or("ok\n", |difference| &difference.input).to_owned())
    }

    fn json(&self) -> Result<impl Serialize> {
        let difference = self.findings.difference.as_ref();
        Ok(StressJson {
            status: difference.map_or("ok", |difference| match difference.execution.fault {
                None => "wrong",
                Some(Fault::Crash(_)) => "crash",
                Some(Fault::TimeOut(_)) => "timeout",
                Some(Fault::Flood) => "flood",
            }),
            tests: self.findings.tests.to_string(),
            cases: self.findings.cases.to_string(),
            seed: self.seed.to_string(),
            difference: difference.map(|Difference { input, expected, execution, .. }| {
                DifferenceJson { input, expected, got: &execution.output }
            }),
        })
    }
}

fn disagreement(difference: &Difference) -> Result<Page> {
    let Difference { input, expected, execution, cases, wrong_case, solution } = difference;
    let what = match &execution.fault {
        None => text![Style::Bad.of("is wrong")],
        Some(Fault::Crash(status)) => text![Style::Bad.of("crashes"), format!(" ({status})")],
        Some(Fault::TimeOut(limit)) => {
            text![Style::Bad.of("takes more than"), format!(" {} s", limit.as_secs_f64())]
        }
        Some(Fault::Flood) => text![Style::Bad.of("prints far too much")],
    };
    let place = match wrong_case {
        Some(at) if *cases > 1 => format!("in case {} of", at + 1),
        _ => "on".to_owned(),
    };
    let mut page = Page::new(text!["The program ", what, format!(" {place} this input.")]);
    page.fact("Input", excerpt(input));
    page.fact("Expected", excerpt(expected));
    page.fact("Got", excerpt(&execution.output));
    if !execution.errors.trim().is_empty() {
        let lines = Vec::from_iter(execution.errors.lines());
        page.fact("Errors", excerpt(&lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")));
    }
    if let Some((query, start, answer)) = solution.clone() {
        let solution = Solution { query, format: Format::Exact, start, answer };
        page.fact("Because", solution.headline()?);
        let Solution { query, answer, .. } = &solution;
        let heading = match solution.outcome() {
            Some(Outcome::Win) => Some("Winning move"),
            Some(Outcome::Lose) if !query.rules().traits.scored => None,
            _ => Some("Best move"),
        };
        if let Some((heading, best)) = heading.zip(answer.best.as_ref()) {
            let board = position::board_after(query.rules(), &answer.parts, best);
            page.fact(heading, text![solution.describe(best), board]);
        }
    }
    Ok(page)
}

/// The first lines of a text, which may come from anywhere.
fn excerpt(whole: &str) -> Text {
    if whole.trim().is_empty() {
        return faint("nothing");
    }
    let lines = whole.lines().take(SHOWN_LINES);
    let mut shown =
        Text::join(lines.map(|line| code(quotable(&abridged(line, SHOWN_COLUMNS)))), "\n");
    if let more @ 1.. = whole.lines().count().saturating_sub(SHOWN_LINES) {
        shown.push(text!["\n", faint(format!("… and {}", counted(more, "more line")))]);
    }
    shown
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
