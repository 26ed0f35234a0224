//! What each operator and built-in function does to values. Errors get their place from the caller.

use dashu_base::{Abs, BitTest, UnsignedAbs};

use super::limits::{INTEGER_BITS, LIST_ITEMS};
use super::{ArithOp, Builtin, Value};
use crate::budget::Ticker;
use crate::error::{Error, Result, abridged};
use crate::exact::integer::{self, bit_length, floor_div_rem, is_negative};
use crate::exact::{Int, primes};

pub fn arith(op: ArithOp, a: &Int, b: &Int) -> Result<Int> {
    let result = match op {
        ArithOp::Add => a + b,
        ArithOp::Sub => a - b,
        ArithOp::Mul => a * b,
        ArithOp::Div | ArithOp::Rem if b.is_zero() => return Err(Error::input("division by zero")),
        ArithOp::Div => floor_div_rem(a, b).0,
        ArithOp::Rem => floor_div_rem(a, b).1,
        ArithOp::Pow => power(a, natural(b, "the exponent")?)?,
        ArithOp::Shl => match usize::try_from(natural(b, "the shift")?) {
            _ if a.is_zero() => Int::ZERO,
            Ok(shift) if shift <= INTEGER_BITS => a << shift,
            _ => return Err(integer_too_large()),
        },
        ArithOp::Shr => match usize::try_from(natural(b, "the shift")?) {
            Ok(shift) if shift <= bit_length(a) => a >> shift,
            _ => -Int::from(is_negative(a)),
        },
        ArithOp::BitAnd => a & b,
        ArithOp::BitOr => a | b,
        ArithOp::Xor => a ^ b,
    };
    if bit_length(&result) > INTEGER_BITS { Err(integer_too_large()) } else { Ok(result) }
}

fn power(base: &Int, exponent: &Int) -> Result<Int> {
    if exponent.is_zero() {
        return Ok(Int::ONE);
    }
    match (bit_length(base), usize::try_from(exponent)) {
        (0 | 1, _) => Ok(base.pow(if exponent.bit(0) { 1 } else { 2 })),
        (bits, Ok(exponent)) if (bits - 1).saturating_mul(exponent) <= INTEGER_BITS => {
            Ok(base.pow(exponent))
        }
        _ => Err(integer_too_large()),
    }
}

pub fn integer_too_large() -> Error {
    Error::out_of_reach(format!("this integer passes the limit of {INTEGER_BITS} binary digits"))
}

fn natural<'a>(n: &'a Int, what: &str) -> Result<&'a Int> {
    if is_negative(n) {
        return Err(Error::input(format!("{what} is negative: {}", abridged(&n.to_string(), 40))));
    }
    Ok(n)
}

/// Refuses to build a list that is too long for the limit or the budget.
pub fn check_length(length: usize, ticker: &mut Ticker) -> Result<()> {
    if length > LIST_ITEMS {
        return Err(Error::out_of_reach(format!(
            "this list passes the limit of {LIST_ITEMS} items"
        )));
    }
    ticker.budget().fits_items::<Value>(length)?;
    ticker.spend(length)
}

/// The place in a list of `length` items that `index` names.
pub fn place(index: &Int, length: usize) -> Result<usize> {
    usize::try_from(index).ok().filter(|&at| at < length).ok_or_else(|| {
        let index = abridged(&index.to_string(), 40);
        Error::input(format!("index {index} is out of range for a list of length {length}"))
    })
}

pub fn slice(items: &[Value], first: Option<&Int>, last: Option<&Int>) -> Result<Value> {
    if last.is_some_and(|last| *last < Int::NEG_ONE) {
        return Err(Error::input("the upper end of a slice is below -1").help(
            "indices do not count from the end: write `len(list) - 2` for the last but one",
        ));
    }
    let clip = |n: &Int| match usize::try_from(n) {
        Ok(at) => at.min(items.len()),
        Err(_) if is_negative(n) => 0,
        Err(_) => items.len(),
    };
    let end = last.map_or(items.len(), |last| clip(&(last + Int::ONE)));
    Ok(Value::list(items[first.map_or(0, clip).min(end)..end].to_vec()))
}

pub fn builtin(function: Builtin, arguments: &[Value], ticker: &mut Ticker) -> Result<Value> {
    let first = &arguments[0];
    let nat = || natural_argument(first.int(), function);
    let count = |n: usize| Value::Int(n.into());
    let extreme = |found: Option<&Value>| {
        found
            .cloned()
            .ok_or_else(|| Error::input(format!("`{}` of an empty list", function.name())))
    };
    let changed = |change: &dyn Fn(&mut Vec<Value>)| {
        let mut items = first.items().to_vec();
        change(&mut items);
        Value::list(items)
    };
    match first {
        Value::Int(n) => ticker.spend(bit_length(n))?,
        _ if function == Builtin::Len => {}
        list => ticker.spend(list.items().len())?,
    }
    Ok(match function {
        Builtin::Abs => Value::Int(first.int().abs()),
        Builtin::Gcd => Value::Int(integer::gcd(first.int(), arguments[1].int())),
        Builtin::Isqrt => Value::Int(integer::isqrt(nat()?)),
        Builtin::IsPrime => Value::Bool(primes::is_prime(first.int(), ticker)?),
        Builtin::Divisors => divisors(first.int(), ticker)?,
        Builtin::Popcount => count(nat()?.unsigned_abs().count_ones()),
        Builtin::Bitlen => count(bit_length(nat()?)),
        Builtin::Ctz => count(nat()?.trailing_zeros().unwrap_or(0)),
        Builtin::FloorPhi => Value::Int(integer::floor_phi(nat()?)),
        Builtin::LowFib => Value::Int(integer::low_fib(nat()?)),
        Builtin::Min => extreme(first.items().iter().min())?,
        Builtin::Max => extreme(first.items().iter().max())?,
        Builtin::Sum => Value::Int(first.items().iter().fold(Int::ZERO, |sum, item| match item {
            Value::Bool(truth) => sum + Int::from(*truth),
            number => sum + number.int(),
        })),
        Builtin::Nimsum => Value::Int(first.items().iter().fold(Int::ZERO, |sum, n| sum ^ n.int())),
        Builtin::Any => Value::Bool(first.items().iter().any(Value::is_true)),
        Builtin::All => Value::Bool(first.items().iter().all(Value::is_true)),
        Builtin::Len => count(first.items().len()),
        Builtin::Indices => Value::list((0..first.items().len()).map(count).collect()),
        Builtin::Sorted => changed(&|items| items.sort()),
        Builtin::Reversed => changed(&|items| items.reverse()),
        Builtin::Set => {
            let at = place(arguments[1].int(), first.items().len())?;
            changed(&|items| items[at] = arguments[2].clone())
        }
    })
}

fn natural_argument(n: &Int, function: Builtin) -> Result<&Int> {
    if is_negative(n) {
        natural(n, &format!("the argument of `{}`", function.name()))
    } else {
        Ok(n)
    }
}

fn divisors(n: &Int, ticker: &mut Ticker) -> Result<Value> {
    if *n < Int::ONE {
        let n = abridged(&n.to_string(), 40);
        return Err(Error::input(format!("`divisors` needs a number from 1, not {n}")));
    }
    let found = primes::divisors(n, LIST_ITEMS, ticker)?;
    check_length(found.as_ref().map_or(usize::MAX, Vec::len), ticker)?;
    Ok(Value::list(found.into_iter().flatten().map(Value::Int).collect()))
}
