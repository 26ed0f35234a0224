//! Sums and negatives, and copies from one store of forms into another.

use rustc_hash::FxHashMap;

use super::forms::{Form, Forms, Options, ZERO};
use crate::error::Result;

/// The numbers that the forms of one store have in another.
pub type Imported = FxHashMap<Form, Form>;

impl Forms {
    #[inline]
    pub fn negative(&mut self, form: Form) -> Form {
        self.node(form).negative.unwrap_or_else(|| self.find_negative(form))
    }

    fn find_negative(&mut self, form: Form) -> Form {
        let mut negative = ZERO;
        for inner in self.unknown_within(form, |inner| self.node(inner).negative.is_some()) {
            negative = match self.simple(inner) {
                Some(value) => self.of_simple(value.negative()),
                None => self.of_canonical([1, 0].map(|side| {
                    let options = self.listed_options(inner, side).iter();
                    options.filter_map(|&option| self.node(option).negative).collect()
                })),
            };
            self.nodes[inner as usize].negative = Some(negative);
        }
        negative
    }

    #[inline]
    pub fn sum(&mut self, a: Form, b: Form) -> Result<Form> {
        self.known_sum(a, b).map_or_else(|| self.find_sum(a, b), Ok)
    }

    pub fn difference(&mut self, a: Form, b: Form) -> Result<Form> {
        let minus_b = self.negative(b);
        self.sum(a, minus_b)
    }

    #[inline]
    fn known_sum(&mut self, a: Form, b: Form) -> Option<Form> {
        let (a, b) = (a.min(b), a.max(b));
        if a == ZERO {
            return Some(b);
        } else if let Some(&known) = self.sums.get(&(a, b)) {
            return Some(known);
        } else if self.node(a).negative == Some(b) {
            return Some(ZERO);
        }
        let sum = self.of_simple(self.simple(a)?.plus(self.simple(b)?));
        self.sums.insert((a, b), sum);
        Some(sum)
    }

    /// A pair stays on the stack until the sums of all its options are known.
    fn find_sum(&mut self, a: Form, b: Form) -> Result<Form> {
        let (mut pending, mut sum) = (vec![(a, b)], ZERO);
        while let Some(&(a, b)) = pending.last() {
            if let Some(known) = self.known_sum(a, b) {
                pending.pop();
                sum = known;
                continue;
            }
            let (waiting, mut game) = (pending.len(), Options::default());
            for (side, sums) in game.iter_mut().enumerate() {
                // By the number translation theorem, moves in a number are left out.
                for (own, other) in [(a, b), (b, a)] {
                    let count =
                        if self.node(own).is_number { 0 } else { self.options(own, side).len() };
                    self.spend(count)?;
                    for at in 0..count {
                        let option = self.listed_options(own, side)[at];
                        match self.known_sum(option, other) {
                            Some(known) => sums.push(known),
                            None => pending.push((option, other)),
                        }
                    }
                }
            }
            if pending.len() == waiting {
                let found = self.of(game)?;
                self.sums.insert((a.min(b), a.max(b)), found);
            }
        }
        Ok(sum)
    }

    /// The number here of a form of another store. `imported` has the earlier ones from there.
    pub fn import(&mut self, from: &Self, form: Form, imported: &mut Imported) -> Form {
        if let Some(&known) = imported.get(&form) {
            return known;
        }
        for inner in from.unknown_within(form, |inner| imported.contains_key(&inner)) {
            let copy = match from.simple(inner) {
                Some(value) => self.of_simple(value.clone()),
                None => self.of_canonical([0, 1].map(|side| {
                    from.listed_options(inner, side).iter().map(|option| imported[option]).collect()
                })),
            };
            imported.insert(inner, copy);
        }
        imported[&form]
    }
}
