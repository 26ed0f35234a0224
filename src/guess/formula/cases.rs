//! Formulas with cases: set aside rows that a simple formula explains, and go on with the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::conditions::JOIN_COST;
use super::numbers::offset_cost;
use super::rows::Rows;
use super::search::FormulaSearch;
use super::term::{Cheapest, Priced, TableExpr, number_cost};
use crate::error::Result;

/// The cost of an `if`. Among thousands of features it is less, since some of them could hide a case
/// in a trick.
const CASE_COST: u32 = 4;
const CASE_COST_AMONG_FEATURES: u32 = 2;
/// The dearest formula for one case.
const DEAREST_CASE: u32 = 34;
/// The most positions that are listed one by one.
const MOST_EXCEPTIONS: u32 = 10;

/// A test, and the formula for the rows that pass it.
struct Case {
    test: TableExpr,
    formula: Priced,
    rows: Rows,
    cost: u32,
}

impl Case {
    /// How much it explains for its cost.
    fn gain(&self) -> Reverse<u32> {
        Reverse(64 * self.rows.len() / (self.cost + 16))
    }

    fn followed_by(&self, rest: Priced) -> Priced {
        let term = TableExpr::choice(self.test.clone(), self.formula.term.clone(), rest.term);
        Priced { term, cost: self.cost + rest.cost }
    }
}

impl FormulaSearch<'_> {
    /// The cheapest formula found for the whole sample.
    pub fn formula(&self, limit: u32) -> Result<Option<Priced>> {
        self.explain(self.bank.all_rows(), self.effort.cases, limit)
    }

    fn case_cost(&self) -> u32 {
        if self.bank.data.features.is_empty() { CASE_COST } else { CASE_COST_AMONG_FEATURES }
    }

    fn without_cases(&self, region: Rows, width: usize, limit: u32) -> Option<Priced> {
        // Any few rows fit some dear formula by chance.
        let limit = limit.min(DEAREST_CASE).min(8 + 2 * region.len());
        if self.bank.data.is_condition {
            self.separate(region & self.truths, region - self.truths, width, limit)
        } else {
            self.fit(region, width, limit)
        }
    }

    fn explain(&self, region: Rows, cases: usize, limit: u32) -> Result<Option<Priced>> {
        self.budget.check()?;
        let mut cheapest = Cheapest::below(limit);
        cheapest.consider(self.without_cases(
            region,
            self.effort.terms + self.bank.data.features.len(),
            limit,
        ));
        if cases == 1 || cheapest.limit <= 3 * self.case_cost() {
            return Ok(cheapest.best);
        }
        let mut partial = self.split(region, &mut cheapest)?;
        if self.bank.data.is_condition {
            partial.extend(self.decisive_tests(region, cheapest.limit));
        }
        partial.sort_by_key(Case::gain);
        let widest = partial.iter().find(|case| !matches!(case.formula.term, TableExpr::Truth(_)));
        for common in self.commonest(region).iter().chain(widest.map(|case| &case.formula)) {
            self.repair(common, region, cases, &mut cheapest)?;
        }
        let followed = if cases == self.effort.cases { 2 } else { 1 };
        for case in partial.iter().take(if cases > 2 { followed } else { 0 }) {
            let rest = self.explain(
                region - case.rows,
                cases - 1,
                cheapest.limit.saturating_sub(case.cost),
            )?;
            cheapest.consider(rest.map(|rest| case.followed_by(rest)));
        }
        Ok(cheapest.best)
    }

    /// Tries the simplest tests. Offers those with a formula for each side, and returns the sides
    /// that have one while the other has none.
    fn split(&self, region: Rows, cheapest: &mut Cheapest) -> Result<Vec<Case>> {
        let mut seen = FxHashSet::from_iter([Rows::default()]);
        let atoms = self.splits.iter().map(|&at| &self.atoms[at]);
        let mut partial = Vec::new();
        for atom in
            atoms.filter(|atom| seen.insert(atom.rows.cut_of(region))).take(self.effort.splits)
        {
            self.budget.check()?;
            let test = atom.term(self.bank);
            let mut sides = [(test.negated(), region - atom.rows), (test, region & atom.rows)];
            sides.sort_by_key(|(_, rows)| Reverse(rows.len()));
            let mut solved: Option<Case> = None;
            for (test, rows) in sides {
                let spent = solved.as_ref().map_or(atom.cost + JOIN_COST, |case| case.cost);
                let limit = cheapest.limit.saturating_sub(spent);
                // A small side is of use only beside the other, or as a fair share of the region.
                let is_wanted = solved.is_some() || 5 * rows.len() >= region.len();
                let found =
                    is_wanted.then(|| self.without_cases(rows, self.effort.case_terms, limit));
                let Some(found) = found.flatten() else { continue };
                if let Some(case) = solved.take() {
                    cheapest.consider(Some(case.followed_by(found)));
                } else {
                    let cost = atom.cost + self.case_cost() + found.cost;
                    solved = Some(Case { test, formula: found, rows, cost });
                }
            }
            partial.extend(solved);
        }
        Ok(partial)
    }

    /// The best test that implies the condition, and the best that rules it out.
    fn decisive_tests(&self, region: Rows, limit: u32) -> Vec<Case> {
        let (yes, no) = (region & self.truths, region - self.truths);
        let best = |(inside, outside, truth)| {
            let all = self.necessary(inside, outside, self.effort.case_terms, limit);
            let best = all.iter().max_by_key(|each| 64 * each.excludes.len() / (each.cost + 8))?;
            let (test, formula) =
                (self.condition(best).negated(), Priced { term: TableExpr::Truth(truth), cost: 0 });
            Some(Case { test, formula, rows: best.excludes, cost: best.cost + JOIN_COST })
        };
        [(yes, no, false), (no, yes, true)].into_iter().filter_map(best).collect()
    }

    /// The simple term or comparison that is right most often for its cost.
    fn commonest(&self, region: Rows) -> Option<Priced> {
        let bank = self.bank;
        let mut best = None;
        let mut highest = 0;
        let mut offer = |right: u32, cost: u32, term: &dyn Fn() -> TableExpr| {
            if 64 * right / (cost + 16) > highest {
                (highest, best) = (64 * right / (cost + 16), Some(Priced { term: term(), cost }));
            }
        };
        if bank.data.is_condition {
            // Only what a condition gets right beyond a constant answer counts.
            let (yes, no) = (region & self.truths, region - self.truths);
            let baseline = yes.len().max(no.len());
            for atom in self.atoms.iter().take(8 * self.effort.case_terms) {
                let right = ((yes & atom.rows) | (no - atom.rows)).len();
                let wrong = region.len() - right;
                offer(right.saturating_sub(baseline), atom.cost, &|| atom.term(bank));
                offer(wrong.saturating_sub(baseline), atom.cost, &|| atom.term(bank).negated());
            }
            return best;
        }
        for n in 0..4 {
            let right = region & Rows::of(&bank.target, |value| value == n);
            offer(right.len(), 1, &|| TableExpr::Number(n.into()));
        }
        for (at, entry) in bank.entries.iter().enumerate().take(self.effort.case_terms) {
            for offset in [0, 1, -1] {
                let right =
                    region & Rows::of_pairs(bank.column(at), &bank.target, |a, b| a + offset == b);
                offer(right.len(), entry.cost + offset_cost(offset.into()), &|| {
                    bank.term(at).plus(offset.into())
                });
            }
        }
        best
    }

    fn wrong_rows(&self, term: &TableExpr, region: Rows) -> Rows {
        region & Rows::of_pairs(&self.bank.evaluate(term), &self.bank.target, |a, b| a != b)
    }

    /// Explains the rows that a common formula gets wrong, and only then looks for the test,
    /// which is free to go either way where both formulas are right.
    fn repair(
        &self,
        common: &Priced,
        region: Rows,
        cases: usize,
        cheapest: &mut Cheapest,
    ) -> Result<()> {
        let wrong = self.wrong_rows(&common.term, region);
        if wrong.is_empty() || 4 * wrong.len() > 3 * region.len() {
            return Ok(());
        }
        if wrong.len() <= MOST_EXCEPTIONS && self.bank.data.features.is_empty() {
            cheapest.consider(Some(self.with_exceptions(common, wrong)));
        }
        let spent = common.cost + self.case_cost();
        let deeper = if self.bank.data.is_condition { 1 } else { cases - 1 };
        let Some(rest) = self.explain(wrong, deeper, cheapest.limit.saturating_sub(spent))? else {
            return Ok(());
        };
        let limit = cheapest.limit.saturating_sub(spent + rest.cost).min(DEAREST_CASE);
        let only_common = self.wrong_rows(&rest.term, region);
        if let Some(test) = self.separate(wrong, only_common, self.effort.case_terms, limit) {
            cheapest.offer(spent + rest.cost + test.cost, || {
                TableExpr::choice(test.term, rest.term, common.term.clone())
            });
        }
        Ok(())
    }

    /// A formula after a list of the positions where it is wrong.
    fn with_exceptions(&self, common: &Priced, wrong: Rows) -> Priced {
        let mut by_value: BTreeMap<i32, BTreeSet<&[i64]>> = BTreeMap::new();
        for row in wrong.iter() {
            by_value.entry(self.bank.target[row]).or_default().insert(self.bank.point(row));
        }
        let Priced { mut term, mut cost } = common.clone();
        for (value, points) in by_value.into_iter().rev() {
            cost += self.case_cost()
                + points.iter().copied().flatten().map(|&n| 2 + number_cost(n) / 2).sum::<u32>();
            let test = if self.bank.data.width() == 1 {
                TableExpr::Column(0).among(points.iter().map(|point| point[0]).collect())
            } else {
                let is = |point: &[i64]| {
                    TableExpr::All(
                        point
                            .iter()
                            .enumerate()
                            .map(|(at, &n)| TableExpr::Column(at).equals(n))
                            .collect(),
                    )
                };
                points.into_iter().map(is).fold(TableExpr::Truth(false), TableExpr::or)
            };
            let value = if self.bank.data.is_condition {
                TableExpr::Truth(value == 1)
            } else {
                TableExpr::Number(value.into())
            };
            term = TableExpr::choice(test, value, term);
        }
        Priced { term, cost }
    }
}
