use std::sync::Arc;
use std::time::Duration;

use super::compare::first_wrong;
use super::output::Printed;
use super::*;
use crate::budget::Budget;
use crate::error::Error;
use crate::exact::Format;
use crate::plan::{Bindings, Method};
use crate::rules::{Rules, Scope};

const BASH: &str = "param k >= 1; state n; move n - t for t in 1..k";
const NIM: &str = "state n; move n - t for t in 1..n";
const LIST: &str = "state a: [1..100]; move remove(a, i) for i in indices(a) if a[i] % 2 == 1
cases t; input n in 1..100; input a[n]; output if win then \"First\" else \"Second\"";
const DIE: &str = "param n >= 1; state done: bool = false; solo; input n
move random d in 1..n: if d == 1 then win else lose";

fn layout_of(rules: &str) -> Layout {
    let rules = Rules::parse("test", rules).unwrap_or_else(|error| panic!("{error}"));
    Layout::new(&Arc::new(rules)).unwrap()
}

fn output_for(layout: &Layout, input: &str, method: Method) -> Result<String> {
    let query = Query {
        scope: Scope::new(&layout.rules),
        quantity: layout.rules.own_quantity(),
        method,
        format: Format::Exact,
        conjecture: false,
        budget: Budget::new(),
    };
    run(layout, input, &query).map(|(output, _)| output)
}

fn output(rules: &str, input: &str) -> Result<String> {
    output_for(&layout_of(rules), input, Method::Auto)
}

/// Stops the tests after `most` inputs, and gives the difference if there is one by then.
fn difference(
    layout: &Layout,
    seed: u64,
    most: usize,
    mut program: impl FnMut(&str) -> String,
) -> Option<Difference> {
    let options = StressOptions { time: Duration::from_secs(600), seed };
    let mut run = |input: &str, _| Ok(Execution { output: program(input), ..Execution::default() });
    let mut made = 0;
    let mut count = |_: &str, _: &str| {
        made += 1;
        if made > most { Err(Error::input("enough")) } else { Ok(()) }
    };
    match stress(layout, options, Some(&mut run), &mut count, &Budget::new()) {
        Ok(findings) => findings.difference,
        Err(error) if error.message() == "enough" => None,
        Err(error) => panic!("{error}"),
    }
}

fn numbers(input: &str) -> impl Iterator<Item = i64> {
    input.split_whitespace().map(|word| word.parse().unwrap())
}

/// A program for [`LIST`] that says of each list whether the first player wins.
fn for_each_list(input: &str, mut wins: impl FnMut(&[i64]) -> bool) -> String {
    let mut words = numbers(input).skip(1);
    let mut output = String::new();
    while let Some(n) = words.next() {
        let list = Vec::from_iter(words.by_ref().take(n as usize));
        output += if wins(&list) { "FIRST " } else { "second\n" };
    }
    output
}

fn odd_items(list: &[i64]) -> usize {
    list.iter().filter(|&item| item % 2 == 1).count()
}

#[test]
fn each_kind_of_item_is_read_whatever_the_line_ends() {
    for (declared, items, input, printed) in [
        ("x: int", "x", "-123456789012345678901", "-123456789012345678901"),
        ("x: (nat, int)", "x", "+1\n-2", "1 -2"),
        ("x: str", "x", " #石 ", "#石"),
        ("x: [\"01\"]", "n, x[n]", "4 0011", "0011"),
        ("x: [\"01\"]", "n, x[n]", "0", ""),
        ("x: [int]", "n, x[2 * n]", "1\n\n3\n-4", "3 -4"),
        ("x: [(\"LR\", nat)]", "n, x[n]", "2 L 1 R 2", "L 1 R 2"),
        ("x: [str]", "x[2]", "a bc", "a\nbc"),
        ("x: [[\".#\"]]", "h, w, x[h][w]", "2 1 # .", "#\n."),
        ("x: [[nat]]", "h, x[h][h]", "2 1 2 3 4", "1 2 3 4"),
        ("y: [nat], x: [str]", "(y, x)[2]", "1 a 2 b", "a\nb"),
        ("k = 1, j = k + 1, x: [nat]", "x[j]", "5 6", "5 6"),
    ] {
        let rules = format!("param {declared}; state s = 0; move s; input {items}; output x");
        assert_eq!(output(&rules, input).expect(items), format!("{printed}\n"), "{items}");
    }
}

#[test]
fn cases_are_counted_closed_or_open() {
    for (cases, input) in [
        ("cases t", "2 4 3 5 3"),
        ("cases until end", "4 3 5 3\n"),
        ("cases until n == 0 and k == 0", "4 3 5 3 0 0"),
    ] {
        let rules = format!("{BASH}; {cases}; input n, k; output case, outcome");
        assert_eq!(output(&rules, input).unwrap(), "1 lose\n2 win\n", "{cases}");
    }
    assert_eq!(output(&format!("{BASH}; cases t; input n, k"), "0").unwrap(), "");
    let heaps = format!("{NIM}; cases t; input m, n[m]; output grundy, len(winning_moves), sum(n)");
    assert_eq!(output(&heaps, "2 3 3 5 7 0").unwrap(), "1 3 15\n0 0 0\n");
}

#[test]
fn bad_input_is_refused_with_its_line_and_cause() {
    let text = "state s: [\"01\"]; given len(s) != 3; move s[1..]; cases t; input n, s[n]";
    let closed = &format!("{BASH}; cases until n == 0; input n, k");
    let long = "state a: [int]; move a[1..]; input n, a[n]";
    for (rules, input, cause) in [
        (LIST, "", "line 1: the input ends here, but `t`"),
        (LIST, "-1", "line 1: expected a number of cases"),
        (LIST, "1\n3\n1 2\n", "line 3: the input ends here, but `a`"),
        (LIST, "1\n1\n1\n\n7", "line 5: expected the end of the input"),
        (LIST, "1\n101\n", "line 2: expected an integer from 1 up to 100 for `n`"),
        (LIST, "1\n2\n1\n0", "line 4: expected an integer from 1 up to 100 for `a`"),
        (LIST, "1\n1\n1e2", "line 3: expected an integer for `a`, but found `1e2`"),
        (LIST, "99999999999999999999 1 1", "the input ends long before"),
        (long, "1000000000000\n1 2", "line 1: the size of `a` is 1000000000000"),
        (long, "\n-1", "line 2: the length `n` is negative"),
        (text, "1\n2\n012", "line 3: expected a word of length 2"),
        (text, "1\n2\n02", "line 3: '2' is not in the alphabet"),
        (text, "2\n1 0\n3\n010", "line 3: s=010 cannot be a start"),
        (closed, "4 3\n", "the input ends here"),
        ("param k; state n in 0..k; move n - 1; input n, k; output 1", "\n5 3", "line 2: k=3 n=5"),
        ("state a: [nat]; move a; cases until end; input a[0]", "1", "reads nothing"),
    ] {
        let error = output(rules, input).expect_err(input);
        assert!(error.shortage().is_none() && error.message().contains(cause), "{error}");
    }
}

#[test]
fn text_stays_text_and_numbers_stay_numbers() {
    let game =
        "state s: ['a'..'z']; move s[1..] if s != \"\"; let word(x) = if x then \"Y\" else \"N\"";
    for (items, printed) in [
        ("s, s[0], s[1..], s[0] - 'a', len(s)", "bca b ca 1 3"),
        ("\"#\" ++ text(-case) ++ \":\", 'x', \"\" ++ [98]", "#-1: x b"),
        ("[\"no\", \"yes\"][len(s) % 2], word(win), if lose then \"NO\" else 7", "yes Y 7"),
        ("sorted(s), [c for c in s if c > 'a'], [c + 0 for c in s[..0]], last(s)", "abc bc 98 a"),
        ("best, winning_moves, (1, win), runs(s[..0])", "ca ca 1 true b 1"),
        ("outcome ++ \"s\", length, grundy + 1", "wins 3 2"),
    ] {
        let found = output(&format!("{game}; input s; output {items}"), "bca");
        assert_eq!(found.expect(items), format!("{printed}\n"));
    }
}

#[test]
fn fractions_are_exact_until_they_are_printed() {
    for (items, printed) in [
        ("probability, decimal(probability, n), residue(probability, 7)", "1/3 0.333 5"),
        ("decimal(100 * (1 - probability), 1) ++ \"%\", decimal(-n / 2, 0)", "66.7% -2"),
        ("residue(1 / probability - 4, 7), residue(3 * probability / 2, 5)", "6 3"),
    ] {
        let found = output(&format!("{DIE}\noutput {items}"), "3");
        assert_eq!(found.expect(items), format!("{printed}\n"));
    }
    for (items, cause) in [
        ("probability + 1", "1/3, which is not an integer"),
        ("residue(probability, 6)", "no value modulo 6"),
        ("residue(2 * probability / 4, 4)", "no value modulo 4"),
        ("decimal(1 / (n - 3), 2)", "zero"),
        ("decimal(probability, -1)", "cannot be -1 decimals"),
    ] {
        let error = output(&format!("{DIE}\noutput {items}"), "3").expect_err(items);
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_value_that_does_not_exist_is_an_error_only_where_it_is_used() {
    let with = |items: &str| output(&format!("{BASH}; input n, k; output {items}"), "0 3");
    assert_eq!(with("win and best == 0").unwrap(), "false\n");
    assert!(with("lose and best == 0").unwrap_err().message().contains("no move"));
    let stuck =
        "state n; move n score 1 if n > 0; cases t; input n; output if finite then score else -1";
    assert_eq!(output(stuck, "2 0 1").unwrap(), "0\n-1\n");
    let many = "state n; move m for m in 0..n - 1 if n == 500; input n; output len(winning_moves)";
    assert_eq!(output(many, "500").unwrap(), "500\n");
    assert!(output(&format!("{many}, winning_moves"), "500").unwrap_err().shortage().is_some());
}

#[test]
fn outputs_are_compared_by_words_with_a_tolerance_for_decimals() {
    let plain = |text: &str| Printed { text: text.to_owned(), decimals: Vec::new() };
    let decimal = Printed { text: "p=0.333% 0.333\n".to_owned(), decimals: vec![(2..7, 3)] };
    let cases = [vec![plain("Yes 1\n"), plain("Yes 1 1\n")], vec![decimal]];
    for (got, wrong) in [
        ("YES\n1 P=0.333% 0.333", None),
        ("yes 1 1 p=0.33333333% 0.333", None),
        ("yes 1 p=3.34e-1% 0.333", None),
        ("yes 01 p=0.333% 0.333", Some(0)),
        ("yes 1 p=0.335% 0.333", Some(1)),
        ("yes 1 p=nan% 0.333", Some(1)),
        ("yes 1 p=0.333 0.333", Some(1)),
        ("yes 1 p=0.333% 0.3330", Some(1)),
        ("yes 1 p=0.333% 0.333 more", Some(1)),
        ("", Some(0)),
    ] {
        assert_eq!(first_wrong(&cases, got), wrong, "{got}");
    }
}

/// Also shows that each of these formats and guarantees can be met.
#[test]
fn every_test_is_legal_and_has_the_output_of_the_plain_interpreter() {
    let cut = "move a[1..] if a != []";
    for rules in [
        format!("{NIM}; cases until m == -1; input m in 0..9; input n[m]; output grundy"),
        format!("state a: [1..50]; {cut}; given sorted(a) == 1..len(a); input n in 4..50, a[n]"),
        format!("state a: [\"01\"]; {cut}; given a == reversed(a); cases t in 3..4; input a"),
        format!("state a: str; {cut}; cases until a == \"END\"; input a; output a, length"),
        format!("state a: [[\".#\"]]; {cut}; input h, w in 1..h; input a[h][w]; output a"),
        format!(
            "param n in 5..99; state a: [(1..n, 1..n)]; {cut}; input n, a[n - 1]
given [v for (u, v) in a if u < v] == 2..n"
        ),
        format!("{DIE}\noutput decimal(1 - probability, 4)"),
    ] {
        let layout = layout_of(&rules);
        let mut inputs = 0;
        let plain = |input: &str| {
            inputs += 1;
            output_for(&layout, input, Method::Plain).unwrap_or_else(|e| panic!("{input}{e}"))
        };
        assert!(difference(&layout, 1, 3, plain).is_none(), "{rules}");
        assert_eq!(inputs, 3, "{rules}");
    }
}

#[test]
fn a_missed_case_and_state_left_over_are_shrunk_to_the_least_input() {
    let layout = layout_of(LIST);
    for seed in 0..3 {
        let forgets_threes =
            |input: &str| for_each_list(input, |a| (odd_items(a) % 2 == 1) != (a.len() == 3));
        let found = difference(&layout, seed, 20, forgets_threes).unwrap();
        assert_eq!((&*found.input, &*found.expected), ("1\n3\n1 1 1\n", "First\n"));
        let never_resets = |input: &str| {
            let mut odd = 0;
            for_each_list(input, |a| {
                odd += odd_items(a);
                odd % 2 == 1
            })
        };
        let found = difference(&layout, seed, 20, never_resets).unwrap();
        assert_eq!((&*found.input, found.wrong_case), ("2\n1\n1\n1\n1\n", Some(1)));
    }
}

#[test]
fn a_proved_law_gives_the_largest_inputs_with_their_rare_outcome() {
    let layout = layout_of(
        "param k in 1..1e9; state n in 0..1e18; move n - t for t in 1..k
cases until end; input n, k; output win",
    );
    // Among such numbers a losing position is never drawn by chance.
    let is_large = |row: &[i64]| row[0] > 1 << 40 && row[1] > 1 << 20;
    let overflows = |input: &str| {
        let rows = Vec::from_iter(numbers(input));
        let wins = |row: &[i64]| format!("{}\n", is_large(row) || row[0] % (row[1] + 1) != 0);
        rows.chunks(2).map(wins).collect()
    };
    assert_eq!(difference(&layout, 1, 30, overflows).unwrap().expected, "false\n");
}

#[test]
fn any_best_move_is_accepted_and_no_other() {
    for (game, moves_of_equal_value) in [
        ("move n - t for t in [1, 3, 4]", "[m for m in moves if win == (m % 7 in [0, 2])]"),
        ("move n - t score t for t in 1..2 if n > 0; solo", "moves"),
        (
            "move n - t for t in 1..3; solo; win if n == 0; ask length",
            "[m for m in moves if (m + 2) / 3 < (n + 2) / 3]",
        ),
    ] {
        let rules = format!("state n in 0..30; {game}; cases t; input n in 4..30");
        let steps = game.split(" in ").nth(1).and_then(|rest| rest.split([';', 'i']).next());
        let moves = format!("[n - s for s in {}]", steps.unwrap());
        let ties = moves_of_equal_value.replace("moves", &moves);
        let layout = layout_of(&format!("{rules}; output best"));
        for (choice, is_right) in [
            (format!("min({ties})"), true),
            (format!("max({ties})"), true),
            ("n".to_owned(), false),
        ] {
            let program = layout_of(&format!("{rules}; output {choice}"));
            let program = |input: &str| output_for(&program, input, Method::Search).unwrap();
            assert_eq!(difference(&layout, 1, 4, program).is_none(), is_right, "{game}: {choice}");
        }
    }
    let layout = layout_of(&format!("{BASH}; cases t; input n in 3..30, k in 2..3; output best"));
    let takes_one =
        |input: &str| numbers(input).skip(1).step_by(2).map(|n| format!("{} ", n - 1)).collect();
    assert_eq!(difference(&layout, 1, 4, takes_one).unwrap().input, "1\n3 3\n");
}

#[test]
fn bindings_hold_in_every_test_and_a_seed_repeats_them() {
    let mut layout = layout_of(LIST);
    let (rules, budget) = (layout.rules.clone(), Budget::new());
    narrow(&mut layout, &["t=2", "n=3..4"], |_| Ok(Bindings::new(&rules)), &budget).unwrap();
    let inputs = |seed| {
        let mut inputs = Vec::new();
        let right = |input: &str| {
            inputs.push(input.to_owned());
            for_each_list(input, |a| {
                assert!(input.starts_with("2\n") && (3..=4).contains(&a.len()), "{input}");
                odd_items(a) % 2 == 1
            })
        };
        assert!(difference(&layout, seed, 30, right).is_none());
        inputs
    };
    assert_eq!(inputs(1), inputs(1));
    assert_ne!(inputs(1), inputs(2));
}
