//! `whowins prove`: prove a guess, or get a counterexample.

use clap::Args;

use super::options::{GameArgs, MoverArg, bind};
use super::output::{Context, Output};
use crate::Error;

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

impl Prove {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let mut request = self.game.unbound(&context.budget)?;
        let mut words = self.game.words();
        let claim = words.iter().position(|word| request.is_claim(word)).map(|at| words.remove(at));
        bind(&mut request, &words)?;
        request.mover = self.mover.mover;
        let verdicts = request.verdicts(claim)?;
        Ok(Output { failure: verdicts.failure(), ..context.show(&verdicts)? })
    }
}
