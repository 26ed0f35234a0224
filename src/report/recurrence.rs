//! The linear recurrence behind a sequence.

use serde::Serialize;

use super::markup::{Page, Style, strong, text};
use super::numbers;
use super::view::{Report, Screen};
use crate::budget::Budget;
use crate::error::{Result, abridged};
use crate::exact::closed_form::linear_combination;
use crate::exact::guess::Guess;
use crate::exact::{Format, Fraction, Int};
use crate::plan::Status;

/// A longer formula is abridged for people.
const MOST_CHARACTERS: usize = 600;

pub struct RecurrenceReport {
    pub(crate) guess: Guess,
    /// The index of a term that was asked for, and its value.
    pub(crate) term: Option<(Int, String)>,
    pub(crate) budget: Budget,
}

#[derive(Serialize)]
struct RecurrenceJson<'a> {
    coefficients: Vec<String>,
    order: String,
    closed_form: Option<String>,
    value: Option<&'a String>,
    status: String,
    spare_terms: String,
}

impl RecurrenceReport {
    fn coefficients(&self) -> Result<Vec<String>> {
        Format::Exact.show_all(&self.guess.recurrence.coefficients)
    }

    fn closed_form(&self) -> Result<Option<String>> {
        Ok(self.guess.closed_form(&self.budget)?.map(|form| form.to_string()))
    }
}

impl Report for RecurrenceReport {
    fn page(&self, _: &Screen) -> Result<Page> {
        let Guess { recurrence, spare_terms, modulus, is_modular } = &self.guess;
        let order = recurrence.order();
        let modulo = modulus.as_ref().map_or(String::new(), |modulus| format!(" (mod {modulus})"));
        let earlier = (1..).map(|back| format!("a(n-{back})"));
        let sum = linear_combination(recurrence.coefficients.iter().cloned().zip(earlier), " ");
        let mut page = Page::new(text![
            strong(format!("a(n) = {}", abridged(&sum, MOST_CHARACTERS))),
            if *is_modular { modulo.as_str() } else { "" },
            format!("  for n >= {order}"),
        ]);
        if let Some((index, value)) = &self.term {
            let term = format!("a({}) = ", numbers::short(index));
            page.fact("Term", text![term, strong(numbers::short(value)), modulo]);
        }
        if let Some(form) = self.closed_form()? {
            page.fact("Closed form", format!("a(n) = {}", abridged(&form, MOST_CHARACTERS)));
        }
        let first = |(at, term): (usize, &Fraction)| format!("a({at}) = {}", numbers::short(term));
        let mut start: Vec<_> = recurrence.initial.iter().enumerate().take(6).map(first).collect();
        start.extend((start.len() < order).then(|| "…".to_owned()));
        if !start.is_empty() {
            page.fact("Start", start.join(", "));
        }
        let evidence =
            format!(": {} terms determine it, and {spare_terms} more confirm it", 2 * order);
        page.fact("How", text![Style::Doubt.of(Status::Conjectured), evidence]);
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        Ok(match &self.term {
            Some((_, value)) => format!("{value}\n"),
            None => self.coefficients()?.join(" ") + "\n",
        })
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(RecurrenceJson {
            coefficients: self.coefficients()?,
            order: self.guess.recurrence.order().to_string(),
            closed_form: self.closed_form()?,
            value: self.term.as_ref().map(|(_, value)| value),
            status: Status::Conjectured.to_string(),
            spare_terms: self.guess.spare_terms.to_string(),
        })
    }
}
