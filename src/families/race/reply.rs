//! The best reply to a pattern, by branch and bound.
//!
//! Write XY for the sum of 1 / P(w) over the words w that end X and start Y. By Conway's
//! equations, B beats an equally long A with the odds (AA - AB) / (BB - BA).
//!
//! Every B is some letters followed by the first s of A, with s as large as can be, and s alone
//! fixes BA. The letters are chosen from the left. Those chosen so far give lower bounds on AB and
//! BB, and so an upper bound on the odds. The draft with the highest bound is extended first, so
//! the first whole pattern to come up is the best. With fair letters that is one letter followed
//! by all but the last of A, as Guibas and Odlyzko proved; with biased ones it need not be.

use std::collections::BinaryHeap;

use super::{Letter, Letters, Race};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Fraction;

/// The race of the best reply of the same length, listed first, against `pattern`.
pub fn best_reply(letters: &Letters, pattern: &[Letter], budget: &Budget) -> Result<Race> {
    let mut all = 0..letters.weights.len() as Letter;
    let drawn: Vec<Letter> = all.clone().filter(|&letter| letters.can_draw(&[letter])).collect();
    let reply = if !letters.can_draw(pattern) {
        vec![drawn[0]; pattern.len()]
    } else if drawn.len() == 1 {
        let other = all.find(|&letter| letter != drawn[0]);
        let none = || Error::input("with one letter there is no other pattern of that length");
        vec![other.ok_or_else(none)?; pattern.len()]
    } else {
        Search::new(letters, &drawn, pattern, budget)?.run(budget)?
    };
    Race::new(letters.clone(), vec![reply, pattern.to_vec()], budget)
}

/// An upper bound on the odds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Bound {
    AtMost(Fraction),
    Unbounded,
}

/// The start of a reply. Of equally promising drafts, the one nearest to its end goes first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Draft {
    bound: Bound,
    letters_known: usize,
    start: Vec<Letter>,
    /// How many letters of A the reply ends with.
    shared: usize,
    /// 1 / P(start).
    rarity: Fraction,
    /// The least that 1 / P(B) can be.
    least_rarity: Fraction,
    /// The most that AA - AB can be.
    above: Fraction,
    /// The known terms of BB other than 1 / P(B), less BA.
    below: Fraction,
}

struct Search<'a> {
    pattern: &'a [Letter],
    /// Each letter that can be drawn, with 1 over its chance.
    choices: Vec<(Letter, Fraction)>,
    /// The least of those.
    least: Fraction,
    letters: &'a Letters,
    drafts: BinaryHeap<Draft>,
}

impl<'a> Search<'a> {
    fn new(
        letters: &'a Letters,
        drawn: &[Letter],
        pattern: &'a [Letter],
        budget: &Budget,
    ) -> Result<Self> {
        let choice = |&letter: &Letter| (letter, Fraction::ONE / letters.chance(letter));
        let choices: Vec<_> = drawn.iter().map(choice).collect();
        let least = choices.iter().map(|(_, rarity)| rarity).min().cloned().unwrap_or_default();
        let mut search = Self { pattern, choices, least, letters, drafts: BinaryHeap::new() };
        search.fits(pattern.len(), budget)?;
        let borders = longest_borders(pattern);
        // For each s: 1 / P(w) and ww, where w is the first s letters of A.
        let mut starts = vec![(Fraction::ONE, Fraction::ZERO)];
        for (&letter, &border) in pattern.iter().zip(&borders[1..]) {
            budget.check()?;
            let rarity = &starts[starts.len() - 1].0 / letters.chance(letter);
            starts.push((rarity.clone(), rarity + &starts[border].1));
        }
        let (_, own) = starts.pop().unwrap_or_default();
        for (shared, (rarity, overlap)) in starts.into_iter().enumerate() {
            budget.check()?;
            search.offer(Draft {
                bound: Bound::Unbounded,
                letters_known: shared,
                start: Vec::new(),
                shared,
                rarity: Fraction::ONE,
                least_rarity: rarity * search.least.pow((pattern.len() - shared) as _),
                above: own.clone(),
                below: -overlap,
            });
        }
        Ok(search)
    }

    fn fits(&self, drafts: usize, budget: &Budget) -> Result<()> {
        let letter_bytes = 4 + crate::exact::integer::bit_length(&self.letters.total);
        let draft_bytes = size_of::<Draft>() + self.pattern.len() * letter_bytes;
        budget.fits(drafts.saturating_mul(draft_bytes) as u64)
    }

    fn run(mut self, budget: &Budget) -> Result<Vec<Letter>> {
        loop {
            budget.check()?;
            self.fits(self.drafts.len() + self.choices.len(), budget)?;
            let draft = self.drafts.pop().expect("two letters make a second pattern");
            if draft.start.len() == self.pattern.len() {
                return Ok(draft.start);
            }
            for at in (0..self.choices.len()).rev() {
                let mut longer = draft.clone();
                self.extend(&mut longer, at);
                if longer.start != self.pattern {
                    self.offer(longer);
                }
            }
        }
    }

    fn offer(&mut self, mut draft: Draft) {
        let below = &draft.least_rarity + &draft.below;
        if below > Fraction::ZERO {
            draft.bound = Bound::AtMost(&draft.above / below);
        }
        self.drafts.push(draft);
    }

    /// Adds a letter, and after the last free one the shared letters too.
    fn extend(&self, draft: &mut Draft, choice: usize) {
        let (letter, rarity) = &self.choices[choice];
        let (known, shared) = (draft.start.len(), &self.pattern[..draft.shared]);
        draft.least_rarity *= rarity / &self.least;
        draft.letters_known += 1;
        draft.start.push(*letter);
        draft.rarity *= rarity;
        if self.pattern.ends_with(&draft.start) {
            draft.above -= &draft.rarity;
        }
        if draft.letters_known < self.pattern.len() {
            if shared.ends_with(&draft.start) {
                draft.below += &draft.rarity;
            }
            return;
        }
        draft.start.extend(shared);
        let (reply, mut rarity) = (&draft.start, Fraction::ONE);
        for length in 1..reply.len() {
            rarity /= self.letters.chance(reply[length - 1]);
            if length > known + 1 && self.pattern.ends_with(&reply[..length]) {
                draft.above -= &rarity;
            }
            if length > known.min(shared.len()) && reply.ends_with(&reply[..length]) {
                draft.below += &rarity;
            }
        }
    }
}

/// For each start of the word, the length of the longest shorter one that also ends it.
fn longest_borders(word: &[Letter]) -> Vec<usize> {
    let mut borders = vec![0; word.len() + 1];
    for (at, letter) in word.iter().enumerate().skip(1) {
        let mut border = borders[at];
        while border > 0 && word[border] != *letter {
            border = borders[border];
        }
        borders[at + 1] = border + usize::from(word[border] == *letter);
    }
    borders
}
