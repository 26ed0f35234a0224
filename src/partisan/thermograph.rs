//! Thermographs: a game's stops when each move costs a tax t, for all t from 0 on.

use std::sync::Arc;

use super::forms::{Form, Forms};
use crate::error::Result;
use crate::exact::Fraction;
use crate::exact::modular::{denominator, ratio};

#[derive(Clone, Debug, PartialEq)]
pub struct Thermograph {
    /// The taxed stop with Left to move, and with Right.
    pub walls: [Wall; 2],
    /// The tax at which the walls meet. For a number with denominator d it is -1/d.
    pub temperature: Fraction,
    /// Where they meet.
    pub mean: Fraction,
}

/// Corners as (tax, stop), from a tax of 0 up. It is straight between them, and constant above the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall(pub Vec<(Fraction, Fraction)>);

impl Wall {
    pub fn at(&self, tax: &Fraction) -> Fraction {
        let above = self.0.partition_point(|(corner, _)| corner <= tax);
        let (low, start) = &self.0[above - 1];
        self.0.get(above).map_or_else(
            || start.clone(),
            |(high, end)| start + (end - start) * (tax - low) / (high - low),
        )
    }

    /// The wall through these taxes, which ascend, without the points at which it does not bend.
    fn through(
        taxes: impl Iterator<Item = Fraction>,
        stop: impl Fn(&Fraction) -> Fraction,
    ) -> Self {
        let mut corners = Vec::<(Fraction, Fraction)>::new();
        for tax in taxes {
            let next = stop(&tax);
            if let [.., (t0, x0), (t1, x1)] = &corners[..]
                && (x1 - x0) * (&tax - t1) == (&next - x1) * (t1 - t0)
            {
                corners.pop();
            }
            corners.push((tax, next));
        }
        Self(corners)
    }

    /// The taxes at which this wall or the other has a corner, ascending.
    fn taxes_with(&self, other: &Self) -> Vec<Fraction> {
        let mut taxes = Vec::from_iter(self.0.iter().chain(&other.0).map(|(tax, _)| tax.clone()));
        taxes.sort();
        taxes.dedup();
        taxes
    }

    /// At each tax, the stop of the two that this side prefers.
    fn best(&self, other: &Self, side: usize) -> Self {
        let mut taxes = self.taxes_with(other);
        let gap = |tax: &Fraction| self.at(tax) - other.at(tax);
        let crossings =
            taxes.windows(2).filter(|ends| gap(&ends[0]) * gap(&ends[1]) < Fraction::ZERO);
        taxes.extend(Vec::from_iter(crossings.map(|ends| root(&ends[0], &ends[1], gap))));
        taxes.sort();
        Self::through(taxes.into_iter(), |tax| {
            [Fraction::max, Fraction::min][side](self.at(tax), other.at(tax))
        })
    }
}

/// Where a function that is linear between two taxes is zero.
fn root(low: &Fraction, high: &Fraction, function: impl Fn(&Fraction) -> Fraction) -> Fraction {
    let (start, end) = (function(low), function(high));
    low + (high - low) * &start / (&start - end)
}

impl Thermograph {
    /// That of a number plus an infinitesimal.
    pub fn mast(mean: Fraction, temperature: Fraction) -> Self {
        let wall = Wall(vec![(Fraction::ZERO, mean.clone())]);
        Self { walls: [wall.clone(), wall], temperature, mean }
    }

    /// From the best that each side can get by a move, before the tax on that move.
    fn of_options([left, right]: [Wall; 2]) -> Self {
        let gap = |tax: &Fraction| left.at(tax) - right.at(tax) - tax - tax;
        let mut taxes = left.taxes_with(&right);
        // The gap never grows. Above the last corner only the tax closes it.
        let open = taxes.partition_point(|tax| gap(tax) > Fraction::ZERO);
        let temperature = match taxes[..open].last() {
            Some(low) => root(low, &taxes.get(open).cloned().unwrap_or(low + Fraction::ONE), gap),
            None => Fraction::ZERO,
        };
        taxes.truncate(open);
        taxes.push(temperature.clone());
        let walls = [
            Wall::through(taxes.iter().cloned(), |tax| left.at(tax) - tax),
            Wall::through(taxes.iter().cloned(), |tax| right.at(tax) + tax),
        ];
        Self { mean: walls[0].at(&temperature), walls, temperature }
    }
}

impl Forms {
    pub fn thermograph(&mut self, form: Form) -> Result<Arc<Thermograph>> {
        for inner in self.unknown_within(form, |inner| self.thermographs.contains_key(&inner)) {
            self.spend(64)?;
            let found = self.thermograph_from_options(inner);
            self.other_bytes += 256 + 128 * (found.walls[0].0.len() + found.walls[1].0.len());
            self.thermographs.insert(inner, Arc::new(found));
        }
        Ok(Arc::clone(&self.thermographs[&form]))
    }

    fn thermograph_from_options(&self, form: Form) -> Thermograph {
        let stop = self.stop(form, 0);
        if self.node(form).is_number {
            return Thermograph::mast(stop.clone(), ratio((-1).into(), denominator(stop)));
        } else if stop == self.stop(form, 1) {
            return Thermograph::mast(stop.clone(), Fraction::ZERO);
        }
        Thermograph::of_options([0, 1].map(|side| {
            let options = self.listed_options(form, side).iter();
            let walls = options.map(|option| self.thermographs[option].walls[1 - side].clone());
            walls.reduce(|best, wall| best.best(&wall, side)).expect("it is no number")
        }))
    }
}
