//! Numbers that describe the prime factors of a natural number, and the count of primes.

use super::Int;
use super::primes::prime_factors;
use super::sieve::Sieve;
use crate::budget::Ticker;
use crate::error::{Error, Result};

/// Primes are counted up to here, which takes some seconds and 50 MiB.
const LARGEST_COUNTED: u64 = 10_000_000_000_000;
/// The steps that a division of words counts as.
const DIVISION_STEPS: f64 = 8.0;
/// Most numbers have a factor below this, which spares factoring the rest of them.
const TRIAL_DIVISORS: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimeFunction {
    /// Of 0 and 1, this and the next are the number itself.
    LeastFactor,
    LargestFactor,
    /// The number of prime factors, with repeats. 0 and 1 have none.
    BigOmega,
    /// The same without repeats.
    SmallOmega,
    /// The number of primes up to the argument.
    Pi,
}

impl PrimeFunction {
    /// `None` unless a [`Sieve`] reaches the number.
    pub fn sieved(self, n: impl TryInto<u32>) -> Option<i64> {
        let (sieve, n) = Sieve::reaching(n)?;
        Some(match self {
            Self::Pi => sieve.prime_pi(n).into(),
            _ => self.of_factors(n, sieve.prime_factors(n)).into(),
        })
    }

    /// Of a natural number.
    pub fn value(self, n: &Int, ticker: &mut Ticker) -> Result<Int> {
        if let Some(value) = self.sieved(n) {
            return Ok(value.into());
        } else if self == Self::Pi {
            let n = u64::try_from(n).ok().filter(|&n| n <= LARGEST_COUNTED);
            let n = n.ok_or_else(|| Error::out_of_reach("primes are counted only up to 1e13"))?;
            return count_primes(n, ticker).map(Int::from);
        } else if self == Self::LeastFactor
            && let Some(least) = (2..TRIAL_DIVISORS).find(|&divisor| n % divisor == 0)
        {
            return Ok(least.into());
        }
        Ok(self.of_factors(n.clone(), prime_factors(n, ticker)?.into_iter()))
    }

    fn of_factors<T: Clone + PartialEq + From<u32>>(
        self,
        n: T,
        mut ascending: impl Iterator<Item = T>,
    ) -> T {
        let mut previous = None;
        let is_new = |prime: &T| previous.replace(prime.clone()).as_ref() != Some(prime);
        match self {
            Self::LeastFactor => ascending.next().unwrap_or(n),
            Self::LargestFactor => ascending.last().unwrap_or(n),
            Self::BigOmega => (ascending.count() as u32).into(),
            Self::SmallOmega => (ascending.filter(is_new).count() as u32).into(),
            Self::Pi => unreachable!("it does not follow from the factors"),
        }
    }
}

/// Legendre's sieve on the quotients of `n >= 1`, in O(n^(3/4)).
///
/// Let S(v) count the numbers in 2..v that no prime so far has struck out. The prime p strikes out
/// its products with the survivors from p to v / p, of which there are S(v / p) - S(p - 1). Each v
/// that this needs is at most √n, and in `low`, or is n / i for such an i, and in `high`.
fn count_primes(n: u64, ticker: &mut Ticker) -> Result<u64> {
    // Paid in advance, so that a test with few steps to spend loses no time here.
    ticker.spend((DIVISION_STEPS * (n as f64).sqrt() * n.isqrt().isqrt() as f64) as usize)?;
    let root = n.isqrt();
    ticker.budget().fits_items::<[u64; 2]>(root as usize)?;
    let mut low = Vec::from_iter((0..=root).map(|v| v.saturating_sub(1)));
    let mut high = Vec::from_iter((0..=root).map(|i| n / i.max(1) - 1));
    for p in 2..=root {
        let before = low[p as usize - 1];
        if low[p as usize] == before {
            continue;
        }
        ticker.budget().check()?;
        for i in 1..=root.min(n / (p * p)) {
            let d = i * p;
            let survivors = if d <= root { high[d as usize] } else { low[(n / d) as usize] };
            high[i as usize] -= survivors - before;
        }
        for v in (p * p..=root).rev() {
            low[v as usize] -= low[(v / p) as usize] - before;
        }
    }
    Ok(high[1])
}

#[cfg(test)]
mod tests {
    use super::PrimeFunction::*;
    use super::*;
    use crate::budget::Budget;
    use crate::exact::sieve::SIEVED;

    #[test]
    fn the_functions_of_factors_match_trial_division() {
        let mut ticker = Budget::new().ticker();
        let edges = [1 << 14, 1 << 20, SIEVED].into_iter().flat_map(|edge| edge - 40..edge + 40);
        for n in (0..3000).chain(edges).chain([4093 * 4093, 4099 * 4099]).map(Int::from) {
            let mut all = prime_factors(&n.clone().max(Int::ONE), &mut ticker).unwrap();
            let mut value = |function: PrimeFunction| function.value(&n, &mut ticker).unwrap();
            assert_eq!(value(LeastFactor), *all.first().unwrap_or(&n));
            assert_eq!(value(LargestFactor), *all.last().unwrap_or(&n));
            assert_eq!(value(BigOmega), all.len().into());
            all.dedup();
            assert_eq!(value(SmallOmega), all.len().into());
        }
    }

    #[test]
    fn both_counts_of_primes_agree() {
        let mut ticker = Budget::new().ticker();
        for n in (1..2000).chain([1 << 14, 1 << 20, SIEVED - 1, SIEVED]) {
            let counted = count_primes(n.into(), &mut ticker).unwrap();
            assert_eq!(Pi.sieved(n), Some(counted as i64), "{n}");
        }
        // OEIS A006880.
        assert_eq!(Pi.value(&1_000_000_000.into(), &mut ticker).unwrap(), 50_847_534.into());
        assert!(Pi.value(&u64::MAX.into(), &mut ticker).is_err());
    }
}
