//! `whowins export`: the code is built, run and compared with `solve`, and solvers judge the proofs.

mod submissions;
mod toolchain;

use super::{answer, json, refused, run, run_with};

const HANOI: &str = "hanoi-priority 'order=(0,1),(1,2),(2,0),(1,0),(2,1),(0,2)'";

/// Each built-in game with a law, options for `export`, its free names, and their largest value.
const GAMES: [(&str, &str, usize, u64); 22] = [
    ("bash", "", 2, 16),
    ("coprime-nim", "--conjecture", 1, 60),
    ("divisor-nim --value grundy", "--conjecture", 1, 60),
    ("empty-and-divide --value grundy", "", 2, 16),
    ("fibonacci-nim", "", 1, 60),
    ("halve --value grundy", "", 1, 200),
    ("hanoi-cyclic", "--conjecture --up-to 80", 1, 6),
    ("hanoi-cyclic --mod 101", "--conjecture", 1, 6),
    (HANOI, "--up-to 126", 1, 8),
    ("kayles --value grundy", "", 1, 120),
    ("lasker --value grundy", "", 1, 60),
    ("misere-nim3", "", 3, 8),
    ("mock-turtles --value grundy", "", 1, 24),
    ("nim --value grundy", "", 1, 20),
    ("nim3", "", 3, 8),
    ("one-two-k", "", 2, 16),
    ("paper-strip", "", 1, 120),
    ("paper-strip --value grundy", "", 1, 120),
    ("piece", "", 3, 8),
    ("subtraction", "", 1, 60),
    ("unequal-nim", "", 3, 8),
    ("wythoff", "", 2, 16),
];

/// All rows of values from 0 to `largest` that are legal in the game.
fn rows(game: &str, names: usize, largest: u64) -> String {
    let least = match game.split(' ').next().unwrap() {
        "one-two-k" => 3,
        "bash" | "divisor-nim" | "empty-and-divide" | "hanoi-cyclic" | "hanoi-priority"
        | "piece" => 1,
        _ => 0,
    };
    let mut rows: Vec<Vec<u64>> = vec![Vec::new()];
    for _ in 0..names {
        let longer = |row: &Vec<u64>| {
            (least..=largest).map(|value| [&row[..], &[value]].concat()).collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(longer).collect();
    }
    rows.retain(|row| {
        game != "unequal-nim" || (row[0] != row[1] && row[1] != row[2] && row[0] != row[2])
    });
    rows.iter()
        .map(|row| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

fn agrees_with_solve(language: &str) {
    let (mut programs, mut wanted) = (Vec::new(), Vec::new());
    for (game, options, names, largest) in GAMES {
        let mut rows = rows(game, names, largest);
        let solved =
            run_with(&format!("solve {game} --batch - -q --method search"), rows.as_bytes());
        assert_eq!(solved.code, 0, "{game}\n{}", solved.err);
        let mut values = solved.out;
        // A losing pair, and the pair beside it that floating point takes for one.
        if game == "wythoff" {
            rows +=
                "539344662916631615 872677996249964948\n539344662916631616 872677996249964949\n";
            values += "lose\nwin\n";
        }
        let time = if options.contains("conjecture") { "" } else { "--time 300" };
        programs.push((
            answer(&format!("export {game} {options} {time} --to {language} --main")) + "\n",
            rows,
        ));
        wanted.push(values);
    }
    let printed = toolchain::run_all(language, &programs);
    for (at, (code, _)) in programs.iter().enumerate() {
        assert_eq!(printed[at], wanted[at], "{code}");
    }
}

#[test]
fn rust_agrees_with_solve() {
    agrees_with_solve("rust");
}

#[test]
#[ignore = "needs g++"]
fn cpp_agrees_with_solve() {
    agrees_with_solve("cpp");
}

#[test]
#[ignore = "needs python3"]
fn python_agrees_with_solve() {
    agrees_with_solve("python");
}

/// Builds a program with `build`, and feeds `command` good and bad rows.
fn reads_rows_strictly(language: &str, file: &str, build: Option<&str>, command: &str) {
    let folder = tempfile::tempdir().unwrap();
    let game = "-e 'param odd: bool; state n; move n - 1; move n - 2; claim lose iff n % 3 == 0'";
    let code = answer(&format!("export {game} --to {language} --main --up-to 1e18"));
    std::fs::write(folder.path().join(file), code + "\n").unwrap();
    if let Some(build) = build {
        toolchain::output(folder.path(), build, "");
    }
    for good in ["true 3\nfalse 4", "true 3 false +4\n", "\ntrue\r\n\n\t3\nfalse\n04\n\n"] {
        assert_eq!(toolchain::output(folder.path(), command, good), "lose\nwin\n", "{good}");
    }
    let words = ["", "1e18", "x", "-", "4x", "1_0", "0x10", "4.0", "٤", "4\0", "-1", "4 true"];
    let large = ["1000000000000000001", "-9223372036854775808", "99999999999999999999999"];
    let rows = words.iter().chain(&large).map(|word| format!("true {word}").into_bytes());
    for bad in rows.chain([&b"1 4"[..], b"true \xff", b"true\n4 true 4\n"].map(Vec::from)) {
        let done = toolchain::run(folder.path(), command, &[b"true 3\n", &bad[..]].concat());
        let printed = String::from_utf8_lossy(&done.stdout);
        assert_eq!((done.status.code(), printed.trim()), (Some(2), "lose"), "{bad:?}");
        assert!(done.stderr.starts_with(b"error: "), "{bad:?}");
    }
}

#[test]
fn rust_reads_rows_strictly() {
    reads_rows_strictly("rust", "a.rs", Some("rustc -D warnings a.rs"), "./a");
}

#[test]
#[ignore = "needs g++"]
fn cpp_reads_rows_strictly() {
    reads_rows_strictly("cpp", "a.cpp", Some("g++ -std=c++11 -Wall -Werror a.cpp -o a"), "./a");
}

#[test]
#[ignore = "needs python3"]
fn python_reads_rows_strictly() {
    reads_rows_strictly("python", "a.py", None, "python3 a.py");
}

#[test]
#[ignore = "needs python3"]
fn python_takes_numbers_of_any_length() {
    let long = format!("7{}\n", "0".repeat(5000));
    let code = answer("export nim --value grundy --to python --main") + "\n";
    assert_eq!(toolchain::run_all("python", &[(code, long.clone())]), [long]);
}

const Z3: &str = "z3 -in -T:120";
const CVC5: &str = "cvc5 --incremental --tlimit=120000";

/// The different answers that a solver gives, in alphabetical order.
fn verdicts(solver: &str, script: &str) -> String {
    let printed = toolchain::output(tempfile::tempdir().unwrap().path(), solver, script);
    let answers: std::collections::BTreeSet<&str> = printed.lines().collect();
    Vec::from_iter(answers).join(" ")
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn solvers_confirm_proofs() {
    let games = [
        "subtraction",
        "subtraction steps=2,5,7 --value grundy",
        "bash k=1000",
        "bash k=1000 --value grundy",
        "nim --value grundy",
        "piece k=3",
        "empty-and-divide",
        "tests/games/partisan-take.game",
        "tests/games/stalemate.game",
        "tests/games/staircase.game",
        "tests/games/two-row-chomp.game",
        "-e 'state n; misere; move n - t for t in 1..100'",
        "-e 'param top; state x in 0..top, y in 0..top = 0; move (x + t, y) for t in 1..top; move (x, y + t) for t in 1..top'",
    ];
    for game in games {
        let script = answer(&format!("export {game} --to smtlib --time 300"));
        assert_eq!(verdicts(Z3, &script), "unsat", "{game}");
        // cvc5 1.0 does not finish that one.
        if game != "piece k=3" {
            assert_eq!(verdicts(CVC5, &script), "unsat", "{game}");
        }
    }
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn solvers_take_any_names() {
    for name in "bag exp tuple char is pi re value wanted t T x1 _ 石 é".split(' ') {
        let game = format!("-e 'state {name}; move {name} - taken for taken in 1..40'");
        let script = answer(&format!("export {game} --value grundy --to smtlib --time 300"));
        assert_eq!([Z3, CVC5].map(|solver| verdicts(solver, &script)), ["unsat"; 2], "{script}");
    }
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn solvers_find_fault_with_an_altered_proof() {
    let alterations = [
        ("subtraction", "(mod n 7)", "(mod n 8)"),
        ("subtraction", "(distinct (mod n 7) 2)", "true"),
        ("bash k=5", "(mod n 6)", "(mod n 7)"),
        ("bash k=20 --value grundy", "(mod n 21)", "(* 2 (mod n 21))"),
        ("bash k=1000 --value grundy", "(mod n 1001)", "(* 2 (mod n 1001))"),
        (
            "subtraction",
            "(define-fun rank.1 ((n Int)) Int n)",
            "(define-fun rank.1 ((n Int)) Int (- n))",
        ),
    ];
    for (game, right, wrong) in alterations {
        let script = answer(&format!("export {game} --to smtlib"));
        assert!(script.contains(right), "{script}");
        // cvc5 1.0 finds no counterexample within a minute where a quantifier ranges over the moves.
        for solver in [Z3, CVC5].into_iter().take(if game.contains("k=1000") { 1 } else { 2 }) {
            let verdicts = verdicts(solver, &script.replace(right, wrong));
            assert_eq!(verdicts, "sat unsat", "{solver}: {game}: {wrong}");
        }
    }
}

#[test]
fn obligations_are_written_without_a_solver() {
    let script = answer("export bash k=5 --to smtlib");
    assert!(script.contains("(mod n 6)") && script.contains("(check-sat)"), "{script}");
}

#[test]
fn the_heading_gives_the_law_and_its_status() {
    let code = answer("export subtraction --to python");
    assert!(code.contains("# Law: lose iff n % 7") && code.contains("# Status: proved"), "{code}");
    assert_eq!(json("export subtraction --to python")["code"].as_str().unwrap().trim_end(), code);
}

#[test]
fn a_conjecture_is_exported_only_on_request_and_says_so() {
    refused("export hanoi-cyclic --to python", 3, "--conjecture");
    let done = run("export hanoi-cyclic --to python --conjecture");
    assert!(done.out.contains("NOT PROVED") && done.err.contains("conjectured"), "{}", done.err);
}

#[test]
fn what_cannot_be_exported_is_refused() {
    refused(&format!("export {HANOI} --to cpp"), 3, "`--up-to 126`");
    refused("export bash --to smtlib", 3, "give each parameter a value");
    refused("export wythoff --to smtlib", 3, "linear arithmetic");
    refused("export kayles --to smtlib", 3, "xor");
    refused("export nim n=3 --to rust", 2, "no arguments");
    refused("export nim --to smtlib --main", 2, "for code");
    refused("export nim --to rust --mod 7", 2, "outcome");
    refused("export nim --to rust --up-to 1e19", 2, "1e18");
}
