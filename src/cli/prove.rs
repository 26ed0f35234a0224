//! `whowins prove`: prove a guess, or get a counterexample.

use clap::Args;
use serde_json::json;

use super::law::{add_proof, reach};
use super::options::{Context, GameArgs, MoverArg, Reader, bind};
use super::output::{BAD, BOLD, DOUBT, GOOD, Output, Page, complain, styled};
use super::solve::value_json;
use super::words::{self, code};
use crate::budget::Budget;
use crate::error::{Error, Result, abridged, printable};
use crate::guess::{Settlement, settle};
use crate::plan::Bindings;
use crate::prove::{Counterexample, Judgement};
use crate::rules::{Claim, Interpreter, Rules, Statement, Value};

#[derive(Args, Debug)]
#[command(
    override_usage = "whowins prove [OPTIONS] <GAME> [CLAIM] [BINDING]...",
    after_help = "A CLAIM is `lose iff COND`, `win iff COND`, `grundy == EXPR` or `length == EXPR`, perhaps
followed by `when COND`. Without one, the `claim` lines of the rules are proved.

Examples:
  whowins prove bash 'lose iff n % (k + 1) == 0'
  whowins prove wythoff 'lose iff min(a, b) == floor_phi(abs(a - b))'
  whowins prove piece 'lose iff n % 2 == 0 and m % 2 == 0' k=1"
)]
pub struct Prove {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    mover: MoverArg,
}

/// A claim and what became of it.
struct Case<'a> {
    claim: &'a Claim,
    settlement: Settlement,
}

impl Prove {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let (rules, mut words) = (self.game.rules(&context.budget)?, self.game.words());
        let claims = match words.iter().position(|word| is_claim(&rules, word)) {
            Some(at) => vec![rules.claim(words.remove(at))?],
            None => rules.claims.clone(),
        };
        let scope = bind(&rules, &words, &context.budget)?.open_scope(self.mover.mover)?;
        let (budget, mut cases) = (context.budget.for_laws(), Vec::new());
        for (claim, left) in claims.iter().zip((1..=claims.len() as u32).rev()) {
            cases.push(Case { claim, settlement: settle(&scope, claim, &budget.share(left))? });
        }
        let worst = cases.iter().min_by_key(|case| case.verdict().0).ok_or_else(|| {
            Error::input("there is nothing to prove: the rules have no `claim` line")
                .help("give a claim in quotes, as in 'lose iff n % 4 == 0', or let `whowins law` find one")
        })?;
        let output = match context.reader {
            Reader::Script => worst.bare(),
            Reader::Json => {
                let mut object = worst.json();
                object["claims"] = cases.iter().map(Case::json).collect();
                Output::json(&object)
            }
            Reader::Person => {
                let pages = cases.iter().map(|case| case.page(&context.budget).finish().text);
                pages.collect::<Vec<_>>().join("\n").into()
            }
        };
        Ok(output.exit_code(worst.verdict().2))
    }
}

/// A word that is no binding, or that binds a value's name, as `grundy = n` does by mistake.
fn is_claim(rules: &Rules, word: &str) -> bool {
    Bindings::split(word).is_none_or(|(name, _)| {
        ["grundy", "length"].contains(&name) && rules.variables.iter().all(|each| each.name != name)
    })
}

impl Case<'_> {
    /// Its place from worst to best, its word, and its exit code.
    fn verdict(&self) -> (u8, &'static str, u8) {
        match self.settlement.judgement {
            Judgement::Refuted(_) => (0, "refuted", 1),
            Judgement::Unknown(_) => (1, "unknown", 3),
            Judgement::Proved(_) => (2, "proved", 0),
        }
    }

    fn free_values<'v>(
        &'v self,
        found: &'v Counterexample,
    ) -> impl Iterator<Item = (&'v String, &'v Value)> {
        let scope = &self.settlement.scope;
        scope.free().into_iter().map(|at| (&scope.rules.variables[at].name, &found.setting[at]))
    }

    /// The counterexample as bindings, in full, so that `solve` can be asked about it.
    fn bindings(&self, found: &Counterexample) -> String {
        let scope = &self.settlement.scope;
        scope.rules.as_bindings(scope.free().into_iter().map(|at| (at, &found.setting[at])))
    }

    fn bare(&self) -> Output {
        match &self.settlement.judgement {
            Judgement::Refuted(found) => {
                return Output::line(format!("refuted\n{}", self.bindings(found)));
            }
            Judgement::Unknown(reason) => {
                complain(&Error::out_of_reach(reason).note(self.searched()).help(NEXT_STEP))
            }
            Judgement::Proved(_) => {}
        }
        Output::line(self.verdict().1)
    }

    fn json(&self) -> serde_json::Value {
        let mut object = json!({
            "status": self.verdict().1,
            "claim": self.claim.span.text(),
            "counterexample": null,
            "smallest": null,
        });
        match &self.settlement.judgement {
            Judgement::Proved(proof) => {
                object["method"] = proof.method().into();
                object["proof"] = proof.lines().into();
            }
            Judgement::Refuted(found) => {
                let entries =
                    self.free_values(found).map(|(name, value)| (name.clone(), value_json(value)));
                object["counterexample"] = serde_json::Value::Object(entries.collect());
                object["smallest"] = found.is_smallest.into();
            }
            Judgement::Unknown(reason) => {
                object["obstacle"] = reason.as_str().into();
                object["checked"] = self.searched().into();
            }
        }
        object
    }

    fn page(&self, budget: &Budget) -> Page {
        let Settlement { scope, judgement, .. } = &self.settlement;
        let headline = match judgement {
            Judgement::Proved(_) => format!("{}{}", styled(GOOD, "Proved"), reach(scope)),
            Judgement::Refuted(found) if scope.free().is_empty() => {
                format!(
                    "{} at {}",
                    styled(BAD, "Refuted"),
                    code(&scope.rules.show_setting(&found.setting))
                )
            }
            Judgement::Refuted(found) => {
                format!("{} by {}", styled(BAD, "Refuted"), code(&self.bindings(found)))
            }
            Judgement::Unknown(_) => {
                format!("{}: neither proved nor refuted", styled(DOUBT, "Unknown"))
            }
        };
        let mut page = Page::new(format!(
            "{headline}:\n\n  claim {}",
            styled(BOLD, printable(self.claim.span.text()))
        ));
        match judgement {
            Judgement::Proved(proof) => add_proof(&mut page, proof),
            Judgement::Refuted(found) => {
                let smallest = if found.is_smallest {
                    "yes"
                } else {
                    "not known: the prover found it, beyond the search"
                };
                page.fact("There", self.mistake(found, budget)).fact("Smallest", smallest)
            }
            Judgement::Unknown(reason) => page
                .fact("Checked", self.searched())
                .fact("No proof", printable(reason))
                .fact("Next", NEXT_STEP),
        };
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
            (_, Ok(value)) => format!(
                "the formula gives {}, which is not the true value",
                abridged(&value.to_string(), 60)
            ),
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

const NEXT_STEP: &str =
    "allow more with `--time`, bind a parameter, or see what `whowins law` finds";
