//! Every right output of a case whose `best` may be one of several moves.

use super::output::{Printed, Stop};
use super::solver::{Case, Question, Solver};
use crate::error::{Error, Result};
use crate::exact::{Fraction, Int};
use crate::plan::{Answer, LISTED_MOVES, Referee, Want};
use crate::rules::{Effect, Outcome, Player, Quantity};
use crate::search::PartMove;
use crate::value::GameValue;

fn unknown() -> Error {
    Error::out_of_reach("the moves that are as good as the best cannot all be listed")
}

impl Solver<'_> {
    /// What a case that has been printed would print with each best move.
    pub fn other_outputs(&mut self, case: &mut Case) -> Result<Vec<Printed>> {
        let question = self.printer.best_move();
        let at = case.answers.iter().position(|(asked, _)| *asked == question);
        let Some(at) = at.filter(|&at| case.answers[at].1.best.is_some()) else {
            return Ok(Vec::new());
        };
        let mut outputs = Vec::new();
        for tie in self.ties(case, &case.answers[at].1)? {
            case.answers[at].1.best = Some(tie);
            loop {
                match self.printer.print(case) {
                    Ok(printed) => break outputs.push(printed),
                    Err(Stop::Lacks(question)) => {
                        let answers = self.answers(&[case.record], &question);
                        let answer = answers.map_err(|(_, error)| error)?.remove(0);
                        case.answers.push((question, answer));
                    }
                    // A move such as one that ends the game cannot be printed, by any program.
                    Err(Stop::Fails(error)) if error.shortage().is_none() => break,
                    Err(Stop::Fails(error)) => return Err(error),
                }
            }
        }
        Ok(outputs)
    }

    /// All moves that keep the value of the position.
    fn ties(&mut self, case: &Case, answer: &Answer) -> Result<Vec<PartMove>> {
        let rules = &self.layout.rules;
        let budget = self.query.budget.clone();
        if let Some(odds) = &answer.odds {
            let best = odds.moves.iter().find(|(found, _)| Some(found) == answer.best.as_ref());
            let is_exact = |(_, value): &(_, GameValue)| !matches!(value, GameValue::Formatted(_));
            if odds.more_moves > 0 || !odds.moves.iter().all(is_exact) {
                return Err(unknown());
            }
            let equal = odds.moves.iter().filter(|(_, value)| Some(value) == best.map(|b| &b.1));
            return Ok(equal.map(|(found, _)| found.clone()).collect());
        }
        if answer.value.outcome() == Some(Outcome::Win) {
            let question = Question::exact(Quantity::Outcome, Want::WinningMoves);
            let answers = self.answers(&[case.record], &question).map_err(|(_, error)| error)?;
            let all = answers.into_iter().find_map(|answer| answer.winning);
            let all = all.filter(|(count, listed)| *count == listed.len().into());
            return all.map(|(_, listed)| listed).ok_or_else(unknown);
        }
        let placed = self.layout.start(case.record).place(rules, &mut self.printer.interpreter)?;
        let before = Referee::new(rules, placed, Player::Alice);
        let moves = before.moves(LISTED_MOVES + 1, &budget)?;
        // On a cycle the two players' aims differ, so one's score does not give the other's.
        // Both scores are defined only without cycles.
        let has_roles = rules.own_quantity() == Quantity::Score && !rules.solo;
        if moves.len() > LISTED_MOVES
            || has_roles
                && self.value_in_play(&before.start(), Quantity::Scores, Player::Alice).is_err()
        {
            return Err(unknown());
        }
        let mut ties = Vec::new();
        for found in moves {
            if self.keeps_value(&before, &found)? {
                ties.push(found);
            }
        }
        Ok(ties)
    }

    fn keeps_value(&mut self, before: &Referee, found: &PartMove) -> Result<bool> {
        let quantities: &[Quantity] = match self.layout.rules.own_quantity() {
            Quantity::Grundy => &[Quantity::Outcome],
            Quantity::Length => &[Quantity::Outcome, Quantity::Length],
            own => &[own],
        };
        for &quantity in quantities {
            let value = self.value_in_play(&before.start(), quantity, Player::Alice)?;
            if self.value_of_move(before, found, quantity)? != value {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Alice's value if she makes this move, and play is best from then on.
    fn value_of_move(
        &mut self,
        before: &Referee,
        found: &PartMove,
        quantity: Quantity,
    ) -> Result<GameValue> {
        let is_scored = self.layout.rules.traits.scored;
        if quantity == Quantity::Outcome && is_scored {
            return Err(unknown());
        }
        let mut after = before.clone();
        after.play(found);
        let rest = match (&found.action.effect, quantity) {
            (Effect::End(outcome, _), Quantity::Outcome) => GameValue::Outcome(*outcome),
            (Effect::End(Outcome::Draw, _), Quantity::Length) => GameValue::None,
            (Effect::End(..), Quantity::Scores) => GameValue::Pair([Int::ZERO, Int::ZERO]),
            (Effect::End(..), _) => GameValue::integer(quantity, 0),
            _ => self.value_in_play(&after.start(), quantity, after.mover)?,
        };
        let is_turned = after.mover == Player::Bob;
        let gain = &after.points[0];
        Ok(match (rest, quantity) {
            (GameValue::Outcome(outcome), _) if is_turned => GameValue::Outcome(outcome.opposite()),
            (GameValue::Number(length), Quantity::Length) => {
                GameValue::Number(length + Fraction::ONE)
            }
            (GameValue::Number(score), Quantity::Score) => GameValue::Number(
                Fraction::from(gain.clone()) + if is_turned { -score } else { score },
            ),
            (GameValue::Pair([other, own]), _) if is_turned => GameValue::Pair([own + gain, other]),
            (GameValue::Pair([own, other]), _) => GameValue::Pair([own + gain, other]),
            (rest, _) => rest,
        })
    }
}
