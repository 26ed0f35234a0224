//! Arguments, users' files, and everything a person sees.

mod count;
mod export;
mod files;
mod games;
mod guess;
mod judge;
mod law;
mod listing;
mod manual;
mod monitor;
mod odds;
mod options;
mod output;
mod picture;
mod play;
mod progress;
mod prove;
mod race;
mod resources;
mod solve;
mod table;
mod words;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, ErrorKind, Result, quotable};
use options::{Context, Reader};
use output::{BOLD, Output, complain, styled};
use resources::BudgetArgs;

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
    fn run(&self) -> Result<Output> {
        let reader = match (self.quiet, self.json) {
            (true, _) => Reader::Script,
            (_, true) => Reader::Json,
            _ => Reader::Person,
        };
        let Some(command) = &self.command else { return Ok(welcome()) };
        let context = &Context { reader, budget: self.budgets.budget() };
        let run = || match command {
            Command::Solve(solve) => solve.run(context),
            Command::Table(table) => table.run(context),
            Command::Law(law) => law.run(context),
            Command::Count(count) => count.run(context),
            Command::Export(export) => export.run(context),
            Command::Prove(prove) => prove.run(context),
            Command::Play(play) => play.run(context, self.budgets),
            Command::Race(race) => race.run(context),
            Command::Guess(guess) => guess.run(context),
            Command::Judge(judge) => judge.run(context),
            Command::Games(games) => games.run(context),
            Command::Completions(completions) => Ok(completions.run(Self::command())),
            Command::Man(man) => Ok(man.run(Self::command())),
        };
        // A person's time to think is no part of a budget, so `play` has each move watched.
        if matches!(command, Command::Play(_)) {
            run()
        } else {
            monitor::watching(&context.budget, run)
        }
    }
}

fn welcome() -> Output {
    let commands = [
        ("whowins solve nim n=3,5,7", "who wins, and by which move"),
        ("whowins table wythoff", "see the pattern"),
        ("whowins law piece", "find the formula, and prove it"),
    ];
    let commands = commands
        .map(|(command, why)| format!("  {}  {why}\n", words::code(&format!("{command:26}"))));
    Output::line(format_args!(
        "{} solves mathematical games exactly, from a few lines of rules. Try:\n\n{}\n\
         `whowins games` lists the built-in games, and `whowins --help` all commands.",
        styled(BOLD, "whowins"),
        commands.concat(),
    ))
}

/// The process's arguments. A complaint about them quotes a copy that cannot steer a terminal.
fn arguments() -> Arguments {
    let words = || guess::protect_negative_terms(std::env::args_os());
    Arguments::try_parse_from(words()).unwrap_or_else(|error| {
        let harmless = words().into_iter().map(|word| quotable(&word.to_string_lossy()));
        Arguments::try_parse_from(harmless).err().unwrap_or(error).exit()
    })
}

/// Runs the program on the process's arguments.
pub fn run() -> ExitCode {
    let arguments = arguments();
    let printed = arguments.run().and_then(|output| match output::print(&output.text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write the result: {}", files::cause(&error))))
        }
        _ => Ok(output.exit_code),
    });
    ExitCode::from(printed.unwrap_or_else(|error| {
        complain(&error);
        match error.kind() {
            ErrorKind::FalseClaim => 1,
            ErrorKind::BadInput => 2,
            ErrorKind::OutOfReach => 3,
        }
    }))
}
