//! Merges the states of an automaton that no word tells apart.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::budget::Ticker;
use crate::error::Result;

/// The transitions and outputs of the least equivalent automaton, by Moore's refinement: a round
/// for each letter of the longest word that is needed to tell two states apart.
///
/// State 0 is the start. States that it does not reach are dropped.
pub fn minimise<T: Copy + Eq + Hash>(
    next: &[u32],
    outputs: &[T],
    ticker: &mut Ticker,
) -> Result<(Vec<u32>, Vec<T>)> {
    let letters = next.len() / outputs.len();
    let (mut classes, mut count) = number(outputs.iter());
    let mut signatures = vec![0; next.len()];
    loop {
        ticker.spend(next.len())?;
        for (signature, &target) in signatures.iter_mut().zip(next) {
            *signature = classes[target as usize];
        }
        let (finer, finer_count) = number(classes.iter().zip(signatures.chunks(letters)));
        if finer_count == count {
            break;
        }
        (classes, count) = (finer, finer_count);
    }
    let mut numbers = vec![None; count];
    numbers[classes[0] as usize] = Some(0);
    let (mut members, mut table) = (vec![0], Vec::with_capacity(count * letters));
    while let Some(&member) = members.get(table.len() / letters) {
        for &target in &next[member * letters..][..letters] {
            table.push(*numbers[classes[target as usize] as usize].get_or_insert_with(|| {
                members.push(target as usize);
                (members.len() - 1) as u32
            }));
        }
    }
    Ok((table, members.into_iter().map(|member| outputs[member]).collect()))
}

/// A number for each key, equal for equal keys, and how many numbers that takes.
fn number<K: Eq + Hash>(keys: impl ExactSizeIterator<Item = K>) -> (Vec<u32>, usize) {
    let mut seen = FxHashMap::with_capacity_and_hasher(keys.len(), Default::default());
    let numbers = keys.map(|key| {
        let fresh = seen.len() as u32;
        *seen.entry(key).or_insert(fresh)
    });
    (numbers.collect(), seen.len())
}
