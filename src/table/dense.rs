//! A whole table for any game on integers whose play always ends.
//!
//! The box is swept in the direction in which most moves lead to earlier cells. A cell with a move
//! to one that is still unknown waits on a stack, so any order of dependence is served.

use super::columns::LANES;
use super::grid::{Grid, advance};
use super::moves::{Batch, FIRST, Kind, Moves, NO_MOVE, OUTSIDE};
use super::vector::{Stamp, first_unstamped, scatter};
use super::{ILLEGAL, cell, outcome};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::ir::{Effect, Game, Status};
use crate::rules::Outcome;

/// A slot holds one of these marks, or a cell plus `VALUE`. Zeroed memory is all unknown.
const UNKNOWN: u32 = 0;
/// On the path of the cells that wait for each other.
const WAITING: u32 = 1;
const BEYOND: u32 = 2;
const NOT_LEGAL: u32 = ILLEGAL.wrapping_add(VALUE);
const VALUE: u32 = 4;

/// The values that a machine word holds as a set, beside the marks.
const SET_VALUES: usize = (u64::BITS - VALUE) as usize;

/// Why a table could not be filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A move leaves the box.
    TooSmall,
    /// Play has a cycle or an error, which is a matter for the plain search.
    Unsuited,
}

pub struct Dense<'a> {
    game: &'a Game,
    grid: &'a Grid,
    moves: Moves,
    options: Options,
    ticker: Ticker,
}

/// The table, and what the moves of the position at hand lead to.
struct Options {
    slots: Vec<u32>,
    grundy: bool,
    /// Whether a winning move settles a position: so unless its other moves could fail.
    hasty: bool,
    /// The contents of slots that moves lead to. In a table of outcomes, as the opponent would
    /// see them. Its length is `VALUE` plus a power of two above all values.
    reached: Vec<Stamp>,
    stamp: Stamp,
    failed: bool,
}

enum Judgement {
    Settled(u32),
    Waits,
    Blocked(Obstacle),
}

impl<'a> Dense<'a> {
    pub fn new(
        game: &'a Game,
        grid: &'a Grid,
        moves: Moves,
        (grundy, hasty): (bool, bool),
        budget: &Budget,
    ) -> Result<Self> {
        budget.fits_items::<u32>(FIRST + grid.cells())?;
        let mut slots = vec![UNKNOWN; FIRST + grid.cells()];
        (slots[NO_MOVE], slots[OUTSIDE]) = (NOT_LEGAL, BEYOND);
        let can_fail = game.lines.iter().any(|line| line.effect == Effect::Fail);
        let reached = vec![0; VALUE as usize + 4];
        let hasty = hasty && !grundy && !can_fail;
        let options = Options { slots, grundy, hasty, reached, stamp: 0, failed: false };
        Ok(Self { game, grid, moves, options, ticker: budget.ticker() })
    }

    /// The cell at this index of the grid, once it is filled.
    pub fn cell(&self, index: usize) -> u32 {
        self.options.slots[FIRST + index].wrapping_sub(VALUE)
    }

    /// Fills the cells of `part`, walking each axis down where `descending` says so.
    pub fn fill(&mut self, part: &Grid, descending: &[bool]) -> Result<Option<Obstacle>> {
        let (last, mut done) = (part.sides.len() - 1, 0);
        let (mut offsets, mut position) = (vec![0; last + 1], part.corner.clone());
        let (mut slots, mut more) = (Vec::with_capacity(LANES), true);
        let step = if descending[last] { -1 } else { 1 };
        while more {
            slots.clear();
            while more && slots.len() < LANES {
                for (axis, at) in position.iter_mut().enumerate() {
                    let (offset, side) = (offsets[axis], part.sides[axis]);
                    let offset = if descending[axis] { side - 1 - offset } else { offset };
                    *at = part.corner[axis] + offset as i64;
                }
                let count = (part.width() - offsets[last]).min(LANES - slots.len());
                let lanes = slots.len()..slots.len() + count;
                self.moves.positions.load_row(lanes, &self.game.axes, &position, step);
                let first = FIRST + self.grid.index(&position).expect("a part of the grid");
                slots.extend((0..count as i64).map(|k| (first as i64 + step * k) as usize));
                offsets[last] += count - 1;
                more = advance(&mut offsets, &part.sides);
            }
            if let Some(obstacle) = self.fill_lanes(&slots)? {
                return Ok(Some(obstacle));
            }
            done += slots.len() as u64;
            self.ticker.budget().report(done, part.cells() as u64);
        }
        Ok(None)
    }

    /// Fills these slots, whose positions are loaded.
    fn fill_lanes(&mut self, slots: &[usize]) -> Result<Option<Obstacle>> {
        self.moves.run(slots.len());
        self.ticker.spend(slots.len() * (1 + self.moves.positions.passes() / 16))?;
        let simple = self.moves.simple_targets().filter(|targets| targets.len() < SET_VALUES);
        let settled = simple.map_or(0, |targets| {
            let statuses = self.moves.positions.output(0);
            self.options.settle_simple(slots, statuses, &targets, self.game.stuck)
        });
        let mut postponed = Vec::new();
        for (lane, &slot) in slots.iter().enumerate().skip(settled) {
            if self.options.slots[slot] == UNKNOWN {
                match self.judge(lane)? {
                    Judgement::Settled(value) => self.options.store(slot, value),
                    Judgement::Waits => postponed.push(slot),
                    Judgement::Blocked(obstacle) => return Ok(Some(obstacle)),
                }
            }
        }
        postponed.reverse();
        self.resolve(postponed)
    }

    /// Settles the slots on the stack, depth first.
    fn resolve(&mut self, mut stack: Vec<usize>) -> Result<Option<Obstacle>> {
        let mut position = self.grid.corner.clone();
        while let Some(&slot) = stack.last() {
            let content = self.options.slots[slot];
            if content > WAITING {
                stack.pop();
                continue;
            }
            self.grid.locate(slot - FIRST, &mut position);
            self.moves.positions.load_row(0..1, &self.game.axes, &position, 0);
            self.moves.run(1);
            self.ticker.tick()?;
            match self.judge(0)? {
                Judgement::Settled(value) => self.options.store(slot, value),
                Judgement::Blocked(obstacle) => return Ok(Some(obstacle)),
                Judgement::Waits => {
                    self.options.slots[slot] = WAITING;
                    let height = stack.len();
                    self.push_unknown(&mut stack)?;
                    if stack.len() == height {
                        return Ok(Some(Obstacle::Unsuited));
                    }
                    stack[height..].sort_unstable_by(|a, b| b.cmp(a));
                    self.ticker
                        .budget()
                        .fits_items::<u32>(self.options.slots.len() + 4 * stack.len())?;
                }
            }
        }
        Ok(None)
    }

    fn push_unknown(&mut self, stack: &mut Vec<usize>) -> Result<()> {
        let slots = &self.options.slots;
        self.moves.for_each(0, &mut self.ticker, &mut |batch| {
            if let Kind::Parts { count, .. } = batch.kind {
                let targets = (0..count).flat_map(|part| batch.column(part));
                stack.extend(
                    targets.map(|&slot| slot as usize).filter(|&slot| slots[slot] == UNKNOWN),
                );
            }
            true
        })
    }

    #[inline(always)]
    fn judge(&mut self, lane: usize) -> Result<Judgement> {
        match Status::numbered(self.moves.positions.output(0)[lane]) {
            Status::Open => {}
            Status::Illegal => return Ok(Judgement::Settled(ILLEGAL)),
            Status::Over(result) => return Ok(Judgement::Settled(cell(result))),
            Status::Fails => return Ok(Judgement::Blocked(Obstacle::Unsuited)),
        }
        let options = &mut self.options;
        options.clear();
        self.moves.for_each(lane, &mut self.ticker, &mut |batch| options.add(batch))?;
        Ok(options.judgement(self.game.stuck))
    }
}

impl Options {
    /// A short cut for [`Dense::judge`] where each line is one move, and all contents fit a set
    /// in a register. Returns how many of the slots it settled before one that has to wait.
    fn settle_simple(
        &mut self,
        slots: &[usize],
        statuses: &[i64; LANES],
        targets: &[&[i64; LANES]],
        stuck: Outcome,
    ) -> usize {
        let by_outcomes: [u32; 8] = std::array::from_fn(|set| {
            cell(best_outcome(|result| set >> cell(result) & 1 == 1).unwrap_or(stuck))
        });
        self.make_room(VALUE + targets.len().max(2) as u32);
        for (lane, (&slot, &status)) in slots.iter().zip(statuses).enumerate() {
            let content = |column: &&[i64; LANES]| self.slots[column[lane] as usize];
            let set = targets.iter().fold(0_u64, |set, column| set | 1 << content(column));
            let value = match Status::numbered(status) {
                Status::Open if set & ((1 << NOT_LEGAL) - 1) != 0 => return lane,
                Status::Open if self.grundy => (set >> VALUE).trailing_ones(),
                Status::Open => by_outcomes[(set >> VALUE) as usize % 8],
                Status::Illegal => ILLEGAL,
                Status::Over(result) => cell(result),
                Status::Fails => return lane,
            };
            self.slots[slot] = value.wrapping_add(VALUE);
        }
        slots.len()
    }

    #[inline(always)]
    fn clear(&mut self) {
        if self.stamp == Stamp::MAX {
            self.reached.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, value: u32) {
        let content = value.wrapping_add(VALUE);
        self.slots[slot] = content;
        self.make_room(content);
    }

    #[inline(always)]
    fn make_room(&mut self, content: u32) {
        if content as usize >= self.reached.len() {
            let values = ((content - VALUE) as usize + 1).next_power_of_two();
            self.reached.resize(VALUE as usize + values, 0);
        }
    }

    #[inline(always)]
    fn reaches(&self, result: Outcome) -> bool {
        self.reached[(VALUE + cell(result)) as usize] == self.stamp
    }

    /// Notes a batch of moves, and tells whether the rest matter.
    #[inline(always)]
    fn add(&mut self, batch: &Batch<'_>) -> bool {
        let (slots, reached, first) = (&self.slots[..], &mut self.reached[..], batch.column(0));
        let content = |&slot: &i64| slots[slot as usize];
        let stamp = self.stamp;
        let mut mark = |content: usize| reached[content] = stamp;
        match batch.kind {
            Kind::Parts { count: 1, again: false } => {
                scatter(first, |at| content(at) as usize, mark)
            }
            Kind::Parts { count: 1, again: true } => {
                first.iter().for_each(|slot| mark(for_opponent(content(slot)) as usize));
            }
            Kind::Parts { count: 2, .. } => {
                let pairs = first.iter().zip(batch.column(1));
                pairs.for_each(|(a, b)| mark(sum(content(a), content(b)) as usize));
            }
            Kind::Parts { count, .. } => (0..first.len()).for_each(|lane| {
                let parts = (0..count).map(|part| content(&batch.column(part)[lane]));
                mark(parts.fold(VALUE, sum) as usize);
            }),
            _ if !first.contains(&1) => {}
            Kind::Vanish => mark(VALUE as usize),
            Kind::End(result) => mark((VALUE + cell(result.opposite())) as usize),
            Kind::Fail => self.failed = true,
        }
        !(self.hasty && self.reaches(Outcome::Lose))
    }

    #[inline(always)]
    fn judgement(&self, stuck: Outcome) -> Judgement {
        let marked = |mark: u32| self.reached[mark as usize] == self.stamp;
        if self.hasty && self.reaches(Outcome::Lose) {
            Judgement::Settled(cell(Outcome::Win))
        } else if self.failed || marked(WAITING) {
            Judgement::Blocked(Obstacle::Unsuited)
        } else if marked(BEYOND) {
            Judgement::Blocked(Obstacle::TooSmall)
        } else if marked(UNKNOWN) {
            Judgement::Waits
        } else if self.grundy {
            Judgement::Settled(
                first_unstamped(&self.reached, VALUE as usize, self.stamp) as u32 - VALUE,
            )
        } else {
            Judgement::Settled(cell(best_outcome(|result| self.reaches(result)).unwrap_or(stuck)))
        }
    }
}

/// The mover's outcome, given which the opponent can be left with. `None` if there is no move.
#[inline(always)]
fn best_outcome(reaches: impl Fn(Outcome) -> bool) -> Option<Outcome> {
    let mut worst_first = [Outcome::Lose, Outcome::Draw, Outcome::Win].into_iter();
    worst_first.find(|&result| reaches(result)).map(Outcome::opposite)
}

/// What a slot of a table of outcomes would hold if the other player were to move there.
fn for_opponent(content: u32) -> u32 {
    if content < VALUE { content } else { VALUE + cell(outcome(content - VALUE).opposite()) }
}

/// The content for two parts together. An unknown part comes first, as it may yet prove illegal.
#[inline(always)]
fn sum(a: u32, b: u32) -> u32 {
    match a.min(b) {
        VALUE.. => ((a - VALUE) ^ (b - VALUE)) + VALUE,
        _ if a == NOT_LEGAL || b == NOT_LEGAL => NOT_LEGAL,
        mark => mark,
    }
}
