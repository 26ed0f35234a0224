//! Proves or refutes a law by induction over a ranking.

use super::goal::{Assertion, Goal, Translation};
use super::numbers::{grundy_breaches, length_breaches};
use super::outcomes::Outcomes;
use super::proof::{Counterexample, Judgement, Proof};
use super::scores::score_breaches;
use super::termination::Ranking;
use crate::automata::{Assignment, Formula, Test};
use crate::error::{Error, Result};
use crate::prove::symbolic::{Model, Piecewise, Turn};
use crate::rules::{Outcome, Quantity};

struct Induction<'a> {
    model: &'a mut Model,
    ranking: &'a Ranking,
    turns: Vec<Turn>,
    lines: Vec<String>,
}

pub fn judge(model: &mut Model, goal: &Goal, ranking: &Ranking) -> Result<Judgement> {
    let translation = goal.read(model)?;
    let turns = model.turns()?;
    check_region(model, &translation)?;
    let lines = vec![ranking.describe(&model.rules())];
    let mut induction = Induction { model, ranking, turns, lines };
    if let Some(counterexample) = induction.run(&translation)? {
        return Ok(Judgement::Refuted(counterexample));
    }
    let Induction { model, mut lines, .. } = induction;
    lines.extend(how_decided(model));
    // All play ends, so only a line of the rules can make a draw.
    let gives_values = goal.quantity() != Quantity::Outcome || !model.rules().can_draw();
    let proof = Proof::new("induction", lines).showing_end(true);
    Ok(Judgement::Proved(proof.about(goal, gives_values)))
}

/// Refuses a law that is about nothing, or that cannot be evaluated everywhere it should be.
pub fn check_region(model: &mut Model, translation: &Translation) -> Result<()> {
    let fails = Formula::any([
        model.legality_fails.clone(),
        translation.region_fails.clone(),
        &translation.region & &translation.undefined,
    ]);
    if let Some(example) = model.example(&fails)? {
        return Err(Error::out_of_reach(format!("the claim stops with an error at {example}")));
    }
    if model.witness(&translation.region)?.is_none() {
        return Err(Error::out_of_reach("the claim is about no legal position"));
    }
    Ok(())
}

/// A set that contains the region and that no move leaves: the region itself, or else all
/// positions with the same parameters as one in it.
pub fn closed_domain(model: &mut Model, turns: &[Turn], region: &Formula) -> Result<Formula> {
    let legal = model.legal.clone();
    if model.witness(&(&legal & !region))?.is_none() {
        return Ok(region.clone());
    }
    let leaves = model.leaves(turns, region)?;
    if model.witness(&leaves)?.is_some() {
        return Ok(legal & region.clone().exists(&model.tracks(true)));
    }
    Ok(region.clone())
}

pub fn how_decided(model: &Model) -> Vec<String> {
    let lifting = model.divisor_text().map(|divisor| {
        format!("Writing each large number as a quotient and a remainder by {divisor} makes this linear.")
    });
    let second = model.second_divisor_text().map(|divisor| {
        format!("The remainders and the parameters are in turn divided by {divisor}.")
    });
    let (digits, states) = (model.decider.numeration(), model.decider.largest());
    let automata = format!(
        "Automata that read {digits} (at most {states} states) confirm it for all sizes at once."
    );
    lifting.into_iter().chain(second).chain([automata]).collect()
}

impl Induction<'_> {
    /// `None` if the law is proved.
    fn run(&mut self, translation: &Translation) -> Result<Option<Counterexample>> {
        let Translation { assertion, undefined, region, .. } = translation;
        let domain = closed_domain(self.model, &self.turns, region)?;
        let (breaches, line) = self.breaches(assertion, &domain, undefined)?;
        let breaches = &domain & (breaches | undefined);
        let Some(inside) = self.model.witness(&breaches)? else {
            self.lines.push(line.to_owned());
            return Ok(None);
        };
        // The claim is right wherever play goes on from a breach of least rank, so the equation
        // gives the true value there. Elsewhere the claim could be right, and wrong one move on.
        let lowest = self.lowest(&breaches, inside)?;
        let tracks = [false, true].into_iter().flat_map(|state| self.model.tracks(state));
        let pin = |track| Formula::equal(track, lowest.get(&track).cloned().unwrap_or_default());
        if self.model.witness(&(Formula::all(tracks.map(pin)) & region))?.is_some() {
            let (setting, is_smallest) = (self.model.setting(&lowest)?, self.ranks_by_size()?);
            return Ok(Some(Counterexample { setting, is_smallest }));
        } else if self.holds_by_itself(assertion, region)? {
            return Ok(None);
        }
        let example = self.model.rules().show_setting(&self.model.setting(&lowest)?);
        Err(Error::out_of_reach(format!(
            "play leaves the positions that the claim is about, and the claim does not extend to {example}"
        )))
    }

    /// Whether a setting is one natural number, which is also its rank.
    fn ranks_by_size(&mut self) -> Result<bool> {
        let [only] = &self.model.coordinates()[..] else { return Ok(false) };
        let negative = self.model.algebra().is_negative(&only.term())? & &self.model.legal;
        Ok(self.model.tracks(false).is_empty()
            && self.ranking.is_the_position()
            && self.model.witness(&negative)?.is_none())
    }

    /// Where the assertion's equation fails, and a sentence that says it never does.
    fn breaches(
        &mut self,
        assertion: &Assertion,
        domain: &Formula,
        undefined: &Formula,
    ) -> Result<(Formula, &'static str)> {
        Ok(match assertion {
            Assertion::Iff(outcome, set) => (
                self.outcome_breaches(*outcome, set)?,
                "If the claim holds after every move it holds before: a winning position has a winning move, and no other has.",
            ),
            Assertion::Grundy(value) => (
                grundy_breaches(self.model, &self.turns[0], value)?,
                "No move keeps the claimed value, and some move reaches each smaller value.",
            ),
            Assertion::Score(value) => (
                score_breaches(self.model, &self.turns, value)?,
                "The claimed value is right at the end, and elsewhere it is what the best move gives.",
            ),
            Assertion::Length(length) => {
                let loses = self.losing_positions(length, domain, undefined)?;
                (
                    length_breaches(self.model, &self.turns[0], length, &loses)?,
                    "The claimed length is 0 at the end, and the best move of either player lowers it by 1.",
                )
            }
        })
    }

    fn outcome_breaches(&self, outcome: Outcome, set: &Formula) -> Result<Formula> {
        let rules = self.model.rules();
        let mut claimed = Outcomes::new(self.model, &rules, &self.turns).supposing(outcome, set);
        Ok(set.differs_from(&claimed.follows((0, outcome))?))
    }

    /// Lengths need to know who wins. It is proved to follow from their parity, or to be the same
    /// everywhere.
    fn losing_positions(
        &mut self,
        length: &Piecewise,
        domain: &Formula,
        undefined: &Formula,
    ) -> Result<Formula> {
        let rules = self.model.rules();
        if rules.can_draw() || rules.traits.partisan || rules.traits.splits {
            return Err(Error::out_of_reach(
                "lengths are proved only without draws, splits, `alice` and `bob`",
            ));
        }
        let algebra = &*self.model.algebra();
        let even = length.holds(|number| algebra.test(number, Test::Multiple(2)))?;
        for loses in [even.clone(), !even, false.into(), true.into()] {
            let breaches = domain & (self.outcome_breaches(Outcome::Lose, &loses)? | undefined);
            if self.model.witness(&breaches)?.is_none() {
                return Ok(loses);
            }
        }
        Err(Error::out_of_reach("the parity of the claimed length does not tell who wins"))
    }

    fn lowest(&mut self, breaches: &Formula, inside: Assignment) -> Result<Assignment> {
        if !self.ranking.has_floor(self.model)
            && let Some(at_end) = self.model.witness(&(breaches & self.turns[0].is_over()))?
        {
            return Ok(at_end);
        }
        self.ranking.lowest(self.model, breaches, inside)
    }

    /// Whether a claim about outcomes on a region follows from itself one or two moves later,
    /// whatever the other positions are. Sets within the true ones give sets within the true ones.
    fn holds_by_itself(&mut self, assertion: &Assertion, region: &Formula) -> Result<bool> {
        let rules = self.model.rules();
        let (Assertion::Iff(outcome, set), false) = (assertion, rules.can_draw()) else {
            return Ok(false);
        };
        let claimed = [(*outcome, region & set), (outcome.opposite(), region & !set)];
        let [mut direct, mut wider] =
            [0; 2].map(|_| Outcomes::new(self.model, &rules, &self.turns));
        claimed.iter().for_each(|(outcome, set)| direct.suppose(*outcome, set));
        for (outcome, set) in &claimed {
            wider.suppose(*outcome, &(set | direct.follows((0, *outcome))?));
        }
        let mut breaches = Formula::from(false);
        for (outcome, set) in &claimed {
            breaches = breaches | (set & !wider.follows((0, *outcome))?);
        }
        let holds = self.model.witness(&breaches)?.is_none();
        if holds {
            let line = "The claim follows from itself one or two moves later, whatever other positions are.";
            self.lines.push(line.to_owned());
        }
        Ok(holds)
    }
}
