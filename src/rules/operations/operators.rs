//! The operators on integers, and comparison.

use std::cmp::Ordering;

use dashu_base::BitTest;

use crate::error::{Error, Result, abridged};
use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_div_rem, is_negative};
use crate::rules::limits::INTEGER_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithOp {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// Has the divisor's sign.
    Rem,
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl ArithOp {
    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::Rem)
    }
}

impl CompareOp {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }
}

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

pub fn natural<'a>(n: &'a Int, what: &str) -> Result<&'a Int> {
    if is_negative(n) {
        return Err(Error::input(format!("{what} is negative: {}", abridged(&n.to_string(), 40))));
    }
    Ok(n)
}
