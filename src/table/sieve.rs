//! Outcomes under steps and rays, 64 cells to a word.
//!
//! A position wins if a move leads to a loss. A step from another row therefore shifts that row's
//! losses into this row's wins, and a ray does so with a running summary of its lines. Within the
//! row, the first cell not known to win loses, and marks the cells that have a move to it.

use super::run::{Run, Sink, set_bit};
use super::sweep::{Stretch, Sweep, along};
use super::vector::vectorised;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Ray, Steps};
use crate::rules::Outcome;

/// The cells of a box with one row that are sieved at a time, unless steps are longer.
const WINDOW: usize = 1 << 16;

/// The steps by how the sieve applies them.
#[derive(Default)]
pub struct Sorted {
    /// Bit s is set for each step of s cells within the row. Only the words with bits are listed.
    pub in_row: Vec<(usize, u64)>,
    /// Steps and rays that leave the row at once.
    pub across: Steps,
}

impl Sorted {
    pub fn new(sweep: &Sweep) -> Self {
        let in_row = |vector: &[usize]| sweep.grid.rows_spanned(vector) == 0;
        let (mut sorted, mut single) = (Self::default(), sweep.steps.single.clone());
        for ray in &sweep.steps.rays {
            if in_row(&ray.direction) {
                single.extend((0..ray.length(&sweep.grid.sides)).map(|t| ray.step(t)));
            } else {
                let skipped = usize::from(in_row(&ray.first));
                single.extend((0..skipped).map(|t| ray.step(t)));
                sorted.across.rays.push(Ray { first: ray.step(skipped), ..ray.clone() });
            }
        }
        single.sort_unstable();
        for step in single {
            let (word, bit) = (along(&step) / 64, 1 << (along(&step) % 64));
            match sorted.in_row.last_mut() {
                _ if !in_row(&step) => sorted.across.single.push(step),
                Some((last, bits)) if *last == word => *bits |= bit,
                _ => sorted.in_row.push((word, bit)),
            }
        }
        sorted
    }
}

/// The latest rows of bits.
struct Ring {
    words: Vec<u64>,
    width: usize,
    rows: usize,
}

impl Ring {
    fn new(width: usize, history: usize) -> Self {
        let rows = (history + 1).next_power_of_two();
        Self { words: vec![0; rows * width], width, rows }
    }

    #[inline(always)]
    fn row(&mut self, number: usize) -> &mut [u64] {
        &mut self.words[(number & (self.rows - 1)) * self.width..][..self.width]
    }
}

struct Sieve<'a> {
    sweep: &'a Sweep,
    steps: Sorted,
    /// All words of the steps within the row and one more, if most of them have bits.
    mask: Option<Vec<u64>>,
    /// The cells from the stretch's first on that are known to win.
    won: Vec<u64>,
    losses: Ring,
    /// For each ray across rows, the cells from which it reaches a loss.
    summaries: Vec<Ring>,
    spare: Vec<u64>,
}

pub fn run(sweep: &Sweep, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
    let (grid, steps) = (&sweep.grid, Sorted::new(sweep));
    let reach = steps.in_row.last().map_or(0, |&(word, _)| word + 1);
    let longest =
        if grid.rows() == 1 { WINDOW.max(16 * reach.next_multiple_of(4)) } else { grid.width() };
    let width = longest.min(grid.width()).div_ceil(64);
    let firsts = steps.across.single.iter().chain(steps.across.rays.iter().map(|ray| &ray.first));
    let history = firsts.map(|step| grid.rows_spanned(step)).max().unwrap_or(0);
    let lags = || steps.across.rays.iter().map(|ray| grid.rows_spanned(&ray.direction));
    budget.fits_items::<u64>((2 * (history + lags().sum::<usize>()) + 12).saturating_mul(width))?;
    let mask = (reach >= 16 && 4 * steps.in_row.len() > reach).then(|| {
        let mut mask = vec![0; reach + 1];
        steps.in_row.iter().for_each(|&(word, bits)| mask[word] = bits);
        mask
    });
    let mut sieve = Sieve {
        sweep,
        mask,
        won: vec![0; width + reach + 1],
        losses: Ring::new(width, history),
        summaries: lags().map(|lag| Ring::new(width, lag)).collect(),
        spare: vec![0; width],
        steps,
    };
    let mut ticker = budget.ticker();
    sweep.for_each_stretch(longest, 1, budget, &mut |stretch| {
        let words = stretch.length.div_ceil(64);
        vectorised(
            #[inline(always)]
            || sieve.enter(stretch),
        );
        // Long steps make a word dear, so the budget is consulted within the stretch.
        for start in (0..words).step_by(256) {
            let end = words.min(start + 256);
            vectorised(
                #[inline(always)]
                || sieve.settle(stretch, start..end),
            );
            ticker.spend(sieve.steps.in_row.len())?;
        }
        let lost = sieve.losses.row(stretch.row);
        sink(
            &stretch.position,
            Run::Bits { lost, illegal: &stretch.illegal, span: 0..stretch.length },
        )
    })
}

impl Sieve<'_> {
    /// Finds the cells of the stretch that win by a move to an earlier stretch.
    #[inline(always)]
    fn enter(&mut self, stretch: &Stretch) {
        let (grid, width) = (&self.sweep.grid, self.spare.len());
        let carried = if stretch.start == 0 { 0 } else { self.won.len() - width };
        self.won.copy_within(width..width + carried, 0);
        self.won[carried..].fill(0);
        let back = |vector| stretch.row - grid.rows_spanned(vector);
        for step in self.steps.across.single.iter().filter(|step| stretch.reaches(step)) {
            or_shifted(&mut self.won[..width], self.losses.row(back(step)), along(step));
        }
        for (ray, summary) in self.steps.across.rays.iter().zip(&mut self.summaries) {
            self.spare.fill(0);
            if stretch.reaches(&ray.direction) {
                let earlier = summary.row(back(&ray.direction));
                or_shifted(&mut self.spare, earlier, along(&ray.direction));
            }
            if stretch.reaches(&ray.first) {
                or_shifted(&mut self.spare, self.losses.row(back(&ray.first)), along(&ray.first));
            }
            let kept = summary.row(stretch.row).iter_mut().zip(&mut self.won);
            for ((kept, won), &reached) in kept.zip(&self.spare) {
                (*kept, *won) = (reached, *won | reached);
            }
        }
        if self.sweep.game.stuck == Outcome::Win {
            self.mark_stuck(stretch);
        }
    }

    /// All cells of the box are legal, so those without a move are the first of their row.
    fn mark_stuck(&mut self, stretch: &Stretch) {
        let Steps { single, rays } = &self.sweep.steps;
        let firsts = single.iter().chain(rays.iter().map(|ray| &ray.first));
        let stuck = firsts.filter(|step| stretch.reaches(step)).map(|step| along(step)).min();
        let stuck = stuck.unwrap_or(usize::MAX).saturating_sub(stretch.start).min(stretch.length);
        (0..stuck).for_each(|place| set_bit(&mut self.won, place));
    }

    /// Finds the losses in these words of the stretch.
    #[inline(always)]
    fn settle(&mut self, stretch: &Stretch, words: std::ops::Range<usize>) {
        let (short, long) = match &self.steps.in_row[..] {
            [(0, short), long @ ..] => (*short, long),
            long => (0, long),
        };
        let losses = self.losses.row(stretch.row);
        for word in words {
            // The words of the row from this one on. Marks beyond them would be wasted.
            let left = (self.sweep.grid.width() - stretch.start).div_ceil(64) - word;
            let (won, forced) = (&mut self.won[word..], stretch.lost[word]);
            let mut undecided = !(won[0] | stretch.closed[word]) | forced;
            let (mut lost, mut next) = (0, 0);
            if short == 0 {
                lost = std::mem::take(&mut undecided);
            }
            while undecided != 0 {
                let bit = undecided.trailing_zeros();
                lost |= 1 << bit;
                next |= short >> 1 >> (63 - bit);
                undecided &= (undecided - 1) & (!(short << bit) | forced);
            }
            losses[word] = lost;
            won[1] |= next;
            while lost != 0 && !long.is_empty() {
                let bit = lost.trailing_zeros();
                if let Some(mask) = &self.mask {
                    or_shifted(won, &mask[..left.min(mask.len())], bit as usize);
                } else {
                    for &(offset, steps) in long.iter().take_while(|&&(offset, _)| offset < left) {
                        won[offset] |= steps << bit;
                        won[offset + 1] |= steps >> 1 >> (63 - bit);
                    }
                }
                lost &= lost - 1;
            }
        }
    }
}

/// Adds to `target` the bits of `source`, each `shift` places on.
#[inline(always)]
fn or_shifted(target: &mut [u64], source: &[u64], shift: usize) {
    let (target, bits) = (&mut target[shift / 64..], shift % 64);
    target[0] |= source[0] << bits;
    for ((word, high), low) in target[1..].iter_mut().zip(&source[1..]).zip(source) {
        *word |= high << bits | low >> 1 >> (63 - bits);
    }
}
