//! Laws over lists and strings, and answers for lists of any length.

use std::fs;

use crate::{answer, gives_up, json, run};

/// Time enough for a slow machine and an unoptimised build.
const TIME: &str = "--time 900";
const NIM: &str = "-e 'state h: [nat]; move set(h, i, h[i] - t) for i in indices(h), t in 1..h[i]'";

/// The JSON answer for a list that is given in a file.
fn solve(game: &str, name: &str, items: &[u64]) -> serde_json::Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("list");
    fs::write(&file, Vec::from_iter(items.iter().map(u64::to_string)).join(" ")).unwrap();
    json(&format!("solve {game} '{name}=@{}' {TIME}", file.display()))
}

fn list_after_move(answer: &serde_json::Value, name: &str) -> Vec<u64> {
    let list = answer["move"][name].as_str();
    serde_json::from_str(list.unwrap_or_else(|| panic!("no move in {}", answer["status"]))).unwrap()
}

#[test]
fn a_list_of_heaps_gets_the_law_of_one_heap() {
    assert_eq!(answer(&format!("law {NIM} -q {TIME}")), "proved\nlose iff nimsum(h) == 0");
    assert!(answer(&format!("law {NIM} {TIME}")).contains("grundy == nimsum(h)"));
    let game =
        "param k >= 1; state h: [nat]; move set(h, i, h[i] - t) for i in indices(h), t in 1..k";
    assert_eq!(
        answer(&format!("law -e '{game}' --value grundy -q {TIME}")),
        "proved\ngrundy == nimsum([x % (k + 1) for x in h])"
    );
}

#[test]
fn a_long_list_gets_a_winning_move() {
    let items = Vec::from_iter((1..=20_000).map(|n: u64| n * n * 7919 % 1_000_000_007));
    let xor = |items: &[u64], first: usize, step: usize| {
        items.iter().skip(first).step_by(step).fold(0, |sum, n| sum ^ n)
    };
    for (game, name, first, step) in [
        (NIM, "h", 0, 1),
        ("tests/games/anti-nim.game", "heaps", 0, 1),
        ("tests/games/stair.game", "balls", 1, 2),
    ] {
        let answer = solve(game, name, &items);
        assert_eq!([&answer["value"], &answer["status"]], ["win", "proved"], "{game}");
        assert_eq!(xor(&list_after_move(&answer, name), first, step), 0, "{game}");
    }
}

#[test]
fn a_conjecture_answers_only_when_asked_to() {
    let cards = [[7; 1501].as_slice(), &[9; 1500]].concat();
    let answer = solve("tests/games/conan.game --conjecture", "cards", &cards);
    assert_eq!([&answer["value"], &answer["status"]], ["win", "conjectured"]);
    assert_eq!(list_after_move(&answer, "cards").len(), 3000);
    gives_up(
        &format!("solve tests/games/conan.game cards={}6", "5,".repeat(3000)),
        "",
        "--conjecture",
    );
}

#[test]
fn misere_heaps_are_read_as_a_list() {
    let game = "-e 'state n; misere; move n - t for t in 1..n'";
    assert_eq!(answer(&format!("solve {game} n=1e9,1e9,1,1 -q {TIME}")), "lose");
    let answer = json(&format!("solve {game} n=1,1e9,1,1 {TIME}"));
    assert_eq!([&answer["value"], &answer["status"]], ["win", "proved"]);
    assert!(
        crate::answer(&format!("solve {game} n=1,1e9,1,1 {TIME}"))
            .contains("in part 2, n=1000000000 to n=0")
    );
}

#[test]
fn independent_variables_are_a_sum() {
    let game = "-e 'state a, b, c; move (a - r * r, b, c) for r in 1..isqrt(a); \
                move (a, b - r * r, c) for r in 1..isqrt(b); move (a, b, c - r * r) for r in 1..isqrt(c)'";
    assert_eq!(answer(&format!("solve {game} a=1e4 b=1e4 c=2 -q")), "lose");
    let count = |ranges: &str| run(&format!("count {game} {ranges} --explain -q"));
    let large = count("a=0..3000 b=a..3000 c=b..3000");
    assert!(large.err.contains("a sum of independent parts"), "{}", large.err);
    let values = answer(&format!("table {game} a=0..3000 b=0 c=0 --value grundy -q"));
    let mut heaps = [0_u64; 64];
    values.split_whitespace().for_each(|value| heaps[value.parse::<usize>().unwrap()] += 1);
    // Burnside's lemma counts the unordered triples from the ordered ones.
    let ordered: u64 =
        (0..64).flat_map(|a| (0..64).map(move |b| heaps[a] * heaps[b] * heaps[a ^ b])).sum();
    assert_eq!(large.out.trim(), ((ordered + 3 * 3001 * heaps[0] + 2 * heaps[0]) / 6).to_string());
}

#[test]
fn a_claim_that_fails_only_for_long_lists_is_refuted() {
    let done = run(&format!("prove {NIM} 'lose iff nimsum(h) == 0 and len(h) != 40' -q --time 60"));
    assert_eq!((done.code, done.out.lines().next()), (1, Some("refuted")));
    assert_eq!(done.out.matches(',').count(), 39);
}

#[test]
fn a_line_that_seldom_applies_gives_no_false_conjecture() {
    for (rules, false_law) in [
        (
            "state s: ['a'..'z']; move s[1..] if len(s) > 0; lose if s == \"\" or s == \"won\"",
            "len(s) % 2 == 0",
        ),
        (
            "state a: [nat]; move set(a, i, t) for i in indices(a), t in 0..a[i] - 1; \
             win if len(a) > 3 and a[0] * a[1] == a[2] * a[3] + a[0] * a[0] * a[0] + 50",
            "nimsum(a) == 0",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("rare.game");
        fs::write(&file, rules).unwrap();
        let done = run(&format!("law {} -q --time 15", file.display()));
        assert!(
            done.code != 2 && !done.out.ends_with(&format!("iff {false_law}\n")),
            "{}",
            done.out
        );
    }
}
