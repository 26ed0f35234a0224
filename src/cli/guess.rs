//! `whowins guess`: the linear recurrence behind a sequence.

use std::ffi::OsString;
use std::io::IsTerminal;

use clap::Args;

use super::files::load;
use super::options::FormatArgs;
use super::output::{Context, Output, tell, warn};
use crate::Error;
use crate::api::unstable::Terms;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins guess 1 3 7 15 31 63
  whowins guess 0 1 1 2 3 5 --term 1e18 --mod 1e9+7
  whowins table hanoi-cyclic n=0..8 -q | whowins guess

With a prime `--mod` the terms are residues. With another they are exact, and `--term` is reduced.")]
pub struct GuessCommand {
    /// The first terms: integers or fractions [default: read from standard input]
    #[arg(value_name = "TERM")]
    terms: Vec<String>,
    /// Also give the term at this index. The first is term 0
    #[arg(long, value_name = "N")]
    term: Option<String>,
    #[command(flatten)]
    format: FormatArgs,
}

/// The program's arguments, with a true minus sign on each negative term of `guess`.
/// With a hyphen, `-1/2` and `-2,` would be taken for options.
pub fn protect_negative_terms(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut is_guess = false;
    let protect = |argument: OsString| {
        is_guess |= argument == "guess";
        match argument.to_str().and_then(|text| text.strip_prefix('-')) {
            Some(size)
                if is_guess && size.starts_with(|c: char| c.is_ascii_digit() || c == '.') =>
            {
                format!("−{size}").into()
            }
            _ => argument,
        }
    };
    arguments.map(protect).collect()
}

impl GuessCommand {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let budget = &context.budget;
        let terms = if self.terms.is_empty() || self.terms == ["-"] {
            if std::io::stdin().is_terminal() {
                tell("Type the terms, and then Ctrl-D on a line of its own.");
            }
            let input = load("-", budget)?;
            Terms::read(&input.name, &input.text, budget)?
        } else {
            Terms::read("the command", &self.terms.join(" "), budget)?
        };
        terms.warnings().iter().for_each(warn);
        context.show(&terms.report(self.term.as_deref(), &self.format.numbers(), budget)?)
    }
}
