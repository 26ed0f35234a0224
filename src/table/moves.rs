//! Lists any game's moves as slots of a dense table, with the columnar evaluator.
//!
//! What depends on the position alone is computed for a column of positions. Then, for one of
//! them at a time, each loop is run through in columns of its own.

use super::columns::{Columns, LANES};
use super::grid::Grid;
use crate::budget::Ticker;
use crate::error::Result;
use crate::rules::Outcome;
use crate::shape::{Effect, Game, Line, Node, Term, Terms};

/// The slot of every target that is illegal, or whose guard fails.
pub const NO_MOVE: usize = 0;
/// The slot of every target that may be legal, but is outside the table.
pub const OUTSIDE: usize = 1;
/// The slot of the table's first cell.
pub const FIRST: usize = 2;
/// The most terms for one game, each of which takes a column.
const MOST_TERMS: usize = 20_000;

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
    lanes: std::ops::Range<usize>,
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
    /// The lines without loops, each with its first output.
    plain: Vec<(Kind, usize)>,
    looping: Vec<(Kind, Vec<Stage>)>,
    /// The terms of the position that loops use, and the first of their outputs.
    shared: (Vec<Term>, usize),
    /// The present value of each term that a loop takes from outside, by the term's index.
    scalars: Vec<i64>,
    /// Rough nanoseconds for each position.
    pub cost: f64,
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
        let finite = needed.iter().all(|&term| terms.range(term).ends().is_some());
        (finite && !terms.overflowed() && needed.len() <= MOST_TERMS).then_some(())?;

        let (mut outputs, mut shared) = (vec![game.status], Vec::new());
        let (mut plain, mut looping, mut cost) = (Vec::new(), Vec::new(), 8.0);
        for (line, (kind, roots)) in game.lines.iter().zip(lines) {
            if line.loops.is_empty() {
                plain.push((kind, outputs.len()));
                outputs.extend(roots);
                cost += 4.0;
            } else {
                let stages = stages(&terms, &line.loops, roots, &mut shared)?;
                cost += loop_cost(&terms, &stages);
                looping.push((kind, stages));
            }
        }
        shared.sort_unstable();
        shared.dedup();
        let first_shared = outputs.len();
        outputs.extend(&shared);
        let positions = Columns::new(&terms, &outputs, |term| matches!(terms[term], Node::Axis(_)));
        cost += 0.5 * positions.passes() as f64;
        let (shared, scalars) = ((shared, first_shared), vec![0; terms.count()]);
        Some(Self { positions, plain, looping, shared, scalars, cost })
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
        for (term, output) in self.shared.0.iter().zip(self.shared.1..) {
            self.scalars[term.index()] = self.positions.output(output)[lane];
        }
        for (kind, stages) in &mut self.looping {
            if !run_loops(*kind, stages, &mut self.scalars, ticker, visit)? {
                break;
            }
        }
        Ok(())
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
        let (mut possible, mut inside, mut index) = (vec![line.guard], Vec::new(), Term::FALSE);
        for (((&at, bound), range), &side) in
            part.iter().zip(&game.bounds).zip(grid.ranges()).zip(&grid.sides)
        {
            let [low, high] = [range.low, range.high].map(|end| terms.constant(end as i64));
            let (above, below) = (terms.at_most(low, at), terms.at_most(at, high));
            if range.low == bound.low { &mut possible } else { &mut inside }.push(above);
            if range.high == bound.high { &mut possible } else { &mut inside }.push(below);
            for (end, sign) in [(bound.low, 1), (bound.high, -1)] {
                if let Ok(end) = i64::try_from(end) {
                    let gap = terms.combine(-sign * end, &[(at, sign)]);
                    possible.push(terms.at_most(Term::FALSE, gap));
                }
            }
            index = terms.combine(0, &[(index, side as i64), (at, 1), (low, -1)]);
        }
        possible.sort_unstable();
        possible.dedup();
        let [no_move, outside] = [NO_MOVE, OUTSIDE].map(|slot| terms.constant(slot as i64));
        let (possible, inside) = (terms.all(&possible), terms.all(&inside));
        let slot = terms.combine(FIRST as i64, &[(index, 1)]);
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
        let length = terms.range(stage.variable).count() as f64 / if fixed { 1.0 } else { 2.0 };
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
        stage.columns.load(lanes, |term| match term == variable {
            true => (first, 1),
            false => (scalars[term.index()], 0),
        });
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
