//! The definition of outcomes and Grundy values, applied across one move. It needs no table, so
//! it checks a law at any size, and it owes nothing to search.

use super::case::{Case, Turn, interpreter, some_moves};
use crate::exact::Int;
use crate::plan::Answer;
use crate::rules::{Effect, Move, Outcome, Quantity};
use crate::search::identity;
use crate::value::GameValue;

/// More moves than this are not all followed, and then the equation can only be contradicted.
const FOLLOWED_MOVES: usize = 400;

/// The values that are to be checked, of outcomes or Grundy values. `None` where one is not known.
pub struct Valuation<'a> {
    pub case: &'a Case,
    pub quantity: Quantity,
    pub value: &'a dyn Fn(&Turn) -> Option<GameValue>,
}

impl Valuation<'_> {
    /// The outcome of a move for the player who makes it, or the Grundy value that it leads to.
    fn after(&self, (setting, mover): &Turn, effect: &Effect) -> Option<GameValue> {
        let rules = &self.case.rules;
        match effect {
            Effect::Go { to, again, .. } => {
                let next = rules.next_mover(*mover, *again);
                match (self.value)(&(rules.setting_at(setting, to), next))? {
                    GameValue::Outcome(outcome) if next != *mover => {
                        Some(GameValue::Outcome(outcome.opposite()))
                    }
                    value => Some(value),
                }
            }
            Effect::Split(parts) if self.quantity == Quantity::Grundy => {
                let add = |sum: Int, part: &Vec<_>| match (self.value)(&(
                    rules.setting_at(setting, part),
                    *mover,
                ))? {
                    GameValue::Nimber(value) => Some(sum ^ value),
                    _ => None,
                };
                parts.iter().try_fold(Int::ZERO, add).map(GameValue::Nimber)
            }
            Effect::End(outcome, _) => Some(GameValue::Outcome(*outcome)),
            Effect::Split(_) | Effect::Random(_) => None,
        }
    }

    /// Asserts the equation in one position. Returns whether all of it could be checked.
    pub fn check(&self, turn: &Turn) -> Option<bool> {
        let (rules, own) = (&self.case.rules, (self.value)(turn)?);
        let about = self.case.describe(self.quantity, &self.case.placed(&turn.0), turn.1);
        let at_the_end = |outcome| match self.quantity {
            Quantity::Grundy => GameValue::Nimber(Int::ZERO),
            _ => GameValue::Outcome(outcome),
        };
        if let Some(outcome) = interpreter().ending(rules, &turn.0, turn.1).ok()? {
            assert_eq!(own, at_the_end(outcome), "{about}, where an end line holds");
            return Some(true);
        }
        let (moves, are_all) = some_moves(rules, turn, FOLLOWED_MOVES).ok()?;
        let after: Vec<GameValue> =
            moves.iter().map(|found| self.after(turn, &found.effect)).collect::<Option<_>>()?;
        let expected = if let GameValue::Outcome(outcome) = own {
            let best = [Outcome::Win, Outcome::Draw, Outcome::Lose]
                .into_iter()
                .find(|&each| after.contains(&GameValue::Outcome(each)));
            assert!(best <= Some(outcome), "{about} is {outcome}, but a move does better");
            GameValue::Outcome(best.unwrap_or(rules.stuck()))
        } else {
            assert!(!after.contains(&own), "{about} is {own}, but a move keeps that");
            (0..)
                .map(|value: u32| GameValue::Nimber(value.into()))
                .find(|value| !after.contains(value))?
        };
        assert!(!are_all || own == expected, "{about} is {own}, but its moves give {expected}");
        Some(are_all)
    }

    /// Asserts that an answer's moves are legal and win, and that it counts all that do.
    pub fn check_moves(&self, turn: &Turn, answer: &Answer) -> Option<()> {
        let rules = &self.case.rules;
        let about = self.case.describe(self.quantity, &self.case.placed(&turn.0), turn.1);
        let is_over = interpreter().ending(rules, &turn.0, turn.1).ok()?.is_some();
        let (moves, are_all) = if is_over {
            (Vec::new(), true)
        } else {
            some_moves(rules, turn, FOLLOWED_MOVES).ok()?
        };
        let wins = |found: &Move| {
            let after = self.after(turn, &found.effect)?;
            Some(after == GameValue::Outcome(Outcome::Win) || after == GameValue::Nimber(Int::ZERO))
        };
        let listed = answer.winning.iter().flat_map(|(_, listed)| listed);
        for found in listed.chain(&answer.best).map(|found| &found.action) {
            let is_legal =
                moves.iter().any(|legal| identity(&legal.effect) == identity(&found.effect));
            assert!(is_legal || !are_all, "{about}: {found:?} is no move");
            assert!(
                answer.outcome != Some(Outcome::Win) || wins(found)?,
                "{about}: {found:?} does not win"
            );
        }
        if let (Some((count, _)), true) = (&answer.winning, are_all) {
            let mut winning = std::collections::HashSet::new();
            for found in &moves {
                winning.extend(wins(found)?.then(|| identity(&found.effect)));
            }
            assert_eq!(*count, Int::from(winning.len()), "{about}: the number of winning moves");
        }
        Some(())
    }
}
