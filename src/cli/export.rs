//! `whowins export`: a law or a search as code to paste, or as obligations for an SMT solver.

use clap::Args;

use super::options::{GameArgs, MoverArg, ValueArg, one_of};
use super::output::{Context, Output, Reader, warn};
use crate::api::unstable::{Additions, Numbers};
use crate::report::Report;
use crate::{Error, Method, Target};

#[derive(Args, Debug)]
#[command(
    after_help = "Examples:\n  whowins export wythoff --to cpp\n  whowins export kayles --value grundy --to python --main\n  whowins export removal --method search --to rust\n  whowins export piece k=3 --to smtlib | z3 -in"
)]
pub struct Export {
    #[command(flatten)]
    game: GameArgs,
    /// The language; `smtlib` gives a proof's obligations, for a solver such as z3
    #[arg(long, value_name = "LANGUAGE", value_parser = one_of(&Target::ALL, Target::name))]
    to: Target,
    /// Add a program: a submission if the rules have `input` lines, or else one that reads rows
    #[arg(long)]
    main: bool,
    /// Add `best_move`, which takes the same arguments and gives the position to move to
    #[arg(long)]
    strategy: bool,
    /// `search` writes the rules as a memoised search, which needs no law
    #[arg(long, default_value = "auto", value_parser = one_of(&[Method::Auto, Method::Search], Method::name))]
    method: Method,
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
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let mut request = self.game.request(&context.budget)?;
        self.value.apply(&mut request);
        request.mover = self.mover.mover;
        request.method = self.method;
        request.conjecture = self.conjecture;
        request.numbers = self.modulus.clone().map_or(Numbers::Exact, Numbers::Modulo);
        let code = request.code(
            self.to,
            Additions { main: self.main, strategy: self.strategy },
            self.up_to.as_deref(),
        )?;
        // Code is seldom read before it is used, so everyone gets the warning that scripts get.
        if context.reader != Reader::Script {
            code.caveat().iter().for_each(warn);
        }
        context.show(&code)
    }
}
