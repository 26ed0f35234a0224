//! The primes up to a few million, sieved once for the whole process.

use std::sync::OnceLock;

/// The largest number that a sieve answers for. That one takes 1.5 MiB.
pub const SIEVED: u32 = 1 << 24;
/// Most games stay small, and should not wait for the largest sieve.
const LIMITS: [u32; 3] = [1 << 14, 1 << 20, SIEVED];

pub struct Sieve {
    /// Bit i says whether 2i + 1 is prime.
    odd_primes: Vec<u64>,
    /// For each word of those, the bits that are set in the words before it.
    ranks: Vec<u32>,
    /// The primes up to the square root of the limit.
    small_primes: Vec<u32>,
}

impl Sieve {
    /// A sieve that reaches `n`, and `n` as its word.
    pub fn reaching(n: impl TryInto<u32>) -> Option<(&'static Self, u32)> {
        static SIEVES: [OnceLock<Sieve>; LIMITS.len()] = [const { OnceLock::new() }; LIMITS.len()];
        let n = n.try_into().ok()?;
        let at = LIMITS.iter().position(|&limit| n <= limit)?;
        Some((SIEVES[at].get_or_init(|| Self::new(LIMITS[at])), n))
    }

    /// The sieve of Eratosthenes, up to a multiple of 128.
    fn new(limit: u32) -> Self {
        let bits = limit as usize / 2;
        let mut odd_primes = vec![u64::MAX; bits / 64];
        odd_primes[0] &= !1;
        let mut small_primes = vec![2];
        for odd in (3..=limit.isqrt() as usize).step_by(2) {
            if odd_primes[odd / 128] >> (odd / 2 % 64) & 1 == 1 {
                small_primes.push(odd as u32);
                for bit in (odd * odd / 2..bits).step_by(odd) {
                    odd_primes[bit / 64] &= !(1 << (bit % 64));
                }
            }
        }
        let mut ranks = vec![0];
        for word in &odd_primes {
            ranks.push(ranks[ranks.len() - 1] + word.count_ones());
        }
        Self { odd_primes, ranks, small_primes }
    }

    pub fn is_prime(&self, n: u32) -> bool {
        n == 2 || n % 2 == 1 && self.odd_primes[n as usize / 128] >> (n / 2 % 64) & 1 == 1
    }

    /// The number of primes up to `n`.
    pub fn prime_pi(&self, n: u32) -> u32 {
        let odd_numbers = n.div_ceil(2) as usize;
        let (word, bits) = (odd_numbers / 64, odd_numbers % 64);
        let in_word = self.odd_primes.get(word).map_or(0, |word| word & ((1 << bits) - 1));
        u32::from(n >= 2) + self.ranks[word] + in_word.count_ones()
    }

    /// Ascending, each as often as it divides. 0 and 1 have none.
    pub fn prime_factors(&self, mut rest: u32) -> impl Iterator<Item = u32> {
        let mut at = 0;
        std::iter::from_fn(move || {
            if rest < 2 {
                return None;
            } else if self.is_prime(rest) {
                return Some(std::mem::replace(&mut rest, 1));
            }
            at += self.small_primes[at..].iter().position(|&prime| rest.is_multiple_of(prime))?;
            rest /= self.small_primes[at];
            Some(self.small_primes[at])
        })
    }
}
