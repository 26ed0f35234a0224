//! Proves who wins a game in which play may go on for ever.
//!
//! The true wins and losses are the least solution of their equation, so they lie within any other.
//! The converse needs a rank on the claimed positions alone: the outcome of each must follow, within
//! two moves, from claimed positions of lower rank. All other positions are then draws.

use std::sync::Arc;

use super::goal::{Assertion, Goal};
use super::induction::{check_region, closed_domain, how_decided};
use super::outcomes::Outcomes;
use super::proof::{Judgement, Proof};
use super::termination::Ranking;
use crate::automata::Formula;
use crate::error::{Error, Result};
use crate::prove::symbolic::{Model, Turn};
use crate::rules::{CompareOp, Outcome};

/// How many weighted sums are tried as the rank.
const RANKS: usize = 12;

/// It never refutes: where the equation fails, nothing says at which position the claim is false.
pub fn judge(model: &mut Model, goal: &Goal) -> Result<Judgement> {
    let (translation, rules) = (goal.read(model)?, model.rules());
    let Assertion::Iff(outcome, set) = &translation.assertion else {
        return Err(Error::out_of_reach("play may go on for ever, so only outcomes can be proved"));
    };
    let turns = model.turns()?;
    check_region(model, &translation)?;
    let domain = closed_domain(model, &turns, &translation.region)?;
    let mut claimed = Outcomes::new(model, &rules, &turns);
    claimed.suppose(*outcome, set);
    let breaches = set.differs_from(&claimed.follows((0, *outcome))?) | &translation.undefined;
    if let Some(example) = model.example(&(&domain & breaches))? {
        return Err(Error::out_of_reach(format!(
            "play may go on for ever, and the claim does not follow from itself at {example}"
        )));
    }

    // Where the players are alike, wins and losses define each other, and a loss is the easier to
    // rank: the winner's reply may undo whatever the loser did.
    let are_alike = turns.len() == 1 && !rules.solo;
    let opposite = are_alike.then(|| claimed.follows((0, outcome.opposite()))).transpose()?;
    let (ranked, positions) = match (&opposite, outcome) {
        (Some(losses), Outcome::Win) => (Outcome::Lose, &domain & losses),
        _ => (*outcome, &domain & set),
    };
    let ranking = find_rank(model, &turns, ranked, &positions)?;
    let has_no_draws = match opposite {
        Some(opposite) => model.witness(&(&domain & !set & !opposite))?.is_none(),
        None => false,
    };
    let (kind, rank) = (if ranked == Outcome::Win { "won" } else { "lost" }, ranking.texts(&rules));
    let mut lines = vec![
        "If the claim holds after every move it holds before, so it includes all positions with that outcome.".to_owned(),
        format!(
            "Play may go on for ever, but not from a {kind} position: the winner can end the game or come back to one with a lower {}, which is bounded below.",
            rank[0]
        ),
    ];
    lines.extend(how_decided(model));
    let proof = Proof::new("induction", lines).ranking_losses(are_alike.then(|| Arc::new(ranking)));
    Ok(Judgement::Proved(proof.about(goal, has_no_draws)))
}

/// A rank by which each of the positions has the outcome if those of lower rank have it.
fn find_rank(
    model: &mut Model,
    turns: &[Turn],
    outcome: Outcome,
    positions: &Formula,
) -> Result<Ranking> {
    let rules = model.rules();
    for ranking in Ranking::proposals(model, RANKS) {
        let rank = ranking.rank(model, &ranking.forms[0])?;
        let is_negative = model.algebra().is_negative(&rank)?;
        let level = match model.witness(&(positions & is_negative))? {
            None => model.algebra().natural(),
            Some(_) if ranking.is_bounded(model, &ranking.forms[0], positions)? => {
                model.algebra().integer()
            }
            Some(_) => continue,
        };
        let [lower, at_level] = [CompareOp::Lt, CompareOp::Eq]
            .map(|op| model.algebra().compare(op, &rank, &level.term()));
        let mut below = Outcomes::new(model, &rules, turns);
        below.suppose(outcome, &(positions & &level.domain & lower?));
        let breaches = positions & &level.domain & at_level? & !below.follows((0, outcome))?;
        if model.witness(&breaches)?.is_none() {
            return Ok(ranking);
        }
    }
    Err(Error::out_of_reach(
        "play may go on for ever, and nothing shows that the winner can end it",
    ))
}
