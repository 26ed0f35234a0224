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

/// The moves of this many positions are made before any is looked up, so that the waits for memory overlap.
const BATCH: usize = 64;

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
    let (mut first_moves, mut children, mut batch) = (Vec::new(), Vec::new(), Vec::new());
    game.children(start, 0, &mut first_moves)?;
    // Each position with the one before it, and the first move on the way to it.
    let mut queue = VecDeque::from([(start, start, None)]);
    while !queue.is_empty() {
        for (position, before, first) in queue.drain(..queue.len().min(BATCH)) {
            children.clear();
            game.children(position, 0, &mut children)?;
            if let Some(first) = first.filter(|_| children.is_empty() && wins_if_stuck) {
                batch.push((position, Next::End(Outcome::Win), position, first));
            }
            for (at, child) in (0_u16..).zip(&children) {
                if child.position != before || matches!(child.next, Next::End(_)) {
                    batch.push((child.position, child.next, position, first.unwrap_or(at)));
                }
            }
        }
        for (position, next, before, first) in batch.drain(..) {
            let entry = seen.entry(position.mix(), |&other| other == position, |each| each.mix());
            let result = match (next, entry) {
                (Next::End(outcome), _) => Some(outcome),
                (_, Entry::Occupied(_)) => continue,
                (_, Entry::Vacant(entry)) => {
                    entry.insert(position);
                    game.ending(position, 0)?
                }
            };
            match result {
                Some(Outcome::Win) => {
                    return Ok((Some(first_moves[usize::from(first)]), seen.len() as u64));
                }
                Some(_) => {}
                None => queue.push_back((position, before, Some(first))),
            }
        }
        ticker
            .spend(16 * BATCH)
            .and_then(|()| budget.fits_items::<[B; 6]>(seen.len()))
            .map_err(|_| Stop::Fails)?;
    }
    Ok((None, seen.len() as u64))
}
