//! Simple conditions on the terms of a bank, one for each distinct set of rows.

use rustc_hash::FxHashSet;

use super::bank::Bank;
use super::rows::Rows;
use super::term::{Binary, TableExpr, number_cost};
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::CompareOp;

/// This many of the cheapest terms are compared with every small number.
const PLAIN_TERMS: usize = 24;
/// The most values that a term has if they are listed.
const FEW_VALUES: i32 = 72;

#[derive(Clone, Copy)]
enum Operand {
    Number(i32),
    Entry(usize),
}

/// A comparison of an entry with a number or another entry.
#[derive(Clone, Copy)]
pub struct Atom {
    pub rows: Rows,
    pub cost: u32,
    left: usize,
    op: CompareOp,
    right: Operand,
}

impl Atom {
    pub fn term(&self, bank: &Bank) -> TableExpr {
        let right = match self.right {
            Operand::Number(n) if self.op == CompareOp::Eq => {
                return bank.term(self.left).equals(n.into());
            }
            Operand::Number(n) => TableExpr::Number(n.into()),
            Operand::Entry(at) => bank.term(at),
        };
        TableExpr::compare(self.op, bank.term(self.left), right)
    }

    /// Whether it compares with a number that few laws single out.
    pub fn is_far(&self) -> bool {
        matches!(self.right, Operand::Number(4..))
    }

    /// Whether only parameters occur in it.
    pub fn is_constant_in_play(&self, bank: &Bank) -> bool {
        let is_fixed = |at: usize| bank.entries[at].state == 0;
        is_fixed(self.left) && !matches!(self.right, Operand::Entry(at) if !is_fixed(at))
    }
}

/// A remainder with few values, and the rows that have each of them, from 0.
pub struct Residue {
    pub entry: usize,
    pub classes: Vec<Rows>,
}

/// The comparisons among the first `width` entries, cheapest first.
pub fn comparisons(bank: &Bank, width: usize, budget: &Budget) -> Result<Vec<Atom>> {
    let (mut atoms, mut ticker) = (Vec::new(), budget.ticker());
    for (left, entry) in bank.entries.iter().enumerate().take(width) {
        ticker.spend(256)?;
        let column = bank.column(left);
        for n in landmarks(bank, left) {
            let is_name = left < bank.data.width();
            let price = number_cost(n.into()).min(if n == entry.low {
                1
            } else if is_name {
                2
            } else {
                u32::MAX
            });
            let (cost, right) = (entry.cost + 1 + price, Operand::Number(n));
            let rows = Rows::of(column, |value| value == n);
            atoms.push(Atom { rows, cost, left, op: CompareOp::Eq, right });
            if entry.low < n && n + 1 < entry.high {
                let rows = Rows::of(column, |value| value <= n);
                atoms.push(Atom { rows, cost, left, op: CompareOp::Le, right });
            }
        }
        // The dearer a term, the fewer it is compared with.
        for other in 0..left.min((2 * width / (left + 1)).max(bank.data.width())) {
            let partner = &bank.entries[other];
            if partner.low > entry.high || partner.high < entry.low {
                continue;
            }
            let cost = bank.cost_of_both(left, other);
            // As in `a < b`, `a < low_fib(b)` and `n % k < k`.
            let is_turned = entry.cost == partner.cost
                || partner.is_plain && partner.state != 0 && !entry.is_plain;
            let (left, right) = if is_turned { (other, left) } else { (left, other) };
            let (a, b, right) = (bank.column(left), bank.column(right), Operand::Entry(right));
            let sets = [
                (CompareOp::Eq, Rows::of_pairs(a, b, |a, b| a == b)),
                (CompareOp::Lt, Rows::of_pairs(a, b, |a, b| a < b)),
                (CompareOp::Gt, Rows::of_pairs(a, b, |a, b| a > b)),
            ];
            atoms.extend(sets.map(|(op, rows)| Atom { rows, cost, left, op, right }));
        }
    }
    let mut order: Vec<usize> = (0..atoms.len()).collect();
    order.sort_by_key(|&at| atoms[at].cost);
    let (all, mut seen) = (bank.all_rows(), FxHashSet::from_iter([Rows::default()]));
    Ok(order
        .into_iter()
        .map(|at| atoms[at])
        .filter(|atom| seen.insert(atom.rows.cut_of(all)))
        .collect())
}

/// The numbers that an entry is compared with.
fn landmarks(bank: &Bank, at: usize) -> Vec<i32> {
    let entry = &bank.entries[at];
    let mut numbers = vec![0, 1, 2, -1, entry.low];
    if entry.high - entry.low < 8 {
        numbers.extend(entry.low..=entry.high);
    }
    if at < PLAIN_TERMS {
        numbers.extend(0..=24);
        let constants = bank.data.constants.iter().filter_map(|&n| i32::try_from(n).ok());
        numbers.extend(constants.flat_map(|n| [n.saturating_sub(1), n, n.saturating_add(1)]));
    }
    numbers.retain(|n| (entry.low..=entry.high).contains(n));
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// The remainders by a constant among the first `width` entries.
pub fn residues(bank: &Bank, width: usize) -> Vec<Residue> {
    let residue = |entry: usize| {
        let TableExpr::Binary(Binary::Rem, _, divisor) = &*bank.entries[entry].term else {
            return None;
        };
        let TableExpr::Number(modulus) = **divisor else { return None };
        let modulus = i32::try_from(modulus).ok().filter(|&modulus| modulus <= FEW_VALUES)?;
        let class = |n| Rows::of(bank.column(entry), |value| value == n);
        Some(Residue { entry, classes: (0..modulus).map(class).collect() })
    };
    (0..bank.entries.len().min(width)).filter_map(residue).collect()
}
