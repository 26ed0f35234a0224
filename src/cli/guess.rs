//! `whowins guess`: the linear recurrence behind a sequence.

use std::ffi::OsString;
use std::io::IsTerminal;

use clap::Args;
use serde_json::json;

use super::files::{name_of, read_text};
use super::options::{Context, FormatArgs, Reader};
use super::output::{BOLD, DOUBT, Output, Page, short_number, styled, tell, warn};
use crate::budget::Budget;
use crate::data::terms;
use crate::error::{Result, abridged};
use crate::exact::closed_form::linear_combination;
use crate::exact::guess::Guess;
use crate::exact::{Format, Fraction, Int};
use crate::plan::Status;
use crate::rules::constant;

/// A longer formula is abridged for people.
const MOST_CHARACTERS: usize = 600;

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
    pub fn run(&self, context: &Context) -> Result<Output> {
        let (budget, format) = (&context.budget, self.format.format(&context.budget)?);
        let index = self.term.as_ref().map(|text| constant("--term", text, budget)).transpose()?;
        let modulus =
            if let Format::Modulo(modulus) = &format { Some(modulus.clone()) } else { None };
        let guess = Guess::new(&self.terms(budget)?, modulus, budget)?;
        let far =
            index.map(|index| Result::Ok((format.show(&guess.term(&index, budget)?)?, index)));
        let far = far.transpose()?;
        let coefficients = Format::Exact.show_all(&guess.recurrence.coefficients)?;
        Ok(match context.reader {
            Reader::Script => Output::line(far.map_or(coefficients.join(" "), |(value, _)| value)),
            Reader::Json => Output::json(&json!({
                "coefficients": coefficients,
                "order": coefficients.len().to_string(),
                "closed_form": guess.closed_form(budget)?.map(|form| form.to_string()),
                "value": far.map(|(value, _)| value),
                "status": Status::Conjectured.to_string(),
                "spare_terms": guess.spare_terms.to_string(),
            })),
            Reader::Person => page(&guess, far, budget)?.finish(),
        })
    }

    fn terms(&self, budget: &Budget) -> Result<Vec<Fraction>> {
        let found = if self.terms.is_empty() || self.terms == ["-"] {
            if std::io::stdin().is_terminal() {
                tell("Type the terms, and then Ctrl-D on a line of its own.");
            }
            terms::read(name_of("-"), &read_text("-", budget)?, budget)?
        } else {
            terms::read("the command", &self.terms.join(" "), budget)?
        };
        found.warnings.iter().for_each(warn);
        Ok(found.terms)
    }
}

fn page(guess: &Guess, far: Option<(String, Int)>, budget: &Budget) -> Result<Page> {
    let modulo =
        guess.modulus.as_ref().map_or(String::new(), |modulus| format!(" (mod {modulus})"));
    let (recurrence, doubt) = (&guess.recurrence, styled(DOUBT, Status::Conjectured));
    let earlier = (1..).map(|back| format!("a(n-{back})"));
    let sum = linear_combination(recurrence.coefficients.iter().cloned().zip(earlier), " ");
    let mut law = styled(BOLD, format_args!("a(n) = {}", abridged(&sum, MOST_CHARACTERS)));
    law.extend(guess.is_modular.then_some(modulo.as_str()));
    let mut page = Page::new(format_args!("{law}  for n >= {}", recurrence.order()));
    if let Some((value, index)) = far {
        let (value, index) = (styled(BOLD, short_number(&value)), short_number(&index.to_string()));
        page.fact("Term", format_args!("a({index}) = {value}{modulo}"));
    }
    if let Some(form) = guess.closed_form(budget)? {
        page.fact(
            "Closed form",
            format_args!("a(n) = {}", abridged(&form.to_string(), MOST_CHARACTERS)),
        );
    }
    let first =
        |(at, term): (usize, &Fraction)| format!("a({at}) = {}", short_number(&term.to_string()));
    let mut start: Vec<_> = recurrence.initial.iter().enumerate().take(6).map(first).collect();
    start.extend((start.len() < recurrence.order()).then(|| "…".to_owned()));
    if !start.is_empty() {
        page.fact("Start", start.join(", "));
    }
    let (needed, spare) = (2 * recurrence.order(), guess.spare_terms);
    page.fact(
        "How",
        format_args!("{doubt}: {needed} terms determine it, and {spare} more confirm it"),
    );
    Ok(page)
}
