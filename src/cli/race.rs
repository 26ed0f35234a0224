//! `whowins race`: which pattern turns up first.

use clap::Args;

use super::files::load;
use super::options::{FormatArgs, one_of};
use super::output::{Context, Output};
use crate::api::unstable::RaceRequest;
use crate::{Error, Quantity};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins race HHH THH
  whowins race HTHH --reply
  whowins race 123 66 --letters 1-6
  whowins race HHT THT --letters H=1/3,T=2/3")]
pub struct RaceCommand {
    /// The patterns, such as `HHT`
    #[arg(value_name = "PATTERN", required_unless_present = "file")]
    patterns: Vec<String>,
    /// The letters that are drawn: `1-6`, `A-Z`, `01`, or with their chances `H=1/3,T=2/3`
    #[arg(long, default_value = RaceRequest::COIN)]
    letters: String,
    /// Read patterns from FILE, one on each line; `-` is standard input
    #[arg(long)]
    file: Option<String>,
    /// Find the best reply of the same length to one pattern
    #[arg(long)]
    reply: bool,
    /// What `-q` prints: each pattern's chance, or the mean number of draws
    #[arg(long, default_value = "probability", value_parser = one_of(&[Quantity::Probability, Quantity::Length], Quantity::name))]
    value: Quantity,
    #[command(flatten)]
    format: FormatArgs,
}

impl RaceCommand {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        let request = RaceRequest {
            letters: &self.letters,
            patterns: &self.patterns,
            file: self.file.as_ref().map(|path| load(path, &context.budget)).transpose()?,
            reply: self.reply,
            quantity: self.value,
            numbers: self.format.numbers(),
        };
        context.show(&request.report(&context.budget)?)
    }
}
