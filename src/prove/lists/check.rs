//! Decides statements about all lists, as statements about a window and the folds of the rest.

use super::invariants;
use super::reader::Reader;
use super::unknowns::{place, substituted};
use super::witnesses::Witness;
use crate::automata::Formula;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::prove::symbolic::Model;
use crate::rules::{CompareOp, Expr};

/// For each move, the unknowns that the mover chooses, and the condition on them.
type Moves = Vec<(Vec<Expr>, Expr)>;

/// That wherever `need` holds of a whole list, one of some moves can be made.
pub struct Demand {
    pub need: Expr,
    /// For each width of window up to the widest, the moves that will do.
    pub wanted: Vec<Moves>,
    /// The same for all moves, if having none will do too.
    pub unless_none: Option<Vec<Moves>>,
}

/// A model, with what holds of the folds of every list.
pub struct Check<'a> {
    pub reader: &'a Reader,
    pub model: &'a mut Model,
    invariant: Expr,
    /// For each width, that the items of such a window are allowed.
    allowed: &'a [Expr],
}

impl Check<'_> {
    /// Nothing may be read after this, since a new fold would have no invariants.
    pub fn run<T>(
        reader: &mut Reader,
        allowed: &[Expr],
        budget: &Budget,
        mut job: impl FnMut(&mut Check<'_>) -> Result<T>,
    ) -> Result<T> {
        let is_allowed = reader.are_allowed(vec![reader.item.clone()])?;
        let reader = &*reader;
        let clauses = invariants::candidates(reader, budget)?;
        reader.unknowns.decide(budget, |model| {
            let invariant = invariants::proved(reader, clauses.clone(), &is_allowed, model)?;
            job(&mut Check { reader, model, invariant, allowed })
        })
    }

    pub fn of_whole(&self, condition: &Expr) -> Expr {
        self.invariant.clone().and(condition.clone())
    }

    /// What holds of every window of this width, and of the folds of the other items.
    pub fn of_window(&self, width: usize) -> Expr {
        let folds = &self.reader.folds;
        let rest = substituted(
            &self.invariant,
            &Vec::from_iter(folds.iter().map(|fold| (&fold.whole, &fold.rest))),
        );
        let lengths = folds.iter().filter(|fold| fold.is_length());
        let fits = lengths
            .map(|length| self.reader.start.clone().compare(CompareOp::Le, length.rest.clone()));
        Expr::all([rest, self.allowed[width].clone()].into_iter().chain(fits))
    }

    fn formula(&mut self, condition: &Expr) -> Result<Formula> {
        Ok(self.model.all_hold([condition])?.0)
    }

    fn has_witness(&mut self, formula: &Formula) -> Result<bool> {
        Ok(self.model.witness(&(&self.model.legal & formula))?.is_some())
    }

    pub fn refuse_if_empty(&mut self, is_inside: &Expr) -> Result<()> {
        let formula = self.formula(&self.of_whole(is_inside))?;
        match self.has_witness(&formula)? {
            true => Ok(()),
            false => Err(Error::out_of_reach("the claim is about no legal position")),
        }
    }

    /// Fails if the condition may hold, or may have no value.
    pub fn rule_out(&mut self, condition: &Expr, place: &str) -> Result<()> {
        let (holds, fails) = self.model.all_hold([condition])?;
        if self.has_witness(&(holds | fails))?
            || self.model.witness(&self.model.legality_fails.clone())?.is_some()
        {
            return Err(Error::out_of_reach(format!(
                "the folds of the list do not show that the claim holds {place}"
            )));
        }
        Ok(())
    }

    /// That one of these moves can be made in the window.
    fn some_move(&mut self, moves: &[(Vec<Expr>, Expr)]) -> Result<Formula> {
        let mut ways = Vec::new();
        for (choices, condition) in moves {
            let holds = self.formula(condition)?;
            ways.push(self.model.exists(choices.iter().map(place), holds));
        }
        Ok(Formula::any(ways))
    }

    /// That a window of this width is in a list with the whole's folds, and has no wanted move.
    fn lacks(&mut self, demand: &Demand, width: usize) -> Result<Formula> {
        let reader = self.reader;
        let sums = reader.folds.iter().map(|fold| {
            let total = (0..width).fold(fold.rest.clone(), |total, at| {
                fold.operation.combine(total, reader.share(fold, at))
            });
            fold.whole.clone().equals(total)
        });
        let is_inside = self.formula(&self.of_window(width))? & self.formula(&Expr::all(sums))?;
        Ok(is_inside & !self.some_move(&demand.wanted[width])?)
    }

    pub fn meet(
        &mut self,
        demand: &Demand,
        witnesses: &[Witness],
        used: &mut Vec<&'static str>,
    ) -> Result<()> {
        let unmet =
            || Error::out_of_reach("the folds of the list do not show where the winning move is");
        let reader = self.reader;
        let widest = demand.wanted.len() - 1;
        let mut open = self.formula(&self.of_whole(&demand.need))?;
        let outside =
            Vec::from_iter(reader.folds.iter().map(|fold| &fold.rest).chain([&reader.start]));
        for width in 0..widest {
            let is_all =
                self.formula(&Expr::all(outside.iter().map(|&unknown| unknown.clone().equals(0))))?;
            let can_move = demand
                .unless_none
                .as_ref()
                .map_or(Ok(true.into()), |any| self.some_move(&any[width]))?;
            let short = &open & is_all & can_move & self.lacks(demand, width)?;
            if self.has_witness(&short)? {
                return Err(unmet());
            }
        }
        let lacks = self.lacks(demand, widest)?;
        let inner = Vec::from_iter(outside.into_iter().chain(&reader.window[..widest]).map(place));
        if let Some(any) = &demand.unless_none {
            let can_move = self.some_move(&any[widest])?;
            open = open & self.model.exists(inner.iter().copied(), &lacks & can_move);
        }
        // A list without a wanted move has none in any of the windows that its folds guarantee.
        for witness in witnesses {
            if !self.has_witness(&open)? {
                return Ok(());
            }
            let property = self.formula(&witness.property)?;
            let remains = !self.formula(&witness.premise)?
                | self.model.exists(inner.iter().copied(), &lacks & property);
            if self.has_witness(&(&open & !&remains))? {
                used.extend(Some(witness.name).filter(|name| !used.contains(name)));
                open = open & remains;
            }
        }
        if self.has_witness(&open)? { Err(unmet()) } else { Ok(()) }
    }
}
