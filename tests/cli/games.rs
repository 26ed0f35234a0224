//! The built-in games on strings and grids, against published values.

use crate::{answer, json, refused};

/// Who wins: `L` for Alice and `R` for Bob whoever starts, `N` for the starter and `P` for the other.
fn class(position: &str) -> char {
    let wins = ["alice", "bob"]
        .map(|mover| answer(&format!("solve {position} --mover {mover} -q")) == "win");
    match wins {
        [true, true] => 'N',
        [true, false] => 'L',
        [false, true] => 'R',
        [false, false] => 'P',
    }
}

/// Breuker, Uiterwijk and van den Herik, "Solving 8x8 Domineering".
#[test]
fn domineering() {
    for (height, classes) in [(2, "LNNRLNN"), (3, "LNNRR"), (4, "LLLN")] {
        let found = (1..=classes.len())
            .map(|width| class(&format!("domineering height={height} width={width}")));
        assert_eq!(String::from_iter(found), classes);
    }
    // A column of four is two moves for Alice, and a row of two is one for Bob.
    assert_eq!(class("domineering board=./././. + board=.. + board=.."), 'P');
}

/// Albert, Grossman, Nowakowski and Wolfe, "An introduction to Clobber".
#[test]
fn clobber() {
    let rows = (1..=6).map(|pairs| class(&format!("clobber board={}", "xo".repeat(pairs))));
    assert_eq!(String::from_iter(rows), "NNPNNN");
    // `xxo` is up, and `xxxo` is double up star.
    assert_eq!(class("clobber board=xxo"), 'L');
    assert_eq!(class("clobber board=xxxo + board=oox + board=oox + board=xo"), 'P');
}

/// Winning Ways, chapters 1 and 3.
#[test]
fn toads_and_frogs() {
    assert_eq!(class("toads-and-frogs row=tt.ff + row=t.f"), 'P');
    assert_eq!(class("toads-and-frogs row=t.tff"), 'L');
    assert_eq!(class("toads-and-frogs row=t.tff + row=t.f"), 'N');
    assert_eq!(class("toads-and-frogs row=t..f"), 'P');
}

/// Winning Ways: `BR` is a half, `BRR` a quarter, and green stalks are Nim.
#[test]
fn hackenbush() {
    assert_eq!(class("hackenbush stalk=BR"), 'L');
    assert_eq!(class("hackenbush stalk=BR + stalk=BR + stalk=R"), 'P');
    assert_eq!(class("hackenbush stalk=BRR + stalk=BRR + stalk=RB"), 'P');
    assert_eq!(class("hackenbush stalk=G + stalk=GG + stalk=GGG"), 'P');
}

/// Tromp, "Solving Connect-4 on medium board sizes".
#[test]
fn connect_four() {
    assert_eq!(answer("solve connect-four -q"), "draw");
    assert_eq!(answer("solve connect-four goal=3 -q"), "win");
    let last_disc = json("solve connect-four board=..../..xo/.xoo/xoox");
    assert_eq!(last_disc["value"], "win");
    assert_eq!(answer("solve connect-four board=...x/..xo/.xoo/xoox --mover bob -q"), "lose");
}

/// Hayward and Toft, "Hex, Inside and Out".
#[test]
fn hex() {
    assert_eq!(answer("solve hex height=2 width=2 --moves -q"), "2");
    assert_eq!(answer("solve hex --moves -q"), "5");
    // The player whose sides are nearer wins, even as the second to move.
    assert_eq!(class("hex height=2 width=3"), 'L');
    refused("solve hex board=.../../...", 2, "given");
}

#[test]
fn blackout_keeps_its_theorem_in_both_spellings() {
    for game in ["blackout", "src/families/blackout_by_flood.game"] {
        let position = format!("solve {game} grid=[1,1,0],[1,1,1],[0,1,1]");
        let found = json(&position);
        assert_eq!(found["status"], "proved");
        assert_eq!(found["value"], answer(&format!("{position} --method plain -q")));
    }
}

#[test]
fn every_example_is_explained_to_people() {
    let kinds: serde_json::Value =
        serde_json::from_str(include_str!("../../games/examples.json")).unwrap();
    for (game, inputs) in
        kinds.as_object().unwrap().values().flat_map(|kind| kind.as_object().unwrap())
    {
        let bindings =
            inputs.as_object().unwrap().iter().map(|(name, text)| format!(" {name}={text}"));
        let page = answer(&format!("solve {game}{}", String::from_iter(bindings)));
        assert!(page.contains("\n  How "), "{page}");
    }
}
