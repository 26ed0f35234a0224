//! The values of one heap as runs of equal cells, where its moves lead into windows.
//!
//! Heaps have the same value for as long as they have the same status, and each window meets the
//! same runs. The ends of a window never fall, so if that holds for two heaps it holds between them,
//! and the last such heap is found by bisection.

use std::ops::Range;

use super::{DRAW, ILLEGAL, LOSE, WIN, cell};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::integer::bit_length;
use crate::exact::{Int, Interval};
use crate::ir::{End, Evaluator, Status, WindowGame};
use crate::rules::{Quantity, Rules, Value};

/// The steps for all runs of a game: a second or so.
const STEPS: u64 = 20_000_000;
/// Runs are long only if each move takes about this part of the heap, or more.
const SMALLEST_SHARE: u8 = 128;
/// A window may reach this far above the heap if it is empty.
const MARGIN: u16 = 1024;

pub struct Runs {
    game: WindowGame,
    quantity: Quantity,
    evaluator: Evaluator,
    /// The first heap of each run, and its cell. Neighbours differ.
    runs: Vec<(Int, u32)>,
    /// The first heap that has no cell yet.
    next: Int,
    /// What each window met when it was last looked at.
    sights: Vec<Sight>,
    steps_left: u64,
}

/// What a window meets, from all heaps up to `last`.
#[derive(Clone)]
struct Sight {
    runs: Range<usize>,
    /// Whether it holds the heap itself.
    has_loop: bool,
    last: Int,
}

/// Moves by one line of the rules to each of some heaps, which all have one cell.
pub struct Moves {
    pub line: usize,
    pub targets: Range<Int>,
    pub cell: u32,
}

impl Runs {
    /// For outcomes, or for Grundy values if the rules have them.
    pub fn new(
        rules: &Rules,
        setting: &[Value],
        quantity: Quantity,
        budget: &Budget,
    ) -> Option<Self> {
        (quantity == Quantity::Outcome || rules.has_grundy()).then_some(())?;
        let game = WindowGame::of(rules, setting, budget)?;
        let blind = Sight { runs: 0..0, has_loop: false, last: &game.least - Int::ONE };
        Some(Self {
            quantity,
            evaluator: Evaluator::new(&game, &budget.counted(0)),
            runs: Vec::new(),
            next: game.least.clone(),
            sights: vec![blind; game.windows.len()],
            steps_left: STEPS,
            game,
        })
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// Gives a cell to each heap up to this one. After an error nothing more may be asked.
    pub fn reach(&mut self, heap: &Int) -> Result<()> {
        if *heap < self.next {
            return Ok(());
        }
        let budget = self.evaluator.ticker.budget().clone();
        budget.allow_steps(self.steps_left);
        let far = &self.game.least + (heap - &self.game.least) * 2;
        let near = heap - (heap - &self.game.least) / SMALLEST_SHARE;
        for at in 0..self.game.windows.len() {
            if self
                .targets(at, heap)?
                .is_some_and(|targets| !targets.is_empty() && targets.end > near)
            {
                return Err(Error::out_of_reach("the moves are too small for long runs"));
            }
        }
        while self.next <= *heap {
            self.advance(&far)?;
        }
        self.steps_left = budget.steps_left();
        Ok(())
    }

    /// The cell of a heap that has been reached.
    pub fn cell(&self, heap: &Int) -> u32 {
        if *heap < self.game.least { ILLEGAL } else { self.runs[self.run_of(heap)].1 }
    }

    /// The legal ones of some heaps that have been reached, run by run.
    pub fn within(&self, heaps: Range<Int>) -> impl Iterator<Item = (Range<Int>, u32)> {
        let first = heaps.start.max(self.game.least.clone());
        let places = if first < heaps.end { self.run_of(&first)..self.runs.len() } else { 0..0 };
        let clipped = places.map(move |at| {
            let (start, cell) = self.runs[at].clone();
            (start.max(first.clone())..self.end_of(at).min(heaps.end.clone()), cell)
        });
        clipped.take_while(|(run, _)| !run.is_empty()).filter(|&(_, cell)| cell != ILLEGAL)
    }

    /// The legal moves of a heap that has been reached, line by line.
    pub fn moves(&mut self, heap: &Int) -> Result<Vec<Moves>> {
        self.evaluator.ticker.budget().allow_steps(STEPS);
        let mut moves = Vec::new();
        for at in 0..self.game.windows.len() {
            let line = self.game.windows[at].origin;
            if let Some(targets) = self.targets(at, heap)? {
                moves.extend(self.within(targets).map(|(targets, cell)| Moves {
                    line,
                    targets,
                    cell,
                }));
            }
        }
        Ok(moves)
    }

    fn run_of(&self, heap: &Int) -> usize {
        self.runs.partition_point(|(first, _)| first <= heap) - 1
    }

    /// The first heap after a run.
    fn end_of(&self, run: usize) -> Int {
        self.runs.get(run + 1).map_or(&self.next, |(first, _)| first).clone()
    }

    fn status(&mut self, heap: &Int) -> Result<Status> {
        let status = self.evaluator.status(&self.game, &Interval::point(heap.clone()))?;
        status.filter(|&status| status != Status::Fails).ok_or_else(undecided)
    }

    /// The window at a heap, from the least legal size on. It may be empty. `None` if it is shut,
    /// or play is over.
    fn targets(&mut self, at: usize, heap: &Int) -> Result<Option<Range<Int>>> {
        let status = self.status(heap)?;
        let Self { game, evaluator, .. } = self;
        let window = &game.windows[at];
        let is_open = evaluator.is_open(game, window, &Interval::point(heap.clone()))?;
        if status != Status::Open || !is_open.ok_or_else(undecided)? {
            return Ok(None);
        }
        let (below, ceiling) = (&game.least - Int::ONE, heap + MARGIN);
        let mut is_within =
            |end, target: &Int| evaluator.is_within(game, (window, end), heap, target);
        let before = last_such(&below, &ceiling, |target| Ok(!is_within(End::Lower, target)?))?;
        let last = last_such(&below, &ceiling, |target| is_within(End::Upper, target))?;
        if last == ceiling || last > before && last > *heap {
            return Err(Error::out_of_reach("a move makes the heap larger"));
        }
        Ok(Some(before + Int::ONE..last + Int::ONE))
    }

    /// Gives a cell to the next heap, and to all after it up to `far` that are seen to be like it.
    fn advance(&mut self, far: &Int) -> Result<()> {
        let heap = self.next.clone();
        let status = self.status(&heap)?;
        let mut last = far.clone();
        let cell = match status {
            Status::Open => {
                for at in 0..self.sights.len() {
                    if self.sights[at].last < heap {
                        self.sights[at] = self.look(at, far)?;
                    }
                    last = last.min(self.sights[at].last.clone());
                }
                self.value()?
            }
            Status::Over(outcome) => cell(outcome),
            Status::Illegal | Status::Fails => ILLEGAL,
        };
        let last = last_such(&heap, &last, |last| {
            let heaps = Interval::between(heap.clone(), last.clone());
            Ok(self.evaluator.status(&self.game, &heaps)?.is_some())
        })?;
        if self.runs.last().is_none_or(|&(_, before)| before != cell) {
            self.runs.push((heap, cell));
        }
        self.next = last + Int::ONE;
        Ok(())
    }

    /// What a window meets from the next heap.
    fn look(&mut self, at: usize, far: &Int) -> Result<Sight> {
        let heap = self.next.clone();
        // The lower end must not pass `inside`, and the upper end must not reach `outside`.
        let (runs, inside, outside) = match self.targets(at, &heap)? {
            None => (0..0, None, None),
            Some(targets) if targets.is_empty() => (0..0, None, Some(targets.start)),
            Some(targets) if targets.contains(&heap) => {
                let first =
                    if targets.start < heap { self.run_of(&targets.start) } else { self.count() };
                return Ok(Sight { runs: first..self.count(), has_loop: true, last: heap });
            }
            Some(Range { start, end }) => {
                let (first, last) = (self.run_of(&start), self.run_of(&(&end - Int::ONE)));
                // While the lower end is not past the present upper one, the window is not empty.
                let bound = match self.game.windows[at].is_never_empty {
                    true => self.end_of(first),
                    false => self.end_of(first).min(end),
                };
                (first..last + 1, Some(bound - Int::ONE), Some(self.end_of(last)))
            }
        };
        let Self { game, evaluator, .. } = self;
        let window = &game.windows[at];
        let last = last_such(&heap, far, |last| {
            for (end, target, wanted) in
                [(End::Lower, &inside, true), (End::Upper, &outside, false)]
            {
                if let Some(target) = target
                    && evaluator.is_within(game, (window, end), last, target)? != wanted
                {
                    return Ok(false);
                }
            }
            let heaps = Interval::between(heap.clone(), last.clone());
            Ok(evaluator.is_open(game, window, &heaps)?.is_some())
        })?;
        Ok(Sight { runs, has_loop: false, last })
    }

    /// The cell of an open heap, from what its windows meet.
    fn value(&mut self) -> Result<u32> {
        let met = self.sights.iter().flat_map(|sight| &self.runs[sight.runs.clone()]);
        let mut cells = Vec::from_iter(met.map(|&(_, cell)| cell).filter(|&cell| cell != ILLEGAL));
        self.evaluator.ticker.spend(self.sights.len() + cells.len())?;
        cells.sort_unstable();
        cells.dedup();
        let has_loop = self.sights.iter().any(|sight| sight.has_loop);
        Ok(match self.quantity {
            Quantity::Grundy if has_loop => {
                return Err(Error::out_of_reach("a move leaves the heap as it is"));
            }
            Quantity::Grundy => cells.iter().zip(0..).take_while(|&(&a, b)| a == b).count() as u32,
            _ if cells.contains(&LOSE) => WIN,
            // Who cannot win stays at this heap for ever.
            _ if has_loop || cells.contains(&DRAW) => DRAW,
            _ if cells.is_empty() => cell(self.game.stuck),
            _ => LOSE,
        })
    }
}

fn undecided() -> Error {
    Error::out_of_reach("the rules fail at some heap, or their numbers are too large")
}

/// By bisection, a number from `first` to `most` that is `first` or passes the test. It is the last
/// such if the test fails for good once it has failed.
fn last_such(first: &Int, most: &Int, mut test: impl FnMut(&Int) -> Result<bool>) -> Result<Int> {
    if most == first || test(most)? {
        return Ok(most.clone());
    }
    let (mut good, mut bad) = (first.clone(), most.clone());
    while &good + Int::ONE < bad {
        // While the ends are of different sizes, it is their numbers of digits that are halved.
        let (known, open) = (&good - first + Int::ONE, &bad - first);
        let middle = match bit_length(&open) - bit_length(&known) {
            0..=1 => (&good + &bad) >> 1,
            digits => first + (known << (digits / 2)) - Int::ONE,
        };
        if test(&middle)? { good = middle } else { bad = middle }
    }
    Ok(good)
}
