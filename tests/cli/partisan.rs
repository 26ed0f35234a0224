//! Canonical forms, temperatures and sums. The values are those of *Winning Ways* and *Lessons in Play*.

use crate::{answer, json, refused, run_with};

const COL: &str = "-e 'state s: [\".xo\"]; let me = if alice then 120 else 111
move set(s, i, me) for i in indices(s) if s[i] == 46 and at(s, i - 1) != me and at(s, i + 1) != me'";

#[test]
fn positions_have_their_known_values() {
    for (position, values) in [
        ("domineering board=../..", "+-1 1 0 N"),
        ("domineering board=..../....", "Miny(2) 0 0 R"),
        ("domineering board=..../..../....", "-3/2 -1/2 -3/2 R"),
        ("toads-and-frogs row=ttt..ff", "{1/2|0} 1/4 1/4 N"),
        ("clobber board=xxxo", "^^* 0 0 L"),
        ("hackenbush stalk=BRRB", "3/8 -1/8 3/8 L"),
        ("nim n=3,5", "*6 0 0 N"),
        ("bash k=3 n=1e18", "0 -1 0 P"),
    ] {
        let found = ["canonical", "temperature", "mean", "class"]
            .map(|value| answer(&format!("solve {position} --value {value} -q")));
        assert_eq!(found.join(" "), values, "{position}");
    }
    let four_by_four = "+-{0,{{2|0},2Tiny(2)|{2|0},Miny(2)}}";
    assert_eq!(answer("solve domineering --value canonical -q"), four_by_four);
}

#[test]
fn a_sum_of_many_parts_is_decided_with_a_winning_move() {
    let halves = "stalk=BR + ".repeat(400);
    let sum = |reds| format!("solve hackenbush {halves} stalk={}", "R".repeat(reds));
    assert_eq!(answer(&format!("{} -q", sum(200))), "lose");
    let found = json(&format!("{} + stalk=GG", sum(200)));
    assert_eq!(
        (found["value"].as_str(), found["move"][401]["stalk"].as_str()),
        (Some("win"), Some(""))
    );
}

#[test]
fn the_regions_of_a_long_board_are_valued() {
    assert_eq!(answer(&format!("solve {COL} s={} --value canonical -q", ".".repeat(30))), "0");
}

#[test]
fn tables_batches_and_json_have_the_values() {
    let rules = "-e 'state n; move n - t for t in (if alice then [1, 2] else [1, 3])'";
    assert_eq!(answer(&format!("table {rules} n=0..2 --value canonical -q")), "0 * ^");
    let batch = run_with(&format!("solve {rules} --batch - --value canonical -q"), b"6\n8\n");
    assert_eq!(batch.out, "^^\n^3\n");
    let found = json("solve domineering board=../.. --value temperature");
    assert_eq!((found["value"].as_str(), found["class"].as_str()), (Some("1"), Some("N")));
    assert!(found["alice_move"]["board"].is_array() && found["bob_move"]["board"].is_array());
}

#[test]
fn a_value_that_is_not_defined_is_refused_with_the_reason() {
    refused("solve misere-nim3 a=1 b=2 c=3 --value canonical", 2, "misere");
    refused("solve -e 'state n in 0..1; move 1 - n if alice' n=0 --value mean", 2, "cycle");
}
