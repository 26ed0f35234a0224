//! `whowins export`: a law as code to paste, or as obligations for an SMT solver.

use clap::Args;
use serde_json::json;

use super::options::{Context, GameArgs, MoverArg, Reader, ValueArg, modulus, one_of};
use super::output::{Output, warn};
use crate::error::{Error, Result};
use crate::export::{self, LIMIT, Request, Target};
use crate::plan;
use crate::rules::constant;

#[derive(Args, Debug)]
#[command(
    after_help = "Examples:\n  whowins export wythoff --to cpp\n  whowins export kayles --value grundy --to python --main\n  whowins export piece k=3 --to smtlib | z3 -in"
)]
pub struct Export {
    #[command(flatten)]
    game: GameArgs,
    /// The language; `smtlib` gives a proof's obligations, for a solver such as z3
    #[arg(long, value_name = "LANGUAGE", value_parser = one_of(&Target::ALL, Target::name))]
    to: Target,
    /// Add a program that reads rows of the free names and prints their values
    #[arg(long)]
    main: bool,
    #[command(flatten)]
    value: ValueArg,
    #[command(flatten)]
    mover: MoverArg,
    /// The largest argument that the code must be right for [default: 1e18]
    #[arg(long, value_name = "N")]
    up_to: Option<String>,
    /// Give the value modulo M, such as `1e9+7`
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<String>,
    /// Also export a law that is not proved, and say so
    #[arg(long)]
    conjecture: bool,
}

impl Export {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let budget = &context.budget;
        let scope = self.game.bindings(budget)?.open_scope(self.mover.mover)?;
        let quantity = self.value.quantity(&scope.rules);
        let up_to = |text: &String| {
            let limit = u64::try_from(constant("--up-to", text, budget)?)
                .ok()
                .filter(|limit| (1..=LIMIT).contains(limit));
            limit.ok_or_else(|| Error::input("`--up-to` needs a number from 1 to 1e18"))
        };
        let request = Request {
            main: self.main,
            conjecture: self.conjecture,
            up_to: self.up_to.as_ref().map(up_to).transpose()?,
            modulus: self.modulus.as_ref().map(|text| modulus(text, budget)).transpose()?,
            ..Request::new(scope, quantity, self.to)
        };
        request.check()?;
        let law = plan::law(&request.scope, quantity, budget)?;
        let text = export::export(&law, &request, budget)?;
        if law.proof().is_none() {
            warn(&Error::input(format!("this law is conjectured, from {}", law.method())));
        }
        Ok(match context.reader {
            Reader::Json => Output::json(
                &json!({ "status": plan::status(&law).to_string(), "method": law.method(), "code": text }),
            ),
            _ => text.into(),
        })
    }
}
