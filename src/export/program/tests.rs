//! Laws over lists, made up at random, are built and run against the interpreter.

use fastrand::Rng;

use crate::budget::Budget;
use crate::export::Target;
use crate::export::tests::toolchain::run_all;
use crate::export::tests::{
    BOOLEANS, Grammar, INTEGERS, LISTS, SMALL, agrees_until_it_stops, export, formula, made_up,
    natural, request,
};
use crate::law::Form;
use crate::prove::Law;
use crate::rules::{Interpreter, Quantity, Rules, Value};

const RULES: &str = r##"state a, b: int, c in -3..9, flag: bool
state p: [int], q: [0..9], s: ["ab€"], pairs: [(nat, -3..3)], g: [[".#"]]
let digit_sum(n) = if n == 0 then 0 else n % 10 + digit_sum(n / 10)
let both(x, y) = [x, y, x]
let top = max(q ++ [0])
let lead(list, i) = if i >= len(list) then 0 else max(lead(list, i + 1), list[i] - lead(list, i + 1))
let peeled(list) = if len(list) < 2 or list[0] != last(list) then list else peeled(list[1..len(list) - 2])
let nimber(n, k) = mex([nimber(n - t, k) for t in 1..min(n, k)])
let flipped(i, done) = if i >= len(q) then done else flipped(i + 1, [q[i]] ++ done)
move (a - 1, b, c, flag, p, q, s, pairs, g)"##;

/// `P` stands for a list of pairs, and `G` for a list of lists.
const ON_LISTS: Grammar = &[
    ('S', SMALL, &[SMALL]),
    (
        'I',
        "a; b; c; 1; -7; 2e9; len(p); top; sum(p)",
        &[
            INTEGERS,
            INTEGERS,
            "sum([x * max(L) for x in L]); sum([x - L[S] for x in L if x > S]); lead(L, 0); \
            sum([count(L, x) for x in L]); nimsum([x + y for x in L, y in L if x < y]); max(P)[1]; \
            len([x for x in L if x in L]); sum([v for x in L, (u, v) in P if u == x]); len(G); \
            nimber(a % 7, 1 + c % 3); sum([nimber(x, 3) for x in q]); at(G, (S, S)); len(P); \
            sum(repeat(I, a) ++ L); nimsum(repeat(I, a)); len(repeat(B, a)); last(L); first(P)[0]; \
            min([sorted(L)[i] - i for i in indices(q)]); sum([if B then lead(L, i) else x for i in 0..2, x in L]); \
            sum([1 for x in L]); sum([sum(r) for r in G]); sum([len(region(g, z)) for z in cells(g)])",
        ],
    ),
    (
        'B',
        "flag; a < b; c > 2; p == q; 'a' in s",
        &[
            BOOLEANS,
            "P == P; P < P; G <= G; L in G; (S, S) in P; all([any([x == y for y in L]) for x in L]); \
            L == []; (L, I) < ([], I); any([B and x > sum(L) for x in L]); all([B, B]); \
            any(set(sorted([B, B, B]), 1, B)); distinct([B, B]) == reversed([B, B]); max([B, B])",
        ],
    ),
    (
        'L',
        "p; p; q; q; s; [a, b]; 0..c / 3",
        &[
            LISTS,
            "peeled(L); flipped(0, []); G[S]; max(G); [u * v for (u, v) in P]; insert(L, S, I); \
            prime_factors(a % 999 + 1); [len(r) for r in G]; [x for x in L if B]; [] ++ L; \
            [x for r in G, x in r if x != I]; [I for x in []] ++ L; set(L, 0, I)",
        ],
    ),
    (
        'P',
        "pairs; cells(g)",
        &[
            "zip(L, L); runs(L); sorted(P); P ++ P; P[S..]; neighbours(G, (S, S)); region(G, (0, 0)); \
        distinct(P); [(I, I)]; [z + (1, S) for z in P]; set(P, S, (I, S)); if B then P else P",
        ],
    ),
    (
        'G',
        "g; [p, q]",
        &[
            "[L, L]; [[], L]; subsets(L, 2); sorted(G); set(G, (S, S), I); [reversed(r) for r in G]; \
        G ++ [[]]; distinct(G); repeat(L, S); [r for (r, n) in runs(G)]; if B then [[]] else G",
        ],
    ),
];

fn some<T>(most: usize, rng: &mut Rng, item: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..=most)).map(|_| item(rng)).collect()
}

/// A setting of [`RULES`], and the row from which a program reads it.
fn setting(is_large: bool, rng: &mut Rng) -> (Vec<Value>, String) {
    let size = |rng: &mut Rng| if is_large { natural(rng) } else { rng.i64(0..6) };
    let signed = |rng: &mut Rng| Value::from(size(rng) * rng.choice([1, -1]).unwrap());
    let word = |letters: &str, rng: &mut Rng| -> String {
        (0..rng.usize(1..4)).map(|_| rng.choice(Vec::from_iter(letters.chars())).unwrap()).collect()
    };
    let scalars = [size(rng).into(), signed(rng), rng.i64(-3..=9).into(), Value::Bool(rng.bool())];
    let p = some(5, rng, signed);
    let q = some(5, rng, |rng| Value::from(rng.i64(0..4)));
    let pairs = some(4, rng, |rng| [size(rng), rng.i64(-3..=3)].map(Value::from));
    let (s, g) = (word("ab€", rng), some(3, rng, |rng| word(".#", rng)));
    let spaced = |values: &[Value]| String::from_iter(values.iter().map(|each| format!("{each} ")));
    let row = format!(
        "{}{} {}{} {}{s} {} {}{} {}\n",
        spaced(&scalars),
        p.len(),
        spaced(&p),
        q.len(),
        spaced(&q),
        pairs.len(),
        spaced(&pairs.concat()),
        g.len(),
        g.join(" ")
    );
    let pairs = pairs.into_iter().map(|pair| Value::tuple(pair.into())).collect();
    let g = g.iter().map(|row| Value::text(row)).collect();
    let lists =
        [Value::list(p), Value::list(q), Value::text(&s), Value::list(pairs), Value::list(g)];
    (scalars.into_iter().chain(lists).collect(), row)
}

fn random_law(rng: &mut Rng) -> Law {
    let mut text = |head: &str, kind| format!("{head} {}", formula(ON_LISTS, kind, 3, rng));
    let texts = [text("grundy ==", 'I'), text("lose iff", 'B'), text("win iff", 'B')];
    let form = rng.usize(..6);
    let quantity = if form < 2 { Quantity::Outcome } else { Quantity::Grundy };
    made_up(RULES, quantity, |rules| {
        let [grundy, lose, win] = texts.map(|text| rules.claim(&text).unwrap());
        match form {
            0 => Form::WithDraws { lose, win },
            1 => Form::Formula(lose),
            _ => Form::Formula(grundy),
        }
    })
}

/// A program that would take hours if it did not hoist and index, its input, and its output.
fn on_a_long_list(target: Target) -> ((String, String), String) {
    const LENGTH: i128 = 300_000;
    let claim = "let f(i) = if i == len(a) then 0 else max(f(i + 1), a[i] - f(i + 1)); grundy == f(0) \
        + sum([max(a) * x + count(a, x) + sorted(a)[0] + 6 / min(a) for x in a if x in reversed(a)])";
    let form = |rules: &Rules| Form::Formula(rules.claim(claim).unwrap());
    let law = made_up("state a: [nat]; move a[1..]", Quantity::Grundy, form);
    let code = export(&law, &request(&law, target), &Budget::new()).unwrap();
    let input = String::from_iter([LENGTH].into_iter().chain(1..=LENGTH).map(|n| format!("{n} ")));
    ((code, input), format!("{}\n", LENGTH + LENGTH * LENGTH * (LENGTH + 1) / 2 + 8 * LENGTH))
}

fn agrees_with_the_interpreter(target: Target, count: usize) {
    let seed = std::env::var("AGREEMENT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut rng, budget) = (Rng::with_seed(seed + target as u64), Budget::new());
    let (long, output) = on_a_long_list(target);
    let (mut programs, mut wanted) = (vec![long], vec![output]);
    while programs.len() < count {
        let law = random_law(&mut rng);
        let (mut input, mut output) = (String::new(), String::new());
        // Large numbers come last, since the program may stop at one.
        for round in 0..40 {
            let (setting, row) = setting(round >= 30 && programs.len() % 2 == 0, &mut rng);
            let Ok(value) =
                law.form.game_value(law.quantity, &setting, &mut Interpreter::new(&budget))
            else {
                continue;
            };
            input += &row;
            output += &format!("{value}\n");
        }
        if !input.is_empty() {
            programs.push((export(&law, &request(&law, target), &budget).unwrap(), input));
            wanted.push(output);
        }
    }
    let printed = run_all(target.name(), &programs);
    for (((code, input), wanted), printed) in programs.iter().zip(&wanted).zip(&printed) {
        assert!(agrees_until_it_stops(printed, wanted), "{code}\n{input}\n{printed}\n{wanted}");
    }
    assert_eq!(printed[0], wanted[0]);
    let stopped = wanted.iter().zip(&printed).filter(|(wanted, printed)| wanted != printed).count();
    assert!(5 * stopped < count, "{stopped} of {count} programs stopped");
}

#[test]
fn laws_over_lists_agree_in_rust() {
    agrees_with_the_interpreter(Target::Rust, 40);
}

#[test]
#[ignore = "needs g++"]
fn laws_over_lists_agree_in_cpp() {
    agrees_with_the_interpreter(Target::Cpp, 40);
}

#[test]
#[ignore = "needs python3"]
fn laws_over_lists_agree_in_python() {
    agrees_with_the_interpreter(Target::Python, 200);
}
