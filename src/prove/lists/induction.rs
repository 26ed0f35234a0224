//! Shows that claims about folds reproduce themselves across one move, for lists of every length.
//!
//! "No move from a loss wins" is a statement on one window and the folds of the rest. "Some move
//! from a win does" is shown in the windows that the folds guarantee, and for lists that are shorter
//! than a window directly.

use super::check::{Check, Demand};
use super::reader::{Frame, Reader};
use super::turn::{After, Reach, WindowMove};
use super::unknowns::substituted;
use super::view::View;
use super::witnesses;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::rules::{Claim, CompareOp, Expr, Outcome, Player, Scope, Statement};

/// The claims for each player's turn, as expressions in the reader's unknowns.
pub struct Claims<'a> {
    pub reader: Reader,
    own: &'a Claim,
    other: Option<&'a Claim>,
    assumes_given: bool,
    /// For a claim on Grundy values, the one that a move is to reach.
    pub target: Option<Expr>,
}

impl<'a> Claims<'a> {
    pub fn new(
        scope: &Scope,
        own: &'a Claim,
        other: Option<&'a Claim>,
        assumes_given: bool,
    ) -> Self {
        let mut reader = Reader::new(scope);
        let target =
            matches!(own.statement, Statement::Grundy(_)).then(|| reader.unknowns.fresh(false));
        Self { reader, own, other, assumes_given, target }
    }

    fn claim(&self, mover: Player) -> Result<&'a Claim> {
        let scope = &self.reader.scope;
        let claim = if mover == scope.mover || !scope.rules.has_two_turns() {
            Some(self.own)
        } else {
            self.other
        };
        claim.ok_or(Error::out_of_reach(
            "the claim would also have to describe the other player's turns",
        ))
    }

    /// The Grundy value, or that the mover wins.
    pub fn value(&mut self, view: &View, mover: Player) -> Result<Expr> {
        let claim = self.claim(mover)?;
        let formula = self.reader.plain(claim.formula(), &Frame::new(view, mover))?;
        match (&claim.statement, &self.target) {
            (Statement::Iff(Outcome::Lose, _), None) => Ok(!formula),
            (Statement::Iff(..), None) | (Statement::Grundy(_), Some(_)) => Ok(formula),
            _ => {
                Err(Error::out_of_reach("only outcomes and Grundy values are proved for all lists"))
            }
        }
    }

    /// That the claim is about this legal position.
    pub fn covers(&mut self, view: &View, mover: Player) -> Result<Expr> {
        let rules = self.reader.scope.rules.clone();
        let given = rules.given.iter().filter(|_| self.assumes_given);
        let when = &self.claim(mover)?.when;
        self.reader.all_hold(given.chain(when), view)
    }

    /// That a move wins, or reaches the target.
    pub fn is_good(&mut self, found: &WindowMove, mover: Player) -> Result<Expr> {
        Ok(match (&found.result, self.target.clone()) {
            (After::End(outcome), _) => Expr::bool(*outcome == Outcome::Win),
            (After::Go(view, next), Some(target)) => self.value(view, *next)?.equals(target),
            (After::Go(view, next), None) if *next == mover => self.value(view, *next)?,
            (After::Go(view, next), None) => !self.value(view, *next)?,
        })
    }

    pub fn moves(
        &mut self,
        reaches: &[Reach],
        width: usize,
        mover: Player,
    ) -> Result<Vec<WindowMove>> {
        let lines = reaches
            .iter()
            .enumerate()
            .map(|(line, &reach)| self.reader.moves(line, reach, width, mover));
        Ok(lines.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub fn is_inside(&mut self, view: &View, mover: Player) -> Result<Expr> {
        Ok(self.reader.is_legal(view)?.and(self.covers(view, mover)?))
    }

    /// Conditions on a whole list, and on one with a window, that the claims rule out.
    fn breaches(&mut self, reaches: &[Reach], mover: Player) -> Result<(Expr, Vec<(usize, Expr)>)> {
        let whole = self.reader.whole();
        let (is_over, wins) = self.reader.ending(&whole, mover)?;
        let value = self.value(&whole, mover)?;
        let at_end = match self.target {
            Some(_) => value
                .clone()
                .compare(CompareOp::Lt, 0)
                .or(is_over.and(value.compare(CompareOp::Ne, 0))),
            None => value.compare(CompareOp::Ne, wins).and(is_over),
        };
        let mut by_moves = Vec::new();
        for (line, &reach) in reaches.iter().enumerate() {
            let view = self.reader.around(reach.width);
            let goes_on = self.is_inside(&view, mover)?.and(!self.reader.ending(&view, mover)?.0);
            let value = self.value(&view, mover)?;
            for found in self.reader.moves(line, reach, reach.width, mover)? {
                let is_good = self.is_good(&found, mover)?;
                let mut is_wrong = match &self.target {
                    Some(target) => substituted(&is_good, &[(target, &value)]),
                    None => is_good.and(!value.clone()),
                };
                if let After::Go(view, next) = &found.result {
                    is_wrong = (!self.covers(view, *next)?).or(is_wrong);
                }
                by_moves.push((reach.width, goes_on.clone().and(found.is_legal).and(is_wrong)));
            }
        }
        Ok((self.is_inside(&whole, mover)?.and(at_end), by_moves))
    }

    fn demands(&mut self, reaches: &[Reach], widest: usize, mover: Player) -> Result<Vec<Demand>> {
        let (mut good, mut any) = (Vec::new(), Vec::new());
        for width in 0..=widest {
            let moves = self.moves(reaches, width, mover)?;
            any.push(Vec::from_iter(
                moves.iter().map(|found| (found.choices.clone(), found.is_legal.clone())),
            ));
            let with_aim = |found: &WindowMove| {
                Ok((found.choices.clone(), found.is_legal.clone().and(self.is_good(found, mover)?)))
            };
            good.push(moves.iter().map(with_aim).collect::<Result<Vec<_>>>()?);
        }
        let whole = self.reader.whole();
        let goes_on = self.is_inside(&whole, mover)?.and(!self.reader.ending(&whole, mover)?.0);
        let value = self.value(&whole, mover)?;
        let wins = self
            .target
            .clone()
            .map_or(value.clone(), |target| target.compare(CompareOp::Lt, value));
        let need = goes_on.clone().and(wins.clone());
        Ok(match self.reader.scope.rules.stuck() {
            Outcome::Win => vec![
                Demand { need, wanted: good, unless_none: Some(any.clone()) },
                Demand { need: goes_on.and(!wins), wanted: any, unless_none: None },
            ],
            _ => vec![Demand { need, wanted: good, unless_none: None }],
        })
    }

    /// The sentences of the proof, but for why play ends.
    pub fn prove(mut self, reaches: &[Reach], budget: &Budget) -> Result<Vec<String>> {
        let scope = self.reader.scope.clone();
        let widest = reaches.iter().map(|reach| reach.width).max().unwrap_or(1);
        let (mut breaches, mut demands) = (Vec::new(), Vec::new());
        for mover in [scope.mover, scope.mover.other()]
            .into_iter()
            .take(1 + usize::from(scope.rules.has_two_turns()))
        {
            breaches.push(self.breaches(reaches, mover)?);
            demands.extend(self.demands(reaches, widest, mover)?);
        }
        let whole = self.reader.whole();
        let is_inside = self.is_inside(&whole, scope.mover)?;
        let allowed =
            (0..=widest).map(|width| self.reader.are_allowed(self.reader.window[..width].to_vec()));
        let allowed = allowed.collect::<Result<Vec<_>>>()?;
        let witnesses = witnesses::all(&self.reader, widest, self.target.as_ref());
        let mut reader = self.reader;
        Check::run(&mut reader, &allowed, budget, |check| {
            check.refuse_if_empty(&is_inside)?;
            for (at_end, by_moves) in &breaches {
                check.rule_out(&check.of_whole(at_end), "where play has ended")?;
                for (width, breach) in by_moves {
                    check.rule_out(
                        &check.of_window(*width).and(breach.clone()),
                        "after every move",
                    )?;
                }
            }
            let mut used = Vec::new();
            for demand in &demands {
                check.meet(demand, &witnesses, &mut used)?;
            }
            let (folds, states) = (check.reader.folds.len(), check.model.decider.largest());
            let plural = |count: usize, noun: &str| {
                format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
            };
            let (never, always) = match self.target {
                Some(_) => ("No move keeps the claimed value", "each smaller value is reached"),
                None => (
                    "No move from a claimed loss wins",
                    "from a claimed win there is a winning move",
                ),
            };
            let place =
                if used.is_empty() { String::new() } else { format!(", at {}", used.join(" or ")) };
            Ok(vec![
                format!(
                    "A move touches at most {}, and of the others only {} can matter.",
                    plural(widest, "item"),
                    plural(folds, "fold")
                ),
                format!("{never}, and {always}{place}."),
                format!(
                    "Automata that read binary digits (at most {states} states) confirm it for all lengths and sizes at once."
                ),
            ])
        })
    }
}
