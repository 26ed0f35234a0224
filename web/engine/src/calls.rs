//! What the page can ask.

use serde::Deserialize;
use serde_json::{Value, json};
use whowins::report::{Block, Report, Screen, Vocabulary};
use whowins::unstable::{
    Additions, NamedText, Numbers, Options, RaceRequest, Request, Want, decode, target,
};
use whowins::{Budget, Error, Game, Quantity};

use crate::play::{self, Step};
use crate::show::{self, SCREEN};

/// A larger table is not sent to be drawn.
const MOST_CELLS: usize = 1 << 20;
/// The lengths of a race's bars need no more decimals.
const BAR_DIGITS: u32 = 4;

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Call {
    Vocabulary,
    /// The text of a file.
    Read {
        name: String,
        bytes: Vec<u8>,
    },
    Check {
        rules: String,
    },
    Solve {
        question: Question,
    },
    /// A position written out, with its first moves.
    Moves {
        question: Question,
        most: usize,
    },
    /// Free names get ranges that fill a terminal of this size.
    Table {
        question: Question,
        columns: usize,
        rows: usize,
    },
    Picture {
        question: Question,
        columns: usize,
        rows: usize,
        csv: bool,
    },
    Law {
        /// Whether to seek a strategy too, which may take longer than the law.
        #[serde(default)]
        strategy: bool,
        question: Question,
    },
    Prove {
        question: Question,
        claim: String,
    },
    Export {
        question: Question,
        language: String,
        main: bool,
    },
    Run {
        question: Question,
        input: String,
    },
    Race {
        letters: String,
        patterns: Vec<String>,
        reply: bool,
    },
    Begin {
        question: Question,
        first: bool,
        seed: u32,
    },
    Play {
        step: Step,
    },
}

#[derive(Deserialize)]
pub struct Question {
    rules: String,
    options: Options,
}

impl Question {
    fn request(&self, budget: Budget) -> Result<(Request, Vec<Error>), Error> {
        let mut request = Game::parse(&self.rules)?.request();
        let warnings = request.apply(&self.options, &self.options.budget(budget)?)?;
        Ok((request, warnings))
    }
}

impl Call {
    pub fn run(self, budget: Budget) -> Result<Value, Error> {
        let request = |question: &Question| Ok::<_, Error>(question.request(budget.clone())?.0);
        match self {
            Self::Vocabulary => Ok(json!(Vocabulary::default())),
            Self::Read { name, bytes } => Ok(json!(decode(&name, &bytes)?)),
            Self::Check { rules } => {
                let game = Game::parse(&rules)?;
                let warnings = show::warnings(game.diagnostics());
                Ok(json!({ "outline": game.outline(), "warnings": warnings }))
            }
            Self::Solve { question } => {
                let (request, warnings) = question.request(budget)?;
                let solution = request.solution(Want::BestMove)?;
                let mut report = show::report(&solution)?;
                report["thermograph"] = json!(solution.thermograph());
                report["warnings"] = show::warnings(&warnings);
                Ok(report)
            }
            Self::Moves { question, most } => {
                play::standing(&mut request(&question)?.play()?, most)
            }
            Self::Table { question, columns, rows } => {
                table(&request(&question)?, &Screen { columns, rows, ..SCREEN })
            }
            Self::Picture { question, columns, rows, csv } => {
                let table = request(&question)?.table(Some(&Screen { columns, rows, ..SCREEN }))?;
                Ok(json!(if csv { table.csv()? } else { table.svg()? }))
            }
            Self::Law { question, strategy: false } => show::report(&request(&question)?.law()?),
            Self::Law { question, .. } => show::report(&request(&question)?.law_with_strategy()?),
            Self::Prove { question, claim } => {
                show::report(&request(&question)?.verdicts(Some(&claim))?)
            }
            Self::Export { question, language, main } => {
                let additions = Additions { main, strategy: false };
                Ok(json!(request(&question)?.code(target(&language)?, additions, None)?.json()?))
            }
            Self::Run { question, input } => {
                let input = NamedText { name: "the input".to_owned(), text: input };
                Ok(json!(request(&question)?.contest()?.run(&input)?.json()?))
            }
            Self::Race { letters, patterns, reply } => race(&letters, &patterns, reply, &budget),
            Self::Begin { question, first, seed } => {
                play::begin(request(&question)?.play()?, first, seed)
            }
            Self::Play { step } => play::take(&step),
        }
    }
}

/// The page draws the heat map itself, between the report's title and its facts.
fn table(request: &Request, screen: &Screen) -> Result<Value, Error> {
    if let Some(groups) = request.groups()? {
        return Ok(
            json!({ "status": json!(groups.json()?)["status"], "html": show::html(groups.page(screen)?) }),
        );
    }
    let table = request.table(Some(screen))?;
    let mut page = table.page(&Screen { cropping: Some(""), ..*screen })?;
    page.blocks.retain_mut(|block| {
        if let Block::Facts(facts) = block {
            facts.retain(|(heading, _)| {
                !["Cropped", "Ending"].contains(&heading.to_string().as_str())
            });
        }
        !matches!(block, Block::Picture(_))
    });
    let cells = table.cell_count();
    let layout = (1..=MOST_CELLS).contains(&cells).then(|| table.layout(screen.columns / 2));
    Ok(json!({
        "status": table.status().to_string(),
        "html": show::html(page),
        "cells": cells,
        "layout": layout.transpose()?,
    }))
}

/// The page draws the bars itself, in place of the report's table.
fn race(letters: &str, patterns: &[String], reply: bool, budget: &Budget) -> Result<Value, Error> {
    let report = |numbers| {
        let quantity = Quantity::Probability;
        RaceRequest { letters, patterns, file: None, reply, quantity, numbers }.report(budget)
    };
    let exact = report(Numbers::Exact)?;
    let mut page = exact.page(&SCREEN)?;
    page.blocks.retain(|block| !matches!(block, Block::Table(..)));
    let rounded = report(Numbers::Digits(BAR_DIGITS))?;
    Ok(json!({ "html": page.html(), "json": exact.json()?, "rounded": rounded.json()? }))
}
