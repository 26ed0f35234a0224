//! From a game's options to its canonical form.

use dashu_base::Abs;
use rustc_hash::FxHashSet;

use super::forms::{DRAFT, Form, Forms, Options, Stop};
use super::up_star::simplest_between;
use crate::error::Result;
use crate::exact::modular::denominator;

impl Forms {
    /// The canonical form of the game with these options for Left and for Right.
    pub fn of(&mut self, mut game: Options) -> Result<Form> {
        self.spend(1 + game[0].len() + game[1].len())?;
        for options in &mut game {
            options.sort_unstable();
            options.dedup();
        }
        if let Some(form) = self.by_mex(&game) {
            return Ok(form);
        }
        for (side, options) in game.iter_mut().enumerate() {
            self.drop_dominated(options, side)?;
        }
        if let Some(&known) = self.by_options.get(&game) {
            return Ok(known);
        }
        let stops = [0, 1].map(|side| self.best_stop(&game, side));
        let form = match (self.as_number(&game, stops)?, stops) {
            (Some(number), _) => number,
            (None, [Some(left), Some(right)]) => {
                self.set_draft(&game, [left, right]);
                let simpler = [self.irreversible(&game[0], 0)?, self.irreversible(&game[1], 1)?];
                self.of_canonical(simpler)
            }
            (None, _) => unreachable!("a game in which a side has no move is an integer"),
        };
        self.by_options.insert(game, form);
        Ok(form)
    }

    /// Where both sides have the same options, each one number plus a nimber, as in an impartial game.
    fn by_mex(&mut self, [left, right]: &Options) -> Option<Form> {
        let first = self.simple(*left.first()?).filter(|_| left == right)?;
        let mut is_reached = vec![false; left.len() + 1];
        for &option in left {
            let value = self.simple(option)?;
            (value.ups == 0 && value.number == first.number).then_some(())?;
            is_reached[(value.nimber as usize).min(left.len())] = true;
        }
        let mex = is_reached[..left.len()].iter().take_while(|&&is_reached| is_reached).count();
        Some(self.of_simple(first.with(0, mex as u32)))
    }

    /// It keeps the order of the options.
    fn drop_dominated(&mut self, options: &mut Vec<Form>, side: usize) -> Result<()> {
        let mut kept = 0;
        'options: for at in 0..options.len() {
            let option = options[at];
            self.ticker.spend(kept)?;
            for &other in &options[..kept] {
                if self.prefers(side, option, other)? {
                    continue 'options;
                }
            }
            let rivals = std::mem::take(&mut kept);
            for rival in 0..rivals {
                options[kept] = options[rival];
                kept += usize::from(!self.prefers(side, options[rival], option)?);
            }
            options[kept] = option;
            kept += 1;
        }
        options.truncate(kept);
        Ok(())
    }

    /// The simplicity theorem: if there are numbers that no Left option is at least and no Right
    /// option at most, the game is the simplest of them. They are those between the two `stops`,
    /// perhaps with those ends.
    fn as_number(&mut self, game: &Options, stops: [Option<Stop>; 2]) -> Result<Option<Form>> {
        let order = stops[0].zip(stops[1]).map(|(low, high)| self.compare_stops(low, high));
        if order.is_some_and(|order| order.is_gt()) {
            return Ok(None);
        }
        let mut fitting = Vec::new();
        if order.is_none_or(|order| order.is_lt()) {
            let [low, high] = stops.map(|stop| stop.map(|stop| self.value_of(stop)));
            fitting.push(self.number(simplest_between(low, high)));
        }
        'ends: for end in stops.into_iter().flatten() {
            for (side, options) in game.iter().enumerate() {
                for &option in options {
                    if self.prefers(side, end.number, option)? {
                        continue 'ends;
                    }
                }
            }
            fitting.push(end.number);
        }
        Ok(fitting.into_iter().min_by_key(|&form| {
            let number = self.stop(form, 0);
            (denominator(number), number.numerator().clone().abs())
        }))
    }

    /// A side's options in the draft, with the reversible ones bypassed. No step changes the game's
    /// value, so all comparisons are with the draft as it is.
    fn irreversible(&mut self, options: &[Form], side: usize) -> Result<Vec<Form>> {
        let (mut pending, mut seen) = (options.to_vec(), FxHashSet::default());
        let mut kept = Vec::new();
        'options: while let Some(option) = pending.pop() {
            let mut at = 0;
            while let Some(&reply) = self.options(option, 1 - side).get(at) {
                self.spend(1)?;
                // The reply leaves the side no better off than at first, so it must move on from there.
                if self.prefers(side, reply, DRAFT)? {
                    pending
                        .extend(self.options(reply, side).iter().filter(|&&new| seen.insert(new)));
                    continue 'options;
                }
                at += 1;
            }
            kept.push(option);
        }
        if !seen.is_empty() {
            self.drop_dominated(&mut kept, side)?;
        }
        Ok(kept)
    }
}
