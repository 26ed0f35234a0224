//! Alpha-beta search over win, draw and loss, on a board where play ends.
//!
//! Where the board splits, a position is what is left of the board plus the value of the regions
//! that have been worked out: a Grundy value, or in a partisan game a canonical form.

use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::effect::Next;
use super::game::{Child, Game};
use super::regions::{Region, Splitter};
use super::symbol::{Step, Stop};
use super::symmetry::Symmetries;
use super::table::{Bounds, Key, Table};
use crate::budget::{Budget, Ticker};
use crate::partisan::Forms;
use crate::rules::{Outcome, with_stack};

/// A partisan region with up to this many cells that may change is replaced by its value.
const SMALL_REGION: u32 = 12;
/// The weight in the move order of having one more move than the opponent. No history score reaches it.
const MOBILITY: i64 = 1 << 40;

/// The value of the regions that are off the board.
type Rest = u32;

pub struct Search<B: Bits> {
    pub game: Game<B>,
    splitter: Option<Splitter<B>>,
    pub symmetries: Symmetries<B>,
    table: Table<B>,
    forms: Forms,
    /// The values of regions, by their least images.
    values: FxHashMap<B, Rest>,
    /// For each player and move, how much work it has cut off.
    history: Vec<Vec<i64>>,
    orders_by_mobility: bool,
    stuck: i8,
    /// Stacks that all levels of the search share.
    children: Vec<Child<B>>,
    regions: Vec<Region<B>>,
    pub positions: u64,
    ticker: Ticker,
}

pub fn number(outcome: Outcome) -> i8 {
    outcome as i8 - 1
}

impl<B: Bits> Search<B> {
    pub fn new(game: Game<B>, budget: &Budget) -> Self {
        let splitter = Splitter::new(&game);
        let rules = game.ground.mover.evaluator.rules.clone();
        Self {
            symmetries: Symmetries::find(&game.ground, splitter.is_some()),
            splitter,
            table: Table::new(budget.memory_limit() / 2),
            forms: Forms::new(),
            values: FxHashMap::default(),
            history: vec![vec![0; game.ids()]; game.turns.len()],
            orders_by_mobility: rules.endings.is_empty() && !rules.misere && !rules.solo,
            stuck: number(rules.stuck()),
            children: Vec::new(),
            regions: Vec::new(),
            positions: 0,
            ticker: budget.ticker(),
            game,
        }
    }

    fn is_impartial(&self) -> bool {
        self.game.turns.len() == 1
    }

    /// Whether the player to move gets at least `need`, which is 0 for a draw or 1 for a win.
    pub fn gets(&mut self, position: B, player: usize, need: i8) -> Step<bool> {
        match self.game.ending(position, player)? {
            Some(outcome) => Ok(number(outcome) >= need),
            None => self.search(position, 0, player, need),
        }
    }

    /// The position after the first move that is found to give the player at least `need`.
    pub fn good_child(&mut self, position: B, player: usize, need: i8) -> Step<Option<Child<B>>> {
        let first = self.children.len();
        let found = self.try_moves(position, 0, player, need);
        self.children.truncate(first);
        Ok(found?.1)
    }

    /// For an impartial game of normal play without end lines. It is the size of the
    /// Nim heap that, added to the position, makes it a loss.
    pub fn grundy(&mut self, position: B) -> Step<u32> {
        let (least, _) = self.symmetries.least(position);
        if let Some(&known) = self.values.get(&least) {
            return Ok(known);
        }
        let mut heap = 0;
        while self.search(position, heap, 0, 1)? {
            heap += 1;
        }
        self.remember(least, heap).map(|()| heap)
    }

    fn remember(&mut self, region: B, value: Rest) -> Step<()> {
        // The cache of values may be cleared. Forms are named by their numbers, so they must all stay.
        let room = self.ticker.budget().memory_limit() / 8;
        if (4 * self.values.len() * size_of::<(B, Rest)>()) as u64 > room {
            self.values.clear();
        }
        self.values.insert(region, value);
        (self.forms.bytes() <= 2 * room).then_some(()).ok_or(Stop::Fails)
    }

    /// The canonical form of a small region.
    fn form(&mut self, region: B) -> Step<Rest> {
        let (least, is_swapped) = self.symmetries.least(region);
        let form = match self.values.get(&least) {
            Some(&known) => known,
            None => {
                self.positions += 1;
                self.ticker.spend(64).map_err(|_| Stop::Fails)?;
                let mut options = [Vec::new(), Vec::new()];
                for (player, options) in options.iter_mut().enumerate() {
                    let mut children = Vec::new();
                    self.game.children(least, player, &mut children)?;
                    for child in children {
                        options.push(with_stack(|| self.simplify(child.position, 0))?.1);
                    }
                }
                let form = self.forms.of(options);
                self.remember(least, form).map(|()| form)?
            }
        };
        Ok(if is_swapped { self.forms.negative(form) } else { form })
    }

    /// Takes dead cells off the board, and regions whose value is known or cheap to find.
    #[inline]
    fn simplify(&mut self, position: B, mut rest: Rest) -> Step<(B, Rest)> {
        let Some(splitter) = &mut self.splitter else { return Ok((position, rest)) };
        let first = self.regions.len();
        splitter.split(&self.game, position, &mut self.regions);
        let largest = (first..self.regions.len()).max_by_key(|&at| self.regions[at].size);
        let mut board = B::default();
        for at in first..self.regions.len() {
            let Region { position, size } = self.regions[at];
            match self.is_impartial() {
                true if Some(at) != largest => rest ^= self.grundy(position)?,
                false if size <= SMALL_REGION => {
                    let form = self.form(position)?;
                    rest = self.forms.sum(rest, form);
                }
                _ => board = board | position,
            }
        }
        self.regions.truncate(first);
        Ok((board, rest))
    }

    /// As [`Self::gets`] for a position in which no end line holds, beside the rest of a sum.
    fn search(&mut self, position: B, rest: Rest, player: usize, need: i8) -> Step<bool> {
        let (position, rest) = self.simplify(position, rest)?;
        if position.is_empty() {
            return Ok(if self.is_impartial() { rest != 0 } else { self.forms.wins(rest, player) });
        }
        self.search_simple(position, rest, player, need)
    }

    fn search_simple(&mut self, position: B, rest: Rest, player: usize, need: i8) -> Step<bool> {
        let key = match self.symmetries.least(position) {
            (position, false) => Key { position, tag: rest << 1 | player as u32 },
            (position, true) => {
                Key { position, tag: self.forms.negative(rest) << 1 | (1 - player) as u32 }
            }
        };
        if self.is_impartial()
            && let Some(&value) = self.values.get(&key.position)
        {
            return Ok(value != rest);
        }
        let Bounds { low, high } = self.table.get(key);
        if low >= need || high < need {
            return Ok(low >= need);
        }
        let (earlier, first) = (self.positions, self.children.len());
        self.positions += 1;
        self.ticker.spend(16).map_err(|_| Stop::Fails)?;
        if self.positions.is_multiple_of(1 << 14) {
            self.ticker.budget().report(self.positions, 0);
        }
        let gets = with_stack(|| self.try_all(position, rest, player, need))?;
        self.children.truncate(first);
        let bounds = match gets {
            // Without draws, less than a win is a loss.
            _ if !self.game.can_draw => {
                Bounds { low: 2 * i8::from(gets) - 1, high: 2 * i8::from(gets) - 1 }
            }
            true => Bounds { low: need, high },
            false => Bounds { low, high: need - 1 },
        };
        self.table.set(key, bounds, self.positions - earlier);
        Ok(gets)
    }

    fn try_all(&mut self, position: B, rest: Rest, player: usize, need: i8) -> Step<bool> {
        let (can_move, found) = self.try_moves(position, rest, player, need)?;
        if found.is_some() {
            return Ok(true);
        }
        let options = if self.is_impartial() {
            rest as usize
        } else {
            self.forms.options(rest, player).len()
        };
        for at in 0..options {
            let option =
                if self.is_impartial() { at as Rest } else { self.forms.options(rest, player)[at] };
            if !self.search_simple(position, option, self.game.other(player), 1)? {
                return Ok(true);
            }
        }
        Ok(!can_move && self.stuck >= need)
    }

    /// Whether there is a move on the board, and the first that gives at least `need`.
    #[inline]
    fn try_moves(
        &mut self,
        position: B,
        rest: Rest,
        player: usize,
        need: i8,
    ) -> Step<(bool, Option<Child<B>>)> {
        let first = self.children.len();
        self.game.children(position, player, &mut self.children)?;
        let can_move = self.children.len() > first;
        let other = self.game.other(player);
        let mut end = first;
        // Moves that end the game are judged at once, and the others get their place in the order.
        for at in first..self.children.len() {
            let mut child = self.children[at];
            let result = match child.next {
                Next::End(outcome) => Some(outcome),
                Next::Again => self.game.ending(child.position, player)?,
                Next::Other => self.game.ending(child.position, other)?.map(Outcome::opposite),
            };
            match result {
                Some(outcome) if number(outcome) >= need => return Ok((true, Some(child))),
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
        for at in first..end {
            let best = (at..end).min_by_key(|&at| -self.children[at].promise).unwrap_or(at);
            self.children.swap(at, best);
            let (child, earlier) = (self.children[at], self.positions);
            let gets = match child.next {
                Next::Again => self.search(child.position, rest, player, need)?,
                _ => !self.search(child.position, rest, other, 1 - need)?,
            };
            if gets {
                self.history[player][child.id as usize] +=
                    1 + (self.positions - earlier + 1).ilog2().pow(2) as i64;
                return Ok((true, Some(child)));
            }
        }
        Ok((can_move, None))
    }
}
