//! The small positions of a game on lists or text, grouped by their values.

use serde::Serialize;

use super::json::Known;
use super::markup::{Page, Text, code, faint, strong, text};
use super::view::{Report, Screen};
use super::{numbers, words};
use crate::error::{Error, Result};
use crate::plan::{Answer, Basis, Query, Start, Status, shown_order};
use crate::rules::Slot;

/// How many positions of one value are shown to people.
const SHOWN_POSITIONS: usize = 60;

pub struct Groups {
    pub(crate) query: Query,
    /// The smallest first. Never empty.
    pub(crate) positions: Vec<(Start, Answer)>,
}

#[derive(Serialize)]
struct GroupsJson<'a> {
    names: Vec<&'a str>,
    #[serde(flatten)]
    known: Known<'a>,
    rows: Vec<Vec<String>>,
}

impl Groups {
    fn names(&self) -> Vec<&str> {
        let free = self.query.scope.free().into_iter();
        free.map(|at| self.query.rules().variables[at].name.as_str()).collect()
    }

    /// Each value in order, with the values of the free names at each position that has it.
    fn groups(&self) -> Result<Vec<(String, Vec<Vec<String>>)>> {
        let variables = &self.query.rules().variables;
        let mut groups = Vec::<(String, Vec<_>)>::new();
        for (start, answer) in &self.positions {
            let value = answer.value.show(&self.query.format)?;
            let free =
                self.query.scope.free().into_iter().filter_map(|at| match &start.parts[0][at] {
                    Slot::Fixed(value) => Some(variables[at].declared.show(value)),
                    Slot::Default | Slot::Free => None,
                });
            match groups.iter_mut().find(|(known, _)| *known == value) {
                Some((_, group)) => group.push(free.collect()),
                None => groups.push((value, vec![free.collect()])),
            }
        }
        groups.sort_by_cached_key(|(value, _)| shown_order(value));
        Ok(groups)
    }

    /// The least certain basis, or else that of the largest position.
    fn basis(&self) -> &Basis {
        let bases = self.positions.iter().map(|(_, answer)| &answer.basis);
        let doubt =
            |basis: &&Basis| matches!(basis.status(), Status::Conjectured | Status::Bounded);
        bases.max_by_key(doubt).expect("there is a position")
    }
}

impl Report for Groups {
    fn page(&self, _: &Screen) -> Result<Page> {
        let names = Text::join(self.names().into_iter().map(code), ";");
        let count = format!(": the {} smallest positions, by ", self.positions.len());
        let mut page = Page::new(text![strong(words::title(&self.query)), count, names]);
        for (value, group) in self.groups()? {
            let shown = group.iter().take(SHOWN_POSITIONS).map(|free| match free.join(";") {
                empty if empty.is_empty() => faint("(empty)"),
                position => code(position),
            });
            let mut text = Text::join(shown, "  ");
            if group.len() > SHOWN_POSITIONS {
                text.push(format!("  … ({} in all)", group.len()));
            }
            page.fact(strong(numbers::short(&value)), text);
        }
        page.fact("How", words::how(self.basis()));
        words::add_game(&mut page, self.query.rules());
        Ok(page)
    }

    /// A line for each position: its value, and then its bindings.
    fn bare(&self) -> Result<String> {
        let mut text = String::new();
        for (value, group) in self.groups()? {
            for free in group {
                text += &value;
                text.extend(
                    self.names().iter().zip(free).map(|(name, own)| format!(" {name}={own}")),
                );
                text.push('\n');
            }
        }
        Ok(text)
    }

    fn json(&self) -> Result<impl Serialize> {
        let rows = self.groups()?.into_iter().flat_map(|(value, group)| {
            group.into_iter().map(move |free| [free, vec![value.clone()]].concat())
        });
        let names = [self.names(), vec![self.query.quantity.name()]].concat();
        Ok(GroupsJson { names, known: Known::new(self.basis()), rows: rows.collect() })
    }

    fn caveat(&self) -> Option<Error> {
        words::caveat(self.basis())
    }
}
