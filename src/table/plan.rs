//! Runs the kernel for a region, and hands out its values in the form that is wanted.

use std::ops::RangeInclusive;

use super::choice::{Choice, Kernel};
use super::dense::{Dense, Obstacle};
use super::grid::{Grid, advance};
use super::moves::Moves;
use super::run::{Run, Sink};
use super::{Heaps, ILLEGAL, WIN, rays, sieve, steps};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Interval;
use crate::ir::{Game, TakeAndBreak};
use crate::rules::{Quantity, Rules, Value};

/// Gets a run's first position, and its cells.
type VisitRun<'a> = dyn FnMut(&[i64], &[u32]) -> Result<()> + 'a;

/// The longest run of cells that is converted or copied at a time.
const RUN: usize = 4096;
/// How often a box that moves leave is made larger, each side up to fourfold.
const ENLARGEMENTS: usize = 10;

/// How the values of a region will be computed, with Alice to move.
///
/// Each way of asking gives `None` if the kernel meets a cycle or an error in the rules, which is
/// before it has shown anything. The plain search then has the last word.
pub struct Plan<'a> {
    rules: &'a Rules,
    setting: Vec<Value>,
    /// Whether Grundy values are asked for, or else outcomes.
    grundy: bool,
    /// Whether the first winning move may settle a position.
    hasty: bool,
    region: Grid,
    kernel: Kernel,
    cost: f64,
}

/// Neighbouring positions along the last variable.
pub struct Span {
    pub first: Vec<i64>,
    pub length: usize,
}

/// The cells of a region.
pub struct Table {
    grid: Grid,
    cells: Vec<u32>,
}

impl Table {
    /// In row-major order.
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// The cell of a position, if that is in the region.
    pub fn get(&self, position: &[i64]) -> Option<u32> {
        self.grid.index(position).map(|index| self.cells[index])
    }
}

impl<'a> Plan<'a> {
    /// The plan for the parameters of `setting` and a range of each state variable.
    /// `None` if no kernel serves the game or the quantity, or the region has no legal position.
    pub fn new(
        rules: &'a Rules,
        setting: &[Value],
        quantity: Quantity,
        region: &[RangeInclusive<i64>],
        budget: &Budget,
    ) -> Option<Self> {
        let grundy = match quantity {
            Quantity::Grundy if rules.has_grundy() => true,
            Quantity::Outcome => false,
            _ => return None,
        };
        if region.iter().any(RangeInclusive::is_empty) {
            return None;
        }
        let mut asked: Vec<_> =
            region.iter().map(|range| Interval::between(*range.start(), *range.end())).collect();
        let region = Grid::new(&asked)?;
        let bounds = Game::bounds(rules, setting, budget)?;
        asked.resize(bounds.len(), Interval::BOOLEAN);
        let asked: Vec<_> = asked
            .iter()
            .zip(&bounds)
            .map(|(asked, bound)| asked.meet(bound))
            .collect::<Option<_>>()?;
        Grid::new(&asked)?;
        let choice = Choice { rules, setting, budget, grundy, asked, bounds };
        let (kernel, cost) = choice.best()?;
        Some(Self { rules, setting: setting.to_vec(), grundy, hasty: true, region, kernel, cost })
    }

    /// Rough nanoseconds for all the values.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// How many positions the kernel visits, at least.
    pub fn positions(&self) -> usize {
        match &self.kernel {
            Kernel::Heaps(_) => (self.region.corner[0] + self.region.width() as i64) as usize,
            Kernel::Sieve(sweep) | Kernel::Steps(sweep) | Kernel::Rays(sweep) => sweep.grid.cells(),
            Kernel::Dense(part, _) => part.cells(),
        }
    }

    /// Whether a search might get by with far fewer positions than the kernel visits.
    pub fn may_be_wasteful(&self, asked: usize) -> bool {
        !matches!(self.kernel, Kernel::Heaps(_)) && asked < self.positions() / 16
    }

    /// Declines any cycle, even among positions that win without it, so that every move that
    /// keeps a value makes progress.
    #[must_use]
    pub fn without_cycles(self) -> Self {
        Self { hasty: false, ..self }
    }

    /// How the values are found, as an answer words it.
    pub fn method(&self) -> &'static str {
        match self.kernel {
            Kernel::Heaps(_) => "a table of heaps, by the rare-value method",
            Kernel::Sieve(_) => "a sieve of the losing positions",
            Kernel::Steps(_) => "a table of fixed steps",
            Kernel::Rays(_) => "a table of rays",
            Kernel::Dense(..) => "a table of positions",
        }
    }

    pub fn table(&self, budget: &Budget) -> Result<Option<Table>> {
        budget.fits_items::<u32>(self.region.cells())?;
        let mut cells = Vec::new();
        let done = self.stream(budget, &mut |first, run| {
            cells.resize(self.region.index(first).expect("clipped to the region"), ILLEGAL);
            let start = cells.len();
            cells.reserve_exact(self.region.cells() - start);
            cells.resize(start + run.length(), ILLEGAL);
            run.copy_to(&mut cells[start..]);
            Ok(())
        })?;
        Ok(done.map(|()| {
            cells.resize(self.region.cells(), ILLEGAL);
            Table { grid: self.region.clone(), cells }
        }))
    }

    /// How many legal cells have each value.
    pub fn tally(&self, budget: &Budget) -> Result<Option<Vec<u64>>> {
        let mut counts = Vec::new();
        let done = self.stream(budget, &mut |_, run| {
            run.tally(&mut counts);
            Ok(())
        })?;
        Ok(done.map(|()| counts))
    }

    /// Shows `visit` runs of cells along the last variable, each with its first position, in
    /// row-major order. Cells that no run holds are illegal.
    pub fn runs(&self, budget: &Budget, visit: &mut VisitRun<'_>) -> Result<Option<()>> {
        let (mut position, mut cells) = (self.region.corner.clone(), vec![0; RUN]);
        self.stream(budget, &mut |first, run| {
            position.copy_from_slice(first);
            for start in (0..run.length()).step_by(RUN) {
                let cells = &mut cells[..RUN.min(run.length() - start)];
                run.part(start..start + cells.len()).copy_to(cells);
                position[first.len() - 1] = first[first.len() - 1] + start as i64;
                visit(&position, cells)?;
            }
            Ok(())
        })
    }

    /// Shows `visit` the cells of some spans in the region, in pieces: each with its span's number
    /// and its place in that span. Cells that it is not shown are illegal.
    pub fn pick(
        &self,
        spans: &[Span],
        budget: &Budget,
        visit: &mut dyn FnMut(usize, usize, &[u32]),
    ) -> Result<Option<()>> {
        let index = |position: &[i64]| self.region.index(position).expect("within the region");
        let mut order: Vec<_> = spans.iter().map(|span| index(&span.first)).zip(0..).collect();
        order.sort_unstable();
        let (mut waiting, mut cells) = (&order[..], vec![0; RUN]);
        self.stream(budget, &mut |first, run| {
            let (low, high) = (index(first), index(first) + run.length());
            let passed = waiting.iter().take_while(|&&(start, at)| start + spans[at].length <= low);
            waiting = &waiting[passed.count()..];
            for &(start, at) in waiting.iter().take_while(|&&(start, _)| start < high) {
                let end = high.min(start + spans[at].length);
                for from in (start.max(low)..end).step_by(RUN) {
                    let cells = &mut cells[..RUN.min(end - from)];
                    run.part(from - low..from - low + cells.len()).copy_to(cells);
                    visit(at, from - start, cells);
                }
            }
            Ok(())
        })
    }

    /// Shows `visit` the losing positions in row-major order.
    pub fn losses(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(&[i64]) -> Result<()>,
    ) -> Result<Option<()>> {
        let mut position = self.region.corner.clone();
        self.stream(budget, &mut |first, run| {
            run.for_each_loss(|place| {
                position.copy_from_slice(first);
                position[first.len() - 1] += place as i64;
                visit(&position)
            })
        })
    }

    /// Runs the kernel, and shows `sink` what lies in the region.
    fn stream(&self, budget: &Budget, sink: &mut Sink<'_>) -> Result<Option<()>> {
        let Grid { corner, sides } = &self.region;
        let (last, mut position) = (sides.len() - 1, corner.clone());
        let sink: &mut Sink<'_> = &mut |first, run| {
            let skipped = (corner[last] - first[last]).max(0) as usize;
            let end = (corner[last] + sides[last] as i64 - first[last]).max(0) as usize;
            position.copy_from_slice(first);
            position[last] += skipped as i64;
            if skipped >= run.length() || self.region.index(&position).is_none() {
                return Ok(());
            }
            sink(&position, run.part(skipped..end.min(run.length())))
        };
        match &self.kernel {
            Kernel::Heaps(game) => self.run_heaps(game, budget, sink).map(Some),
            Kernel::Sieve(sweep) => sieve::run(sweep, budget, sink).map(Some),
            Kernel::Steps(sweep) => steps::run(sweep, budget, sink).map(Some),
            Kernel::Rays(sweep) => rays::run(sweep, budget, sink).map(Some),
            Kernel::Dense(part, descending) => self.run_dense(part, descending, budget, sink),
        }
    }

    /// The cell to show, where a table of Grundy values may stand in for one of outcomes.
    fn shown(&self, value: u32) -> u32 {
        if self.grundy || !self.rules.traits.splits || value == ILLEGAL {
            value
        } else {
            value.min(WIN)
        }
    }

    fn run_heaps(&self, game: &TakeAndBreak, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
        let (first, mut heaps) = (self.region.corner[0], Heaps::new(game));
        heaps.extend_to((first + self.region.width() as i64) as usize, budget)?;
        let first = first.max(game.least as i64);
        for (values, start) in
            heaps.values()[first as usize..].chunks(RUN).zip((first..).step_by(RUN))
        {
            let cells: Vec<u32> = values.iter().map(|&value| self.shown(value.into())).collect();
            sink(&[start], Run::Cells(&cells))?;
        }
        Ok(())
    }

    fn run_dense(
        &self,
        part: &Grid,
        descending: &[bool],
        budget: &Budget,
        sink: &mut Sink<'_>,
    ) -> Result<Option<()>> {
        let mut grid = part.clone();
        for _ in 0..ENLARGEMENTS {
            let game = Game::within(self.rules, &self.setting, &grid.ranges(), budget);
            let Some((moves, game)) = game.and_then(|game| Some((Moves::new(&game, &grid)?, game)))
            else {
                break;
            };
            let grundy = self.grundy || self.rules.traits.splits;
            let mut dense = Dense::new(&game, &grid, moves, (grundy, self.hasty), budget)?;
            grid = match dense.fill(part, descending)? {
                None => return self.show_dense(&dense, &grid, part, sink).map(Some),
                Some(Obstacle::Unsuited) => break,
                Some(Obstacle::TooSmall) => match enlarged(&game, &grid) {
                    Some(larger) if budget.fits_items::<u32>(larger.cells()).is_ok() => larger,
                    _ => break,
                },
            };
        }
        budget.check().map(|()| None)
    }

    /// A partisan game's grid has a last axis for the mover, of which Alice's side is shown.
    fn show_dense(
        &self,
        dense: &Dense<'_>,
        grid: &Grid,
        part: &Grid,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let last = self.region.sides.len() - 1;
        let stride: usize = grid.sides[last + 1..].iter().product();
        let (mut offsets, mut position, mut cells) =
            (vec![0; last], part.corner.clone(), Vec::new());
        loop {
            for start in (0..part.sides[last]).step_by(RUN) {
                for (axis, offset) in offsets.iter().chain([&start]).enumerate() {
                    position[axis] = part.corner[axis] + *offset as i64;
                }
                let first = grid.index(&position).expect("a part of the grid");
                let places = 0..RUN.min(part.sides[last] - start);
                cells.clear();
                cells.extend(places.map(|place| self.shown(dense.cell(first + place * stride))));
                sink(&position[..=last], Run::Cells(&cells))?;
            }
            if !advance(&mut offsets, &part.sides[..last]) {
                return Ok(());
            }
        }
    }
}

/// A box that holds more of the targets of the moves from `grid`.
fn enlarged(game: &Game, grid: &Grid) -> Option<Grid> {
    let mut ranges = grid.ranges();
    for (axis, range) in ranges.iter_mut().enumerate() {
        let targets = game.lines.iter().flat_map(|line| line.effect.parts());
        let reach = targets.fold(range.clone(), |reach, to| reach.hull(game.terms.range(to[axis])));
        let room = 3 * grid.sides[axis] as i64 + 8;
        let down = if reach.low() == range.low() { 0 } else { room };
        let up = if reach.high() == range.high() { 0 } else { room };
        // Targets that do not depend on this axis stay where they are when it grows.
        let follows = |to: &Vec<_>| {
            game.terms.as_sum(to[axis]).multiples.iter().any(|m| m.0 == game.axes[axis])
        };
        let wider = range.plus(&Interval::between(-down, up)).meet(&game.bounds[axis])?;
        let mut targets = game.lines.iter().flat_map(|line| line.effect.parts());
        *range = if targets.any(follows) { wider } else { wider.meet(&reach)? };
    }
    Grid::new(&ranges)
}
