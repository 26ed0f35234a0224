//! Games of chance.

use crate::{answer, json, refused, run, run_with};

/// A die is thrown until a 6, and the throws are counted, so there is no end to the positions.
const COUNTED: &str = "-e 'state n = 0; move random d in 1..6: if d == 6 then win else n + 1'";

/// Snakes and ladders is from Althoen, King and Schilling, Mathematical Gazette 77 (1993).
#[test]
fn well_known_values() {
    assert_eq!(answer("solve craps -q"), "244/495");
    assert_eq!(answer("solve craps --value length -q"), "557/165");
    assert_eq!(answer("solve snakes-and-ladders --digits 4 -q"), "39.2251");
    assert_eq!(answer("solve ruin goal=3000 coins=1000 --value length -q"), "2000000");
    assert_eq!(answer("table ruin goal=3..4 coins=0..4 -q"), "0 1/3 2/3 1 .\n0 1/4 1/2 3/4 1");
}

#[test]
fn a_walk_that_only_looks_settled_gets_its_true_digits() {
    for n in [20, 100, 400] {
        assert_eq!(answer(&format!("solve haddad-monmege n={n} --digits 9 -q")), "0.700000000");
    }
}

#[test]
fn a_value_on_a_rounding_boundary_is_rounded_away_from_zero() {
    assert_eq!(answer("solve ruin goal=800 coins=100 --digits 2 -q"), "0.13");
    let walk = "state x = 150; solo; win if x in [0, 300]; \
                move random s in [1, -1]: x + s score if x + s == 0 then -1 else 0";
    assert_eq!(answer(&format!("solve -e '{walk}' --digits 0 -q")), "-1");
}

#[test]
fn digits_from_bounds_are_those_of_the_fraction() {
    let fraction = answer("solve pig goal=14 -q");
    let (above, below) = fraction.split_once('/').unwrap();
    for digits in [3, 12, 30] {
        let bounded = json(&format!("solve pig goal=14 --digits {digits}"));
        let coin = format!(
            "state x = 0; move random w in [true, false] \
             weight if w then {above} else {below} - {above}: if w then win else lose"
        );
        assert_eq!(bounded["value"], answer(&format!("solve -e '{coin}' --digits {digits} -q")));
        assert_eq!(bounded["status"], "bounded");
        assert!(bounded["low"].as_str().unwrap() < bounded["high"].as_str().unwrap());
    }
    assert_eq!(run("solve pig goal=14 --digits 3 -q").err, "");
}

#[test]
fn a_fraction_out_of_reach_gives_way_to_certain_digits() {
    let done = run(&format!("solve {COUNTED} --memory 40M -q"));
    assert_eq!((done.code, done.out.as_str()), (0, "0.545454545455\n"), "{}", done.err);
    assert!(done.err.contains("bounded"));
    refused(&format!("solve {COUNTED} --memory 40M --value length"), 3, "infinitely many");
}

#[test]
fn the_best_move_makes_progress() {
    let stall = "state x = 0; solo; move wait: 1 - x; \
                 move dare: random d in 1..3: (if d == 1 then win else lose) if x == 1";
    let found = json(&format!("solve -e '{stall}' x=1"));
    assert_eq!((&found["value"], &found["label"]), (&"1/3".into(), &"dare".into()));
    assert_eq!(found["results"][0], serde_json::json!({ "chance": "1/3", "result": "win" }));
}

#[test]
fn losing_drawing_and_never_ending_are_told_apart() {
    let rules = "state x = 0; solo; draw if x == 3; move 4 if x == 4; move random d in 1..4 \
                 weight d: (if d == 1 then win else if d == 2 then lose else d) if x == 0";
    let found = json(&format!("solve -e '{rules}'"));
    assert_eq!(
        ["value", "lose", "draw", "never"].map(|key| &found[key]),
        ["1/10", "1/5", "3/10", "2/5"]
    );
}

#[test]
fn a_residue_is_right_when_a_pivot_vanishes() {
    // The value is 1/2, and the equations' determinant is 6.
    assert_eq!(answer("solve ruin goal=6 coins=3 --mod 3 -q"), "2");
    assert_eq!(answer("solve ruin goal=6 coins=3 --mod 15 -q"), "8");
    refused("solve ruin goal=6 coins=3 --mod 10", 2, "no value modulo 10");
}

#[test]
fn huge_weights_and_scores_stay_exact() {
    let rules = "state x = 0; solo; win if x == 400; \
                 move random s in [0, 1] weight if s == 0 then 10**400 else 1: x + s";
    let expected = format!("4{}400.0", "0".repeat(399));
    assert_eq!(answer(&format!("solve -e '{rules}' --value length --digits 1 -q")), expected);
}

#[test]
fn what_is_not_defined_is_refused() {
    refused("solve pig goal=5 --value length", 2, "a choice of moves in");
    let cycle = "state x = 0; move random d in 0..1: d score 1";
    refused(&format!("solve -e '{cycle}'"), 2, "may never end");
    refused(&format!("solve -e '{cycle}; move win'"), 2, "two players and chance");
    refused("solve -e 'state n = 4; move random d in 1..6: n - d'", 2, "illegal position");
    refused("solve -e 'state n = 4; move random d in 1..6 weight 0: n'", 2, "total weight is 0");
    refused("solve -e 'state n = 4; move random d in 1..6 weight -d: n'", 2, "negative");
}

#[test]
fn identical_moves_are_no_choice() {
    let rules = "state x = 0; solo; win if x == 1; move random d in [0, 1]: d; \
                 move random d in [1, 0, 1] weight 2 - d: d for copy in 1..20";
    assert_eq!(answer(&format!("solve -e '{rules}' --value length -q")), "2");
}

#[test]
fn a_batch_keeps_its_order_and_names_the_row_at_fault() {
    assert_eq!(run_with("solve ruin --batch - -q", b"4 1\n3 1\n4 3\n").out, "1/4\n1/3\n3/4\n");
    let rules = "state n; win if n < 3; move random d in 1..2: if n == 9 then -1 else n - d";
    let done = run_with(&format!("solve -e '{rules}' --batch - -q"), b"4\n5\n12\n6\n");
    assert!(done.code == 2 && done.err.contains("line 3"), "{}", done.err);
}

#[test]
fn race_agrees_with_the_rules_of_penneys_game() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let sides = rng.u8(2..=3);
        let [mine, theirs] = [(); 2].map(|()| {
            (0..rng.usize(1..=4)).map(|_| rng.u8(1..=sides).to_string()).collect::<Vec<_>>()
        });
        if mine == theirs {
            continue;
        }
        let race = json(&format!("race --letters 1-{sides} {} {}", mine.concat(), theirs.concat()));
        let game = format!(
            "solve penney sides={sides} mine={} theirs={}",
            mine.join(","),
            theirs.join(",")
        );
        let found = json(&game);
        assert_eq!([&found["value"], &found["lose"]], [&race["win"][0], &race["win"][1]], "{game}");
        assert_eq!(race["mean"], answer(&format!("{game} --value length -q")), "{game}");
    }
}
