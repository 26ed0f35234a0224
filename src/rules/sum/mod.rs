//! Sees that a game is a sum of independent parts, whatever its spelling.
//!
//! If each move changes one item of a list, or one group of variables, by rules that read only
//! that item or group, then a position is the sum of those parts. What is recognised here is
//! trusted: the Sprague-Grundy theorem is applied to it without a further check.

mod items;
mod listed;
mod summand;
#[cfg(test)]
mod tests;
mod variables;

use std::sync::Arc;

use super::{Effect, Move, Position, Rules, Value};
pub use listed::on_list;
pub use summand::Summand;
use summand::{Holder, Layout};

/// The games that a position consists of.
#[derive(Debug)]
pub struct Sum {
    /// One for all items of a list, or one for each group of variables.
    pub summands: Vec<Summand>,
}

/// One part of a position.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    pub summand: usize,
    /// Its index in the list, or 0 for a group of variables.
    pub item: usize,
    /// The whole position.
    position: &'a [Value],
}

impl Sum {
    /// `None` unless the rules are seen to be a sum.
    pub fn of(rules: &Rules) -> Option<Self> {
        // An end line stops all parts at once.
        if rules.check_sums().is_err() || !rules.endings.is_empty() || rules.traits.splits {
            return None;
        }
        let summands = match rules.state[..] {
            [list] => vec![items::summand(rules, list)?],
            _ => variables::summands(rules)?,
        };
        Some(Self { summands })
    }

    /// The game on one item, if the position is a list of such.
    pub fn item_rules(&self) -> Option<&Arc<Rules>> {
        let first = &self.summands[0];
        matches!(first.holder, Holder::Items(_)).then_some(&first.rules)
    }

    pub fn parts<'a>(&self, position: &'a [Value]) -> impl Iterator<Item = Part<'a>> {
        self.summands.iter().enumerate().flat_map(move |(summand, each)| {
            let count = match each.holder {
                Holder::Items(_) => position[0].items().len(),
                Holder::Variables(_) => 1,
            };
            (0..count).map(move |item| Part { summand, item, position })
        })
    }

    /// The part as a position of its own game.
    pub fn position_of(&self, part: Part<'_>) -> Position {
        match &self.summands[part.summand].holder {
            Holder::Items(_) => vec![part.position[0].items()[part.item].clone()],
            Holder::Variables(places) => {
                places.iter().map(|&at| part.position[at].clone()).collect()
            }
        }
    }

    /// Whether different moves in the parts always give different positions of the whole.
    pub fn keeps_moves_apart(&self) -> bool {
        self.summands.iter().all(|summand| match &summand.holder {
            Holder::Items(layouts) => {
                !summand.rules.traits.splits && !layouts.iter().any(|layout| layout.is_sorted)
            }
            Holder::Variables(_) => true,
        })
    }

    /// The move of the whole game that makes this move in one part.
    pub fn whole_move(&self, part: Part<'_>, made: &Move) -> Move {
        let summand = &self.summands[part.summand];
        let pieces = made.effect.pieces();
        let to = match &summand.holder {
            Holder::Items(layouts) => {
                let Layout { in_place, is_sorted } = layouts[made.line];
                let (near, far) = pieces.split_at(in_place.unwrap_or(usize::MAX).min(pieces.len()));
                let old = part.position[0].items();
                let mut items = old[..part.item].to_vec();
                items.extend(near.iter().flatten().chain(&old[part.item + 1..]).cloned());
                items.extend(far.iter().flatten().cloned());
                if is_sorted {
                    items.sort();
                }
                vec![Value::list(items)]
            }
            Holder::Variables(places) => {
                let mut to = part.position.to_vec();
                places.iter().zip(&pieces[0]).for_each(|(&at, value)| to[at] = value.clone());
                to
            }
        };
        let again = matches!(made.effect, Effect::Go { again: true, .. });
        Move { line: summand.lines[made.line], effect: Effect::Go { to, again, score: 0.into() } }
    }
}
