//! Values in one variable that repeat, perhaps rising by a constant with each period.

use crate::automata::{Machine, Numeration};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;
use crate::rules::Quantity;
use crate::table::{DRAW, ILLEGAL};

/// The values from `first` on: those of `head` once, and then those of `cycle` for ever.
/// Both are as short as they can be. An illegal position has the value [`ILLEGAL`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    /// The variable's place in the setting.
    pub variable: usize,
    /// The variable's least value.
    pub first: i64,
    pub head: Vec<u32>,
    pub cycle: Vec<u32>,
    /// What each period adds to the values of the one before.
    pub saltus: u32,
}

/// For each distance up to half the length, how many of the last items equal the item that far
/// before them. It is the Z-algorithm run backwards, in linear time.
pub fn repeats<T: PartialEq>(items: &[T]) -> Vec<u32> {
    let back = |at: usize| &items[items.len() - 1 - at];
    let mut runs = vec![0_u32; items.len() / 2 + 1];
    let (mut left, mut right) = (0, 0);
    for distance in 1..runs.len() {
        let mut run = if distance < right {
            (runs[distance - left] as usize).min(right - distance)
        } else {
            0
        };
        while distance + run < items.len() && back(run) == back(distance + run) {
            run += 1;
        }
        if distance + run > right {
            (left, right) = (distance, distance + run);
        }
        runs[distance] = run as u32;
    }
    runs
}

impl Period {
    /// The law of values whose last `length` repeat for ever.
    pub fn ending_in(variable: usize, first: i64, mut values: Vec<u32>, length: usize) -> Self {
        let cycle = &values[values.len() - length..];
        let is_period = |&shift: &usize| {
            length.is_multiple_of(shift) && cycle[shift..] == cycle[..length - shift]
        };
        let least = (1..length).find(is_period).unwrap_or(length);
        while values.len() > least && values[values.len() - 1] == values[values.len() - 1 - least] {
            values.pop();
        }
        let cycle = values.split_off(values.len() - least);
        Self { variable, first, head: values, cycle, saltus: 0 }
    }

    /// The period that the last two thirds of the values show at least four times, if one does.
    pub fn apparent(variable: usize, first: i64, values: &[u32]) -> Option<Self> {
        let rises: Vec<i64> =
            values.windows(2).map(|pair| i64::from(pair[1]) - i64::from(pair[0])).collect();
        let runs = repeats(&rises);
        let is_convincing = |&length: &usize| {
            let run = runs[length] as usize;
            run >= 3 * length && 3 * (run + length) >= 2 * values.len()
        };
        let length = (1..runs.len()).find(is_convincing)?;
        let start = rises.len() - runs[length] as usize - length;
        let saltus = values[start + length].checked_sub(values[start])?;
        let (head, cycle) = (values[..start].to_vec(), values[start..start + length].to_vec());
        Some(Self { variable, first, head, cycle, saltus })
    }

    /// The least value of the variable from which the values repeat.
    pub fn preperiod(&self) -> i64 {
        self.first + self.head.len() as i64
    }

    /// The value at an `n` of at least `first`.
    pub fn value(&self, n: &Int) -> Int {
        let early =
            usize::try_from(n - Int::from(self.first)).ok().and_then(|at| self.head.get(at));
        if let Some(&value) = early {
            return value.into();
        }
        let (turns, place) =
            floor_div_rem(&(n - Int::from(self.preperiod())), &self.cycle.len().into());
        let place = usize::try_from(place).expect("a remainder by a length is an index");
        turns * Int::from(self.saltus) + Int::from(self.cycle[place])
    }

    /// The values of the head and of the first cycle.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.head.iter().chain(&self.cycle).copied()
    }

    pub fn has_draws(&self, quantity: Quantity) -> bool {
        quantity == Quantity::Outcome && self.cells().any(|cell| cell == DRAW)
    }

    /// A machine that reads the variable in binary. The values must not rise, nor start below 0.
    ///
    /// A state is the number read so far, less whole periods once it is past the head.
    /// Appending a digit keeps two such numbers past the head, and equal modulo the period.
    pub fn machine(&self, budget: &Budget) -> Result<Machine> {
        let start = usize::try_from(self.preperiod()).unwrap_or(usize::MAX);
        let length = self.cycle.len();
        budget.fits_items::<[u32; 16]>(start.saturating_add(length))?;
        let before = std::iter::repeat_n(0, start - self.head.len());
        let outputs: Vec<u32> = before.chain(self.cells()).collect();
        let reduced = |n: usize| if n < start { n } else { start + (n - start) % length } as u32;
        let next: Vec<u32> = (0..2 * outputs.len()).map(reduced).collect();
        Machine::new(Numeration::BINARY, 1, &next, &outputs, budget)
    }

    /// The law of a function of the values, which must not rise.
    pub fn map(&self, function: impl Fn(u32) -> u32) -> Self {
        let values = self.head.iter().chain(&self.cycle);
        let values = values.map(|&value| if value == ILLEGAL { value } else { function(value) });
        Self::ending_in(self.variable, self.first, values.collect(), self.cycle.len())
    }

    /// What the cycle, carried back to the start, gives for `n`.
    pub(super) fn regular(&self, n: i64) -> Option<i64> {
        let (distance, length) = (n - self.preperiod(), self.cycle.len() as i64);
        let value = self.cycle[distance.rem_euclid(length) as usize];
        (value != ILLEGAL)
            .then(|| i64::from(value) + distance.div_euclid(length) * i64::from(self.saltus))
    }

    /// The positions that break the cycle, with their values.
    pub fn exceptions(&self) -> impl Iterator<Item = (i64, u32)> + Clone {
        let legal =
            (self.first..).zip(self.head.iter().copied()).filter(|&(_, value)| value != ILLEGAL);
        legal.filter(|&(n, value)| self.regular(n) != Some(value.into()))
    }

    /// The values for each remainder by the period, from 0, before any rise.
    pub fn by_remainder(&self) -> Vec<Option<i64>> {
        (0..self.cycle.len() as i64).map(|n| self.regular(n)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_those_of_direct_comparison() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let items: Vec<u8> = (0..random.usize(0..30)).map(|_| random.u8(0..5) / 4).collect();
            for (distance, &run) in repeats(&items).iter().enumerate().skip(1) {
                let same = (distance..items.len())
                    .rev()
                    .take_while(|&at| items[at] == items[at - distance]);
                assert_eq!(run as usize, same.count());
            }
        }
    }
}
