//! `whowins stress`: a small input on which the user's program is wrong.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::files::{cause, load, write_whole};
use super::options::{GameArgs, integer};
use super::output::{Context, Output};
use super::program::Runner;
use super::resources::seconds;
use crate::api::unstable::{Program, StressOptions};
use crate::{Error, ErrorKind};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Args, Debug)]
#[command(
    mut_args(|arg| match arg.get_id().as_str() {
        "words" => arg.help("Fix a name of the input, or narrow it: `k=3`, `n=1..9`"),
        _ => arg,
    }),
    after_help = "The rules need `input` lines. No test starts after --time, which is 10 s by default.

Examples:
  whowins stress problem.game -- ./a.out
  whowins stress problem.game n=1..50 -- python3 solution.py
  whowins stress problem.game --save tests"
)]
pub struct Stress {
    #[command(flatten)]
    game: GameArgs,
    /// How long one run of COMMAND may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    limit: Duration,
    /// Make the same tests as another run with this seed
    #[arg(long, value_name = "N", value_parser = integer::<u64>)]
    seed: Option<u64>,
    /// Write the inputs and answers into this folder, as 1.in, 1.out, ...
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Your program with its arguments. It reads standard input, and is run without a shell
    #[arg(last = true, value_name = "COMMAND", required_unless_present = "save")]
    command: Vec<OsString>,
}

impl Stress {
    pub fn run(&self, context: &Context, time: Option<Duration>) -> Result<Output, Error> {
        let mut contest = self.game.unbound(&context.budget)?.contest()?;
        contest.narrow(&self.game.words(), &|path| load(path, &context.budget))?;
        let options = StressOptions {
            time: time.unwrap_or(DEFAULT_TIME),
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        };
        let runner = (!self.command.is_empty()).then(|| Runner::new(&self.command, self.limit));
        let mut program = runner.map(|runner| move |input: &str, most| runner.run(input, most));
        let mut saved = 0;
        let mut save = |input: &str, output: &str| {
            saved += 1;
            self.save.iter().try_for_each(|folder| save(folder, saved, input, output))
        };
        let program = program.as_mut().map(|program| program as &mut Program);
        let report = contest.stress(options, program, &mut save)?;
        let failure = report.has_difference().then_some(ErrorKind::FalseClaim);
        Ok(Output { failure, ..context.show(&report)? })
    }
}

fn save(folder: &Path, number: usize, input: &str, output: &str) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(|error| {
        Error::input(format!("cannot make the folder {}: {}", folder.display(), cause(&error)))
    })?;
    write_whole(&folder.join(format!("{number}.in")), input.as_bytes())?;
    write_whole(&folder.join(format!("{number}.out")), output.as_bytes())
}
