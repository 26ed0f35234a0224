//! The minimax equation, which scores and payoffs satisfy.
//!
//! Each value is taken as its mover sees it, so a payoff changes its sign for the player who wants
//! it small. As for outcomes, a claimed value that reproduces itself is the true one if play ends.

use crate::automata::Formula;
use crate::error::{Error, Result};
use crate::prove::symbolic::{Model, Piecewise, Step, Turn, Unknown};
use crate::rules::{CompareOp, Player, Rules};

/// The values of one player's turns, as a relation between the position and one more unknown.
struct Worth {
    value: Unknown,
    /// That the position is legal and has that value.
    holds: Formula,
}

/// The positions at which the claimed value of the first turn is not what its best move gives.
pub fn score_breaches(model: &mut Model, turns: &[Turn], claimed: &Piecewise) -> Result<Formula> {
    let rules = model.rules();
    if rules.traits.splits || rules.goal.is_some() && rules.traits.ending_moves {
        return Err(Error::out_of_reach("this value is not defined for every kind of move here"));
    }
    let stuck = &model.legal & Formula::any(turns.iter().map(|turn| turn.stuck.clone()));
    if rules.goal.is_some()
        && let Some(example) = model.example(&stuck)?
    {
        return Err(Error::out_of_reach(format!("there is no move and no payoff at {example}")));
    }
    let claimed = for_mover(&rules, turns[0].mover, claimed);
    let value = model.algebra().unknown_between(&claimed, &claimed)?;
    let equal = model.algebra().compare(CompareOp::Eq, &claimed, &value.term())?;
    let own = Worth { holds: &model.legal & &value.domain & equal, value };
    let other = match turns.get(1) {
        Some(turn) => {
            let value = model.algebra().integer();
            let is_best = is_best(model, turn, &value.term(), [None, Some(&own)])?;
            Some(Worth { holds: &model.legal & &value.domain & is_best, value })
        }
        None => None,
    };
    Ok(!is_best(model, &turns[0], &claimed, [Some(&own), other.as_ref().or(Some(&own))])?)
}

fn for_mover(rules: &Rules, mover: Player, value: &Piecewise) -> Piecewise {
    match rules.goal {
        Some(goal) if !goal.is_maximizer(mover) => value.map(|number| -number),
        _ => value.clone(),
    }
}

/// That the turn is worth the term. `later` has the worth of the mover's own next turn, and of the
/// other player's.
fn is_best(
    model: &mut Model,
    turn: &Turn,
    term: &Piecewise,
    later: [Option<&Worth>; 2],
) -> Result<Formula> {
    let rules = model.rules();
    let mut some_move = |op: CompareOp| {
        turn.some_move(|step| match step {
            Step::End(_, score) => model.algebra().compare(op, score, term),
            Step::Go { to, again, score } => {
                let changes = rules.next_mover(turn.mover, *again) != turn.mover;
                let Worth { value, holds } = later[usize::from(changes)].ok_or(Error::out_of_reach(
                    "with `again`, the claim would also have to describe the other player's turns",
                ))?;
                let sign = if changes { -1 } else { 1 };
                let total = model.algebra().weighted([(1, score), (sign, &value.term())])?;
                let compares = model.algebra().compare(op, &total, term)?;
                Ok((&value.domain & to.satisfies(holds) & compares).exists(&value.tracks()))
            }
            Step::Split(_) => unreachable!("splits are refused"),
        })
    };
    let in_play = some_move(CompareOp::Eq)? & !some_move(CompareOp::Gt)?;
    let last = match rules.goal {
        Some(_) => for_mover(&rules, turn.mover, &turn.payoff),
        None => 0.into(),
    };
    Ok(turn.is_over().choose(&model.algebra().compare(CompareOp::Eq, &last, term)?, &in_play))
}
