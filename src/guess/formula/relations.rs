//! Equations between two terms that hold on given rows, exactly or modulo a small number.
//!
//! Trying every pair would take quadratic time. Instead each term gets a signature from its values
//! on a few of the rows, less its value on the first, so that related terms meet in a hash table.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bank::Bank;
use super::rows::Rows;
use super::term::{Binary, Priced, TableExpr, number_cost};
use crate::rules::CompareOp;

const PROBES: usize = 24;
/// How many equations of each kind are kept: the cheapest are met first.
const KEPT: usize = 24;
/// The moduli tried, where 0 stands for exact equality.
const MODULI: [i32; 4] = [0, 2, 3, 4];

/// `value` modulo `modulus`, or itself for 0. Constant moduli spare a division.
#[inline(always)]
pub fn reduce(value: i32, modulus: i32) -> i32 {
    match modulus {
        0 => value,
        2 | 4 => value & (modulus - 1),
        3 => value.rem_euclid(3),
        _ => value.rem_euclid(modulus),
    }
}

/// A hash of values that is the same for two lists that differ by a constant.
#[inline(always)]
pub fn signature(mut values: impl Iterator<Item = i32>, modulus: i32) -> u64 {
    let first = values.next().unwrap_or(0);
    values.fold(0, |hash: u64, value| {
        let step = reduce(value.wrapping_sub(first), modulus);
        hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(i64::from(step).cast_unsigned())
    })
}

pub fn probes(rows: Rows) -> Vec<usize> {
    rows.iter().take(PROBES).collect()
}

/// For each modulus, the entries that differ from all earlier ones by more than a constant.
pub struct Relations(Vec<(i32, Vec<usize>)>);

impl Relations {
    pub fn new(bank: &Bank) -> Self {
        let distinct = |modulus| {
            let mut seen = FxHashSet::from_iter([FxBuildHasher.hash_one(0_u64)]);
            let is_new = |&at: &usize| {
                let hash = signature(bank.column(at).iter().copied().take(192), modulus);
                seen.insert(FxBuildHasher.hash_one(hash))
            };
            (modulus, (0..bank.entries.len()).filter(is_new).collect())
        };
        Self(MODULI.map(distinct).into())
    }

    /// Equations among the first `width` entries that cost less than `limit`, hold on all of
    /// `inside` and fail on a fair part of `outside`, each with the rows where it holds.
    pub fn holding(
        &self,
        bank: &Bank,
        (inside, outside): (Rows, Rows),
        width: usize,
        limit: u32,
    ) -> Vec<(Priced, Rows)> {
        let (near, far) = (probes(inside), probes(outside));
        let mut found: Vec<(Priced, Rows)> = Vec::new();
        if near.len() < 3 {
            return found;
        }
        for (modulus, entries) in &self.0 {
            let (modulus, enough) = (*modulus, found.len() + KEPT);
            let mut first_with: FxHashMap<u64, usize> = FxHashMap::default();
            first_with.reserve(entries.len().min(width));
            for &at in entries.iter().take_while(|&&at| at < width && bank.entries[at].cost < limit)
            {
                let column = bank.column(at);
                let values = near.iter().map(|&row| column[row]);
                let same = signature(values.clone(), modulus);
                let opposite = match modulus {
                    0 => same.wrapping_neg(),
                    2 => same,
                    _ => signature(values.map(|value| -value), modulus),
                };
                let partners = [(opposite, 1), (same, -1)];
                for (key, sign) in &partners[..if modulus == 2 { 1 } else { 2 }] {
                    let other = if same == 0 { None } else { first_with.get(key).copied() };
                    if same == 0 && *sign == 1 || other.is_some() {
                        let equation = Equation { entry: at, other, sign: *sign, modulus };
                        let Some((new, rows)) = equation.check(bank, inside, &far, limit) else {
                            continue;
                        };
                        if !found
                            .iter()
                            .any(|(old, old_rows)| *old_rows == rows && old.cost <= new.cost)
                        {
                            found.push((new, rows));
                        }
                    }
                }
                first_with.entry(same).or_insert(at);
                if found.len() >= enough {
                    break;
                }
            }
        }
        found
    }
}

/// That `entry + sign · other` is constant modulo `modulus`.
struct Equation {
    entry: usize,
    other: Option<usize>,
    sign: i32,
    modulus: i32,
}

impl Equation {
    fn check(
        &self,
        bank: &Bank,
        inside: Rows,
        far: &[usize],
        limit: u32,
    ) -> Option<(Priced, Rows)> {
        let (first, second) = (bank.column(self.entry), bank.column(self.other.unwrap_or(0)));
        let sign = if self.other.is_some() { self.sign } else { 0 };
        let value = |a: i32, b: i32| reduce(a + sign * b, self.modulus);
        let at_row = |row: usize| value(first[row], second[row]);
        let constant = at_row(inside.iter().next()?);
        let operands = self
            .other
            .map_or(bank.entries[self.entry].cost + 1, |at| bank.cost_of_both(self.entry, at));
        let cost = operands
            + if self.modulus == 0 {
                2 * number_cost(constant.into())
            } else {
                2 + number_cost(self.modulus.into())
            };
        let is_useful = cost < limit && far.iter().any(|&row| at_row(row) != constant);
        (is_useful && inside.iter().all(|row| at_row(row) == constant)).then(|| {
            let rows = Rows::of_pairs(first, second, |a, b| value(a, b) == constant);
            (Priced { term: self.term(bank, constant.into()), cost }, rows)
        })
    }

    fn term(&self, bank: &Bank, constant: i64) -> TableExpr {
        let (own, other) = (bank.term(self.entry), self.other.map(|at| bank.term(at)));
        let side = match (other, self.sign, self.modulus) {
            (None, ..) => own,
            (Some(other), 1, _) => TableExpr::binary(Binary::Add, other, own),
            (Some(other), _, 0)
                if constant == 0 && matches!(own, TableExpr::Binary(Binary::Xor, ..)) =>
            {
                TableExpr::binary(Binary::Xor, own, other)
            }
            (Some(other), _, 0) => {
                return TableExpr::compare(CompareOp::Eq, other, own.plus(-constant));
            }
            (Some(other), ..) => TableExpr::binary(Binary::Sub, own, other),
        };
        let side = if self.modulus == 0 { side } else { side.modulo(self.modulus.into()) };
        side.equals(constant)
    }
}
