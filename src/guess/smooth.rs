//! Starts with many prime factors, which tables and random starts lack.

use super::verifier::Critical;
use crate::budget::Budget;
use crate::exact::primes::is_prime_u64;
use crate::law::Form;
use crate::prove::conjecture::Example;
use crate::rules::{Domain, ExprKind, Interpreter, Scope, Value};

const LARGEST: u64 = 1 << 60;
/// Each is multiplied by the powers of a prime.
const POWERS: [(u64, u64); 5] = [(1, 2), (1, 3), (3, 2), (2, 3), (1, 101)];

/// For a law in prime factors, the last example with one number made a high power or a product of
/// the first primes. Those with the fewest divisors come first, as they are the quickest to search.
pub fn critical(form: &Form, scope: &Scope, examples: &[Example], budget: &Budget) -> Critical {
    let factors = |kind: &ExprKind| matches!(kind, ExprKind::Builtin(function, _) if function.largest_word().is_some());
    let is_in_primes = form.claims().iter().any(|claim| claim.formula().contains(factors));
    let Some(example) = examples.last().filter(|_| is_in_primes) else {
        return Critical::default();
    };
    let (free, mut interpreter) = (scope.free(), Interpreter::new(budget));
    let mut starts = Vec::new();
    for number in numbers() {
        for &changed in &free {
            let variable = &scope.rules.variables[changed];
            let value = |&at: &usize| match at == changed {
                true => Value::Int(number.into()),
                false => example.setting[at].clone(),
            };
            if variable.is_state
                && variable.domain == Domain::Int
                && let Ok(start) =
                    scope.setting(&Vec::from_iter(free.iter().map(value)), &mut interpreter)
                && interpreter.is_legal(&scope.rules, &start).unwrap_or(false)
            {
                starts.push(start);
            }
        }
    }
    Critical { starts, required: 0 }
}

fn numbers() -> impl Iterator<Item = u64> {
    let times = |number: u64, factor| number.checked_mul(factor).filter(|&more| more <= LARGEST);
    let mut by_divisors = Vec::new();
    for (first, prime) in POWERS {
        let powers = std::iter::successors(Some(first), |&number| times(number, prime));
        by_divisors.extend((1_u64..).map(|count| count * first.min(2)).zip(powers));
    }
    let primorials = (2..).filter(|&n| is_prime_u64(n)).scan(1, |product, prime| {
        *product = times(*product, prime)?;
        Some(*product)
    });
    by_divisors.extend((1..).map(|primes| 1 << primes).zip(primorials));
    by_divisors.sort_unstable();
    by_divisors.into_iter().map(|(_, number)| number)
}
