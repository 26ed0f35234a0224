//! The program as a user runs it.

mod chance;
mod classics;
#[cfg(unix)]
mod contest;
mod count;
mod export;
mod files;
mod games;
mod integers;
mod kernels;
mod law;
mod limits;
mod lists;
mod partisan;
mod play;
mod prove;
mod scores;
mod solve;
mod table;
#[cfg(unix)]
mod transcripts;
mod traps;

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// Runs `whowins` with arguments written as in a shell, and `input` on standard input.
pub fn run_with(arguments: &str, input: &[u8]) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_whowins"))
        .args(shlex::split(arguments).expect("balanced quotes"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(input);
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: done.status.code().unwrap(), out: text(done.stdout), err: text(done.stderr) }
}

pub fn run(arguments: &str) -> Run {
    run_with(arguments, b"")
}

/// What a command that succeeds prints, without the last line end.
pub fn answer(arguments: &str) -> String {
    let done = run(arguments);
    assert_eq!(done.code, 0, "{arguments}\n{}", done.err);
    done.out.trim_end().to_owned()
}

pub fn json(arguments: &str) -> serde_json::Value {
    serde_json::from_str(&answer(&format!("{arguments} --json"))).unwrap()
}

/// Asserts that a command exits with `code`, prints nothing, and complains of `cause`.
pub fn refused(arguments: &str, code: i32, cause: &str) {
    let done = run(arguments);
    assert_eq!((done.code, done.out.as_str()), (code, ""), "{arguments}\n{}", done.err);
    assert!(done.err.contains(cause), "{arguments}\n{}", done.err);
}

/// Asserts that a command runs out of time, prints `printed`, and has learnt enough to name `cause`.
/// How long that takes depends on the machine, so the time is raised until it has.
pub fn gives_up(arguments: &str, printed: &str, cause: &str) {
    let attempt = |seconds| run(&format!("{arguments} --time {seconds}"));
    let is_settled = |done: &Run| done.code != 3 || done.err.contains(cause);
    let done = [1, 4, 16].into_iter().map(attempt).find(is_settled).unwrap_or_else(|| attempt(64));
    assert_eq!((done.code, done.out.as_str()), (3, printed), "{arguments}\n{}", done.err);
    assert!(done.err.contains(cause), "{arguments}\n{}", done.err);
}
