//! Random draws that are the same on every machine.

use std::ops::{Deref, DerefMut, RangeBounds};

/// fastrand's generator, but for the draws that depend on the width of `usize`. These always use
/// 64 bits, so that a browser samples what the program does, and so finds the same formula.
#[derive(Clone, Debug)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// The range must have an end.
    pub fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let wide = |&end: &usize| end as u64;
        self.0.u64((range.start_bound().map(wide), range.end_bound().map(wide))) as usize
    }

    pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
    ) -> Option<I::Item> {
        let mut items = items.into_iter();
        let place = (items.len() > 0).then(|| self.usize(..items.len()))?;
        items.nth(place)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.usize(..=last));
        }
    }
}

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
