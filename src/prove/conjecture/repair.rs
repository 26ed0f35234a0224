//! The conditions that problems often put on lists, and that a random draw would seldom meet.

use crate::exact::{Int, Rng};
use crate::rules::Value;

#[derive(Clone, Copy)]
pub enum Repair {
    /// Every item is larger by this much.
    Raised(i64),
    /// No item occurs twice.
    Distinct,
    /// Each list is a permutation of the numbers from this one on.
    Permutation(i64),
    /// All lists together are one.
    Dealt(i64),
    /// Each item names an earlier place, counted from this number, as the parents in a tree do.
    Parents(i64),
    /// The lists are cut to one length.
    InStep,
    Ascending,
    Descending,
}

impl Repair {
    /// Those that change a list the least come first, and the first that gives a start is taken.
    pub const ALL: [Self; 12] = [
        Self::InStep,
        Self::Raised(1),
        Self::Raised(2),
        Self::Distinct,
        Self::Ascending,
        Self::Descending,
        Self::Permutation(0),
        Self::Permutation(1),
        Self::Dealt(0),
        Self::Dealt(1),
        Self::Parents(0),
        Self::Parents(1),
    ];

    /// The setting with the lists of integers at these places changed.
    pub fn apply(self, setting: &[Value], places: &[usize], random: &mut Rng) -> Vec<Value> {
        let numbers =
            |&at: &usize| Vec::from_iter(setting[at].items().iter().map(|n| n.int().clone()));
        let mut lists = Vec::from_iter(places.iter().map(numbers));
        let shortest = lists.iter().map(Vec::len).min().unwrap_or(0);
        if let Self::Dealt(first) = self {
            let mut all = Vec::from_iter(lists.iter_mut().flatten());
            for (rank, at) in (first..).zip(order(&all, random)) {
                *all[at] = rank.into();
            }
        }
        for list in &mut lists {
            match self {
                Self::Raised(by) => list.iter_mut().for_each(|item| *item += by),
                Self::Distinct => spread(list, random),
                Self::Permutation(first) => {
                    (first..)
                        .zip(order(list, random))
                        .for_each(|(rank, at)| list[at] = rank.into());
                }
                Self::Parents(first) => (0..).zip(list).for_each(|(at, item): (i64, _)| {
                    *item = (first + random.i64(0..=at)).into();
                }),
                Self::InStep => list.truncate(shortest),
                Self::Ascending | Self::Descending => {
                    if random.bool() {
                        spread(list, random);
                    }
                    list.sort();
                    if matches!(self, Self::Descending) {
                        list.reverse();
                    }
                }
                Self::Dealt(_) => {}
            }
        }
        let mut mended = setting.to_vec();
        for (&at, list) in places.iter().zip(lists) {
            mended[at] = Value::list(list.into_iter().map(Value::Int).collect());
        }
        mended
    }
}

/// The places from the least item to the greatest, with ties in random order.
fn order(items: &[impl Ord], random: &mut Rng) -> Vec<usize> {
    let mut places = Vec::from_iter(0..items.len());
    random.shuffle(&mut places);
    places.sort_by_key(|&at| &items[at]);
    places
}

/// Raises items until all differ, and keeps their order.
fn spread(list: &mut [Int], random: &mut Rng) {
    for (rank, at) in order(list, random).into_iter().enumerate() {
        list[at] += rank;
    }
}
