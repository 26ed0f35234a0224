//! Guesses where the bounds of an iteration are heading, and tells if a sweep confirms that.
//!
//! Once the best moves stay the same, a sweep is a linear map with no negative coefficient. If each
//! bound then rises by at least `r` times its last step, it does so in all later sweeps, and so has
//! at least `r / (1 - r)` steps to go.

use super::scale::{Pair, Scale};

/// Below this ratio, plain sweeps are about as quick.
const LEAST_RATIO: f64 = 0.2;

pub struct Extrapolation<S: Scale> {
    ends: Vec<End<S>>,
    /// The least ratio of an end's last two steps.
    ratio: f64,
    /// How many sweeps to sit out, and how many after the next wrong guess.
    pause: usize,
    penalty: usize,
}

/// One end of a member's interval.
struct End<S: Scale> {
    member: usize,
    side: usize,
    bound: S::Number,
    /// How far the last sweep raised it.
    step: f64,
}

impl<S: Scale> Extrapolation<S> {
    /// Only the members that a sweep reads before it narrows them are worth following.
    pub fn new(members: impl Iterator<Item = usize>, pairs: &[Pair<S>]) -> Self {
        let end = |member: usize, side: usize| {
            let bound = pairs[member][side].clone();
            End { member, side, bound, step: 0.0 }
        };
        let ends = members.flat_map(|member| [end(member, 0), end(member, 1)]).collect();
        Self { ends, ratio: 0.0, pause: 0, penalty: 1 }
    }

    /// Takes note of a sweep.
    pub fn follow(&mut self, scale: &S, pairs: &[Pair<S>], is_settled: impl Fn(usize) -> bool) {
        // A guess falls short by this much of a step, so that rounding does not fail its check.
        // The factor below does the same for the floats in which steps are measured.
        let noise = 2.0 * scale.rounding(1.0, 8);
        self.ends.retain(|end| !is_settled(end.member));
        (self.ratio, self.pause) = (f64::INFINITY, self.pause.saturating_sub(1));
        for end in &mut self.ends {
            let bound = &pairs[end.member][end.side];
            let step = scale.float(&(bound.clone() - end.bound.clone()));
            if end.step > 0.0 {
                self.ratio = self.ratio.min((step * (1.0 - 1e-12) - noise) / end.step);
            }
            (end.bound, end.step) = (bound.clone(), step);
        }
    }

    pub fn is_clear(&self) -> bool {
        self.pause == 0 && (LEAST_RATIO..1.0).contains(&self.ratio)
    }

    /// Raises the bounds that are rising to its guesses.
    pub fn guess(&mut self, scale: &S, pairs: &mut [Pair<S>]) {
        let steps_to_go = self.ratio / (1.0 - self.ratio);
        for end in self.ends.iter_mut().filter(|end| end.step > 0.0) {
            end.bound = end.bound.clone() + scale.number(end.step * steps_to_go);
            pairs[end.member][end.side] = end.bound.clone();
        }
    }

    /// Whether a sweep has raised every guess further. The bounds are true only if this misses none.
    pub fn is_confirmed(&self, pairs: &[Pair<S>]) -> bool {
        let mut guesses = self.ends.iter().filter(|end| end.step > 0.0);
        guesses.all(|end| pairs[end.member][end.side] > end.bound)
    }

    /// Measures the next steps from the guesses.
    pub fn keep(&mut self) {
        self.ends.iter_mut().for_each(|end| end.step = 0.0);
    }

    /// Goes back to the bounds before the guesses.
    pub fn withdraw(&mut self, pairs: &[Pair<S>]) {
        self.ends.iter_mut().for_each(|end| end.bound = pairs[end.member][end.side].clone());
        (self.pause, self.penalty) = (self.penalty, 2 * self.penalty);
    }
}
