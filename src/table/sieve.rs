//! Outcomes under steps and rays, 64 cells to a word.
//!
//! A position wins if a move leads to a loss. A step from another row therefore shifts that row's
//! losses into this row's wins, and a ray does so with a running summary of its lines. Within the
//! row, the first cell not known to win loses, and marks the cells that have a move to it.

use std::ops::Range;

use super::run::{Run, Sink, set_bit};
use super::sweep::{Stretch, Sweep, along};
use super::vector::vectorised;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Ray, Steps};
use crate::rules::Outcome;

/// The cells of a box with one row that are sieved at a time, unless steps are longer.
const WINDOW: usize = 1 << 16;

/// Words that go in one vector.
const GROUP: usize = 8;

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

/// The latest rows of bits. Each has words of zeros before it, so that a shift needs no test.
struct Ring {
    words: Vec<u64>,
    margin: usize,
    /// The words of a row with its margin.
    stride: usize,
    rows: usize,
}

impl Ring {
    /// There is one more row, which stays empty.
    fn new(margin: usize, width: usize, history: usize) -> Self {
        let (rows, stride) = ((history + 1).next_power_of_two(), margin + width);
        Self { words: vec![0; (rows + 1) * stride], margin, stride, rows }
    }

    /// Where a row begins.
    #[inline(always)]
    fn start(&self, number: usize) -> usize {
        (number & (self.rows - 1)) * self.stride + self.margin
    }

    #[inline(always)]
    fn row(&mut self, number: usize) -> &mut [u64] {
        let start = self.start(number);
        &mut self.words[start..start + self.stride - self.margin]
    }

    /// The row to which the vector leads from the stretch, or else the empty one.
    #[inline(always)]
    fn source(&self, stretch: &Stretch, vector: &Across) -> Source {
        let start = match stretch.reaches(&vector.entries) {
            true => self.start(stretch.row - vector.rows),
            false => self.rows * self.stride + self.margin,
        };
        let shift = along(&vector.entries);
        Source { before: start - shift / 64 - 1, bits: shift as u32 % 64 }
    }

    /// A group of words of the source, with each bit under the cell that has a move to it.
    #[inline(always)]
    fn shifted(&self, Source { before, bits }: Source, word: usize) -> [u64; GROUP] {
        let words = &self.words[before + word..][..GROUP + 1];
        let mut group = [0; GROUP];
        if bits == 0 {
            group.copy_from_slice(&words[1..]);
            return group;
        }
        for (at, moved) in group.iter_mut().enumerate() {
            *moved = words[at + 1] << bits | words[at] >> (64 - bits);
        }
        group
    }
}

/// A row of a [`Ring`], shifted by whole words and then by `bits`.
#[derive(Clone, Copy)]
struct Source {
    before: usize,
    bits: u32,
}

/// A vector that leaves the row, by so many rows.
struct Across {
    entries: Vec<usize>,
    rows: usize,
}

struct Sieve<'a> {
    sweep: &'a Sweep,
    in_row: Vec<(usize, u64)>,
    single: Vec<Across>,
    /// Each ray's first step and direction, and the cells from which it reaches a loss.
    rays: Vec<(Across, Across, Ring)>,
    /// The words of a stretch.
    width: usize,
    /// All words of the steps within the row and one more, if most of them have bits.
    mask: Option<Vec<u64>>,
    /// The cells from the stretch's first on that are known to win.
    won: Vec<u64>,
    losses: Ring,
}

pub fn run(sweep: &Sweep, budget: &Budget, sink: &mut Sink<'_>) -> Result<()> {
    let (grid, steps) = (&sweep.grid, Sorted::new(sweep));
    let reach = steps.in_row.last().map_or(0, |&(word, _)| word + 1);
    let longest =
        if grid.rows() == 1 { WINDOW.max(16 * reach.next_multiple_of(4)) } else { grid.width() };
    let width = longest.min(grid.width()).div_ceil(64);
    let across =
        |vector: &Vec<usize>| Across { entries: vector.clone(), rows: grid.rows_spanned(vector) };
    let Steps { single, rays } = &steps.across;
    let firsts = || single.iter().chain(rays.iter().map(|ray| &ray.first));
    let history = firsts().map(|step| grid.rows_spanned(step)).max().unwrap_or(0);
    let directions = || rays.iter().map(|ray| &ray.direction);
    let margin = firsts().chain(directions()).map(|step| along(step) / 64 + 1).max().unwrap_or(0);
    let padded = width.next_multiple_of(GROUP);
    let lags: usize = directions().map(|direction| grid.rows_spanned(direction) + 2).sum();
    budget.fits_items::<u64>((2 * (history + lags) + 12).saturating_mul(margin + padded))?;
    let summarised = |ray: &Ray| {
        let lag = grid.rows_spanned(&ray.direction);
        (across(&ray.first), across(&ray.direction), Ring::new(margin, padded, lag))
    };
    let mask = (reach >= 16 && 4 * steps.in_row.len() > reach).then(|| {
        let mut mask = vec![0; reach + 1];
        steps.in_row.iter().for_each(|&(word, bits)| mask[word] = bits);
        mask
    });
    let mut sieve = Sieve {
        sweep,
        mask,
        won: vec![0; padded + reach + 1],
        losses: Ring::new(margin, padded, history),
        single: single.iter().map(across).collect(),
        rays: rays.iter().map(summarised).collect(),
        in_row: steps.in_row,
        width,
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
            ticker.spend(sieve.in_row.len())?;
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
        let width = self.width;
        let carried = if stretch.start == 0 { 0 } else { self.won.len() - width };
        self.won.copy_within(width..width + carried, 0);
        self.won[carried..].fill(0);
        let won = self.won[..width.next_multiple_of(GROUP)].as_chunks_mut::<GROUP>().0;
        for step in &self.single {
            let source = self.losses.source(stretch, step);
            for (group, won) in won.iter_mut().enumerate() {
                *won = union(*won, self.losses.shifted(source, GROUP * group));
            }
        }
        for (first, direction, summary) in &mut self.rays {
            let (fresh, earlier) =
                (self.losses.source(stretch, first), summary.source(stretch, direction));
            let own = summary.start(stretch.row);
            for (group, won) in won.iter_mut().enumerate() {
                let word = GROUP * group;
                let reached =
                    union(self.losses.shifted(fresh, word), summary.shifted(earlier, word));
                summary.words[own + word..][..GROUP].copy_from_slice(&reached);
                *won = union(*won, reached);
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
    fn settle(&mut self, stretch: &Stretch, words: Range<usize>) {
        let (short, long) = match &self.in_row[..] {
            [(0, short), long @ ..] => (*short, long),
            long => (0, long),
        };
        let Range { start: mut word, end } = words;
        let losses = &mut self.losses.row(stretch.row)[..end];
        let (closed, forced) = (&stretch.closed[..end], &stretch.lost[..end]);
        losses[word..].fill(0);
        loop {
            let known = &self.won[..end];
            let undecided = |word: usize| !(known[word] | closed[word]) | forced[word];
            let Some(open) = (word..end).find(|&word| undecided(word) != 0) else { return };
            word = open;
            let (mut undecided, forced) = (undecided(word), forced[word]);
            let won = &mut self.won[word..];
            // The words of the row from this one on. Marks beyond them would be wasted.
            let left = (self.sweep.grid.width() - stretch.start).div_ceil(64) - word;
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
            word += 1;
        }
    }
}

#[inline(always)]
fn union(mut first: [u64; GROUP], second: [u64; GROUP]) -> [u64; GROUP] {
    for (word, other) in first.iter_mut().zip(second) {
        *word |= other;
    }
    first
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
