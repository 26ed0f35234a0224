//! `whowins law`: find the pattern and prove it.

use clap::Args;

use super::options::{GameArgs, MoverArg, ValueArg};
use super::output::{Context, Output, Reader, complain};
use crate::{Advice, Error, ErrorKind};

#[derive(Args, Debug)]
#[command(
    after_help = "Examples:\n  whowins law piece\n  whowins law kayles --value grundy\n  whowins law fibonacci-nim limit=.."
)]
pub struct FindLaw {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    value: ValueArg,
    #[command(flatten)]
    mover: MoverArg,
}

impl FindLaw {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let mut request = self.game.request(&context.budget)?;
        self.value.apply(&mut request);
        request.mover = self.mover.mover;
        let is_for_person = context.reader == Reader::Person;
        let found = match context.reader {
            Reader::Person => request.law_with_grundy(),
            Reader::Script => request.law(),
            Reader::Json => request.law_with_strategy(),
        };
        match found {
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                complain(&error.advise(Advice::Prove));
                let screen = is_for_person.then_some(&context.screen);
                let output = context.show(&request.no_law(screen))?;
                Ok(Output { failure: Some(ErrorKind::OutOfReach), ..output })
            }
            found => context.show(&found?),
        }
    }
}
