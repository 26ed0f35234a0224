//! Pattern races: letters are drawn until one of some patterns turns up.
//!
//! **Conway's equations.** Let x(j) be the chance that the race ends with the finish j, and E the
//! mean number of draws. At each moment before the end, imagine that the next draws spell the
//! pattern i. The race then ends after some k of them, with a finish whose last k letters are the
//! first k of i. Summed over all moments,
//!
//! ```text
//! E · P(i) = Σ over j and such k of x(j) · P(i without its first k letters).
//! ```
//!
//! Divided by P(i) this reads C·x = E·1. So the solution y of C·y = 1 gives x = y / Σy and
//! E = 1 / Σy, from one unknown for each pattern, however long the patterns are.

mod floating;
mod letters;
mod overlaps;
mod reply;
mod residues;
mod rows;
#[cfg(test)]
mod tests;

pub use letters::{Letter, Letters};
use overlaps::{Finish, Overlaps};
pub use reply::best_reply;
use residues::Residues;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::linear::{self, Row, Solution};
use crate::exact::modular::ratio;
use crate::exact::{Format, Fraction, Int};
use crate::parallel;

#[derive(Clone, Debug)]
pub struct Race {
    letters: Letters,
    patterns: Vec<Vec<Letter>>,
    overlaps: Overlaps,
}

/// A race with its equations solved.
#[derive(Clone, Debug)]
pub struct Odds<'a> {
    race: &'a Race,
    /// y, with a numerator for each finish.
    solution: Solution,
    /// The sum of those numerators: 0 if the race never ends.
    total: Int,
}

/// Each pattern's chance to win outright, and the chance of each set of patterns that can tie.
#[derive(Clone, Debug, PartialEq)]
pub struct Chances {
    pub wins: Vec<Fraction>,
    pub ties: Vec<(Vec<usize>, Fraction)>,
}

impl Race {
    /// A race of patterns that are not empty.
    pub fn new(letters: Letters, patterns: Vec<Vec<Letter>>, budget: &Budget) -> Result<Self> {
        let racing = (0..patterns.len()).filter(|&at| letters.can_draw(&patterns[at])).collect();
        let overlaps = Overlaps::new(&patterns, racing, budget)?;
        Ok(Self { letters, patterns, overlaps })
    }

    pub fn letters(&self) -> &Letters {
        &self.letters
    }

    pub fn patterns(&self) -> &[Vec<Letter>] {
        &self.patterns
    }

    /// A race with a pattern that can be drawn ends with probability 1, and any other never does.
    pub fn ends(&self) -> bool {
        !self.overlaps.finishes.is_empty()
    }

    pub fn can_tie(&self) -> bool {
        self.overlaps.finishes.iter().any(|finish| finish.winners.len() > 1)
    }

    /// Each pattern's chance to win outright, as text. Decimals come from floating point
    /// whenever its error bound settles every digit.
    pub fn wins(&self, format: &Format, budget: &Budget) -> Result<Vec<String>> {
        if let Format::Digits(digits) = format
            && let Some(decimals) = self.floating_wins(*digits, budget)?
        {
            return Ok(decimals);
        }
        if let Some(Residues { finishes, .. }) = self.residues(format, budget)? {
            return Ok(self.outright(&finishes, Int::ZERO).iter().map(Int::to_string).collect());
        }
        let Odds { solution, total, .. } = self.solve(budget)?;
        let shares = self.outright(&solution.numerators, Int::ZERO);
        format.show_shares(&shares, &total.max(Int::ONE), budget)
    }

    /// The mean number of draws, as text; `None` if the race never ends.
    pub fn mean(&self, format: &Format, budget: &Budget) -> Result<Option<String>> {
        match self.residues(format, budget)? {
            Some(Residues { mean, .. }) => Ok(Some(mean.to_string())),
            None => self.solve(budget)?.mean().map(|mean| format.show(&mean)).transpose(),
        }
    }

    pub fn solve(&self, budget: &Budget) -> Result<Odds<'_>> {
        let solution = solve(&self.rows(|_| 1, budget)?, &self.scales(), budget)?;
        Ok(Odds { race: self, total: solution.numerators.iter().sum(), solution })
    }

    fn pattern(&self, finish: &Finish) -> &[Letter] {
        &self.patterns[finish.longest]
    }

    /// What each equation is multiplied by, to make its entries integers.
    fn scales(&self) -> Vec<Int> {
        let scale = |finish| self.letters.weight_of(self.pattern(finish));
        self.overlaps.finishes.iter().map(scale).collect()
    }

    /// For each pattern, its finish's item if it wins that alone, and else `none`.
    fn outright<T: Clone>(&self, by_finish: &[T], none: T) -> Vec<T> {
        let mut by_pattern = vec![none; self.patterns.len()];
        for (finish, item) in self.overlaps.finishes.iter().zip(by_finish) {
            if let [winner] = finish.winners[..] {
                by_pattern[winner] = item.clone();
            }
        }
        by_pattern
    }
}

fn solve(rows: &[Row], right: &[Int], budget: &Budget) -> Result<Solution> {
    let solve = if linear::are_few_and_long(rows) { linear::eliminate } else { linear::solve };
    solve(rows, right, budget)?.ok_or_else(|| {
        Error::out_of_reach("the race's equations are singular modulo each prime tried")
    })
}

impl Odds<'_> {
    pub fn chances(&self, budget: &Budget) -> Result<Chances> {
        let chance = |y: &Int| budget.check().map(|()| ratio(y.clone(), self.total.clone()));
        let chances = parallel::map(self.solution.numerators.iter().collect(), chance);
        let chances = chances.into_iter().collect::<Result<Vec<_>>>()?;
        let wins = self.race.outright(&chances, Fraction::ZERO);
        let ties = (self.race.overlaps.finishes.iter().zip(chances))
            .filter(|(finish, _)| finish.winners.len() > 1)
            .map(|(finish, chance)| (finish.winners.clone(), chance));
        Ok(Chances { wins, ties: ties.collect() })
    }

    /// The mean number of draws; `None` if the race never ends.
    pub fn mean(&self) -> Option<Fraction> {
        self.race.ends().then(|| ratio(self.solution.denominator.clone(), self.total.clone()))
    }

    /// The variance of the number of draws; `None` if the race never ends.
    ///
    /// Conway's equations hold for generating functions too, with z^-k on an overlap of k letters.
    /// Their derivative at z = 1 gives `E² + E - 2E · w·D·x`, where w·C = 1 and D is C with each
    /// overlap counted k times.
    pub fn variance(&self, budget: &Budget) -> Result<Option<Fraction>> {
        if !self.race.ends() {
            return Ok(None);
        }
        let rows = self.race.rows(|_| 1, budget)?;
        let mut columns = vec![Row::new(); rows.len()];
        for (at, row) in rows.into_iter().enumerate() {
            row.into_iter().for_each(|(column, entry)| columns[column].push((at, entry)));
        }
        let w = solve(&columns, &vec![Int::ONE; columns.len()], budget)?;
        let share = |(row, w): (Row, &Int)| {
            let products = row.iter().map(|(at, entry)| entry * &self.solution.numerators[*at]);
            budget.check().map(|()| w * products.sum::<Int>())
        };
        let counted = self.race.rows(|length| length, budget)?.into_iter().zip(&w.numerators);
        let sum = parallel::map(counted.collect(), share).into_iter().sum::<Result<Int>>()?;
        // E is `above / total`. Lowest terms are dear, so they are sought only once, and without
        // the determinant where that is the denominator of both solutions.
        let (above, total) = (&self.solution.denominator, &self.total);
        let rest = (above + total) * &w.denominator - sum * 2;
        Ok(Some(match *above == w.denominator {
            true => ratio(rest, total * total),
            false => ratio(rest * above, total * total * w.denominator),
        }))
    }
}
