//! The kernels give what `--method plain` gives, however the question is put.

use crate::{answer, json, refused, run_with};

/// Asserts that a kernel answers, and as the plain search does.
fn agrees(question: &str) {
    let [mut fast, mut plain] =
        ["search", "plain"].map(|method| json(&format!("{question} --method {method}")));
    assert_eq!(fast["method"], "table", "{question}");
    assert_ne!(plain["method"], "table", "{question}");
    for output in [&mut fast, &mut plain] {
        output["method"].take();
        output["move"].take();
    }
    assert_eq!(fast, plain, "{question}");
}

#[test]
fn tables_of_any_layout_agree_with_the_plain_search() {
    for table in [
        "piece k=0..3 n=0..9 m=0..9",
        "piece m=1..9 n=2..7 k=2",
        "piece n=1..6 m=3..5 k=1..3",
        "piece k=1..4 n=k..3 m=1..2*k",
        "wythoff a=0..12 b=a..12",
        "wythoff a=0..12 b=2*a",
        "unequal-nim a=1 b=0..5 c=-2..9",
        "fibonacci-nim n=0..30",
        "kayles n=5..40",
        "bash n=0..12 k=n+1",
        "-e 'state n, fresh: bool = true; move (n - 1, false); move (n / 2, fresh) if fresh and n > 0' n=0..20",
    ] {
        for options in ["", "--summary", "--value grundy", "--value grundy --summary"] {
            let [fast, plain] = ["search", "plain"]
                .map(|method| answer(&format!("table {table} {options} -q --method {method}")));
            assert_eq!(fast, plain, "{table} {options}");
        }
    }
}

#[test]
fn positions_sums_and_their_moves_agree_with_the_plain_search() {
    for start in [
        "wythoff a=7 b=12",
        "wythoff a=3 b=5 + a=4 b=9",
        "kayles n=30",
        "kayles n=9,9,14 --value grundy",
        "lasker n=11,12",
        "misere-nim3 a=1 b=1 c=4",
        "fibonacci-nim n=20",
        "euclid a=0 b=3",
        "-e 'state n; move again n - 3; move n - 1; move draw if n == 2; move win if n == 9' n=9",
    ] {
        agrees(&format!("solve {start} --moves"));
    }
}

#[test]
fn a_best_move_wins() {
    assert_eq!(json("solve wythoff a=4 b=9 --method search")["move"]["b"], "7");
}

#[test]
fn a_batch_agrees_with_the_plain_search() {
    let mut rng = fastrand::Rng::with_seed(5);
    let row = |at| format!("{} {} {}\n", rng.u8(1..4), rng.u16(1..=at), rng.u16(1..=at));
    let rows: String = (1..60).map(row).collect();
    let [fast, plain] = ["search", "plain"].map(|method| {
        let question = format!("solve piece --batch - --value grundy -q --method {method}");
        run_with(&question, rows.as_bytes()).out
    });
    assert_eq!((fast.lines().count(), fast), (59, plain));
}

#[test]
fn a_search_answers_where_it_visits_far_fewer_positions() {
    let halving = json("solve -e 'state n; move n / 2 if n > 0' n=2**29 --method search");
    assert_eq!((&halving["value"], &halving["method"]), (&"lose".into(), &"search".into()));
    assert_eq!(answer("solve subtraction steps=10**11 n=3*10**11 --method search -q"), "win");
}

#[test]
fn errors_in_the_rules_still_name_their_position() {
    let rules = "-e 'state n; move n - 1 if 6 / (n - 4) < 9'";
    refused(&format!("table {rules} n=0..9 --method search"), 2, "n=4");
    refused("solve -e 'state n in 0..3; move (n + 1) % 4' n=1 --value grundy", 2, "cycle");
}

#[test]
fn a_split_that_is_never_made_brings_in_no_grundy_values() {
    let split = "param k; state n; move split [t, n - t] for t in 1..n - 1 if k > 0";
    for (rest, tally) in [
        ("misere; move n - 1", "lose 3\nwin 4"),
        ("move again n - 1", "lose 7"),
        ("move n - 1 if bob; move n - 2", "lose 6\nwin 1"),
    ] {
        for method in ["auto", "search", "plain"] {
            let table = format!("table -e '{split}; {rest}' k=0 n=0..6 --method {method}");
            assert_eq!(answer(&format!("{table} --summary -q")), tally, "{table}");
        }
    }
}
