//! Judges claims about one scope, by induction or from a law that is already proved.

use std::sync::{Arc, Mutex, PoisonError};

use super::goal::{Goal, Hypothesis};
use super::law::Law;
use super::measure::Measure;
use super::proof::Judgement;
use super::symbolic::{Model, numeration_for, or_without_limits};
use super::termination::Ranking;
use super::{cases, cycles, deduction, induction, lists, parameters, sandwich};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::rules::{Claim, Interpreter, Quantity, Scope, Slot};

/// Why the game ends, or why that cannot be shown.
type Termination = Result<Arc<Ranking>>;

/// Judges a goal in its own scope, or in the same with more legal positions.
type Judge<'a> = dyn Fn(&Goal, &Scope, &Budget) -> Result<Judgement> + 'a;

/// Judges laws about one scope.
pub struct Prover {
    scope: Scope,
    /// By the slots that were asked about, since a claim can free a parameter.
    rankings: Mutex<Vec<(Vec<Slot>, Termination)>>,
}

impl Prover {
    pub fn new(scope: &Scope) -> Self {
        Self { scope: scope.clone(), rankings: Mutex::default() }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Fails with the reason why no law of this quantity can be proved by induction on the rules.
    pub fn reach(&self, quantity: Quantity, budget: &Budget) -> Result<()> {
        match self.scope.has_free_list() {
            true => lists::read_moves(&self.scope, budget).map(drop),
            false => self.ranking_for(&self.scope, quantity, budget).map(drop),
        }
    }

    /// Whether the rules can be read, and no ranking shows that their play ends.
    pub fn may_be_endless(&self, budget: &Budget) -> bool {
        self.partial_ranking(&self.scope, budget).is_ok_and(|ranking| !ranking.is_complete())
    }

    /// Whether a law may be proved all the same, from games with fewer and with more moves.
    pub fn has_sandwich(&self, quantity: Quantity) -> bool {
        sandwich::applies(&self.scope, quantity)
    }

    /// Why play ends: weights of the state variables, whose sums fall in dictionary order.
    pub fn ranks(&self, budget: &Budget) -> Result<Vec<Vec<i32>>> {
        let ranking = self.partial_ranking(&self.scope, budget)?;
        ranking.check_complete()?;
        match ranking.measure {
            Measure::Coordinates => Ok(ranking.forms.clone()),
            _ => Err(Error::out_of_reach("play ends, but no weighted sum of the position falls")),
        }
    }

    pub fn prove(&self, claim: &Claim, budget: &Budget) -> Judgement {
        self.by_induction(&Goal::new(&self.scope, Hypothesis::Claim(claim.clone())), None, budget)
    }

    #[cfg(test)]
    pub fn deduce(&self, known: &super::Proof, claim: &Claim, budget: &Budget) -> Judgement {
        match Law::of_claim(known) {
            Some(law) => self.infer(&law, claim, budget),
            None => Judgement::Unknown("the known law is about another game".to_owned()),
        }
    }

    /// Settles a claim by a law that is proved for the same rules, in any scope.
    pub fn infer(&self, known: &Law, claim: &Claim, budget: &Budget) -> Judgement {
        Self::by_deduction(known, &Goal::new(&self.scope, Hypothesis::Claim(claim.clone())), budget)
    }

    pub(super) fn by_deduction(known: &Law, goal: &Goal, budget: &Budget) -> Judgement {
        if goal.scope.has_free_list() {
            return conclude(goal, budget, &|goal, _, budget| {
                lists::by_deduction(known, goal, budget)
            });
        }
        conclude(goal, budget, &|goal, scope, budget| deduction::judge(known, goal, scope, budget))
    }

    /// `other` is a claim for the other player's turns, which a game on a list may need.
    pub(super) fn by_induction(
        &self,
        goal: &Goal,
        other: Option<&Claim>,
        budget: &Budget,
    ) -> Judgement {
        let scope = &goal.scope;
        if scope.has_free_list() {
            return conclude(goal, budget, &|goal, _, budget| {
                lists::by_induction(goal, other, budget)
            });
        }
        match sandwich::prove(goal, &budget.share(2)) {
            Some(proof) => Judgement::Proved(proof),
            None => self.directly(goal, budget),
        }
    }

    /// Induction on the rules as they are, which have no free list.
    pub(super) fn directly(&self, goal: &Goal, budget: &Budget) -> Judgement {
        let ranking = match self.ranking_for(&goal.scope, goal.quantity(), budget) {
            Ok(ranking) => ranking,
            Err(error) => return Judgement::Unknown(error.message().to_owned()),
        };
        let fewest = if ranking.is_complete() { 2 } else { 1 };
        if let Some(proof) = parameters::prove(goal, fewest, &budget.share(2)) {
            return Judgement::Proved(proof);
        }
        let whole = conclude(goal, budget, &|goal, scope, budget| {
            Model::with(scope, goal.numeration(), budget, |model| match ranking.is_complete() {
                true => induction::judge(model, goal, &ranking),
                false => cycles::judge(model, goal),
            })
        });
        match whole {
            Judgement::Unknown(_) if budget.check().is_ok() => {
                cases::judge(goal, &|case| self.directly(case, budget)).unwrap_or(whole)
            }
            _ => whole,
        }
    }

    /// Only outcomes are proved where play may go on for ever.
    fn ranking_for(&self, scope: &Scope, quantity: Quantity, budget: &Budget) -> Termination {
        let traits = scope.rules.traits;
        scope.rules.check_quantity(quantity)?;
        if traits.scored && !matches!(quantity, Quantity::Score | Quantity::Payoff) {
            return Err(Error::out_of_reach("of a game with `score`, only the score is proved"));
        }
        let ranking = self.partial_ranking(scope, budget)?;
        if quantity != Quantity::Outcome || traits.splits || traits.again {
            ranking.check_complete()?;
        }
        Ok(ranking)
    }

    pub(super) fn partial_ranking(&self, scope: &Scope, budget: &Budget) -> Result<Arc<Ranking>> {
        let rankings = || self.rankings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = rankings().iter().find(|(slots, _)| *slots == scope.slots) {
            return known.clone();
        }
        if scope.rules.traits.chance {
            return Err(Error::out_of_reach("induction does not follow games of chance"));
        }
        let ranking = Model::with(scope, numeration_for(&scope.rules, []), budget, Ranking::find)
            .map(Arc::new);
        if ranking.is_err() {
            budget.check()?;
        }
        rankings().push((scope.slots.clone(), ranking.clone()));
        ranking
    }
}

/// Judges the goal for all legal settings first, since a law about those also gives moves, and
/// only then for those that satisfy the `given` lines.
fn conclude(goal: &Goal, budget: &Budget, judge: &Judge<'_>) -> Judgement {
    if goal.assumes_given {
        let wider = Goal { assumes_given: false, ..goal.clone() };
        if let proved @ Judgement::Proved(_) = conclude(&wider, &budget.share(2), judge) {
            return proved;
        }
    }
    // What is true without a game's limits is true within them, but a counterexample must be legal.
    let judgement = or_without_limits(&goal.scope, budget, |scope| judge(goal, scope, budget));
    let judgement = judgement.and_then(|judgement| match &judgement {
        Judgement::Refuted(found)
            if !Interpreter::new(budget).is_legal(&goal.scope.rules, &found.setting)? =>
        {
            Err(Error::out_of_reach("the claim fails once the bounds of the rules are taken away"))
        }
        _ => Ok(judgement),
    });
    judgement.unwrap_or_else(|error| Judgement::Unknown(error.message().to_owned()))
}
