//! The mover's lead in points over a box of positions, in one array.
//!
//! The targets and points of each move are worked out for a column of positions at a time. Only the
//! choice among them goes position by position, as a position may lead to the one before it.

use std::ops::RangeInclusive;

use super::columns::{Columns, LANES};
use super::reach::{self, Side};
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Effect, Game, Line, Status, Term};
use crate::rules::{CompareOp, Rules, Value};

/// A slot holds a lead plus [`BIAS`], or one of these marks. This one is 0, so that pages with only
/// illegal positions are never touched.
const ILLEGAL: i64 = 0;
/// The rules fail here, or a move leads out of the box or the order, or to such a position.
const UNKNOWN: i64 = 1;
const BIAS: i64 = 1 << 62;

/// The first slots stand for no move, a move with an unknown result, and a move that ends the game.
const RESERVED: [i64; 3] = [ILLEGAL, UNKNOWN, BIAS];
const NO_MOVE: i64 = 0;
const BAD_MOVE: i64 = 1;
const LAST_MOVE: i64 = 2;

/// The moves from a column of positions take 4 kB each.
const MOST_MOVES: usize = 1 << 13;
/// The time for one move from one position, as measured on the game of taking either end of a row.
const NANOSECONDS: f64 = 3.0;

pub struct ScorePlan {
    axes: Vec<Term>,
    sides: Vec<Side>,
    status: Columns,
    families: Vec<Family>,
    cells: usize,
}

/// The moves of one line.
struct Family {
    /// Gives the slot of the target, and the points.
    columns: Columns,
    /// What the line's loop variable can be. A line without a loop has one value.
    values: RangeInclusive<i64>,
    keeps_turn: bool,
}

/// One move from each position of a column.
#[derive(Clone)]
struct Moves {
    slots: [i64; LANES],
    points: [i64; LANES],
    keeps_turn: bool,
}

pub struct ScoreTable {
    sides: Vec<Side>,
    slots: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Illegal,
    Unknown,
    Lead(i64),
}

impl ScorePlan {
    /// For what can be reached from `start`, which in a partisan game ends with the mover.
    pub fn new(rules: &Rules, setting: &[Value], start: &[i64], budget: &Budget) -> Option<Self> {
        let (mut game, sides) = reach::enclose(rules, setting, start, budget)?;
        let cells = sides.iter().try_fold(1_usize, |cells, side| cells.checked_mul(side.length))?;
        // Play passes through a position at most once, which bounds every lead.
        let spare_bits = 60_usize.checked_sub(cells.ilog2() as usize + 1)?;
        let families = std::mem::take(&mut game.lines)
            .iter()
            .map(|line| Family::new(&mut game, line, &sides, spare_bits))
            .collect::<Option<Vec<_>>>()?;
        let status = columns(&game, &[game.status], &[])?;
        let plan = Self { axes: game.axes, sides, status, families, cells };
        (plan.moves() <= MOST_MOVES).then_some(plan)
    }

    fn moves(&self) -> usize {
        let counts = self.families.iter().map(|family| family.values.size_hint().0);
        counts.fold(0, usize::saturating_add)
    }

    /// In nanoseconds.
    pub fn cost(&self) -> f64 {
        self.cells as f64 * self.moves().max(1) as f64 * NANOSECONDS
    }

    pub fn fill(mut self, budget: &Budget) -> Result<ScoreTable> {
        budget.fits_items::<i64>(self.cells)?;
        let mut slots = vec![ILLEGAL; RESERVED.len() + self.cells];
        slots[..RESERVED.len()].copy_from_slice(&RESERVED);
        let blank = Moves { slots: [NO_MOVE; LANES], points: [0; LANES], keeps_turn: false };
        let mut moves = vec![blank; self.moves()];
        let mut ticker = budget.ticker();
        let mut runs = Vec::new();
        for first in (0..self.cells).step_by(LANES) {
            let lanes = LANES.min(self.cells - first);
            ticker.spend(16 * (1 + moves.len()))?;
            self.runs(first, lanes, &mut runs);
            load(&mut self.status, &self.axes, &self.sides, &runs, 0);
            self.status.run(lanes);
            let status = |lane| Status::numbered(self.status.output(0)[lane]);
            if (0..lanes).all(|lane| status(lane) == Status::Illegal) {
                continue;
            }
            let mut unfilled = moves.iter_mut();
            for family in &mut self.families {
                for (value, moves) in family.values.clone().zip(&mut unfilled) {
                    load(&mut family.columns, &self.axes, &self.sides, &runs, value);
                    family.columns.run(lanes);
                    moves.slots = *family.columns.output(0);
                    moves.points = *family.columns.output(1);
                    moves.keeps_turn = family.keeps_turn;
                }
            }
            for lane in 0..lanes {
                slots[RESERVED.len() + first + lane] = match status(lane) {
                    Status::Open => best(&slots, &moves, lane),
                    Status::Illegal => continue,
                    Status::Over(_) => BIAS,
                    Status::Fails => UNKNOWN,
                };
            }
        }
        Ok(ScoreTable { sides: self.sides, slots })
    }

    /// Cuts a column into pieces of rows. Each is its length, and then its first position.
    fn runs(&self, first: usize, lanes: usize, runs: &mut Vec<i64>) {
        runs.clear();
        let row = self.sides[self.sides.len() - 1].length;
        let mut cell = first;
        while cell < first + lanes {
            let length = (row - cell % row).min(first + lanes - cell);
            runs.push(length as i64);
            let position = runs.len();
            runs.resize(position + self.sides.len(), 0);
            let mut rest = cell;
            for side in self.sides.iter().rev() {
                runs[position + side.axis] = side.first + side.step * (rest % side.length) as i64;
                rest /= side.length;
            }
            cell += length;
        }
    }
}

/// An input that is no axis is the loop variable, and gets `value`.
fn load(columns: &mut Columns, axes: &[Term], sides: &[Side], runs: &[i64], value: i64) {
    let row = sides[sides.len() - 1];
    let mut lane = 0;
    for run in runs.chunks_exact(1 + axes.len()) {
        let lanes = lane..lane + run[0] as usize;
        lane = lanes.end;
        super::vector::vectorised(
            #[inline(always)]
            || {
                columns.load(lanes, |term| match axes.iter().position(|&axis| axis == term) {
                    Some(axis) => (run[1 + axis], if axis == row.axis { row.step } else { 0 }),
                    None => (value, 0),
                });
            },
        );
    }
}

#[inline(always)]
fn best(slots: &[i64], moves: &[Moves], lane: usize) -> i64 {
    let (mut best, mut is_unknown) = (ILLEGAL, false);
    for each in moves {
        let slot = slots[each.slots[lane] as usize];
        let after = if each.keeps_turn { slot } else { BIAS.wrapping_add(BIAS - slot) };
        if slot > UNKNOWN {
            best = best.max(after + each.points[lane]);
        }
        is_unknown |= slot == UNKNOWN;
    }
    match best {
        _ if is_unknown => UNKNOWN,
        ILLEGAL => BIAS,
        best => best,
    }
}

fn columns(game: &Game, outputs: &[Term], loops: &[Term]) -> Option<Columns> {
    let is_input = |term| game.axes.contains(&term) || loops.contains(&term);
    let needed = game.terms.needed_above(outputs.iter().copied(), is_input);
    game.terms.fit_words(&needed).then(|| Columns::new(&game.terms, outputs, is_input))
}

impl Family {
    fn new(game: &mut Game, line: &Line, sides: &[Side], spare_bits: usize) -> Option<Self> {
        let [no_move, bad_move] = [NO_MOVE, BAD_MOVE].map(|slot| game.terms.constant(slot));
        let (mut guard, mut values) = (line.guard, 0..=0);
        match line.loops[..] {
            [] => {}
            [variable] => {
                let ends = game.terms[variable].operands();
                let is_within = game.terms.within(variable, ends[0], ends[1]);
                guard = game.terms.and(is_within, guard);
                values = game.terms.range(variable).words().map(|(low, high)| low..=high)?;
            }
            _ => return None,
        }
        let (slot, keeps_turn) = match &line.effect {
            Effect::Go { to, again } => (target(game, sides, to), *again),
            Effect::End(_) => (game.terms.constant(LAST_MOVE), false),
            Effect::Fail => (bad_move, false),
            Effect::Split(_) => return None,
        };
        let terms = &mut game.terms;
        let slot = terms.choose(guard, slot, no_move);
        let slot = if line.score.fails == Term::FALSE {
            slot
        } else {
            let is_move = terms.compare(CompareOp::Ne, slot, no_move);
            let fails = terms.and(is_move, line.score.fails);
            terms.choose(fails, bad_move, slot)
        };
        (terms.range(line.score.points).words().is_some()
            && terms.range(line.score.points).bits() <= spare_bits)
            .then_some(())?;
        let columns = columns(game, &[slot, line.score.points], &line.loops)?;
        Some(Self { columns, values, keeps_turn })
    }
}

/// The slot of a move's target.
fn target(game: &mut Game, sides: &[Side], to: &[Term]) -> Term {
    let Game { terms, axes, bounds, .. } = game;
    let (mut is_legal, mut is_inside) = (Term::TRUE, Term::TRUE);
    let (mut there, mut here) = (Term::ZERO, Term::ZERO);
    for side in sides {
        let (to, range) = (to[side.axis], &bounds[side.axis]);
        for (op, bound) in [(CompareOp::Ge, range.low()), (CompareOp::Le, range.high())] {
            if let Some(bound) = bound {
                let bound = terms.constant(bound.clone());
                let holds = terms.compare(op, to, bound);
                is_legal = terms.and(is_legal, holds);
            }
        }
        let last = side.first + side.step * (side.length as i64 - 1);
        let [low, high] = [side.first.min(last), side.first.max(last)].map(|n| terms.constant(n));
        let holds = terms.within(to, low, high);
        is_inside = terms.and(is_inside, holds);
        let (origin, length) = (-side.first * side.step, side.length as i64);
        there = terms.combine(origin, [(there, length), (to, side.step)]);
        here = terms.combine(origin, [(here, length), (axes[side.axis], side.step)]);
    }
    let back = terms.minus(here, there);
    let is_earlier = terms.compare(CompareOp::Gt, back, Term::ZERO);
    let is_known = terms.and(is_inside, is_earlier);
    let [no_move, bad_move] = [NO_MOVE, BAD_MOVE].map(|slot| terms.constant(slot));
    let slot = terms.offset(there, RESERVED.len());
    let slot = terms.choose(is_known, slot, bad_move);
    terms.choose(is_legal, slot, no_move)
}

impl ScoreTable {
    pub fn positions(&self) -> usize {
        self.slots.len() - RESERVED.len()
    }

    pub fn get(&self, position: &[i64]) -> Entry {
        let cell = self
            .sides
            .iter()
            .try_fold(0, |cell, side| Some(cell * side.length + side.place(position[side.axis])?));
        match cell.map_or(UNKNOWN, |cell| self.slots[RESERVED.len() + cell]) {
            ILLEGAL => Entry::Illegal,
            UNKNOWN => Entry::Unknown,
            slot => Entry::Lead(slot - BIAS),
        }
    }
}
