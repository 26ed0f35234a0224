//! Deterministic automata over columns of digits, and the operations that logic needs.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::minimise::minimise;
use super::{Assignment, Numeration, Var};
use crate::budget::Ticker;
use crate::error::{Error, Result};

/// The most columns of digits that an automaton may read.
const LETTERS: usize = 1 << 14;

/// The least automaton of a set of tuples, read most significant digit first, from state 0.
///
/// Leading zeros make no difference to it, and it accepts no word with a track that is not a
/// numeral. Every operation relies on both and keeps both.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(super) numeration: Numeration,
    /// Ascending.
    pub(super) tracks: Vec<Var>,
    pub(super) letters: usize,
    /// A row of `letters` targets for each state.
    pub(super) next: Vec<u32>,
    pub(super) accepting: Vec<bool>,
}

pub(super) fn letter_count(numeration: Numeration, tracks: usize) -> Result<usize> {
    let count = u32::try_from(tracks).ok().and_then(|n| numeration.radix().checked_pow(n));
    count.filter(|&count| count <= LETTERS).ok_or_else(|| {
        Error::out_of_reach(format!("the proof would have to read {tracks} numbers at once"))
    })
}

/// For each letter over `tracks`, the letter that it shows on the tracks `seen`, in that order.
pub(super) fn views(numeration: Numeration, tracks: &[Var], seen: &[Var]) -> Vec<usize> {
    let radix = numeration.radix();
    let mut views = vec![0];
    for track in tracks {
        let places = seen.iter().zip(0..).filter(|(var, _)| *var == track);
        let scale: usize = places.map(|(_, place)| radix.pow(place)).sum();
        views = (0..radix).flat_map(|d| views.iter().map(move |view| view + d * scale)).collect();
    }
    views
}

impl Automaton {
    /// The automaton of a machine, on the words that are numerals. `tracks` ascend, `step` gives
    /// `None` for a dead end, and leading zeros must make no difference to the machine.
    pub(crate) fn explore<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: Vec<Var>,
        start: S,
        mut step: impl FnMut(&S, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
        ticker: &mut Ticker,
    ) -> Result<Self> {
        if let Numeration::Base(_) = numeration {
            return Self::reachable(numeration, tracks, start, step, accepts, ticker);
        }
        let letters = 0..letter_count(numeration, tracks.len())?;
        let demands =
            Vec::from_iter(letters.map(|letter| numeration.demands(letter, tracks.len())));
        let step = |(state, zeros): &(S, usize), letter: usize| {
            let (filled, next_zeros) = demands[letter];
            if zeros & filled == 0 { Some((step(state, letter)?, next_zeros)) } else { None }
        };
        Self::reachable(numeration, tracks, (start, 0), step, |(state, _)| accepts(state), ticker)
    }

    /// [`Self::explore`] for a machine that accepts only numerals by itself.
    fn reachable<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: Vec<Var>,
        start: S,
        mut step: impl FnMut(&S, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
        ticker: &mut Ticker,
    ) -> Result<Self> {
        const DEAD: u32 = 1;
        let letters = letter_count(numeration, tracks.len())?;
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let mut states = vec![Some(start), None];
        let (mut next, mut accepting) = (Vec::new(), Vec::new());
        while accepting.len() < states.len() {
            ticker.spend(letters)?;
            // Minimising needs a second table, and each state has an entry in the map.
            ticker.budget().fits_items::<[u32; 4]>(states.len() * (letters + 16))?;
            let state = states[accepting.len()].take();
            accepting.push(state.as_ref().is_some_and(&accepts));
            for letter in 0..letters {
                next.push(match state.as_ref().and_then(|state| step(state, letter)) {
                    None => DEAD,
                    Some(target) => *numbers.entry(target).or_insert_with_key(|target| {
                        states.push(Some(target.clone()));
                        (states.len() - 1) as u32
                    }),
                });
            }
        }
        let (next, accepting) = minimise(&next, &accepting, ticker)?;
        Ok(match accepting[..] {
            [truth] => Self::constant(numeration, truth),
            _ => Self { numeration, tracks, letters, next, accepting },
        })
    }

    pub(super) fn constant(numeration: Numeration, truth: bool) -> Self {
        Self { numeration, tracks: Vec::new(), letters: 1, next: vec![0], accepting: vec![truth] }
    }

    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    pub(super) fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters..][..self.letters]
    }

    #[inline]
    pub(super) fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters + letter]
    }

    pub(super) fn accepts(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    /// The state that gives this answer whatever follows. A least automaton has at most one.
    pub(super) fn sink(&self, answer: bool) -> Option<u32> {
        (0..self.states() as u32).find(|&state| {
            self.accepts(state) == answer && self.row(state).iter().all(|&to| to == state)
        })
    }

    pub(super) fn complement(&self, ticker: &mut Ticker) -> Result<Self> {
        let step = |&state: &u32, letter| Some(self.step(state, letter));
        let accepts = |&state: &u32| !self.accepts(state);
        Self::explore(self.numeration, self.tracks.clone(), 0, step, accepts, ticker)
    }

    /// The intersection if `both`, and otherwise the union.
    pub(super) fn product(&self, other: &Self, both: bool, ticker: &mut Ticker) -> Result<Self> {
        let tracks = sorted(self.tracks.iter().chain(&other.tracks).copied());
        letter_count(self.numeration, tracks.len())?;
        let [left, right] = [self, other].map(|side| views(self.numeration, &tracks, &side.tracks));
        // Once one side has settled the answer, the other side's state no longer matters.
        let settled = (self.sink(!both), other.sink(!both));
        let step = |&(a, b): &(u32, u32), letter: usize| {
            let (a, b) = (self.step(a, left[letter]), other.step(b, right[letter]));
            match (Some(a) == settled.0, Some(b) == settled.1) {
                (false, false) => Some((a, b)),
                _ if both => None,
                (true, _) => Some((a, 0)),
                (false, true) => Some((0, b)),
            }
        };
        if both {
            let accepts = |&(a, b): &(u32, u32)| self.accepts(a) && other.accepts(b);
            Self::reachable(self.numeration, tracks, (0, 0), step, accepts, ticker)
        } else {
            let accepts = |&(a, b): &(u32, u32)| self.accepts(a) || other.accepts(b);
            Self::explore(self.numeration, tracks, (0, 0), step, accepts, ticker)
        }
    }

    /// The automaton that reads `names[i]` where this one reads its track `i`. Names may repeat.
    pub(super) fn rename(&self, names: &[Var], ticker: &mut Ticker) -> Result<Self> {
        let tracks = sorted(names.iter().copied());
        if tracks == names {
            return Ok(Self { tracks, ..self.clone() });
        }
        let (view, dead) = (views(self.numeration, &tracks, names), self.sink(false));
        let step = |&from: &u32, letter: usize| {
            Some(self.step(from, view[letter])).filter(|&to| Some(to) != dead)
        };
        Self::reachable(self.numeration, tracks, 0, step, |&state| self.accepts(state), ticker)
    }

    /// The tuples that some value of `var` completes, by the subset construction.
    pub(super) fn project(&self, var: Var, ticker: &mut Ticker) -> Result<Self> {
        let Some(place) = self.tracks.iter().position(|&track| track == var) else {
            return Ok(self.clone());
        };
        let mut tracks = self.tracks.clone();
        tracks.remove(place);
        let view = views(self.numeration, &tracks, &self.tracks);
        let hidden = views(self.numeration, &[var], &self.tracks);
        let (dead, full) = (self.sink(false), self.sink(true));
        let advance = |states: &[u32], letter: usize| {
            let mut targets = Vec::with_capacity(states.len() * hidden.len());
            for &state in states {
                for digit in &hidden {
                    let target = self.step(state, view[letter] + digit);
                    if Some(target) == full {
                        return vec![target];
                    } else if Some(target) != dead {
                        targets.push(target);
                    }
                }
            }
            targets.sort_unstable();
            targets.dedup();
            targets
        };
        // The hidden number may be longer than the others. State 0 stays put on zeros, so these
        // sets only grow.
        let mut start = vec![0];
        loop {
            ticker.spend(start.len())?;
            let wider = advance(&start, 0);
            if wider == start {
                break;
            }
            start = wider;
        }
        let (mut meter, mut stopped, mut held) = (ticker.clone(), Ok(()), 0);
        let step = |states: &Vec<u32>, letter: usize| {
            if stopped.is_ok() {
                held += if letter == 0 { 4 * states.len() } else { 0 };
                stopped = meter.spend(states.len()).and(meter.budget().fits_items::<u32>(held));
            }
            Some(advance(states, letter)).filter(|targets| stopped.is_ok() && !targets.is_empty())
        };
        let accepts = |states: &Vec<u32>| states.iter().any(|&state| self.accepts(state));
        let projection = Self::reachable(self.numeration, tracks, start, step, accepts, ticker);
        stopped.and(projection)
    }

    /// A tuple of the set with the fewest digits, if there is one.
    pub fn witness(&self) -> Option<Assignment> {
        let mut reached_by = vec![None; self.states()];
        let mut queue = std::collections::VecDeque::from([0]);
        let mut state = loop {
            let state = queue.pop_front()?;
            if self.accepts(state) {
                break state;
            }
            for (letter, &target) in self.row(state).iter().enumerate() {
                if target != 0 && reached_by[target as usize].is_none() {
                    reached_by[target as usize] = Some((state, letter));
                    queue.push_back(target);
                }
            }
        };
        let mut word = Vec::new();
        while let Some((before, letter)) = reached_by[state as usize] {
            word.push(letter);
            state = before;
        }
        word.reverse();
        let numbers = self.numeration.numbers(&word, self.tracks.len());
        Some(self.tracks.iter().copied().zip(numbers).collect())
    }
}

/// Ascending, without repeats.
pub(super) fn sorted(vars: impl Iterator<Item = Var>) -> Vec<Var> {
    let mut vars: Vec<Var> = vars.collect();
    vars.sort_unstable();
    vars.dedup();
    vars
}
