//! The tests that a law is put to, and the record of what each has confirmed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::{Constants, gather};
use super::coverage::{unused_line, with_written_lists};
use super::examples::{Example, Examples};
use super::lookahead::Lookahead;
use super::prediction::{Check, LimitedSearch, Prediction, Predictor};
use super::sampler::{Sampler, Size};
use super::starts::{Reach, free_values};
use crate::budget::Budget;
use crate::error::{Error, abridged};
use crate::exact::{Fraction, Int, Rng};
use crate::law::Form;
use crate::rules::{Domain, ExprKind, Interpreter, Player, Scope, Value};

/// The steps for searching each kind of start.
const SEARCH_STEPS: u64 = 18_000_000;
/// So many lists must be solved that are longer than any in the table. They may take this many times
/// the usual steps.
pub const LONGER_LISTS: usize = 100;
const LONGER_STEPS: u64 = 4;
/// Random starts of each kind that are drawn for search. After each batch they get larger.
const BATCHES: usize = 50;
const BATCH: usize = 40;
const LARGEST_NUMBER: u64 = 1 << 60;
const LONGEST_LIST: usize = 48;
/// The lists that are tested by their moves are at most this long.
const LONGEST_UNSOLVED: usize = 14;
/// Random starts that are tested by their moves, and the moves tried at each.
const LARGE_STARTS: usize = 600;
const START_MOVES: usize = 1500;
/// The moves tried at a start that has to be tested.
const REQUIRED_MOVES: usize = 100_000;
/// The most moves of one game that is played out, which is done from every so many starts.
const PLAYOUT_MOVES: usize = 200;
const PLAYOUT_INTERVAL: usize = 4;
/// How far a number is raised in search of another value of the law, which may be rare.
const SLIDE: usize = 64;
/// How many constants are visited, the largest first.
const CONSTANTS: usize = 32;

/// Why a law is not a conjecture.
#[derive(Debug)]
pub enum Rejection {
    /// A search gives this start another value.
    Refuted(Example),
    /// Its value of some position does not follow from its values one move on.
    Inconsistent,
    /// Nothing contradicts it, but too little speaks for it.
    Unsupported(String),
    /// The scope is so hard to search that no law of it can be tested enough.
    Untestable(String),
    /// The time or the memory ended, or the rules have an error. That is no verdict on the law.
    Interrupted(Error),
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

pub type Verdict<T = ()> = Result<T, Rejection>;

/// Distinct starts at which the law was confirmed in one way.
#[derive(Default)]
pub struct Confirmed {
    pub starts: FxHashSet<Vec<Value>>,
    pub reach: Reach,
}

impl Confirmed {
    fn add(&mut self, free: Vec<Value>) {
        self.reach.extend(&free);
        self.starts.insert(free);
    }
}

#[derive(Default)]
pub struct Record {
    pub in_table: Confirmed,
    /// Starts outside the table that were solved.
    pub by_search: Confirmed,
    pub by_moves: Confirmed,
    /// How often the law gave each value rightly for a solved start that it was not fitted to.
    pub predicted: FxHashMap<Fraction, usize>,
    /// Of the random starts with a longer list than any in the table, how many were drawn and
    /// how many were solved.
    pub longer_drawn: usize,
    pub longer_solved: usize,
}

impl Record {
    fn has_solved(&self, free: &[Value]) -> bool {
        self.in_table.starts.contains(free) || self.by_search.starts.contains(free)
    }
}

/// Random starts that grow for as long as they can be solved.
struct Ladder {
    size: Size,
    /// For one whose lists grow and not its numbers, the length that they start from.
    first_length: Option<usize>,
    is_at_top: bool,
}

impl Ladder {
    fn climb(&mut self) {
        match self.first_length {
            _ if self.is_at_top => {}
            Some(_) => self.size.length = (self.size.length + 1).min(LONGEST_LIST),
            None => self.size.number = (2 * self.size.number).min(LARGEST_NUMBER),
        }
    }

    fn descend(&mut self) {
        self.is_at_top = true;
        match self.first_length {
            Some(first) if self.size.length > first => self.size.length -= 1,
            _ => self.size.number /= 2,
        }
    }
}

pub struct Trial<'a> {
    scope: &'a Scope,
    examples: &'a Examples,
    form: &'a Form,
    /// The free values of the starts that the law was fitted to.
    fitted: FxHashSet<Vec<Value>>,
    predictor: Predictor<'a>,
    lookahead: Option<Lookahead<'a>>,
    sampler: Sampler<'a>,
    random: Rng,
    budget: &'a Budget,
    pub record: Record,
}

impl<'a> Trial<'a> {
    pub fn new(
        examples: &'a Examples,
        form: &'a Form,
        fitted: &[&[Value]],
        budget: &'a Budget,
    ) -> Self {
        let scope = &examples.scope;
        // A law that was mended after a failure gets other starts.
        let seed = fitted.len() as u64;
        Self {
            scope,
            examples,
            form,
            fitted: fitted.iter().map(|setting| free_values(scope, setting)).collect(),
            predictor: Predictor::new(scope, examples.quantity, form, budget),
            lookahead: Lookahead::new(scope, examples.quantity, form, budget),
            sampler: Sampler::new(scope, seed, budget),
            random: Rng::with_seed(seed),
            budget,
            record: Record::default(),
        }
    }

    /// The law must fit every start of the table.
    pub fn table(&mut self, table: &Examples) -> Verdict {
        for row in &table.rows {
            if self.compare(row)? == Check::Confirmed {
                self.record.in_table.add(free_values(self.scope, &row.setting));
            }
        }
        Ok(self.budget.check()?)
    }

    /// The law must predict random starts with larger numbers and longer lists than the table's.
    pub fn random_starts(&mut self, table: &Examples) -> Verdict {
        for row in table.rows.iter().rev().step_by(1 + table.rows.len() / BATCH) {
            self.sampler.remember(&row.setting);
        }
        // Longer lists have the items of the longest ones so far, and larger items their own length.
        if let Some(longest) = table.sizes.iter().max_by_key(|size| size.length) {
            let size = Size { length: longest.length + 1, ..*longest };
            self.climb(Ladder { size, first_length: Some(size.length), is_at_top: false })?;
        }
        let (number, length) = table
            .sizes
            .last()
            .map_or((table.corner.side as u64, 0), |size| (size.number, size.length));
        for is_skewed in [true, false].into_iter().take(self.scope.free().len()) {
            let size = Size { number, length, is_skewed };
            self.climb(Ladder { size, first_length: None, is_at_top: false })?;
        }
        Ok(())
    }

    fn climb(&mut self, mut ladder: Ladder) -> Verdict {
        let steps =
            if ladder.first_length.is_some() { LONGER_STEPS * SEARCH_STEPS } else { SEARCH_STEPS };
        let mut search = self.search(steps);
        let mut drawn = FxHashSet::default();
        for _ in 0..BATCHES {
            let earlier = drawn.len();
            for _ in 0..BATCH {
                if !self.lacks_longer(&ladder) {
                    search.limit(SEARCH_STEPS);
                }
                let Some(setting) = self.draw(ladder.size) else { continue };
                let free = free_values(self.scope, &setting);
                let is_longer = Reach::of(&free).length > self.record.in_table.reach.length;
                let is_idle = !is_longer && self.lacks_longer(&ladder);
                if is_idle || self.record.has_solved(&free) || !drawn.insert(free) {
                    continue;
                }
                self.record.longer_drawn += usize::from(is_longer);
                if self.by_search(&setting, &mut search)? == Check::Confirmed {
                    self.record.longer_solved += usize::from(is_longer);
                    self.sampler.remember(&setting);
                } else if search.is_spent() {
                    return Ok(());
                } else {
                    ladder.descend();
                }
            }
            // Each item more may multiply the work, so enough lists are solved before they grow.
            if !self.lacks_longer(&ladder) || drawn.len() < earlier + BATCH / 8 {
                ladder.climb();
            }
        }
        Ok(())
    }

    fn lacks_longer(&self, ladder: &Ladder) -> bool {
        ladder.first_length.is_some() && self.record.longer_solved < LONGER_LISTS
    }

    /// The law must agree with its own values one move on, at large starts and along games played
    /// from them, until about `moves` moves have been tried.
    pub fn large_starts(&mut self, moves: usize) -> Verdict {
        let Some(earlier) = self.lookahead.as_ref().map(|lookahead| lookahead.work) else {
            return Ok(());
        };
        let mut most_bits = LARGEST_NUMBER.ilog2();
        for attempt in 0..LARGE_STARTS {
            let bits = 3 + attempt as u32 % (most_bits - 2);
            let length = self.random.usize(1..=LONGEST_UNSOLVED);
            let size = Size { number: 1 << bits, length, is_skewed: self.random.bool() };
            let Some(setting) = self.draw(size) else { continue };
            if self.by_moves(&setting, START_MOVES)? == Check::Open {
                // Such sizes have too many moves, so most of the effort goes to smaller ones.
                most_bits = (most_bits * 2 / 3).max(bits - 1).max(6);
            } else if attempt % PLAYOUT_INTERVAL == 0 {
                self.play_out(moves / 50)?;
            }
            if self.lookahead.as_ref().is_some_and(|lookahead| lookahead.work > earlier + moves) {
                break;
            }
        }
        Ok(())
    }

    /// The law must agree with the moves beside each constant of the rules and its own, as far as they can be tried.
    pub fn beside_constants(&mut self, constants: &Constants) -> Verdict {
        if self.lookahead.is_none() {
            return Ok(());
        }
        let free = self.scope.free();
        let mut groups = Vec::from_iter(free.chunks(1));
        groups.extend((free.len() > 1).then_some(&free[..]));
        let mut all = &constants.written | &constants.thresholds;
        for claim in self.form.claims() {
            claim.formula().walk(&mut |part| {
                if let ExprKind::Const(value) = &part.kind {
                    gather(value, &mut all);
                }
            });
        }
        for constant in all.iter().rev().take(CONSTANTS) {
            let near = (-1..=5).map(|offset| constant + Int::from(offset));
            for n in near.chain([constant * 2, constant * 2 + 1]) {
                for places in &groups {
                    if let Some(setting) = self.sampler.beside(&n, places) {
                        self.by_moves(&setting, START_MOVES / 8)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Play may change at a threshold, so a law that was only seen below one says nothing. It must
    /// be confirmed at and just above each threshold that the table does not pass.
    pub fn beyond_thresholds(&mut self, constants: &Constants) -> Verdict {
        let reach = &self.record.in_table.reach;
        let passed = reach.number.clone().max(reach.length.unwrap_or(0).into());
        let mut search = self.search(SEARCH_STEPS);
        for threshold in constants.thresholds.range(passed..).rev().take(CONSTANTS) {
            for n in (0..=2).map(|offset| threshold + Int::from(offset)) {
                for at in self.scope.free() {
                    let Some(setting) = self.sampler.beside(&n, &[at]) else { continue };
                    if self.by_any_means(&setting, &mut search)? == Check::Open {
                        return Err(Rejection::Untestable(format!(
                            "play may change at {threshold}, and no test reaches that far"
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    /// The law must hold on the lists that the rules spell out, and each line must have applied.
    pub fn on_every_line(&mut self) -> Verdict {
        let Record { in_table, by_search, .. } = &self.record;
        let mut starts = Vec::from_iter(in_table.starts.iter().chain(&by_search.starts));
        starts.sort();
        self.random.shuffle(&mut starts);
        let unused = unused_line(self.scope, &starts, self.budget)?;
        let written = starts.first().map(|usual| with_written_lists(self.scope, usual));
        let mut search = self.search(SEARCH_STEPS);
        for free in written.into_iter().flatten().take(4 * CONSTANTS) {
            let setting = self.scope.setting(&free, &mut Interpreter::new(self.budget)).ok();
            if let Some(setting) = setting.filter(|at| self.predictor.covers(at, self.scope.mover))
            {
                self.by_any_means(&setting, &mut search)?;
            }
        }
        unused.map_or(Ok(()), |span| {
            let (line, text) = (span.line_and_column().0, abridged(span.text(), 60));
            Err(Rejection::Untestable(format!("`{text}` on line {line} applied in no test")))
        })
    }

    /// Searches starts that a guesser has named, up to the first that is out of reach, and returns
    /// how many were confirmed.
    pub fn named_starts(&mut self, settings: &[Vec<Value>]) -> Verdict<usize> {
        let mut search = self.search(SEARCH_STEPS);
        for (count, setting) in settings.iter().enumerate() {
            let is_start = self.predictor.covers(setting, self.scope.mover);
            if !is_start || self.by_search(setting, &mut search)? == Check::Open {
                return Ok(count);
            }
        }
        Ok(settings.len())
    }

    fn search(&self, steps: u64) -> LimitedSearch<'a> {
        let Examples { scope, quantity, known, .. } = self.examples;
        LimitedSearch::new(scope, *quantity, known.as_ref(), steps, self.budget)
    }

    /// A random start. Half of them are moved to where the law's value changes.
    fn draw(&mut self, size: Size) -> Option<Vec<Value>> {
        let setting = self.sampler.draw(size)?;
        if self.random.bool() {
            return Some(setting);
        }
        let Prediction::Value(usual) = self.predictor.of_start(&setting) else {
            return Some(setting);
        };
        let at = self.random.choice(self.scope.free())?;
        let is_integer = self.scope.rules.variables[at].domain == Domain::Int;
        let mut near = setting.clone();
        for _ in 0..if is_integer { SLIDE } else { SLIDE / 8 } {
            let next = match is_integer {
                true => self.sampler.successor(&near, at),
                false => self.sampler.edit(&setting),
            };
            let Some(next) = next else { break };
            near = next;
            if !matches!(self.predictor.of_start(&near), Prediction::Value(value) if value == usual)
            {
                return Some(near);
            }
        }
        Some(setting)
    }

    fn compare(&mut self, row: &Example) -> Verdict<Check> {
        let check = self.predictor.compare(&row.setting, row.value.as_ref());
        match (check, &row.value) {
            (Check::Contradicted, _) => return Err(Rejection::Refuted(row.clone())),
            (Check::Confirmed, Some(value))
                if !self.fitted.contains(&free_values(self.scope, &row.setting)) =>
            {
                *self.record.predicted.entry(value.clone()).or_default() += 1;
            }
            _ => {}
        }
        Ok(check)
    }

    fn by_search(&mut self, setting: &[Value], search: &mut LimitedSearch) -> Verdict<Check> {
        let free = free_values(self.scope, setting);
        if self.record.has_solved(&free) {
            return Ok(Check::Confirmed);
        }
        let Some(example) = search.solve(setting)? else { return Ok(Check::Open) };
        let check = self.compare(&example)?;
        if check == Check::Confirmed {
            self.record.by_search.add(free);
        }
        Ok(check)
    }

    fn by_moves(&mut self, setting: &[Value], allowance: usize) -> Verdict<Check> {
        self.by_moves_of(setting, self.scope.mover, allowance)
    }

    fn by_moves_of(
        &mut self,
        setting: &[Value],
        mover: Player,
        allowance: usize,
    ) -> Verdict<Check> {
        let Some(lookahead) = &mut self.lookahead else { return Ok(Check::Open) };
        let check = lookahead.check(setting, mover, allowance);
        // A test that the clock cut short must not pass for one that was too hard.
        self.budget.check()?;
        match check {
            Check::Contradicted => return Err(Rejection::Inconsistent),
            Check::Confirmed => self.record.by_moves.add(free_values(self.scope, setting)),
            Check::Open => {}
        }
        Ok(check)
    }

    fn by_any_means(&mut self, setting: &[Value], search: &mut LimitedSearch) -> Verdict<Check> {
        match self.by_moves(setting, REQUIRED_MOVES)? {
            Check::Open => self.by_search(setting, search),
            check => Ok(check),
        }
    }

    /// Tests the positions of a game that both sides play by the law, from the start that was
    /// tested last, until about `moves` moves have been tried.
    fn play_out(&mut self, moves: usize) -> Verdict {
        let Some(earlier) = self.lookahead.as_ref().map(|lookahead| lookahead.work) else {
            return Ok(());
        };
        for _ in 0..PLAYOUT_MOVES {
            let lookahead = self.lookahead.as_mut().filter(|each| each.work < earlier + moves);
            let Some((setting, mover)) = lookahead.and_then(|each| each.next.take()) else { break };
            self.by_moves_of(&setting, mover, START_MOVES)?;
        }
        Ok(())
    }
}
