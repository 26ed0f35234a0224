//! Picks the kernel for a box from the shape of the moves.

use super::grid::Grid;
use super::moves::Moves;
use super::sweep::Sweep;
use super::{many_steps, rays, sieve};
use crate::budget::Budget;
use crate::exact::{Int, Interval};
use crate::ir::{Game, Status, Steps, TakeAndBreak};
use crate::rules::{Outcome, Rules, Value};

pub enum Kernel {
    Heaps(TakeAndBreak),
    Sieve(Sweep),
    Steps(Sweep),
    Rays(Sweep),
    /// The cells to sweep, and the axes to walk down.
    Dense(Grid, Vec<bool>),
}

/// Tries the kernels, and says what each would cost.
pub struct Choice<'a> {
    pub rules: &'a Rules,
    pub setting: &'a [Value],
    pub budget: &'a Budget,
    pub grundy: bool,
    /// For each axis, the part of the region that may be legal.
    pub asked: Vec<Interval>,
    pub bounds: Vec<Interval>,
}

impl Choice<'_> {
    /// The most special kernel that serves, and rough nanoseconds for it.
    pub fn best(&self) -> Option<(Kernel, f64)> {
        self.heaps().or_else(|| self.sweep()).or_else(|| self.dense())
    }

    fn heaps(&self) -> Option<(Kernel, f64)> {
        self.rules.traits.splits.then_some(())?;
        let game = TakeAndBreak::of(self.rules, self.setting, self.budget)?;
        // Every heap up to the largest gets an index, which has 32 bits in a browser.
        let heaps = isize::try_from(self.asked[0].words()?.1).ok()? as f64;
        let splits = game.split.len() + game.unequal.len();
        let each = 50.0 + game.shrink.len() as f64 + splits as f64 * (heaps / 4.0).min(4000.0);
        Some((Kernel::Heaps(game), heaps * each))
    }

    /// The box from the lower bounds, where there are any, to the far corner of the region.
    fn below(&self) -> Vec<Interval> {
        let range = |(asked, bound): (&Interval, &Interval)| extended(asked, bound.low());
        self.asked.iter().zip(&self.bounds).map(range).collect()
    }

    fn sweep(&self) -> Option<(Kernel, f64)> {
        let traits = self.rules.traits;
        (!traits.partisan && !traits.splits).then_some(())?;
        let grid = Grid::new(&self.below())?;
        let game = Game::within(self.rules, self.setting, &grid.ranges(), self.budget)?;
        let suits = |status: &Status| match status {
            Status::Fails | Status::Over(Outcome::Draw) => false,
            Status::Illegal => game.stuck == Outcome::Lose,
            _ => true,
        };
        let checked = game.terms.needed_by([game.status]);
        let finite = game.terms.fit_words(&checked);
        (finite && game.statuses().iter().all(suits)).then_some(())?;
        let steps = Steps::of(&game, &mut self.budget.ticker())?;
        let (cells, rows) = (grid.cells() as f64, grid.rows() as f64);
        let (single, rays) = (steps.single.len() as f64, steps.rays.len() as f64);
        let base =
            cells * 0.4 * (checked.len() - 1) as f64 + rows * (30.0 + 10.0 * (single + rays));
        let sweep = Sweep { game, grid, steps };
        Some(if !self.grundy {
            let sorted = sieve::Sorted::new(&sweep);
            let passes = (sorted.across.single.len() + 3 * sorted.across.rays.len()) as f64;
            // A row is marked once for each loss, and a ray within it allows few.
            let has_ray =
                sweep.steps.rays.iter().any(|ray| sweep.grid.rows_spanned(&ray.direction) == 0);
            let marking = if has_ray { 0.05 } else { 0.3 + 0.02 * sorted.in_row.len() as f64 };
            (Kernel::Sieve(sweep), base + cells * (0.005 * passes + marking))
        } else if rays == 0.0 && sweep.steps.single.len() <= many_steps::MOST_STEPS {
            (Kernel::Steps(sweep), base + cells * (1.0 + 0.4 * single))
        } else {
            u32::try_from(rays::most_values(&sweep)).ok()?;
            (Kernel::Rays(sweep), base + cells * (10.0 * rays + 3.0 * single))
        })
    }

    fn dense(&self) -> Option<(Kernel, f64)> {
        let probe = Game::within(self.rules, self.setting, &self.bounds, self.budget);
        let descending: Vec<_> = (0..self.bounds.len())
            .map(|axis| probe.as_ref().is_some_and(|game| rises(game, axis)))
            .collect();
        let mut ranges = self.below();
        for (axis, range) in ranges.iter_mut().enumerate().filter(|&(axis, _)| descending[axis]) {
            *range = extended(&self.asked[axis], self.bounds[axis].high());
        }
        let part = Grid::new(&ranges)?;
        let game = Game::within(self.rules, self.setting, &ranges, self.budget)?;
        let cost = Moves::new(&game, &part)?.cost * part.cells() as f64;
        Some((Kernel::Dense(part, descending), cost))
    }
}

/// The range stretched to a bound, if there is one and it fits a machine word.
fn extended(range: &Interval, bound: Option<&Int>) -> Interval {
    let whole = bound.map(|bound| range.hull(&Interval::point(bound.clone())));
    whole.filter(|whole| whole.words().is_some()).unwrap_or_else(|| range.clone())
}

/// Whether some move raises this coordinate, and none lowers it.
fn rises(game: &Game, axis: usize) -> bool {
    let mut terms = game.terms.clone();
    let targets = game.lines.iter().flat_map(|line| line.effect.parts());
    let mut change = |to: &Vec<_>| {
        let change = terms.minus(to[axis], game.axes[axis]);
        terms.range(change).clone()
    };
    let changes = targets.fold(Interval::point(0), |changes, to| changes.hull(&change(to)));
    changes.is_natural() && changes.single().is_none()
}
