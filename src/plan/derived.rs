//! Partisan values that follow from other values, which any method may find: the outcome class
//! from who wins with each player to start, and an impartial game's form from its Grundy value.

use super::answer::{Answer, Appraisal, Partisan, Want};
use super::parts::{Ask, less_certain};
use super::query::{Method, Query, Start};
use crate::error::{Error, Result};
use crate::exact::{Format, Fraction};
use crate::partisan::{Class, Thermograph, nimber};
use crate::rules::{Outcome, Player, Quantity, Scope};
use crate::value::GameValue;

pub struct Derived {
    query: Query,
    /// About the player to move, and about the other if their moves differ.
    own: Ask,
    other: Option<Ask>,
}

impl Derived {
    /// `None` if the query's value follows from no other.
    pub fn new(query: &Query, asker: fn(&Query) -> Ask) -> Option<Self> {
        let rules = query.rules();
        let quantity = match query.quantity {
            Quantity::Class => Quantity::Outcome,
            own if own.needs_forms() && rules.has_grundy() && query.method != Method::Plain => {
                Quantity::Grundy
            }
            _ => return None,
        };
        let ask = |mover: Player| {
            let scope = Scope { mover, ..query.scope.clone() };
            asker(&Query { scope, quantity, format: Format::Exact, ..query.clone() })
        };
        let mover = query.scope.mover;
        let other = rules.traits.partisan.then(|| ask(mover.other()));
        Some(Self { query: query.clone(), own: ask(mover), other })
    }

    pub fn answer(&mut self, start: &Start, want: Want) -> Result<Answer> {
        let own = (self.own)(start, want)?;
        let others_want = if want == Want::Value { want } else { Want::BestMove };
        let other = self.other.as_mut().map(|ask| ask(start, others_want)).transpose()?;
        let other = other.unwrap_or_else(|| own.clone());
        let mover = self.query.scope.mover;
        let mut wins = [false; 2];
        for (answer, player) in [(&own, mover), (&other, mover.other())] {
            if answer.value.outcome() == Some(Outcome::Draw) {
                return Err(Error::input(format!(
                    "`class` is not defined: the game is a draw if {player} moves first"
                ))
                .help("ask for `outcome` instead"));
            }
            wins[player as usize] = answer.value.outcome() == Some(Outcome::Win);
        }
        let class = Class::new(wins);
        let appraisal = own.value.number().map(|grundy| of_nimber(&grundy));
        let value = match (self.query.quantity, &appraisal) {
            (Quantity::Canonical, Some(it)) => GameValue::Form(it.form.as_str().into()),
            (Quantity::Temperature, Some(it)) => {
                GameValue::Number(it.thermograph.temperature.clone())
            }
            (Quantity::Mean, _) => GameValue::Number(Fraction::ZERO),
            _ => GameValue::Class(class),
        };
        let partisan = Partisan { class, other_best: other.best, appraisal };
        Ok(Answer {
            outcome: own.value.outcome(),
            value,
            basis: less_certain(Some(own.basis), other.basis),
            parts: if own.parts.is_empty() { other.parts } else { own.parts },
            partisan: (want != Want::Value).then(|| Box::new(partisan)),
            ..own
        })
    }
}

fn of_nimber(grundy: &Fraction) -> Appraisal {
    let temperature = if grundy.is_zero() { Fraction::NEG_ONE } else { Fraction::ZERO };
    let thermograph = Thermograph::mast(Fraction::ZERO, temperature).into();
    Appraisal { form: nimber(grundy), thermograph }
}
