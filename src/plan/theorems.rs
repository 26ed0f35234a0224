//! Answers from the theorem of a family, where one applies.

use super::answer::{Answer, Basis, Want};
use super::chart::{self, Tabulation};
use super::grid::Grid;
use super::query::{Method, Query, Start};
use crate::error::Result;
use crate::exact::Format;
use crate::families::{Family, Figure, Game};
use crate::rules::{Interpreter, Move};
use crate::search::PartMove;
use crate::value::GameValue;

pub struct Theorems {
    query: Query,
    family: Option<Family>,
}

impl Theorems {
    pub fn new(query: &Query) -> Self {
        let family = (query.method == Method::Auto).then(|| Family::of(query.rules())).flatten();
        Self { query: query.clone(), family }
    }

    pub fn answer(&self, start: &Start, want: Want) -> Result<Option<Answer>> {
        let (Some(family), [slots]) = (&self.family, &start.parts[..]) else { return Ok(None) };
        let Query { scope, quantity, format, budget, .. } = &self.query;
        let modulus = if let Format::Modulo(modulus) = format { Some(modulus) } else { None };
        let finding = family.answer(slots, scope.mover, *quantity, modulus, budget)?;
        let Some(finding) = finding else { return Ok(None) };
        let in_the_only_part = |action: Move| PartMove { part: 0, action };
        let winning = match (want, finding.winning_moves) {
            (Want::WinningMoves, None) => return Ok(None),
            (Want::WinningMoves, Some(moves)) => {
                Some((moves.len().into(), moves.into_iter().map(in_the_only_part).collect()))
            }
            _ => None,
        };
        let value = match finding.value {
            Figure::Outcome(outcome) => GameValue::Outcome(outcome),
            Figure::Number(number) => GameValue::integer(*quantity, number),
            Figure::NoLength => GameValue::None,
        };
        Ok(Some(Answer {
            outcome: Some(finding.outcome),
            best: finding.best_move.filter(|_| want != Want::Value).map(in_the_only_part),
            winning,
            details: vec![("Why", finding.theorem.lines().join("\n"))],
            ..Answer::new(value, Basis::Theorem(finding.theorem))
        }))
    }

    /// `None` unless the theorem applies to every legal cell.
    pub fn table<T: Tabulation>(&self, grid: &Grid) -> Result<Option<T>> {
        let rules = self.query.rules();
        let mut interpreter = Interpreter::new(&self.query.budget);
        // A kernel fills the piece game's table faster than its formula does.
        if self.family.as_ref().is_none_or(|family| family.game == Game::Piece) {
            return Ok(None);
        }
        let mut basis = None;
        let values = chart::tabulate_all::<T>(grid, &self.query.budget, &mut |start| {
            if !rules.given.is_empty() && start.place_cell(rules, &mut interpreter)?.is_none() {
                return Ok(None);
            }
            let Some(answer) = self.answer(start, Want::Value)? else { return Ok(None) };
            basis = Some(answer.basis);
            Ok(Some(answer.value))
        })?;
        Ok(values.zip(basis).map(|(values, basis)| T::new(grid, values, basis)))
    }
}
