//! A race's chances to some decimals, from Conway's equations in floating point.

use super::{Finish, Race};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::approximate::{self, Enclosure};
use crate::exact::format::decimal;
use crate::exact::modular::ratio;
use crate::exact::{Fraction, Int};
use crate::parallel;

impl Race {
    /// Each pattern's chance to win outright, unless the error bound leaves a digit in doubt.
    pub(super) fn floating_wins(
        &self,
        digits: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<String>>> {
        let finishes = &self.overlaps.finishes;
        if digits > f64::DIGITS as usize || finishes.is_empty() {
            return Ok(None);
        }
        budget.fits_items::<[f64; 3]>(finishes.len().saturating_mul(finishes.len()))?;
        let chances: Vec<f64> = (0..self.letters.weights.len() as u32)
            .map(|letter| self.letters.chance(letter).to_f64().value())
            .collect();
        let row = |finish| budget.check().map(|()| self.floating_row(finish, &chances));
        let rows = parallel::map(finishes.iter().collect(), row);
        let rows = rows.into_iter().collect::<Result<Vec<_>>>()?;
        let solution = approximate::solve(&rows, &self.right_sides(), self.doubt(), budget)?;
        let decimals = solution.and_then(|solution| shares(&solution, digits));
        Ok(decimals.map(|decimals| self.outright(&decimals, decimal(&Fraction::ZERO, digits))))
    }

    /// The equation before its division by P(i), which keeps its entries near 1.
    fn floating_row(&self, finish: &Finish, chances: &[f64]) -> Vec<f64> {
        let mut row = vec![0.0; self.overlaps.finishes.len()];
        let (mut start, mut rest) = (self.pattern(finish), 1.0);
        for (length, columns) in finish.starts.iter().rev() {
            rest *= start[*length..].iter().map(|&at| chances[at as usize]).product::<f64>();
            start = &start[..*length];
            self.overlaps.enders[columns.clone()].iter().for_each(|&column| row[column] += rest);
        }
        row
    }

    /// Each P(i) over the largest of them, since P(i) itself may underflow.
    fn right_sides(&self) -> Vec<f64> {
        let chance = |(finish, weight): (&Finish, Int)| {
            ratio(weight, self.letters.total.pow(self.pattern(finish).len()))
        };
        let chances: Vec<_> =
            self.overlaps.finishes.iter().zip(self.scales()).map(chance).collect();
        let largest = chances.iter().max().cloned().unwrap_or(Fraction::ONE);
        chances.iter().map(|chance| (chance / &largest).to_f64().value()).collect()
    }

    /// A bound on the relative error of an entry: ε for each overlap that is added to it, and for
    /// each letter of a product unless the letters are those of a fair coin or the like.
    fn doubt(&self) -> f64 {
        let power_of_two = u64::try_from(&self.letters.total).is_ok_and(u64::is_power_of_two);
        let exact_products = power_of_two && self.letters.is_fair();
        let roundings = |finish: &Finish| {
            finish.starts.len() + if exact_products { 0 } else { self.pattern(finish).len() }
        };
        let most = self.overlaps.finishes.iter().map(roundings).max().unwrap_or(0);
        (most + 2) as f64 * f64::EPSILON
    }
}

/// Each number's share of the sum, if both ends of its enclosure round alike. None is negative.
fn shares(parts: &[Enclosure], digits: usize) -> Option<Vec<String>> {
    let exact = |x: f64| Fraction::try_from(x).ok();
    let sum = approximate::sum(parts.iter().map(|part| part.value));
    let error = exact(1.01 * (sum.error + parts.iter().map(|part| part.error).sum::<f64>()))?;
    let (least, most) = (exact(sum.value)? - &error, exact(sum.value)? + error);
    if least <= Fraction::ZERO {
        return None;
    }
    let share = |part: &Enclosure| {
        let (value, error) = (exact(part.value)?, exact(part.error)?);
        let low = decimal(&((&value - &error).max(Fraction::ZERO) / &most), digits);
        (low == decimal(&((value + error) / &least), digits)).then_some(low)
    };
    parts.iter().map(share).collect()
}
