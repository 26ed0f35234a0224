//! Why play on a list ends: every move lowers the list in one well-founded order.

use super::reader::Reader;
use super::turn::{After, Reach};
use super::view::{Stretch, View};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::rules::{Builtin, CompareOp, Declared, Expr, Scope};

/// Each order is well founded on lists of natural numbers. One in which items rise is so only if
/// they have an upper bound.
#[derive(Clone, Copy)]
enum Order {
    SumThenLength,
    /// That of Dershowitz and Manna, in which an item may give way to any number of smaller ones.
    Multiset,
    /// The length, and between lists of one length `Tie`.
    Length(Tie, CompareOp),
}

#[derive(Clone, Copy)]
enum Tie {
    Sum,
    FromFirst,
    FromLast,
}

impl Order {
    /// That the order falls when the window's `old` items give way to those of the view.
    fn falls(self, old: &[Expr], view: &View) -> Expr {
        let new = view.singles();
        let sum = |items: &[Expr]| items.iter().cloned().fold(Expr::int(0), |sum, item| sum + item);
        let is_in_place = view.is_in_order
            && view.pieces[0].stretch == Stretch::Before
            && view.pieces.last().is_some_and(|piece| piece.stretch == Stretch::After);
        match self {
            Self::SumThenLength => sum(&new).compare(
                if new.len() < old.len() { CompareOp::Le } else { CompareOp::Lt },
                sum(old),
            ),
            Self::Multiset => {
                let greatest = Expr::builtin(Builtin::Max, [Expr::list(old.to_vec())]);
                Expr::all(new.into_iter().map(|item| item.compare(CompareOp::Lt, greatest.clone())))
            }
            Self::Length(..) if new.len() != old.len() => Expr::bool(new.len() < old.len()),
            Self::Length(Tie::Sum, op) => sum(&new).compare(op, sum(old)),
            Self::Length(..) if !is_in_place => Expr::bool(false),
            Self::Length(Tie::FromFirst, op) => {
                Expr::list(new).compare(op, Expr::list(old.to_vec()))
            }
            Self::Length(Tie::FromLast, op) => {
                Expr::list(new.into_iter().rev()).compare(op, Expr::list(old.iter().rev().cloned()))
            }
        }
    }

    fn describe(self) -> String {
        let (tie, op) = match self {
            Self::SumThenLength => {
                return "lowers the sum, or keeps it and shortens the list".to_owned();
            }
            Self::Multiset => return "replaces an item by smaller ones".to_owned(),
            Self::Length(tie, op) => (tie, op),
        };
        let verb = if op == CompareOp::Lt { "lowers" } else { "raises" };
        let object =
            ["its sum", "it in dictionary order", "it in dictionary order from the far end"]
                [tie as usize];
        format!("shortens the list, or keeps its length and {verb} {object}")
    }
}

/// A sentence on why all play ends.
pub fn reason(scope: &Scope, reaches: &[Reach], budget: &Budget) -> Result<String> {
    let rules = &scope.rules;
    let mut reader = Reader::new(scope);
    let mut moves = Vec::new();
    for mover in
        [scope.mover, scope.mover.other()].into_iter().take(1 + usize::from(rules.has_two_turns()))
    {
        for (line, &reach) in reaches.iter().enumerate() {
            let old = reader.window[..reach.width].to_vec();
            let allowed = reader.are_allowed(old.clone())?;
            for found in reader.moves(line, reach, reach.width, mover)? {
                if let After::Go(view, _) = found.result {
                    moves.push((allowed.clone().and(found.is_legal), old.clone(), view));
                }
            }
        }
    }
    let is_bounded = matches!(&rules.variables[rules.state[0]].declared,
        Declared::List(item) if matches!(**item, Declared::Char(_) | Declared::Between(_, Some(_))));
    let ways = [CompareOp::Lt, CompareOp::Gt].into_iter().take(1 + usize::from(is_bounded));
    let by_length = ways
        .flat_map(|op| [Tie::Sum, Tie::FromFirst, Tie::FromLast].map(|tie| Order::Length(tie, op)));
    let orders =
        Vec::from_iter([Order::SumThenLength, Order::Multiset].into_iter().chain(by_length));
    reader.unknowns.decide(budget, |model| {
        for &order in &orders {
            let stays = |(is_legal, old, view): &(Expr, Vec<Expr>, View)| {
                is_legal.clone().and(!order.falls(old, view))
            };
            let mut is_lowered = true;
            for condition in moves.iter().map(stays) {
                // Where the rules fail there is no move. The induction shows that they never do.
                let (holds, fails) = model.all_hold([&condition])?;
                is_lowered =
                    is_lowered && model.witness(&(&model.legal & holds & !fails))?.is_none();
            }
            if is_lowered {
                return Ok(format!("The game ends: every move {}.", order.describe()));
            }
        }
        Err(Error::out_of_reach(
            "play may go on for ever: no sum, length or dictionary order of the list always falls",
        ))
    })
}
