//! Exported code is built and run against the interpreter, on laws that are made up for it.

#[path = "../../tests/cli/export/toolchain.rs"]
pub mod toolchain;

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::automata::{Machine, Numeration};
use crate::exact::Fraction;
use crate::exact::recurrence::Recurrence;
use crate::law::{Form, Period, Sequence};
use crate::rules::{Interpreter, Rules, Value};
use crate::rules::{Quantity, Scope};
use crate::table::{DRAW, ILLEGAL, LOSE, WIN};

const RULES: &str = "state a, b: int, c in -3..9, flag: bool
let digit_sum(n) = if n == 0 then 0 else n % 10 + digit_sum(n / 10)
let both(x, y) = [x, y, x]
move (a - 1, b, c, flag)";

/// In these, `I` stands for an integer, `S` for a small one, `B` for a boolean and `L` for a list.
pub const INTEGERS: &str = "I + I; I - I; I * S; I * I; I / I; I % I; I / S; I % S; S % I; -I; S ** S; \
    S ** 2; (-1) ** a; I << S; I >> I; I >> S; I & I; I | I; I xor I; abs(I); gcd(I, I); isqrt(I); \
    popcount(I); bitlen(I); ctz(I); floor_phi(I); low_fib(I); min(I, I); max(I, I, I); min(L); \
    max(L); sum(L); nimsum(L); len(L); L[S]; [3, 1e18, -4, 7][I % 4]; [1e30, -5][I % 2]; \
    if B then I else I; if B then S else S; if a < 60 then 2 ** a else I; (I, B)[0]; sum([B, B]); \
    digit_sum(a); len(I..I); if a >= b then (a - b) % 7 else I; if c != 0 then a / c + a / c * 2 else I; \
    max([(I, I), (I, I)])[1]; [L, L][I % 2][0]; product([S, S, I]); gcd(L); mex(L); binomial(a % 99, 3); \
    count(L, S); at(L, S); alternating_sum(L); ((I, S) - (S, I))[1]";
pub const BOOLEANS: &str = "I == I; I != S; I < I; S <= S; I > S; I >= I; I % S == 0; B and B; B or B; \
    not B; B == B; B < B; is_prime(I); I in L; S in L; I in I..I; L == L; L < L; L >= L; (S, B) <= (S, B); \
    any([x > S for x in L]); all([x % 2 == 0 for x in L]); if B then B else B; [B, true, B][I % 3]";
pub const SMALL: &str = "0; 1; 2; 3; -2; 7; c; c; a % 5; b % 3";
pub const LISTS: &str = "[I, I]; [S, S, S]; c..S; a..a + 2; L ++ L; sorted(L); reversed(L); indices(L); \
    set(L, S, I); L[S..]; L[..S]; L[S..S]; [x + I for x in L if x > S]; [12 / x for x in L if x != 0]; \
    [x * y for x in 1..c / 3, y in x..3]; [x - y for (x, y) in [(I, I), (S, S)]]; if B then L else L; \
    divisors(a % 12 + 1); both(I, S); if B then [] else L; distinct(L); prefix_sums(L); \
    repeat(I, S); digits(a, 1000 + c); [sum(s) for s in subsets(L, 2)]; remove(L, S); differences(L); \
    [y * y for x in [S, S], y = x - 1]";

/// What a formula is made of, for each letter: at its leaves, and above them.
pub type Grammar<'a> = &'a [(char, &'a str, &'a [&'a str])];

const ON_INTEGERS: Grammar = &[
    ('S', SMALL, &[SMALL]),
    ('I', "a; a; b; b; c; 1; 6; -7; 2e9; 1e18", &[INTEGERS]),
    ('B', "flag; a < b; c > 2; a % 2 == 0", &[BOOLEANS]),
    ('L', "[a, b]; [c, 4, 1]; 0..c / 3", &[LISTS]),
];

pub fn formula(grammar: Grammar, kind: char, depth: usize, rng: &mut Rng) -> String {
    let (_, leaves, inner) = grammar.iter().find(|rule| rule.0 == kind).unwrap();
    let forms = if depth == 0 { leaves } else { rng.choice(*inner).unwrap() };
    let form = rng.choice(forms.split("; ").collect::<Vec<_>>()).unwrap();
    let fill = |symbol: char| match symbol {
        'A'..='Z' => format!("({})", formula(grammar, symbol, rng.usize(..depth), rng)),
        _ => symbol.to_string(),
    };
    form.chars().map(fill).collect()
}

pub fn natural(rng: &mut Rng) -> i64 {
    let size = 10_i64.pow(rng.choice([0, 1, 1, 2, 9, 18, 18]).unwrap());
    if rng.u8(..4) == 0 { size - rng.i64(0..2) } else { rng.i64(0..=size) }
}

pub fn export(law: &Law, request: &Request, budget: &Budget) -> Result<String> {
    super::export(request, &mut |_, _| Ok(law.clone()), budget)
}

pub fn made_up(rules: &str, quantity: Quantity, form: impl FnOnce(&Rules) -> Form) -> Law {
    let rules = Arc::new(Rules::parse("test", rules).unwrap());
    Law::assumed(&Scope::new(&rules), quantity, form(&rules))
}

fn claimed(rules: &str, claim: &str) -> Law {
    let quantity = if claim.starts_with("grundy") { Quantity::Grundy } else { Quantity::Outcome };
    made_up(rules, quantity, |rules| Form::Formula(rules.claim(claim).unwrap()))
}

pub fn request(law: &Law, target: Target) -> Request {
    Request {
        main: true,
        conjecture: true,
        ..Request::new(law.scope.clone(), law.quantity, target)
    }
}

/// Programs, each with its input and what it should print.
#[derive(Default)]
struct Trials {
    programs: Vec<(String, String)>,
    wanted: Vec<String>,
}

impl Trials {
    /// Leaves out the settings in which the law stops with an error.
    fn add(
        &mut self,
        law: &Law,
        request: &Request,
        settings: impl Iterator<Item = Vec<Value>>,
    ) -> Result<()> {
        let budget = Budget::new();
        let code = export(law, request, &budget)?;
        let (mut input, mut wanted) = (String::new(), String::new());
        for setting in settings {
            let value = match (&law.form, &request.modulus) {
                (Form::Recurrence(sequence), Some(modulus)) => sequence.recurrence.term_modulo(
                    &sequence.index(setting[0].int())?,
                    modulus,
                    &budget,
                ),
                (form, _) => form.value(&setting, &mut Interpreter::new(&budget)),
            };
            let Ok(value) = value else { continue };
            input += &setting.iter().map(|value| format!("{value} ")).collect::<String>();
            wanted += &match law.quantity {
                Quantity::Outcome => {
                    format!("{}\n", crate::table::outcome(value.try_into().unwrap()))
                }
                _ => format!("{value}\n"),
            };
        }
        self.programs.push((code, input));
        self.wanted.push(wanted);
        Ok(())
    }

    fn random_formulas(&mut self, target: Target, count: usize, rng: &mut Rng) {
        let mut refused = 0;
        for _ in 0..count {
            let (head, kind) =
                rng.choice([("grundy ==", 'I'), ("grundy ==", 'I'), ("lose iff", 'B')]).unwrap();
            let law = claimed(RULES, &format!("{head} {}", formula(ON_INTEGERS, kind, 3, rng)));
            let setting = |_| {
                let b = natural(rng) * rng.choice([1, -1]).unwrap();
                vec![natural(rng).into(), b.into(), rng.i64(-3..=9).into(), Value::Bool(rng.bool())]
            };
            if let Err(error) = self.add(&law, &request(&law, target), (0..60).map(setting)) {
                assert_eq!(error.kind(), crate::ErrorKind::OutOfReach, "{error}");
                refused += 1;
            }
        }
        assert!(10 * refused < count, "{refused} of {count} formulas were refused");
    }

    /// A law in one variable from 3, on the first values and on large ones.
    fn along(&mut self, law: &Law, request: &Request, rng: &mut Rng) {
        let large = (0..40).map(|_| natural(rng).max(3));
        let limit = request.up_to.map_or(i64::MAX, |limit| limit.try_into().unwrap());
        let settings = (3..130).chain(large).filter(|&n| n <= limit).map(|n| vec![n.into()]);
        self.add(law, request, settings).unwrap();
    }

    fn other_forms(&mut self, target: Target, rng: &mut Rng) {
        let rules = "state n >= 3; move n - 1";
        let period = |quantity, head: &[u32], cycle: &[u32], saltus| {
            let period = Period {
                variable: 0,
                first: 3,
                head: head.to_vec(),
                cycle: cycle.to_vec(),
                saltus,
            };
            made_up(rules, quantity, |_| Form::Period(period, None))
        };
        let claim = |rules: &Rules, text| rules.claim(text).unwrap();
        let laws = [
            period(Quantity::Grundy, &[5, 0], &[1, 4, 2], 0),
            period(Quantity::Grundy, &[7], &[0, 9, 3, 3], 1000),
            period(Quantity::Outcome, &[], &[LOSE, WIN, WIN], 0),
            period(Quantity::Outcome, &[WIN, DRAW], &[LOSE, DRAW, WIN], 0),
            made_up(rules, Quantity::Outcome, |rules| Form::WithDraws {
                lose: claim(rules, "lose iff n % 5 == 0"),
                win: claim(rules, "win iff n % 5 in [1, 4]"),
            }),
            // 3215031751 and 3825123056546413051 are strong pseudoprimes to many bases (OEIS A014233).
            claimed(
                rules,
                "lose iff is_prime(n + 3215031747) or is_prime(n) or is_prime(n + 3825123056546413047)",
            ),
            claimed(
                rules,
                "grundy == floor_phi(n - 3) - low_fib(n - 3) + isqrt(n * n - 1) + ctz(n * n) + bitlen(n << 60)",
            ),
            claimed(
                rules,
                "grundy == least_prime_factor(n % 9973) + 3 * largest_prime_factor(n % 9973) + 5 * big_omega(n % 9973) + 7 * small_omega(n % 9973) + prime_pi(n % 9973)",
            ),
        ];
        laws.iter().for_each(|law| self.along(law, &request(law, target), rng));
        let fractions = |all: &[i64]| all.iter().map(|&n| Fraction::from(n)).collect();
        let recurrence =
            Recurrence { coefficients: fractions(&[2, -1, 1]), initial: fractions(&[1, -4, 9]) };
        let sequence =
            Sequence { variable: 0, first: 3.into(), recurrence, closed_form: None, claim: None };
        let law = made_up(rules, Quantity::Length, |_| Form::Recurrence(sequence));
        self.along(&law, &Request { up_to: Some(129), ..request(&law, target) }, rng);
        self.along(&law, &Request { modulus: Some(LIMIT.into()), ..request(&law, target) }, rng);
    }

    /// Machines with random transitions, on two inputs that are declared in the other order.
    fn automata(&mut self, target: Target, rng: &mut Rng) {
        for numeration in [
            Numeration::BINARY,
            Numeration::Base(10),
            Numeration::ZECKENDORF,
            Numeration::Ostrowski(3),
        ] {
            let mut next: Vec<u32> =
                (0..5 * numeration.radix().pow(2)).map(|_| rng.u32(..5)).collect();
            next[0] = 0;
            let machine =
                Machine::new(numeration, 2, &next, &[0, 1, 2, 3, 9], &Budget::new()).unwrap();
            let form = |_: &Rules| Form::Automaton(Arc::new(machine), vec![1, 0]);
            let law = made_up("state a, b; move (b, a)", Quantity::Grundy, form);
            let settings = (0..200).map(|_| vec![natural(rng).into(), natural(rng).into()]);
            self.add(&law, &request(&law, target), settings).unwrap();
        }
    }

    fn awkward_text(&mut self, target: Target) {
        let names = "int, main, def, std, self, EOF, errno, min, floor_phi, t1, N, n, _, __x, x, 石, é, wins, row, table, None, Fraction";
        let descriptions = [
            "coding: latin-9x */ a \u{202e} b /* \\",
            "-*- coding=rot13 -*- ??/",
            "! #include <no> \0 '''",
        ];
        for description in descriptions {
            let rules = format!("# {description}\nstate {names}\nmove ({names})");
            let claim = "grundy == min(int, main) + floor_phi(def + t1) * (def + t1) + [4, 9][石 % 2] + N - n + self + std + errno";
            let law = claimed(&rules, claim);
            let setting =
                (1..).take(names.split(',').count()).map(|n: i64| (n * n).into()).collect();
            self.add(&law, &request(&law, target), [setting].into_iter()).unwrap();
        }
    }

    /// Gives the arguments every name that a program uses for itself.
    fn clashing_names(&mut self, target: Target) {
        let helpers = "abs(a - 9) + gcd(a, 6) + isqrt(a) + popcount(a) + bitlen(a) + ctz(a) \
            + low_fib(a) + floor_phi(a) + min(a, 3) + max(a, 5) + (a - 9) / (a - 8) + (a - 9) % 4 \
            + [4, 9][a % 2] + 3 ** (a % 5) + sum([is_prime(a)])";
        let law = claimed("state a; move a", &format!("grundy == {helpers}"));
        let code = export(&law, &request(&law, target), &Budget::new()).unwrap();
        let words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
        let is_name =
            |word: &&str| Rules::parse("test", &format!("state {word}; move {word}")).is_ok();
        let names: std::collections::BTreeSet<&str> = words.filter(is_name).collect();
        let names: Vec<&str> = names.into_iter().filter(|&name| name != "a").collect();
        for names in names.chunks(24) {
            let list = names.join(", ");
            let claim = format!("grundy == {helpers} + ({}) % 11", names.join(" + "));
            let law = claimed(&format!("state a, {list}; move (a, {list})"), &claim);
            let setting = vec![Value::from(7); 1 + names.len()];
            self.add(&law, &request(&law, target), [setting].into_iter()).unwrap();
        }
    }
}

/// Code with loops may stop at a number that does not fit, but may never print a wrong one.
pub fn agrees_until_it_stops(printed: &str, wanted: &str) -> bool {
    match printed.strip_suffix("error: a number is too large\n") {
        Some(before) => wanted.starts_with(before),
        None => printed == wanted,
    }
}

fn agrees_with_the_interpreter(target: Target, formulas: usize) {
    let (mut trials, mut rng) = (Trials::default(), Rng::with_seed(target as u64));
    trials.random_formulas(target, formulas, &mut rng);
    trials.other_forms(target, &mut rng);
    trials.automata(target, &mut rng);
    trials.awkward_text(target);
    trials.clashing_names(target);
    if target == Target::Python {
        let law =
            claimed("state n >= 3; move n - 1", "grundy == (n - 10 ** 5000) % 7 + 10 ** 4400");
        trials.along(&law, &request(&law, target), &mut rng);
    }
    let printed = toolchain::run_all(target.name(), &trials.programs);
    assert_eq!(printed.len(), trials.wanted.len());
    for (((code, input), wanted), printed) in
        trials.programs.iter().zip(&trials.wanted).zip(printed)
    {
        assert!(agrees_until_it_stops(&printed, wanted), "{code}\n{input}\n{printed}\n{wanted}");
    }
}

#[test]
fn rust_agrees_with_the_interpreter() {
    agrees_with_the_interpreter(Target::Rust, 150);
}

#[test]
#[ignore = "needs g++"]
fn cpp_agrees_with_the_interpreter() {
    agrees_with_the_interpreter(Target::Cpp, 250);
}

#[test]
#[ignore = "needs python3"]
fn python_agrees_with_the_interpreter() {
    agrees_with_the_interpreter(Target::Python, 400);
}

fn cpp(claim: &str) -> Result<String> {
    let law = claimed(RULES, claim);
    export(&law, &Request { main: false, ..request(&law, Target::Cpp) }, &Budget::new())
}

#[test]
fn the_ranges_decide_on_helpers_and_widths() {
    let returns = |claim: &str, value: &str| {
        let code = cpp(claim).unwrap();
        assert!(code.contains(&format!("return {value};")), "{code}");
    };
    returns("grundy == a % 7 + a / 2", "a % 7 + a / 2");
    returns("grundy == b % 7", "floor_mod(b, 7)");
    returns("lose iff b % 7 == 0", "b % 7 != 0");
    returns("grundy == if a > b then (a - b) / 2 else 0", "(a - b) / 2");
    returns("grundy == 9 * a", "9 * a");
    returns("grundy == 10 * a % 7", "(long long)(10 * (__int128)a % 7)");
}

#[test]
fn what_cannot_fit_is_refused_with_the_limit_that_would() {
    let complaint = |claim: &str| cpp(claim).unwrap_err().to_string();
    assert!(complaint("grundy == a * a * a").contains("up to 1e12"));
    assert!(complaint("grundy == 2 ** a - 1").contains("up to 126"));
}

#[test]
fn an_illegal_position_leaves_no_trace_in_a_table() {
    let period =
        Period { variable: 0, first: 0, head: Vec::new(), cycle: vec![1, ILLEGAL, 2], saltus: 0 };
    let law = made_up("state n; where n % 3 != 1; move n - 2", Quantity::Grundy, |_| {
        Form::Period(period, None)
    });
    let code = export(&law, &request(&law, Target::Python), &Budget::new()).unwrap();
    assert!(code.contains("cycle = (1, 0, 2)") && code.contains("n % 3 != 1\n"), "{code}");
}
