//! What became of a user's claims.

use serde::Serialize;

use super::json::{self, Values};
use super::markup::{Block, Page, Style, code, strong, text};
use super::view::{Report, Screen};
use super::words;
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result, abridged};
use crate::guess::Settlement;
use crate::prove::{Counterexample, Judgement};
use crate::rules::{Claim, Interpreter, Statement, Value};

/// What may settle a claim that is still open.
const NEXT_STEP: &str = "bind a parameter";
const ADVICE: [Advice; 2] = [Advice::MoreTime, Advice::FindLaw];

pub struct Verdicts {
    cases: Vec<Case>,
    budget: Budget,
}

struct Case {
    claim: Claim,
    settlement: Settlement,
}

#[derive(Serialize)]
struct VerdictsJson<'a> {
    #[serde(flatten)]
    worst: CaseJson<'a>,
    claims: Vec<CaseJson<'a>>,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    status: &'static str,
    claim: &'a str,
    counterexample: Option<Values>,
    smallest: Option<bool>,
    #[serde(flatten)]
    grounds: Option<Grounds<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Grounds<'a> {
    Proof { method: &'a str, proof: &'a [String] },
    Evidence { obstacle: &'a str, checked: String },
}

impl Verdicts {
    /// There must be at least one claim.
    pub(crate) fn new(settled: Vec<(Claim, Settlement)>, budget: &Budget) -> Self {
        let cases = settled.into_iter().map(|(claim, settlement)| Case { claim, settlement });
        Self { cases: cases.collect(), budget: budget.clone() }
    }

    /// How the claims fall short, unless all are proved.
    pub fn failure(&self) -> Option<ErrorKind> {
        match self.decisive().judgement {
            Judgement::Refuted(_) => Some(ErrorKind::FalseClaim),
            Judgement::Unknown(_) => Some(ErrorKind::OutOfReach),
            Judgement::Proved(_) => None,
        }
    }

    pub(crate) fn decisive(&self) -> &Settlement {
        &self.worst().settlement
    }

    /// The first claim that is refuted, or else the first that is open, or else the first.
    fn worst(&self) -> &Case {
        let rank = |case: &&Case| match case.settlement.judgement {
            Judgement::Refuted(_) => 0,
            Judgement::Unknown(_) => 1,
            Judgement::Proved(_) => 2,
        };
        self.cases.iter().min_by_key(rank).expect("there is a claim")
    }
}

impl Report for Verdicts {
    fn page(&self, screen: &Screen) -> Result<Page> {
        let blocks = self.cases.iter().flat_map(|case| case.page(screen, &self.budget).blocks);
        Ok(Page { blocks: blocks.collect() })
    }

    fn bare(&self) -> Result<String> {
        let worst = self.worst();
        Ok(match &worst.settlement.judgement {
            Judgement::Refuted(found) => format!("refuted\n{}\n", worst.bindings(found)),
            _ => format!("{}\n", worst.status()),
        })
    }

    fn json(&self) -> Result<impl Serialize> {
        let claims = self.cases.iter().map(Case::json).collect();
        Ok(VerdictsJson { worst: self.worst().json(), claims })
    }

    fn caveat(&self) -> Option<Error> {
        let worst = self.worst();
        let Judgement::Unknown(reason) = &worst.settlement.judgement else { return None };
        let error = Error::out_of_reach(reason).note(worst.searched()).help(NEXT_STEP);
        Some(ADVICE.into_iter().fold(error, Error::advise))
    }
}

impl Case {
    fn status(&self) -> &'static str {
        match self.settlement.judgement {
            Judgement::Refuted(_) => "refuted",
            Judgement::Unknown(_) => "unknown",
            Judgement::Proved(_) => "proved",
        }
    }

    fn free_values<'a>(
        &self,
        found: &'a Counterexample,
    ) -> impl Iterator<Item = (usize, &'a Value)> {
        self.settlement.scope.free().into_iter().map(|at| (at, &found.setting[at]))
    }

    /// The counterexample in full, so that it can be solved.
    fn bindings(&self, found: &Counterexample) -> String {
        self.settlement.scope.rules.as_bindings(self.free_values(found))
    }

    fn json(&self) -> CaseJson<'_> {
        let (found, grounds) = match &self.settlement.judgement {
            Judgement::Refuted(found) => (Some(found), None),
            Judgement::Proved(proof) => {
                (None, Some(Grounds::Proof { method: proof.method(), proof: proof.lines() }))
            }
            Judgement::Unknown(obstacle) => {
                (None, Some(Grounds::Evidence { obstacle, checked: self.searched() }))
            }
        };
        let rules = &self.settlement.scope.rules;
        CaseJson {
            status: self.status(),
            claim: self.claim.text(),
            counterexample: found.map(|found| json::values(rules, self.free_values(found))),
            smallest: found.map(|found| found.is_smallest),
            grounds,
        }
    }

    fn page(&self, screen: &Screen, budget: &Budget) -> Page {
        let Settlement { scope, judgement, .. } = &self.settlement;
        let headline = match judgement {
            Judgement::Proved(_) => text![Style::Good.of("Proved"), words::scope(scope)],
            Judgement::Refuted(found) if scope.free().is_empty() => {
                let setting = scope.rules.show_setting(&found.setting);
                text![Style::Bad.of("Refuted"), " at ", code(setting)]
            }
            Judgement::Refuted(found) => {
                text![Style::Bad.of("Refuted"), " by ", code(self.bindings(found))]
            }
            Judgement::Unknown(_) => {
                text![Style::Doubt.of("Unknown"), ": neither proved nor refuted"]
            }
        };
        let claim = text!["claim ", strong(self.claim.text())];
        let mut page = Page::new(text![headline, ":"]).with(Block::Formula(claim));
        match judgement {
            Judgement::Proved(proof) => page.fact("Proof", words::steps(proof)),
            Judgement::Refuted(found) => {
                let unknown = "not known: the prover found it, beyond the search";
                page.fact("There", self.mistake(found, budget));
                page.fact("Smallest", if found.is_smallest { "yes" } else { unknown });
            }
            Judgement::Unknown(reason) => {
                let advice = ADVICE.each_ref().map(screen.wording).join("\n");
                page.fact("Checked", self.searched());
                page.fact("No proof", reason);
                page.fact("Next", format!("{NEXT_STEP}\n{advice}"));
            }
        }
        words::add_game(&mut page, &scope.rules);
        page
    }

    fn mistake(&self, found: &Counterexample, budget: &Budget) -> String {
        let claimed = Interpreter::new(budget).eval(self.claim.formula(), &found.setting);
        match (&self.claim.statement, claimed) {
            (Statement::Iff(outcome, _), Ok(holds)) if holds.is_true() => {
                format!("the condition holds, but the player to move does not {outcome}")
            }
            (Statement::Iff(outcome, _), Ok(_)) => {
                format!("the condition fails, but the player to move {outcome}s")
            }
            (_, Ok(value)) => {
                let value = abridged(&value.to_string(), 60);
                format!("the formula gives {value}, which is not the true value")
            }
            (_, Err(_)) => "the claim is false".to_owned(),
        }
    }

    fn searched(&self) -> String {
        match self.settlement.checked {
            (0, _) => "a search could confirm it in no position".to_owned(),
            (count, size) => {
                format!("it holds in all {count} positions whose free values are below {size}")
            }
        }
    }
}
