//! A term that has the target's values on given rows. The outermost operation is solved for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bank::TANGLE_COST;
use super::grammar::Step;
use super::relations::{probes, reduce, signature};
use super::rows::Rows;
use super::search::FormulaSearch;
use super::term::{Binary, Cheapest, Priced, TableExpr, number_cost};

/// This many of the cheapest terms are tried with a factor, or with a list of corrections.
const LEADING_TERMS: usize = 40;

/// The cost of adding a constant.
pub fn offset_cost(offset: i64) -> u32 {
    if offset == 0 { 0 } else { 1 + number_cost(offset) }
}

struct Fit<'a> {
    search: &'a FormulaSearch<'a>,
    region: Rows,
    probes: Vec<usize>,
    width: usize,
    cheapest: Cheapest,
}

impl FormulaSearch<'_> {
    /// The cheapest term found, without cases, that equals the target on `region`.
    pub fn fit(&self, region: Rows, width: usize, limit: u32) -> Option<Priced> {
        let cheapest = Cheapest::below(limit);
        let mut fit = Fit { search: self, region, probes: probes(region), width, cheapest };
        let target = &self.bank.target;
        if let Some(value) = fit.constant(|row| target[row]) {
            fit.cheapest.offer(1 + number_cost(value) / 2, || TableExpr::Number(value));
            return fit.cheapest.best;
        }
        fit.outer_steps();
        fit.sums(0);
        let (low, high) = region
            .iter()
            .fold((0, 0), |(low, high), row| (target[row].min(low), target[row].max(high)));
        if low == 0 && high < 6 {
            fit.sums(high + 1);
        }
        if self.bank.grammar.operators.iter().any(|&(op, _)| op == Binary::Xor) {
            fit.xors();
        }
        fit.lookups();
        fit.cheapest.best
    }
}

impl Fit<'_> {
    /// The one value that a function has on the whole region.
    fn constant(&self, value: impl Fn(usize) -> i32) -> Option<i64> {
        let first = value(*self.probes.first()?);
        let agrees = |row| value(row) == first;
        (self.probes.iter().copied().all(agrees) && self.region.iter().all(agrees))
            .then_some(first.into())
    }

    /// How many entries are worth trying.
    fn reach(&self) -> usize {
        let entries = &self.search.bank.entries;
        entries.partition_point(|entry| entry.cost < self.cheapest.limit).min(self.width)
    }

    /// A term, or one more step around it, which for a function may follow a shift by one.
    fn outer_steps(&mut self) {
        let bank = self.search.bank;
        for at in 0..self.reach() {
            let (column, entry) = (bank.column(at), &bank.entries[at]);
            if let Some(offset) = self.constant(|row| bank.target[row] - column[row]) {
                self.cheapest
                    .offer(entry.cost + offset_cost(offset), || bank.term(at).plus(offset));
            }
            if let Some(offset) = self.constant(|row| bank.target[row] + column[row])
                && !bank.data.features.is_empty()
            {
                let negated =
                    || TableExpr::binary(Binary::Sub, TableExpr::Number(offset), bank.term(at));
                self.cheapest.offer(entry.cost + 1 + offset_cost(offset), negated);
            }
            for ((step, price), operand) in bank.grammar.steps.iter().zip(&bank.operands) {
                let shifts: &[i64] = if matches!(step, Step::Call(_)) { &[0, 1, -1] } else { &[0] };
                for &shift in shifts {
                    let agrees = |row: usize| {
                        let inner = i64::from(column[row]) + shift;
                        let value = match step {
                            Step::Call(op) => op.apply(inner),
                            Step::With(op, _) => op.apply(inner, operand[row].into()),
                        };
                        value == Some(bank.target[row].into())
                    };
                    if self.probes.iter().copied().all(agrees)
                        && bank.grammar.allows(step, entry)
                        && self.region.iter().all(agrees)
                    {
                        let tangle = TANGLE_COST * u32::from(step.tangles(entry));
                        let cost = entry.cost + price + tangle + offset_cost(shift);
                        self.cheapest
                            .offer(cost, || step.around(&Arc::new(bank.term(at).plus(shift))));
                    }
                }
            }
        }
    }

    /// `factor · first ± second + offset`, modulo `modulus` unless that is 0.
    fn sums(&mut self, modulus: i32) {
        let (bank, probes) = (self.search.bank, self.probes.clone());
        let hash =
            |value: &dyn Fn(usize) -> i32| signature(probes.iter().map(|&row| value(row)), modulus);
        let mut first_with: FxHashMap<u64, (usize, i32)> = FxHashMap::default();
        // An item that goes to one player and not the other counts twice in a score.
        let signs: &[i32] =
            if modulus == 0 && !bank.data.features.is_empty() { &[1, -1, 2, -2] } else { &[1, -1] };
        for at in 0..self.reach() {
            for &sign in signs {
                first_with.entry(hash(&|row| sign * bank.column(at)[row])).or_insert((at, sign));
            }
        }
        for at in 0..self.reach() {
            for factor in 1..=if at < LEADING_TERMS && modulus == 0 { 4 } else { 1 } {
                let rest = |row: usize| bank.target[row] - factor * bank.column(at)[row];
                let Some(&(other, sign)) = first_with.get(&hash(&rest)) else { continue };
                let operands = bank.cost_of_both(at, other) + sign.unsigned_abs() - 1;
                let cost = operands
                    + 1
                    + offset_cost((factor - 1).into())
                    + 2 * number_cost(modulus.into());
                if cost < self.cheapest.limit
                    && let Some(offset) = self
                        .constant(|row| reduce(rest(row) - sign * bank.column(other)[row], modulus))
                {
                    self.cheapest.offer(cost + offset_cost(offset), || {
                        let first = bank.term(at).times(factor.into());
                        let second = bank.term(other).times(sign.abs().into());
                        let sum = match sign {
                            1.. => TableExpr::binary(Binary::Add, first, second).plus(offset),
                            _ => TableExpr::binary(Binary::Sub, first.plus(offset), second),
                        };
                        if modulus == 0 { sum } else { sum.modulo(modulus.into()) }
                    });
                }
            }
        }
    }

    fn xors(&mut self) {
        let (bank, probes) = (self.search.bank, self.probes.clone());
        let hash = |value: &dyn Fn(usize) -> i32| {
            signature([0].into_iter().chain(probes.iter().map(|&row| value(row))), 0)
        };
        let mut first_with: FxHashMap<u64, usize> = FxHashMap::default();
        for at in 0..self.reach() {
            let rest = |row: usize| bank.target[row] ^ bank.column(at)[row];
            if let Some(&other) = first_with.get(&hash(&rest))
                && self.constant(|row| rest(row) ^ bank.column(other)[row]) == Some(0)
            {
                let cost = bank.cost_of_both(at, other) + 2;
                self.cheapest.offer(cost, || {
                    TableExpr::binary(Binary::Xor, bank.term(other), bank.term(at))
                });
            }
            first_with.entry(hash(&|row| bank.column(at)[row])).or_insert(at);
        }
    }

    /// A list indexed by a remainder, alone or added to a small term.
    fn lookups(&mut self) {
        let bank = self.search.bank;
        let bases = (0..self.reach().min(LEADING_TERMS)).map(Some);
        for (place, base) in [None].into_iter().chain(bases).enumerate() {
            let rest = |row: usize| bank.target[row] - base.map_or(0, |at| bank.column(at)[row]);
            let base_cost = base.map_or(0, |at| bank.entries[at].cost + 2);
            for residue in self.search.residues.iter().take(400 / (place + 1)) {
                let size = residue.classes.len() as u32;
                let cost = base_cost + bank.entries[residue.entry].cost + 2 + size;
                if cost >= self.cheapest.limit || self.region.len() < 3 * size {
                    continue;
                }
                let item = |class: &Rows| {
                    let mut values = (*class & self.region).iter().map(rest);
                    let first = values.next().unwrap_or(0);
                    values.all(|value| value == first).then_some(i64::from(first))
                };
                if let Some(items) = residue.classes.iter().map(item).collect() {
                    let lookup = TableExpr::Lookup(items, bank.entries[residue.entry].term.clone());
                    self.cheapest.offer(cost, || match base {
                        Some(at) => TableExpr::binary(Binary::Add, bank.term(at), lookup),
                        None => lookup,
                    });
                }
            }
        }
    }
}
