use std::sync::Arc;

use fastrand::Rng;

use super::by_law::LawCounter;
use super::*;
use crate::automata::{Distribution, Machine, Numeration, Points};
use crate::budget::Budget;
use crate::guess::{self, Goal};
use crate::law::Form;
use crate::plan::thresholds::HOPELESS;
use crate::plan::{Method, Placed, Start, searcher::Searcher};
use crate::prove::Law;
use crate::rules::{Player, Scope, Slot, library};

const TWO_HEAPS: &str = "state a, b; move (t, b) for t in 0..a-1; move (a, t) for t in 0..b-1";
const PATH: &str = "state x >= -7; where x != 3; move x - t for t in [1, 2]";
/// Laws that would take long to guess.
const CLAIMS: [(&str, &str); 9] = [
    ("nim", "grundy == n"),
    ("nim3", "lose iff a xor b == c"),
    ("lasker", "grundy == n + [-1, 0, 0, 1][n % 4] + (if n == 0 then 1 else 0)"),
    ("divisor-nim", "grundy == ctz(n)"),
    ("bash", "grundy == n % (k + 1)"),
    ("wythoff", "lose iff min(a, b) == floor_phi(abs(a - b))"),
    ("unequal-nim", "lose iff (a + 1) xor (b + 1) == c + 1"),
    ("fibonacci-nim", "lose iff n == 0 or limit < low_fib(n)"),
    (TWO_HEAPS, "grundy == a xor b"),
];

fn rules(game: &str) -> Arc<Rules> {
    let text = library::built_in(game).unwrap_or(game);
    let claim =
        CLAIMS.iter().find(|(name, _)| *name == game).map(|(_, claim)| format!("claim {claim}"));
    Arc::new(Rules::parse("game", &format!("{text}\n{}", claim.unwrap_or_default())).unwrap())
}

fn counting(rules: &Arc<Rules>, ranges: &str, asked: (&str, &str), method: Method) -> CountQuery {
    let (mut bindings, budget) = (Bindings::new(rules), Budget::new());
    Bindings::words(ranges).into_iter().for_each(|word| bindings.bind(word, &budget).unwrap());
    let (scope, quantity) = (bindings.scope(Player::Alice), Quantity::Outcome);
    let query = Query { scope, quantity, method, format: Format::Exact, conjecture: true, budget };
    CountQuery::new(&bindings, &query, asked, None).unwrap()
}

fn region(counting: &CountQuery) -> Region {
    Region::new(counting.grid.clone(), Player::Alice, &counting.query.budget).unwrap()
}

fn ledger(counting: &CountQuery) -> Ledger<'_> {
    Ledger::new(&counting.question, counting.grid.rules.variables.len(), &counting.query.budget)
}

/// The legal positions of the grid as it was written, with their values by plain search.
fn enumerate(counting: &CountQuery) -> Vec<(Placed, Int)> {
    let (query, grid) = (Query { method: Method::Plain, ..counting.query.clone() }, &counting.grid);
    let (mut searcher, mut found) = (Searcher::new(&query), Vec::new());
    let mut interpreter = crate::rules::Interpreter::new(&query.budget);
    let mut cell = |start: Start| {
        if let Some(placed) = start.place_cell(&grid.rules, &mut interpreter)? {
            let value = by_table::code(&searcher.value(&placed)?);
            found.push((placed, value));
        }
        Ok(())
    };
    grid.for_each_cell(&query.budget, &mut cell).unwrap();
    found
}

fn enumerated(counting: &CountQuery) -> Int {
    let mut ledger = ledger(counting);
    enumerate(counting)
        .iter()
        .map(|(placed, value)| ledger.weigh(&placed.setting, value).unwrap())
        .sum()
}

fn find_law(counting: &CountQuery) -> Law {
    let Query { scope, quantity, budget, .. } = &counting.query;
    let Some(claim) = scope.rules.claims.first() else {
        return guess::find(scope, *quantity, Goal { formula: false, conjecture: false }, budget)
            .unwrap();
    };
    // Enumeration checks the claim, so it needs no proof.
    let scope = Scope { slots: vec![Slot::Free; scope.slots.len()], ..scope.clone() };
    Law::assumed(&scope, claim.quantity(), Form::Formula(claim.clone()))
}

/// Each `#` becomes a number up to `top`.
fn filled(pattern: &str, top: u32, rng: &mut Rng) -> String {
    pattern
        .chars()
        .map(|each| if each == '#' { rng.u32(..=top).to_string() } else { each.to_string() })
        .collect()
}

struct Sample {
    game: &'static str,
    /// The first is the widest.
    ranges: &'static [&'static str],
    top: u32,
    /// The names that stand for `X` and `Y`.
    names: [&'static str; 2],
    has_grundy_law: bool,
}

const fn sample(
    game: &'static str,
    ranges: &'static [&'static str],
    top: u32,
    names: [&'static str; 2],
    has_grundy_law: bool,
) -> Sample {
    Sample { game, ranges, top, names, has_grundy_law }
}

const SAMPLES: [Sample; 9] = [
    sample("paper-strip", &["n=#..40+#+#", "n=-#..#"], 40, ["n", "n"], true),
    sample("lasker", &["n=#..20+#"], 20, ["n", "n"], true),
    sample("divisor-nim", &["n=0..40+#"], 40, ["n", "n"], true),
    sample("bash", &["k=15 n=#..50+#"], 30, ["n", "k"], true),
    sample(
        "wythoff",
        &["a=0..9+# b=#..9+#", "b=0..9+# a=b/2..b+#", "a=1..9+# b=min(2*a,9)"],
        6,
        ["a", "b"],
        false,
    ),
    sample(
        "unequal-nim",
        &["a=0..5 b=a..6 c=#..6", "c=0..5 a=c/2 b=#..a+4", "b=0..6 a=0..b-# c=b+#..7"],
        2,
        ["b", "c"],
        false,
    ),
    sample(TWO_HEAPS, &["a=#..6+# b=0..a"], 4, ["a", "b"], true),
    sample(PATH, &["x=-#..20+#"], 12, ["x", "x"], true),
    sample("fibonacci-nim", &["n=2..9+#"], 12, ["n", "limit"], false),
];

const CONDITIONS: [&str; 8] = [
    "lose",
    "win",
    "true",
    "win and (X * Y - X ** 2) % 5 in [1, 4]",
    "not draw and X % 3 == 1",
    "lose or X + 2 * Y > 9 + #",
    "grundy == 1",
    "grundy > 1 and X != #",
];
const WEIGHTS: [&str; 9] = [
    "1",
    "X * (Y - #) / 3",
    "X + Y - #",
    "X * Y",
    "(X - #) ** 3",
    "max(X, #) + Y / 3",
    "if win then X * X else -Y",
    "1000000 * X % 7",
    "grundy * X",
];

fn draw_question(sample: &Sample, rng: &mut Rng) -> [String; 3] {
    let (conditions, weights) = if sample.has_grundy_law { (8, 9) } else { (6, 8) };
    let ranges = sample.ranges[rng.usize(..sample.ranges.len())];
    [ranges, CONDITIONS[rng.usize(..conditions)], WEIGHTS[rng.usize(..weights)]].map(|pattern| {
        filled(pattern, sample.top, rng).replace('X', sample.names[0]).replace('Y', sample.names[1])
    })
}

#[test]
fn digits_periods_and_tables_agree_with_enumeration() {
    let mut rng = Rng::with_seed(5);
    for sample in &SAMPLES {
        let (rules, widest) = (rules(sample.game), filled(sample.ranges[0], 0, &mut rng));
        let needed = if sample.has_grundy_law { "grundy == 0" } else { "lose" };
        let law = find_law(&counting(&rules, &widest, (needed, "1"), Method::Auto));
        for _ in 0..10 {
            let [ranges, condition, weight] = draw_question(sample, &mut rng);
            let counting = counting(&rules, &ranges, (&condition, &weight), Method::Search);
            let (expected, region, budget) =
                (enumerated(&counting), region(&counting), &counting.query.budget);
            let case = format!("{} {ranges} where {condition} sum {weight}", sample.game);
            assert_eq!(counting.count().unwrap().value, expected, "{case}");
            if !region.is_empty {
                let reckoning =
                    LawCounter { law: counting.question.quantity.and(Some(&law)), budget };
                let (mut by_digits, mut by_any) = (ledger(&counting), ledger(&counting));
                reckoning.by_digits(&region, &mut by_digits, budget).expect(&case);
                reckoning.count(&region, &mut by_any, HOPELESS).expect(&case);
                assert_eq!([&by_digits.total, &by_any.total], [&expected; 2], "{case}");
            }
        }
    }
}

#[test]
fn what_is_not_automatic_is_sifted_or_sliced() {
    for (game, ranges, asked) in [
        ("wythoff", "a=0..20 b=0..20", ("lose and is_prime(a)", "gcd(a, b)")),
        ("nim3", "a=0..4 b=a*a c=0..isqrt(b + 30)", ("win", "a * b % (c + 1)")),
        ("bash", "k=1..5 n=0..k*20", ("lose", "n * k")),
        ("bash", "n=0..30 k=1..n/8", ("grundy == k", "popcount(n)")),
        ("subtraction", "steps=1,3,4 n=0..60", ("lose", "isqrt(n)")),
        ("subtraction", "steps=2,5 n=0..60", ("grundy == 1", "popcount(n) * ctz(n)")),
    ] {
        let counting = counting(&rules(game), ranges, asked, Method::Auto);
        let mut ledger = ledger(&counting);
        by_law::count(&counting.query, &region(&counting), &mut ledger, HOPELESS).expect(ranges);
        assert_eq!(ledger.total, enumerated(&counting), "{game} {ranges}");
    }
}

#[test]
fn a_law_that_is_an_automaton_is_read_in_its_own_digits() {
    // Taking one or two loses at the multiples of 3, whose last digit in base 3 is 0.
    let rules = rules("state n; move n - t for t in [1, 2]; claim lose iff n % 3 == 0");
    let counting = counting(&rules, "n=5..200", ("win and n % 2 == 0", "n * n"), Method::Auto);
    let (budget, mut ledger) = (&counting.query.budget, ledger(&counting));
    let machine =
        Machine::new(Numeration::Base(3), 1, &[0, 1, 1, 0, 1, 1], &[0, 1], budget).unwrap();
    let law = Law::assumed(
        &find_law(&counting).scope,
        Quantity::Outcome,
        Form::Automaton(Arc::new(machine), vec![0]),
    );
    LawCounter { law: Some(&law), budget }
        .by_digits(&region(&counting), &mut ledger, budget)
        .unwrap();
    assert_eq!(ledger.total, enumerated(&counting));
}

fn points(values: &mut Distribution) -> Points {
    let mut points = Points::new();
    let mut note = |value: &Int, count: &Int| {
        points.insert(value.clone(), count.clone());
        Ok(())
    };
    values.for_each(&mut note).unwrap();
    points
}

#[test]
fn tallies_by_digits_agree_with_enumeration() {
    for (game, ranges) in [
        ("nim", "n=5..77"),
        ("lasker", "n=0..41"),
        ("kayles", "n=3..100"),
        ("divisor-nim", "n=1..99"),
        ("bash", "k=20 n=7..90"),
    ] {
        let counting = counting(&rules(game), ranges, ("grundy >= 0", "1"), Method::Auto);
        let (law, budget, mut ledger) =
            (find_law(&counting), &counting.query.budget, ledger(&counting));
        ledger.by_value = Some((Distribution::new(budget), Points::new()));
        LawCounter { law: Some(&law), budget }
            .by_digits(&region(&counting), &mut ledger, budget)
            .unwrap();
        let ((mut values, single), mut expected) = (ledger.by_value.unwrap(), Points::new());
        values.add_points(&single).unwrap();
        enumerate(&counting)
            .into_iter()
            .for_each(|(_, value)| *expected.entry(value).or_default() += 1);
        assert_eq!(points(&mut values), expected, "{game}");
    }
}

#[test]
fn powers_under_xor_agree_with_repeated_products() {
    let (mut rng, budget) = (Rng::with_seed(7), Budget::new());
    for _ in 0..30 {
        let (bits, parts, modulus) =
            ([0, 3, 5, 40][rng.usize(..4)], rng.u32(1..5), Int::from(rng.u32(1..40)));
        let single: Points = (0..rng.usize(..9))
            .map(|_| (rng.u64(..1 << bits).into(), rng.u32(1..9).into()))
            .collect();
        let mut expected = Points::from([(Int::ZERO, Int::ONE)]);
        for _ in 0..parts {
            for (sum, ways) in std::mem::take(&mut expected) {
                single.iter().for_each(|(value, count)| {
                    *expected.entry(&sum ^ value).or_default() += &ways * count
                });
            }
        }
        let reduced = |mut points: Points| {
            points.values_mut().for_each(|count| *count %= &modulus);
            points.retain(|_, count| !count.is_zero());
            points
        };
        let power = |modulus| {
            let mut values = Distribution::new(&budget);
            values.add_points(&single).unwrap();
            values.xor_power(&parts.into(), modulus, &budget).unwrap();
            points(&mut values)
        };
        assert_eq!(power(None), expected);
        assert_eq!(reduced(power(Some(&modulus))), reduced(expected));
    }
}

#[test]
fn sums_of_parts_agree_with_searching_each_sum() {
    for (game, ranges, asked) in [
        ("kayles", "n=0..6", ("grundy < 3", "grundy + 1")),
        ("bash", "k=1..2 n=1..4", ("win", "k")),
        ("nim", "n=0..3", ("true", "2")),
        ("state n; move n - t for t in 1..2; misere", "n=0..4", ("lose", "1")),
        ("state n in 0..3; move n - 1; move 3 if n == 2", "n=0..3", ("draw", "1")),
    ] {
        let mut counting = counting(&rules(game), ranges, asked, Method::Auto);
        counting.parts = Some(3.into());
        let (rules, mut searcher, mut ledger) =
            (&counting.grid.rules, Searcher::new(&counting.query), ledger(&counting));
        let positions: Vec<Placed> =
            enumerate(&counting).into_iter().map(|(placed, _)| placed).collect();
        for code in 0..positions.len().pow(3) {
            let chosen = [0, 1, 2]
                .map(|place| &positions[code / positions.len().pow(place) % positions.len()]);
            let setting = &chosen[0].setting;
            if chosen.iter().all(|part| rules.setting_at(setting, &part.parts[0]) == part.setting) {
                let sum = Placed {
                    setting: setting.clone(),
                    parts: chosen.map(|part| part.parts[0].clone()).into(),
                };
                ledger.add(setting, &by_table::code(&searcher.value(&sum).unwrap())).unwrap();
            }
        }
        assert!(ledger.total > Int::ZERO, "{game}");
        assert_eq!(counting.count().unwrap().value, ledger.total, "{game}");
    }
}
