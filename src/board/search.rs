//! Alpha-beta search over win, draw and loss, on a board where play ends.
//!
//! Where the board splits, a position is what is left of the board plus the value of the regions
//! that have been worked out: a Grundy value, or in a partisan game a canonical form.

mod values;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::effect::Next;
use super::game::{Child, Game};
use super::regions::{Region, Splitter};
use super::shared::Shared;
use super::symbol::{Step, Stop};
use super::symmetry::Symmetries;
use super::table::{Bounds, Key, Table};
use crate::budget::{Budget, Ticker};
use crate::partisan::{Forms, Imported, ZERO};
use crate::rules::{Outcome, with_stack};

/// The weight in the move order of having one more move than the opponent. No history score reaches it.
const MOBILITY: i64 = 1 << 40;
/// After so many positions the search looks at the budget, the table and the other threads.
const POLL_INTERVAL: u64 = if cfg!(test) { 4 } else { 256 };
/// Threads share out the moves at a depth where a position takes about this many to decide.
const WORTH_SHARING: u64 = if cfg!(test) { 1 } else { 24 };

/// The value of the regions that are off the board.
type Rest = u32;

pub struct Search<B: Bits> {
    pub game: Game<B>,
    splitter: Option<Splitter<B>>,
    pub symmetries: Symmetries<B>,
    pub forms: Forms,
    table: Arc<Table>,
    /// The numbers of forms in the table's keys.
    names: Imported,
    /// The values of regions, by their least images.
    values: FxHashMap<B, Rest>,
    /// For each player and move, how much work it has cut off.
    history: Vec<Vec<i64>>,
    orders_by_mobility: bool,
    stuck: i8,
    /// Stacks that all levels of the search share.
    children: Vec<Child<B>>,
    regions: Vec<Region<B>>,
    /// The positions that are being decided, each with what its mover needs.
    path: Vec<(Key<B>, i8)>,
    /// For each depth, a running mean of the positions that it takes to decide one.
    effort: Vec<u64>,
    /// While the search unwinds to a position that another thread has decided: its depth and result.
    overtaken: Option<(usize, bool)>,
    has_company: bool,
    pause_at: u64,
    /// The table's entries that it has filled since the last poll.
    filled: usize,
    /// How many positions it has searched, and how many regions it has found the form of.
    pub positions: u64,
    pub valued: u64,
    ticker: Ticker,
}

/// A player who is to move beside the rest of a sum, and needs 0 for a draw or 1 for a win.
#[derive(Clone, Copy)]
pub struct Aim {
    rest: Rest,
    player: usize,
    need: i8,
}

impl Aim {
    pub fn new(player: usize, at_least: Outcome) -> Self {
        Self { rest: ZERO, player, need: number(at_least) }
    }
}

fn number(outcome: Outcome) -> i8 {
    outcome as i8 - 1
}

impl<B: Bits> Search<B> {
    pub fn new(game: Game<B>, shared: &Shared, budget: &Budget) -> Self {
        let splitter = Splitter::new(&game);
        let rules = game.ground.mover.evaluator.rules.clone();
        Self {
            symmetries: Symmetries::find(&game.ground, splitter.is_some()),
            splitter,
            forms: Forms::new(&budget.clone().memory(budget.memory_limit() / 2)),
            table: shared.table::<B>(),
            names: Imported::default(),
            values: FxHashMap::default(),
            history: vec![vec![0; game.ids()]; game.turns.len()],
            orders_by_mobility: rules.endings.is_empty() && !rules.misere && !rules.solo,
            stuck: number(rules.stuck()),
            children: Vec::new(),
            regions: Vec::new(),
            path: Vec::new(),
            effort: Vec::new(),
            overtaken: None,
            has_company: false,
            pause_at: u64::MAX,
            filled: 0,
            positions: 0,
            valued: 0,
            ticker: budget.ticker(),
            game,
        }
    }

    /// Starts on a question, which is interrupted soon after [`Self::positions`] reaches `pause_at`.
    pub fn begin(&mut self, shared: &Shared, pause_at: u64, has_company: bool) {
        self.table = shared.table::<B>();
        self.children.clear();
        self.regions.clear();
        self.path.clear();
        self.overtaken = None;
        self.pause_at = pause_at;
        self.has_company = has_company;
    }

    fn is_impartial(&self) -> bool {
        self.game.turns.len() == 1
    }

    /// Whether the player to move gets what is needed.
    pub fn gets(&mut self, shared: &Shared, position: B, aim: Aim) -> Step<bool> {
        match self.game.ending(position, aim.player)? {
            Some(outcome) => Ok(number(outcome) >= aim.need),
            None => self.search(shared, position, aim),
        }
    }

    /// Whether the player gets what is needed by this move.
    pub fn gets_by(&mut self, shared: &Shared, child: Child<B>, aim: Aim) -> Step<bool> {
        match self.immediate_result(child, aim.player)? {
            Some(outcome) => Ok(number(outcome) >= aim.need),
            None => self.search_after(shared, child, aim),
        }
    }

    /// The first move that is found to give the player what is needed.
    pub fn good_child(&mut self, shared: &Shared, position: B, aim: Aim) -> Step<Option<Child<B>>> {
        Ok(self.try_moves(shared, position, aim)?.1)
    }

    /// As [`Self::gets`] for a position in which no end line holds.
    fn search(&mut self, shared: &Shared, position: B, aim: Aim) -> Step<bool> {
        let (position, rest) = self.simplify(shared, position, aim.rest)?;
        match position.is_empty() {
            true if self.is_impartial() => Ok(rest != 0),
            true => Ok(self.forms.wins(rest, aim.player)?),
            false => self.search_simple(shared, position, Aim { rest, ..aim }),
        }
    }

    fn search_simple(&mut self, shared: &Shared, position: B, aim: Aim) -> Step<bool> {
        let (least, is_swapped) = self.symmetries.least(position);
        let rest = match aim.rest {
            _ if self.is_impartial() => match self.values.get(&least) {
                Some(&value) => return Ok(value != aim.rest),
                None => aim.rest,
            },
            ZERO => ZERO,
            rest => {
                let rest = if is_swapped { self.forms.negative(rest) } else { rest };
                shared.name(&self.forms, rest, &mut self.names)
            }
        };
        let key =
            Key { position: least, tag: rest << 1 | aim.player as u32 ^ u32::from(is_swapped) };
        let known = self.table.get(key);
        if let Some(gets) = known.decide(aim.need) {
            return Ok(gets);
        }
        self.positions += 1;
        if self.positions.is_multiple_of(POLL_INTERVAL) {
            self.poll(shared)?;
        }
        let (earlier, depth) = (self.positions, self.path.len());
        let (children, regions) = (self.children.len(), self.regions.len());
        self.path.push((key, aim.need));
        let gets = with_stack(|| self.try_all(shared, position, aim));
        self.path.truncate(depth);
        self.children.truncate(children);
        self.regions.truncate(regions);
        let gets = match gets {
            Ok(gets) => gets,
            Err(stop) => {
                let decided = self.overtaken.take_if(|&mut (at, _)| at == depth);
                return decided.map(|(_, gets)| gets).ok_or(stop);
            }
        };
        let bounds = match gets {
            // Without draws, less than a win is a loss.
            _ if !self.game.can_draw => {
                Bounds { low: 2 * i8::from(gets) - 1, high: 2 * i8::from(gets) - 1 }
            }
            true => Bounds { low: aim.need, ..known },
            false => Bounds { high: aim.need - 1, ..known },
        };
        let work = 1 + self.positions - earlier;
        self.filled += usize::from(self.table.set(key, bounds, work));
        if self.has_company {
            self.effort.resize(self.effort.len().max(depth + 1), 0);
            self.effort[depth] = (3 * self.effort[depth] + work).div_ceil(4);
        }
        Ok(gets)
    }

    #[cold]
    fn poll(&mut self, shared: &Shared) -> Step<()> {
        self.ticker.spend(16 * POLL_INTERVAL as usize)?;
        self.ticker.budget().report(self.positions.max(self.ticker.budget().progress().0), 0);
        self.table.add_used(std::mem::take(&mut self.filled));
        self.table = shared.table::<B>();
        if shared.is_answered.load(Relaxed) || self.positions >= self.pause_at {
            return Err(Stop::Interrupted);
        }
        let mut path = self.path.iter().enumerate().filter(|_| self.has_company);
        self.overtaken =
            path.find_map(|(depth, &(key, need))| Some((depth, self.table.get(key).decide(need)?)));
        self.overtaken.map_or(Ok(()), |_| Err(Stop::Interrupted))
    }

    fn try_all(&mut self, shared: &Shared, position: B, aim: Aim) -> Step<bool> {
        let (can_move, found) = self.try_moves(shared, position, aim)?;
        if found.is_some() {
            return Ok(true);
        }
        let Aim { rest, player, need } = aim;
        let is_impartial = self.is_impartial();
        let options =
            if is_impartial { rest as usize } else { self.forms.options(rest, player).len() };
        for at in 0..options {
            let rest = if is_impartial { at as Rest } else { self.forms.options(rest, player)[at] };
            let reply = Aim { rest, player: self.game.other(player), need: 1 };
            if !self.search_simple(shared, position, reply)? {
                return Ok(true);
            }
        }
        Ok(!can_move && self.stuck >= need)
    }

    /// The result for the player who makes a move, if it ends the game.
    #[inline]
    fn immediate_result(&mut self, child: Child<B>, player: usize) -> Step<Option<Outcome>> {
        Ok(match child.next {
            Next::End(outcome) => Some(outcome),
            Next::Again => self.game.ending(child.position, player)?,
            Next::Other => {
                self.game.ending(child.position, self.game.other(player))?.map(Outcome::opposite)
            }
        })
    }

    /// As [`Self::gets_by`] for a move that does not end the game.
    #[inline]
    fn search_after(&mut self, shared: &Shared, child: Child<B>, aim: Aim) -> Step<bool> {
        if child.next == Next::Again {
            return self.search(shared, child.position, aim);
        }
        let reply = Aim { player: self.game.other(aim.player), need: 1 - aim.need, ..aim };
        Ok(!self.search(shared, child.position, reply)?)
    }

    /// Whether there is a move on the board, and the first that gives what is needed.
    #[inline]
    fn try_moves(
        &mut self,
        shared: &Shared,
        position: B,
        aim: Aim,
    ) -> Step<(bool, Option<Child<B>>)> {
        let (first, player) = (self.children.len(), aim.player);
        self.game.children(position, player, &mut self.children)?;
        let can_move = self.children.len() > first;
        let other = self.game.other(player);
        let mut end = first;
        // Moves that end the game are judged at once, and the others get their place in the order.
        for at in first..self.children.len() {
            let mut child = self.children[at];
            match self.immediate_result(child, player)? {
                Some(outcome) if number(outcome) >= aim.need => return Ok((true, Some(child))),
                Some(_) => continue,
                None => child.promise = self.history[player][child.id as usize],
            }
            if self.orders_by_mobility {
                let own =
                    if other == player { 0 } else { self.game.mobility(child.position, player) };
                child.promise += MOBILITY * (own - self.game.mobility(child.position, other));
            }
            self.children[end] = child;
            end += 1;
        }
        let is_shared = self.has_company
            && self.effort.get(self.path.len()).is_some_and(|&mean| mean >= WORTH_SHARING);
        let mut at = first;
        while at < end {
            let best = (at..end).max_by_key(|&at| (self.children[at].promise, !at)).unwrap_or(at);
            self.children.swap(at, best);
            let (child, earlier) = (self.children[at], self.positions);
            let claim = is_shared.then(|| self.symmetries.least(child.position).0.mix());
            // The first move is likely to be enough, so all threads search it together.
            if at > first
                && child.promise > i64::MIN
                && claim.is_some_and(|claim| shared.is_claimed(claim))
            {
                self.children[at].promise = i64::MIN;
                continue;
            }
            claim.iter().for_each(|&claim| shared.set_claimed(claim, true));
            let gets = self.search_after(shared, child, aim);
            claim.iter().for_each(|&claim| shared.set_claimed(claim, false));
            if gets? {
                self.history[player][child.id as usize] +=
                    1 + (self.positions - earlier + 1).ilog2().pow(2) as i64;
                return Ok((true, Some(child)));
            }
            at += 1;
        }
        Ok((can_move, None))
    }
}
