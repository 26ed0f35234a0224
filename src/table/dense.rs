//! A whole table for any game on integers whose play always ends.
//!
//! The box is swept in the direction in which most moves lead to earlier cells. A cell with a move
//! to one that is still unknown waits on a stack, so any order of dependence is served.

use super::columns::LANES;
use super::grid::{Grid, advance};
use super::moves::{Batch, FIRST, Kind, Moves, NO_MOVE, OUTSIDE};
use super::vector::{first_false, scatter};
use super::{ILLEGAL, cell, outcome};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::rules::Outcome;
use crate::shape::{Effect, Game, Status};

/// A slot holds one of these marks, or a cell plus `VALUE`. Zeroed memory is all unknown.
const UNKNOWN: u32 = 0;
/// On the path of the cells that wait for each other.
const WAITING: u32 = 1;
const BEYOND: u32 = 2;
const NOT_LEGAL: u32 = ILLEGAL.wrapping_add(VALUE);
const VALUE: u32 = 4;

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
    /// Whether a move leads to each content of a slot. In a table of outcomes, to each as the
    /// opponent would see it. Its length is `VALUE` plus a power of two above all values.
    reached: Vec<bool>,
    /// How much of `reached` may be set.
    used: usize,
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
        let reached = vec![false; VALUE as usize + 4];
        let hasty = hasty && !grundy && !can_fail;
        let options = Options { slots, grundy, hasty, reached, used: 0, failed: false };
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
        let mut coordinates = vec![[0; LANES]; last + 1];
        while more {
            slots.clear();
            while more && slots.len() < LANES {
                for (axis, at) in position.iter_mut().enumerate() {
                    let (offset, side) = (offsets[axis], part.sides[axis]);
                    *at = part.corner[axis]
                        + if descending[axis] { side - 1 - offset } else { offset } as i64;
                }
                let count = (part.width() - offsets[last]).min(LANES - slots.len());
                let (lanes, step) =
                    (slots.len()..slots.len() + count, if descending[last] { -1 } else { 1 });
                for (axis, column) in coordinates.iter_mut().enumerate() {
                    let step = if axis == last { step } else { 0 };
                    column[lanes.clone()]
                        .iter_mut()
                        .zip(0..)
                        .for_each(|(at, k)| *at = position[axis] + step * k);
                }
                let first = FIRST + self.grid.index(&position).expect("a part of the grid");
                slots.extend((0..count as i64).map(|k| (first as i64 + step * k) as usize));
                offsets[last] += count - 1;
                more = advance(&mut offsets, &part.sides);
            }
            if let Some(obstacle) = self.fill_lanes(&slots, &coordinates)? {
                return Ok(Some(obstacle));
            }
            done += slots.len() as u64;
            self.ticker.budget().report(done, part.cells() as u64);
        }
        Ok(None)
    }

    fn fill_lanes(
        &mut self,
        slots: &[usize],
        coordinates: &[[i64; LANES]],
    ) -> Result<Option<Obstacle>> {
        for (&axis, values) in self.game.axes.iter().zip(coordinates) {
            if let Some(column) = self.moves.positions.input(axis) {
                *column = *values;
            }
        }
        self.moves.positions.run(slots.len());
        self.ticker.spend(slots.len())?;
        let mut postponed = Vec::new();
        for (lane, &slot) in slots.iter().enumerate() {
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
            self.moves.positions.load_row(&self.game.axes, &position, 0, 0, 1);
            self.moves.positions.run(1);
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
    #[inline(always)]
    fn clear(&mut self) {
        match self.reached.first_chunk_mut::<8>() {
            Some(first) if self.used <= 8 => *first = [false; 8],
            _ => self.reached[..self.used].fill(false),
        }
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, value: u32) {
        let content = value.wrapping_add(VALUE);
        self.slots[slot] = content;
        if content as usize >= self.used {
            self.used =
                VALUE as usize + (content.saturating_sub(VALUE) as usize + 1).next_power_of_two();
            self.reached.resize(self.used.max(self.reached.len()), false);
        }
    }

    #[inline(always)]
    fn reaches(&self, result: Outcome) -> bool {
        self.reached[(VALUE + cell(result)) as usize]
    }

    /// Notes a batch of moves, and tells whether the rest matter.
    #[inline(always)]
    fn add(&mut self, batch: &Batch<'_>) -> bool {
        let (slots, reached, first) = (&self.slots[..], &mut self.reached[..], batch.column(0));
        let content = |&slot: &i64| slots[slot as usize];
        let mut mark = |content: usize| reached[content] = true;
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
        let marked = |mark: u32| self.reached[mark as usize];
        if self.hasty && self.reaches(Outcome::Lose) {
            Judgement::Settled(cell(Outcome::Win))
        } else if self.failed || marked(WAITING) {
            Judgement::Blocked(Obstacle::Unsuited)
        } else if marked(BEYOND) {
            Judgement::Blocked(Obstacle::TooSmall)
        } else if marked(UNKNOWN) {
            Judgement::Waits
        } else if self.grundy {
            Judgement::Settled(first_false(&self.reached, VALUE as usize) as u32 - VALUE)
        } else {
            let mut worst_first = [Outcome::Lose, Outcome::Draw, Outcome::Win].into_iter();
            let worst = worst_first.find(|&result| self.reaches(result));
            Judgement::Settled(cell(worst.map_or(stuck, Outcome::opposite)))
        }
    }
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
