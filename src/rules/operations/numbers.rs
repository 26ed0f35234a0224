//! The built-in functions that compute with integers.

use super::lists::check_length;
use super::operators::{ArithOp, arith};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::integer::{bit_length, floor_div_rem, is_negative};
use crate::exact::{Int, primes};
use crate::rules::Value;
use crate::rules::limits::LIST_ITEMS;

fn list_of(numbers: impl IntoIterator<Item = Int>) -> Value {
    Value::list(numbers.into_iter().map(Value::Int).collect())
}

pub fn divisors(n: &Int, ticker: &mut Ticker) -> Result<Value> {
    let found = primes::divisors(n, LIST_ITEMS, ticker)?;
    check_length(found.as_ref().map_or(usize::MAX, Vec::len), ticker)?;
    Ok(list_of(found.into_iter().flatten()))
}

pub fn prime_factors(n: &Int, ticker: &mut Ticker) -> Result<Value> {
    primes::prime_factors(n, ticker).map(list_of)
}

/// From the highest. Zero has the one digit 0.
pub fn digits(n: &Int, base: &Int, ticker: &mut Ticker) -> Result<Value> {
    let mut digits = Vec::new();
    let mut rest = n.clone();
    while digits.is_empty() || !rest.is_zero() {
        ticker.spend(1 + bit_length(&rest) / 64)?;
        let (quotient, digit) = floor_div_rem(&rest, base);
        digits.push(digit);
        rest = quotient;
    }
    Ok(list_of(digits.into_iter().rev()))
}

/// After step i the result is `binomial(n, i + 1)`, so each division is exact.
pub fn binomial(n: &Int, k: &Int, ticker: &mut Ticker) -> Result<Int> {
    let k = (n - k).min(k.clone());
    let mut result = Int::from(!is_negative(&k));
    let mut step = Int::ZERO;
    while step < k {
        ticker.spend(1 + bit_length(&result) / 64)?;
        result = arith(ArithOp::Mul, &result, &(n - &step))?;
        step += Int::ONE;
        result /= &step;
    }
    Ok(result)
}

/// The partial results rise, so one that overflows shows that the last would.
pub fn binomial_of_words(n: i64, k: i64) -> Option<i64> {
    if k < 0 || k > n {
        return (n >= 0).then_some(0);
    }
    (0..k.min(n - k)).try_fold(1, |result: i64, step| {
        (i128::from(result) * i128::from(n - step) / i128::from(step + 1)).try_into().ok()
    })
}

pub fn sum(items: &[Value]) -> Int {
    items.iter().fold(Int::ZERO, |sum, item| match item {
        Value::Bool(truth) => sum + Int::from(*truth),
        number => sum + number.int(),
    })
}

pub fn product(items: &[Value], ticker: &mut Ticker) -> Result<Int> {
    items.iter().try_fold(Int::ONE, |product, item| {
        ticker.spend(bit_length(&product) / 64)?;
        arith(ArithOp::Mul, &product, item.int())
    })
}

pub fn prefix_sums(items: &[Value], ticker: &mut Ticker) -> Result<Value> {
    let mut sum = Int::ZERO;
    let sums = items.iter().map(|item| {
        sum += item.int();
        ticker.spend(bit_length(&sum) / 64).map(|()| Value::Int(sum.clone()))
    });
    sums.collect::<Result<_>>().map(Value::list)
}

/// The least natural number that is not among the items.
pub fn mex(items: &[Value]) -> usize {
    let mut is_seen = vec![false; items.len()];
    for at in items.iter().filter_map(|item| usize::try_from(item.int()).ok()) {
        if let Some(is_seen) = is_seen.get_mut(at) {
            *is_seen = true;
        }
    }
    is_seen.into_iter().take_while(|&is_seen| is_seen).count()
}
