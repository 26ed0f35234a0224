//! Runs the shell sessions in the manual, the frozen ones, and those with wrong rules.
//!
//! A session is a `console` block of a Markdown file. A line `$ COMMAND` is followed by what it
//! prints, on both streams. A line `...` there stands for any lines, and `[exit N]` for an exit code
//! other than 0. `$ cat FILE` makes the file from the lines below it, if there is none yet.
//! With `UPDATE_TRANSCRIPTS=1`, an output that differs is rewritten, except in a frozen file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn output_of(command: &str, folder: &Path) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_whowins")).parent().unwrap();
    let done = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder)
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()))
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    let text = String::from_utf8(done.stdout).unwrap();
    match done.status.code().unwrap() {
        0 => text,
        code => format!("{text}[exit {code}]\n"),
    }
}

fn fits(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skipped| fits(rest, &found[skipped..])),
        [line, rest @ ..] => {
            found.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && fits(rest, &found[1..])
        }
    }
}

fn check(pages: &[PathBuf], may_update: bool) {
    let (mut failures, mut commands) = (String::new(), 0);
    for page in pages {
        let (text, scratch) = (fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
        for entry in
            fs::read_dir(page.parent().unwrap()).unwrap().map(|entry| entry.unwrap().path())
        {
            if entry.extension().is_some_and(|extension| extension == "game") {
                fs::copy(&entry, scratch.path().join(entry.file_name().unwrap())).unwrap();
            }
        }
        let mut updated = text.clone();
        let sessions =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for step in sessions.flat_map(|session| session.split("\n$ ").skip(1)) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(file) = command
                .strip_prefix("cat ")
                .map(|name| scratch.path().join(name))
                .filter(|file| !file.exists())
            {
                fs::write(file, format!("{expected}\n")).unwrap();
                continue;
            }
            let found = output_of(command, scratch.path());
            commands += 1;
            if !fits(&expected.lines().collect::<Vec<_>>(), &found.lines().collect::<Vec<_>>()) {
                failures += &format!("{}: $ {command}\n{found}\n", page.display());
                updated =
                    updated.replacen(&format!("$ {step}\n"), &format!("$ {command}\n{found}"), 1);
            }
        }
        if may_update && updated != text && std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
            fs::write(page, updated).unwrap();
        }
    }
    assert!(commands > 0 && failures.is_empty(), "these print something else:\n{failures}");
}

#[test]
fn the_manual_shows_what_commands_print() {
    check(&[files_in("docs", "md"), vec![root().join("README.md")]].concat(), true);
}

#[test]
fn wrong_rules_get_these_messages() {
    check(&files_in("tests/errors", "md"), true);
}

#[test]
fn released_files_and_command_lines_keep_their_results() {
    check(&files_in("tests/compatibility", "md"), false);
}

#[test]
fn the_manual_lists_every_built_in_game() {
    let page = fs::read_to_string(root().join("docs/games.md")).unwrap();
    for game in files_in("games", "game") {
        assert!(page.contains(&format!("`{}`", game.file_stem().unwrap().display())), "{game:?}");
    }
}
