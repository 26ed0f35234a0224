//! The one table of built-in functions.
//!
//! A function that the language can express just as efficiently belongs in `prelude.txt` instead,
//! where every method understands it at once.

use dashu_base::{Abs, BitTest, UnsignedAbs};

use super::operators::{ArithOp, arith};
use super::signature::{Gives, Mismatch, Takes, result_type};
use super::{lists, numbers};
use crate::budget::Ticker;
use crate::error::{Error, Result, abridged};
use crate::exact::factors::PrimeFunction::*;
use crate::exact::integer::{self, bit_length};
use crate::exact::sieve::SIEVED;
use crate::exact::{Int, primes};
use crate::rules::{Type, Value};

/// How the value of a function of integers follows from the sizes of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// It is at least 0, and never falls as its argument rises.
    Rising,
    /// From 0 to the largest absolute value of an argument.
    AtMostArgument,
    /// From 0 to the number of binary digits of its argument.
    AtMostBitLength,
    /// A boolean.
    Truth,
    /// At least 0, with no simple upper bound.
    Natural,
}

/// A function of one or two machine words. `None` stands for an error, an overflow, or an
/// argument above [`Builtin::largest_word`].
type OnWords = fn(i64, i64) -> Option<i64>;

struct Row {
    name: &'static str,
    takes: &'static [Takes],
    gives: Gives,
    /// The value, for arguments that `takes` allows.
    value: fn(&[Value], &mut Ticker) -> Result<Value>,
    /// For a function from integers to an integer or a boolean.
    scalar: Option<(Growth, OnWords)>,
}

macro_rules! table {
    ($($variant:ident $name:literal ($($takes:expr),+) -> $gives:ident, $value:expr
        $(, $growth:ident, $words:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($variant),*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        static TABLE: &[Row] = &[$(Row {
            name: $name,
            takes: { use Takes::*; &[$($takes),+] },
            gives: Gives::$gives,
            value: $value,
            scalar: table!(@scalar $($growth, $words)?),
        }),*];
    };
    (@scalar) => { None };
    (@scalar $growth:ident, $words:expr) => { Some((Growth::$growth, $words)) };
}

// The variant, the name, the signature with the domain, and the value. A function of integers goes
// on with its growth and its value on machine words.
table! {
    Abs "abs" (Int) -> Int, |a, _| int(a[0].int().abs()),
        AtMostArgument, |n, _| n.checked_abs();
    Gcd "gcd" (Int, Int) -> Int, |a, _| int(integer::gcd(a[0].int(), a[1].int())),
        AtMostArgument, |a, b| integer::gcd_u64(a.unsigned_abs(), b.unsigned_abs()).try_into().ok();
    Isqrt "isqrt" (From(0)) -> Int, |a, _| int(integer::isqrt(a[0].int())),
        Rising, |n, _| n.checked_isqrt();
    IsPrime "is_prime" (Int) -> Bool, |a, t| primes::is_prime(a[0].int(), t).map(Value::Bool),
        Truth, |n, _| Some(natural(n).is_some_and(primes::is_prime_u64).into());
    Popcount "popcount" (From(0)) -> Int, |a, _| int(a[0].int().unsigned_abs().count_ones()),
        AtMostBitLength, |n, _| Some(natural(n)?.count_ones().into());
    Bitlen "bitlen" (From(0)) -> Int, |a, _| int(a[0].int().bit_len()),
        Rising, |n, _| Some((64 - natural(n)?.leading_zeros()).into());
    Ctz "ctz" (From(0)) -> Int, |a, _| int(a[0].int().trailing_zeros().unwrap_or(0)),
        AtMostBitLength, |n, _| Some((natural(n)?.trailing_zeros() % 64).into());
    FloorPhi "floor_phi" (From(0)) -> Int, |a, _| int(integer::floor_phi(a[0].int())),
        Rising, |n, _| integer::floor_phi(&natural(n)?.into()).try_into().ok();
    LowFib "low_fib" (From(0)) -> Int, |a, _| int(integer::low_fib(a[0].int())),
        AtMostArgument, |n, _| integer::low_fib(&natural(n)?.into()).try_into().ok();
    Binomial "binomial" (From(0), Int) -> Int, |a, t| int(numbers::binomial(a[0].int(), a[1].int(), t)?),
        Natural, numbers::binomial_of_words;
    LeastPrimeFactor "least_prime_factor" (From(0)) -> Int, |a, t| int(LeastFactor.value(a[0].int(), t)?),
        AtMostArgument, |n, _| LeastFactor.sieved(n);
    LargestPrimeFactor "largest_prime_factor" (From(0)) -> Int, |a, t| int(LargestFactor.value(a[0].int(), t)?),
        AtMostArgument, |n, _| LargestFactor.sieved(n);
    BigOmega "big_omega" (From(0)) -> Int, |a, t| int(BigOmega.value(a[0].int(), t)?),
        AtMostBitLength, |n, _| BigOmega.sieved(n);
    SmallOmega "small_omega" (From(0)) -> Int, |a, t| int(SmallOmega.value(a[0].int(), t)?),
        AtMostBitLength, |n, _| SmallOmega.sieved(n);
    PrimePi "prime_pi" (From(0)) -> Int, |a, t| int(Pi.value(a[0].int(), t)?),
        AtMostArgument, |n, _| Pi.sieved(n);

    Divisors "divisors" (From(1)) -> Ints, |a, t| numbers::divisors(a[0].int(), t);
    PrimeFactors "prime_factors" (From(1)) -> Ints, |a, t| numbers::prime_factors(a[0].int(), t);
    Digits "digits" (From(0), From(2)) -> Ints, |a, t| numbers::digits(a[0].int(), a[1].int(), t);

    Min "min" (List) -> Item, |a, _| extreme(a[0].items().iter().min(), "min");
    Max "max" (List) -> Item, |a, _| extreme(a[0].items().iter().max(), "max");
    Sum "sum" (Numbers) -> Int, |a, _| int(numbers::sum(a[0].items()));
    Nimsum "nimsum" (Ints) -> Int, |a, _| int(ints(&a[0]).fold(Int::ZERO, |sum, n| sum ^ n));
    Product "product" (Ints) -> Int, |a, t| int(numbers::product(a[0].items(), t)?);
    GcdOfList "gcd" (Ints) -> Int, |a, _| int(ints(&a[0]).fold(Int::ZERO, |g, n| integer::gcd(&g, n)));
    Mex "mex" (Ints) -> Int, |a, _| int(numbers::mex(a[0].items()));
    Any "any" (Bools) -> Bool, |a, _| Ok(Value::Bool(a[0].items().iter().any(Value::is_true)));
    All "all" (Bools) -> Bool, |a, _| Ok(Value::Bool(a[0].items().iter().all(Value::is_true)));
    Len "len" (List) -> Int, |a, _| int(a[0].items().len());

    Indices "indices" (List) -> Ints, |a, _| Ok(lists::indices(a[0].items()));
    Sorted "sorted" (List) -> List, |a, _| Ok(lists::changed(&a[0], |items| items.sort()));
    Reversed "reversed" (List) -> List, |a, _| Ok(lists::changed(&a[0], |items| items.reverse()));
    Set "set" (List, Int, Item) -> List, |a, _| lists::set(&a[0], a[1].int(), &a[2]);
    Distinct "distinct" (List) -> List, |a, _| Ok(lists::distinct(a[0].items()));
    PrefixSums "prefix_sums" (Ints) -> Ints, |a, t| numbers::prefix_sums(a[0].items(), t);
    Runs "runs" (List) -> Counts, |a, _| Ok(lists::runs(a[0].items()));
    Repeat "repeat" (Item, Int) -> List, |a, t| lists::repeat(&a[0], a[1].int(), t);
    Subsets "subsets" (List, Int) -> Lists, |a, t| lists::subsets(a[0].items(), a[1].int(), t);
    Region "region" (Grid, Cell, Cells) -> Cells, |a, t| lists::region(a[0].items(), &a[1], a[2].items(), t);
}

impl Builtin {
    fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    /// Two functions may share a name if they differ in [`Self::arity`].
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn arity(self) -> usize {
        self.row().takes.len()
    }

    /// The least integer that this argument may be, if there is a limit.
    pub fn least(self, argument: usize) -> Option<i64> {
        if let Takes::From(least) = self.row().takes[argument] { Some(least) } else { None }
    }

    /// For a function from integers to an integer or a boolean, and for no other.
    pub fn growth(self) -> Option<Growth> {
        self.row().scalar.map(|(growth, _)| growth)
    }

    /// For the same functions as [`Self::growth`]. One that has one argument ignores the second.
    pub fn on_words(self) -> Option<OnWords> {
        self.row().scalar.map(|(_, on_words)| on_words)
    }

    /// The largest argument of [`Self::on_words`], where larger ones take work that must be counted.
    pub fn largest_word(self) -> Option<i64> {
        use Builtin::*;
        matches!(self, LeastPrimeFactor | LargestPrimeFactor | BigOmega | SmallOmega | PrimePi)
            .then_some(SIEVED.into())
    }

    /// The type of a call with [`Self::arity`] arguments of these types.
    pub(in crate::rules) fn result_type(self, arguments: &[&Type]) -> Result<Type, Mismatch> {
        result_type(self.row().takes, self.row().gives, arguments)
    }
}

/// The value of a call.
pub fn builtin(function: Builtin, arguments: &[Value], ticker: &mut Ticker) -> Result<Value> {
    for (at, argument) in arguments.iter().enumerate() {
        if let Some(least) = function.least(at).filter(|&least| *argument < Value::from(least)) {
            return Err(below_domain(function, least, argument));
        }
    }
    ticker.spend(match &arguments[0] {
        Value::Int(n) => bit_length(n),
        Value::List(items) if function != Builtin::Len => items.len(),
        Value::List(_) | Value::Tuple(_) | Value::Bool(_) => 0,
    })?;
    (function.row().value)(arguments, ticker)
}

/// The `len`, `sum` or `nimsum` of a list that is given as items and their numbers of copies.
pub fn total_of_copies(function: Builtin, copies: &[(Value, Int)]) -> Result<Int> {
    copies.iter().try_fold(Int::ZERO, |total, (item, count)| match function {
        Builtin::Len => Ok(total + count),
        Builtin::Nimsum => Ok(if count.bit(0) { total ^ item.int() } else { total }),
        _ => Ok(total + arith(ArithOp::Mul, &numbers::sum(std::slice::from_ref(item)), count)?),
    })
}

fn below_domain(function: Builtin, least: i64, argument: &Value) -> Error {
    let name = function.name();
    let argument = abridged(&argument.to_string(), 40);
    Error::input(match least {
        0 => format!("the argument of `{name}` is negative: {argument}"),
        _ => format!("`{name}` needs a number from {least}, not {argument}"),
    })
}

fn int(n: impl Into<Int>) -> Result<Value> {
    Ok(Value::Int(n.into()))
}

fn ints(list: &Value) -> impl Iterator<Item = &Int> {
    list.items().iter().map(Value::int)
}

fn natural(word: i64) -> Option<u64> {
    word.try_into().ok()
}

fn extreme(found: Option<&Value>, name: &str) -> Result<Value> {
    found.cloned().ok_or_else(|| Error::input(format!("`{name}` of an empty list")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn words_and_growth_agree_with_the_exact_value() {
        let large = [1 << 31, (1 << 62) + 6, i64::MAX, i64::MIN];
        let samples = Vec::from_iter((-3..70).chain(large));
        let mut ticker = Budget::new().ticker();
        for &function in Builtin::ALL {
            let Some((growth, on_words)) = function.row().scalar else { continue };
            let mut previous = 0;
            for (&a, b) in samples.iter().flat_map(|a| [-1, 0, 1, 2, 12, 33].map(|b| (a, b))) {
                if function.largest_word().is_some_and(|largest| a > largest) {
                    assert_eq!(on_words(a, b), None);
                    continue;
                }
                let arguments = &[a.into(), b.into()][..function.arity()];
                let exact = builtin(function, arguments, &mut ticker).ok();
                let word = exact.and_then(|n| {
                    if growth == Growth::Truth { Some(n.is_true().into()) } else { n.to_i64() }
                });
                assert_eq!(on_words(a, b), word, "{function:?} of {a} and {b}");
                let Some(word) = word else { continue };
                let allowed = match growth {
                    Growth::Rising => previous..=i64::MAX,
                    Growth::AtMostArgument => 0..=a.saturating_abs().max(b.abs()),
                    Growth::AtMostBitLength => 0..=i64::from(64 - a.leading_zeros()),
                    Growth::Truth => 0..=1,
                    Growth::Natural => 0..=i64::MAX,
                };
                assert!(allowed.contains(&word), "{function:?} of {a} and {b}");
                previous = word;
            }
        }
    }
}
