//! What is asked, and of which position.

use std::sync::Arc;

use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::Format;
use crate::rules::{Interpreter, Position, Quantity, Rules, Scope, Slot, Value};

/// Which means may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The cheapest sound one.
    #[default]
    Auto,
    /// Visit positions, and use no law or theorem.
    Search,
    /// The same, with the simple interpreter alone.
    Plain,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::Search, Self::Plain];

    pub(crate) fn name(self) -> &'static str {
        ["auto", "search", "plain"][self as usize]
    }
}

/// What holds for all positions that one solver is asked about.
#[derive(Clone, Debug)]
pub struct Query {
    /// A name is free here if it differs among those positions.
    pub scope: Scope,
    pub quantity: Quantity,
    pub method: Method,
    pub format: Format,
    /// Whether a law that is not proved may answer.
    pub conjecture: bool,
    pub budget: Budget,
}

impl Query {
    pub fn rules(&self) -> &Arc<Rules> {
        &self.scope.rules
    }

    /// Refuses a value that the rules do not define, or that has no such format.
    pub fn check(&self) -> Result<()> {
        self.rules().check_quantity(self.quantity)?;
        if matches!(self.quantity, Quantity::Canonical | Quantity::Class)
            && self.format != Format::Exact
        {
            let name = self.quantity.name();
            return Err(Error::input(format!(
                "`{name}` is no number, so it has no digits and no residue"
            ))
            .advise(Advice::Quantity("mean")));
        } else if self.quantity == Quantity::Outcome && self.format != Format::Exact {
            return Err(Error::input("an outcome is a word, so it has no digits and no residue")
                .advise(Advice::Quantity("length")));
        }
        Ok(())
    }
}

/// A position or a sum as it was named. Its defaults are not evaluated yet, since a theorem may
/// know the answer for a position that is far too large to write down.
#[derive(Clone, Debug)]
pub struct Start {
    /// For each part, a slot for each variable. None is free, and all parts have the same parameters.
    pub parts: Vec<Vec<Slot>>,
}

/// A [`Start`] written out.
#[derive(Clone, Debug)]
pub struct Placed {
    /// The parameters, with the first part's position.
    pub setting: Vec<Value>,
    pub parts: Vec<Position>,
}

impl Start {
    pub fn at(rules: &Rules, setting: &[Value], parts: &[Position]) -> Self {
        let slots = |part: &Position| {
            rules.setting_at(setting, part).into_iter().map(Slot::Fixed).collect()
        };
        Self { parts: parts.iter().map(slots).collect() }
    }

    /// Evaluates the defaults. An illegal part is an error that names the rule it breaks.
    pub fn place(&self, rules: &Rules, interpreter: &mut Interpreter) -> Result<Placed> {
        let mut placed =
            Placed { setting: Vec::new(), parts: Vec::with_capacity(self.parts.len()) };
        for (at, slots) in self.parts.iter().enumerate() {
            let setting = rules.fill(slots, &[], interpreter)?;
            interpreter.check_legal(rules, &setting)?;
            placed.parts.push(rules.position_of(&setting));
            if at == 0 {
                placed.setting = setting;
            }
        }
        Ok(placed)
    }

    /// Refuses a start that breaks a `given` line. A position that play has reached may do so.
    pub fn check_given(&self, rules: &Rules, interpreter: &mut Interpreter) -> Result<()> {
        if rules.given.is_empty() {
            return Ok(());
        }
        let Placed { setting, parts } = self.place(rules, interpreter)?;
        parts
            .iter()
            .try_for_each(|part| interpreter.check_given(rules, &rules.setting_at(&setting, part)))
    }

    /// As [`Self::place`] for a cell of a table, which has one part. It is `None` if it is
    /// illegal or breaks a `given` line.
    pub fn place_cell(
        &self,
        rules: &Rules,
        interpreter: &mut Interpreter,
    ) -> Result<Option<Placed>> {
        let setting = rules.fill(&self.parts[0], &[], interpreter)?;
        let is_legal =
            interpreter.is_legal(rules, &setting)? && interpreter.is_given(rules, &setting)?;
        Ok(is_legal.then(|| Placed { parts: vec![rules.position_of(&setting)], setting }))
    }
}
