//! A condition that tells two sets of rows apart: a short conjunction, or a short disjunction.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::rows::Rows;
use super::search::FormulaSearch;
use super::term::{Cheapest, Priced, TableExpr};

/// The most conditions that one `and` or `or` joins.
const MOST_PARTS: u32 = 4;
/// The cost of an `and` or an `or`.
pub const JOIN_COST: u32 = 2;

enum Source {
    /// An atom, or with `false` its opposite.
    Atom(usize, bool),
    Built(TableExpr),
}

/// A condition that holds on all the rows inside.
pub struct Necessary {
    /// The rows outside on which it fails.
    pub excludes: Rows,
    pub cost: u32,
    source: Source,
}

impl FormulaSearch<'_> {
    /// The cheapest condition found that holds on `inside` and fails on `outside`.
    pub fn separate(
        &self,
        inside: Rows,
        outside: Rows,
        width: usize,
        limit: u32,
    ) -> Option<Priced> {
        let mut cheapest = Cheapest::below(limit);
        if inside.is_empty() || outside.is_empty() {
            cheapest.offer(0, || TableExpr::Truth(outside.is_empty()));
            return cheapest.best;
        }
        for (inside, outside, is_turned) in [(inside, outside, false), (outside, inside, true)] {
            let necessary = self.necessary(inside, outside, width, cheapest.limit);
            let all: Vec<&Necessary> = necessary.iter().collect();
            if let Some((cost, parts)) = cover(&all, outside, MOST_PARTS, cheapest.limit) {
                let terms = parts.into_iter().map(|part| self.condition(part));
                let joined = terms.fold(TableExpr::Truth(true), TableExpr::and);
                cheapest.offer(cost, || if is_turned { joined.negated() } else { joined });
            }
        }
        cheapest.best
    }

    pub fn condition(&self, necessary: &Necessary) -> TableExpr {
        match &necessary.source {
            Source::Atom(at, true) => self.atoms[*at].term(self.bank),
            Source::Atom(at, false) => self.atoms[*at].term(self.bank).negated(),
            Source::Built(term) => term.clone(),
        }
    }

    /// Conditions that hold on all of `inside`, the cheapest for each part of `outside` they exclude.
    pub fn necessary(
        &self,
        inside: Rows,
        outside: Rows,
        width: usize,
        limit: u32,
    ) -> Vec<Necessary> {
        let mut found = Vec::new();
        let mut keep = |excludes: Rows, cost, source| {
            if !excludes.is_empty() && cost < limit {
                found.push(Necessary { excludes, cost, source });
            }
        };
        let atoms = self.atoms.iter().take(8 * width).take_while(|atom| atom.cost < limit);
        for (at, atom) in atoms.enumerate() {
            if inside.within(&atom.rows) {
                keep(outside - atom.rows, atom.cost, Source::Atom(at, true));
            } else if !inside.meets(&atom.rows) {
                keep(outside & atom.rows, atom.cost, Source::Atom(at, false));
            }
        }
        for residue in self.residues.iter().filter(|residue| residue.classes.len() > 3) {
            let (mut met, mut missed, mut excludes) = (Vec::new(), Vec::new(), Rows::default());
            for (value, class) in (0..).zip(&residue.classes) {
                if inside.meets(class) {
                    met.push(value);
                } else if outside.meets(class) {
                    missed.push(value);
                    excludes = excludes | outside & *class;
                }
            }
            if met.len() > 1 && missed.len() > 1 {
                let listed = met.len().min(missed.len()) as u32;
                let term = self.bank.term(residue.entry);
                let term = if met.len() <= missed.len() {
                    term.among(met)
                } else {
                    term.among(missed).negated()
                };
                keep(
                    excludes,
                    self.bank.entries[residue.entry].cost + 2 + listed,
                    Source::Built(term),
                );
            }
        }
        for (equation, rows) in self.relations.holding(self.bank, (inside, outside), width, limit) {
            keep(outside - rows, equation.cost, Source::Built(equation.term));
        }
        found.sort_by_key(|condition| condition.cost);
        let mut seen = FxHashSet::default();
        found.retain(|condition| seen.insert(condition.excludes));
        found
    }
}

/// At most `parts` conditions that together exclude all of `rest`, and their cost. One of them
/// must exclude its share, and only the few that do so best for their cost are followed.
fn cover<'a>(
    conditions: &[&'a Necessary],
    rest: Rows,
    parts: u32,
    mut limit: u32,
) -> Option<(u32, Vec<&'a Necessary>)> {
    let affordable = conditions.iter().copied().take_while(|each| each.cost < limit);
    let useful: Vec<&Necessary> = affordable.filter(|each| each.excludes.meets(&rest)).collect();
    let mut best =
        useful.iter().find(|each| rest.within(&each.excludes)).map(|&only| (only.cost, vec![only]));
    if parts == 1
        || !rest.within(&useful.iter().fold(Rows::default(), |all, each| all | each.excludes))
    {
        return best;
    }
    let size = rest.len();
    let shares = useful.iter().map(|&each| ((each.excludes & rest).len(), each));
    let mut leads: Vec<_> =
        shares.filter(|&(share, _)| share * parts >= size && share < size).collect();
    leads.sort_by_key(|&(share, each)| Reverse(64 * share / (each.cost + 12)));
    for (_, lead) in leads.into_iter().take(parts as usize - 1) {
        limit = best.as_ref().map_or(limit, |(cost, _)| *cost);
        let spent = lead.cost + JOIN_COST;
        if let Some((cost, mut others)) =
            cover(&useful, rest - lead.excludes, parts - 1, limit.saturating_sub(spent))
        {
            others.push(lead);
            others.sort_by_key(|each| each.cost);
            best = Some((cost + spent, others));
        }
    }
    best
}
