//! `run` and `stress`, with shell scripts as the programs under test.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{answer, refused, run, run_with};

const PARITY: &str = "-e 'state n in 0..9; move n - 1; input n; output if win then 1 else 0'";

fn stress(options: &str, script: &str) -> (i32, serde_json::Value) {
    let done = run(&format!("stress {PARITY} --json --seed 1 {options} -- sh -c '{script}'"));
    (done.code, serde_json::from_str(&done.out).expect(&done.err))
}

/// Waits for something that another process is about to do.
fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1)
}

/// Whether the process whose number is in this file has ended, even if nobody has reaped it.
fn has_ended(file: &Path) -> bool {
    let number = fs::read_to_string(file).unwrap();
    let state = fs::read_to_string(format!("/proc/{}/stat", number.trim()));
    state.is_err() || state.is_ok_and(|state| state.contains(") Z "))
}

#[test]
fn run_reads_any_line_ends_and_prints_nothing_for_bad_input() {
    let game = "run -e 'state n; move n - 1; cases t; input n'";
    assert_eq!(run_with(game, b"\xef\xbb\xbf2\r\n\r\n3\t4 ").out, "win\nlose\n");
    let done = run_with(game, b"3\n3\n4\nx\n");
    assert_eq!((done.code, done.out.as_str()), (2, ""));
    assert!(done.err.contains("standard input: line 4"), "{}", done.err);
    let done = run_with(&format!("{game} --json"), b"1 1");
    assert_eq!(done.out, "{\"status\":\"computed\",\"output\":\"win\\n\"}\n");
    refused("run nim", 2, "no `input` line");
    refused("run -e 'param k; state n; move n - k; input n'", 2, "reads `k`");
    refused("run -", 2, "not both");
    refused(&format!("{game} no-such-file"), 2, "no-such-file");
}

#[test]
fn a_right_program_passes_every_input_that_there_is() {
    let (code, found) = stress("", "read n; echo noise >&2; echo $((n % 2))");
    assert_eq!((code, &found["status"], &found["tests"]), (0, &"ok".into(), &"10".into()));
    assert_eq!(stress("n=3..4", "read n; echo $((4 - n))").1["tests"], "2");
}

#[test]
fn a_wrong_answer_a_crash_and_a_flood_come_with_the_least_input() {
    for (fault, status) in
        [("echo 7", "wrong"), ("exit 3", "crash"), ("kill -SEGV $$", "crash"), ("yes", "flood")]
    {
        let script = format!("read n; if [ $n -ge 5 ]; then {fault}; else echo $((n % 2)); fi");
        let (code, found) = stress("--limit 60", &format!("ulimit -c 0; {script}"));
        assert_eq!((code, found["status"].as_str()), (1, Some(status)), "{found}");
        assert_eq!((&found["input"], &found["expected"]), (&"5\n".into(), &"1\n".into()));
    }
    let done = run(&format!("stress {PARITY} n=1 -- printf '\\033[2J'"));
    assert!(done.out.contains("Winning move") && !done.out.contains('\x1b'), "{}", done.out);
    refused(&format!("stress {PARITY} -- ./no-such-program"), 2, "no-such-program");
    refused(&format!("stress {PARITY} m=1 -- true"), 2, "no `m`");
    refused(&format!("stress {PARITY} n=20..30 -- true"), 3, "no legal input");
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_of_a_program_outlives_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("child");
    let start = format!("sleep 600 & echo $! > {}", file.display());
    assert_eq!(stress("n=0 --limit 1", &format!("{start}; wait")).1["status"], "timeout");
    assert!(eventually(|| has_ended(&file)));
    assert_eq!(stress("n=0", &format!("{start}; echo 0")).1["status"], "ok");
    assert!(eventually(|| has_ended(&file)));

    fs::remove_file(&file).unwrap();
    let arguments = format!("stress {PARITY} --limit 600 -- sh -c '{start}; wait'");
    let mut whowins = Command::new(env!("CARGO_BIN_EXE_whowins"))
        .args(shlex::split(&arguments).unwrap())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    assert!(eventually(|| fs::read_to_string(&file).is_ok_and(|text| text.ends_with('\n'))));
    Command::new("sh").args(["-c", &format!("kill {}", whowins.id())]).status().unwrap();
    assert_eq!(whowins.wait().unwrap().code(), None);
    assert!(eventually(|| has_ended(&file)));
}

#[test]
fn saved_answers_are_what_run_prints() {
    let folder = tempfile::tempdir().unwrap();
    let tests = folder.path().join("new/tests").display().to_string();
    let game = "-e 'param steps: [1..9]; state n in 0..99; move n - s for s in steps; \
                cases t in 1..5; input k in 1..3, n; input steps[k]; output case, grundy'";
    assert_eq!(answer(&format!("stress {game} steps=2,3 --save {tests} -q")), "ok");
    let count = fs::read_dir(&tests).unwrap().count() / 2;
    assert!(count >= 5);
    for number in [1, count / 2, count] {
        let read = |end| fs::read_to_string(format!("{tests}/{number}.{end}")).unwrap();
        assert!(read("in").ends_with("\n2 3\n"));
        assert_eq!(run(&format!("run {game} {tests}/{number}.in")).out, read("out"));
    }
    refused(&format!("stress {game} --save {tests}/1.in"), 2, "cannot make the folder");
}
