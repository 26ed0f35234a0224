//! Answers from the theorem of a family, where one applies.

use super::{Answer, Basis, Chart, Grid, Method, Query, Start, Tally, Want, Worth, chart};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::{Format, Int};
use crate::families::{Family, Figure, Game};
use crate::law::{Form, Law, Sequence, Standing};
use crate::prove::Proof;
use crate::rules::{Interpreter, Move, Quantity, Scope};
use crate::search::PartMove;

/// The law of a scope, where a family's theorem states it.
pub fn law(scope: &Scope, quantity: Quantity, budget: &Budget) -> Result<Option<Law>> {
    let family = (quantity == Quantity::Length).then(|| Family::of(&scope.rules)).flatten();
    let Some(family) = family else { return Ok(None) };
    let Some((hanoi, theorem)) = family.hanoi_law(&scope.slots, budget)? else { return Ok(None) };
    let variable = scope.free()[0];
    let formula = hanoi.formula(&scope.rules.variables[variable].name);
    let sequence = Sequence {
        variable,
        first: Int::ONE,
        recurrence: hanoi.lengths(),
        claim: Some(scope.rules.claim(&format!("length == {formula}"))?),
        closed_form: Some(formula),
    };
    let (form, standing) = (Form::Recurrence(sequence), Standing::Proved(Proof::citing(&theorem)));
    Ok(Some(Law { scope: scope.clone(), quantity, form, standing, support: Vec::new() }))
}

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
        let worth = match finding.value {
            Figure::Outcome(outcome) => Worth::Outcome(outcome),
            Figure::Number(number) => Worth::integer(number),
            Figure::NoLength => Worth::None,
        };
        Ok(Some(Answer {
            outcome: Some(finding.outcome),
            best: finding.best_move.filter(|_| want != Want::Value).map(in_the_only_part),
            winning,
            details: vec![("Why", finding.theorem.lines().join("\n"))],
            ..Answer::new(worth, Basis::Theorem(finding.theorem))
        }))
    }

    pub fn chart(&self, grid: &Grid) -> Result<Option<Chart>> {
        let filled = self.tabulate(|cell| chart::fill(grid, &self.query.budget, cell))?;
        Ok(filled.map(|((rows, palette), basis)| Chart {
            names: grid.axis_names(),
            rows,
            palette,
            basis,
        }))
    }

    pub fn tally(&self, grid: &Grid) -> Result<Option<Tally>> {
        let counted = self.tabulate(|cell| chart::count(grid, &self.query.budget, cell))?;
        Ok(counted.map(|(counts, basis)| Tally { counts, basis }))
    }

    /// Runs a pass over a table's cells; `None` unless the theorem applies to every legal one.
    fn tabulate<T>(
        &self,
        pass: impl FnOnce(&mut chart::Cell<'_>) -> Result<T>,
    ) -> Result<Option<(T, Basis)>> {
        // A kernel fills the piece game's table faster than its formula does.
        if self.family.as_ref().is_none_or(|family| family.game == Game::Piece) {
            return Ok(None);
        }
        let (mut interpreter, mut basis) = (Interpreter::new(&self.query.budget), None);
        let mut declined = false;
        let result = pass(&mut |start| {
            if let Some(answer) = self.answer(start, Want::Value)? {
                basis = Some(answer.basis);
                return Ok(Some(answer.worth));
            }
            declined = start.place_cell(self.query.rules(), &mut interpreter)?.is_some();
            if declined { Err(Error::out_of_reach("the theorem does not apply")) } else { Ok(None) }
        });
        if declined { Ok(None) } else { Ok(Some(result?).zip(basis)) }
    }
}
