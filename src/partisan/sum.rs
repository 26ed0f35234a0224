//! Who wins a sum of many games, and by which move.
//!
//! The canonical form of a long sum can be huge. So two bounds are tried first, which need only a
//! number or two from each part, and decide all but close sums.

use rustc_hash::FxHashMap;

use super::class::Class;
use super::forms::{Form, Forms, ZERO};
use crate::error::Result;
use crate::exact::Fraction;

pub struct Sum {
    parts: Vec<Form>,
    total: Option<Form>,
    /// Made when a bound is first needed.
    estimate: Option<Estimate>,
}

#[derive(Clone)]
struct Estimate {
    mean: Fraction,
    /// At least 0, and at least the temperature of each part.
    heat: Fraction,
    /// If each part is a number plus an all-small game, the atomic weight of those games.
    weight: Option<Form>,
}

impl Estimate {
    fn add(&mut self, forms: &mut Forms, part: Form) -> Result<()> {
        let thermograph = forms.thermograph(part)?;
        self.mean += &thermograph.mean;
        self.heat = thermograph.temperature.clone().max(self.heat.clone());
        self.weight = match self.weight.filter(|_| self.heat.is_zero()) {
            Some(weight) => {
                let small = without_mean(forms, part)?;
                forms.atomic_weight(small)?.map(|own| forms.sum(weight, own)).transpose()?
            }
            None => None,
        };
        Ok(())
    }

    /// Whether the side is sure to win, whoever starts. The stops of a sum are within its highest
    /// temperature of its mean, and an all-small game with an atomic weight of 2 is positive.
    fn favours(&self, forms: &mut Forms, side: usize) -> Result<bool> {
        let lead = if side == 0 { self.mean.clone() } else { -&self.mean };
        let Some(weight) = self.weight.filter(|_| lead.is_zero()) else {
            return Ok(lead > self.heat);
        };
        let two = forms.number([2, -2][side].into());
        forms.prefers(side, two, weight)
    }
}

fn without_mean(forms: &mut Forms, form: Form) -> Result<Form> {
    let mean = forms.thermograph(form)?.mean.clone();
    let mean = forms.number(mean);
    forms.difference(form, mean)
}

impl Sum {
    pub fn new(mut parts: Vec<Form>) -> Self {
        parts.retain(|&part| part != ZERO);
        let total = (parts.len() < 2).then(|| parts.first().copied().unwrap_or(ZERO));
        Self { parts, total, estimate: None }
    }

    fn estimate(&mut self, forms: &mut Forms) -> Result<&Estimate> {
        Ok(match &mut self.estimate {
            Some(estimate) => estimate,
            empty => {
                let mut estimate =
                    Estimate { mean: Fraction::ZERO, heat: Fraction::ZERO, weight: Some(ZERO) };
                self.parts.iter().try_for_each(|&part| estimate.add(forms, part))?;
                empty.insert(estimate)
            }
        })
    }

    pub fn mean(&mut self, forms: &mut Forms) -> Result<Fraction> {
        Ok(self.estimate(forms)?.mean.clone())
    }

    /// The canonical form, if it has been needed.
    pub fn known_total(&self) -> Option<Form> {
        self.total
    }

    /// The canonical form. Forms stay smallest if the means are taken out, equal and opposite
    /// parts go together, and the coldest go first.
    pub fn total(&mut self, forms: &mut Forms) -> Result<Form> {
        if let Some(total) = self.total {
            return Ok(total);
        }
        let mut counts = FxHashMap::<Form, i64>::default();
        for &part in &self.parts {
            let centred = without_mean(forms, part)?;
            let opposite = forms.negative(centred);
            *counts.entry(centred.min(opposite)).or_default() +=
                if centred <= opposite { 1 } else { -1 };
        }
        let mut multiples = Vec::new();
        for (form, count) in counts {
            let form = if count < 0 { forms.negative(form) } else { form };
            let multiple = (0..count.abs()).try_fold(ZERO, |sum, _| forms.sum(sum, form))?;
            multiples.push((forms.thermograph(multiple)?.temperature.clone(), multiple));
        }
        multiples.sort();
        let centred = multiples.iter().try_fold(ZERO, |sum, &(_, more)| forms.sum(sum, more))?;
        let mean = self.mean(forms)?;
        let mean = forms.number(mean);
        Ok(*self.total.insert(forms.sum(centred, mean)?))
    }

    pub fn class(&mut self, forms: &mut Forms) -> Result<Class> {
        for (side, class) in [Class::Left, Class::Right].into_iter().enumerate() {
            if self.total.is_none() && self.estimate(forms)?.favours(forms, side)? {
                return Ok(class);
            }
        }
        let total = self.total(forms)?;
        forms.class(total)
    }

    /// Whether a bound shows that the side wins by moving from a part to this option of it.
    fn surely_wins(&mut self, forms: &mut Forms, side: usize, made: (Form, Form)) -> Result<bool> {
        let (mut after, taken) = (self.estimate(forms)?.clone(), forms.negative(made.0));
        after.add(forms, taken)?;
        after.add(forms, made.1)?;
        after.favours(forms, side)
    }

    /// Whether the side wins by moving from a part to an option of it.
    pub fn wins_by(&mut self, forms: &mut Forms, side: usize, made: (Form, Form)) -> Result<bool> {
        if self.total.is_none() {
            if self.surely_wins(forms, side, made)? {
                return Ok(true);
            } else if self.surely_wins(forms, 1 - side, made)? {
                return Ok(false);
            }
        }
        let (total, (part, option)) = (self.total(forms)?, made);
        if total == part {
            return forms.prefers(side, ZERO, option);
        }
        let cost = forms.difference(part, option)?;
        forms.prefers(side, cost, total)
    }

    /// The place among a side's moves, each a part and an option of it, of one that wins if any does.
    /// No other move in that part has a better value.
    pub fn best(
        &mut self,
        forms: &mut Forms,
        side: usize,
        moves: &[(Form, Form)],
    ) -> Result<Option<usize>> {
        let mut ranked = Vec::new();
        for (at, &(part, option)) in moves.iter().enumerate() {
            let mean = forms.thermograph(part)?.mean.clone();
            let gain = forms.stop(option, 1 - side) - mean;
            ranked.push((if side == 0 { -gain } else { gain }, at));
        }
        ranked.sort();
        let mut winning = None;
        if self.class(forms)?.wins(side) {
            let tests = [Self::surely_wins, Self::wins_by];
            'tests: for test in &tests[usize::from(self.total.is_some())..] {
                for &(_, at) in &ranked {
                    if test(self, forms, side, moves[at])? {
                        winning = Some(at);
                        break 'tests;
                    }
                }
            }
        }
        let Some(mut best) = winning.or(ranked.first().map(|&(_, at)| at)) else { return Ok(None) };
        for (at, &(part, option)) in moves.iter().enumerate() {
            let (own_part, own) = moves[best];
            if part == own_part && option != own && forms.prefers(side, own, option)? {
                best = at;
            }
        }
        Ok(Some(best))
    }
}
