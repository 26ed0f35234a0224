//! Learns an automaton from a table of values.
//!
//! Two beginnings of a position's digits are one state if no ending that the table holds tells
//! them apart (Myhill and Nerode). That is only a guess, however large the table.

use rustc_hash::FxHashMap;

use crate::automata::{Machine, Numeration};
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::table::ILLEGAL;

const NUMERATIONS: [Numeration; 3] =
    [Numeration::BINARY, Numeration::ZECKENDORF, Numeration::Base(3)];
pub const MOST_INPUTS: usize = 4;

/// The table's cell for values of the free variables, which may be [`ILLEGAL`].
pub type Table<'a> = dyn FnMut(&[u64]) -> Result<u32> + 'a;

/// Each numeration with each number of digits to learn from, the smallest tables first.
pub fn schedule(inputs: usize, cells: u64) -> Vec<(Numeration, usize)> {
    let mut all = Vec::new();
    for numeration in NUMERATIONS {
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
    /// With Zeckendorf digits: the numbers with each digit one place lower, and the last letter.
    lower: [u64; MOST_INPUTS],
    last: usize,
    /// Whether a track is no numeral.
    is_void: bool,
}

/// Asks the table about small settings first, and once about each.
pub struct Learner<'a, 'b> {
    table: &'a mut Table<'b>,
    known: FxHashMap<[u64; MOST_INPUTS], u32>,
    inputs: usize,
    numeration: Numeration,
    ticker: Ticker,
}

impl<'a, 'b> Learner<'a, 'b> {
    pub fn new(table: &'a mut Table<'b>, inputs: usize, budget: &Budget) -> Self {
        let known = FxHashMap::default();
        Self { table, known, inputs, numeration: Numeration::BINARY, ticker: budget.ticker() }
    }

    fn letters(&self) -> usize {
        self.numeration.radix().pow(self.inputs as u32)
    }

    fn extend(&self, mut prefix: Prefix, letter: usize) -> Prefix {
        let tracks = prefix.numbers.iter_mut().zip(&mut prefix.lower);
        for ((number, lower), digit) in tracks.zip(self.numeration.column(letter)) {
            (*number, *lower) = match self.numeration {
                Numeration::Base(base) => (*number * u64::from(base) + digit as u64, 0),
                Numeration::Ostrowski(_) => (*number + *lower + digit as u64, *number + digit as u64),
            };
        }
        let clashes = self.numeration == Numeration::ZECKENDORF && prefix.last & letter != 0;
        Prefix { last: letter, is_void: prefix.is_void || clashes, ..prefix }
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
        if length == 0 || a.is_void && b.is_void {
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
        let mut states = vec![(Prefix::default(), 0)];
        let mut next = Vec::new();
        let mut outputs = Vec::new();
        while let Some(&(state, depth)) = states.get(outputs.len()) {
            if depth == length {
                return Ok(None);
            }
            // Illegal settings have helped to tell states apart, and may now have any value.
            outputs.push(Some(self.cell(state)?).filter(|&cell| cell != ILLEGAL).unwrap_or(0));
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
