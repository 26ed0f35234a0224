//! Exported searches, built and run, against the plain search on random rules.

use fastrand::Rng;

use super::case::{Case, budget, interpreter};
use super::games::Game;
use super::grammar::Writer;
use crate::error::{Error, ErrorKind};
use crate::exact::format::residue;
use crate::exact::{Fraction, Int};
use crate::export::tests::toolchain::run_all;
use crate::export::{Request, Target, export};
use crate::plan::Method;
use crate::rules::{Declared, Player, Quantity, Value};

const MODULUS: u32 = 998_244_353;

/// Games that random rules seldom are. Their bindings follow a `|`.
const RARE: [&str; 9] = [
    "param g; state a = 0, b in 0..g - 1 = 0, p = 0; win if a + p >= g; move (b, a + p, 0) if p > 0
    move random d in 1..3: if d == 1 then (b, a, 0) else again (a, b, p + d) | g=4",
    "state n in 0..6; win if n == 6; lose if n == 0; move n; move random d in [-1, 1] weight d + 2: n + d | n=0..6",
    "state n in 0..7; solo; win if n == 0; move random d in [-1, 2]: min(n + d, 7) if n < 7
    move random d in [0, 1, 9]: if d == 9 then 7 else n - d if n % 2 == 0; move n | n=0..7",
    "state n in 0..5; move random d in 0..2: (random e in 0..d: max(n - e, 0) score e - 1) if n > 0; move n - 2 score 1 | n=0..5",
    "state n, s: int; minimize s if n == 0; move random d in 0..1: (n - d, s + d); move (n - 1, s - n) | n=0..4 s=0",
    "state a: [nat]; maximize a[0] if len(a) == 1; move remove(a, i) for i in indices(a) | a=[3,1,4,1,5]",
    "state n >= 1; move split repeat(d, n / d) ++ [1] for d in divisors(n) if d < n | n=1..24",
    "param e: [(nat, nat)]; state v; move w for (u, w) in e if u == v | e=(0,1),(1,2),(2,0),(2,3),(4,4),(4,2),(5,3) v=0..5",
    "param a: [nat]; state i, p: (int, bool); move (i - 1, (p[0] - a[0] / sum(a), not p[1])) score p[0] for x in a
    move win score 2 if p[1] | a=[2,1] i=0..4 p=(1,true)",
];

/// The words from which a program reads a value, unless it holds an empty string.
fn words(value: &Value, declared: &Declared) -> Option<String> {
    match declared {
        Declared::List(item) if matches!(**item, Declared::Char(_)) => {
            value.to_text().filter(|text| !text.is_empty()).map(|text| text + " ")
        }
        Declared::List(item) => {
            let items = value.items().iter().map(|each| words(each, item));
            Some(format!("{} {}", value.items().len(), items.collect::<Option<String>>()?))
        }
        Declared::Tuple(fields) => {
            value.items().iter().zip(fields).map(|(each, field)| words(each, field)).collect()
        }
        Declared::Char(_) => value.to_char().map(|character| format!("{character} ")),
        _ => Some(format!("{value} ")),
    }
}

struct Trial {
    origin: String,
    expected: Vec<String>,
    /// Whether the value may be one that is defined only where play can go on for ever.
    may_stop: bool,
}

fn trial(
    case: &Case,
    request: &Request,
    origin: &str,
    writer: &mut Writer,
) -> Option<((String, String), Trial)> {
    let (rules, mut input, mut expected) = (&case.rules, String::new(), Vec::new());
    for turn in (0..25).map(|_| writer.pick(&case.turns)).filter(|turn| turn.1 == case.mover) {
        let row =
            turn.0.iter().zip(&rules.variables).map(|(value, each)| words(value, &each.declared));
        let (Some(row), Ok(true)) =
            (row.collect::<Option<String>>(), interpreter().is_given(rules, &turn.0))
        else {
            continue;
        };
        let value = case.plain_value(request.quantity, &turn).ok()?;
        expected.push(match &request.modulus {
            Some(modulus) => residue(&value.number()?.clone(), modulus).ok()?.to_string(),
            None => value.to_string(),
        });
        input += &(row + "\n");
    }
    let no_law = &mut |_: &_, _| Err(Error::input("a search needs no law"));
    let code = match export(request, no_law, &budget()) {
        Err(error) if error.kind() == ErrorKind::OutOfReach => return None,
        code => code.unwrap_or_else(|error| panic!("{origin}\n{error}")),
    };
    let is_length = request.quantity == Quantity::Length;
    let may_stop = rules.traits.scored
        || rules.traits.splits
        || rules.traits.chance && is_length && !rules.solo;
    let origin = format!("{origin}\n{:?} modulo {:?}", request.quantity, request.modulus);
    Some(((code, input), Trial { origin, expected, may_stop }))
}

/// Whether two words are the same, or the first is a decimal close to the fraction in the second.
fn is_same(printed: &str, expected: &str) -> bool {
    let (Ok(decimal), Ok(exact)) = (printed.parse::<f64>(), expected.parse::<Fraction>()) else {
        return printed == expected;
    };
    printed == expected
        || printed.contains('.')
            && (decimal - exact.to_f64().value()).abs() < 1e-8 * (1.0 + decimal.abs())
}

fn agree(target: Target, count: u64) {
    let (mut programs, mut trials) = (Vec::new(), Vec::new());
    let first = super::setting("AGREEMENT_SEED").unwrap_or(1000 * target as u64);
    for at in 0..super::setting("AGREEMENT_GAMES").unwrap_or(count) + RARE.len() as u64 {
        let mut writer = Writer::new(Rng::with_seed(first + at));
        let rare = RARE.get(at as usize).and_then(|text| text.split_once(" | "));
        let game = rare.map_or_else(
            || Game::random(&mut writer),
            |(rules, bindings)| Game {
                preamble: rules.lines().map(|line| line.trim().to_owned()).collect(),
                bindings: bindings.split(' ').map(str::to_owned).collect(),
                moves: Vec::new(),
            },
        );
        let mover = if writer.chance(25) { Player::Bob } else { Player::Alice };
        let origin = format!("{} for {mover}\n{}", game.bindings.join(" "), game.text());
        let before = programs.len();
        for case in Case::new(&game, mover).iter().filter(|case| !case.fails) {
            let mut quantities = case.quantities();
            writer.rng.shuffle(&mut quantities);
            for &quantity in quantities.iter().take(if rare.is_some() { 3 } else { 1 }) {
                let scope = case.query(quantity, mover, Method::Plain).scope;
                let modulus =
                    (case.rules.traits.chance && writer.chance(35)).then(|| Int::from(MODULUS));
                let request = Request {
                    main: true,
                    search: true,
                    modulus,
                    ..Request::new(scope, quantity, target)
                };
                if let Some((program, trial)) = trial(case, &request, &origin, &mut writer) {
                    programs.push(program);
                    trials.push(Trial { may_stop: trial.may_stop && rare.is_none(), ..trial });
                }
            }
        }
        assert!(rare.is_none() || programs.len() > before, "nothing was tried of {origin}");
    }
    let mut stopped = 0;
    for ((printed, trial), (code, input)) in
        run_all(target.name(), &programs).iter().zip(&trials).zip(&programs)
    {
        let mut lines = Vec::from_iter(printed.lines());
        let is_excused = |last: &mut &str| {
            let is_undefined = last.ends_with("for ever") || last.ends_with("expected length");
            trial.may_stop && is_undefined
                || target != Target::Python && last.ends_with("too large")
        };
        let has_stopped = lines.pop_if(is_excused).is_some();
        stopped += usize::from(has_stopped);
        assert!(
            (has_stopped || lines.len() == trial.expected.len())
                && lines
                    .iter()
                    .zip(&trial.expected)
                    .all(|(line, expected)| is_same(line, expected)),
            "{}\n{code}\nFor\n{input}it prints {lines:?} and not {:?}",
            trial.origin,
            trial.expected
        );
    }
    assert!(5 * stopped < programs.len(), "{stopped} of {} programs stopped", programs.len());
}

#[test]
fn in_rust() {
    agree(Target::Rust, 25);
}

#[test]
#[ignore = "needs g++"]
fn in_cpp() {
    agree(Target::Cpp, 15);
}

#[test]
#[ignore = "needs python3"]
fn in_python() {
    agree(Target::Python, 200);
}
