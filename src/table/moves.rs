//! Lists any game's moves as slots of a dense table, with the columnar evaluator.
//!
//! What depends on the position alone is computed for a column of positions. Then, for one of
//! them at a time, each loop is run through in columns of its own.

use std::ops::Range;

use super::columns::{Columns, LANES};
use super::grid::Grid;
use super::vector::vectorised;
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::Int;
use crate::ir::{Effect, Game, Line, Node, Term, Terms};
use crate::rules::{CompareOp, Outcome};

/// The slot of every target that is illegal, or whose guard fails.
pub const NO_MOVE: usize = 0;
/// The slot of every target that may be legal, but is outside the table.
pub const OUTSIDE: usize = 1;
/// The slot of the table's first cell.
pub const FIRST: usize = 2;
/// The most terms for one game, each of which takes a column.
const MOST_TERMS: usize = 20_000;

/// The longest loop that shares its columns with those of other positions.
const SHORT_LOOP: i64 = 64;

/// What a line's columns hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The slots of this many parts, at least one.
    Parts { count: usize, again: bool },
    /// A guard, under which the move leaves nothing.
    Vanish,
    /// A guard, under which the move ends the game with this result for the mover.
    End(Outcome),
    /// A guard, under which listing the moves is an error.
    Fail,
}

/// The moves of one line for some bindings of its loops.
pub struct Batch<'a> {
    pub kind: Kind,
    columns: &'a Columns,
    first_output: usize,
    lanes: Range<usize>,
}

impl Batch<'_> {
    #[inline(always)]
    pub fn column(&self, part: usize) -> &[i64] {
        &self.columns.output(self.first_output + part)[self.lanes.clone()]
    }
}

pub struct Moves {
    /// Its outputs are the status, the columns of the plain lines, and then `shared`.
    pub positions: Columns,
    /// How many of its lanes hold positions.
    lanes: usize,
    /// The lines without loops, each with its first output.
    plain: Vec<(Kind, usize)>,
    looping: Vec<Looping>,
    /// The terms of the position that loops use.
    shared: Vec<Term>,
    /// The output of `positions` for each of them, by the term's index.
    outputs: Vec<usize>,
    /// The present value of each term that a loop takes from outside, by the term's index.
    scalars: Vec<i64>,
    /// Rough nanoseconds for each position.
    pub cost: f64,
}

/// A line with loops.
struct Looping {
    kind: Kind,
    stages: Vec<Stage>,
    /// A single short loop is run for several positions at once. This is the first one's lane,
    /// and where in the loop's columns each begins and the last ends.
    packed: (usize, Vec<usize>),
}

/// One loop of a line.
struct Stage {
    variable: Term,
    ends: [Term; 2],
    /// Its outputs are `shared` or, in the innermost loop, the line's columns.
    columns: Columns,
    shared: Vec<Term>,
}

impl Moves {
    /// `None` if a term's range does not rule out overflow.
    pub fn new(game: &Game, grid: &Grid) -> Option<Self> {
        let mut terms = game.terms.clone();
        let lines: Vec<_> =
            game.lines.iter().map(|line| slots(line, game, grid, &mut terms)).collect();
        let loops = game.lines.iter().flat_map(|line| &line.loops);
        let roots = lines.iter().flat_map(|(_, roots)| roots).chain(loops).chain([&game.status]);
        let needed = terms.needed_by(roots.copied());
        (terms.fit_words(&needed) && needed.len() <= MOST_TERMS).then_some(())?;

        let mut outputs = vec![game.status];
        let mut shared = Vec::new();
        let (mut plain, mut looping) = (Vec::new(), Vec::new());
        let mut cost = 8.0;
        for (line, (kind, roots)) in game.lines.iter().zip(lines) {
            if line.loops.is_empty() {
                plain.push((kind, outputs.len()));
                outputs.extend(roots);
                cost += 4.0;
            } else {
                let stages = stages(&terms, &line.loops, roots, &mut shared)?;
                cost += loop_cost(&terms, &stages);
                looping.push(Looping { kind, stages, packed: (0, Vec::new()) });
            }
        }
        shared.sort_unstable();
        shared.dedup();
        let mut places = vec![0; terms.count()];
        for &term in &shared {
            places[term.index()] = outputs.len();
            outputs.push(term);
        }
        let positions =
            Columns::new(&terms, &outputs, |term| matches!(terms[term], Node::Input(_)));
        cost += 0.5 * positions.passes() as f64;
        let scalars = vec![0; terms.count()];
        Some(Self { positions, lanes: 0, plain, looping, shared, outputs: places, scalars, cost })
    }

    /// Computes what depends on the position alone, once that many positions are loaded.
    pub fn run(&mut self, lanes: usize) {
        self.positions.run(lanes);
        self.lanes = lanes;
        self.looping.iter_mut().for_each(|line| line.packed.1.clear());
    }

    /// A column of targets for each line, if all lines are single moves that pass the turn.
    pub fn simple_targets(&self) -> Option<Vec<&[i64; LANES]>> {
        let targets = self.plain.iter().map(|&(kind, output)| {
            (kind == Kind::Parts { count: 1, again: false }).then(|| self.positions.output(output))
        });
        self.looping.is_empty().then(|| targets.collect())?
    }

    /// Shows `visit` the moves of the position in `lane`, until it returns false.
    #[inline(always)]
    pub fn for_each(
        &mut self,
        lane: usize,
        ticker: &mut Ticker,
        visit: &mut impl FnMut(&Batch<'_>) -> bool,
    ) -> Result<()> {
        for &(kind, first_output) in &self.plain {
            if !visit(&Batch {
                kind,
                columns: &self.positions,
                first_output,
                lanes: lane..lane + 1,
            }) {
                return Ok(());
            }
        }
        let of_position =
            |term: Term, lane: usize| self.positions.output(self.outputs[term.index()])[lane];
        for line in &mut self.looping {
            let go_on = match line.packed_lanes(lane..self.lanes, of_position) {
                Some(lanes) if lanes.is_empty() => true,
                Some(lanes) => {
                    let columns = &line.stages[0].columns;
                    visit(&Batch { kind: line.kind, columns, first_output: 0, lanes })
                }
                None => {
                    for &term in &self.shared {
                        self.scalars[term.index()] = of_position(term, lane);
                    }
                    run_loops(line.kind, &mut line.stages, &mut self.scalars, ticker, visit)?
                }
            };
            if !go_on {
                break;
            }
        }
        Ok(())
    }
}

impl Looping {
    /// Where the moves of the first of the `positions` are in the loop's columns, if it is short.
    #[inline(always)]
    fn packed_lanes(
        &mut self,
        positions: Range<usize>,
        of_position: impl Fn(Term, usize) -> i64,
    ) -> Option<Range<usize>> {
        let ([stage], (first, starts)) = (&mut self.stages[..], &mut self.packed) else {
            return None;
        };
        if starts.len() < 2 || !(*first..*first + starts.len() - 1).contains(&positions.start) {
            *first = positions.start;
            starts.clear();
            starts.push(0);
            let (mut used, variable) = (0, stage.variable);
            for position in positions.clone() {
                let [low, high] = stage.ends.map(|end| of_position(end, position));
                let length = (high - low + 1).max(0);
                if length > SHORT_LOOP || used + length as usize > LANES {
                    break;
                }
                stage.columns.load(used..used + length as usize, |term| match term == variable {
                    true => (low, 1),
                    false => (of_position(term, position), 0),
                });
                used += length as usize;
                starts.push(used);
            }
            (starts.len() > 1).then(|| stage.columns.run(used))?;
        }
        let at = positions.start - *first;
        Some(starts[at]..starts[at + 1])
    }
}

/// The terms of a line's columns.
fn slots(line: &Line, game: &Game, grid: &Grid, terms: &mut Terms) -> (Kind, Vec<Term>) {
    let kind = match &line.effect {
        Effect::Go { again, .. } => Kind::Parts { count: 1, again: *again },
        Effect::Split(parts) if parts.is_empty() => return (Kind::Vanish, vec![line.guard]),
        Effect::Split(parts) => Kind::Parts { count: parts.len(), again: false },
        Effect::End(outcome) => return (Kind::End(*outcome), vec![line.guard]),
        Effect::Fail => return (Kind::Fail, vec![line.guard]),
    };
    let slot = |part: &Vec<Term>| {
        let mut possible = vec![line.guard];
        let mut inside = Vec::new();
        let mut index = Term::ZERO;
        for (axis, (&at, range)) in part.iter().zip(grid.ranges()).enumerate() {
            let bound = &game.bounds[axis];
            let sides = [
                (CompareOp::Ge, bound.low(), range.low()),
                (CompareOp::Le, bound.high(), range.high()),
            ];
            for (op, bound, end) in sides {
                let mut test = |end: &Int| {
                    let end = terms.constant(end.clone());
                    terms.compare(op, at, end)
                };
                possible.extend(bound.map(&mut test));
                inside.extend(end.filter(|_| end != bound).map(test));
            }
            index = terms.combine(-grid.corner[axis], [(index, grid.sides[axis]), (at, 1)]);
        }
        possible.sort_unstable();
        possible.dedup();
        let [no_move, outside] = [NO_MOVE, OUTSIDE].map(|slot| terms.constant(slot));
        let (possible, inside) = (terms.all(possible), terms.all(inside));
        let slot = terms.offset(index, FIRST);
        let slot = terms.choose(inside, slot, outside);
        terms.choose(possible, slot, no_move)
    };
    (kind, line.effect.parts().iter().map(slot).collect())
}

/// Gives each term to the outermost loop that can compute it. Those that need none go to `shared`.
fn stages(
    terms: &Terms,
    loops: &[Term],
    roots: Vec<Term>,
    shared: &mut Vec<Term>,
) -> Option<Vec<Stage>> {
    let mut depths = rustc_hash::FxHashMap::<Term, usize>::default();
    for term in terms.needed_by(roots.iter().chain(loops).copied()) {
        let depth = match terms[term] {
            Node::Loop { .. } => 1 + loops.iter().position(|&variable| variable == term)?,
            _ if terms.value(term).is_some() => 0,
            ref node => node.operands().iter().map(|operand| depths[operand]).max().unwrap_or(0),
        };
        depths.insert(term, depth);
    }
    let (mut stages, mut wanted, mut roots) = (Vec::new(), Vec::new(), Some(roots));
    for (outer, &variable) in loops.iter().enumerate().rev() {
        let Node::Loop { low, high, .. } = terms[variable] else { return None };
        let own: Vec<Term> = wanted.extract_if(.., |term| depths[term] > outer).collect();
        let outputs = roots.take().unwrap_or_else(|| own.clone());
        let columns =
            Columns::new(terms, &outputs, |term| term == variable || depths[&term] <= outer);
        wanted.extend(columns.inputs().filter(|&term| term != variable).chain([low, high]));
        stages.insert(0, Stage { variable, ends: [low, high], columns, shared: own });
    }
    shared.extend(wanted);
    Some(stages)
}

/// Takes a loop whose ends vary to be half as long as it can be.
fn loop_cost(terms: &Terms, stages: &[Stage]) -> f64 {
    stages.iter().rev().fold(1.0, |inner, stage| {
        let fixed = stage.ends.iter().all(|&end| terms.value(end).is_some());
        let length = terms.range(stage.variable).count().unwrap_or(usize::MAX) as f64
            / if fixed { 1.0 } else { 2.0 };
        let passes = stage.columns.passes() as f64;
        8.0 * passes + length * (inner + 0.3 * passes)
    })
}

/// False if `visit` asked to stop.
fn run_loops(
    kind: Kind,
    stages: &mut [Stage],
    scalars: &mut [i64],
    ticker: &mut Ticker,
    visit: &mut impl FnMut(&Batch<'_>) -> bool,
) -> Result<bool> {
    let Some((stage, inner)) = stages.split_first_mut() else { return Ok(true) };
    let [low, high] = stage.ends.map(|end| scalars[end.index()]);
    for first in (low..=high).step_by(LANES) {
        let (lanes, variable) = ((high - first).min(LANES as i64 - 1) as usize + 1, stage.variable);
        ticker.spend(1 + lanes / 8)?;
        let start_and_step =
            |term: Term| if term == variable { (first, 1) } else { (scalars[term.index()], 0) };
        vectorised(
            #[inline(always)]
            || stage.columns.load(0..lanes, start_and_step),
        );
        stage.columns.run(lanes);
        if inner.is_empty() {
            if !visit(&Batch { kind, columns: &stage.columns, first_output: 0, lanes: 0..lanes }) {
                return Ok(false);
            }
            continue;
        }
        for lane in 0..lanes {
            for (output, term) in stage.shared.iter().enumerate() {
                scalars[term.index()] = stage.columns.output(output)[lane];
            }
            if !run_loops(kind, inner, scalars, ticker, visit)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
