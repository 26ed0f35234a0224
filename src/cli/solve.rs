//! `whowins solve`: who wins, by which move, and how that is known.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;

use super::ansi;
use super::files::{check_writable, load, write_whole};
use super::options::{GameArgs, QueryArgs};
use super::output::{Context, Output, Reader, json_line, warn};
use crate::api::unstable::{Request, Want};
use crate::report::{BatchRow, Report, Solution};
use crate::{Error, Quantity};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins solve wythoff a=1e18 b=1e17
  whowins solve nim n=3,5,7 --moves
  whowins solve domineering board=..../.... --value canonical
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
    /// With `--value temperature`, draw the thermograph into a .svg file
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["batch", "moves"])]
    output: Option<PathBuf>,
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
        if let Some(path) = &self.output {
            return draw(&request, path, context);
        }
        let want = match context.reader {
            _ if self.moves => Want::WinningMoves,
            Reader::Script => Want::Value,
            Reader::Person | Reader::Json => Want::BestMove,
        };
        let Some(path) = &self.batch else { return context.show(&request.solution(want)?) };
        let file = load(path, &context.budget)?;
        let batch = request.batch(&file.name, &file.text, self.columns.as_deref())?;
        batch.warnings().iter().for_each(warn);
        // Only JSON says of each row how it is known.
        let caveat = OnceLock::new();
        let note = |solution: &Solution| {
            if caveat.get().is_none()
                && let Some(found) = solution.caveat()
            {
                caveat.get_or_init(|| found);
            }
        };
        let text: String = match context.reader {
            Reader::Json => batch.each(want, |row| Ok(json_line(&row.json()?)))?.concat(),
            Reader::Script => batch.each(want, |row| row.bare().inspect(|_| note(row)))?.concat(),
            Reader::Person => {
                let rows = batch.each(want, |row| BatchRow::new(row).inspect(|_| note(row)))?;
                BatchRow::pages(&rows).map(|page| ansi::page(&page, &context.screen)).collect()
            }
        };
        caveat.get().into_iter().for_each(warn);
        Ok(text.into())
    }
}

/// Answers, and writes the position's thermograph.
fn draw(request: &Request, path: &Path, context: &Context) -> Result<Output, Error> {
    let misuse = || {
        Error::input("the picture of one position is its thermograph")
            .help("add `--value temperature`; `table` draws other values")
    };
    if !matches!(request.quantity, Quantity::Temperature | Quantity::Canonical) {
        return Err(misuse());
    } else if !path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("svg")) {
        return Err(Error::input(format!("the name {} must end in .svg", path.display())));
    }
    check_writable(path)?;
    let solution = request.solution(Want::BestMove)?;
    let output = context.show(&solution)?;
    write_whole(path, solution.thermograph().ok_or_else(misuse)?.as_bytes()).map(|()| output)
}
