//! Runs whole processes, and measures their wall time and peak memory.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::case::Rival;

const RUNS: usize = 3;
/// The argument that makes this program run [`meter`].
pub const METER: &str = "--meter";

pub enum Failure {
    Missing(&'static str),
    Wrong(String),
}

pub struct Usage {
    pub seconds: f64,
    pub bytes: u64,
    pub output: String,
}

/// A program and its arguments.
pub type Words = Vec<String>;

pub struct Bench {
    folder: tempfile::TempDir,
}

fn words(line: &str) -> Words {
    shlex::split(line).expect("balanced quotes")
}

fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

fn succeeds(words: &[String]) -> bool {
    let status = command(words).stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

impl Bench {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().expect("a temporary folder") }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn word(&self, name: &str) -> String {
        self.path(name).display().to_string()
    }

    pub fn write_input(&self, text: String) {
        fs::write(self.path("input"), text).expect("room for the input");
    }

    pub fn whowins(&self, arguments: &str) -> Words {
        let arguments =
            words(arguments).into_iter().map(|w| w.replace("INPUT", &self.word("input")));
        [env!("CARGO_BIN_EXE_whowins").to_owned()].into_iter().chain(arguments).collect()
    }

    /// Builds the C++ that `whowins` prints for these arguments.
    pub fn exported(&self, arguments: &str) -> Result<Words, Failure> {
        let wrong = |error: io::Error| Failure::Wrong(error.to_string());
        let code = self.run(&self.whowins(arguments)).map_err(wrong)?.output;
        fs::write(self.path("exported.cpp"), code).map_err(wrong)?;
        let files = vec![self.word("exported"), self.word("exported.cpp")];
        match succeeds(&[words("g++ -O2 -o"), files].concat()) {
            true => Ok(vec![self.word("exported")]),
            false if succeeds(&words("g++ --version")) => {
                Err(Failure::Wrong("the code does not compile".to_owned()))
            }
            false => Err(Failure::Missing("g++")),
        }
    }

    fn compiled(&self, program: &str, arguments: &str) -> Result<Words, Failure> {
        let compile = words(&format!("g++ -O2 -std=c++20 benches/rivals/{program}.cpp -o"));
        let binary = vec![self.word(program)];
        (self.path(program).exists() || succeeds(&[compile, binary.clone()].concat()))
            .then(|| [binary, words(arguments)].concat())
            .ok_or(Failure::Missing("g++"))
    }

    pub fn rival(&self, rival: &Rival) -> Result<Words, Failure> {
        match rival {
            Rival::Baseline(name) => self.compiled("baseline", name),
            Rival::Board(game) => self.compiled("boards", game),
            Rival::Peer { name, probe, command, .. } => {
                succeeds(&words(probe)).then(|| words(command)).ok_or(Failure::Missing(name))
            }
        }
    }

    /// The fastest of a few runs of each program. They take turns, so that a slow spell hits all.
    pub fn best_of<const N: usize>(&self, programs: [Words; N]) -> Result<[Usage; N], Failure> {
        let mut best =
            [(); N].map(|()| Usage { seconds: f64::MAX, bytes: 0, output: String::new() });
        for _ in 0..RUNS {
            for (best, program) in best.iter_mut().zip(&programs) {
                let usage = self.run(program).map_err(|error| Failure::Wrong(error.to_string()))?;
                if usage.seconds < best.seconds {
                    *best = usage;
                }
            }
        }
        Ok(best)
    }

    fn run(&self, program: &[String]) -> io::Result<Usage> {
        let this = std::env::current_exe()?.display().to_string();
        let mut command =
            command(&[&[this, METER.to_owned(), self.word("usage")], program].concat());
        command.stdin(File::open(self.path("input"))?).stdout(File::create(self.path("output"))?);
        let status = command.stderr(File::create(self.path("errors"))?).status()?;
        let read = |name| fs::read_to_string(self.path(name));
        if !status.success() {
            return Err(io::Error::other(read("errors")?.lines().next().unwrap_or("no message")));
        }
        let (seconds, bytes) = serde_json::from_str(&read("usage")?)?;
        Ok(Usage { seconds, bytes, output: read("output")? })
    }
}

/// Runs the program, writes its seconds and peak bytes to `report`, and tells if it succeeded.
///
/// A child's peak memory starts at its parent's, so this runs in a fresh process of its own.
pub fn meter(report: &str, program: &[String]) -> io::Result<bool> {
    let start = Instant::now();
    let done = command(program).spawn()?.wait4()?;
    let usage = (start.elapsed().as_secs_f64(), done.rusage.maxrss);
    fs::write(report, serde_json::to_string(&usage)?)?;
    // With this code whowins reports a counterexample, which is an answer too.
    let has_refuted = program[0] == env!("CARGO_BIN_EXE_whowins") && done.status.code() == Some(1);
    Ok(done.status.success() || has_refuted)
}

/// The processor and the system, as far as they can be told.
pub fn hardware() -> String {
    let details = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let line = details.lines().find(|line| line.starts_with(name))?;
        Some(line.split_once(':')?.1.trim())
    };
    let model = field("model name").unwrap_or(std::env::consts::ARCH);
    let clock = field("cpu MHz").and_then(|megahertz| megahertz.parse::<f64>().ok());
    let clock =
        clock.map_or(String::new(), |megahertz| format!(" at {:.1} GHz", megahertz / 1000.0));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{cores} cores of {model}{clock}, under {}", std::env::consts::OS)
}
