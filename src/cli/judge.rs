//! `whowins judge`: a classic problem in its judge's own format.

use clap::Args;
use serde_json::json;

use super::files::{DATA_BYTES, read_bytes};
use super::options::{Context, Reader};
use super::output::{BOLD, DIM, Output, Page, styled, tell};
use crate::data::judge::PROBLEMS;
use crate::error::{Error, Result, abridged, printable};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins judge
  whowins judge agc005e input.txt
  echo 3 AB BC CA BA CB AC | whowins judge bzoj1019 --explain")]
pub struct Judge {
    /// The problem's ID. Without one, the problems are listed
    problem: Option<String>,
    /// The judge's input
    #[arg(default_value = "-")]
    file: String,
    /// Also give the reasoning, on standard error
    #[arg(long, requires = "problem")]
    explain: bool,
}

impl Judge {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let Some(id) = &self.problem else { return Ok(list(context.reader)) };
        let problem = PROBLEMS.iter().find(|problem| problem.id.eq_ignore_ascii_case(id));
        let problem = problem.ok_or_else(|| {
            let ids = PROBLEMS.map(|problem| problem.id);
            Error::input(format!("there is no problem called `{}`", abridged(id, 40)))
                .note(format!("the problems are {}", ids.join(", ")))
                .suggest(id, ids)
        })?;
        let input = read_bytes(&self.file, DATA_BYTES, &context.budget)?;
        let solution = problem.solve(&input, self.explain, &context.budget)?;
        if !solution.reasons.is_empty() {
            tell(printable(&solution.reasons.join("\n")));
        }
        Ok(if context.reader == Reader::Json {
            let lines: Vec<&str> = solution.output.lines().collect();
            let status = problem.status.to_string();
            Output::json(&json!({ "problem": problem.id, "output": lines, "status": status }))
        } else {
            solution.output.into()
        })
    }
}

fn list(reader: Reader) -> Output {
    match reader {
        Reader::Script => Output::line(PROBLEMS.map(|problem| problem.id).join("\n")),
        Reader::Json => {
            let problems = PROBLEMS.map(|each| {
                json!({ "id": each.id, "source": each.source, "game": each.game, "input": each.input })
            });
            Output::json(&json!({ "problems": problems }))
        }
        Reader::Person => {
            let mut page = Page::new(
                "`whowins judge ID [FILE]` reads a judge's input, and prints its output.",
            );
            for each in &PROBLEMS {
                let (game, input) = (each.game, styled(DIM, each.input));
                page.fact(
                    &styled(BOLD, each.id),
                    format_args!("{game} ({})\n{input}", each.source),
                );
            }
            page.finish()
        }
    }
}
