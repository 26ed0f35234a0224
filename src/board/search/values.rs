//! The values of regions: Grundy values in an impartial game, and else canonical forms.

use super::{Aim, Rest, Search};
use crate::board::bits::Bits;
use crate::board::regions::Region;
use crate::board::shared::Shared;
use crate::board::symbol::Step;
use crate::partisan::{Form, ZERO};
use crate::rules::with_stack;

/// In a search for the outcome, a partisan region with up to this many cells that may change is
/// replaced by its value.
const SMALL_REGION: u32 = 12;

impl<B: Bits> Search<B> {
    /// For an impartial game of normal play without end lines. It is the size of the
    /// Nim heap that, added to the position, makes it a loss.
    pub fn grundy(&mut self, shared: &Shared, position: B) -> Step<u32> {
        let (least, _) = self.symmetries.least(position);
        if let Some(&known) = self.values.get(&least) {
            return Ok(known);
        }
        let mut heap = 0;
        while self.search(shared, position, Aim { rest: heap, player: 0, need: 1 })? {
            heap += 1;
        }
        self.remember(least, heap);
        Ok(heap)
    }

    /// For a partisan game of normal play whose only end lines are `lose if`.
    pub fn form(&mut self, position: B) -> Step<Form> {
        let Some(splitter) = &mut self.splitter else { return self.form_of_region(position) };
        let first = self.regions.len();
        splitter.split(&self.game, position, &mut self.regions);
        let mut sum = ZERO;
        for at in first..self.regions.len() {
            let form = self.form_of_region(self.regions[at].position)?;
            sum = self.forms.sum(sum, form)?;
        }
        self.regions.truncate(first);
        Ok(sum)
    }

    fn form_of_region(&mut self, region: B) -> Step<Form> {
        let (least, is_swapped) = self.symmetries.least(region);
        let form = match self.values.get(&least) {
            Some(&known) => known,
            None => {
                self.valued += 1;
                self.ticker.spend(64)?;
                let options = with_stack(|| -> Step<_> {
                    Ok([self.forms_of_options(least, 0)?, self.forms_of_options(least, 1)?])
                })?;
                let form = self.forms.of(options)?;
                self.remember(least, form);
                form
            }
        };
        Ok(if is_swapped { self.forms.negative(form) } else { form })
    }

    fn forms_of_options(&mut self, region: B, player: usize) -> Step<Vec<Form>> {
        let first = self.children.len();
        if self.game.ending(region, player)?.is_none() {
            self.game.children(region, player, &mut self.children)?;
        }
        let mut forms = Vec::with_capacity(self.children.len() - first);
        for at in first..self.children.len() {
            forms.push(self.form(self.children[at].position)?);
        }
        self.children.truncate(first);
        Ok(forms)
    }

    /// The cache of values may be cleared. Forms are named by their numbers, so they must all stay.
    fn remember(&mut self, region: B, value: Rest) {
        let room = self.ticker.budget().memory_limit() / 2;
        if (4 * self.values.len() * size_of::<(B, Rest)>()) as u64 > room {
            self.values.clear();
        }
        self.values.insert(region, value);
    }

    /// Takes dead cells off the board, and regions whose value is known or cheap to find.
    #[inline]
    pub(super) fn simplify(
        &mut self,
        shared: &Shared,
        position: B,
        mut rest: Rest,
    ) -> Step<(B, Rest)> {
        let Some(splitter) = &mut self.splitter else { return Ok((position, rest)) };
        let first = self.regions.len();
        splitter.split(&self.game, position, &mut self.regions);
        let largest = (first..self.regions.len()).max_by_key(|&at| self.regions[at].size);
        let mut board = B::default();
        for at in first..self.regions.len() {
            let Region { position, size } = self.regions[at];
            match self.is_impartial() {
                true if Some(at) != largest => rest ^= self.grundy(shared, position)?,
                false if size <= SMALL_REGION => {
                    let form = self.form_of_region(position)?;
                    rest = self.forms.sum(rest, form)?;
                }
                _ => board = board | position,
            }
        }
        self.regions.truncate(first);
        Ok((board, rest))
    }
}
