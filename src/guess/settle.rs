//! Settles a user's claim by every means there is: search, induction, and the game's own law.

use super::{Goal, find};
use crate::budget::Budget;
use crate::error::Result;
use crate::prove::{Exhaustion, Judgement, Law, Prover, probe, scope_of};
use crate::rules::{Claim, Scope};

/// Settings that are searched before the prover starts. Most false claims fail among them, and
/// their automata can be far larger than a true claim's.
const FIRST_SETTINGS: usize = 1000;
/// Settings that are searched for a smaller counterexample than the prover's.
const MORE_SETTINGS: usize = 50_000;

pub struct Settlement {
    /// What the claim is about: a name that it mentions is free, unless it was bound.
    pub scope: Scope,
    pub judgement: Judgement,
    /// In how many settings a search confirmed it, and the size that all of those are below.
    pub checked: (usize, i64),
}

/// An error is one of the rules or the claim.
pub fn settle(scope: &Scope, claim: &Claim, budget: &Budget) -> Result<Settlement> {
    let scope = scope_of(scope, claim);
    let budget = budget.for_laws();
    let mut search = Exhaustion::new(&scope, claim);
    let judgement = match search.advance(FIRST_SETTINGS, &budget.share(32))? {
        Some(judgement) => judgement,
        None => by_all_means(&scope, claim, &mut search, &budget)?,
    };
    Ok(Settlement { judgement, checked: (search.checked, search.size), scope })
}

fn by_all_means(
    scope: &Scope,
    claim: &Claim,
    search: &mut Exhaustion<'_>,
    budget: &Budget,
) -> Result<Judgement> {
    let prover = Prover::new(scope);
    let mut judgement = prover.prove(claim, &budget.share(2));
    if matches!(judgement, Judgement::Unknown(_)) {
        // A claim about some positions, or about who wins a game that splits, may follow from a
        // law that says more.
        let goal = Goal { formula: false, conjecture: false };
        let law = find(scope, claim.quantity(), goal, &budget.share(2)).ok();
        let deduced = law.as_ref().and_then(|law| by_law(&prover, law, claim, &budget.share(2)));
        let probed = || probe(scope, claim, law.as_ref(), &budget.share(3)).map(Judgement::Refuted);
        judgement = deduced.or_else(probed).unwrap_or(judgement);
    }
    let further = match &judgement {
        Judgement::Refuted(found) if !found.is_smallest => {
            search.advance(MORE_SETTINGS, &budget.share(8))?
        }
        Judgement::Unknown(_) => search.advance(20 * MORE_SETTINGS, budget)?,
        _ => None,
    };
    Ok(further.unwrap_or(judgement))
}

fn by_law(prover: &Prover, law: &Law, claim: &Claim, budget: &Budget) -> Option<Judgement> {
    let mut judgements = law.family().into_iter().map(|known| prover.infer(known, claim, budget));
    judgements.find(|judgement| !matches!(judgement, Judgement::Unknown(_)))
}
