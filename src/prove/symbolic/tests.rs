//! The formulas against the interpreter, on random expressions.

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::automata::Formula;
use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{CompareOp, Interpreter, Rules, Scope, Value};

/// Each `@` stands for an integer, and each `?` for a condition.
const LINEAR: &[&str] = &[
    "@ + @",
    "@ - @",
    "-@",
    "3 * @",
    "@ / 3",
    "@ % 5",
    "@ / -2",
    "@ % -3",
    "abs(@)",
    "min(@, @)",
    "max(@, @, 2)",
    "if ? then @ else @",
    "[4, @, 0][@]",
    "s * @",
    "gcd(@, 6)",
    "@ % s",
    "len(@..@)",
    "sum([?, ?])",
    "sorted([@, 3, n])[1]",
    "max([t + n for t in 1..3 if t < @])",
    "(@, n)[0]",
    "len([1, 2, 3][@..@])",
    "set([1, 2], @, n)[1]",
    "twice(@)",
    "(-1)**@",
    "down(s, @)",
    "product([s, @, 2])",
    "gcd([6, @])",
    "mex([@, s, 0])",
    "len(distinct([@, n, s]))",
    "last(prefix_sums([@, n]))",
    "sum(repeat(@, 2))",
    "count([@, 1], s)",
    "((@, 1) + 2 * (n, s))[0]",
    "sum([y for t in 1..2, y = t + @])",
];
const BINARY: &[&str] = &[
    "@ xor @",
    "@ & @",
    "@ | @",
    "@ >> 2",
    "@ << s",
    "2**ctz(@)",
    "2**(bitlen(@) - 1)",
    "popcount(@) % 3",
    "min(popcount(@), 2)",
    "ctz(@) - bitlen(n)",
    "nimsum([@, n, 5])",
    "isqrt(s - 1)",
];
const GOLDEN: &[&str] = &["floor_phi(@)", "low_fib(@)"];
const LIFTED: &[&str] =
    &["@ % (k + 1)", "@ / (k + 1)", "@ % (2 * k + 2)", "k * (n / (k + 1))", "@ % 20", "@ / 20"];
const CONDITIONS: &[&str] = &[
    "@ < @",
    "@ == @",
    "@ >= 2",
    "? and ?",
    "? or ?",
    "not ?",
    "@ in [1, n]",
    "@ not in 2..@",
    "(@, s) <= (n, 1)",
    "any([t + t == @ for t in x..n])",
    "all([t != 4 for t in [n] ++ (1..@)])",
    "is_prime(s + 1)",
    "[@] < [n, 0]",
];

fn fill(template: &str, rng: &mut Rng, extra: &[&str], depth: usize) -> String {
    let part = |letter: char| {
        let choices = match letter {
            '@' if depth == 0 => &["n", "n", "x", "k", "s", "1", "7"],
            '@' if rng.bool() => extra,
            '@' => LINEAR,
            '?' if depth == 0 => &CONDITIONS[..3],
            '?' => CONDITIONS,
            _ => return letter.to_string(),
        };
        let template = choices[rng.usize(..choices.len())];
        let lower = rng.usize(..depth.max(1));
        format!("({})", fill(template, rng, extra, lower))
    };
    template.chars().map(part).collect()
}

#[test]
fn values_and_failures_are_the_interpreters() {
    let text = "param k >= 1; state n, x: int, s in 0..2; let twice(a) = a + a
let down(i, a) = if i <= 0 or i > 2 then a else a - 1; move (n - 1, x, s)";
    let rules = Arc::new(Rules::parse("test", text).unwrap());
    let (scope, budget) = (Scope::new(&rules), Budget::new().memory(1 << 20));
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    for extra in [LINEAR, BINARY, GOLDEN, LIFTED].repeat(40) {
        let text = fill("grundy == @", &mut rng, extra, 2);
        let claim = rules.claim(&text).unwrap();
        let numeration = numeration_for(&rules, [claim.formula()]);
        let result = Model::with(&scope, numeration, &budget, |model| {
            let (value, fails) = model.value(claim.formula())?;
            for _ in 0..3 {
                let setting = [1..5, 0..24, -9..9, 0..3].map(|range| Value::from(rng.i64(range)));
                let at = model.assignment(&setting);
                assert_eq!(model.setting(&at)?, setting);
                let here = Formula::all(at.into_iter().map(|(track, n)| Formula::equal(track, n)));
                let expected = Interpreter::new(&budget).eval(claim.formula(), &setting).ok();
                let mut checks =
                    vec![(model.legal.clone(), true), (fails.clone(), expected.is_none())];
                if let Some(expected) = expected {
                    for (op, holds) in [(CompareOp::Eq, true), (CompareOp::Ne, false)] {
                        let expected: Int = expected.int().clone();
                        checks.push((
                            model.algebra().compare(op, &value.term()?, &expected.into())?,
                            holds,
                        ));
                    }
                }
                for (formula, holds) in checks {
                    let found = model.witness(&(&here & formula))?.is_some();
                    assert_eq!(found, holds, "{text} at {setting:?}");
                }
            }
            Ok(())
        });
        compared += usize::from(result.is_ok());
    }
    assert!(compared >= 110, "{compared}");
}
