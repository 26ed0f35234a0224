//! A count or a sum over positions.

use serde::Serialize;

use super::json::Known;
use super::markup::{Page, Text, code, strong, text};
use super::view::{Report, Screen};
use super::{numbers, words};
use crate::error::{Error, Result, abridged};
use crate::plan::{Basis, Bound, Count, CountQuery};
use crate::rules::{Player, Slot};

pub struct CountReport {
    pub(crate) query: CountQuery,
    pub(crate) count: Count,
    pub(crate) mover: Player,
    pub(crate) condition: String,
    pub(crate) sum: Option<String>,
}

#[derive(Serialize)]
struct CountJson<'a> {
    value: String,
    #[serde(flatten)]
    known: Known<'a>,
}

impl Report for CountReport {
    fn page(&self, _: &Screen) -> Result<Page> {
        let mut headline = strong(numbers::short(&self.count.value));
        if let Some(modulus) = self.query.modulus() {
            headline.push(format!(" modulo {}", numbers::short(modulus)));
        }
        let mut page = Page::new(headline);
        match &self.sum {
            Some(sum) => page.fact("Sum", text!["of ", quoted(sum), " over ", self.counted()]),
            None => page.fact("Count", self.counted()),
        }
        if !self.query.grid.steps.is_empty() {
            page.fact("Ranges", code(self.ranges()));
        }
        page.fact("How", text![words::how(&self.count.basis), self.other_settings()]);
        words::add_game(&mut page, &self.query.grid.rules);
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        Ok(format!("{}\n", self.count.value))
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(CountJson { value: self.count.value.to_string(), known: Known::new(&self.count.basis) })
    }

    fn caveat(&self) -> Option<Error> {
        words::caveat(&self.count.basis)
    }
}

impl CountReport {
    /// As in "the legal positions that the player to move loses".
    fn counted(&self) -> Text {
        let rules = &self.query.grid.rules;
        let things = match &self.query.parts {
            Some(parts) if parts.is_one() => "sums of 1 part".to_owned(),
            Some(parts) => format!("ordered sums of {} parts", numbers::short(parts)),
            None => "legal positions".to_owned(),
        };
        let mover = match rules.traits.partisan {
            true => self.mover.to_string(),
            false => words::mover(rules, self.mover).to_lowercase(),
        };
        let which = match self.condition.trim() {
            "true" => Text::default(),
            verb @ ("win" | "lose" | "draw") => format!(" that {mover} {verb}s").into(),
            condition if rules.traits.partisan && self.mover == Player::Bob => {
                text![" where ", quoted(condition), ", with Bob to move"]
            }
            condition => text![" where ", quoted(condition)],
        };
        text!["the ", things, which]
    }

    /// A law that fixes a ranged name is only one of those that were used.
    fn other_settings(&self) -> Text {
        let grid = &self.query.grid;
        let Basis::Law(law) = &self.count.basis else { return Text::default() };
        let fixed = grid.axes().into_iter().filter_map(|at| match &law.scope.slots[at] {
            Slot::Fixed(value) => Some(format!("{}={value}", grid.rules.variables[at].name)),
            _ => None,
        });
        match fixed.collect::<Vec<_>>().join(" ") {
            none if none.is_empty() => Text::default(),
            setting => text![" for ", code(setting), ", and each other setting on its own"],
        }
    }

    /// The bindings, in the order in which they nest.
    fn ranges(&self) -> String {
        let grid = &self.query.grid;
        let steps = grid.steps.iter().map(|step| {
            let value = match &step.bound {
                Bound::Range(low, high) => low.span.to(&high.span).text().to_owned(),
                Bound::Derived(expr) => expr.span.text().to_owned(),
                Bound::Value(value) => grid.rules.variables[step.variable].declared.show(value),
                Bound::Heaps(_) | Bound::Free => "..".to_owned(),
            };
            format!("{}={}", grid.rules.variables[step.variable].name, abridged(&value, 110))
        });
        steps.collect::<Vec<_>>().join(" ")
    }
}

fn quoted(expression: &str) -> Text {
    code(abridged(expression, 200))
}
