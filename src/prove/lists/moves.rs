//! Finds a good move in a long list, in the windows where a proof would look for one.

use super::induction::Claims;
use super::reader::Reader;
use super::turn::check_scope;
use super::unknowns::place;
use super::witnesses;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Claim, Expr, Interpreter, Move, Scope, Value};

/// A legal move that by the claims wins, or reaches the Grundy value `target`. It takes time
/// linear in the list, however many moves there are. `other` is for the turn after the scope's.
pub fn good_move(
    scope: &Scope,
    (own, other): (&Claim, Option<&Claim>),
    setting: &[Value],
    target: &Int,
    budget: &Budget,
) -> Result<Option<Move>> {
    check_scope(scope)?;
    let reaches = Reader::reaches(scope)?;
    let items = setting[scope.rules.state[0]].items();
    let width = reaches.iter().map(|reach| reach.width).max().unwrap_or(1).min(items.len());
    let mut claims = Claims::new(scope, own, other, false);
    let mut moves = Vec::new();
    for found in claims.moves(&reaches, width, scope.mover)? {
        moves.push((found.is_legal.clone().and(claims.is_good(&found, scope.mover)?), found));
    }
    let Claims { reader, target: wanted, .. } = &claims;
    let mut list = List {
        reader,
        items,
        values: reader.unknowns.setting(setting),
        interpreter: Interpreter::new(budget),
    };
    wanted.iter().for_each(|wanted| list.values[place(wanted)] = Value::Int(target.clone()));
    let Some(shares) = list.shares()?.filter(|_| width > 0) else { return Ok(None) };
    list.fold(&shares, 0..0);
    for witness in witnesses::all(reader, width, wanted.as_ref()) {
        let Some(start) = list.first_window(&witness.premise, &witness.property, width)? else {
            continue;
        };
        list.fold(&shares, start..start + width);
        for (condition, found) in &moves {
            let Some(values) =
                reader.unknowns.solve(condition, &list.values, &found.choices, budget)?
            else {
                continue;
            };
            let locals = found.locals.iter().map(|local| list.interpreter.eval(local, &values));
            let locals = locals.collect::<Result<Vec<_>>>()?;
            if let Some(effect) = list.interpreter.try_move(
                &scope.rules,
                setting,
                scope.mover,
                found.line,
                &locals,
            )? {
                return Ok(Some(Move { line: found.line, effect }));
            }
        }
    }
    Ok(None)
}

/// A real list, and the values that it gives the unknowns.
struct List<'a> {
    reader: &'a Reader,
    items: &'a [Value],
    values: Vec<Value>,
    interpreter: Interpreter,
}

impl List<'_> {
    /// For each fold, each item's share. `None` unless they are natural machine words.
    fn shares(&mut self) -> Result<Option<Vec<Vec<u64>>>> {
        let mut shares = vec![Vec::with_capacity(self.items.len()); self.reader.folds.len()];
        for (at, item) in self.items.iter().enumerate() {
            self.values[place(&self.reader.item)] = item.clone();
            self.values[place(&self.reader.parity)] = (at as i64 % 2).into();
            for (shares, fold) in shares.iter_mut().zip(&self.reader.folds) {
                let Ok(share) =
                    u64::try_from(self.interpreter.eval(&fold.share, &self.values)?.int())
                else {
                    return Ok(None);
                };
                shares.push(share);
            }
        }
        Ok(Some(shares))
    }

    fn fold(&mut self, shares: &[Vec<u64>], window: std::ops::Range<usize>) {
        for (fold, shares) in self.reader.folds.iter().zip(shares) {
            let add = |total, &share: &u64| fold.operation.on_words(total, share.into());
            let rest = shares[..window.start].iter().chain(&shares[window.end..]).fold(0, add);
            self.values[place(&fold.rest)] = Value::Int(rest.into());
            self.values[place(&fold.whole)] =
                Value::Int(shares[window.clone()].iter().fold(rest, add).into());
        }
    }

    /// Where the first window with the property starts. The unknowns are left at that window.
    fn first_window(
        &mut self,
        premise: &Expr,
        property: &Expr,
        width: usize,
    ) -> Result<Option<usize>> {
        if !self.interpreter.eval(premise, &self.values)?.is_true() {
            return Ok(None);
        }
        for (start, window) in self.items.windows(width).enumerate() {
            self.values[place(&self.reader.start)] = (start as i64).into();
            self.reader
                .window
                .iter()
                .zip(window)
                .for_each(|(unknown, item)| self.values[place(unknown)] = item.clone());
            if self.interpreter.eval(property, &self.values)?.is_true() {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }
}
