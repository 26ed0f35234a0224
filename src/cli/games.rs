//! `whowins games`: the built-in games.

use clap::Args;

use super::ansi;
use super::output::{Context, Output, Reader};
use crate::Error;
use crate::report::{GameList, RulesText, faint};

#[derive(Args, Debug)]
#[command(after_help = "Examples:\n  whowins games\n  whowins games wythoff > mine.game")]
pub struct Games {
    /// A built-in game, or `octal:CODE`, whose rules to print
    name: Option<String>,
}

impl Games {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        if let Some(name) = &self.name {
            return context.show(&RulesText::new(name)?);
        }
        let mut output = context.show(&GameList::new()?)?;
        if context.reader == Reader::Person {
            output.text.push('\n');
            output.text += &ansi::lines(&faint("`whowins games NAME` prints a game's rules."), "");
        }
        Ok(output)
    }
}
