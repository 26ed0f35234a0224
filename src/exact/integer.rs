//! Integer functions, with the rounding that the rules language prescribes.

use dashu_base::{BitTest, DivRem, Gcd, SquareRoot, UnsignedAbs};

use super::Int;

pub fn is_negative(n: &Int) -> bool {
    n.sign() == dashu_base::Sign::Negative
}

/// The quotient rounded down, and the remainder with the sign of the (non-zero) divisor.
pub fn floor_div_rem(dividend: &Int, divisor: &Int) -> (Int, Int) {
    let (quotient, remainder) = dividend.div_rem(divisor);
    if !remainder.is_zero() && is_negative(&remainder) != is_negative(divisor) {
        (quotient - Int::ONE, remainder + divisor)
    } else {
        (quotient, remainder)
    }
}

/// [`floor_div_rem`] on machine words; `None` for a zero divisor or an overflow.
#[inline]
pub fn floor_div_rem_i64(dividend: i64, divisor: i64) -> Option<(i64, i64)> {
    let (quotient, remainder) = (dividend.checked_div(divisor)?, dividend % divisor);
    if remainder != 0 && (remainder < 0) != (divisor < 0) {
        Some((quotient - 1, remainder + divisor))
    } else {
        Some((quotient, remainder))
    }
}

/// Never negative; `gcd(0, 0)` is 0.
pub fn gcd(a: &Int, b: &Int) -> Int {
    if a.is_zero() && b.is_zero() { Int::ZERO } else { a.gcd(b).into() }
}

/// [`gcd`] on machine words.
#[inline]
pub fn gcd_u64(a: u64, b: u64) -> u64 {
    if a == 0 || b == 0 { a | b } else { a.gcd(b) }
}

/// The number of binary digits of the absolute value.
pub fn bit_length(n: &Int) -> usize {
    if is_negative(n) { n.unsigned_abs().bit_len() } else { n.bit_len() }
}

/// The square root of the absolute value, rounded down.
pub fn isqrt(n: &Int) -> Int {
    n.unsigned_abs().sqrt().into()
}

/// `n >= 0` times the golden ratio, rounded down: n·φ = (n + √(5n²)) / 2.
pub fn floor_phi(n: &Int) -> Int {
    (n + isqrt(&(n * n * Int::from(5)))) >> 1
}

/// The smallest term of the Zeckendorf sum of `n >= 0`, or 0 for 0.
pub fn low_fib(n: &Int) -> Int {
    if bit_length(n) < 2000 { low_fib_greedily(n) } else { low_fib_by_bisection(n) }
}

/// F(index) and F(index + 1), by doubling.
fn fibonacci_pair(index: usize) -> (Int, Int) {
    if index == 0 {
        return (Int::ZERO, Int::ONE);
    }
    let (a, b) = fibonacci_pair(index / 2);
    let (even, odd) = (&a * (&b + &b - &a), &a * &a + &b * &b);
    if index.is_multiple_of(2) { (even, odd) } else { (odd.clone(), even + odd) }
}

/// With a few multiplications, where the greedy sum needs a subtraction for each digit.
///
/// Let n > 0 be the sum of some F(i), the least being F(k), and m the sum of the F(i + 1), which
/// is ⌊(n + 1)φ⌋ - 1. As F(i + 1) - F(i)φ = (-φ)^-i, the error e = m - nφ has the sign (-1)^k, and
/// φ^(-k-1) < |e| < φ^(1-k). So for j of the other parity, k < j exactly when e + (-φ)^-j, which
/// is the error of n + F(j) and m + F(j + 1), keeps the sign of e.
fn low_fib_by_bisection(n: &Int) -> Int {
    let m = floor_phi(&(n + Int::ONE)) - Int::ONE;
    let is_even = m > floor_phi(n);
    let index = |rank: usize| 2 * rank + usize::from(!is_even);
    let is_reached = |rank: usize| {
        let (term, next) = fibonacci_pair(index(rank) + 1);
        (&m + next > floor_phi(&(n + term))) == is_even
    };
    let (mut below, mut rank) = (0, 1);
    while !is_reached(rank) {
        (below, rank) = (rank, 2 * rank);
    }
    while rank - below > 1 {
        let middle = below.midpoint(rank);
        if is_reached(middle) { rank = middle } else { below = middle }
    }
    fibonacci_pair(index(rank)).0
}

fn low_fib_greedily(n: &Int) -> Int {
    let (mut term, mut next) = (Int::ONE, Int::from(2));
    while next <= *n {
        (term, next) = (next.clone(), term + next);
    }
    let mut rest = n.clone();
    while rest > Int::ZERO {
        if term == rest {
            return term;
        } else if term < rest {
            rest -= &term;
        }
        (term, next) = (next - &term, term);
    }
    Int::ZERO
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down() {
        for (a, b, quotient, remainder) in
            [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1)]
        {
            assert_eq!(floor_div_rem_i64(a, b), Some((quotient, remainder)));
            assert_eq!(floor_div_rem(&a.into(), &b.into()), (quotient.into(), remainder.into()));
        }
        assert_eq!(floor_div_rem_i64(i64::MIN, -1), None);
    }

    #[test]
    fn bisection_finds_the_term_that_the_greedy_sum_ends_in() {
        let fibonacci = |index| fibonacci_pair(index).0;
        let sums =
            (2..60).flat_map(|low| [2, 3, 200].map(|gap| fibonacci(low) + fibonacci(low + gap)));
        for n in (1..3000).map(Int::from).chain(sums).chain([fibonacci(3001)]) {
            assert_eq!(low_fib_by_bisection(&n), low_fib_greedily(&n), "{n}");
        }
    }

    /// OEIS A000201 and A139764.
    #[test]
    fn golden_functions_match_the_published_terms() {
        let terms = |f: fn(&Int) -> Int| (0..13).map(|n| f(&n.into())).collect::<Vec<_>>();
        assert_eq!(terms(floor_phi), [0, 1, 3, 4, 6, 8, 9, 11, 12, 14, 16, 17, 19].map(Int::from));
        assert_eq!(terms(low_fib), [0, 1, 2, 3, 1, 5, 1, 2, 8, 1, 2, 3, 1].map(Int::from));
    }
}
