//! Learns an automaton from a table of values.
//!
//! Two beginnings of a position's digits are one state if no ending that the table holds tells
//! them apart (Myhill and Nerode). That is only a guess, however large the table.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::automata::{Machine, Numeration};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::exact::Int;
use crate::table::{ILLEGAL, WIN};

pub const MOST_INPUTS: usize = 4;
/// In the wrong digits, a table of few losses gives a new state for nearly every one.
const MOST_SPARSE_STATES: usize = 64;

/// The table's cell for values of the free variables, which may be [`ILLEGAL`].
pub type Table<'a> = dyn FnMut(&[u64]) -> Result<u32> + 'a;

/// Each numeration with each number of digits to learn from, the smallest tables first.
pub fn schedule(numerations: &[Numeration], inputs: usize, cells: u64) -> Vec<(Numeration, usize)> {
    let mut all = Vec::new();
    for &numeration in numerations {
        let sizes = numeration
            .places()
            .skip(1)
            .map(|side| side.pow(inputs))
            .take_while(|size| *size <= cells.into());
        all.extend(sizes.enumerate().skip(3).map(|(length, size)| (size, numeration, length)));
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.into_iter().map(|(_, numeration, length)| (numeration, length)).collect()
}

/// The first digits of a setting.
#[derive(Clone, Copy, Default)]
struct Prefix {
    numbers: [u64; MOST_INPUTS],
    /// See [`Numeration::append`].
    lower: [i64; MOST_INPUTS],
    /// The tracks on which a zero must follow.
    zeros: usize,
    /// Whether a track is no numeral.
    is_void: bool,
}

/// Asks the table about small settings first, and once about each.
pub struct Learner<'a, 'b> {
    table: &'a mut Table<'b>,
    known: FxHashMap<[u64; MOST_INPUTS], u32>,
    inputs: usize,
    numeration: Numeration,
    /// All losses of a table in which the other cells are won, if they are known and few.
    losses: Option<&'a [[u64; MOST_INPUTS]]>,
    /// The prefixes of those, each with the number of letters that follow.
    leads: FxHashSet<([u64; MOST_INPUTS], usize)>,
    ticker: Ticker,
}

impl<'a, 'b> Learner<'a, 'b> {
    pub fn new(table: &'a mut Table<'b>, inputs: usize, budget: &Budget) -> Self {
        let (known, leads, ticker) = (FxHashMap::default(), FxHashSet::default(), budget.ticker());
        Self { table, known, inputs, numeration: Numeration::BINARY, losses: None, leads, ticker }
    }

    /// With these, only endings that lead to a loss are compared, so the table can be far larger.
    pub fn with_losses(self, losses: &'a [[u64; MOST_INPUTS]]) -> Self {
        Self { losses: Some(losses), ..self }
    }

    fn find_leads(&mut self, length: usize) {
        self.leads.clear();
        for loss in self.losses.into_iter().flatten() {
            let word = self.numeration.word(&loss.map(Int::from)[..self.inputs]);
            let mut prefix = Prefix::default();
            self.leads.extend((word.len()..=length).map(|rest| (prefix.numbers, rest)));
            for (rest, &letter) in (0..word.len()).rev().zip(&word) {
                prefix = self.extend(prefix, letter);
                self.leads.insert((prefix.numbers, rest));
            }
        }
    }

    /// Whether an ending of this length may lead to anything but a win, or to no numeral.
    fn is_telling(&self, prefix: Prefix, length: usize) -> bool {
        self.losses.is_none() || !prefix.is_void && self.leads.contains(&(prefix.numbers, length))
    }

    fn letters(&self) -> usize {
        self.numeration.radix().pow(self.inputs as u32)
    }

    fn extend(&self, mut prefix: Prefix, letter: usize) -> Prefix {
        let tracks = prefix.numbers.iter_mut().zip(&mut prefix.lower);
        for ((number, lower), digit) in tracks.zip(self.numeration.column(letter)) {
            let longer = self.numeration.append((number.cast_signed(), *lower), digit as i64);
            (*number, *lower) = (longer.0.cast_unsigned(), longer.1);
        }
        let (filled, zeros) = self.numeration.demands(letter, self.inputs);
        Prefix { zeros, is_void: prefix.is_void || prefix.zeros & filled != 0, ..prefix }
    }

    fn cell(&mut self, prefix: Prefix) -> Result<u32> {
        self.ticker.spend(4)?;
        if prefix.is_void {
            return Ok(ILLEGAL);
        } else if let Some(&cell) = self.known.get(&prefix.numbers) {
            return Ok(cell);
        }
        self.ticker.budget().fits_items::<[Prefix; 2]>(self.known.len())?;
        let cell = (self.table)(&prefix.numbers[..self.inputs])?;
        self.known.insert(prefix.numbers, cell);
        Ok(cell)
    }

    /// Whether no ending of exactly `length` letters tells the prefixes apart.
    fn agree(&mut self, a: Prefix, b: Prefix, length: usize) -> Result<bool> {
        let are_telling = [a, b].map(|prefix| self.is_telling(prefix, length));
        if are_telling.contains(&false) {
            return self.ticker.tick().map(|()| are_telling == [false; 2]);
        } else if length == 0 || a.is_void && b.is_void {
            return Ok(self.cell(a)? == self.cell(b)?);
        }
        for letter in 0..self.letters() {
            if !self.agree(self.extend(a, letter), self.extend(b, letter), length - 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first state that no ending of up to `longest` letters tells from the prefix.
    fn state_like(
        &mut self,
        prefix: Prefix,
        states: &[(Prefix, usize)],
        longest: usize,
    ) -> Result<Option<usize>> {
        'states: for (at, &(state, _)) in states.iter().enumerate() {
            for length in 0..=longest {
                if !self.agree(state, prefix, length)? {
                    continue 'states;
                }
            }
            return Ok(Some(at));
        }
        Ok(None)
    }

    /// The machine that the settings of up to `length` digits suggest, unless they are too few to
    /// give every state its successors.
    pub fn learn(&mut self, numeration: Numeration, length: usize) -> Result<Option<Machine>> {
        self.numeration = numeration;
        self.find_leads(length);
        let mut states = vec![(Prefix::default(), 0)];
        let mut next = Vec::new();
        let mut outputs = Vec::new();
        while let Some(&(state, depth)) = states.get(outputs.len()) {
            if depth == length || self.losses.is_some() && states.len() > MOST_SPARSE_STATES {
                return Ok(None);
            }
            // Illegal settings have helped to tell states apart, and may now have any value.
            let cell = if self.is_telling(state, 0) { self.cell(state)? } else { WIN };
            outputs.push(if cell == ILLEGAL { 0 } else { cell });
            for letter in 0..self.letters() {
                let longer = self.extend(state, letter);
                let target =
                    self.state_like(longer, &states, length - depth - 1)?.unwrap_or_else(|| {
                        states.push((longer, depth + 1));
                        states.len() - 1
                    });
                next.push(target as u32);
            }
        }
        Machine::new(self.numeration, self.inputs, &next, &outputs, self.ticker.budget()).map(Some)
    }

    /// Whether the machine that was learnt last is right on all settings of `length` digits.
    pub fn predicts(&mut self, machine: &Machine, length: usize) -> Result<bool> {
        self.fits(machine, 0, Prefix::default(), length)
    }

    /// Whether the machine, from the state after the prefix, is right on all endings of `length`.
    fn fits(
        &mut self,
        machine: &Machine,
        state: u32,
        prefix: Prefix,
        length: usize,
    ) -> Result<bool> {
        if length == 0 || prefix.is_void {
            return Ok([ILLEGAL, machine.outputs()[state as usize]].contains(&self.cell(prefix)?));
        }
        for letter in 0..self.letters() {
            if !self.fits(
                machine,
                machine.step(state, letter),
                self.extend(prefix, letter),
                length - 1,
            )? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
