//! `whowins run`: a judge's input, and the output that it expects.

use clap::Args;

use super::files::load;
use super::options::{GameArgs, MethodArgs};
use super::output::{Context, Output, Reader, warn};
use crate::Error;
use crate::report::Report;

#[derive(Args, Debug)]
#[command(
    mut_args(|arg| match arg.get_id() == "words" {
        true => arg.value_name("FILE").help("The judge's input [default: -]"),
        false => arg,
    }),
    after_help = "The rules need `input` lines, and may have `cases` and `output` lines.

Examples:
  whowins run problem.game sample.in
  echo 8 3 | whowins run -e 'param k; state n; move n - t for t in 1..k; input n, k; output win'"
)]
pub struct Run {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    means: MethodArgs,
}

impl Run {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let path = match self.game.words()[..] {
            [] => "-",
            [path] => path,
            _ => return Err(Error::input("`run` takes one file of input, and no bindings")),
        };
        if path == "-" && self.game.reads_standard_input() {
            return Err(Error::input(
                "standard input can give the input or the game, but not both",
            ));
        }
        let mut request = self.game.unbound(&context.budget)?;
        self.means.apply(&mut request);
        let output = request.contest()?.run(&load(path, &context.budget)?)?;
        // A judge's output has no room to say how it is known.
        if context.reader == Reader::Person {
            output.caveat().iter().for_each(warn);
        }
        context.show(&output)
    }
}
