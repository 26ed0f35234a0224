//! `whowins law`, and the laws that `solve` and `table` use by themselves.

use crate::{answer, gives_up, json, refused, run, run_with};

/// Time enough for a slow machine and an unoptimised build.
const TIME: &str = "--time 900";

fn law(arguments: &str) -> String {
    answer(&format!("law {arguments} {TIME} -q"))
}

#[test]
fn finds_the_formula_that_a_person_would_write() {
    let piece = "if k == 1 then n % 2 == 1 and m % 2 == 1 else min(n, m) % (k + 1) != 0 \
                 and (n + m + min(n, m) / (k + 1)) % 2 == 0";
    for (game, claim) in [
        ("piece", format!("lose iff {piece}").as_str()),
        ("bash --value grundy", "grundy == n % (k + 1)"),
        ("one-two-k", "lose iff if k % 3 == 0 then (n + 1) % (k + 1) % 3 == 1 else n % 3 == 0"),
        ("subtraction", "lose iff n % 7 in [0, 2]"),
        ("fibonacci-nim", "lose iff n == low_fib(n)"),
    ] {
        assert_eq!(law(game), format!("proved\n{claim}"));
    }
}

/// The last line of each game in tests/games gives the status of its law.
#[test]
#[ignore = "takes minutes unless optimised: run with --release -- --ignored"]
fn games_from_contests_and_books_get_their_laws() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/games")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text.lines().last().unwrap().trim_start_matches("# Its law: ");
        let found = run(&format!("law '{}' --time 20 -q", path.display())).out;
        assert_eq!(found.lines().next(), Some(expected), "{}", path.display());
    }
}

#[test]
fn a_period_is_the_least_one() {
    let law = json("law subtraction steps=2,5,7 --value grundy");
    assert_eq!([&law["status"], &law["preperiod"], &law["period"]], ["proved", "0", "22"]);
}

#[test]
fn a_game_with_draws_gets_two_claims() {
    assert_eq!(
        law("tests/games/stalemate.game"),
        "proved\nlose iff n % 5 == 0\nwin iff n % 5 in [2, 3]"
    );
}

#[test]
fn a_law_without_a_short_formula_is_an_automaton() {
    let page = answer(&format!("law tests/games/take-or-third.game {TIME}"));
    assert!(page.starts_with("Proved for all n") && page.contains("an automaton of"), "{page}");
}

#[test]
fn a_conjecture_says_how_far_it_was_checked_and_why_it_has_no_proof() {
    let law = json(&format!("law divisor-nim --value grundy {TIME}"));
    assert_eq!([&law["status"], &law["claim"]], ["conjectured", "grundy == ctz(n)"]);
    assert!(law["checked"][0].as_str().unwrap().contains("positions with n in 1.."));
    assert!(law["obstacle"].as_str().unwrap().contains("divisors"));
}

#[test]
fn a_conjecture_answers_only_on_request() {
    let question = "solve divisor-nim n=1e18 --value grundy";
    gives_up(&format!("{question} -q"), "", "--conjecture");
    let found = json(&format!("{question} --conjecture {TIME}"));
    assert_eq!([&found["value"], &found["status"]], ["18", "conjectured"]);
}

#[test]
fn a_recurrence_gives_lengths_beyond_search() {
    let found = json(&format!("solve hanoi-cyclic n=25 --conjecture {TIME}"));
    assert_eq!([&found["value"], &found["status"]], ["64434348031", "conjectured"]);
}

#[test]
fn without_a_law_it_says_what_was_tried() {
    gives_up("law octal:0.6 --value grundy -q", "unknown\n", "no period shows");
}

#[test]
fn solve_gives_values_and_moves_at_any_size() {
    let found = json(&format!("solve bash k=1e9 n=1e18+7 {TIME}"));
    assert_eq!([&found["status"], &found["move"]["n"]], ["proved", "999999999999999999"]);
    assert_eq!(answer(&format!("solve nim n=1e18,1e18+1,1e18+3 --moves -q {TIME}")), "3");
    assert_eq!(answer("table paper-strip n=1e18..1e18+9 --value grundy -q"), "3 7 4 8 1 1 2 0 3 1");
}

#[test]
fn a_batch_is_answered_by_a_law() {
    let rules = "param steps: [nat]; state n; move n - t for t in steps";
    let rows = b"1000000000000000000\n999999999999999999\n";
    let done = run_with(&format!("solve -e '{rules}' steps=1,2 --batch - -q"), rows);
    assert_eq!(done.out, "win\nlose\n", "{}", done.err);
}

#[test]
fn a_false_claim_in_the_rules_is_not_relied_on() {
    let rules = "-e 'state n; move n - t for t in 1..2; claim lose iff n % 4 == 0'";
    refused(&format!("solve {rules} n=1e18 -q"), 1, "n=3");
    refused(&format!("law {rules} -q"), 1, "n=3");
}
