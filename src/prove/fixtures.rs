//! Known laws, and the helpers that the prover's tests share.

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::rules::{Claim, Domain, Interpreter, Rules, Scope, Statement, Value, library};
use crate::search::{Engine, Search};

/// A built-in game's name, or rules.
pub fn scope(game: &str) -> Scope {
    Scope::new(&Arc::new(Rules::parse("test", library::built_in(game).unwrap_or(game)).unwrap()))
}

pub fn judge(scope: &Scope, claim: &str) -> Judgement {
    Prover::new(scope).prove(&scope.rules.claim(claim).unwrap(), &Budget::new())
}

pub fn proof(scope: &Scope, claim: &str) -> Proof {
    match judge(scope, claim) {
        Judgement::Proved(proof) => proof,
        other => panic!("{claim}: {other:?}"),
    }
}

pub fn law(scope: &Scope, claim: &str) -> Law {
    Law::of_claim(&proof(scope, claim)).unwrap()
}

/// The settings of the claim's scope with small free values, that the claim is about.
pub fn small_settings(scope: &Scope, claim: &Claim, rng: &mut Rng, size: i64) -> Vec<Vec<Value>> {
    let scope = scope_of(scope, claim);
    let mut interpreter = Interpreter::new(&Budget::new());
    let mut settings = Vec::new();
    for _ in 0..12 {
        let pick = |&at: &usize| match &scope.rules.variables[at] {
            variable if variable.domain == Domain::Bool => Value::Bool(rng.bool()),
            variable => rng.i64(-1..if variable.is_state { size } else { 8 }).into(),
        };
        let free: Vec<Value> = scope.free().iter().map(pick).collect();
        let setting = scope.setting(&free, &mut interpreter).unwrap();
        if is_about(&scope, claim, &setting) {
            settings.push(setting);
        }
    }
    settings
}

pub fn is_about(scope: &Scope, claim: &Claim, setting: &[Value]) -> bool {
    let mut interpreter = Interpreter::new(&Budget::new());
    interpreter.is_legal(&scope.rules, setting).unwrap()
        && claim.when.iter().all(|when| interpreter.eval(when, setting).unwrap().is_true())
}

/// By plain search.
pub fn is_true_at(scope: &Scope, claim: &Claim, setting: &[Value]) -> bool {
    let (rules, budget) = (&scope.rules, Budget::new());
    let mut search = Search::new(rules, setting, Engine::Compiled, &budget);
    let position = rules.position_of(setting);
    let claimed = Interpreter::new(&budget).eval(claim.formula(), setting).unwrap();
    match claim.statement {
        Statement::Iff(outcome, _) => {
            (search.outcome(&[position], scope.mover).unwrap() == outcome) == claimed.is_true()
        }
        Statement::Grundy(_) => claimed.to_i64() == Some(search.grundy(&position).unwrap() as i64),
        Statement::Length(_) => {
            claimed.to_i64() == search.length(&[position], scope.mover).unwrap().map(|n| n as i64)
        }
        Statement::Value(..) => {
            Some(claimed.int().clone()) == search.score(&position, scope.mover).unwrap().points()
        }
    }
}

pub const PIECE: &str = "lose iff if k == 1 then n % 2 == 1 and m % 2 == 1 else \
    min(n, m) % (k + 1) != 0 and (n + m + min(n, m) / (k + 1)) % 2 == 0";

pub const LAWS: &[(&str, &str)] = &[
    ("piece", PIECE),
    ("bash", "lose iff n % (k + 1) == 0"),
    ("bash", "grundy == n % (k + 1)"),
    ("bash", "length == 2 * (n / (k + 1)) + min(n % (k + 1), 1)"),
    (
        "one-two-k",
        "lose iff if k % 3 != 0 then n % 3 == 0 else n % (k + 1) % 3 == 0 and n % (k + 1) != k",
    ),
    ("subtraction", "grundy == [0, 1, 0, 1, 2, 3, 2][n % 7]"),
    ("nim3", "grundy == a xor b xor c"),
    (
        "misere-nim3",
        "lose iff if max(a, b, c) <= 1 then (a + b + c) % 2 == 1 else a xor b xor c == 0",
    ),
    ("unequal-nim", "lose iff (a + 1) xor (b + 1) xor (c + 1) == 0"),
    ("wythoff", "lose iff min(a, b) == floor_phi(abs(a - b))"),
    ("fibonacci-nim", "lose iff n == 0 or limit < low_fib(n)"),
    ("halve", "lose iff n == 0 or ctz(n) % 2 == 1"),
    ("lasker", "grundy == if n == 0 then 0 else n + [-1, 0, 0, 1][n % 4]"),
    ("empty-and-divide", "grundy == ctz(((a - 1) | (b - 1)) + 1)"),
    ("mock-turtles", "grundy == 2 * n + 1 - popcount(n) % 2"),
    ("param l >= 1, r >= l; state n; move n - t for t in l..r", "lose iff n % (l + r) < l"),
    ("param k >= 1; state n; misere; move n - t for t in 1..k", "win iff n % (k + 1) != 1"),
    ("state n; move n - 2**i for i in 0..bitlen(n)", "grundy == n % 3"),
    ("state n; move n - t for t in 1..n / 2", "lose iff (n + 1) & n == 0"),
    (
        "param goal; state n; lose if n >= goal; move n + t for t in 1..3",
        "lose iff n >= goal or (goal - n) % 4 == 0",
    ),
    ("state a, b; move (a - 1, b) if alice; move (a, b - 1) if bob", "win iff a > b + 0"),
    (
        "state n: int; move if n > 0 then t - n else -n - t for t in 1..min(2, abs(n))",
        "lose iff n % 3 == 0",
    ),
    (
        "param k >= 1; state n; move n - t for t in 1..k",
        "lose iff n % 14 < 14 and n % (2 * k + 2) in [0, k + 1]",
    ),
    ("state n; move n - 2**i for i in 0..60", "lose iff n % 3 == 0"),
    ("state n; move n - 3**i for i in 0..4", "lose iff n % 2 == 0"),
    (
        "param k; state n in 0..10**9; where 1 < k <= 10**9; move n - t for t in 1..k - 1",
        "lose iff n % k == 0",
    ),
    ("state n; draw if n == 1; move n - t for t in 2..3", "lose iff n % 5 == 0"),
    ("state n; solo; win if n == 0; move n - t for t in 1..3", "length == (n + 2) / 3"),
    (
        "state n, spare: bool; move (n - 1, spare); move (n, false) if spare",
        "lose iff (n % 2 == 1) == spare",
    ),
    (
        "state n; move win if n == 3; move n - 1; move again n - 5 if n == 20",
        "lose iff n < 3 and n % 2 == 0 or n > 3 and (n % 2 == 0) == (n < 20)",
    ),
    (
        "state a, b; move (a, b - 1); move (a - 1, 2 * b + 2)",
        "lose iff (a + b) % 2 == 0 when a == 0",
    ),
    ("state n; move n - t for t in 1..3", "lose iff true when n % 4 == 0"),
    ("state n; move n - t score t for t in 1..2", "score == [0, 1, 2, 1][n % 4]"),
    ("state n; move n - 1 score (if alice then 2 else 0)", "score == n + n % 2"),
    (
        "state n; move again n - 2 score 3; move win score 1 if n == 1",
        "score == 3 * (n / 2) + n % 2",
    ),
    ("param l >= 1, r >= l; state n; move n - t for t in l..r", "grundy == n % (l + r) / l"),
    (
        "state a, b; move (a - 1, b + 1) if a > b + 1; move (a + 1, b - 1) if b > a + 1",
        "lose iff abs(a - b) / 2 % 2 == 0",
    ),
];
