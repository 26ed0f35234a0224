//! Times `whowins` beside what a user would run instead, and checks that the two agree.
//!
//! `cargo bench` prints the tables of `docs/performance.md`; `cargo bench -- WORD...` only the
//! cases whose names hold one of the words. It fails if answers differ or a target is missed.
//! The baselines need `g++`, and the programs for `stress` need `python3`; the peers are optional.

mod case;
mod chance;
mod classics;
mod contest;
mod counts;
mod exports;
mod kernels;
mod laws;
mod process;
mod search;

use std::process::ExitCode;

use case::{Case, Limit, Rival, Test};
use process::{Bench, Failure, Usage};

/// Each area's cases, in the order of the tables.
const AREAS: [fn() -> Vec<Case>; 8] = [
    kernels::cases,
    search::cases,
    chance::cases,
    classics::cases,
    laws::cases,
    counts::cases,
    exports::cases,
    contest::cases,
];

const HEADINGS: [&str; 3] = [
    "| case | whowins | other | ratio | target | peak memory | the other |\n|---|--:|--:|--:|--:|--:|---|",
    "| case | time | ten times the size | growth | peak memory | ten times the size |\n|---|--:|--:|--:|--:|--:|",
    "| case | time | peak memory | limit |\n|---|--:|--:|---|",
];

/// A table's row after the name, and whether the case met its target.
type Row = (String, bool);

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, report, program @ ..] = &arguments[..]
        && flag == process::METER
    {
        let succeeded = process::meter(report, program).expect("a program that can be started");
        return ExitCode::from(u8::from(!succeeded));
    }
    let (flags, words): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|a| a.starts_with('-'));
    // `cargo test --all-targets` runs this program too, unoptimised and without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    let mut cases: Vec<Case> = AREAS.iter().flat_map(|cases| cases()).collect();
    cases.retain(|case| words.is_empty() || words.iter().any(|word| case.name.contains(word)));
    cases.sort_by_key(table_of);
    let (bench, mut missed) = (Bench::new(), Vec::new());
    println!("Measured on {}.", process::hardware());
    for table in cases.chunk_by(|a, b| table_of(a) == table_of(b)) {
        println!("\n{}", HEADINGS[table_of(&table[0])]);
        for case in table {
            let (row, met) = measure(&bench, case).unwrap_or_else(|failure| match failure {
                Failure::Missing(what) => (format!("not measured: {what} is not installed"), true),
                Failure::Wrong(why) => (format!("failed: {why}"), false),
            });
            println!("| {} | {row} |", case.name);
            missed.extend((!met).then_some(case.name));
        }
    }
    if cases.is_empty() {
        eprintln!("no case has such a name");
    } else if !missed.is_empty() {
        eprintln!("\nmissed: {}", missed.join("; "));
    }
    ExitCode::from(u8::from(cases.is_empty() || !missed.is_empty()))
}

fn table_of(case: &Case) -> usize {
    match case.test {
        Test::Against { .. } => 0,
        Test::Growth { .. } => 1,
        Test::Within { .. } => 2,
    }
}

fn measure(bench: &Bench, case: &Case) -> Result<Row, Failure> {
    bench.write_input(case.input.map_or_else(String::new, |make| make()));
    let ours = if case.is_exported {
        bench.exported(&case.arguments)?
    } else {
        bench.whowins(&case.arguments)
    };
    match &case.test {
        Test::Against { rival, target } => {
            let [ours, theirs] = bench.best_of([ours, bench.rival(rival)?])?;
            let agree = match rival {
                Rival::Peer { agree: Some(agree), .. } => agree(&ours.output, &theirs.output),
                _ => ours.output.split_whitespace().eq(theirs.output.split_whitespace()),
            };
            if !agree {
                return Err(Failure::Wrong("the answers differ".to_owned()));
            }
            let (ratio, name) = (ours.seconds / theirs.seconds, rival.name());
            let times = format!("{} | {} | {ratio:.2} | {target}", time(&ours), time(&theirs));
            Ok((format!("{times} | {} | {name}", memory(&ours)), ratio <= *target))
        }
        Test::Growth { tenfold, most } => {
            let [small, large] = bench.best_of([ours, bench.whowins(tenfold)])?;
            let growth = large.seconds / small.seconds;
            let times = format!("{} | {} | {growth:.1}", time(&small), time(&large));
            Ok((format!("{times} | {} | {}", memory(&small), memory(&large)), growth <= *most))
        }
        Test::Within { answer, limit } => {
            let [ours] = bench.best_of([ours])?;
            if ours.output.lines().next() != Some(answer) {
                return Err(Failure::Wrong(format!("the answer is not `{answer}`")));
            }
            let (words, met) = match *limit {
                Limit::Seconds(most) => (format!("{most} s"), ours.seconds <= most),
                Limit::BytesEach { most, positions } => {
                    let each = ours.bytes.div_ceil(positions);
                    (format!("{most} bytes a position (takes {each})"), each <= most)
                }
            };
            Ok((format!("{} | {} | {words}", time(&ours), memory(&ours)), met))
        }
    }
}

fn time(usage: &Usage) -> String {
    format!("{:.*} s", if usage.seconds < 0.1 { 3 } else { 2 }, usage.seconds)
}

fn memory(usage: &Usage) -> String {
    format!("{} MiB", usage.bytes.div_ceil(1 << 20))
}
