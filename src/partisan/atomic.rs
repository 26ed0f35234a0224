//! Atomic weights: about how many ups an all-small game is worth. They add up as games do.

use super::forms::{Form, Forms, Options};
use super::up_star::NumberUpStar;
use crate::error::Result;
use crate::exact::Fraction;

impl Forms {
    /// `None` unless the game is all-small: wherever one side has a move, so has the other.
    pub(super) fn atomic_weight(&mut self, form: Form) -> Result<Option<Form>> {
        for inner in self.unknown_within(form, |inner| self.weights.contains_key(&inner)) {
            let weighed = self.weigh(inner)?;
            self.weights.insert(inner, weighed);
        }
        Ok(self.weights[&form].map(|(weight, _)| weight))
    }

    /// The atomic weight, and a nimber that is larger than any within the form. Those of the
    /// options are known.
    fn weigh(&mut self, form: Form) -> Result<Option<(Form, u32)>> {
        if let Some(NumberUpStar { number, ups, nimber }) = self.simple(form).cloned() {
            return Ok(number.is_zero().then(|| (self.number(ups.into()), nimber + 3)));
        }
        let (mut game, mut remote) = (Options::default(), 0);
        for (side, weights) in game.iter_mut().enumerate() {
            let tax = self.number([-2, 2][side].into());
            for at in 0..self.listed_options(form, side).len() {
                let option = self.listed_options(form, side)[at];
                let Some((weight, nimber)) = self.weights[&option] else { return Ok(None) };
                weights.push(self.sum(weight, tax)?);
                remote = remote.max(nimber);
            }
        }
        let mut weight = self.of(game.clone())?;
        if !self.node(weight).is_number || !self.stop(weight, 0).is_int() {
            return Ok(Some((weight, remote)));
        }
        // Of the integers that fit between the options, the side that beats a remote star gets its best.
        let star = self.of_simple(NumberUpStar::from(Fraction::ZERO).with(0, remote));
        for side in [0, 1] {
            let step = self.number([1, -1][side].into());
            'steps: while self.prefers(side, star, form)? {
                self.spend(1)?;
                let next = self.sum(weight, step)?;
                for &limit in &game[1 - side] {
                    if self.prefers(side, limit, next)? {
                        break 'steps;
                    }
                }
                weight = next;
            }
        }
        Ok(Some((weight, remote)))
    }
}
