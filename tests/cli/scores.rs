//! Scores with cycles, payoffs, pairs of scores, and splits into many copies.

use crate::{answer, json, refused, run_with};

const WALK: &str = "-e 'param edges: [(nat, nat, nat)]; state v; \
                    move b score (if alice then -w else w) for (a, b, w) in edges if a == v'";
const RUIN: &str = "state x in 0..4; minimize x * x if x == 0 or x == 4; \
                    move random s in [-1, 1]: x + s";

#[test]
fn the_first_mover_must_end_a_walk() {
    let edges = "'edges=(1,2,1),(2,1,1),(1,3,10),(2,4,1)'";
    assert_eq!(answer(&format!("table {WALK} {edges} v=1..4 -q")), "-10 -1 0 0");
    assert_eq!(answer(&format!("solve {WALK} 'edges=(1,2,1),(2,1,1),(2,4,1)' v=1 -q")), "none");
    let rows = run_with(&format!("solve {WALK} {edges} --batch - -q"), b"2\n1\n");
    assert_eq!(rows.out, "-1\n-10\n");
    assert_eq!(answer("solve -e 'solo; state n = 0; move 0 score 1; move win' -q"), "infinite");
}

#[test]
fn a_best_move_does_not_wait_for_free() {
    let wait = "solo; state x in 0..1 = 0; move wait: 1 - x score 0; move stop: win score 3";
    assert_eq!(json(&format!("solve -e '{wait}'"))["label"], "stop");
    let dare = "solo; state x in 0..1; move stay: x; move cross: 1 - x score 2 * x - 1; \
                move dare: (random d in 0..1: win score 5 * d) if x == 1";
    for (x, value, label) in [(0, "3/2", "cross"), (1, "5/2", "dare")] {
        let found = json(&format!("solve -e '{dare}' x={x}"));
        assert_eq!([&found["value"], &found["label"]], [value, label]);
    }
}

#[test]
fn optimal_stopping_is_exact_or_has_guaranteed_digits() {
    let die = "-e 'solo; state face = 0; move win score face if face > 0; \
               move random d in 1..100: d score (if face == 0 then 0 else -1)'";
    assert_eq!(answer(&format!("solve {die} -q")), "1223/14");
    assert_eq!(answer(&format!("solve {die} --mod 5 -q")), "2");
    let bet = "solo; state x = 0; move win; move random s in [-1, 1]: 0 score s";
    assert_eq!(answer(&format!("solve -e '{bet}' -q")), "infinite");
}

#[test]
fn a_lone_player_makes_the_expected_length_least() {
    // Each of the n tries on average costs a jump, and all but the last a walk to the next one.
    for (n, length) in [(400, "20101"), (4000, "201901")] {
        let rules = format!(
            "solo; state x = 1; win if x == {n}; move x % ({n} - 1) + 1; \
             move random d in 1..{n}: d if x % 100 == 1"
        );
        let found = json(&format!("solve -e '{rules}' --value length --digits 6"));
        assert_eq!(found["value"], format!("{length}.000000"));
    }
}

#[test]
fn a_payoff_has_its_own_sign() {
    let points = "-e 'state x: [nat]; minimize x[1] - x[0] if len(x) == 2; \
                  move remove(x, i) for i in indices(x)' x=0,1,3,7,15,31";
    assert_eq!(answer(&format!("solve {points} -q")), "7");
    let three = points.replace(",7,15,31", "");
    assert_eq!(answer(&format!("solve {three} -q")), "1");
    assert_eq!(answer(&format!("solve {three} --mover bob -q")), "3");
    assert_eq!(answer(&format!("table -e '{RUIN}' x=0..4 -q")), "0 4 8 12 16");
    refused(&format!("solve -e '{RUIN}; move x' x=2"), 2, "may never end");
    assert_eq!(answer(&format!("solve -e 'solo; {RUIN}; move x' x=2 -q")), "8");
    refused("solve -e 'state n; maximize n if n == 0; move n - 2' n=3", 2, "without a payoff");
    refused("solve -e 'state n; maximize n if n == 0; move n; move 0' n=3", 2, "can cycle");
}

#[test]
fn both_scores_need_a_game_without_cycles() {
    let take = "state n; move n - t score t for t in 1..2";
    assert_eq!(answer(&format!("solve -e '{take}' n=5 --value scores -q")), "3 2");
    refused(&format!("solve -e '{take}; move n' n=5 --value scores"), 2, "can cycle");
    assert_eq!(
        answer("solve -e 'state n; move win score 5 if n == 0; move n - 1 score 1' n=1 -q"),
        "-4"
    );
}

#[test]
fn copies_cancel_only_in_a_grundy_value() {
    let huge = "-e 'state n; move n - 1; move split repeat(n / 2, 1e18) if n > 1'";
    assert!(answer(&format!("solve {huge} n=2")).contains("too many parts to list"));
    refused(&format!("solve {huge} n=2 --value length"), 3, "limit");
    let forty = "-e 'state n; move 0 if n == 1; move split repeat(1, 40) if n == 2' n=2";
    assert_eq!(answer(&format!("solve {forty} --value length -q")), "41");
    assert_eq!(json(&format!("solve {forty}"))["move"].as_array().unwrap().len(), 40);
}
