//! The command line: arguments, users' files and the terminal.

mod ansi;
mod count;
mod export;
mod files;
mod games;
mod guess;
mod judge;
mod law;
mod manual;
mod monitor;
mod options;
mod output;
mod play;
mod program;
mod progress;
mod prove;
mod race;
mod resources;
mod run;
mod solve;
mod stress;
mod table;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::report::{Align, Block, Explanation, Page, code, quotable, strong, text};
use crate::{Error, ErrorKind};
use output::{Context, Output, Reader, complain};
use resources::BudgetArgs;

pub use monitor::resident;
pub use resources::memory_budget;

/// Write a game's rules in a few lines; get who wins, how, and a proof.
#[derive(Debug, Parser)]
#[command(name = "whowins", bin_name = "whowins", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the bare result
    #[arg(short, long, global = true, help_heading = "Output")]
    quiet: bool,
    /// Print one JSON object, whose values are strings
    #[arg(long, global = true, conflicts_with = "quiet", help_heading = "Output")]
    json: bool,
    /// Tell on standard error which methods were tried, for how long, and why each stopped
    #[arg(long, global = true, help_heading = "Output")]
    explain: bool,
    #[command(flatten, next_help_heading = "Budgets")]
    budgets: BudgetArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Who wins, by which move, and how that is known
    Solve(solve::Solve),
    /// Values over ranges, as a heat map, text or picture
    Table(table::Table),
    /// Find the pattern and prove it
    Law(law::FindLaw),
    /// Prove your own guess, or get a counterexample
    Prove(prove::Prove),
    /// Count or sum over positions, in ranges of any size
    Count(count::Count),
    /// A law as C++, Python or Rust, or its proof for an SMT solver
    Export(export::Export),
    /// Read a judge's input, and print its output
    Run(run::Run),
    /// Find a small input on which your program is wrong
    Stress(stress::Stress),
    /// Play against perfect play
    Play(play::Play),
    /// Which pattern turns up first
    Race(race::RaceCommand),
    /// The linear recurrence behind a sequence
    Guess(guess::GuessCommand),
    /// A classic problem in its judge's own format
    Judge(judge::Judge),
    /// List the built-in games, or print one's rules
    Games(games::Games),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Man),
}

impl Arguments {
    fn run(&self) -> Result<Output, Error> {
        let reader = match (self.quiet, self.json) {
            (true, _) => Reader::Script,
            (_, true) => Reader::Json,
            _ => Reader::Person,
        };
        let screen = ansi::screen();
        let Some(command) = &self.command else {
            return Ok(ansi::page(&welcome(), &screen).into());
        };
        // The time of a stress test says when to start no more tests, and ends nothing.
        let is_timed = !matches!(command, Command::Stress(_));
        let budget = if is_timed { self.budgets.budget() } else { self.budgets.untimed() };
        let budget = if self.explain { Explanation::prepare(budget) } else { budget };
        let context = &Context { reader, screen, budget, explains: self.explain };
        let run = || match command {
            Command::Solve(solve) => solve.run(context),
            Command::Table(table) => table.run(context),
            Command::Law(law) => law.run(context),
            Command::Count(count) => count.run(context),
            Command::Export(export) => export.run(context),
            Command::Prove(prove) => prove.run(context),
            Command::Run(run) => run.run(context),
            Command::Stress(stress) => stress.run(context, self.budgets.time),
            Command::Play(play) => play.run(context),
            Command::Race(race) => race.run(context),
            Command::Guess(guess) => guess.run(context),
            Command::Judge(judge) => judge.run(context),
            Command::Games(games) => games.run(context),
            Command::Completions(completions) => Ok(completions.run(Self::command())),
            Command::Man(man) => Ok(man.run(Self::command())),
        };
        let output = match command {
            Command::Play(_) => run(),
            _ => monitor::watching(context, run),
        };
        // A judge's problem has one method, and gives its reasoning instead.
        if !matches!(command, Command::Judge(_)) {
            context.explain();
        }
        output
    }
}

fn welcome() -> Page {
    let commands = [
        ("whowins solve nim n=3,5,7", "who wins, and by which move"),
        ("whowins table wythoff", "see the pattern"),
        ("whowins law piece", "find the formula, and prove it"),
    ];
    let rows = commands.map(|(command, why)| vec![code(command), why.into()]);
    let more = "`whowins games` lists the built-in games, and `whowins --help` all commands.";
    Page::new(text![
        strong("whowins"),
        " solves mathematical games exactly, from a few lines of rules. Try:"
    ])
    .with(Block::Table(vec![Align::Left; 2], rows.into()))
    .with(Block::Sentence(more.into()))
}

/// A complaint about the words quotes a copy that cannot steer a terminal.
fn arguments(words: &[OsString]) -> Arguments {
    let words = || guess::protect_negative_terms(words.iter().cloned());
    Arguments::try_parse_from(words()).unwrap_or_else(|error| {
        let harmless = words().into_iter().map(|word| quotable(&word.to_string_lossy()));
        Arguments::try_parse_from(harmless).err().unwrap_or(error).exit()
    })
}

/// Runs the program on the process's arguments.
pub fn run() -> ExitCode {
    ExitCode::from(run_with(&Vec::from_iter(std::env::args_os())))
}

/// Runs the program on its own name and these arguments, and gives its exit code.
pub fn run_with(words: &[OsString]) -> u8 {
    let arguments = arguments(words);
    let printed = arguments.run().and_then(|output| match output::print(&output.text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write the result: {}", files::cause(&error))))
        }
        _ => Ok(output.failure),
    });
    let failure = printed.unwrap_or_else(|error| {
        complain(&error);
        Some(error.kind())
    });
    match failure {
        None => 0,
        Some(ErrorKind::FalseClaim) => 1,
        Some(ErrorKind::BadInput) => 2,
        Some(ErrorKind::OutOfReach) => 3,
    }
}
