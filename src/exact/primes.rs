//! Primality and divisors, never by a test that could be wrong.

use dashu_base::UnsignedAbs;
use dashu_int::fast_div::ConstDivisor;

use super::Int;
use super::integer::{gcd, isqrt};
use crate::budget::Ticker;
use crate::error::{Error, Result};

const SMALL_PRIMES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
/// The least composite that passes the strong test to all of `SMALL_PRIMES` (OEIS A014233).
const FIRST_LIAR: u128 = 3_317_044_064_679_887_385_961_981;

/// Miller-Rabin with bases that are proved to suffice for 64 bits.
pub fn is_prime_u64(n: u64) -> bool {
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == prime;
    }
    if n < 43 * 43 {
        return n > 1;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let bases = if n < 3_215_031_751 { &SMALL_PRIMES[..4] } else { &SMALL_PRIMES[..] };
    bases.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&x| Some(times(x, x)));
        power == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}

/// Fails for a number that looks prime but lies beyond the range where the test is a proof.
pub fn is_prime(n: &Int, ticker: &mut Ticker) -> Result<bool> {
    if *n <= Int::from(u64::MAX) {
        return Ok(u64::try_from(n).is_ok_and(is_prime_u64));
    }
    if SMALL_PRIMES.iter().any(|&prime| (n % Int::from(prime)).is_zero()) {
        return Ok(false);
    }
    let too_large = || Error::out_of_reach("primes above 3e24 are beyond the exact primality test");
    if super::integer::bit_length(n) > 4096 {
        return Err(too_large());
    }
    let ring = ConstDivisor::new(n.unsigned_abs());
    let even = (n - Int::ONE).unsigned_abs();
    let twos = even.trailing_zeros().unwrap_or(0);
    let (one, minus_one) = (ring.reduce(1u8), ring.reduce(even.clone()));
    for base in SMALL_PRIMES {
        ticker.spend(1000)?;
        let power = ring.reduce(base).pow(&(&even >> twos));
        let squares = std::iter::successors(Some(power.clone()), |x| Some(x.sqr()));
        if power != one && !squares.take(twos).any(|x| x == minus_one) {
            return Ok(false);
        }
    }
    if *n < Int::from(FIRST_LIAR) { Ok(true) } else { Err(too_large()) }
}

/// The prime factors of `n >= 1`, ascending, each as often as it divides.
pub fn prime_factors(n: &Int, ticker: &mut Ticker) -> Result<Vec<Int>> {
    if let Ok(small) = u32::try_from(n) {
        return small_prime_factors(small, ticker);
    }
    let (mut primes, mut rest) = (Vec::new(), n.clone());
    for prime in SMALL_PRIMES.map(Int::from) {
        while (&rest % &prime).is_zero() {
            ticker.spend(1 + super::integer::bit_length(&rest) / 64)?;
            rest /= &prime;
            primes.push(prime.clone());
        }
    }
    let mut pending = vec![rest];
    while let Some(factor) = pending.pop() {
        if is_prime(&factor, ticker)? {
            primes.push(factor);
        } else if !factor.is_one() {
            let part = proper_factor(&factor, ticker)?;
            pending.extend([factor / &part, part]);
        }
    }
    primes.sort();
    Ok(primes)
}

/// By trial division.
fn small_prime_factors(mut rest: u32, ticker: &mut Ticker) -> Result<Vec<Int>> {
    let (mut primes, mut trial) = (Vec::new(), 2);
    while trial <= rest / trial {
        if rest.is_multiple_of(trial) {
            primes.push(trial.into());
            rest /= trial;
        } else {
            trial += 1 + trial % 2;
        }
    }
    primes.extend((rest > 1).then(|| rest.into()));
    ticker.spend(trial as usize / 8).map(|()| primes)
}

/// Pollard's rho method, for a composite `n`.
fn proper_factor(n: &Int, ticker: &mut Ticker) -> Result<Int> {
    let root = isqrt(n);
    if &root * &root == *n {
        return Ok(root);
    }
    let mut offset = Int::ZERO;
    loop {
        offset += Int::ONE;
        let step = |x: &Int| (x * x + &offset) % n;
        let (mut slow, mut fast, mut common) = (Int::from(2), Int::from(2), Int::ONE);
        while common.is_one() {
            ticker.spend(16)?;
            (slow, fast) = (step(&slow), step(&step(&fast)));
            common = gcd(&(&slow - &fast), n);
        }
        if common != *n {
            return Ok(common);
        }
    }
}

/// The divisors of `n >= 1`, ascending; `None` if there are more than `most`.
pub fn divisors(n: &Int, most: usize, ticker: &mut Ticker) -> Result<Option<Vec<Int>>> {
    let mut found = vec![Int::ONE];
    for powers in prime_factors(n, ticker)?.chunk_by(|a, b| a == b) {
        let coprime = found.len();
        if coprime.saturating_mul(powers.len() + 1) > most {
            return Ok(None);
        }
        for at in 0..coprime * powers.len() {
            ticker.tick()?;
            found.push(&found[at] * &powers[0]);
        }
    }
    found.sort();
    Ok(Some(found))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn divisors_and_primes_match_trial_division() {
        let mut ticker = Budget::new().ticker();
        for n in (1..2500u64).chain([43 * 43 * 43, 1009 * 1013]) {
            let plain: Vec<Int> = (1..=n).filter(|d| n % d == 0).map(Int::from).collect();
            assert_eq!(is_prime_u64(n), plain.len() == 2, "{n}");
            assert_eq!(divisors(&n.into(), 1000, &mut ticker).unwrap(), Some(plain));
        }
    }

    #[test]
    fn large_numbers_are_factored_too() {
        let primes = [3u64, 3, 65_537, 65_537, 1_000_003, 4_294_967_311].map(Int::from);
        let product: Int = primes.iter().product();
        assert_eq!(prime_factors(&product, &mut Budget::new().ticker()).unwrap(), primes);
    }

    #[test]
    fn strong_pseudoprimes_are_never_called_prime() {
        let mut ticker = Budget::new().ticker();
        for liar in [3_215_031_751u128, 3_825_123_056_546_413_051, 318_665_857_834_031_151_167_461]
        {
            assert!(!is_prime(&liar.into(), &mut ticker).unwrap());
        }
        assert!(is_prime(&FIRST_LIAR.into(), &mut ticker).is_err());
        assert!(is_prime(&((1u128 << 64) + 13).into(), &mut ticker).unwrap());
    }
}
