//! What is built in: the games and their rules, and the judges' problems and their output.

use serde::Serialize;

use super::markup::{Align, Block, Page, faint, strong, text};
use super::view::{Report, Screen};
use crate::data::judge::PROBLEMS;
use crate::error::Result;
use crate::rules::{Rules, library};

#[derive(Serialize)]
pub struct GameList {
    games: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    description: String,
}

impl GameList {
    pub fn new() -> Result<Self> {
        let entry =
            |&(name, text)| Ok(Entry { name, description: Rules::parse(name, text)?.description });
        Ok(Self { games: library::GAMES.iter().map(entry).collect::<Result<_>>()? })
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        library::GAMES.iter().map(|&(name, _)| name)
    }
}

impl Report for GameList {
    fn page(&self, screen: &Screen) -> Result<Page> {
        let room = screen.columns - Self::names().map(str::len).max().unwrap_or(0) - 3;
        let row = |game: &Entry| {
            let sentence = game.description.split_inclusive(". ").next().unwrap_or("").trim_end();
            let cut: String = sentence.chars().take(room).collect();
            vec![strong(game.name), text![&cut, if cut.len() < sentence.len() { "…" } else { "" }]]
        };
        Ok(Block::Table(vec![Align::Left; 2], self.games.iter().map(row).collect()).into())
    }

    fn bare(&self) -> Result<String> {
        Ok(Self::names().map(|name| format!("{name}\n")).collect())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(self)
    }
}

/// The rules of a built-in game, or of an octal code.
#[derive(Serialize)]
pub struct RulesText {
    name: String,
    pub rules: String,
}

impl RulesText {
    pub fn new(name: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), rules: library::rules_of(name)? })
    }
}

impl Report for RulesText {
    fn page(&self, _: &Screen) -> Result<Page> {
        Ok(Block::File(self.rules.clone()).into())
    }

    fn bare(&self) -> Result<String> {
        Ok(self.rules.clone())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(self)
    }
}

#[derive(Serialize)]
pub struct ProblemList {
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct Problem {
    id: &'static str,
    source: &'static str,
    game: &'static str,
    input: &'static str,
}

impl Default for ProblemList {
    fn default() -> Self {
        let problems = PROBLEMS.map(|each| Problem {
            id: each.id,
            source: each.source,
            game: each.game,
            input: each.input,
        });
        Self { problems: problems.into() }
    }
}

impl Report for ProblemList {
    fn page(&self, _: &Screen) -> Result<Page> {
        let mut page = Page::default();
        for Problem { id, source, game, input } in &self.problems {
            page.fact(strong(id), text![format!("{game} ({source})\n"), faint(input)]);
        }
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        Ok(self.problems.iter().map(|problem| format!("{}\n", problem.id)).collect())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(self)
    }
}

/// What a judge expects.
pub struct JudgeOutput {
    pub(crate) problem: &'static str,
    pub(crate) status: String,
    pub(crate) output: String,
    /// The reasoning, line by line, if it was asked for.
    pub reasons: Vec<String>,
}

#[derive(Serialize)]
struct JudgeJson<'a> {
    problem: &'a str,
    output: Vec<&'a str>,
    status: &'a str,
}

impl Report for JudgeOutput {
    fn page(&self, _: &Screen) -> Result<Page> {
        Ok(Block::File(self.output.clone()).into())
    }

    fn bare(&self) -> Result<String> {
        Ok(self.output.clone())
    }

    fn json(&self) -> Result<impl Serialize> {
        let output = self.output.lines().collect();
        Ok(JudgeJson { problem: self.problem, output, status: &self.status })
    }
}
