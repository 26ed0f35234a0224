//! The true values of single settings, as cells of a table.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::law::Law;
use crate::budget::Budget;
use crate::chance::{Chance, Estimate, Question};
use crate::error::{Error, Result};
use crate::exact::{Format, Fraction, Int};
use crate::rules::{Interpreter, Parameters, Player, Quantity, Rules, Value};
use crate::search::{Engine, Search};
use crate::table::{self, ILLEGAL};

/// Solving a game of chance exactly counts as a search of this many positions.
const SYSTEM_POSITIONS: usize = 1000;

/// Searches, one for each setting of the parameters, that remember what they have found.
pub struct Tabulator<'a> {
    rules: Arc<Rules>,
    quantity: Quantity,
    /// A law that spares the search where it applies.
    known: Option<&'a Law>,
    searches: FxHashMap<Parameters, Search>,
    /// How many games of chance have been solved.
    systems: usize,
    pub interpreter: Interpreter,
}

impl<'a> Tabulator<'a> {
    pub fn new(
        rules: &Arc<Rules>,
        quantity: Quantity,
        known: Option<&'a Law>,
        budget: &Budget,
    ) -> Self {
        let interpreter = Interpreter::new(budget);
        Self {
            rules: rules.clone(),
            quantity,
            known,
            searches: FxHashMap::default(),
            systems: 0,
            interpreter,
        }
    }

    /// How many positions have been searched.
    pub fn positions(&self) -> usize {
        self.searches.values().map(Search::positions).sum::<usize>()
            + self.systems * SYSTEM_POSITIONS
    }

    /// The value of a legal setting, coded as by [`super::Form::value`]. A draw has no length.
    pub fn value(&mut self, setting: &[Value], mover: Player) -> Result<Option<Fraction>> {
        if let Some(law) = self.known
            && let Some(value) =
                law.value(self.quantity, (setting, mover), &mut self.interpreter)?
        {
            return Ok(Some(value));
        }
        if self.rules.traits.chance {
            return self.expectation(setting, mover);
        }
        let search = self.searches.entry(self.rules.parameters(setting)).or_insert_with(|| {
            Search::new(&self.rules, setting, Engine::Compiled, self.interpreter.budget())
        });
        let position = self.rules.position_of(setting);
        let value: Option<Int> = match self.quantity {
            Quantity::Grundy => Some(search.grundy(&position)?.into()),
            Quantity::Length => search.length(&[position], mover)?.map(Int::from),
            Quantity::Score => search.score(&position, mover)?.points(),
            Quantity::Payoff => search.payoff(&position, mover)?,
            Quantity::Scores => return Err(Error::out_of_reach("no law gives a pair of scores")),
            _ => Some(table::cell(search.outcome(&[position], mover)?).into()),
        };
        Ok(value.map(Fraction::from))
    }

    /// The exact value in a game of chance, if it is finite.
    fn expectation(&mut self, setting: &[Value], mover: Player) -> Result<Option<Fraction>> {
        let (rules, budget) = (self.rules.clone(), self.interpreter.budget().clone());
        let position = rules.position_of(setting);
        let question = Question {
            rules,
            quantity: self.quantity,
            format: Format::Exact,
            engine: Engine::Compiled,
            budget,
        };
        self.systems += 1;
        match Chance::new(&question, setting, [&position[..]], mover)?.value(&position, mover)? {
            Estimate::Exact(value) => Ok(Some(value)),
            Estimate::Infinite | Estimate::None => Ok(None),
            _ => Err(Error::out_of_reach("this value is only known between bounds")),
        }
    }

    /// The outcome, Grundy value or length of any setting, or [`ILLEGAL`] if it has none.
    pub fn cell(&mut self, setting: &[Value], mover: Player) -> Result<u32> {
        if !self.interpreter.is_legal(&self.rules, setting)? {
            return Ok(ILLEGAL);
        }
        let value = self.value(setting, mover)?;
        Ok(value.and_then(|value| u32::try_from(value.numerator()).ok()).unwrap_or(ILLEGAL))
    }
}
