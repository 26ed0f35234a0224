//! Every kernel against the plain search, on random rules of its shape and on near misses.

mod scores;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;

use super::grid::Grid;
use super::*;
use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::exact::Interval;
use crate::ir::TakeAndBreak;
use crate::rules::{Interpreter, Player, Quantity, Rules, Value, library};
use crate::search::{Engine, Search};

const SIEVE: &str = "a sieve of the losing positions";
const STEPS: &str = "a table of fixed steps";
const RAYS: &str = "a table of rays";
const HEAPS: &str = "a table of heaps, by the rare-value method";
const DENSE: &str = "a table of positions";
const DECLINED: &str = "declined";

type Region = [RangeInclusive<i64>];

fn parse(text: &str) -> Arc<Rules> {
    Arc::new(Rules::parse("test", text).unwrap_or_else(|error| panic!("{error}")))
}

/// For rules without parameters.
fn plan<'a>(rules: &'a Rules, quantity: Quantity, region: &Region) -> Option<Plan<'a>> {
    Plan::new(rules, &vec![Value::from(0); region.len()], quantity, region, &Budget::new())
}

fn positions(region: &Region) -> Vec<Vec<i64>> {
    let ranges: Vec<_> = region.iter().map(|r| Interval::between(*r.start(), *r.end())).collect();
    let grid = Grid::new(&ranges).unwrap();
    let locate = |index| {
        let mut position = grid.corner.clone();
        grid.locate(index, &mut position);
        position
    };
    (0..grid.cells()).map(locate).collect()
}

fn searched(rules: &Arc<Rules>, quantity: Quantity, region: &Region) -> Result<Vec<u32>> {
    let budget = Budget::new();
    let mut search =
        Search::new(rules, &vec![Value::from(0); region.len()], Engine::Plain, &budget);
    let value = |position: Vec<i64>| {
        let position: Vec<Value> = position.into_iter().map(Value::from).collect();
        if !Interpreter::new(&budget).is_legal(rules, &position)? {
            Ok(ILLEGAL)
        } else if quantity == Quantity::Grundy {
            search.grundy(&position)
        } else {
            search.outcome(&[position], Player::Alice).map(cell)
        }
    };
    positions(region).into_iter().map(value).collect()
}

/// Checks each way of asking the plan against the cells that it should have.
fn check_forms(plan: &Plan<'_>, region: &Region, cells: &[u32], text: &str) {
    let (budget, all) = (Budget::new(), positions(region));
    let mut counts = plan.tally(&budget).unwrap().unwrap();
    for &cell in cells.iter().filter(|&&cell| cell != ILLEGAL) {
        counts[cell as usize] -= 1;
    }
    assert!(counts.iter().all(|&count| count == 0), "{text}");

    let mut lost = all.iter().zip(cells).filter(|&(_, &cell)| cell == LOSE);
    let mut visit = |position: &[i64]| {
        assert_eq!(position, lost.next().unwrap().0, "{text}");
        Ok(())
    };
    plan.losses(&budget, &mut visit).unwrap();
    assert_eq!(lost.next(), None, "{text}");

    let mut shown = vec![ILLEGAL; cells.len()];
    let mut visit = |first: &[i64], run: &[u32]| {
        let start = all.binary_search(&first.to_vec()).unwrap();
        shown[start..start + run.len()].copy_from_slice(run);
        Ok(())
    };
    plan.runs(&budget, &mut visit).unwrap();
    assert_eq!(shown, cells, "{text}");
}

/// Holds the kernels to the plain search, and counts which of them answered.
#[derive(Default)]
struct Trials(BTreeMap<&'static str, usize>);

impl Trials {
    fn check(&mut self, text: &str, region: &Region) {
        let rules = parse(text);
        for quantity in [Quantity::Outcome, Quantity::Grundy] {
            let plan = plan(&rules, quantity, region);
            let table = plan.as_ref().and_then(|plan| plan.table(&Budget::new()).unwrap());
            let (Some(plan), Some(table)) = (plan, table) else {
                *self.0.entry(DECLINED).or_default() += usize::from(quantity == Quantity::Outcome);
                continue;
            };
            let about = format!("{text}\n{region:?} {quantity:?} {}", plan.method());
            let cells =
                searched(&rules, quantity, region).unwrap_or_else(|e| panic!("{e}\n{about}"));
            assert_eq!(table.cells(), cells, "{about}");
            check_forms(&plan, region, &cells, &about);
            *self.0.entry(plan.method()).or_default() += 1;
        }
    }

    fn expect(&self, least: usize, methods: &[&str]) {
        for method in methods {
            assert!(self.0.get(method).is_some_and(|&count| count >= least), "{:?}", self.0);
        }
    }
}

/// Replaces each `#` by a digit from 1 to 4, and each `@` by one of the names.
fn fill(rng: &mut Rng, template: &str, names: &[&str]) -> String {
    let replace = |letter| match letter {
        '#' => rng.u8(1..=4).to_string(),
        '@' => names[rng.usize(..names.len())].to_owned(),
        other => other.to_string(),
    };
    template.chars().map(replace).collect()
}

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

const FEATURES: [&str; 9] = [
    "misere",
    "where (@ + # * @) % 7 != #",
    "where @ != @ + #",
    "lose if @ == #",
    "lose if (@ xor @ + #) % 11 == 0",
    "win if @ + @ == 2 * #",
    "win if @ % 9 == #",
    "draw if @ == 5 + #",
    "where 12 / (@ - 4 - #) != 77",
];

/// A `state` line, some lines from `features`, and a region with sides up to `side`.
fn opening(
    rng: &mut Rng,
    names: &[&str],
    side: i64,
    features: &[&str],
) -> (String, Vec<RangeInclusive<i64>>) {
    let bounds = [">= 0", ">= 0", ">= 0", ">= #", ">= -#", "in 0..9 * #"];
    let declared: Vec<_> =
        names.iter().map(|name| format!("{name} {}", pick(rng, &bounds))).collect();
    let mut text = format!("state {}\n", declared.join(", "));
    for _ in 0..rng.usize(..3) {
        text += &format!("{}\n", pick(rng, features));
    }
    let region = names.iter().map(|_| rng.i64(-2..side / 3)..=rng.i64(side / 2..=side)).collect();
    (fill(rng, &text, names), region)
}

fn random_steps(rng: &mut Rng, names: &[&str], rays: bool) -> String {
    let (mut text, widest) = (String::new(), if names.len() == 1 { 70 } else { 3 });
    for _ in 0..rng.usize(1..=4) {
        let ray = rays && rng.bool();
        let (moving, longest) = (rng.usize(..names.len()), if rng.bool() { 3 } else { widest });
        let entries = names.iter().enumerate().map(|(axis, name)| {
            let first = rng.usize(usize::from(axis == moving)..=longest);
            let each = rng.usize(usize::from(axis == moving)..=2);
            format!(
                "{name} - {first}{}",
                if ray { format!(" - {each} * t") } else { String::new() }
            )
        });
        text += &format!("move ({})", entries.collect::<Vec<_>>().join(", "));
        if ray {
            let ends = ["0..200", "0..4 + max(SUM, 0)", "0..SUM + 12", "0..@", "0..9"];
            let ends = if rng.u8(..4) == 0 { &ends[..] } else { &ends[1..3] };
            text += &format!(" for t in {}", pick(rng, ends).replace("SUM", &names.join(" + ")));
        }
        let guards = [" if @ >= #", " if @ % 2 == 0", " if @ + 9 > 0", " if @ < 20"];
        text += if rng.u8(..10) == 0 { pick(rng, &guards) } else { "" };
        text += "\n";
    }
    fill(rng, &text, names)
}

const BOXES: [(&[&str], i64); 3] = [(&["a"], 150), (&["a", "b"], 17), (&["a", "b", "c"], 6)];

#[test]
fn steps_and_rays_agree_with_search() {
    let (mut rng, mut trials) = (Rng::with_seed(1), Trials::default());
    for round in 0..90 {
        let (names, side) = BOXES[round % 3];
        let (text, region) = opening(&mut rng, names, side, &FEATURES);
        trials.check(&(text + &random_steps(&mut rng, names, round % 2 == 0)), &region);
    }
    trials.expect(4, &[SIEVE, STEPS, RAYS, DENSE, DECLINED]);
}

/// Boxes that are too large for the plain search, where tapes and windows come round.
#[test]
fn steps_and_rays_agree_with_the_dense_table_on_large_boxes() {
    let games: [(&str, &Region); 11] = [
        (
            "state a, b; move (a, b - t) for t in 1..b GUARD; move (a - 1, b - 3)",
            &[0..=2, 0..=1100],
        ),
        ("state a; misere; move a - t for t in [2, 63, 64, 130] GUARD", &[0..=70_000]),
        ("state a; where a % 61 != 7; move a - t for t in [1, 4, 50] GUARD", &[9..=70_000]),
        ("state a; lose if a % 999 == 5; move a - r * r for r in 1..isqrt(a) GUARD", &[0..=3000]),
        ("state a; move a - t for t in [1, 2, 3, 5, 8, 13, 21, 34, 55] GUARD", &[0..=20_000]),
        ("state a; move a - t for t in [u for u in 1..a if popcount(u) == 5] GUARD", &[0..=1200]),
        ("state a; move a - 3 * t for t in 1..a / 3 GUARD; move a - 1", &[0..=900]),
        (
            "state a, b; move (a - x, b - y) for x in 0..5, y in [1, 2, 33, 70, 71, 90] GUARD",
            &[0..=5, 0..=2100],
        ),
        (
            "state a, b; move (a - 2, b - t) for t in [0, 65] GUARD; move (a, b - 1)",
            &[0..=130, 0..=135],
        ),
        (
            "state a, b; move (a - t * x, b - t * y) for (x, y) in [(0, 1), (1, 0), (1, 1)], t in 1..a + b GUARD",
            &[0..=9, 0..=270],
        ),
        (
            "state a, b; move (a + 1 - t, b - 9 * t) for t in 1..b GUARD; move (a - 1, b)",
            &[0..=30, 0..=200],
        ),
    ];
    for (text, region) in games {
        let [shaped, disguised] =
            ["", "if a * (a + 1) % 2 == 0"].map(|guard| parse(&text.replace("GUARD", guard)));
        for quantity in [Quantity::Outcome, Quantity::Grundy] {
            let Some(dense) = plan(&disguised, quantity, region) else { continue };
            let fast = plan(&shaped, quantity, region).unwrap();
            assert!(dense.method() == DENSE && fast.method() != DENSE, "{text}");
            let [fast, dense] =
                [fast, dense].map(|plan| plan.table(&Budget::new()).unwrap().unwrap());
            assert!(fast.cells() == dense.cells(), "{text} {quantity:?}");
        }
    }
}

fn random_integer(rng: &mut Rng, names: &[&str], depth: usize) -> String {
    const FORMS: [&str; 32] = [
        "($ + $)",
        "($ - $)",
        "($ * $)",
        "($ / $)",
        "($ % $)",
        "($ / #)",
        "($ % #)",
        "($ / -#)",
        "(-$)",
        "($ xor $)",
        "($ & $)",
        "($ | $)",
        "($ >> #)",
        "(# << $ % 5)",
        "($ ** #)",
        "(2 ** ($ % 4))",
        "min($, $)",
        "max($, $, #)",
        "abs($)",
        "gcd($, $)",
        "isqrt($)",
        "popcount(abs($))",
        "bitlen($)",
        "ctz(abs($))",
        "floor_phi(abs($))",
        "low_fib(abs($))",
        "[3, 1, 4, 1][$ % 4]",
        "[$, $][$ & 1]",
        "sorted([$, $, $])[1]",
        "digits(abs($))",
        "(if ? then $ else $)",
        "sum([$ * i for i in 1..3 if ?])",
    ];
    match depth {
        0 => {
            let leaf = pick(rng, &["@", "@", "#"]);
            fill(rng, leaf, names)
        }
        _ => {
            let form = pick(rng, &FORMS);
            expand(rng, form, names, depth - 1)
        }
    }
}

/// Replaces each `$` by an integer and each `?` by a condition.
fn expand(rng: &mut Rng, template: &str, names: &[&str], depth: usize) -> String {
    const CONDITIONS: [&str; 10] = [
        "$ < $",
        "$ >= $",
        "$ != $",
        "is_prime($)",
        "$ in [1, 2, 7]",
        "$ not in #..$",
        "($ > # or 9 / $ > 0)",
        "($ > 0 and $ % 2 == 1)",
        "($, $) <= ($, $)",
        "$ in [1, 2, 3, 5, 8, 13, 21, 34, 55]",
    ];
    let replace = |letter| match letter {
        '$' => {
            let depth = rng.usize(..=depth);
            random_integer(rng, names, depth)
        }
        '?' => {
            let condition = pick(rng, &CONDITIONS);
            expand(rng, condition, names, depth)
        }
        other => other.to_string(),
    };
    let expanded: String = template.chars().map(replace).collect();
    fill(
        rng,
        &expanded
            .replace("for i in", &format!("for i{depth} in"))
            .replace("* i for", &format!("* i{depth} for")),
        names,
    )
}

#[test]
fn any_rules_on_integers_agree_with_search() {
    const MOVES: [&str; 14] = [
        "move GO(a - 1 - abs($))",
        "move GO(a - 1 - abs($)) if ?",
        "move GO(a / 2) if a > 0",
        "move GO(t) for t in 0..a - 1 if t % 5 == $ % 5",
        "move GO(a - t) for t in divisors(abs($) + 1)",
        "move GO(a - t - u) for t in 1..min(a, 15), u in t..14 if (t * u + $) % 9 == 0",
        "move GO(a - t) for t in [u * u for u in 1..a if ?] ++ [#]",
        "move if ? then GO(a - 1) else GO(a - 2)",
        "move split [GO(t), GO(a - t - #)] for t in 0..a - 1 if ?",
        "move split [GO(a - t) for t in 1..3 if (t + $) % 2 == 0]",
        "move again GO(a - #) if ?",
        "move GO(a - #) if alice",
        "move if ? then win else draw if a % 7 == #",
        "move GO(a + #) if a % 9 == 0 and a < 30",
    ];
    let (mut rng, mut trials) = (Rng::with_seed(2), Trials::default());
    let features = [&FEATURES[..], &["solo", "bob wins if @ == #"]].concat();
    for round in 0..150 {
        let (names, side) = [(&["a"][..], 40), (&["a", "b"], 6)][round % 2];
        let (mut text, region) = opening(&mut rng, names, side, &features);
        text += "let digits(x) = if x == 0 then 0 else x % 10 + digits(x / 10)\n";
        for _ in 0..rng.usize(1..=3) {
            let line = pick(&mut rng, &MOVES);
            let go = if names.len() == 1 { "(" } else { "turn($ % 8, " };
            text += &(expand(&mut rng, &line.replace("GO(", go), names, 2) + "\n");
        }
        let text = text.replace("let digits", "let turn(y, x) = (x, y)\nlet digits");
        if Rules::parse("test", &text).is_ok() {
            trials.check(&text, &region);
        }
    }
    trials.expect(80, &[DENSE]);
    trials.expect(10, &[DECLINED]);
}

#[test]
fn the_dense_table_follows_moves_in_any_direction() {
    let mut trials = Trials::default();
    trials.check(library::built_in("fibonacci-nim").unwrap(), &[0..=30, 0..=3]);
    trials.check(library::built_in("empty-and-divide").unwrap(), &[1..=3, 1..=30]);
    trials.check(library::built_in("euclid").unwrap(), &[0..=20, 0..=20]);
    trials
        .check("state a, b; move (a - t, b + t) for t in 1..2; move (a, b - 3)", &[40..=40, 0..=0]);
    trials.check("state n in 1..700; move n + 1; move 2 * n", &[5..=9]);
    trials.check("state n; lose if n >= 300; move n * t for t in 2..9 if n > 0", &[1..=1]);
    trials.check("state n: int; move n / 2 if n > 0; move -n - 1 if n < 0", &[-20..=-15]);
    assert_eq!(trials.0, BTreeMap::from([(DENSE, 14)]));
}

#[test]
fn cycles_errors_and_overflow_are_declined() {
    for text in [
        "state n; move n - t for t in 0..2",
        "state n in 0..9; move (n + 1) % 10",
        "state n; move n + 1",
        "state n; move n - 1 if 7 / (n - 5) != 9",
        "state n; move n - 1; move n - [1, 2, 3][n] if n < 4",
        "state n; lose if isqrt(6 - n) == 9; move n - 1",
        "state n; move n - 1 if (n + 2) ** 62 % 7 > 0",
    ] {
        let mut trials = Trials::default();
        trials.check(text, &[0..=9]);
        assert_eq!(trials.0, BTreeMap::from([(DECLINED, 1)]), "{text}");
    }
}

#[test]
fn octal_games_agree_with_search() {
    let (mut rng, mut trials) = (Rng::with_seed(3), Trials::default());
    for _ in 0..12 {
        let code = format!("0.{}{}{}", rng.u8(..8), rng.u8(..8), rng.u8(4..8));
        trials.check(&library::octal(&code).unwrap(), &[-1..=40]);
    }
    trials.check(library::built_in("grundys-game").unwrap(), &[0..=60]);
    assert_eq!(trials.0, BTreeMap::from([(HEAPS, 26)]));
}

/// Long enough for masks to be found, with and without the heap's parity.
#[test]
fn rare_values_agree_with_marking_every_split() {
    let game = |whole: &[usize], shrink: &[usize], split: &[usize], unequal: &[usize]| {
        let [whole, shrink, split, unequal] = [whole, shrink, split, unequal].map(<[_]>::to_vec);
        TakeAndBreak { least: 0, whole, shrink, split, unequal }
    };
    for (game, count) in [
        (game(&[1, 2], &[1, 2], &[1, 2], &[]), 600),
        (game(&[1], &[2], &[1, 2], &[]), 4400),
        (game(&[1], &[], &[3], &[]), 1100),
        (game(&[3], &[3], &[3], &[]), 600),
        (game(&[], &[], &[], &[0]), 2200),
        (game(&[1, 2], &[1, 2], &[], &[1, 2]), 600),
        (game(&[2], &[1], &[0], &[]), 600),
    ] {
        let mut heaps = Heaps::new(&game);
        for count in [100, 101, count] {
            heaps.extend_to(count, &Budget::new()).unwrap();
        }
        let values = heaps.values();
        for (heap, &value) in values.iter().enumerate().rev().step_by(count / 200 * 2 + 1) {
            let mut reached = [false; 1024];
            for parts in game.moves(heap) {
                reached[parts.iter().fold(0, |sum, &part| sum ^ usize::from(values[part]))] = true;
            }
            assert_eq!(reached.iter().position(|&r| !r), Some(value.into()), "{game:?} {heap}");
        }
    }
}

#[test]
fn a_tally_keeps_only_the_last_rows_and_obeys_its_budget() {
    let rules = parse("state n; move n - t for t in [1, 3, 4]");
    let plan = plan(&rules, Quantity::Outcome, &[0..=1_399_999]).unwrap();
    let small = Budget::new().memory(1 << 17);
    assert_eq!(plan.tally(&small).unwrap().unwrap(), [400_000, 1_000_000]);
    assert_eq!(plan.table(&small).err().unwrap().kind(), ErrorKind::OutOfReach);
    small.cancel();
    assert_eq!(plan.tally(&small).unwrap_err().kind(), ErrorKind::OutOfReach);
}
