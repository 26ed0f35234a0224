//! Breadth-first search for a lone player's win, where play may cycle.

use std::collections::VecDeque;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::bits::Bits;
use super::effect::Next;
use super::game::{Child, Game};
use super::symbol::{Step, Stop};
use crate::budget::Budget;
use crate::parallel;
use crate::rules::Outcome;

/// The moves of this many positions are made on one core, while another looks up those made before.
const BATCH: usize = if cfg!(test) { 3 } else { 4096 };
/// A smaller batch does not repay waking that core.
const SHARED_BATCH: usize = BATCH.div_ceil(8);

/// A position with the one before it, and which first move leads to it.
#[derive(Clone, Copy)]
struct Visit<B> {
    position: B,
    before: B,
    first: usize,
}

/// The first move of a quickest win, if there is a win, and how many positions were seen. No end
/// line holds at the start.
pub fn quickest_win<B: Bits>(
    game: &mut Game<B>,
    start: B,
    budget: &Budget,
) -> Step<(Option<Child<B>>, u64)> {
    let mut first_moves = Vec::new();
    game.children(start, 0, &mut first_moves)?;
    let (mut made, mut making, mut batch) = (Vec::new(), Vec::new(), Vec::new());
    for (first, child) in first_moves.iter().enumerate() {
        if wins_by(
            game,
            child,
            Visit { position: child.position, before: start, first },
            &mut made,
        )? {
            return Ok((Some(*child), 1));
        }
    }
    let mut seen = HashTable::new();
    seen.insert_unique(start.mix(), start, |position: &B| position.mix());
    let mut queue = VecDeque::new();
    while !(queue.is_empty() && made.is_empty()) {
        batch.clear();
        batch.extend(queue.drain(..queue.len().min(BATCH)));
        let mut expand = || expand(game, &batch, &mut making);
        let mut look_up =
            || queue.extend(made.drain(..).filter(|visit| is_new(&mut seen, visit.position)));
        let (winner, ()) = if batch.len() < SHARED_BATCH {
            (expand(), look_up())
        } else {
            parallel::join(expand, look_up)
        };
        if let Some(first) = winner? {
            return Ok((Some(first_moves[first]), seen.len() as u64));
        }
        std::mem::swap(&mut made, &mut making);
        budget
            .check()
            .and_then(|()| budget.fits_items::<[B; 6]>(seen.len()))
            .map_err(|_| Stop::Fails)?;
    }
    Ok((None, seen.len() as u64))
}

/// Lists the positions one move after the batch, or stops at a win and gives its first move.
fn expand<B: Bits>(
    game: &mut Game<B>,
    batch: &[Visit<B>],
    made: &mut Vec<Visit<B>>,
) -> Step<Option<usize>> {
    let mut children = Vec::new();
    for &Visit { position, before, first } in batch {
        children.clear();
        game.children(position, 0, &mut children)?;
        for child in &children {
            let visit = Visit { position: child.position, before: position, first };
            let is_back = child.position == before && !matches!(child.next, Next::End(_));
            if !is_back && wins_by(game, child, visit, made)? {
                return Ok(Some(first));
            }
        }
    }
    Ok(None)
}

/// Whether the move wins at once. If play goes on after it, the visit is added to `made`.
fn wins_by<B: Bits>(
    game: &mut Game<B>,
    child: &Child<B>,
    visit: Visit<B>,
    made: &mut Vec<Visit<B>>,
) -> Step<bool> {
    let mut result = match child.next {
        Next::End(outcome) => Some(outcome),
        _ => game.ending(child.position, 0)?,
    };
    if result.is_none() && game.ground.mover.evaluator.rules.stuck() == Outcome::Win {
        let mut replies = Vec::new();
        game.children(child.position, 0, &mut replies)?;
        result = replies.is_empty().then_some(Outcome::Win);
    }
    made.extend(result.is_none().then_some(visit));
    Ok(result == Some(Outcome::Win))
}

fn is_new<B: Bits>(seen: &mut HashTable<B>, position: B) -> bool {
    match seen.entry(position.mix(), |&other| other == position, |each| each.mix()) {
        Entry::Occupied(_) => false,
        Entry::Vacant(entry) => {
            entry.insert(position);
            true
        }
    }
}
