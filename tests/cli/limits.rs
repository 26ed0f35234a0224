//! Past a limit comes a short refusal, and users' text stays text.

use std::process::Command;

use crate::{refused, run_with};

#[test]
fn each_limit_of_the_language_is_a_refusal_that_names_it() {
    let nested = format!("move {}n{}", "(".repeat(200), ")".repeat(200));
    let doubling: String =
        (0..40).map(|at| format!("let f{}(x) = f{at}(x) + f{at}(x); ", at + 1)).collect();
    for (rules, code, cause) in [
        (nested, 2, "nested more than 100 deep"),
        (format!("move n{}", " - 1".repeat(500)), 2, "400 operations deep"),
        (format!("let f0(x) = x; {doubling}move f40(n)"), 2, "1000000 operations"),
        ("let f(x) = 1 + f(x + 1); move f(n)".to_owned(), 3, "limit of 100000 calls"),
        ("move 10**10**10".to_owned(), 3, "limit of 4194304 binary digits"),
        ("move sorted(1..1e12)[0]".to_owned(), 3, "limit of 33554432 items"),
    ] {
        refused(&format!("solve -e 'state n; {rules}' n=1 --method search"), code, cause);
    }
}

#[test]
fn a_table_that_cannot_fit_is_refused_before_any_work() {
    refused("table wythoff a=0..30000 b=0..30000 --memory 100M -q", 3, "table --summary`");
}

#[test]
fn an_error_about_a_huge_line_is_short() {
    let name = "z".repeat(50_000);
    let condition = format!("n in [{}1]", "1, ".repeat(20_000));
    for rules in [format!("state n; move {name}"), format!("state n; where {condition}; move 1")] {
        let done = run_with("solve - n=2", rules.as_bytes());
        assert!(done.code == 2 && done.err.len() < 2000, "{} bytes", done.err.len());
    }
}

#[test]
fn a_missing_value_is_not_taken_for_a_comment_or_a_title() {
    for (command, input) in [
        ("solve bash --batch -", "k,n\n2,3\n#N/A,4\n"),
        ("solve nim --batch -", "NaN\n3\n"),
        ("solve nim n=@-", "3\n#DIV/0!\n5\n"),
        ("guess", "n/a\n1\n2\n4\n8\n16\n"),
    ] {
        let done = run_with(command, input.as_bytes());
        assert!(done.code == 2 && done.err.contains("line"), "{command}\n{}", done.err);
    }
}

#[test]
fn escape_codes_never_reach_a_terminal() {
    let codes = ["\x1b]0;title\x07", "\x1b[2J", "\u{9b}", "\u{202e}"];
    let text = codes.concat();
    let rules = format!("# {text}\nstate n\nmove (n - # {text}\n 1)\nwhere (n # {text}\n != 1e30)");
    let (binding, claim) =
        (format!("n={text}"), format!("lose iff (n # {text}\n % 2 == 0) when n < 9"));
    for arguments in [
        &["solve", "-e", &rules, "n=3"][..],
        &["solve", "-e", &rules, "n=1e30"],
        &["table", "-e", &rules],
        &["prove", "-e", &rules, &claim, "--time", "2"],
        &["solve", "nim", &binding],
        &["solve", "nim", "--value", &text],
        &["solve", &text],
        &["race", &text],
        &[&text],
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whowins"));
        let done = command.args(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let shown = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(!shown.is_empty() && !codes.iter().any(|code| shown.contains(code)), "{shown:?}");
    }
}
