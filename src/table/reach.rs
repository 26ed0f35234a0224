//! A box around the positions that play can reach from a start, and an order in which to fill it.
//!
//! Both are only proposals. Whoever fills the box marks each position with a move that leaves it,
//! or that goes against the order, so a poor proposal costs time and never gives a wrong value.

use crate::budget::Budget;
use crate::exact::{Int, Interval};
use crate::ir::{Game, Line, Node, Term, Terms};
use crate::rules::{Rules, Value};

/// How often the box is narrowed to the targets of the moves from within it.
const ROUNDS: usize = 4;

/// An axis of the box, which is filled from `first` on, by steps of 1 or -1.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub axis: usize,
    pub first: i64,
    pub step: i64,
    pub length: usize,
}

impl Side {
    /// How many steps from the first coordinate this one is, if it is in the box.
    pub fn place(&self, coordinate: i64) -> Option<usize> {
        usize::try_from((coordinate - self.first) * self.step).ok().filter(|&at| at < self.length)
    }
}

/// The game on the box, and the box's sides with the one that changes slowest first.
pub fn enclose(
    rules: &Rules,
    setting: &[Value],
    start: &[i64],
    budget: &Budget,
) -> Option<(Game, Vec<Side>)> {
    let mut extent = Game::scored_bounds(rules, setting, budget)?;
    let mut game = Game::within(rules, setting, &extent, budget)?;
    for _ in 0..ROUNDS {
        let narrower = narrowed(&mut game, &extent, start)?;
        if narrower == extent {
            break;
        }
        extent = narrower;
        game = Game::within(rules, setting, &extent, budget)?;
    }
    let sides = order(&mut game, &extent)?;
    Some((game, sides))
}

/// For each move that goes on, the ranges of what `measure` makes of each axis and its target.
fn survey(game: &mut Game, measure: impl Fn(&mut Terms, Term, Term) -> Term) -> Vec<Vec<Interval>> {
    let Game { terms, axes, status, lines, .. } = game;
    let unconditional = terms.mark();
    // The status is a chain of tests, and an open position passes none of them.
    let mut rest = *status;
    while let Node::If(test, _, otherwise) = terms[rest] {
        terms.assume(test, false);
        rest = otherwise;
    }
    let of_line = |line: &Line| {
        let to = line.effect.parts().first()?;
        let mark = terms.assume(line.guard, true);
        let measured = Vec::from_iter(axes.iter().zip(to).map(|(&a, &b)| measure(terms, a, b)));
        for term in terms.needed_by(measured.iter().copied()) {
            terms.refresh(term);
        }
        let ranges = measured.iter().map(|&term| terms.range(term).clone()).collect();
        terms.retract(mark);
        Some(ranges)
    };
    let ranges = lines.iter().filter_map(of_line).collect();
    terms.retract(unconditional);
    ranges
}

fn changes(game: &mut Game) -> Vec<Vec<Interval>> {
    survey(game, |terms, axis, target| terms.minus(target, axis))
}

/// 1 if no move raises the coordinate, so that small ones are filled first, and -1 if none lowers it.
fn direction(changes: &[Vec<Interval>], axis: usize) -> Option<i64> {
    let all_fall = changes.iter().all(|change| change[axis].negated().is_natural());
    let all_rise = changes.iter().all(|change| change[axis].is_natural());
    all_fall.then_some(1).or(all_rise.then_some(-1))
}

fn narrowed(game: &mut Game, extent: &[Interval], start: &[i64]) -> Option<Vec<Interval>> {
    let changes = changes(game);
    let targets = survey(game, |_, _, target| target);
    let side = |(axis, range): (usize, &Interval)| {
        let start = Interval::point(start[axis]);
        let reached = targets.iter().fold(start.clone(), |hull, to| hull.hull(&to[axis]));
        let ahead = match direction(&changes, axis) {
            Some(1) => start.downwards(),
            Some(_) => start.upwards(),
            None => Interval::ALL,
        };
        range.meet(&reached)?.meet(&ahead)
    };
    extent.iter().enumerate().map(side).collect()
}

/// Orders the axes by picking, again and again, the shortest along which all moves go one way. A move
/// that is sure to change an earlier axis no longer counts. Long rows come last, as they fill faster.
fn order(game: &mut Game, extent: &[Interval]) -> Option<Vec<Side>> {
    let mut changes = changes(game);
    let mut waiting = Vec::from_iter(0..extent.len());
    waiting.sort_by_key(|&axis| extent[axis].count());
    let mut sides = Vec::new();
    while !waiting.is_empty() {
        let mut directed = waiting.iter().map(|&axis| direction(&changes, axis)).enumerate();
        let (at, step) = directed.find_map(|(at, step)| Some((at, step?)))?;
        let axis = waiting.remove(at);
        changes.retain(|change| change[axis].contains(&Int::ZERO));
        let (low, high) = extent[axis].words().filter(|_| extent[axis].bits() <= 60)?;
        let first = if step == 1 { low } else { high };
        sides.push(Side { axis, first, step, length: extent[axis].count()? });
    }
    Some(sides)
}
