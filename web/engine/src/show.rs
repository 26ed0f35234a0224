//! Reports and errors as the page gets them.

use serde_json::{Value, json};
use whowins::report::{Block, Page, Problem, Report, Screen};
use whowins::{Advice, Error};

/// The facts that only repeat the rules, which the page has beside every report.
const ABOUT_THE_RULES: [&str; 2] = ["Game", "Given"];

pub const SCREEN: Screen =
    Screen { columns: 80, rows: 40, has_colour: true, cropping: None, wording };

pub fn reply(result: Result<Value, Error>) -> String {
    match result {
        Ok(value) => json!({ "result": value }),
        Err(error) => json!({ "problem": problem(&error) }),
    }
    .to_string()
}

pub fn problem(error: &Error) -> Value {
    let mut problem = json!(Problem::error(error, wording));
    problem["remedies"] = error.advice().iter().filter_map(remedy).collect();
    // A button says it better.
    let offered = error.advice().iter().filter(|advice| remedy(advice).is_some()).map(wording);
    let offered = Vec::from_iter(offered);
    if let Some(helps) = problem["helps"].as_array_mut() {
        helps.retain(|help| offered.iter().all(|words| help != words));
    }
    problem
}

pub fn warnings(warnings: &[Error]) -> Value {
    warnings.iter().map(|warning| json!(Problem::warning(warning, wording))).collect()
}

/// What `--json` prints, and the page for people.
pub fn report(report: &impl Report) -> Result<Value, Error> {
    Ok(json!({ "json": report.json()?, "html": html(report.page(&SCREEN)?) }))
}

pub fn html(mut page: Page) -> String {
    for block in &mut page.blocks {
        if let Block::Facts(facts) = block {
            facts.retain(|(heading, _)| !ABOUT_THE_RULES.contains(&heading.to_string().as_str()));
        }
    }
    page.html()
}

/// The advice that the page has a button for.
fn remedy(advice: &Advice) -> Option<&'static str> {
    match advice {
        Advice::MoreTime => Some("time"),
        Advice::AllowConjecture => Some("conjecture"),
        Advice::ExportSearch => Some("search"),
        Advice::Digits => Some("digits"),
        _ => None,
    }
}

fn wording(advice: &Advice) -> String {
    match advice {
        Advice::MoreMemory => "ask about a smaller position, or install whowins, which can use all of a machine's memory".into(),
        Advice::Summary => "use smaller ranges".into(),
        Advice::Quantity(name) => format!("choose the value `{name}`"),
        other => other.to_string(),
    }
}
