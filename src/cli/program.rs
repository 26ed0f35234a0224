//! Runs a user's program so that nothing it does can hang whowins or outlive it.
//!
//! The program leads a process group of its own, which is ended as a whole after each run. A
//! terminal's Ctrl-C does not reach that group, so signals are held back until it has been ended.

use std::ffi::{OsString, c_int};
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use signal_hook::{consts, flag, low_level};
use web_time::Instant;

use super::files::cause;
use crate::Error;
use crate::api::unstable::{Execution, Fault};
use crate::report::abridged;

/// How often a program that prints nothing is looked at.
const INTERVAL: Duration = Duration::from_millis(1);
/// How long output may go on after the end, from a process that has left the group.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
/// How many bytes at the end of standard error are kept.
const KEPT_ERRORS: usize = 4096;

#[cfg(unix)]
const SIGNALS: [c_int; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [consts::SIGINT, consts::SIGTERM];

pub struct Runner<'a> {
    command: &'a [OsString],
    limit: Duration,
    /// While no program runs, a signal has its usual effect.
    is_idle: Arc<AtomicBool>,
    /// The signal that came during a run, or 0.
    signal: Arc<AtomicUsize>,
}

enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

/// What a program has printed so far.
struct Streams {
    chunks: Receiver<Chunk>,
    output: Vec<u8>,
    errors: Vec<u8>,
}

impl<'a> Runner<'a> {
    pub fn new(command: &'a [OsString], limit: Duration) -> Self {
        let runner =
            Self { command, limit, is_idle: Arc::new(true.into()), signal: Arc::default() };
        for signal in SIGNALS {
            // Without a handler a signal still ends whowins, only not the program too.
            let _ = flag::register_conditional_default(signal, Arc::clone(&runner.is_idle))
                .and_then(|_| {
                    flag::register_usize(signal, Arc::clone(&runner.signal), signal as _)
                });
        }
        runner
    }

    /// Runs the program until it ends, takes too long, or has printed more than `most` bytes.
    pub fn run(&self, input: &str, most: usize) -> Result<Execution, Error> {
        self.is_idle.store(false, SeqCst);
        let execution = self.start(input).and_then(|mut child| {
            let watched = self.watch(&mut child, most);
            end(&mut child);
            watched
        });
        self.is_idle.store(true, SeqCst);
        if let signal @ 1.. = self.signal.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as _);
        }
        execution.map_err(|error| self.failure(&error))
    }

    fn start(&self, input: &str) -> io::Result<Child> {
        // A file, unlike a pipe, needs no reader, and lets a program seek or map its input.
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(file).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn()
    }

    fn watch(&self, child: &mut Child, most: usize) -> io::Result<Execution> {
        let started = Instant::now();
        let mut streams = Streams::of(child)?;
        let fault = loop {
            if !streams.receive(INTERVAL) {
                std::thread::sleep(INTERVAL / 10);
            }
            match child.try_wait()? {
                _ if streams.output.len() > most => break Some(Fault::Flood),
                Some(status) => {
                    break (!status.success()).then(|| Fault::Crash(status.to_string()));
                }
                None if started.elapsed() > self.limit || self.signal.load(SeqCst) != 0 => {
                    break Some(Fault::TimeOut(self.limit));
                }
                None => {}
            }
        };
        end(child);
        let ended = Instant::now();
        while streams.output.len() <= most
            && ended.elapsed() < LAST_OUTPUT
            && streams.receive(INTERVAL)
        {}
        let fault = fault.or((streams.output.len() > most).then_some(Fault::Flood));
        if fault == Some(Fault::Flood) {
            streams.output.truncate(KEPT_ERRORS);
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(Execution { output: text(&streams.output), errors: text(&streams.errors), fault })
    }

    fn failure(&self, error: &io::Error) -> Error {
        let name = abridged(&self.command[0].to_string_lossy(), 200);
        let failure = Error::input(format!("cannot run `{name}`: {}", cause(error)));
        match error.kind() {
            io::ErrorKind::NotFound if name.contains(' ') => failure
                .help("there is no shell: write the program and its arguments without quotes"),
            io::ErrorKind::NotFound
                if std::path::Path::new(&name).is_file() && !name.contains('/') =>
            {
                failure.help(format!("write `./{name}` for a program in this folder"))
            }
            io::ErrorKind::PermissionDenied => {
                failure.help("compile it first, or name its interpreter, as in `python3 a.py`")
            }
            _ => failure,
        }
    }
}

/// Ends the program and all that it has started, unless they are over already.
fn end(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}

impl Streams {
    fn of(child: &mut Child) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(4);
        child.stdout.take().map_or(Ok(()), |pipe| forward(pipe, Chunk::Output, sender.clone()))?;
        child.stderr.take().map_or(Ok(()), |pipe| forward(pipe, Chunk::Errors, sender))?;
        Ok(Self { chunks, output: Vec::new(), errors: Vec::new() })
    }

    /// Waits this long for more, and says whether a stream is still open.
    fn receive(&mut self, patience: Duration) -> bool {
        match self.chunks.recv_timeout(patience) {
            Ok(Chunk::Output(bytes)) => self.output.extend(bytes),
            Ok(Chunk::Errors(bytes)) => {
                self.errors.extend(bytes);
                self.errors.drain(..self.errors.len().saturating_sub(KEPT_ERRORS));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return false,
        }
        true
    }
}

/// Sends on what comes through a pipe, until it closes or nobody listens.
fn forward(
    mut pipe: impl Read + Send + 'static,
    chunk: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let copy = move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send(chunk(buffer[..count].to_vec())).is_ok()
        {}
    };
    std::thread::Builder::new().spawn(copy).map(drop)
}
