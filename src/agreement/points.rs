//! The definitions of scores, payoffs and expected lengths, applied across one move.

use super::case::{Case, Turn, interpreter, some_moves};
use crate::exact::{Fraction, Int};
use crate::plan::{Basis, Want};
use crate::rules::{Effect, Quantity};
use crate::value::GameValue;

const MOST_MOVES: usize = 300;

/// Asserts that a position is worth as much as its best move, where all these values are numbers.
pub fn check(case: &Case, quantity: Quantity, turn: &Turn) -> Option<()> {
    let rules = &case.rules;
    match quantity {
        Quantity::Score | Quantity::Scores | Quantity::Payoff => {}
        Quantity::Length if rules.traits.chance => {}
        _ => return None,
    }
    let placed = case.placed(&turn.0);
    let answer = case.plain(quantity, &placed, turn.1, Want::Value).ok()?;
    // With cycles the two players have different aims, so one's value says nothing of the other's.
    if !rules.solo && matches!(answer.basis, Basis::Computed { method: "retrograde analysis", .. })
    {
        return None;
    }
    let mut expected = [Fraction::ZERO, Fraction::ZERO];
    if let Some(payoff) = interpreter().payoff(rules, &turn.0, turn.1).ok()? {
        expected[0] = payoff.into();
    } else if interpreter().ending(rules, &turn.0, turn.1).ok()?.is_none() {
        let (moves, are_all) = some_moves(rules, turn, MOST_MOVES).ok()?;
        are_all.then_some(())?;
        let minimizes = quantity == Quantity::Length
            || rules.goal.is_some_and(|goal| !goal.is_maximizer(turn.1));
        let values = moves.iter().map(|found| after(case, quantity, turn, &found.effect));
        let values: Vec<_> = values.collect::<Option<_>>()?;
        let rank =
            |[own, other]: &[Fraction; 2]| (if minimizes { -own } else { own.clone() }, -other);
        expected = values.into_iter().max_by_key(rank).unwrap_or(expected);
    }
    assert_eq!(numbers(answer.value)?, expected, "{}", case.describe(quantity, &placed, turn.1));
    case.cover(&format!("{} against the definition", quantity.name()));
    Some(())
}

/// Only a pair of scores has a second number that is not 0.
fn numbers(value: GameValue) -> Option<[Fraction; 2]> {
    match value {
        GameValue::Pair(both) => Some(both.map(Fraction::from)),
        value => Some([value.number()?, Fraction::ZERO]),
    }
}

fn after(case: &Case, quantity: Quantity, turn: &Turn, effect: &Effect) -> Option<[Fraction; 2]> {
    let rules = &case.rules;
    let gain = |score: &Int| {
        Fraction::from(if quantity == Quantity::Length { Int::ONE } else { score.clone() })
    };
    match effect {
        Effect::End(_, score) => Some([gain(score), Fraction::ZERO]),
        Effect::Go { to, again, score } => {
            let next = (rules.setting_at(&turn.0, to), rules.next_mover(turn.1, *again));
            let [first, second] = numbers(case.plain_value(quantity, &next).ok()?)?;
            Some(match quantity {
                Quantity::Score if next.1 != turn.1 => [gain(score) - first, second],
                Quantity::Scores if next.1 != turn.1 => [gain(score) + second, first],
                _ => [gain(score) + first, second],
            })
        }
        Effect::Random(results) => {
            let mut sum = Fraction::ZERO;
            for (weight, result) in results {
                sum += &after(case, quantity, turn, result)?[0] * weight;
            }
            Some([sum / results.iter().map(|(weight, _)| weight).sum::<Int>(), Fraction::ZERO])
        }
        Effect::Split(_) => None,
    }
}
