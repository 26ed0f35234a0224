//! `whowins games`: the built-in games.

use std::fmt::Write;

use clap::Args;
use serde_json::json;

use super::options::{Context, Reader};
use super::output::{BOLD, DIM, Output, styled, window};
use crate::error::Result;
use crate::rules::{Rules, library};

#[derive(Args, Debug)]
#[command(after_help = "Examples:\n  whowins games\n  whowins games wythoff > mine.game")]
pub struct Games {
    /// A built-in game, or `octal:CODE`, whose rules to print
    name: Option<String>,
}

impl Games {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let Some(name) = &self.name else { return list(context.reader) };
        let text = library::rules_of(name)?;
        Ok(if context.reader == Reader::Json {
            Output::json(&json!({ "name": name, "rules": text }))
        } else {
            text.into()
        })
    }
}

fn list(reader: Reader) -> Result<Output> {
    let games = library::GAMES
        .iter()
        .map(|&(name, text)| Ok((name, Rules::parse(name, text)?.description)));
    let games: Vec<(&str, String)> = games.collect::<Result<_>>()?;
    if reader == Reader::Json {
        let games: Vec<_> = games
            .iter()
            .map(|(name, about)| json!({ "name": name, "description": about }))
            .collect();
        return Ok(Output::json(&json!({ "games": games })));
    }
    if reader == Reader::Script {
        return Ok(Output::line(
            games.iter().map(|&(name, _)| name).collect::<Vec<_>>().join("\n"),
        ));
    }
    let column = games.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let (mut text, room) = (String::new(), window().0 - column - 3);
    for (name, about) in games {
        let sentence = about.split_inclusive(". ").next().unwrap_or("").trim_end();
        let cut: String = sentence.chars().take(room).collect();
        let more = if cut.len() < sentence.len() { "…" } else { "" };
        let _ = writeln!(text, "{}  {cut}{more}", styled(BOLD, format_args!("{name:column$}")));
    }
    let _ = writeln!(text, "\n{}", styled(DIM, "`whowins games NAME` prints a game's rules."));
    Ok(text.into())
}
