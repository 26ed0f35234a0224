//! `judge`, `race` and `guess`, and `solve`, `table` and `law` by a theorem.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::{answer, json, refused, run_with};

const ORDER: &str = "'order=(0,1),(1,0),(2,0),(1,2),(2,1),(0,2)'";

/// Asserts that a command, given `input`, prints `expected`.
fn reads(arguments: &str, input: &[u8], expected: &str) {
    let (done, input) = (run_with(arguments, input), String::from_utf8_lossy(input));
    assert_eq!(
        (done.code, done.out.trim_end()),
        (0, expected),
        "{arguments} < {input}\n{}",
        done.err
    );
}

/// Asserts that a command refuses `input` as bad, and complains of `cause`.
fn rejects(arguments: &str, input: &str, cause: &str) {
    let done = run_with(arguments, input.as_bytes());
    assert_eq!((done.code, done.out.as_str()), (2, ""), "{arguments} < {input}");
    assert!(done.err.contains(cause), "{arguments} < {input}\n{}", done.err);
}

#[test]
fn every_judge_passes_its_samples_however_they_are_saved() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/judges");
    for id in answer("judge -q").lines() {
        let files = fs::read_dir(folder.join(id)).unwrap().map(|file| file.unwrap().path());
        let inputs: Vec<_> = files.filter(|path| path.extension().unwrap() == "in").collect();
        assert!(!inputs.is_empty(), "{id}");
        for path in inputs {
            let [input, output] =
                [&path, &path.with_extension("out")].map(|path| fs::read_to_string(path).unwrap());
            let from_windows = format!("\u{feff}{}", input.replace('\n', " \r\n\r\n"));
            reads(&format!("judge {id}"), input.as_bytes(), output.trim_end());
            reads(&format!("judge {id} --explain"), from_windows.as_bytes(), output.trim_end());
            rejects(&format!("judge {id}"), &format!("{input} 7"), "expected the end");
            let (cut_short, _) = input.trim_end().rsplit_once(char::is_whitespace).unwrap();
            rejects(&format!("judge {id}"), cut_short, "ends");
        }
    }
}

#[test]
fn a_judge_names_the_line_and_the_cause() {
    for (id, input, cause) in [
        ("agc005e", "3 1 2\n1 2\n2 1\n1 2\n2 3\n", "line 3: the red edges are not a tree"),
        ("agc005e", "3 1 2\n1 2\n2 3\n3 3\n2 3\n", "line 4: the blue edges are not a tree"),
        ("agc005e", "2 1 2\n1 2\n1 3\n", "line 3: expected a vertex from 1 to 2"),
        ("agc005e", "999999999999 1 2", "line 1: the number of vertices is 999999999999"),
        ("p10543", "1\n2 2\nWW\nW\n", "line 4: expected a row of 2 letters"),
        ("p10543", "1\n2 2\nWx\nWW\n", "line 3: expected a row of B and W"),
        ("hdu5955", "1\n1 2\n1 7\n", "line 3: expected a face from 1 to 6"),
        ("p6125", "1 1 2\n1 3\n1 3\nA\n", "line 3: the letters' chances add up to 2/3"),
        ("p6125", "1 1 1\n1 0\nA\n", "line 2: expected a denominator"),
        ("p3706", "1 2\nHX\n", "line 2: `X` in `HX`"),
        ("cf36d", "1 2\n-1 3\n", "line 2: expected a side"),
        ("bzoj1019", "3\nAB AB CA BA CB AC\n", "line 2: the move AB is listed twice"),
    ] {
        rejects(&format!("judge {id}"), input, cause);
    }
    refused("judge agc005", 2, "did you mean `agc005e`?");
}

#[test]
fn a_judge_solves_input_past_its_limits() {
    reads("judge bzoj1019", b"70 AB BC CA BA CB AC", "1180591620717411303423");
    reads("judge cf36d", b"1 2 3000000000000000000000 4000000000000000000000", "+");
    let explained = run_with("judge agc005e --explain", b"4 1 3\n1 4\n1 2\n2 3\n1 2\n2 3\n3 4\n");
    assert_eq!(explained.out, "-1\n");
    assert!(explained.err.contains("dodges between 1 and 4"), "{}", explained.err);
}

#[test]
fn solve_uses_a_theorem_only_where_it_applies() {
    let status = |arguments: &str| {
        let found = json(&format!("solve {arguments}"));
        [&found["value"], &found["status"]].map(|field| field.as_str().unwrap()).join(" ")
    };
    let (path, ring) = ("(1,2),(2,3),(3,4)", "(1,2),(2,3),(3,4),(4,1)");
    let chase = |edges| format!("chase 'red={edges}' 'blue={edges}' x=3 y=1 --value length");
    assert_eq!(status(&chase(path)), "6 proved");
    assert_eq!(status(&format!("{} --mover bob", chase(path))), "5 proved");
    assert_eq!(status(&format!("{} --method search", chase(path))), "6 computed");
    assert_eq!(status(&chase(ring)), "none computed");
    assert_eq!(status("blackout grid=[1,1],[1,1]"), "win proved");
    assert_eq!(status("blackout grid=[1,1],[1,1] --moves"), "2 computed");
    assert_eq!(status("piece k=2 n=10 m=1e30 --moves"), "2 proved");
    assert_eq!(status(&format!("hanoi-priority {ORDER} n=1e18 --mod 1e9+7")), "497557790 proved");
    refused(&format!("solve hanoi-priority {ORDER} n=1e18"), 3, "--mod");
    refused(&format!("solve hanoi-priority {ORDER} n=0"), 2, "n >= 1");
}

#[test]
fn hanoi_has_a_proved_law_and_a_table_of_any_length() {
    assert_eq!(
        answer(&format!("law hanoi-priority {ORDER} -q")),
        "proved\nlength == 2 * 3**(n - 1) - 1"
    );
    let table = answer(&format!("table hanoi-priority {ORDER} n=0..30 -q"));
    assert!(table.starts_with(". 1 5 17 ") && table.ends_with(" 137260754729765"), "{table}");
}

#[test]
fn a_race_prints_each_form_of_its_odds() {
    assert_eq!(answer("race THTH HTHH -q"), "9/14\n5/14");
    assert_eq!(answer("race THTH --value length -q"), "20");
    assert_eq!(answer("race hth --reply -q"), "HHT 2/3");
    assert_eq!(answer("race HHH THH --digits 2 -q"), "0.13\n0.88");
    assert_eq!(answer("race HHH THH --mod 998244353 -q"), "873463809\n124780545");
}

#[test]
fn a_race_reports_its_ties_and_whether_it_ends() {
    let tied = json("race THH HH");
    assert_eq!(tied["ties"], json!([{ "patterns": ["THH", "HH"], "chance": "3/4" }]));
    assert_eq!([&tied["mean"], &tied["variance"], &tied["never"]], ["6", "22", "0"]);
    let endless = json("race HT --letters H=1,T=0");
    assert_eq!([&endless["never"], &endless["mean"]], ["1", "infinite"]);
    assert!(answer("race THH HH").contains("tie: THH, HH  3/4"));
    refused("race 123 321", 2, "--letters");
    refused("race HHT,THH", 2, "one pattern or several");
    refused("race HHT THH --reply", 2, "one pattern");
}

#[test]
fn patterns_are_read_from_files_or_refused() {
    for file in
        ["HHH\nTHH", "hhh, thh\n", "My race\n\nPattern\n\"HHH\"\r\n\"THH\" # mine", "H H H\nT,H,H,"]
    {
        reads("race --file - -q", file.as_bytes(), "1/8\n7/8");
    }
    rejects("race --file -", "HHX\nTHH\n", "line 1");
    rejects("race --file -", "\n", "no patterns");
    rejects("race --file - --letters 1-6", "2\n123\n321\n", "the number of patterns");
    rejects("race --file - --letters 1-6", "1 123\n2 321\n", "other columns");
    rejects("race --file - --letters 1-6", "1 2 3\n", "one pattern, or several");
    rejects("race --file - --letters A-Z", "pattern\nABRA\n", "header");
}

#[test]
fn a_recurrence_needs_spare_terms_and_stays_a_conjecture() {
    let found = json("guess 1 3 7 15 31 63 127 --term 9");
    assert_eq!(found["coefficients"], json!(["3", "-2"]));
    let fields = ["status", "spare_terms", "closed_form", "value"].map(|name| &found[name]);
    assert_eq!(fields, ["conjectured", "3", "2 * 2**n - 1", "1023"]);
    assert_eq!(answer("guess 1, -1/2, 1/4, -.125 -q"), "-1/2");
    assert_eq!(answer("guess 1 3 2 6 4 5 --mod 7 -q"), "3");
    assert_eq!(answer("guess 0 1 1 2 3 5 8 --term 10**18 --mod 10**9 -q"), "560546875");
    refused("guess 2 3 5 7 11 13", 3, "at least 2 more");
    refused("guess 1 1 1 1 --term -1", 2, "negative");
}

#[test]
fn terms_are_read_from_files_or_refused() {
    for file in [
        "[1, 10, 100, 1000, ...]",
        "1,10,\n100,1000\n",
        "１；１０；１００；１０００",
        "Powers\nvalue\n1.0\r\n\r\n\"10\"\r\n100 # note\r\n1e3\r\n",
        "n,a(n)\n0,1\n1,10\n2,100\n3,1000\n",
    ] {
        reads("guess -q", file.as_bytes(), "10");
    }
    for (file, cause) in [
        ("1 10 100 1,234", "a comma"),
        ("0,5\n0,25\n0,125\n0,625\n", "a comma"),
        ("1,10,100,1,000", "leading zero"),
        ("1\n1.23457E+17\n", "line 2"),
        ("4\n1 10 100 1000\n", "the number of terms"),
        ("a: 1\n10\n100\n1000\n10000\n", "not a number"),
        ("0 1 1\n1 2 3\n2 4 9\n", "several columns"),
        (". 1 2 4 8", "illegal position"),
        ("NaN,1\n1,10\n2,100\n", "missing"),
        ("#N/A\n1\n1\n1\n1\n", "missing"),
        ("x,1\n1,10\n2,100\n", "not a number"),
        ("", "no terms"),
    ] {
        rejects("guess -q", file, cause);
    }
}
