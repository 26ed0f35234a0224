//! Breadth-first search for a lone player's win, where play may cycle.

use std::collections::VecDeque;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::bits::Bits;
use super::effect::Next;
use super::game::{Child, Game};
use super::symbol::{Step, Stop};
use crate::budget::Budget;
use crate::rules::Outcome;

/// The first move of a quickest win, if there is a win, and how many positions were seen. No end
/// line holds at the start.
pub fn quickest_win<B: Bits>(
    game: &mut Game<B>,
    start: B,
    budget: &Budget,
) -> Step<(Option<Child<B>>, u64)> {
    let wins_if_stuck = game.ground.mover.evaluator.rules.stuck() == Outcome::Win;
    let mut ticker = budget.ticker();
    let mut seen = HashTable::new();
    seen.insert_unique(start.mix(), start, |position: &B| position.mix());
    let (mut first_moves, mut children) = (Vec::new(), Vec::new());
    game.children(start, 0, &mut first_moves)?;
    // Each position with the first move on the way to it.
    let mut queue = VecDeque::from([(start, None)]);
    while let Some((position, first)) = queue.pop_front() {
        children.clear();
        game.children(position, 0, &mut children)?;
        if let Some(first) = first.filter(|_| children.is_empty() && wins_if_stuck) {
            return Ok((Some(first_moves[usize::from(first)]), seen.len() as u64));
        }
        for (at, child) in (0_u16..).zip(&children) {
            let first = first.unwrap_or(at);
            let entry = seen.entry(
                child.position.mix(),
                |&other| other == child.position,
                |position| position.mix(),
            );
            let result = match (child.next, entry) {
                (Next::End(outcome), _) => Some(outcome),
                (_, Entry::Occupied(_)) => continue,
                (_, Entry::Vacant(entry)) => {
                    entry.insert(child.position);
                    game.ending(child.position, 0)?
                }
            };
            match result {
                Some(Outcome::Win) => {
                    return Ok((Some(first_moves[usize::from(first)]), seen.len() as u64));
                }
                Some(_) => {}
                None => queue.push_back((child.position, Some(first))),
            }
        }
        ticker
            .spend(16)
            .and_then(|()| budget.fits_items::<[B; 6]>(seen.len()))
            .map_err(|_| Stop::Fails)?;
    }
    Ok((None, seen.len() as u64))
}
