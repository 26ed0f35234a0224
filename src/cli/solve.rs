//! `whowins solve`: who wins, by which move, and how that is known.

use clap::Args;

use super::files::load;
use super::options::{GameArgs, QueryArgs};
use super::output::{Context, Output, Reader, json_line, warn};
use crate::Error;
use crate::api::unstable::Want;
use crate::report::Report;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins solve wythoff a=1e18 b=1e17
  whowins solve nim n=3,5,7 --moves
  whowins solve -e 'state n; move n - t for t in [1, 3, 4]' n=100")]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    query: QueryArgs,
    /// Count and list the winning moves
    #[arg(long, conflicts_with = "digits")]
    moves: bool,
    /// Answer one position for each row of FILE, which may be `-`
    #[arg(long, value_name = "FILE")]
    batch: Option<String>,
    /// The names in each row of the batch, such as `n,k` [default: its header, or declared order]
    #[arg(long, value_name = "NAMES", requires = "batch")]
    columns: Option<String>,
}

impl Solve {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        if self.batch.as_deref() == Some("-") && self.game.reads_standard_input() {
            return Err(Error::input(
                "standard input can give the batch or the game, but not both",
            ));
        }
        let mut request = self.game.request(&context.budget)?;
        self.query.apply(&mut request);
        let want = match context.reader {
            _ if self.moves => Want::WinningMoves,
            Reader::Script => Want::Value,
            Reader::Person | Reader::Json => Want::BestMove,
        };
        let Some(path) = &self.batch else { return context.show(&request.solution(want)?) };
        let file = load(path, &context.budget)?;
        let batch = request.batch(&file.name, &file.text, self.columns.as_deref())?;
        batch.warnings().iter().for_each(warn);
        let report = batch.report(want)?;
        match context.reader {
            Reader::Json => {
                let lines = report.each(|solution| Ok(json_line(&solution.json()?)));
                return lines.collect::<Result<String, _>>().map(Output::from);
            }
            // The rows of a batch do not say how they are known.
            Reader::Person => report.caveat().iter().for_each(warn),
            Reader::Script => {}
        }
        context.show(&report)
    }
}
